"""Status, Events, metrics, logs and what kubectl shows."""

import subprocess
import threading
from functools import partial

from e2e.probes import count
from e2e.samples import MALFORMED, config_map, controls, policy, role, vpc
from harness import SYSTEM_NAMESPACE, aws_id, condition, eventually, tool
from harness.controller import SECRET_KEY
from harness.waiting import PATIENCE


def flux_verdict(live):
    """kstatus, as it applies to a kind that it has no special rule for."""
    status = live.get("status", {})
    if status.get("observedGeneration", live["metadata"]["generation"]) != live["metadata"]["generation"]:
        return "InProgress"
    return "Current" if condition(live, "Ready").get("status", "True") == "True" else "InProgress"


def test_flux_never_sees_an_unapplied_spec_as_current(kube, aws, start):
    kube.apply(role())
    assert flux_verdict(kube.get(role())) == "InProgress"
    start("iam")
    assert flux_verdict(kube.ready(role())) == "Current"

    release = threading.Event()
    held = aws.on("UpdateRole", lambda call, proceed: release.wait(PATIENCE) and proceed())
    kube.apply(role(description="edited"))
    eventually(lambda: held.hits, "the update to be sent")
    assert flux_verdict(kube.get(role())) == "InProgress"
    release.set()
    assert kube.ready(role())["status"]["observedGeneration"] == 2


def test_events_and_metrics_count_writes_and_failures(kube, aws, start):
    controller = start("iam")
    broken = policy(policyDocument=MALFORMED)
    kube.apply(role(), broken)
    kube.ready(role())
    kube.reports(broken, "MalformedPolicyDocument")

    [created] = eventually(lambda: kube.events(role()), "an Event for the create")
    assert (created["type"], "CreateRole" in created["message"]) == ("Normal", True)
    [failed] = eventually(lambda: kube.events(broken), "an Event for the failure")
    assert (failed["type"], "MalformedPolicyDocument" in failed["message"]) == ("Warning", True)

    sent = controller.metric("ack_outbound_api_requests_total", service="iam", op_type="CREATE", op_id="CreateRole")
    assert sent == count(aws, "CreateRole") == 1
    assert controller.metric("ack_outbound_api_requests_error_total", service="iam", op_id="CreatePolicy") == 1
    for kind, state in (("Role", "ready"), ("Policy", "terminal")):
        counted = partial(controller.metric, "tack_objects", kind=kind, state=state)
        assert eventually(counted, f"a {state} {kind} to be counted") == 1
    for name in ("controller_runtime_reconcile_total", "controller_runtime_reconcile_time_seconds_count"):
        eventually(partial(controller.metric, name, controller="role"), name)
    assert "workqueue_depth{" in controller.metrics()


def test_credentials_reach_no_log_event_or_status(kube, aws, start):
    account, issued = "111111111111", []

    def note_credentials(call, proceed):
        reply = proceed()
        for element in ("SecretAccessKey", "SessionToken"):
            issued.append(reply.body.decode().split(f"<{element}>")[1].split("<")[0])
        return reply

    aws.on("AssumeRole", note_credentials)
    aws.reject("CreatePolicy", "AccessDenied", 403)
    kube.create_namespace(kube.namespace, annotations=controls(owner_account_id=account))
    mapping = {account: f"arn:aws:iam::{account}:role/deployer"}
    kube.apply(config_map("ack-role-account-map", mapping, namespace=SYSTEM_NAMESPACE), role(), policy())
    controller = start("iam", log_level="debug")
    objects = [kube.ready(role()), kube.reports(policy(), "AccessDenied")]
    events = eventually(lambda: kube.events(policy()), "an Event for the failure")

    visible = str([objects, events, controller.log_records(), controller.metrics()])
    assert issued
    assert [secret for secret in (SECRET_KEY, *issued) if secret in visible] == []


def test_kubectl_shows_readiness_ids_and_field_descriptions(kube, start):
    def kubectl(*words):
        command = [tool("kubectl"), f"--kubeconfig={kube.kubeconfig('admin')}", f"--cache-dir={kube.folder}/kubectl"]
        return subprocess.run([*command, *words], capture_output=True, text=True, check=False).stdout

    start("ec2")
    kube.apply(vpc())
    vpc_id = aws_id(kube.ready(vpc()))
    header, row = (line.split() for line in kubectl("get", "vpcs").splitlines())
    assert "READY" in header
    assert {"net", "True", vpc_id} <= set(row)
    eventually(lambda: "IPv4" in kubectl("explain", "subnets.spec.cidrBlock"), "kubectl explain to describe the field")
