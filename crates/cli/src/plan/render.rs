//! A plan for a person to read.

use std::collections::BTreeMap;

use clap::builder::styling::Style;
use serde_json::Value;
use tack_runtime::api::description::Path;
use tack_runtime::engine::{Change, PreviewAction as Action, Step, UNKNOWN};

use super::Row;
use super::diff::{DiffLine, differences};
use crate::args::PlanArgs;
use crate::graph::title;
use crate::output::{BOLD, CYAN, DIM, GREEN, PLAIN, Page, RED, YELLOW, count, some_of};

/// The sign and word before an object, its words in the summary, and their colour.
fn look(action: Action) -> (&'static str, &'static str, &'static str, Style) {
    match action {
        Action::Create => ("+", "create", "to create", GREEN),
        Action::Adopt => (">", "adopt", "to adopt", CYAN),
        Action::Update => ("~", "update", "to update", YELLOW),
        Action::Delete => ("-", "delete", "to delete", RED),
        Action::Release => ("<", "release", "to release", CYAN),
        Action::Wait => ("?", "wait", "waiting", YELLOW),
        Action::Refuse => ("!", "refuse", "refused", RED),
        Action::Error => ("!", "error", "failed", RED),
        Action::NoChange => ("=", "no change", "unchanged", DIM),
    }
}

pub fn page(rows: &[Row<'_>], with_namespace: bool, args: &PlanArgs) -> String {
    let mut page = Page::new();
    // One denied call fails many objects in the same words.
    let mut failures = BTreeMap::<&[String], Vec<String>>::new();
    for row in rows {
        let name = title(row.key, with_namespace);
        match row.preview.action {
            Action::Error => failures.entry(&row.preview.messages).or_default().push(name),
            _ if args.hide_unchanged && !row.changed => {}
            _ => object(&mut page, row, &name, args.show_inputs),
        }
    }
    for (messages, names) in failures {
        heading(&mut page, Action::Error, &some_of(&names), "");
        messages.iter().for_each(|message| page.line(&[(PLAIN, "    "), (RED, message)]));
    }
    if !page.text.is_empty() {
        page.line(&[]);
    }
    summary(&mut page, rows);
    page.text
}

fn heading(page: &mut Page, action: Action, name: &str, remark: &str) {
    let (sign, word, _, style) = look(action);
    page.line(&[(style, sign), (PLAIN, " "), (BOLD, name), (PLAIN, ": "), (style, word), (DIM, remark)]);
}

fn object(page: &mut Page, row: &Row<'_>, name: &str, show_inputs: bool) {
    let preview = row.preview;
    let is_plain_adoption = preview.action == Action::Adopt && !row.changed;
    heading(page, preview.action, name, if is_plain_adoption { " as it is" } else { "" });
    if !is_plain_adoption || show_inputs {
        preview.changes.iter().for_each(|it| change(page, row, it));
        calls(page, &preview.steps, show_inputs);
    }
    let style = if preview.fails() { RED } else { YELLOW };
    preview.messages.iter().for_each(|message| page.line(&[(PLAIN, "    "), (style, message)]));
}

fn change(page: &mut Page, row: &Row<'_>, Change { field, from, to }: &Change) {
    let kind = row.entry.served.kind;
    // Tags come as a map, whatever form the spec has.
    let path =
        Path::new(field).below(&"spec".into()).filter(|path| kind.tags.as_ref().is_none_or(|it| it.field != *path));
    for difference in differences(path.and_then(|path| kind.spec.at(&path)), field, from, to) {
        let (style, text) = match difference {
            DiffLine::Added(path, value) => (GREEN, format!("+ {path}: {}", shown(&value))),
            DiffLine::Removed(path, value) => (RED, format!("- {path}: {}", shown(&value))),
            DiffLine::Changed(path, from, to) => (YELLOW, format!("~ {path}: {} -> {}", shown(&from), shown(&to))),
        };
        page.line(&[(PLAIN, "    "), (style, &text)]);
    }
}

fn shown(value: &Value) -> String {
    value.as_str().filter(|text| text.starts_with(UNKNOWN)).map_or_else(|| value.to_string(), String::from)
}

/// Without their inputs, calls that look alike share a line.
fn calls(page: &mut Page, steps: &[Step], show_inputs: bool) {
    let flags = |step: &Step| -> String {
        let all = [
            (step.removal, " [removal]"),
            (step.gap, " [gap]"),
            (step.rollout, " [rollout]"),
            (step.restart, " [restart]"),
        ];
        all.iter().filter(|(holds, _)| *holds).map(|(_, word)| *word).collect()
    };
    let mut done = 0;
    for run in
        steps.chunk_by(|left, right| !show_inputs && left.operation == right.operation && flags(left) == flags(right))
    {
        let (step, first) = (&run[0], done + 1);
        done += run.len();
        let numbers = if first == done { first.to_string() } else { format!("{first}-{done}") };
        let input = if show_inputs { format!(" {}", step.input) } else { String::new() };
        page.line(&[(PLAIN, &format!("    {numbers}. {}", step.operation)), (RED, &flags(step)), (DIM, &input)]);
    }
}

fn summary(page: &mut Page, rows: &[Row<'_>]) {
    let mut counts: Vec<_> =
        super::tally(rows).into_iter().map(|(action, number)| format!("{number} {}", look(action).2)).collect();
    if counts.is_empty() {
        counts.push("no objects".into());
    }
    let lead = if rows.iter().any(|row| row.changed) { "Plan" } else { "No changes" };
    page.line(&[(BOLD, &format!("{lead}: {}.", counts.join(", ")))]);
    let mut warn = |flag: fn(&Step) -> bool, meaning: &str| {
        let calls = rows.iter().flat_map(|row| &row.preview.steps).filter(|step| flag(step)).count();
        if calls > 0 {
            page.line(&[(RED, &format!("{} {meaning}.", count(calls, "call")))]);
        }
    };
    warn(|step| step.removal, "would remove something");
    warn(|step| step.gap, "would leave a gap, because AWS allows no other order");
    warn(|step| step.rollout, "would replace running nodes");
    warn(|step| step.restart, "would restart a database");
}
