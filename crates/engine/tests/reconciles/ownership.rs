//! Nothing is changed or deleted without proof of ownership.

use serde_json::{Value, json};
use tack_api::names::OWNER_TAG;
use tack_api::names::annotation::*;
use tack_engine::{ObjectKey, Trigger, Verdict};

use crate::tape::Fault;
use crate::world::{NONE, World, assert_says};

fn role() -> Value {
    json!({"name": "app", "description": "ours"})
}

/// The object is refused, and neither it nor its deletion touches the resource.
async fn assert_keeps_off(world: &World, key: &ObjectKey, reason: &str) {
    let before = world.account().resources.clone();
    world.writes();
    assert_eq!(world.settle(key).await, Verdict::Terminal);
    assert_says(&world.message(key), reason);
    assert_eq!(world.delete(key).await, Verdict::Released);
    assert_eq!(world.writes(), NONE);
    assert_eq!(world.account().resources, before);
}

#[tokio::test(start_paused = true)]
async fn a_stranger_with_the_same_name_is_left_alone() {
    let world = World::new();
    world.meddle("app", json!({"description": "theirs"}));
    assert_keeps_off(&world, &world.apply("Role", "app", role()), "already exists").await;
}

#[tokio::test(start_paused = true)]
async fn a_stranger_that_appears_after_a_rejected_create_is_left_alone_even_without_tags() {
    for has_tags in [true, false] {
        let mut world = World::new();
        world.service.kinds[1].tags.take_if(|_| !has_tags);
        let key = world.apply("Role", "app", role());
        world.reconcile_with(&key, Fault::Deny, "CreateRole").await;
        world.meddle("app", json!({"description": "theirs"}));
        assert_keeps_off(&world, &key, "already exists").await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_stranger_that_appears_while_our_create_is_in_doubt_is_left_alone() {
    let world = World::new();
    let key = world.apply("Role", "app", role());
    world.reconcile_with(&key, Fault::Fail, "CreateRole").await;
    world.meddle("app", json!({"description": "theirs"}));
    assert_keeps_off(&world, &key, "already exists").await;
}

#[tokio::test(start_paused = true)]
async fn a_finalizer_alone_proves_nothing() {
    let world = World::new();
    world.meddle("app", json!({}));
    let metadata = json!({"finalizers": ["finalizers.fake.services.k8s.aws/Role"]});
    let key = world.apply_whole("Role", "app", json!({"metadata": metadata, "spec": role()}));
    assert_keeps_off(&world, &key, "already exists").await;
}

#[tokio::test(start_paused = true)]
async fn a_second_object_or_cluster_cannot_claim_a_resource_even_by_adoption() {
    let world = World::new();
    world.ready("Role", "first", role()).await;
    let west = world.neighbour("west");
    for (world, name) in [(&world, "second"), (&west, "first")] {
        let key = world.apply("Role", name, json!({"name": "app", "description": "mine"}));
        world.annotate(&key, ADOPTION_POLICY, "adopt-or-create");
        assert_keeps_off(world, &key, "owned by v1/east/default/Role/first").await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_copied_manifest_has_no_hold_on_the_original() {
    let world = World::new();
    let original = world.object(&world.ready("Role", "first", role()).await);
    assert_keeps_off(&world, &world.apply_whole("Role", "copy", json!(original)), "owned by").await;

    let original = world.object(&world.ready("Network", "first", json!({})).await);
    let (before, copy) = (world.ids(), world.apply_whole("Network", "copy", json!(original)));
    assert_eq!(world.settle(&copy).await, Verdict::Ready);
    assert_ne!(world.object(&copy).status["id"], original.status["id"]);
    world.delete(&copy).await;
    assert_eq!(world.ids(), before);
}

#[tokio::test(start_paused = true)]
async fn an_edited_name_reaches_neither_resource_and_deletion_takes_the_recorded_one() {
    let world = World::new();
    let key = world.ready("Role", "app", role()).await;
    world.meddle("other", json!({}));
    world.edit(&key, json!({"name": "other", "description": "edited"}));
    assert_eq!(world.settle(&key).await, Verdict::Terminal);
    assert_says(&world.message(&key), "spec.name cannot be changed");
    assert_eq!(world.writes(), NONE);
    world.delete(&key).await;
    assert_eq!(world.ids(), ["other"]);
}

#[tokio::test(start_paused = true)]
async fn a_name_that_is_edited_while_the_create_is_in_doubt_is_refused_as_well() {
    let world = World::new();
    let key = world.apply("Role", "app", role());
    world.reconcile_with(&key, Fault::LoseReply, "CreateRole").await;
    world.edit(&key, json!({"name": "other", "description": "edited"}));
    assert_eq!(world.settle(&key).await, Verdict::Terminal);
    assert_eq!(world.writes(), NONE);
}

#[tokio::test(start_paused = true)]
async fn a_server_that_ignores_the_tag_filter_hands_us_no_stranger() {
    let world = World::new();
    world.meddle("net-0", json!({"description": "theirs"}));
    world.account().ignores_filters = true;
    let key = world.ready("Network", "main", json!({"description": "ours"})).await;
    assert_eq!(world.ids(), ["net-0", "net-1"]);
    world.delete(&key).await;
    assert_eq!((world.ids().len(), &world.resource("net-0")["description"]), (1, &json!("theirs")));
}

#[tokio::test(start_paused = true)]
async fn two_resources_with_our_tag_stop_the_object() {
    let world = World::new();
    for id in ["net-a", "net-b"] {
        world.meddle(id, json!({"tags": {OWNER_TAG: "v1/east/default/Network/main"}}));
    }
    assert_keeps_off(&world, &world.apply("Network", "main", json!({})), "net-a, net-b").await;
}

#[tokio::test(start_paused = true)]
async fn take_ownership_acts_once_and_the_loser_deletes_nothing() {
    let east = World::new();
    let (key, west) = (east.ready("Role", "app", role()).await, east.neighbour("west"));
    west.apply("Role", "app", role());
    for (world, cluster) in [(&west, "west"), (&east, "east")] {
        world.annotate(&key, TAKE_OWNERSHIP, "true");
        assert_eq!(world.settle(&key).await, Verdict::Ready);
        assert_eq!(world.resource("app")["tags"][OWNER_TAG], format!("v1/{cluster}/default/Role/app"));
    }
    assert_keeps_off(&west, &key, "remove and set again").await;
}

#[tokio::test(start_paused = true)]
async fn a_rebuilt_cluster_with_the_old_id_finds_its_resources_and_creates_none() {
    let world = World::new();
    for (kind, spec) in [("Role", role()), ("Network", json!({"description": "ours", "note": "unread"}))] {
        let mut backup = world.object(&world.ready(kind, "app", spec.clone()).await);
        backup.status = Value::Null;
        for manifest in [json!({"spec": spec}), json!(backup)] {
            let rebuilt = world.neighbour("east");
            assert_eq!(rebuilt.settle(&rebuilt.apply_whole(kind, "app", manifest)).await, Verdict::Ready);
            assert_eq!(world.writes(), NONE);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn an_object_restored_into_another_cluster_stops() {
    let world = World::new();
    let (backup, west) = (world.object(&world.ready("Network", "main", json!({})).await), world.neighbour("west"));
    let key = west.apply_whole("Network", "main", json!(backup));
    assert_eq!(west.settle(&key).await, Verdict::Terminal);
    assert_says(&west.message(&key), "--cluster-id=east");
    west.delete(&key).await;
    assert_eq!(world.writes(), NONE);
}

#[tokio::test(start_paused = true)]
async fn a_recorded_account_is_compared_and_never_followed() {
    let world = World::new();
    let key = world.ready("Role", "app", role()).await;
    world.annotate(&key, STATE, world.object(&key).annotation(STATE).unwrap().replace("123456789012", "999999999999"));
    world.edit(&key, json!({"description": "edited"}));
    assert_eq!(world.reconcile(&key, Trigger::Change).await.unwrap().verdict, Verdict::Terminal);
    assert_says(&world.message(&key), "account 999999999999");
    assert_eq!(world.writes(), NONE);
}

#[tokio::test(start_paused = true)]
async fn adoption_fills_the_spec_and_writes_only_tags_and_never_recreates() {
    let world = World::new();
    world.meddle("net-0", json!({"block": "10.0.0.0/16", "rules": ["10.1.0.0/16"]}));
    let key = world.apply("Network", "main", json!({}));
    world.annotate(&key, ADOPTION_POLICY, "adopt");
    world.annotate(&key, ADOPTION_FIELDS, r#"{"id": "net-0"}"#);
    assert_eq!(world.settle(&key).await, Verdict::Ready);
    assert_eq!(world.object(&key).spec, json!({"block": "10.0.0.0/16", "rules": ["10.1.0.0/16"]}));
    assert_eq!(world.writes(), ["Tag"]);

    world.account().resources.clear();
    assert_eq!(world.settle(&key).await, Verdict::Failed);
    assert_eq!(world.writes(), NONE);
}

#[tokio::test(start_paused = true)]
async fn another_resource_under_the_same_name_is_a_strangers_and_our_own_without_its_tag_is_not() {
    for has_tags in [true, false] {
        let mut world = World::new();
        world.service.kinds[1].tags.take_if(|_| !has_tags);
        let key = world.ready("Role", "app", role()).await;
        world.meddle("app", json!({"tags": null}));
        assert_eq!(world.settle(&key).await, Verdict::Ready);
        world.meddle("app", json!({"tags": null, "serial": 99, "description": "theirs"}));
        assert_keeps_off(&world, &key, "another is now named app").await;
    }
}

#[tokio::test(start_paused = true)]
async fn taking_needs_the_gate_and_an_owner_in_another_namespace_to_be_gone() {
    let mut world = World::new();
    let owner = ObjectKey { namespace: "payments".into(), ..world.apply("Role", "app", json!({})) };
    world.store.lock().create(&owner, world.reconciler("Role").kind, &json!({"spec": role()}));
    world.settle(&owner).await;
    let taker = json!({"metadata": {"annotations": {TAKE_OWNERSHIP: "true"}}, "spec": role()});
    assert_keeps_off(&world, &world.apply_whole("Role", "mine", taker.clone()), "while that object exists").await;

    world.store.lock().objects.remove(&owner);
    world.settings.adoption_gate = false;
    assert_keeps_off(&world, &world.apply_whole("Role", "mine", taker.clone()), "ResourceAdoption").await;
    world.settings.adoption_gate = true;
    assert_eq!(world.settle(&world.apply_whole("Role", "mine", taker)).await, Verdict::Ready);
}

#[tokio::test(start_paused = true)]
async fn a_resource_that_was_handed_over_and_then_retained_does_not_fall_back_to_its_first_owner() {
    let world = World::new();
    let (old, new) = (world.ready("Role", "old", role()).await, world.apply("Role", "new", role()));
    world.annotate(&new, TAKE_OWNERSHIP, "true");
    world.annotate(&new, DELETION_POLICY, "retain");
    assert_eq!((world.settle(&new).await, world.settle(&old).await), (Verdict::Ready, Verdict::Terminal));
    world.delete(&new).await;
    assert_keeps_off(&world, &old, "was taken by another owner").await;
}

#[tokio::test(start_paused = true)]
async fn a_resource_without_tags_has_one_owner_whatever_another_object_claims() {
    let mut world = World::new();
    world.service.kinds[1].tags = None;
    let owner = world.ready("Role", "owner", role()).await;
    let forged = world.object(&owner).annotation(STATE).unwrap().replace("default/owner", "default/a-rival");
    for annotations in [json!({ADOPTION_POLICY: "adopt-or-create", TAKE_OWNERSHIP: "true"}), json!({STATE: forged})] {
        let metadata = json!({"annotations": annotations, "finalizers": ["finalizers.fake.services.k8s.aws/Role"]});
        let rival = world.apply_whole("Role", "a-rival", json!({"metadata": metadata, "spec": role()}));
        assert_eq!(world.settle(&owner).await, Verdict::Ready);
        assert_keeps_off(&world, &rival, "owned by Role default/owner").await;
    }
}
