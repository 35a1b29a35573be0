//! Creates that lose their reply and drop their tags.

use serde_json::json;
use tack_api::names::OWNER_TAG;
use tack_engine::{ObjectKey, Verdict};

use crate::tape::Fault;
use crate::world::{World, assert_says};

/// A kind that is found by its owner tag and one that has a name, each with the resource that its create makes.
const KINDS: [(&str, &str); 2] = [("Network", "net-1"), ("Role", "app")];

/// An account with an old resource that has no tags, and an object whose create has met `fault`.
async fn in_doubt(kind: &str, fault: Fault) -> (World, ObjectKey) {
    let mut world = World::new();
    world.service.kinds[0].searches[0].owned_only = true;
    world.service.kinds.iter_mut().flat_map(|kind| &mut kind.tags).for_each(|tags| tags.may_be_dropped = true);
    world.meddle("old", json!({}));
    let key = world.apply(kind, "app", if kind == "Role" { json!({"name": "app"}) } else { json!({}) });
    world.reconcile_with(&key, fault, &format!("Create{kind}")).await;
    (world, key)
}

#[tokio::test(start_paused = true)]
async fn a_new_resource_without_tags_is_not_taken_made_again_or_left_until_its_tag_says_whose_it_is() {
    for (kind, id) in KINDS {
        let (world, key) = in_doubt(kind, Fault::LoseReply).await;
        let owner = world.resource(id)["tags"][OWNER_TAG].as_str().unwrap().to_owned();
        world.meddle(id, json!({"tags": null}));
        assert_eq!(world.settle(&key).await, Verdict::Failed);
        assert_says(
            &world.message(&key),
            &format!("and {id} appeared since, without tags; tag it {OWNER_TAG}={owner}"),
        );
        assert_eq!((world.delete(&key).await, world.writes().len()), (Verdict::Failed, 0));

        world.meddle(id, json!({"tags": {OWNER_TAG: owner}}));
        assert_eq!((world.settle(&key).await, world.ids()), (Verdict::Released, vec!["old".into()]));
    }
}

#[tokio::test(start_paused = true)]
async fn a_strangers_resource_stays_and_holds_the_object_only_until_it_has_a_tag() {
    for (kind, id) in KINDS {
        let (world, key) = in_doubt(kind, Fault::Fail).await;
        world.meddle(id, json!({}));
        assert_eq!(world.delete(&key).await, Verdict::Failed);
        world.meddle(id, json!({"tags": {"team": "other"}}));
        assert_eq!((world.settle(&key).await, world.writes().len()), (Verdict::Released, 0));
    }
}

#[tokio::test(start_paused = true)]
async fn what_had_no_tags_before_the_create_holds_nothing() {
    for (kind, id) in KINDS {
        let (world, key) = in_doubt(kind, Fault::Fail).await;
        assert_eq!((world.settle(&key).await, world.ids()), (Verdict::Ready, vec![id.into(), "old".into()]));
    }
}
