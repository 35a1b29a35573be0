//! A status report for a person to read: the causes, then the tree.

use std::collections::BTreeMap;

use clap::builder::styling::Style;
use tack_runtime::k8s_openapi::jiff::Timestamp;
use tack_runtime::protocol::Key;

use super::report::{Report, Row, State};
use crate::graph::title;
use crate::output::{BOLD, DIM, GREEN, PLAIN, Page, RED, YELLOW, count};

/// Leaves room for the tree when a controller is down and every object is its own cause.
const MOST_CAUSES: usize = 10;

fn colour(state: State) -> Style {
    match state {
        State::Ready => GREEN,
        State::Waiting | State::Deleting => YELLOW,
        State::Terminal | State::Failing | State::Absent => RED,
    }
}

pub fn headline(report: &Report) -> String {
    let selected = || report.objects.iter().filter(|row| row.selected);
    let ready = selected().filter(|row| row.state == State::Ready).count();
    format!("{ready} of {} Ready", count(selected().count(), "object"))
}

pub fn page(report: &Report, all_namespaces: bool) -> String {
    let with_namespace =
        all_namespaces || report.objects.windows(2).any(|pair| pair[0].key.namespace != pair[1].key.namespace);
    let mut page = Page::new();
    page.line(&[(BOLD, &headline(report)), (BOLD, if report.causes.is_empty() { "." } else { ", because:" })]);
    for cause in report.causes.iter().take(MOST_CAUSES) {
        let (name, state) = (title(&cause.key, with_namespace), format!("{:?}", cause.state));
        let reach = if cause.holds_up == 0 { String::new() } else { format!(" (holds up {})", cause.holds_up) };
        let (style, message) = (colour(cause.state), format!(": {}", cause.message));
        page.line(&[(PLAIN, "  "), (BOLD, &name), (PLAIN, " is "), (style, &state), (DIM, &reach), (PLAIN, &message)]);
    }
    if report.causes.len() > MOST_CAUSES {
        page.line(&[(DIM, &format!("  and {} more, which -o yaml lists", report.causes.len() - MOST_CAUSES))]);
    }
    page.line(&[]);

    let now = Timestamp::now();
    let mut table = vec![(DIM, DIM, ["NAME", "STATE", "AGE", "AWS ID"].map(String::from))];
    for (branch, row) in tree(&report.objects) {
        let created = row.created.as_ref().and_then(|text| text.parse::<Timestamp>().ok());
        let age = created.map_or_else(String::new, |then| age(now.as_second() - then.as_second()));
        let cells = [
            branch + &title(&row.key, with_namespace),
            format!("{:?}", row.state),
            age,
            row.id.clone().unwrap_or_default(),
        ];
        table.push((if row.selected { PLAIN } else { DIM }, colour(row.state), cells));
    }
    let width = |column: usize| table.iter().map(|(_, _, cells)| cells[column].chars().count()).max().unwrap_or(0);
    let widths = [0, 1, 2].map(width);
    for (style, state_style, cells) in &table {
        let padded =
            |column: usize| cells[column].clone() + &" ".repeat(widths[column] + 2 - cells[column].chars().count());
        page.line(&[(*style, &padded(0)), (*state_style, &padded(1)), (*style, &padded(2)), (*style, &cells[3])]);
    }
    page.text
}

/// Each row once, after the lines that lead to it.
fn tree(rows: &[Row]) -> Vec<(String, &Row)> {
    let mut children = BTreeMap::<Option<&Key>, Vec<&Row>>::new();
    rows.iter().for_each(|row| children.entry(row.parent.as_ref()).or_default().push(row));
    let roots = children.remove(&None).unwrap_or_default();
    let mut pending: Vec<_> = roots.into_iter().rev().map(|row| (String::new(), String::new(), row)).collect();
    let mut drawn = Vec::new();
    while let Some((branch, stem, row)) = pending.pop() {
        drawn.push((branch, row));
        for (from_end, child) in children.remove(&Some(&row.key)).unwrap_or_default().into_iter().rev().enumerate() {
            let (branch, below) = if from_end == 0 { ("└─ ", "   ") } else { ("├─ ", "│  ") };
            pending.push((stem.clone() + branch, stem.clone() + below, child));
        }
    }
    drawn
}

fn age(seconds: i64) -> String {
    match seconds.max(0) {
        seconds @ ..120 => format!("{seconds}s"),
        seconds @ ..7200 => format!("{}m", seconds / 60),
        seconds @ ..172_800 => format!("{}h", seconds / 3600),
        seconds => format!("{}d", seconds / 86_400),
    }
}
