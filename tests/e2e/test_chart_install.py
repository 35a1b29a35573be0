"""The charts, installed by helm. With no kubelet, the tests run each controller as its Deployment says to."""

import json
import re

import pytest
import yaml

from e2e.charts import Helm, HelmError, chart, default_values, emulator_values, launch, pod
from e2e.plugin import Plugin
from e2e.probes import role_names
from e2e.samples import config_map, policy, role, vpc, with_metadata
from harness import ROOT, aws_id, crds, eventually, load_yaml, manifest, ref, services


@pytest.fixture
def helm(kube, tmp_path):
    enforce = {"pod-security.kubernetes.io/enforce": "restricted"}
    kube.create_namespace(kube.namespace, labels=enforce)
    helm = Helm(tmp_path, kube)
    yield helm
    helm.run("uninstall", "--ignore-not-found", *helm.releases)


@pytest.fixture
def run_chart(kube, aws, helm, start):
    def run_chart(service, **values):
        values |= emulator_values(aws.url)
        deployment = helm.deploy(f"ack-{service}", chart(service), values, "--skip-crds")
        # Pod Security admission judges the pod, though nothing will run it.
        pods = f"/api/v1/namespaces/{kube.namespace}/pods?dryRun=All"
        kube.request("POST", pods, {"metadata": {"name": "controller"}, "spec": pod(deployment)})

        args, env = launch(deployment)
        from_chart = ("aws_region", "aws_endpoint_url", "aws_identity_endpoint_url", "allow_unsafe_aws_endpoint_urls")
        kubeconfig = kube.service_account_kubeconfig(pod(deployment)["serviceAccountName"])
        return start(service, kubeconfig=kubeconfig, args=args, env=env, **dict.fromkeys(from_chart))

    return run_chart


def forbidden(kube, since):
    requests = [request for request in kube.audit(since) if request.user.startswith("system:serviceaccount:")]
    assert requests, "the controller did not run as its ServiceAccount"
    return {request for request in requests if request.code == 403}


def export_role_arn(kube, namespace):
    target = config_map("exported", {}, namespace=namespace)
    source = {"resource": {"group": "iam.services.k8s.aws", "kind": "Role", "name": "exported"}}
    spec = {
        "from": source | {"path": ".status.ackResourceMetadata.arn"},
        "to": {"kind": "configmap", "name": "exported", "key": "arn"},
    }
    objects = [with_metadata(role("exported"), namespace=namespace)]
    objects.append(manifest("FieldExport", "exported", spec, namespace=namespace))
    kube.apply(target, *objects)
    exported = kube.wait(target, lambda live: live.get("data"), "to hold the ARN")
    assert exported["data"] == {"arn": aws_id(kube.ready(objects[0]))}
    return objects


def test_every_example_is_created_and_deleted_with_no_forbidden_request(kube, aws, run_chart):
    mark = kube.audit_mark()
    controllers = [run_chart(service) for service in services()]
    examples = [obj for file in sorted(ROOT.glob("services/*/examples/*.yaml")) for obj in load_yaml(file)]
    kube.apply(*examples)
    for obj in examples:
        if obj["apiVersion"] != "v1":
            kube.ready(obj)
    examples += export_role_arn(kube, kube.namespace)
    assert eventually(lambda: kube.events(role("exported")), "an Event")

    kube.delete(*examples)
    kube.gone(*examples)
    assert aws.inventory() == []
    assert [controller.stop() for controller in controllers] == [0] * len(controllers)
    assert forbidden(kube, mark) == set()


def test_namespace_scope_serves_its_namespaces_with_no_forbidden_request(kube, aws, run_chart):
    first, second = (kube.create_namespace(f"{kube.namespace}-{name}") for name in "ab")
    mark = kube.audit_mark()
    kube.apply(role("unwatched"))
    gates = {"enableCARM": False, "featureGates": {"IAMRoleSelector": True}}
    controller = run_chart("iam", installScope="namespace", watchNamespace=f"{first},{second}", **gates)
    objects = [with_metadata(obj, namespace=first) for obj in (policy(), role(policyRefs=[ref("app")]))]
    kube.apply(*objects)
    for obj in objects:
        kube.ready(obj)
    objects += export_role_arn(kube, second)
    assert role_names(aws) == ["app", "exported"]

    kube.delete(*objects)
    kube.gone(*objects)
    assert (controller.stop(), aws.inventory()) == (0, [])
    assert forbidden(kube, mark) == set()


def export_to_secret(name):
    source = {"resource": {"group": "iam.services.k8s.aws", "kind": "Role", "name": "app"}, "path": ".spec.name"}
    export = manifest("FieldExport", name, {"from": source, "to": {"kind": "secret", "name": name, "key": "role"}})
    return export, {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}}


def test_an_export_to_a_secret_is_refused_visibly_until_the_secret_is_listed(kube, aws, helm, run_chart):
    (export, secret), (other_export, other_secret) = export_to_secret("listed"), export_to_secret("other")
    kube.apply(role(), secret, other_secret, export, other_export)
    run_chart("iam")
    kube.reports(export, "ACK.Recoverable=True", "unable to get existing secret", "forbidden")

    values = emulator_values(aws.url) | {"fieldExportSecrets": {kube.namespace: ["listed"]}}
    for mode in ("server", "none"):
        words = ("upgrade", "--disable-openapi-validation", f"--dry-run={mode}", "ack-iam", chart("iam"))
        notes = helm.run(*words, values=values).split("list them in fieldExportSecrets:")[1]
        assert notes.split() == [f"{kube.namespace}/other"]
    assert kube.wait(secret, lambda live: live.get("data"), "to be written")["data"] == {"role": "YXBw"}
    kube.reports(other_export, "forbidden")
    assert "data" not in kube.get(other_secret)


CHART_TAGS = ("--resource-tags", ",".join(default_values("iam")["resourceTags"]))


@pytest.mark.parametrize("flags", [CHART_TAGS, ()], ids=["told", "by default"])
def test_plan_finds_no_difference_in_what_the_chart_tagged(kube, aws, run_chart, tmp_path, flags):
    labelled = with_metadata(role(), labels={"app.kubernetes.io/managed-by": "Helm", "kro.run/kro-version": "1"})
    run_chart("iam")
    kube.apply(labelled)
    kube.ready(labelled)
    plan = Plugin(kube, aws.url, tmp_path).plan(labelled, flags=("-o", "json", *flags))
    assert (plan.code, plan.objects["Role/app"]["calls"]) == (0, [])


def test_install_crds_may_create_one_and_upgrade_another(kube, run_chart):
    by_kind = {crd["spec"]["names"]["kind"]: crd for crd in crds("iam")}
    missing, old = by_kind["Policy"], by_kind["Role"]
    del old["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["status"]["properties"]["roleID"]
    kube.uninstall(missing)
    kube.install(old)
    mark = kube.audit_mark()
    run_chart("iam", installCRDs=True)
    kube.wait(old, lambda live: "roleID" in json.dumps(live["spec"]), "to be upgraded")
    kube.wait(missing, bool, "to be installed")
    assert forbidden(kube, mark) == set()


def test_observer_plans_with_read_only_rights(kube, aws, run_chart):
    mark = kube.audit_mark()
    kube.apply(vpc())
    controller = run_chart("ec2", observeOnly=True)
    eventually(lambda: "CreateVpc" in controller.log(), "the plan to be logged")
    assert (controller.stop(), aws.inventory()) == (0, [])
    assert forbidden(kube, mark) == set()


def write_predecessor(folder):
    """A chart with what matters of ACK's: its values, its Deployment's name and selector, and the default strategy."""
    values = default_values("iam")
    ours = list(values)[list(values).index("clusterID") :]
    values = {name: value for name, value in values.items() if name not in ours}
    for name in ("allowRollingUpdate", "extraArgs", "runAsUser"):
        del values["deployment"][name]
    labels = {"app.kubernetes.io/name": "iam-chart", "app.kubernetes.io/instance": "ack"}
    container = {"name": "controller", "image": "ack", "env": [{"name": "ACK_WATCH_NAMESPACE", "value": ""}]}
    deployment = {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": "ack-iam-chart", "labels": labels},
        "spec": {
            "selector": {"matchLabels": labels},
            "template": {"metadata": {"labels": labels}, "spec": {"containers": [container]}},
        },
    }
    (folder / "templates").mkdir(parents=True)
    (folder / "Chart.yaml").write_text(yaml.safe_dump({"apiVersion": "v2", "name": "iam-chart", "version": "1.8.1"}))
    (folder / "values.yaml").write_text(yaml.safe_dump(values))
    (folder / "templates/deployment.yaml").write_text(yaml.safe_dump(deployment))
    return folder


@pytest.mark.parametrize("server_side", ["false", "true"])
def test_upgrade_replaces_acks_deployment_in_place_and_can_go_back(kube, helm, tmp_path, server_side):
    predecessor = write_predecessor(tmp_path / "ack")
    before = helm.deploy("ack", predecessor, {}, f"--server-side={server_side}")
    assert "rollingUpdate" in before["spec"]["strategy"]
    if server_side == "true":
        with pytest.raises(HelmError, match="patch deployment ack-iam-chart") as refusal:
            helm.deploy("ack", chart("iam"), {})
        assert kube.items({"apiVersion": "v1", "kind": "ServiceAccount"}) == []
        kube.patch(before, json.loads(re.search("--patch '(.*)'", str(refusal.value))[1]))

    # With --reuse-values, the values that only Tack has are absent.
    after = helm.deploy("ack", chart("iam"), {"aws": {"region": "us-west-2"}}, "--reuse-values")
    assert (after["metadata"]["uid"], after["spec"]["strategy"]) == (before["metadata"]["uid"], {"type": "Recreate"})
    assert "--aws-region=us-west-2" in launch(after)[0]

    back = helm.deploy("ack", predecessor, {})
    assert (back["metadata"]["uid"], pod(back)["containers"][0]["image"]) == (before["metadata"]["uid"], "ack")


def test_a_source_waits_for_a_variable_in_another_service_with_the_charts_rights(kube, run_chart):
    mark = kube.audit_mark()
    run_chart("iam")
    run_chart("sqs")
    source = manifest("Queue", "jobs", {"queueName": "jobs"})
    resource = {"group": "sqs.services.k8s.aws", "kind": "Queue", "name": "jobs"}
    user = role(
        description="$(url)", variables=[{"name": "url", "from": {"resource": resource, "path": ".status.queueURL"}}]
    )
    try:
        kube.apply(source, user)
        kube.ready(user)
        kube.delete(source)
        kube.reports(source, "deletion waits", "Role")
        kube.delete(user)
        kube.gone(source, user)
    finally:
        # A marker counts in any namespace, so it would reach later tests.
        kube.request("DELETE", f"/apis/coordination.k8s.io/v1/namespaces/{kube.namespace}/leases")
    assert forbidden(kube, mark) == set()
