"""Values from other objects, across services."""

import json
import re

import yaml

from e2e.plugin import Plugin
from e2e.probes import aws_role, crd_of, tags, writes
from e2e.samples import document, role, vpc
from harness import ROOT, aws_id, condition, eventually, manifest

ARN = ".status.ackResourceMetadata.arn"


def variable(name, source, path):
    group = source["apiVersion"].partition("/")[0]
    resource = {"group": group, "kind": source["kind"], "name": source["metadata"]["name"]}
    return {"name": name, "from": {"resource": resource, "path": path}}


def queue(name="jobs", /, **spec):
    return manifest("Queue", name, {"queueName": name} | spec)


def using(source, path, name="app"):
    return role(name, description="$(value)", variables=[variable("value", source, path)])


def test_the_manuals_source_waits_for_its_user_in_another_service_even_after_a_restart(kube, aws, start):
    example = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/variables.md").read_text(), re.DOTALL)[0]
    user, source = yaml.safe_load_all(example)
    iam, sqs = start("iam"), start("sqs")
    kube.apply(user)
    kube.reports(user, f"spec.inlinePolicies: variable jobs: Queue {kube.namespace}/jobs does not exist")
    kube.apply(source)
    live, arn = kube.ready(user), kube.ready(source)["status"]["queueARN"]
    assert live["spec"] == user["spec"]
    assert live["status"]["expandedSpec"]["name"] == "worker-us-west-2"
    held = aws.client("iam").get_role_policy(RoleName="worker-us-west-2", PolicyName="jobs")["PolicyDocument"]
    assert held["Statement"][0]["Resource"] == arn

    iam.kill()
    sqs.kill()
    kube.delete(source, user)
    start("sqs")
    kube.reports(source, "deletion waits", f"Role {kube.namespace}/worker")
    start("iam")
    kube.gone(source, user)
    assert aws.inventory() == []


def test_without_variables_no_other_kind_is_read_and_no_marker_is_left(kube, start):
    mark = kube.audit_mark()
    start("sqs")
    kube.apply(queue())
    kube.ready(queue())
    kube.delete(queue())
    kube.gone(queue())
    requests = kube.audit(mark)
    assert {"iam", "ec2", "eks"}.isdisjoint(request.group.partition(".")[0] for request in requests)
    assert [request for request in requests if request.resource == "leases" and request.is_write] == []


def test_a_new_value_arrives_through_jq_and_a_source_of_a_late_crd_is_found(kube, aws, start):
    kube.uninstall(crd_of("sqs", "Queue"))
    start("iam")
    user = using(queue(), ".spec.delaySeconds | tonumber * 2")
    kube.apply(user)
    kube.reports(user, "variable value", "its CRD is not installed")
    kube.install(crd_of("sqs", "Queue"))
    start("sqs")
    kube.apply(queue(delaySeconds="2"))
    kube.ready(user)
    assert aws_role(aws)["Description"] == "4"
    kube.apply(queue(delaySeconds="3"))
    eventually(lambda: aws_role(aws)["Description"] == "6", "the new value")


def test_a_field_that_waits_keeps_its_value_while_the_same_call_changes_another(kube, aws, start):
    start("iam")
    kube.apply(role(description="before", tags=[{"key": "team", "value": "a"}]))
    kube.ready(role())
    user = using(role("absent"), ARN)
    user["spec"] |= {"maxSessionDuration": 7200, "tags": [{"key": "team", "value": "$(value)"}]}
    kube.apply(user)
    kube.reports(user, "spec.description: variable value", "spec.tags.value: variable value")
    held = eventually(lambda: aws_role(aws)["MaxSessionDuration"] == 7200 and aws_role(aws), "the other field")
    assert (held["Description"], tags(held)["team"]) == ("before", "a")
    kube.delete(user)
    kube.gone(user)
    assert aws.inventory() == []


def test_a_path_that_loops_or_is_huge_stops_only_its_own_object(kube, aws, start):
    start("iam")
    source = role("source")
    looping, huge = using(source, "last(repeat(1))", "looping"), using(source, '"x" * 40000', "huge")
    sound = using(source, ".spec.name | ascii_upcase")
    kube.apply(source)
    kube.ready(source)
    kube.apply(looping, huge, sound)
    kube.ready(sound)
    assert condition(kube.reports(looping, "variable value", "2 s of CPU"), "Stalled")["status"] == "True"
    kube.reports(huge, "variable value", "limit of 32 KiB")
    kube.delete(source, looping, huge, sound)
    kube.gone(source, looping, huge, sound)
    assert aws.inventory() == []


def test_a_cycle_through_three_services_is_named_and_can_be_deleted(kube, aws, start):
    for service in ("iam", "sqs", "ec2"):
        start(service)
    network = vpc(tags=[{"key": "role", "value": "$(role)"}], variables=[variable("role", role(), ARN)])
    jobs = queue(tags={"vpc": "$(vpc)"}, variables=[variable("vpc", network, ".status.vpcID")])
    members = [using(jobs, ARN), jobs, network]
    kube.apply(*members)
    for member in members:
        kube.reports(member, "cycle of references", "Stalled=True")
    kube.delete(*members)
    kube.gone(*members)
    assert writes(aws) == []


def test_plan_and_status_follow_variables(kube, aws, start, tmp_path):
    tack, source = Plugin(kube, aws.url, tmp_path), queue(delaySeconds="1")
    variables = [variable("arn", source, ARN), variable("delay", source, ".spec.delaySeconds")]
    inline = {"jobs": document(Action="sqs:SendMessage", Resource="$(arn)")}
    user = role(description="after $(delay)", inlinePolicies=inline, variables=variables)
    planned = tack.plan(user, source).objects["Role/app"]
    assert planned["action"] == "create"
    assert "after 1" in json.dumps(planned) and "(known after apply) Queue/jobs" in json.dumps(planned)

    start("iam")
    kube.apply(user)
    kube.reports(user, "does not exist")
    assert [cause["name"] for cause in tack("status", "-o", "json").json["causes"]] == ["jobs"]
    start("sqs")
    kube.apply(source)
    assert aws_id(kube.ready(user))
    assert tack.plan(user, source).code == 0
    [change] = tack.plan(queue(delaySeconds="2")).objects["Role/app"]["changes"]
    assert change == {"field": "spec.description", "from": "after 1", "to": "after 2"}
