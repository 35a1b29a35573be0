//! What other tools keep on a resource stays.

use serde_json::{Value, json};
use tack_api::names::annotation::*;
use tack_engine::Verdict;

use crate::world::{NONE, World, assert_says};

fn role(rules: &[&str]) -> Value {
    json!({"name": "app", "rules": rules})
}

#[tokio::test(start_paused = true)]
async fn a_list_is_unmanaged_while_absent_enforced_while_empty_and_cleared_once_when_removed() {
    let world = World::new();
    let key = world.ready("Role", "app", json!({"name": "app"})).await;
    let steps = [
        (json!(null), json!(["theirs"])),
        (json!([]), json!([])),
        (json!([]), json!([])),
        (json!(["ours"]), json!(["ours"])),
        (json!(null), json!([])),
        (json!(null), json!(["theirs"])),
    ];
    for (written, held) in steps {
        world.meddle("app", json!({"rules": ["theirs"]}));
        world.edit(&key, json!({"rules": written}));
        assert_eq!((world.settle(&key).await, &world.resource("app")["rules"]), (Verdict::Ready, &held), "{written}");
    }
}

#[tokio::test(start_paused = true)]
async fn only_applied_tags_go_unless_pruning_is_asked_for() {
    let mut world = World::new();
    world.settings.ignore_tag_prefixes = vec!["cost/".into()];
    let key = world.ready("Network", "main", json!({"tags": {"old": "x"}})).await;
    world.meddle("net-1", json!({"tags": {"aws:stack": "x", "cost/centre": "x", "stray": "x"}}));
    world.edit(&key, json!({"tags": null}));
    for (prunes, left) in [(false, &["aws:stack", "cost/centre", "stray"][..]), (true, &["aws:stack", "cost/centre"])] {
        world.settings.prune_tags = prunes;
        world.restart();
        assert_eq!(world.settle(&key).await, Verdict::Ready);
        let tags = world.resource("net-1")["tags"].as_object().cloned().unwrap();
        assert_eq!(tags.keys().filter(|key| !key.starts_with("services.k8s.aws/")).collect::<Vec<_>>(), left);
    }
    assert_says(&world.events(false), r#"removed "old" from spec.tags"#);
    assert_says(&world.events(true), r#"removed "stray" from spec.tags, where Tack had not put it"#);
}

#[tokio::test(start_paused = true)]
async fn a_marked_member_stays_and_any_other_is_named_as_it_goes() {
    let world = World::new();
    let key = world.ready("Role", "app", role(&["old"])).await;
    world.edit(&key, role(&["new"]));
    world.settle(&key).await;
    assert_says(&world.events(false), r#"removed "old" from spec.rules"#);
    assert_eq!(world.events(true), "");

    world.meddle("app", json!({"rules": ["new", "by hand", "balancer/web"]}));
    assert_eq!(world.settle(&key).await, Verdict::Ready);
    assert_eq!(world.resource("app")["rules"], json!(["new", "balancer/web"]));
    assert_says(&world.events(true), r#"removed "by hand" from spec.rules, where Tack had not put it"#);

    world.edit(&key, json!({"rules": null}));
    world.settle(&key).await;
    assert_eq!(world.resource("app")["rules"], json!(["balancer/web"]));
    assert_eq!((world.delete(&key).await, world.ids().len()), (Verdict::Released, 0));
}

#[tokio::test(start_paused = true)]
async fn a_shared_field_loses_only_what_tack_added_even_after_a_replace_or_a_restore() {
    let world = World::new();
    let manifest = |rules| json!({"metadata": {"annotations": {SHARED_FIELDS: "spec.rules"}}, "spec": role(rules)});
    let key = world.apply_whole("Role", "app", manifest(&["a", "b"]));
    world.settle(&key).await;
    world.meddle("app", json!({"rules": ["a", "b", "theirs"]}));
    world.replace(&key, manifest(&["b", "theirs"]));
    assert_eq!((world.settle(&key).await, &world.resource("app")["rules"]), (Verdict::Ready, &json!(["b", "theirs"])));
    world.restore(&key);
    world.edit(&key, role(&[]));
    assert_eq!((world.settle(&key).await, &world.resource("app")["rules"]), (Verdict::Ready, &json!(["theirs"])));
}

#[tokio::test(start_paused = true)]
async fn a_misspelt_shared_field_stops_the_object_before_it_removes_anything() {
    let world = World::new();
    let key = world.ready("Role", "app", role(&["a"])).await;
    world.meddle("app", json!({"rules": ["a", "theirs"]}));
    world.annotate(&key, SHARED_FIELDS, "spec.rlues");
    assert_eq!((world.settle(&key).await, world.writes().len()), (Verdict::Terminal, 0));
    assert_says(&world.message(&key), "can share only spec.rules, spec.tags");
}

#[tokio::test(start_paused = true)]
async fn an_ignored_field_reaches_a_new_resource_though_the_create_call_lacks_it() {
    let world = World::new();
    let key = world.apply("Role", "app", role(&["a"]));
    world.annotate(&key, IGNORE_FIELD_DRIFT, "spec.rules");
    world.account().rejected.insert("AddRule", "AccessDenied");
    world.run_for(&key, 5).await;
    world.account().rejected.clear();
    world.restart();
    assert_eq!((world.settle(&key).await, &world.resource("app")["rules"]), (Verdict::Ready, &json!(["a"])));
    world.meddle("app", json!({"rules": ["theirs"]}));
    world.writes();
    world.settle(&key).await;
    assert_eq!(world.writes(), NONE);
}

#[tokio::test(start_paused = true)]
async fn an_autoscaled_value_is_sent_only_when_it_is_set_or_edited() {
    let world = World::new();
    let key = world.ready("Role", "app", json!({"name": "app"})).await;
    for (written, held) in [(2, 2), (2, 40), (5, 5), (5, 40)] {
        world.meddle("app", json!({"size": 40}));
        world.edit(&key, json!({"size": written}));
        world.restart();
        assert_eq!((world.settle(&key).await, &world.resource("app")["size"]), (Verdict::Ready, &json!(held)));
    }
}
