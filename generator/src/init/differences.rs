//! Marks, in new hints, where CloudFormation knows otherwise than the model could tell.

use std::collections::BTreeSet;

use serde_json::json;

use super::yaml::{CHOICE, comment};
use crate::cloudformation::Disagreement;

/// `hints` with each disagreement under its kind, as a choice to check. A blank line or the end of the text ends a
/// kind.
pub fn marked(hints: &str, kinds: &[String], unexplained: &[(String, Disagreement)]) -> String {
    let mut hints = hints.to_owned();
    for kind in kinds {
        let found: Vec<_> = unexplained.iter().filter(|(of, _)| of == kind).map(|(_, it)| it).collect();
        let Some(start) = hints.find(&format!("\n  {kind}:\n")).filter(|_| !found.is_empty()) else { continue };
        let mut block = "    cloudFormation:\n      differences:\n".to_owned();
        for subject in found.iter().map(|it| &it.subject).collect::<BTreeSet<_>>() {
            let claims: Vec<_> = found.iter().filter(|it| it.subject == *subject).map(|it| &*it.message).collect();
            block += &comment(&format!("{CHOICE} {}.", claims.join("; ")), 8);
            block += &format!("        - {{in: {}, because: Nobody has checked this yet.}}\n", json!([subject]));
        }
        let end = hints[start + 1..].find("\n\n").map_or(hints.len(), |at| start + at + 2);
        hints.insert_str(end, &block);
    }
    hints
}
