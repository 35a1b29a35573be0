//! AWS rejects for a while, lags and respells, and resources die. The object gets there without an edit or a resync.

use serde_json::json;
use tack_engine::{Trigger, Verdict};

use crate::tape::Channel;
use crate::world::{NONE, World, assert_says};

#[tokio::test(start_paused = true)]
async fn a_rejected_call_is_retried_ever_more_slowly_and_heals() {
    let world = World::new();
    world.account().rejected.insert("CreateRole", "Invalid");
    let key = world.apply("Role", "app", json!({"name": "app"}));
    assert_eq!(world.run_for(&key, 3600).await, Verdict::Terminal);
    let tries = world.take(Channel::AwsWrite).len();
    assert!((15..=30).contains(&tries), "{tries} tries in an hour");
    let pause = world.reconcile(&key, Trigger::Wake).await.unwrap().next.unwrap();
    assert!(pause.as_secs() <= 360, "{pause:?}");

    world.account().rejected.clear();
    assert_eq!(world.settle(&key).await, Verdict::Ready);
}

#[tokio::test(start_paused = true)]
async fn a_write_that_shows_late_is_still_being_read_for() {
    let world = World::new();
    let key = world.ready("Role", "app", json!({"name": "app", "description": "old"})).await;
    world.account().ignored.push("Modify");
    world.edit(&key, json!({"description": "new"}));
    assert_ne!(world.run_for(&key, 2000).await, Verdict::Ready);
    assert_says(&world.message(&key), "spec.description");
    assert!(world.reconcile(&key, Trigger::Wake).await.unwrap().next.is_some());
}

#[tokio::test(start_paused = true)]
async fn a_member_that_aws_respells_is_never_removed_for_its_own_spelling() {
    let world = World::new();
    world.account().lowers_rules = true;
    let key = world.apply("Role", "app", json!({"name": "app", "rules": ["Read"]}));
    world.run_for(&key, 3600).await;
    assert_eq!(world.resource("app")["rules"], json!(["read"]));
    assert!(!world.take(Channel::AwsWrite).contains(&"RemoveRule".to_owned()));
}

#[tokio::test(start_paused = true)]
async fn a_resource_that_keeps_dying_is_made_ever_more_seldom() {
    let world = World::new();
    let key = world.ready("Role", "app", json!({"name": "app"})).await;
    let mut made = 0;
    while world.store.lock().elapsed.as_secs() < 7200 {
        made += world.account().resources.remove("app").iter().count();
        let pause = world.reconcile(&key, Trigger::Wake).await.unwrap().next;
        world.store.lock().elapsed += pause.unwrap_or(std::time::Duration::from_secs(1));
    }
    assert!((3..=15).contains(&made), "{made} in two hours");
}

#[tokio::test(start_paused = true)]
async fn a_fixed_value_that_aws_shows_under_another_name_is_equal_until_it_is_edited() {
    let world = World::new();
    let key = world.ready("Network", "net", json!({"block": "alias"})).await;
    world.meddle("net-1", json!({"block": "10.0.0.0/16"}));
    world.restart();
    assert_eq!((world.settle(&key).await, world.writes()), (Verdict::Ready, NONE.map(String::from).into()));

    world.edit(&key, json!({"block": "other"}));
    assert_eq!(world.settle(&key).await, Verdict::Terminal);
    assert_says(&world.message(&key), "spec.block cannot be changed");
}
