"""ElastiCache. moto makes users, clusters and replication groups, but can hardly change them, and lacks other kinds."""

import re
from dataclasses import replace
from typing import Any

from moto.elasticache.models import elasticache_backends

from emulator.calls import Json, gap
from emulator.elasticache import clusters, kinds, replication_groups, serverless, settings, snapshots, users
from emulator.moto_bridge import forget
from emulator.service import Operation, Request

_MODULES = (clusters, kinds, replication_groups, serverless, settings, snapshots, users)
_OPERATIONS: dict[str, Operation] = {name: each for module in _MODULES for name, each in module.operations.items()}
# AWS's model says of identifiers that they are stored as lowercase strings.
_LOWER_CASE = re.compile(r"\w*(Cluster|Group|User)Ids?(To\w+)?|\w+(Group|Cache|Snapshot)Name|SnapshotName|Engine")


def handle(request: Request) -> Json:
    if request.operation not in _OPERATIONS:
        raise gap(f"elasticache {request.operation} is not emulated")
    lowered = {name: _lower(value) for name, value in request.input.items() if _LOWER_CASE.fullmatch(name)}
    return _OPERATIONS[request.operation](replace(request, input=request.input | lowered))


def reset(account: str | None) -> None:
    forget(elasticache_backends, account)


def inventory(account: str, region: str) -> list[str]:
    """A final snapshot is meant to outlive its cache, so it does not count as left behind."""
    request = Request("elasticache", "", {}, account, region)
    return [each["ARN"] for kind in kinds.ALL for each in kind.held(request).values() if not each.get("is_final")]


def _lower(value: Any) -> Any:
    return [each.lower() for each in value] if isinstance(value, list) else value.lower()
