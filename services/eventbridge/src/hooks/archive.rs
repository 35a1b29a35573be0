//! An archive's events, and their retention.

use std::time::Duration;

use tack_runtime::hooks::{Deletion, OrEmpty, PlanError, Timestamp};

use crate::kinds::archive::*;

/// EventBridge's user guide gives the count and the size of an archive this long to catch up.
const COUNTING: Duration = Duration::from_secs(24 * 3600);

impl Hooks for Archive {
    /// A shorter retention discards the events that are older. Zero days is for ever.
    fn warn_of_expiry(archive: &Resource<'_>, calls: Vec<Call>) -> Planned {
        let days = |spec: &Spec| spec.retention_days.filter(|days| *days > 0).unwrap_or(i64::MAX);
        let is_shortened = days(&archive.outcome) < days(&archive.observed);
        Ok(calls.into_iter().map(|call| if is_shortened { call.destroys_data() } else { call }).collect())
    }

    fn wait_for_count(archive: &Resource<'_>, calls: Vec<Call>) -> Planned {
        let due = count_is_due(&archive.deletion, Timestamp::now());
        let Some(due) = due.filter(|_| archive.record.state.or_empty() != "CREATE_FAILED") else { return Ok(calls) };
        Err(PlanError::Wait(format!(
            "deletion waits until {due}, since EventBridge can take a day to count events; to delete it whatever it \
             holds, set annotation services.k8s.aws/delete-data: \"true\""
        )))
    }
}

/// When the count will have every event from before the deletion, if the delete has yet to wait for that.
fn count_is_due(deletion: &Deletion, now: Timestamp) -> Option<Timestamp> {
    let due = deletion.since?.checked_add(COUNTING).ok()?;
    (now < due && !deletion.discards_data && !deletion.looks_ahead).then_some(due)
}

#[cfg(test)]
mod tests {
    use tack_runtime::serde_json::json;
    use tack_testkit::HookTest;

    use super::*;

    #[test]
    fn a_count_of_none_is_believed_only_a_day_after_the_deletion() {
        let since = Timestamp::UNIX_EPOCH;
        let deletion = Deletion { stamp: String::new(), since: Some(since), discards_data: false, looks_ahead: false };
        assert_eq!(count_is_due(&deletion, since + COUNTING / 2), Some(since + COUNTING));
        assert_eq!(count_is_due(&deletion, since + COUNTING), None);
        assert_eq!(count_is_due(&Deletion { discards_data: true, ..deletion }, since), None);
    }

    #[test]
    fn only_a_shorter_retention_destroys_data() {
        for (from, to, destroys) in [(30, 7, true), (0, 7, true), (7, 30, false), (7, 0, false)] {
            let archive = HookTest::<Archive>::new(crate::CONTROLLER, json!({"name": "all", "retentionDays": to}));
            let call = archive.update(json!({"archiveName": "all", "retentionDays": from})).unwrap().remove(0);
            assert_eq!(call == call.clone().destroys_data(), destroys, "from {from} to {to}");
        }
    }
}
