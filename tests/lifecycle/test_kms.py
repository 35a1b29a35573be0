"""What is special to KMS's kinds."""

import pytest

from harness import eventually

WINDOW = "kms.services.k8s.aws/pending-window-in-days"
SIGNING = {"keySpec": "RSA_2048", "keyUsage": "SIGN_VERIFY", "enableKeyRotation": None}


def key_id(key):
    return key.live["status"]["keyID"]


def test_a_lost_reply_leaves_one_key(prepare, stage, aws):
    key = prepare("kms-Key")
    aws.client("kms").create_key(Description=key.case.example["spec"]["description"])
    aws.drop_reply("CreateKey", times=1)
    key.create()
    assert len(aws.inventory()) == 2
    key.delete()
    assert len(aws.inventory()) == 1


def test_an_object_that_is_applied_again_gets_back_only_a_key_of_its_sort(prepare, stage):
    key = prepare("kms-Key")
    key.apply(SIGNING)
    key.settle({})
    signing = key_id(key)
    key.delete()

    key.create()
    symmetric = key_id(key)
    assert symmetric != signing
    key.delete()

    key.apply(SIGNING)
    key.settle({"key.KeyState": "Enabled"})
    assert key_id(key) == signing
    assert stage.operations().count("CreateKey") == 2


def test_a_disabled_key_is_reported_and_a_scheduled_one_is_restored_despite_a_lost_reply(prepare, stage, aws):
    key = prepare("kms-Key")
    key.create()
    aws.client("kms").disable_key(KeyId=key_id(key))
    mark = stage.mark()
    key.one_reconcile()
    key.reports("is Disabled")
    assert stage.operations(mark) == []

    aws.drop_reply("CancelKeyDeletion", times=1)
    aws.client("kms").schedule_key_deletion(KeyId=key_id(key))
    key.one_reconcile()
    key.settle(key.case.created)
    assert stage.operations(mark) == ["CancelKeyDeletion", "EnableKey"]


def test_a_malformed_window_holds_the_delete(prepare, stage, kube):
    key = prepare("kms-Key")
    key.create()
    key.annotate({WINDOW: "30d"})
    mark = stage.mark()
    kube.delete(key.case.example)
    key.reports(WINDOW)
    key.annotate({WINDOW: "21"})
    kube.gone(key.case.example)
    assert [call.parameters["PendingWindowInDays"] for call in stage.writes(mark)] == [21]


def test_a_strangers_alias_is_never_repointed(prepare, stage, aws):
    alias = prepare("kms-Alias")
    theirs = aws.client("kms").create_key()["KeyMetadata"]["KeyId"]
    aws.client("kms").create_alias(AliasName="alias/customer-data", TargetKeyId=theirs)
    mark = stage.mark()
    alias.apply()
    alias.reports("already exists")
    alias.delete()
    assert stage.operations(mark) == []


@pytest.mark.parametrize("name", [None, "support"], ids=["unnamed", "named"])
def test_a_grant_whose_reply_is_lost_is_found_for_its_delete_and_a_strangers_is_not(prepare, kube, aws, name):
    grant = prepare("kms-Grant", {"name": name})
    kms, which = aws.client("kms"), {"KeyId": grant.other("Key", "customer-data")["status"]["keyID"]}
    terms = {"GranteePrincipal": grant.case.example["spec"]["granteePrincipal"], "Operations": ["Decrypt"]}
    theirs = kms.create_grant(**which, **terms, Name="support")["GrantId"]
    lost = aws.drop_reply("CreateGrant", after=lambda: kube.delete(grant.case.example), times=1)
    grant.apply()
    eventually(lambda: lost.spent, "the create")
    kube.gone(grant.case.example)
    assert [each["GrantId"] for each in kms.list_grants(**which)["Grants"]] == [theirs]
