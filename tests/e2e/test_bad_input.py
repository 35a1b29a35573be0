"""Bad input is named, stays with its object, and loses nothing."""

import pytest

from e2e.probes import aws_role, crd_of, role_names, writes
from e2e.samples import MALFORMED, annotated, controls, policy, role, vpc
from harness import condition


def test_rejections_name_the_cause_and_an_edit_heals_them(kube, aws, start):
    start("iam")
    start("ec2")
    aws.reject("CreateRole", "AccessDenied", 403, "no permission for this one", containing="denied")
    malformed, odd_cidr = policy(policyDocument=MALFORMED), vpc(cidrBlocks=["10.0.0.0/99"])
    not_json = policy("not-json", policyDocument='{"Statement": [')
    kube.apply(not_json, malformed, odd_cidr, role("denied"), role("fine"))

    kube.ready(role("fine"))
    kube.reports(malformed, "ACK.Terminal=True", "Ready=False [ACK.Terminal]", "MalformedPolicyDocument: ")
    kube.reports(not_json, "ACK.Terminal=True", "spec.policyDocument")
    kube.reports(odd_cidr, "Ready=False", "Invalid", "10.0.0.0/99")
    kube.reports(role("denied"), "Ready=False [ACK.Recoverable]", "AccessDenied: no permission for this one")

    kube.apply(policy(), vpc())
    for fixed in (policy(), vpc()):
        assert condition(kube.ready(fixed), "ACK.Terminal") == {}
    kube.delete(role("denied"))
    kube.gone(role("denied"))


def test_object_that_cannot_be_decoded_gets_a_condition(kube, aws, start):
    """Such objects exist where a CRD was once looser than it is now."""
    loose = crd_of("iam", "Role")
    spec = loose["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
    spec["properties"]["maxSessionDuration"] = {"x-kubernetes-preserve-unknown-fields": True}
    kube.uninstall(loose)
    kube.install(loose)
    broken = role("broken", maxSessionDuration={"hours": 1})
    kube.apply(broken, role("fine"))
    start("iam")

    kube.ready(role("fine"))
    kube.reports(broken, "Ready=False", "maxSessionDuration")
    assert role_names(aws) == ["fine"]


def test_bad_annotations_name_what_is_accepted_and_never_delete(kube, aws, start):
    start("iam", feature_gates="IgnoreFieldDrift=true")
    cases = {
        "policy": ({"adoption_policy": "steal"}, ["steal", '"adopt"', '"adopt-or-create"']),
        "no-fields": ({"adoption_policy": "adopt"}, ["adoption-fields"]),
        "not-json": ({"adoption_policy": "adopt", "adoption_fields": "{name"}, ["adoption-fields"]),
        "no-key": ({"adoption_policy": "adopt", "adoption_fields": {"arn": "x"}}, ["required field missing: name"]),
        "paths": ({"ignore_field_drift": "spec.tags[0]"}, ["ignore-field-drift", "spec.tags[0]"]),
        "paused": ({"paused": "maybe"}, ["paused", "true"]),
    }
    kube.apply(*(annotated(role(name), **values) for name, (values, _) in cases.items()))
    for name, (_, fragments) in cases.items():
        kube.reports(role(name), "Ready=False", *fragments)
    assert writes(aws) == []

    kube.apply(role())
    kube.ready(role())
    kube.annotate(role(), controls(deletion_policy="Delete"))
    kube.delete(role())
    kube.reports(role(), "deletion-policy", '"delete"', '"retain"')
    kube.annotate(role(), controls(deletion_policy="retain"))
    kube.gone(role())
    assert aws_role(aws)


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ({"aws_region": "", "env": {"AWS_REGION": ""}}, "aws-region"),
        ({"allow_unsafe_aws_endpoint_urls": False}, "endpoint-url"),
        ({"deletion_policy": "shred"}, "deletion-policy"),
        ({"feature_gates": "Teleport=true"}, "Teleport"),
        ({"feature_gates": "IAMRoleSelector=true"}, "enable-carm"),
        ({"http_client_timeout": "soon"}, "http-client-timeout"),
        ({"reconcile_resources": "Role,Bucket"}, "reconcile-resources"),
        ({"reconcile_resource_resync_seconds": "Role=0"}, "reconcile-resource-resync-seconds"),
        ({"reconcile_default_max_concurrent_syncs": 0}, "reconcile-default-max-concurrent-syncs"),
        ({"resource_tags": "a=b=c"}, "resource-tags"),
        ({"watch_namespace": "a,a"}, "watch-namespace"),
        ({"watch_selectors": "a in ("}, "watch-selectors"),
        ({"env": {"TACK_LATE_INIT": "never"}}, "late-init"),
        ({"no_such_flag": 1}, "no-such-flag"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_flag_exits_1_and_is_named(aws, start, flags, named):
    controller = start("iam", wait=False, **flags)
    assert controller.exit_status() == 1
    assert named in controller.log()
    assert aws.calls == []
