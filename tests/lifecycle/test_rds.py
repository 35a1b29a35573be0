"""What is special to RDS's kinds."""

from e2e.test_takeover import leave_as_ack
from harness import crds, eventually, explain
from lifecycle.cases import descriptions

OWN_PASSWORD = {"manageMasterUserPassword": None, "masterUserPassword": {"name": "login", "key": "password"}}


def login(password):
    return {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "login"}, "stringData": {"password": password}}


def sent(stage, operation, member):
    calls = (call for call in stage.writes() if call.operation == operation and not call.error_code)
    return [call.parameters[member] for call in calls if member in call.parameters]


def modify(**members):
    return {"call": "modify_db_instance", "with": {"DBInstanceIdentifier": "billing"} | members}


def test_what_aws_raised_stays_and_a_refused_edit_holds_no_rotation(prepare, stage, kube):
    kube.apply(login("first-Passw0rd"))
    db = prepare("rds-DBInstance", OWN_PASSWORD | {"engineVersion": "16.3"})
    db.create()
    db.interfere([modify(EngineVersion="16.8", AllocatedStorage=50, ApplyImmediately=True)])
    mark = stage.mark()
    db.one_reconcile()
    db.settle({"db": {"EngineVersion": "16.8", "AllocatedStorage": 50}})
    assert stage.operations(mark) == []

    db.patch({"allocatedStorage": 30})
    db.reports("cannot shrink from 50 to 30")
    kube.apply(login("second-Passw0rd"))
    eventually(lambda: sent(stage, "ModifyDBInstance", "MasterUserPassword"), "the new password")
    db.edit({"allocatedStorage": 60}, {"db.AllocatedStorage": 60})
    assert sent(stage, "ModifyDBInstance", "MasterUserPassword") == ["second-Passw0rd"]


def test_a_pending_value_is_reported_and_not_sent_again(prepare, stage):
    db = prepare("rds-DBInstance")
    db.create()
    db.interfere([modify(DBInstanceClass="db.m6g.large")])
    mark = stage.mark()
    db.patch({"dbInstanceClass": "db.m6g.large"})
    db.reports("spec.dbInstanceClass is pending")
    assert stage.operations(mark) == []
    db.interfere([modify(ApplyImmediately=True)])
    db.settle({"db.DBInstanceClass": "db.m6g.large"})


def test_an_instance_comes_back_from_its_final_snapshot(prepare, stage, kube, aws):
    kube.apply(login("first-Passw0rd"))
    db = prepare("rds-DBInstance", OWN_PASSWORD)
    db.create()
    db.delete()
    [final] = aws.client("rds").describe_db_snapshots()["DBSnapshots"]
    assert final["DBSnapshotIdentifier"].startswith("billing-final-")

    db.apply({"dbSnapshotIdentifier": final["DBSnapshotIdentifier"], "engineVersion": "17", "allocatedStorage": 40})
    db.settle({"db": {"EngineVersion": "17.4", "AllocatedStorage": 40}})
    assert sent(stage, "RestoreDBInstanceFromDBSnapshot", "DBSnapshotIdentifier") == [final["DBSnapshotIdentifier"]]
    assert sent(stage, "ModifyDBInstance", "MasterUserPassword") == ["first-Passw0rd"]


def test_a_replica_gets_its_backups_afterwards_and_leaves_no_snapshot(prepare, stage, aws):
    db = prepare("rds-DBInstance")
    db.create()
    spec = db.spec | {"dbInstanceIdentifier": "reader", "sourceDBInstanceIdentifier": "billing"}
    replica = db.case.example | {"metadata": {"name": "reader"}, "spec": spec}
    stage.create(replica)
    [shown] = aws.client("rds").describe_db_instances(DBInstanceIdentifier="reader")["DBInstances"]
    assert (shown["ReadReplicaSourceDBInstanceIdentifier"], shown["BackupRetentionPeriod"]) == ("billing", 7)
    stage.delete(replica)
    assert aws.client("rds").describe_db_snapshots()["DBSnapshots"] == []


def test_a_cluster_is_restored_from_a_snapshot_and_cloned(prepare, stage):
    snapshot = prepare("rds-DBClusterSnapshot")
    snapshot.create()
    [cluster] = (obj for obj in snapshot.needs if obj["kind"] == "DBCluster")
    sources = {
        "restored": {"snapshotIdentifier": "catalog-before-upgrade"},
        "timed": {"sourceDBClusterIdentifier": "catalog", "restoreToTime": "2026-01-01T00:00:00Z"},
    }
    specs = {name: cluster["spec"] | {"dbClusterIdentifier": name} | source for name, source in sources.items()}
    stage.create(*(cluster | {"metadata": {"name": name}, "spec": spec} for name, spec in specs.items()))
    assert sent(stage, "RestoreDBClusterFromSnapshot", "DBClusterIdentifier") == ["restored"]
    assert sent(stage, "RestoreDBClusterToPointInTime", "DBClusterIdentifier") == ["timed"]
    assert sent(stage, "ModifyDBCluster", "ManageMasterUserPassword") == ["true", "true"]


def test_a_protected_cluster_waits_and_then_leaves_its_global_cluster(prepare, stage, kube):
    world = prepare("rds-GlobalCluster")
    world.create()
    cluster = prepare("rds-DBCluster", {"globalClusterIdentifier": "worldwide", "deletionProtection": True})
    cluster.create()
    mark = stage.mark()
    kube.delete(cluster.case.example)
    cluster.reports("deletion protection")
    assert stage.operations(mark) == []
    cluster.patch({"deletionProtection": False})
    kube.gone(cluster.case.example)
    accepted = [call.operation for call in stage.writes(mark) if not call.error_code]
    assert accepted == ["ModifyDBCluster", "RemoveFromGlobalCluster", "DeleteDBCluster"]
    world.delete()


def test_a_snapshot_outlives_its_database_and_goes_only_when_told(prepare, stage, kube):
    snapshot = prepare("rds-DBSnapshot")
    snapshot.create()
    snapshot.annotate({"services.k8s.aws/delete-data": None})
    stage.delete(*snapshot.needs)
    snapshot.one_reconcile()
    snapshot.settle(snapshot.case.created)

    kube.delete(snapshot.case.example)
    snapshot.reports("delete-data")
    assert "DeleteDBSnapshot" not in stage.operations()
    snapshot.annotate({"services.k8s.aws/delete-data": "true"})
    kube.gone(snapshot.case.example)
    assert stage.aws.inventory() == []


def test_many_parameters_go_twenty_at_a_time(prepare, stage, aws):
    defaults = aws.client("rds").describe_engine_default_parameters(DBParameterGroupFamily="postgres16")
    overrides = {each["ParameterName"]: "1" for each in defaults["EngineDefaults"]["Parameters"][:25]}
    group = prepare("rds-DBParameterGroup", {"parameterOverrides": None})
    group.create()
    group.edit({"parameterOverrides": overrides}, {"length(set)": 25})
    group.edit({"parameterOverrides": None}, {"set": []})
    assert stage.operations()[1:] == ["ModifyDBParameterGroup"] * 2 + ["ResetDBParameterGroup"] * 2


def test_objects_that_ack_filled_in_are_taken_over_without_a_write(stage, kube, aws):
    rds, credentials = aws.client("rds"), {"MasterUsername": "app", "MasterUserPassword": "first-Passw0rd"}
    rds.create_db_cluster(DBClusterIdentifier="shop", Engine="aurora-postgresql", **credentials)
    small = {"DBInstanceClass": "db.t4g.medium"}
    rds.create_db_instance(
        DBInstanceIdentifier="writer", DBClusterIdentifier="shop", Engine="aurora-postgresql", **small
    )
    rds.create_db_instance(DBInstanceIdentifier="alone", Engine="postgres", **small, **credentials)
    rds.create_db_cluster_parameter_group(
        DBClusterParameterGroupName="old", DBParameterGroupFamily="aurora-postgresql16", Description="old"
    )
    aws.advance(10 * aws.transition_seconds)

    def inherit(kind, shown, **spec):
        """ACK copies into the spec every member of the reply that has a field's name."""
        fields = {field["path"].lower(): field["path"] for field in descriptions("rds")[kind]["fields"]}
        filled = {fields[name.lower()]: value for name, value in shown.items() if name.lower() in fields}
        metadata = {
            "name": shown[f"{kind}Arn"].rpartition(":")[2],
            "annotations": {"rds.services.k8s.aws/last-applied-secret-reference": "/login.password"},
        }
        obj = {"apiVersion": "rds.services.k8s.aws/v1alpha1", "kind": kind, "metadata": metadata, "spec": filled | spec}
        leave_as_ack(kube, obj, shown[f"{kind}Arn"])
        return obj

    kube.install(*crds("rds"))
    kube.apply(login("first-Passw0rd"))
    password = {"masterUserPassword": OWN_PASSWORD["masterUserPassword"]}
    [cluster], instances = rds.describe_db_clusters()["DBClusters"], rds.describe_db_instances()["DBInstances"]
    databases = [inherit("DBCluster", cluster, **password)]
    databases += [inherit("DBInstance", it, **({} if "DBClusterIdentifier" in it else password)) for it in instances]
    [shown] = rds.describe_db_cluster_parameter_groups(DBClusterParameterGroupName="old")["DBClusterParameterGroups"]
    ignored = [{"parameterName": "jit", "parameterValue": "0"}]
    group = inherit("DBClusterParameterGroup", shown, name="old", family="aurora-postgresql16", parameters=ignored)

    mark = stage.mark()
    stage.run_controllers(databases)
    for obj in databases:
        kube.wait(obj, lambda live: live["status"].get("observedGeneration"), "to be reconciled")
        kube.ready(obj)
    kube.wait(group, lambda live: "inherited from ACK" in explain(live), "to hold what ACK never applied")
    assert set(stage.operations(mark)) == {"AddTagsToResource"}
    kube.annotate(group, {"services.k8s.aws/take-ownership": "true"})
    eventually(
        lambda: sent(stage, "ModifyDBClusterParameterGroup", "Parameters.Parameter.1.ParameterName"),
        "the listed parameter",
    )
