//! The regions of a global table of version 2017.11.29.

use tack_runtime::hooks::{OrEmpty, PlanError};

use crate::kinds::global_table::*;
use crate::shapes::{CreateReplicaAction, DeleteReplicaAction, Replica, ReplicaUpdate};

impl Hooks for GlobalTable {
    /// One region in a call, and the new ones first.
    fn change_regions(table: &Resource<'_>, _: Vec<Call>) -> Planned {
        let (wanted, held) = (table.wanted.replication_group.or_empty(), table.observed.replication_group.or_empty());
        if wanted.is_empty() {
            return Err(PlanError::Refuse("spec.replicationGroup must keep a region; or delete the object".into()));
        }
        let new = wanted.iter().filter(|replica| !held.contains(replica)).map(|replica| {
            let create = Some(CreateReplicaAction { region_name: replica.region_name.clone() });
            update(table, vec![ReplicaUpdate { create, delete: None }])
        });
        let surplus = held.iter().filter(|replica| !wanted.contains(replica));
        Ok(new.chain(surplus.map(|replica| update(table, vec![removal(replica)]).removal())).collect())
    }

    /// There is no delete call. A global table goes with its last region.
    fn dissolve(table: &Resource<'_>, _: Vec<Call>) -> Planned {
        Ok(vec![update(table, table.observed.replication_group.or_empty().iter().map(removal).collect()).removal()])
    }
}

fn removal(replica: &Replica) -> ReplicaUpdate {
    ReplicaUpdate { create: None, delete: Some(DeleteReplicaAction { region_name: replica.region_name.clone() }) }
}

fn update(table: &Resource<'_>, updates: Vec<ReplicaUpdate>) -> Call {
    let global_table_name = Some(table.id.global_table_name.clone());
    Call::new(UpdateGlobalTable { global_table_name, replica_updates: Some(updates) })
}

#[cfg(test)]
mod tests {
    use tack_runtime::serde_json::json;
    use tack_testkit::HookTest;

    use super::*;

    #[test]
    fn a_region_is_added_before_one_is_removed_and_a_delete_removes_all() {
        let group = |a, b| json!({"globalTableName": "it", "replicationGroup": [{"regionName": a}, {"regionName": b}]});
        let table = HookTest::<GlobalTable>::new(crate::CONTROLLER, group("a", "c"));
        let sent = |calls: Planned| json!(calls.unwrap()[0].input)["input"]["replicaUpdates"].take();
        assert_eq!(sent(table.update(group("a", "b"))), json!([{"create": {"regionName": "c"}}]));
        let all = json!([{"delete": {"regionName": "a"}}, {"delete": {"regionName": "b"}}]);
        assert_eq!(sent(table.delete(group("a", "b"))), all);
    }
}
