//! The planning hooks, from a spec and a record.

use tack_runtime::hooks::{Call, Kind, PlanError};
use tack_runtime::serde_json::{Value, json};
use tack_testkit::HookTest;

use crate::kinds::db_cluster::DbCluster;
use crate::kinds::db_cluster_parameter_group::DbClusterParameterGroup;
use crate::kinds::db_instance::DbInstance;
use crate::kinds::db_parameter_group::DbParameterGroup;
use crate::kinds::global_cluster::GlobalCluster;

const SKIP: &str = "rds.services.k8s.aws/skip-final-snapshot";

fn object<K: Kind>(spec: Value) -> HookTest<K> {
    HookTest::new(crate::CONTROLLER, spec)
}

fn instance(mut members: Value) -> Value {
    members["dbInstanceIdentifier"] = "db".into();
    members
}

fn cluster(mut members: Value) -> Value {
    members["dbClusterIdentifier"] = "db".into();
    members
}

/// The operation and input of the only call, and whether it restarts the database.
#[track_caller]
fn only<Input: tack_runtime::serde::Serialize>(planned: Result<Vec<Call<Input>>, PlanError>) -> (Value, Value, bool) {
    let [call] = &planned.unwrap()[..] else { panic!("one call was expected") };
    let tagged = json!(call.input);
    (tagged["operation"].clone(), tagged["input"].clone(), call.is_restart())
}

#[test]
fn what_aws_raised_stays_and_a_major_version_stands_for_its_minor_ones() {
    for version in ["16", "16.3", "16.10", "15"] {
        let db = object::<DbInstance>(json!({"engineVersion": version, "allocatedStorage": 20}));
        assert_eq!(db.update(instance(json!({"engineVersion": "16.10", "allocatedStorage": 33}))), Ok(vec![]));
    }
}

#[test]
fn an_upgrade_takes_its_parameter_group_along_and_restarts() {
    let db = object::<DbInstance>(json!({"engineVersion": "17", "dbParameterGroupName": "new"}));
    let (_, input, restarts) = only(db.update(instance(json!({"engineVersion": "16.10"}))));
    assert_eq!((&input["dbParameterGroupName"], &input["allowMajorVersionUpgrade"]), (&json!("new"), &json!(true)));
    let newer = json!({"engineVersion": "17"});
    let of_cluster = only(object::<DbCluster>(newer.clone()).update(cluster(json!({"engineVersion": "16.4"}))));
    let global = json!({"globalClusterIdentifier": "db", "engineVersion": "16.4"});
    assert!(restarts && of_cluster.2 && only(object::<GlobalCluster>(newer).update(global)).2);
}

#[test]
fn provisioned_iops_and_the_size_go_together() {
    let (grown, held) =
        (json!({"allocatedStorage": 200}), json!({"allocatedStorage": 100, "storageType": "io1", "iops": 1000}));
    assert_eq!(only(object::<DbInstance>(grown.clone()).update(instance(held.clone()))).1["iops"], 1000);
    assert_eq!(only(object::<DbCluster>(grown.clone()).update(cluster(held))).1["iops"], 1000);
    let small = instance(json!({"allocatedStorage": 100, "storageType": "gp3", "iops": 3000}));
    assert_eq!(only(object::<DbInstance>(grown).update(small.clone())).1["iops"], Value::Null);
    let slight = object::<DbInstance>(json!({"allocatedStorage": 105})).update(small);
    assert!(matches!(slight, Err(PlanError::Refuse(message)) if message.contains("110")));
}

#[test]
fn only_some_settings_restart_an_instance() {
    let held = instance(json!({"backupRetentionPeriod": 7, "endpoint": {"port": 5432}}));
    for (spec, restarts) in [
        (json!({"backupRetentionPeriod": 14}), false),
        (json!({"backupRetentionPeriod": 0}), true),
        (json!({"port": 5433}), true),
    ] {
        assert_eq!(only(object::<DbInstance>(spec).update(held.clone())).2, restarts);
    }
}

#[test]
fn a_monitoring_role_goes_only_with_an_interval() {
    let held = cluster(json!({"monitoringInterval": 60, "monitoringRoleARN": "role"}));
    for (interval, role) in [(30, json!("role")), (0, Value::Null)] {
        let db = object::<DbCluster>(json!({"monitoringInterval": interval, "monitoringRoleARN": "role"}));
        assert_eq!(only(db.update(held.clone())).1["monitoringRoleARN"], role);
    }
}

#[test]
fn the_data_api_has_calls_of_its_own() {
    let db = object::<DbCluster>(json!({"enableHTTPEndpoint": true}));
    assert_eq!(only(db.update(cluster(json!({})))).0, "EnableHttpEndpoint");
    assert_eq!(only(db.update(cluster(json!({"engineMode": "serverless"})))).0, "ModifyDBCluster");
}

#[test]
fn a_replica_keeps_its_sources_password() {
    let db = object::<DbInstance>(json!({"manageMasterUserPassword": true}));
    assert_eq!(only(db.update(instance(json!({})))).1["manageMasterUserPassword"], true);
    assert_eq!(db.update(instance(json!({"readReplicaSourceDBInstanceIdentifier": "origin"}))), Ok(vec![]));
}

#[test]
fn a_source_chooses_the_create_call() {
    for (source, operation) in [
        (json!({"dbSnapshotIdentifier": ""}), "CreateDBInstance"),
        (json!({"dbClusterSnapshotIdentifier": "nightly"}), "RestoreDBInstanceFromDBSnapshot"),
        (json!({"sourceDBInstanceIdentifier": "origin"}), "CreateDBInstanceReadReplica"),
    ] {
        assert_eq!(only(object::<DbInstance>(instance(source)).create()).0, operation);
    }
    let clone = json!({"sourceDBClusterIdentifier": "origin", "useLatestRestorableTime": true});
    assert_eq!(only(object::<DbCluster>(cluster(clone)).create()).0, "RestoreDBClusterToPointInTime");
    let sourceless = object::<DbCluster>(cluster(json!({"useLatestRestorableTime": true}))).create();
    assert!(matches!(sourceless, Err(PlanError::Refuse(_))));
}

#[test]
fn a_final_snapshot_is_skipped_only_when_told() {
    let discard = ("services.k8s.aws/delete-data", "true");
    let cases: [(&[_], _); 5] = [
        (&[], false),
        (&[(SKIP, "true")], true),
        (&[discard], true),
        (&[discard, (SKIP, "false")], false),
        (&[discard, ("rds.services.k8s.aws/final-db-snapshot-identifier", "last")], false),
    ];
    for (annotations, skips) in cases {
        let db =
            annotations.iter().fold(object::<DbInstance>(json!({})), |db, (name, value)| db.annotated(name, value));
        let (_, input, _) = only(db.delete(instance(json!({}))));
        assert_eq!((&input["skipFinalSnapshot"], input["finalDBSnapshotIdentifier"].is_null()), (&json!(skips), skips));
    }
    let unclear = object::<DbInstance>(json!({})).annotated(SKIP, "yes").delete(instance(json!({})));
    assert!(matches!(unclear, Err(PlanError::Refuse(_))));
}

#[test]
fn a_cluster_leaves_its_global_cluster_only_once_nothing_else_holds_the_delete() {
    let (db, mut held) = (
        object::<DbCluster>(json!({})),
        cluster(json!({"engine": "aurora-mysql", "globalClusterIdentifier": "world"})),
    );
    assert_eq!(only(db.delete(held.clone())).0, "RemoveFromGlobalCluster");
    held["dbClusterMembers"] = json!([{"dbInstanceIdentifier": "writer"}]);
    assert!(matches!(db.delete(held.clone()), Err(PlanError::Wait(message)) if message.contains("writer")));
    held["deletionProtection"] = true.into();
    assert!(matches!(db.delete(held), Err(PlanError::Wait(message)) if message.contains("protection")));
}

#[test]
fn a_parameter_that_holds_its_value_by_default_is_not_sent() {
    let held = json!({"dbParameterGroupName": "g", "all": [{"parameterName": "jit", "parameterValue": "1"}]});
    let group = |overrides| object::<DbParameterGroup>(json!({"parameterOverrides": overrides})).update(held.clone());
    assert_eq!(group(json!({"jit": "1"})), Ok(vec![]));
    assert!(matches!(group(json!({"git": "1"})), Err(PlanError::Refuse(message)) if message.contains("git")));
}

#[test]
fn the_older_list_counts_as_overrides() {
    let group =
        object::<DbClusterParameterGroup>(json!({"parameters": [{"parameterName": "jit", "parameterValue": "0"}]}));
    let held = json!({"dbClusterParameterGroupName": "g", "all": [{"parameterName": "jit", "applyType": "dynamic"}]});
    let sent = json!([{"parameterName": "jit", "parameterValue": "0", "applyMethod": "immediate"}]);
    assert_eq!(only(group.update(held)).1["parameters"], sent);
}

#[test]
fn default_processor_features_replace_those_that_others_set() {
    let held = instance(json!({"processorFeatures": [{"name": "threadsPerCore", "value": "1"}]}));
    let db = object::<DbInstance>(json!({"useDefaultProcessorFeatures": true}));
    assert_eq!(only(db.update(held)).1["useDefaultProcessorFeatures"], true);
}
