use serde_json::{Value, json};
use tack_engine::{Absence, Object};

use super::mapping::{ACCOUNT_MAP, ListState, Mapping, Namespace, TEAM_MAP, Texts};
use super::selector::Selector;
use super::*;
use crate::config::tests::{config, service};

const ROLE: &str = "arn:aws:iam::111122223333:role/a";
const OTHER_ROLE: &str = "arn:aws:iam::444455556666:role/b";
const SELECTORS: [&str; 2] = ["--enable-carm=false", "--feature-gates=IAMRoleSelector=true"];

fn texts(prefix: &str, pairs: &[(&str, &str)]) -> Texts {
    pairs.iter().map(|(key, value)| (format!("{prefix}{key}"), (*value).into())).collect()
}

/// A fully known cluster whose namespace `web` has these annotations.
fn cluster(flags: &[&str], annotations: &[(&str, &str)]) -> Mapping {
    let mut mapping = Mapping::new(Box::leak(Box::new(service())), Box::leak(Box::new(config(flags).unwrap())));
    let mut annotations = texts("services.k8s.aws/", annotations);
    if let Some(policy) = annotations.remove("services.k8s.aws/deletion-policy") {
        annotations.insert("iam.services.k8s.aws/deletion-policy".into(), policy);
    }
    mapping.namespaces.items.insert("web".into(), Namespace { annotations, labels: texts("", &[("tier", "prod")]) });
    mapping
        .account_map
        .items
        .insert(ACCOUNT_MAP.into(), texts("", &[("1", ROLE), ("iam.1", OTHER_ROLE), ("2", ""), ("3", "junk")]));
    mapping.team_map.items.insert(TEAM_MAP.into(), texts("", &[("blue", OTHER_ROLE)]));
    for listing in [
        &mut mapping.namespaces.listing,
        &mut mapping.account_map.listing,
        &mut mapping.team_map.listing,
        &mut mapping.selectors.listing,
    ] {
        *listing = ListState::Complete;
    }
    mapping
}

fn object(annotations: &[(&str, &str)]) -> Metadata {
    Metadata { namespace: "web".into(), annotations: texts("services.k8s.aws/", annotations), ..Metadata::default() }
}

fn role(mapping: &Mapping) -> Result<Option<String>, Unplaced> {
    mapping.choose("Role", &object(&[]), None).map(|choice| match choice.role {
        Role::Selected((role, _)) => Some(role.arn),
        _ => None,
    })
}

fn selector(spec: Value) -> Result<Selector, crate::config::values::BadValue> {
    Selector::parse(&Object { spec, ..Object::default() })
}

#[test]
fn the_region_comes_from_the_object_then_the_namespace_then_the_flag() {
    let region = |of_namespace, of_object| {
        let choice =
            cluster(&[], &[("default-region", of_namespace)]).choose("Role", &object(&[("region", of_object)]), None);
        choice.map(|choice| choice.region)
    };
    assert_eq!(region("eu-west-1", "us-east-2").unwrap(), "us-east-2");
    assert_eq!(region("eu-west-1", "").unwrap(), "eu-west-1");
    assert_eq!(region("", "").unwrap(), "us-west-2");
    assert!(matches!(region("", "a.example/"), Err(Unplaced::Refused(why)) if why.contains("services.k8s.aws/region")));
}

#[test]
fn gates_let_a_team_or_a_service_entry_beat_the_account() {
    let with = |gates| {
        role(&cluster(&["--feature-gates", gates], &[("owner-account-id", "1"), ("team-id", "blue")])).unwrap().unwrap()
    };
    assert_eq!([with(""), with("TeamLevelCARM=true"), with("ServiceLevelCARM=true")], [ROLE, OTHER_ROLE, OTHER_ROLE]);
}

#[test]
fn a_failed_lookup_never_gives_the_controllers_own_role() {
    for (account, cause) in [("9", "key not found"), ("2", "role value is empty"), ("3", "not a role's ARN")] {
        let chosen = role(&cluster(&[], &[("owner-account-id", account)]));
        assert!(matches!(&chosen, Err(Unplaced::RoleUnavailable(why)) if why.contains(cause)), "{chosen:?}");
    }
}

#[test]
fn nothing_is_chosen_from_what_is_not_known() {
    let mut unseen = cluster(&[], &[]);
    unseen.namespaces.items.clear();
    let mut unread_map = cluster(&[], &[("owner-account-id", "1")]);
    unread_map.account_map.listing = ListState::Awaited;
    let mut denied = cluster(&SELECTORS, &[]);
    denied.selectors.listing = ListState::Failed(Absence::Forbidden);
    assert!(unseen.deletion_policy("web").is_err());
    for mapping in [unseen, unread_map, denied] {
        assert!(matches!(role(&mapping), Err(Unplaced::RoleUnavailable(_))));
    }
}

#[test]
fn the_account_in_status_is_the_last_resort() {
    let chosen = |annotations| cluster(&[], annotations).choose("Role", &object(&[]), Some("1")).unwrap().role;
    assert!(matches!(chosen(&[]), Role::OfAccount { mapped: Ok((role, _)), .. } if role.arn == ROLE));
    assert!(matches!(chosen(&[("owner-account-id", "iam.1")]), Role::Selected((role, _)) if role.arn == OTHER_ROLE));
}

#[test]
fn where_ack_ignores_a_namespace_only_its_retain_counts() {
    for flag in ["--watch-namespace=web", "--enable-carm=false"] {
        assert_eq!(role(&cluster(&[flag], &[("owner-account-id", "1")])), Ok(None));
        let policy = |value| cluster(&[flag], &[("deletion-policy", value)]).deletion_policy("web").unwrap();
        assert_eq!((policy("retain"), policy("delete")), (Some("retain".into()), None));
    }
}

#[test]
fn a_namespaces_endpoint_obeys_the_https_rule() {
    let endpoint = |flags| cluster(flags, &[("endpoint-url", "http://127.0.0.1:1")]).choose("Role", &object(&[]), None);
    assert!(matches!(endpoint(&[]), Err(Unplaced::Refused(_))));
    assert_eq!(endpoint(&["--allow-unsafe-aws-endpoint-urls"]).unwrap().endpoint.unwrap(), "http://127.0.0.1:1");
}

#[test]
fn exactly_one_selector_may_match() {
    let mut mapping = cluster(&SELECTORS, &[]);
    let mut add = |name: &str, spec| {
        mapping.selectors.items.insert(name.into(), selector(spec).unwrap());
        role(&mapping)
    };
    assert_eq!(add("kind", json!({"arn": OTHER_ROLE, "resourceTypeSelector": [{"kind": "Policy"}]})), Ok(None));
    assert_eq!(
        add("label", json!({"arn": OTHER_ROLE, "resourceLabelSelector": {"matchLabels": {"a": "b"}}})),
        Ok(None)
    );
    assert_eq!(add("name", json!({"arn": OTHER_ROLE, "namespaceSelector": {"names": ["db"]}})), Ok(None));
    let prod = json!({"names": [], "labelSelector": {"matchLabels": {"tier": "prod"}}});
    assert_eq!(add("prod", json!({"arn": ROLE, "namespaceSelector": prod})), Ok(Some(ROLE.into())));
    let refusal = Unplaced::Refused("multiple (2) matching IAMRoleSelectors found: all, prod".into());
    assert_eq!(add("all", json!({"arn": ROLE})), Err(refusal));
}

#[test]
fn a_malformed_selector_is_refused() {
    assert!(selector(json!({"arn": "junk"})).is_err());
    assert!(selector(json!({"arn": ROLE, "namespaceSelector": {"names": ["a", "a"]}})).is_err());
    assert!(
        selector(json!({"arn": ROLE, "resourceTypeSelector": [{"group": "", "version": "", "kind": ""}]})).is_err()
    );
}
