import json

import pytest

from emulator_tests.support import POLICY, refused

DAY = 86400


@pytest.fixture
def kms(aws):
    return aws.client("kms")


@pytest.fixture
def key(kms):
    return kms.create_key(Tags=[{"TagKey": "a", "TagValue": "1"}])["KeyMetadata"]["KeyId"]


def test_a_keys_settings_are_read_back(kms, key):
    kms.put_key_policy(KeyId=key, Policy=POLICY)
    kms.update_key_description(KeyId=key, Description="d")
    kms.enable_key_rotation(KeyId=key)
    kms.tag_resource(KeyId=key, Tags=[{"TagKey": "a", "TagValue": "2"}])
    found = kms.describe_key(KeyId=key)["KeyMetadata"]
    assert (found["Description"], found["KeyUsage"], found["MultiRegion"]) == ("d", "ENCRYPT_DECRYPT", False)
    assert json.loads(kms.get_key_policy(KeyId=key)["Policy"]) == json.loads(POLICY)
    assert kms.get_key_rotation_status(KeyId=key)["KeyRotationEnabled"]
    assert kms.list_resource_tags(KeyId=key)["Tags"] == [{"TagKey": "a", "TagValue": "2"}]
    with refused("MalformedPolicyDocumentException"):
        kms.put_key_policy(KeyId=key, Policy="{")


def test_keys_are_listed_in_pages(kms, key):
    other = kms.create_key()["KeyMetadata"]["KeyId"]
    pages = kms.get_paginator("list_keys").paginate(PaginationConfig={"PageSize": 1})
    assert [[each["KeyId"] for each in page["Keys"]] for page in pages] == [[key], [other]]


def test_a_scheduled_key_refuses_writes_and_then_goes(aws, kms, key):
    kms.schedule_key_deletion(KeyId=key, PendingWindowInDays=7)
    for write in (kms.enable_key, kms.enable_key_rotation, kms.schedule_key_deletion):
        with refused("KMSInvalidStateException"):
            write(KeyId=key)
    assert aws.inventory() == []
    aws.advance(7 * DAY)
    with refused("NotFoundException"):
        kms.describe_key(KeyId=key)


def test_a_rescued_key_is_disabled_and_stays(aws, kms, key):
    with refused("KMSInvalidStateException"):
        kms.cancel_key_deletion(KeyId=key)
    kms.schedule_key_deletion(KeyId=key)
    kms.cancel_key_deletion(KeyId=key)
    aws.advance(31 * DAY)
    assert kms.describe_key(KeyId=key)["KeyMetadata"]["KeyState"] == "Disabled"
    with refused("DisabledException"):
        kms.enable_key_rotation(KeyId=key)


def test_an_alias_moves_between_keys(kms, key):
    other = kms.create_key()["KeyMetadata"]["KeyId"]
    kms.create_alias(AliasName="alias/a", TargetKeyId=key)
    with refused("AlreadyExistsException"):
        kms.create_alias(AliasName="alias/a", TargetKeyId=other)
    kms.update_alias(AliasName="alias/a", TargetKeyId=other)
    assert [each["AliasName"] for each in kms.list_aliases(KeyId=other)["Aliases"]] == ["alias/a"]
    kms.delete_alias(AliasName="alias/a")
    with refused("NotFoundException"):
        kms.describe_key(KeyId="alias/a")


def test_a_grant_is_repeated_only_by_name_and_terms(kms, key):
    terms = {"KeyId": key, "GranteePrincipal": "arn:aws:iam::123456789012:role/r", "Operations": ["Decrypt"]}
    first = kms.create_grant(Name="g", **terms)["GrantId"]
    assert kms.create_grant(Name="g", **terms)["GrantId"] == first
    kms.create_grant(Name="g", **terms | {"Operations": ["Encrypt"]})
    assert kms.create_grant(**terms)["GrantId"] != kms.create_grant(**terms)["GrantId"]
    assert [each["Operations"] for each in kms.list_grants(KeyId=key, GrantId=first)["Grants"]] == [["Decrypt"]]
    kms.revoke_grant(KeyId=key, GrantId=first)
    assert len(kms.list_grants(KeyId=key)["Grants"]) == 3
