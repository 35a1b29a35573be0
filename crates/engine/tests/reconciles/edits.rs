//! Every edit is applied or refused visibly, and a settled object is silent.

use serde_json::{Value, json};
use tack_api::names::annotation::*;
use tack_engine::{Trigger, Verdict};

use crate::tape::Channel;
use crate::world::{NONE, World, assert_says};

#[tokio::test(start_paused = true)]
async fn a_settled_object_writes_nothing_and_its_spec_is_as_written() {
    let world = World::new();
    let spec =
        json!({"block": "10.0.0.9/16", "description": "", "note": "unread", "rules": ["10.2.0.0/16", "10.1.2.3/16"]});
    let key = world.ready("Network", "main", spec.clone()).await;
    world.meddle("net-1", json!({"template": "chosen by AWS", "rules": ["10.1.0.0/16", "10.2.0.0/16"]}));
    assert_eq!(world.reconcile(&key, Trigger::Resync).await.unwrap().verdict, Verdict::Ready);
    assert!(world.aws.tape.entries().iter().all(|entry| entry.channel == Channel::AwsRead));
    assert_eq!(world.object(&key).spec, spec);
}

#[tokio::test(start_paused = true)]
async fn members_are_added_before_others_are_removed_and_a_failed_add_removes_none() {
    let world = World::new();
    let key = world.ready("Role", "app", json!({"name": "app", "rules": ["a", "b"]})).await;
    world.edit(&key, json!({"rules": ["b", "c"]}));
    world.account().rejected.insert("AddRule", "Invalid");
    assert_eq!(world.settle(&key).await, Verdict::Terminal);
    assert_eq!(world.writes(), NONE);
    world.account().rejected.clear();
    assert_eq!(world.settle(&key).await, Verdict::Ready);
    assert_eq!(world.writes(), ["AddRule", "RemoveRule"]);
}

#[tokio::test(start_paused = true)]
async fn a_refused_field_and_a_failed_route_are_named_and_stop_no_other() {
    let world = World::new();
    let key = world.ready("Network", "main", json!({"block": "10.0.0.0/16"})).await;
    world.account().rejected.insert("Modify", "AccessDenied");
    world.edit(&key, json!({"block": "10.9.0.0/16", "description": "new", "rules": ["10.1.0.0/16"]}));
    world.reconcile(&key, Trigger::Change).await;
    assert_says(&world.message(&key), "spec.block cannot be changed");
    assert_says(&world.message(&key), "AccessDenied");
    assert_eq!(world.object(&key).status["observedGeneration"], 2);
    assert_eq!(world.writes(), ["AddRule"]);
}

#[tokio::test(start_paused = true)]
async fn a_field_is_unmanaged_until_set_and_cleared_once_when_removed() {
    let world = World::new();
    let key = world.ready("Network", "main", json!({})).await;
    for (written, meddled, held) in
        [(None, "theirs", "theirs"), (Some("ours"), "drift", "ours"), (None, "ours", ""), (None, "later", "later")]
    {
        world.meddle("net-1", json!({"description": meddled}));
        world.edit(&key, json!({"description": written}));
        assert_eq!(world.settle(&key).await, Verdict::Ready);
        assert_eq!(world.resource("net-1")["description"], held);
    }
}

#[tokio::test(start_paused = true)]
async fn an_unresolved_reference_is_unknown_rather_than_empty() {
    let world = World::new();
    let key = world.ready("Network", "main", json!({"peerID": "net-9"})).await;
    world.edit(&key, json!({"peerID": null, "peerRef": {"from": {"name": "absent"}}, "description": "new"}));
    assert_eq!(world.settle(&key).await, Verdict::Waiting);
    let held = world.resource("net-1");
    assert_eq!((&held["peerID"], &held["description"]), (&json!("net-9"), &json!("new")));
}

#[tokio::test(start_paused = true)]
async fn a_field_that_aws_never_returns_is_sent_once_for_each_edit_and_stored_as_a_digest() {
    let world = World::new();
    let key = world.ready("Network", "main", json!({"note": "first words"})).await;
    world.edit(&key, json!({"note": "second words"}));
    world.settle(&key).await;
    world.settle(&key).await;
    assert_eq!(world.writes(), ["Modify"]);
    assert_eq!(world.resource("net-1")["note"], "second words");
    assert!(!world.object(&key).annotation(STATE).unwrap().contains("words"));
}

#[tokio::test(start_paused = true)]
async fn a_secret_reaches_aws_and_no_plan_event_or_object_even_when_aws_quotes_it() {
    let world = World::new();
    let key = world.ready("Network", "main", json!({})).await;
    world.edit(&key, json!({"password": {"name": "login", "key": "word"}}));
    assert_eq!(world.run_for(&key, 0).await, Verdict::Failed);
    assert_says(&world.message(&key), "Secret login");

    world.store.lock().secrets.insert(("login".into(), "word".into()), "hunter2".into());
    let mut shown = json!(world.preview(&key).await).to_string();
    assert_says(&shown, "SetPassword");
    world.account().rejected.insert("SetPassword", "Invalid");
    assert_eq!(world.settle(&key).await, Verdict::Terminal);
    assert_says(&world.message(&key), "(secret)");
    world.account().rejected.clear();
    assert_eq!(world.settle(&key).await, Verdict::Ready);
    assert_eq!(world.resource("net-1")["password"], "hunter2");
    let to_cluster = world.aws.tape.entries().into_iter().filter(|entry| entry.channel != Channel::AwsWrite);
    shown.extend(to_cluster.map(|entry| entry.input.to_string()));
    assert!(!shown.contains("hunter2"), "{shown}");
}

#[tokio::test(start_paused = true)]
async fn a_new_value_of_a_secret_is_sent_once_and_a_secret_that_has_gone_changes_nothing() {
    let world = World::new();
    let set = |value: &str| world.store.lock().secrets.insert(("login".into(), "word".into()), value.into());
    let sent = || world.aws.tape.entries().iter().filter(|entry| entry.input["password"].is_string()).count();
    set("first");
    let key = world.ready("Network", "main", json!({"password": {"name": "login", "key": "word"}})).await;
    assert_eq!((sent(), &world.resource("net-1")["password"]), (0, &json!("first")));
    set("second");
    for _ in 0..2 {
        assert_eq!(world.settle(&key).await, Verdict::Ready);
        assert_eq!((sent(), &world.resource("net-1")["password"]), (1, &json!("second")));
    }
    world.store.lock().secrets.clear();
    assert_eq!(world.settle(&key).await, Verdict::Ready);
    set("second");
    assert_eq!((world.settle(&key).await, sent()), (Verdict::Ready, 1));
}

#[tokio::test(start_paused = true)]
async fn a_secret_in_another_namespace_is_refused() {
    let world = World::new();
    let key = world.ready("Network", "main", json!({})).await;
    world.store.lock().secrets.insert(("login".into(), "word".into()), "hunter2".into());
    world.edit(&key, json!({"password": {"namespace": "other", "name": "login", "key": "word"}}));
    assert_eq!(world.settle(&key).await, Verdict::Terminal);
    assert_eq!(world.writes(), NONE);
}

#[tokio::test(start_paused = true)]
async fn ignored_drift_stays_only_behind_its_gate_and_other_drift_is_repaired() {
    for (gate, description, tag) in [(true, "drift", "drift"), (false, "ours", "ours")] {
        let mut world = World::new();
        world.settings.ignore_field_drift_gate = gate;
        let key = world.apply("Network", "main", json!({"description": "ours", "tags": {"a": "ours", "b": "ours"}}));
        world.annotate(&key, IGNORE_FIELD_DRIFT, "spec.description, spec.tags.a");
        world.settle(&key).await;
        assert_eq!(world.resource("net-1")["description"], "ours");
        world.meddle("net-1", json!({"description": "drift", "tags": {"a": "drift", "b": "drift"}}));
        assert_eq!(world.settle(&key).await, Verdict::Ready);
        let held = world.resource("net-1");
        assert_eq!(world.object(&key).status.to_string().contains("feature gate IgnoreFieldDrift is off"), !gate);
        assert_eq!([&held["description"], &held["tags"]["a"], &held["tags"]["b"]], [description, tag, "ours"]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_futile_write_is_reported_and_tried_once_for_each_resync() {
    let world = World::new();
    let key = world.ready("Network", "main", json!({})).await;
    world.account().ignored.push("Modify");
    world.edit(&key, json!({"description": "new"}));
    for _ in 0..2 {
        assert_eq!(world.settle(&key).await, Verdict::Failed);
        assert_says(&world.message(&key), "AWS accepted Modify, yet spec.description still differs");
        world.reconcile(&key, Trigger::Wake).await;
        assert_eq!(world.writes(), ["Modify"]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_futile_version_is_not_made_again_until_an_edit_even_after_a_restart() {
    let world = World::new();
    let key = world.ready("Network", "main", json!({})).await;
    world.account().ignored.push("AddVersion");
    world.edit(&key, json!({"template": "one"}));
    assert_eq!(world.settle(&key).await, Verdict::Terminal);
    let restarted = world.neighbour("east");
    *restarted.store.lock() = world.store.lock().clone();
    assert_eq!(restarted.settle(&key).await, Verdict::Terminal);
    assert_eq!(world.writes(), ["AddVersion"]);

    world.account().ignored.clear();
    restarted.edit(&key, json!({"template": "two"}));
    assert_eq!(restarted.settle(&key).await, Verdict::Ready);
}

#[tokio::test(start_paused = true)]
async fn a_paused_or_read_only_object_writes_nothing_to_aws() {
    for annotation in [PAUSED, READ_ONLY] {
        let world = World::new();
        let key = world.ready("Network", "main", json!({})).await;
        world.annotate(&key, annotation, "true");
        world.edit(&key, json!({"description": "new", "tags": {"a": "1"}}));
        world.settle(&key).await;
        assert_eq!(world.writes(), NONE);
        assert_says(&world.object(&key).status.to_string(), annotation);
    }
}

#[tokio::test(start_paused = true)]
async fn a_removal_that_cannot_be_carried_out_is_refused_until_the_field_is_let_go() {
    let world = World::new();
    let key = world.ready("Role", "app", json!({"name": "app", "description": "ours"})).await;
    world.edit(&key, json!({"description": null}));
    assert_eq!(world.settle(&key).await, Verdict::Terminal);
    assert_says(&world.message(&key), "spec.description cannot be cleared");
    for ignored in [json!("spec.description"), Value::Null] {
        world.annotate(&key, IGNORE_FIELD_DRIFT, ignored);
        assert_eq!(world.settle(&key).await, Verdict::Ready);
    }
    assert_eq!(world.writes(), NONE);
}

#[tokio::test(start_paused = true)]
async fn a_password_in_a_url_reaches_aws_and_no_message_plan_or_state() {
    let world = World::new();
    let key = world.ready("Network", "main", json!({"block": "https://bot:hunter2@a"})).await;
    world.account().rejected.insert("Modify", "Invalid");
    world.edit(&key, json!({"block": "https://bot:hunter2@b", "description": "https://bot:hunter2@c"}));
    let plan = json!(world.preview(&key).await).to_string();
    assert_eq!(world.settle(&key).await, Verdict::Terminal);
    let object = world.object(&key);
    for shown in [plan, world.events(true), json!([object.status, json!(object.metadata)]).to_string()] {
        assert!(shown.contains("bot:****@b") && !shown.contains("hunter2"), "{shown}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_misspelt_guard_stops_every_write_and_another_unknown_annotation_only_gives_advice() {
    let world = World::new();
    let key = world.ready("Network", "main", json!({})).await;
    world.annotate(&key, "services.k8s.aws/regoin", "eu-west-1");
    assert_eq!(world.settle(&key).await, Verdict::Ready);
    assert_says(&world.object(&key).status.to_string(), "the nearest is services.k8s.aws/region");

    world.annotate(&key, "services.k8s.aws/deletionPolicy", "retain");
    world.edit(&key, json!({"description": "new"}));
    assert_eq!((world.settle(&key).await, world.delete(&key).await), (Verdict::Terminal, Verdict::Terminal));
    assert_says(&world.message(&key), DELETION_POLICY);
    assert_eq!(world.writes(), NONE);
}
