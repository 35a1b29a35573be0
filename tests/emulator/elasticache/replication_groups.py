"""Replication groups and their members. The rules are from the text of each operation in AWS's model."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace

from emulator import clock
from emulator.calls import AwsError, Json, gap
from emulator.elasticache import nodes, snapshots
from emulator.elasticache.kinds import CLUSTER, GROUP, USER_GROUP, bad_combination, bad_value, picked
from emulator.service import Operations, Request

operations = Operations()

_SWITCHES = {"AutomaticFailoverEnabled": "AutomaticFailover", "MultiAZEnabled": "MultiAZ"}
_OF_MEMBERS = (
    "CacheNodeType",
    "Engine",
    "IpDiscovery",
    "LogDeliveryConfigurations",
    "SnapshotRetentionLimit",
    "SnapshotWindow",
)


@operations.on("CreateReplicationGroup")
def _create(request: Request) -> Json:
    if request.get("PrimaryClusterId"):
        raise gap("elasticache replication groups around an existing cluster are not emulated")
    settings, listed = nodes.first_settings(request), request.get("NodeGroupConfiguration", [])
    for name in request.get("UserGroupIds", []):
        USER_GROUP.find_ready(request, name)
    # moto wants to be told the mode, which AWS tells from the shards and the parameter group.
    count = request.get("NumNodeGroups", len(listed) or 1)
    is_sharded = count > 1 or request.get("CacheParameterGroupName", "").endswith(".cluster.on")
    for_moto = request.input | {"NumNodeGroups": count, "ClusterMode": "enabled" if is_sharded else "disabled"}
    group: Json = GROUP.made_by_moto(replace(request, input=for_moto)) | {
        "settings": settings,
        "GlobalReplicationGroupInfo": {},
    }
    group |= picked(request.input, "Durability") | {"ReplicationGroupCreateTime": clock.timestamp(request.account)}
    if group["TransitEncryptionEnabled"]:
        group["TransitEncryptionMode"] = "required"
    if is_sharded:
        group["AutomaticFailover"] = "enabled"
    _check_failover(group, group["NodeGroups"])
    _show(request, GROUP.add(request, group))
    return GROUP.begin(request, group, "creating")


@operations.on("ModifyReplicationGroup")
def _modify(request: Request) -> Json:
    group = GROUP.find_ready(request)
    values = nodes.changes(request, group["settings"])
    own = (
        picked(request.input, "Durability", "SnapshottingClusterId")
        | _encryption(request, group)
        | _access(request, group)
    )
    own |= {
        shown: "enabled" if request[name] else "disabled" for name, shown in _SWITCHES.items() if name in request.input
    }
    if "ReplicationGroupDescription" in request.input:
        own["Description"] = request["ReplicationGroupDescription"]
    _check_failover(group | own, group["NodeGroups"])
    if request.get("SnapshotRetentionLimit") and not (
        group["ClusterEnabled"] or (group | own).get("SnapshottingClusterId")
    ):
        raise bad_combination("Must specify a snapshotting cluster to turn on backups.")
    if primary := request.get("PrimaryClusterId"):
        if group["MultiAZ"] == "enabled" or primary not in group["MemberClusters"]:
            raise bad_value(f"{primary} cannot be promoted.")
        for node in group["NodeGroups"][0]["NodeGroupMembers"]:
            node["CurrentRole"] = "primary" if node["CacheClusterId"] == primary else "replica"
    due = nodes.defer(request, group["settings"], values)
    _show(request, group)

    def finish() -> None:
        group["settings"].update(due)
        group.update(own)

    return _change(request, group, finish)


@operations.on("ModifyReplicationGroupShardConfiguration")
def _reshard(request: Request) -> Json:
    group, count = GROUP.find_ready(request), request["NodeGroupCount"]
    shards = deepcopy(group["NodeGroups"])
    if not group["ClusterEnabled"] or count == len(shards):
        raise bad_value("The number of node groups can only be changed, and only in cluster mode.")
    if count < len(shards):
        shards = [shard for shard in shards if shard["NodeGroupId"] in request.get("NodeGroupsToRetain", [])]
        if len(shards) != count:
            raise bad_value("NodeGroupsToRetain must name the node groups that stay.")
    asked = iter(request.get("ReshardingConfiguration", []))
    while len(shards) < count:
        place: Json = next(asked, {})
        name = place.get("NodeGroupId", f"{max(int(shard['NodeGroupId']) for shard in shards) + 1:04}")
        shard = {"NodeGroupId": name, "Status": "available", "NodeGroupMembers": []}
        shards.append(_resized(request, group, shard, len(shards[0]["NodeGroupMembers"]), place))
    return _change(request, group, lambda: group.update(NodeGroups=shards))


@operations.on("IncreaseReplicaCount", "DecreaseReplicaCount")
def _change_replicas(request: Request) -> Json:
    group, listed = GROUP.find_ready(request), request.get("ReplicaConfiguration", [])
    if bool(listed) == ("NewReplicaCount" in request.input):
        raise bad_combination("Exactly one of NewReplicaCount and ReplicaConfiguration is needed.")
    shards, by_id = deepcopy(group["NodeGroups"]), {each["NodeGroupId"]: each for each in listed}
    for shard in shards:
        if asked := by_id.get(shard["NodeGroupId"]) if listed else request.input:
            step = asked["NewReplicaCount"] + 1 - len(shard["NodeGroupMembers"])
            if step == 0 or (step > 0) != request.operation.startswith("Increase"):
                raise AwsError("NoOperationFault", "The requested replica count is not a change in this direction.")
            _resized(request, group, shard, asked["NewReplicaCount"] + 1, asked)
    _check_failover(group, shards)
    return _change(request, group, lambda: group.update(NodeGroups=shards))


@operations.on("ListAllowedNodeTypeModifications")
def _allowed(request: Request) -> Json:
    GROUP.find(request)
    return {"ScaleUpModifications": ["cache.r7g.large"], "ScaleDownModifications": []}


@operations.on("DeleteReplicationGroup")
def _delete(request: Request) -> Json:
    group = GROUP.find_ready(request)
    snapshots.take_final(request, group["settings"] | group, GROUP)
    return GROUP.delete(request, group, lambda: _show(request, group | {"NodeGroups": []}))


def _change(request: Request, group: Json, finish: Callable[[], None]) -> Json:
    def end() -> None:
        finish()
        _show(request, group)

    return GROUP.begin(request, group, "modifying", end)


def _show(request: Request, group: Json) -> None:
    """Brings the member clusters into line with the group."""
    name, settings = group[GROUP.identifier], group["settings"]
    members = [node["CacheClusterId"] for shard in group["NodeGroups"] for node in shard["NodeGroupMembers"]]
    group.update(picked(settings, *_OF_MEMBERS), MemberClusters=members)
    for old in CLUSTER.where(request, GROUP.identifier, name):
        del CLUSTER.held(request)[old[CLUSTER.identifier]]
    for member in members:
        shown = {CLUSTER.identifier: member, CLUSTER.status: CLUSTER.ready, GROUP.identifier: name}
        CLUSTER.add(request, settings | shown)["tags"] = group["tags"]


def _resized(request: Request, group: Json, shard: Json, size: int, asked: Json) -> Json:
    zones, members = asked.get("PreferredAvailabilityZones", [f"{request.region}a"] * size), shard["NodeGroupMembers"]
    if len(zones) != size:
        raise bad_value("PreferredAvailabilityZones must name a zone for each node.")
    stem = group[GROUP.identifier] + (f"-{shard['NodeGroupId']}" if group["ClusterEnabled"] else "")
    members.sort(key=lambda node: node.get("CurrentRole") != "primary")
    last = max((int(node["CacheClusterId"][-3:]) for node in members), default=0)
    for number, zone in enumerate(zones[len(members) :], last + 1):
        role = None if group["ClusterEnabled"] else "replica"
        members.append(
            {"CacheClusterId": f"{stem}-{number:03}", "PreferredAvailabilityZone": zone, "CurrentRole": role}
        )
    del members[size:]
    return shard


def _check_failover(group: Json, shards: list[Json]) -> None:
    has_failover = group["AutomaticFailover"] == "enabled"
    if group["MultiAZ"] == "enabled" and not has_failover:
        raise bad_combination("Multi-AZ needs automatic failover.")
    needs_replica = group["MultiAZ"] == "enabled" or (has_failover and not group["ClusterEnabled"])
    if needs_replica and any(len(shard["NodeGroupMembers"]) < 2 for shard in shards):
        raise bad_combination("Automatic failover needs at least one replica.")


def _encryption(request: Request, group: Json) -> Json:
    enabled, mode = request.get("TransitEncryptionEnabled"), request.get("TransitEncryptionMode")
    if enabled is not None and (mode if enabled else group.get("TransitEncryptionMode")) != "preferred":
        raise bad_combination("Encryption in transit is turned on and off only in the mode preferred.")
    off: Json = {"TransitEncryptionMode": None} if enabled is False else {}
    return picked(request.input, "TransitEncryptionEnabled", "TransitEncryptionMode") | off


def _access(request: Request, group: Json) -> Json:
    added, removed = request.get("UserGroupIdsToAdd", []), request.get("UserGroupIdsToRemove", [])
    for name in added:
        USER_GROUP.find_ready(request, name)
    has_token = group["AuthTokenEnabled"] and request.get("AuthTokenUpdateStrategy") != "DELETE"
    if added and (has_token or not group["TransitEncryptionEnabled"]):
        raise bad_combination("User groups need encryption in transit, and no AUTH token.")
    kept = [name for name in group.get("UserGroupIds", []) if name not in removed]
    return {"UserGroupIds": kept + added, "AuthTokenEnabled": has_token}
