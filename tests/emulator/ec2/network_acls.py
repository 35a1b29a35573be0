"""Network ACLs. Every subnet is associated with exactly one."""

from . import cidrs, listing
from .errors import Ec2Error, exactly_one, in_use, invalid, invalid_value, missing
from .kinds import NETWORK_ACL, VPC
from .model import Record, pick
from .registry import Request, creates, operation
from .store import Region, new_id

_DENY_IPV4, _DENY_IPV6 = 32767, 32768
# AWS's default quota, for each direction and address family.
_MAX_ENTRIES = 20


def _all_traffic(number: int, action: str, block: Record) -> list[Record]:
    return [
        {"RuleNumber": number, "Egress": egress, "Protocol": "-1", "RuleAction": action, **block}
        for egress in (True, False)
    ]


def _set_entries(acl: Record, entries: list[Record]) -> None:
    acl["Entries"] = sorted(entries, key=lambda entry: (not entry["Egress"], entry["RuleNumber"]))


def _set_built_in_entries(acl: Record, vpc: Record) -> None:
    entries = [entry for entry in acl["Entries"] if entry["RuleNumber"] < _DENY_IPV4]
    entries += _all_traffic(_DENY_IPV4, "deny", {"CidrBlock": "0.0.0.0/0"})
    if cidrs.blocks(vpc, 6):
        entries += _all_traffic(_DENY_IPV6, "deny", {"Ipv6CidrBlock": "::/0"})
    _set_entries(acl, entries)


def refresh_built_in_entries(region: Region, vpc: Record) -> None:
    for acl in region.live(NETWORK_ACL, VpcId=vpc["VpcId"]):
        _set_built_in_entries(acl, vpc)


def _add_acl(region: Region, vpc: Record, entries: list[Record], request: Record | None) -> Record:
    acl = {"VpcId": vpc["VpcId"], "OwnerId": region.account, "IsDefault": False, "Entries": entries, "Associations": []}
    _set_built_in_entries(acl, vpc)
    return region.add(NETWORK_ACL, acl, request)


def add_default_acl(region: Region, vpc: Record) -> None:
    entries = _all_traffic(100, "allow", {"CidrBlock": "0.0.0.0/0"})
    if cidrs.blocks(vpc, 6):
        entries += _all_traffic(101, "allow", {"Ipv6CidrBlock": "::/0"})
    vpc["_default_acl"] = _add_acl(region, vpc, entries, None)
    vpc["_default_acl"].update(IsDefault=True, _default=True, _implicit=True)


def associate(acl: Record, subnet_id: str) -> str:
    association_id = new_id("aclassoc")
    acl["Associations"].append(
        {"NetworkAclAssociationId": association_id, "NetworkAclId": acl["NetworkAclId"], "SubnetId": subnet_id}
    )
    return association_id


def forget_subnet(region: Region, subnet: Record) -> None:
    for acl in region.live(NETWORK_ACL, VpcId=subnet["VpcId"]):
        acl["Associations"] = [each for each in acl["Associations"] if each["SubnetId"] != subnet["SubnetId"]]


@creates(NETWORK_ACL)
def create_network_acl(region: Region, request: Request) -> Record:
    return {"NetworkAcl": _add_acl(region, region.get(VPC, request["VpcId"]), [], request)}


@operation
def describe_network_acls(region: Region, request: Request) -> Record:
    aliases = {
        "default": "IsDefault",
        "association.association-id": "Associations.NetworkAclAssociationId",
        "entry.cidr": "Entries.CidrBlock",
        "entry.ipv6-cidr": "Entries.Ipv6CidrBlock",
        "entry.icmp.code": "Entries.IcmpTypeCode.Code",
        "entry.icmp.type": "Entries.IcmpTypeCode.Type",
    }
    return listing.describe(region, request, NETWORK_ACL, aliases)


@operation
def delete_network_acl(region: Region, request: Request) -> None:
    acl = region.get(NETWORK_ACL, request["NetworkAclId"])
    if acl["IsDefault"]:
        raise invalid(f"cannot delete default network ACL {acl['NetworkAclId']}")
    if acl["Associations"]:
        raise in_use("networkAcl", acl["NetworkAclId"])
    region.remove(NETWORK_ACL, acl)


@operation
def replace_network_acl_association(region: Region, request: Request) -> Record:
    acl = region.get(NETWORK_ACL, request["NetworkAclId"])
    for old in region.live(NETWORK_ACL):
        for association in old["Associations"]:
            if association["NetworkAclAssociationId"] == request["AssociationId"]:
                if old["VpcId"] != acl["VpcId"]:
                    raise invalid(f"{acl['NetworkAclId']} and {association['SubnetId']} belong to different networks")
                old["Associations"].remove(association)
                return {"NewAssociationId": associate(acl, association["SubnetId"])}
    raise Ec2Error("InvalidAssociationID.NotFound", f"The association ID '{request['AssociationId']}' does not exist")


def _entry(request: Request) -> Record:
    member = exactly_one(request, ("CidrBlock", "Ipv6CidrBlock"))
    protocol = cidrs.protocol_number(request["Protocol"])
    entry = {
        **pick(request, "RuleNumber", "Egress"),
        "Protocol": protocol,
        "RuleAction": request["RuleAction"].lower(),
        member: cidrs.canonical(request[member], 4 if member == "CidrBlock" else 6, member),
    }
    if protocol in ("6", "17"):
        ports = entry["PortRange"] = request.get("PortRange", {})
        if len(ports) < 2:
            raise missing("portRange")
        if not 0 <= ports["From"] <= ports["To"] <= 65535:
            raise invalid(f"Invalid TCP/UDP port range ({ports['From']}:{ports['To']})")
    elif protocol == "1" or (protocol == "58" and member == "Ipv6CidrBlock"):
        entry["IcmpTypeCode"] = request.get("IcmpTypeCode", {})
        if len(entry["IcmpTypeCode"]) < 2:
            raise missing("icmpTypeCode")
    return entry


def _other_entries(acl: Record, request: Request, must_exist: bool) -> list[Record]:
    number = request["RuleNumber"]
    if not 1 <= number < _DENY_IPV4:
        raise invalid_value("ruleNumber", number, f"It must be in the range 1 to {_DENY_IPV4 - 1}.")
    others = [
        entry for entry in acl["Entries"] if (entry["RuleNumber"], entry["Egress"]) != (number, request["Egress"])
    ]
    exists = len(others) < len(acl["Entries"])
    if exists and not must_exist:
        raise Ec2Error("NetworkAclEntryAlreadyExists", f"The network acl entry identified by {number} already exists.")
    if must_exist and not exists:
        raise Ec2Error(
            "InvalidNetworkAclEntry.NotFound", f"The network acl entry identified by {number} does not exist."
        )
    return others


def _put_entry(region: Region, request: Request, must_exist: bool) -> None:
    acl = region.get(NETWORK_ACL, request["NetworkAclId"])
    entry = _entry(request)
    others = _other_entries(acl, request, must_exist)
    alike = [
        each
        for each in others
        if each["Egress"] == entry["Egress"]
        and ("CidrBlock" in each) == ("CidrBlock" in entry)
        and each["RuleNumber"] < _DENY_IPV4
    ]
    if len(alike) >= _MAX_ENTRIES:
        raise Ec2Error("NetworkAclEntryLimitExceeded", "The maximum number of network acl entries has been reached.")
    _set_entries(acl, [*others, entry])


@operation
def create_network_acl_entry(region: Region, request: Request) -> None:
    _put_entry(region, request, must_exist=False)


@operation
def replace_network_acl_entry(region: Region, request: Request) -> None:
    _put_entry(region, request, must_exist=True)


@operation
def delete_network_acl_entry(region: Region, request: Request) -> None:
    acl = region.get(NETWORK_ACL, request["NetworkAclId"])
    _set_entries(acl, _other_entries(acl, request, must_exist=True))
