//! What a service's hooks are written against.
//!
//! A hook is a plain function that the hints name. It never writes: it returns calls, or a reason to wait or refuse.
//! Values are JSON with members spelled as in the CRD; [`Comparison::spec`] gives the typed spec.

use std::collections::BTreeMap;

use futures::future::BoxFuture;
pub use serde_json::{Value, json};

pub use crate::observe::read::{CallFailure, Reader};
pub use crate::observe::session::Scope;
pub use crate::plan::{Comparison as View, Comparison, PlanError as Halt, PlanError, Step};
pub use crate::values::compare::net;
pub use crate::{Identity, UNKNOWN};

/// A service's hooks, by the names that its hints use.
pub type Hooks = &'static [(&'static str, Hook)];

/// What a planning hook returns. No steps means that there is nothing to do after all.
pub type Planned = Result<Vec<Step>, PlanError>;

/// What a hook that reads AWS returns.
pub type Reading<'a, T> = BoxFuture<'a, Result<T, CallFailure>>;

/// A hook, by the place that the hints give it.
#[derive(Clone, Copy)]
pub enum Hook {
    /// Finds the resources that a spec could stand for, while their identity is unknown.
    Identify(for<'a> fn(Reader<'a>, &'a Value) -> Reading<'a, Vec<Identity>>),
    /// Adds to a record what no single read gives. Making it null says that the resource is missing after all.
    Observe(for<'a> fn(Reader<'a>, &'a mut Value) -> Reading<'a, ()>),
    /// Puts a field's value, from the spec or from AWS, into the form that is compared and sent.
    /// On a list it must treat each item on its own.
    Normalise(fn(Value, Subject<'_>) -> Result<Value, String>),
    /// Validates the desired spec, and may change the controller's copy of it.
    Adjust(fn(Adjustment<'_>) -> Result<(), String>),
    /// Plans one route, or what must go before the delete.
    Plan(fn(&Comparison<'_>) -> Planned),
}

/// The resource that a value belongs to. Its identity is empty until it exists.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub scope: &'a Scope,
    pub identity: &'a Identity,
}

/// What an adjusting hook sees.
pub struct Adjustment<'a> {
    /// The desired spec, with references resolved.
    pub spec: &'a mut Value,
    /// What AWS holds, in the spec's shape. Nothing before the resource is created.
    pub observed: Option<&'a Value>,
    pub annotations: &'a BTreeMap<String, String>,
}

/// A list's items, a lone value, or nothing.
pub fn items(value: &Value) -> &[Value] {
    crate::values::text::items(value)
}

/// A string, or the empty one for any other value.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Takes a member out of an object, if it is there.
pub fn remove(value: &mut Value, member: &str) {
    value.as_object_mut().and_then(|members| members.remove(member));
}

/// An object with only the named members of `value`.
pub fn only(value: &Value, names: &[&str]) -> Value {
    names.iter().filter_map(|name| Some(((*name).to_owned(), value.get(name)?.clone()))).collect()
}
