"""Elastic IP addresses."""

import ipaddress
import itertools

from . import listing
from .errors import Ec2Error, bad_combination, exactly_one, invalid_value, missing
from .kinds import ADDRESS, INSTANCE, INTERFACE, INTERNET_GATEWAY
from .model import Record, pick
from .registry import Request, creates, operation
from .store import Region, new_id

# Reserved for benchmarks, so these addresses belong to nobody.
_PUBLIC_RANGE = ipaddress.IPv4Network("198.18.0.0/15")
_allocations = itertools.count(1)


def new_public_ip() -> str:
    return str(_PUBLIC_RANGE[next(_allocations) % _PUBLIC_RANGE.num_addresses])


def bind(address: Record, interface: Record) -> None:
    address.update(
        AssociationId=new_id("eipassoc"),
        NetworkInterfaceId=interface["NetworkInterfaceId"],
        NetworkInterfaceOwnerId=interface["OwnerId"],
        PrivateIpAddress=interface["PrivateIpAddress"],
        InstanceId=(interface.get("Attachment") or {}).get("InstanceId"),
    )
    if not interface.get("Association"):
        interface["Association"] = pick(address, "AllocationId", "AssociationId", "PublicIp") | {
            "IpOwnerId": interface["OwnerId"]
        }


def unbind(region: Region, address: Record) -> None:
    interface = region[INTERFACE].get(address.get("NetworkInterfaceId", ""), {})
    if (interface.get("Association") or {}).get("AllocationId") == address["AllocationId"]:
        interface["Association"] = None
    for member in (
        "AssociationId",
        "NetworkInterfaceId",
        "NetworkInterfaceOwnerId",
        "PrivateIpAddress",
        "InstanceId",
        "_nat",
    ):
        address.pop(member, None)


@creates(ADDRESS)
def allocate_address(region: Region, request: Request) -> Record:
    if request.get("NetworkBorderGroup", region.name) != region.name:
        raise invalid_value("NetworkBorderGroup", request["NetworkBorderGroup"])
    pool = request.get("PublicIpv4Pool", "amazon")
    if pool != "amazon" and not pool.startswith("ipv4pool-"):
        raise invalid_value("PublicIpv4Pool", pool)
    if "Address" in request:
        if "PublicIpv4Pool" in request:
            raise bad_combination("Address and PublicIpv4Pool cannot both be specified")
        try:
            ipaddress.IPv4Address(request["Address"])
        except ValueError:
            raise invalid_value("Address", request["Address"]) from None
        if region.live(ADDRESS, PublicIp=request["Address"]):
            raise Ec2Error("InvalidAddress.NotFound", f"Address '{request['Address']}' is not available.")
    address = {
        "PublicIp": request.get("Address") or new_public_ip(),
        "Domain": "vpc",
        "PublicIpv4Pool": pool,
        "NetworkBorderGroup": region.name,
        **pick(request, "CustomerOwnedIpv4Pool"),
    }
    return region.add(ADDRESS, address, request)


def _by_public_ip(region: Region, public_ip: str) -> Record:
    found = region.live(ADDRESS, PublicIp=public_ip)
    if not found:
        raise Ec2Error("InvalidAddress.NotFound", f"Address '{public_ip}' not found.")
    return found[0]


@operation
def describe_addresses(region: Region, request: Request) -> Record:
    named = [_by_public_ip(region, public_ip) for public_ip in request.get("PublicIps", ())]
    return listing.reply(request, named or listing.select(region, request, ADDRESS, "AllocationIds"))


def _check_not_held_by_nat(address: Record) -> None:
    if address.get("_nat"):
        raise Ec2Error("AuthFailure", "You do not have permission to access the specified resource.")


@operation
def release_address(region: Region, request: Request) -> None:
    if exactly_one(request, ("AllocationId", "PublicIp")) == "PublicIp":
        raise invalid_value(
            "PublicIp", request["PublicIp"], "You must specify an allocation id when releasing a VPC elastic IP address"
        )
    address = region.get(ADDRESS, request["AllocationId"])
    if request.get("NetworkBorderGroup", region.name) != address["NetworkBorderGroup"]:
        raise Ec2Error("InvalidAddress.NotFound", f"Address '{address['PublicIp']}' not found.")
    _check_not_held_by_nat(address)
    if "AssociationId" in address:
        raise Ec2Error("InvalidIPAddress.InUse", f"Address {address['PublicIp']} is in use.")
    region.remove(ADDRESS, address)


@operation
def associate_address(region: Region, request: Request) -> Record:
    if "AllocationId" not in request:
        raise missing("AllocationId")
    address = region.get(ADDRESS, request["AllocationId"])
    if exactly_one(request, ("InstanceId", "NetworkInterfaceId")) == "InstanceId":
        interface = region.get_live(INSTANCE, request["InstanceId"])["NetworkInterfaces"][0]
    else:
        interface = region.get(INTERFACE, request["NetworkInterfaceId"])
    _check_not_held_by_nat(address)
    if not region.live(INTERNET_GATEWAY, _vpc=interface["VpcId"]):
        raise Ec2Error("Gateway.NotAttached", f"Network {interface['VpcId']} is not attached to any internet gateway")
    if "AssociationId" in address and request.get("AllowReassociation") is False:
        raise Ec2Error("Resource.AlreadyAssociated", f"resource {address['AllocationId']} is already associated")
    for displaced in [address, *region.live(ADDRESS, NetworkInterfaceId=interface["NetworkInterfaceId"])]:
        unbind(region, displaced)
    interface["Association"] = None
    bind(address, interface)
    return address


@operation
def disassociate_address(region: Region, request: Request) -> None:
    association_id = request.get("AssociationId", "")
    found = region.live(ADDRESS, AssociationId=association_id)
    if not found:
        raise Ec2Error("InvalidAssociationID.NotFound", f"The association ID '{association_id}' does not exist")
    _check_not_held_by_nat(found[0])
    unbind(region, found[0])
