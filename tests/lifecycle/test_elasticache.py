"""What is special to ElastiCache's kinds."""

import json
from dataclasses import replace

from e2e.test_takeover import leave_as_ack
from harness import crds, eventually
from lifecycle.cases import descriptions

FIRST, SECOND = "first-Passw0rd-8c1f", "second-Passw0rd-77ab"
TOKEN = {"authToken": {"name": "login", "key": "token"}}
AT_ONCE = {"ApplyImmediately": True}


def login(token):
    return {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "login"}, "stringData": {"token": token}}


def accepted(stage, since=0):
    return [call for call in stage.writes(since) if not call.error_code]


def sent(stage, member, since=0):
    return [call.parameters[member] for call in accepted(stage, since) if member in call.parameters]


def by_hand(call="modify_replication_group", **members):
    return {"call": call, "with": {"ReplicationGroupId": "baskets"} | members}


def test_what_aws_raised_stays_and_a_pending_value_is_not_sent_again(prepare, stage):
    group = prepare("elasticache-ReplicationGroup", {"numNodeGroups": 2})
    group.create()
    group.interfere([by_hand(EngineVersion="8.0", **AT_ONCE)])
    group.interfere([by_hand("modify_replication_group_shard_configuration", NodeGroupCount=3, **AT_ONCE)])
    group.interfere([by_hand("increase_replica_count", NewReplicaCount=2, **AT_ONCE)])
    group.interfere([by_hand(CacheNodeType="cache.r7g.large")])
    mark = stage.mark()
    group.patch({"cacheNodeType": "cache.r7g.large"})
    group.reports("spec.cacheNodeType is pending")
    group.interfere([by_hand(**AT_ONCE)])
    group.settle({"member.EngineVersion": "8.0.6", "length(group.MemberClusters)": 9})
    assert stage.operations(mark) == []
    assert group.live["status"]["allowedScaleUpModifications"] == ["cache.r7g.large"]
    assert group.live["status"]["events"][0]["sourceIdentifier"] == "baskets"


def test_scaling_goes_one_call_at_a_time_and_never_through_less_memory(prepare, stage):
    group = prepare("elasticache-ReplicationGroup", {"numNodeGroups": 2})
    group.create()
    mark, reshard, modify = stage.mark(), "ModifyReplicationGroupShardConfiguration", "ModifyReplicationGroup"
    wider = {"numNodeGroups": 3, "cacheNodeType": "cache.t4g.nano", "replicasPerNodeGroup": 2}
    assert group.edit(wider, {"length(group.MemberClusters)": 9}) == [reshard, modify, "IncreaseReplicaCount"]
    taller = {"numNodeGroups": 1, "cacheNodeType": "cache.r7g.large"}
    assert group.edit(taller, {"length(group.MemberClusters)": 3}) == [modify, reshard]
    assert accepted(stage, mark) == stage.writes(mark)

    group.patch({"nodeGroupConfiguration": [{"nodeGroupID": "0001"}, {"nodeGroupID": "0002"}]})
    group.reports("as many entries as spec.numNodeGroups")


def test_a_token_rotates_once_and_shows_nowhere(prepare, stage, kube):
    kube.apply(login(FIRST))
    group = prepare("elasticache-ReplicationGroup", TOKEN)
    group.create()
    kube.apply(login(SECOND))
    eventually(lambda: SECOND in sent(stage, "AuthToken"), "the new token")
    group.edit({"description": "Baskets"}, {"group.Description": "Baskets"})
    assert (sent(stage, "AuthToken"), sent(stage, "AuthTokenUpdateStrategy")) == ([FIRST, SECOND], ["ROTATE"])
    shown = json.dumps(group.live) + stage.controllers["elasticache"].log()
    assert FIRST not in shown and SECOND not in shown


def test_a_user_is_ready_again_after_a_rotation_that_changes_no_status(prepare, stage, kube):
    kube.apply(login(FIRST))
    user = prepare("elasticache-User", {"authenticationMode": None, "passwords": [TOKEN["authToken"]]})
    user.apply()
    user.settle({"user.Authentication.PasswordCount": 1})
    kube.apply(login(SECOND))
    eventually(lambda: "ModifyUser" in stage.operations(), "the new password")
    user.edit({"tags": None})
    assert sent(stage, "AuthenticationMode.Passwords.member.1") == [SECOND]


def test_a_tag_that_is_removed_while_aws_hides_the_tags_still_goes(prepare, stage, aws):
    group = prepare("elasticache-ReplicationGroup")
    group.create()
    hiding = aws.reject("ListTagsForResource", "InvalidReplicationGroupState")
    mark = stage.mark()
    group.patch({"tags": [{"key": "team", "value": "platform"}]})
    group.reports()
    assert stage.operations(mark) == []
    hiding.remove()
    group.settle({})
    assert stage.operations(mark) == ["RemoveTagsFromResource"]


def test_a_group_that_failed_is_deleted_though_its_tags_never_show(prepare, stage, aws):
    def fail(_, proceed):
        reply = proceed()
        return replace(reply, body=reply.body.replace(b"<Status>available<", b"<Status>create-failed<"))

    group = prepare("elasticache-ReplicationGroup")
    aws.on("DescribeReplicationGroups", fail)
    aws.reject("ListTagsForResource", "InvalidReplicationGroupState", containing="replicationgroup")
    mark = stage.mark()
    group.apply()
    group.reports("baskets is create-failed")
    group.delete()
    assert stage.operations(mark) == ["CreateReplicationGroup", "DeleteReplicationGroup"]
    assert sent(stage, "FinalSnapshotIdentifier") == []


def test_a_group_comes_back_from_a_copy_of_its_final_snapshot(prepare, stage, aws):
    group = prepare("elasticache-ReplicationGroup", {"replicationGroupID": "Baskets"})
    group.create()
    group.delete()
    [final] = aws.client("elasticache").describe_snapshots()["Snapshots"]
    assert final["SnapshotName"].startswith("baskets-final-")

    spec = {"snapshotName": "kept", "sourceSnapshotName": final["SnapshotName"]}
    stage.create(group.case.example | {"kind": "Snapshot", "metadata": {"name": "kept"}, "spec": spec})
    group.apply({"snapshotRef": {"from": {"name": "kept"}}})
    group.settle(group.case.created)
    assert sent(stage, "SnapshotName") == ["kept"]


def test_memcached_goes_only_when_told(prepare, stage, kube):
    cluster = prepare("elasticache-CacheCluster")
    cluster.create()
    cluster.annotate({"services.k8s.aws/delete-data": None})
    kube.delete(cluster.case.example)
    cluster.reports("Memcached", "delete-data")
    assert "DeleteCacheCluster" not in stage.operations()
    cluster.annotate({"services.k8s.aws/delete-data": "true"})
    kube.gone(cluster.case.example)


def test_objects_that_ack_filled_in_are_taken_over_without_a_write(stage, kube, aws):
    client, small = aws.client("elasticache"), {"CacheNodeType": "cache.t4g.micro"}
    secured = {"AuthToken": FIRST, "TransitEncryptionEnabled": True, "EngineVersion": "7.1"}
    client.create_replication_group(ReplicationGroupId="shop", ReplicationGroupDescription="Shop", **small, **secured)
    zones = ["us-west-2a", "us-west-2b"]
    client.create_cache_cluster(
        CacheClusterId="pages", Engine="memcached", NumCacheNodes=2, PreferredAvailabilityZones=zones, **small
    )
    client.create_serverless_cache(ServerlessCacheName="prices", Engine="valkey")
    user = client.create_user(UserId="app", UserName="app", Engine="redis", AccessString="on +@read", Passwords=[FIRST])
    aws.advance(10 * aws.transition_seconds)

    def inherit(kind, shown, **spec):
        """ACK copies into the spec every member of the reply that has a field's name."""
        fields = {field["path"].lower(): field["path"] for field in descriptions("elasticache")[kind]["fields"]}
        filled = {fields[name.lower()]: value for name, value in shown.items() if name.lower() in fields}
        annotations = {"elasticache.services.k8s.aws/last-requested-log-delivery-configurations": "null"}
        metadata = {"name": shown["ARN"].rpartition(":")[2], "annotations": annotations}
        obj = {"apiVersion": "elasticache.services.k8s.aws/v1alpha1", "kind": kind, "metadata": metadata}
        leave_as_ack(kube, obj | {"spec": filled | spec}, shown["ARN"])
        return obj

    kube.install(*crds("elasticache"))
    kube.apply(login(FIRST))
    [group] = client.describe_replication_groups()["ReplicationGroups"]
    [cluster] = client.describe_cache_clusters(CacheClusterId="pages")["CacheClusters"]
    stale = {"engineVersion": "6.2.6", "cacheParameterGroupName": "default.redis6.x", "replicasPerNodeGroup": 2}
    objects = [
        inherit("ReplicationGroup", group, **stale, **TOKEN),
        inherit("CacheCluster", cluster, preferredAvailabilityZones=zones),
        inherit("ServerlessCache", client.describe_serverless_caches()["ServerlessCaches"][0]),
        inherit("User", user, engine="Redis", accessString="on +@read", passwords=[TOKEN["authToken"]]),
    ]
    mark = stage.mark()
    stage.run_controllers(objects)
    for obj in objects:
        kube.wait(obj, lambda live: live["status"].get("observedGeneration"), "to be reconciled")
        kube.ready(obj)
    assert set(stage.operations(mark)) == {"AddTagsToResource"}
