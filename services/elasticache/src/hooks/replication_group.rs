//! A replication group's reads, modifications and delete.

use tack_runtime::hooks::{CallFailure, OrEmpty, PlanError, Reader, Refusal};

use super::settings::{self, marked};
use super::{deletion, shards, versions};
use crate::kinds::replication_group::*;
use crate::shapes::{AllowedNodeTypeModificationsMessage, CacheCluster, Event, NodeGroupMember};

const AVAILABLE: &str = "available";
/// AWS keeps events for two weeks, and lists the newest first.
const EVENT_MINUTES: i64 = 14 * 24 * 60;
const MOST_EVENTS: usize = 20;

impl Hooks for ReplicationGroup {
    async fn observe(reader: Reader<'_>, id: Id, group: Record) -> Result<Option<Provided>, CallFailure> {
        let member = any_member(reader, &group).await?;
        let state = state_of(&group, &member);
        let allowed = if state == AVAILABLE { node_types(reader, &id).await? } else { Default::default() };
        let shards = shards::held(&group);
        let replica_count = shards.first().and_then(|shard| shard.replica_count);
        let of_shards = group.node_groups.or_empty().iter().map(|shard| &shard.primary_endpoint);
        Ok(Some(Provided {
            allowed_scale_down_modifications: allowed.scale_down_modifications,
            allowed_scale_up_modifications: allowed.scale_up_modifications,
            events: Some(events(reader, &id).await?),
            logs: Some(settings::logs_in_force(&group.log_delivery_configurations)),
            port: of_shards.chain([&group.configuration_endpoint]).find_map(|it| it.or_empty().port),
            primary: with_role(&group, "primary"),
            replica_count: replica_count.filter(|_| shards.iter().all(|shard| shard.replica_count == replica_count)),
            shard_count: i64::try_from(shards.len()).ok().filter(|count| *count > 0),
            shards: Some(shards),
            state: Some(state),
            topic: settings::topic_in_force(&member.or_empty().notification_configuration),
            member,
        }))
    }

    fn adjust(spec: &mut Spec, Adjustment { written, observed, .. }: &Adjustment<'_>) -> Result<(), Refusal> {
        let held = observed.or_empty();
        spec.engine_version = if spec.engine.is_some() && spec.engine != held.engine {
            written.engine_version.as_deref().map(versions::sendable)
        } else {
            versions::wanted(&spec.engine_version, &written.engine_version, &held.engine_version)
        };
        settings::drop_disabled(&mut spec.log_delivery_configurations);
        settings::follow_default_group(&mut spec.cache_parameter_group_name, &held.cache_parameter_group_name);
        let edited = spec.node_group_configuration.as_mut().filter(|edited| observed.is_some() && !edited.is_empty());
        if let Some(edited) = edited {
            shards::make_comparable(edited, held.node_group_configuration.or_empty());
            // A list that names only some of the shards must not remove the others.
            spec.num_node_groups = written.num_node_groups;
        }
        Ok(())
    }

    fn rotate_token(Resource { record, .. }: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        for input in modifications(&mut calls) {
            input.auth_token_update_strategy = settings::rotation(record.auth_token_enabled)?;
        }
        let is_pending = record.pending_modified_values.or_empty().auth_token_status.is_some();
        Ok(waiting_if(is_pending, "authToken", calls))
    }

    fn change_settings(Resource { observed, record, .. }: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        for input in modifications(&mut calls) {
            settings::complete_logs(&mut input.log_delivery_configurations, &observed.log_delivery_configurations);
            input.notification_topic_status = settings::topic_status(&mut input.notification_topic_arn);
            // Without cluster mode, AWS has to be told which node to back up.
            let lacks_source = record.cluster_enabled != Some(true) && record.snapshotting_cluster_id.is_none();
            if lacks_source && input.snapshot_retention_limit > Some(0) {
                input.snapshotting_cluster_id = with_role(record, "replica").or_else(|| record.primary.clone());
            }
        }
        Ok(calls)
    }

    fn switch_failover(group: &Resource<'_>, calls: Vec<Call>) -> Planned {
        let pending = group.record.pending_modified_values.or_empty().automatic_failover_status.as_ref();
        let is_on_its_way = pending.is_some_and(|it| Some(it == "enabled") == group.wanted.automatic_failover_enabled);
        Ok(waiting_if(is_on_its_way, "automaticFailoverEnabled", calls))
    }

    fn promote(Resource { wanted, record, .. }: &Resource<'_>, calls: Vec<Call>) -> Planned {
        let is_on_its_way = record.pending_modified_values.or_empty().primary_cluster_id == wanted.primary_cluster_id;
        Ok(waiting_if(is_on_its_way, "primaryClusterID", marked(calls, true, Call::restart)))
    }

    fn upgrade(group: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        let (version, is_new_engine) = (&group.wanted.engine_version, group.differs(Field::Engine));
        versions::check("engineVersion", version, &group.observed.engine_version, is_new_engine)?;
        modifications(&mut calls).for_each(|input| input.engine_version.clone_from(version));
        Ok(marked(calls, version.is_some(), Call::restart))
    }

    fn resize(_: &Resource<'_>, calls: Vec<Call>) -> Planned {
        Ok(marked(calls, true, Call::restart))
    }

    fn reshard(group: &Resource<'_>, _: Vec<Call>) -> Planned {
        shards::reshard(group)
    }

    fn set_replicas(group: &Resource<'_>, _: Vec<Call>) -> Planned {
        shards::set_replicas(group)
    }

    /// AWS turns encryption on and off only by way of the mode in which it is optional.
    fn switch_encryption(Resource { wanted, record, .. }: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        let is_required = record.transit_encryption_mode.or_empty() != "preferred";
        let usual = calls.clone();
        for input in modifications(&mut calls) {
            input.transit_encryption_mode = Some("preferred".into());
            input.transit_encryption_enabled.take_if(|enabled| !*enabled);
        }
        let is_on_its_way = record.pending_modified_values.or_empty().transit_encryption_enabled.is_some();
        let calls = match wanted.transit_encryption_enabled {
            Some(true) => calls,
            _ if is_required => [calls, usual].concat(),
            _ => usual,
        };
        Ok(waiting_if(is_on_its_way, "transitEncryptionEnabled", marked(calls, true, Call::restart)))
    }

    /// A token and users exclude each other, and AWS exchanges them in one call.
    fn set_user_groups(Resource { wanted, record, .. }: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        let has_token = record.auth_token_enabled == Some(true);
        for input in modifications(&mut calls).filter(|input| has_token && input.user_group_ids_to_add.is_some()) {
            if wanted.auth_token.is_some() {
                return Err(PlanError::Refuse("spec.userGroupIDs and spec.authToken exclude each other".into()));
            }
            input.auth_token_update_strategy = Some("DELETE".into());
        }
        Ok(calls)
    }

    fn delete(Resource { id, record, deletion, .. }: &Resource<'_>, _: Vec<Call>) -> Planned {
        let name = &id.replication_group_id;
        // AWS numbers the members that it makes. Any other is a cluster with an owner of its own.
        let is_own =
            |member: &str| member.strip_prefix(&format!("{name}-")).is_some_and(|it| it.parse::<u16>().is_ok());
        let keeps_primary = record.primary.as_deref().is_some_and(|primary| !is_own(primary));
        let loses_data = !keeps_primary && !deletion::never_started(record.status.or_empty());
        let obstacle = (record.cache_node_type.or_empty() == "cache.t1.micro").then_some("of type cache.t1.micro");
        let snapshot = if loses_data { deletion::final_snapshot(name, deletion, obstacle)? } else { None };
        let delete = DeleteReplicationGroup {
            replication_group_id: Some(name.clone()),
            retain_primary_cluster: keeps_primary.then_some(true),
            final_snapshot_identifier: snapshot,
        };
        Ok(vec![Call::new(delete).removal()])
    }
}

/// Only the members show the version, the groups and the windows. One may have just been removed.
async fn any_member(reader: Reader<'_>, group: &Record) -> Result<Option<CacheCluster>, CallFailure> {
    for name in group.member_clusters.or_empty().iter().take(2) {
        match reader.pages(DescribeCacheClusters { cache_cluster_id: Some(name.clone()), ..Default::default() }).await {
            Ok(pages) => return Ok(pages.into_iter().find_map(|page| page.cache_clusters?.pop())),
            Err(failure) if failure.error.code == "CacheClusterNotFound" => {}
            Err(failure) => return Err(failure),
        }
    }
    Ok(None)
}

/// A group calls itself available while its shards or nodes are still at work, and AWS then refuses changes.
fn state_of(group: &Record, member: &Option<CacheCluster>) -> String {
    let (shards, own) = (group.node_groups.or_empty(), group.status.or_empty());
    let is_whole = nodes(group).count() == group.member_clusters.or_empty().len()
        && shards.iter().all(|shard| shard.status.or_empty() == AVAILABLE);
    match member.or_empty().cache_cluster_status.as_deref() {
        _ if own != AVAILABLE => own.clone(),
        Some(AVAILABLE) if is_whole => own.clone(),
        Some(AVAILABLE) | None => "waiting for its nodes".into(),
        Some(state) => format!("waiting for a node that is {state}"),
    }
}

/// These only inform, so a group for which AWS has no answer is not held up.
async fn node_types(reader: Reader<'_>, id: &Id) -> Result<AllowedNodeTypeModificationsMessage, CallFailure> {
    let replication_group_id = Some(id.replication_group_id.clone());
    match reader.pages(ListAllowedNodeTypeModifications { replication_group_id, cache_cluster_id: None }).await {
        Err(failure) if failure.error.code.starts_with("Invalid") => Ok(Default::default()),
        pages => Ok(pages?.pop().unwrap_or_default()),
    }
}

/// Only these say why a change that AWS accepted has failed.
async fn events(reader: Reader<'_>, id: &Id) -> Result<Vec<Event>, CallFailure> {
    let input = DescribeEvents {
        source_identifier: Some(id.replication_group_id.clone()),
        source_type: Some("replication-group".into()),
        duration: Some(EVENT_MINUTES),
        ..Default::default()
    };
    let pages = reader.pages(input).await?;
    Ok(pages.into_iter().filter_map(|page| page.events).flatten().take(MOST_EVENTS).collect())
}

fn nodes(group: &Record) -> impl Iterator<Item = &NodeGroupMember> {
    group.node_groups.or_empty().iter().flat_map(|shard| shard.node_group_members.or_empty())
}

/// Roles mean something only without cluster mode.
fn with_role(group: &Record, role: &str) -> Option<String> {
    let node = nodes(group).find(|node| node.current_role.or_empty() == role)?;
    node.cache_cluster_id.clone().filter(|_| group.cluster_enabled != Some(true))
}

fn waiting_if(is_pending: bool, field: &str, calls: Vec<Call>) -> Vec<Call> {
    let reason = is_pending.then(|| format!("a change of spec.{field} is pending in AWS"));
    calls.into_iter().map(|call| call.waiting(reason.clone())).collect()
}

fn modifications(calls: &mut [Call]) -> impl Iterator<Item = &mut ModifyReplicationGroup> {
    calls.iter_mut().filter_map(|call| match &mut call.input {
        Input::ModifyReplicationGroup(input) => Some(input),
        _ => None,
    })
}
