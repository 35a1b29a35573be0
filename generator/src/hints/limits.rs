//! How large hints may be. EC2's have about 60,000 bytes.

use serde_json::Value;
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::granit_parser::ErrorKind;
use serde_saphyr::{Error, ExternalMessageSource, Options};

use crate::diagnostics::{At, Diagnostics};
use crate::input::MIB;

pub const LARGEST_HINTS: usize = MIB;
const DEEPEST: usize = 64;
/// These two count what aliases stand for.
const MOST_VALUES: usize = 100_000;
const MOST_TEXT: usize = 4 * MIB;
/// Hints are checked against each other, so the work grows faster than their number.
const MOST_ENTRIES: usize = 1000;
const LONGEST_KEY: usize = 1024;

/// Whatever the library counts besides is held by these limits already.
pub(crate) fn options() -> Options {
    serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_depth: DEEPEST,
            max_nodes: MOST_VALUES,
            max_aliases: MOST_VALUES,
            max_anchors: MOST_VALUES,
            max_merge_keys: MOST_VALUES,
            max_documents: MOST_VALUES,
            max_total_scalar_bytes: MOST_TEXT,
            max_recorded_anchor_bytes: MOST_TEXT,
            enforce_alias_anchor_ratio: false,
        },
        emit_comments: false,
        with_snippet: false,
    }
}

/// The limit that the library has met, in the words of the manual.
pub(super) fn passed(error: &Error) -> Option<String> {
    let levels = || format!("{DEEPEST} levels of nesting");
    let limit = match error {
        Error::AliasError { error, .. } => return passed(error),
        Error::ExternalMessage { source, .. } => match &**source {
            ExternalMessageSource::Parser(cause) if matches!(cause.kind(), ErrorKind::RecursionLimitExceeded) => {
                levels()
            }
            _ => return None,
        },
        Error::Budget { breach: BudgetBreach::Depth { .. }, .. } => levels(),
        Error::Budget {
            breach: BudgetBreach::ScalarBytes { .. } | BudgetBreach::RecordedAnchorBytes { .. }, ..
        } => {
            format!("{} MiB of text, with anchors and aliases expanded", MOST_TEXT / MIB)
        }
        Error::Budget { .. } => format!("{MOST_VALUES} keys and values, with anchors and aliases expanded"),
        _ => return None,
    };
    Some(format!("the hints pass the limit of {limit}"))
}

/// Whether every list, mapping and key is within its limit. The first that is not is reported.
pub(super) fn hold(value: &Value, diagnostics: &Diagnostics) -> bool {
    let Some((path, problem)) = excess(value) else { return true };
    diagnostics.error(&path.iter().rev().fold(At::root(), |at, segment| at.at(segment)), problem);
    false
}

/// The path comes innermost first.
fn excess(value: &Value) -> Option<(Vec<String>, String)> {
    let inner: Vec<_> = match value {
        Value::Array(items) => items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
        Value::Object(members) => members.iter().map(|(key, member)| (key.clone(), member)).collect(),
        _ => return None,
    };
    if inner.len() > MOST_ENTRIES {
        return Some((Vec::new(), format!("this has {} entries, and the limit is {MOST_ENTRIES}", inner.len())));
    }
    inner.into_iter().find_map(|(segment, value)| {
        let too_long = || (Vec::new(), format!("a key is longer than the limit of {LONGEST_KEY} bytes"));
        let (mut path, problem) = if segment.len() > LONGEST_KEY { too_long() } else { excess(value)? };
        path.push(segment);
        Some((path, problem))
    })
}
