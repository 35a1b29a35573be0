//! The shards and replicas of a replication group.
//!
//! Where shards are compared, `replica_availability_zones` has the zones of all of a shard's nodes.

use std::collections::BTreeSet;

use tack_runtime::hooks::{OrEmpty, PlanError};

use crate::kinds::replication_group::*;
use crate::shapes::{ConfigureShard, NodeGroup, NodeGroupConfiguration as Shard, ReshardingConfiguration};

pub fn held(group: &Record) -> Vec<Shard> {
    let shard = |NodeGroup { node_group_id, node_group_members, .. }: &NodeGroup| {
        let nodes = node_group_members.or_empty();
        Shard {
            node_group_id: node_group_id.clone(),
            replica_count: nodes.len().checked_sub(1).map(count),
            replica_availability_zones: nodes.iter().map(|node| node.preferred_availability_zone.clone()).collect(),
            ..Default::default()
        }
    };
    group.node_groups.or_empty().iter().map(shard).collect()
}

/// Gives each shard its ID as AWS spells it, and keeps only what can be compared.
pub fn make_comparable(wanted: &mut [Shard], held: &[Shard]) {
    wanted.iter_mut().flat_map(|shard| &mut shard.node_group_id).for_each(|id| *id = format!("{id:0>4}"));
    let (named, existing) = (ids(wanted), ids(held));
    let fresh = (1..).map(|number: usize| format!("{number:04}")).filter(|id| !existing.contains(id));
    let mut free = existing.iter().cloned().chain(fresh).filter(|id| !named.contains(id));
    for shard in wanted {
        let node_group_id = shard.node_group_id.take().or_else(|| free.next());
        let replicas =
            shard.replica_count.or(find(held, &node_group_id).or(held.first()).and_then(|it| it.replica_count));
        let zones: Vec<_> = shard
            .primary_availability_zone
            .iter()
            .chain(shard.replica_availability_zones.or_empty())
            .cloned()
            .collect();
        // AWS takes zones only for all of a shard's nodes.
        let replica_availability_zones = (Some(count(zones.len()) - 1) == replicas).then_some(zones);
        *shard = Shard {
            node_group_id,
            replica_count: shard.replica_count,
            replica_availability_zones,
            ..Default::default()
        };
    }
}

/// New shards come before the removal of old ones. AWS moves the keys, so none is lost.
pub fn reshard(group: &Resource<'_>) -> Planned {
    check_agreement(&group.wanted)?;
    let (listed, held) = (group.wanted.node_group_configuration.or_empty(), group.record.shards.or_empty());
    let wanted = group.wanted.num_node_groups.unwrap_or(count(listed.len()));
    let call = |shards: i64| ModifyReplicationGroupShardConfiguration {
        replication_group_id: Some(group.id.replication_group_id.clone()),
        node_group_count: Some(shards),
        apply_immediately: Some(true),
        ..Default::default()
    };
    let added: Vec<_> = listed.iter().filter(|it| find(held, &it.node_group_id).is_none()).collect();
    let peak = wanted.max(count(held.len() + added.len()));
    let mut calls = Vec::new();
    if peak > count(held.len()) {
        // A new shard starts with as many nodes as the others have.
        let nodes = held.first().map(|it| it.replica_availability_zones.or_empty().len());
        let place = |shard: &&Shard| ReshardingConfiguration {
            node_group_id: shard.node_group_id.clone(),
            preferred_availability_zones: shard.replica_availability_zones.clone().filter(|it| Some(it.len()) == nodes),
        };
        let resharding_configuration = (!added.is_empty()).then(|| added.iter().map(place).collect());
        calls.push(Call::new(ModifyReplicationGroupShardConfiguration { resharding_configuration, ..call(peak) }));
    }
    if wanted < peak {
        let kept = ids(if listed.is_empty() { held } else { listed });
        let node_groups_to_retain = Some(kept.into_iter().take(usize::try_from(wanted).unwrap_or(0)).collect());
        calls.push(Call::new(ModifyReplicationGroupShardConfiguration { node_groups_to_retain, ..call(wanted) }));
    }
    if calls.is_empty() {
        return change_replicas(group, listed);
    }
    if group.record.cluster_enabled == Some(false) {
        return Err(PlanError::Refuse(
            "spec.numNodeGroups and spec.nodeGroupConfiguration cannot change the shard of a group without cluster mode".into(),
        ));
    }
    Ok(calls)
}

pub fn set_replicas(group: &Resource<'_>) -> Planned {
    check_agreement(&group.wanted)?;
    let replica_count = group.wanted.replicas_per_node_group;
    let even = |id| Shard { node_group_id: Some(id), replica_count, ..Default::default() };
    change_replicas(group, &ids(group.record.shards.or_empty()).into_iter().map(even).collect::<Vec<_>>())
}

fn change_replicas(group: &Resource<'_>, wanted: &[Shard]) -> Planned {
    let (held, mut more, mut fewer) = (group.record.shards.or_empty(), Vec::new(), Vec::new());
    for (shard, was) in wanted.iter().filter_map(|shard| Some((shard, find(held, &shard.node_group_id)?))) {
        let change = ConfigureShard {
            node_group_id: shard.node_group_id.clone(),
            new_replica_count: shard.replica_count,
            preferred_availability_zones: shard.replica_availability_zones.clone(),
            preferred_outpost_arns: None,
        };
        let zones = |shard: &Shard| BTreeSet::from_iter(shard.replica_availability_zones.or_empty().clone());
        match shard.replica_count {
            replicas @ Some(_) if replicas > was.replica_count => more.push(change),
            replicas @ Some(_) if replicas < was.replica_count => fewer.push(change),
            _ if shard.replica_availability_zones.is_none() || zones(shard) == zones(was) => {}
            _ => {
                return Err(PlanError::Refuse(format!(
                    "spec.nodeGroupConfiguration: AWS cannot move the nodes of shard {}, which are in {}",
                    was.node_group_id.or_empty(),
                    was.replica_availability_zones.or_empty().join(", ")
                )));
            }
        }
    }
    let (replication_group_id, apply_immediately) = (Some(group.id.replication_group_id.clone()), Some(true));
    let increase = either_form(more, held.len()).map(|(new_replica_count, replica_configuration)| {
        let replication_group_id = replication_group_id.clone();
        Call::new(IncreaseReplicaCount {
            replication_group_id,
            new_replica_count,
            replica_configuration,
            apply_immediately,
        })
    });
    let decrease = either_form(fewer, held.len()).map(|(new_replica_count, replica_configuration)| {
        Call::new(DecreaseReplicaCount {
            replication_group_id,
            new_replica_count,
            replica_configuration,
            replicas_to_remove: None,
            apply_immediately,
        })
    });
    Ok(increase.into_iter().chain(decrease).collect())
}

/// A call takes one count for all shards, or a list of shards.
fn either_form(changes: Vec<ConfigureShard>, shards: usize) -> Option<(Option<i64>, Option<Vec<ConfigureShard>>)> {
    let replicas = changes.first()?.new_replica_count;
    let is_plain = |it: &ConfigureShard| it.new_replica_count == replicas && it.preferred_availability_zones.is_none();
    Some(if changes.len() == shards && changes.iter().all(is_plain) { (replicas, None) } else { (None, Some(changes)) })
}

fn check_agreement(spec: &Spec) -> Result<(), PlanError> {
    let (listed, shards, replicas) =
        (spec.node_group_configuration.or_empty(), spec.num_node_groups, spec.replicas_per_node_group);
    let problem = if shards.is_some_and(|shards| shards < 1) {
        "spec.numNodeGroups must be at least 1"
    } else if ids(listed).len() != listed.len() {
        "spec.nodeGroupConfiguration names a shard twice"
    } else if !listed.is_empty() && shards.is_some_and(|shards| shards != count(listed.len())) {
        "spec.nodeGroupConfiguration must have as many entries as spec.numNodeGroups says"
    } else if replicas.is_some() && listed.iter().any(|it| it.replica_count.is_some() && it.replica_count != replicas) {
        "a replicaCount in spec.nodeGroupConfiguration differs from spec.replicasPerNodeGroup"
    } else {
        return Ok(());
    };
    Err(PlanError::Refuse(problem.into()))
}

fn find<'s>(shards: &'s [Shard], id: &Option<String>) -> Option<&'s Shard> {
    shards.iter().find(|shard| shard.node_group_id == *id)
}

fn ids(shards: &[Shard]) -> BTreeSet<String> {
    shards.iter().filter_map(|shard| shard.node_group_id.clone()).collect()
}

fn count(length: usize) -> i64 {
    i64::try_from(length).unwrap_or(i64::MAX)
}
