use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::super::budget::{DEEPEST, LONGEST_KEY, MOST_VALUES};
use super::*;

fn read(text: &str) -> Result<Vec<Document>, Fault> {
    parse(text, &mut Budget::default())
}

fn values(text: &str) -> Value {
    read(text).unwrap().into_iter().map(|document| document.value).collect()
}

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let (_, fault) = read(text).map(drop).unwrap_err();
    assert!(fault.contains(cause), "{fault}");
}

#[test]
fn scalars_mean_what_they_mean_to_kubectl() {
    let text = "[no, 'no', !!str 1, 0644, 0x1F, 1_000, 0, -1, 1.0, 1.32, 089, 2012-10-17, 10.0.0.1, -inf, 0-1, ~]";
    let read =
        json!([false, "no", "1", 420, 31, 1000, 0, -1, 1, 1.32, 89, "2012-10-17", "10.0.0.1", "-inf", "0-1", null]);
    assert_eq!(values(text), json!([read]));
    assert_eq!(values("[yEs, 12e45678, !!int '7', !own 1]"), json!([["yEs", "12e45678", 7, "1"]]));
}

#[test]
fn binary_is_decoded() {
    let text = "- !!binary aGk=\n- !!binary |\n  aGVs\n  bG8=\n- !!binary /w==\n- !binary aGk=";
    assert_eq!(values(text), json!([["hi", "hello", "\u{fffd}", "aGk="]]));
    assert_eq!(read("a: 1\nb: !!binary '?'").unwrap_err(), (2, "!!binary takes base64".into()));
}

#[test]
fn a_byte_order_mark_may_follow_a_separator_and_stays_inside_text() {
    let text = "a: 1\n---\n\u{feff}b: 2\n--- # next\r\n\u{feff}# note\nc: \"x\u{feff}\"\n";
    assert_eq!(values(text), json!([{"a": 1}, {"b": 2}, {"c": "x\u{feff}"}]));
    assert_eq!(read(text).unwrap()[2].lines.of("c"), 6);
}

#[test]
fn anchors_merge_and_empty_documents_vanish() {
    let text = "---\n# nothing\n---\na: &base {p: 1, q: 1}\nb:\n  p: 0\n  <<: *base\n  q: 2\n---\n";
    assert_eq!(values(text), json!([{"a": {"p": 1, "q": 1}, "b": {"p": 1, "q": 2}}]));
}

#[test]
fn fields_keep_their_lines_in_yaml_and_in_a_json_stream() {
    let yaml = read("a: 1\r\n---\r\nspec:\r\n  rules:\r\n  - p: 1\r\n    q: 2\r\n  x: 1\r\n  x.y: 2\r\n").unwrap();
    assert_eq!(["spec.rules[0].q", "spec.missing", "spec.x.y", ""].map(|path| yaml[1].lines.of(path)), [6, 3, 8, 3]);
    let json = read("{\"a\": 1}\n{\n\t\"b\": [\n2\n]\n}").unwrap();
    assert_eq!((json.len(), ["", "b", "b[0]"].map(|path| json[1].lines.of(path))), (2, [2, 3, 4]));
}

#[test]
fn every_copy_counts_against_the_limits() {
    let levels: String =
        (1..30).map(|level| format!("k{level}: &a{level} [*a{0}, *a{0}, *a{0}]\n", level - 1)).collect();
    assert_refused(&format!("k0: &a0 x\n{levels}"), "limit of 1000000 keys and values");
    let aliases = "*a,".repeat(40_000);
    assert_refused(&format!("a: &a {{{}: 1}}\nb: [{aliases}]", "k".repeat(1000)), "limit of 32 MiB");
    assert_refused(&format!("a: &a {}\nb: [{aliases}]", "v".repeat(1000)), "limit of 32 MiB");
    let anchors: String = (0..60).map(|level| format!("&n{level} [")).collect();
    assert_refused(&format!("{anchors}{}{}", "1,".repeat(20_000), "]".repeat(60)), "limit of 1000000");
    assert_refused(&format!("a: &a {0}{1}\nb: {0}*a{1}", "[".repeat(60), "]".repeat(60)), "100 deep");
}

#[test]
fn yaml_and_json_have_the_same_limits_to_the_value() {
    for start in ["{\"a\": ", "{a: "] {
        let nested = |depth| format!("{start}{}1{}}}", "[".repeat(depth - 1), "]".repeat(depth - 1));
        assert!(read(&nested(DEEPEST)).is_ok());
        [DEEPEST + 1, 5000].iter().for_each(|depth| assert_refused(&nested(*depth), "100 deep"));
    }
    for (start, end) in [("{\"", "\": 1}"), ("? ", "\n: 1")] {
        assert!(read(&format!("{start}{}{end}", "k".repeat(LONGEST_KEY))).is_ok());
        assert_refused(&format!("{start}{}{end}", "k".repeat(LONGEST_KEY + 1)), "limit of 1024 bytes");
    }
    for text in ["{\"a\": [1]}", "{a: [1]}"] {
        let mut budget = Budget::default();
        (0..MOST_VALUES - 4).for_each(|_| budget.spend(0, 0).unwrap());
        assert!(parse(text, &mut budget).is_ok() && !budget.is_spent());
        assert!(parse(text, &mut budget).is_err() && budget.is_spent());
    }
}

const SAMPLES: [&str; 3] = [
    "apiVersion: iam.services.k8s.aws/v1alpha1\nkind: Role\nmetadata: &meta\n  name: app # note\n  annotations: \
     {services.k8s.aws/paused: 'true'}\nspec:\n  <<: [*meta, {path: /}]\n  maxSessionDuration: 0x1F\n  policy: |\n    \
     {\"a\": \"é\"}\n  tags:\n  - key: !!binary aGk=\n    value: \"a\\tb\"\n---\n? k\n: >-\n  folded\n...\n",
    "%YAML 1.1\n%TAG !e! tag:yaml.org,2002:\n---\nkind: List\nitems:\n- &a {n: -1.5e3, m: !e!int 010}\n- *a\n- [no, ~]\n",
    "{\"kind\": \"List\",\n\t\"items\": [{\"a\": \"\\ud83d\\ude00\", \"b\": [1, -2.5, null, true]}]}\n{\"kind\": \"Role\"}",
];
const STRAYS: [&str; 36] = [
    "",
    " ",
    "\n",
    "\r",
    "\t",
    "\0",
    "é",
    "\u{feff}",
    "\u{85}",
    "---\n",
    "...\n",
    "- ",
    "? ",
    ": ",
    ",",
    "[",
    "]",
    "{",
    "}",
    "\"",
    "'",
    "\\",
    "#",
    "|",
    ">9",
    "&a ",
    "*a ",
    "*meta ",
    "<<: ",
    "!!binary ",
    "!!int ",
    "!",
    "0x",
    "-",
    "1e999",
    "9223372036854775808",
];

/// A sample in which some stretches are replaced, by punctuation or by a stretch from elsewhere in it.
fn mangled() -> impl Strategy<Value = String> {
    let edit = (any::<Index>(), 0..6usize, select(&STRAYS[..]), prop::option::weighted(0.2, any::<Index>()));
    (select(&SAMPLES[..]), prop::collection::vec(edit, 0..5)).prop_map(|(sample, edits)| {
        let mut text: Vec<_> = sample.chars().collect();
        for (at, length, stray, from) in edits {
            let copied = from.map(|from| text.iter().skip(from.index(text.len())).take(30).copied().collect());
            let (at, new): (_, Vec<_>) = (at.index(text.len()), copied.unwrap_or_else(|| stray.chars().collect()));
            text.splice(at..text.len().min(at + length), new);
        }
        text.into_iter().collect()
    })
}

fn any_object() -> impl Strategy<Value = Value> {
    let text = || prop_oneof![".{0,6}", select(&STRAYS[..]).prop_map(String::from)];
    let scalar = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i32>().prop_map(Value::from),
        text().prop_map(Value::from)
    ];
    let object = move |inner| prop::collection::btree_map(text(), inner, 0..4).prop_map(Value::from_iter);
    let nested = scalar.prop_recursive(3, 12, 3, move |inner| {
        prop_oneof![prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from), object(inner)]
    });
    object(nested.boxed())
}

proptest! {
    // PROPTEST_CASES and PROPTEST_RNG_SEED override these.
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 500, ..ProptestConfig::default() })]

    #[test]
    fn mangled_manifests_are_read_or_refused_at_a_line_of_theirs(text in mangled(), path in "(spec|items|[.\\[\\]0é]){0,5}") {
        let lines = 1..=text.matches(['\n', '\r']).count() + 2;
        match read(&text) {
            Err((line, fault)) => prop_assert!(lines.contains(&line) && !fault.is_empty(), "{line}: {fault}"),
            Ok(documents) => {
                prop_assert!(documents.iter().all(|it| lines.contains(&it.lines.of(&path))));
                let json = serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<Vec<Value>, _>>();
                if let Some(json) = json.ok().filter(|json| !json.is_empty() && json.iter().all(Value::is_object)) {
                    prop_assert_eq!(Vec::from_iter(documents.into_iter().map(|it| it.value)), json);
                }
            }
        }
    }

    #[test]
    fn what_is_written_as_json_or_yaml_is_read_back(object in any_object()) {
        let mut options = serde_saphyr::SerializerOptions::default();
        options.quote_all = true;
        for text in [format!("{object:#}"), serde_saphyr::to_string_with_options(&object, options).unwrap()] {
            prop_assert_eq!(values(&text), json!([object]), "{}", text);
        }
    }
}
