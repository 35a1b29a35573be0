//! What hooks see of an object and its resource.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tack_api::description::Path;

use super::Scope;

/// A kind's types. The generator implements it.
pub trait Kind {
    /// The kind's name in Kubernetes.
    const NAME: &'static str;
    /// The spec without its tags, and with the values of references in their place. A field that names a Secret holds
    /// a placeholder, which is exchanged for the value in any input that it is put into whole.
    type Spec: DeserializeOwned + Serialize;
    /// What reading the resource gives: the main read's item, the extra reads, and what `observe` provides.
    type Record: DeserializeOwned + Serialize;
    /// The keys that name the resource.
    type Id: DeserializeOwned + Serialize;
    /// The operations that hooks may plan, each with its input.
    type Input: DeserializeOwned + Serialize;
    /// The parts of the spec that are compared and applied as one. Each converts to its path.
    type Field: Into<&'static str>;
}

/// A resource that exists, as a planning hook sees it.
pub struct Resource<'a, K: Kind> {
    /// What names it. In the plan for a resource that is yet to be made, a key may be [`UNKNOWN`](super::UNKNOWN).
    pub id: K::Id,
    /// What each field should become. One that is unmanaged, or is to be cleared, is absent.
    pub wanted: K::Spec,
    /// What AWS holds for each field, or its default if AWS says nothing.
    pub observed: K::Spec,
    /// What each field will hold: the wanted value if it is managed, else the observed one.
    pub outcome: K::Spec,
    /// What was read. It is empty where nothing was, as for a delete of a resource that AWS does not show yet.
    pub record: K::Record,
    /// The object's annotations.
    pub annotations: Annotations<'a>,
    /// The account and region.
    pub scope: &'a Scope,
    /// For a delete hook, how the data is to be treated.
    pub deletion: super::Deletion,
    pub(super) differing: Vec<&'a Path>,
}

impl<K: Kind> Resource<'_, K> {
    /// Whether a field is managed, and AWS does not hold what is wanted.
    pub fn differs(&self, field: K::Field) -> bool {
        let field = field.into();
        self.differing.iter().any(|path| path.as_str() == field)
    }
}

/// A resource that is about to be created.
pub struct Creation<'a, K: Kind> {
    /// What the object asks for.
    pub spec: K::Spec,
    /// The results of the reads under `create.needs`, and nothing else. In a plan it is empty.
    pub record: K::Record,
    /// The object's annotations.
    pub annotations: Annotations<'a>,
    /// The account and region.
    pub scope: &'a Scope,
}

/// What an adjusting hook sees beside the spec that it may change.
pub struct Adjustment<'a, K: Kind> {
    /// The spec, still with the fields that are left to an autoscaler.
    pub written: K::Spec,
    /// What AWS holds. Nothing before the resource is created.
    pub observed: Option<K::Spec>,
    /// The object's annotations.
    pub annotations: Annotations<'a>,
}

/// The resource that a value belongs to.
pub struct Subject<'a, K: Kind> {
    /// What names it, once it exists.
    pub id: Option<K::Id>,
    /// The account and region.
    pub scope: &'a Scope,
}

/// An object's annotations.
#[derive(Clone, Copy)]
pub struct Annotations<'a>(pub(super) &'a BTreeMap<String, String>);

impl<'a> Annotations<'a> {
    /// An annotation's value.
    pub fn get(self, name: &str) -> Option<&'a str> {
        self.0.get(name).map(String::as_str)
    }

    /// Whether an annotation is true, in any spelling that ACK accepts.
    pub fn is_true(self, name: &str) -> bool {
        matches!(self.get(name), Some("1" | "t" | "T" | "true" | "True" | "TRUE"))
    }
}
