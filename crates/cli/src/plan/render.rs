//! A plan for a person to read.

use std::collections::BTreeMap;

use clap::builder::styling::Style;
use serde_json::Value;
use tack_runtime::api::description::Path;
use tack_runtime::engine::{Change, PreviewAction as Action, Step, UNKNOWN};

use super::diff::{DiffLine, differences};
use super::{Report, Row};
use crate::args::PlanArgs;
use crate::graph::title;
use crate::output::{BOLD, CYAN, DIM, GREEN, PLAIN, Page, RED, YELLOW, count, some_of};

/// The sign and word before an object, its words in the summary, and their colour.
pub fn look(action: Action) -> (&'static str, &'static str, &'static str, Style) {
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

/// One line about an object, in parts.
pub type Line = Vec<(Style, String)>;

pub fn page(report: &Report<'_>, args: &PlanArgs) -> String {
    let mut page = Page::new();
    // One denied call fails many objects in the same words.
    let mut failures = BTreeMap::<&[String], Vec<String>>::new();
    for row in report.objects {
        let name = title(row.key, report.with_namespace);
        match row.preview.action {
            Action::Error if !row.pruned && row.because.is_empty() && warnings(report, row).is_empty() => {
                failures.entry(&row.preview.messages).or_default().push(name);
            }
            _ if args.hide_unchanged && !row.is_news() => {}
            _ => {
                heading(&mut page, row.action, &name, &remark(report, row));
                let lines = [effects(row, args.show_inputs), messages(row), warnings(report, row)];
                for line in lines.iter().flatten() {
                    let parts = line.iter().map(|(style, text)| (*style, text.as_str()));
                    page.line(&Vec::from_iter([(PLAIN, "    ")].into_iter().chain(parts)));
                }
            }
        }
    }
    for (messages, names) in failures {
        heading(&mut page, Action::Error, &some_of(&names), "");
        messages.iter().for_each(|message| page.line(&[(PLAIN, "    "), (RED, message)]));
    }
    if !page.text.is_empty() {
        page.line(&[]);
    }
    report.prune.iter().for_each(|scope| page.line(&[(DIM, &format!("--prune covers {scope}."))]));
    page.line(&[(BOLD, &headline(report))]);
    dangers(report).iter().for_each(|danger| page.line(&[(RED, danger)]));
    page.text
}

fn heading(page: &mut Page, action: Action, name: &str, remark: &str) {
    let (sign, word, _, style) = look(action);
    page.line(&[(style, sign), (PLAIN, " "), (BOLD, name), (PLAIN, ": "), (style, word), (DIM, remark)]);
}

/// What follows the action: why the object is in the plan.
pub fn remark(report: &Report<'_>, row: &Row<'_>) -> String {
    let causes: Vec<_> = row.because.iter().map(|key| title(key, report.with_namespace)).collect();
    match row.action {
        _ if row.pruned => " (not in the files)".into(),
        _ if !causes.is_empty() => format!(" (because of {})", some_of(&causes)),
        Action::Adopt if !row.changed => " as it is".into(),
        _ => String::new(),
    }
}

/// The differences, and then the calls.
pub fn effects(row: &Row<'_>, show_inputs: bool) -> Vec<Line> {
    let mut lines = Vec::new();
    if row.action != Action::Adopt || row.changed || show_inputs {
        row.changes.iter().for_each(|it| change(&mut lines, row, it));
        calls(&mut lines, row.calls, show_inputs);
    }
    lines
}

pub fn messages(row: &Row<'_>) -> Vec<Line> {
    let style = if row.preview.fails() { RED } else { YELLOW };
    row.messages.iter().map(|message| vec![(style, message.clone())]).collect()
}

pub fn warnings(report: &Report<'_>, row: &Row<'_>) -> Vec<Line> {
    let lost = row.data_loss.map(|what| (RED, format!("[data loss] {what}")));
    let dangling = row.dangling.iter().map(|key| title(key, report.with_namespace));
    let dangling = dangling.map(|name| (RED, format!("[dangling] it refers to {name}, which would be deleted")));
    let notes = row.notes.iter().map(|note| (YELLOW, format!("note: {note}")));
    lost.into_iter().chain(dangling).chain(notes).map(|part| vec![part]).collect()
}

fn change(lines: &mut Vec<Line>, row: &Row<'_>, Change { field, from, to }: &Change) {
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
        lines.push(vec![(style, text)]);
    }
}

fn shown(value: &Value) -> String {
    value.as_str().filter(|text| text.starts_with(UNKNOWN)).map_or_else(|| value.to_string(), String::from)
}

pub fn marks(step: &Step) -> impl Iterator<Item = &'static str> {
    let all = [(step.removal, "removal"), (step.gap, "gap"), (step.rollout, "rollout"), (step.restart, "restart")];
    all.into_iter().filter(|(holds, _)| *holds).map(|(_, word)| word)
}

/// Without their inputs, calls that look alike share a line.
fn calls(lines: &mut Vec<Line>, steps: &[Step], show_inputs: bool) {
    let flags = |step: &Step| marks(step).map(|word| format!(" [{word}]")).collect::<String>();
    let mut done = 0;
    for run in
        steps.chunk_by(|left, right| !show_inputs && left.operation == right.operation && flags(left) == flags(right))
    {
        let (step, first) = (&run[0], done + 1);
        done += run.len();
        let numbers = if first == done { first.to_string() } else { format!("{first}-{done}") };
        let input = if show_inputs { format!(" {}", step.input) } else { String::new() };
        lines.push(vec![(PLAIN, format!("{numbers}. {}", step.operation)), (RED, flags(step)), (DIM, input)]);
    }
}

pub fn headline(report: &Report<'_>) -> String {
    let mut counts: Vec<_> = report.summary.iter().map(|(it, number)| format!("{number} {}", look(*it).2)).collect();
    if counts.is_empty() {
        counts.push("no objects".into());
    }
    let lead = if report.objects.iter().any(|row| row.changed) { "Plan" } else { "No changes" };
    format!("{lead}: {}.", counts.join(", "))
}

/// A sentence for each mark that the plan holds. None has a user's text in it.
pub fn dangers(report: &Report<'_>) -> Vec<String> {
    let rows = || report.objects.iter();
    let calls = |flag: fn(&Step) -> bool| rows().flat_map(|row| row.calls).filter(|step| flag(step)).count();
    let all = [
        (calls(|step| step.removal), "call", "would remove something"),
        (calls(|step| step.gap), "call", "would leave a gap, because AWS allows no other order"),
        (calls(|step| step.rollout), "call", "would replace running nodes"),
        (calls(|step| step.restart), "call", "would restart a database"),
        (rows().filter(|row| row.data_loss.is_some()).count(), "object", "would lose data"),
        (rows().filter(|row| row.deletion_waits).count(), "deletion", "would wait"),
        (rows().map(|row| row.dangling.len()).sum(), "reference", "would dangle"),
    ];
    let found = all.into_iter().filter(|(number, ..)| *number > 0);
    found.map(|(number, noun, meaning)| format!("{} {meaning}.", count(number, noun))).collect()
}
