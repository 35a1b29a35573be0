//! Deleting a table: the final backup, then the replicas, then the table.

use tack_runtime::hooks::{OrEmpty, PlanError};

use super::replicas;
use crate::kinds::table::*;

/// As much of a table's name as leaves room for the rest, in the 255 characters of a backup's.
const LONGEST_PREFIX: usize = 220;

pub fn calls(table: &Resource<'_>, delete: Vec<Call>) -> Planned {
    let name = &table.id.table_name;
    if table.outcome.deletion_protection_enabled == Some(true) {
        return Err(PlanError::Wait(format!(
            "{name} has deletion protection; to delete it, set spec.deletionProtectionEnabled to false"
        )));
    }
    replicas::wait_for_rest(table)?;
    let mut first = Vec::new();
    // AWS made a backup when it archived the table, and can make no other.
    if !table.deletion.discards_data && table.record.table_status.or_empty() != "ARCHIVED" {
        let backup_name = format!("{name:.LONGEST_PREFIX$}-final-{}", table.deletion.stamp);
        let ours = table.record.backups.or_empty().iter().filter(|it| *it.backup_name.or_empty() == backup_name);
        let has_one = |status| ours.clone().any(|backup| backup.backup_status.or_empty() == status);
        if has_one("CREATING") {
            return Err(PlanError::Wait(format!("deletion waits for the final backup {backup_name}")));
        }
        if !has_one("AVAILABLE") {
            let backup = CreateBackup { table_name: Some(name.clone()), backup_name: Some(backup_name) };
            first.push(Call::new(backup));
        }
    }
    let held = table.observed.table_replicas.or_empty().iter();
    let listed = held.filter(|replica| replicas::in_region(&table.wanted, &replica.region_name).is_some());
    first.extend(listed.map(|replica| replicas::removal(table, replica)));
    Ok(first.into_iter().map(Call::preparation).chain(delete).collect())
}
