"""Routes: one destination and one target each."""

from . import cidrs, kinds
from .errors import Ec2Error, exactly_one, invalid
from .kinds import ROUTE_TABLE
from .model import Record
from .registry import Request, operation
from .route_tables import check_same_network
from .store import Region

_MAX_ROUTES = 500
_DESTINATIONS = ("DestinationCidrBlock", "DestinationIpv6CidrBlock", "DestinationPrefixListId")
# Targets of kinds that the emulator does not keep are taken on trust.
_FOREIGN_TARGETS = ("LocalGatewayId", "CarrierGatewayId", "CoreNetworkArn", "OdbNetworkArn")
_TARGETS = {
    "GatewayId": (kinds.INTERNET_GATEWAY, "InvalidGatewayID.NotFound"),
    "EgressOnlyInternetGatewayId": (kinds.EGRESS_GATEWAY, "InvalidGatewayID.NotFound"),
    "NatGatewayId": (kinds.NAT_GATEWAY, "InvalidNatGatewayID.NotFound"),
    "TransitGatewayId": (kinds.TRANSIT_GATEWAY, "InvalidTransitGatewayID.NotFound"),
    "VpcEndpointId": (kinds.ENDPOINT, "InvalidVpcEndpointId.NotFound"),
    "VpcPeeringConnectionId": (kinds.PEERING, "InvalidVpcPeeringConnectionID.NotFound"),
    "NetworkInterfaceId": (kinds.INTERFACE, "InvalidNetworkInterfaceID.NotFound"),
    "InstanceId": (kinds.INSTANCE, "InvalidInstanceID.NotFound"),
}


def routes_to(region: Region, target_id: str, vpc_id: str | None = None) -> list[Record]:
    tables = [table for table in region[ROUTE_TABLE].values() if vpc_id in (None, table["VpcId"])]
    return [route for table in tables for route in table["Routes"] if target_id in route.values()]


def set_state(region: Region, target_id: str, state: str, vpc_id: str | None = None) -> None:
    """A route outlives its target, as a blackhole."""
    for route in routes_to(region, target_id, vpc_id):
        route["State"] = state


def _destination(request: Request) -> tuple[str, str]:
    member = exactly_one(request, _DESTINATIONS)
    if member == "DestinationPrefixListId":
        return member, request[member]
    return member, cidrs.canonical(request[member], 4 if member == "DestinationCidrBlock" else 6, member)


def _target(region: Region, table: Record, request: Request) -> Record:
    member = exactly_one(request, [*_TARGETS, *_FOREIGN_TARGETS])
    target_id = request[member]
    if member in _FOREIGN_TARGETS or (member == "GatewayId" and target_id.startswith("vgw-")):
        return {member: target_id}
    kind, not_found = _TARGETS[member]
    target = region[kind].get(target_id)
    if (
        target is None
        or target.get("_gone")
        or (member == "TransitGatewayId" and not _attached(region, table, target_id))
    ):
        raise Ec2Error(not_found, f"The {kind.tag_type} ID '{target_id}' does not exist")
    if member == "VpcPeeringConnectionId":
        sides = (target["RequesterVpcInfo"]["VpcId"], target["AccepterVpcInfo"]["VpcId"])
        check_same_network(table, table["VpcId"] if table["VpcId"] in sides else None, target_id)
        return {member: target_id, "State": "active" if target["Status"]["Code"] == "active" else "blackhole"}
    if member != "TransitGatewayId":
        check_same_network(table, target.get("VpcId") or target["_vpc"], target_id)
    if member == "EgressOnlyInternetGatewayId" and "DestinationCidrBlock" in request:
        raise invalid("An egress-only internet gateway takes only IPv6 destinations")
    if member == "VpcEndpointId":
        if target["VpcEndpointType"] != "GatewayLoadBalancer":
            raise invalid(f"The endpoint {target_id} is not a Gateway Load Balancer endpoint")
        return {"GatewayId": target_id}
    if member == "InstanceId":
        if len(target["NetworkInterfaces"]) != 1:
            raise Ec2Error("InvalidInstanceID", f"There are multiple interfaces attached to instance '{target_id}'.")
        target = target["NetworkInterfaces"][0]
    if member in ("InstanceId", "NetworkInterfaceId"):
        attachment = target.get("Attachment") or {}
        return {
            "NetworkInterfaceId": target["NetworkInterfaceId"],
            "InstanceId": attachment.get("InstanceId"),
            "InstanceOwnerId": attachment.get("InstanceOwnerId"),
        }
    return {member: target_id}


def _attached(region: Region, table: Record, gateway_id: str) -> bool:
    attachments = region.live(kinds.TRANSIT_ATTACHMENT, TransitGatewayId=gateway_id, VpcId=table["VpcId"])
    return any(attachment["State"] in ("available", "modifying") for attachment in attachments)


def _existing(table: Record, request: Request, code: str) -> Record:
    member, destination = _destination(request)
    for route in table["Routes"]:
        if route.get(member) == destination:
            if route.get("_endpoint"):
                raise invalid(
                    f"cannot change the VPC endpoint route {destination} in route table {table['RouteTableId']}"
                )
            found: Record = route
            return found
    raise Ec2Error(code, f"no route with destination {destination} in route table {table['RouteTableId']}")


@operation
def create_route(region: Region, request: Request) -> Record:
    table = region.get(ROUTE_TABLE, request["RouteTableId"])
    member, destination = _destination(request)
    target = _target(region, table, request)
    if any(route.get(member) == destination for route in table["Routes"]):
        raise Ec2Error("RouteAlreadyExists", f"The route identified by {destination} already exists.")
    if member == "DestinationPrefixListId":
        region.get_live(kinds.PREFIX_LIST, destination)
    elif not request.keys() & {"NatGatewayId", "NetworkInterfaceId", "InstanceId", "VpcEndpointId"}:
        vpc = region.get(kinds.VPC, table["VpcId"])
        if any(cidrs.contains(block, destination) for block in cidrs.blocks(vpc, 4) + cidrs.blocks(vpc, 6)):
            raise invalid(
                f"The destination CIDR block {destination} is equal to or more specific than one of "
                "this VPC's CIDR blocks. This route can target only an interface or an instance."
            )
    if sum(route["Origin"] == "CreateRoute" for route in table["Routes"]) >= _MAX_ROUTES:
        raise Ec2Error("RouteLimitExceeded", "The maximum number of routes has been reached.")
    table["Routes"].append({member: destination, "Origin": "CreateRoute", "State": "active", **target})
    return {"Return": True}


@operation
def replace_route(region: Region, request: Request) -> None:
    table = region.get(ROUTE_TABLE, request["RouteTableId"])
    route = _existing(table, request, "InvalidParameterValue")
    if request.get("LocalTarget") and route["Origin"] != "CreateRouteTable":
        raise invalid("Only the route of one of the VPC's CIDR blocks can have a local target")
    target = {"GatewayId": "local"} if request.get("LocalTarget") else _target(region, table, request)
    member, destination = _destination(request)
    table["Routes"][table["Routes"].index(route)] = {
        member: destination,
        "Origin": route["Origin"],
        "State": "active",
        **target,
    }


@operation
def delete_route(region: Region, request: Request) -> None:
    table = region.get(ROUTE_TABLE, request["RouteTableId"])
    route = _existing(table, request, "InvalidRoute.NotFound")
    if route["Origin"] == "CreateRouteTable":
        raise invalid(f"cannot remove local route {_destination(request)[1]} in route table {table['RouteTableId']}")
    table["Routes"].remove(route)
