"""The annotations and flags that steer one object."""

from e2e.probes import await_reads, aws_role, aws_vpc, create_role, role_names, tags, vpc_ids, writes
from e2e.samples import OWNER_TAG, PREFIX, annotated, controls, policy, role, vpc, with_metadata
from harness import ACCOUNT, REGION, aws_id, condition, eventually


def test_adopt_fills_the_spec_and_never_recreates(kube, aws, start):
    start("iam", reconcile_default_resync_seconds=1)
    arn = create_role(aws, "legacy", Description="made by hand", Tags=[{"Key": "team", "Value": "a"}])
    adopter = annotated(role(), adoption_policy="adopt", adoption_fields={"name": "legacy"})
    kube.request("POST", kube.collection_path(adopter), adopter)
    live = kube.ready(adopter)
    assert aws_id(live) == arn
    assert live["metadata"]["annotations"][PREFIX + "adopted"] == "true"
    assert (live["spec"]["name"], live["spec"]["description"]) == ("legacy", "made by hand")
    assert live["spec"]["tags"] == [{"key": "team", "value": "a"}]

    eventually(lambda: OWNER_TAG in tags(aws_role(aws, "legacy")), "the owner tag")
    aws.client("iam").delete_role(RoleName="legacy")
    kube.reports(adopter, "adopted resource not found")
    assert set(writes(aws)) == {"TagRole"}


def test_adopt_by_id_and_adopt_of_nothing(kube, aws, start):
    start("ec2")
    existing = aws.client("ec2").create_vpc(CidrBlock="10.9.0.0/16")["Vpc"]["VpcId"]
    found = annotated(vpc("found"), adoption_policy="adopt", adoption_fields={"vpcID": existing})
    missing = annotated(vpc("missing"), adoption_policy="adopt", adoption_fields={"vpcID": "vpc-0000000000000dead"})
    kube.apply(found, missing)
    spec = kube.ready(found)["spec"]
    assert (spec["cidrBlocks"], spec["enableDNSHostnames"]) == (["10.9.0.0/16"], False)
    kube.reports(missing, "adopted resource not found")
    assert vpc_ids(aws) == [existing]

    kube.delete(found, missing)
    kube.gone(found, missing)
    assert aws.inventory() == []


def test_adopt_or_create_keeps_the_spec(kube, aws, start):
    start("iam")
    create_role(aws, "old", Description="before")
    old, new = (
        annotated(role(name, description="after"), adoption_policy="adopt-or-create") for name in ("old", "new")
    )
    kube.apply(old, new)
    for obj, adopted in ((old, "true"), (new, None)):
        live = kube.ready(obj)
        assert live["spec"] == obj["spec"]
        assert live["metadata"]["annotations"].get(PREFIX + "adopted") == adopted
        assert aws_role(aws, obj["spec"]["name"])["Description"] == "after"


def test_read_only_writes_status_alone(kube, aws, start):
    start("iam")
    arn = create_role(aws, Description="theirs")
    seen, missing = (annotated(role(name, description="ours"), read_only="TRUE") for name in ("app", "missing"))
    kube.apply(seen, missing)
    live = kube.ready(seen)
    assert aws_id(live) == arn
    assert "finalizers" not in live["metadata"]
    kube.reports(missing, "read-only resource not found")

    kube.delete(seen, missing)
    kube.gone(seen, missing)
    assert writes(aws) == []


def test_deletion_policy_comes_from_object_then_namespace_then_flag(kube, aws, start):
    deleting = kube.create_namespace(f"{kube.namespace}-b", annotations={f"iam.{PREFIX}deletion-policy": "delete"})
    start("iam", deletion_policy="retain")
    objects = [
        role("by-flag"),
        annotated(role("object-over-flag"), deletion_policy="delete"),
        with_metadata(role("namespace-over-flag"), namespace=deleting),
        with_metadata(annotated(role("object-over-namespace"), deletion_policy="retain"), namespace=deleting),
    ]
    kube.apply(*objects)
    for obj in objects:
        kube.ready(obj)
    kube.delete(*objects)
    kube.gone(*objects)
    assert role_names(aws) == ["by-flag", "object-over-namespace"]
    eventually(lambda: OWNER_TAG not in tags(aws_role(aws, "by-flag")), "the owner tag to be removed")


def test_region_is_chosen_once(kube, aws, start):
    irish = kube.create_namespace(f"{kube.namespace}-b", annotations=controls(default_region="eu-west-1"))
    start("ec2")
    placed = {
        REGION: vpc(),
        "eu-west-1": with_metadata(vpc(), namespace=irish),
        "us-east-2": with_metadata(annotated(vpc("own"), region="us-east-2"), namespace=irish),
    }
    kube.apply(*placed.values())
    for region, obj in placed.items():
        live = kube.ready(obj)
        metadata = live["status"]["ackResourceMetadata"]
        assert (metadata["region"], metadata["ownerAccountID"]) == (region, ACCOUNT)
        assert vpc_ids(aws, region=region) == [aws_id(live)]

    mark = len(aws.calls)
    kube.annotate(vpc(), controls(region="eu-west-1"))
    kube.reports(vpc(), "Ready=False", REGION, "eu-west-1")
    assert writes(aws, mark) == []
    kube.annotate(vpc(), controls(region=None))
    kube.ready(vpc())


def test_ignored_field_drifts_until_the_annotation_goes(kube, aws, start):
    start("iam", feature_gates="IgnoreFieldDrift=true")
    kube.apply(annotated(role(description="declared"), ignore_field_drift="spec.description"))
    kube.ready(role())
    assert aws_role(aws)["Description"] == "declared"

    aws.client("iam").update_role(RoleName="app", Description="drifted")
    kube.patch(role(), {"spec": {"maxSessionDuration": 7200}})
    kube.ready(role())
    assert (aws_role(aws)["Description"], aws_role(aws)["MaxSessionDuration"]) == ("drifted", 7200)

    kube.annotate(role(), controls(ignore_field_drift=None))
    eventually(lambda: aws_role(aws)["Description"] == "declared", "the description to be enforced again")


def test_paused_holds_edits_and_deletion(kube, aws, start):
    start("iam")
    kube.apply(role())
    kube.ready(role())
    mark = len(aws.calls)
    kube.apply(annotated(role(description="edited"), paused="true"))
    kube.reports(role(), PREFIX + "paused")
    kube.delete(role())
    live = kube.wait(role(), lambda live: live["status"]["observedGeneration"] == 3, "to report on its deletion")
    assert "paused" in str(condition(live, "Ready"))
    assert writes(aws, mark) == []

    kube.annotate(role(), controls(paused=None))
    kube.gone(role())
    assert aws.inventory() == []


def test_deletion_protection_allows_edits_but_holds_deletion(kube, aws, start):
    start("iam")
    for description in ("first", "second"):
        kube.apply(annotated(role(description=description), deletion_protection="true"))
        kube.ready(role())
    kube.delete(role())
    kube.reports(role(), PREFIX + "deletion-protection")
    assert aws_role(aws)["Description"] == "second"

    kube.annotate(role(), controls(deletion_protection=None))
    kube.gone(role())
    assert aws.inventory() == []


def test_reference_to_another_namespace_needs_the_flag(kube, aws, start):
    shared = with_metadata(policy(), namespace=kube.create_namespace(f"{kube.namespace}-b"))
    user = role(policyRefs=[{"from": shared["metadata"]}])
    strict = start("iam")
    kube.apply(shared, user)
    kube.reports(user, "ACK.ReferencesResolved=False", "--enable-cross-namespace")
    assert role_names(aws) == []

    strict.kill()
    start("iam", enable_cross_namespace=True)
    assert condition(kube.ready(user), "ACK.Advisory") == {}
    [attached] = aws.client("iam").list_attached_role_policies(RoleName="app")["AttachedPolicies"]
    assert attached["PolicyArn"] == aws_id(kube.get(shared))


def test_default_tags_are_enforced_and_foreign_ones_pruned_on_request_unless_ignored(kube, aws, start):
    defaults = "where=%K8S_NAMESPACE%/%K8S_RESOURCE_NAME%,team=default,tool=%MANAGED_BY%"
    env = {"TACK_IGNORE_TAG_PREFIXES": "billing/,scanner:"}
    start("ec2", resource_tags=defaults, reconcile_resource_resync_seconds="VPC=1", prune_tags=True, env=env)
    kube.apply(vpc(tags=[{"key": "team", "value": "web"}]))
    vpc_id = aws_id(kube.ready(vpc()))
    wanted = tags(aws_vpc(aws, vpc_id))
    assert wanted == {"where": f"{kube.namespace}/net", "team": "web", OWNER_TAG: wanted[OWNER_TAG]}

    foreign = [{"Key": key, "Value": "x"} for key in ("billing/centre", "stray", "where")]
    aws.client("ec2").create_tags(Resources=[vpc_id], Tags=foreign)
    eventually(lambda: tags(aws_vpc(aws, vpc_id)) == wanted | {"billing/centre": "x"}, "the tags to be repaired")


def test_observe_only_logs_plans_and_writes_nothing(kube, aws, start):
    writer = start("iam")
    kube.apply(role("edited"), role("deleted"))
    kube.ready(role("edited"))
    kube.ready(role("deleted"))
    assert writer.stop() == 0
    kube.apply(role("edited", description="new"), role("new"))
    kube.delete(role("deleted"))

    aws_mark, kube_mark = len(aws.calls), kube.audit_mark()
    observer = start("iam", observe_only=True, enable_leader_election=True, reconcile_default_resync_seconds=1)
    for operation in ("CreateRole", "UpdateRole", "DeleteRole"):
        eventually(lambda name=operation: name in observer.log(), f"a logged plan with {operation}")
    await_reads(aws, "GetRole")
    assert writes(aws, aws_mark) == []
    assert [request for request in kube.audit(kube_mark) if request.is_write] == []
