//! Edits within a list's items that no comparison with AWS would show: a member that is removed, that AWS never
//! returns, or that it shows under another name.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use tack_api::description::{Field, Node, Part, Path, Type};
use tack_api::names::annotation::IGNORE_FIELD_DRIFT;

use super::{Desired, Request};
use crate::observe::observation::Observation;
use crate::plan::member_id;
use crate::values::compare::{is_empty, matches, surely_matches};
use crate::values::text::{digest, items, shown};

/// The values at `path`, each under a name that has the IDs of the items on the way.
fn places(node: &Node, value: &Value, path: &[&str], name: Path) -> BTreeMap<Path, Value> {
    let within = |item| places(node.innermost(), item, path, name.join(&member_id(node, item)));
    match path.split_first() {
        None => [(name, value.clone())].into(),
        Some(_) if node.r#type == Type::List => items(value).iter().flat_map(within).collect(),
        Some((first, rest)) => {
            node.members.get(*first).map(|it| places(it, &value[*first], rest, name.join(first))).unwrap_or_default()
        }
    }
}

/// The value that has to be sent in the place of an edited part, if any, or why the edit is refused.
fn judge<'p>(part: &'p Part, node: &Node, written: &Value, held: &Value) -> Result<Option<&'p Value>, String> {
    match &part.default {
        _ if part.fixed => Err("cannot be changed once its item exists; undo the edit, or remove the item".into()),
        _ if !written.is_null() && matches(node, written, held) && !surely_matches(node, written, held) => {
            Err(format!("cannot be changed to {}, which AWS shows under another name; give its ARN", shown(written)))
        }
        _ if !written.is_null() || is_empty(node, held) => Ok(None),
        Some(default) => Ok((!matches(node, default, held)).then_some(default)),
        None => Err(format!(
            "cannot be cleared, and AWS holds {}; give it a value, or name the list in annotation {IGNORE_FIELD_DRIFT}",
            shown(held)
        )),
    }
}

impl Request<'_> {
    /// Notes the digests of all parts, and carries out or refuses each edit of one.
    pub(super) fn review_parts(&self, desired: &mut Desired, observed: Option<&Observation>) {
        for field in self.reconciler.kind.fields.iter().filter(|field| !field.parts.is_empty()) {
            let is_ignored = self.controls.ignored.iter().any(|path| field.path.below(path).is_some());
            // A delete applies no edit, and its hook needs the list.
            let observed = observed.filter(|_| !is_ignored && !self.object.is_deleting());
            let held = observed.and_then(|it| field.path.get(&it.spec)).map(items).unwrap_or_default();
            let Some(Value::Array(mut wanted)) = field.path.get(&desired.spec).cloned() else { continue };
            wanted.iter_mut().for_each(|item| self.review_item(field, item, held, desired));
            field.path.set(&mut desired.spec, wanted.into());
        }
    }

    fn review_item(&self, field: &Field, item: &mut Value, held: &[Value], desired: &mut Desired) {
        let (kind, list) = (self.reconciler.kind, self.reconciler.kind.node(&field.path));
        let id = member_id(list, item);
        let twin = held.iter().find(|it| member_id(list, it) == id);
        for part in &field.parts {
            let (path, whole) = (Vec::from_iter(part.path.segments()), field.path.join(part.path.as_str()));
            let places_in = |item: &Value| places(list.innermost(), item, &path, field.path.join(&id));
            let (written, held) = (places_in(item), twin.map(places_in).unwrap_or_default());
            for name in written.keys().chain(held.keys()).collect::<BTreeSet<_>>() {
                let [written, held] = [&written, &held].map(|values| values.get(name).unwrap_or(&Value::Null));
                let mut applied = digest(&written.to_string());
                if let Some(earlier) = self.state.applied.parts.get(name).filter(|it| twin.is_some() && **it != applied)
                {
                    match judge(part, kind.node(&whole), written, held) {
                        Ok(None) => {}
                        // The removal stays open until AWS shows the default.
                        Ok(Some(default)) => {
                            part.path.set(item, default.clone());
                            applied.clone_from(earlier);
                        }
                        Err(why) => desired.refuse(&field.path, format!("spec.{whole} {why}")),
                    }
                }
                desired.parts.insert(name.clone(), applied);
            }
        }
    }
}
