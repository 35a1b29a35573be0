"""Clusters that stand alone. The rules are from the text of each member in AWS's model."""

from emulator import clock
from emulator.calls import Json, gap
from emulator.elasticache import nodes, snapshots
from emulator.elasticache.kinds import CLUSTER, bad_combination, bad_value
from emulator.service import Operations, Request

operations = Operations()


@operations.on("CreateCacheCluster")
def _create(request: Request) -> Json:
    if request.get("ReplicationGroupId"):
        raise gap("elasticache clusters that join a replication group are not emulated")
    settings, count = nodes.first_settings(request), request.get("NumCacheNodes", 1)
    cluster = CLUSTER.made_by_moto(request) | settings
    cluster["CacheClusterCreateTime"] = clock.timestamp(request.account)
    cluster["port"] = request.get("Port", 11211 if cluster["Engine"] == "memcached" else 6379)
    zones = request.get("PreferredAvailabilityZones", [request.get("PreferredAvailabilityZone")] * count)
    cluster |= _with_nodes(request, cluster, [], zones, count)
    return CLUSTER.begin(request, CLUSTER.add(request, cluster), "creating")


@operations.on("ModifyCacheCluster")
def _modify(request: Request) -> Json:
    cluster = CLUSTER.find_ready(request)
    values, held = nodes.changes(request, cluster), cluster["CacheNodes"]
    count, removed = request.get("NumCacheNodes", len(held)), request.get("CacheNodeIdsToRemove", [])
    kept = [node for node in held if node["CacheNodeId"] not in removed]
    if len(kept) != min(count, len(held)):
        raise bad_value("CacheNodeIdsToRemove must name as many nodes as are to be removed.")
    if count != len(held):
        if "CacheNodeType" in values:
            raise bad_combination("The node type and the number of nodes cannot be changed together.")
        zones = request.get("NewAvailabilityZones", [None] * (count - len(kept)))
        values |= _with_nodes(request, cluster, kept, zones, count)
    due = nodes.defer(request, cluster, values)
    return CLUSTER.begin(request, cluster, "modifying", lambda: cluster.update(due))


@operations.on("DeleteCacheCluster")
def _delete(request: Request) -> Json:
    cluster = CLUSTER.find_ready(request)
    if cluster.get("ReplicationGroupId"):
        raise gap("elasticache deletes of a replication group's member are not emulated")
    snapshots.take_final(request, cluster, CLUSTER)
    return CLUSTER.delete(request, cluster)


def _with_nodes(request: Request, cluster: Json, kept: list[Json], zones: list[str | None], count: int) -> Json:
    if len(kept) + len(zones) != count:
        raise bad_combination("The number of Availability Zones must match the number of new nodes.")
    first = max((int(node["CacheNodeId"]) for node in kept), default=0) + 1
    endpoint = {"Address": f"{cluster['CacheClusterId']}.cache.example", "Port": cluster["port"]}
    held = kept + [
        {"CacheNodeId": f"{number:04}", "CustomerAvailabilityZone": zone or f"{request.region}a", "Endpoint": endpoint}
        for number, zone in enumerate(zones, first)
    ]
    used = {node["CustomerAvailabilityZone"] for node in held}
    return {
        "CacheNodes": held,
        "NumCacheNodes": count,
        "PreferredAvailabilityZone": "Multiple" if len(used) > 1 else min(used),
    }
