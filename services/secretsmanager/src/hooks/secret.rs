//! A secret's state, its recovery and its replicas.

use tack_runtime::hooks::{CallFailure, OrEmpty, PlanError, Reader, Refusal};

use crate::kinds::secret::*;
use crate::shapes::{ReplicaRegionType, ReplicationStatusType};

const DEFAULT_KEY: &str = "alias/aws/secretsmanager";

impl Hooks for Secret {
    async fn observe(_: Reader<'_>, _: Id, secret: Record) -> Result<Option<Provided>, CallFailure> {
        let mut versions = secret.version_ids_to_stages.or_empty().iter();
        let current = versions.find(|(_, stages)| stages.iter().any(|stage| stage == "AWSCURRENT"));
        // A failed replica holds nothing, under any key.
        let replicas = secret.replication_status.or_empty().iter().map(|replica| ReplicaRegionType {
            region: replica.region.clone(),
            kms_key_id: replica.kms_key_id.clone().filter(|_| replica.status.or_empty() != "Failed"),
        });
        let failures = failed(&secret)
            .map(|it| format!("the replica in {} failed: {}", it.region.or_empty(), it.status_message.or_empty()));
        Ok(Some(Provided {
            state: Some(if secret.deleted_date.is_some() { "PendingDeletion" } else { "Active" }.into()),
            version_id: current.map(|(id, _)| id.clone()),
            replicas: Some(replicas.collect()),
            replica_failures: Some(failures.collect()),
        }))
    }

    fn restore(secret: &Resource<'_>, _: Vec<Call>) -> Planned {
        let call = Call::new(RestoreSecret { secret_id: secret.record.arn.clone() });
        Ok(secret.record.deleted_date.iter().map(|_| call.clone()).collect())
    }

    /// Names the key of each replica that failed, so that it differs from what AWS holds and is sent again.
    fn retry_failed(
        mut wanted: Vec<ReplicaRegionType>,
        secret: &Record,
        _: &Subject<'_>,
    ) -> Result<Vec<ReplicaRegionType>, Refusal> {
        for replica in wanted.iter_mut().filter(|replica| failed(secret).any(|it| it.region == replica.region)) {
            replica.kms_key_id.get_or_insert_with(|| DEFAULT_KEY.into());
        }
        Ok(wanted)
    }

    /// Only removing a replica makes way for one with another key, and that one could then fail.
    fn keep_replica_keys(secret: &Resource<'_>, calls: Vec<Call>) -> Planned {
        let mut sent = calls.iter().flat_map(|call| match &call.input {
            Input::ReplicateSecretToRegions(input) => &input.add_replica_regions.or_empty()[..],
            _ => &[],
        });
        let held = secret.observed.replica_regions.or_empty();
        match sent.find(|replica| held.iter().any(|it| it.region == replica.region && it.kms_key_id.is_some())) {
            None => Ok(calls),
            Some(replica) => Err(PlanError::Refuse(format!(
                "spec.replicaRegions: the key of the replica in {} cannot be changed; remove the region, then add it again",
                replica.region.or_empty()
            ))),
        }
    }
}

fn failed(secret: &Record) -> impl Iterator<Item = &ReplicationStatusType> {
    secret.replication_status.or_empty().iter().filter(|replica| replica.status.or_empty() == "Failed")
}

#[cfg(test)]
mod tests {
    use tack_runtime::serde_json::{Value, json};
    use tack_testkit::HookTest;

    use super::*;

    fn plan(wanted: Value, record: Value) -> Planned {
        HookTest::<Secret>::new(crate::CONTROLLER, json!({"name": "it", "replicaRegions": wanted})).update(record)
    }

    #[test]
    fn a_secret_in_its_recovery_window_is_restored_by_its_arn() {
        let record =
            json!({"name": "it", "arn": "a", "state": "PendingDeletion", "deletedDate": "2030-01-01T00:00:00Z"});
        assert_eq!(plan(json!([]), record).unwrap()[0].input, RestoreSecret { secret_id: Some("a".into()) }.into());
    }

    #[test]
    fn a_failed_replica_is_sent_again_and_a_sound_one_keeps_its_key() {
        let status = json!([{"region": "eu-west-1", "status": "Failed"}]);
        let failed = json!({"name": "it", "replicas": [{"region": "eu-west-1"}], "replicationStatus": status});
        let calls = plan(json!([{"region": "eu-west-1"}]), failed).unwrap();
        assert!(matches!(calls[..], [Call { input: Input::ReplicateSecretToRegions(_), .. }]));

        let sound = json!({"name": "it", "replicas": [{"region": "eu-west-1", "kmsKeyID": DEFAULT_KEY}]});
        assert!(plan(json!([{"region": "eu-west-1"}]), sound.clone()).unwrap().is_empty());
        let rekeyed = plan(json!([{"region": "eu-west-1", "kmsKeyID": "other"}]), sound);
        assert!(matches!(rekeyed, Err(PlanError::Refuse(_))));
    }
}
