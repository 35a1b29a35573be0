//! Exactly one resource, whatever is lost on the way.

use serde_json::{Value, json};
use tack_api::names::annotation::DELETION_POLICY;
use tack_engine::{Memory, ObjectKey, Trigger, Verdict};

use crate::tape::{Channel, Fault, Point, points};
use crate::world::{NONE, World, assert_says};

/// The verdict, and what AWS held, after each of create, edit and delete.
type Life = Vec<(Verdict, Vec<Value>)>;

async fn live(world: &World, kind: &str) -> Life {
    let mut spec = json!({"description": "first", "rules": ["10.1.0.0/16", "10.2.0.0/16"], "tags": {"a": "1"}});
    let mut edit = json!({"description": "second", "rules": ["10.2.0.0/16", "10.3.0.0/16"], "tags": {"a": null}});
    match kind {
        "Role" => spec["name"] = "app".into(),
        _ => (spec["note"], edit["note"], edit["template"]) = ("old".into(), "new".into(), "v1".into()),
    }
    let held = |verdict| (verdict, world.account().resources.values().cloned().collect());
    let key = world.apply(kind, "app", spec);
    let created = held(world.settle(&key).await);
    world.edit(&key, edit);
    let edited = held(world.settle(&key).await);
    vec![created, edited, held(world.delete(&key).await)]
}

/// The fault points at which a life goes otherwise than without faults.
async fn weak_points(new_world: impl Fn() -> World, kind: &str) -> Vec<(Point, Life)> {
    let world = new_world();
    let (expected, mut weak) = (live(&world, kind).await, Vec::new());
    let outline: Vec<_> = expected.iter().map(|(verdict, held)| (*verdict, held.len())).collect();
    assert_eq!(outline, [(Verdict::Ready, 1), (Verdict::Ready, 1), (Verdict::Released, 0)]);
    let entries = world.aws.tape.entries();
    // The first read after an edit can show nothing older than the last reconcile saw.
    for point in points(&entries).into_iter().filter(|point| !follows_a_settled_reconcile(&entries, point)) {
        let world = new_world();
        world.aws.tape.rewind(Some(point));
        let found = live(&world, kind).await;
        assert!(world.aws.tape.has_fired());
        weak.extend((found != expected).then_some((point, found)));
    }
    weak
}

fn follows_a_settled_reconcile(entries: &[crate::tape::Entry], point: &Point) -> bool {
    let since_write = &entries[point.missed.unwrap_or(point.at)..point.at];
    point.fault == Fault::Stale && since_write.iter().any(|entry| entry.channel == Channel::Event)
}

#[tokio::test(start_paused = true)]
async fn any_one_fault_leaves_a_life_as_it_was() {
    assert_eq!(weak_points(World::new, "Network").await, []);
    assert_eq!(weak_points(World::new, "Role").await, []);
    let without_tags = || {
        let mut world = World::new();
        world.service.kinds[1].tags = None;
        world
    };
    assert_eq!(weak_points(without_tags, "Role").await, []);
}

#[tokio::test(start_paused = true)]
async fn without_the_search_by_owner_tag_the_same_faults_make_duplicates() {
    let blind = || {
        let mut world = World::new();
        world.service.kinds[0].searches.clear();
        world
    };
    let weak = weak_points(blind, "Network").await;
    for fault in [Fault::LoseReply, Fault::RestartAfter] {
        assert!(weak.iter().any(|(point, life)| point.fault == fault && life[0].1.len() == 2), "{fault:?}");
    }
}

async fn in_doubt(world: &World, spec: Value) -> ObjectKey {
    let key = world.apply("Network", "main", spec);
    world.reconcile_with(&key, Fault::LoseReply, "CreateNetwork").await;
    key
}

#[tokio::test(start_paused = true)]
async fn a_create_costs_four_writes_to_kubernetes() {
    let world = World::new();
    world.settle(&world.apply("Network", "main", json!({"description": "x", "rules": ["10.0.0.0/8"]}))).await;
    let writes = world.aws.tape.entries().into_iter().filter(|entry| entry.channel != Channel::AwsRead);
    let names: Vec<_> = writes.map(|entry| entry.name).collect();
    assert_eq!(names, ["patch", "CreateNetwork", "patch", "AddRule", "status", "event"]);
}

#[tokio::test(start_paused = true)]
async fn a_resource_that_stays_invisible_for_minutes_is_not_made_twice() {
    let world = World::new();
    let key = in_doubt(&world, json!({})).await;
    world.account().hidden = true;
    assert_eq!(world.run_for(&key, 290).await, Verdict::Waiting);
    assert_says(&world.message(&key), "the outcome of CreateNetwork is unknown");
    world.account().hidden = false;
    assert_eq!(world.settle(&key).await, Verdict::Ready);
    assert_eq!(world.ids(), ["net-1"]);
}

#[tokio::test(start_paused = true)]
async fn a_deletion_waits_for_a_create_in_doubt() {
    let world = World::new();
    let key = in_doubt(&world, json!({})).await;
    world.account().hidden = true;
    world.store.lock().delete(&key);
    assert_eq!(world.run_for(&key, 290).await, Verdict::Waiting);
    world.account().hidden = false;
    assert_eq!(world.settle(&key).await, Verdict::Released);
    assert_eq!(world.ids(), NONE);
}

#[tokio::test(start_paused = true)]
async fn a_create_in_doubt_is_found_under_a_parent_that_is_being_deleted() {
    let mut world = World::new();
    let under_parent = json!({"path": "peerID", "is": {"spec": "peerID"}});
    world.service.kinds[0].searches[0].read.matches.push(serde_json::from_value(under_parent).unwrap());
    let parent = world.ready("Network", "parent", json!({})).await;
    let child = in_doubt(&world, json!({"peerRef": {"from": {"name": "parent"}}})).await;
    world.store.lock().delete(&parent);
    assert_eq!(world.delete(&child).await, Verdict::Released);
    assert_eq!(world.ids(), ["net-1"]);
}

#[tokio::test(start_paused = true)]
async fn a_throttled_create_is_sent_again_at_once() {
    let world = World::new();
    let key = world.apply("Network", "main", json!({}));
    world.reconcile_with(&key, Fault::Throttle, "CreateNetwork").await;
    assert_eq!(world.run_for(&key, 0).await, Verdict::Ready);
}

#[tokio::test(start_paused = true)]
async fn a_resource_is_made_again_only_after_thirty_seconds_of_misses_and_a_warning_names_the_old_one() {
    let world = World::new();
    let key = world.ready("Network", "main", json!({})).await;
    world.account().hidden = true;
    assert_eq!(world.run_for(&key, 29).await, Verdict::Waiting);
    world.account().hidden = false;
    assert_eq!((world.settle(&key).await, world.writes().len()), (Verdict::Ready, 0));

    world.account().resources.clear();
    assert_eq!(world.run_for(&key, 29).await, Verdict::Waiting);
    assert_eq!(world.run_for(&key, 15).await, Verdict::Ready);
    assert_eq!(world.object(&key).status["id"], "net-2");
    assert_says(&world.events(true), "net-1 was deleted outside the cluster");
}

#[tokio::test(start_paused = true)]
async fn what_was_made_for_an_object_that_vanished_is_deleted_or_named() {
    for (policy, has_heir, left) in [("delete", false, 0), ("retain", false, 1), ("delete", true, 1)] {
        let world = World::new();
        let key = world.apply("Network", "main", json!({}));
        world.annotate(&key, DELETION_POLICY, policy);
        world.store.lock().vanishes_after_a_write = true;
        let mut orphan = world.reconcile(&key, Trigger::Change).await.unwrap().orphan;
        assert_says(&world.events(true), "vanished while net-1 was being created");
        if has_heir {
            world.apply("Network", "main", json!({}));
        }
        // The first delete is too early for AWS.
        world.account().rejected.insert("DeleteNetwork", "InUse");
        let mut memory = Memory::default();
        while let Some(object) = orphan {
            orphan = world.reconciler("Network").clean_up(&world.view(&key), *object, &mut memory).await.orphan;
            world.account().rejected.clear();
        }
        assert_eq!(world.ids().len(), left, "{policy}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_write_only_edit_that_is_taken_back_after_a_lost_reply_is_applied() {
    for fault in [Fault::LoseReply, Fault::RestartAfter] {
        let world = World::new();
        let key = world.ready("Network", "main", json!({"note": "old"})).await;
        world.edit(&key, json!({"note": "new"}));
        world.reconcile_with(&key, fault, "Modify").await;
        world.edit(&key, json!({"note": "old"}));
        assert_eq!(world.settle(&key).await, Verdict::Ready);
        assert_eq!(world.resource("net-1")["note"], "old", "{fault:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_write_only_edit_made_while_the_create_is_in_doubt_is_applied() {
    let mut world = World::new();
    world.service.kinds[0].create.unique = true;
    let key = in_doubt(&world, json!({"note": "old"})).await;
    world.edit(&key, json!({"note": "new"}));
    world.account().hidden = true;
    world.account().rejected.insert("CreateNetwork", "AlreadyExists");
    world.reconcile(&key, Trigger::Change).await;
    world.account().hidden = false;
    assert_eq!(world.settle(&key).await, Verdict::Ready);
    assert_eq!(world.resource("net-1")["note"], "new");
}

#[tokio::test(start_paused = true)]
async fn a_write_that_misses_a_resource_just_created_waits_once_before_it_counts_as_a_failure() {
    let mut world = World::new();
    world.service.kinds.iter_mut().for_each(|kind| kind.create.starts_empty = true);
    world.account().rejected.insert("AddRule", "NotFound");
    let key = world.apply("Network", "main", json!({"rules": ["10.0.0.0/8"]}));
    for verdict in [Verdict::Waiting, Verdict::Failed] {
        assert_eq!(world.reconcile(&key, Trigger::Wake).await.unwrap().verdict, verdict);
        assert_says(&world.message(&key), "NotFound");
    }
    world.account().rejected.clear();
    assert_eq!(world.settle(&key).await, Verdict::Ready);
    assert_eq!(world.writes(), ["CreateNetwork", "AddRule"]);
}

#[tokio::test(start_paused = true)]
async fn what_a_second_attempt_sent_is_cleared_like_what_the_first_did() {
    let mut world = World::new();
    let description =
        world.service.kinds[1].fields.iter_mut().find(|field| field.path.as_str() == "description").unwrap();
    (description.clearable, description.default) = (true, Some(json!("")));
    let key = world.apply("Role", "app", json!({"name": "app"}));
    world.reconcile_with(&key, Fault::Fail, "CreateRole").await;
    world.edit(&key, json!({"description": "second"}));
    world.reconcile_with(&key, Fault::LoseReply, "CreateRole").await;
    world.edit(&key, json!({"description": null}));
    assert_eq!((world.settle(&key).await, world.resource("app")["description"].clone()), (Verdict::Ready, json!("")));
}

#[tokio::test(start_paused = true)]
async fn a_status_whose_reply_was_lost_is_undone_although_the_cache_never_showed_it() {
    let world = World::new();
    let key = world.ready("Network", "main", json!({"description": "ours"})).await;
    let (cached, healthy) = (world.object(&key), world.message(&key));
    world.meddle("net-1", json!({"description": "drift"}));
    world.account().rejected.insert("Modify", "AccessDenied");
    world.reconcile_with(&key, Fault::LoseReply, "status").await;
    assert_says(&world.message(&key), "AccessDenied");

    world.meddle("net-1", json!({"description": "ours"}));
    let mut memory = world.memories.lock().remove(&key).unwrap();
    world.reconciler("Network").reconcile(&world.view(&key), cached, &mut memory, Trigger::Wake).await;
    assert_eq!(world.message(&key), healthy);
}
