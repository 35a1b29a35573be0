"""RDS is moto's, with slow states, AWS's refusals, the members that moto drops, and the emulator's own subnets."""

import re
from dataclasses import replace

from moto.rds.models import DBCluster, DBInstance, rds_backends

from emulator import secretsmanager  # noqa: F401  Once loaded, it resets the secrets that moto makes for passwords.
from emulator.calls import Json, gap
from emulator.moto_bridge import forget, moto
from emulator.rds import (
    clusters,
    endpoints,
    global_clusters,
    instances,
    kinds,
    parameters,
    proxies,
    snapshots,
    subnet_groups,
)
from emulator.service import Operation, Request

_MODULES = (clusters, endpoints, global_clusters, instances, kinds, parameters, proxies, snapshots, subnet_groups)
_OPERATIONS: dict[str, Operation] = {name: each for module in _MODULES for name, each in module.operations.items()}
# AWS's model says of each of these that it is stored as a lowercase string.
_LOWER_CASE = re.compile(r"\w+Identifier|DB\w+GroupName|Preferred\w+Window")

# Automated snapshots are left out: moto names them by the minute, so a database made twice in one would be refused.
for _model in (DBCluster, DBInstance):
    _model.save_automated_backup = lambda self: None  # type: ignore[method-assign]


def handle(request: Request) -> Json:
    if any(name.startswith("New") for name in request.input):
        raise gap("rds renames are not emulated")
    lowered = {name: value.lower() for name, value in request.input.items() if _LOWER_CASE.fullmatch(name)}
    return _OPERATIONS.get(request.operation, moto)(replace(request, input=request.input | lowered))


def reset(account: str | None) -> None:
    forget(rds_backends, account)


def inventory(account: str, region: str) -> list[str]:
    """A final snapshot is meant to outlive its database, so it does not count as left behind."""
    request = Request("rds", "", {}, account, region)
    held = (each for kind in kinds.ALL for name, each in kind.held(request).items() if not name.startswith("default."))
    return [each.arn for each in held if not getattr(each, "is_final", False)]
