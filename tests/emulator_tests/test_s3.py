import json
from datetime import UTC, datetime

import pytest
import requests

from emulator.permissions import actions_of
from emulator_tests.support import outside_client, refused

HERE = {"LocationConstraint": "us-west-2"}
OTHER = "210987654321"
B = {"Bucket": "bucket"}
EXPIRY = {"Date": datetime(2030, 1, 1, tzinfo=UTC)}
RULE = {"ID": "r", "Status": "Enabled", "Filter": {"Prefix": ""}}
REPLICATION = {"Role": "arn:aws:iam::1:role/r", "Rules": [RULE | {"Destination": {"Bucket": "arn:aws:s3:::other"}}]}


@pytest.fixture
def s3(aws):
    client = aws.client("s3")
    client.create_bucket(**B, CreateBucketConfiguration=HERE | {"Tags": [{"Key": "a", "Value": "1"}]})
    return client


def signed(aws, method, target, region="us-west-2"):
    """boto3 follows redirects, and spells paths in only one way."""
    with requests.Session() as session:
        session.trust_env = False
        headers = {"Authorization": f"AWS4-HMAC-SHA256 Credential=any/20270101/{region}/s3/aws4_request"}
        return session.request(method, aws.url + target, headers=headers, allow_redirects=False)


def test_creating_depends_on_the_region_and_the_owner(aws, s3):
    east = aws.client("s3", "us-east-1")
    with refused("IllegalLocationConstraintException"):
        s3.create_bucket(Bucket="new")
    with refused("InvalidLocationConstraint"):
        east.create_bucket(Bucket="new", CreateBucketConfiguration={"LocationConstraint": "us-east-1"})
    with refused("BucketAlreadyOwnedByYou"):
        s3.create_bucket(**B, CreateBucketConfiguration=HERE)
    east.create_bucket(Bucket="new")
    east.create_bucket(Bucket="new")
    with refused("BucketAlreadyExists"):
        aws.client("s3", "us-east-1", OTHER).create_bucket(Bucket="new")
    assert aws.inventory() == ["arn:aws:s3:::bucket"]


def test_a_bucket_answers_only_its_owner_in_its_region(aws, s3):
    assert s3.head_bucket(**B)["BucketRegion"] == s3.get_bucket_location(**B)["LocationConstraint"] == "us-west-2"
    with refused("403"):
        aws.client("s3", account=OTHER).head_bucket(**B)
    with refused("404"):
        s3.head_bucket(Bucket="absent")
    with refused("AccessDenied"):
        s3.delete_bucket(**B, ExpectedBucketOwner=OTHER)
    moved = signed(aws, "HEAD", "/bucket/", "eu-west-1")
    assert (moved.status_code, moved.headers["x-amz-bucket-region"]) == (301, "us-west-2")


def test_buckets_are_listed_in_pages(s3):
    for name in ("bucket-2", "other"):
        s3.create_bucket(Bucket=name, CreateBucketConfiguration=HERE)
    pages = s3.get_paginator("list_buckets").paginate(Prefix="bucket", PaginationConfig={"PageSize": 1})
    assert [[each["Name"] for each in page["Buckets"]] for page in pages] == [["bucket"], ["bucket-2"]]
    assert s3.list_buckets(BucketRegion="eu-west-1")["Buckets"] == []


def test_old_versions_block_a_delete(aws, s3):
    s3.put_bucket_versioning(**B, VersioningConfiguration={"Status": "Enabled"})
    s3.put_object(**B, Key="a/b", Body=b"x")
    s3.delete_object(**B, Key="a/b")
    with refused("BucketNotEmpty"):
        s3.delete_bucket(**B)
    found = s3.list_object_versions(**B)
    for each in found["Versions"] + found["DeleteMarkers"]:
        s3.delete_object(**B, Key=each["Key"], VersionId=each["VersionId"])
    s3.delete_bucket(**B)
    assert aws.inventory() == []


def test_tags_are_replaced_whole_and_aws_own_must_stay(aws, s3):
    assert s3.get_bucket_tagging(**B)["TagSet"] == [{"Key": "a", "Value": "1"}]
    s3.delete_bucket_tagging(**B)
    with refused("NoSuchTagSet"):
        s3.get_bucket_tagging(**B)
    aws.add_system_tags("bucket", {"aws:stack": "s"})
    tags = [{"Key": "b", "Value": ""}, {"Key": "aws:stack", "Value": "s"}]
    with refused("InvalidTag"):
        s3.put_bucket_tagging(**B, Tagging={"TagSet": tags[:1]})
    s3.put_bucket_tagging(**B, Tagging={"TagSet": tags})
    assert s3.get_bucket_tagging(**B)["TagSet"] == tags


def test_a_new_bucket_is_encrypted_and_closed(s3):
    s3.delete_bucket_encryption(**B)
    [rule] = s3.get_bucket_encryption(**B)["ServerSideEncryptionConfiguration"]["Rules"]
    assert rule["ApplyServerSideEncryptionByDefault"] == {"SSEAlgorithm": "AES256"}
    with refused("AccessControlListNotSupported"):
        s3.put_bucket_acl(**B, ACL="public-read")
    s3.put_bucket_ownership_controls(**B, OwnershipControls={"Rules": [{"ObjectOwnership": "ObjectWriter"}]})
    policy = json.dumps({"Statement": [{"Effect": "Allow", "Principal": "*", "Action": "s3:GetObject"}]})
    with refused("AccessDenied"):
        s3.put_bucket_acl(**B, ACL="public-read")
    with refused("AccessDenied"):
        s3.put_bucket_policy(**B, Policy=policy)
    s3.delete_public_access_block(**B)
    s3.put_bucket_acl(**B, ACL="public-read")
    s3.put_bucket_policy(**B, Policy=policy)
    assert [each["Grantee"]["Type"] for each in s3.get_bucket_acl(**B)["Grants"]] == ["CanonicalUser", "Group"]
    assert json.loads(s3.get_bucket_policy(**B)["Policy"]) == json.loads(policy)


@pytest.mark.parametrize(
    ("name", "member", "document", "code"),
    [
        ("cors", "CORS", {"CORSRules": [{"AllowedMethods": ["GET", "PUT"], "AllowedOrigins": ["*"]}]}, "NoSuchCORS"),
        ("lifecycle_configuration", "Lifecycle", {"Rules": [RULE | {"Expiration": EXPIRY}]}, "NoSuchLifecycle"),
        ("website", "Website", {"IndexDocument": {"Suffix": "index.html"}}, "NoSuchWebsite"),
    ],
)
def test_a_setting_is_read_back_until_deleted(s3, name, member, document, code):
    getattr(s3, f"put_bucket_{name}")(**B, **{f"{member}Configuration": document})
    assert document.items() <= getattr(s3, f"get_bucket_{name}")(**B).items()
    getattr(s3, f"delete_bucket_{name.removesuffix('_configuration')}")(**B)
    with refused(f"{code}Configuration"):
        getattr(s3, f"get_bucket_{name}")(**B)


@pytest.mark.parametrize(
    ("name", "member", "document"),
    [
        ("abac", "AbacStatus", {"Status": "Enabled"}),
        ("accelerate_configuration", "AccelerateConfiguration", {"Status": "Enabled"}),
        ("logging", "BucketLoggingStatus", {"LoggingEnabled": {"TargetBucket": "logs", "TargetPrefix": ""}}),
        ("notification_configuration", "NotificationConfiguration", {"EventBridgeConfiguration": {}}),
        ("notification_configuration", "NotificationConfiguration", {}),
        ("request_payment", "RequestPaymentConfiguration", {"Payer": "Requester"}),
    ],
)
def test_some_settings_always_have_a_value(s3, name, member, document):
    getattr(s3, f"get_bucket_{name}")(**B)
    getattr(s3, f"put_bucket_{name}")(**B, **{member: document})
    found = getattr(s3, f"get_bucket_{name}")(**B)
    del found["ResponseMetadata"]
    assert found.get(member, found) == document


def test_replication_needs_versioning(s3):
    with refused("InvalidRequest", "Versioning"):
        s3.put_bucket_replication(**B, ReplicationConfiguration=REPLICATION)
    s3.put_bucket_versioning(**B, VersioningConfiguration={"Status": "Enabled"})
    s3.put_bucket_replication(**B, ReplicationConfiguration=REPLICATION)
    assert s3.get_bucket_replication(**B)["ReplicationConfiguration"] == REPLICATION


def test_deleting_a_setting_leaves_the_bucket(aws, s3):
    for name in "ab":
        s3.put_bucket_metrics_configuration(**B, Id=name, MetricsConfiguration={"Id": name})
    s3.delete_bucket_metrics_configuration(**B, Id="a")
    assert s3.list_bucket_metrics_configurations(**B)["MetricsConfigurationList"] == [{"Id": "b"}]
    assert signed(aws, "GET", "/bucket/?metrics&x-id=GetBucketMetricsConfiguration&id=a").status_code == 404
    assert b"EmulatorGap" in signed(aws, "DELETE", "/bucket/?unknown").content


def test_calls_are_logged_and_can_be_refused(aws, s3):
    outside = outside_client(aws, "s3")
    outside.head_bucket(**B)
    aws.reject("DeleteBucketLifecycle", "OperationAborted", 409, containing="Bucket=bucket")
    with refused("OperationAborted"):
        outside.delete_bucket_lifecycle(**B)
    assert [(actions_of(call), call.parameters, call.is_write, call.error_code) for call in aws.calls] == [
        (["s3:ListBucket"], B, False, None),
        (["s3:PutLifecycleConfiguration"], B, True, "OperationAborted"),
    ]
