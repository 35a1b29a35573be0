//! Which members of a collection stay although the spec lacks them.

use std::collections::BTreeSet;

use serde_json::Value;
use tack_api::description::{Action, Compare, Edit, Field, Kind, Node, Type};

use crate::plan::member_id;
use crate::values::compare::matches;

/// Whether Tack adds and removes the field's members: those of a list or map, or a lone attachment.
pub(crate) fn is_collection(kind: &Kind, field: &Field) -> bool {
    let is_plural = matches!(kind.node(&field.path).r#type, Type::List | Type::Map);
    field.edit == Edit::Update
        && field.read.is_some()
        && kind.node(&field.path).compare != Compare::Indivisible
        && (is_plural || kind.actions(field).any(|action| matches!(action, Action::Members(_))))
}

/// Whether AWS holds one member of the field at a time.
pub(crate) fn holds_one(kind: &Kind, field: &Field) -> bool {
    !matches!(kind.node(&field.path).r#type, Type::List | Type::Map)
        || kind
            .actions(field)
            .any(|it| matches!(it, Action::Members(calls) if calls.remove_first || calls.swap.is_some()))
}

/// What else has a say in one collection. Members are named by their [IDs](member_id).
pub(crate) struct Sharing<'a> {
    pub holds_one: bool,
    /// Whether a member carries another manager's mark.
    pub is_marked: &'a dyn Fn(&Value) -> bool,
    /// If the field is shared, the members that Tack added.
    pub added: Option<&'a BTreeSet<String>>,
    /// The members whose removal waits for consent.
    pub awaiting_consent: &'a BTreeSet<String>,
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Outcome {
    /// What the collection should hold.
    pub members: Vec<Value>,
    /// Those of them that stay only until the user consents.
    pub held: Vec<Value>,
}

/// Joins the spec's members with those that are not the spec's to remove. Nothing is returned if there are none.
pub(crate) fn join(node: &Node, listed: &[Value], in_aws: &[Value], sharing: &Sharing<'_>) -> Option<Outcome> {
    let is_plain = sharing.added.is_none() && sharing.awaiting_consent.is_empty();
    if is_plain && !in_aws.iter().any(sharing.is_marked) {
        return None;
    }
    let listed_ids: Vec<_> = listed.iter().map(|member| member_id(node, member)).collect();
    let is_listed: BTreeSet<_> = listed_ids.iter().collect();
    // Without a key, a member that the spec gives in part has another ID than AWS's whole one.
    let is_of_objects = node.r#type == Type::List && node.innermost().r#type == Type::Object;
    let partial = || listed.iter().filter(|it| is_of_objects && node.key.iter().all(|key| key.all(it).is_empty()));
    let (mut kept, mut held, mut marked) = (Vec::new(), Vec::new(), BTreeSet::new());
    for member in in_aws {
        let id = member_id(node, member);
        if (sharing.is_marked)(member) {
            kept.push(member.clone());
            marked.insert(id);
        } else if is_listed.contains(&id) || partial().any(|it| matches(node.innermost(), it, member)) {
            continue;
        } else if sharing.added.is_some_and(|added| !added.contains(&id)) {
            kept.push(member.clone());
        } else if sharing.awaiting_consent.contains(&id) {
            held.push(member.clone());
        }
    }
    if sharing.holds_one && !listed.is_empty() {
        // The spec's member can come only by pushing the other out, which the spec may do once that is not held.
        return (!held.is_empty()).then(|| Outcome { members: in_aws.to_vec(), held });
    }
    if kept.is_empty() && held.is_empty() {
        return None;
    }
    // Rewriting a member that is both listed and marked would take its mark away.
    let unmarked = listed.iter().zip(&listed_ids).filter(|(_, id)| !marked.contains(*id)).map(|(it, _)| it.clone());
    Some(Outcome { members: unmarked.chain(kept).chain(held.iter().cloned()).collect(), held })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Each word is a member: its first letter is the key, and `*` after it is another manager's mark.
    fn members(words: &str) -> Vec<Value> {
        words.split_whitespace().map(|word| json!({"key": &word[..1], "note": &word[1..]})).collect()
    }

    #[test]
    fn marked_shared_and_held_members_stay_and_any_other_goes() {
        let item = json!({"type": "object", "members": {"key": {}, "note": {}}});
        let node: Node = serde_json::from_value(json!({"type": "list", "key": ["key"], "item": item})).unwrap();
        let ids = |words| members(words).iter().map(|member| member_id(&node, member)).collect::<BTreeSet<_>>();
        // Listed, in AWS, added to a shared field, awaiting consent, one at a time; then the outcome and what is held.
        let cases = [
            ("a", "a b", None, "", false, "a", ""),
            ("a", "b c*", None, "", false, "a c*", ""),
            ("a", "a*", None, "", false, "a*", ""),
            ("", "b c*", None, "", false, "c*", ""),
            ("a", "b c", Some("b"), "", false, "a c", ""),
            ("a", "b c", None, "a b", false, "a b", "b"),
            ("a", "b c", Some(""), "b", false, "a b c", ""),
            ("a", "b", None, "b", true, "b", "b"),
            ("a", "b", Some(""), "", true, "a", ""),
            ("", "b", Some(""), "", true, "b", ""),
        ];
        for (listed, in_aws, added, awaiting, holds_one, expected, held) in cases {
            let (added, awaiting_consent) = (added.map(ids), &ids(awaiting));
            let is_marked = &|member: &Value| member["note"] == "*";
            let sharing = Sharing { holds_one, is_marked, added: added.as_ref(), awaiting_consent };
            let found = join(&node, &members(listed), &members(in_aws), &sharing)
                .unwrap_or(Outcome { members: members(listed), held: Vec::new() });
            assert_eq!(found, Outcome { members: members(expected), held: members(held) }, "{listed} over {in_aws}");
        }
    }
}
