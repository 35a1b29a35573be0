"""Losing the cluster. These are the procedures of docs/recovery.md."""

from e2e.probes import aws_vpc, tags, vpc_ids, writes
from e2e.samples import OWNER_TAG, annotated, controls, stack, vpc
from harness import aws_id

SERVICES = ("iam", "ec2", "eks")


def as_backed_up(live):
    kept = {key: live["metadata"][key] for key in ("name", "namespace", "annotations", "finalizers")}
    return {"apiVersion": live["apiVersion"], "kind": live["kind"], "metadata": kept, "spec": live["spec"]}


def test_stack_is_found_again_from_git_and_from_a_backup_without_status(kube, aws, start):
    objects = list(stack().values())
    default_id = kube.request("GET", "/api/v1/namespaces/kube-system")["metadata"]["uid"]
    controllers = [start(service) for service in SERVICES]
    kube.apply(*objects)
    live = [kube.ready(obj) for obj in objects]
    inventory, mark = aws.inventory(), len(aws.calls)
    assert default_id in tags(aws_vpc(aws, aws_id(live[0])))[OWNER_TAG]

    for lose, source in ((kube.wipe, objects), (kube.reset, [as_backed_up(obj) for obj in live])):
        for controller in controllers:
            controller.kill()
        lose()
        kube.apply(*reversed(source))
        controllers = [start(service, cluster_id=default_id) for service in SERVICES]
        assert [aws_id(kube.ready(obj)) for obj in objects] == [aws_id(obj) for obj in live]
        assert (aws.inventory(), writes(aws, mark)) == (inventory, [])

    kube.delete(*objects)
    kube.gone(*objects)
    assert aws.inventory() == []


def test_under_another_cluster_id_a_restored_object_stops_until_it_is_taken(kube, aws, start):
    old = start("ec2", cluster_id="old-cluster")
    kube.apply(vpc("restored"), vpc("adopted"))
    restored, adopted = kube.ready(vpc("restored")), kube.ready(vpc("adopted"))
    old.kill()
    kube.reset()

    mark = len(aws.calls)
    start("ec2", env={"TACK_CLUSTER_ID": "new-cluster"})
    by_id = {"adoption_policy": "adopt-or-create", "adoption_fields": {"vpcID": aws_id(adopted)}}
    kube.apply(as_backed_up(restored), annotated(vpc("adopted"), **by_id))
    for obj in (restored, adopted):
        kube.reports(obj, "Ready=False", "old-cluster")
    assert writes(aws, mark) == []

    for obj in (restored, adopted):
        kube.annotate(obj, controls(take_ownership="true"))
        assert aws_id(kube.ready(obj)) == aws_id(obj)
        assert "new-cluster" in tags(aws_vpc(aws, aws_id(obj)))[OWNER_TAG]
    assert len(vpc_ids(aws)) == 2
