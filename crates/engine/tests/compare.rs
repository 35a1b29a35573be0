//! Seeded properties of equality by meaning: another spelling always matches, and a real change never does.

use std::collections::BTreeSet;
use std::net::{Ipv4Addr, Ipv6Addr};

use proptest::collection::{btree_map, btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tack_api::description::Node;
use tack_engine::compare::{canonical, matches, tidy};

fn node(description: Value) -> Node {
    serde_json::from_value(description).unwrap()
}

/// Whether AWS holding one satisfies a spec of the other. The answer must be the same both ways.
fn same(node: &Node, left: impl Into<Value>, right: impl Into<Value>) -> bool {
    let (left, right) = (tidy(node, &left.into()), tidy(node, &right.into()));
    assert_eq!(matches(node, &left, &right), matches(node, &right, &left), "{left} and {right}");
    matches(node, &left, &right)
}

/// What a statement says, in the one way that this type can say it.
#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
struct Statement {
    allows: bool,
    negated: bool,
    actions: BTreeSet<String>,
    resources: BTreeSet<String>,
    accounts: BTreeSet<u8>,
    condition: Option<(bool, u8)>,
}

fn statement() -> impl Strategy<Value = Statement> {
    let (actions, resources) = (btree_set("s3:[a-c*]{1,2}", 1..4), btree_set("arn:aws:s3:::[aA%+ é/*]{1,3}", 1..3));
    (any::<(bool, bool)>(), actions, resources, btree_set(0..4u8, 0..3), any::<Option<(bool, u8)>>()).prop_map(
        |((allows, negated), actions, resources, accounts, condition)| Statement {
            allows,
            negated,
            actions,
            resources,
            accounts,
            condition,
        },
    )
}

impl Statement {
    fn changed(mut self, how: u8) -> Self {
        match how {
            0 => self.allows ^= true,
            1 => self.negated ^= true,
            2 => drop(self.actions.insert("s3:other".into())),
            3 => self.resources = self.resources.iter().map(|it| it.replace("arn", "ARN")).collect(),
            4 => drop(self.accounts.insert(9)),
            _ => self.condition = Some(self.condition.map_or((true, 0), |(secure, age)| (!secure, age))),
        }
        self
    }
}

/// One of the many ways to write the same thing.
struct Speller(fastrand::Rng);

impl Speller {
    fn either(&mut self, one: impl Into<Value>, other: impl Into<Value>) -> Value {
        if self.0.bool() { one.into() } else { other.into() }
    }

    fn set(&mut self, mut items: Vec<Value>) -> Value {
        if items.len() == 1 && self.0.bool() {
            return items.remove(0);
        }
        items.extend(items.first().cloned().filter(|_| self.0.bool()));
        self.0.shuffle(&mut items);
        items.into()
    }

    fn statement(&mut self, said: &Statement) -> Value {
        let mut written = json!({"Effect": if said.allows { "Allow" } else { "Deny" }});
        let actions = said.actions.iter().map(|action| self.either(&**action, action.to_uppercase())).collect();
        written[if said.negated { "NotAction" } else { "Action" }] = self.set(actions);
        written["Resource"] = self.set(said.resources.iter().map(|it| json!(it)).collect());
        let accounts = said.accounts.iter().map(|it| format!("{it:012}"));
        let accounts: Vec<_> = accounts.map(|it| self.either(format!("arn:aws:iam::{it}:root"), it)).collect();
        written["Principal"] = if accounts.is_empty() {
            self.either("*", json!({"AWS": "*"}))
        } else {
            json!({"AWS": self.set(accounts)})
        };
        if let Some((secure, age)) = said.condition {
            let (secure, age) = (self.either(secure, secure.to_string()), self.either(age, age.to_string()));
            written["Condition"] = json!({
                "Bool": {"aws:SecureTransport": self.set(vec![secure])},
                "NumericLessThan": {"aws:MultiFactorAuthAge": self.set(vec![age])},
            });
        }
        if self.0.bool() {
            written["Sid"] = "".into();
        }
        written
    }

    fn policy(&mut self, statements: &BTreeSet<Statement>) -> String {
        let statements = statements.iter().map(|it| self.statement(it)).collect();
        let policy = json!({"Version": "2012-10-17", "Statement": self.set(statements)});
        self.text(&policy)
    }

    /// JSON with its members in any order, and any white space and escapes.
    fn text(&mut self, value: &Value) -> String {
        let gap = *self.0.choice(&["", " ", "\n  ", "\r\n\t"]).unwrap();
        match value {
            Value::Object(members) => {
                let mut members: Vec<_> =
                    members.iter().map(|(name, it)| format!("{}:{gap}{}", json!(name), self.text(it))).collect();
                self.0.shuffle(&mut members);
                format!("{{{gap}{}}}", members.join(","))
            }
            Value::Array(items) => {
                format!("[{}{gap}]", items.iter().map(|it| self.text(it)).collect::<Vec<_>>().join(","))
            }
            _ if self.0.bool() => value.to_string().replace('é', "\\u00e9").replace('/', "\\/"),
            _ => value.to_string(),
        }
    }
}

fn speller(seed: u64) -> Speller {
    Speller(fastrand::Rng::with_seed(seed))
}

fn document() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        any::<bool>().prop_map(Value::from),
        (0..3).prop_map(Value::from),
        "[01aé/]{0,2}".prop_map(Value::from)
    ];
    let value = leaf.prop_recursive(3, 12, 3, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..3).prop_map(Value::from),
            btree_map("[a-c]", inner, 0..3).prop_map(|it| json!(it))
        ]
    });
    btree_map("[a-c]", value, 1..3).prop_map(|members| json!(members))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn policies_match_exactly_when_they_say_the_same(said in btree_set(statement(), 1..4), how in 0..6u8, seed: u64) {
        let (node, mut speller) = (node(json!({"compare": "policy"})), speller(seed));
        prop_assert!(same(&node, speller.policy(&said), speller.policy(&said)));
        let mut other = said.clone();
        let changed = other.pop_first().unwrap().changed(how);
        other.insert(changed);
        prop_assert!(!same(&node, speller.policy(&said), speller.policy(&other)));
    }

    #[test]
    fn an_ipv4_block_is_its_network_bits_and_its_length(address: u32, length in 1..=32u32, bit in 0..32u32) {
        let (node, block) = (node(json!({"compare": "cidr"})), |it, length| format!("{}/{length}", Ipv4Addr::from(it)));
        prop_assert_eq!(same(&node, block(address, length), block(address ^ (1 << bit), length)), bit < 32 - length);
        prop_assert!(!same(&node, block(address, length), block(address, length - 1)));
    }

    #[test]
    fn so_is_an_ipv6_block_in_any_spelling(address: u128, zeros in 0..96u32, length in 1..=128u32, bit in 0..128u32) {
        let (node, address) = (node(json!({"compare": "cidr"})), address >> zeros << zeros);
        let long = Ipv6Addr::from(address ^ (1 << bit)).segments().map(|part| format!("{part:04X}")).join(":");
        let short = format!("{}/{length}", Ipv6Addr::from(address));
        prop_assert_eq!(same(&node, short, format!("{long}/{length}")), bit < 128 - length);
    }

    #[test]
    fn a_rule_set_is_its_rules_in_any_order_and_spelling(
        rules in btree_set((0..5usize, 1..4u16, 0..4u8), 1..6),
        toggled in (0..5usize, 1..4u16, 0..4u8),
        seed: u64,
    ) {
        let members = json!({"protocol": {"compare": "protocol"}, "port": {"type": "integer"}, "block": {"compare": "cidr"}});
        let (node, mut speller) = (node(json!({"type": "list", "item": {"type": "object", "members": members}})), speller(seed));
        let mut written = |rules: &BTreeSet<(usize, u16, u8)>| {
            let mut rules: Vec<_> = rules.iter().map(|&(protocol, port, net)| {
                let (name, number) = [("all", "-1"), ("ICMP", "1"), ("tcp", "6"), ("Udp", "17"), ("icmpv6", "58")][protocol];
                let block = format!("10.{net}.{}.1/16", speller.0.u8(..));
                json!({"protocol": speller.either(name, number), "port": port, "block": block})
            }).collect();
            speller.0.shuffle(&mut rules);
            rules
        };
        prop_assert!(same(&node, written(&rules), written(&rules)));
        prop_assert!(!same(&node, written(&rules), written(&(&rules ^ &BTreeSet::from([toggled])))));
    }

    #[test]
    fn documents_match_exactly_when_their_data_is_equal(data in document(), other in document(), seed: u64) {
        let (node, mut speller) = (node(json!({"compare": "document"})), speller(seed));
        let entries = data.as_object().unwrap().iter().rev();
        let yaml: String = entries.map(|(name, value)| format!("{name}:   {value}  # a comment\n")).collect();
        prop_assert!(same(&node, speller.text(&data), &*yaml));
        prop_assert_eq!(same(&node, yaml, speller.text(&other)), data == other);
    }

    #[test]
    fn any_text_has_a_stable_form_and_differs_from_a_valid_value(text in "[\\[\\]{}\":,&*!|>#/. \n0-9a-f-]{0,24}") {
        let policy = r#"{"Statement": [{"Effect": "Allow"}]}"#;
        for (compare, valid) in [("policy", policy), ("document", policy), ("cidr", "192.168.77.0/24"), ("protocol", "tcp")] {
            let node = node(json!({"compare": compare}));
            let tidied = tidy(&node, &json!(text));
            prop_assert_eq!(canonical(&node, &tidy(&node, &tidied)), canonical(&node, &tidied));
            prop_assert!(text.trim() == "6" || !same(&node, &*text, valid));
        }
    }
}

#[test]
fn empty_text_is_a_value_only_where_it_is_verbatim() {
    let tag = |compare| node(json!({"type": "object", "members": {"value": {"compare": compare}}}));
    assert_eq!(tidy(&tag("verbatim"), &json!({"value": ""})), json!({"value": ""}));
    assert!(!same(&tag("verbatim"), json!({"value": ""}), json!({})));
    assert!(!same(&tag("verbatim"), json!({"value": ""}), json!({"value": "a"})));
    assert!(same(&tag("plain"), json!({"value": ""}), json!({})));
}
