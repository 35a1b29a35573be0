"""The rules of security groups. Each call is checked whole before it changes anything."""

from . import filters, listing, permissions
from .errors import Ec2Error, exactly_one, invalid
from .kinds import GROUP, GROUP_RULE, PREFIX_LIST, VPC
from .model import Record
from .permissions import key, requested_group
from .registry import Request, creates, operation
from .store import Region, new_id, set_tags

# AWS's default quota, for each direction and address family.
MAX_RULES = 60


def _publish(group: Record) -> None:
    rules = group["_rules"].values()
    group["IpPermissions"] = permissions.merge([rule for rule in rules if not rule["IsEgress"]])
    group["IpPermissionsEgress"] = permissions.merge([rule for rule in rules if rule["IsEgress"]])


def _referring_rules(region: Region, group: Record, rule: Record) -> Record:
    """The index of the group that this rule names. Rules across a peering do not block a delete."""
    target = region[GROUP].get(rule.get("ReferencedGroupInfo", {}).get("GroupId"))
    index: Record = target["_referring_rules"] if target and target["VpcId"] == group["VpcId"] else {}
    return index


def _add(region: Region, group: Record, rule: Record, request: Record | None = None) -> None:
    rule_id = rule.setdefault("SecurityGroupRuleId", new_id(GROUP_RULE.prefix))
    rule.update(
        GroupId=group["GroupId"],
        GroupOwnerId=region.account,
        SecurityGroupRuleArn=region.arn(GROUP_RULE, rule_id),
        _implicit=True,
    )
    group["_rules"][key(rule)] = region.add(GROUP_RULE, rule, request)
    _referring_rules(region, group, rule)[rule_id] = rule


def _remove(region: Region, group: Record, rule: Record) -> None:
    del group["_rules"][key(rule)]
    _referring_rules(region, group, rule).pop(rule["SecurityGroupRuleId"], None)
    region.remove(GROUP_RULE, rule)


def add_initial(region: Region, group: Record, egress: bool, source: Record) -> None:
    _add(region, group, {"IsEgress": egress, "IpProtocol": "-1", "FromPort": -1, "ToPort": -1, **source})
    _publish(group)


def remove_all(region: Region, group: Record) -> None:
    for rule in list(group["_rules"].values()):
        _remove(region, group, rule)


def over_quota(region: Region, rules: list[Record]) -> bool:
    """A prefix list counts as its maximum size, and a group counts once in each address family."""
    counts = {(egress, family): 0 for egress in (False, True) for family in ("IPv4", "IPv6")}
    for rule in rules:
        if prefix_list := region[PREFIX_LIST].get(rule.get("PrefixListId", "")):
            counts[rule["IsEgress"], prefix_list["AddressFamily"]] += prefix_list.get("MaxEntries", 1)
        else:
            counts[rule["IsEgress"], "IPv4"] += "CidrIpv6" not in rule
            counts[rule["IsEgress"], "IPv6"] += "CidrIpv4" not in rule
    return max(counts.values()) > MAX_RULES


def _check_new(region: Region, group: Record, rules: list[Record], kept: list[Record]) -> None:
    if len({key(rule) for rule in rules}) < len(rules):
        raise invalid("The same permission must not appear multiple times")
    taken = {key(rule) for rule in kept}
    for rule in rules:
        permissions.check_source(region, group, rule)
        if key(rule) in taken:
            _, protocol, low, high, source = key(rule)
            raise Ec2Error(
                "InvalidPermission.Duplicate",
                f'the specified rule "peer: {source}, {protocol.upper()}, '
                f'from port: {low}, to port: {high}, ALLOW" already exists',
            )
    if over_quota(region, kept + rules):
        raise Ec2Error(
            "RulesPerSecurityGroupLimitExceeded", "The maximum number of rules per security group has been reached."
        )


def _authorize(region: Region, request: Request, egress: bool) -> Record:
    group = requested_group(region, request)
    rules = permissions.flatten(region, request, egress)
    _check_new(region, group, rules, list(group["_rules"].values()))
    for rule in rules:
        rule["Description"] = rule.get("Description") or None
        _add(region, group, rule, request)
    _publish(group)
    return {"Return": True, "SecurityGroupRules": rules}


def _rule_by_id(region: Region, group: Record, rule_id: str, egress: bool | None) -> Record:
    rule = region.get(GROUP_RULE, rule_id)
    if rule["GroupId"] != group["GroupId"] or egress not in (None, rule["IsEgress"]):
        raise GROUP_RULE.not_found(rule_id)
    return rule


def _no_such_rule() -> Ec2Error:
    return Ec2Error("InvalidPermission.NotFound", "The specified rule does not exist in this security group.")


def _revoke(region: Region, request: Request, egress: bool) -> Record:
    group = requested_group(region, request)
    if request.get("SecurityGroupRuleIds"):
        exactly_one(request, ("SecurityGroupRuleIds", "IpPermissions"))
        wanted = [_rule_by_id(region, group, rule_id, egress) for rule_id in request["SecurityGroupRuleIds"]]
    else:
        wanted = permissions.flatten(region, request, egress)
    unknown = [rule for rule in wanted if key(rule) not in group["_rules"]]
    if unknown and not region.get(VPC, group["VpcId"])["IsDefault"]:
        raise _no_such_rule()
    revoked = []
    for spelled in wanted:
        if rule := group["_rules"].get(key(spelled)):
            _remove(region, group, rule)
            revoked.append(rule | {"ReferencedGroupId": rule.get("ReferencedGroupInfo", {}).get("GroupId")})
    _publish(group)
    return {
        "Return": True,
        "RevokedSecurityGroupRules": revoked,
        "UnknownIpPermissions": permissions.merge(unknown) or None,
    }


def _redescribe(region: Region, request: Request, egress: bool) -> Record:
    group = requested_group(region, request)
    if exactly_one(request, ("IpPermissions", "SecurityGroupRuleDescriptions")) == "IpPermissions":
        changes = [(group["_rules"].get(key(rule)), rule) for rule in permissions.flatten(region, request, egress)]
    else:
        changes = [
            (_rule_by_id(region, group, item.get("SecurityGroupRuleId", ""), egress), item)
            for item in request["SecurityGroupRuleDescriptions"]
        ]
    for rule, change in changes:
        if rule is None:
            raise _no_such_rule()
        permissions.check_text(change.get("Description", ""), "rule description")
    for rule, change in changes:
        rule["Description"] = change.get("Description") or None
    _publish(group)
    return {"Return": True}


@creates(GROUP_RULE)
def authorize_security_group_ingress(region: Region, request: Request) -> Record:
    return _authorize(region, request, egress=False)


@creates(GROUP_RULE)
def authorize_security_group_egress(region: Region, request: Request) -> Record:
    return _authorize(region, request, egress=True)


@operation
def revoke_security_group_ingress(region: Region, request: Request) -> Record:
    return _revoke(region, request, egress=False)


@operation
def revoke_security_group_egress(region: Region, request: Request) -> Record:
    return _revoke(region, request, egress=True)


@operation
def update_security_group_rule_descriptions_ingress(region: Region, request: Request) -> Record:
    return _redescribe(region, request, egress=False)


@operation
def update_security_group_rule_descriptions_egress(region: Region, request: Request) -> Record:
    return _redescribe(region, request, egress=True)


@operation
def modify_security_group_rules(region: Region, request: Request) -> Record:
    group = requested_group(region, request)
    changes = {}
    for update in request["SecurityGroupRules"]:
        rule_id = update["SecurityGroupRuleId"]
        old = _rule_by_id(region, group, rule_id, None)
        new = permissions.from_update(region, update.get("SecurityGroupRule", {}), old["IsEgress"])
        if not old.keys() & new.keys() & {"CidrIpv4", "CidrIpv6", "PrefixListId", "ReferencedGroupInfo"}:
            raise invalid(f"The type of source of rule {rule_id} cannot be changed")
        changes[rule_id] = (old, new | {"SecurityGroupRuleId": rule_id})
    kept = [rule for rule in group["_rules"].values() if rule["SecurityGroupRuleId"] not in changes]
    _check_new(region, group, [new for _, new in changes.values()], kept)
    for old, _ in changes.values():
        _remove(region, group, old)
    for old, new in changes.values():
        _add(region, group, new)
        set_tags(GROUP_RULE, new, old["_tags"])
    _publish(group)
    return {"Return": True}


@operation
def describe_security_group_rules(region: Region, request: Request) -> Record:
    group_ids = filters.literal_values(request, "group-id")
    if group_ids is None or request.get("SecurityGroupRuleIds"):
        return listing.describe(region, request, GROUP_RULE)
    rules = [
        rule
        for group_id in group_ids
        if group_id in region[GROUP]
        for rule in region[GROUP][group_id]["_rules"].values()
    ]
    return listing.reply(request, listing.in_creation_order(rules))
