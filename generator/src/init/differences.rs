//! Marks, in new hints, where CloudFormation knows otherwise than the model could tell.

use std::collections::BTreeSet;

use serde_json::json;

use super::yaml::{CHOICE, comment};
use crate::cloudformation::Disagreement;

const TYPE: &str = "    cloudFormation: {";

/// `hints` with each disagreement under its kind, as a choice to check. A blank line or the end of the text ends a
/// kind.
pub fn marked(hints: &str, kinds: &[String], unexplained: &[(String, Disagreement)]) -> String {
    let mut hints = hints.to_owned();
    for kind in kinds {
        let found: Vec<_> = unexplained.iter().filter(|(of, _)| of == kind).map(|(_, it)| it).collect();
        let Some(start) = hints.find(&format!("\n  {kind}:\n")).filter(|_| !found.is_empty()) else { continue };
        let end = hints[start + 1..].find("\n\n").map_or(hints.len(), |at| start + at + 2);
        // The kind's last line names its type, if it has one, and becomes the start of the block.
        let line = hints[start..end].rfind(TYPE).map_or(end, |at| start + at);
        let named =
            hints[line..end].strip_prefix(TYPE).map(|it| format!("      {}\n", it.trim_end_matches(['}', '\n'])));
        let mut block = format!("    cloudFormation:\n{}      differences:\n", named.unwrap_or_default());
        for subject in found.iter().map(|it| &it.subject).collect::<BTreeSet<_>>() {
            let claims: Vec<_> = found.iter().filter(|it| it.subject == *subject).map(|it| &*it.message).collect();
            block += &comment(&format!("{CHOICE} {}.", claims.join("; ")), 8);
            block += &format!("        - {{in: {}, because: Nobody has checked this yet.}}\n", json!([subject]));
        }
        hints.replace_range(line..end, &block);
    }
    hints
}
