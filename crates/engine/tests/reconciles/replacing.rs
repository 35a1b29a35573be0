//! `kubectl replace` keeps only the status, and a restore only the annotations.

use serde_json::json;
use tack_api::names::annotation::{ADOPTION_FIELDS, ADOPTION_POLICY};
use tack_engine::{Memory, Object, Trigger, Verdict};

use crate::tape::{Fault, Point};
use crate::world::{NONE, World, assert_says};

#[tokio::test(start_paused = true)]
async fn a_rename_by_replace_makes_no_second_resource_wherever_the_create_has_got_to() {
    for (fault, call, restarts) in [(Fault::LoseReply, "CreateRole", true), (Fault::Fail, "status", false)] {
        let world = World::new();
        let key = world.apply("Role", "app", json!({"name": "app"}));
        world.reconcile_with(&key, fault, call).await;
        world.replace(&key, json!({"spec": {"name": "renamed"}}));
        if restarts {
            world.restart();
        }
        assert_eq!(world.settle(&key).await, Verdict::Terminal, "{call}");
        assert_eq!(world.ids(), ["app"], "{call}");
        assert_eq!((world.delete(&key).await, world.ids().len()), (Verdict::Released, 0), "{call}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_replace_gets_its_finalizer_back_even_if_its_annotations_are_refused() {
    let world = World::new();
    let key = world.ready("Role", "app", json!({"name": "app"})).await;
    let annotations = json!({"services.k8s.aws/paused": "perhaps"});
    world.replace(&key, json!({"metadata": {"annotations": annotations}, "spec": {"name": "app"}}));
    assert_eq!(world.settle(&key).await, Verdict::Terminal);
    assert_eq!(world.object(&key).metadata.finalizers.len(), 1);
}

#[tokio::test(start_paused = true)]
async fn an_object_that_went_is_an_orphan_only_if_a_replace_had_taken_its_finalizer() {
    let world = World::new();
    let key = world.ready("Role", "app", json!({"name": "app"})).await;
    let (reconciler, mut memory) = (world.reconciler("Role"), Memory::default());
    let mut abandoned = world.object(&key);
    abandoned.metadata.finalizers.clear();
    for last in [world.object(&key), abandoned] {
        assert_eq!(reconciler.orphan_of_replace(last, &memory), None);
    }
    world.replace(&key, json!({"spec": {"name": "app"}}));
    let last = world.store.lock().objects.remove(&key).unwrap();
    let orphan = reconciler.orphan_of_replace(last, &memory).unwrap();
    assert_eq!(reconciler.clean_up(&world.view(&key), orphan, &mut memory).await.verdict, Verdict::Released);
    assert_eq!(world.ids(), NONE);
}

#[tokio::test(start_paused = true)]
async fn a_restored_object_of_another_cluster_goes_and_leaves_its_resource() {
    let home = World::new();
    let key = home.ready("Role", "app", json!({"name": "app"})).await;
    let away = home.neighbour("west");
    away.apply_whole("Role", "app", json!(Object { status: json!(null), ..home.object(&key) }));
    assert_eq!(away.reconcile(&key, Trigger::Change).await.unwrap().verdict, Verdict::Terminal);
    assert_eq!(away.delete(&key).await, Verdict::Released);
    assert_says(&away.events(true), r#"app is left as it is, because it belongs to cluster "east""#);
    assert_eq!(away.writes(), NONE);
}

#[tokio::test(start_paused = true)]
async fn a_field_whose_record_lost_its_reply_is_still_cleared_after_a_replace() {
    let world = World::new();
    let key = world.ready("Role", "app", json!({"name": "app"})).await;
    world.edit(&key, json!({"rules": ["a"]}));
    world.reconcile_with(&key, Fault::LoseReply, "patch").await;
    let stale_status = world.object(&key).status;
    world.aws.tape.rewind(Some(Point { at: 3, fault: Fault::Fail, missed: None }));
    world.reconcile(&key, Trigger::Wake).await;
    assert_eq!((world.resource("app")["rules"].clone(), world.object(&key).status), (json!(["a"]), stale_status));
    world.replace(&key, json!({"spec": {"name": "app"}}));
    assert_eq!((world.settle(&key).await, world.resource("app")["rules"].clone()), (Verdict::Ready, json!([])));
}

#[tokio::test(start_paused = true)]
async fn a_replace_of_an_object_whose_spec_was_adopted_adopts_it_again_and_clears_nothing() {
    let world = World::new();
    world.meddle("app", json!({"rules": ["theirs"]}));
    let annotations = json!({ADOPTION_POLICY: "adopt", ADOPTION_FIELDS: r#"{"name": "app"}"#});
    let manifest = json!({"metadata": {"annotations": annotations}, "spec": {"name": "app"}});
    let key = world.apply_whole("Role", "app", manifest.clone());
    assert_eq!(world.settle(&key).await, Verdict::Ready);
    let (adopted, _) = (world.object(&key).spec, world.writes());
    world.replace(&key, manifest);
    assert_eq!(world.settle(&key).await, Verdict::Ready);
    assert_eq!((world.object(&key).spec, world.writes()), (adopted, Vec::new()));
}
