"""Subnets, their attributes and their IPv6 blocks."""

from . import cidrs, kinds, listing, network_acls, route_tables, zones
from .errors import GAP, Ec2Error, bad_combination, exactly_one, in_use, invalid, missing
from .kinds import SUBNET, VPC
from .model import Record, pick
from .registry import Request, creates, operation
from .store import Region, new_id

_RESERVED_ADDRESSES = 5
_FLAGS = ("AssignIpv6AddressOnCreation", "MapPublicIpOnLaunch", "EnableDns64", "MapCustomerOwnedIpOnLaunch")
_NAME_OPTIONS = {
    "PrivateDnsHostnameTypeOnLaunch": "HostnameType",
    "EnableResourceNameDnsARecordOnLaunch": "EnableResourceNameDnsARecord",
    "EnableResourceNameDnsAAAARecordOnLaunch": "EnableResourceNameDnsAAAARecord",
}
_NEED_IPV6 = ("AssignIpv6AddressOnCreation", "EnableDns64", "EnableResourceNameDnsAAAARecordOnLaunch")
_NEED_IPV4 = ("MapPublicIpOnLaunch", "EnableResourceNameDnsARecordOnLaunch")


def _free_block(region: Region, vpc: Record, text: str, version: int) -> str:
    block = cidrs.canonical(text, version, "cidrBlock" if version == 4 else "ipv6CidrBlock")
    lengths = range(16, 29) if version == 4 else range(44, 65, 4)
    inside = any(cidrs.contains(outer, block) for outer in cidrs.blocks(vpc, version))
    if not inside or cidrs.network(block).prefixlen not in lengths:
        raise Ec2Error("InvalidSubnet.Range", f"The CIDR '{text}' is invalid.")
    for other in region.live(SUBNET, VpcId=vpc["VpcId"]):
        if any(used and cidrs.overlap(block, used) for used in [other["CidrBlock"], *cidrs.claimed_blocks(other, 6)]):
            raise Ec2Error("InvalidSubnet.Conflict", f"The CIDR '{text}' conflicts with another subnet")
    return block


def _ipv6_association(region: Region, vpc: Record, text: str) -> Record:
    return {
        "AssociationId": new_id("subnet-cidr-assoc"),
        "Ipv6CidrBlock": _free_block(region, vpc, text, 6),
        "Ipv6CidrBlockState": {"State": "associated"},
        "Ipv6AddressAttribute": "public",
        "IpSource": "amazon",
    }


def add_subnet(region: Region, request: Record) -> Record:
    vpc = region.get(VPC, request["VpcId"])
    native = request.get("Ipv6Native", False)
    if "Ipv4IpamPoolId" in request or "Ipv6IpamPoolId" in request:
        raise Ec2Error(GAP, "The emulator lacks IPAM pools for subnets")
    if native and "CidrBlock" in request:
        raise bad_combination("An IPv6-only subnet cannot have an IPv4 CIDR block")
    if (required := "Ipv6CidrBlock" if native else "CidrBlock") not in request:
        raise missing(required)
    zone = zones.chosen(region, request)
    block = None if native else _free_block(region, vpc, request["CidrBlock"], 4)
    subnet_id = new_id(SUBNET.prefix)
    subnet = {
        "SubnetId": subnet_id,
        "SubnetArn": region.arn(SUBNET, subnet_id),
        "OwnerId": region.account,
        "State": "available",
        "CidrBlock": block,
        "AvailableIpAddressCount": cidrs.network(block).num_addresses - _RESERVED_ADDRESSES if block else 0,
        "Ipv6CidrBlockAssociationSet": [_ipv6_association(region, vpc, request["Ipv6CidrBlock"])]
        if "Ipv6CidrBlock" in request
        else [],
        "Ipv6Native": native,
        "DefaultForAz": False,
        **dict.fromkeys(_FLAGS, False),
        "AssignIpv6AddressOnCreation": native,
        "PrivateDnsNameOptionsOnLaunch": {
            "HostnameType": "resource-name" if native else "ip-name",
            "EnableResourceNameDnsARecord": False,
            "EnableResourceNameDnsAAAARecord": native,
        },
        **zone,
        **pick(request, "VpcId", "OutpostArn"),
        "_addresses": set(),
    }
    region.add(SUBNET, subnet, request)
    network_acls.associate(vpc["_default_acl"], subnet_id)
    return subnet


@creates(SUBNET)
def create_subnet(region: Region, request: Request) -> Record:
    return {"Subnet": add_subnet(region, request)}


@operation
def describe_subnets(region: Region, request: Request) -> Record:
    aliases = {"ipv6-cidr-block-association.state": "Ipv6CidrBlockAssociationSet.Ipv6CidrBlockState.State"}
    return listing.describe(region, request, SUBNET, aliases)


@operation
def delete_subnet(region: Region, request: Request) -> None:
    subnet = region.get(SUBNET, request["SubnetId"])
    if region.live(kinds.INTERFACE, SubnetId=subnet["SubnetId"]):
        raise in_use("subnet", subnet["SubnetId"])
    route_tables.forget_subnet(region, subnet)
    network_acls.forget_subnet(region, subnet)
    region.remove(SUBNET, subnet)


@operation
def modify_subnet_attribute(region: Region, request: Request) -> None:
    subnet = region.get(SUBNET, request["SubnetId"])
    if "CustomerOwnedIpv4Pool" in request and "MapCustomerOwnedIpOnLaunch" not in request:
        raise missing("MapCustomerOwnedIpOnLaunch")
    name = exactly_one(request, [*_FLAGS, *_NAME_OPTIONS, "EnableLniAtDeviceIndex", "DisableLniAtDeviceIndex"])
    value = request[name].get("Value", False) if isinstance(request[name], dict) else request[name]
    if value and name in _NEED_IPV6 and not cidrs.blocks(subnet, 6):
        raise invalid(f"Cannot enable {name}: subnet {subnet['SubnetId']} has no IPv6 CIDR block")
    if subnet["Ipv6Native"] and (value == "ip-name" or (value and name in _NEED_IPV4)):
        raise invalid(f"Cannot set {name} to {value} on an IPv6-only subnet")
    if name == "MapCustomerOwnedIpOnLaunch":
        subnet["CustomerOwnedIpv4Pool"] = _customer_pool(request) if value else None
    if name in _NAME_OPTIONS:
        subnet["PrivateDnsNameOptionsOnLaunch"][_NAME_OPTIONS[name]] = value
    elif name == "DisableLniAtDeviceIndex":
        subnet.pop("EnableLniAtDeviceIndex", None)
    else:
        subnet[name] = value


def _customer_pool(request: Request) -> str:
    pool: str = request.get("CustomerOwnedIpv4Pool", "")
    if not pool:
        raise missing("CustomerOwnedIpv4Pool")
    if not pool.startswith("ipv4pool-coip-"):
        raise Ec2Error("InvalidCustomerOwnedIpv4PoolID.Malformed", f"The pool ID {pool} is malformed")
    return pool


@operation
def associate_subnet_cidr_block(region: Region, request: Request) -> Record:
    subnet = region.get(SUBNET, request["SubnetId"])
    if "Ipv6CidrBlock" not in request:
        raise missing("Ipv6CidrBlock")
    if cidrs.claimed_blocks(subnet, 6):
        raise Ec2Error("CidrLimitExceeded", f"The subnet '{subnet['SubnetId']}' already has an IPv6 CIDR block")
    association = _ipv6_association(region, region.get(VPC, subnet["VpcId"]), request["Ipv6CidrBlock"])
    subnet["Ipv6CidrBlockAssociationSet"].append(association)
    region.pass_through(association["Ipv6CidrBlockState"], "associating", "associated")
    return {"SubnetId": subnet["SubnetId"], "Ipv6CidrBlockAssociation": association}


@operation
def disassociate_subnet_cidr_block(region: Region, request: Request) -> Record:
    association_id = request["AssociationId"]
    for subnet in region.live(SUBNET):
        for association in subnet["Ipv6CidrBlockAssociationSet"]:
            state = association["Ipv6CidrBlockState"]
            if association["AssociationId"] != association_id or state["State"] == "disassociated":
                continue
            if state["State"] != "associated":
                raise Ec2Error("IncorrectState", f"The association {association_id} is {state['State']}")
            if subnet["AssignIpv6AddressOnCreation"] or subnet["Ipv6Native"]:
                raise Ec2Error(
                    "InvalidCidrBlock.InUse", f"The subnet {subnet['SubnetId']} assigns IPv6 addresses on creation"
                )
            region.pass_through(state, "disassociating", "disassociated")
            return {"SubnetId": subnet["SubnetId"], "Ipv6CidrBlockAssociation": association}
    raise Ec2Error(
        "InvalidSubnetCidrBlockAssociationID.NotFound",
        f"The subnet CIDR block association ID '{association_id}' does not exist",
    )
