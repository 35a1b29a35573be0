"""Other tools, tenants and operators around Tack: what only a real API server or a real kind can show."""

import threading
from contextlib import contextmanager

import pytest

from e2e.plugin import Plugin, calls
from e2e.probes import aws_role, crd_of, create_role, role_names, tags, vpc_ids, writes
from e2e.samples import (
    OWNER_TAG,
    PREFIX,
    ack_rules,
    annotated,
    grant,
    role,
    security_group,
    vpc,
    with_metadata,
)
from harness import ROOT, condition, eventually, is_ready, load_yaml, manifest

READ_ONLY = "arn:aws:iam::aws:policy/ReadOnlyAccess"
SSM = "arn:aws:iam::aws:policy/AmazonSSMManagedInstanceCore"


@contextmanager
def hanging(aws, operation):
    """Holds such calls until the block ends. Gives an event that is set once one has arrived."""
    arrived, released = threading.Event(), threading.Event()

    def hold(_, proceed):
        arrived.set()
        released.wait(120)
        return proceed()

    aws.on(operation, hold)
    try:
        yield arrived
    finally:
        released.set()


def warnings(kube, obj):
    return " ".join(event["message"] for event in kube.events(obj) if event["type"] == "Warning")


def queue(name, **spec):
    return manifest("Queue", name, {"queueName": name} | spec)


def tcp_rule(port, description):
    ranges = [{"CidrIp": "10.0.0.0/16", "Description": description}]
    return {"IpProtocol": "tcp", "FromPort": port, "ToPort": port, "IpRanges": ranges}


def test_balancers_rule_stays_and_is_not_imported_while_one_opened_by_hand_is_closed(kube, aws, start, tmp_path):
    start("ec2")
    ec2, group = aws.client("ec2"), security_group("nodes", ingressRules=[])
    kube.apply(vpc(), group)
    group_id = kube.ready(group)["status"]["id"]
    rules = [tcp_rule(8080, "elbv2.k8s.aws/targetGroupBinding=shared"), tcp_rule(3389, "just for today")]
    ec2.authorize_security_group_ingress(GroupId=group_id, IpPermissions=rules)
    kube.annotate(group, {"example.com/check": "now"})
    eventually(lambda: "3389" in warnings(kube, group), "a Warning that names the rule")
    held = ec2.describe_security_groups(GroupIds=[group_id])["SecurityGroups"][0]
    assert ([rule["FromPort"] for rule in held["IpPermissions"]], held["IpPermissionsEgress"]) == ([8080], [])

    ec2.delete_tags(Resources=[group_id], Tags=[{"Key": OWNER_TAG}])
    imported = Plugin(kube, aws.url, tmp_path)("import", "--kind", "SecurityGroup").manifests
    assert "ingressRules" not in imported["SecurityGroup/nodes"]["spec"]


def test_plan_shows_a_held_removal_and_why(kube, aws, tmp_path):
    create_role(aws)
    aws.client("iam").attach_role_policy(RoleName="app", PolicyArn=SSM)
    adopter = annotated(role(policies=[READ_ONLY]), adoption_policy="adopt-or-create")
    plugin = Plugin(kube, aws.url, tmp_path)
    assert calls(plugin.plan(adopter).objects["Role/app"]) == ["TagRole", "AttachRolePolicy"]
    shown = plugin.plan(adopter, flags=())
    assert shown.code == 2 and all(part in shown.out for part in (SSM, "is held", "on adoption", "take-ownership"))


@pytest.mark.parametrize("rights", ["admin", "ack"])
def test_deleting_a_crd_retains_its_resources_and_their_objects_find_them_again(kube, aws, start, rights):
    """ACK's role cannot read CRDs."""
    kube.apply(*grant("iam", kube.namespace, "ack", *ack_rules("iam")))
    start("iam", kubeconfig=kube.service_account_kubeconfig("iam") if rights == "ack" else None)
    roles = [annotated(role(name, policies=[READ_ONLY]), deletion_policy="delete") for name in ("a", "b", "c")]
    kube.apply(*roles)
    for obj in roles:
        kube.ready(obj)
    mark = len(aws.calls)
    kube.request("DELETE", kube.path(crd_of("iam", "Role")))
    kube.gone(crd_of("iam", "Role"))
    assert (writes(aws, mark), role_names(aws)) == ([], ["a", "b", "c"])

    kube.install(crd_of("iam", "Role"))
    kube.apply(roles[0])
    kube.ready(roles[0])
    kube.delete(roles[0])
    kube.gone(roles[0])
    assert role_names(aws) == ["b", "c"]


def test_retain_that_is_set_on_the_namespace_during_a_slow_read_is_heeded(kube, aws, start):
    start("iam")
    kube.apply(role())
    kube.ready(role())
    namespace = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": kube.namespace}}
    with hanging(aws, "GetRole") as arrived:
        kube.delete(role())
        eventually(arrived.is_set, "the read")
        kube.annotate(namespace, {f"iam.{PREFIX}deletion-policy": "retain"})
    kube.gone(role())
    assert OWNER_TAG not in tags(aws_role(aws))


def test_resource_of_an_object_that_vanishes_during_its_create_is_deleted(kube, aws, start):
    start("ec2")
    aws.reject("DeleteVpc", "InternalError", 500, times=1)
    with hanging(aws, "CreateVpc") as arrived:
        kube.apply(vpc())
        eventually(arrived.is_set, "the create")
        kube.patch(vpc(), {"metadata": {"finalizers": None}})
        kube.delete(vpc())
    eventually(lambda: writes(aws).count("DeleteVpc") == 2 and vpc_ids(aws) == [], "the VPC to be deleted")


def test_of_two_objects_that_ask_for_one_queue_at_once_one_gets_it(kube, aws, start):
    start("sqs")
    first, second = (queue(name, queueName="jobs") for name in ("first", "second"))
    with hanging(aws, "CreateQueue") as arrived:
        kube.apply(first)
        eventually(arrived.is_set, "the create")
        kube.apply(second)
        kube.reports(second, "asking for the same resource")
    kube.ready(first)
    kube.reports(second, "ACK.Terminal=True", "Queue/first")
    assert writes(aws) == ["CreateQueue"]


def test_group_of_another_shard_cannot_be_adopted(kube, aws, start):
    owner = manifest("Group", "devs", {"name": "devs"}, namespace=kube.create_namespace(f"{kube.namespace}-owner"))
    start("iam", watch_namespace=owner["metadata"]["namespace"])
    start("iam", watch_namespace=kube.namespace)
    kube.apply(owner)
    kube.ready(owner)
    kube.apply(rival := annotated(manifest("Group", "mine", {"name": "devs"}), adoption_policy="adopt-or-create"))
    kube.reports(rival, "ACK.Terminal=True", f"{kube.namespace}-owner/devs")
    kube.delete(rival)
    kube.gone(rival)
    assert writes(aws) == ["CreateGroup"]


@pytest.mark.parametrize("message", ["visible", "delayed", "in flight"])
def test_queue_with_a_message_waits_for_an_explicit_word(kube, aws, start, message):
    start("sqs")
    kube.apply(orders := queue("orders"))
    sqs, url = aws.client("sqs"), kube.ready(orders)["status"]["queueURL"]
    sqs.send_message(QueueUrl=url, MessageBody="order", DelaySeconds=900 if message == "delayed" else 0)
    if message == "in flight":
        assert sqs.receive_message(QueueUrl=url, VisibilityTimeout=900)["Messages"]
    kube.delete(orders)
    kube.reports(orders, "holds messages", "delete-data")
    assert "DeleteQueue" not in writes(aws)
    kube.annotate(orders, {PREFIX + "delete-data": "true"})
    kube.gone(orders)
    assert aws.inventory() == []


def test_replace_keeps_what_was_applied_and_gets_the_finalizer_back(kube, aws, start):
    start("iam")
    kube.apply(role(policies=[READ_ONLY]))
    version = kube.ready(role())["metadata"]["resourceVersion"]
    kube.request("PUT", kube.path(role()), with_metadata(role(), resourceVersion=version))
    live = kube.wait(role(), lambda live: is_ready(live) and live["metadata"].get("finalizers"), "to be managed again")
    assert condition(live, "ACK.Advisory") == {}
    assert aws.client("iam").list_attached_role_policies(RoleName="app")["AttachedPolicies"] == []


def test_manifests_in_the_manual_are_accepted_without_advice(kube, aws, start, tmp_path):
    page = (ROOT / "docs/sharing.md").read_text()
    file = tmp_path / "manifests.yaml"
    file.write_text("---\n".join(block.split("```")[0] for block in page.split("```yaml\n")[1:]))
    for service in ("ec2", "eks", "iam", "sqs"):
        start(service, wait=False)
    objects = load_yaml(file)
    kube.apply(*objects)
    for obj in objects:
        live = kube.wait(obj, lambda live: condition(live, "Ready"), "to be answered")
        assert condition(live, "ACK.Advisory") == condition(live, "ACK.Terminal") == {}
