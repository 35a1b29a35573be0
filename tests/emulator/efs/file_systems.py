"""File systems, their settings and their tags."""

import json
from typing import Any

from moto.efs.models import efs_backends

from emulator import clock, documents, kms, schedule
from emulator.calls import AwsError, Json
from emulator.service import Operations, Request, page

operations = Operations()


def backend(request: Request) -> Any:
    return efs_backends[request.account][request.region]


def find(request: Request, member: str = "FileSystemId") -> Any:
    found = backend(request).file_systems_by_id.get(request[member].rpartition("/")[2])
    if found is None:
        raise AwsError("FileSystemNotFound", f"File system '{request[member]}' does not exist.")
    return found


def available(request: Request, member: str = "FileSystemId") -> Any:
    if (found := find(request, member)).life_cycle_state != "available":
        raise AwsError("IncorrectFileSystemLifeCycleState", f"'{found.file_system_id}' is {found.life_cycle_state}.")
    return found


def protect(system: Any, setting: str) -> None:
    system.file_system_protection = {"ReplicationOverwriteProtection": setting}


@operations.on("CreateFileSystem")
def create(request: Request) -> Json:
    mode, amount = _throughput(request, "bursting")
    # AWS's model: every new file system is encrypted, whatever the request says.
    key = kms.key_arn(request, request.get("KmsKeyId", "alias/aws/elasticfilesystem"))
    settings = request["CreationToken"], request.get("PerformanceMode"), True, key, mode, amount
    system = backend(request).create_file_system(*settings, None, None, request.get("Tags", []))
    # moto would look the zone up in its own EC2.
    system.availability_zone_name = zone = request.get("AvailabilityZoneName")
    system._backups = "ENABLED" if request.get("Backup", bool(zone)) else None
    system.creation_time, system._replication = clock.timestamp(request.account), None
    # The user guide's "Metering": the root directory takes 2 KiB of metadata and 4 KiB of data.
    system._size_value = 6144
    protect(system, "ENABLED")
    _pass_through(request, system, "creating")
    return _view(request, system)


@operations.on("DescribeFileSystems")
def _describe(request: Request) -> Json:
    systems = {"": find(request)} if "FileSystemId" in request.input else backend(request).file_systems_by_id
    found, marker = page(systems, request.get("Marker"), request.get("MaxItems", 100), "BadRequest")
    return {"FileSystems": [_view(request, system) for system in found], "NextMarker": marker}


@operations.on("UpdateFileSystem")
def _update(request: Request) -> Json:
    system = available(request)
    system.throughput_mode, system.provisioned_throughput_in_mibps = _throughput(request, system.throughput_mode)
    _pass_through(request, system, "updating")
    return _view(request, system)


@operations.on("DeleteFileSystem")
def _delete(request: Request) -> Json:
    system, own = find(request), backend(request)
    # AWS's model: mount targets and replication go first, and the call returns while the state is `deleting`.
    if system.number_of_mount_targets or system._replication:
        raise AwsError("FileSystemInUse", f"'{system.file_system_id}' has mount targets or is replicated.")

    def finish() -> None:
        own.delete_file_system(system.file_system_id)
        for point in own.describe_access_points(None, system.file_system_id):
            own.delete_access_point(point.access_point_id)

    if system.life_cycle_state != "deleting":
        system.life_cycle_state = "deleting"
        schedule.later(request.account, finish)
    return {}


@operations.on("UpdateFileSystemProtection")
def _update_protection(request: Request) -> Json:
    system = available(request)
    if system.file_system_protection["ReplicationOverwriteProtection"] == "REPLICATING":
        raise AwsError("ReplicationAlreadyExists", f"'{system.file_system_id}' is the destination of a replication.")
    protect(system, request["ReplicationOverwriteProtection"])
    return dict(system.file_system_protection)


@operations.on("PutBackupPolicy")
def _put_backups(request: Request) -> Json:
    system, status = available(request), request["BackupPolicy"]["Status"]
    system._backups = status.replace("ABLED", "ABLING")
    schedule.later(request.account, lambda: setattr(system, "_backups", status))
    return _describe_backups(request)


@operations.on("DescribeBackupPolicy")
def _describe_backups(request: Request) -> Json:
    if (status := find(request)._backups) is None:
        raise AwsError("PolicyNotFound", "The file system has no backup policy.")
    return {"BackupPolicy": {"Status": status}}


@operations.on("PutLifecycleConfiguration")
def _put_lifecycle(request: Request) -> Json:
    # AWS's model: each policy has a single transition.
    if any(len(policy) != 1 for policy in request["LifecyclePolicies"]):
        raise AwsError("BadRequest", "One or more LifecyclePolicy objects specified are malformed.")
    available(request).lifecycle_policies = request["LifecyclePolicies"]
    return _describe_lifecycle(request)


@operations.on("DescribeLifecycleConfiguration")
def _describe_lifecycle(request: Request) -> Json:
    return {"LifecyclePolicies": find(request).lifecycle_policies}


@operations.on("PutFileSystemPolicy")
def _put_policy(request: Request) -> Json:
    """The sample in AWS's API reference comes back with the file system as each statement's resource."""
    system = available(request)
    document = documents.parse(request["Policy"], AwsError("InvalidPolicyException", "The policy is not JSON."))
    statements = document.get("Statement", [])
    for statement in statements if isinstance(statements, list) else [statements]:
        statement.setdefault("Resource", system.file_system_arn)
    system.file_system_policy = json.dumps(document, indent=2)
    return _describe_policy(request)


@operations.on("DescribeFileSystemPolicy")
def _describe_policy(request: Request) -> Json:
    name = find(request).file_system_id
    return {"FileSystemId": name, "Policy": backend(request).describe_file_system_policy(name)}


@operations.on("DeleteFileSystemPolicy")
def _delete_policy(request: Request) -> Json:
    available(request).file_system_policy = None
    return {}


@operations.on("TagResource", "UntagResource", "ListTagsForResource")
def _tags(request: Request) -> Json:
    own, name = backend(request), request["ResourceId"].rpartition("/")[2]
    _ = own.describe_access_points(name, None) if name.startswith("fsap-") else find(request, "ResourceId")
    own.tagging_service.tag_resource(name, request.get("Tags", []))
    own.untag_resource(name, request.get("TagKeys", []))
    return {"Tags": own.list_tags_for_resource(name)}


def _throughput(request: Request, held_mode: str) -> tuple[str, float | None]:
    mode, amount = request.get("ThroughputMode", held_mode), request.get("ProvisionedThroughputInMibps")
    # AWS's model: the amount is required with the provisioned mode, and valid with no other.
    if (mode == "provisioned") != (amount is not None):
        raise AwsError("BadRequest", "ProvisionedThroughputInMibps goes with the provisioned mode, and only with that.")
    return mode, amount


def _pass_through(request: Request, system: Any, state: str) -> None:
    def finish() -> None:
        if system.life_cycle_state == state:
            system.life_cycle_state = "available"

    system.life_cycle_state = state
    schedule.later(request.account, finish)


def _view(request: Request, system: Any) -> Json:
    view: Json = system.info_json()
    return view | {"SizeInBytes": view["SizeInBytes"] | {"Timestamp": clock.timestamp(request.account)}}
