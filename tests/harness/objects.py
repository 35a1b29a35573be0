"""Building and reading Kubernetes objects, as plain dictionaries."""

from functools import cache
from typing import Any

from .project import crds

Object = dict[str, Any]


@cache
def _api_versions() -> list[tuple[str, str]]:
    specs = [crd["spec"] for crd in crds()]
    return [(spec["names"]["kind"], f"{spec['group']}/{spec['versions'][0]['name']}") for spec in specs]


def manifest(kind: str, name: str, spec: Object, **metadata: object) -> Object:
    """An object of one of our kinds. Write `iam/Policy` where two services have a kind of that name."""
    service, _, kind = kind.rpartition("/")
    found = [api for known, api in _api_versions() if known == kind and (not service or api.startswith(f"{service}."))]
    if len(found) != 1:
        raise LookupError(f"{len(found)} CRDs in crds/ define {kind}")
    return {"apiVersion": found[0], "kind": kind, "metadata": {"name": name, **metadata}, "spec": spec}


def ref(target: Object | str) -> Object:
    """The value of a `...Ref` field."""
    return {"from": {"name": target if isinstance(target, str) else target["metadata"]["name"]}}


def title(obj: Object) -> str:
    return f"{obj['kind']}/{obj['metadata']['name']}"


def aws_id(live: Object) -> str:
    """The resource as the emulator's inventory lists it: by ID in EC2, and by ARN elsewhere."""
    status = live["status"]
    if live["apiVersion"].startswith("ec2."):
        return str(next(value for key, value in status.items() if key.lower() in ("id", f"{live['kind'].lower()}id")))
    return str(status["ackResourceMetadata"]["arn"])


def conditions(obj: Object | None) -> list[Object]:
    return ((obj or {}).get("status") or {}).get("conditions") or []


def condition(obj: Object | None, type_: str) -> Object:
    """The condition of that type, or an empty dictionary."""
    return next((entry for entry in conditions(obj) if entry["type"] == type_), {})


def is_current(obj: Object | None) -> bool:
    """Whether status describes the latest spec. Under CRDs without `observedGeneration` there is no telling."""
    if obj is None:
        return False
    generation = obj["metadata"]["generation"]
    return bool(obj.get("status", {}).get("observedGeneration", generation) == generation)


def is_ready(obj: Object | None) -> bool:
    return is_current(obj) and condition(obj, "Ready").get("status") == "True"


def explain(obj: Object | None) -> str:
    """The conditions, one to a line."""
    return "\n".join(
        f"{entry['type']}={entry['status']} [{entry.get('reason', '')}] {entry.get('message', '')}"
        for entry in conditions(obj)
    )
