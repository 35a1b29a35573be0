import pytest

from emulator_tests.support import SLOW, outside_client, refused

DB = {"DBInstanceIdentifier": "db"}
CLUSTER = {"DBClusterIdentifier": "cluster"}
LOGIN = {"MasterUsername": "admin", "MasterUserPassword": "password"}
POSTGRES = {"Engine": "postgres", "EngineVersion": "16", "DBInstanceClass": "db.t4g.micro", "AllocatedStorage": 20}
AURORA = {"Engine": "aurora-postgresql"}
TAGS = [{"Key": "a", "Value": "1"}]


@pytest.fixture
def rds(aws):
    aws.transition_seconds = SLOW
    return aws.client("rds")


@pytest.fixture
def subnets(aws):
    return [subnet["SubnetId"] for subnet in aws.client("ec2").describe_subnets()["Subnets"]][:2]


@pytest.fixture
def db(aws, rds):
    rds.create_db_instance(DBInstanceIdentifier="DB", **POSTGRES, **LOGIN, Tags=TAGS)
    aws.advance(SLOW)
    return lambda name="db": rds.describe_db_instances(DBInstanceIdentifier=name)["DBInstances"][0]


@pytest.fixture
def cluster(aws, rds):
    rds.create_db_cluster(**CLUSTER, **AURORA, **LOGIN, StorageEncrypted=True)
    aws.advance(SLOW)
    return lambda name="cluster": rds.describe_db_clusters(DBClusterIdentifier=name)["DBClusters"][0]


def test_slow_changes_are_pending_for_a_while(aws, rds, db):
    assert (db()["DBInstanceIdentifier"], db()["EngineVersion"], db()["DBInstanceStatus"]) == (
        "db",
        "16.4",
        "available",
    )
    rds.modify_db_instance(**DB, DBInstanceClass="db.m5.large", EngineVersion="16")
    aws.advance(SLOW)
    assert db()["PendingModifiedValues"] == {"DBInstanceClass": "db.m5.large"}
    rds.modify_db_instance(**DB, AllocatedStorage=21, MasterUserPassword="different", ApplyImmediately=True)
    pending = {"DBInstanceClass": "db.m5.large", "AllocatedStorage": 22, "MasterUserPassword": "****"}
    assert db()["PendingModifiedValues"] == pending
    with refused("InvalidDBInstanceState"):
        rds.modify_db_instance(**DB, MultiAZ=True)
    aws.advance(SLOW)
    assert (db()["PendingModifiedValues"], db()["AllocatedStorage"], db()["DBInstanceClass"]) == ({}, 22, "db.m5.large")


@pytest.mark.parametrize("change", [{"AllocatedStorage": 10}, {"EngineVersion": "16.1"}, {"EngineVersion": "17"}])
def test_some_changes_are_refused(rds, db, change):
    with refused("InvalidParameterCombination"):
        rds.modify_db_instance(**DB, **change)


def test_members_show_under_their_output_names(aws, rds, db):
    rds.modify_db_instance(
        **DB,
        DBPortNumber=5000,
        EnablePerformanceInsights=True,
        MaxAllocatedStorage=50,
        ManageMasterUserPassword=True,
        MasterUserSecretKmsKeyId="k",
        CloudwatchLogsExportConfiguration={"EnableLogTypes": ["upgrade"]},
    )
    [found] = rds.describe_db_instances()["DBInstances"]
    assert (found["Endpoint"]["Port"], found["PerformanceInsightsEnabled"]) == (5000, True)
    assert (found["MaxAllocatedStorage"], found["EnabledCloudwatchLogsExports"]) == (50, ["upgrade"])
    assert found["MasterUserSecret"]["KmsKeyId"] == "arn:aws:kms:us-west-2:123456789012:key/k"
    assert aws.inventory() == [found["DBInstanceArn"]]


def test_a_delete_needs_a_free_snapshot_name_or_a_skip(aws, rds, db):
    rds.create_db_snapshot(**DB, DBSnapshotIdentifier="taken")
    with refused("InvalidParameterCombination", "required"):
        rds.delete_db_instance(**DB)
    with refused("DBSnapshotAlreadyExists"):
        rds.delete_db_instance(**DB, FinalDBSnapshotIdentifier="taken")
    rds.modify_db_instance(**DB, DeletionProtection=True)
    with refused("InvalidParameterCombination", "protected"):
        rds.delete_db_instance(**DB, SkipFinalSnapshot=True)
    rds.modify_db_instance(**DB, DeletionProtection=False)
    rds.delete_db_instance(**DB, FinalDBSnapshotIdentifier="final")
    assert db()["DBInstanceStatus"] == "deleting"
    aws.advance(SLOW)
    with refused("DBInstanceNotFound"):
        db()
    restored = rds.restore_db_instance_from_db_snapshot(**DB, DBSnapshotIdentifier="final")["DBInstance"]
    assert (restored["DBInstanceStatus"], restored["EngineVersion"], restored["TagList"]) == ("creating", "16.4", [])
    rds.delete_db_snapshot(DBSnapshotIdentifier="taken")
    aws.advance(SLOW)
    assert [each["DBSnapshotIdentifier"] for each in rds.describe_db_snapshots(**DB)["DBSnapshots"]] == ["final"]


def test_a_replica_takes_no_final_snapshot(aws, rds, db):
    rds.create_db_instance_read_replica(DBInstanceIdentifier="copy", SourceDBInstanceIdentifier="db")
    aws.advance(SLOW)
    assert db("copy")["ReadReplicaSourceDBInstanceIdentifier"] == "db"
    with refused("InvalidParameterCombination"):
        rds.delete_db_instance(DBInstanceIdentifier="copy", FinalDBSnapshotIdentifier="final")
    rds.delete_db_instance(DBInstanceIdentifier="copy", SkipFinalSnapshot=True)
    aws.advance(SLOW)
    assert db()["ReadReplicaDBInstanceIdentifiers"] == []


def test_a_cluster_outlasts_its_members(aws, rds, cluster):
    rds.create_db_instance(**DB, **CLUSTER, **AURORA, DBInstanceClass="db.r6g.large")
    rds.modify_db_cluster(**CLUSTER, EngineVersion="16.6", EnableIAMDatabaseAuthentication=True, ApplyImmediately=True)
    assert cluster()["PendingModifiedValues"] == {"EngineVersion": "16.6"}
    aws.advance(SLOW)
    member = rds.modify_db_instance(**DB, PromotionTier=3)["DBInstance"]
    assert (member["EngineVersion"], member["KmsKeyId"]) == ("16.6", cluster()["KmsKeyId"])
    with refused("InvalidParameterCombination", "member"):
        rds.modify_db_instance(**DB, MasterUserPassword="different")
    with refused("InvalidDBClusterStateFault"):
        rds.delete_db_cluster(**CLUSTER, SkipFinalSnapshot=True)
    rds.delete_db_instance(**DB)
    aws.advance(SLOW)
    rds.restore_db_cluster_to_point_in_time(
        DBClusterIdentifier="clone", SourceDBClusterIdentifier="cluster", UseLatestRestorableTime=True
    )
    rds.delete_db_cluster(**CLUSTER, FinalDBSnapshotIdentifier="final")
    aws.advance(SLOW)
    rds.restore_db_cluster_from_snapshot(**CLUSTER, **AURORA, SnapshotIdentifier="final")
    assert cluster()["EngineVersion"] == cluster("clone")["EngineVersion"] == "16.6"


def test_groups_in_use_cannot_be_deleted(aws, rds, subnets):
    group = {"DBSubnetGroupName": "Net", "DBSubnetGroupDescription": "d"}
    with refused("DBSubnetGroupDoesNotCoverEnoughAZs"):
        rds.create_db_subnet_group(**group, SubnetIds=subnets[:1])
    rds.create_db_subnet_group(**group, SubnetIds=subnets)
    rds.create_db_parameter_group(DBParameterGroupName="p", DBParameterGroupFamily="postgres16", Description="d")
    rds.create_db_instance(**DB, **POSTGRES, **LOGIN, DBSubnetGroupName="net", DBParameterGroupName="p")
    with refused("InvalidDBSubnetGroupStateFault"):
        rds.delete_db_subnet_group(DBSubnetGroupName="net")
    with refused("InvalidDBParameterGroupState"):
        rds.delete_db_parameter_group(DBParameterGroupName="p")
    rds.delete_db_instance(**DB, SkipFinalSnapshot=True)
    aws.advance(SLOW)
    rds.delete_db_subnet_group(DBSubnetGroupName="net")
    rds.delete_db_parameter_group(DBParameterGroupName="p")
    assert aws.inventory() == []


@pytest.mark.parametrize(
    ("kind", "member"), [("db", "DBParameterGroupName"), ("db_cluster", "DBClusterParameterGroupName")]
)
def test_parameters_are_set_and_reset(rds, kind, member):
    def call(pattern, **values):
        return getattr(rds, pattern.format(kind))(**{member: "p"}, **values)

    def setting(name, method):
        return {"ParameterName": name, "ParameterValue": "1", "ApplyMethod": method}

    with refused("DBParameterGroupNotFound"):
        call("describe_{}_parameter_groups")
    call("create_{}_parameter_group", DBParameterGroupFamily="aurora-postgresql16", Description="d")
    defaults = rds.describe_engine_default_parameters(DBParameterGroupFamily="aurora-postgresql16")["EngineDefaults"]
    everything = [setting(each["ParameterName"], "pending-reboot") for each in defaults["Parameters"]]
    with refused("InvalidParameterValue", "20"):
        call("modify_{}_parameter_group", Parameters=everything)
    with refused("InvalidParameterCombination", "static"):
        call("modify_{}_parameter_group", Parameters=[setting("max_connections", "immediate")])
    both = [setting("max_connections", "pending-reboot"), setting("work_mem", "immediate")]
    call("modify_{}_parameter_group", Parameters=both)
    call("reset_{}_parameter_group", Parameters=both[1:])
    [left] = call("describe_{}_parameters", Source="user")["Parameters"]
    assert (left["ParameterName"], left["ParameterValue"], left["ApplyType"]) == ("max_connections", "1", "static")
    assert getattr(rds, f"describe_{kind}_parameter_groups")()[member.replace("Name", "s")][0][member] == "p"
    call("delete_{}_parameter_group")


def test_a_custom_endpoint_lives_with_its_cluster(aws, rds, cluster):
    name = {"DBClusterEndpointIdentifier": "e"}
    arn = rds.create_db_cluster_endpoint(**CLUSTER, **name, EndpointType="reader", Tags=TAGS)["DBClusterEndpointArn"]
    aws.advance(SLOW)
    rds.modify_db_cluster_endpoint(**name, EndpointType="ANY")
    [found] = rds.describe_db_cluster_endpoints(**name)["DBClusterEndpoints"]
    assert (found["EndpointType"], found["CustomEndpointType"], found["Status"]) == ("CUSTOM", "ANY", "modifying")
    assert rds.list_tags_for_resource(ResourceName=arn)["TagList"] == TAGS
    rds.delete_db_cluster_endpoint(**name)
    aws.advance(SLOW)
    assert rds.describe_db_cluster_endpoints(**name)["DBClusterEndpoints"] == []


def test_a_proxy_is_modified_and_tagged(aws, rds, subnets):
    name, auth = {"DBProxyName": "p"}, [{"AuthScheme": "SECRETS", "SecretArn": "arn:aws:secretsmanager:r:1:secret:s"}]
    role = "arn:aws:iam::123456789012:role/r"
    created = rds.create_db_proxy(**name, EngineFamily="MYSQL", Auth=auth, RoleArn=role, VpcSubnetIds=subnets)
    aws.advance(SLOW)
    rds.modify_db_proxy(**name, RequireTLS=True)
    [found] = rds.describe_db_proxies()["DBProxies"]
    assert (found["RequireTLS"], found["Auth"], len(found["VpcSecurityGroupIds"])) == (True, auth, 1)
    arn = created["DBProxy"]["DBProxyArn"]
    rds.add_tags_to_resource(ResourceName=arn, Tags=TAGS)
    assert rds.list_tags_for_resource(ResourceName=arn)["TagList"] == TAGS
    rds.delete_db_proxy(**name)
    aws.advance(SLOW)
    with refused("DBProxyNotFoundFault"):
        rds.list_tags_for_resource(ResourceName=arn)


def test_a_global_cluster_must_be_empty_to_go(aws, rds, cluster):
    name = {"GlobalClusterIdentifier": "world"}
    rds.create_global_cluster(**name, SourceDBClusterIdentifier=cluster()["DBClusterArn"], Tags=TAGS)
    aws.advance(SLOW)
    aws.client("rds", "eu-west-1").create_db_cluster(**CLUSTER, **AURORA, **name)
    [found] = rds.describe_global_clusters(**name)["GlobalClusters"]
    assert ([each["IsWriter"] for each in found["GlobalClusterMembers"]], found["TagList"]) == ([True, False], TAGS)
    with refused("InvalidGlobalClusterStateFault"):
        rds.delete_global_cluster(**name)
    for member in found["GlobalClusterMembers"]:
        rds.remove_from_global_cluster(**name, DbClusterIdentifier=member["DBClusterArn"])
    rds.delete_global_cluster(**name)
    aws.advance(SLOW)
    with refused("GlobalClusterNotFoundFault"):
        rds.describe_global_clusters(**name)


def test_list_items_have_the_names_that_strict_sdks_expect(aws, db):
    bodies = []
    aws.on("DescribeDBInstances", lambda _, proceed: bodies.append(proceed()) or bodies[0])
    outside_client(aws, "rds").describe_db_instances(**DB)
    assert b"<DBInstances><DBInstance>" in bodies[0].body
    assert b"<TagList><Tag>" in bodies[0].body
