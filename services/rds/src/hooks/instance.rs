//! An instance's sources, modifications and delete.

use tack_runtime::hooks::{Empty, OrEmpty, PlanError, Refusal, convert};

use super::deletion::{self, Wishes};
use super::minimums;
use super::settings::{check_encryption, complete, drop_idle, follow_default_group, given, restarting_if};
use crate::kinds::db_instance::*;

/// What gp3 gives a volume that is too small to have more provisioned.
const BASELINE_IOPS: i64 = 3000;

impl Hooks for DbInstance {
    fn adjust(spec: &mut Spec, Adjustment { written, observed, annotations }: &Adjustment<'_>) -> Result<(), Refusal> {
        let held = observed.as_ref().unwrap_or(Spec::EMPTY);
        drop_idle!(spec, held, performance_insights_enabled);
        spec.storage_throughput = spec.storage_throughput.filter(|throughput| *throughput != 0);
        if spec.use_default_processor_features == Some(true) {
            spec.processor_features.get_or_insert_default();
        }
        let is_version_edited = observed.is_some() && spec.engine_version.is_some();
        if observed.is_some() {
            spec.engine_version =
                minimums::version(spec.engine_version.take(), &written.engine_version, &held.engine_version);
            spec.allocated_storage =
                minimums::size(spec.allocated_storage, written.allocated_storage, held.allocated_storage);
            follow_default_group(&mut spec.db_parameter_group_name, &held.db_parameter_group_name);
            follow_default_group(&mut spec.option_group_name, &held.option_group_name);
            // A limit that leaves no room turns autoscaling off, and AWS then shows none.
            if held.max_allocated_storage.is_none() && spec.max_allocated_storage <= held.allocated_storage {
                spec.max_allocated_storage = spec.max_allocated_storage.and(Some(0));
            }
        }
        if given(&spec.db_cluster_identifier).or(given(&held.db_cluster_identifier)).is_some() {
            leave_to_cluster(spec);
            spec.engine_version.take_if(|_| !is_version_edited);
        }
        check_encryption(spec.storage_encrypted, held.storage_encrypted)?;
        Wishes::of(*annotations).map(drop)
    }

    /// A copy starts at its source's size, and grows afterwards if the spec has more.
    fn create(Creation { spec, .. }: &Creation<'_>, input: CreateDbInstance) -> Result<Input, PlanError> {
        let is_engine = |names: &[&str]| names.contains(&spec.engine.or_empty().as_str());
        let (snapshot, of_cluster) = (given(&spec.db_snapshot_identifier), given(&spec.db_cluster_snapshot_identifier));
        if snapshot.is_some() || of_cluster.is_some() {
            let restore = RestoreDbInstanceFromDbSnapshot {
                db_snapshot_identifier: snapshot,
                db_cluster_snapshot_identifier: of_cluster,
                use_default_processor_features: spec.use_default_processor_features,
                db_name: input.db_name.clone().filter(|_| !is_engine(&["mariadb", "mysql", "postgres"])),
                allocated_storage: None,
                // Only Oracle takes these in a restore.
                manage_master_user_password: None,
                master_user_secret_kms_key_id: None,
                ..convert(&input)?
            };
            return Ok(restore.into());
        }
        let Some(source) = given(&spec.source_db_instance_identifier) else { return Ok(input.into()) };
        let replica = CreateDbInstanceReadReplica {
            source_db_instance_identifier: Some(source),
            pre_signed_url: given(&spec.pre_signed_url),
            replica_mode: given(&spec.replica_mode),
            use_default_processor_features: spec.use_default_processor_features,
            db_parameter_group_name: input
                .db_parameter_group_name
                .clone()
                .filter(|_| !is_engine(&["mariadb", "postgres"])),
            allocated_storage: None,
            ..convert(&input)?
        };
        Ok(replica.into())
    }

    fn set_password(instance: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        if is_replica(&instance.record) {
            return Ok(Vec::new());
        }
        // Taking the password back from Secrets Manager needs one, even if that was sent before.
        for input in modifications(&mut calls).filter(|input| input.manage_master_user_password == Some(false)) {
            input.master_user_password.clone_from(&instance.wanted.master_user_password);
        }
        Ok(calls)
    }

    fn change_storage(Resource { observed, outcome, .. }: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        minimums::check_growth(outcome.allocated_storage, observed.allocated_storage)?;
        let (size, held) = (outcome.allocated_storage.unwrap_or(0), observed.allocated_storage.unwrap_or(0));
        let least = held + (held + 9) / 10;
        if held < size && size < least {
            return Err(PlanError::Refuse(format!(
                "spec.allocatedStorage must grow by at least a tenth, from {held} to {least} GiB or more"
            )));
        }
        for input in modifications(&mut calls) {
            if input.max_allocated_storage == Some(0) {
                input.max_allocated_storage = outcome.allocated_storage;
            }
            // Where IOPS are provisioned, AWS takes them and the size only together.
            let volume = outcome.storage_type.or_empty();
            let is_provisioned = volume.starts_with("io") || (volume == "gp3" && observed.iops > Some(BASELINE_IOPS));
            let is_reshaped = input.allocated_storage.is_some() || input.storage_type.is_some();
            if input.iops.or(input.storage_throughput).is_some() || (is_provisioned && is_reshaped) {
                (input.iops, input.allocated_storage) = (outcome.iops, outcome.allocated_storage);
            }
        }
        Ok(calls)
    }

    fn change_server(instance: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        for input in modifications(&mut calls) {
            input.allow_major_version_upgrade =
                minimums::allow_upgrade(&input.engine_version, &instance.observed.engine_version)?;
            if input.processor_features.take_if(|features| features.is_empty()).is_some() {
                input.use_default_processor_features = Some(true);
            }
        }
        if let Some(cluster) = given(&instance.record.db_cluster_identifier)
            && instance.differs(Field::EngineVersion)
        {
            return Err(PlanError::Wait(format!(
                "spec.engineVersion waits for cluster {cluster} to be upgraded to it"
            )));
        }
        let restarting = [Field::EngineVersion, Field::DbInstanceClass, Field::LicenseModel, Field::ProcessorFeatures];
        Ok(restarting_if(restarting.into_iter().any(|field| instance.differs(field)), calls))
    }

    fn change_settings(instance: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        for input in modifications(&mut calls) {
            complete!(input, instance.outcome, performance_insights_enabled);
            if input.domain.take_if(|domain| domain.is_empty()).is_some() {
                (input.disable_domain, input.domain_iam_role_name) = (Some(true), None);
            }
            // The password is what gives access to the device.
            if input.tde_credential_arn.is_some() {
                input.tde_credential_password.clone_from(&instance.wanted.tde_credential_password);
            }
        }
        let has_backups = |spec: &Spec| spec.backup_retention_period != Some(0);
        let restarting =
            [Field::Port, Field::CaCertificateIdentifier, Field::DbSubnetGroupName, Field::NetworkType, Field::Domain];
        let restarts = restarting.into_iter().any(|field| instance.differs(field));
        Ok(restarting_if(restarts || has_backups(&instance.observed) != has_backups(&instance.outcome), calls))
    }

    fn delete(instance: &Resource<'_>, _: Vec<Call>) -> Planned {
        let (name, record, wishes) =
            (&instance.id.db_instance_identifier, &instance.record, Wishes::of(instance.annotations)?);
        let has_own_data = given(&record.db_cluster_identifier).is_none() && !is_replica(record);
        let snapshot = wishes.snapshot(instance, name).filter(|_| has_own_data);
        deletion::check(
            name,
            record.db_instance_status.or_empty(),
            instance.outcome.deletion_protection,
            snapshot.is_some(),
        )?;
        let loses_data = has_own_data && snapshot.is_none();
        let delete = DeleteDbInstance {
            db_instance_identifier: Some(name.clone()),
            skip_final_snapshot: Some(snapshot.is_none()),
            final_db_snapshot_identifier: snapshot,
            delete_automated_backups: wishes.delete_backups,
        };
        let delete = Call::new(delete).removal();
        Ok(vec![if loses_data { delete.destroys_data() } else { delete }])
    }
}

/// A member shows these as its cluster has them, and ACK copied them into its spec, where they go stale.
fn leave_to_cluster(spec: &mut Spec) {
    *spec = Spec {
        allocated_storage: None,
        backup_retention_period: None,
        character_set_name: None,
        db_name: None,
        enable_cloudwatch_logs_exports: None,
        enable_iam_database_authentication: None,
        iops: None,
        kms_key_id: None,
        master_username: None,
        network_type: None,
        port: None,
        preferred_backup_window: None,
        storage_encrypted: None,
        storage_throughput: None,
        storage_type: None,
        vpc_security_group_ids: None,
        ..std::mem::take(spec)
    };
}

fn is_replica(record: &Record) -> bool {
    given(&record.read_replica_source_db_instance_identifier)
        .or(given(&record.read_replica_source_db_cluster_identifier))
        .is_some()
}

fn modifications(calls: &mut [Call]) -> impl Iterator<Item = &mut ModifyDbInstance> {
    calls.iter_mut().filter_map(|call| match &mut call.input {
        Input::ModifyDbInstance(input) => Some(input),
        _ => None,
    })
}
