"""Objects that an earlier release stored."""

import json

import pytest

from e2e.probes import aws_role, tags, writes
from e2e.released import FOLDER, NAME, restore
from e2e.samples import STATE
from harness import is_ready, services


def is_current_format(live):
    return is_ready(live) and json.loads(live["status"].get("controllerState", "{}")).get("version") == 2


@pytest.mark.parametrize("file", sorted(FOLDER.glob("*.json")), ids=lambda file: file.stem)
def test_stored_objects_need_no_write_and_keep_their_resources(kube, aws, start, file):
    objects = restore(file, kube, aws)
    iam, inventory = aws.client("iam"), aws.inventory()
    iam.tag_role(RoleName="reporter", Tags=[{"Key": "cost-centre", "Value": "42"}])
    for service in services():
        start(service, cluster_id=NAME, wait=False)
    for obj in objects:
        live = kube.wait(obj, is_current_format, "to be Ready with its state in the current format")
        before, after = (json.loads(each["metadata"]["annotations"][STATE]) for each in (obj, live))
        assert (after["identity"], live["spec"]) == (before["identity"], obj["spec"])
    assert (writes(aws), aws.inventory()) == ([], inventory)

    # That release recorded neither its tags nor these fields, and still they go when they leave the spec.
    reporter = next(obj for obj in objects if (obj["kind"], obj["metadata"]["name"]) == ("Role", "reporter"))
    assert reporter["spec"]["tags"] and reporter["spec"]["inlinePolicies"]
    kube.patch(reporter, {"spec": {"tags": None, "inlinePolicies": None}})
    kube.ready(reporter)
    assert [key for key in tags(aws_role(aws, "reporter")) if "/" not in key] == ["cost-centre"]
    assert iam.list_role_policies(RoleName="reporter")["PolicyNames"] == []

    kube.delete(*objects)
    kube.gone(*objects)
    assert aws.inventory() == []
