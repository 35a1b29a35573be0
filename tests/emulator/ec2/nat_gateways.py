"""NAT gateways. A create succeeds at first; what is wrong with it shows later, as the state `failed`."""

from . import addresses, interfaces, listing, routes, zones
from .errors import Ec2Error, bad_combination, invalid, missing
from .kinds import ADDRESS, INTERFACE, INTERNET_GATEWAY, NAT_GATEWAY, SUBNET, VPC
from .model import Record, pick
from .registry import Request, creates, operation
from .store import Region, new_id

# An Elastic IP, with the zone that it serves in a regional gateway.
Placement = tuple[Record, Record]


def _zonal_placements(region: Region, request: Request, public: bool) -> list[Placement]:
    if "SubnetId" not in request:
        raise missing("SubnetId")
    if "VpcId" in request or request.get("AvailabilityZoneAddresses"):
        raise bad_combination("VpcId and AvailabilityZoneAddresses are only for regional NAT gateways")
    if public and "AllocationId" not in request:
        raise missing("AllocationId")
    if not public and "AllocationId" in request:
        raise bad_combination("A private NAT gateway cannot have an AllocationId")
    allocation_ids = [request["AllocationId"], *request.get("SecondaryAllocationIds", ())] if public else []
    return [(region.get(ADDRESS, allocation_id), {}) for allocation_id in allocation_ids]


def _regional_placements(region: Region, request: Request) -> list[Placement]:
    if "VpcId" not in request:
        raise missing("VpcId")
    if "SubnetId" in request or "AllocationId" in request:
        raise bad_combination("SubnetId and AllocationId are only for zonal NAT gateways")
    return [
        (region.get(ADDRESS, allocation_id), zones.chosen(region, zone))
        for zone in request.get("AvailabilityZoneAddresses", ())
        for allocation_id in zone.get("AllocationIds", ())
    ]


def _take_address(region: Region, gateway: Record, address: Record, zone: Record) -> Record:
    interface = next(iter(region.live(INTERFACE, _owner=gateway["NatGatewayId"])), None)
    if interface:
        addresses.bind(address, interface)
    else:
        address["AssociationId"] = new_id("eipassoc")
    address["_nat"] = gateway["NatGatewayId"]
    entry = {
        **pick(address, "AllocationId", "AssociationId", "PublicIp", "NetworkInterfaceId"),
        **zone,
        "PrivateIp": address.get("PrivateIpAddress"),
        "IsPrimary": interface is not None and not gateway["NatGatewayAddresses"],
        "Status": "succeeded",
    }
    gateway["NatGatewayAddresses"].append(entry)
    return entry


def _check_unassociated(placements: list[Placement]) -> None:
    for address, _ in placements:
        if "AssociationId" in address:
            raise Ec2Error(
                "Resource.AlreadyAssociated", f"Elastic IP address [{address['AllocationId']}] is already associated"
            )


def _provision(region: Region, gateway: Record, placements: list[Placement], request: Request) -> None:
    if "SubnetId" in gateway:
        details = pick(request, "PrivateIpAddress") | {
            "InterfaceType": "nat_gateway",
            "Description": f"Interface for NAT Gateway {gateway['NatGatewayId']}",
        }
        interface = interfaces.add_managed(
            region, gateway["NatGatewayId"], region.get(SUBNET, gateway["SubnetId"]), [], details
        )
        if not placements:
            entry = {
                "NetworkInterfaceId": interface["NetworkInterfaceId"],
                "PrivateIp": interface["PrivateIpAddress"],
                "IsPrimary": True,
                "Status": "succeeded",
            }
            gateway["NatGatewayAddresses"].append(entry)
    _check_unassociated(placements)
    for address, zone in placements:
        _take_address(region, gateway, address, zone)


def _end(region: Region, gateway: Record, state: str) -> None:
    for address in region.live(ADDRESS, _nat=gateway["NatGatewayId"]):
        addresses.unbind(region, address)
    interfaces.release(region, gateway["NatGatewayId"])
    routes.set_state(region, gateway["NatGatewayId"], "blackhole")
    gateway.update(State=state, DeleteTime=region.now(), _gone=True)


def _finish_create(region: Region, gateway: Record, failure: Ec2Error | None) -> None:
    if gateway["ConnectivityType"] == "public" and not region.live(INTERNET_GATEWAY, _vpc=gateway["VpcId"]):
        failure = failure or Ec2Error(
            "Gateway.NotAttached", f"Network {gateway['VpcId']} has no Internet gateway attached"
        )
    if failure:
        gateway.update(FailureCode=failure.code, FailureMessage=failure.message)
        _end(region, gateway, "failed")
    else:
        gateway["State"] = "available"


@creates(NAT_GATEWAY)
def create_nat_gateway(region: Region, request: Request) -> Record:
    gateway: Record = {"State": "pending", "CreateTime": region.now(), "NatGatewayAddresses": []}
    if request.get("AvailabilityMode") == "regional":
        placements = _regional_placements(region, request)
        automatic = "disabled" if placements else "enabled"
        # AWS makes a regional gateway public whatever was asked.
        gateway.update(
            AvailabilityMode="regional",
            ConnectivityType="public",
            AutoScalingIps=automatic,
            AutoProvisionZones=automatic,
        )
        gateway["VpcId"] = region.get(VPC, request["VpcId"])["VpcId"]
    else:
        gateway.update(AvailabilityMode="zonal", ConnectivityType=request.get("ConnectivityType", "public"))
        placements = _zonal_placements(region, request, gateway["ConnectivityType"] == "public")
        gateway.update(pick(region.get(SUBNET, request["SubnetId"]), "SubnetId", "VpcId"))
    region.add(NAT_GATEWAY, gateway, request)
    failure = None
    try:
        _provision(region, gateway, placements, request)
    except Ec2Error as error:
        failure = error
        gateway["NatGatewayAddresses"] = [pick(address, "AllocationId") | zone for address, zone in placements]
    region.later(gateway, lambda: _finish_create(region, gateway, failure))
    return {"NatGateway": gateway}


@operation
def describe_nat_gateways(region: Region, request: Request) -> Record:
    return listing.describe(region, request, NAT_GATEWAY)


@operation
def delete_nat_gateway(region: Region, request: Request) -> Record:
    gateway = region.get(NAT_GATEWAY, request["NatGatewayId"])
    if gateway["State"] == "deleted":
        raise NAT_GATEWAY.not_found(request["NatGatewayId"])
    if gateway["State"] != "deleting":
        gateway["State"] = "deleting"
        region.later(gateway, lambda: _end(region, gateway, "deleted"))
    return gateway


def _available(region: Region, request: Request) -> Record:
    gateway = region.get(NAT_GATEWAY, request["NatGatewayId"])
    if gateway["State"] != "available":
        raise Ec2Error("IncorrectState", f"The NAT gateway {request['NatGatewayId']} is {gateway['State']}")
    return gateway


@operation
def associate_nat_gateway_address(region: Region, request: Request) -> Record:
    gateway = _available(region, request)
    if gateway["ConnectivityType"] == "private":
        raise invalid("A private NAT gateway cannot have Elastic IP addresses")
    regional = gateway["AvailabilityMode"] == "regional"
    if regional != ("AvailabilityZone" in request or "AvailabilityZoneId" in request):
        raise bad_combination("A zone must be given for a regional NAT gateway, and only for one")
    zone = zones.chosen(region, request) if regional else {}
    placements = [
        (region.get(ADDRESS, allocation_id), zone) for allocation_id in dict.fromkeys(request["AllocationIds"])
    ]
    _check_unassociated(placements)
    entries = [_take_address(region, gateway, address, zone) for address, _ in placements]
    for entry in entries:
        region.pass_through(entry, "associating", "succeeded", "Status")
    return {"NatGatewayId": gateway["NatGatewayId"], "NatGatewayAddresses": entries}


def _drop_later(region: Region, gateway: Record, entry: Record) -> None:
    def finish() -> None:
        gateway["NatGatewayAddresses"].remove(entry)
        for address in region.live(ADDRESS, AssociationId=entry["AssociationId"]):
            addresses.unbind(region, address)

    entry["Status"] = "disassociating"
    region.later(entry, finish)


@operation
def disassociate_nat_gateway_address(region: Region, request: Request) -> Record:
    gateway = _available(region, request)
    held = {entry.get("AssociationId"): entry for entry in gateway["NatGatewayAddresses"]}
    for association_id in request["AssociationIds"]:
        if association_id not in held:
            raise Ec2Error("InvalidAssociationID.NotFound", f"The association ID '{association_id}' does not exist")
        if held[association_id]["IsPrimary"]:
            raise Ec2Error("InvalidParameter", "The primary address of a NAT gateway cannot be disassociated")
    entries = [held[association_id] for association_id in request["AssociationIds"]]
    for entry in entries:
        _drop_later(region, gateway, entry)
    return {"NatGatewayId": gateway["NatGatewayId"], "NatGatewayAddresses": entries}
