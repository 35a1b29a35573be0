//! A global cluster's version.

use tack_runtime::hooks::Refusal;

use super::minimums;
use crate::kinds::global_cluster::*;

impl Hooks for GlobalCluster {
    fn adjust(spec: &mut Spec, Adjustment { written, observed, .. }: &Adjustment<'_>) -> Result<(), Refusal> {
        if let Some(held) = observed {
            spec.engine_version =
                minimums::version(spec.engine_version.take(), &written.engine_version, &held.engine_version);
        }
        Ok(())
    }

    fn upgrade(Resource { id, wanted, observed, .. }: &Resource<'_>, _: Vec<Call>) -> Planned {
        let upgrade = ModifyGlobalCluster {
            global_cluster_identifier: Some(id.global_cluster_identifier.clone()),
            allow_major_version_upgrade: minimums::allow_upgrade(&wanted.engine_version, &observed.engine_version)?,
            engine_version: wanted.engine_version.clone(),
            ..Default::default()
        };
        Ok(vec![Call::new(upgrade).restart()])
    }
}
