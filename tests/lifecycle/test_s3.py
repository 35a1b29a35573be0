"""What is special to buckets."""

import json

import pytest

from harness import eventually, manifest

NAME = "example-shop-invoices"
OWNER = "services.k8s.aws/owner"
STRANGER = "210987654321"
BARE = {"versioning": None, "encryption": None, "lifecycle": None}
IN_OREGON = {"LocationConstraint": "us-west-2"}


def tags(s3):
    return {tag["Key"]: tag["Value"] for tag in s3.get_bucket_tagging(Bucket=NAME)["TagSet"]}


def put_tags(s3, wanted):
    s3.put_bucket_tagging(Bucket=NAME, Tagging={"TagSet": [{"Key": key, "Value": wanted[key]} for key in wanted]})


def accepted(stage, mark):
    return [call.operation for call in stage.writes(mark) if not call.error_code]


def test_a_drift_check_reads_only_the_settings_in_the_spec(kube, aws, start):
    controller = start("s3", reconcile_default_resync_seconds=1)
    spec = {"name": NAME, "versioning": {"status": "Enabled"}, "publicAccessBlock": {"blockPublicPolicy": True}}
    bucket, s3 = manifest("Bucket", "checked", spec | {"cors": {}}), aws.client("s3")
    kube.apply(bucket)
    kube.ready(bucket)

    def checks():
        return controller.metric("tack_swept_objects_total", kind="Bucket")

    eventually(checks, "a drift check")
    mark, before = len(aws.calls), checks()
    eventually(lambda: checks() > before + 1, "two more")
    reads = {"ListBuckets", "GetBucketTagging", "GetBucketVersioning", "GetPublicAccessBlock", "GetBucketCors"}
    assert {call.operation for call in aws.calls[mark:]} == reads
    # Neither a missing block nor an empty setting may pass for the default.
    s3.delete_public_access_block(Bucket=NAME)
    eventually(lambda: any(call.operation == "PutPublicAccessBlock" for call in aws.calls), "the block to return")
    s3.put_bucket_cors(
        Bucket=NAME, CORSConfiguration={"CORSRules": [{"AllowedMethods": ["GET"], "AllowedOrigins": ["*"]}]}
    )
    eventually(lambda: any(call.operation == "DeleteBucketCors" for call in aws.calls), "the rule to go")


def test_a_bucket_is_made_in_its_objects_region(stage, kube, aws):
    regions = ["us-east-1", "eu-west-1"]
    buckets = [
        manifest("Bucket", region, {"name": f"shop-{region}"}, annotations={"services.k8s.aws/region": region})
        for region in regions
    ]
    stage.run_controllers(buckets)
    stage.create(*buckets)
    for region, bucket in zip(regions, buckets, strict=True):
        arn = kube.ready(bucket)["status"]["ackResourceMetadata"]["arn"]
        assert aws.inventory(region=region) == [arn] == [f"arn:aws:s3:::shop-{region}"]
    stage.delete(*buckets)
    assert aws.client("s3").list_buckets()["Buckets"] == []


@pytest.mark.parametrize(
    ("place", "reason"),
    [
        ({"account": STRANGER, "region": "us-west-2"}, "BucketAlreadyExists"),
        ({"region": "eu-west-1"}, "BucketAlreadyOwnedByYou"),
    ],
    ids=["account", "region"],
)
def test_a_name_that_is_held_elsewhere_is_reported_and_left_alone(prepare, stage, aws, place, reason):
    theirs = aws.client("s3", **place)
    theirs.create_bucket(Bucket=NAME, CreateBucketConfiguration={"LocationConstraint": place["region"]})
    bucket, mark = prepare("s3-Bucket"), stage.mark()
    bucket.apply()
    bucket.reports(reason)
    bucket.delete()
    assert accepted(stage, mark) == []
    theirs.head_bucket(Bucket=NAME)


@pytest.mark.parametrize("region", ["us-west-2", "eu-west-1"])
def test_a_later_bucket_of_the_same_name_is_left_alone(prepare, stage, aws, region):
    bucket, theirs = prepare("s3-Bucket"), aws.client("s3", region)
    bucket.create()
    aws.client("s3").delete_bucket(Bucket=NAME)
    aws.advance(60)
    theirs.create_bucket(Bucket=NAME, CreateBucketConfiguration={"LocationConstraint": region})
    mark = stage.mark()
    bucket.one_reconcile()
    bucket.reports(NAME)
    bucket.delete()
    assert stage.writes(mark) == []


def test_replacing_the_tags_keeps_everyone_elses(prepare, aws):
    bucket, s3 = prepare("s3-Bucket"), aws.client("s3")
    bucket.create()
    owner, theirs = tags(s3)[OWNER], {"cost-centre": "42", "aws:cloudformation:stack-name": "shop"}
    put_tags(s3, {"cost-centre": "42"})
    aws.add_system_tags(NAME, theirs)
    bucket.patch({"tagging": {"tagSet": [{"key": "team", "value": "payments"}]}})
    bucket.kube.ready(bucket.case.example)
    assert tags(s3).items() >= (theirs | {OWNER: owner, "team": "payments"}).items()
    bucket.patch({"tagging": None})
    bucket.kube.ready(bucket.case.example)
    assert tags(s3).items() >= (theirs | {OWNER: owner}).items()
    assert "team" not in tags(s3)


def test_a_bucket_is_never_emptied(prepare, stage, aws):
    bucket, s3 = prepare("s3-Bucket"), aws.client("s3")
    bucket.create()
    version = s3.put_object(Bucket=NAME, Key="ledger.csv", Body=b"1,2")["VersionId"]
    bucket.annotate({"services.k8s.aws/delete-data": "true"})
    mark = stage.mark()
    bucket.kube.delete(bucket.case.example)
    bucket.reports("BucketNotEmpty")
    assert set(stage.operations(mark)) == {"DeleteBucket"}
    s3.delete_object(Bucket=NAME, Key="ledger.csv", VersionId=version)
    bucket.kube.gone(bucket.case.example)
    assert s3.list_buckets()["Buckets"] == []


def test_an_acl_that_was_opened_by_hand_is_closed(prepare, aws):
    bucket = prepare("s3-Bucket", BARE | {"acl": "private", "objectOwnership": "ObjectWriter"}, created={})
    bucket.create()
    aws.client("s3").put_bucket_acl(Bucket=NAME, GrantRead="id=somebody")
    bucket.one_reconcile()
    bucket.settle({"acl": ["FULL_CONTROL"]})


def test_adoption_holds_the_removal_of_rules_that_were_there(stage, kube, aws):
    s3 = aws.client("s3")
    s3.create_bucket(Bucket=NAME, CreateBucketConfiguration=IN_OREGON)
    rules = [{"Status": "Enabled", "Filter": {"Prefix": it}, "Expiration": {"Days": 7}} for it in ("ours/", "theirs/")]
    s3.put_bucket_lifecycle_configuration(Bucket=NAME, LifecycleConfiguration={"Rules": rules})
    ours = {"status": "Enabled", "prefix": "ours/", "expiration": {"days": 7}}
    annotations = {
        "services.k8s.aws/adoption-policy": "adopt-or-create",
        "services.k8s.aws/adoption-fields": json.dumps({"name": NAME}),
    }
    bucket = manifest("Bucket", "adopted", {"name": NAME, "lifecycle": {"rules": [ours]}}, annotations=annotations)
    stage.run_controllers([bucket])
    mark = stage.mark()
    kube.apply(bucket)
    live = kube.wait(bucket, lambda live: "theirs/" in str(live.get("status")), "to name what is held")
    assert "ours/" not in str(live["status"]["conditions"])
    assert accepted(stage, mark) == ["PutBucketTagging"]


def test_a_spec_that_ack_filled_in_changes_only_tags(stage, kube, aws):
    aws.client("s3").create_bucket(Bucket=NAME, CreateBucketConfiguration=IN_OREGON, ObjectLockEnabledForBucket=True)
    owner = aws.client("s3").get_bucket_acl(Bucket=NAME)["Owner"]["ID"]
    encryption = {"applyServerSideEncryptionByDefault": {"sseAlgorithm": "AES256"}, "bucketKeyEnabled": False}
    spec = {
        name: {} for name in ("accelerate", "cors", "lifecycle", "logging", "notification", "replication", "website")
    }
    spec |= {
        "name": NAME,
        "abac": {"status": "Disabled"},
        "acl": "private|bucket-owner-read|bucket-owner-full-control",
        "grantFullControl": f"id={owner}",
        "grantRead": "",
        "createBucketConfiguration": {"locationConstraint": "us-west-2"},
        "encryption": {"rules": [encryption]},
        "inventory": [],
        "objectLockEnabledForBucket": True,
        "objectLockConfiguration": {},
        "objectOwnership": "ObjectWriter",
        "ownershipControls": {"rules": [{"objectOwnership": "BucketOwnerEnforced"}]},
        "requestPayment": {"payer": "BucketOwner"},
    }
    annotations = {"services.k8s.aws/adoption-policy": "adopt-or-create"}
    bucket, mark = manifest("Bucket", "filled", spec, annotations=annotations), stage.mark()
    stage.run_controllers([bucket])
    stage.create(bucket)
    assert stage.operations(mark) == ["PutBucketTagging"]
