//! The billing mode, and the capacities and limits that go with each.

use tack_runtime::hooks::{OrEmpty, PlanError};

use super::{indexes, update};
use crate::kinds::table::*;
use crate::shapes::{GlobalSecondaryIndexUpdate, ProvisionedThroughput, UpdateGlobalSecondaryIndexAction};

const NO_LIMIT: i64 = -1;

pub fn is_on_demand(spec: &Spec) -> bool {
    spec.billing_mode.or_empty() == "PAY_PER_REQUEST"
}

/// Leaves in the spec only what its billing mode takes. ACK fills in zero capacities, which AWS refuses.
pub fn fit_to_billing_mode(spec: &mut Spec, Adjustment { written, observed, .. }: &Adjustment<'_>) {
    let observed = observed.or_empty();
    let on_demand = is_on_demand(if spec.billing_mode.is_some() { spec } else { observed });
    // No autoscaler has set anything yet, and the switch needs every capacity.
    if is_on_demand(observed) && !on_demand {
        spec.provisioned_throughput = written.provisioned_throughput.clone();
        spec.global_secondary_indexes = written.global_secondary_indexes.clone();
    }
    spec.provisioned_throughput.take_if(|_| on_demand);
    spec.on_demand_throughput.take_if(|_| !on_demand);
    for index in spec.global_secondary_indexes.iter_mut().flatten() {
        let held = indexes::named(observed, &index.index_name).map(|held| held.on_demand_throughput.or_empty());
        // AWS need not show a limit that is lifted.
        if let Some(limits) = &mut index.on_demand_throughput {
            let (reads, writes) =
                held.map_or((None, None), |it| (it.max_read_request_units, it.max_write_request_units));
            limits.max_read_request_units.take_if(|limit| *limit == NO_LIMIT && reads.is_none());
            limits.max_write_request_units.take_if(|limit| *limit == NO_LIMIT && writes.is_none());
        }
        index.provisioned_throughput.take_if(|it| on_demand || *it == Default::default());
        index.on_demand_throughput.take_if(|it| !on_demand || *it == Default::default());
    }
}

/// A table becomes provisioned in one call, which has its own capacity and that of every index.
pub fn switch_billing(table: &Resource<'_>) -> Planned {
    let (billing_mode, capacity) = (table.wanted.billing_mode.clone(), &table.outcome.provisioned_throughput);
    if billing_mode.or_empty() != "PROVISIONED" {
        return Ok(vec![update(table, |input| input.billing_mode = billing_mode).when_ready()]);
    }
    let of_table = whole(capacity, "the table")?;
    let mut updates = Vec::new();
    for held in table.observed.global_secondary_indexes.or_empty() {
        // An index that is about to be deleted needs one too.
        let wanted = indexes::named(&table.outcome, &held.index_name).map_or(capacity, |it| &it.provisioned_throughput);
        let action = UpdateGlobalSecondaryIndexAction {
            index_name: held.index_name.clone(),
            provisioned_throughput: Some(whole(wanted, &format!("index {}", held.index_name.or_empty()))?),
            ..Default::default()
        };
        updates.push(GlobalSecondaryIndexUpdate { update: Some(action), ..Default::default() });
    }
    let call = update(table, |input| {
        (input.billing_mode, input.provisioned_throughput) = (billing_mode, Some(of_table));
        input.global_secondary_index_updates = (!updates.is_empty()).then_some(updates);
    });
    Ok(vec![call.when_ready()])
}

fn whole(capacity: &Option<ProvisionedThroughput>, owner: &str) -> Result<ProvisionedThroughput, PlanError> {
    let given = capacity.clone().filter(|it| it.read_capacity_units > Some(0) && it.write_capacity_units > Some(0));
    given.ok_or_else(|| {
        PlanError::Refuse(format!("spec.billingMode PROVISIONED needs both units of provisionedThroughput for {owner}"))
    })
}
