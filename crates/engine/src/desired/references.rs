//! Puts the values of referenced objects into a copy of the spec.

use std::collections::HashMap;

use serde_json::{Map, Value};
use tack_api::description::{Kind, Path, Reference};

use crate::Reconciler;
use crate::desired::secrets::Secrets;
use crate::desired::variables::{self, Expansion};
use crate::interface::Cluster;
use crate::interface::object::{Object, ObjectKey};
use crate::interface::peer::{Readiness, named_by};
use crate::observe::session::Scope;
use crate::values::compare::as_set;
use crate::values::text::{items, listed, shown};

/// A spec with its variables and references replaced by their values. The object's own spec is never touched.
#[derive(Clone, Debug, Default)]
pub(crate) struct Resolved {
    pub spec: Value,
    pub uses_references: bool,
    pub blocked: Vec<Blocked>,
    /// Fields that contradict their references, and how.
    pub conflicts: Vec<(Path, String)>,
    pub secrets: Secrets,
    pub variables: Expansion,
}

impl Resolved {
    /// Whether the spec says something at `path` that cannot be used yet.
    pub fn awaits(&self, path: &Path) -> bool {
        let mut fields = self.blocked.iter().map(|it| &it.field).chain(self.conflicts.iter().map(|(field, _)| field));
        fields.any(|field| path.below(field).is_some())
    }
}

/// A reference or variable that cannot be put to use.
#[derive(Clone, Debug)]
pub(crate) struct Blocked {
    /// The field that it is part of.
    pub field: Path,
    pub message: String,
    /// The target's value, if it has one. Readiness gates first use only, so a value in use is no longer blocked.
    pub value: Option<String>,
    pub remedy: Remedy,
    pub deferred: bool,
    /// The value may be only a part of a text.
    pub is_variable: bool,
    /// Only the create needs it.
    pub source: bool,
}

/// What it takes for a reference to resolve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Remedy {
    Wait,
    /// No watch will say when it passes.
    Retry,
    /// The target is terminal, which may pass.
    MendTarget,
    Edit,
}

pub(crate) async fn resolve(
    reconciler: Reconciler<'_>,
    cluster: &dyn Cluster,
    scope: &Scope,
    object: &Object,
) -> Resolved {
    let secrets = Secrets::read(reconciler, cluster, object).await;
    let mut resolved = Resolved { secrets, ..Resolved::default() };
    let expanded = variables::expand(reconciler, cluster, scope, object, &mut resolved).await;
    resolved.spec = Value::clone(&expanded);
    for reference in &reconciler.kind.references {
        let field = field_filled_by(reconciler.kind, reference);
        let mut values = HashMap::new();
        for entry in reference.path.all(&expanded).iter().map(|found| found.value) {
            resolved.uses_references = true;
            if values.contains_key(entry) {
                continue;
            }
            let (value, obstacle) = look_up(reconciler, cluster, object, reference, entry).await;
            resolved.blocked.extend(obstacle.map(|(cause, remedy)| Blocked {
                field: field.clone(),
                message: format!("spec.{}: {cause}", reference.path),
                value: value.clone(),
                remedy,
                deferred: reference.deferred,
                is_variable: false,
                source: reference.source,
            }));
            values.insert(entry, value);
        }
        reference.path.parent().each_object(&mut resolved.spec, &mut |holder| {
            resolved.conflicts.extend(fill(holder, reference, &values).map(|conflict| (field.clone(), conflict)));
        });
    }
    resolved
}

pub(crate) fn field_filled_by(kind: &Kind, reference: &Reference) -> Path {
    let literal = reference.path.parent().join(&reference.fills);
    kind.fields.iter().find(|field| literal.below(&field.path).is_some()).map_or(literal, |field| field.path.clone())
}

/// The target's value, and what stands in the way of using it.
async fn look_up(
    reconciler: Reconciler<'_>,
    cluster: &dyn Cluster,
    object: &Object,
    reference: &Reference,
    entry: &Value,
) -> (Option<String>, Option<(String, Remedy)>) {
    let own = object.metadata.namespace.as_str();
    let Some((namespace, name)) = named_by(entry, own) else {
        return (None, Some(("provided resource reference is nil or empty".into(), Remedy::Edit)));
    };
    if namespace != own && !reconciler.settings.cross_namespace {
        return (None, Some((cross_namespace_refusal("resource", own, namespace, name), Remedy::Edit)));
    }
    let (group, kind) = (reference.target.group.clone(), reference.target.kind.clone());
    let target = ObjectKey { group, kind, namespace: namespace.into(), name: name.into() };
    let peer = match cluster.target(&reference.target, namespace, name, &reference.value).await {
        Ok(peer) => peer,
        Err(absence) => return (None, Some((format!("{target} {absence}"), Remedy::Wait))),
    };
    let value = peer.value(&reference.value).map(str::to_owned);
    let obstacle = match &peer.readiness {
        // Members of a cycle would quote each other's messages for ever.
        Readiness::NotReady(_) if reference.deferred => {
            value.is_none().then(|| (format!("{target} has no ID yet"), Remedy::Wait))
        }
        Readiness::Ready => value.is_none().then(|| (format!("{target} has no {}", reference.value), Remedy::Wait)),
        other => unready(cluster, &target, other),
    };
    (value, obstacle)
}

/// Why nothing may start to use `target`.
pub(super) fn unready(cluster: &dyn Cluster, target: &ObjectKey, readiness: &Readiness) -> Option<(String, Remedy)> {
    Some(match readiness {
        Readiness::Ready => return None,
        Readiness::Deleting => (format!("{target} is being deleted"), Remedy::Wait),
        Readiness::Terminal(cause) => (format!("{target} is terminal: {cause}"), Remedy::MendTarget),
        Readiness::NotReady(cause) => match &cluster.cycle(target)[..] {
            [] => (format!("{target} is not synced yet: {cause}"), Remedy::Wait),
            members => (cycle_message(members), Remedy::Edit),
        },
    })
}

fn cycle_message(members: &[ObjectKey]) -> String {
    let names: Vec<_> = members.iter().map(ToString::to_string).collect();
    format!(
        "these objects wait for each other in a cycle of references: {}; remove one of the references",
        listed(&names)
    )
}

pub(crate) fn cross_namespace_refusal(what: &str, own: &str, namespace: &str, name: &str) -> String {
    format!(
        "cross-namespace {what} reference is not allowed. Set --enable-cross-namespace=true to allow it. \
         sourceNamespace:{own}, targetNamespace:{namespace}, name:{name}"
    )
}

/// Replaces the reference in `holder` by its value, and says how a literal beside it disagrees.
fn fill(
    holder: &mut Map<String, Value>,
    reference: &Reference,
    values: &HashMap<&Value, Option<String>>,
) -> Option<String> {
    let entries = holder.remove(reference.path.name())?;
    let known: Vec<Value> =
        items(&entries).iter().filter_map(|entry| values.get(entry)?.as_deref()).map(Value::from).collect();
    if known.is_empty() {
        // An empty list of references says "none", as an empty list of values does.
        if entries.as_array().is_some_and(Vec::is_empty) {
            holder.entry(reference.fills.as_str()).or_insert(entries);
        }
        return None;
    }
    let literal = holder.get(&reference.fills).map(items).unwrap_or_default();
    let mut literal: Vec<_> = literal.iter().filter(|value| *value != "").cloned().collect();
    let complete = known.len() == items(&entries).len();
    let mut conflict = None;
    let filled = if reference.unite {
        literal.into_iter().chain(known).collect()
    } else {
        let mut sorted = known.clone();
        as_set(&mut sorted);
        as_set(&mut literal);
        if complete && !literal.is_empty() && literal != sorted {
            let field = reference.path.parent().join(&reference.fills);
            let (literal, sorted) = (shown(&literal.into()), shown(&sorted.into()));
            conflict = Some(format!(
                "spec.{field} holds {literal}, but spec.{} resolves to {sorted}: remove spec.{field}",
                reference.path
            ));
        }
        known
    };
    let filled: Vec<Value> = filled;
    let value = if entries.is_array() { filled.into() } else { filled.into_iter().next().unwrap_or_default() };
    holder.insert(reference.fills.clone(), value);
    conflict
}
