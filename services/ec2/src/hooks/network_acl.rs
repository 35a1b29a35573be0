//! A network ACL's entries, and the subnets that use it.

use std::collections::BTreeSet;

use tack_runtime::hooks::{OrEmpty, PlanError, Refusal, Side, UNKNOWN, net};
use tack_runtime::serde_json::json;

use crate::kinds::network_acl::*;
use crate::shapes::{NetworkAclAssociation, NetworkAclEntry};

impl Hooks for NetworkAcl {
    /// Ports count only for TCP and UDP, and type and code only for ICMP, or ICMPv6 over IPv6. EC2 drops them
    /// elsewhere.
    fn meaningful_parts(
        mut entries: Vec<NetworkAclEntry>,
        _: Side,
        _: &Subject<'_>,
    ) -> Result<Vec<NetworkAclEntry>, Refusal> {
        for entry in &mut entries {
            if entry.rule_number.is_none() {
                return Err(Refusal(format!("has an entry without ruleNumber: {}", json!(entry))));
            }
            let protocol = net::protocol_number(entry.protocol.or_empty());
            if !matches!(protocol.as_str(), "6" | "17") {
                entry.port_range = None;
            }
            if !(protocol == "1" || (protocol == "58" && entry.ipv6_cidr_block.is_some())) {
                entry.icmp_type_code = None;
            }
            entry.egress.get_or_insert(false);
            entry.rule_action = Some(entry.rule_action.or_empty().to_lowercase());
        }
        Ok(entries)
    }

    /// Every subnet has exactly one ACL, so a subnet is added by taking over its association, and removed by handing
    /// that to the default ACL.
    fn move_subnets(acl: &Resource<'_>, _: Vec<Call>) -> Planned {
        let (wanted, held) = (subnets(&acl.wanted.associations), subnets(&acl.observed.associations));
        if wanted.contains("") {
            return Err(PlanError::Refuse("each of spec.associations needs subnetID or subnetRef".into()));
        }
        let (neighbours, mut calls) = (acl.record.neighbours.or_empty(), Vec::new());
        for subnet in wanted.difference(&held) {
            let mut associations = neighbours.iter().flat_map(|other| other.associations.or_empty());
            let current = match associations.find(|it| it.subnet_id.or_empty() == subnet) {
                Some(association) => association.network_acl_association_id.or_empty(),
                // A preview may be about an ACL or a subnet that does not exist yet.
                None if acl.id.id == UNKNOWN || subnet.starts_with(UNKNOWN) => UNKNOWN,
                None => {
                    return Err(PlanError::Wait(format!("spec.associations: the ACL's VPC has no subnet {subnet:?}")));
                }
            };
            calls.push(replace(current, &acl.id.id));
        }
        let default = neighbours.iter().find(|other| other.is_default == Some(true));
        let default = default.map(|it| it.network_acl_id.or_empty()).filter(|id| **id != acl.id.id);
        for association in
            acl.record.associations.or_empty().iter().filter(|it| !wanted.contains(it.subnet_id.or_empty().as_str()))
        {
            let Some(default) = default else {
                let message = "spec.associations: a subnet cannot leave the default ACL except for another";
                return Err(PlanError::Refuse(message.into()));
            };
            calls.push(replace(association.network_acl_association_id.or_empty(), default).removal());
        }
        Ok(calls)
    }
}

fn subnets(associations: &Option<Vec<NetworkAclAssociation>>) -> BTreeSet<&str> {
    associations.or_empty().iter().map(|association| association.subnet_id.or_empty().as_str()).collect()
}

fn replace(association: &str, acl: &str) -> Call {
    Call::new(ReplaceNetworkAclAssociation {
        association_id: Some(association.into()),
        network_acl_id: Some(acl.into()),
        dry_run: None,
    })
}

#[cfg(test)]
mod tests {
    use tack_testkit::HookTest;

    use super::*;

    #[test]
    fn icmpv6_has_a_type_only_over_ipv6_and_an_entry_is_inbound_unless_it_says_otherwise() {
        let entry = |block: &str, icmp: i64| json!({"ruleNumber": 1, "protocol": "58", "ruleAction": "allow", block: if block == "cidrBlock" { "0.0.0.0/0" } else { "::/0" }, "icmpTypeCode": {"code": icmp}});
        for (block, calls) in [("cidrBlock", 0), ("ipv6CIDRBlock", 1)] {
            let mut held = entry(block, 0);
            held["egress"] = false.into();
            let acl = HookTest::<NetworkAcl>::new(crate::CONTROLLER, json!({"entries": [entry(block, 3)]}));
            assert_eq!(
                acl.update(json!({"networkACLID": "acl-1", "entries": [held]})).unwrap().len(),
                calls,
                "{block}"
            );
        }
    }
}
