//! Tags: the user's, the defaults, the owner's, and those that belong to others.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tack_api::description::Tags;
use tack_api::names::{OWNER_TAG, OWNER_TAG_WITHOUT_SLASH};

use crate::interface::object::Object;
use crate::values::text::{digest, items, plain};
use crate::{Reconciler, Settings};

pub(crate) type TagMap = BTreeMap<String, String>;

/// Both spellings of the owner tag. Where a resource has both, it is moving to the first.
pub(crate) const OWNER_KEYS: [&str; 2] = [OWNER_TAG_WITHOUT_SLASH, OWNER_TAG];
/// EC2's filters take one character less than a tag's value does.
const LONGEST_OWNER: usize = 255;

/// Tags from a map, or from a list of pairs. A tag without a value has the empty one; one without a key is skipped.
pub(crate) fn read(tags: &Value) -> TagMap {
    let text = |value: &Value| if value.is_null() { String::new() } else { plain(value).into_owned() };
    let mut all: TagMap = match tags {
        Value::Object(entries) => entries.iter().map(|(key, value)| (key.clone(), text(value))).collect(),
        _ => {
            let part = |pair: &Value, names: [&str; 2]| names.iter().find_map(|name| pair.get(name)).map(text);
            let pair = |pair| (part(pair, ["key", "tagKey"]), part(pair, ["value", "tagValue"]));
            items(tags)
                .iter()
                .map(pair)
                .map(|(key, value)| (key.unwrap_or_default(), value.unwrap_or_default()))
                .collect()
        }
    };
    all.remove("");
    all
}

/// Tags in the form that the kind takes.
pub(crate) fn written<'t>(form: &Tags, tags: impl IntoIterator<Item = (&'t String, &'t String)>) -> Value {
    let tags = tags.into_iter();
    match &form.pair {
        Some((key_name, value_name)) => tags.map(|(key, value)| json!({key_name: key, value_name: value})).collect(),
        None => tags.map(|(key, value)| (key.clone(), value.clone())).collect(),
    }
}

/// The owner tag's value, format 1: `v1/<cluster ID>/<namespace>/<kind>/<name>`, with a hashed tail if too long.
pub(crate) fn owner(cluster_id: &str, kind: &str, object: &Object) -> String {
    let whole = format!("v1/{cluster_id}/{}/{kind}/{}", object.metadata.namespace, object.metadata.name);
    if whole.chars().count() <= LONGEST_OWNER {
        return whole;
    }
    let tail = digest(&whole);
    let head: String = whole.chars().take(LONGEST_OWNER - tail.len() - 1).collect();
    format!("{head}@{tail}")
}

/// One of Tack's own keys, as the kind takes it.
pub(crate) fn own_key(form: &Tags, key: &str) -> String {
    if form.no_slash { key.replace('/', ":") } else { key.into() }
}

/// The default tags for `object`, with their tokens expanded.
pub(crate) fn defaults(reconciler: Reconciler<'_>, object: &Object) -> TagMap {
    let label = |name: &str| object.metadata.labels.get(name).map_or("", String::as_str);
    let tokens = [
        ("%CONTROLLER_SERVICE%", reconciler.service.name.as_str()),
        ("%CONTROLLER_VERSION%", &reconciler.settings.version),
        ("%K8S_NAMESPACE%", &object.metadata.namespace),
        ("%K8S_RESOURCE_NAME%", &object.metadata.name),
        ("%K8S_RESOURCE_KIND%", &reconciler.kind.kind),
        ("%MANAGED_BY%", label("app.kubernetes.io/managed-by")),
        ("%KRO_VERSION%", label("kro.run/kro-version")),
    ];
    let expand =
        |value: &str| tokens.iter().fold(value.trim().to_owned(), |value, (token, text)| value.replace(token, text));
    let expanded = reconciler.settings.resource_tags.iter().map(|(key, value)| (key.trim().to_owned(), expand(value)));
    expanded.filter(|(key, value)| !key.is_empty() && !value.is_empty()).collect()
}

pub(crate) fn belongs_to_aws(key: &str) -> bool {
    key.starts_with("aws:")
}

/// Whether a tag that the spec lacks is left where it is.
pub(crate) fn is_ignored(settings: &Settings, key: &str) -> bool {
    belongs_to_aws(key)
        || settings.ignore_tag_prefixes.iter().any(|prefix| !prefix.is_empty() && key.starts_with(prefix))
}

/// The tags that belong in a spec that is written from AWS.
pub(crate) fn users_own(form: &Tags, settings: &Settings, tags: &TagMap) -> TagMap {
    let ours = settings.resource_tags.iter().map(|(key, _)| key.trim()).chain([OWNER_TAG]);
    let ours: Vec<_> = ours.map(|key| own_key(form, key)).collect();
    let own = tags.iter().filter(|(key, _)| !ours.contains(&own_key(form, key)) && !is_ignored(settings, key));
    own.map(|(key, value)| (key.clone(), value.clone())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(name: &str) -> Object {
        let mut object = Object::default();
        (object.metadata.namespace, object.metadata.name) = ("team".into(), name.into());
        object
    }

    #[test]
    fn the_stored_owner_tag_keeps_its_format() {
        assert_eq!(owner("prod", "VPC", &named("main")), "v1/prod/team/VPC/main");
    }

    #[test]
    fn long_names_that_differ_only_at_the_end_get_different_owners() {
        let [first, second] = ["a", "b"].map(|end| owner("prod", "VPC", &named(&("x".repeat(252) + end))));
        assert_eq!((first.len(), second.len()), (LONGEST_OWNER, LONGEST_OWNER));
        assert_ne!(first, second);
    }

    #[test]
    fn a_tag_without_a_value_is_empty_and_one_without_a_key_is_skipped() {
        let tags = read(&json!([{"key": "team"}, {"value": "stray"}, {"tagKey": "a", "tagValue": "b"}]));
        assert_eq!(tags, TagMap::from([("team".into(), String::new()), ("a".into(), "b".into())]));
    }
}
