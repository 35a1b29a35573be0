"""What is special to a secret in Secrets Manager."""

import pytest

from harness import eventually

NAME = "shop/payment-token"


def test_an_object_that_is_deleted_and_applied_again_gets_its_secret_back_with_the_new_value(prepare, stage, kube):
    secret = prepare("secretsmanager-Secret")
    secret.create()
    arn = secret.live["status"]["id"]
    secret.delete()
    assert [call.parameters for call in stage.writes() if call.operation == "DeleteSecret"] == [{"SecretId": NAME}]

    [source] = secret.needs
    kube.apply(source | {"stringData": {"token": "later-t0ken"}})
    secret.apply()
    secret.settle({"value.SecretString": "later-t0ken"})
    assert secret.live["status"]["id"] == arn
    assert stage.operations().count("CreateSecret") == 1


def test_a_secret_that_somebody_scheduled_is_restored_with_a_warning(prepare, stage, kube, aws):
    secret = prepare("secretsmanager-Secret")
    secret.create()
    aws.client("secretsmanager").delete_secret(SecretId=NAME)
    mark = stage.mark()
    secret.one_reconcile()
    secret.settle(secret.case.created)
    assert stage.operations(mark) == ["RestoreSecret"]
    eventually(lambda: any("restored" in each["message"] for each in kube.events(secret.live)), "a Warning")


def test_a_strangers_secret_in_its_recovery_window_is_reported_and_left(prepare, stage, aws):
    secret = prepare("secretsmanager-Secret")
    aws.client("secretsmanager").create_secret(Name=NAME, SecretString="theirs")
    aws.client("secretsmanager").delete_secret(SecretId=NAME)
    mark = stage.mark()
    secret.apply()
    secret.reports("scheduled for deletion")
    secret.delete()
    assert [call for call in stage.writes(mark) if not call.error_code] == []


def test_a_new_value_makes_one_version_despite_a_lost_reply(prepare, stage, kube, aws):
    secret = prepare("secretsmanager-Secret")
    secret.create()
    mark = stage.mark()
    [source] = secret.needs
    aws.drop_reply("PutSecretValue", times=1)
    kube.apply(source | {"stringData": {"token": "rotated-t0ken"}})
    eventually(lambda: stage.operations(mark).count("PutSecretValue") == 2, "the call to be repeated")
    secret.edit({"description": "Another text"}, {"value.SecretString": "rotated-t0ken"})
    assert stage.operations(mark) == ["PutSecretValue", "PutSecretValue", "UpdateSecret"]
    previous = aws.client("secretsmanager").get_secret_value(SecretId=NAME, VersionStage="AWSPREVIOUS")
    assert previous["SecretString"] == "first-t0ken"


def test_a_replica_that_failed_is_reported_and_tried_again(prepare, stage, aws):
    secret = prepare("secretsmanager-Secret")
    aws.client("secretsmanager", region="eu-west-1").create_secret(Name=NAME, SecretString="in the way")
    # A retry that changed nothing would be followed by a long pause.
    denial = aws.reject("ReplicateSecretToRegions", "AccessDeniedException")
    secret.apply({"replicaRegions": [{"region": "eu-west-1"}]})
    secret.reports("the replica in eu-west-1 failed")
    stage.wait_idle()
    secret.patch({"forceOverwriteReplicaSecret": True})
    secret.reports("AccessDeniedException")
    denial.remove()
    secret.settle({"secret.ReplicationStatus": [{"Status": "InSync"}]})


@pytest.mark.parametrize("key", ["alias/first", "arn:aws:kms:eu-west-1:123456789012:key/first"], ids=["alias", "arn"])
def test_an_edit_of_a_replicas_key_to_another_alias_is_refused(prepare, stage, key):
    secret = prepare("secretsmanager-Secret")
    secret.apply({"replicaRegions": [{"region": "eu-west-1", "kmsKeyID": key}]})
    secret.settle({"secret.ReplicationStatus": [{"KmsKeyId": key}]})
    mark = stage.mark()
    secret.patch({"replicaRegions": [{"region": "eu-west-1", "kmsKeyID": "alias/second"}]})
    secret.reports("ACK.Terminal=True", "spec.replicaRegions", "cannot be changed")
    assert stage.writes(mark) == []
