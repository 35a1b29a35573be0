"""Mount targets, by the rules in AWS's model. Each holds an interface in EC2, which blocks deleting its subnet."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import uuid4

from emulator import ec2, schedule
from emulator.calls import AwsError, Json
from emulator.ec2 import interfaces, regions
from emulator.ec2.kinds import INTERFACE, SUBNET
from emulator.ec2.store import Region
from emulator.efs.file_systems import available, backend, find
from emulator.service import Operations, Request

operations = Operations()
_CODES = {
    "InvalidSubnetID": "SubnetNotFound",
    "InvalidGroup": "SecurityGroupNotFound",
    "InvalidIPAddress": "IpAddressInUse",
}


@operations.on("CreateMountTarget")
def _create(request: Request) -> Json:
    system, name = available(request), f"fsmt-{uuid4().hex[:17]}"
    with _network(request) as network:
        subnet = network.get(SUBNET, request["SubnetId"])
        zone, others = subnet["AvailabilityZone"], system._mount_targets
        if zone in others or any(other["VpcId"] != subnet["VpcId"] for other in others.values()):
            raise AwsError("MountTargetConflict", "The file system has a mount target in this zone, or another VPC.")
        if system.availability_zone_name not in (None, zone):
            raise AwsError("AvailabilityZonesMismatch", "The subnet is not in the file system's zone.")
        groups = interfaces.groups_or_default(network, subnet["VpcId"], request.get("SecurityGroups"))
        interface = interfaces.add_managed(
            network, name, subnet, groups, {"PrivateIpAddress": request.get("IpAddress")}
        )
    target = {member: interface[member] for member in ("SubnetId", "VpcId", "NetworkInterfaceId", "AvailabilityZoneId")}
    target |= {"MountTargetId": name, "FileSystemId": system.file_system_id, "OwnerId": request.account}
    target |= {"IpAddress": interface["PrivateIpAddress"], "AvailabilityZoneName": zone, "LifeCycleState": "creating"}
    others[zone] = backend(request).mount_targets_by_id[name] = target

    def finish() -> None:
        if target["LifeCycleState"] == "creating":
            target["LifeCycleState"] = "available"

    schedule.later(request.account, finish)
    return target


@operations.on("DescribeMountTargets")
def _describe(request: Request) -> Json:
    if ("FileSystemId" in request.input) == ("MountTargetId" in request.input):
        raise AwsError("BadRequest", "Give either a file system or a mount target.")
    targets = [_target(request)] if "MountTargetId" in request.input else find(request)._mount_targets.values()
    return {"MountTargets": list(targets)}


@operations.on("DescribeMountTargetSecurityGroups", "ModifyMountTargetSecurityGroups")
def _groups(request: Request) -> Json:
    if (target := _target(request))["LifeCycleState"] != "available":
        raise AwsError("IncorrectMountTargetState", f"The mount target is {target['LifeCycleState']}.")
    with _network(request) as network:
        interface = network.get(INTERFACE, target["NetworkInterfaceId"])
        if "SecurityGroups" in request.input:
            interface["Groups"] = interfaces.group_identifiers(network, target["VpcId"], request["SecurityGroups"])
    return {"SecurityGroups": [group["GroupId"] for group in interface["Groups"]]}


@operations.on("DeleteMountTarget")
def _delete(request: Request) -> Json:
    target, own = _target(request), backend(request)

    def finish() -> None:
        ec2.release(target["MountTargetId"], request.account, request.region)
        del own.mount_targets_by_id[target["MountTargetId"]]
        del own.file_systems_by_id[target["FileSystemId"]]._mount_targets[target["AvailabilityZoneName"]]

    if target["LifeCycleState"] != "deleting":
        target["LifeCycleState"] = "deleting"
        schedule.later(request.account, finish)
    return {}


def _target(request: Request) -> Json:
    target: Json | None = backend(request).mount_targets_by_id.get(request["MountTargetId"])
    if target is None:
        raise AwsError("MountTargetNotFound", f"Mount target '{request['MountTargetId']}' does not exist.")
    return target


@contextmanager
def _network(request: Request) -> Iterator[Region]:
    try:
        yield regions.current(request.account, request.region)
    except ec2.Ec2Error as error:
        raise AwsError(_CODES.get(error.code.partition(".")[0], "BadRequest"), str(error)) from error
