"""The charts, installed by helm. With no kubelet, the tests run each controller as its Deployment says to."""

import json
import re

import pytest
import yaml

from e2e.charts import Helm, HelmError, chart, default_values, emulator_values, launch, pod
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


def test_example_alerts_use_metrics_that_exist(kube, run_chart):
    controller = run_chart("iam")
    kube.apply(role())
    kube.ready(role())
    [alerts] = load_yaml(ROOT / "packaging/prometheus-alerts.yaml")[0]["groups"]
    names = {name for rule in alerts["rules"] for name in re.findall(r'(?<![\w"])[a-z]+(?:_[a-z]+)+', rule["expr"])}
    # A counter may have no sample until it is first raised.
    counters = {name for name in names if name.endswith("_total")}
    assert counters <= set(re.findall(r"`(\w+)`", (ROOT / "docs/observability.md").read_text()))
    assert names - counters <= set(re.findall(r"^\w+", controller.metrics(), re.MULTILINE))
    assert controller.metric("tack_objects", service="iam", kind="Role") == 1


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
    del values["deployment"]["allowRollingUpdate"], values["deployment"]["extraArgs"]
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
