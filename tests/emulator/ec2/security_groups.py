"""Security groups. Their rules are in `group_rules`."""

from . import cidrs, group_rules, listing
from .errors import Ec2Error, invalid_value
from .kinds import GROUP, INTERFACE, VPC
from .model import Record
from .permissions import check_text, default_vpc, group_named, requested_group
from .registry import Request, creates, operation
from .store import Region, new_id

_PERMISSION_FILTERS = {
    "cidr": "IpRanges.CidrIp",
    "ipv6-cidr": "Ipv6Ranges.CidrIpv6",
    "prefix-list-id": "PrefixListIds.PrefixListId",
    "group-id": "UserIdGroupPairs.GroupId",
    "group-name": "UserIdGroupPairs.GroupName",
    "user-id": "UserIdGroupPairs.UserId",
    "protocol": "IpProtocol",
    "from-port": "FromPort",
    "to-port": "ToPort",
}
_ALIASES = {
    f"{prefix}.{name}": f"{member}.{path}"
    for prefix, member in (("ip-permission", "IpPermissions"), ("egress.ip-permission", "IpPermissionsEgress"))
    for name, path in _PERMISSION_FILTERS.items()
}


def _add_group(region: Region, vpc: Record, request: Record) -> Record:
    group_id = new_id(GROUP.prefix)
    group = {
        "GroupId": group_id,
        "SecurityGroupArn": region.arn(GROUP, group_id),
        "GroupName": request["GroupName"],
        "Description": request["Description"],
        "VpcId": vpc["VpcId"],
        "OwnerId": region.account,
        "_rules": {},
        "_referring_rules": {},
    }
    vpc["_groups"][request["GroupName"].lower()] = region.add(GROUP, group, request)
    group_rules.add_initial(region, group, True, {"CidrIpv4": "0.0.0.0/0"})
    if cidrs.blocks(vpc, 6):
        group_rules.add_initial(region, group, True, {"CidrIpv6": "::/0"})
    return group


def add_default_group(region: Region, vpc: Record) -> None:
    group = _add_group(region, vpc, {"GroupName": "default", "Description": "default VPC security group"})
    group.update(_default=True, _implicit=True)
    group_rules.add_initial(
        region, group, False, {"ReferencedGroupInfo": {"GroupId": group["GroupId"], "UserId": region.account}}
    )


@creates(GROUP)
def create_security_group(region: Region, request: Request) -> Record:
    vpc = region.get(VPC, request["VpcId"]) if "VpcId" in request else default_vpc(region)
    name = request["GroupName"]
    check_text(name, "security group name")
    check_text(request["Description"], "security group description")
    if name.startswith("sg-"):
        raise invalid_value("GroupName", name, "Group names may not be in the format sg-*.")
    if name.lower() == "default":
        raise Ec2Error("InvalidGroup.Reserved", "The security group name 'default' is reserved")
    if name.lower() in vpc["_groups"]:
        raise Ec2Error("InvalidGroup.Duplicate", f"The security group '{name}' already exists for VPC '{vpc['VpcId']}'")
    return _add_group(region, vpc, request)


@operation
def describe_security_groups(region: Region, request: Request) -> Record:
    named = [group_named(region, name) for name in request.get("GroupNames", ())]
    return listing.reply(request, named or listing.select(region, request, GROUP, "GroupIds"), _ALIASES)


@operation
def delete_security_group(region: Region, request: Request) -> Record:
    group = requested_group(region, request)
    group_id = group["GroupId"]
    if group.get("_default"):
        raise Ec2Error("CannotDelete", f'the specified group: "{group_id}" name: "default" cannot be deleted by a user')
    named_by_others = any(rule["GroupId"] != group_id for rule in group["_referring_rules"].values())
    if named_by_others or any(
        used["GroupId"] == group_id for interface in region[INTERFACE].values() for used in interface["Groups"]
    ):
        raise Ec2Error("DependencyViolation", f"resource {group_id} has a dependent object")
    group_rules.remove_all(region, group)
    del region.get(VPC, group["VpcId"])["_groups"][group["GroupName"].lower()]
    region.remove(GROUP, group)
    return {"Return": True, "GroupId": group_id}
