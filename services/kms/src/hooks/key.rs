//! Scheduling a key's deletion, and taking that back.

use tack_runtime::hooks::{OrEmpty, PlanError};

use crate::kinds::key::*;

const WINDOW: &str = "kms.services.k8s.aws/pending-window-in-days";

impl Hooks for Key {
    /// A mistyped window must not become the shortest one.
    fn schedule_deletion(key: &Resource<'_>, _: Vec<Call>) -> Planned {
        let written = key.annotations.get(WINDOW).unwrap_or("7");
        let Some(days) = written.parse().ok().filter(|days| (7..=30).contains(days)) else {
            return Err(PlanError::Refuse(format!(
                "annotation {WINDOW} must be a number from 7 to 30, not {written:?}"
            )));
        };
        let input = ScheduleKeyDeletion { key_id: Some(key.id.key_id.clone()), pending_window_in_days: Some(days) };
        Ok(vec![Call::new(input).removal()])
    }

    /// Cancelling leaves the key disabled.
    fn restore(key: &Resource<'_>, _: Vec<Call>) -> Planned {
        let key_id = Some(key.id.key_id.clone());
        let (cancel, enable) = (CancelKeyDeletion { key_id: key_id.clone() }, EnableKey { key_id });
        Ok(match key.record.key_state.or_empty().as_str() {
            "PendingDeletion" | "PendingReplicaDeletion" => vec![Call::new(cancel), Call::new(enable)],
            "Disabled" => vec![Call::new(enable)],
            _ => Vec::new(),
        })
    }
}

#[cfg(test)]
mod tests {
    use tack_runtime::serde_json::json;
    use tack_testkit::HookTest;

    use super::*;

    fn key() -> HookTest<Key> {
        HookTest::new(crate::CONTROLLER, json!({}))
    }

    #[test]
    fn the_window_is_seven_days_or_what_a_valid_annotation_says() {
        let days = |key: HookTest<Key>| match key.delete(json!({"keyID": "k"})).ok()?.pop()?.input {
            Input::ScheduleKeyDeletion(input) => input.pending_window_in_days,
            _ => None,
        };
        assert_eq!(days(key()), Some(7));
        for (written, expected) in [("30", Some(30)), ("30d", None), ("6", None), ("31", None), ("", None)] {
            assert_eq!(days(key().annotated(WINDOW, written)), expected, "{written:?}");
        }
    }

    #[test]
    fn a_restored_key_is_enabled_and_one_that_was_only_disabled_is_not() {
        let calls = key().update(json!({"keyID": "k", "keyState": "PendingDeletion"})).unwrap();
        assert!(matches!((&calls[0].input, &calls[1].input), (Input::CancelKeyDeletion(_), Input::EnableKey(_))));
        assert!(key().update(json!({"keyID": "k", "keyState": "Disabled"})).unwrap().is_empty());
    }
}
