"""Replacing ACK in place: its CRDs, its RBAC, and objects as it leaves them."""

import pytest

from e2e.probes import await_reads, aws_role, aws_vpc, create_role, tags, vpc_ids, writes
from e2e.samples import OWNER_TAG, PREFIX, ack_rules, controls, grant, role, vpc, with_metadata
from harness import ACCOUNT, REGION, aws_id, condition, crds, eventually

ACK_TAGS = [{"Key": PREFIX + "controller-version", "Value": "iam-1.8.1"}]


def as_ack_ships(crd):
    """Our CRD without what Tack adds to it."""
    crd["metadata"].get("annotations", {}).pop(PREFIX + "references", None)
    status = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["status"]
    status.pop("default", None)
    for field in ("observedGeneration", "lateInitialized", "controllerState"):
        status["properties"].pop(field, None)
    return crd


@pytest.fixture
def take_over(kube, start):
    def install(service):
        ack_crds = [as_ack_ships(crd) for crd in crds(service)]
        kube.install(*ack_crds)
        kube.apply(*grant(service, kube.namespace, "ack", *ack_rules(service)))
        kubeconfig = kube.service_account_kubeconfig(service)
        return lambda: start(service, kubeconfig=kubeconfig, reconcile_default_resync_seconds=1)

    return install


def leave_as_ack(kube, obj, arn=None, **status):
    finalizer = f"finalizers.{obj['apiVersion'].split('/')[0]}/{obj['kind']}"
    kube.apply(with_metadata(obj, finalizers=[finalizer]))
    status["ackResourceMetadata"] = {"ownerAccountID": ACCOUNT, "region": REGION, "arn": arn}
    status["conditions"] = [{"type": type_, "status": "True"} for type_ in ("ACK.ResourceSynced", "Ready")]
    kube.patch(obj, {"status": status}, "status")


def test_inherited_role_changes_only_in_tags_and_can_go_back(kube, aws, take_over):
    run = take_over("iam")
    inherited = role(path="/", maxSessionDuration=3600)
    arn = create_role(aws, Tags=ACK_TAGS)
    leave_as_ack(kube, inherited, arn)
    run()
    eventually(lambda: OWNER_TAG in tags(aws_role(aws)), "the owner tag")

    await_reads(aws, "GetRole")
    mark = kube.audit_mark()
    await_reads(aws, "GetRole")
    assert kube.writes(mark) == []
    assert set(writes(aws)) <= {"TagRole", "UntagRole"}

    live = kube.ready(inherited)
    assert (live["spec"], aws_id(live)) == (inherited["spec"], arn)
    assert live["metadata"]["finalizers"] == ["finalizers.iam.services.k8s.aws/Role"]
    assert condition(live, "ACK.ResourceSynced")["status"] == "True"


def test_inherited_vpc_is_found_by_its_status_and_deleted_with_its_object(kube, aws, take_over):
    run = take_over("ec2")
    vpc_id = aws.client("ec2").create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]
    leave_as_ack(kube, vpc(enableNetworkAddressUsageMetrics=False), vpcID=vpc_id)
    run()
    eventually(lambda: OWNER_TAG in tags(aws_vpc(aws, vpc_id)), "the owner tag")
    assert vpc_ids(aws) == [aws_id(kube.ready(vpc()))] == [vpc_id]
    assert set(writes(aws)) == {"CreateTags"}

    kube.delete(vpc())
    kube.gone(vpc())
    assert aws.inventory() == []


def test_first_plan_with_more_than_tags_waits_for_consent(kube, aws, take_over):
    run = take_over("iam")
    names = ("by-edit", "by-annotation")
    for name in names:
        leave_as_ack(kube, role(name, description="declared"), create_role(aws, name, Description="drifted"))
    controller = run()
    for name in names:
        kube.reports(role(name), "Ready=False", "UpdateRole", "take-ownership")
    controller.restart()
    await_reads(aws, "GetRole", 4)
    assert "UpdateRole" not in writes(aws)

    kube.patch(role("by-edit"), {"spec": {"description": "edited"}})
    kube.annotate(role("by-annotation"), controls(take_ownership="true"))
    for name in names:
        kube.ready(role(name))
    assert [aws_role(aws, name)["Description"] for name in names] == ["edited", "declared"]


def test_finalizer_without_an_identity_proves_nothing(kube, aws, take_over):
    run = take_over("iam")
    create_role(aws)
    leave_as_ack(kube, role())
    run()
    kube.reports(role(), "Resource already exists")
    kube.delete(role())
    kube.gone(role())
    assert writes(aws) == []
