"""Internet gateways, ordinary and egress-only."""

from . import listing, route_tables, routes
from .errors import Ec2Error, in_use, invalid
from .kinds import EGRESS_GATEWAY, INTERFACE, INTERNET_GATEWAY, NAT_GATEWAY, VPC
from .model import Record
from .registry import Request, creates, operation
from .store import Region


def add_gateway(region: Region, request: Record) -> Record:
    return region.add(INTERNET_GATEWAY, {"OwnerId": region.account, "Attachments": [], "_vpc": None}, request)


def attach(gateway: Record, vpc_id: str) -> None:
    # EC2 reports `available`, which the model's enum lacks.
    gateway.update(_vpc=vpc_id, Attachments=[{"VpcId": vpc_id, "State": "available"}])


@creates(INTERNET_GATEWAY)
def create_internet_gateway(region: Region, request: Request) -> Record:
    return {"InternetGateway": add_gateway(region, request)}


@operation
def describe_internet_gateways(region: Region, request: Request) -> Record:
    return listing.describe(region, request, INTERNET_GATEWAY)


@operation
def attach_internet_gateway(region: Region, request: Request) -> None:
    gateway_id, vpc_id = request["InternetGatewayId"], request["VpcId"]
    gateway = region.get(INTERNET_GATEWAY, gateway_id)
    region.get(VPC, vpc_id)
    if gateway["_vpc"]:
        raise Ec2Error(
            "Resource.AlreadyAssociated", f"resource {gateway_id} is already attached to network {gateway['_vpc']}"
        )
    if region.live(INTERNET_GATEWAY, _vpc=vpc_id):
        raise invalid(f"Network {vpc_id} already has an internet gateway attached")
    attach(gateway, vpc_id)
    routes.set_state(region, gateway_id, "active", vpc_id)


@operation
def detach_internet_gateway(region: Region, request: Request) -> None:
    gateway_id, vpc_id = request["InternetGatewayId"], request["VpcId"]
    gateway = region.get(INTERNET_GATEWAY, gateway_id)
    if gateway["_vpc"] != vpc_id:
        raise Ec2Error("Gateway.NotAttached", f"resource {gateway_id} is not attached to network {vpc_id}")
    mapped = any(interface.get("Association") for interface in region.live(INTERFACE, VpcId=vpc_id))
    if mapped or region.live(NAT_GATEWAY, VpcId=vpc_id, ConnectivityType="public"):
        raise Ec2Error(
            "DependencyViolation",
            f"Network {vpc_id} has some mapped public address(es). Please unmap those public "
            "address(es) before detaching the gateway.",
        )
    if route_tables.associations(region, "GatewayId", gateway_id):
        raise Ec2Error("DependencyViolation", f"The gateway {gateway_id} is associated with a route table.")
    gateway.update(_vpc=None, Attachments=[])
    routes.set_state(region, gateway_id, "blackhole")


@operation
def delete_internet_gateway(region: Region, request: Request) -> None:
    gateway = region.get(INTERNET_GATEWAY, request["InternetGatewayId"])
    if gateway["_vpc"]:
        raise in_use("internetGateway", request["InternetGatewayId"])
    region.remove(INTERNET_GATEWAY, gateway)


@creates(EGRESS_GATEWAY)
def create_egress_only_internet_gateway(region: Region, request: Request) -> Record:
    vpc_id = region.get(VPC, request["VpcId"])["VpcId"]
    if region.live(EGRESS_GATEWAY, _vpc=vpc_id):
        raise Ec2Error("ResourceLimitExceeded", f"Network {vpc_id} already has an egress-only internet gateway")
    gateway = {"Attachments": [{"VpcId": vpc_id, "State": "attached"}], "_vpc": vpc_id}
    return {"EgressOnlyInternetGateway": region.add(EGRESS_GATEWAY, gateway, request)}


@operation
def describe_egress_only_internet_gateways(region: Region, request: Request) -> Record:
    return listing.reply(
        request, listing.select(region, request, EGRESS_GATEWAY, "EgressOnlyInternetGatewayIds", lenient=True)
    )


@operation
def delete_egress_only_internet_gateway(region: Region, request: Request) -> Record:
    region.remove(EGRESS_GATEWAY, region.get(EGRESS_GATEWAY, request["EgressOnlyInternetGatewayId"]))
    routes.set_state(region, request["EgressOnlyInternetGatewayId"], "blackhole")
    return {"ReturnCode": True}
