"""Permissions as requests spell them, and rules as EC2 stores them: one source each, normalised."""

import re

from . import cidrs
from .errors import Ec2Error, bad_combination, exactly_one, invalid, missing
from .kinds import GROUP, PEERING, PREFIX_LIST, VPC
from .model import Record, pick
from .store import Region

RuleKey = tuple[bool, str, int, int, str]

_NAMES = {number: name for name, number in cidrs.PROTOCOL_NUMBERS.items() if name != "all"}
_TEXT = re.compile(r"[a-zA-Z0-9. _\-:/()#,@\[\]+=&;{}!$*]{0,255}")
# Each source member of a rule, with its list in a permission and its name there.
_SOURCES = {
    "CidrIpv4": ("IpRanges", "CidrIp"),
    "CidrIpv6": ("Ipv6Ranges", "CidrIpv6"),
    "PrefixListId": ("PrefixListIds", "PrefixListId"),
}
_SOURCE_LISTS = ("UserIdGroupPairs", "IpRanges", "Ipv6Ranges", "PrefixListIds")


def check_text(text: str, what: str) -> None:
    if not _TEXT.fullmatch(text):
        raise invalid(
            f"Invalid {what}. Valid values are strings less than 256 characters from the following "
            f"set:  a-zA-Z0-9. _-:/()#,@[]+=&;{{}}!$*"
        )


def default_vpc(region: Region) -> Record:
    found = region.live(VPC, IsDefault=True)
    if not found:
        raise Ec2Error("VPCIdNotSpecified", "No default VPC for this user")
    return found[0]


def group_named(region: Region, name: str) -> Record:
    """Names work only in the default VPC."""
    vpc = default_vpc(region)
    group: Record | None = vpc["_groups"].get(name.lower())
    if group is None:
        raise Ec2Error(
            "InvalidGroup.NotFound", f"The security group '{name}' does not exist in default VPC '{vpc['VpcId']}'"
        )
    return group


def requested_group(region: Region, request: Record) -> Record:
    if "GroupId" in request:
        return region.get(GROUP, request["GroupId"])
    if "GroupName" in request:
        return group_named(region, request["GroupName"])
    raise missing("groupName or groupId")


def key(rule: Record) -> RuleKey:
    source = (
        next((rule[member] for member in _SOURCES if member in rule), None) or rule["ReferencedGroupInfo"]["GroupId"]
    )
    return rule["IsEgress"], rule["IpProtocol"], rule["FromPort"], rule["ToPort"], source


def _traffic(permission: Record) -> Record:
    if "IpProtocol" not in permission:
        raise missing("ipProtocol")
    number = cidrs.protocol_number(permission["IpProtocol"])
    protocol = _NAMES.get(number, number)
    low, high = permission.get("FromPort"), permission.get("ToPort")
    if number not in _NAMES or (protocol == "icmpv6" and low is None and high is None):
        low = high = -1
    elif low is None or high is None:
        raise invalid(f"Invalid value for portRange. Must specify both from and to ports with {protocol}.")
    elif protocol in ("tcp", "udp"):
        if not 0 <= low <= high <= 65535:
            raise invalid(f"Invalid TCP/UDP port range ({low}:{high})")
    elif not (-1 <= low <= 255 and -1 <= high <= 255) or (low == -1 and high != -1):
        raise invalid(f"Invalid ICMP type and code ({low}:{high})")
    return {"IpProtocol": protocol, "FromPort": low, "ToPort": high}


def _referenced(region: Region, pair: Record) -> Record:
    group_id = pair["GroupId"] if "GroupId" in pair else requested_group(region, pair)["GroupId"]
    return {
        "GroupId": group_id,
        "UserId": region.account if group_id in region[GROUP] else pair.get("UserId", region.account),
    }


def _sources(region: Region, permission: Record) -> list[Record]:
    sources: list[Record] = [
        pick(pair, "Description") | {"ReferencedGroupInfo": _referenced(region, pair)}
        for pair in permission.get("UserIdGroupPairs", ())
    ]
    for member, (list_name, item_name) in _SOURCES.items():
        for item in permission.get(list_name, ()):
            if not item.get(item_name):
                raise missing(item_name)
            value = item[item_name]
            if member != "PrefixListId":
                value = cidrs.canonical(value, 4 if member == "CidrIpv4" else 6, item_name)
            sources.append(pick(item, "Description") | {member: value})
    for source in sources:
        check_text(source.get("Description", ""), "rule description")
    return sources


def flatten(region: Region, request: Record, egress: bool) -> list[Record]:
    """One rule for each source in the request. As on AWS, a permission without sources stands for nothing."""
    permissions = request.get("IpPermissions")
    if shorthand := pick(request, "IpProtocol", "FromPort", "ToPort", "CidrIp", "SourceSecurityGroupName"):
        if permissions or egress:
            raise bad_combination("Use IpPermissions alone to describe these rules")
        shorthand["IpRanges"] = [pick(request, "CidrIp")] if "CidrIp" in request else []
        if "SourceSecurityGroupName" in request:
            shorthand["UserIdGroupPairs"] = [{"GroupName": request["SourceSecurityGroupName"]}]
        permissions = [shorthand]
    if not permissions:
        raise missing("ipPermissions")
    return [
        {"IsEgress": egress, **_traffic(permission), **source}
        for permission in permissions
        for source in _sources(region, permission)
    ]


def from_update(region: Region, update: Record, egress: bool) -> Record:
    """The rule that one item of ModifySecurityGroupRules describes."""
    member = exactly_one(update, [*_SOURCES, "ReferencedGroupId"])
    list_name, item_name = _SOURCES.get(member, ("UserIdGroupPairs", "GroupId"))
    permission = update | {list_name: [pick(update, "Description") | {item_name: update[member]}]}
    return flatten(region, {"IpPermissions": [permission]}, egress)[0]


def check_source(region: Region, group: Record, rule: Record) -> None:
    """A new rule's source must exist, and a group must be in the same VPC or a peered one."""
    if "PrefixListId" in rule:
        region.get_live(PREFIX_LIST, rule["PrefixListId"])
    reference = rule.get("ReferencedGroupInfo")
    if reference is None or reference["UserId"] != region.account:
        return
    vpc_id = region.get(GROUP, reference["GroupId"])["VpcId"]
    if vpc_id == group["VpcId"]:
        return
    for peering in region.live(PEERING):
        sides = {peering["RequesterVpcInfo"]["VpcId"], peering["AccepterVpcInfo"]["VpcId"]}
        if sides == {vpc_id, group["VpcId"]} and peering["Status"]["Code"] == "active":
            reference.update(
                VpcId=vpc_id, PeeringStatus="active", VpcPeeringConnectionId=peering["VpcPeeringConnectionId"]
            )
            return
    raise Ec2Error("InvalidGroup.NotFound", "You have specified two resources that belong to different networks.")


def merge(rules: list[Record]) -> list[Record]:
    """Rules as DescribeSecurityGroups shows them: one permission for each protocol and port range."""
    merged: dict[tuple[str, int, int], Record] = {}
    for rule in rules:
        traffic = (rule["IpProtocol"], rule["FromPort"], rule["ToPort"])
        if traffic not in merged:
            ports = pick(rule, "FromPort", "ToPort") if rule["IpProtocol"] in _NAMES.values() else {}
            merged[traffic] = {"IpProtocol": rule["IpProtocol"], **ports, **{name: [] for name in _SOURCE_LISTS}}
        description = pick(rule, "Description")
        if "ReferencedGroupInfo" in rule:
            merged[traffic]["UserIdGroupPairs"].append(rule["ReferencedGroupInfo"] | description)
        for member, (list_name, item_name) in _SOURCES.items():
            if member in rule:
                merged[traffic][list_name].append({item_name: rule[member], **description})
    return list(merged.values())
