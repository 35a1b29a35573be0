"""ACK's flags as its chart passes them, shards and leader election."""

import signal
import threading

import pytest

from e2e.probes import await_reads, count, role_names, vpc_ids, writes
from e2e.samples import policy, role, vpc, with_metadata
from harness import SYSTEM_NAMESPACE, aws_id, eventually, services

LEADERSHIP = {"enable_leader_election": True, "leader_election_namespace": SYSTEM_NAMESPACE}


def lease(service):
    metadata = {"name": f"ack-{service}.services.k8s.aws", "namespace": SYSTEM_NAMESPACE}
    return {"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": metadata}


def holder(kube, service):
    return kube.wait(lease(service), lambda live: live["spec"].get("holderIdentity"), "to be held")["spec"][
        "holderIdentity"
    ]


def test_every_controller_takes_acks_flags_with_empty_values_and_stops_cleanly(start):
    empty = ["watch-namespace", "watch-selectors", "reconcile-resources", "feature-gates", "leader-election-namespace"]
    args = [
        *(word for flag in empty for word in (f"--{flag}", "")),
        *("--log-level", "info", "--resource-tags", "a=b,c=%KRO_VERSION%", "--deletion-policy", "delete"),
        *("--reconcile-default-resync-seconds", "36000", "--reconcile-default-max-concurrent-syncs", "1"),
        *("--http-client-timeout=1m30s", "--enable-carm=true", "--enable-cross-namespace=false"),
        *("--enable-development-logging", "--enable-field-export-reconciler", "--aws-endpoint-use-path-style=false"),
        *("--enable-webhook-server=false", "--webhook-server-addr", "127.0.0.1:9433"),
    ]
    controllers = [
        start(service, args=args, aws_endpoint_url="", aws_identity_endpoint_url="") for service in services()
    ]
    for controller in controllers:
        eventually(lambda probed=controller: probed.probe("readyz"), f"/readyz of {controller.service}")
        assert controller.stop() == 0


def test_shards_take_only_their_own_objects(kube, aws, start):
    other = kube.create_namespace(f"{kube.namespace}-b")
    ours = with_metadata(role("ours"), labels={"shard": "a"})
    theirs = with_metadata(role("theirs"), labels={"shard": "b"})
    outside = [theirs, with_metadata(ours, namespace=other), with_metadata(policy(), labels={"shard": "a"})]
    kube.apply(*outside, ours)
    scope = {"watch_namespace": kube.namespace, "watch_selectors": "shard in (a)", "reconcile_resources": "Role"}
    start("iam", reconcile_default_resync_seconds=1, **scope)
    arn = aws_id(kube.ready(ours))
    await_reads(aws, "GetRole")
    assert aws.inventory() == [arn]
    assert [kube.get(obj)["status"] for obj in outside] == [{"observedGeneration": -1}] * 3

    kube.patch(theirs, {"metadata": {"labels": {"shard": "a"}}})
    kube.patch(ours, {"metadata": {"labels": {"shard": "b"}}})
    kube.ready(theirs)
    assert role_names(aws) == ["ours", "theirs"]


def test_standby_takes_over_when_the_leader_stops(kube, aws, start):
    leader = start("iam", **LEADERSHIP)
    first = holder(kube, "iam")
    standby = start("iam", env={"AWS_ACCESS_KEY_ID": "standby"}, **LEADERSHIP)
    eventually(lambda: standby.probe("readyz"), "/readyz of the standby")
    kube.apply(role())
    kube.ready(role())
    assert {call.operation for call in aws.calls if call.access_key == "standby"} <= {"GetCallerIdentity"}

    assert leader.stop() == 0
    kube.apply(role("later"))
    kube.ready(role("later"))
    assert holder(kube, "iam") != first


def test_leader_that_was_frozen_past_its_lease_writes_nothing_more(kube, aws, start):
    frozen = start("iam", env={"AWS_ACCESS_KEY_ID": "frozen"}, **LEADERSHIP)
    kube.apply(role())
    kube.ready(role())
    frozen.process.send_signal(signal.SIGSTOP)
    start("iam", reconcile_default_resync_seconds=1, **LEADERSHIP)
    kube.apply(role("later"))
    kube.ready(role("later"))

    mark = len(aws.calls)
    kube.apply(role("last"), role(description="edited"))
    frozen.process.send_signal(signal.SIGCONT)
    kube.ready(role("last"))
    kube.ready(role())
    await_reads(aws, "GetRole", 6)
    assert [call for call in aws.calls[mark:] if call.is_write and call.access_key == "frozen"] == []
    assert sorted(writes(aws, mark)) == ["CreateRole", "UpdateRole"]


@pytest.mark.sigkill
def test_leader_killed_in_a_burst_of_creates(kube, aws, start):
    # A create that was recorded but never sent cannot be told from a lost one, and waits out the settle time.
    options = LEADERSHIP | {"create_settle_seconds": 3}
    leader = start("ec2", **options)
    holder(kube, "ec2")
    start("ec2", **options)
    killed = threading.Event()

    def kill_at_the_fifth(call, proceed):
        reply = proceed()
        if count(aws, "CreateVpc") >= 5 and not killed.is_set():
            killed.set()
            leader.kill()
        return reply

    aws.on("CreateVpc", kill_at_the_fifth)
    vpcs = [vpc(f"net-{number}") for number in range(15)]
    kube.apply(*vpcs)
    assert sorted(aws_id(kube.ready(obj)) for obj in vpcs) == vpc_ids(aws)
    assert not leader.running
