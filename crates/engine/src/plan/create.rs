//! The create call, and what a resource is taken to hold right after it.

use serde_json::{Map, Value};
use tack_api::description::{Field, Form, Kind, Type};

use super::Step;
use crate::desired::Desired;
use crate::desired::tags::written;
use crate::observe::observation::{Observation, Phase};
use crate::observe::session::Scope;
use crate::values::bind::{Bindings, put};
use crate::values::text::items;
use crate::{Identity, Reconciler};

pub(crate) fn create_step(reconciler: Reconciler<'_>, scope: &Scope, desired: &Desired, token: Option<&str>) -> Step {
    let (kind, none) = (reconciler.kind, Identity::new());
    let call = &kind.create.call;
    let mut input = Bindings { spec: &desired.spec, ..Bindings::new(scope, &none) }.input(call);
    if let Some((member, token)) = reconciler.operation(&call.operation).and_then(|it| it.token.as_ref()).zip(token) {
        member.set(&mut input, token.into());
    }
    for field in &kind.fields {
        if let Some((target, value)) = field.create.as_ref().zip(sent(kind, field, desired)) {
            put(&mut input, target, value);
        }
    }
    if let Some((form, member)) = kind.tags.as_ref().and_then(|form| Some((form, form.create.as_ref()?))) {
        member.set(&mut input, written(form, &desired.tags));
    }
    Step::new(&call.operation, input)
}

/// As much of a field as the create call takes.
fn sent(kind: &Kind, field: &Field, desired: &Desired) -> Option<Value> {
    let (target, value) = (field.create.as_ref()?, desired.given(kind, &field.path)?);
    let is_refused_default = field.omit_default && field.default.as_ref() == Some(value);
    if is_refused_default || field.yields_to.as_ref().is_some_and(|other| desired.given(kind, other).is_some()) {
        return None;
    }
    let limit = if target.form == Form::First { Some(1) } else { field.create_limit };
    Some(limit.map_or_else(|| value.clone(), |limit| items(value).iter().take(limit).cloned().collect()))
}

/// What a new resource holds if AWS did as it was asked.
pub(crate) fn assumed_after_create(kind: &Kind, desired: &Desired, identity: Identity) -> Observation {
    let (mut spec, mut record) = (Value::Object(Map::new()), Value::Object(Map::new()));
    for field in &kind.fields {
        let Some(value) = sent(kind, field, desired).or_else(|| field.initial.clone()) else { continue };
        // A collection's members are read from the record, so they have to be there too.
        if let Some(reading) = field.read.as_ref().filter(|_| matches!(kind.node(&field.path).r#type, Type::List)) {
            reading.path.set(&mut record, value.clone());
        }
        field.path.set(&mut spec, value);
    }
    let tagged = kind.tags.as_ref().is_some_and(|form| form.create.is_some());
    let tags = if tagged { desired.tags.clone() } else { Default::default() };
    Observation { identity, record, spec, tags, phase: Phase::Ready, is_assumed: true }
}
