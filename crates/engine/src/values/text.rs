//! Small operations on text and JSON that several modules share.

use std::borrow::Cow;
use std::fmt::Write;

use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

/// Whether `text` fits `pattern`, in which `*` stands for any text. Case is ignored.
pub(crate) fn fits(pattern: &str, text: &str) -> bool {
    if !pattern.contains('*') {
        return pattern.eq_ignore_ascii_case(text);
    }
    let (pattern, text) = (pattern.to_ascii_lowercase(), text.to_ascii_lowercase());
    let mut parts = pattern.split('*');
    let (first, last) = (parts.next().unwrap_or_default(), parts.next_back().unwrap_or_default());
    let middle = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    middle.and_then(|middle| parts.try_fold(middle, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}

/// A string, or the empty one for any other value.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A string as it is, anything else as JSON.
pub(crate) fn plain(value: &Value) -> Cow<'_, str> {
    value.as_str().map_or_else(|| value.to_string().into(), Cow::Borrowed)
}

/// `text`, cut to at most `limit` characters.
pub(crate) fn shortened(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A value as a message shows it.
pub(crate) fn shown(value: &Value) -> String {
    shown_up_to(value, 160)
}

/// The password goes before the text is cut, which could leave it without the `@` that it is known by.
pub(crate) fn shown_up_to(value: &Value, limit: usize) -> String {
    if value.is_null() { "nothing".into() } else { shortened(&crate::report::redacted(&value.to_string()), limit) }
}

/// The first ten names, and how many more there are.
pub(crate) fn listed(names: &[String]) -> String {
    let more = names.len().saturating_sub(10);
    let named = names[..names.len() - more].join(", ");
    if more == 0 { named } else { format!("{named} and {more} more") }
}

/// 24 hex digits that stand for `text`. They are stored, so the method must not change.
pub(crate) fn digest(text: &str) -> String {
    Sha256::digest(text).iter().take(12).fold(String::new(), |mut hex, byte| {
        let _ = write!(hex, "{byte:02x}");
        hex
    })
}

/// The JSON merge patch that turns `old` into `new`.
pub(crate) fn merge_patch(old: &Value, new: &Value) -> Value {
    let (Some(old), Some(new)) = (old.as_object(), new.as_object()) else { return new.clone() };
    let removed = old.keys().filter(|key| !new.contains_key(*key)).map(|key| (key.clone(), Value::Null));
    let changed = new.iter().filter(|(key, value)| old.get(*key) != Some(value));
    let changed = changed.map(|(key, value)| (key.clone(), merge_patch(old.get(key).unwrap_or(&Value::Null), value)));
    Value::Object(removed.chain(changed).collect::<Map<_, _>>())
}

/// Gives `value` whatever `fallback` has and it lacks, leaf by leaf.
pub(crate) fn fill_in(value: &mut Value, fallback: &Value) {
    match (value, fallback) {
        (value @ Value::Null, _) => *value = fallback.clone(),
        (Value::Object(members), Value::Object(fallbacks)) => {
            for (name, fallback) in fallbacks {
                fill_in(members.entry(name.as_str()).or_insert(Value::Null), fallback);
            }
        }
        _ => {}
    }
}

/// A list's items, a lone value, or nothing.
pub fn items(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        lone => std::slice::from_ref(lone),
    }
}

/// `collect` would gather and sort the members first, which costs more than inserting the few that an object has.
pub(crate) fn object<'n>(members: impl Iterator<Item = (&'n String, Value)>) -> Map<String, Value> {
    let mut object = Map::new();
    for (name, value) in members {
        object.insert(name.clone(), value);
    }
    object
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_star_stands_for_any_text_and_case_is_ignored() {
        assert!(fits("*-in-progress", "Modify-In-Progress"));
        assert!(fits("Invalid*.NotFound", "InvalidVpcID.NotFound"));
        assert!(fits("a*b*c", "abc"));
        assert!(!fits("ab*bc", "abc"));
        assert!(!fits("available", "unavailable"));
    }

    #[test]
    fn the_stored_digest_keeps_its_method() {
        assert_eq!(digest("abc"), "ba7816bf8f01cfea414140de");
    }

    #[test]
    fn a_merge_patch_removes_what_the_new_value_lacks() {
        let patch = merge_patch(&json!({"a": 1, "b": {"c": 1, "d": 2}, "e": 3}), &json!({"b": {"c": 1}, "e": 3}));
        assert_eq!(patch, json!({"a": null, "b": {"d": null}}));
    }
}
