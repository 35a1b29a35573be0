//! A log group's retention, its filters' defaults, and its protection.

use tack_runtime::hooks::{PlanError, Refusal, Side};

use crate::kinds::log_group::*;
use crate::shapes::PutSubscriptionFilterRequest as Filter;

const FOR_EVER: i64 = 0;

impl Hooks for LogGroup {
    fn set_retention(Resource { id, wanted, observed, record, .. }: &Resource<'_>, _: Vec<Call>) -> Planned {
        if let Some(policy) = &record.retention_policy_name {
            let message =
                format!("spec.retentionDays has no effect while the account's retention policy {policy} applies");
            return Err(PlanError::Wait(message));
        }
        let log_group_name = Some(id.name.clone());
        let Some(days) = wanted.retention_days.filter(|days| *days != FOR_EVER) else {
            return Ok(vec![Call::new(DeleteRetentionPolicy { log_group_name }).removal()]);
        };
        let call = Call::new(PutRetentionPolicy { log_group_name, retention_in_days: Some(days) });
        let shortens = observed.retention_days.is_none_or(|held| held == FOR_EVER || held > days);
        // A group that is yet to be made has nothing to lose.
        Ok(vec![if shortens && record.creation_time.is_some() { call.destroys_data() } else { call }])
    }

    /// AWS requires a pattern, and the empty one takes every event.
    fn with_defaults(mut filters: Vec<Filter>, _: Side, _: &Subject<'_>) -> Result<Vec<Filter>, Refusal> {
        for filter in &mut filters {
            filter.filter_pattern.get_or_insert_default();
            filter.distribution.get_or_insert_with(|| "ByLogStream".into());
        }
        Ok(filters)
    }

    fn respect_protection(group: &Resource<'_>, calls: Vec<Call>) -> Planned {
        if group.record.deletion_protection_enabled == Some(true) {
            let message =
                format!("{} has deletion protection, which Tack never lifts; turn it off in AWS", group.id.name);
            return Err(PlanError::Wait(message));
        }
        Ok(calls)
    }
}

#[cfg(test)]
mod tests {
    use tack_runtime::serde_json::json;
    use tack_testkit::HookTest;

    use super::*;

    fn group(days: i64) -> HookTest<LogGroup> {
        HookTest::new(crate::CONTROLLER, json!({"name": "shop", "retentionDays": days}))
    }

    #[test]
    fn only_a_shorter_retention_destroys_data() {
        let log_group_name = Some("shop".to_owned());
        let put = Call::new(PutRetentionPolicy { log_group_name: log_group_name.clone(), retention_in_days: Some(7) });
        let input_and_loss = |calls: Vec<Call>| (calls[0].input.clone(), calls[0] == calls[0].clone().destroys_data());
        for (held, is_lost) in [(0, true), (30, true), (1, false)] {
            let calls = group(7).update(json!({"logGroupName": "shop", "creationTime": 1, "retentionInDays": held}));
            assert_eq!(input_and_loss(calls.unwrap()), (put.input.clone(), is_lost), "{held}");
        }
        let calls = group(0).update(json!({"logGroupName": "shop", "creationTime": 1, "retentionInDays": 7}));
        assert_eq!(input_and_loss(calls.unwrap()), (DeleteRetentionPolicy { log_group_name }.into(), false));
    }

    #[test]
    fn an_accounts_policy_and_a_protection_are_named() {
        let overridden = group(7).update(json!({"logGroupName": "shop", "retentionPolicyName": "audit"}));
        assert!(matches!(overridden, Err(PlanError::Wait(why)) if why.contains("audit")));
        let delete = |is_on| group(7).delete(json!({"logGroupName": "shop", "deletionProtectionEnabled": is_on}));
        assert!(matches!(delete(true), Err(PlanError::Wait(why)) if why.contains("deletion protection")));
        assert_eq!(delete(false).unwrap().len(), 1);
    }
}
