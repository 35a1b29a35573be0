//! Security group rules, in the form in which EC2 keeps them.

use tack_runtime::hooks::{OrEmpty, Refusal, Side, UNKNOWN, net};
use tack_runtime::serde_json::json;

use crate::kinds::security_group::*;
use crate::shapes::{IpPermission, IpRange, Ipv6Range, UserIdGroupPair};

impl Hooks for SecurityGroup {
    /// Makes one rule of each source, spelled as EC2 returns it. EC2 merges rules that share protocol and ports.
    fn one_source_each(rules: Vec<IpPermission>, _: Side, subject: &Subject<'_>) -> Result<Vec<IpPermission>, Refusal> {
        let mut single = Vec::new();
        for rule in rules {
            let (bare, before) = (without_sources(&rule), single.len());
            for range in rule.ip_ranges.or_empty() {
                let range = IpRange { cidr_ip: range.cidr_ip.as_deref().map(net::cidr), ..range.clone() };
                single.push(IpPermission { ip_ranges: Some(vec![range]), ..bare.clone() });
            }
            for range in rule.ipv6_ranges.or_empty() {
                let range = Ipv6Range { cidr_ipv6: range.cidr_ipv6.as_deref().map(net::cidr), ..range.clone() };
                single.push(IpPermission { ipv6_ranges: Some(vec![range]), ..bare.clone() });
            }
            for list in rule.prefix_list_ids.or_empty() {
                single.push(IpPermission { prefix_list_ids: Some(vec![list.clone()]), ..bare.clone() });
            }
            for pair in rule.user_id_group_pairs.or_empty() {
                single.push(IpPermission { user_id_group_pairs: Some(vec![by_id(pair, subject)?]), ..bare.clone() });
            }
            if single.len() == before {
                return Err(Refusal(format!("has a rule with no address, prefix list or group: {}", json!(rule))));
            }
        }
        Ok(single)
    }

    /// Old rules can be stored with host bits, and EC2 finds a rule only by the very text that it stores.
    fn name_as_stored(group: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        let (ingress, egress) = (&group.record.ip_permissions, &group.record.ip_permissions_egress);
        for call in &mut calls {
            let (rules, stored) = match &mut call.input {
                Input::RevokeSecurityGroupIngress(input) => (&mut input.ip_permissions, ingress),
                Input::RevokeSecurityGroupEgress(input) => (&mut input.ip_permissions, egress),
                Input::UpdateSecurityGroupRuleDescriptionsIngress(input) => (&mut input.ip_permissions, ingress),
                Input::UpdateSecurityGroupRuleDescriptionsEgress(input) => (&mut input.ip_permissions, egress),
                Input::AuthorizeSecurityGroupIngress(_) | Input::AuthorizeSecurityGroupEgress(_) => continue,
            };
            rules.iter_mut().flatten().for_each(|rule| respell(rule, stored.or_empty()));
        }
        Ok(calls)
    }
}

/// A rule's protocol, with the ports that count for it.
fn without_sources(rule: &IpPermission) -> IpPermission {
    let protocol = net::protocol_name(rule.ip_protocol.or_empty());
    let [from_port, to_port] = [rule.from_port, rule.to_port].map(|port| match protocol.as_str() {
        "tcp" | "udp" => port,
        "icmp" | "icmpv6" => port.or(Some(-1)),
        _ => None,
    });
    IpPermission { ip_protocol: Some(protocol), from_port, to_port, ..Default::default() }
}

/// EC2 derives the VPC and the peering from the group, and the account counts only if it is another.
fn by_id(pair: &UserIdGroupPair, subject: &Subject<'_>) -> Result<UserIdGroupPair, Refusal> {
    let group_id = match (&pair.group_id, &pair.group_name) {
        (Some(id), _) => id,
        (None, None) => subject.id.as_ref().map_or(UNKNOWN, |own| &own.id),
        (None, Some(name)) => {
            return Err(Refusal(format!("names group {name:?} without groupID or groupRef, and EC2 returns only IDs")));
        }
    };
    let user_id = pair.user_id.clone().filter(|account| *account != subject.scope.account);
    Ok(UserIdGroupPair {
        group_id: Some(group_id.into()),
        user_id,
        description: pair.description.clone(),
        ..Default::default()
    })
}

fn respell(rule: &mut IpPermission, stored: &[IpPermission]) {
    let traffic = |rule: &IpPermission| (rule.ip_protocol.clone(), rule.from_port, rule.to_port);
    let alike = stored.iter().filter(|other| traffic(other) == traffic(rule));
    let blocks: Vec<_> = alike.flat_map(|other| other.ip_ranges.or_empty()).flat_map(|range| &range.cidr_ip).collect();
    for block in rule.ip_ranges.iter_mut().flatten().flat_map(|range| &mut range.cidr_ip) {
        if let Some(as_stored) = blocks.iter().find(|stored| net::cidr(stored) == *block) {
            block.clone_from(as_stored);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;
    use tack_runtime::hooks::{Scope, convert};
    use tack_runtime::serde_json::Value;
    use tack_testkit::HookTest;

    use super::*;

    /// A protocol's index, a port, and a network's second byte.
    type Rule = (usize, i64, u8);

    const SPELLINGS: [[&str; 3]; 3] = [["tcp", "6", "TCP"], ["udp", "17", "Udp"], ["icmp", "1", "ICMP"]];

    fn flattened(rules: Value) -> BTreeSet<String> {
        let scope = Scope { account: "123456789012".into(), ..Scope::default() };
        let subject = Subject { scope: &scope, id: Some(Id { id: "sg-1".into() }) };
        let single = SecurityGroup::one_source_each(convert(&rules).unwrap(), Side::Spec, &subject).unwrap();
        single.iter().map(|rule| json!(rule).to_string()).collect()
    }

    fn one_by_one(rules: &BTreeSet<Rule>, spelling: usize, host: u8) -> Value {
        let rule = |(protocol, port, network): &Rule| json!({"ipProtocol": SPELLINGS[*protocol][spelling], "fromPort": port, "toPort": port, "ipRanges": [{"cidrIP": format!("10.{network}.{host}.{host}/16")}]});
        rules.iter().rev().map(rule).collect()
    }

    fn merged(rules: &BTreeSet<Rule>) -> Value {
        let merge = |(protocol, port): (usize, i64)| {
            let sources = rules
                .iter()
                .filter(|rule| (rule.0, rule.1) == (protocol, port))
                .map(|rule| json!({"cidrIP": format!("10.{}.0.0/16", rule.2)}));
            json!({"ipProtocol": SPELLINGS[protocol][0], "fromPort": port, "toPort": port, "ipRanges": sources.collect::<Value>()})
        };
        rules.iter().map(|rule| (rule.0, rule.1)).collect::<BTreeSet<_>>().into_iter().map(merge).collect()
    }

    fn rule_sets() -> impl Strategy<Value = BTreeSet<Rule>> {
        prop::collection::btree_set((0..3usize, 1..3i64, 0..3u8), 0..5)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn spelling_and_merging_change_nothing(rules in rule_sets(), spelling in 0..3usize, host: u8) {
            prop_assert_eq!(flattened(one_by_one(&rules, spelling, host)), flattened(merged(&rules)));
        }

        #[test]
        fn a_real_change_is_never_missed(before in rule_sets(), after in rule_sets()) {
            prop_assert_eq!(flattened(merged(&before)) == flattened(one_by_one(&after, 1, 7)), before == after);
        }
    }

    #[test]
    fn a_rule_that_is_stored_with_host_bits_is_revoked_by_that_text() {
        let stored =
            json!([{"ipProtocol": "tcp", "fromPort": 22, "toPort": 22, "ipRanges": [{"cidrIP": "10.1.2.3/16"}]}]);
        let group = HookTest::<SecurityGroup>::new(crate::CONTROLLER, json!({"ingressRules": []}));
        let calls = group.update(json!({"groupID": "sg-1", "ipPermissions": stored})).unwrap();
        let Input::RevokeSecurityGroupIngress(revoke) = &calls[0].input else { panic!("{calls:?}") };
        assert_eq!(json!(revoke.ip_permissions), stored);
    }

    #[test]
    fn a_pair_without_a_group_is_the_group_itself_and_ports_of_all_protocols_are_dropped() {
        let written = json!([{"ipProtocol": "all", "fromPort": 0, "toPort": 65535, "userIDGroupPairs": [{}]}]);
        let returned = json!([{"ipProtocol": "-1", "userIDGroupPairs": [{"groupID": "sg-1", "userID": "123456789012", "vpcID": "vpc-1"}]}]);
        assert_eq!(flattened(written), flattened(returned));
    }
}
