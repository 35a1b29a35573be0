"""DB clusters: new, restored from a snapshot, and restored to a point in time."""

from emulator.calls import Json
from emulator.rds import databases
from emulator.rds.kinds import CLUSTER, CLUSTER_SNAPSHOT, ENDPOINT, GLOBAL_CLUSTER, bad_combination, shown
from emulator.service import Operations, Request

operations = Operations()


@operations.on("CreateDBCluster")
def _create(request: Request) -> Json:
    # A secondary cluster has the credentials of the primary.
    if not (request.get("GlobalClusterIdentifier") and GLOBAL_CLUSTER.find(request).members):
        databases.require_credentials(request)
    return _start(request, {})


@operations.on("RestoreDBClusterFromSnapshot")
def _restore(request: Request) -> Json:
    snapshot = CLUSTER_SNAPSHOT.find(request, request["SnapshotIdentifier"])
    CLUSTER_SNAPSHOT.require_available(snapshot)
    return _start(request, snapshot.source)


@operations.on("RestoreDBClusterToPointInTime")
def _restore_to_time(request: Request) -> Json:
    # AWS's model, under RestoreToTime.
    timed, latest = "RestoreToTime" in request.input, request.get("UseLatestRestorableTime", False)
    if timed == latest or (timed and request.get("RestoreType") == "copy-on-write"):
        raise bad_combination("Specify either UseLatestRestorableTime or, for a full copy, RestoreToTime.")
    source = CLUSTER.find(request, request.get("SourceDBClusterIdentifier", "(none)"))
    return _start(request, CLUSTER.view(request, source))


@operations.on("ModifyDBCluster")
def _modify(request: Request) -> Json:
    return databases.modify(request, CLUSTER)


@operations.on("EnableHttpEndpoint", "DisableHttpEndpoint")
def _http_endpoint(request: Request) -> Json:
    change = {"HttpEndpointEnabled": request.operation.startswith("Enable")}
    shown(CLUSTER.find(request, request["ResourceArn"])).update(change)
    return request.input | change


@operations.on("DeleteDBCluster")
def _delete(request: Request) -> Json:
    cluster = CLUSTER.find(request)
    if cluster.members:
        raise CLUSTER.wrong_state("Cluster cannot be deleted, it still contains DB instances.")

    def unlink() -> None:
        for each in GLOBAL_CLUSTER.held(request).values():
            each.members = [member for member in each.members if member is not cluster]
        endpoints = ENDPOINT.held(request)
        for name in [name for name, each in endpoints.items() if each.cluster is cluster]:
            del endpoints[name]

    return databases.delete(request, CLUSTER, True, unlink)


def _start(request: Request, source: Json) -> Json:
    # AWS's model: a key encrypts the copy of a cluster that was not encrypted.
    encrypted = {"StorageEncrypted": True} if source and "KmsKeyId" in request.input else {}
    cluster = databases.create(request, CLUSTER, databases.inherited(source) | encrypted | request.input)
    return CLUSTER.begin(request, cluster, "creating")
