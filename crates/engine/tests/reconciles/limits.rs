//! What is too large, too deep or malformed is refused by name, before any write.

use serde_json::{Value, json};
use tack_api::names::annotation::*;
use tack_engine::compare::LARGEST_DOCUMENT;
use tack_engine::limits::{MOST_ENTRIES, MOST_TEXT, MOST_VALUES};
use tack_engine::{LARGEST_ANNOTATION, Verdict};

use crate::world::{NONE, World, assert_says};

async fn assert_refused(world: &World, manifest: Value, reason: &str) {
    let key = world.apply_whole("Role", "app", manifest);
    assert_eq!(world.settle(&key).await, Verdict::Terminal);
    assert_says(&world.message(&key), reason);
    assert!(world.message(&key).len() < 1000);
    assert_eq!(world.delete(&key).await, Verdict::Released);
    assert_eq!(world.writes(), NONE);
}

fn with_policy(policy: String) -> Value {
    json!({"name": "app", "policy": policy})
}

#[tokio::test(start_paused = true)]
async fn a_policy_is_taken_up_to_its_limits_of_size_and_depth_and_no_further() {
    let sized = |bytes: usize| format!(r#"{{"Id":"{}"}}"#, "x".repeat(bytes - 9));
    let nested = |depth: usize| format!("{}1{}", r#"{"a":"#.repeat(depth), "}".repeat(depth));
    for (within, beyond) in [(sized(LARGEST_DOCUMENT), sized(LARGEST_DOCUMENT + 1)), (nested(127), nested(128))] {
        let world = World::new();
        assert_refused(&world, json!({"spec": with_policy(beyond)}), "spec.policy is").await;
        world.ready("Role", "app", with_policy(within)).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_malformed_document_is_refused_however_it_nests() {
    let mut world = World::new();
    world.service.kinds[1].spec.members.get_mut("policy").unwrap().compare = tack_api::description::Compare::Document;
    let alias = |level: usize| format!("l{level}: &l{level} [{}]\n", format!("*l{},", level - 1).repeat(10));
    let aliases = "l0: &l0 x\n".to_owned() + &(1..12).map(alias).collect::<String>();
    for document in ["[".repeat(100_000) + &"]".repeat(100_000), "- ".repeat(100_000), aliases, "a: [".into()] {
        assert_refused(&world, json!({"spec": with_policy(document)}), "spec.policy is").await;
    }
}

#[tokio::test(start_paused = true)]
async fn an_oversized_or_damaged_annotation_is_refused() {
    let mut world = World::new();
    world.settings.ignore_field_drift_gate = true;
    let (large, deep) = ("a".repeat(LARGEST_ANNOTATION + 1), "[".repeat(10_000));
    for (name, value) in
        [(ADOPTION_FIELDS, &large), (ADOPTION_FIELDS, &deep), (IGNORE_FIELD_DRIFT, &large), (STATE, &deep)]
    {
        let annotations = json!({ADOPTION_POLICY: "adopt-or-create", name: value});
        assert_refused(&world, json!({"metadata": {"annotations": annotations}, "spec": {"name": "app"}}), name).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_spec_of_the_wrong_shape_is_refused() {
    let world = World::new();
    for (spec, reason) in [(json!({"name": "app", "rules": 7}), "spec.rules"), (json!({}), "spec.name is required")] {
        assert_refused(&world, json!({"spec": spec}), reason).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_field_is_taken_up_to_each_limit_of_size_and_no_further() {
    let mut world = World::new();
    // Any JSON fits a document, and this one is sent nowhere.
    let free = tack_api::description::Node { r#type: tack_api::description::Type::Document, ..Default::default() };
    world.service.kinds[1].spec.members.insert("free".into(), free);
    let keys = |count: usize| Value::from_iter((0..count).map(|key| (key.to_string(), 1)));
    let nested = |extra: usize| json!([vec![vec![1; 999]; MOST_VALUES / 1000 - 1], vec![1; 998 + extra]]);
    let cases = |extra: usize| {
        [
            (json!(vec![1; MOST_ENTRIES + extra]), "2000 entries"),
            (json!([keys(MOST_ENTRIES + extra)]), "2000 entries"),
            (nested(extra), "20000 values"),
            (json!({"k": "v".repeat(MOST_TEXT - 1 + extra)}), "512 KiB"),
        ]
    };
    for (field, limit) in cases(1) {
        let reason = format!("spec.free passes the limit of {limit}");
        assert_refused(&world, json!({"spec": {"name": "app", "free": field}}), &reason).await;
    }
    for (field, _) in cases(0) {
        world.ready("Role", "app", json!({"name": "app", "free": field})).await;
    }
}
