//! Mechanisms that hints offer and no shipped kind uses.

use serde_json::{Value, json};
use tack_api::description::Kind;
use tack_api::names::OWNER_TAG;
use tack_api::names::annotation::{ADOPTION_FIELDS, ADOPTION_POLICY};
use tack_engine::{Identity, Trigger, Verdict};

use crate::tape::Fault;
use crate::world::{NONE, World, assert_says};

/// A grant is named by a zone and a name, and is found in a listing. AWS keeps it under an ID of its own.
const GRANT: &str = r#"
kind: Grant
plural: grants
spec:
  type: object
  members:
    name: {}
    zone: {}
    force: {type: boolean}
    users:
      type: list
      item: {type: object, members: {name: {}, password: {type: object, secret: true, members: {name: {}, key: {}}}}}
status: {type: object}
identity: [{name: zone, field: zone, read: zone, default: ""}, {name: name, field: name, read: name}]
fields:
  - {path: zone, edit: fixed, default: "", create: {member: zone}, read: {path: zone}}
  - {path: name, edit: fixed, create: {member: name}, read: {path: name}}
  - {path: force, edit: option}
  - {path: users, create: {member: users}}
create: {call: {operation: CreateNetwork}, unique: true}
read:
  call: {operation: ListRoles, input: [&zone [{member: zone}, {id: zone}]]}
  items: roles
  many: true
  matches: [{path: zone, is: {id: zone}}, {path: name, is: {id: name}}]
list:
  read: {call: {operation: ListRoles}, items: roles, many: true}
  keys: [[zone, {item: zone}], [name, {item: name}]]
  givesRecord: true
routes:
  - fields: [users]
    action:
      set:
        call: {operation: Modify, input: [&id [{member: id}, {observed: id}]]}
        assignments: [{field: users, target: {member: users}}]
delete: {call: {operation: DeleteNetwork, input: [*id, *zone, [{member: forceDelete}, {spec: force}]]}}
"#;

fn with_grants(description: &str) -> World {
    let mut world = World::new();
    world.service.kinds.push(serde_json::from_value(serde_saphyr::from_str(description).unwrap()).unwrap());
    world
}

fn kind<'w>(world: &'w mut World, name: &str) -> &'w mut Kind {
    world.service.kinds.iter_mut().find(|kind| kind.kind == name).unwrap()
}

/// The inputs of the calls of one operation that are on the tape.
fn inputs(world: &World, operation: &str) -> Vec<Value> {
    world.aws.tape.entries().into_iter().filter(|entry| entry.name == operation).map(|entry| entry.input).collect()
}

#[tokio::test(start_paused = true)]
async fn a_key_that_is_left_out_names_the_same_resource_as_its_default() {
    // The constant stands for AWS filling the zone in.
    let filled = "{operation: CreateNetwork, input: [[{member: zone}, {value: main}]]}";
    let world =
        with_grants(&GRANT.replace(r#"default: """#, "default: main").replace("{operation: CreateNetwork}", filled));
    world.meddle("theirs", json!({"name": "app", "zone": "other"}));
    let key = world.ready("Grant", "app", json!({"name": "app"})).await;
    for zone in [json!("main"), Value::Null] {
        world.edit(&key, json!({"zone": zone}));
        assert_eq!(world.settle(&key).await, Verdict::Ready, "{}", world.message(&key));
        assert_eq!(inputs(&world, "ListRoles")[0], json!({"zone": "main"}));
        assert_eq!(world.writes(), NONE);
    }
    world.edit(&key, json!({"zone": "other"}));
    assert_eq!(world.settle(&key).await, Verdict::Terminal);
    assert_says(&world.message(&key), "spec.zone cannot be changed");

    let rival = world.apply("Grant", "rival", json!({"name": "app", "zone": "main"}));
    assert_eq!(world.settle(&rival).await, Verdict::Terminal);
    assert_eq!((world.delete(&key).await, world.ids()), (Verdict::Released, vec!["theirs".into()]));
}

#[tokio::test(start_paused = true)]
async fn an_empty_key_is_left_out_of_calls_and_matches_only_what_lacks_it() {
    let world = with_grants(GRANT);
    world.meddle("in-a-zone", json!({"name": "app", "zone": "other"}));
    let key = world.apply("Grant", "app", json!({"name": "app"}));
    assert_eq!(world.settle(&key).await, Verdict::Ready, "{}", world.message(&key));
    assert_eq!(world.ids(), ["in-a-zone", "net-1"]);
    world.restore(&key);
    assert_eq!(world.settle(&key).await, Verdict::Ready, "{}", world.message(&key));
    world.edit(&key, json!({"zone": "other"}));
    assert_eq!(world.settle(&key).await, Verdict::Terminal);
    assert_eq!((world.delete(&key).await, world.ids()), (Verdict::Released, vec!["in-a-zone".into()]));
    for operation in ["CreateNetwork", "ListRoles", "DeleteNetwork"] {
        let sent = inputs(&world, operation);
        assert!(!sent.is_empty() && sent.iter().all(|input| input.get("zone").is_none()), "{operation}: {sent:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn an_optional_key_that_was_given_cannot_be_taken_away() {
    let world = with_grants(GRANT);
    world.meddle("in-no-zone", json!({"name": "app"}));
    let key = world.ready("Grant", "app", json!({"name": "app", "zone": "east"})).await;
    world.edit(&key, json!({"zone": null}));
    assert_eq!(world.settle(&key).await, Verdict::Terminal);
    assert_eq!((world.delete(&key).await, world.ids()), (Verdict::Released, vec!["in-no-zone".into()]));
}

#[tokio::test(start_paused = true)]
async fn a_resource_that_lacks_an_optional_key_is_listed_and_adopted() {
    let world = with_grants(GRANT);
    world.meddle("in-a-zone", json!({"name": "app", "zone": "other"}));
    world.meddle("in-no-zone", json!({"name": "app"}));
    let listed = world.reconciler("Grant").discover(&world.session, &Identity::new()).await.unwrap();
    let specs: Vec<_> = listed.into_iter().map(|found| found.spec).collect();
    assert_eq!(specs, [json!({"name": "app"}), json!({"name": "app", "zone": "other"})]);

    let annotations = json!({ADOPTION_POLICY: "adopt", ADOPTION_FIELDS: r#"{"name": "app"}"#});
    let key = world.apply_whole("Grant", "app", json!({"metadata": {"annotations": annotations}, "spec": {}}));
    assert_eq!(world.settle(&key).await, Verdict::Ready, "{}", world.message(&key));
    assert_eq!((world.delete(&key).await, world.ids()), (Verdict::Released, vec!["in-a-zone".into()]));
}

fn with_late_tags(name: &str) -> World {
    let mut world = World::new();
    kind(&mut world, name).tags.as_mut().unwrap().create = None;
    world
}

#[tokio::test(start_paused = true)]
async fn tags_that_follow_the_create_are_set_whichever_reply_is_lost() {
    for call in ["CreateRole", "Tag"] {
        for fault in [Fault::LoseReply, Fault::RestartAfter, Fault::RestartBefore, Fault::Deny] {
            let world = with_late_tags("Role");
            let key = world.apply("Role", "app", json!({"name": "app", "tags": {"team": "a"}}));
            world.reconcile_with(&key, fault, call).await;
            world.restart();
            assert_eq!(world.settle(&key).await, Verdict::Ready, "{fault:?} at {call}: {}", world.message(&key));
            let role = world.resource("app");
            assert_eq!((&role["serial"], &role["tags"]["team"]), (&json!(1), &json!("a")), "{fault:?} at {call}");
            assert!(role["tags"][OWNER_TAG].is_string(), "{fault:?} at {call}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_resource_that_is_not_yet_tagged_goes_with_its_object() {
    for (fault, call) in [(Fault::LoseReply, "CreateRole"), (Fault::RestartBefore, "Tag")] {
        let world = with_late_tags("Role");
        let key = world.apply("Role", "app", json!({"name": "app"}));
        world.reconcile_with(&key, fault, call).await;
        assert!(world.resource("app")["tags"].is_null());
        world.restart();
        assert_eq!((world.delete(&key).await, world.ids().len()), (Verdict::Released, 0), "{call}");
    }
}

#[tokio::test(start_paused = true)]
async fn late_tags_make_no_stranger_ours() {
    let world = with_late_tags("Role");
    world.meddle("app", json!({}));
    let key = world.apply("Role", "app", json!({"name": "app"}));
    assert_eq!(world.settle(&key).await, Verdict::Terminal);

    // Another cluster has taken the name while our create was in doubt.
    let key = world.apply("Role", "web", json!({"name": "web"}));
    world.reconcile_with(&key, Fault::Fail, "CreateRole").await;
    world.neighbour("west").ready("Role", "web", json!({"name": "web"})).await;
    assert_eq!(world.settle(&key).await, Verdict::Terminal);
    assert_eq!((world.delete(&key).await, world.writes().len()), (Verdict::Released, 0));
}

fn user(name: &str) -> Value {
    json!({"name": name, "password": {"name": "logins", "key": name}})
}

fn set_password(world: &World, name: &str, value: &str) {
    world.store.lock().secrets.insert(("logins".into(), name.into()), value.into());
}

#[tokio::test(start_paused = true)]
async fn secrets_inside_a_list_are_sent_when_one_changes_and_are_shown_nowhere() {
    let world = with_grants(GRANT);
    let held = |ann: &str| json!([{"name": "ann", "password": ann}, {"name": "bob", "password": "hush-b"}]);
    set_password(&world, "ann", "hush-a");
    let key = world.apply("Grant", "app", json!({"name": "app", "users": [user("ann"), user("bob")]}));
    assert_ne!(world.run_for(&key, 10).await, Verdict::Ready);
    assert_says(&world.message(&key), "no key bob");
    assert_eq!(world.writes(), NONE);

    set_password(&world, "bob", "hush-b");
    assert_eq!(world.settle(&key).await, Verdict::Ready);
    assert_eq!((world.writes(), &world.resource("net-1")["users"]), (vec!["CreateNetwork".into()], &held("hush-a")));

    set_password(&world, "ann", "hush-c");
    let plan = format!("{:?}", world.preview(&key).await);
    assert_says(&plan, "Modify");
    world.account().rejected.insert("Modify", "Invalid");
    world.reconcile(&key, Trigger::Change).await;
    let rejected = json!(world.object(&key));
    world.account().rejected.clear();
    assert_eq!(world.settle(&key).await, Verdict::Ready);
    assert_eq!((world.writes(), &world.resource("net-1")["users"]), (vec!["Modify".into()], &held("hush-c")));
    let shown = format!("{plan}{rejected}{}{}{}", json!(world.object(&key)), world.events(true), world.events(false));
    assert!(!shown.contains("hush"), "{shown}");

    world.edit(&key, json!({"users": [user("bob"), user("ann")]}));
    world.restart();
    assert_eq!((world.settle(&key).await, world.writes().len()), (Verdict::Ready, 0));
}

#[tokio::test(start_paused = true)]
async fn a_delete_takes_its_input_from_the_latest_spec() {
    for force in [json!(true), json!(false), Value::Null] {
        let world = with_grants(GRANT);
        let key = world.ready("Grant", "app", json!({"name": "app", "force": force != true})).await;
        world.edit(&key, json!({"force": force}));
        assert_eq!(world.delete(&key).await, Verdict::Released);
        assert_eq!(inputs(&world, "DeleteNetwork")[0]["forceDelete"], force);
        assert_eq!(world.writes(), ["DeleteNetwork"]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_delete_that_is_refused_takes_an_edit_of_its_input() {
    let world = with_grants(GRANT);
    let key = world.ready("Grant", "app", json!({"name": "app"})).await;
    world.account().rejected.insert("DeleteNetwork", "NotEmpty");
    assert_ne!(world.delete(&key).await, Verdict::Released);
    world.account().rejected.clear();
    world.edit(&key, json!({"force": true}));
    assert_eq!(world.settle(&key).await, Verdict::Released);
    assert_eq!(inputs(&world, "DeleteNetwork").pop().unwrap()["forceDelete"], true);
}

/// Nothing but its token finds a network again.
fn with_token() -> World {
    let mut world = with_late_tags("Network");
    kind(&mut world, "Network").searches.clear();
    world.service.operations.get_mut("CreateNetwork").unwrap().token = Some("nonce".into());
    world
}

#[tokio::test(start_paused = true)]
async fn a_create_in_doubt_is_repeated_with_its_token_and_no_other_create_has_that() {
    for fault in [Fault::LoseReply, Fault::RestartAfter, Fault::Fail] {
        let world = with_token();
        let key = world.apply("Network", "main", json!({"block": "10.0.0.0/16"}));
        world.reconcile_with(&key, fault, "CreateNetwork").await;
        world.restart();
        assert_eq!(world.run_for(&key, 5).await, Verdict::Ready, "{fault:?}: {}", world.message(&key));
        assert_eq!(world.ids(), ["net-1"], "{fault:?}");
        assert!(world.resource("net-1")["tags"][OWNER_TAG].is_string());

        let first = world.account().resources.remove("net-1").unwrap();
        assert_eq!(world.settle(&key).await, Verdict::Ready);
        assert_ne!(world.resource("net-2")["nonce"].as_str().unwrap(), first["nonce"]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_token_outlasts_any_wait() {
    let world = with_token();
    let key = world.apply("Network", "main", json!({"block": "10.0.0.0/16"}));
    world.reconcile_with(&key, Fault::RestartAfter, "CreateNetwork").await;
    world.store.lock().elapsed += std::time::Duration::from_secs(3600);
    assert_eq!((world.settle(&key).await, world.ids()), (Verdict::Ready, vec!["net-1".into()]));
}

#[tokio::test(start_paused = true)]
async fn a_token_has_the_length_that_its_call_takes_and_is_the_same_when_repeated() {
    for (length, parts) in [(None, &[32][..]), (Some(16), &[16]), (Some(36), &[8, 4, 4, 4, 12]), (Some(64), &[64])] {
        let mut world = with_token();
        world.service.operations.get_mut("CreateNetwork").unwrap().token_length = length;
        let key = world.apply("Network", "main", json!({}));
        world.reconcile_with(&key, Fault::LoseReply, "CreateNetwork").await;
        assert_eq!((world.settle(&key).await, world.ids()), (Verdict::Ready, vec!["net-1".into()]));
        let made = world.resource("net-1");
        assert_eq!(made["nonce"].as_str().unwrap().split('-').map(str::len).collect::<Vec<_>>(), parts);
    }
}

#[tokio::test(start_paused = true)]
async fn a_token_that_the_spec_gives_stays() {
    let mut world = with_token();
    world.service.operations.get_mut("CreateNetwork").unwrap().token = Some("note".into());
    world.ready("Network", "main", json!({"note": "mine"})).await;
    assert_eq!(world.resource("net-1")["note"], "mine");
}

#[tokio::test(start_paused = true)]
async fn what_only_a_token_could_find_is_not_let_go_in_silence() {
    let world = with_token();
    let key = world.apply("Network", "main", json!({"block": "10.0.0.0/16"}));
    world.reconcile_with(&key, Fault::LoseReply, "CreateNetwork").await;
    assert_eq!(world.delete(&key).await, Verdict::Released);
    assert_says(&world.events(true), "a resource may be left in AWS");
}
