//! An archive's retention.

use crate::kinds::archive::*;

impl Hooks for Archive {
    /// A shorter retention discards the events that are older. Zero days is for ever.
    fn warn_of_expiry(archive: &Resource<'_>, calls: Vec<Call>) -> Planned {
        let days = |spec: &Spec| spec.retention_days.filter(|days| *days > 0).unwrap_or(i64::MAX);
        let is_shortened = days(&archive.outcome) < days(&archive.observed);
        Ok(calls.into_iter().map(|call| if is_shortened { call.destroys_data() } else { call }).collect())
    }
}

#[cfg(test)]
mod tests {
    use tack_runtime::serde_json::json;
    use tack_testkit::HookTest;

    use super::*;

    #[test]
    fn only_a_shorter_retention_destroys_data() {
        for (from, to, destroys) in [(30, 7, true), (0, 7, true), (7, 30, false), (7, 0, false)] {
            let archive = HookTest::<Archive>::new(crate::CONTROLLER, json!({"name": "all", "retentionDays": to}));
            let call = archive.update(json!({"archiveName": "all", "retentionDays": from})).unwrap().remove(0);
            assert_eq!(call == call.clone().destroys_data(), destroys, "from {from} to {to}");
        }
    }
}
