//! Dependants go first, and a delete that is blocked damages nothing.

use serde_json::json;
use tack_api::names::OWNER_TAG;
use tack_api::names::annotation::*;
use tack_engine::{Trigger, Verdict};

use crate::tape::{Fault, Point};
use crate::world::{NONE, World, assert_says};

#[tokio::test(start_paused = true)]
async fn an_object_waits_for_its_target_without_a_timer_and_outlives_it_by_none() {
    let world = World::new();
    let spec = json!({"peerRef": {"from": {"name": "parent"}}});
    let child = world.apply("Network", "child", spec.clone());
    assert_eq!(world.pass(&child, Trigger::Change).await.unwrap().next, None);
    assert_says(&world.message(&child), "Network default/parent does not exist");
    let parent = world.ready("Network", "parent", json!({})).await;
    assert_eq!(world.settle(&child).await, Verdict::Ready);
    assert_eq!((&world.resource("net-2")["peerID"], world.object(&child).spec), (&json!("net-1"), spec));

    assert_eq!(world.delete(&parent).await, Verdict::Waiting);
    assert_says(&world.message(&parent), "Network default/child");
    assert_eq!((world.delete(&child).await, world.ids()), (Verdict::Released, vec!["net-1".into()]));
    assert_eq!((world.settle(&parent).await, world.ids()), (Verdict::Released, vec![]));
}

#[tokio::test(start_paused = true)]
async fn a_blocked_delete_drains_nothing_and_names_the_blocker() {
    let world = World::new();
    let key = world.ready("Role", "app", json!({"name": "app", "rules": ["read"]})).await;
    world.meddle("app", json!({"users": ["backup"]}));
    assert_eq!(world.delete(&key).await, Verdict::Waiting);
    assert_says(&world.message(&key), "blocked by user backup");
    assert_eq!(world.writes(), NONE);
    world.meddle("app", json!({"users": null}));
    assert_eq!(world.settle(&key).await, Verdict::Released);
    assert_eq!(world.writes(), ["RemoveRule", "DeleteRole"]);
}

#[tokio::test(start_paused = true)]
async fn retain_removes_only_the_owner_tag_and_does_not_wait_for_that() {
    for denied in [false, true] {
        let world = World::new();
        let key = world.ready("Role", "app", json!({"name": "app", "rules": ["read"]})).await;
        let mut expected = world.resource("app");
        if denied {
            world.account().rejected.insert("Untag", "AccessDenied");
        } else {
            expected["tags"].as_object_mut().unwrap().remove(OWNER_TAG);
        }
        world.annotate(&key, DELETION_POLICY, "retain");
        assert_eq!((world.delete(&key).await, world.resource("app")), (Verdict::Released, expected));
    }
}

#[tokio::test(start_paused = true)]
async fn protection_a_pause_and_a_misspelled_policy_each_hold_the_delete_back() {
    for (name, value) in [(DELETION_PROTECTION, "true"), (PAUSED, "true"), (DELETION_POLICY, "Retain")] {
        let world = World::new();
        let key = world.ready("Network", "main", json!({})).await;
        world.annotate(&key, name, value);
        assert_ne!(world.delete(&key).await, Verdict::Released);
        assert_says(&world.message(&key), name);
        assert_eq!(world.writes(), NONE);
    }
}

#[tokio::test(start_paused = true)]
async fn a_lagging_delete_call_and_a_lagging_read_together_do_not_let_go() {
    let world = World::new();
    let key = world.apply("Network", "main", json!({}));
    // The copy that lagging reads are answered from is of the empty account.
    world.settle(&key).await;
    world.account().rejected.insert("DeleteNetwork", "NotFound");
    world.store.lock().delete(&key);
    world.aws.tape.rewind(Some(Point { at: 2, fault: Fault::Stale, missed: None }));
    world.run_for(&key, 1).await;
    assert!(world.aws.tape.has_fired());
    world.account().rejected.clear();
    assert_eq!((world.settle(&key).await, world.ids()), (Verdict::Released, vec![]));
}
