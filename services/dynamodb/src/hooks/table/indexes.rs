//! Global indexes, of which AWS creates or deletes one at a time.

use std::collections::BTreeSet;

use tack_runtime::hooks::{OrEmpty, PlanError, convert};

use super::{is_changing, update};
use crate::kinds::table::*;
use crate::shapes::{
    DeleteGlobalSecondaryIndexAction, GlobalSecondaryIndex, GlobalSecondaryIndexUpdate, ProvisionedThroughput,
    UpdateGlobalSecondaryIndexAction,
};

pub fn named<'s>(spec: &'s Spec, name: &Option<String>) -> Option<&'s GlobalSecondaryIndex> {
    spec.global_secondary_indexes.or_empty().iter().find(|index| index.index_name == *name)
}

/// Capacities go first, since they must not wait hours for another index to be built. Deletes go last.
pub fn changes(table: &Resource<'_>) -> Planned {
    refuse_what_cannot_change(table)?;
    if !table.differs(Field::GlobalSecondaryIndexes) {
        return Ok(Vec::new());
    }
    let (wanted, none) = (table.wanted.global_secondary_indexes.or_empty(), GlobalSecondaryIndexUpdate::default);
    let call = |change, attribute_definitions| {
        update(table, |input| {
            input.global_secondary_index_updates = Some(vec![change]);
            input.attribute_definitions = attribute_definitions;
        })
    };
    let resizes = wanted.iter().filter_map(|index| resize(index, named(&table.observed, &index.index_name)?));
    // A switch of the billing mode carries the capacities itself.
    let resizes = resizes.filter(|it| !(table.differs(Field::BillingMode) && it.provisioned_throughput.is_some()));
    let resizes: Vec<_> = resizes.collect();
    let described = table.record.global_secondary_indexes.or_empty();
    let is_busy = |name| described.iter().any(|it| it.index_name == name && is_changing(&it.index_status));
    let can_start = resizes.first().is_some_and(|first| !is_busy(first.index_name.clone()));

    let mut calls: Vec<_> =
        resizes.into_iter().map(|it| call(GlobalSecondaryIndexUpdate { update: Some(it), ..none() }, None)).collect();
    for index in wanted.iter().filter(|index| named(&table.observed, &index.index_name).is_none()) {
        // AWS refuses the definitions of indexes that are still to come.
        let mut definitions = table.outcome.attribute_definitions.or_empty().clone();
        definitions.retain(|it| index.key_schema.or_empty().iter().any(|key| key.attribute_name == it.attribute_name));
        calls.push(call(GlobalSecondaryIndexUpdate { create: Some(convert(index)?), ..none() }, Some(definitions)));
    }
    for surplus in described.iter().filter(|it| named(&table.wanted, &it.index_name).is_none()) {
        let delete = Some(DeleteGlobalSecondaryIndexAction { index_name: surplus.index_name.clone() });
        calls.push(call(GlobalSecondaryIndexUpdate { delete, ..none() }, None).removal());
    }
    // Only the first call is made before the table is read again.
    Ok(if can_start { calls } else { calls.into_iter().map(Call::when_ready).collect() })
}

/// AWS takes both capacities or neither, so one that was not edited is sent as it is now.
fn resize(wanted: &GlobalSecondaryIndex, held: &GlobalSecondaryIndex) -> Option<UpdateGlobalSecondaryIndexAction> {
    let (new, old) = (wanted.provisioned_throughput.or_empty(), held.provisioned_throughput.or_empty());
    let capacity = ProvisionedThroughput {
        read_capacity_units: new.read_capacity_units.or(old.read_capacity_units),
        write_capacity_units: new.write_capacity_units.or(old.write_capacity_units),
    };
    let (limits, held_limits) = (wanted.on_demand_throughput.or_empty(), held.on_demand_throughput.or_empty());
    let moves = |new: Option<i64>, old| new.is_some() && new != old;
    let limits_move = moves(limits.max_read_request_units, held_limits.max_read_request_units)
        || moves(limits.max_write_request_units, held_limits.max_write_request_units);
    (limits_move || capacity != *old).then(|| UpdateGlobalSecondaryIndexAction {
        index_name: wanted.index_name.clone(),
        provisioned_throughput: (capacity != *old).then_some(capacity),
        on_demand_throughput: limits_move.then(|| limits.clone()),
        warm_throughput: None,
    })
}

fn refuse_what_cannot_change(table: &Resource<'_>) -> Result<(), PlanError> {
    let refuse = |message| Err(PlanError::Refuse(message));
    for wanted in table.wanted.attribute_definitions.or_empty() {
        let mut held = table.observed.attribute_definitions.or_empty().iter();
        if let Some(held) = held.find(|it| it.attribute_name == wanted.attribute_name && *it != wanted) {
            let (name, r#type) = (held.attribute_name.or_empty(), held.attribute_type.or_empty());
            return refuse(format!("spec.attributeDefinitions: {name} must keep the type {type} while a key uses it"));
        }
    }
    let mut names = BTreeSet::new();
    for wanted in table.wanted.global_secondary_indexes.or_empty() {
        let name = wanted.index_name.or_empty();
        if !names.insert(name) {
            return refuse(format!("spec.globalSecondaryIndexes has two indexes named {name}"));
        }
        if named(&table.observed, &wanted.index_name).is_some_and(|held| layout(held) != layout(wanted)) {
            return refuse(format!(
                "spec.globalSecondaryIndexes: the keySchema and projection of {name} cannot be changed; add an index \
                 of another name, and remove this one once nothing reads it"
            ));
        }
    }
    Ok(())
}

/// The keys and the projection, in a form that can be compared.
fn layout(index: &GlobalSecondaryIndex) -> impl PartialEq {
    let (mut keys, projection) = (index.key_schema.or_empty().clone(), index.projection.or_empty());
    keys.sort_by(|left, right| left.key_type.cmp(&right.key_type));
    (keys, &projection.projection_type, BTreeSet::from_iter(projection.non_key_attributes.or_empty()))
}
