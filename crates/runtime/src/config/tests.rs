use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tack_api::description::{Listing, Match, Read, Source};

use super::*;
use crate::commands::Cli;

/// A service whose Role reads in bulk and whose Policy does not.
pub fn service() -> Service {
    let kind = |name: &str, bulk| Kind { kind: name.into(), bulk, ..Kind::default() };
    let kinds = vec![kind("Role", vec![Listing::default()]), kind("Policy", Vec::new())];
    Service {
        name: "iam".into(),
        group: "iam.services.k8s.aws".into(),
        kinds,
        ack_only_kinds: vec!["Lacking".into()],
        ..Service::default()
    }
}

pub fn config(words: &[&str]) -> Result<Config, String> {
    let line = ["controller", "--aws-region=us-west-2"].iter().chain(words).map(Into::into);
    let cli = Cli::read(&service(), "1.0.0", line).map_err(|error| error.to_string())?;
    Config::new(&cli.flags, &service(), "1.0.0").map_err(|error| error.to_string())
}

#[test]
fn empty_values_mean_the_defaults() {
    let flags = [
        "--aws-endpoint-url",
        "--watch-namespace",
        "--watch-selectors",
        "--reconcile-resources",
        "--feature-gates",
        "--deletion-policy",
        "--leader-election-namespace",
        "--reconcile-resource-resync-seconds",
        "--http-client-timeout",
        "--cluster-id",
    ];
    let mut words: Vec<_> = flags.iter().flat_map(|flag| [*flag, ""]).collect();
    words.push("--enable-carm=");
    assert_eq!(format!("{:?}", config(&words).unwrap()), format!("{:?}", config(&[]).unwrap()));
}

#[test]
fn a_switch_stands_bare_or_takes_an_equals_sign() {
    let parsed = config(&["--enable-leader-election", "--enable-carm=false", "--log-level", "debug"]).unwrap();
    assert!(parsed.leader_election && !parsed.accounts.role_maps);
    assert_eq!(parsed.log_level, Level::DEBUG);
}

#[test]
fn every_bad_value_names_its_flag() {
    for (flag, value) in [
        ("--aws-region", "evil.example/x"),
        ("--aws-endpoint-url", "http://127.0.0.1:1"),
        ("--aws-identity-endpoint-url", "nonsense"),
        ("--cluster-id", "a/b"),
        ("--deletion-policy", "keep"),
        ("--feature-gates", "NoSuchGate=true"),
        ("--feature-gates", "IAMRoleSelector=true"),
        ("--healthz-addr", "8081"),
        ("--http-client-timeout", "soon"),
        ("--late-init", "never"),
        ("--reconcile-default-max-concurrent-syncs", "0"),
        ("--reconcile-default-resync-seconds", "-1"),
        ("--reconcile-resource-resync-seconds", "role=5"),
        ("--reconcile-resources", "Role,Role"),
        ("--resource-tags", "a=b=c"),
        ("--watch-namespace", "a,,b"),
        ("--watch-selectors", "shard in ("),
    ] {
        let error = config(&[flag, value]).unwrap_err();
        assert!(error.starts_with(flag), "{flag} {value}: {error}");
    }
}

#[test]
fn a_kind_that_only_ack_has_is_taken_and_serves_nothing() {
    let (parsed, service) = (config(&["--reconcile-resources=Lacking"]).unwrap(), service());
    assert_eq!(Vec::from_iter(parsed.ack_only_kinds(&service)), ["Lacking"]);
    assert!(!service.kinds.iter().any(|kind| parsed.shard.serves(kind)));
    assert!(config(&["--reconcile-resource-resync-seconds=Lacking=5"]).is_ok());
    assert!(config(&["--reconcile-resources=Roles"]).is_err());
}

#[test]
fn resync_follows_the_kind_then_the_flag_then_ten_minutes() {
    let periods =
        |words| service().kinds.iter().map(|kind| config(words).unwrap().resync(kind).as_secs()).collect::<Vec<_>>();
    assert_eq!(periods(&[]), [600, 600]);
    assert_eq!(periods(&["--reconcile-default-resync-seconds=0"]), [600, 600]);
    assert_eq!(
        periods(&["--reconcile-default-resync-seconds=7", "--reconcile-resource-resync-seconds=Policy=9"]),
        [7, 9]
    );
}

#[test]
fn concurrency_follows_the_kind_then_the_flag_then_how_reads_are_made() {
    let by_filter = Match { filter: Some("id".into()), is: Source::Id("id".into()), ..Match::default() };
    let mut kinds = service().kinds;
    kinds[1].read = Read { matches: vec![by_filter], ..Read::default() };
    let slots = |words| kinds.iter().map(|kind| config(words).unwrap().concurrency(kind)).collect::<Vec<_>>();
    assert_eq!(slots(&[]), [32, 64]);
    assert_eq!(
        slots(&["--reconcile-default-max-concurrent-syncs=7", "--reconcile-resource-max-concurrent-syncs=Role=9"]),
        [9, 7]
    );
}

#[test]
fn resource_tags_add_up_and_replace_the_defaults() {
    let tags = |words| config(words).unwrap().settings.resource_tags;
    assert_eq!(
        tags(&["--resource-tags= a = 1 ,=x", "--resource-tags=b=2"]),
        [("a".into(), "1".into()), ("b".into(), "2".into())]
    );
    assert_eq!(tags(&["--resource-tags="]), []);
}

#[test]
fn label_selectors_follow_the_api_servers_grammar() {
    for good in ["a", "!a", "a=", "a==b", "example.com/a != b", "shard in (a, b),!retired", "a notin (b)", "n>1"] {
        assert!(values::label_selector(good).is_ok(), "{good}");
    }
    for bad in ["a,", "=b", "a b", "a in b", "a in (b", "a=b=c", "!a=b", "a/b/c", "-a", "n>x"] {
        assert!(values::label_selector(bad).is_err(), "{bad}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_duration_is_parsed_or_refused_by_name(text in "[-+0-9.hmsuµné]{0,40}|(9{1,20}(\\.9{0,9})?[hms]){1,5}") {
        if let Err(error) = values::go_duration(&text) {
            prop_assert!(error.0.contains("not a duration"));
        }
    }

    #[test]
    fn an_accepted_selector_has_balanced_parentheses(text in "(a|é| |,|!|=|in|\\(|\\)|/){0,10}") {
        if values::label_selector(&text).is_ok() {
            prop_assert_eq!(text.matches('(').count(), text.matches(')').count());
        }
    }
}
