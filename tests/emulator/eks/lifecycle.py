"""Slow creation and deletion."""

from emulator.calls import Json
from emulator.eks.state import Failure, Resource, in_use
from emulator.eks.updates import refuse_during_update


def begin_creating(resource: Resource, once_active: Json | None = None) -> None:
    """`once_active` holds the members that are absent until the resource is up."""
    failure = resource.region.take_failure("create")
    resource.record |= {"status": "CREATING", "health": {"issues": []}}

    def finish() -> None:
        if resource.status != "CREATING":
            return
        if failure:
            _fail(resource, "CREATE_FAILED" if resource.parent else "FAILED", failure)
        else:
            resource.record |= {"status": "ACTIVE"} | (once_active or {})

    resource.region.later(finish)


def begin_deleting(resource: Resource) -> None:
    """A repeated delete changes nothing."""
    if resource.status == "DELETING":
        return
    refuse_during_update(resource, "delete")
    # A cluster has no state for a failed deletion.
    failure = resource.region.take_failure("delete") if resource.parent else None
    resource.record["status"] = "DELETING"
    resource.region.later(lambda: _fail(resource, "DELETE_FAILED", failure) if failure else resource.remove())


def refuse_duplicate(cluster: Resource, kind: str, name: str) -> None:
    if name in cluster.children[kind]:
        raise in_use(f"{kind.capitalize()} already exists with name {name} and cluster name {cluster.name}")


def _fail(resource: Resource, status: str, failure: Failure) -> None:
    issue = {"code": failure[0], "message": failure[1], "resourceIds": [resource.name]}
    resource.record |= {"status": status, "health": {"issues": [issue]}}
