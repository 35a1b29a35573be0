//! Batches, pages and drift checks.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use serde_json::json;
use tack_api::description::{Read, Source};
use tack_engine::{Settled, Trigger, Verdict};
use tokio::time::{Instant, sleep};

use crate::fake::{PAGE_SIZE, URGENT};
use crate::tape::Channel;
use crate::world::{World, assert_says};

/// Objects `0`, `1` and so on, as their last reconciles left them.
async fn estate(world: &World, kind: &str, size: usize) -> Vec<Arc<Settled>> {
    let mut settled = Vec::new();
    for name in (0..size).map(|number| number.to_string()) {
        let key = world.apply(kind, &name, if kind == "Role" { json!({"name": name}) } else { json!({}) });
        settled.push(world.reconcile(&key, Trigger::Change).await.unwrap().settled.unwrap().1);
    }
    world.aws.tape.rewind(None);
    settled
}

/// The positions of what needs a reconcile, and how often each of `operations` was called.
async fn check_drift(
    world: &World,
    kind: &str,
    settled: &[Arc<Settled>],
    operations: [&str; 2],
) -> (Vec<usize>, [usize; 2]) {
    let unchanged = world.reconciler(kind).check_drift(&world.session, settled).await;
    assert!(world.aws.tape.entries().iter().all(|entry| entry.channel == Channel::AwsRead));
    let calls = world.take(Channel::AwsRead);
    let changed = (0..settled.len()).filter(|at| !unchanged[*at]).collect();
    (changed, operations.map(|name| calls.iter().filter(|call| *call == name).count()))
}

const ROLE_READS: [&str; 2] = ["ListRoles", "GetRole"];

#[tokio::test(start_paused = true)]
async fn concurrent_creates_share_their_reads_and_each_gets_its_own_resource() {
    let world = World::new();
    let names: Vec<_> = (0..20).map(|number| number.to_string()).collect();
    let keys: Vec<_> = names.iter().map(|name| world.apply("Network", name, json!({"description": name}))).collect();
    let outcomes = join_all(keys.iter().map(|key| world.reconcile(key, Trigger::Change))).await;
    assert!(outcomes.into_iter().all(|outcome| outcome.unwrap().verdict == Verdict::Ready));
    assert!(world.take(Channel::AwsRead).len() <= 4);
    for key in &keys {
        assert_eq!(world.resource(world.object(key).status["id"].as_str().unwrap())["description"], key.name);
    }
}

#[tokio::test(start_paused = true)]
async fn readers_that_trickle_in_share_calls_and_one_that_is_alone_is_not_held_back() {
    let world = World::new();
    let settled = estate(&world, "Network", 60).await;
    let read_after = async |milliseconds: usize, at: usize| {
        sleep(Duration::from_millis(milliseconds as u64)).await;
        world.reconciler("Network").check_drift(&world.session, &settled[at..=at]).await
    };
    let began = Instant::now();
    for at in 0..10 {
        assert_eq!(read_after(0, at).await, [true]);
    }
    assert!(began.elapsed() < Duration::from_millis(50));
    assert_eq!(world.take(Channel::AwsRead).len(), 10);

    // Two at once, and then another every 20 ms.
    let results = join_all((0..60).map(|at: usize| read_after(20 * at.saturating_sub(1), at))).await;
    assert_eq!(results.concat(), [true; 60]);
    assert!(world.take(Channel::AwsRead).len() <= 10);
}

#[tokio::test(start_paused = true)]
async fn an_edit_does_not_join_the_batch_of_a_drift_check() {
    let world = World::new();
    let settled = estate(&world, "Network", 30).await;
    let (reconciler, edited) = (world.reconciler("Network"), world.ready("Network", "edited", json!({})).await);
    tokio::join!(
        reconciler.check_drift(&world.session, &settled),
        URGENT.scope((), world.reconcile(&edited, Trigger::Change))
    );
    let entries = world.aws.tape.entries();
    let mut sizes: Vec<_> =
        entries.iter().map(|it| it.input["filters"][0]["values"].as_array().unwrap().len()).collect();
    sizes.sort();
    assert_eq!(sizes, [1, 30]);
}

#[tokio::test(start_paused = true)]
async fn two_readers_of_one_resource_both_get_it() {
    let world = World::new();
    let settled = estate(&world, "Network", 1).await;
    let twice = [settled[0].clone(), settled[0].clone()];
    assert_eq!(check_drift(&world, "Network", &twice, ["DescribeNetworks", "GetRole"]).await, (vec![], [1, 0]));
}

#[tokio::test(start_paused = true)]
async fn a_search_reads_every_page() {
    let world = World::new();
    (0..2 * PAGE_SIZE).for_each(|number| world.meddle(&format!("early-{number}"), json!({})));
    world.account().ignores_filters = true;
    world.ready("Network", "main", json!({})).await;
    world.neighbour("east").ready("Network", "main", json!({})).await;
    assert_eq!(world.ids().len(), 2 * PAGE_SIZE + 1);
}

#[tokio::test(start_paused = true)]
async fn a_drift_check_by_filter_finds_drift_and_a_missing_id_does_not_fail_its_batch() {
    let world = World::new();
    let settled = estate(&world, "Network", 150).await;
    world.meddle("net-7", json!({"description": "drift"}));
    world.meddle("net-140", json!({"tags": {"stray": "tag"}}));
    world.account().resources.remove("net-60");
    // Batches of 100 and 50 IDs, in pages of 40.
    assert_eq!(
        check_drift(&world, "Network", &settled, ["DescribeNetworks", "GetRole"]).await,
        (vec![6, 59, 139], [5, 0])
    );
}

#[tokio::test(start_paused = true)]
async fn many_objects_are_checked_by_listing_and_few_by_single_reads() {
    let world = World::new();
    let settled = estate(&world, "Role", 120).await;
    world.meddle("3", json!({"rules": ["drift"]}));
    world.account().resources.remove("99");
    assert_eq!(check_drift(&world, "Role", &settled, ROLE_READS).await, (vec![3, 99], [3, 0]));
    assert_eq!(check_drift(&world, "Role", &settled[..10], ROLE_READS).await, (vec![3], [0, 10]));
}

#[tokio::test(start_paused = true)]
async fn a_listing_that_proves_too_long_is_given_up_and_not_begun_again() {
    let world = World::new();
    let settled = estate(&world, "Role", 60).await;
    (0..50 * PAGE_SIZE).for_each(|number| world.meddle(&format!("stranger-{number}"), json!({})));
    assert_eq!(check_drift(&world, "Role", &settled, ROLE_READS).await, (vec![], [4, 60]));
    assert_eq!(check_drift(&world, "Role", &settled, ROLE_READS).await, (vec![], [0, 60]));
}

#[tokio::test(start_paused = true)]
async fn a_denied_listing_falls_back_to_single_reads_and_heals_without_a_restart() {
    let world = World::new();
    let settled = estate(&world, "Role", 60).await;
    world.account().rejected.insert("ListRoles", "AccessDenied");
    assert_eq!(check_drift(&world, "Role", &settled, ROLE_READS).await, (vec![], [1, 60]));
    assert_eq!(check_drift(&world, "Role", &settled, ROLE_READS).await, (vec![], [0, 60]));
    world.account().rejected.clear();
    for _ in 0..20 {
        check_drift(&world, "Role", &settled, ROLE_READS).await;
    }
    assert_eq!(check_drift(&world, "Role", &settled, ROLE_READS).await, (vec![], [2, 0]));
}

#[tokio::test(start_paused = true)]
async fn a_read_that_fails_never_counts_as_unchanged() {
    let world = World::new();
    let settled = estate(&world, "Role", 2).await;
    world.account().rejected.insert("GetRole", "AccessDenied");
    assert_eq!(check_drift(&world, "Role", &settled, ROLE_READS).await.0, [0, 1]);
}

/// A world whose Networks have a second batched read, of the item with the ID that `id` gives.
fn with_second_read(id: Source) -> World {
    let mut world = World::new();
    let network = &mut world.service.kinds[0];
    let mut read = Read { name: "second".into(), items: "roles".into(), ..network.read.clone() };
    (read.call.operation, read.matches[0].is) = ("ListRoles".into(), id);
    network.reads.push(read);
    network.status_fields = vec![("id".into(), "second.id".into())];
    world
}

#[tokio::test(start_paused = true)]
async fn a_batched_read_waits_for_the_main_one_only_if_it_needs_its_reply() {
    for (id, calls_when_missing) in [(Source::Id("id".into()), [1, 1]), (Source::Observed("id".into()), [1, 0])] {
        let world = with_second_read(id);
        let settled = estate(&world, "Network", 1).await;
        assert_eq!(world.store.lock().objects.values().next().unwrap().status["id"], "net-1");
        world.account().resources.clear();
        let checked = check_drift(&world, "Network", &settled, ["DescribeNetworks", "ListRoles"]).await;
        assert_eq!(checked, (vec![0], calls_when_missing));
    }
}

#[tokio::test(start_paused = true)]
async fn a_failed_second_read_matters_only_while_the_resource_exists() {
    let world = with_second_read(Source::Id("id".into()));
    let key = world.ready("Network", "main", json!({})).await;
    world.account().rejected.insert("ListRoles", "AccessDenied");
    assert_eq!(world.reconcile(&key, Trigger::Resync).await.unwrap().verdict, Verdict::Failed);
    assert_says(&world.message(&key), "(from ListRoles)");
    world.account().resources.clear();
    assert_eq!(world.delete(&key).await, Verdict::Released);
}

#[tokio::test(start_paused = true)]
async fn a_drift_check_makes_the_reads_that_each_object_uses() {
    let mut world = World::new();
    let role = &mut world.service.kinds[1];
    role.reads.push(Read { name: "extra".into(), on_demand: true, when_used: true, ..role.read.clone() });
    let rules = role.fields.iter_mut().find(|field| field.path.as_str() == "rules").unwrap();
    rules.read.as_mut().unwrap().path = "extra.rules".into();
    let mut settled = estate(&world, "Role", 1).await;
    for (name, rules) in [("some", json!(["a"])), ("none", json!([]))] {
        let key = world.ready("Role", name, json!({"name": name, "rules": rules})).await;
        settled.push(world.reconcile(&key, Trigger::Change).await.unwrap().settled.unwrap().1);
    }
    world.aws.tape.rewind(None);
    assert_eq!(check_drift(&world, "Role", &settled, ROLE_READS).await, (vec![], [0, 5]));
    ["0", "some", "none"].into_iter().for_each(|name| world.meddle(name, json!({"rules": ["by hand"]})));
    assert_eq!(check_drift(&world, "Role", &settled, ROLE_READS).await.0, [1, 2]);
}
