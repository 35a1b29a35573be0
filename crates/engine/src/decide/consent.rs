//! First contact: what is held on a resource that Tack did not make, and what counts as consent.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use tack_api::description::{Edit, Field, Kind, Path};
use tack_api::names::annotation::{SHARED_FIELDS, TAKE_OWNERSHIP};

use super::members::is_collection;
use crate::interface::object::Object;
use crate::plan::member_ids;
use crate::state::{AdoptedField, FirstContact};
use crate::values::compare::canonical;
use crate::values::text::{digest, listed};

const INHERITED: &str = "inherited from ACK, and Tack would";

/// Stands for a whole spec, by meaning.
pub(crate) fn spec_digest(kind: &Kind, spec: &Value) -> String {
    digest(&canonical(&kind.spec, spec).to_string())
}

/// Stands for what the user wrote in a field and in the references that fill it. What a reference resolves to can
/// change without any edit, so that does not count. Nothing is returned if the spec lacks the field.
fn written_digest(kind: &Kind, field: &Field, spec: &Value) -> Option<String> {
    let references = kind.references.iter().filter(|it| it.path.parent().join(&it.fills) == field.path);
    let paths = std::iter::once(&field.path).chain(references.map(|reference| &reference.path));
    let written: BTreeMap<_, _> =
        paths.filter_map(|path| Some((path, canonical(kind.node(path), path.get(spec)?)))).collect();
    (!written.is_empty()).then(|| digest(&json!(written).to_string()))
}

/// Holds every field that an object from ACK sets.
pub(crate) fn inherited(kind: &Kind, spec: &Value) -> FirstContact {
    let fields = kind.fields.iter().filter(|field| field.edit == Edit::Update);
    FirstContact::Inherited(fields.filter_map(|it| Some((it.path.clone(), written_digest(kind, it, spec)?))).collect())
}

/// Holds the members that an adopted resource has in the collections that the spec sets.
pub(crate) fn adopted(kind: &Kind, spec: &Value, in_aws: &Value) -> Option<FirstContact> {
    let hold = |field: &Field| {
        let members = member_ids(kind.node(&field.path), field.path.get(in_aws));
        let spec = written_digest(kind, field, spec).filter(|_| !members.is_empty())?;
        Some((field.path.clone(), AdoptedField { spec, members }))
    };
    let fields: BTreeMap<_, _> = kind.fields.iter().filter(|it| is_collection(kind, it)).filter_map(hold).collect();
    (!fields.is_empty()).then_some(FirstContact::Adopted(fields))
}

/// What is still held, given the spec as it is now written.
pub(crate) fn remaining(held: FirstContact, kind: &Kind, spec: &Value, take_ownership: bool) -> Option<FirstContact> {
    let written = |path: &Path| written_digest(kind, kind.field(path)?, spec);
    match held {
        _ if take_ownership => None,
        FirstContact::Inherited(mut fields) => {
            fields.retain(|path, digest| written(path).as_ref() == Some(digest));
            Some(FirstContact::Inherited(fields))
        }
        FirstContact::Adopted(mut fields) => {
            // Whoever takes a field out of the spec wants no part in it, so that is no consent to empty it.
            fields.retain(|path, field| written(path).is_none_or(|digest| digest == field.spec));
            Some(FirstContact::Adopted(fields))
        }
    }
}

/// Keeps only the fields that have something to hold. A later difference in any other is ordinary drift.
pub(crate) fn narrowed(mut held: FirstContact, open: &BTreeSet<&Path>) -> Option<FirstContact> {
    let is_empty = match &mut held {
        FirstContact::Inherited(fields) => {
            fields.retain(|path, _| open.contains(path));
            fields.is_empty()
        }
        FirstContact::Adopted(fields) => {
            fields.retain(|path, _| open.contains(path));
            fields.is_empty()
        }
    };
    (!is_empty).then_some(held)
}

/// Whether the status says that the object came from ACK and waits for consent.
pub(crate) fn was_inherited(object: &Object) -> bool {
    object.conditions().iter().filter_map(|it| it.message.as_deref()).any(|message| message.contains(INHERITED))
}

/// `plan` says what Tack would do to an object from ACK.
pub(crate) fn inherited_message(plan: &str, edit_would_do: bool) -> String {
    let edit = if edit_would_do { "edit the field or " } else { "" };
    format!("{INHERITED} {plan}; to allow that, {edit}set annotation {TAKE_OWNERSHIP}: \"true\"")
}

pub(crate) fn adopted_message(field: &Path, members: &[String]) -> String {
    format!(
        "the removal of {} from spec.{field} is held, because Tack found them there on adoption; to remove them, edit \
         the field or set annotation {TAKE_OWNERSHIP}: \"true\"; to keep them, list them or name the field in annotation {SHARED_FIELDS}",
        listed(members)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kind() -> Kind {
        let list = json!({"type": "list", "item": {}});
        let members = json!({"note": {}, "rules": list, "ruleRefs": list});
        let fields = ["note", "rules"].map(|name| json!({"path": name, "read": {"path": name}}));
        let references = json!([{"path": "ruleRefs", "fills": "rules"}]);
        let kind = json!({"spec": {"type": "object", "members": members}, "fields": fields, "references": references});
        serde_json::from_value(kind).unwrap()
    }

    fn held_fields(held: Option<FirstContact>) -> Vec<String> {
        match held {
            None => Vec::new(),
            Some(FirstContact::Inherited(fields)) => fields.keys().map(Path::to_string).collect(),
            Some(FirstContact::Adopted(fields)) => fields.keys().map(Path::to_string).collect(),
        }
    }

    #[test]
    fn only_an_edit_to_the_field_or_take_ownership_is_consent() {
        let (kind, first) = (kind(), json!({"note": "a", "rules": ["x", "y"]}));
        // The spec, take-ownership, and what stays held on an inherited and on an adopted resource.
        let cases: [(_, _, &[&str], &[&str]); 7] = [
            (first.clone(), false, &["note", "rules"], &["rules"]),
            (json!({"note": "a", "rules": ["y", "x"]}), false, &["note", "rules"], &["rules"]),
            (json!({"note": "b", "rules": ["x", "y"]}), false, &["rules"], &["rules"]),
            (json!({"note": "a", "rules": ["x"]}), false, &["note"], &[]),
            (json!({"note": "a", "rules": ["x", "y"], "ruleRefs": ["z"]}), false, &["note"], &[]),
            (json!({"note": "a"}), false, &["note"], &["rules"]),
            (first.clone(), true, &[], &[]),
        ];
        for (spec, take, if_inherited, if_adopted) in cases {
            assert_eq!(held_fields(remaining(inherited(&kind, &first), &kind, &spec, take)), if_inherited, "{spec}");
            let adopted = adopted(&kind, &first, &json!({"rules": ["theirs"]})).unwrap();
            assert_eq!(held_fields(remaining(adopted, &kind, &spec, take)), if_adopted, "{spec}");
        }
    }
}
