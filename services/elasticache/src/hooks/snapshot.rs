//! A snapshot that is a copy of another.

use tack_runtime::hooks::PlanError;

use crate::kinds::snapshot::*;

impl Hooks for Snapshot {
    fn create(Creation { spec, .. }: &Creation<'_>, input: CreateSnapshot) -> Result<Input, PlanError> {
        let Some(source) = spec.source_snapshot_name.clone() else { return Ok(input.into()) };
        if input.cache_cluster_id.is_some() || input.replication_group_id.is_some() {
            return Err(PlanError::Refuse(
                "spec.sourceSnapshotName excludes spec.cacheClusterID and spec.replicationGroupID".into(),
            ));
        }
        let copy = CopySnapshot {
            source_snapshot_name: Some(source),
            target_snapshot_name: input.snapshot_name,
            kms_key_id: input.kms_key_id,
            ..Default::default()
        };
        Ok(copy.into())
    }
}
