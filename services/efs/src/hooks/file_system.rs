//! A file system's data, protection and throughput.

use tack_runtime::hooks::{CallFailure, OrEmpty, PlanError, Reader, Refusal, Side, Timestamp, convert};

use super::replication;
use crate::kinds::file_system::*;
use crate::shapes::DestinationToCreate;

/// What EFS meters for the root directory: 2 KiB of metadata and 4 KiB of data.
const EMPTY_SIZE: i64 = 6144;

impl Hooks for FileSystem {
    async fn observe(_: Reader<'_>, id: Id, record: Record) -> Result<Option<Provided>, CallFailure> {
        let own = record.replications.or_empty().iter();
        let own = own.filter(|it| *it.source_file_system_id.or_empty() == id.file_system_id);
        let replicas: Vec<_> = own.flat_map(|it| it.destinations.or_empty()).cloned().collect();
        Ok(Some(Provided {
            stored_bytes: record.size_in_bytes.or_empty().value.filter(|size| *size > EMPTY_SIZE),
            destinations: Some(replicas.iter().filter_map(|replica| convert(replica).ok()).collect()),
            replicas: Some(replicas),
        }))
    }

    /// The hints apply the protection only when it is edited, which is right only for lifting it.
    fn keep_protected(spec: &mut Spec, adjustment: &Adjustment<'_>) -> Result<(), Refusal> {
        let is = |spec: &Spec, value: &str| {
            spec.file_system_protection.or_empty().replication_overwrite_protection.or_empty() == value
        };
        if let Some(replica) = adjustment.observed.as_ref().filter(|observed| is(observed, "REPLICATING")) {
            spec.file_system_protection.clone_from(&replica.file_system_protection);
        } else if is(&adjustment.written, "ENABLED") {
            spec.file_system_protection.clone_from(&adjustment.written.file_system_protection);
        }
        Ok(())
    }

    fn as_settled(status: String, _: Side, _: &Subject<'_>) -> Result<String, Refusal> {
        Ok(status.replace("ABLING", "ABLED"))
    }

    fn with_region(
        mut destinations: Vec<DestinationToCreate>,
        side: Side,
        subject: &Subject<'_>,
    ) -> Result<Vec<DestinationToCreate>, Refusal> {
        if side == Side::Spec && destinations.len() > 1 {
            return Err(Refusal("can have only one destination".into()));
        }
        for DestinationToCreate { region, file_system_id, .. } in &mut destinations {
            let in_arn = file_system_id.or_empty().split(':').nth(3);
            region.get_or_insert_with(|| in_arn.unwrap_or(&subject.scope.region).into());
        }
        Ok(destinations)
    }

    /// The provisioned mode needs an amount in every call, and the others take none.
    fn carry_throughput(system: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        let is_provisioned = system.outcome.throughput_mode.or_empty() == "provisioned";
        let spec = if is_provisioned { &system.outcome } else { &system.wanted };
        for call in &mut calls {
            if let Input::UpdateFileSystem(input) = &mut call.input {
                input.provisioned_throughput_in_mibps.clone_from(&spec.provisioned_throughput_in_mibps);
            }
        }
        Ok(calls)
    }

    fn replicate(system: &Resource<'_>, _: Vec<Call>) -> Planned {
        replication::plan(system)
    }

    fn wait_until_safe(system: &Resource<'_>, calls: Vec<Call>) -> Planned {
        let Resource { record, deletion, id, .. } = system;
        let mut sources = record.replications.or_empty().iter().map(|it| it.source_file_system_id.or_empty());
        // A size from before the deletion misses the latest files.
        let measured = record.size_in_bytes.or_empty().timestamp.as_ref().and_then(|at| at.parse::<Timestamp>().ok());
        let wait = match sources.find(|source| **source != id.file_system_id) {
            _ if deletion.looks_ahead => return Ok(calls),
            Some(source) => format!("deletion is blocked by the replication from {source}"),
            None if !deletion.discards_data && measured < deletion.since => {
                "deletion waits for EFS to measure whether it holds files, which it does about hourly; to delete it \
                 whatever it holds, set annotation services.k8s.aws/delete-data: \"true\""
                    .into()
            }
            None if replication::is_ending(record) => "deletion waits for the replication to end".into(),
            None => return Ok(calls),
        };
        Err(PlanError::Wait(wait))
    }
}

#[cfg(test)]
mod tests {
    use tack_runtime::serde_json::{Value, json};
    use tack_testkit::HookTest;

    use super::*;

    fn system(spec: Value) -> HookTest<FileSystem> {
        HookTest::new(crate::CONTROLLER, spec)
    }

    #[test]
    fn an_amount_goes_with_the_provisioned_mode_alone() {
        let record =
            json!({"fileSystemID": "fs-1", "throughputMode": "provisioned", "provisionedThroughputInMibps": 8});
        let sent = |spec: Value| json!(system(spec).update(record.clone()).unwrap()[0].input)["input"].take();
        assert_eq!(
            sent(json!({"throughputMode": "elastic"})),
            json!({"fileSystemID": "fs-1", "throughputMode": "elastic"})
        );
        assert_eq!(sent(json!({"provisionedThroughputInMiBps": 16}))["throughputMode"], "provisioned");
    }

    #[test]
    fn only_a_size_from_after_the_deletion_shows_that_it_is_empty() {
        let record = |size: Value| json!({"fileSystemID": "fs-1", "sizeInBytes": size});
        assert!(system(json!({})).delete(record(json!({"timestamp": "2000-01-01T00:59:59Z"}))).is_ok());
        for size in [json!({}), json!({"timestamp": "1999-12-31T23:59:59Z"})] {
            assert!(matches!(system(json!({})).delete(record(size)), Err(PlanError::Wait(_))));
        }
    }
}
