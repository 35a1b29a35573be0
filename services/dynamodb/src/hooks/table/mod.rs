//! A table. UpdateTable takes one sort of change in a call, so each sort has a route and a module.

mod capacity;
mod deletion;
mod indexes;
mod replicas;
mod settings;
#[cfg(test)]
mod tests;

use tack_runtime::hooks::{CallFailure, Reader, Refusal, Side};

use crate::kinds::table::*;
use crate::shapes::StreamSpecification;

impl Hooks for Table {
    async fn observe(reader: Reader<'_>, _: Id, table: Record) -> Result<Option<Provided>, CallFailure> {
        Ok(Some(Provided { other_replicas: Some(replicas::beyond(&reader.scope().region, &table)) }))
    }

    fn adjust(spec: &mut Spec, adjustment: &Adjustment<'_>) -> Result<(), Refusal> {
        capacity::fit_to_billing_mode(spec, adjustment);
        settings::drop_idle_key(spec);
        Ok(())
    }

    /// ACK writes the status into the spec, so `ENABLED` stands for `ENABLE` on both sides.
    fn as_action(value: String, _: Side, _: &Subject<'_>) -> Result<String, Refusal> {
        Ok(match value.as_str() {
            "ENABLED" | "ENABLING" => "ENABLE".into(),
            "DISABLED" | "DISABLING" => "DISABLE".into(),
            _ => value,
        })
    }

    /// AWS refuses a view type for a stream that is off.
    fn without_idle_view(
        mut it: StreamSpecification,
        _: Side,
        _: &Subject<'_>,
    ) -> Result<StreamSpecification, Refusal> {
        it.stream_view_type.take_if(|_| it.stream_enabled == Some(false));
        Ok(it)
    }

    fn switch_billing(table: &Resource<'_>, _: Vec<Call>) -> Planned {
        capacity::switch_billing(table)
    }

    /// A switch of the billing mode carries the capacity itself. AWS takes both units or neither.
    fn set_capacity(table: &Resource<'_>, _: Vec<Call>) -> Planned {
        let call = update(table, |input| input.provisioned_throughput = table.outcome.provisioned_throughput.clone());
        Ok(if table.differs(Field::BillingMode) { Vec::new() } else { vec![call] })
    }

    /// A provisioned table has no limits to lift.
    fn set_limits(table: &Resource<'_>, calls: Vec<Call>) -> Planned {
        Ok(if capacity::is_on_demand(&table.outcome) { calls } else { Vec::new() })
    }

    fn set_encryption(table: &Resource<'_>, _: Vec<Call>) -> Planned {
        settings::encryption(table)
    }

    fn set_expiry(table: &Resource<'_>, _: Vec<Call>) -> Planned {
        settings::expiry(table)
    }

    fn set_stream(table: &Resource<'_>, calls: Vec<Call>) -> Planned {
        settings::stream(table, calls)
    }

    fn change_indexes(table: &Resource<'_>, _: Vec<Call>) -> Planned {
        indexes::changes(table)
    }

    fn change_replicas(table: &Resource<'_>, _: Vec<Call>) -> Planned {
        replicas::changes(table)
    }

    fn delete(table: &Resource<'_>, calls: Vec<Call>) -> Planned {
        deletion::calls(table, calls)
    }
}

/// An UpdateTable call with what `fill` puts in.
fn update(table: &Resource<'_>, fill: impl FnOnce(&mut UpdateTable)) -> Call {
    let mut input = UpdateTable { table_name: Some(table.id.table_name.clone()), ..Default::default() };
    fill(&mut input);
    Call::new(input)
}

/// Whether an index or a replica with this status is being created, updated or deleted.
fn is_changing(status: &Option<String>) -> bool {
    matches!(status.as_deref(), Some("CREATING" | "UPDATING" | "DELETING"))
}
