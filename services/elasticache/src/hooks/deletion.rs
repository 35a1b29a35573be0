//! What the delete of a cache keeps.

use tack_runtime::hooks::{Deletion, PlanError};

/// The name of the final snapshot, unless the data may go. `obstacle` says why AWS would take none.
pub fn final_snapshot(name: &str, deletion: &Deletion, obstacle: Option<&str>) -> Result<Option<String>, PlanError> {
    match obstacle {
        _ if deletion.discards_data => Ok(None),
        None => Ok(Some(format!("{name}-final-{}", deletion.stamp))),
        Some(obstacle) => Err(PlanError::Wait(format!(
            "{name} is {obstacle}, so AWS takes no final snapshot; to delete it with its data, set annotation \
             services.k8s.aws/delete-data: \"true\""
        ))),
    }
}

/// A cache that never came up holds nothing, and AWS takes no snapshot of it.
pub fn never_started(state: &str) -> bool {
    state.to_lowercase().ends_with("failed")
}
