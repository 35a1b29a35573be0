"""The procedures of docs/moving.md."""

import re

import pytest
import yaml

from e2e.probes import vpc_ids, writes
from e2e.samples import annotated, security_group, vpc, with_metadata
from harness import ROOT, aws_id, ref

ONLY_TAGS = {"CreateTags", "DeleteTags"}


def manifests(vpc_id="vpc-0123456789abcdef0"):
    """The manual's old object and its new one."""
    page = (ROOT / "docs/moving.md").read_text().replace("vpc-0123456789abcdef0", vpc_id)
    return [yaml.safe_load(block) for block in re.findall(r"```yaml\n(.*?) *```", page, re.DOTALL)]


@pytest.mark.parametrize("moves", [False, True])
def test_an_object_gets_another_name_or_namespace_and_keeps_its_resource(kube, aws, start, moves):
    start("ec2")
    old, group = manifests()[0], security_group("web", vpcRef=ref("old"))
    users = [] if moves else [group]
    kube.apply(old, *users)
    vpc_id, *_ = (aws_id(kube.ready(obj)) for obj in (old, *users))
    new, mark = manifests(vpc_id)[1], len(aws.calls)
    if moves:
        new = with_metadata(new, namespace=kube.create_namespace(f"{kube.namespace}-new"))

    # The new object comes first, as it does when a GitOps tool prunes last.
    kube.apply(new, *(security_group("web", vpcRef=ref("new")) for _ in users))
    kube.reports(new, "VPC/old")
    kube.delete(old)
    kube.gone(old)
    kube.annotate(new, {"example.com/retry": "1"})
    assert aws_id(kube.ready(new)) == vpc_id
    for user in users:
        kube.ready(user)
    assert set(writes(aws, mark)) <= ONLY_TAGS


def test_an_object_is_rescued_from_a_delete_that_waits_and_from_a_lost_finalizer(kube, aws, start):
    start("ec2")
    group = security_group("web")
    kube.apply(vpc(), group)
    vpc_id, _ = aws_id(kube.ready(vpc())), kube.ready(group)
    mark, networks = len(aws.calls), vpc_ids(aws)

    def lose(obj):
        kube.delete(obj)
        kube.reports(obj, "deletion waits")
        kube.patch(obj, {"metadata": {"finalizers": None}})
        kube.gone(obj)

    lose(vpc())
    kube.apply(vpc())
    assert aws_id(kube.ready(vpc())) == vpc_id

    kube.delete(vpc())
    kube.reports(vpc(), "deletion waits")
    kube.annotate(vpc(), {"services.k8s.aws/deletion-policy": "retain"})
    kube.gone(vpc())
    adoption = {"adoption_policy": "adopt-or-create", "adoption_fields": {"vpcID": vpc_id}}
    kube.apply(annotated(vpc(), **adoption))
    assert aws_id(kube.ready(vpc())) == vpc_id

    lose(vpc())
    kube.apply(annotated(vpc("other"), take_ownership="true", **adoption))
    assert aws_id(kube.ready(vpc("other"))) == vpc_id
    assert set(writes(aws, mark)) <= ONLY_TAGS and vpc_ids(aws) == networks
