"""Network interfaces. Whatever occupies a subnet or uses a security group does so through one."""

import ipaddress

from . import addresses, cidrs, listing, routes
from .errors import Ec2Error, exactly_one, invalid, invalid_value
from .kinds import ADDRESS, GROUP, INTERFACE, SUBNET, VPC
from .model import Record, pick
from .registry import Request, creates, operation
from .store import Region, new_id

_FIRST_HOST = 4


def group_identifiers(region: Region, vpc_id: str, group_ids: list[str]) -> list[Record]:
    groups = [region.get(GROUP, group_id) for group_id in dict.fromkeys(group_ids)]
    for group in groups:
        if group["VpcId"] != vpc_id:
            raise Ec2Error(
                "InvalidParameter", f"Security group {group['GroupId']} and {vpc_id} belong to different networks."
            )
    return [pick(group, "GroupId", "GroupName") for group in groups]


def groups_or_default(region: Region, vpc_id: str, group_ids: list[str] | None) -> list[Record]:
    return group_identifiers(region, vpc_id, group_ids or [region.get(VPC, vpc_id)["_groups"]["default"]["GroupId"]])


def free_address(subnet: Record, wanted: str | None = None) -> str | None:
    """The private address that a new interface would get; an IPv6-only subnet has none."""
    if subnet["Ipv6Native"]:
        return None
    block = cidrs.network(subnet["CidrBlock"])
    hosts = range(int(block.network_address) + _FIRST_HOST, int(block.broadcast_address))
    if wanted is None:
        for host in hosts:
            if (address := str(ipaddress.IPv4Address(host))) not in subnet["_addresses"]:
                return address
        raise Ec2Error(
            "InsufficientFreeAddressesInSubnet", f"There are not enough free addresses in subnet '{subnet['SubnetId']}'"
        )
    try:
        usable = int(ipaddress.IPv4Address(wanted)) in hosts
    except ValueError:
        usable = False
    if not usable:
        raise invalid_value("privateIpAddress", wanted, "The address does not fall within the subnet's usable range.")
    if wanted in subnet["_addresses"]:
        raise Ec2Error("InvalidIPAddress.InUse", f"Address {wanted} is in use.")
    return wanted


def add_interface(region: Region, subnet: Record, groups: list[Record], request: Record) -> Record:
    address = free_address(subnet, request.get("PrivateIpAddress"))
    name = f"ip-{address.replace('.', '-')}.{region.name}.compute.internal" if address else None
    interface_id = new_id(INTERFACE.prefix)
    interface = {
        "NetworkInterfaceId": interface_id,
        **pick(subnet, "SubnetId", "VpcId", "AvailabilityZone", "AvailabilityZoneId", "OwnerId", "Ipv6Native"),
        "Description": request.get("Description", ""),
        "InterfaceType": request.get("InterfaceType", "interface"),
        "Groups": groups,
        "MacAddress": "02:" + bytes.fromhex(interface_id[-10:]).hex(":"),
        "PrivateIpAddress": address,
        "PrivateDnsName": name,
        "PrivateIpAddresses": [{"Primary": True, "PrivateIpAddress": address, "PrivateDnsName": name}]
        if address
        else [],
        "Ipv6Addresses": request.get("Ipv6Addresses", []),
        "RequesterManaged": False,
        "SourceDestCheck": True,
        "Status": "available",
    }
    if address:
        subnet["_addresses"].add(address)
        subnet["AvailableIpAddressCount"] -= 1
    return region.add(INTERFACE, interface, request)


def add_managed(region: Region, owner: str, subnet: Record, groups: list[Record], request: Record) -> Record:
    """An interface that an AWS service keeps for `owner`, and that users cannot delete."""
    interface = add_interface(region, subnet, groups, request)
    interface.update(RequesterManaged=True, Status="in-use", _owner=owner, _implicit=True)
    return interface


def remove(region: Region, interface: Record) -> None:
    if interface["PrivateIpAddress"]:
        subnet = region.get(SUBNET, interface["SubnetId"])
        subnet["_addresses"].discard(interface["PrivateIpAddress"])
        subnet["AvailableIpAddressCount"] += 1
    for address in region.live(ADDRESS, NetworkInterfaceId=interface["NetworkInterfaceId"]):
        addresses.unbind(region, address)
    routes.set_state(region, interface["NetworkInterfaceId"], "blackhole")
    region.remove(INTERFACE, interface)


def release(region: Region, owner: str) -> None:
    for interface in region.live(INTERFACE, _owner=owner):
        remove(region, interface)


def occupy(region: Region, owner: str, subnet_ids: list[str], groups: list[Record], details: Record) -> list[str]:
    """Leave `owner` with one interface in each of these subnets and no other, and return their IDs."""
    held = {interface["SubnetId"]: interface for interface in region.live(INTERFACE, _owner=owner)}
    for subnet_id in held.keys() - set(subnet_ids):
        remove(region, held.pop(subnet_id))
    for subnet_id in subnet_ids:
        if subnet_id not in held:
            held[subnet_id] = add_managed(region, owner, region.get(SUBNET, subnet_id), groups, details)
        held[subnet_id]["Groups"] = groups
    return [interface["NetworkInterfaceId"] for interface in held.values()]


def check_one_subnet_per_zone(region: Region, vpc_id: str, subnet_ids: list[str]) -> None:
    subnets = [region.get(SUBNET, subnet_id) for subnet_id in subnet_ids]
    for subnet in subnets:
        if subnet["VpcId"] != vpc_id:
            raise invalid(f"The subnet {subnet['SubnetId']} does not belong to {vpc_id}")
    if len({subnet["AvailabilityZone"] for subnet in subnets}) < len(subnets):
        raise Ec2Error("DuplicateSubnetsInSameZone", "Found more than one subnet in the same availability zone")


@creates(INTERFACE)
def create_network_interface(region: Region, request: Request) -> Record:
    subnet = region.get(SUBNET, request["SubnetId"])
    groups = groups_or_default(region, subnet["VpcId"], request.get("Groups"))
    return {"NetworkInterface": add_interface(region, subnet, groups, request)}


@operation
def describe_network_interfaces(region: Region, request: Request) -> Record:
    aliases = {
        "group-id": "Groups.GroupId",
        "addresses.primary": "PrivateIpAddresses.Primary",
        "addresses.private-ip-address": "PrivateIpAddresses.PrivateIpAddress",
        "addresses.association.public-ip": "Association.PublicIp",
        "addresses.association.owner-id": "Association.IpOwnerId",
    }
    return listing.describe(region, request, INTERFACE, aliases)


def _own_interface(region: Region, request: Request) -> Record:
    interface = region.get(INTERFACE, request["NetworkInterfaceId"])
    if interface["RequesterManaged"]:
        raise Ec2Error("OperationNotPermitted", f"The interface {request['NetworkInterfaceId']} is managed by AWS.")
    return interface


@operation
def modify_network_interface_attribute(region: Region, request: Request) -> None:
    interface = _own_interface(region, request)
    name = exactly_one(request, ("Description", "SourceDestCheck", "Groups"))
    interface[name] = (
        group_identifiers(region, interface["VpcId"], request[name]) if name == "Groups" else request[name].get("Value")
    )


@operation
def delete_network_interface(region: Region, request: Request) -> None:
    interface = _own_interface(region, request)
    if interface["Status"] == "in-use":
        raise Ec2Error("InvalidNetworkInterface.InUse", f"Interface: [{request['NetworkInterfaceId']}] in use.")
    remove(region, interface)
