"""The world misbehaves; the process stays up and everything converges."""

import threading

from e2e.probes import aws_role, count, role_names, vpc_ids
from e2e.samples import config_map, controls, role, vpc, with_metadata
from emulator import error_reply
from harness import SYSTEM_NAMESPACE, aws_id, eventually, explain
from harness.waiting import PATIENCE


def test_changes_made_while_the_watch_expired_are_caught_up(kube, aws, start):
    controller = start("iam")
    kube.apply(role("edited"), role("deleted"))
    kube.ready(role("edited"))
    kube.ready(role("deleted"))

    with controller.frozen():
        kube.restart_api_server()
        kube.apply(role("edited", description="new"), role("added"))
        kube.delete(role("deleted"))

    kube.gone(role("deleted"))
    kube.ready(role("added"))
    kube.ready(role("edited"))
    assert role_names(aws) == ["added", "edited"]
    assert aws_role(aws, "edited")["Description"] == "new"


def test_api_server_lost_between_a_create_and_its_record(kube, aws, start):
    applied, down = threading.Event(), threading.Event()

    def stop_api_server(call, proceed):
        applied.wait(PATIENCE)
        kube.stop_api_server()
        reply = proceed()
        down.set()
        return reply

    running = start("ec2")
    aws.on("CreateVpc", stop_api_server, times=1)
    kube.apply(vpc())
    applied.set()
    assert down.wait(PATIENCE)
    starting = start("iam")
    assert running.probe()
    kube.start_api_server()

    assert [aws_id(kube.ready(vpc()))] == vpc_ids(aws)
    kube.apply(role())
    kube.ready(role())
    assert (running.running, starting.running, count(aws, "CreateVpc")) == (True, True, 1)


def test_sts_down_at_start(kube, aws, start):
    outage = aws.reject("GetCallerIdentity", "ServiceUnavailable", 503)
    kube.apply(role())
    controller = start("iam")
    eventually(lambda: "ServiceUnavailable" in controller.log(), "the failure to be logged")
    assert role_names(aws) == []
    outage.remove()
    kube.ready(role())


def test_hung_call_times_out_and_holds_up_no_other_object(kube, aws, start):
    release = threading.Event()
    hang = aws.on("CreateRole", lambda call, proceed: release.wait(PATIENCE) and None, containing="stuck")
    start("iam", http_client_timeout="2s")
    try:
        kube.apply(role("stuck"))
        eventually(lambda: hang.hits, "the call to hang")
        kube.apply(role("other"))
        kube.ready(role("other"))
        kube.reports(role("stuck"), "Ready=False", "CreateRole", "time")
        hang.remove()
        kube.ready(role("stuck"))
    finally:
        release.set()


def test_throttled_account_holds_up_no_other(kube, aws, start):
    slow = "111111111111"

    def throttle(call, proceed):
        return error_reply(call, "RequestLimitExceeded", 503, "Slow down") if call.account == slow else proceed()

    namespace = kube.create_namespace(f"{kube.namespace}-slow", annotations=controls(owner_account_id=slow))
    mapping = {slow: f"arn:aws:iam::{slow}:role/deployer"}
    throttled = [with_metadata(vpc(f"slow-{number}"), namespace=namespace) for number in range(2)]
    kube.apply(config_map("ack-role-account-map", mapping, namespace=SYSTEM_NAMESPACE), *throttled)
    throttling = aws.on("CreateVpc", throttle)
    controller = start("ec2", reconcile_default_max_concurrent_syncs=1)
    eventually(lambda: throttling.hits, "throttling to set in")

    others = [vpc(f"net-{number}") for number in range(5)]
    kube.apply(*others)
    assert sorted(aws_id(kube.ready(obj)) for obj in others) == vpc_ids(aws)
    eventually(lambda: any("RequestLimitExceeded" in explain(kube.get(obj)) for obj in throttled), "a report of it")
    assert controller.metric("tack_aws_throttles_total", account=slow) > 0

    throttling.remove()
    assert sorted(aws_id(kube.ready(obj)) for obj in throttled) == vpc_ids(aws, account=slow)
