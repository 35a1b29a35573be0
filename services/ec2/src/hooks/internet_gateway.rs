//! The route table that a gateway uses.

use tack_runtime::hooks::{CallFailure, Reader};

use crate::kinds::internet_gateway::*;

impl Hooks for InternetGateway {
    /// EC2 returns a table with all its associations.
    async fn own_associations(_: Reader<'_>, id: Id, gateway: Record) -> Result<Option<Provided>, CallFailure> {
        let all = gateway.tables.into_iter().flatten().flat_map(|table| table.associations.unwrap_or_default());
        let own = all.filter(|association| association.gateway_id.as_ref() == Some(&id.internet_gateway_id));
        Ok(Some(Provided { table_associations: Some(own.collect()) }))
    }
}
