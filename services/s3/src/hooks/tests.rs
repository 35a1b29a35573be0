use tack_runtime::hooks::{OrEmpty, PlanError};
use tack_runtime::serde_json::{Value, json};
use tack_testkit::HookTest;

use crate::kinds::bucket::*;

const EVERYONE: &str = "http://acs.amazonaws.com/groups/global/AllUsers";

fn bucket(mut spec: Value) -> HookTest<Bucket> {
    spec["name"] = "assets".into();
    HookTest::new(crate::CONTROLLER, spec)
}

/// The inputs of the planned calls, without the bucket's name.
fn inputs(spec: Value, mut record: Value) -> Result<Vec<Value>, PlanError> {
    (record["name"], record["whereabouts"]) = ("assets".into(), "here".into());
    let mut inputs: Vec<_> = bucket(spec).update(record)?.iter().map(|it| json!(it.input)["input"].take()).collect();
    inputs.iter_mut().filter_map(Value::as_object_mut).for_each(|input| drop(input.remove("bucket")));
    Ok(inputs)
}

/// A record whose ACL gives the owner full control, and everyone these permissions.
fn open_to(permissions: &[&str]) -> Value {
    let public = permissions.iter().map(|it| json!({"grantee": {"uRI": EVERYONE}, "permission": it}));
    let grants: Value = public.chain([json!({"grantee": {"id": "me"}, "permission": "FULL_CONTROL"})]).collect();
    let list = json!({"accessList": {"owner": {"id": "me"}, "grants": grants}});
    let mut record = json!(super::acl::as_fields(&tack_runtime::hooks::convert(&list).unwrap()));
    record["accessList"] = list["accessList"].clone();
    record
}

fn is_refused<T>(planned: Result<T, PlanError>, about: &str) -> bool {
    matches!(planned, Err(PlanError::Refuse(message)) if message.contains(about))
}

#[test]
fn the_location_constraint_is_the_objects_region() {
    let calls = bucket(json!({"acl": "public-read"})).create().unwrap();
    let Input::CreateBucket(input) = &calls[0].input else { panic!("{calls:?}") };
    assert_eq!(input.create_bucket_configuration.or_empty().location_constraint.or_empty(), "us-west-2");
    assert_eq!(input.acl, None);
    let elsewhere = bucket(json!({"createBucketConfiguration": {"locationConstraint": "EU"}}));
    assert!(is_refused(elsewhere.create(), "services.k8s.aws/region: eu-west-1"));
    let directory = HookTest::<Bucket>::new(crate::CONTROLLER, json!({"name": "fast--usw2-az1--x-s3"}));
    assert!(is_refused(directory.create(), "directory buckets"));
}

#[test]
fn an_acl_is_compared_by_its_grants() {
    let headers = json!({"grantFullControl": "id=\"me\"", "grantRead": format!("URI={EVERYONE}")});
    let from_ack = json!({"acl": "private|bucket-owner-read|bucket-owner-full-control", "grantFullControl": "id=me"});
    assert_eq!(inputs(headers.clone(), open_to(&["READ"])), Ok(vec![]));
    assert_eq!(inputs(headers.clone(), open_to(&["READ", "WRITE_ACP"])), Ok(vec![headers]));
    assert_eq!(inputs(from_ack.clone(), open_to(&[])), Ok(vec![]));
    assert_eq!(inputs(from_ack, open_to(&["WRITE"])), Ok(vec![json!({"acl": "private"})]));
    assert!(is_refused(inputs(json!({"acl": "private", "grantRead": "id=you"}), open_to(&[])), "only one"));
    assert!(is_refused(inputs(json!({"grantRead": "emailAddress=a@example.com"}), open_to(&[])), "id="));
    assert!(is_refused(inputs(json!({"acl": "secret"}), open_to(&[])), "one of private"));
}

#[test]
fn what_depends_on_a_setting_goes_before_it() {
    let mut record = open_to(&["READ"]);
    record["ownershipControls"] = json!({"rules": [{"objectOwnership": "ObjectWriter"}]});
    let enforced = json!({"acl": "private", "objectOwnership": "BucketOwnerEnforced"});
    let controls = json!({"ownershipControls": {"rules": [{"objectOwnership": "BucketOwnerEnforced"}]}});
    assert_eq!(inputs(enforced, record), Ok(vec![json!({"acl": "private"}), controls]));
    let replicated = json!({"versioning": {"status": "Enabled"}, "replication": {"role": "copier"}});
    let suspended = json!({"versioning": {"status": "Suspended"}, "replication": {}});
    let suspension = json!({"versioningConfiguration": {"status": "Suspended"}});
    assert_eq!(inputs(suspended, replicated), Ok(vec![json!({}), suspension]));
}

#[test]
fn object_lock_turns_versioning_on_and_is_never_turned_off() {
    let expected = vec![
        json!({"versioningConfiguration": {"status": "Enabled"}}),
        json!({"objectLockConfiguration": {"objectLockEnabled": "Enabled"}}),
    ];
    assert_eq!(inputs(json!({"objectLockEnabledForBucket": true}), json!({})), Ok(expected));
    let locked = json!({"objectLockConfiguration": {"objectLockEnabled": "Enabled"}});
    assert!(is_refused(inputs(json!({"objectLockEnabledForBucket": false}), locked), "never turned off"));
}

#[test]
fn what_the_spec_cannot_say_survives_an_edit() {
    let (blocked, format) = (json!({"encryptionType": ["SSE-C"]}), json!({"simplePrefix": {}}));
    let (kms, topics) = (json!({"sseAlgorithm": "aws:kms"}), json!([{"topicARN": "theirs"}]));
    let spec = json!({
        "encryption": {"rules": [{"applyServerSideEncryptionByDefault": kms}]},
        "lifecycle": {"rules": [{"status": "Enabled"}]},
        "logging": {"loggingEnabled": {"targetBucket": "logs"}},
        "notification": {"queueConfigurations": []},
    });
    let record = json!({
        "encryption": {"rules": [{"blockedEncryptionTypes": blocked}]},
        "lifecycle": {"transitionDefaultMinimumObjectSize": "varies_by_storage_class"},
        "logging": {"loggingEnabled": {"targetBucket": "old", "targetObjectKeyFormat": format}},
        "notification": {"queueConfigurations": [{"id": "old"}], "topicConfigurations": topics, "eventBridgeConfiguration": {}},
    });
    let [encryption, lifecycle, logging, notification] = &inputs(spec, record).unwrap()[..] else { panic!() };
    assert_eq!(encryption["serverSideEncryptionConfiguration"]["rules"][0]["blockedEncryptionTypes"], blocked);
    assert_eq!(lifecycle["transitionDefaultMinimumObjectSize"], "varies_by_storage_class");
    let target = json!({"targetBucket": "logs", "targetPrefix": "", "targetObjectKeyFormat": format});
    assert_eq!(logging["bucketLoggingStatus"]["loggingEnabled"], target);
    let kept = json!({"topicConfigurations": topics, "eventBridgeConfiguration": {}});
    assert_eq!(notification["notificationConfiguration"], kept);
}

#[test]
fn a_rule_for_every_object_has_what_s3_requires() {
    let rules = json!({"rules": [{"prefix": "", "status": "Enabled"}]});
    let sent = inputs(json!({"replication": rules, "lifecycle": rules}), json!({})).unwrap();
    assert_eq!(sent[0]["replicationConfiguration"], rules);
    assert_eq!(sent[1]["lifecycleConfiguration"]["rules"], json!([{"filter": {}, "status": "Enabled"}]));
}

#[test]
fn lifecycle_rules_are_equal_however_they_are_spelled() {
    let held = json!({"id": "made-up", "filter": {"prefix": "tmp/"}, "expiration": {"days": 7, "expiredObjectDeleteMarker": false}});
    let calls =
        |rule| inputs(json!({"lifecycle": {"rules": [rule]}}), json!({"lifecycle": {"rules": [held]}})).unwrap();
    assert!(calls(json!({"prefix": "tmp/", "expiration": {"days": 7}})).is_empty());
    assert!(calls(json!({"filter": {"and": {"prefix": "tmp/"}}, "expiration": {"days": 7}})).is_empty());
    assert_eq!(calls(json!({"expiration": {"days": 7}})).len(), 1);
}
