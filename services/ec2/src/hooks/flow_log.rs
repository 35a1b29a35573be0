//! What a flow log is about, which EC2 tells only by the resource's ID.

use tack_runtime::hooks::{CallFailure, OrEmpty, Reader};

use crate::kinds::flow_log::*;

/// The first prefix that fits counts.
const TYPES: [(&str, &str); 6] = [
    ("vpc-", "VPC"),
    ("subnet-", "Subnet"),
    ("eni-", "NetworkInterface"),
    ("nat-", "RegionalNatGateway"),
    ("tgw-attach-", "TransitGatewayAttachment"),
    ("tgw-", "TransitGateway"),
];

impl Hooks for FlowLog {
    async fn resource_type(_: Reader<'_>, _: Id, log: Record) -> Result<Option<Provided>, CallFailure> {
        let found = TYPES.iter().find(|(prefix, _)| log.resource_id.or_empty().starts_with(prefix));
        Ok(Some(Provided { resource_type: found.map(|(_, name)| name.to_string()) }))
    }
}
