//! Security group rules, in the form in which EC2 keeps them.

use tack_runtime::hooks::{Planned, Subject, UNKNOWN, Value, View, items, json, net, only, text};

/// Makes one rule of each source, spelled as EC2 returns it. EC2 merges rules that share protocol and ports.
pub fn one_source_each(rules: Value, subject: Subject<'_>) -> Result<Value, String> {
    let mut single = Vec::new();
    for rule in items(&rules) {
        let protocol = net::protocol_name(text(&rule["ipProtocol"]));
        let port = |name: &str| match protocol.as_str() {
            "tcp" | "udp" => rule[name].clone(),
            "icmp" | "icmpv6" => rule[name].as_i64().unwrap_or(-1).into(),
            _ => Value::Null,
        };
        let before = single.len();
        for list in ["ipRanges", "ipv6Ranges", "prefixListIDs", "userIDGroupPairs"] {
            for source in items(&rule[list]) {
                let source = if list == "userIDGroupPairs" { pair(source, subject)? } else { with_network(source) };
                let mut one = json!({"ipProtocol": protocol, "fromPort": port("fromPort"), "toPort": port("toPort")});
                one[list] = vec![source].into();
                single.push(one);
            }
        }
        if single.len() == before {
            return Err(format!("has a rule with no address, prefix list or group: {rule}"));
        }
    }
    Ok(single.into())
}

/// Old rules can be stored with host bits, and EC2 finds a rule only by the very text that it stores.
pub fn name_as_stored(view: &View<'_>) -> Planned {
    let mut steps = view.default_steps()?;
    for step in steps.iter_mut().filter(|step| !step.operation.starts_with("Authorize")) {
        let list = if step.operation.ends_with("Egress") { "ipPermissionsEgress" } else { "ipPermissions" };
        let mut respelled = Vec::new();
        for rule in items(&step.input["ipPermissions"]) {
            let is_alike = |it: &&Value| ["ipProtocol", "fromPort", "toPort"].iter().all(|part| it[part] == rule[part]);
            let ranges = items(&view.record()[list]).iter().filter(is_alike).flat_map(|it| items(&it["ipRanges"]));
            let mut blocks = ranges.map(|range| &range["cidrIP"]);
            let mut rule = rule.clone();
            if let Some(stored) = blocks.find(|block| rule["ipRanges"][0]["cidrIP"] == *net::cidr(text(block))) {
                rule["ipRanges"][0]["cidrIP"] = stored.clone();
            }
            respelled.push(rule);
        }
        step.input["ipPermissions"] = respelled.into();
    }
    Ok(steps)
}

fn with_network(source: &Value) -> Value {
    let mut source = source.clone();
    for (name, block) in source.as_object_mut().into_iter().flatten() {
        if name.starts_with("cidrIP") {
            *block = net::cidr(text(block)).into();
        }
    }
    source
}

/// EC2 derives the VPC and the peering from the group, and the account counts only if it is another.
fn pair(pair: &Value, subject: Subject<'_>) -> Result<Value, String> {
    let mut kept = only(pair, &["groupID", "description"]);
    if pair["groupID"].is_null() {
        if !pair["groupName"].is_null() {
            return Err(format!(
                "names group {} without groupID or groupRef, and EC2 returns only IDs",
                pair["groupName"]
            ));
        }
        kept["groupID"] = subject.identity.get("id").map_or(UNKNOWN, String::as_str).into();
    }
    if !pair["userID"].is_null() && pair["userID"] != subject.scope.account.as_str() {
        kept["userID"] = pair["userID"].clone();
    }
    Ok(kept)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;
    use tack_runtime::hooks::{Identity, Scope};

    use super::*;

    /// A protocol's index, a port, and a network's second byte.
    type Rule = (usize, i64, u8);

    const SPELLINGS: [[&str; 3]; 3] = [["tcp", "6", "TCP"], ["udp", "17", "Udp"], ["icmp", "1", "ICMP"]];

    fn flattened(rules: Value) -> BTreeSet<String> {
        let (scope, identity) = (
            Scope { account: "123456789012".into(), ..Scope::default() },
            Identity::from([("id".into(), "sg-1".into())]),
        );
        items(&one_source_each(rules, Subject { scope: &scope, identity: &identity }).unwrap())
            .iter()
            .map(Value::to_string)
            .collect()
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
    fn a_pair_without_a_group_is_the_group_itself_and_ports_of_all_protocols_are_dropped() {
        let written = json!([{"ipProtocol": "all", "fromPort": 0, "toPort": 65535, "userIDGroupPairs": [{}]}]);
        let returned = json!([{"ipProtocol": "-1", "userIDGroupPairs": [{"groupID": "sg-1", "userID": "123456789012", "vpcID": "vpc-1"}]}]);
        assert_eq!(flattened(written), flattened(returned));
    }
}
