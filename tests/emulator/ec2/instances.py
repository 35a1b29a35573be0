"""Instances: listing them, and their states."""

from . import filters, instance_types, interfaces, listing
from .errors import Ec2Error, bad_combination, invalid_value
from .kinds import CAPACITY_RESERVATION, INSTANCE
from .model import Record
from .registry import Request, operation
from .store import Region

_STATE_CODES = {"pending": 0, "running": 16, "shutting-down": 32, "terminated": 48, "stopping": 64, "stopped": 80}
_ALIASES = {
    "availability-zone": "Placement.AvailabilityZone",
    "availability-zone-id": "Placement.AvailabilityZoneId",
    "instance-state-code": "State.Code",
    "instance-state-name": "State.Name",
    "instance.group-id": "SecurityGroups.GroupId",
    "instance.group-name": "SecurityGroups.GroupName",
    "ip-address": "PublicIpAddress",
    "monitoring-state": "Monitoring.State",
    "network-interface.group-id": "NetworkInterfaces.Groups.GroupId",
    "network-interface.group-name": "NetworkInterfaces.Groups.GroupName",
    "placement-group-name": "Placement.GroupName",
    "reservation-id": "_reservation",
    "tenancy": "Placement.Tenancy",
}


def check_credits(instance_type: str, option: str) -> None:
    if not instance_types.is_burstable(instance_type):
        raise Ec2Error(
            "InstanceCreditSpecification.NotSupported", f"The instance type {instance_type} has no CPU credits"
        )
    if option not in ("standard", "unlimited"):
        raise Ec2Error("InvalidCpuCredits.Malformed", f"The CPU credit option '{option}' is not valid")


def check_metadata_options(options: Record) -> None:
    if not 1 <= options["HttpPutResponseHopLimit"] <= 64:
        raise invalid_value(
            "HttpPutResponseHopLimit", options["HttpPutResponseHopLimit"], "It must be between 1 and 64."
        )


def capacity_preference(region: Region, specification: Record) -> Record:
    target = specification.get("CapacityReservationTarget", {})
    if target and specification.get("CapacityReservationPreference") in ("open", "none"):
        raise bad_combination("A capacity reservation target cannot be combined with this preference")
    if "CapacityReservationId" in target:
        region.get_live(CAPACITY_RESERVATION, target["CapacityReservationId"])
    return specification or {"CapacityReservationPreference": "open"}


def refreshed(instance: Record) -> Record:
    """The instance, with the members that mirror its first interface brought up to date."""
    primary: Record = next(iter(instance["NetworkInterfaces"]), {})
    instance.update(
        SecurityGroups=primary.get("Groups", []),
        SourceDestCheck=primary.get("SourceDestCheck"),
        PublicIpAddress=(primary.get("Association") or {}).get("PublicIp"),
    )
    return instance


def in_state(region: Region, instance_id: str, *states: str) -> Record:
    instance = region.get(INSTANCE, instance_id)
    if instance["State"]["Name"] not in states:
        raise Ec2Error(
            "IncorrectInstanceState", f"The instance '{instance_id}' is not in the '{' or '.join(states)}' state."
        )
    return instance


def _enter(region: Region, instance: Record, state: str) -> None:
    instance["State"] = {"Code": _STATE_CODES[state], "Name": state}
    if state != "terminated":
        return
    for interface in instance["NetworkInterfaces"]:
        if interface["Attachment"]["DeleteOnTermination"]:
            interfaces.remove(region, interface)
        else:
            interface.update(Status="available", Attachment=None)
    instance.update(NetworkInterfaces=[], BlockDeviceMappings=[], PrivateDnsName="", _gone=True)
    instance["StateReason"] = {
        "Code": "Client.UserInitiatedShutdown",
        "Message": "Client.UserInitiatedShutdown: User initiated shutdown",
    }
    for member in ("SubnetId", "VpcId", "PrivateIpAddress", "IamInstanceProfile", "_profile_association"):
        instance.pop(member, None)
    if follow_termination := instance.pop("_terminated", None):
        follow_termination()


def move(region: Region, instance: Record, busy: str, final: str) -> None:
    _enter(region, instance, busy)
    region.later(instance, lambda: _enter(region, instance, final))


def _move_all(region: Region, instances: list[Record], busy: str, final: str) -> list[Record]:
    changes = []
    for instance in instances:
        previous = instance["State"]
        if previous["Name"] not in (busy, final):
            move(region, instance, busy, final)
        changes.append(
            {"InstanceId": instance["InstanceId"], "PreviousState": previous, "CurrentState": instance["State"]}
        )
    return changes


def _check_unprotected(instances: list[Record], attribute: str, verb: str) -> None:
    for instance in instances:
        if instance["_attributes"][attribute]:
            raise Ec2Error(
                "OperationNotPermitted",
                f"The instance '{instance['InstanceId']}' may not be {verb}. Modify its "
                f"'d{attribute[1:]}' instance attribute and try again.",
            )


@operation
def describe_instances(region: Region, request: Request) -> Record:
    selected = [refreshed(instance) for instance in listing.select(region, request, INSTANCE, "InstanceIds")]
    instances, token = listing.page(request, filters.apply(request, selected, "Instance", _ALIASES))
    reservations: dict[str, list[Record]] = {}
    for instance in instances:
        reservations.setdefault(instance["_reservation"], []).append(instance)
    return {
        "Reservations": [
            {"ReservationId": key, "OwnerId": region.account, "Groups": [], "Instances": members}
            for key, members in reservations.items()
        ],
        "NextToken": token,
    }


@operation
def terminate_instances(region: Region, request: Request) -> Record:
    instances = [region.get(INSTANCE, instance_id) for instance_id in request["InstanceIds"]]
    _check_unprotected(instances, "DisableApiTermination", "terminated")
    # Stop protection blocks this too (Cloud Custodian's recording test_ec2_stop_with_protection_enabled_ephemeral).
    _check_unprotected(instances, "DisableApiStop", "terminated")
    return {"TerminatingInstances": _move_all(region, instances, "shutting-down", "terminated")}


@operation
def stop_instances(region: Region, request: Request) -> Record:
    instances = [in_state(region, each, "running", "stopping", "stopped") for each in request["InstanceIds"]]
    _check_unprotected(instances, "DisableApiStop", "stopped")
    return {"StoppingInstances": _move_all(region, instances, "stopping", "stopped")}


@operation
def start_instances(region: Region, request: Request) -> Record:
    instances = [in_state(region, each, "stopped", "pending", "running") for each in request["InstanceIds"]]
    return {"StartingInstances": _move_all(region, instances, "pending", "running")}
