//! The planning hooks, from a spec and a record.

use tack_runtime::hooks::{Call, Kind, PlanError};
use tack_runtime::serde::Serialize;
use tack_runtime::serde_json::{Value, json};
use tack_testkit::HookTest;

use super::{access_string, shards, versions};
use crate::kinds::cache_cluster::CacheCluster;
use crate::kinds::cache_parameter_group::CacheParameterGroup;
use crate::kinds::replication_group::ReplicationGroup;
use crate::kinds::serverless_cache::ServerlessCache;
use crate::kinds::snapshot::Snapshot;
use crate::kinds::user::User;
use crate::shapes::NodeGroupConfiguration;

const DELETE_DATA: &str = "services.k8s.aws/delete-data";

fn object<K: Kind>(spec: Value) -> HookTest<K> {
    HookTest::new(crate::CONTROLLER, spec)
}

fn with(mut base: Value, members: Value) -> Value {
    base.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    base
}

fn group(members: Value) -> Value {
    with(json!({"replicationGroupID": "it", "state": "available"}), members)
}

fn cluster(members: Value) -> Value {
    with(json!({"cacheClusterID": "it", "cacheClusterStatus": "available", "engine": "memcached"}), members)
}

#[track_caller]
fn inputs<Input: Serialize>(planned: Result<Vec<Call<Input>>, PlanError>) -> Vec<Value> {
    planned.unwrap().iter().map(|call| json!(call.input)["input"].clone()).collect()
}

#[track_caller]
fn only<Input: Serialize>(planned: Result<Vec<Call<Input>>, PlanError>) -> Value {
    let [input] = &inputs(planned)[..] else { panic!("one call was expected") };
    input.clone()
}

#[track_caller]
fn assert_stops<Input: std::fmt::Debug>(planned: Result<Vec<Call<Input>>, PlanError>, cause: &str) {
    let message = planned.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn a_version_is_a_minimum_and_stands_for_those_that_start_with_it() {
    let cases = [
        ("6.x", "6.2.6", None),
        ("7", "7.1.0", None),
        ("6.2", "7.1.0", None),
        ("7.0.9", "7.0.7", None),
        ("7.1.0", "6.2.6", Some("7.1")),
        ("1.6.22", "1.6.6", Some("1.6.22")),
    ];
    for (written, held, wanted) in cases {
        assert_eq!(versions::wanted(&None, &Some(written.into()), &Some(held.into())).as_deref(), wanted);
    }
}

#[test]
fn another_engine_takes_its_version_along_and_restarts() {
    let held = group(json!({"engine": "redis", "member": {"engineVersion": "7.1.0"}}));
    assert_stops(
        object::<ReplicationGroup>(json!({"engine": "valkey"})).update(held.clone()),
        "needs spec.engineVersion",
    );
    let planned = object::<ReplicationGroup>(json!({"engine": "valkey", "engineVersion": "7.2"})).update(held);
    assert!(planned.as_ref().unwrap()[0].is_restart());
    assert_eq!(only(planned)["engineVersion"], "7.2");

    let cache = object::<ServerlessCache>(json!({"engine": "valkey", "majorEngineVersion": "7"}));
    let held = json!({"serverlessCacheName": "it", "engine": "redis", "majorEngineVersion": "7"});
    assert_eq!(only(cache.update(held))["majorEngineVersion"], "7");
}

#[test]
fn memcached_loses_its_data_with_its_nodes() {
    let nodes = json!([{"cacheNodeID": "0001"}, {"cacheNodeID": "0004"}]);
    let held = cluster(json!({"numCacheNodes": 2, "cacheNodes": nodes, "engineVersion": "1.6.6"}));
    let plan = |spec| object::<CacheCluster>(spec).update(held.clone());
    for spec in [json!({"cacheNodeType": "cache.m7g.large"}), json!({"engineVersion": "1.6.22"})] {
        let call = plan(spec).unwrap().remove(0);
        assert_eq!(call, Call::new(call.input.clone()).restart().destroys_data());
    }
    let fewer = plan(json!({"numCacheNodes": 1, "azMode": "cross-az"})).unwrap().remove(0);
    assert_eq!(fewer, fewer.clone().destroys_data());
    let expected =
        json!({"cacheClusterID": "it", "applyImmediately": true, "numCacheNodes": 1, "cacheNodeIDsToRemove": ["0004"]});
    assert_eq!(json!(fewer.input)["input"], expected);
    assert_eq!(only(plan(json!({"numCacheNodes": 3, "azMode": "cross-az"})))["azMode"], "cross-az");
}

#[test]
fn a_member_leaves_its_settings_and_its_data_to_its_group() {
    let member = object::<CacheCluster>(json!({"cacheNodeType": "stale", "engine": "redis"}));
    let held = cluster(json!({"replicationGroupID": "all", "engine": "valkey", "cacheNodeType": "cache.m7g.large"}));
    assert_eq!(member.update(held.clone()), Ok(vec![]));
    assert_eq!(only(member.delete(held)), json!({"cacheClusterID": "it"}));
}

#[test]
fn a_token_is_rotated_and_never_added() {
    assert_eq!(super::settings::rotation(Some(true)), Ok(Some("ROTATE".into())));
    assert!(super::settings::rotation(Some(false)).is_err());
}

#[test]
fn logs_and_topics_that_go_are_named() {
    let spec =
        json!({"logDeliveryConfigurations": [{"logType": "slow-log", "enabled": false}], "notificationTopicARN": ""});
    let held = json!({"logs": [{"logType": "slow-log", "logFormat": "json"}], "topic": "arn:aws:sns:::old"});
    let of_group = only(object::<ReplicationGroup>(spec.clone()).update(group(held.clone())));
    for input in [of_group, only(object::<CacheCluster>(spec).update(cluster(held)))] {
        assert_eq!(input["logDeliveryConfigurations"], json!([{"logType": "slow-log", "enabled": false}]));
        assert_eq!(
            (&input["notificationTopicStatus"], &input["notificationTopicARN"]),
            (&json!("inactive"), &json!(null))
        );
    }
}

#[test]
fn encryption_is_switched_by_way_of_the_optional_mode() {
    let off = object::<ReplicationGroup>(json!({"transitEncryptionEnabled": false}));
    let calls =
        inputs(off.update(group(json!({"transitEncryptionEnabled": true, "transitEncryptionMode": "required"}))));
    let sent: Vec<_> =
        calls.iter().map(|it| json!([it["transitEncryptionMode"], it["transitEncryptionEnabled"]])).collect();
    assert_eq!(sent, [json!(["preferred", null]), json!([null, false])]);
}

#[test]
fn pending_failover_is_not_sent_again() {
    let held = group(
        json!({"automaticFailover": "disabled", "pendingModifiedValues": {"automaticFailoverStatus": "enabled"}}),
    );
    let calls = object::<ReplicationGroup>(json!({"automaticFailoverEnabled": true})).update(held).unwrap();
    assert!(calls[0].wait().is_some_and(|reason| reason.contains("pending")));
}

#[test]
fn users_take_the_place_of_a_token() {
    let with_users = object::<ReplicationGroup>(json!({"userGroupIDs": ["clients"]}));
    assert_eq!(only(with_users.update(group(json!({"authTokenEnabled": true}))))["authTokenUpdateStrategy"], "DELETE");
    let without = object::<ServerlessCache>(json!({"engine": "valkey", "userGroupID": ""}));
    let held = json!({"serverlessCacheName": "it", "engine": "valkey", "userGroupID": "clients"});
    assert_eq!(only(without.update(held)), json!({"serverlessCacheName": "it", "removeUserGroup": true}));
}

#[test]
fn shards_without_an_id_stand_for_those_that_no_entry_names() {
    let list = |ids: &[Option<&str>]| -> Vec<_> {
        ids.iter()
            .map(|id| NodeGroupConfiguration { node_group_id: id.map(Into::into), ..Default::default() })
            .collect()
    };
    let mut wanted = list(&[None, Some("2"), None]);
    shards::make_comparable(&mut wanted, &list(&[Some("0002"), Some("0005")]));
    assert_eq!(wanted, list(&[Some("0005"), Some("0002"), Some("0001")]));
}

#[test]
fn a_delete_keeps_the_data_unless_told() {
    let (plain, held) = (object::<ReplicationGroup>(json!({})), group(json!({"primary": "it-002"})));
    assert!(only(plain.delete(held.clone()))["finalSnapshotIdentifier"].as_str().unwrap().starts_with("it-final-"));
    assert_eq!(only(plain.delete(group(json!({"primary": "it-old"}))))["retainPrimaryCluster"], true);
    let bare = json!({"replicationGroupID": "it"});
    assert_eq!(only(plain.delete(group(json!({"status": "create-failed"})))), bare);
    assert_eq!(only(plain.annotated(DELETE_DATA, "true").delete(held)), bare);

    let memcached = object::<CacheCluster>(json!({}));
    assert_stops(memcached.delete(cluster(json!({}))), DELETE_DATA);
    assert!(only(memcached.delete(cluster(json!({"engine": "redis"}))))["finalSnapshotIdentifier"].is_string());
    let serverless = object::<ServerlessCache>(json!({})).delete(json!({"serverlessCacheName": "it"}));
    assert!(only(serverless)["finalSnapshotName"].is_string());
}

#[test]
fn parameters_go_twenty_at_a_time_and_resets_come_last() {
    let many: Vec<_> = (0..25).map(|it| json!({"parameterName": format!("p{it}"), "parameterValue": "1"})).collect();
    let held = json!({"cacheParameterGroupName": "it", "overrides": [{"parameterName": "old", "parameterValue": "1"}]});
    let calls = inputs(object::<CacheParameterGroup>(json!({"parameterNameValues": many})).update(held));
    let sizes: Vec<_> = calls.iter().map(|it| it["parameterNameValues"].as_array().unwrap().len()).collect();
    assert_eq!((sizes, &calls[2]["parameterNameValues"]), (vec![20, 5, 1], &json!([{"parameterName": "old"}])));
}

#[test]
fn a_snapshot_of_a_snapshot_is_a_copy() {
    let spec = json!({"snapshotName": "Copy", "sourceSnapshotName": "first"});
    assert_eq!(only(object::<Snapshot>(spec.clone()).create())["targetSnapshotName"], "copy");
    assert_stops(object::<Snapshot>(with(spec, json!({"cacheClusterID": "it"}))).create(), "excludes");
}

#[test]
fn a_user_is_never_left_without_a_way_to_sign_in() {
    let held = json!({"userID": "it", "mode": "no-password-required"});
    assert_stops(object::<User>(json!({"noPasswordRequired": false})).update(held.clone()), "one way to sign in");
    let with_iam = object::<User>(json!({"authenticationMode": {"type": "iam"}}));
    assert_eq!(only(with_iam.update(held))["authenticationMode"], json!({"type": "iam"}));
}

#[test]
fn access_strings_are_equal_by_what_they_grant() {
    let cases = [
        ("on ~* +@read", "on ~* -@all +@read", true),
        ("+GET +set allkeys", "off ~* &* -@all +set +get", true),
        ("on ~a ~b +@all", "on ~b ~a resetchannels +@all", true),
        ("on ~* +@all -@admin", "on ~* -@admin +@all", false),
        ("on ~* resetchannels +@all", "on ~* &* +@all", false),
        ("on ~App:* +@all", "on ~app:* +@all", false),
        ("~* +@all", "on ~* +@all", false),
    ];
    for (wanted, held, is_same) in cases {
        assert_eq!(access_string::grant_the_same(wanted, held), is_same, "{wanted} and {held}");
    }
}
