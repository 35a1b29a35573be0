"""Asynchronous updates: one at a time for each resource, taking effect only when they succeed."""

import json
import uuid

from emulator.calls import Json
from emulator.eks.state import Action, Resource, child_of, cluster_of, in_use, listing, not_found
from emulator.service import Operations, Request

operations = Operations()

_OWNERS = {"nodegroupName": "node group", "addonName": "addon", "capabilityName": "capability"}
_UPDATABLE = ("ACTIVE", "DEGRADED", "UPDATE_FAILED")
# A cluster goes on reading ACTIVE for this share of an update, as it may on AWS.
_CLUSTER_LAG = 0.25


def refuse_during_update(resource: Resource, action: str) -> None:
    for update in resource.updates.values():
        if update["status"] == "InProgress":
            subject = f"{resource.kind} {resource.name}"
            raise in_use(f"Cannot {action} because {subject} currently has update {update['id']} in progress")


def require_idle(resource: Resource, update_type: str) -> None:
    refuse_during_update(resource, update_type)
    # ACK's controller recovers a failed add-on by an update: aws-controllers-k8s/eks-controller#166.
    if resource.status not in _UPDATABLE and (resource.kind, resource.status) != ("addon", "CREATE_FAILED"):
        raise in_use(f"Cannot {update_type} because {resource.kind} {resource.name} is in {resource.status} state")


def begin(resource: Resource, update_type: str, params: Json, apply: Action, undo: Action | None = None) -> Json:
    require_idle(resource, update_type)
    region = resource.region
    failure = region.take_failure("update")
    texts = {name: value if isinstance(value, str) else json.dumps(value) for name, value in params.items()}
    update: Json = {
        "id": str(uuid.uuid4()),
        "status": "InProgress",
        "type": update_type,
        "params": [{"type": name, "value": text} for name, text in texts.items() if params[name] is not None],
        "createdAt": region.now(),
        "errors": [],
    }
    resource.updates[update["id"]] = update

    def show() -> None:
        if update["status"] == "InProgress":
            resource.record["status"] = "UPDATING"

    def finish() -> None:
        if not resource.exists:
            return
        resource.touch()
        resource.record["status"] = "UPDATE_FAILED" if failure and resource.kind == "addon" else "ACTIVE"
        update["status"] = "Failed" if failure else "Successful"
        if failure:
            update["errors"] = [{"errorCode": failure[0], "errorMessage": failure[1], "resourceIds": [resource.name]}]
        if outcome := undo if failure else apply:
            outcome()

    if resource.parent:
        show()
    else:
        region.later(show, _CLUSTER_LAG)
    region.later(finish)
    return {"update": update}


def begin_change(resource: Resource, update_type: str, params: Json, changes: Json) -> Json:
    """An update that replaces top-level members of the record."""
    return begin(resource, update_type, params, lambda: resource.record.update(changes))


@operations.on("DescribeUpdate")
def describe_update(request: Request) -> Json:
    update = _owner(request).updates.get(request["updateId"])
    if update is None:
        raise not_found("update", request["updateId"])
    return {"update": update}


@operations.on("ListUpdates")
def list_updates(request: Request) -> Json:
    # Ordered by ID: EKS does not promise to list them by age.
    return listing(request, "updateIds", {identifier: identifier for identifier in _owner(request).updates})


def _owner(request: Request) -> Resource:
    for member, kind in _OWNERS.items():
        if request.get(member):
            return child_of(request, kind, request[member])
    return cluster_of(request)
