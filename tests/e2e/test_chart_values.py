"""What the charts render, without a cluster."""

import json
import re
import shutil
import subprocess

import pytest

from e2e.charts import Helm, HelmError, chart, default_values, launch, pod
from harness import ROOT, binary, crds, load_yaml, services


@pytest.fixture
def render(tmp_path):
    return lambda values, *options, service="iam": Helm(tmp_path).render(chart(service), values, *options)


def only(objects, kind):
    [found] = [obj for obj in objects if obj["kind"] == kind]
    return found


def arguments(objects):
    return launch(only(objects, "Deployment"))[0]


def rights(objects):
    """Each (group, resource, verb) of the roles that are bound."""
    bound = {obj["roleRef"]["name"] for obj in objects if "roleRef" in obj}
    rules = [rule for obj in objects if obj["metadata"]["name"] in bound for rule in obj.get("rules", [])]
    return {(g, r, v) for rule in rules for g in rule["apiGroups"] for r in rule["resources"] for v in rule["verbs"]}


def write_rights(objects):
    return {right for right in rights(objects) if right[2] not in ("get", "list", "watch")}


@pytest.mark.parametrize("service", services())
def test_chart_has_acks_names_and_the_services_crds(render, service):
    objects = render({"metrics": {"service": {"create": True}}}, "--include-crds", service=service)
    shipped = {obj["metadata"]["name"]: obj for obj in objects if obj["kind"] == "CustomResourceDefinition"}
    assert shipped == {crd["metadata"]["name"]: crd for crd in crds(service, "common")}

    full = f"ack-{service}-chart"
    assert {(obj["kind"], obj["metadata"]["name"]) for obj in objects if obj["metadata"]["name"] not in shipped} == {
        ("Deployment", full),
        ("ServiceAccount", f"ack-{service}-controller"),
        ("Service", f"{service}-controller-metrics"),
        ("ClusterRole", full),
        ("ClusterRoleBinding", f"{full}-rolebinding"),
        *((kind, f"{full}-namespaces-cache") for kind in ("ClusterRole", "ClusterRoleBinding")),
        *(
            (kind, f"{full}-{use}")
            for kind in ("Role", "RoleBinding")
            for use in ("configmaps-cache", "leaderelection")
        ),
        *(("Role", f"{full}-{use}") for use in ("reader", "writer")),
        *(("ClusterRole", f"{full}-tenant-{use}") for use in ("reader", "writer")),
    }
    selector = {"app.kubernetes.io/name": f"{service}-chart", "app.kubernetes.io/instance": "ack"}
    assert only(objects, "Deployment")["spec"]["selector"] == {"matchLabels": selector}


def test_defaults_are_safe_and_leave_the_pace_to_the_controller(render):
    objects = render({})
    assert {"--enable-leader-election=true", "--enable-cross-namespace=false"} <= set(arguments(objects))
    assert [word for word in arguments(objects) if word.startswith("--reconcile")] == []

    creatable = {resource for _, resource, verb in rights(objects) if verb == "create"}
    assert creatable == {"events", "leases"}
    assert {verb for _, _, verb in write_rights(objects)} == {"create", "patch", "update"}
    assert {verb for _, resource, verb in rights(objects) if resource == "secrets"} == set()
    assert {verb for _, resource, verb in rights(objects) if resource == "events"} == {"create", "patch"}
    assert "apiextensions.k8s.io" not in {group for group, _, _ in write_rights(objects)}


def test_rights_shrink_with_the_features(render):
    assert write_rights(render({"observeOnly": True, "installCRDs": True})) == set()
    lean = rights(render({"enableFieldExport": False, "referringGroups": []}, service="eks"))
    assert {"secrets", "fieldexports", "*"}.isdisjoint(resource for _, resource, _ in lean)
    assert ("ec2.services.k8s.aws", "subnets", "watch") in lean


def test_each_value_reaches_its_flag(render):
    values = {
        "aws": {"region": "eu-west-1", "endpoint_url": "https://a.test", "identity_endpoint_url": "https://b.test"},
        "log": {"level": "debug", "enable_development_logging": True},
        "deployment": {"containerPort": 9090, "extraArgs": ["--http-client-timeout=5s"]},
        "installScope": "namespace",
        "watchNamespace": "a, b,a",
        "watchSelectors": "shard in (a, b)",
        "resourceTags": [],
        "deletionPolicy": "retain",
        "reconcile": {
            "defaultResyncPeriod": 8640000,
            "defaultMaxConcurrentSyncs": 4,
            "resourceResyncPeriods": {"Role": 60, "User": 2592000},
            "resourceMaxConcurrentSyncs": {"Role": 2},
            "resources": ["Role", "User"],
        },
        "leaderElection": {"namespace": "leases"},
        "enableCARM": False,
        "enableCrossNamespace": True,
        "enableFieldExport": False,
        "featureGates": {"IAMRoleSelector": True, "ServiceLevelCARM": None, "TeamLevelCARM": None},
        "clusterID": 123456789012,
        "lateInit": "spec",
        "createSettleSeconds": 0,
        "ignoreTagPrefixes": ["karpenter.sh/", "kubernetes.io/"],
        "installCRDs": True,
    }
    assert sorted(arguments(render(values))) == [
        "--aws-endpoint-url=https://a.test",
        "--aws-identity-endpoint-url=https://b.test",
        "--aws-region=eu-west-1",
        "--cluster-id=123456789012",
        "--create-settle-seconds=0",
        "--deletion-policy=retain",
        "--enable-carm=false",
        "--enable-cross-namespace=true",
        "--enable-development-logging=true",
        "--enable-field-export-reconciler=false",
        "--enable-leader-election=true",
        "--feature-gates=IAMRoleSelector=true,ReadOnlyResources=true,ResourceAdoption=true",
        "--http-client-timeout=5s",
        "--ignore-tag-prefixes=karpenter.sh/,kubernetes.io/",
        "--install-crds=true",
        "--late-init=spec",
        "--leader-election-namespace=leases",
        "--log-level=debug",
        "--metrics-addr=:9090",
        "--reconcile-default-max-concurrent-syncs=4",
        "--reconcile-default-resync-seconds=8640000",
        "--reconcile-resource-max-concurrent-syncs=Role=2",
        "--reconcile-resource-resync-seconds=Role=60",
        "--reconcile-resource-resync-seconds=User=2592000",
        "--reconcile-resources=Role,User",
        "--resource-tags=",
        "--watch-namespace=a,b",
        "--watch-selectors=shard in (a, b)",
    ]


def test_awkward_text_stays_text(render):
    awkward = 'a: "b" #c\n---\n{{ d }} $(AWS_REGION) $$ \\ é'
    values = {
        "nameOverride": "true",
        "fullnameOverride": "0123",
        "image": {"tag": 20260101, "pullSecrets": ["no"]},
        "aws": {"region": "us-west-2", "credentials": {"secretName": "null", "profile": awkward}},
        "resourceTags": [f"note={awkward}"],
        "deployment": {
            "annotations": {"note": awkward, "scrape": True, "big": 10000000},
            "labels": {"tier": 1, "app.kubernetes.io/name": "mine"},
            "priorityClassName": "on",
        },
        "serviceAccount": {"name": "1e3", "annotations": {"note": awkward}},
    }
    objects = render(values)
    deployment = only(objects, "Deployment")
    template, spec = deployment["spec"]["template"]["metadata"], pod(deployment)
    words, env = launch(deployment)
    assert f"--resource-tags=note={awkward}" in words
    assert env["AWS_PROFILE"] == only(objects, "ServiceAccount")["metadata"]["annotations"]["note"] == awkward
    assert template["annotations"] == {"note": awkward, "scrape": "true", "big": "10000000"}
    assert (template["labels"]["tier"], template["labels"]["app.kubernetes.io/name"]) == ("1", "true")
    assert (deployment["metadata"]["name"], spec["serviceAccountName"]) == ("0123", "1e3")
    assert (spec["imagePullSecrets"], spec["priorityClassName"]) == ([{"name": "no"}], "on")
    assert spec["volumes"][0]["secret"] == {"secretName": "null"}
    assert spec["containers"][0]["image"].endswith(":20260101")


def test_an_extra_variable_replaces_the_charts_own(render):
    extra = [{"name": "AWS_REGION", "value": "eu-west-1"}, {"name": "DELETION_POLICY", "value": "retain"}]
    objects = render({"deployment": {"extraEnvVars": extra}})
    names = [variable["name"] for variable in pod(only(objects, "Deployment"))["containers"][0]["env"]]
    assert len(names) == len(set(names))
    assert {"--aws-region=eu-west-1", "--deletion-policy=retain"} <= set(arguments(objects))


@pytest.mark.parametrize("allowed", [False, True])
def test_a_rolling_update_has_to_be_allowed(render, allowed):
    rolling = {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": 1}}
    deployment = only(render({"deployment": {"strategy": rolling, "allowRollingUpdate": allowed}}), "Deployment")
    assert deployment["spec"]["strategy"] == (rolling if allowed else {"type": "Recreate"})


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("deletionPolicy", "keep"),
        ("installScope", "Namespace"),
        ("observeOnly", "false"),
        ("referringGroups", [""]),
        ("fieldExportSecrets", {"payments": "outputs"}),
        ("fieldExportSecrets", {"payments": ["out*"]}),
        ("deployment", {"runAsUser": 0}),
        ("podDisruptionBudget", {"maxUnavailable": 0}),
    ],
)
def test_a_bad_value_is_refused_by_name(render, name, value):
    with pytest.raises(HelmError, match=name):
        render({name: value})


@pytest.mark.parametrize(
    "path",
    [
        "clusterId",
        "aws.Region",
        "aws.credentials.secretname",
        "deployment.replica",
        "deployment.affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution[0].podAffinityTerm.key",
        "deployment.extraEnvVars[0].valueFrom.secretKeyRef.keys",
        "deployment.extraVolumes[0].secret.name",
        "deployment.strategy.rollingUpdate.maxsurge",
        "deployment.tolerations[0].efect",
        "deployment.topologySpreadConstraints[0].labelSelector.matchLabel",
        "metrics.serviceMonitor.enable",
        "podDisruptionBudget.minAvailable",
        "resources.limits.memroy",
        "featureGates.IamRoleSelector",
        "image.tags",
        "leaderElection.enable",
        "log.levels",
        "metrics.services",
        "metrics.service.enabled",
        "reconcile.defaultResyncSeconds",
        "resources.limit",
        "role.label",
        "serviceAccount.annotation",
    ],
)
def test_a_misspelt_value_is_refused_by_name(render, path):
    with pytest.raises(HelmError, match=f"'{path.split('.')[-1]}' not allowed"):
        render({}, f"--set={path}=true")


def test_the_schema_knows_every_value_that_a_template_reads():
    text = "".join(file.read_text() for file in (ROOT / "charts/library/templates").iterdir())
    paths = re.findall(r"(?:\.Values|\$v)\.([\w.]+)", text.replace("$deployment.", ".Values.deployment."))
    assert "aws.credentials.profile" in paths
    schema = json.loads((chart("iam") / "values.schema.json").read_text())
    for path in paths:
        known = schema
        for name in path.split("."):
            if "properties" in known:
                assert name in known["properties"], path
                known = known["properties"][name]


def test_values_that_only_acks_charts_list_are_accepted(render):
    values = {
        "aws": {"account_id": "111122223333"},
        "featureGates": {"IgnoreFieldDrift": True},
        "reconcile": {"defaultResyncPeriod": 36000, "defaultMaxConcurrentSyncs": 1, "resources": ["Role"]},
        "resources": {"limits": {"cpu": "100m", "ephemeral-storage": "1Gi"}},
    }
    assert "--reconcile-resources=Role" in arguments(render(values))


def test_the_chart_works_as_a_dependency(tmp_path):
    parent = tmp_path / "parent"
    shutil.copytree(chart("iam"), parent / "charts/iam-chart")
    dependency = {"name": "iam-chart", "version": "*", "alias": "iam", "condition": "iam.enabled"}
    about = {"apiVersion": "v2", "name": "parent", "version": "1.0.0", "dependencies": [dependency]}
    (parent / "Chart.yaml").write_text(json.dumps(about))
    values = {"global": {"team": "a"}, "iam": {"enabled": True, "clusterID": "production"}}
    assert "--cluster-id=production" in arguments(Helm(tmp_path).render(parent, values))


def test_a_service_in_another_repository_gets_a_chart_of_its_own(tmp_path):
    crate = tmp_path / "crate"
    crate.mkdir()
    shutil.copy(ROOT / "services/sqs/generator.yaml", crate)
    subprocess.run([binary("tack-generate"), "generate", "--runtime", ROOT], cwd=crate, check=True)
    assert [path for path in crate.rglob("*") if path.is_symlink()] == []
    helm = Helm(tmp_path)
    assert helm.render(crate / "chart", {}, "--include-crds") == helm.render(chart("sqs"), {}, "--include-crds")


def test_the_prometheus_operator_gets_a_monitor_that_keeps_our_labels_and_the_shipped_alerts(render):
    chosen = {"enabled": True, "labels": {"release": "prometheus"}}
    objects = render({"metrics": {"serviceMonitor": chosen | {"interval": "30s"}, "prometheusRule": chosen}})
    service, monitor, rule = (only(objects, kind) for kind in ("Service", "ServiceMonitor", "PrometheusRule"))
    assert monitor["spec"]["selector"]["matchLabels"].items() <= service["metadata"]["labels"].items()
    port = service["spec"]["ports"][0]["name"]
    assert monitor["spec"]["endpoints"] == [{"port": port, "honorLabels": True, "interval": "30s"}]
    assert [rule["spec"]] == load_yaml(ROOT / "packaging/prometheus-alerts.yaml")
    assert [obj["metadata"]["labels"]["release"] for obj in (monitor, rule)] == ["prometheus"] * 2


def secret_verbs(objects):
    return {verb for group, resource, verb in rights(objects) if (group, resource) == ("", "secrets")}


def names_a_secret(schema):
    members = schema.get("items", schema).get("properties", {})
    return members.keys() == {"key", "name", "namespace"} or any(map(names_a_secret, members.values()))


@pytest.mark.parametrize("service", services())
def test_only_a_service_whose_kinds_name_secrets_may_read_them(render, service):
    specs = [crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"] for crd in crds(service)]
    expected = {"get", "list", "watch"} if any(map(names_a_secret, specs)) else set()
    [hints] = load_yaml(ROOT / "services" / service / "generator.yaml")
    expected |= {"patch"} if any("export" in kind.get("hooks", {}) for kind in hints["kinds"].values()) else set()
    assert secret_verbs(render({}, service=service)) == expected


def test_a_shard_without_such_a_kind_may_not_read_secrets(render):
    assert secret_verbs(render({"reconcile": {"resources": ["DBSubnetGroup"]}}, service="rds")) == set()
    assert "get" in secret_verbs(render({"reconcile": {"resources": ["DBSubnetGroup", "DBInstance"]}}, service="rds"))


def secret_grants(objects):
    """By the role's namespace, which is None for a ClusterRole, the names that it covers, which are None for all."""
    rules = [(obj["metadata"].get("namespace"), rule) for obj in objects for rule in obj.get("rules", [])]
    return {where: rule.get("resourceNames") for where, rule in rules if "secrets" in rule["resources"]}


@pytest.mark.parametrize(
    ("listed", "values", "expected"),
    [
        ({"a": ["x", "y"], "b": ["*"], "c": []}, {}, {"a": ["x", "y"], "b": None}),
        ({"*": []}, {}, {}),
        ({"*": ["*"]}, {}, {None: None}),
        ({"*": ["x"]}, {"installScope": "namespace", "watchNamespace": "a,b"}, {"a": ["x"], "b": ["x"]}),
        ({"*": ["*"], "a": ["x"]}, {"observeOnly": True}, {}),
        ({"*": ["*"], "a": ["x"]}, {"enableFieldExport": False}, {}),
    ],
)
def test_only_the_listed_secrets_are_granted(render, listed, values, expected):
    assert secret_grants(render({"fieldExportSecrets": listed} | values)) == expected


def container(objects):
    return pod(only(objects, "Deployment"))["containers"][0]


def test_the_platform_chooses_the_user_and_it_is_not_root(render):
    context = container(render({}))["securityContext"]
    assert (context["runAsNonRoot"], "runAsUser" in context) == (True, False)
    [user] = re.findall(r"^USER (.*)", (ROOT / "packaging/Dockerfile").read_text(), re.MULTILINE)
    assert int(user) > 0
    assert container(render({"deployment": {"runAsUser": 1000650000}}))["securityContext"]["runAsUser"] == 1000650000


def test_a_pod_that_is_still_listing_is_scraped_and_not_restarted(render):
    objects = render({"metrics": {"service": {"create": True}}})
    probes = {name: probe["httpGet"] for name, probe in container(objects).items() if name.endswith("Probe")}
    assert probes == {
        "livenessProbe": {"path": "/healthz", "port": 8081},
        "readinessProbe": {"path": "/readyz", "port": 8081},
    }
    assert only(objects, "Service")["spec"]["publishNotReadyAddresses"]


def test_default_tags_are_those_of_acks_chart():
    """Dropping one would remove it from every resource at the next upgrade."""
    assert default_values("iam")["resourceTags"] == [
        "services.k8s.aws/controller-version=%CONTROLLER_SERVICE%-%CONTROLLER_VERSION%",
        "services.k8s.aws/namespace=%K8S_NAMESPACE%",
        "app.kubernetes.io/managed-by=%MANAGED_BY%",
        "kro.run/kro-version=%KRO_VERSION%",
    ]
