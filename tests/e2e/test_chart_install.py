"""The charts, installed by helm. With no kubelet, the tests run each controller as its Deployment says to."""

import json
import re
import shutil
from pathlib import Path

import pytest
import yaml

from e2e.charts import (
    ALL_SERVICES,
    Helm,
    HelmError,
    chart,
    default_values,
    emulator_values,
    forbidden,
    launch,
    pod,
    run_pod,
)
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
        return run_pod(kube, start, helm.deploy(f"ack-{service}", chart(service), values, "--skip-crds"))

    return run_chart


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


def test_every_example_is_created_and_deleted_with_no_forbidden_request(kube, aws, helm, start):
    mark = kube.audit_mark()
    deployments = helm.deploy_all("tack", ALL_SERVICES, {"services": services()} | emulator_values(aws.url))
    controllers = [run_pod(kube, start, deployment) for deployment in deployments.values()]
    files = (file for service in services() for file in sorted(ROOT.glob(f"services/{service}/examples/*.yaml")))
    examples = [obj for file in files for obj in load_yaml(file)]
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
    ours = list(values)[list(values).index("podDisruptionBudget") :]
    values = {name: value for name, value in values.items() if name not in ours}
    for name in ("allowRollingUpdate", "extraArgs", "runAsUser", "topologySpreadConstraints"):
        del values["deployment"][name]
    values["metrics"] = {"service": values["metrics"]["service"]}
    labels = {"app.kubernetes.io/name": "{{ .Chart.Name }}", "app.kubernetes.io/instance": "ack"}
    container = {"name": "controller", "image": "ack", "env": [{"name": "ACK_WATCH_NAMESPACE", "value": ""}]}
    deployment = {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": "ack-{{ .Chart.Name }}", "labels": labels},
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


def test_upgrade_replaces_the_deployments_of_acks_umbrella_chart_in_place(helm, tmp_path):
    write_predecessor(tmp_path / "ack/charts/iam-chart")
    dependencies = [{"name": "iam-chart", "version": "1.8.1", "alias": "iam", "condition": "iam.enabled"}]
    about = {"apiVersion": "v2", "name": "ack-chart", "version": "46.0.0", "dependencies": dependencies}
    (tmp_path / "ack/Chart.yaml").write_text(yaml.safe_dump(about))
    values = {"iam": {"enabled": True, "aws": {"region": "eu-west-1"}}, "sfn": {"enabled": False}}
    before = helm.deploy("ack", tmp_path / "ack", values, "--server-side=false")
    after = helm.deploy("ack", ALL_SERVICES, values)
    assert (after["metadata"]["uid"], after["spec"]["strategy"]) == (before["metadata"]["uid"], {"type": "Recreate"})
    assert "--aws-region=eu-west-1" in launch(after)[0]


@pytest.mark.parametrize("options", [(), ("--reuse-values",)])
def test_a_release_of_the_first_chart_upgrades_in_place(kube, aws, helm, start, options):
    values = emulator_values(aws.url) | {"image": {"repository": "registry.test/iam"}, "deployment": {"replicas": 2}}
    before = helm.deploy("x", Path(__file__).parent / "fixtures/eb02c1e-iam-chart", values)
    after = helm.deploy("x", chart("iam"), values, *options)
    assert after["metadata"]["uid"] == before["metadata"]["uid"]
    # The image of every release has the program there.
    [container] = pod(after)["containers"]
    assert (container["image"].split(":")[0], container["command"]) == ("registry.test/iam", ["./bin/controller"])
    run_pod(kube, start, after)
    kube.apply(role())
    kube.ready(role())


def test_only_missing_crds_of_chosen_services_are_created_and_none_is_deleted(kube, helm):
    [queues], [repositories, *_], [exports, selectors] = crds("sqs"), crds("ecr"), crds("common")
    kube.uninstall(queues, repositories, exports)
    untouched = kube.get(selectors)["metadata"]["resourceVersion"]

    def present():
        return [kube.get(crd) is not None for crd in (exports, queues, repositories)]

    assert list(helm.deploy_all("tack", ALL_SERVICES, {"services": ["sqs"]})) == ["tack-sqs"]
    assert present() == [True, True, False]
    queue = manifest("Queue", "kept", {"queueName": "kept"})
    kube.apply(queue)

    assert list(helm.deploy_all("tack", ALL_SERVICES, {"services": ["ecr"]})) == ["tack-ecr"]
    assert present() == [True, True, True]
    helm.run("rollback", "tack", 1)
    helm.run("uninstall", "tack")
    assert present() == [True, True, True]
    assert "deletionTimestamp" not in kube.get(queue)["metadata"]
    assert kube.get(selectors)["metadata"]["resourceVersion"] == untouched


def test_tack_runs_beside_ack_and_leaves_what_is_acks_alone(kube, aws, helm, start, tmp_path):
    # ACK's SQS release: Tack's chart has its names, and here other shared CRDs, installed as by Helm 3.
    acks_chart, shared = shutil.copytree(chart("sqs"), tmp_path / "ack"), crds("common")
    shutil.rmtree(acks_chart / "crds")
    (acks_chart / "crds").mkdir()
    for crd in shared:
        crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["description"] = "ACK's"
    (acks_chart / "crds/shared.yaml").write_text(yaml.safe_dump_all(shared))
    kube.uninstall(*shared)
    acks = helm.deploy("ack", acks_chart, {"nameOverride": "sqs"}, "--server-side=false")
    lease = {
        "apiVersion": "coordination.k8s.io/v1",
        "kind": "Lease",
        "metadata": {"name": "ack-sqs.services.k8s.aws"},
        "spec": {"holderIdentity": "ack", "leaseDurationSeconds": 3600},
    }
    source = {"resource": {"group": "sqs.services.k8s.aws", "kind": "Queue", "name": "jobs"}, "path": ".spec.queueName"}
    export = manifest("FieldExport", "jobs", {"from": source, "to": {"kind": "configmap", "name": "jobs"}})
    objects = [
        lease,
        config_map("jobs", {}),
        manifest("Queue", "jobs", {"queueName": "jobs"}),
        with_metadata(export, finalizers=["finalizers.services.k8s.aws/FieldExport"]),
    ]
    kube.apply(*objects)
    kube.delete(export)
    account = {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": pod(acks)["serviceAccountName"]}}
    before = [kube.get(obj) for obj in (*objects, *shared, acks, account)]

    mark = kube.audit_mark()
    values = {"services": ["iam"], "sqs": {"enabled": False}} | emulator_values(aws.url)
    controller = run_pod(kube, start, helm.deploy("tack", ALL_SERVICES, values))
    own = export_role_arn(kube, kube.namespace)
    kube.delete(*own)
    kube.gone(*own)
    assert controller.stop() == 0
    helm.run("uninstall", "tack")
    assert [kube.get(obj) for obj in (*objects, *shared, acks, account)] == before

    # It has no right to Secrets, and misses none.
    assert forbidden(kube, mark) == set()
    assert [request for request in kube.audit(mark) if request.resource == "secrets"] == []
    assert {json.loads(line)["level"].lower() for line in controller.log().splitlines()} == {"info"}


def test_the_api_server_takes_the_budget_and_the_spread(kube, helm):
    deployment = helm.deploy("tack", ALL_SERVICES, {"services": ["iam"], "deployment": {"replicas": 2}})
    [budget] = kube.items({"apiVersion": "policy/v1", "kind": "PodDisruptionBudget"})
    selector = deployment["spec"]["selector"]
    assert budget["spec"] == {"maxUnavailable": 1, "selector": selector, "unhealthyPodEvictionPolicy": "AlwaysAllow"}
    spread = [
        (each["whenUnsatisfiable"], each["labelSelector"]) for each in pod(deployment)["topologySpreadConstraints"]
    ]
    assert spread == [("ScheduleAnyway", selector)] * 2

    helm.deploy("tack", ALL_SERVICES, {"services": ["iam"]})
    assert kube.get({"apiVersion": "policy/v1", "kind": "PodDisruptionBudget"} | budget) is None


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
