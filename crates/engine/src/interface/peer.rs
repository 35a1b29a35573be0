//! What one object needs to know of another.

use serde_json::Value;
use tack_api::common::DeclaredReference;
use tack_api::description::Path;
use tack_api::names::{STATUS_EXPANDED, condition};

use crate::desired::variables::{expanded_spec, sources_of};
use crate::interface::object::{Object, ObjectKey};

/// The most of a target's own explanation that is repeated, so that chains of waiting objects stay readable.
const LONGEST_CAUSE: usize = 300;

/// A reference's target, reduced to its readiness and the values that references take from it.
#[derive(Clone, Debug, PartialEq)]
pub struct Peer {
    pub readiness: Readiness,
    pub values: Box<[(Path, String)]>,
}

/// Whether an object may be put to use.
#[derive(Clone, Debug, PartialEq)]
pub enum Readiness {
    Ready,
    NotReady(String),
    Terminal(String),
    Deleting,
}

impl Peer {
    /// Reduces `object`, keeping the strings at `paths`, which start with `spec` or `status`.
    pub fn of<'p>(object: &Object, paths: impl IntoIterator<Item = &'p Path>) -> Self {
        let value_at = |path: &Path| {
            let in_spec = path.below(&"spec".into()).and_then(|rest| rest.get(&object.spec));
            let value = in_spec.or_else(|| path.below(&"status".into())?.get(&object.status))?;
            let text = value.as_str().filter(|text| !text.is_empty())?;
            if in_spec.is_none() || !text.contains("$(") {
                return Some((path.clone(), text.to_owned()));
            }
            let expanded = expanded_spec(&object.spec, &object.status);
            Some((path.clone(), path.below(&"spec".into())?.get(&expanded)?.as_str()?.to_owned()))
        };
        Self { readiness: Readiness::of(object), values: paths.into_iter().filter_map(value_at).collect() }
    }

    pub fn value(&self, path: &Path) -> Option<&str> {
        self.values.iter().find(|(known, _)| known == path).map(|(_, value)| value.as_str())
    }
}

impl Readiness {
    pub fn of(object: &Object) -> Self {
        if object.is_deleting() {
            return Self::Deleting;
        }
        let conditions = object.conditions();
        if conditions.is_empty() || !object.status_is_current() {
            return Self::NotReady("its controller has not yet reported on its spec".into());
        }
        let named = |name| conditions.iter().find(|found| found.r#type == name);
        let holds = |name| named(name).is_some_and(|found| found.status == "True");
        let explanation =
            named(condition::READY).or(named(condition::SYNCED)).and_then(|found| found.message.as_deref());
        let cause = explanation.unwrap_or("no reason given").chars().take(LONGEST_CAUSE).collect();
        match (holds(condition::TERMINAL), holds(condition::SYNCED)) {
            (true, _) => Self::Terminal(cause),
            (_, true) => Self::Ready,
            _ => Self::NotReady(cause),
        }
    }
}

/// The objects that `object` refers to or takes variables from, sorted.
pub fn referenced_by(object: &Object, references: &[DeclaredReference]) -> Vec<ObjectKey> {
    let mut keys: Vec<_> = sources_of(object).collect();
    for reference in references {
        // A name with a variable in it is known from the status.
        for found in [&object.spec, &object.status[STATUS_EXPANDED]].into_iter().flat_map(|it| reference.path.all(it)) {
            if let Some((namespace, name)) = named_by(found.value, &object.metadata.namespace) {
                let (group, kind) = (reference.group.clone(), reference.kind.clone());
                keys.push(ObjectKey { group, kind, namespace: namespace.into(), name: name.into() });
            }
        }
    }
    keys.sort();
    keys.dedup();
    keys
}

/// The namespace and name in a `{from: {name, namespace}}`.
pub(crate) fn named_by<'v>(reference: &'v Value, own_namespace: &'v str) -> Option<(&'v str, &'v str)> {
    let part = |name: &str| reference["from"][name].as_str().filter(|text| !text.is_empty());
    Some((part("namespace").unwrap_or(own_namespace), part("name")?))
}
