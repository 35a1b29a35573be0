//! Values from other objects: what they block, what they hold, and where they must never land.

use serde_json::{Value, json};
use tack_api::names::annotation::{ADOPTION_FIELDS, ADOPTION_POLICY};
use tack_engine::variables::{LONGEST_VALUE, MOST_ADDED, MOST_VARIABLES};
use tack_engine::{ObjectKey, Verdict};

use crate::world::{NONE, World, assert_says};

fn variable(name: &str, role: &str, path: &str) -> Value {
    let resource = json!({"group": "fake.services.k8s.aws", "kind": "Role", "name": role});
    json!({"name": name, "from": {"resource": resource, "path": path}})
}

/// `spec`, with the source's description as the variable `text`.
fn using(mut spec: Value) -> Value {
    spec["variables"] = json!([variable("text", "source", ".spec.description")]);
    spec
}

async fn source(world: &World, description: &str) -> ObjectKey {
    world.ready("Role", "source", json!({"name": "source", "description": description})).await
}

#[tokio::test(start_paused = true)]
async fn values_go_into_strings_keys_and_references_but_not_into_the_spec() {
    let world = World::new();
    source(&world, "blue").await;
    let peer = world.ready("Network", "blue", json!({"block": "10.1.0.0/16"})).await;
    world.store.lock().secrets.insert(("$(text)".into(), "key".into()), "$(text)".into());
    let spec = using(json!({
        "block": "10.0.0.0/16",
        "description": "$(text) in $(aws.region), $(other), $$(text)",
        "peerRef": {"from": {"name": "$(text)"}},
        "password": {"name": "$(text)", "key": "key"},
        "tags": {"$(text)": "$(aws.accountID)"},
    }));
    let key = world.ready("Network", "user", spec.clone()).await;
    let held = world.resource(world.object(&key).status["id"].as_str().unwrap());
    assert_eq!(held["description"], "blue in us-west-2, $(other), $(text)");
    assert_eq!(held["peerID"], world.object(&peer).status["id"]);
    assert_eq!((&held["tags"]["blue"], &held["password"]), (&json!("123456789012"), &json!("$(text)")));
    assert_eq!(world.object(&key).spec, spec);
    assert_eq!(world.settle(&key).await, Verdict::Ready);
    assert_eq!(world.writes(), NONE);
    assert_eq!(world.delete(&peer).await, Verdict::Waiting);
}

#[tokio::test(start_paused = true)]
async fn an_unresolved_variable_leaves_its_fields_as_they_are_and_no_others() {
    for prune_tags in [false, true] {
        let mut world = World::new();
        world.settings.prune_tags = prune_tags;
        let source = source(&world, "blue").await;
        let spec = using(json!({"name": "$(text)", "rules": ["$(text)"], "tags": {"team": "$(text)", "tier": "web"}}));
        let key = world.ready("Role", "user", spec).await;
        let mut expected = world.resource("blue");
        world.store.lock().objects.remove(&source);
        world.edit(&key, json!({"description": "edited"}));
        assert_eq!(world.settle(&key).await, Verdict::Waiting);
        assert_says(&world.message(&key), "spec.tags: variable text: Role default/source does not exist");
        expected["description"] = "edited".into();
        assert_eq!(world.resource("blue"), expected);

        assert_eq!(world.delete(&key).await, Verdict::Released);
        assert_eq!(world.ids(), ["source"]);
    }
}

#[tokio::test(start_paused = true)]
async fn nothing_is_made_while_a_name_or_a_tag_is_unknown() {
    for spec in [json!({"name": "$(text)"}), json!({"name": "app", "tags": {"$(text)": "x"}})] {
        let world = World::new();
        let key = world.apply("Role", "user", using(spec));
        assert_eq!(world.settle(&key).await, Verdict::Waiting, "{}", world.message(&key));
        assert_eq!(world.delete(&key).await, Verdict::Released);
        assert_eq!(world.writes(), NONE);
    }
}

#[tokio::test(start_paused = true)]
async fn readiness_gates_only_the_first_use_of_a_value() {
    let world = World::new();
    let source = source(&world, "blue").await;
    let spec = using(json!({"name": "user", "description": "a $(text)", "tags": {"team": "$(text)"}}));
    let key = world.ready("Role", "user", spec).await;
    world.edit(&source, json!({"size": 2}));
    world.edit(&key, json!({"description": "another $(text)"}));
    assert_eq!(world.settle(&key).await, Verdict::Ready);

    world.edit(&source, json!({"description": "green"}));
    assert_eq!(world.settle(&key).await, Verdict::Waiting);
    assert_eq!(world.resource("user")["description"], "another blue");
    world.settle(&source).await;
    assert_eq!(world.settle(&key).await, Verdict::Ready);
    assert_eq!(world.resource("user")["tags"]["team"], "green");

    assert_eq!(world.delete(&source).await, Verdict::Waiting);
    assert_says(&world.message(&source), "Role default/user");
    assert_eq!(world.settle(&key).await, Verdict::Ready);
}

#[tokio::test(start_paused = true)]
async fn others_read_a_spec_with_its_values_put_in() {
    let mut world = World::new();
    world.service.kinds[0].references[0].value = "spec.description".into();
    source(&world, "in $(aws.region)").await;
    world.ready("Network", "peer", using(json!({"block": "10.1.0.0/16", "description": "$(text)"}))).await;
    let key =
        world.ready("Network", "user", json!({"block": "10.0.0.0/16", "peerRef": {"from": {"name": "peer"}}})).await;
    assert_eq!(world.resource(world.object(&key).status["id"].as_str().unwrap())["peerID"], "in us-west-2");
}

#[tokio::test(start_paused = true)]
async fn adoption_keeps_what_expands_to_aws_and_escapes_the_rest() {
    let world = World::new();
    world.meddle("old", json!({"description": "$(aws.region)", "rules": ["blue-1", "other"], "tags": {"blue": "x"}}));
    let annotations = json!({ADOPTION_POLICY: "adopt", ADOPTION_FIELDS: r#"{"name": "old"}"#});
    let spec = using(json!({"rules": ["$(text)-1"], "tags": {"$(text)": "y"}}));
    let key = world.apply_whole("Role", "user", json!({"metadata": {"annotations": annotations}, "spec": spec}));
    assert_eq!(world.settle(&key).await, Verdict::Waiting);
    source(&world, "blue").await;
    assert_eq!(world.settle(&key).await, Verdict::Ready);
    let adopted = json!({
        "name": "old", "description": "$$(aws.region)", "rules": ["$(text)-1", "other"], "tags": {"$(text)": "x"},
    });
    assert_eq!(world.object(&key).spec, using(adopted));
    assert_eq!(world.writes(), ["Tag"]);
}

#[tokio::test(start_paused = true)]
async fn late_initialization_writes_no_variables_value() {
    let mut world = World::new();
    world.settings.late_init_to_spec = true;
    world.service.kinds[1].fields.iter_mut().for_each(|field| field.late_init = true);
    source(&world, "blue").await;
    let mut spec = using(json!({"name": "user", "rules": ["$(text)"]}));
    let key = world.ready("Role", "user", spec.clone()).await;
    world.meddle("user", json!({"description": "$(text)"}));
    assert_eq!(world.settle(&key).await, Verdict::Ready);
    spec["description"] = "$$(text)".into();
    assert_eq!(world.object(&key).spec, spec);
}

#[tokio::test(start_paused = true)]
async fn what_cannot_be_used_is_named_and_never_sent() {
    let text = || variable("text", "source", ".spec.description");
    let from = |member: &str, value: &str| {
        let mut variable = text();
        variable["from"]["resource"][member] = value.into();
        json!({"variables": [variable]})
    };
    let many: Vec<_> = (0..=MOST_VARIABLES).map(|n| variable(&format!("v{n}"), "source", ".spec.name")).collect();
    let cases = [
        (from("group", ""), "variable text: from.resource must name"),
        (from("group", "services.k8s.aws"), "variable text: from.resource must name"),
        (from("namespace", "other"), "variable text: cross-namespace"),
        (json!({"variables": [variable("text", "source", ".spec")]}), "gives a mapping"),
        (json!({"variables": [variable("text", "source", ".spec.none")]}), "has nothing at the path"),
        (json!({"variables": [variable("text", "huge", ".spec.description")]}), "limit of 32 KiB"),
        (json!({"variables": [text(), text()]}), "\"text\" is declared twice"),
        (json!({"variables": [variable("aws.region", "source", ".spec.name")]}), "built in"),
        (json!({"variables": [variable("a b", "source", ".spec.name")]}), "\"a b\" needs a name"),
        (json!({"variables": many}), "limit of 64 variables"),
        (json!({"description": "$(text)".repeat(MOST_ADDED / LONGEST_VALUE + 1)}), "limit of 512 KiB"),
        (json!({"tags": {"$(aws.partition)": "a", "aws": "b"}}), "has the key \"aws\" twice"),
    ];
    let world = World::new();
    source(&world, &"x".repeat(LONGEST_VALUE)).await;
    world.ready("Role", "huge", json!({"name": "huge", "description": "x".repeat(LONGEST_VALUE + 1)})).await;
    for (patch, reason) in cases {
        let key = world.apply("Role", "user", using(json!({"name": "user", "description": "$(text)"})));
        world.edit(&key, patch);
        assert_ne!(world.settle(&key).await, Verdict::Ready);
        assert_says(&world.message(&key), reason);
        assert_eq!(world.delete(&key).await, Verdict::Released);
        assert_eq!(world.writes(), NONE);
    }
}

#[tokio::test(start_paused = true)]
async fn a_variable_that_nothing_uses_blocks_nothing_and_is_reported() {
    let world = World::new();
    let key = world.ready("Role", "user", using(json!({"name": "user"}))).await;
    assert_says(&world.object(&key).status.to_string(), "variable text is not used, and Role default/source does not");
}
