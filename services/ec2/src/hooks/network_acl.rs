//! A network ACL's entries, and the subnets that use it.

use tack_runtime::hooks::{Halt, Planned, Step, Subject, UNKNOWN, Value, View, items, json, net, only, text};

/// Ports count only for TCP and UDP, and type and code only for ICMP, or ICMPv6 over IPv6. EC2 drops them elsewhere.
pub fn meaningful_parts(entries: Value, _: Subject<'_>) -> Result<Value, String> {
    let entry = |entry: &Value| {
        if entry["ruleNumber"].is_null() {
            return Err(format!("has an entry without ruleNumber: {entry}"));
        }
        let detail = match net::protocol_number(text(&entry["protocol"])).as_str() {
            "6" | "17" => "portRange",
            "1" => "icmpTypeCode",
            "58" if !entry["ipv6CIDRBlock"].is_null() => "icmpTypeCode",
            _ => "",
        };
        let mut kept = only(entry, &["ruleNumber", "egress", "protocol", "cidrBlock", "ipv6CIDRBlock", detail]);
        kept["ruleAction"] = text(&entry["ruleAction"]).to_lowercase().into();
        Ok(kept)
    };
    items(&entries).iter().map(entry).collect()
}

/// Every subnet has exactly one ACL, so a subnet is added by taking over its association, and removed by handing
/// that to the default ACL.
pub fn move_subnets(view: &View<'_>) -> Planned {
    if items(view.wanted("associations")).iter().any(|association| association["subnetID"].is_null()) {
        return Err(Halt::Refuse("each of spec.associations needs subnetID or subnetRef".into()));
    }
    let (difference, acls) = (view.difference("associations")?, items(&view.record()["neighbours"]));
    let replace = |association: &Value, acl: &Value| {
        Step::new(
            "ReplaceNetworkAclAssociation",
            json!({"associationID": association["networkACLAssociationID"], "networkACLID": acl}),
        )
    };
    let (mut steps, unknown) = (Vec::new(), json!({"networkACLAssociationID": UNKNOWN}));
    for subnet in difference.added.iter().map(|association| &association["subnetID"]) {
        let current = acls
            .iter()
            .flat_map(|acl| items(&acl["associations"]))
            .find(|association| association["subnetID"] == *subnet);
        // A preview may be about an ACL or a subnet that does not exist yet.
        let current = current.or((view.id("id") == UNKNOWN || text(subnet).starts_with(UNKNOWN)).then_some(&unknown));
        let current =
            current.ok_or_else(|| Halt::Wait(format!("spec.associations: the ACL's VPC has no subnet {subnet}")))?;
        steps.push(replace(current, &view.id("id").into()));
    }
    if let Some(default) = acls.iter().find(|acl| acl["isDefault"] == true && acl["networkACLID"] != view.id("id")) {
        steps.extend(
            difference.removed.iter().map(|(_, association)| replace(association, &default["networkACLID"]).removal()),
        );
    } else if !difference.removed.is_empty() {
        return Err(Halt::Refuse("spec.associations: a subnet cannot leave the default ACL except for another".into()));
    }
    Ok(steps)
}
