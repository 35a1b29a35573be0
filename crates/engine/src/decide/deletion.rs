//! Whether a deleted object takes its resource along.

use serde_json::Value;
use tack_api::description::Kind;
use tack_api::names::annotation::{DELETE_DATA, DELETION_POLICY};

use crate::desired::controls::retains;
use crate::interface::object::Object;
use crate::report::Refusal;
use crate::values::text::plain;

/// The object's policy beats its namespace's, which beats the flag.
pub(crate) fn is_retained(object: &Object, of_namespace: Option<&str>, by_flag: bool) -> Result<bool, Refusal> {
    match (object.annotation(DELETION_POLICY), of_namespace) {
        (Some(policy), _) => retains(policy, &format!("annotation {DELETION_POLICY}")),
        (None, Some(policy)) => {
            retains(policy, &format!("the deletion-policy annotation of namespace {}", object.metadata.namespace))
        }
        (None, None) => Ok(by_flag),
    }
}

/// Why the delete has to wait, if it would destroy data.
pub(crate) fn data_in_the_way(kind: &Kind, name: &str, record: &Value) -> Option<String> {
    let what = stored_data(kind, record)?;
    Some(format!(
        "deletion waits because {name} holds {what}; to delete that too, set annotation {DELETE_DATA}: \"true\""
    ))
}

/// What the resource holds, in the hints' words.
pub(crate) fn stored_data(kind: &Kind, record: &Value) -> Option<String> {
    let is_some = |value: &Value| !matches!(&*plain(value), "" | "0" | "false" | "{}");
    let stored = kind
        .delete
        .data
        .iter()
        .filter(|(_, paths)| paths.iter().flat_map(|path| path.all(record)).any(|found| is_some(found.value)));
    let what = stored.map(|(what, _)| what.as_str()).collect::<Vec<_>>().join(" and ");
    (!what.is_empty()).then_some(what)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_nearest_policy_counts() {
        let cases = [
            (None, None, true, Some(true)),
            (None, Some("delete"), true, Some(false)),
            (Some("delete"), Some("retain"), true, Some(false)),
            (Some("retain"), Some("delete"), false, Some(true)),
            (None, Some("keep"), false, None),
        ];
        for (own, of_namespace, by_flag, expected) in cases {
            let mut object = Object::default();
            object.metadata.annotations.extend(own.map(|policy: &str| (DELETION_POLICY.into(), policy.into())));
            assert_eq!(is_retained(&object, of_namespace, by_flag).ok(), expected);
        }
    }

    #[test]
    fn any_count_above_zero_and_any_listed_item_is_data() {
        let kind = json!({"delete": {"data": [["messages", ["visible", "delayed"]], ["files", ["files"]]]}});
        let kind: Kind = serde_json::from_value(kind).unwrap();
        let cases = [
            (json!({"visible": "0", "delayed": 0, "files": []}), None),
            (json!({"visible": "0", "delayed": "3"}), Some("holds messages;")),
            (json!({"visible": 1, "files": [{"name": "a"}]}), Some("holds messages and files;")),
        ];
        for (record, expected) in cases {
            let found = data_in_the_way(&kind, "it", &record);
            assert_eq!(found.is_some(), expected.is_some());
            assert!(found.unwrap_or_default().contains(expected.unwrap_or_default()));
        }
    }
}
