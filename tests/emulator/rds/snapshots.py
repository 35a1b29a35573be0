"""Snapshots are moto's, but take time. AWS's model wants the source available, and the snapshot too for a delete."""

from dataclasses import replace

from emulator.calls import Json
from emulator.moto_bridge import moto
from emulator.rds.kinds import CLUSTER, CLUSTER_SNAPSHOT, INSTANCE, SNAPSHOT, Kind, shown
from emulator.service import Operations, Request

operations = Operations()


def take(request: Request, source_kind: Kind, name: str, is_final: bool = False) -> Json:
    kind, source = SNAPSHOT if source_kind is INSTANCE else CLUSTER_SNAPSHOT, source_kind.find(request)
    values = {source_kind.identifier: source.resource_id, kind.identifier: name, "Tags": request.get("Tags")}
    request = replace(request, operation=f"Create{kind.name}", input=values)
    kind.require_free(request)
    source_kind.require_available(source)
    moto(request)
    snapshot = kind.find(request)
    snapshot.source, snapshot.is_final = source_kind.view(request, source), is_final
    return kind.begin(request, snapshot, "creating")


@operations.on("CreateDBSnapshot")
def _create(request: Request) -> Json:
    return take(request, INSTANCE, request[SNAPSHOT.identifier])


@operations.on("CreateDBClusterSnapshot")
def _create_for_cluster(request: Request) -> Json:
    return take(request, CLUSTER, request[CLUSTER_SNAPSHOT.identifier])


@operations.on("ModifyDBSnapshot")
def _modify(request: Request) -> Json:
    snapshot = SNAPSHOT.find(request)
    SNAPSHOT.require_available(snapshot)
    shown(snapshot).update(request.input)
    return SNAPSHOT.reply(request, snapshot)


@operations.on("DeleteDBSnapshot", "DeleteDBClusterSnapshot")
def _delete(request: Request) -> Json:
    kind = CLUSTER_SNAPSHOT if "Cluster" in request.operation else SNAPSHOT
    kind.require_available(kind.find(request))
    return kind.delete(request, kind.find(request))
