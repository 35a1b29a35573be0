//! A file system's replication, which can be begun and ended but not changed.

use tack_runtime::hooks::{OrEmpty, PlanError};

use super::parent::id_of;
use crate::kinds::file_system::*;
use crate::shapes::DestinationToCreate;

pub fn is_ending(record: &Record) -> bool {
    record.replicas.or_empty().iter().any(|replica| replica.status.or_empty() == "DELETING")
}

pub fn plan(system: &Resource<'_>) -> Planned {
    let (id, is_ending) = (&system.id.file_system_id, is_ending(&system.record));
    let wanted = system.wanted.replication_configuration.or_empty().first();
    let held = system.observed.replication_configuration.or_empty().first();
    let end =
        Call::new(DeleteReplicationConfiguration { source_file_system_id: Some(id.clone()), deletion_mode: None });
    let Some(wanted) = wanted else {
        let wait = || PlanError::Wait("the replication is ending".into());
        return if is_ending { Err(wait()) } else { Ok(vec![end.removal()]) };
    };
    // ACK copies a replication into the spec of its destination too.
    if id_of(wanted.file_system_id.or_empty()) == id || held.is_some_and(|held| is_met_by(wanted, held)) {
        return Ok(Vec::new());
    }
    // The first destination would be left behind, and paid for, on account of a role.
    if held.is_some_and(|held| held.region == wanted.region) && wanted.file_system_id.is_none() && !is_ending {
        let message = "spec.replicationConfiguration: another role needs the destination's fileSystemID";
        return Err(PlanError::Refuse(message.into()));
    }
    let destinations = Some(vec![wanted.clone()]);
    let begin = Call::new(CreateReplicationConfiguration { source_file_system_id: Some(id.clone()), destinations })
        .waiting(held.map(|_| "the earlier replication is ending".into()));
    let begin = if wanted.file_system_id.is_some() { begin.destroys_data() } else { begin };
    Ok(if held.is_none() || is_ending { vec![begin] } else { vec![end.removal().gap(), begin] })
}

/// Another account's file system is named by its ARN, and shown by its ID.
fn is_met_by(wanted: &DestinationToCreate, held: &DestinationToCreate) -> bool {
    wanted.region == held.region
        && wanted.file_system_id.as_ref().is_none_or(|name| id_of(name) == held.file_system_id.or_empty())
        && (wanted.role_arn.is_none() || wanted.role_arn == held.role_arn)
}

#[cfg(test)]
mod tests {
    use tack_runtime::serde_json::{Value, json};
    use tack_testkit::HookTest;

    use super::*;

    fn calls(wanted: Value, status: &str) -> Planned {
        let held = json!([{"region": "eu-west-1", "fileSystemID": "fs-2"}]);
        let record = json!({"fileSystemID": "fs-1", "destinations": held, "replicas": [{"status": status}]});
        HookTest::<FileSystem>::new(crate::CONTROLLER, json!({"replicationConfiguration": wanted})).update(record)
    }

    #[test]
    fn a_destination_is_the_same_however_it_is_named() {
        let arn = "arn:aws:elasticfilesystem:eu-west-1:210987654321:file-system/fs-2";
        for wanted in [json!({"region": "eu-west-1", "kmsKeyID": "key"}), json!({"fileSystemID": arn})] {
            assert_eq!(calls(json!([wanted]), "ENABLED"), Ok(Vec::new()));
        }
    }

    #[test]
    fn another_destination_waits_for_the_end_of_the_first() {
        let other = || json!([{"region": "eu-north-1"}]);
        let planned = calls(other(), "ENABLED").unwrap();
        assert!(planned[0].is_gap() && planned[1].wait().is_some());
        let planned = calls(other(), "DELETING").unwrap();
        assert!(planned.len() == 1 && planned[0].wait().is_some());
    }

    #[test]
    fn nothing_is_ended_for_a_spec_that_cannot_be_met() {
        for wanted in [json!([{"region": "a"}, {"region": "b"}]), json!([{"region": "eu-west-1", "roleARN": "new"}])] {
            assert!(matches!(calls(wanted, "ENABLED"), Err(PlanError::Refuse(_))));
        }
    }
}
