//! A table's replicas in other regions, which change one at a time.

use tack_runtime::hooks::{OrEmpty, PlanError, convert};

use super::{is_changing, update};
use crate::kinds::table::*;
use crate::shapes::{
    CreateReplicationGroupMemberAction as Replica, DeleteReplicationGroupMemberAction, ReplicaDescription,
    ReplicationGroupUpdate, UpdateReplicationGroupMemberAction,
};

/// The replicas as a spec would list them. AWS may list the table itself among them.
pub fn beyond(region: &str, table: &Record) -> Vec<Replica> {
    let is_override =
        |class: &String| class != table.table_class_summary.or_empty().table_class.as_deref().unwrap_or("STANDARD");
    let as_listed = |replica: &ReplicaDescription| Replica {
        region_name: replica.region_name.clone(),
        table_class_override: replica.replica_table_class_summary.or_empty().table_class.clone().filter(is_override),
        ..convert(replica).unwrap_or_default()
    };
    table.replicas.or_empty().iter().filter(|replica| replica.region_name.or_empty() != region).map(as_listed).collect()
}

pub fn in_region<'s>(spec: &'s Spec, region: &Option<String>) -> Option<&'s Replica> {
    spec.table_replicas.or_empty().iter().find(|replica| replica.region_name == *region)
}

/// New replicas go first, and deletes last.
pub fn changes(table: &Resource<'_>) -> Planned {
    let (wanted, none) = (table.wanted.table_replicas.or_empty(), ReplicationGroupUpdate::default);
    if in_region(&table.wanted, &Some(table.scope.region.clone())).is_some() {
        let region = &table.scope.region;
        return Err(PlanError::Refuse(format!("spec.tableReplicas must not list {region}, the table's own region")));
    }
    let new = wanted.iter().filter(|replica| in_region(&table.observed, &replica.region_name).is_none());
    let new = new.map(|it| ReplicationGroupUpdate { create: Some(it.clone()), ..none() });
    let edits = wanted.iter().filter_map(|it| edit(table, it, in_region(&table.observed, &it.region_name)?));
    let edits = edits.map(|it| ReplicationGroupUpdate { update: Some(it), ..none() });
    let mut calls: Vec<_> = new.chain(edits).map(|change| call(table, change).when_ready()).collect();
    let held = table.observed.table_replicas.or_empty().iter();
    for surplus in held.filter(|it| in_region(&table.wanted, &it.region_name).is_none()) {
        // Not `when_ready`, or a replica that is broken could never be removed.
        wait_for_rest(table)?;
        calls.push(removal(table, surplus));
    }
    Ok(calls)
}

pub fn removal(table: &Resource<'_>, replica: &Replica) -> Call {
    let delete = Some(DeleteReplicationGroupMemberAction { region_name: replica.region_name.clone() });
    call(table, ReplicationGroupUpdate { delete, ..Default::default() }).removal()
}

/// AWS deletes neither a replica nor the table while any part of it is changing.
pub fn wait_for_rest(table: &Resource<'_>) -> Result<(), PlanError> {
    let record = &table.record;
    let indexes =
        record.global_secondary_indexes.or_empty().iter().map(|it| ("index", &it.index_name, &it.index_status));
    let replicas = record.replicas.or_empty().iter().map(|it| ("the replica in", &it.region_name, &it.replica_status));
    let mut parts = indexes.chain(replicas).chain([("table", &record.table_name, &record.table_status)]);
    parts.find(|(_, _, status)| is_changing(status)).map_or(Ok(()), |(part, name, status)| {
        Err(PlanError::Wait(format!("waiting while {part} {} is {}", name.or_empty(), status.or_empty())))
    })
}

/// Only what differs, since AWS refuses a value that the replica has already.
fn edit(table: &Resource<'_>, wanted: &Replica, held: &Replica) -> Option<UpdateReplicationGroupMemberAction> {
    // AWS shows the key's ARN, which cannot be told from an alias.
    let is_held = |key: &String| key.contains("alias/") || held.kms_master_key_id.or_empty().ends_with(key);
    let class = held.table_class_override.as_ref().or(table.observed.table_class.as_ref());
    let mut indexes = wanted.global_secondary_indexes.or_empty().clone();
    indexes.retain(|index| {
        let held = held.global_secondary_indexes.or_empty().iter().find(|it| it.index_name == index.index_name);
        let capacity = index.provisioned_throughput_override.as_ref();
        capacity.is_some() && capacity != held.and_then(|it| it.provisioned_throughput_override.as_ref())
    });
    let capacity = wanted.provisioned_throughput_override.clone();
    let edit = UpdateReplicationGroupMemberAction {
        kms_master_key_id: wanted.kms_master_key_id.clone().filter(|key| !is_held(key)),
        provisioned_throughput_override: capacity.filter(|it| it != held.provisioned_throughput_override.or_empty()),
        global_secondary_indexes: (!indexes.is_empty()).then_some(indexes),
        table_class_override: wanted.table_class_override.clone().filter(|it| Some(it) != class),
        ..Default::default()
    };
    let region_name = wanted.region_name.clone();
    (edit != Default::default()).then_some(UpdateReplicationGroupMemberAction { region_name, ..edit })
}

fn call(table: &Resource<'_>, change: ReplicationGroupUpdate) -> Call {
    update(table, |input| input.replica_updates = Some(vec![change]))
}
