//! Versions and sizes, which AWS raises by itself and never lowers.
//!
//! The hints mark them `autoscaled`, so the desired spec has them only when they are edited.

use tack_runtime::hooks::{OrEmpty, PlanError};

/// The version to ask for: an edit that AWS does not hold yet, or else the written one while AWS is below it.
pub fn version(edited: Option<String>, written: &Option<String>, held: &Option<String>) -> Option<String> {
    let (version, held) = (written.as_ref()?, held.as_ref()?);
    if format!("{held}.").starts_with(&format!("{version}.")) {
        return None;
    }
    edited.or_else(|| (numbers(version) > numbers(held)).then(|| version.clone()))
}

/// Likewise, the size.
pub fn size(edited: Option<i64>, written: Option<i64>, held: Option<i64>) -> Option<i64> {
    edited.or(written.filter(|_| written > held))
}

/// The `allowMajorVersionUpgrade` of a call that sets this version. The edit itself is the user's consent.
pub fn allow_upgrade(version: &Option<String>, held: &Option<String>) -> Result<Option<bool>, PlanError> {
    let (Some(version), held) = (version, held.or_empty()) else { return Ok(None) };
    if numbers(version) < numbers(held) {
        return Err(PlanError::Refuse(format!(
            "spec.engineVersion cannot go back from {held} to {version}; undo the edit, or give {held} or later"
        )));
    }
    Ok(Some(true))
}

pub fn check_growth(size: Option<i64>, held: Option<i64>) -> Result<(), PlanError> {
    match size.zip(held) {
        Some((size, held)) if size < held => Err(PlanError::Refuse(format!(
            "spec.allocatedStorage cannot shrink from {held} to {size} GiB; undo the edit, or give {held} or more"
        ))),
        _ => Ok(()),
    }
}

fn numbers(version: &str) -> Vec<u64> {
    version.split(|it: char| !it.is_ascii_digit()).filter_map(|part| part.parse().ok()).collect()
}
