"""The refusals of zones and their VPCs that AWS's model lists, and moto lacks."""

from dataclasses import replace

from emulator.calls import AwsError, Json
from emulator.moto_bridge import moto
from emulator.route53 import records
from emulator.route53.records import backend_of
from emulator.service import Operations, Request

operations = Operations()


@operations.on("CreateHostedZone")
def _create(request: Request) -> Json:
    backend, name = backend_of(request), records.spelt(request["Name"])
    if any(zone.caller_reference == request["CallerReference"] for zone in backend.zones.values()):
        raise AwsError("HostedZoneAlreadyExists", "A hosted zone has already been created with this caller reference.")
    if request.get("HostedZoneConfig", {}).get("PrivateZone"):
        _check_vpc(request, name)
    created = moto(replace(request, input=request.input | {"Name": name}))
    records.start(backend.get_hosted_zone(created["HostedZone"]["Id"]))
    return created


@operations.on("DeleteHostedZone")
def _delete(request: Request) -> Json:
    """moto would take a delegation along."""
    if records.added_to(backend_of(request).get_hosted_zone(request["Id"])):
        raise AwsError("HostedZoneNotEmpty", "The specified hosted zone contains non-required resource record sets.")
    return moto(request)


@operations.on("AssociateVPCWithHostedZone")
def _associate(request: Request) -> Json:
    _check_vpc(request, backend_of(request).get_hosted_zone(request["HostedZoneId"]).name)
    return moto(request)


@operations.on("DisassociateVPCFromHostedZone")
def _disassociate(request: Request) -> Json:
    zone = backend_of(request).get_hosted_zone(request["HostedZoneId"])
    if all(vpc["vpc_id"] != request["VPC"].get("VPCId") for vpc in zone.vpcs):
        raise AwsError("VPCAssociationNotFound", "The specified VPC and hosted zone are not currently associated.")
    return moto(request)


def _check_vpc(request: Request, name: str) -> None:
    wanted = request.get("VPC", {})
    if not wanted.get("VPCId") or not wanted.get("VPCRegion"):
        raise AwsError("InvalidVPCId", "A private hosted zone needs a VPC's ID and region.")
    namesakes = (zone for zone in backend_of(request).zones.values() if zone.name == name)
    if any(vpc["vpc_id"] == wanted["VPCId"] for zone in namesakes for vpc in zone.vpcs):
        raise AwsError("ConflictingDomainExists", f"The VPC {wanted['VPCId']} is associated with a zone named {name}")
