import json

import pytest

from emulator_tests.support import POLICY, SLOW, refused

T = {"TableName": "table"}
ARN = "arn:aws:dynamodb:us-west-2:123456789012:table/table"
UNITS = {"ReadCapacityUnits": 5, "WriteCapacityUnits": 5}
STREAM = {"StreamEnabled": True, "StreamViewType": "NEW_AND_OLD_IMAGES"}


def keyed(name):
    return {"KeySchema": [{"AttributeName": name, "KeyType": "HASH"}]}


def defining(*names):
    return {"AttributeDefinitions": [{"AttributeName": name, "AttributeType": "S"} for name in names]}


def new_index(name):
    return {"Create": {"IndexName": f"by-{name}", "Projection": {"ProjectionType": "ALL"}} | keyed(name)}


def create(db, **options):
    return db.create_table(**T | keyed("id") | defining("id") | {"BillingMode": "PAY_PER_REQUEST"} | options)


def table(db):
    return db.describe_table(**T)["Table"]


@pytest.fixture
def db(aws):
    aws.transition_seconds = SLOW
    client = aws.client("dynamodb")
    create(client, StreamSpecification=STREAM, Tags=[{"Key": "a", "Value": "1"}], ResourcePolicy=POLICY)
    aws.advance(SLOW)
    return client


def test_a_table_is_busy_while_it_comes_changes_and_goes(aws, db):
    db.update_table(**T, DeletionProtectionEnabled=True)
    with refused("ResourceInUseException", "UPDATING"):
        db.update_table(**T, TableClass="STANDARD")
    aws.advance(SLOW)
    with refused("ValidationException", "protected"):
        db.delete_table(**T)
    db.update_table(**T, DeletionProtectionEnabled=False)
    aws.advance(SLOW)
    assert db.delete_table(**T)["TableDescription"]["TableStatus"] == "DELETING"
    with refused("ResourceInUseException"):
        create(db)
    aws.advance(SLOW)
    with refused("ResourceNotFoundException"):
        table(db)
    assert create(db)["TableDescription"]["TableStatus"] == "CREATING"
    with refused("PolicyNotFoundException"):
        db.get_resource_policy(ResourceArn=ARN)


def test_indexes_change_one_at_a_time(aws, db):
    with refused("LimitExceededException"):
        db.update_table(**T, **defining("a", "b"), GlobalSecondaryIndexUpdates=[new_index("a"), new_index("b")])
    db.update_table(**T, **defining("a"), GlobalSecondaryIndexUpdates=[new_index("a")])
    aws.advance(SLOW)
    assert (table(db)["TableStatus"], table(db)["GlobalSecondaryIndexes"][0]["IndexStatus"]) == ("ACTIVE", "CREATING")
    with refused("LimitExceededException"):
        db.update_table(**T, **defining("b"), GlobalSecondaryIndexUpdates=[new_index("b")])
    aws.advance(SLOW)
    assert defining("a", "id").items() <= table(db).items()
    db.update_table(**T, GlobalSecondaryIndexUpdates=[{"Delete": {"IndexName": "by-a"}}])
    aws.advance(2 * SLOW)
    assert "GlobalSecondaryIndexes" not in table(db)
    assert defining("id").items() <= table(db).items()


def test_an_update_must_change_something(aws, db):
    db.update_table(**T, BillingMode="PROVISIONED", ProvisionedThroughput=UNITS)
    aws.advance(SLOW)
    with refused("ValidationException", "will not change"):
        db.update_table(**T, ProvisionedThroughput=UNITS)
    with refused("ValidationException", "already has"):
        db.update_table(**T, StreamSpecification=STREAM)
    db.update_table(**T, StreamSpecification={"StreamEnabled": False})
    aws.advance(SLOW)
    db.update_table(**T, StreamSpecification=STREAM | {"StreamViewType": "KEYS_ONLY"})
    assert table(db)["StreamSpecification"]["StreamViewType"] == "KEYS_ONLY"


def test_settings_are_read_back(aws, db):
    limits = {"MaxReadRequestUnits": 9}
    db.update_time_to_live(**T, TimeToLiveSpecification={"Enabled": True, "AttributeName": "ttl"})
    with refused("ValidationException"):
        db.update_time_to_live(**T, TimeToLiveSpecification={"Enabled": False, "AttributeName": "ttl"})
    db.update_contributor_insights(**T, ContributorInsightsAction="ENABLE")
    db.update_continuous_backups(**T, PointInTimeRecoverySpecification={"PointInTimeRecoveryEnabled": True})
    db.tag_resource(ResourceArn=ARN, Tags=[{"Key": "a", "Value": "2"}])
    db.update_table(**T, SSESpecification={"Enabled": True, "KMSMasterKeyId": "k"}, OnDemandThroughput=limits)
    aws.advance(SLOW)
    assert db.describe_time_to_live(**T)["TimeToLiveDescription"]["TimeToLiveStatus"] == "ENABLED"
    assert db.describe_contributor_insights(**T)["ContributorInsightsStatus"] == "ENABLED"
    recovery = db.describe_continuous_backups(**T)["ContinuousBackupsDescription"]["PointInTimeRecoveryDescription"]
    assert recovery["PointInTimeRecoveryStatus"] == "ENABLED"
    assert db.list_tags_of_resource(ResourceArn=ARN)["Tags"] == [{"Key": "a", "Value": "2"}]
    assert table(db)["SSEDescription"]["KMSMasterKeyArn"] == "arn:aws:kms:us-west-2:123456789012:key/k"
    assert table(db)["OnDemandThroughput"] == limits
    assert json.loads(db.get_resource_policy(ResourceArn=ARN)["Policy"]) == json.loads(POLICY)
    for _ in range(2):
        db.delete_resource_policy(ResourceArn=ARN)


def test_a_replica_is_a_table_in_its_region(aws, db):
    db.update_table(**T, ReplicaUpdates=[{"Create": {"RegionName": "eu-west-1"}}])
    aws.advance(SLOW)
    assert table(db)["Replicas"] == [{"RegionName": "eu-west-1", "ReplicaStatus": "ACTIVE"}]
    assert aws.client("dynamodb", "eu-west-1").list_tables()["TableNames"] == ["table"]
    db.update_table(**T, ReplicaUpdates=[{"Delete": {"RegionName": "eu-west-1"}}])
    aws.advance(SLOW)
    assert ("Replicas" in table(db), aws.inventory(region="eu-west-1")) == (False, [])


def test_each_backup_is_new_and_outlives_its_table(aws, db):
    arns = [db.create_backup(**T, BackupName="same")["BackupDetails"]["BackupArn"] for _ in range(2)]
    with refused("BackupInUseException"):
        db.delete_backup(BackupArn=arns[0])
    db.delete_table(**T)
    aws.advance(SLOW)
    assert [each["BackupArn"] for each in db.list_backups(**T)["BackupSummaries"]] == arns == aws.inventory()
    assert db.describe_backup(BackupArn=arns[0])["BackupDescription"]["BackupDetails"]["BackupStatus"] == "AVAILABLE"
    db.delete_backup(BackupArn=arns[0])
    with refused("BackupNotFoundException"):
        db.describe_backup(BackupArn=arns[0])


def test_a_global_table_groups_tables_that_exist(aws, db):
    name, regions = {"GlobalTableName": "table"}, [{"RegionName": "us-west-2"}, {"RegionName": "eu-west-1"}]
    with refused("TableNotFoundException"):
        db.create_global_table(**name, ReplicationGroup=regions)
    db.create_global_table(**name, ReplicationGroup=regions[:1])
    create(aws.client("dynamodb", "eu-west-1"), StreamSpecification=STREAM)
    db.update_global_table(**name, ReplicaUpdates=[{"Create": regions[1]}])
    assert db.list_global_tables()["GlobalTables"] == [name | {"ReplicationGroup": regions}]
    db.update_global_table(**name, ReplicaUpdates=[{"Delete": region} for region in regions])
    with refused("GlobalTableNotFoundException"):
        db.describe_global_table(**name)
