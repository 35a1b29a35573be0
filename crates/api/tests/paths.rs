//! Dotted paths, on any text and any value.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tack_api::description::Path;

/// Paths as hints and annotations have them, with stray dots, indexes and wide characters.
fn any_path() -> impl Strategy<Value = Path> {
    let piece = prop::sample::select(&["spec", "tags", "tagsAll", "0", "é", "[1]", " ", ""][..]);
    prop::collection::vec(piece, 0..5).prop_map(|pieces| Path::new(pieces.join(".")))
}

fn any_value() -> impl Strategy<Value = Value> {
    prop::sample::select(vec![json!(null), json!(1), json!("a")]).prop_recursive(4, 16, 3, |inner| {
        let key = prop::sample::select(&["spec", "tags", "0", "é", ""][..]);
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            prop::collection::vec((key, inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

fn segments(path: &Path) -> Vec<&str> {
    path.segments().collect()
}

proptest! {
    // PROPTEST_CASES and PROPTEST_RNG_SEED override these.
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 1000, ..ProptestConfig::default() })]

    #[test]
    fn splitting_and_joining_agree(path in any_path(), rest in any_path()) {
        let (rebuilt, joined) = (path.parent().join(path.name()), path.join(rest.as_str()));
        prop_assert_eq!(segments(&rebuilt), segments(&path));
        prop_assert_eq!(segments(&joined), [segments(&path), segments(&rest)].concat());
        prop_assert_eq!(joined.below(&path), Some(rest.clone()));
        if let Some(below) = path.below(&rest) {
            prop_assert_eq!([segments(&rest), segments(&below)].concat(), segments(&path));
        }
    }

    #[test]
    fn what_is_set_is_found(path in any_path(), mut root in any_value()) {
        path.set(&mut root, json!("set"));
        let read = Path::new(path.segments().filter(|segment| *segment != "0").collect::<Vec<_>>().join("."));
        prop_assert!(read.texts(&root).any(|text| text == "set"), "{root}");
    }

    #[test]
    fn every_way_of_reading_reaches_the_same_values(path in any_path(), mut root in any_value()) {
        let objects = path.all(&root).iter().filter(|found| found.value.is_object()).count();
        let mut visits = 0;
        path.each_object(&mut root, &mut |_| visits += 1);
        prop_assert_eq!(visits, objects);
        let read = path.get(&root).cloned();
        prop_assert_eq!(path.take(&mut root).filter(|taken| !taken.is_null()), read);
        prop_assert_eq!(path.get(&root), None);
    }
}
