//! Seeded property tests of the two annotations that are parsed as JSON. Users can write both.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tack_api::names::annotation::{ADOPTION_FIELDS, ADOPTION_POLICY, STATE};
use tack_engine::Verdict;

use crate::world::World;

/// Every key of each version, for the role `app`.
const STATES: [&str; 2] = [
    r#"{"version":2,"object":"Role/default/app","cluster":"east","account":"123456789012","region":"us-west-2","identity":{"name":"app"},"uniqueID":"1","intent":{"at":5,"token":"t","identity":{"name":"app"},"answered":true},"createdAt":7,"applied":{"fields":["description"],"tags":["team"],"members":{"rules":["0a1b2c3d"]},"autoscaled":{"size":"12"},"unrecorded":true},"starting":["rules"],"digests":{"name":"ab"},"spellings":{"policy":{"learned":{"ours":"67","theirs":"89"}}},"pending":{"id":"u","operation":"Modify","difference":"cd","retry":true},"held":[{"difference":"ef","spec":"01","message":"failed"}],"firstContact":{"adopted":{"rules":{"spec":"23","members":["4e5f6a7b"]}}},"quotas":{"rules":{"spec":"45","room":{"returning":{"before":["a"],"retry":true,"cause":"full","until":9}}}},"deaths":{"count":2,"wait":[8,"01"]},"lost":false,"tookOwnership":false}"#,
    r#"{"version":1,"object":"Role/default/app","cluster":"east","account":"123456789012","region":"us-west-2","identity":{"name":"gone"},"intent":{"at":5,"token":"t"},"createdAt":7,"applied":["description"],"digests":{"name":"ab"},"held":[{"difference":"ef","generation":1,"message":"failed"}],"inherited":3}"#,
];

/// The pointer of every value inside.
fn places(value: &Value, at: &str) -> Vec<String> {
    let items = value.as_array().into_iter().flatten().enumerate().map(|(index, item)| (index.to_string(), item));
    let members = value.as_object().into_iter().flatten().map(|(key, member)| (key.clone(), member));
    let inner = items.chain(members).flat_map(|(step, inner)| places(inner, &format!("{at}/{step}")));
    inner.chain([at.to_owned()]).collect()
}

/// A sample with odd values in some places, and at times with a stretch of its text cut out.
fn mangled(samples: &'static [&'static str]) -> impl Strategy<Value = String> {
    let numbers = [0, 1, u64::from(u32::MAX), i64::MAX.unsigned_abs(), u64::MAX].map(Value::from);
    let texts = ["", "stranger", "gone", "a..b.", "é\u{0}", "(known after apply)"].map(Value::from);
    let others = [json!(null), json!(true), json!(-1), json!(1.5), json!([]), json!({}), json!([{}]), json!({"": ""})];
    let edit = (any::<Index>(), select([&numbers[..], &texts, &others].concat()));
    let cut = prop::option::weighted(0.1, (any::<Index>(), 0..9usize));
    (select(samples), prop::collection::vec(edit, 0..4), cut).prop_map(|(sample, edits, cut)| {
        let mut value: Value = serde_json::from_str(sample).unwrap();
        for (place, odd) in edits {
            let place = place.get(&places(&value, "")).clone();
            *value.pointer_mut(&place).unwrap() = odd;
        }
        let text: Vec<_> = value.to_string().chars().collect();
        let cut = cut.map_or(0..0, |(start, length)| start.index(text.len())..start.index(text.len()) + length);
        text.iter().enumerate().filter(|(at, _)| !cut.contains(at)).map(|(_, character)| character).collect()
    })
}

/// The object is Ready or says why not, and neither that nor its deletion touches another owner's resource.
fn check(annotations: Value, has_resource: bool) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
    runtime.block_on(async {
        let (world, spec) = (World::new(), json!({"name": "app", "description": "ours", "rules": ["a"]}));
        if has_resource {
            world.ready("Role", "app", spec.clone()).await;
        }
        world.meddle("stranger", json!({"tags": {"services.k8s.aws/owner": "v1/west/default/Role/other"}}));
        let (before, key) = (
            world.resource("stranger"),
            world.apply_whole("Role", "app", json!({"metadata": {"annotations": annotations}, "spec": spec})),
        );
        if world.run_for(&key, 40).await == Verdict::Ready {
            assert_eq!(world.resource("app")["description"], "ours");
        } else {
            assert!(!world.message(&key).is_empty());
        }
        world.store.lock().delete(&key);
        world.run_for(&key, 40).await;
        assert_eq!(world.resource("stranger"), before);
    });
}

proptest! {
    // PROPTEST_CASES and PROPTEST_RNG_SEED override these.
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 500, ..ProptestConfig::default() })]

    #[test]
    fn any_state_is_used_or_refused_and_harms_no_stranger(state in mangled(&STATES), has_resource: bool) {
        check(json!({STATE: state}), has_resource);
    }

    #[test]
    fn any_adoption_fields_are_used_or_refused_and_harm_no_stranger(
        fields in mangled(&[r#"{"name":"app"}"#, r#"{"name":"stranger","other":"x"}"#]),
        policy in select(&["adopt", "adopt-or-create"][..]),
        has_resource: bool,
    ) {
        check(json!({ADOPTION_POLICY: policy, ADOPTION_FIELDS: fields}), has_resource);
    }
}
