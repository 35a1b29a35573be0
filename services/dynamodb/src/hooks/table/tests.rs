use tack_runtime::hooks::PlanError;
use tack_runtime::serde_json::{Value, json};
use tack_testkit::HookTest;

use crate::kinds::table::*;

fn named(mut members: Value) -> Value {
    members["tableName"] = "it".into();
    members
}

fn table(spec: Value) -> HookTest<Table> {
    HookTest::new(crate::CONTROLLER, named(spec))
}

fn plan(spec: Value, record: Value) -> Planned {
    table(spec).update(named(record))
}

/// One member of each call's input.
fn each(planned: Planned, member: &str) -> Value {
    planned.unwrap().iter().map(|call| json!(call.input)["input"][member].take()).collect()
}

/// The input of the only call.
fn only(planned: Planned) -> Value {
    let calls = planned.unwrap();
    assert_eq!(calls.len(), 1);
    json!(calls[0].input)["input"].take()
}

fn is_refused(planned: Planned, part: &str) -> bool {
    matches!(planned, Err(PlanError::Refuse(message)) if message.contains(part))
}

fn index(name: &str) -> Value {
    let key = json!({"attributeName": name, "keyType": "HASH"});
    json!({"indexName": name, "keySchema": [key], "projection": {"projectionType": "ALL"}})
}

fn indexed(names: &[&str]) -> Value {
    let definitions = names.iter().map(|name| json!({"attributeName": name, "attributeType": "S"}));
    json!({
        "attributeDefinitions": Value::from_iter(definitions),
        "globalSecondaryIndexes": Value::from_iter(names.iter().map(|name| index(name))),
    })
}

fn units(count: i64) -> Value {
    json!({"readCapacityUnits": count, "writeCapacityUnits": count})
}

#[test]
fn each_index_is_created_with_its_own_attributes_before_any_is_deleted() {
    let calls = plan(indexed(&["b", "c"]), indexed(&["a"]));
    let changes = json!([[{"create": index("b")}], [{"create": index("c")}], [{"delete": {"indexName": "a"}}]]);
    assert_eq!(each(calls.clone(), "globalSecondaryIndexUpdates"), changes);
    assert_eq!(each(calls, "attributeDefinitions")[0], indexed(&["b"])["attributeDefinitions"]);
}

#[test]
fn a_new_projection_or_attribute_type_is_refused() {
    let (mut projected, mut retyped) = (indexed(&["a"]), indexed(&["a"]));
    projected["globalSecondaryIndexes"][0]["projection"]["projectionType"] = "KEYS_ONLY".into();
    retyped["attributeDefinitions"][0]["attributeType"] = "N".into();
    assert!(is_refused(plan(projected, indexed(&["a"])), "another name"));
    assert!(is_refused(plan(retyped, indexed(&["a"])), "must keep the type S"));
}

#[test]
fn a_switch_to_provisioned_carries_every_capacity() {
    let (mut spec, mut record) = (indexed(&["a"]), indexed(&["a", "leaving"]));
    record["billingModeSummary"] = json!({"billingMode": "PAY_PER_REQUEST"});
    (spec["billingMode"], spec["provisionedThroughput"]) = ("PROVISIONED".into(), units(5));
    assert!(is_refused(plan(spec.clone(), record.clone()), "index a"));
    spec["globalSecondaryIndexes"][0]["provisionedThroughput"] = units(2);
    let input = json!(plan(spec, record).unwrap()[0].input)["input"].take();
    let resized = |name, count| json!({"update": {"indexName": name, "provisionedThroughput": units(count)}});
    assert_eq!(input["provisionedThroughput"], units(5));
    assert_eq!(input["globalSecondaryIndexUpdates"], json!([resized("a", 2), resized("leaving", 5)]));
}

#[test]
fn what_ack_fills_into_a_spec_plans_nothing() {
    let (mut spec, mut record) = (indexed(&["a"]), indexed(&["a"]));
    record["billingModeSummary"] = json!({"billingMode": "PAY_PER_REQUEST"});
    record["insights"] = json!({"contributorInsightsStatus": "ENABLED"});
    (spec["billingMode"], spec["provisionedThroughput"]) = ("PAY_PER_REQUEST".into(), units(0));
    spec["globalSecondaryIndexes"][0]["provisionedThroughput"] = units(0);
    (spec["tableClass"], spec["contributorInsights"]) = ("STANDARD".into(), "ENABLED".into());
    (spec["timeToLive"], spec["sseSpecification"]) = (json!({"enabled": false}), json!({"enabled": false}));
    assert!(plan(spec, record).unwrap().is_empty());
}

#[test]
fn a_stream_ends_only_for_a_view_type_that_exists() {
    let stream = |view| json!({"streamSpecification": {"streamEnabled": true, "streamViewType": view}});
    let calls = plan(stream("NEW_IMAGE"), stream("KEYS_ONLY"));
    assert!(calls.as_ref().unwrap()[0].is_gap());
    let off_and_on = json!([{"streamEnabled": false}, stream("NEW_IMAGE")["streamSpecification"]]);
    assert_eq!(each(calls, "streamSpecification"), off_and_on);
    assert!(is_refused(plan(stream("NEW_IMAGES"), stream("KEYS_ONLY")), "NEW_IMAGE,"));
}

#[test]
fn expiry_is_switched_off_under_its_present_name() {
    let record = |status| json!({"expiry": {"timeToLiveStatus": status, "attributeName": "old"}});
    for wanted in [json!({"enabled": false}), json!({"enabled": true, "attributeName": "new"})] {
        let sent = each(plan(json!({"timeToLive": wanted}), record("ENABLED")), "timeToLiveSpecification");
        assert_eq!(sent[0], json!({"enabled": false, "attributeName": "old"}));
        assert!(matches!(plan(json!({"timeToLive": wanted}), record("ENABLING")), Err(PlanError::Wait(_))));
    }
}

#[test]
fn a_key_needs_encryption_to_be_enabled() {
    assert!(is_refused(plan(json!({"sseSpecification": {"kmsMasterKeyID": "k"}}), json!({})), "enabled: true"));
    let input = only(plan(json!({"sseSpecification": {"enabled": true}}), json!({})));
    assert_eq!(input["sseSpecification"], json!({"enabled": true, "sseType": "KMS"}));
}

#[test]
fn a_replica_is_sent_only_what_it_lacks() {
    let class = "STANDARD_INFREQUENT_ACCESS";
    let spec = json!({"tableReplicas": [{"regionName": "a", "kmsMasterKeyID": "k", "tableClassOverride": class}]});
    let held = json!([{"regionName": "a", "kmsMasterKeyID": "arn:aws:kms:a:1:key/k"}, {"regionName": "b"}]);
    let changes =
        json!([[{"update": {"regionName": "a", "tableClassOverride": class}}], [{"delete": {"regionName": "b"}}]]);
    assert_eq!(each(plan(spec, json!({"otherReplicas": held})), "replicaUpdates"), changes);
    assert!(is_refused(plan(json!({"tableReplicas": [{"regionName": "us-west-2"}]}), json!({})), "own region"));
}

#[test]
fn a_delete_waits_for_its_backup_and_removes_only_the_listed_replicas() {
    let table = table(json!({"tableReplicas": [{"regionName": "ours"}]}));
    let mut record = named(json!({"otherReplicas": [{"regionName": "theirs"}, {"regionName": "ours"}]}));
    let name = each(table.delete(record.clone()), "backupName")[0].take();
    record["backups"] = json!([{"backupName": name, "backupStatus": "CREATING"}]);
    assert!(matches!(table.delete(record.clone()), Err(PlanError::Wait(_))));
    record["backups"][0]["backupStatus"] = "AVAILABLE".into();
    assert_eq!(
        each(table.delete(record.clone()), "replicaUpdates"),
        json!([[{"delete": {"regionName": "ours"}}], null])
    );
    record["otherReplicas"] = json!([{"regionName": "theirs"}]);
    assert!(matches!(table.delete(record.clone()).unwrap()[0].input, Input::DeleteTable(_)));
    record["deletionProtectionEnabled"] = true.into();
    assert!(matches!(table.delete(record), Err(PlanError::Wait(message)) if message.contains("protection")));
}
