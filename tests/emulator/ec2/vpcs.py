"""VPCs, their blocks and attributes, and the resources that come with them."""

import itertools

from . import cidrs, group_rules, kinds, listing, network_acls, route_tables, security_groups
from .errors import Ec2Error, bad_combination, exactly_one, in_use, invalid, invalid_value, missing
from .kinds import VPC
from .model import Record
from .registry import Request, creates, operation
from .store import Region, new_id

_ATTRIBUTES = {"EnableDnsSupport": True, "EnableDnsHostnames": False, "EnableNetworkAddressUsageMetrics": False}
_MAX_BLOCKS = 5
_allocations = itertools.count(1)


def _ipv4_association(request: Record) -> Record | None:
    if "CidrBlock" in request:
        if "Ipv4NetmaskLength" in request:
            raise bad_combination("CidrBlock and Ipv4NetmaskLength cannot both be specified")
        block = cidrs.canonical(request["CidrBlock"], 4, "cidrBlock")
    elif "Ipv4IpamPoolId" in request:
        # Any pool exists, and hands out blocks of the shared address space.
        start = f"100.{64 + next(_allocations) % 64}.0.0"
        block = cidrs.canonical(f"{start}/{request.get('Ipv4NetmaskLength', 16)}", 4, "ipv4NetmaskLength")
    else:
        return None
    if not 16 <= cidrs.network(block).prefixlen <= 28:
        raise Ec2Error("InvalidVpc.Range", f"The CIDR '{block}' is invalid.")
    return {"AssociationId": new_id("vpc-cidr-assoc"), "CidrBlock": block, "CidrBlockState": {"State": "associated"}}


def _ipv6_association(region: Region, request: Record) -> Record | None:
    sources = [name for name in ("AmazonProvidedIpv6CidrBlock", "Ipv6Pool", "Ipv6IpamPoolId") if request.get(name)]
    from_amazon = sources == ["AmazonProvidedIpv6CidrBlock"]
    if len(sources) > 1:
        raise bad_combination(f"Only one of these may be specified: {', '.join(sources)}")
    if "Ipv6CidrBlock" in request and (from_amazon or not sources):
        raise bad_combination("Ipv6CidrBlock needs Ipv6Pool or Ipv6IpamPoolId")
    if "Ipv6CidrBlockNetworkBorderGroup" in request and not from_amazon:
        raise bad_combination("Ipv6CidrBlockNetworkBorderGroup needs AmazonProvidedIpv6CidrBlock")
    if not sources:
        return None
    allocated = f"2001:db8:{next(_allocations) % 0xFFFF:x}::/{request.get('Ipv6NetmaskLength', 56)}"
    return {
        "AssociationId": new_id("vpc-cidr-assoc"),
        "Ipv6CidrBlock": cidrs.canonical(request.get("Ipv6CidrBlock", allocated), 6, "ipv6CidrBlock"),
        "Ipv6CidrBlockState": {"State": "associated"},
        "NetworkBorderGroup": request.get("Ipv6CidrBlockNetworkBorderGroup", region.name),
        "Ipv6Pool": "Amazon" if from_amazon else request.get("Ipv6Pool", "IPAM Managed"),
        "Ipv6AddressAttribute": "public",
        "IpSource": "amazon" if from_amazon else "byoip",
    }


def add_vpc(region: Region, request: Record, vpc_id: str | None = None) -> Record:
    ipv4, ipv6 = _ipv4_association(request), _ipv6_association(region, request)
    if ipv4 is None:
        raise missing("cidrBlock or ipv4IpamPoolId")
    if request.get("InstanceTenancy") == "host":
        raise invalid_value("instanceTenancy", "host")
    region_options = region.live(kinds.DHCP_OPTIONS, _implicit=True)
    vpc: Record = {
        "VpcId": vpc_id or new_id(VPC.prefix),
        "OwnerId": region.account,
        "State": "available",
        "CidrBlock": ipv4["CidrBlock"],
        "CidrBlockAssociationSet": [ipv4],
        "Ipv6CidrBlockAssociationSet": [ipv6] if ipv6 else [],
        "InstanceTenancy": request.get("InstanceTenancy", "default"),
        "IsDefault": False,
        "DhcpOptionsId": region_options[0]["DhcpOptionsId"] if region_options else "default",
        "BlockPublicAccessStates": {"InternetGatewayBlockMode": "off"},
        "_attributes": dict(_ATTRIBUTES),
        "_groups": {},
    }
    region.add(VPC, vpc, request)
    route_tables.add_main_table(region, vpc)
    network_acls.add_default_acl(region, vpc)
    security_groups.add_default_group(region, vpc)
    return vpc


@creates(VPC)
def create_vpc(region: Region, request: Request) -> Record:
    return {"Vpc": add_vpc(region, request) | {"State": "pending"}}


@operation
def describe_vpcs(region: Region, request: Request) -> Record:
    aliases = {
        "cidr": "CidrBlock",
        "cidr-block-association.state": "CidrBlockAssociationSet.CidrBlockState.State",
        "ipv6-cidr-block-association.state": "Ipv6CidrBlockAssociationSet.Ipv6CidrBlockState.State",
    }
    return listing.describe(region, request, VPC, aliases)


def _has_dependants(region: Region, vpc_id: str) -> bool:
    for kind in (kinds.INTERNET_GATEWAY, kinds.EGRESS_GATEWAY):
        if region.live(kind, _vpc=vpc_id):
            return True
    for kind in (kinds.SUBNET, kinds.ENDPOINT, kinds.NAT_GATEWAY, kinds.TRANSIT_ATTACHMENT):
        if region.live(kind, VpcId=vpc_id):
            return True
    for kind in (kinds.ROUTE_TABLE, kinds.NETWORK_ACL, kinds.GROUP):
        if any(not record.get("_default") for record in region.live(kind, VpcId=vpc_id)):
            return True
    return any(
        peering["RequesterVpcInfo"]["VpcId"] == vpc_id
        or (peering["AccepterVpcInfo"]["VpcId"] == vpc_id and peering["Status"]["Code"] == "active")
        for peering in region.live(kinds.PEERING)
    )


@operation
def delete_vpc(region: Region, request: Request) -> None:
    vpc = region.get(VPC, request["VpcId"])
    if _has_dependants(region, vpc["VpcId"]):
        raise in_use("vpc", vpc["VpcId"])
    group_rules.remove_all(region, vpc["_groups"]["default"])
    for kind in (kinds.ROUTE_TABLE, kinds.NETWORK_ACL, kinds.GROUP):
        for record in region.live(kind, VpcId=vpc["VpcId"]):
            region.remove(kind, record)
    # Its flow logs stay: AWS removes them only eventually, so nothing may count on that.
    region.remove(VPC, vpc)


@operation
def describe_vpc_attribute(region: Region, request: Request) -> Record:
    vpc = region.get(VPC, request["VpcId"])
    name = "E" + request["Attribute"][1:]
    return {"VpcId": vpc["VpcId"], name: {"Value": vpc["_attributes"][name]}}


@operation
def modify_vpc_attribute(region: Region, request: Request) -> None:
    vpc = region.get(VPC, request["VpcId"])
    name = exactly_one(request, _ATTRIBUTES)
    attributes = vpc["_attributes"] | {name: request[name].get("Value", False)}
    if attributes["EnableDnsHostnames"] and not attributes["EnableDnsSupport"]:
        raise invalid("DNS hostnames cannot be enabled while DNS support is disabled")
    vpc["_attributes"] = attributes


@operation
def modify_vpc_tenancy(region: Region, request: Request) -> Record:
    region.get(VPC, request["VpcId"])["InstanceTenancy"] = request["InstanceTenancy"]
    return {"ReturnValue": True}


def _move_block(region: Region, vpc: Record, state: Record, busy: str, final: str) -> None:
    def finish() -> None:
        state["State"] = final
        route_tables.refresh_local_routes(region, vpc)
        network_acls.refresh_built_in_entries(region, vpc)

    state["State"] = busy
    region.later(state, finish)


@operation
def associate_vpc_cidr_block(region: Region, request: Request) -> Record:
    vpc = region.get(VPC, request["VpcId"])
    ipv4, ipv6 = _ipv4_association(request), _ipv6_association(region, request)
    if ipv4 and ipv6:
        raise bad_combination("An IPv4 and an IPv6 block cannot be associated in one request")
    association = ipv4 or ipv6
    if association is None:
        raise missing("cidrBlock or amazonProvidedIpv6CidrBlock")
    member, version = ("CidrBlock", 4) if ipv4 else ("Ipv6CidrBlock", 6)
    claimed = cidrs.claimed_blocks(vpc, version)
    if any(cidrs.overlap(association[member], block) for block in claimed):
        raise Ec2Error("CidrConflict", f"The CIDR '{association[member]}' conflicts with another block of the VPC")
    if len(claimed) >= _MAX_BLOCKS:
        raise Ec2Error(
            "CidrLimitExceeded",
            f"This network '{vpc['VpcId']}' has met its maximum number of allowed CIDRs: {_MAX_BLOCKS}",
        )
    vpc[member + "AssociationSet"].append(association)
    _move_block(region, vpc, association[member + "State"], "associating", "associated")
    return {"VpcId": vpc["VpcId"], member + "Association": association}


@operation
def disassociate_vpc_cidr_block(region: Region, request: Request) -> Record:
    association_id = request["AssociationId"]
    for vpc, member in itertools.product(region.live(VPC), ("CidrBlock", "Ipv6CidrBlock")):
        for association in vpc[member + "AssociationSet"]:
            if (
                association["AssociationId"] == association_id
                and association[member + "State"]["State"] != "disassociated"
            ):
                _check_removable(region, vpc, association[member], association[member + "State"]["State"])
                _move_block(region, vpc, association[member + "State"], "disassociating", "disassociated")
                return {"VpcId": vpc["VpcId"], member + "Association": association}
    raise Ec2Error(
        "InvalidVpcCidrBlockAssociationID.NotFound",
        f"The vpc CIDR block association ID '{association_id}' does not exist",
    )


def _check_removable(region: Region, vpc: Record, block: str, state: str) -> None:
    if block == vpc["CidrBlock"]:
        raise Ec2Error(
            "OperationNotPermitted", f"{block} may not be disassociated. It is the primary IPv4 CIDR block of the VPC"
        )
    if state != "associated":
        raise Ec2Error("IncorrectState", f"The CIDR block {block} is {state}")
    for subnet in region.live(kinds.SUBNET, VpcId=vpc["VpcId"]):
        if any(used and cidrs.overlap(block, used) for used in [subnet["CidrBlock"], *cidrs.claimed_blocks(subnet, 6)]):
            raise Ec2Error(
                "InvalidCidrBlock.InUse", f"The vpc {vpc['VpcId']} currently has a subnet within CIDR block {block}"
            )
