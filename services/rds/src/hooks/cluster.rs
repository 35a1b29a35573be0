//! A cluster's sources, modifications and delete.

use tack_runtime::hooks::{Empty, OrEmpty, PlanError, Refusal, convert};

use super::deletion::{self, Wishes};
use super::minimums;
use super::settings::{check_encryption, complete, drop_idle, follow_default_group, given, restarting_if};
use crate::kinds::db_cluster::*;

impl Hooks for DbCluster {
    fn adjust(spec: &mut Spec, Adjustment { written, observed, annotations }: &Adjustment<'_>) -> Result<(), Refusal> {
        let held = observed.as_ref().unwrap_or(Spec::EMPTY);
        drop_idle!(spec, held, enable_performance_insights);
        // Only a cluster that can scale to zero has a pause.
        if let Some(scaling) = &mut spec.serverless_v2_scaling_configuration
            && scaling.min_capacity.as_ref().and_then(|it| it.as_f64()) > Some(0.0)
        {
            scaling.seconds_until_auto_pause = None;
        }
        if observed.is_some() {
            spec.engine_version =
                minimums::version(spec.engine_version.take(), &written.engine_version, &held.engine_version);
            spec.allocated_storage =
                minimums::size(spec.allocated_storage, written.allocated_storage, held.allocated_storage);
            follow_default_group(&mut spec.db_cluster_parameter_group_name, &held.db_cluster_parameter_group_name);
            if spec.availability_zones.or_empty().iter().all(|zone| held.availability_zones.or_empty().contains(zone)) {
                spec.availability_zones = None;
            }
        }
        // Aurora's storage has no size. AWS shows 1, and does not take that back.
        if is_aurora(&spec.engine) && spec.allocated_storage == Some(1) {
            spec.allocated_storage = None;
        }
        check_encryption(spec.storage_encrypted, held.storage_encrypted)?;
        Wishes::of(*annotations).map(drop)
    }

    fn create(Creation { spec, .. }: &Creation<'_>, input: CreateDbCluster) -> Result<Input, PlanError> {
        let (snapshot, source) = (given(&spec.snapshot_identifier), given(&spec.source_db_cluster_identifier));
        if snapshot.is_none() && source.is_none() {
            if spec.restore_to_time.is_some() || spec.use_latest_restorable_time == Some(true) {
                return Err(PlanError::Refuse(
                    "a restore to a point in time needs spec.sourceDBClusterIdentifier".into(),
                ));
            }
            return Ok(CreateDbCluster { pre_signed_url: given(&spec.pre_signed_url), ..input }.into());
        }
        if input.global_cluster_identifier.is_some() || input.replication_source_identifier.is_some() {
            return Err(PlanError::Refuse(
                "a restored cluster can have neither spec.globalClusterIdentifier nor spec.replicationSourceIdentifier; \
                 to make it global, name it in a GlobalCluster's spec.sourceDBClusterIdentifier".into(),
            ));
        }
        if snapshot.is_some() {
            return Ok(RestoreDbClusterFromSnapshot { snapshot_identifier: snapshot, ..convert(&input)? }.into());
        }
        let restore = RestoreDbClusterToPointInTime {
            source_db_cluster_identifier: source,
            restore_type: given(&spec.restore_type),
            restore_to_time: spec.restore_to_time.clone(),
            use_latest_restorable_time: spec.use_latest_restorable_time,
            ..convert(&input)?
        };
        Ok(restore.into())
    }

    /// Taking the password back from Secrets Manager needs one, even if that was sent before.
    fn set_password(cluster: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        for input in modifications(&mut calls).filter(|input| input.manage_master_user_password == Some(false)) {
            input.master_user_password.clone_from(&cluster.wanted.master_user_password);
        }
        Ok(calls)
    }

    /// Where IOPS are provisioned, AWS takes them and the size only together.
    fn change_storage(Resource { observed, outcome, .. }: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        minimums::check_growth(outcome.allocated_storage, observed.allocated_storage)?;
        let is_provisioned = outcome.storage_type.or_empty().starts_with("io");
        for input in modifications(&mut calls).filter(|input| is_provisioned || input.iops.is_some()) {
            (input.iops, input.allocated_storage) = (outcome.iops, outcome.allocated_storage);
        }
        Ok(calls)
    }

    fn change_server(cluster: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        for input in modifications(&mut calls) {
            input.allow_major_version_upgrade =
                minimums::allow_upgrade(&input.engine_version, &cluster.observed.engine_version)?;
        }
        Ok(restarting_if(
            cluster.differs(Field::EngineVersion) || cluster.differs(Field::DbClusterInstanceClass),
            calls,
        ))
    }

    fn change_settings(cluster: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        for input in modifications(&mut calls) {
            complete!(input, cluster.outcome, enable_performance_insights);
            if input.domain.as_deref() == Some("") {
                (input.domain, input.domain_iam_role_name) = (Some("none".into()), None);
            }
        }
        Ok(restarting_if(cluster.differs(Field::Port) || cluster.differs(Field::NetworkType), calls))
    }

    /// ModifyDBCluster switches the Data API only for Aurora Serverless v1.
    fn switch_data_api(cluster: &Resource<'_>, calls: Vec<Call>) -> Planned {
        let resource_arn = cluster.record.db_cluster_arn.clone();
        Ok(match cluster.outcome.enable_http_endpoint {
            _ if cluster.observed.engine_mode.or_empty() == "serverless" => calls,
            Some(true) => vec![Call::new(EnableHttpEndpoint { resource_arn })],
            _ => vec![Call::new(DisableHttpEndpoint { resource_arn })],
        })
    }

    fn delete(cluster: &Resource<'_>, _: Vec<Call>) -> Planned {
        let (name, record, wishes) =
            (&cluster.id.db_cluster_identifier, &cluster.record, Wishes::of(cluster.annotations)?);
        let snapshot = wishes.snapshot(cluster, name);
        deletion::check(name, record.status.or_empty(), cluster.outcome.deletion_protection, snapshot.is_some())?;
        // A Multi-AZ DB cluster takes its instances along.
        let members = record.db_cluster_members.or_empty().iter().filter(|_| is_aurora(&record.engine));
        let members: Vec<_> = members.filter_map(|member| member.db_instance_identifier.as_deref()).collect();
        let is_now = !cluster.deletion.looks_ahead;
        if is_now && !members.is_empty() {
            return Err(PlanError::Wait(format!("deletion waits for the instances of {name}: {}", members.join(", "))));
        }
        if let Some(global) = given(&record.global_cluster_identifier).filter(|_| is_now) {
            let leave = RemoveFromGlobalCluster {
                global_cluster_identifier: Some(global),
                db_cluster_identifier: record.db_cluster_arn.clone(),
            };
            return Ok(vec![Call::new(leave).preparation()]);
        }
        let keeps_copy = snapshot.is_some();
        let delete = DeleteDbCluster {
            db_cluster_identifier: Some(name.clone()),
            skip_final_snapshot: Some(snapshot.is_none()),
            final_db_snapshot_identifier: snapshot,
            delete_automated_backups: wishes.delete_backups,
        };
        let delete = Call::new(delete).removal();
        Ok(vec![if keeps_copy { delete } else { delete.destroys_data() }])
    }
}

fn is_aurora(engine: &Option<String>) -> bool {
    engine.or_empty().starts_with("aurora")
}

fn modifications(calls: &mut [Call]) -> impl Iterator<Item = &mut ModifyDbCluster> {
    calls.iter_mut().filter_map(|call| match &mut call.input {
        Input::ModifyDbCluster(input) => Some(input),
        _ => None,
    })
}
