//! Edits of what a resource is found by, while the outcome of its create is unknown.

use serde_json::json;
use tack_api::description::{Match, Source};
use tack_engine::{ObjectKey, Verdict};

use crate::tape::Fault;
use crate::world::{NONE, World, assert_says};

/// A kind without tags that is found by its description, which is edited after the create has met `fault`.
async fn edited_in_doubt(fault: Fault) -> (World, ObjectKey) {
    let mut world = World::new();
    let kind = &mut world.service.kinds[0];
    (kind.tags, kind.create.unique) = (None, true);
    let is = Source::Spec("description".into());
    kind.searches[0].read.matches = vec![Match { path: "description".into(), is, ..Match::default() }];
    let key = world.apply("Network", "main", json!({"description": "first"}));
    world.reconcile_with(&key, fault, "CreateNetwork").await;
    world.edit(&key, json!({"description": "second"}));
    world.restart();
    (world, key)
}

#[tokio::test(start_paused = true)]
async fn what_the_create_made_is_found_and_takes_the_edit() {
    let (world, key) = edited_in_doubt(Fault::LoseReply).await;
    assert_eq!((world.settle(&key).await, world.ids()), (Verdict::Ready, vec!["net-1".into()]));
    assert_eq!(world.resource("net-1")["description"], "second");
}

#[tokio::test(start_paused = true)]
async fn what_the_create_made_goes_with_the_object() {
    let (world, key) = edited_in_doubt(Fault::LoseReply).await;
    assert_eq!((world.delete(&key).await, world.ids().len()), (Verdict::Released, 0));
}

#[tokio::test(start_paused = true)]
async fn nothing_is_created_anew_while_the_first_may_yet_show() {
    let (world, key) = edited_in_doubt(Fault::Fail).await;
    world.run_for(&key, 5).await;
    assert_eq!(world.writes(), NONE);
    assert_eq!((world.settle(&key).await, world.ids().len()), (Verdict::Ready, 1));
}

#[tokio::test(start_paused = true)]
async fn a_strangers_resource_that_the_edit_leads_to_is_not_taken() {
    let (world, key) = edited_in_doubt(Fault::Fail).await;
    world.meddle("theirs", json!({"description": "second"}));
    world.settle(&key).await;
    assert_says(&world.message(&key), "already exists");
    assert_eq!((world.delete(&key).await, world.ids()), (Verdict::Released, vec!["theirs".into()]));
}

#[tokio::test(start_paused = true)]
async fn nor_is_one_that_a_new_name_leads_to() {
    let mut world = World::new();
    world.service.kinds[1].tags = None;
    world.meddle("theirs", json!({}));
    let key = world.apply("Role", "app", json!({"name": "app"}));
    world.reconcile_with(&key, Fault::Fail, "CreateRole").await;
    world.edit(&key, json!({"name": "theirs"}));
    world.settle(&key).await;
    assert_eq!((world.delete(&key).await, world.ids()), (Verdict::Released, vec!["theirs".into()]));
}
