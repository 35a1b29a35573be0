//! The versions of a managed policy.

use tack_runtime::hooks::OrEmpty;

use crate::kinds::policy::*;

const MOST_VERSIONS: usize = 5;

impl Hooks for Policy {
    /// Makes room for the new version first, since IAM keeps five.
    fn new_version(policy: &Resource<'_>, calls: Vec<Call>) -> Planned {
        let surplus = (policy.record.versions.or_empty().len() + 1).saturating_sub(MOST_VERSIONS);
        Ok(deletions(policy).into_iter().take(surplus).chain(calls).collect())
    }

    /// IAM deletes only a policy that has no version but its default.
    fn drop_old_versions(policy: &Resource<'_>, delete: Vec<Call>) -> Planned {
        Ok([deletions(policy), delete].concat())
    }
}

/// A delete for each version but the default, the oldest first.
fn deletions(policy: &Resource<'_>) -> Vec<Call> {
    let spare = policy.record.versions.or_empty().iter().filter(|version| version.is_default_version != Some(true));
    let mut ids: Vec<_> = spare.map(|version| version.version_id.clone()).collect();
    // IAM numbers versions upwards. As text, v10 would come before v2.
    ids.sort_by_key(|id| id.or_empty().trim_start_matches('v').parse::<u64>().ok());
    let delete = |version_id| Call::new(DeletePolicyVersion { policy_arn: Some(policy.id.arn.clone()), version_id });
    ids.into_iter().map(|id| delete(id).removal()).collect()
}

#[cfg(test)]
mod tests {
    use tack_runtime::serde_json::json;
    use tack_testkit::HookTest;

    use super::*;

    #[test]
    fn old_versions_go_before_the_policy_and_the_oldest_first() {
        let versions =
            json!([{"versionID": "v11", "isDefaultVersion": true}, {"versionID": "v10"}, {"versionID": "v2"}]);
        let policy = HookTest::<Policy>::new(crate::CONTROLLER, json!({}));
        let calls = policy.delete(json!({"arn": "a", "versions": versions})).unwrap();
        let version =
            |id: &str| DeletePolicyVersion { policy_arn: Some("a".into()), version_id: Some(id.into()) }.into();
        let inputs: Vec<Input> = calls.into_iter().map(|call| call.input).collect();
        assert_eq!(inputs, [version("v2"), version("v10"), DeletePolicy { policy_arn: Some("a".into()) }.into()]);
    }
}
