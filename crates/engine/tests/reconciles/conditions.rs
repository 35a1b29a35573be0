//! The order of conditions, and when an object is `Stalled`.

use std::time::Duration;

use serde_json::json;
use tack_engine::{ObjectKey, Trigger};

use crate::world::World;

fn types(world: &World, key: &ObjectKey) -> Vec<String> {
    world.object(key).conditions().into_iter().map(|condition| condition.r#type).collect()
}

fn stalled(world: &World, key: &ObjectKey) -> Option<String> {
    world.object(key).conditions().into_iter().find(|condition| condition.r#type == "Stalled")?.reason
}

#[tokio::test(start_paused = true)]
async fn a_refusal_is_stalled_at_once_between_synced_and_ready() {
    let world = World::new();
    let key = world.ready("Role", "app", json!({"name": "app"})).await;
    assert_eq!(types(&world, &key), ["ACK.ResourceSynced", "Ready"]);
    world.edit(&key, json!({"name": "renamed"}));
    world.reconcile(&key, Trigger::Change).await;
    assert_eq!(types(&world, &key), ["ACK.ResourceSynced", "ACK.Terminal", "Stalled", "Ready"]);
}

#[tokio::test(start_paused = true)]
async fn a_rejection_is_stalled_after_five_minutes_that_neither_a_restart_resets_nor_an_earlier_spec_shortens() {
    let world = World::new();
    world.account().rejected.insert("CreateRole", "Invalid");
    let key = world.apply("Role", "app", json!({}));
    world.settle(&key).await;
    world.store.lock().elapsed += Duration::from_secs(1000);
    for description in ["after a refusal", "after a rejection"] {
        world.edit(&key, json!({"name": "app", "description": description}));
        let began = world.store.lock().elapsed.as_secs();
        world.run_for(&key, 299).await;
        assert_eq!(stalled(&world, &key), None, "{description}");
        world.restart();
        let waited = world.store.lock().elapsed.as_secs() - began;
        world.run_for(&key, 301 - waited).await;
        assert_eq!(stalled(&world, &key).as_deref(), Some("RejectedByAWS"), "{description}");
    }
    world.account().rejected.clear();
    world.settle(&key).await;
    assert_eq!(types(&world, &key), ["ACK.ResourceSynced", "Ready"]);
}

#[tokio::test(start_paused = true)]
async fn a_reference_is_stalled_only_if_it_needs_an_edit() {
    let world = World::new();
    world.account().rejected.insert("CreateNetwork", "Invalid");
    world.run_for(&world.apply("Network", "rejected", json!({})), 0).await;
    for (target, reason) in [("absent", None), ("rejected", None), ("", Some("Refused"))] {
        let key = world.apply("Network", "referrer", json!({"peerRef": {"from": {"name": target}}}));
        world.settle(&key).await;
        assert_eq!(stalled(&world, &key).as_deref(), reason, "{target:?}");
    }
}
