"""EFS is moto's, with states, updates and replication. Mount targets are ours, since they lie in our own EC2."""

from moto.efs.exceptions import EFSError
from moto.efs.models import efs_backends

from emulator.calls import AwsError, Json, gap
from emulator.efs import access_points, file_systems, mount_targets, replication
from emulator.moto_bridge import forget
from emulator.service import Request

_operations = access_points.operations | file_systems.operations | mount_targets.operations | replication.operations


def handle(request: Request) -> Json:
    if request.operation not in _operations:
        raise gap(f"efs {request.operation} is not emulated")
    try:
        return _operations[request.operation](request)
    except EFSError as error:
        raise AwsError(error.error_type, error.message) from error


def reset(account: str | None) -> None:
    forget(efs_backends, account)


def inventory(account: str, region: str) -> list[str]:
    backend = efs_backends[account][region]
    return [*backend.file_systems_by_id, *backend.mount_targets_by_id, *backend.access_points]
