//! Edits within a list's items that no comparison with AWS would show.

use serde_json::{Value, from_value, json};
use tack_engine::{ObjectKey, Verdict};

use crate::world::{NONE, World, assert_says};

fn copies(patch: &Value) -> Value {
    let mut copy = json!({"name": "a", "zone": "z", "limit": 5, "key": "arn:key/1"});
    crate::cluster::merge(&mut copy, patch);
    json!({"copies": [copy]})
}

async fn with_copies() -> (World, ObjectKey) {
    let mut world = World::new();
    let kind = &mut world.service.kinds[0];
    let members = json!({"name": {}, "zone": {"compare": "unchecked"}, "limit": {"type": "integer"}, "key": {"compare": "kmsKey"}});
    let node = json!({"type": "list", "key": ["name"], "item": {"type": "object", "members": members}});
    kind.spec.members.insert("copies".into(), from_value(node).unwrap());
    let parts = json!([{"path": "zone", "fixed": true}, {"path": "limit", "default": -1}, {"path": "key"}]);
    let field = json!({"path": "copies", "create": {"member": "copies"}, "read": {"path": "copies"}, "parts": parts});
    kind.fields.push(from_value(field).unwrap());
    let call = json!({"operation": "Modify", "input": [[{"member": "id"}, {"id": "id"}]]});
    let set = json!({"call": call, "assignments": [{"field": "copies", "target": {"member": "copies"}}]});
    kind.routes.push(from_value(json!({"fields": ["copies"], "action": {"set": set}})).unwrap());
    let key = world.ready("Network", "main", copies(&json!({}))).await;
    (world, key)
}

#[tokio::test(start_paused = true)]
async fn an_edit_that_cannot_be_applied_is_refused_until_it_is_undone() {
    let (world, key) = with_copies().await;
    for (patch, refusal) in [
        (json!({"zone": "y"}), "spec.copies.zone cannot be changed"),
        (json!({"key": null}), "spec.copies.key cannot be cleared"),
        (json!({"key": "alias/other"}), "give its ARN"),
    ] {
        world.edit(&key, copies(&patch));
        for _ in 0..2 {
            world.settle(&key).await;
            assert_says(&world.message(&key), refusal);
        }
        world.edit(&key, copies(&json!({})));
        assert_eq!(world.settle(&key).await, Verdict::Ready);
    }
    assert_eq!(world.writes(), NONE);
}

#[tokio::test(start_paused = true)]
async fn a_removed_member_gets_its_default_once_and_is_then_unmanaged() {
    let (world, key) = with_copies().await;
    world.edit(&key, copies(&json!({"limit": null})));
    assert_eq!(world.settle(&key).await, Verdict::Ready);
    assert_eq!((&world.resource("net-1")["copies"][0]["limit"], world.writes().len()), (&json!(-1), 1));
    world.meddle("net-1", copies(&json!({"limit": 9})));
    assert_eq!((world.settle(&key).await, world.writes().len()), (Verdict::Ready, 0));
}

#[tokio::test(start_paused = true)]
async fn the_key_of_a_tls_secret_is_never_sent_as_text() {
    let world = World::new();
    world.store.lock().secrets.insert(("site".into(), "tls.key".into()), "private".into());
    let key = world.apply("Network", "main", json!({"password": {"name": "site", "key": "tls.key"}}));
    world.settle(&key).await;
    assert_says(&world.message(&key), "only opaque secrets can be used");
    assert_eq!(world.resource("net-1")["password"], Value::Null);
}
