import pytest

from emulator_tests.support import outside_client, refused

DAY = 86400


@pytest.fixture
def secrets(aws):
    return aws.client("secretsmanager")


def test_a_create_is_repeated_only_with_its_token(secrets):
    values = {"Name": "s", "SecretString": "one", "ClientRequestToken": "t" * 32}
    assert secrets.create_secret(**values)["ARN"] == secrets.create_secret(**values)["ARN"]
    with refused("ResourceExistsException"):
        secrets.create_secret(Name="s", SecretString="one")


def test_edits_show_and_can_be_undone(secrets):
    tags = [{"Key": "a", "Value": "1"}]
    arn = secrets.create_secret(Name="s", SecretString="one", Description="d", KmsKeyId="alias/k", Tags=tags)["ARN"]
    secrets.put_secret_value(SecretId=arn, SecretBinary=b"\xff")
    assert secrets.get_secret_value(SecretId=arn)["SecretBinary"] == b"\xff"
    secrets.update_secret(SecretId=arn, Description="", KmsKeyId="", SecretString="two")
    secrets.tag_resource(SecretId=arn, Tags=[{"Key": "a", "Value": "2"}])
    found = secrets.describe_secret(SecretId=arn)
    assert (found.keys() & {"Description", "KmsKeyId"}, found["Tags"]) == (set(), [{"Key": "a", "Value": "2"}])
    assert secrets.get_secret_value(SecretId=arn)["SecretString"] == "two"
    assert [each["ARN"] for each in secrets.list_secrets()["SecretList"]] == [arn]


def test_the_name_is_taken_until_the_recovery_window_ends(aws, secrets):
    arn = secrets.create_secret(Name="s", SecretString="one")["ARN"]
    due = secrets.delete_secret(SecretId=arn, RecoveryWindowInDays=7)["DeletionDate"]
    assert (secrets.describe_secret(SecretId=arn)["DeletedDate"], aws.inventory()) == (due, [])
    with refused("InvalidRequestException", "scheduled for deletion"):
        secrets.create_secret(Name="s")
    with refused("InvalidRequestException"):
        secrets.put_secret_value(SecretId=arn, SecretString="two")
    aws.advance(7 * DAY)
    secrets.create_secret(Name="s")
    with refused("ResourceNotFoundException"):
        secrets.describe_secret(SecretId=arn)


def test_a_restored_secret_outlives_its_window(aws, secrets):
    arn = secrets.create_secret(Name="s")["ARN"]
    secrets.delete_secret(SecretId=arn)
    secrets.restore_secret(SecretId=arn)
    aws.advance(31 * DAY)
    assert aws.inventory() == [arn]


def test_replicas_keep_their_keys_and_block_a_delete(aws, secrets):
    secrets.create_secret(Name="s", SecretString="one", AddReplicaRegions=[{"Region": "eu-west-1", "KmsKeyId": "k"}])
    secrets.replicate_secret_to_regions(
        SecretId="s", AddReplicaRegions=[{"Region": "eu-west-1"}, {"Region": "us-east-1"}]
    )
    replicas = secrets.describe_secret(SecretId="s")["ReplicationStatus"]
    assert [each["KmsKeyId"] for each in replicas] == ["k", "alias/aws/secretsmanager"]
    assert aws.client("secretsmanager", "eu-west-1").get_secret_value(SecretId="s")["SecretString"] == "one"
    with refused("InvalidParameterException", "replica"):
        secrets.delete_secret(SecretId="s")
    secrets.remove_regions_from_replication(SecretId="s", RemoveReplicaRegions=["eu-west-1", "us-east-1"])
    secrets.delete_secret(SecretId="s")
    assert aws.inventory(region="eu-west-1") == []


def test_calls_are_logged_with_their_input(aws):
    outside_client(aws, "secretsmanager").create_secret(Name="s")
    assert [(call.operation, call.parameters["Name"], call.is_write) for call in aws.calls] == [
        ("CreateSecret", "s", True)
    ]
