"""EKS, written from its API model: moto has a third of the operations and none of the states."""

from emulator.calls import Json, gap
from emulator.eks import (
    access_entries,
    addons,
    capabilities,
    catalogue,
    cluster_updates,
    clusters,
    fargate,
    identity_providers,
    nodegroup_updates,
    nodegroups,
    pod_identities,
    tags,
    tokens,
    updates,
)
from emulator.eks.state import fail_next, region_of, reset, settle
from emulator.service import Request

__all__ = ["fail_next", "handle", "inventory", "reset", "settle"]

_MODULES = (
    access_entries,
    addons,
    capabilities,
    catalogue,
    cluster_updates,
    clusters,
    fargate,
    identity_providers,
    nodegroup_updates,
    nodegroups,
    pod_identities,
    tags,
    updates,
)
_OPERATIONS = {name: operation for module in _MODULES for name, operation in module.operations.items()}


def handle(request: Request) -> Json:
    operation = _OPERATIONS.get(request.operation)
    if operation is None:
        raise gap(f"eks {request.operation} is not emulated")
    tags.check(request.get("tags", {}), request.operation)
    return tokens.once(request, operation)


def inventory(account: str, region: str) -> list[str]:
    settle(account)
    return list(region_of(account, region).by_arn)
