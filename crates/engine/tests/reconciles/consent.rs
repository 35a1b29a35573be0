//! A resource that Tack did not make loses nothing without consent.

use serde_json::{Value, json};
use tack_api::names::annotation::*;
use tack_engine::{ObjectKey, Verdict};

use crate::world::{NONE, World, assert_says};

fn adopter(description: &str) -> Value {
    let spec = json!({"name": "app", "description": description, "rules": ["ours"]});
    json!({"metadata": {"annotations": {ADOPTION_POLICY: "adopt-or-create"}}, "spec": spec})
}

async fn adopt(world: &World) -> ObjectKey {
    world.meddle("app", json!({"description": "theirs", "rules": ["theirs"]}));
    let key = world.apply_whole("Role", "app", adopter("ours"));
    assert_says(&world.preview(&key).await.messages.concat(), r#"the removal of "theirs" from spec.rules is held"#);
    assert_holds(world, &key).await;
    key
}

async fn assert_holds(world: &World, key: &ObjectKey) {
    assert_eq!(world.settle(key).await, Verdict::Waiting);
    assert_says(&world.message(key), r#""theirs""#);
    assert_eq!(world.resource("app")["rules"], json!(["theirs", "ours"]));
}

#[tokio::test(start_paused = true)]
async fn neither_an_edit_elsewhere_nor_a_replace_nor_a_restore_nor_a_lost_cluster_is_consent() {
    let world = World::new();
    let key = adopt(&world).await;
    world.edit(&key, json!({"description": "edited"}));
    assert_holds(&world, &key).await;
    world.replace(&key, adopter("replaced"));
    assert_holds(&world, &key).await;
    assert_eq!(world.resource("app")["description"], "replaced");
    world.restore(&key);
    assert_holds(&world, &key).await;
    assert_holds(&world, &world.apply_whole("Role", "app", adopter("from Git"))).await;
}

#[tokio::test(start_paused = true)]
async fn a_member_that_came_after_the_adoption_is_not_held() {
    let world = World::new();
    let key = adopt(&world).await;
    world.meddle("app", json!({"rules": ["theirs", "ours", "by hand"]}));
    assert_holds(&world, &key).await;
}

#[tokio::test(start_paused = true)]
async fn an_edit_of_the_field_or_take_ownership_is_consent_and_dropping_the_field_is_not() {
    let cases = [
        (json!({"spec": {"rules": ["ours", "more"]}}), json!(["ours", "more"])),
        (json!({"metadata": {"annotations": {TAKE_OWNERSHIP: "true"}}}), json!(["ours"])),
        (json!({"metadata": {"annotations": {SHARED_FIELDS: "spec.rules"}}}), json!(["theirs", "ours"])),
        (json!({"spec": {"rules": null}}), json!(["theirs"])),
    ];
    for (patch, held) in cases {
        let world = World::new();
        let key = adopt(&world).await;
        world.store.lock().patch(&key, &patch).unwrap();
        assert_eq!((world.settle(&key).await, &world.resource("app")["rules"]), (Verdict::Ready, &held), "{patch}");
    }
}

fn inherit(world: &World, spec: &Value) -> ObjectKey {
    world.meddle("net-0", json!({"description": "as ACK left it", "note": "", "rules": ["10.9.0.0/16"]}));
    let metadata = json!({"finalizers": ["finalizers.fake.services.k8s.aws/Network"]});
    world.apply_whole("Network", "main", json!({"metadata": metadata, "spec": spec, "status": {"id": "net-0"}}))
}

#[tokio::test(start_paused = true)]
async fn an_object_from_ack_gets_tags_at_once_and_each_other_field_with_consent() {
    let (world, spec) = (World::new(), json!({"description": "as written", "rules": ["10.1.0.0/16"]}));
    let key = inherit(&world, &spec);
    assert_eq!(world.settle(&key).await, Verdict::Waiting);
    assert_says(&world.message(&key), "change spec.description with Modify");
    assert_eq!(world.writes(), ["Tag"]);

    world.replace(&key, json!({"spec": spec}));
    world.settle(&key).await;
    world.restore(&key);
    assert_eq!((world.settle(&key).await, world.writes().len()), (Verdict::Waiting, 0));
    world.edit(&key, json!({"rules": ["10.2.0.0/16"]}));
    assert_eq!(world.settle(&key).await, Verdict::Waiting);
    assert_eq!(world.writes(), ["AddRule", "RemoveRule"]);
    world.annotate(&key, TAKE_OWNERSHIP, "true");
    assert_eq!(world.settle(&key).await, Verdict::Ready);
    assert_eq!(world.writes(), ["Modify"]);
}

#[tokio::test(start_paused = true)]
async fn under_acks_crds_a_replace_is_no_consent_either() {
    let (world, spec) = (World::new(), json!({"description": "as written"}));
    let key = inherit(&world, &spec);
    world.settle(&key).await;
    world.writes();
    world.replace(&key, json!({"spec": spec}));
    world.store.lock().objects.get_mut(&key).unwrap().status[tack_api::names::STATUS_STATE].take();
    assert_eq!((world.settle(&key).await, world.writes().len()), (Verdict::Waiting, 0));
}

#[tokio::test(start_paused = true)]
async fn a_held_field_that_leaves_the_spec_of_an_object_from_ack_is_left_as_it_is() {
    let world = World::new();
    let key = inherit(&world, &json!({"rules": ["10.1.0.0/16"]}));
    world.settle(&key).await;
    world.writes();
    world.edit(&key, json!({"rules": null}));
    assert_eq!(world.settle(&key).await, Verdict::Ready);
    assert_eq!(world.writes(), NONE);
}
