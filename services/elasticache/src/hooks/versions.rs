//! Engine versions, which AWS raises by itself.
//!
//! The hints mark them `autoscaled`, so the desired spec has one only when it is edited.

use tack_runtime::hooks::{OrEmpty, PlanError};

/// From this major version on, AWS shows a patch level but takes none.
const FIRST_WITHOUT_PATCH: u64 = 6;

/// The version to ask for: an edit that AWS does not hold yet, or else the written one while AWS is below it.
pub fn wanted(edited: &Option<String>, written: &Option<String>, held: &Option<String>) -> Option<String> {
    let (version, held) = (sendable(written.as_ref()?), numbers(held.or_empty()));
    let asked = numbers(&version);
    let is_met = !asked.is_empty() && held.starts_with(&asked);
    (!is_met && (edited.is_some() || (!held.is_empty() && asked > held))).then_some(version)
}

pub fn sendable(version: &str) -> String {
    match numbers(version)[..] {
        [major, minor, _] if major >= FIRST_WITHOUT_PATCH => format!("{major}.{minor}"),
        _ => version.into(),
    }
}

/// AWS goes to another engine only with a version of it, and within one engine never back.
pub fn check(
    field: &str,
    version: &Option<String>,
    held: &Option<String>,
    is_new_engine: bool,
) -> Result<(), PlanError> {
    let held = held.or_empty();
    match version {
        None if is_new_engine => Err(PlanError::Refuse(format!("a change of spec.engine needs spec.{field}"))),
        Some(version) if !is_new_engine && numbers(version) < numbers(held) => Err(PlanError::Refuse(format!(
            "spec.{field} cannot go back from {held} to {version}; undo the edit, or give {held} or later"
        ))),
        _ => Ok(()),
    }
}

/// `6.x` gives only the 6.
fn numbers(version: &str) -> Vec<u64> {
    version.split('.').map_while(|part| part.parse().ok()).collect()
}
