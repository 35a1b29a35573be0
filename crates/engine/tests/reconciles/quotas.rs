//! An edit beyond a quota leaves what worked.

use serde_json::{Value, json};
use tack_engine::{ObjectKey, Verdict};

use crate::tape::points;
use crate::world::{NONE, World, assert_says};

/// A role with four letters of rules under a quota of `quota`, whose rules have just been edited.
async fn edited(quota: usize, rules: &[&str]) -> (World, ObjectKey) {
    let world = World::new();
    let key = world.ready("Role", "app", json!({"name": "app", "rules": ["aa", "bb"]})).await;
    world.account().quota = Some(quota);
    world.edit(&key, json!({"rules": rules}));
    (world, key)
}

fn rules(world: &World) -> Vec<Value> {
    let mut rules = world.resource("app")["rules"].as_array().cloned().unwrap();
    rules.sort_by_key(Value::to_string);
    rules
}

#[tokio::test(start_paused = true)]
async fn room_is_made_for_an_edit_that_fits() {
    let (world, key) = edited(4, &["bb", "cc"]).await;
    assert_eq!(world.settle(&key).await, Verdict::Ready);
    assert_eq!(world.writes(), ["RemoveRule", "AddRule"]);
}

#[tokio::test(start_paused = true)]
async fn an_edit_that_cannot_fit_is_taken_back_and_then_writes_nothing_until_the_next() {
    for (quota, edit) in [(4, &["large"][..]), (4, &["cc", "ddd"]), (5, &["c", "dd", "eee"])] {
        let (world, key) = edited(quota, edit).await;
        assert_eq!(world.settle(&key).await, Verdict::Failed);
        assert_eq!(rules(&world), ["aa", "bb"], "{edit:?}");
        assert_says(&world.message(&key), "LimitExceeded");
        world.writes();
        world.restart();
        assert_eq!(world.settle(&key).await, Verdict::Failed);
        assert_eq!(world.writes(), NONE, "{edit:?}");

        world.edit(&key, json!({"rules": ["fits"]}));
        assert_eq!((world.settle(&key).await, rules(&world)), (Verdict::Ready, vec![json!("fits")]));
    }
}

#[tokio::test(start_paused = true)]
async fn a_raised_quota_lets_the_edit_through_with_no_further_edit() {
    let (world, key) = edited(4, &["large"]).await;
    world.settle(&key).await;
    world.account().quota = Some(9);
    assert_eq!((world.settle(&key).await, rules(&world)), (Verdict::Ready, vec![json!("large")]));
}

#[tokio::test(start_paused = true)]
async fn any_one_fault_on_the_way_still_leaves_what_worked() {
    let (world, key) = edited(4, &["cc", "ddd"]).await;
    world.run_for(&key, 0).await;
    for point in points(&world.aws.tape.entries()) {
        let (world, key) = edited(4, &["cc", "ddd"]).await;
        world.aws.tape.rewind(Some(point));
        assert_eq!(world.settle(&key).await, Verdict::Failed, "{point:?}");
        assert_eq!(rules(&world), ["aa", "bb"], "{point:?}");
    }
}
