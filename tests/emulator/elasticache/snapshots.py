"""Snapshots. AWS's model wants the source available, and has none for Memcached."""

from dataclasses import replace

from emulator.calls import AwsError, Json
from emulator.elasticache.kinds import CLUSTER, GROUP, SERVERLESS_SNAPSHOT, SNAPSHOT, Kind, bad_combination, picked
from emulator.service import Operations, Request

operations = Operations()

_COPIED = ("CacheNodeType", "CacheSubnetGroupName", "Engine", "EngineVersion", "SnapshotRetentionLimit")


def take_final(request: Request, source: Json, kind: Kind) -> None:
    if name := request.get("FinalSnapshotIdentifier"):
        _take(replace(request, input={SNAPSHOT.identifier: name}), source, kind)[SNAPSHOT.name]["is_final"] = True


def _take(request: Request, source: Json, kind: Kind) -> Json:
    if source["Engine"] == "memcached":
        raise AwsError("SnapshotFeatureNotSupportedFault", "Snapshots are not supported for Memcached.")
    values = picked(source, kind.identifier, *_COPIED) | picked(request.input, SNAPSHOT.identifier, "KmsKeyId")
    return SNAPSHOT.begin(request, SNAPSHOT.add(request, values | {"SnapshotSource": "manual"}), "creating")


@operations.on("CreateSnapshot")
def _create(request: Request) -> Json:
    kinds = [kind for kind in (CLUSTER, GROUP) if request.get(kind.identifier)]
    if len(kinds) != 1:
        raise bad_combination("Exactly one of CacheClusterId and ReplicationGroupId is needed.")
    source = kinds[0].find_ready(request)
    return _take(request, source.get("settings", {}) | source, kinds[0])


@operations.on("CopySnapshot")
def _copy(request: Request) -> Json:
    source = SNAPSHOT.find_ready(request, request["SourceSnapshotName"])
    named = replace(request, input=request.input | {SNAPSHOT.identifier: request["TargetSnapshotName"]})
    return _take(named, source, GROUP if GROUP.identifier in source else CLUSTER)


@operations.on("DeleteSnapshot", "DeleteServerlessCacheSnapshot")
def _delete(request: Request) -> Json:
    kind = SERVERLESS_SNAPSHOT if "Serverless" in request.operation else SNAPSHOT
    return kind.delete(request, kind.find_ready(request))
