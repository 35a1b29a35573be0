"""What is not ours is never changed or deleted."""

import pytest

from e2e.probes import await_reads, aws_role, aws_vpc, create_role, role_names, tags, vpc_ids, writes
from e2e.samples import OWNER_TAG, READ_OBJECTS, annotated, controls, policy, role, vpc, with_metadata
from emulator import error_reply
from harness import aws_id, eventually, manifest


def delete(kube, *objects):
    kube.delete(*objects)
    kube.gone(*objects)


def test_strangers_with_the_same_name_are_left_alone(kube, aws, start):
    iam = aws.client("iam")
    create_role(aws)
    iam.create_policy(PolicyName="app", PolicyDocument=READ_OBJECTS)
    iam.create_group(GroupName="app")
    claims = [role(description="ours"), policy(), manifest("Group", "app", {"name": "app"})]
    start("iam")
    kube.apply(*claims)
    for claim in claims:
        kube.reports(claim, "ACK.Terminal=True", "Resource already exists", "adoption-policy")
    delete(kube, *claims)
    assert writes(aws) == []


@pytest.mark.parametrize(("kind", "code"), [("Role", "AccessDenied"), ("Group", "AccessDenied"), ("Group", None)])
def test_stranger_that_appears_during_our_create_is_left_alone(kube, aws, start, kind, code):
    """Our create is denied, or else loses the race. A group has no tags to tell whose it is."""

    def stranger_first(call, proceed):
        create_role(aws) if kind == "Role" else aws.client("iam").create_group(GroupName="app")
        return error_reply(call, code, 403, "denied") if code else proceed()

    claim = role() if kind == "Role" else manifest("Group", "app", {"name": "app"})
    aws.on(f"Create{kind}", stranger_first, times=1)
    start("iam")
    kube.apply(claim)
    kube.reports(claim, "Resource already exists")
    delete(kube, claim)
    assert writes(aws) == [f"Create{kind}"]
    assert len(aws.inventory()) == 1


def test_second_object_cannot_claim_a_resource_even_by_adoption(kube, aws, start):
    start("iam")
    kube.apply(role())
    kube.ready(role())
    mark = len(aws.calls)
    plain = role("plain", name="app", description="mine")
    adopter = annotated(role("adopter", name="app", description="mine"), adoption_policy="adopt-or-create")
    kube.apply(plain, adopter)
    for rival in (plain, adopter):
        kube.reports(rival, "ACK.Terminal=True", tags(aws_role(aws))[OWNER_TAG])
    delete(kube, plain, adopter)
    assert writes(aws, mark) == []


def test_other_cluster_needs_take_ownership_which_acts_once(kube, aws, start):
    """Two namespaces, each with a controller of its own cluster ID, stand for two clusters."""
    west = kube.create_namespace(f"{kube.namespace}-west")
    for cluster_id, namespace in (("east", kube.namespace), ("west", west)):
        start("iam", cluster_id=cluster_id, watch_namespace=namespace, reconcile_default_resync_seconds=1)
    in_east = role(description="east")
    in_west = with_metadata(annotated(role(description="west"), adoption_policy="adopt-or-create"), namespace=west)
    kube.apply(in_east)
    kube.ready(in_east)
    kube.apply(in_west)
    kube.reports(in_west, "Ready=False", "east", "take-ownership")
    assert aws_role(aws)["Description"] == "east"

    kube.annotate(in_west, controls(take_ownership="true"))
    kube.reports(in_east, "Ready=False", "west")
    eventually(lambda: aws_role(aws)["Description"] == "west", "the new owner's description")

    kube.annotate(in_east, controls(take_ownership="true"))
    kube.reports(in_west, "Ready=False", "east")
    eventually(lambda: aws_role(aws)["Description"] == "east", "the first owner's description")
    mark = len(aws.calls)
    await_reads(aws, "GetRole", 6)
    delete(kube, in_west)
    assert writes(aws, mark) == []


def test_copied_manifest_does_not_inherit_the_resource(kube, aws, start):
    start("ec2")
    kube.apply(vpc())
    original = kube.ready(vpc())
    before = aws_vpc(aws, aws_id(original))
    copy = with_metadata(vpc("copy"), **{key: original["metadata"][key] for key in ("annotations", "finalizers")})
    kube.apply(copy)
    assert aws_id(kube.ready(copy)) != aws_id(original)

    delete(kube, copy)
    assert vpc_ids(aws) == [aws_id(original)]
    assert aws_vpc(aws, aws_id(original)) == before


def test_edited_name_is_refused_and_deletion_takes_the_original(kube, aws, start):
    start("iam")
    create_role(aws, "stranger")
    kube.apply(role())
    kube.ready(role())
    kube.apply(role(name="stranger"))
    kube.reports(role(), "ACK.Terminal=True", "name", "stranger")
    delete(kube, role())
    assert role_names(aws) == ["stranger"]
    assert writes(aws) == ["CreateRole", "DeleteRole"]


def test_server_that_ignores_the_tag_filter_does_not_hand_us_a_stranger(kube, aws, start):
    def without_filters(call, proceed):
        for name in [name for name in call.parameters if name.startswith("Filter.")]:
            del call.parameters[name]
        return proceed()

    stranger = aws.client("ec2").create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]
    ignoring = aws.on("DescribeVpcs", without_filters, containing=OWNER_TAG)
    start("ec2")
    kube.apply(vpc())
    assert aws_id(kube.ready(vpc())) != stranger
    assert ignoring.hits
    delete(kube, vpc())
    assert vpc_ids(aws) == [stranger]
    assert tags(aws_vpc(aws, stranger)) == {}


def test_two_resources_with_our_tag_stop_the_object(kube, aws, start):
    controller = start("ec2")
    kube.apply(vpc())
    first = aws_id(kube.ready(vpc()))
    controller.kill()
    kube.reset()
    twin_tags = [{"ResourceType": "vpc", "Tags": aws_vpc(aws, first)["Tags"]}]
    second = aws.client("ec2").create_vpc(CidrBlock="10.0.0.0/16", TagSpecifications=twin_tags)["Vpc"]["VpcId"]

    mark = len(aws.calls)
    controller.start()
    kube.apply(vpc())
    kube.reports(vpc(), "Ready=False", first, second)
    assert writes(aws, mark) == []
