"""Endpoint services, their permissions and their consumers' connections."""

import re

from . import batches, listing, zones
from .errors import Ec2Error, bad_combination, invalid, invalid_value
from .kinds import ENDPOINT_SERVICE
from .model import Record, pick
from .registry import Request, creates, operation
from .store import Region, new_id

_BALANCERS = ("NetworkLoadBalancerArns", "GatewayLoadBalancerArns")
_PRINCIPAL = re.compile(r"\*|arn:aws[a-z-]*:iam::\d{12}:(root|user/.+|role/.+)")


def _check(service: Record) -> None:
    if bool(service[_BALANCERS[0]]) == bool(service[_BALANCERS[1]]):
        raise Ec2Error("InvalidParameter", "A service needs either Network Load Balancers or Gateway Load Balancers")
    for arn in service[_BALANCERS[0]] + service[_BALANCERS[1]]:
        if not re.match(r"arn:aws[a-z-]*:elasticloadbalancing:", arn):
            raise Ec2Error("InvalidParameter", f"'{arn}' is not a valid load balancer ARN")
    types = service["SupportedIpAddressTypes"]
    if not types or not set(types) <= {"ipv4", "ipv6"}:
        raise invalid_value("SupportedIpAddressTypes", ",".join(types))


def _set_private_name(service: Record, name: str | None) -> None:
    proof = {"State": "pendingVerification", "Type": "TXT", "Name": new_id("_name"), "Value": new_id("vpce:value")}
    service.update(PrivateDnsName=name, PrivateDnsNameConfiguration=proof if name else {})


def _set_regions(region: Region, service: Record, names: list[str]) -> None:
    """A removed region stays listed, as `Closed`."""
    listed = {entry["Region"]: entry for entry in service["SupportedRegions"]}
    for name in names:
        entry = listed.setdefault(name, {"Region": name, "ServiceState": "Closed"})
        if entry["ServiceState"] not in ("Pending", "Available"):
            region.pass_through(entry, "Pending", "Available", "ServiceState")
    for name, entry in listed.items():
        if name not in names and entry["ServiceState"] in ("Pending", "Available"):
            region.pass_through(entry, "Deleting", "Closed", "ServiceState")
    service.update(SupportedRegions=list(listed.values()), RemoteAccessEnabled=len(names) > 1, _regions=names)


@creates(ENDPOINT_SERVICE)
def create_vpc_endpoint_service_configuration(region: Region, request: Request) -> Record:
    service_id = new_id(ENDPOINT_SERVICE.prefix)
    service = {
        "ServiceId": service_id,
        "ServiceName": f"com.amazonaws.vpce.{region.name}.{service_id}",
        "ServiceType": [{"ServiceType": "GatewayLoadBalancer" if request.get(_BALANCERS[1]) else "Interface"}],
        "AcceptanceRequired": request.get("AcceptanceRequired", True),
        "ManagesVpcEndpoints": False,
        "AvailabilityZones": [zone["ZoneName"] for zone in zones.zones_of(region.name)],
        "BaseEndpointDnsNames": [f"{service_id}.{region.name}.vpce.amazonaws.com"],
        **{member: request.get(member, []) for member in _BALANCERS},
        "SupportedIpAddressTypes": request.get("SupportedIpAddressTypes") or ["ipv4"],
        "SupportedRegions": [],
        "_principals": {},
        "_endpoints": {},
    }
    _check(service)
    _set_private_name(service, request.get("PrivateDnsName"))
    _set_regions(region, service, list(dict.fromkeys([region.name, *request.get("SupportedRegions", ())])))
    region.pass_through(service, "Pending", "Available", "ServiceState")
    return {"ServiceConfiguration": region.add(ENDPOINT_SERVICE, service, request)}


@operation
def describe_vpc_endpoint_service_configurations(region: Region, request: Request) -> Record:
    return listing.describe(region, request, ENDPOINT_SERVICE)


def _connections(service: Record) -> list[Record]:
    for consumer, _ in service["_endpoints"].values():
        consumer.settle()
    return [endpoint for _, endpoint in service["_endpoints"].values()]


def _check_unused(service: Record) -> None:
    if any(endpoint["State"] not in ("deleted", "rejected") for endpoint in _connections(service)):
        raise Ec2Error(
            "ExistingVpcEndpointConnections",
            f"Service {service['ServiceId']} has existing active VPC Endpoint connections",
        )


@operation
def modify_vpc_endpoint_service_configuration(region: Region, request: Request) -> Record:
    service = region.get(ENDPOINT_SERVICE, request["ServiceId"])
    if service["ServiceState"] != "Available":
        raise Ec2Error("IncorrectState", f"The service {request['ServiceId']} is {service['ServiceState']}")
    if request.get("RemovePrivateDnsName") and "PrivateDnsName" in request:
        raise bad_combination("PrivateDnsName and RemovePrivateDnsName cannot both be specified")
    changes = {
        member: batches.edited(service[member], request, member) for member in (*_BALANCERS, "SupportedIpAddressTypes")
    }
    regions = batches.edited(service["_regions"], request, "SupportedRegions")
    if region.name not in regions:
        raise invalid(f"The service's own region {region.name} cannot be removed")
    _check(service | changes)
    if any(request.get("Remove" + member) for member in _BALANCERS):
        _check_unused(service)
    service.update(changes | pick(request, "AcceptanceRequired"))
    _set_regions(region, service, regions)
    if request.get("RemovePrivateDnsName") or "PrivateDnsName" in request:
        _set_private_name(service, request.get("PrivateDnsName"))
    return {"Return": True}


@operation
def delete_vpc_endpoint_service_configurations(region: Region, request: Request) -> Record:
    def delete(service_id: str) -> None:
        service = region[ENDPOINT_SERVICE].get(service_id)
        if service is None:
            raise Ec2Error(
                "InvalidVpcEndpointService.NotFound", f"The Vpc Endpoint Service '{service_id}' does not exist"
            )
        _check_unused(service)
        if service["ServiceState"] != "Deleting":
            service["ServiceState"] = "Deleting"
            region.later(service, lambda: region.remove(ENDPOINT_SERVICE, service))

    return batches.each(request["ServiceIds"], delete)


@operation
def describe_vpc_endpoint_service_permissions(region: Region, request: Request) -> Record:
    return listing.reply(request, list(region.get(ENDPOINT_SERVICE, request["ServiceId"])["_principals"].values()))


def _permission(service_id: str, principal: str) -> Record:
    match = _PRINCIPAL.fullmatch(principal)
    if match is None:
        raise Ec2Error("InvalidPrincipal", f"Invalid Principal: '{principal}'")
    principal_type = {"": "All", "root": "Account", "user": "User", "role": "Role"}[(match[1] or "")[:4]]
    return {
        "Principal": principal,
        "PrincipalType": principal_type,
        "ServiceId": service_id,
        "ServicePermissionId": new_id("vpce-perm"),
        "Tags": [],
    }


@operation
def modify_vpc_endpoint_service_permissions(region: Region, request: Request) -> Record:
    service = region.get(ENDPOINT_SERVICE, request["ServiceId"])
    old = service["_principals"]
    principals = batches.edited(list(old), request, "AllowedPrincipals")
    service["_principals"] = {each: old.get(each) or _permission(request["ServiceId"], each) for each in principals}
    return {
        "ReturnValue": True,
        "AddedPrincipals": [service["_principals"][each] for each in principals if each not in old],
    }


@operation
def describe_vpc_endpoint_connections(region: Region, request: Request) -> Record:
    connections = [
        {
            **pick(service, "ServiceId", *_BALANCERS),
            **pick(endpoint, "VpcEndpointId", "CreationTimestamp", "DnsEntries", "IpAddressType"),
            "VpcEndpointOwner": endpoint["OwnerId"],
            "VpcEndpointState": endpoint["State"],
        }
        for service in region.live(ENDPOINT_SERVICE)
        for endpoint in _connections(service)
    ]
    return listing.reply(request, connections)


def _answer(region: Region, request: Request, from_states: tuple[str, ...], busy: str, final: str) -> Record:
    service = region.get(ENDPOINT_SERVICE, request["ServiceId"])
    states = {endpoint["VpcEndpointId"]: endpoint["State"] for endpoint in _connections(service)}

    def answer(endpoint_id: str) -> None:
        if endpoint_id not in states:
            raise Ec2Error("InvalidVpcEndpoint.NotFound", f"The Vpc Endpoint Id '{endpoint_id}' does not exist")
        if states[endpoint_id] not in from_states:
            raise Ec2Error("InvalidState", f"The endpoint {endpoint_id} is {states[endpoint_id]}")
        consumer, endpoint = service["_endpoints"][endpoint_id]
        consumer.pass_through(endpoint, busy, final)

    return batches.each(request["VpcEndpointIds"], answer)


@operation
def accept_vpc_endpoint_connections(region: Region, request: Request) -> Record:
    return _answer(region, request, ("pendingAcceptance", "rejected"), "pending", "available")


@operation
def reject_vpc_endpoint_connections(region: Region, request: Request) -> Record:
    return _answer(region, request, ("pendingAcceptance", "pending", "available"), "rejected", "rejected")
