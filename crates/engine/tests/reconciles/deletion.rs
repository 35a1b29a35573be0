//! Dependants go first, and a delete that is blocked damages nothing.

use serde_json::json;
use tack_api::names::OWNER_TAG;
use tack_api::names::annotation::*;
use tack_engine::{Memory, Trigger, Verdict};

use crate::tape::{Fault, Point};
use crate::world::{NONE, World, assert_says};

#[tokio::test(start_paused = true)]
async fn an_object_waits_for_its_target_without_a_timer_and_outlives_it_by_none() {
    let world = World::new();
    let spec = json!({"peerRef": {"from": {"name": "parent"}}});
    let child = world.apply("Network", "child", spec.clone());
    assert_eq!(world.reconcile(&child, Trigger::Change).await.unwrap().next, None);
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

#[tokio::test(start_paused = true)]
async fn a_delete_goes_to_the_recorded_id_though_reads_miss_it_but_never_to_a_name() {
    for (kind, left) in [("Network", 0), ("Role", 1)] {
        let world = World::new();
        let key = world.ready(kind, "app", if kind == "Role" { json!({"name": "app"}) } else { json!({}) }).await;
        world.account().hidden = true;
        world.store.lock().delete(&key);
        world.run_for(&key, 20).await;
        assert_eq!(world.ids().len(), left);
        world.account().hidden = false;
        assert_eq!((world.settle(&key).await, world.ids()), (Verdict::Released, vec![]));
    }
}

#[tokio::test(start_paused = true)]
async fn a_retain_that_the_caches_have_not_seen_is_heeded() {
    for on_object in [true, false] {
        let world = World::new();
        let key = world.ready("Role", "app", json!({"name": "app", "rules": ["read"]})).await;
        world.store.lock().delete(&key);
        let cached = world.object(&key);
        if on_object {
            world.annotate(&key, DELETION_POLICY, "retain");
        } else {
            world.store.lock().deletion_context.namespace_policy = Some("retain".into());
        }
        world.reconciler("Role").reconcile(&world.view(&key), cached, &mut Memory::default(), Trigger::Change).await;
        assert_eq!((world.settle(&key).await, world.writes()), (Verdict::Released, vec!["Untag".into()]));
    }
}

#[tokio::test(start_paused = true)]
async fn objects_that_go_with_their_crd_leave_their_resources_as_they_are_even_while_blocked() {
    for users in [json!(null), json!(["backup"])] {
        let world = World::new();
        let key = world.ready("Role", "app", json!({"name": "app", "rules": ["read"]})).await;
        world.meddle("app", json!({"users": users}));
        world.annotate(&key, DELETION_POLICY, "delete");
        world.store.lock().deletion_context.crd_is_going = true;
        assert_eq!((world.delete(&key).await, world.writes().len()), (Verdict::Released, 0));
        assert_says(&world.events(true), "app is retained");
    }
}

#[tokio::test(start_paused = true)]
async fn a_resource_that_holds_data_is_untouched_until_it_is_empty_or_the_user_says_so() {
    for release in ["emptied", "annotation", "flag"] {
        let mut world = World::new();
        let key = world.ready("Role", "app", json!({"name": "app", "rules": ["read"]})).await;
        world.meddle("app", json!({"messages": "3"}));
        assert_eq!((world.delete(&key).await, world.writes().len()), (Verdict::Waiting, 0));
        assert_says(&world.message(&key), "app holds messages");
        match release {
            "emptied" => world.meddle("app", json!({"messages": "0"})),
            "annotation" => world.annotate(&key, DELETE_DATA, "true"),
            _ => world.settings.delete_data = true,
        }
        assert_eq!((world.settle(&key).await, world.ids()), (Verdict::Released, vec![]));
        assert_says(&world.events(false), r#"removed "read" from spec.rules; deleted app"#);
    }
}
