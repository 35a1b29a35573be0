//! Which of a live object's fields an earlier apply of its manifest set, and which others own.

use std::cmp::Reverse;

use serde_json::{Map, Value};

pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
/// The field manager of `kubectl apply --server-side`.
const KUBECTL: &str = "kubectl";

/// Each has the shape of the object. Whatever is not a mapping there is owned whole.
#[derive(Default)]
pub struct Owners {
    pub ours: Value,
    /// These keep a field that we let go.
    pub others: Vec<Value>,
}

impl Owners {
    /// The manifest is kubectl's if kubectl has applied the object. Otherwise it is taken to be that of the applier
    /// whose fields are most like its own, such as Flux or Argo CD.
    pub fn of(live: &Value, manifest: &Value) -> Self {
        let managers = live["metadata"]["managedFields"].as_array().map_or(&[][..], Vec::as_slice);
        let mut fields: Vec<_> = managers.iter().map(|manager| field_names(&manager["fieldsV1"])).collect();
        let appliers = || (0..managers.len()).filter(|at| managers[*at]["operation"] == "Apply");
        let kubectl = appliers().find(|at| managers[*at]["manager"] == KUBECTL);
        let last_applied = live["metadata"]["annotations"][LAST_APPLIED].as_str().filter(|_| kubectl.is_none());
        if let Some(ours) = last_applied.and_then(|text| serde_json::from_str(text).ok()) {
            // An apply on the client sends a patch, which asks no other owner.
            return Self { ours, others: Vec::new() };
        }
        let likeness = |at: &usize| {
            let fields = &fields[*at];
            (shared(&fields["spec"], &manifest["spec"]), shared(fields, manifest), Reverse(shared(fields, fields)))
        };
        let nearest = appliers().filter(|at| likeness(at).1 > 0).max_by_key(likeness);
        kubectl.or(nearest).map_or_else(Self::default, |at| Self { ours: fields.swap_remove(at), others: fields })
    }
}

/// A mapping in `managedFields` whose keys are all fields. Any other is owned whole.
fn field_names(fields: &Value) -> Value {
    let named = |(key, inner): (&String, &Value)| Some((key.strip_prefix("f:")?.to_owned(), field_names(inner)));
    let members: Map<_, _> = fields.as_object().into_iter().flatten().filter_map(named).collect();
    if members.is_empty() { true.into() } else { members.into() }
}

/// How many of `fields` the value has.
fn shared(fields: &Value, value: &Value) -> usize {
    let of_member = |(name, inner): (&String, &Value)| match inner {
        Value::Object(_) => shared(inner, &value[name]),
        _ => usize::from(!value[name].is_null()),
    };
    fields.as_object().into_iter().flatten().map(of_member).sum()
}
