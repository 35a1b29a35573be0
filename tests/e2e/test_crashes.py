"""Exactly one resource per object, with real binaries, whichever AWS write is interrupted."""

import threading

import pytest

from e2e.probes import vpc_ids
from e2e.samples import stack, vpc
from harness import aws_id, eventually

pytestmark = pytest.mark.sigkill

MANY_RESTARTS = 240  # seconds: one wait can span a dozen starts of a debug build
MAIN_KINDS = [
    "Vpc",
    "InternetGateway",
    "RouteTable",
    "Subnet",
    "SecurityGroup",
    "Policy",
    "Role",
    "Cluster",
    "Nodegroup",
]


@pytest.mark.parametrize("fault", ["lost reply", "killed before", "killed after"])
def test_stack_survives_a_fault_at_the_first_use_of_every_write(kube, aws, start, fault):
    controllers = {service: start(service, create_settle_seconds=2) for service in ("iam", "ec2", "eks")}
    interrupted, one_at_a_time = set(), threading.Lock()

    def interrupt(call, proceed):
        with one_at_a_time:
            if not call.is_write or call.operation in interrupted:
                return proceed()
            interrupted.add(call.operation)
            if fault != "killed before":
                proceed()
            if fault != "lost reply":
                controllers[call.service].restart()
            return None

    aws.on("(?!Describe|Get|List).*", interrupt)
    objects = list(stack().values())
    kube.apply(*objects)
    ids = [aws_id(kube.ready(obj, MANY_RESTARTS)) for obj in objects]
    # EKS itself makes a security group for the cluster and an instance profile for the node group.
    group = kube.get(stack()["Cluster/shop"])["status"]["clusterSecurityGroupID"]
    [profile] = aws.client("iam").list_instance_profiles()["InstanceProfiles"]
    assert sorted(aws.inventory()) == sorted([*ids, group, profile["Arn"]])

    kube.delete(*objects)
    kube.gone(*objects, seconds=MANY_RESTARTS)
    assert aws.inventory() == []
    assert interrupted >= {verb + kind for verb in ("Create", "Delete") for kind in MAIN_KINDS}


def test_object_deleted_while_its_create_was_unrecorded_leaks_nothing(kube, aws, start):
    controller = start("ec2")
    aws.drop_reply("CreateVpc", after=controller.kill, times=1)
    kube.apply(vpc())
    eventually(lambda: not controller.running, "the controller to be killed")
    assert len(vpc_ids(aws)) == 1

    kube.delete(vpc())
    start("ec2")
    kube.gone(vpc())
    assert aws.inventory() == []


def test_denied_follow_up_call_does_not_repeat_the_create(kube, aws, start):
    denied = aws.reject("ModifyVpcAttribute", "UnauthorizedOperation", 403)
    start("ec2")
    kube.apply(vpc(enableDNSHostnames=True))
    kube.reports(vpc(), "Ready=False", "UnauthorizedOperation")
    eventually(lambda: denied.hits >= 3, "retries")
    denied.remove()
    assert [aws_id(kube.ready(vpc()))] == vpc_ids(aws)
