"""kubectl tack status."""

import re

import pytest
import yaml

from e2e.plugin import Plugin
from e2e.samples import annotated, policy, role, with_metadata
from harness import manifest, ref


@pytest.fixture
def tack(kube, aws, tmp_path):
    plugin = Plugin(kube, aws.url, tmp_path)
    plugin.env = {name: value for name, value in plugin.env.items() if not name.startswith("AWS_")}
    return plugin


def chain():
    """A profile that needs a role that needs the policy `app`."""
    profile = manifest("InstanceProfile", "app", {"name": "app", "roleRef": ref("app")}, labels={"tier": "top"})
    return [role(policyRefs=[ref("app")]), profile]


def test_it_leads_with_the_root_cause_and_follows_the_objects_until_they_are_ready(tack, kube, start):
    start("iam")
    objects = chain()
    kube.apply(*objects)
    for obj in objects:
        kube.reports(obj, "does not exist")

    shown = tack("status")
    assert shown.code == 0
    assert shown.out.startswith(
        "0 of 2 objects Ready, because:\n  Policy/app is Absent (holds up 2): it does not exist"
    )
    assert re.search(
        r"^Policy/app +Absent\n└─ Role/app +Waiting +\d+s\n   └─ InstanceProfile/app +Wait", shown.out, re.M
    )
    for flags in (["-l", "tier=top"], ["instanceprofiles.iam/app"], ["instanceprofile"]):
        narrowed = tack("status", *flags, "-o", "json")
        assert [name for name, row in narrowed.objects.items() if row["selected"]] == ["InstanceProfile/app"]
        assert [cause["kind"] for cause in narrowed.json["causes"]] == ["Policy"]
    late = tack("status", "--wait", "--timeout", "300ms")
    assert (late.code, "timed out with 0 of 2 objects Ready" in late.err, "Absent" in late.out) == (1, True, True)

    with tack.spawn("status", "--watch", "--wait", "--timeout=60s") as watching:
        assert watching.stdout.readline().startswith("0 of 2 objects Ready")
        kube.apply(policy())
        last = watching.stdout.read().split("3 of 3 objects Ready.")[1]
    assert watching.returncode == 0
    assert re.search(r"Policy/app +Ready +\d+s +arn:aws:iam::123456789012:policy/app\n└─ Role/app +Ready", last)
    assert f"└─ {kube.namespace}/Role/app" in tack("status", "-A").out

    kube.annotate(objects[1], annotated(objects[1], deletion_protection="true")["metadata"]["annotations"])
    kube.delete(*reversed(objects), policy())
    kube.reports(objects[1], "protected")
    [cause] = yaml.safe_load(tack("status", "-o", "yaml").out)["causes"]
    assert (cause["kind"], cause["state"], cause["holdsUp"]) == ("InstanceProfile", "Deleting", 2)


def test_waiting_ends_when_something_upstream_is_terminal(tack, kube, start):
    start("iam")
    kube.apply(policy(policyDocument="{"), *chain())
    ended = tack("status", "-f", "-", "--wait", "--timeout=60s", stdin=yaml.safe_dump_all(chain()))
    assert (ended.code, "error: Policy/app is terminal" in ended.err) == (1, True), ended


def test_objects_that_wait_for_each_other_are_named(tack, kube):
    route = {"destinationCIDRBlock": "0.0.0.0/0", "gatewayRef": ref("a")}
    table = manifest("RouteTable", "a", {"vpcID": "vpc-0123456789abcdef0", "routes": [route]})
    gateway = manifest("InternetGateway", "a", {"routeTableRefs": [ref("a")]})
    unresolved = [{"type": "ACK.ReferencesResolved", "status": "Unknown"}]
    for obj in (table, gateway):
        kube.apply(obj)
        kube.patch(obj, {"status": {"conditions": unresolved, "observedGeneration": 1}}, "status")
    report = tack("status", "-o", "json").json
    assert {cause["kind"] for cause in report["causes"]} == {"RouteTable", "InternetGateway"}
    assert len(tack("status").out.split("AWS ID\n")[1].splitlines()) == 2


def test_nothing_and_what_no_controller_has_seen_are_not_ready(tack, kube):
    empty = tack("status")
    assert (empty.code, empty.out, empty.err) == (0, "", f"no objects found in namespace {kube.namespace}\n")
    tack("status", "--wait").fails_once("no objects found")
    tack("status", "--wait", "--timeout", "soon").fails_once("write a duration")
    assert tack("status", "role/app").code == 1

    kube.apply(with_metadata(role(), namespace="default"))
    report = tack("status", "-n", "default", "-o", "json").json
    assert (report["ready"], "has not yet reported" in report["causes"][0]["message"]) == (False, True)
