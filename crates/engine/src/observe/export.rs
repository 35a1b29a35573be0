//! What AWS holds, written as a spec: for adoption, import and late initialization.

use serde_json::{Map, Value};
use tack_api::description::{Kind, Type};

use crate::Reconciler;
use crate::desired::{tags, variables};
use crate::interface::object::Object;
use crate::observe::observation::Observation;
use crate::observe::session::Scope;
use crate::plan::{gathered, members_of};
use crate::values::compare::{is_empty, matches};
use crate::values::text::{fill_in, listed, shown};

/// The spec that describes a resource. Without `defaults`, whatever AWS would choose by itself is left out.
/// Members that another manager marks as its own always are.
pub(crate) fn observed_spec(
    reconciler: Reconciler<'_>,
    scope: &Scope,
    observed: &Observation,
    defaults: bool,
) -> Value {
    let kind = reconciler.kind;
    let mut spec = Value::Object(Map::new());
    for field in &kind.fields {
        let (node, mut held) = (kind.node(&field.path), field.path.get(&observed.spec).unwrap_or(&Value::Null));
        let unmarked;
        if !field.marks.is_empty() {
            let mut members = members_of(node, held.clone());
            members.retain(|member| !observed.bindings(scope).fit_any(&field.marks, member));
            unmarked = gathered(node, members);
            held = &unmarked;
        }
        let is_default = || field.default.as_ref().map_or(held == false, |default| matches(node, default, held));
        let yields = || field.yields_to.as_ref().is_some_and(|other| other.get(&observed.spec).is_some());
        // A spec that listed the members of others would bring back each one that they remove.
        let may_be_theirs = field.shared && field.not_imported;
        let is_wanted = !may_be_theirs && (defaults || !(field.not_imported || yields() || is_default()));
        // It follows from other fields, as a digest does, and would be wrong after an edit of those.
        let is_derived = field.not_imported && !field.late_init && field.create.is_none();
        let kept = !is_empty(node, held) && is_wanted && !is_derived;
        if kept || (node.required && !held.is_null()) {
            field.path.set(&mut spec, held.clone());
        }
    }
    if let Some(form) = &kind.tags {
        let own = tags::users_own(form, reconciler.settings, &observed.tags);
        if !own.is_empty() {
            form.field.set(&mut spec, tags::written(form, &own));
        }
    }
    for (name, _) in kind.spec.members.iter().filter(|(_, node)| node.required && node.r#type == Type::Object) {
        fill_in(&mut spec[name], &Value::Object(Map::new()));
    }
    spec
}

/// The members that [`observed_spec`] leaves to another manager.
pub(crate) fn left_out(kind: &Kind, scope: &Scope, observed: &Observation) -> Vec<String> {
    let mut found = Vec::new();
    for field in kind.fields.iter().filter(|field| !field.marks.is_empty()) {
        let members = members_of(kind.node(&field.path), field.path.get(&observed.spec).cloned().unwrap_or_default());
        let marked = members.iter().filter(|member| observed.bindings(scope).fit_any(&field.marks, member));
        let marked: Vec<_> = marked.map(shown).collect();
        if !marked.is_empty() {
            found.push(format!("what another manager marks as its own in spec.{}: {}", field.path, listed(&marked)));
        }
    }
    found
}

/// What AWS chose for the late-initialized fields, or their members, that `spec` leaves unset.
pub(crate) fn late_initialized(kind: &Kind, spec: &Value, observed: &Observation) -> Value {
    let mut chosen = Value::Null;
    for field in kind.fields.iter().filter(|field| field.late_init) {
        let held = field.path.get(&observed.spec).filter(|held| !is_empty(kind.node(&field.path), held));
        if let Some(value) = held.and_then(|held| beyond(held, field.path.get(spec))) {
            field.path.set(&mut chosen, value);
        }
    }
    chosen
}

fn beyond(held: &Value, written: Option<&Value>) -> Option<Value> {
    let Some(written) = written else { return Some(held.clone()) };
    let rest =
        held.as_object()?.iter().filter_map(|(name, held)| Some((name.clone(), beyond(held, written.get(name))?)));
    Some(rest.collect::<Map<_, _>>()).filter(|rest| !rest.is_empty()).map(Value::Object)
}

/// An object's spec, with its variables replaced and with what AWS chose for its unset fields.
pub fn spec_with_late_init(object: &Object) -> Value {
    let mut spec = variables::expanded_spec(&object.spec, &object.status);
    fill_in(&mut spec, &object.status["lateInitialized"]);
    spec
}
