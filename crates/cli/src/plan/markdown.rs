//! A plan as a comment on a pull request.
//!
//! Users' text goes only into code, which it cannot end. There it is neither markup, nor HTML, nor a mention.

use tack_runtime::engine::PreviewAction as Action;

use super::render::{dangers, effects, headline, look, marks, messages, remark, warnings};
use super::{Report, Row};
use crate::graph::title;
use crate::output::{count, printable, shortened};

/// In bytes. GitHub refuses a comment of more than 65,536 characters, and a pipeline may add some of its own.
const LONGEST_COMMENT: usize = 60_000;
/// Kept free for the line that says what is cut.
const LAST_LINE: usize = 200;
const MOST_TABLE_ROWS: usize = 50;
/// In bytes.
const LONGEST_BLOCK: usize = 6_000;

pub fn comment(report: &Report<'_>, show_inputs: bool) -> String {
    let mut text = format!("### {}\n", headline(report));
    let dangers: String = dangers(report).iter().map(|danger| format!("- **{danger}**\n")).collect();
    if !dangers.is_empty() {
        text += &format!("\n{dangers}");
    }
    let warned = report.warnings.iter().map(|warning| format!("warning: {warning}"));
    let scope = report.prune.map(|scope| format!("--prune covers {scope}."));
    text += &block("text", warned.chain(scope).collect());

    // If anything is cut, it is what matters least.
    let mut rows: Vec<_> = report.objects.iter().filter(|row| row.is_news()).collect();
    rows.sort_by_key(|row| urgency(row));
    if !rows.is_empty() {
        text += "\n| Action | Object | Marks |\n|---|---|---|\n";
        text.extend(rows.iter().take(MOST_TABLE_ROWS).map(|row| table_row(report, row)));
    }
    if let Some(rest) = rows.len().checked_sub(MOST_TABLE_ROWS).filter(|rest| *rest > 0) {
        text += &format!("| | and {rest} more | |\n");
    }
    for (shown, row) in rows.iter().enumerate() {
        let details = details(report, row, show_inputs);
        if text.len() + details.len() + LAST_LINE > LONGEST_COMMENT {
            let rest = count(rows.len() - shown, "more object");
            return format!("{text}\nThere is no room for {rest}. `kubectl tack plan` prints all without `-o`.\n");
        }
        text += &details;
    }
    text
}

fn urgency(row: &Row<'_>) -> u8 {
    match row.action {
        _ if row.data_loss.is_some() => 0,
        Action::Refuse | Action::Error => 1,
        _ if row.entry.object.is_deleting() => 2,
        _ if !row.dangling.is_empty() => 3,
        _ if row.calls.iter().any(|step| marks(step).next().is_some()) => 4,
        _ => 5,
    }
}

fn table_row(report: &Report<'_>, row: &Row<'_>) -> String {
    let own = [
        (row.data_loss.is_some(), "**data loss**"),
        (row.deletion_waits, "waits"),
        (!row.dangling.is_empty(), "dangling"),
        (!row.because.is_empty(), "indirect"),
        (!row.notes.is_empty(), "note"),
    ];
    let mut words: Vec<_> = own.into_iter().filter(|(holds, _)| *holds).map(|(_, word)| word).collect();
    for word in row.calls.iter().flat_map(marks) {
        if !words.contains(&word) {
            words.push(word);
        }
    }
    // Kubernetes allows no other characters in a name.
    let is_plain = |it: char| it.is_ascii_alphanumeric() || "/.-".contains(it);
    let name = title(row.key, report.with_namespace).replace(|it| !is_plain(it), "?");
    format!("| {} | `{name}` | {} |\n", look(row.action).1, words.join(", "))
}

fn details(report: &Report<'_>, row: &Row<'_>, show_inputs: bool) -> String {
    let (sign, word, ..) = look(row.action);
    let heading = format!("{sign} {}: {word}{}", title(row.key, report.with_namespace), remark(report, row));
    let lines = [warnings(report, row), messages(row), effects(row, show_inputs)].into_iter().flatten().map(|line| {
        let text: String = line.into_iter().map(|(_, text)| text).collect();
        // A diff is coloured by its first column.
        match text.split_once(' ') {
            Some((sign @ ("+" | "-" | "~"), rest)) => format!("{sign}   {rest}"),
            _ => format!("    {text}"),
        }
    });
    block("diff", [heading].into_iter().chain(lines).collect())
}

/// Lines of any text as one fenced block, or nothing if there are none.
fn block(language: &str, lines: Vec<String>) -> String {
    let mut body = String::new();
    for (shown, line) in lines.iter().enumerate() {
        if body.len() > LONGEST_BLOCK {
            body += &format!("    and {}\n", count(lines.len() - shown, "more line"));
            break;
        }
        body += &(shortened(&visible(&shortened(line))) + "\n");
    }
    let longest_run = body.split(|it| it != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest_run.max(2) + 1);
    if body.is_empty() { body } else { format!("\n{fence}{language}\n{body}{fence}\n") }
}

/// Spells out what would break a line, or turn the direction of the text that a reviewer reads.
fn visible(text: &str) -> String {
    let steers = |it: char| matches!(it, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    printable(text).chars().map(|it| if steers(it) { it.escape_default().collect() } else { it.to_string() }).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn no_text_ends_its_block_or_makes_it_large(
            lines in prop::collection::vec("(`{1,700}|[\n\r\u{2028}~|<@ é]|[a-z]{0,400}){0,12}", 1..30),
        ) {
            let text = block("diff", lines.clone());
            let shown: Vec<_> = text.trim_matches('\n').split(['\n', '\r', '\u{2028}']).collect();
            let [opening, body @ .., fence] = &shown[..] else { panic!("{text}") };
            prop_assert_eq!(opening.strip_suffix("diff"), Some(*fence));
            prop_assert!(body.len() <= lines.len() && body.iter().all(|line| !line.contains(fence)));
            prop_assert!(text.len() < 2 * LONGEST_BLOCK);
        }
    }
}
