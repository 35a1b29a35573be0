"""What the chart of all services renders, without a cluster."""

import base64
import gzip
import json

import pytest

from e2e.charts import ALL_SERVICES, Helm, HelmError, chart, launch, named, pod
from harness import crds, services

ROLE = "eks.amazonaws.com/role-arn"
RAILS = {"enabled": True, "namespaceSelector": {"matchLabels": {"tenant": "true"}}}
EVERYTHING = {
    "deployment": {"replicas": 2},
    "metrics": {"serviceMonitor": {"enabled": True}, "prometheusRule": {"enabled": True}},
    "guardRails": RAILS,
}


@pytest.fixture
def helm(tmp_path):
    return Helm(tmp_path)


@pytest.fixture
def render(helm):
    return lambda values, *options: helm.render(ALL_SERVICES, values, *options)


def test_the_chosen_services_come_with_their_crds_and_the_shared_ones_once(render):
    objects = render({"services": ["iam", "s3", "sqs"], "s3": {"enabled": False}, "sns": {"enabled": True}})
    assert list(named(objects, "Deployment")) == ["ack-iam", "ack-sns", "ack-sqs"]
    shipped = named(objects, "CustomResourceDefinition")
    expected = named(crds("common", "iam", "sns", "sqs"), "CustomResourceDefinition")
    assert shipped.keys() == expected.keys()
    for name, crd in shipped.items():
        annotations = crd["metadata"]["annotations"]
        assert crd["spec"] == expected[name]["spec"]
        assert annotations.items() >= expected[name]["metadata"].get("annotations", {}).items()
        # Argo CD deletes a hook before each sync.
        assert (annotations["helm.sh/resource-policy"], "helm.sh/hook" in annotations) == ("keep", False)


@pytest.mark.parametrize(("off", "left"), [("shared", "sqs"), ("services", "common")])
def test_crds_can_be_left_to_others(render, off, left):
    shipped = named(render({"services": ["sqs"], "crds": {off: False}}), "CustomResourceDefinition")
    assert shipped.keys() == named(crds(left), "CustomResourceDefinition").keys()


def test_a_service_gets_what_its_own_chart_gives(helm, render):
    values = EVERYTHING | {"metrics": {"serviceMonitor": {"enabled": True}}, "image": {"repository": "same"}}

    def comparable(objects):
        texts = (json.dumps(obj, sort_keys=True) for obj in objects if obj["kind"] != "CustomResourceDefinition")
        return sorted(text.replace("iam-chart", "iam") for text in texts)

    assert comparable(render(values | {"services": ["iam"]})) == comparable(helm.render(chart("iam"), values))


def test_a_services_own_values_lie_over_the_common_ones(render):
    values = {
        "services": ["iam", "s3", "sqs"],
        "aws": {"region": "eu-west-1"},
        "enableCrossNamespace": True,
        "serviceAccount": {"annotations": {ROLE: "role/tack-%CONTROLLER_SERVICE%"}},
        "s3": {
            "aws": {"endpoint_use_path_style": True},
            "enableCrossNamespace": False,
            "resourceTags": [],
            "resources": {"limits": None},
            "image": {"repository": "tack-%CONTROLLER_SERVICE%-controller"},
            "serviceAccount": {"annotations": {ROLE: "role/buckets"}},
        },
    }
    objects = render(values)
    deployments = named(objects, "Deployment").values()
    iam, s3, sqs = (set(launch(each)[0]) for each in deployments)
    assert iam == sqs >= {"--aws-region=eu-west-1", "--enable-cross-namespace=true"}
    assert s3 - iam == {"--aws-endpoint-use-path-style=true", "--enable-cross-namespace=false", "--resource-tags="}
    containers = [pod(each)["containers"][0] for each in deployments]
    assert [each["image"].split(":")[0] for each in containers] == ["tack", "tack-s3-controller", "tack"]
    assert ["limits" in each["resources"] for each in containers] == [True, False, True]
    assert [launch(each)[1]["TACK_SERVICE"] for each in deployments] == values["services"]
    assert {name: it["metadata"]["annotations"][ROLE] for name, it in named(objects, "ServiceAccount").items()} == {
        "ack-iam-controller": "role/tack-iam",
        "ack-s3-controller": "role/buckets",
        "ack-sqs-controller": "role/tack-sqs",
    }


def test_a_shared_service_account_and_the_alerts_are_made_once(render):
    objects = render(EVERYTHING | {"services": ["iam", "sqs"], "serviceAccount": {"name": "tack"}})
    kinds = ("ServiceAccount", "PrometheusRule", "ServiceMonitor", "PodDisruptionBudget")
    assert [len(named(objects, kind)) for kind in kinds] == [1, 1, 2, 2]


def test_values_for_acks_umbrella_chart_are_accepted(render):
    own = {
        "enabled": True,
        "global": {},
        "fullnameOverride": "roles",
        "deployment": {"tolerations": {}, "affinity": {}},
        "reconcile": {"resources": ["Role"], "resourceResyncPeriods": {"Role": 60}},
    }
    values = {"global": {"team": "a"}, "iam": own, "s3": {"enabled": False}, "sfn": {"enabled": False, "log": {}}}
    [(name, deployment)] = named(render(values), "Deployment").items()
    assert (name, "--reconcile-resources=Role" in launch(deployment)[0]) == ("roles", True)


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [
        ("iam.enabled=false", "no service is chosen.* iam, "),
        ("services={iam,sfn}", 'Tack has no service "sfn"'),
        ("sfn.enabled=true", 'Tack has no service "sfn"'),
        ("iamm.aws.region=a", "'iamm' not allowed"),
        ("service=iam", "'service' not allowed"),
        ("clusterId=a", "'clusterId' not allowed"),
        ("aws.regoin=a", "'regoin' not allowed"),
        ("s3.enable=true", "'enable' not allowed"),
        ("s3.enabled=yes", "/s3/enabled"),
        ("iam.deployment.tolerations[0].efect=a", "'efect' not allowed"),
        ("iam.metrics.prometheusRule.enabled=true", "'prometheusRule' not allowed"),
        ("fullnameOverride=a", "'fullnameOverride' not allowed"),
        ("reconcile.resources={Role}", "'resources' not allowed"),
        ("global.aws.region=a", "Put aws at the top level"),
        ("s3.enabled=true,s3.fullnameOverride=ack-iam", "iam and s3 would both be named ack-iam"),
        ("s3.enabled=true,serviceAccount.name=a,s3.serviceAccount.annotations.a=b", "share the ServiceAccount a"),
    ],
)
def test_a_mistake_is_refused_by_name(render, setting, complaint):
    with pytest.raises(HelmError, match=complaint):
        render({"services": ["iam"]}, f"--set={setting}")


def test_the_packaged_chart_with_every_service_fits_in_a_releases_secret(helm, tmp_path):
    helm.run("package", ALL_SERVICES, f"--destination={tmp_path}")
    [packed] = tmp_path.glob("tack-*.tgz")
    values = EVERYTHING | {"services": services()}
    release = helm.run("install", "tack", packed, "--dry-run=client", "--output=json", values=values)
    manifest = json.loads(release)["manifest"]
    assert manifest.count("\nkind: Deployment\n") == len(services())
    assert manifest.count("\nkind: CustomResourceDefinition\n") == len(crds("common", *services()))
    # This is how Helm stores a release.
    assert len(base64.b64encode(gzip.compress(release.encode()))) < 0.9 * 2**20
