//! Collections: add and replace first, remove last.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};
use tack_api::description::{Call, Compare, Members, Node, Path, Source, Type};

use super::{Comparison, PlanError, Step};
use crate::hooks::Planned;
use crate::values::bind::Bindings;
use crate::values::compare::{canonical, matches};
use crate::values::text::{digest, plain, shown, shown_up_to};

/// How a collection's members differ. Each member that AWS holds comes with what AWS listed for it.
#[derive(Debug, Default)]
pub(crate) struct MemberChanges<'a> {
    /// In spec order.
    pub added: Vec<Value>,
    /// Members whose key stays, with their new value.
    pub changed: Vec<(Value, &'a Value)>,
    pub removed: Vec<(Value, &'a Value)>,
}

/// A value's members. Those of a map are `{key, value}`, and a lone value is the only member.
pub(crate) fn members_of(node: &Node, value: Value) -> Vec<Value> {
    match value {
        Value::Array(items) => items,
        Value::Object(entries) if node.r#type == Type::Map => {
            entries.into_iter().map(|(key, value)| json!({"key": key, "value": value})).collect()
        }
        lone if lone.is_null() || lone == "" => Vec::new(),
        lone => vec![lone],
    }
}

/// The opposite of [`members_of`].
pub(crate) fn gathered(node: &Node, members: Vec<Value>) -> Value {
    match node.r#type {
        Type::List => members.into(),
        Type::Map => members.into_iter().map(|mut it| (plain(&it["key"]).into_owned(), it["value"].take())).collect(),
        _ => members.into_iter().next().unwrap_or_default(),
    }
}

/// Stands for a member's key in the state. It is short, since a group can have hundreds of rules.
pub(crate) fn member_id(node: &Node, member: &Value) -> String {
    let mut id = digest(&key_of(node, member).to_string());
    id.truncate(8);
    id
}

pub(crate) fn member_ids(node: &Node, value: Option<&Value>) -> BTreeSet<String> {
    members_of(node, value.cloned().unwrap_or_default()).iter().map(|member| member_id(node, member)).collect()
}

/// A member as a message names it: a map's by its key, and any other whole.
pub(crate) fn member_name(node: &Node, member: &Value) -> String {
    shown_up_to(if node.r#type == Type::Map { &member["key"] } else { member }, 400)
}

fn key_of(node: &Node, member: &Value) -> Value {
    let item = node.innermost();
    let part = |path: &Path| {
        let value = path.get(member).or_else(|| path.all(member).first().map(|found| found.value));
        canonical(item.at(path).unwrap_or(item), value.unwrap_or(&Value::Null))
    };
    match node.r#type {
        Type::Map => member["key"].clone(),
        _ if node.key.is_empty() => canonical(item, member),
        _ => node.key.iter().map(part).collect(),
    }
}

fn holds(node: &Node, wanted: &Value, held: &Value) -> bool {
    let item = node.item.as_deref().unwrap_or(node);
    match node.r#type {
        Type::Map => matches(item, &wanted["value"], &held["value"]),
        _ if node.compare == Compare::Exact => canonical(item, wanted) == canonical(item, held),
        _ => matches(item, wanted, held),
    }
}

impl<'a> MemberChanges<'a> {
    pub(super) fn of(comparison: &Comparison<'a>, path: &Path) -> Result<Self, PlanError> {
        let (kind, mut difference) = (comparison.reconciler.kind, Self::default());
        let Some(field) = kind.field(path).filter(|_| comparison.desired.managed.contains_key(path)) else {
            return Ok(difference);
        };
        let node = kind.node(path);
        let held = comparison.observed.members(comparison.reconciler, comparison.scope, field)?;
        let keys: Vec<_> = held.iter().map(|member| key_of(node, &member.value)).collect();
        let by_key: HashMap<_, _> = keys.iter().zip(&held).collect();
        let members = match comparison.wanted(path.as_str()) {
            Value::Array(items) => Cow::Borrowed(&items[..]),
            other => members_of(node, other.clone()).into(),
        };
        let mut wanted = HashMap::<_, &Value>::new();
        for member in members.iter() {
            let key = key_of(node, member);
            match (wanted.get(&key), by_key.get(&key)) {
                (Some(twin), _) if holds(node, twin, member) && holds(node, member, twin) => {}
                (Some(twin), _) => {
                    let (first, second) = (shown(twin), shown(member));
                    return Err(PlanError::Refuse(format!(
                        "spec.{path} has two entries that AWS takes for one: {first} and {second}"
                    )));
                }
                (None, None) => difference.added.push(member.clone()),
                (None, Some(held)) if holds(node, member, &held.value) => {}
                (None, Some(held)) => difference.changed.push((member.clone(), held.listed)),
            }
            wanted.insert(key, member);
        }
        let unwanted = keys.iter().zip(&held).filter(|(key, _)| !wanted.contains_key(*key));
        difference.removed = unwanted.map(|(_, member)| (member.value.clone(), member.listed)).collect();
        Ok(difference)
    }
}

pub(super) fn steps(comparison: &Comparison<'_>, calls: &Members, path: &Path) -> Planned {
    let MemberChanges { added, changed, mut removed } = MemberChanges::of(comparison, path)?;
    let node = comparison.reconciler.kind.node(path);
    let steps_for = |call: &Call, members: Vec<(Value, &Value)>| -> Vec<Step> {
        let step = |item: &Value, current| {
            Step::new(&call.operation, Bindings { item, current, ..comparison.bindings() }.input(call))
        };
        if !call.input.iter().any(|(_, source)| matches!(source, Source::Items(_))) {
            return members.iter().map(|(item, current)| step(item, current)).collect();
        }
        let all: Vec<_> = members.into_iter().map(|(item, _)| item).collect();
        if all.is_empty() {
            return Vec::new();
        }
        vec![step(&if node.r#type == Type::Map { gathered(node, all) } else { all.into() }, &Value::Null)]
    };
    let mut added: Vec<_> = added.into_iter().map(|member| (member, &Value::Null)).collect();
    let mut steps = steps_for(calls.replace.as_ref().unwrap_or(&calls.add), changed);
    if let Some(swap) = &calls.swap {
        let pairs = added.len().min(removed.len());
        let swapped = added.drain(..pairs).zip(removed.drain(..pairs)).map(|((new, _), (_, current))| (new, current));
        steps.extend(steps_for(swap, swapped.collect()));
    }
    let additions = steps_for(&calls.add, added);
    let removals = steps_for(&calls.remove, removed).into_iter().map(Step::removal);
    if calls.remove_first {
        let gap = !additions.is_empty();
        steps.extend(removals.map(|step| Step { gap, ..step }).chain(additions));
    } else {
        steps.extend(additions.into_iter().chain(removals));
    }
    Ok(steps)
}
