//! What the delete of an instance or a cluster keeps.

use tack_runtime::hooks::{Annotations, Kind, PlanError, Refusal, Resource};

const SKIP_SNAPSHOT: &str = "rds.services.k8s.aws/skip-final-snapshot";
const SNAPSHOT_NAME: &str = "rds.services.k8s.aws/final-db-snapshot-identifier";
const DELETE_BACKUPS: &str = "rds.services.k8s.aws/delete-automated-backups";
/// With the rest of the name, this fits the 63 characters that a cluster's snapshot may have.
const LONGEST_STEM: usize = 36;

/// What ACK's annotations ask for.
pub struct Wishes<'a> {
    skip_snapshot: Option<bool>,
    snapshot_name: Option<&'a str>,
    pub delete_backups: Option<bool>,
}

impl<'a> Wishes<'a> {
    pub fn of(annotations: Annotations<'a>) -> Result<Self, Refusal> {
        let switch = |name| match annotations.get(name) {
            None | Some("") => Ok(None),
            Some(_) if annotations.is_true(name) => Ok(Some(true)),
            Some("0" | "f" | "F" | "false" | "False" | "FALSE") => Ok(Some(false)),
            Some(other) => Err(Refusal(format!("annotation {name} must be \"true\" or \"false\", not {other:?}"))),
        };
        let snapshot_name = annotations.get(SNAPSHOT_NAME).filter(|name| !name.is_empty());
        Ok(Self { skip_snapshot: switch(SKIP_SNAPSHOT)?, snapshot_name, delete_backups: switch(DELETE_BACKUPS)? })
    }

    /// The name of the final snapshot, if one is wanted. Asking for one outweighs `delete-data`, which may be a flag.
    pub fn snapshot<K: Kind>(&self, database: &Resource<'_, K>, name: &str) -> Option<String> {
        if self.skip_snapshot.unwrap_or(database.deletion.discards_data && self.snapshot_name.is_none()) {
            return None;
        }
        let stem: String = name.chars().take(LONGEST_STEM).collect();
        let own = || format!("{}-final-{}", stem.trim_end_matches('-'), database.deletion.stamp);
        Some(self.snapshot_name.map_or_else(own, str::to_owned))
    }
}

/// Holds a delete that AWS would refuse, and says what would let it go.
pub fn check(name: &str, state: &str, is_protected: Option<bool>, takes_snapshot: bool) -> Result<(), PlanError> {
    if is_protected == Some(true) {
        return Err(PlanError::Wait(format!(
            "{name} has deletion protection; to delete it, set spec.deletionProtection to false"
        )));
    }
    if takes_snapshot && matches!(state, "failed" | "incompatible-restore" | "incompatible-network") {
        return Err(PlanError::Wait(format!(
            "{name} is {state}, so AWS takes no final snapshot; to delete it without, set annotation \
             {SKIP_SNAPSHOT}: \"true\""
        )));
    }
    Ok(())
}
