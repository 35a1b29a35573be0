//! A VPC's address blocks, and the rules that its default security group starts with.

use tack_runtime::hooks::{Halt, Planned, Reader, Reading, Step, Value, View, items, json, net, text};

const IPV6_FIELDS: [&str; 6] = [
    "amazonProvidedIPv6CIDRBlock",
    "ipv6CIDRBlock",
    "ipv6CIDRBlockNetworkBorderGroup",
    "ipv6IPAMPoolID",
    "ipv6NetmaskLength",
    "ipv6Pool",
];

pub fn observe<'a>(_: Reader<'a>, vpc: &'a mut Value) -> Reading<'a, ()> {
    // Blocks stay listed after they have gone.
    let live = |set: &str, state: &str| {
        let is_live = |block: &&Value| matches!(text(&block[state]["state"]), "associating" | "associated");
        items(&vpc[set]).iter().filter(is_live).cloned().collect::<Vec<_>>()
    };
    let (mut blocks, ipv6) =
        (live("cidrBlockAssociationSet", "cidrBlockState"), live("ipv6CIDRBlockAssociationSet", "ipv6CIDRBlockState"));
    // A spec that is written from this must start with the primary block.
    blocks.sort_by_key(|block| block["cidrBlock"] != vpc["cidrBlock"]);
    let group = &vpc["defaultGroup"][0];
    let (exist, known) = (!revocations(group).is_empty(), !group.is_null());
    (vpc["blocks"], vpc["ipv6"]) = (blocks.into(), ipv6.into());
    (vpc["defaultRulesExist"], vpc["defaultRulesRevoked"]) = (exist.into(), (known && !exist).into());
    Box::pin(async { Ok(()) })
}

/// The calls that revoke what is left of a default group's first rules. Any other rule stays.
fn revocations(group: &Value) -> Vec<Step> {
    let id = &group["groupID"];
    let first_rules = [
        ("RevokeSecurityGroupIngress", "ipPermissions", "userIDGroupPairs", "groupID", text(id)),
        ("RevokeSecurityGroupEgress", "ipPermissionsEgress", "ipRanges", "cidrIP", "0.0.0.0/0"),
        ("RevokeSecurityGroupEgress", "ipPermissionsEgress", "ipv6Ranges", "cidrIPv6", "::/0"),
    ];
    let revoke = |(operation, direction, list, member, source): (&str, &str, &str, &str, &str)| {
        let mut sources = items(&group[direction])
            .iter()
            .filter(|rule| rule["ipProtocol"] == "-1")
            .flat_map(|rule| items(&rule[list]));
        let input = json!({"groupID": id, "ipPermissions": [{"ipProtocol": "-1", list: [{member: source}]}]});
        sources.any(|held| held[member] == source).then(|| Step::new(operation, input).removal())
    };
    first_rules.into_iter().filter_map(revoke).collect()
}

pub fn revoke_default_rules(view: &View<'_>) -> Planned {
    match &view.record()["defaultGroup"][0] {
        Value::Null => {
            Err(Halt::Wait("the default security group's rules are revoked once EC2 shows the group".into()))
        }
        group => Ok(revocations(group)),
    }
}

/// Gives a VPC its first IPv6 block. Another would not replace it, and its subnets depend on it.
pub fn add_ipv6_block(view: &View<'_>) -> Planned {
    let mut input: Value = IPV6_FIELDS.iter().map(|field| ((*field).to_owned(), view.wanted(field).clone())).collect();
    let Some(block) = items(&view.record()["ipv6"]).first() else {
        input["vpcID"] = view.id("vpcID").into();
        return Ok(vec![Step::new("AssociateVpcCidrBlock", input)]);
    };
    let held = text(&block["ipv6CIDRBlock"]);
    let describes_it = |field: &&str| match (*field, &input[*field]) {
        (_, Value::Null) => true,
        ("amazonProvidedIPv6CIDRBlock", _) => block["ipv6Pool"] == "Amazon",
        ("ipv6CIDRBlock", wanted) => net::cidr(text(wanted)) == held,
        ("ipv6CIDRBlockNetworkBorderGroup", wanted) => *wanted == block["networkBorderGroup"],
        ("ipv6NetmaskLength", wanted) => held.ends_with(&format!("/{wanted}")),
        ("ipv6Pool", wanted) => *wanted == block["ipv6Pool"],
        // EC2 does not say which IPAM pool a block came from.
        _ => block["ipv6Pool"] != "Amazon",
    };
    match IPV6_FIELDS.iter().find(|field| view.differs(field) && !describes_it(field)) {
        Some(field) => Err(Halt::Refuse(format!(
            "spec.{field} cannot be changed, because the VPC has the IPv6 block {held} already"
        ))),
        None => Ok(Vec::new()),
    }
}
