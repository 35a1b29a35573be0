//! Hooks as the engine calls them: on JSON whose members are spelled as in the CRD.
//!
//! Nobody writes against these by hand. `tack_runtime::hooks` has the typed form, and generated code joins the two.

use std::collections::BTreeMap;

use futures::future::BoxFuture;
use serde_json::Value;
use tack_api::description::Path;

use crate::Identity;
pub use crate::observe::read::{CallFailure, Reader};
use crate::observe::session::Scope;
use crate::plan::{PlanError, Step};
use crate::report::Refusal;

/// A service's hooks, by the names that its description uses.
pub type Hooks = &'static [(&'static str, Hook)];

/// What a planning hook returns. No steps means that there is nothing to do after all.
pub type Planned = Result<Vec<Step>, PlanError>;

/// What a hook that reads AWS returns.
pub type Lookup<'a, T> = BoxFuture<'a, Result<T, CallFailure>>;

/// A hook, by the place that the hints give it.
#[derive(Clone, Copy)]
pub enum Hook {
    /// Finds the resources that a spec could stand for, while their identity is unknown.
    Identify(for<'a> fn(Reader<'a>, Sought<'a>) -> Lookup<'a, Vec<Identity>>),
    /// Gives the one identity of a resource that users can name in several ways.
    Qualify(for<'a> fn(Reader<'a>, &'a Identity) -> Lookup<'a, Identity>),
    /// Gives the members to add to a record, or nothing if the resource is missing after all.
    Observe(for<'a> fn(Reader<'a>, &'a Identity, &'a Value) -> Lookup<'a, Option<Value>>),
    /// Puts a field's value into the form that is compared and sent. On a list it must treat each item on its own.
    Normalise(fn(Value, Side, Subject<'_>) -> Result<Value, Refusal>),
    /// Gives the members that a list is to hold, from those that are wanted and the record.
    Keep(fn(Value, &Value, Subject<'_>) -> Result<Value, Refusal>),
    /// Validates the desired spec, and may change the controller's copy of it.
    Adjust(fn(Adjustment<'_>) -> Result<(), Refusal>),
    /// Gives the create call, from the one that the hints plan.
    Create(fn(Creation<'_>, Step) -> Result<Step, PlanError>),
    /// Gives the calls of one route or of the delete, from those that the hints plan.
    Plan(fn(Facts<'_>, Vec<Step>) -> Planned),
    /// Says how to fill a Secret, given the key that the spec names.
    Export(fn(&Identity, &str) -> Result<Export, Refusal>),
}

/// Keys of a Secret, with their values.
pub type Entries = BTreeMap<String, String>;

/// What an exporting hook plans.
pub struct Export {
    /// The call that hands out what the Secret is to hold.
    pub step: Step,
    /// Makes the Secret's entries of that call's reply. A refusal must quote none of it.
    pub entries: Box<dyn FnOnce(Value) -> Result<Entries, Refusal> + Send>,
}

/// Text as an input's blob takes it. A Secret's placeholder still stands for the Secret's value.
pub fn blob(text: &str) -> String {
    serde_json::json!(k8s_openapi::ByteString(text.into())).as_str().unwrap_or_default().to_owned()
}

/// What an identifying hook has to go by.
#[derive(Clone, Copy)]
pub struct Sought<'a> {
    pub spec: &'a Value,
    /// The value of the object's owner tag.
    pub owner: &'a str,
    /// The client token of a create whose outcome is unknown.
    pub token: Option<&'a str>,
}

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    /// A user wrote it.
    Spec,
    /// AWS returned it.
    Aws,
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
    /// The same, still with the fields that are left to an autoscaler.
    pub written: &'a Value,
    /// What AWS holds, in the spec's shape. Nothing before the resource is created.
    pub observed: Option<&'a Value>,
    pub annotations: &'a BTreeMap<String, String>,
}

/// What a create hook sees.
pub struct Creation<'a> {
    pub scope: &'a Scope,
    pub spec: &'a Value,
    /// The results of the reads that the create needs.
    pub record: &'a Value,
    pub annotations: &'a BTreeMap<String, String>,
}

/// What a planning hook sees of a resource that exists.
pub struct Facts<'a> {
    pub subject: Subject<'a>,
    pub annotations: &'a BTreeMap<String, String>,
    pub deletion: Deletion,
    /// What each managed field should become.
    pub wanted: Value,
    /// What AWS holds for each field, or its default.
    pub observed: Value,
    /// The wanted value of each managed field, and the observed one of every other.
    pub outcome: Value,
    pub record: Value,
    /// The managed fields for which AWS does not hold what is wanted.
    pub differing: Vec<&'a Path>,
}

/// What a delete hook needs in order to keep a copy of the data.
#[derive(Clone, Debug)]
pub struct Deletion {
    /// Up to 20 digits and small letters that differ from one deletion to the next, and stay the same through its
    /// retries. It suits the name of a final snapshot.
    pub stamp: String,
    /// When the object was deleted.
    pub since: Option<k8s_openapi::jiff::Timestamp>,
    /// The user has said, by `delete-data`, that the data may go without a copy.
    pub discards_data: bool,
    /// A plan asks only whether the delete would destroy data in the end. The hook should pass over what ends by
    /// itself, such as a wait for other deletes. Its calls are neither shown nor sent.
    pub looks_ahead: bool,
}
