//! A subnet's IPv6 block, and the route table that it uses.

use tack_runtime::hooks::{CallFailure, Reader};

use crate::kinds::subnet::*;
use crate::shapes::AttributeBooleanValue;

impl Hooks for Subnet {
    /// EC2 returns a table with all its associations.
    async fn own_associations(_: Reader<'_>, id: Id, subnet: Record) -> Result<Option<Provided>, CallFailure> {
        let all = subnet.tables.into_iter().flatten().flat_map(|table| table.associations.unwrap_or_default());
        let own = all.filter(|association| association.subnet_id.as_ref() == Some(&id.subnet_id));
        Ok(Some(Provided { table_associations: Some(own.collect()) }))
    }

    /// EC2 keeps a block while addresses are assigned from it. That setting's own route turns it on again afterwards.
    fn change_ipv6_block(subnet: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        let assigns = |spec: &Spec| spec.assign_ipv6_address_on_creation == Some(true);
        if calls.iter().any(Call::is_gap) && assigns(&subnet.observed) && assigns(&subnet.wanted) {
            let stop = ModifySubnetAttribute {
                subnet_id: Some(subnet.id.subnet_id.clone()),
                assign_ipv6_address_on_creation: Some(AttributeBooleanValue { value: Some(false) }),
                ..Default::default()
            };
            calls.insert(0, Call::new(stop).gap());
        }
        Ok(calls)
    }

    /// The subnet is not ready while its block is being associated.
    fn once_block_is_there(_: &Resource<'_>, calls: Vec<Call>) -> Planned {
        Ok(calls.into_iter().map(Call::when_ready).collect())
    }
}
