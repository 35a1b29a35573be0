"""What is special to DynamoDB's kinds."""

DELETE_DATA = "services.k8s.aws/delete-data"
BARE = {"timeToLive": None, "continuousBackups": None}


def indexed_by(*names, **members):
    def index(name):
        key = [{"attributeName": name, "keyType": "HASH"}]
        return {"indexName": f"by-{name}", "keySchema": key, "projection": {"projectionType": "ALL"}} | members

    definitions = [{"attributeName": name, "attributeType": "S"} for name in ("id", *names)]
    return {"attributeDefinitions": definitions, "globalSecondaryIndexes": [index(name) for name in names]}


def units(reads, writes):
    return {"provisionedThroughput": {"readCapacityUnits": reads, "writeCapacityUnits": writes}}


def aws_units(reads, writes):
    return {"ProvisionedThroughput": {"ReadCapacityUnits": reads, "WriteCapacityUnits": writes}}


def accepted(stage, mark):
    """The writes since `mark`, none of which AWS may have refused."""
    assert [call for call in stage.writes(mark) if call.error_code] == []
    return stage.writes(mark)


def test_indexes_change_one_at_a_time_and_the_new_ones_first(prepare, stage):
    table = prepare("dynamodb-Table", BARE)
    table.create()
    mark = stage.mark()
    table.edit(indexed_by("day", "shop"), {"table.GlobalSecondaryIndexes[].IndexName": ["by-day", "by-shop"]})
    changes = [call.parameters["GlobalSecondaryIndexUpdates"] for call in accepted(stage, mark)]
    assert [[action for each in call for action in each] for call in changes] == [["Create"], ["Create"], ["Delete"]]

    mark = stage.mark()
    table.patch(indexed_by("day", "shop", projection={"projectionType": "KEYS_ONLY"}))
    table.reports("ACK.Terminal=True", "add an index of another name")
    assert stage.writes(mark) == []


def test_what_an_autoscaler_sets_stays_until_that_capacity_is_edited(prepare, stage):
    def spec(reads):
        return units(reads, 5) | indexed_by("day", **units(reads, 5))

    def shows(reads, writes):
        return {"table": aws_units(reads, writes) | {"GlobalSecondaryIndexes": [aws_units(reads, writes)]}}

    table = prepare("dynamodb-Table", BARE | {"billingMode": "PROVISIONED"} | spec(5))
    table.create()
    of_index = {"GlobalSecondaryIndexUpdates": [{"Update": {"IndexName": "by-day"} | aws_units(70, 90)}]}
    table.interfere([{"call": "update_table", "with": {"TableName": "carts"} | aws_units(70, 90) | of_index}])
    table.one_reconcile()
    table.settle(shows(70, 90))
    table.edit(spec(100), shows(100, 90))

    # The capacities may stay in the spec, as they do under ACK, and count again after a switch back.
    mark = stage.mark()
    table.edit({"billingMode": "PAY_PER_REQUEST"}, shows(0, 0))
    table.edit({"billingMode": "PROVISIONED"}, shows(100, 5))
    assert len(accepted(stage, mark)) == 2


def test_a_new_view_type_and_each_new_alias_reach_aws(prepare, stage):
    stream = {"streamEnabled": True, "streamViewType": "KEYS_ONLY"}
    table = prepare("dynamodb-Table", BARE | {"streamSpecification": stream, "sseSpecification": {"enabled": True}})
    table.create()
    mark = stage.mark()
    view = {"streamSpecification": {"streamViewType": "NEW_IMAGE"}}
    table.edit(view, {"table.StreamSpecification.StreamViewType": "NEW_IMAGE"})
    assert [call.parameters["StreamSpecification"]["StreamEnabled"] for call in accepted(stage, mark)] == [False, True]

    mark = stage.mark()
    for alias in ("alias/first", "alias/second", None):
        table.edit({"sseSpecification": {"kmsMasterKeyID": alias}})
    keys = [call.parameters["SSESpecification"].get("KMSMasterKeyId") for call in accepted(stage, mark)]
    assert keys == ["alias/first", "alias/second", None]


def test_a_delete_waits_for_protection_and_a_backup_and_spares_the_replicas_of_others(prepare, stage, kube, aws):
    spec = {"deletionProtectionEnabled": True, "tableReplicas": [{"regionName": "eu-west-1"}]}
    table = prepare("dynamodb-Table", BARE | spec)
    table.create()
    mark = stage.mark()
    kube.delete(table.case.example)
    table.reports("protection")
    assert stage.writes(mark) == []

    theirs = {"TableName": "carts", "ReplicaUpdates": [{"Create": {"RegionName": "us-east-1"}}]}
    table.interfere([{"call": "update_table", "with": theirs}])
    denial = aws.reject("CreateBackup", "AccessDeniedException")
    table.patch({"deletionProtectionEnabled": False})
    table.reports("AccessDeniedException")
    assert stage.operations(mark)[:2] == ["UpdateTable", "CreateBackup"]
    denial.remove()
    kube.gone(table.case.example)

    made = [call.operation for call in stage.writes(mark) if not call.error_code]
    assert made == ["UpdateTable", "CreateBackup", "UpdateTable", "DeleteTable"]
    [backup] = aws.client("dynamodb").list_backups()["BackupSummaries"]
    assert backup["BackupName"].startswith("carts-final-") and backup["BackupStatus"] == "AVAILABLE"
    left = {
        name: aws.client("dynamodb", region=name).list_tables()["TableNames"] for name in ("eu-west-1", "us-east-1")
    }
    assert left == {"eu-west-1": [], "us-east-1": ["carts"]}


def test_a_backup_goes_only_with_delete_data_which_also_skips_a_tables_final_one(prepare, stage, kube, aws):
    backup = prepare("dynamodb-Backup")
    backup.create()
    backup.annotate({DELETE_DATA: None})
    mark = stage.mark()
    kube.delete(backup.case.example)
    backup.reports(DELETE_DATA)
    assert stage.writes(mark) == []
    backup.annotate({DELETE_DATA: "true"})
    kube.gone(backup.case.example)

    [table] = backup.needs
    kube.annotate(table, {DELETE_DATA: "true"})
    stage.delete(table)
    assert stage.operations(mark) == ["DeleteBackup", "DeleteTable"]


def test_a_global_table_gains_and_loses_regions_and_deletes_no_table(prepare, stage, aws):
    group = prepare("dynamodb-GlobalTable")
    here = aws.client("dynamodb").describe_table(TableName="sessions")["Table"]
    like = {name: here[name] for name in ("TableName", "KeySchema", "AttributeDefinitions", "StreamSpecification")}
    for region in ("eu-west-1", "us-east-1"):
        aws.client("dynamodb", region=region).create_table(**like, BillingMode="PAY_PER_REQUEST")
    group.create()
    mark = stage.mark()
    for region in ("eu-west-1", "us-east-1"):
        regions = [{"regionName": "us-west-2"}, {"regionName": region}]
        group.edit({"replicationGroup": regions}, {"group.ReplicationGroup[].RegionName": ["us-west-2", region]})
    group.delete()
    changes = [
        [action for each in call.parameters["ReplicaUpdates"] for action in each] for call in accepted(stage, mark)
    ]
    assert changes == [["Create"], ["Create"], ["Delete"], ["Delete", "Delete"]]


def test_what_leaves_an_index_is_lifted_and_what_leaves_a_replica_is_refused(prepare, stage):
    def limit(units):
        return {"table.GlobalSecondaryIndexes": [{"OnDemandThroughput": {"MaxReadRequestUnits": units}}]}

    def replica(**members):
        return {"tableReplicas": [{"regionName": "eu-west-1"} | members]}

    limited = indexed_by("day", onDemandThroughput={"maxReadRequestUnits": 50})
    table = prepare("dynamodb-Table", BARE | limited | replica(tableClassOverride="STANDARD_INFREQUENT_ACCESS"))
    table.create()
    table.settle(limit(50))
    table.edit(indexed_by("day"), limit(-1))
    mark = stage.mark()
    table.patch(replica())
    table.reports("ACK.Terminal=True", "tableClassOverride cannot be cleared")
    assert stage.writes(mark) == []
