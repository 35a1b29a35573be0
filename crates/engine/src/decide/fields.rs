//! Which fields of a spec are Tack's to keep.

use serde_json::Value;
use tack_api::description::{Action, Compare, Edit, Field, Kind, Type};

use crate::values::compare::{canonical, is_empty, matches};
use crate::values::text::{digest, shown};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Management {
    /// Whatever AWS holds stays.
    Unmanaged,
    /// AWS must hold what the spec says.
    Set,
    /// AWS must hold the default, or nothing.
    Cleared,
    /// The spec asks for that, and Tack cannot do it.
    NotClearable,
}

/// `written` is the field's value in the spec, and `was_applied` says whether Tack has set the field before.
pub(crate) fn management(kind: &Kind, field: &Field, written: Option<&Value>, was_applied: bool) -> Management {
    let node = kind.node(&field.path);
    let says_none = match written {
        _ if field.edit == Edit::Option => return Management::Unmanaged,
        Some(Value::Bool(false)) if field.one_way => return Management::Unmanaged,
        Some(value) if !is_empty(node, value) => return Management::Set,
        None => false,
        // A required list has no other way to be left out.
        Some(_) if matches!(node.r#type, Type::List | Type::Map) => {
            field.clearable || (field.edit == Edit::Update && !node.required)
        }
        Some(_) if node.r#type == Type::Object => field.clearable,
        // A clearing call may leave a default of AWS's behind, so empty text has it made once.
        Some(_) => field.clearable && (field.exclusive || !has_clearing_call(kind, field)),
    };
    match (says_none || was_applied, field.clearable) {
        (false, _) => Management::Unmanaged,
        (true, true) => Management::Cleared,
        (true, false) => Management::NotClearable,
    }
}

/// Whether taking a field that cannot be cleared out of the spec could leave a value that the spec no longer tells
/// of. That is not so where AWS would have chosen some value by itself.
pub(crate) fn may_be_left_behind(kind: &Kind, field: &Field) -> bool {
    let is_chosen_by_aws = field.autoscaled || field.default.is_none() && (field.late_init || field.not_imported);
    let is_alternative =
        field.yields_to.is_some() || kind.fields.iter().any(|other| other.yields_to.as_ref() == Some(&field.path));
    let is_needed = kind.node(&field.path).required
        || kind.identity.iter().any(|key| key.field.as_ref() == Some(&field.path))
        || kind.references.iter().any(|it| it.required && it.path.parent().join(&it.fills) == field.path);
    field.read.is_some() && !(field.clearable || field.one_way || is_chosen_by_aws || is_alternative || is_needed)
}

/// The refusal of a field that is [`Management::NotClearable`], unless what AWS holds is as good as cleared.
pub(crate) fn refusal_to_clear(kind: &Kind, field: &Field, spec: &Value, held: Option<&Value>) -> Option<String> {
    let (node, path) = (kind.node(&field.path), &field.path);
    let held = held.filter(|held| *held != false || field.default.is_some())?;
    let is_as_new = is_empty(node, held) || field.default.as_ref().is_some_and(|default| matches(node, default, held));
    // A launch template's name may give way to its ID.
    let is_named_otherwise = field.edit == Edit::Fixed
        && !path.parent().is_empty()
        && field.default.is_none()
        && path.parent().get(spec).is_some();
    (may_be_left_behind(kind, field) && !is_as_new && !is_named_otherwise).then(|| {
        format!(
            "spec.{path} cannot be cleared, and AWS holds {}; give it a value, or name it in annotation {} to leave it as it is",
            shown(held),
            tack_api::names::annotation::IGNORE_FIELD_DRIFT
        )
    })
}

/// Whether an autoscaled field is the autoscaler's for now, by the digests of its value in the spec and as last
/// applied.
pub(crate) fn is_left_to_autoscaler(written: &str, applied: Option<&String>) -> bool {
    applied.is_none_or(|applied| applied == written)
}

/// Stands for a field's value, or for its having none.
pub(crate) fn value_digest(kind: &Kind, field: &Field, value: Option<&Value>) -> String {
    digest(&canonical(kind.node(&field.path), value.unwrap_or(&Value::Null)).to_string())
}

/// Whether AWS shows an editable field under another name, as it does a key's alias, or without its password. Then
/// only a digest of what was sent reveals an edit.
pub(crate) fn is_shown_in_part(kind: &Kind, field: &Field) -> bool {
    let node = kind.node(&field.path);
    field.edit == Edit::Update && field.read.is_some() && (node.compare == Compare::KmsKey || node.holds_hidden())
}

pub(crate) fn has_clearing_call(kind: &Kind, field: &Field) -> bool {
    kind.actions(field).any(|action| matches!(action, Action::Set(setter) if setter.clear.is_some()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Management::*;
    use super::*;

    fn kind(node: Value, mut field: Value) -> Kind {
        (field["path"], field["read"]) = ("it".into(), json!({"path": "it"}));
        serde_json::from_value(json!({"spec": {"type": "object", "members": {"it": node}}, "fields": [field]})).unwrap()
    }

    #[test]
    fn absent_is_unmanaged_until_applied_and_empty_means_none() {
        let (list, required) =
            (json!({"type": "list", "item": {}}), json!({"type": "list", "item": {}, "required": true}));
        let cases = [
            (&list, json!({"clearable": true}), None, false, Unmanaged),
            (&list, json!({"clearable": true, "exclusive": true}), None, false, Unmanaged),
            (&list, json!({"clearable": true}), None, true, Cleared),
            (&list, json!({"clearable": true}), Some(json!([])), false, Cleared),
            (&list, json!({"clearable": true}), Some(json!(["a"])), false, Set),
            (&list, json!({}), Some(json!([])), false, NotClearable),
            (&list, json!({}), None, true, NotClearable),
            (&required, json!({}), Some(json!([])), false, Unmanaged),
            (&json!({}), json!({"clearable": true}), Some(json!("")), false, Cleared),
            (&json!({}), json!({}), Some(json!("")), false, Unmanaged),
            (&json!({"type": "boolean"}), json!({"oneWay": true}), Some(json!(false)), true, Unmanaged),
        ];
        for (node, field, written, was_applied, expected) in cases {
            let kind = kind(node.clone(), field.clone());
            let found = management(&kind, &kind.fields[0], written.as_ref(), was_applied);
            assert_eq!(found, expected, "{field} as {written:?}, applied: {was_applied}");
        }
    }

    #[test]
    fn a_removal_is_refused_only_if_a_new_resource_could_not_hold_the_value() {
        let cases = [
            (json!({}), Some("set"), true),
            (json!({}), None, false),
            (json!({"lateInit": true}), Some("set"), false),
            (json!({"autoscaled": true}), Some("set"), false),
            (json!({"lateInit": true, "default": "usual"}), Some("set"), true),
            (json!({"default": "usual"}), Some("usual"), false),
        ];
        for (field, held, is_refused) in cases {
            let kind = kind(json!({}), field.clone());
            let refusal = refusal_to_clear(&kind, &kind.fields[0], &json!({}), held.map(Value::from).as_ref());
            assert_eq!(refusal.is_some(), is_refused, "{field} holding {held:?}");
        }
    }

    #[test]
    fn an_autoscaled_value_counts_only_when_edited() {
        for (applied, is_left) in [(None, true), (Some("2"), true), (Some("3"), false)] {
            assert_eq!(is_left_to_autoscaler("2", applied.map(String::from).as_ref()), is_left);
        }
    }
}
