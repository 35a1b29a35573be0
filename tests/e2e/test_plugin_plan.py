"""kubectl tack plan."""

import pytest
import yaml

from e2e.plugin import Plugin, calls
from e2e.samples import TRUST, annotated, config_map, document, policy, role, security_group, vpc, with_metadata
from harness import ROOT, load_yaml, manifest, ref, title

UNKNOWN = "(known after apply)"


@pytest.fixture
def tack(kube, aws, tmp_path):
    return Plugin(kube, aws.url, tmp_path)


def test_every_example_is_planned_from_nothing_without_a_write(tack, kube, aws):
    examples = [obj for file in ROOT.glob("services/*/examples/*.yaml") for obj in load_yaml(file)]
    mark = kube.audit_mark()
    plan = tack.plan(*examples)

    rows = plan.objects
    said = {name: [text for text in row["messages"] if "reads no Secret" not in text] for name, row in rows.items()}
    assert {name: said[name] for name, row in rows.items() if row["action"] != "create" or said[name]} == {}
    assert {name: row["notes"] for name, row in rows.items() if "notes" in row} == {}
    assert (plan.code, set(rows)) == (2, {title(obj) for obj in examples if obj["apiVersion"] != "v1"})
    create = rows["Nodegroup/general"]["calls"][0]["input"]
    assert (create["clusterName"], create["nodeRole"]) == ("apps", f"{UNKNOWN} Role/node-role")
    assert create["subnets"] == [f"{UNKNOWN} Subnet/private-a", f"{UNKNOWN} Subnet/private-b"]
    order = list(rows)
    assert order.index("VPC/main") < order.index("Subnet/private-a") < order.index("Cluster/apps")
    assert not kube.writes(mark)
    assert not [call.operation for call in aws.calls if call.is_write]


def test_groups_that_name_each_other_are_planned_whole(tack):
    def admitting(name, other):
        rule = {"ipProtocol": "tcp", "fromPort": 80, "toPort": 80, "userIDGroupPairs": [{"groupRef": ref(other)}]}
        return security_group(name, ingressRules=[rule])

    rows = tack.plan(vpc(), admitting("a", "b"), admitting("b", "a")).objects
    for name, other in ("ab", "ba"):
        [authorize] = [c for c in rows[f"SecurityGroup/{name}"]["calls"] if c["operation"].endswith("Ingress")]
        assert f"{UNKNOWN} SecurityGroup/{other}" in str(authorize["input"])


def test_a_missing_target_makes_its_dependants_wait(tack):
    subnet = manifest("Subnet", "a", {"cidrBlock": "10.0.0.0/24", "vpcRef": ref("absent")})
    gateway = manifest("NATGateway", "nat", {"connectivityType": "private", "subnetRef": ref("a")})
    plan = tack.plan(subnet, gateway)
    assert (plan.code, plan.json["summary"]) == (2, {"wait": 2})
    assert "absent does not exist" in plan.objects["Subnet/a"]["messages"][0]


def test_edits_drift_refusals_and_deletion(tack, kube, aws, start):
    controller = start("iam")
    app, reader = role(description="old", policyRefs=[ref("app")], maxSessionDuration=7200), policy()
    tack.kubectl("apply", "-f", "-", stdin=yaml.safe_dump(app))
    kube.apply(reader)
    kube.ready(app)
    arn = kube.ready(reader)["status"]["ackResourceMetadata"]["arn"]
    controller.stop()
    mark, made = kube.audit_mark(), len(aws.calls)

    for same in (tack.plan(app, reader), tack.plan(app), tack("plan", "-o", "json")):
        assert (same.code, list(same.json["summary"])) == (0, ["no-change"])

    wider = policy(policyDocument=document(Action="s3:*", Resource="*"))
    edited = role(description="new", policyRefs=[ref("other")])
    plan = tack.plan(edited, wider, policy("other"), flags=())
    assert plan.code == 2
    for line in (
        "~ Role/app: update",
        '    ~ spec.description: "old" -> "new"',
        "    ~ spec.maxSessionDuration: 7200 -> 3600",
        f'    - spec.policies[]: "{arn}"',
        f"    + spec.policies[]: {UNKNOWN} Policy/other",
        "DetachRolePolicy [removal]",
        "+ spec.policyDocument.Statement[]: ",
        "Plan: 1 to create, 2 to update.",
    ):
        assert line in plan.out
    assert plan.out.index("AttachRolePolicy") < plan.out.index("DetachRolePolicy")

    refused = tack.plan(role(name="renamed"))
    assert (refused.code, refused.objects["Role/app"]["action"]) == (1, "refuse")
    assert "spec.name cannot be changed" in refused.objects["Role/app"]["messages"][0]
    assert "belongs to cluster" in tack("plan", "--cluster-id", "another").out
    assert '+ spec.tags.team: "a b"' in tack("plan", "role", "app", "--resource-tags", "team=a b").out

    aws.client("iam").detach_role_policy(RoleName="app", PolicyArn=arn)
    drift = tack("plan", "-A", "-o", "json")
    assert (drift.code, calls(drift.objects["Role/app"])) == (2, ["AttachRolePolicy"])
    assert "Policy/app" not in tack("plan", "--hide-unchanged").out

    kube.delete(app, reader)
    rows = tack("plan", "-o", "json").objects
    assert (rows["Role/app"]["action"], calls(rows["Role/app"])[-1]) == ("delete", "DeleteRole")
    assert f"Role {kube.namespace}/app" in rows["Policy/app"]["messages"][0]
    assert not kube.writes(mark)
    assert not [call.operation for call in aws.calls[made:] if call.is_write]


@pytest.mark.parametrize(
    "how", [(), ("--server-side",), ("--server-side", "--field-manager=flux")], ids=["client", "server", "flux"]
)
def test_a_field_that_another_manager_owns_is_not_shown_as_removed(tack, kube, start, how):
    controller = start("iam")
    tack.kubectl("apply", *how, "-f", "-", stdin=yaml.safe_dump(role(maxSessionDuration=7200)))
    theirs = yaml.safe_dump(role() | {"spec": {"description": "theirs"}})
    tack.kubectl("apply", "--server-side", "--field-manager=other", "-f", "-", stdin=theirs)
    kube.ready(role())
    controller.stop()

    changes = tack.plan(role()).objects["Role/app"]["changes"]
    assert [change["field"] for change in changes] == ["spec.maxSessionDuration"]
    applied = tack.kubectl("apply", *how, "-f", "-", "-o", "json", stdin=yaml.safe_dump(role())).json["spec"]
    assert (applied["description"], "maxSessionDuration" in applied) == ("theirs", False)


def test_gaps_and_rollouts_are_flagged(tack, aws):
    iam, ec2, eks = (aws.client(service) for service in ("iam", "ec2", "eks"))
    arn = iam.create_role(RoleName="old", AssumeRolePolicyDocument=TRUST)["Role"]["Arn"]
    iam.create_instance_profile(InstanceProfileName="app")
    iam.add_role_to_instance_profile(InstanceProfileName="app", RoleName="old")
    subnets = [subnet["SubnetId"] for subnet in ec2.describe_subnets()["Subnets"]]
    eks.create_cluster(name="apps", version="1.31", roleArn=arn, resourcesVpcConfig={"subnetIds": subnets})
    aws.advance(60)
    eks.create_nodegroup(clusterName="apps", nodegroupName="pool", version="1.31", nodeRole=arn, subnets=subnets)
    aws.advance(60)
    eks.update_cluster_version(name="apps", version="1.32")
    aws.advance(60)

    profile = manifest("InstanceProfile", "app", {"name": "app", "role": "new"})
    spec = {"name": "pool", "clusterName": "apps", "nodeRole": arn, "subnets": subnets, "version": "1.32"}
    adopting = [
        annotated(it, adoption_policy="adopt-or-create", take_ownership="true")
        for it in (profile, manifest("Nodegroup", "pool", spec))
    ]
    shown = tack.plan(*adopting, flags=("--show-inputs",)).out
    assert "RemoveRoleFromInstanceProfile [removal] [gap] {" in shown
    assert "UpdateNodegroupVersion [rollout] {" in shown
    assert "1 call would replace running nodes." in shown


def test_an_adoption_is_a_change_only_if_it_alters_the_resource(tack, aws):
    aws.client("iam").create_role(RoleName="app", AssumeRolePolicyDocument=TRUST)
    assert tack.plan(role()).objects["Role/app"]["action"] == "refuse"
    for spec, code in (({}, 0), ({"description": "new"}, 2), ({"tags": [{"key": "team", "value": "a"}]}, 2)):
        plan = tack.plan(annotated(role(**spec), adoption_policy="adopt-or-create"))
        assert (plan.code, plan.objects["Role/app"]["action"]) == (code, "adopt")


def test_a_denied_call_fails_the_plan_and_spares_other_services(tack, aws):
    aws.reject("GetRole", "AccessDenied", 403, message="not allowed")
    plan = tack.plan(role("a"), role("b"), vpc(), flags=())
    assert (plan.code, plan.out.count("AccessDenied")) == (1, 1)
    assert "! Role/a, Role/b: error" in plan.out
    assert "+ VPC/net: create" in plan.out


def test_a_namespace_among_the_manifests_chooses_the_account_and_region(tack, kube, aws):
    account = "111122223333"
    kube.apply(config_map("ack-role-account-map", {account: f"arn:aws:iam::{account}:role/x"}, namespace="ack-system"))
    namespace = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "not-yet"}}
    placed = with_metadata(vpc(), namespace="not-yet")

    assert tack.plan(annotated(namespace, owner_account_id=account, default_region="eu-west-1"), placed).code == 2
    assert {(call.account, call.region) for call in aws.calls if call.service == "ec2"} == {(account, "eu-west-1")}
    alone = tack.plan(placed)
    assert (alone.code, "namespace not-yet does not exist" in alone.err) == (2, True)
