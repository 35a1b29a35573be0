//! The create call, and what a resource is taken to hold right after it.

use serde_json::{Map, Value};
use tack_api::description::{Field, Form, Kind, Type};

use super::{PlanError, Step};
use crate::Identity;
use crate::desired::tags::written;
use crate::desired::{Desired, Request};
use crate::hooks::{Creation, Hook};
use crate::observe::observation::{Observation, Phase};
use crate::values::bind::{Bindings, put};
use crate::values::compare::tidy;
use crate::values::text::items;

/// The token and the tags go in after the hook, since without them a resource could be made twice, or lost.
pub(crate) fn create_step(
    request: Request<'_>,
    desired: &Desired,
    record: &Value,
    token: Option<&str>,
) -> Result<Step, PlanError> {
    let Request { reconciler, scope, object, .. } = request;
    let (kind, none) = (reconciler.kind, Identity::new());
    let call = &kind.create.call;
    let mut input = Bindings { spec: &desired.spec, ..Bindings::new(scope, &none) }.input(call);
    for field in &kind.fields {
        if let Some((target, value)) = field.create.as_ref().zip(sent(kind, field, desired)) {
            put(&mut input, target, value);
        }
    }
    let mut step = Step::new(&call.operation, input);
    if let Some(Hook::Create(hook)) = reconciler.hook(&kind.create.hook) {
        step = hook(Creation { scope, spec: &desired.spec, record, annotations: &object.metadata.annotations }, step)?;
    }
    if let Some((operation, token)) = reconciler.operation(&step.operation).zip(token)
        && let Some(member) = operation.token.as_ref().filter(|member| member.get(&step.input).is_none())
    {
        member.set(&mut step.input, operation.fit_token(token).into());
    }
    if let Some((form, member)) = kind.tags.as_ref().and_then(|form| Some((form, form.create.as_ref()?))) {
        member.set(&mut step.input, written(form, &desired.tags));
    }
    Ok(step)
}

/// As much of a field as the create call takes.
fn sent(kind: &Kind, field: &Field, desired: &Desired) -> Option<Value> {
    let (target, value) = (field.create.as_ref()?, desired.given(kind, &field.path)?);
    let is_refused_default = field.omit_default && field.default.as_ref() == Some(value);
    if is_refused_default || field.yields_to.as_ref().is_some_and(|other| desired.given(kind, other).is_some()) {
        return None;
    }
    Some(if target.form == Form::First { items(value).iter().take(1).cloned().collect() } else { value.clone() })
}

/// As much of a field as `step` carries. A hook may have shortened it, or left it out.
pub(crate) fn carried(kind: &Kind, field: &Field, desired: &Desired, step: &Step) -> Option<Value> {
    let (target, sent) = (field.create.as_ref()?, sent(kind, field, desired)?);
    let in_input = step.input.pointer(&format!("/{}", target.member.as_str().replace('.', "/")))?;
    Some(if target.form == Form::AsIs { tidy(kind.node(&field.path), in_input) } else { sent })
}

/// What a new resource holds if AWS did as it was asked.
pub(crate) fn assumed_after_create(kind: &Kind, desired: &Desired, step: &Step, identity: Identity) -> Observation {
    let (mut spec, mut record) = (Value::Object(Map::new()), Value::Object(Map::new()));
    for field in &kind.fields {
        let Some(value) = carried(kind, field, desired, step).or_else(|| field.initial.clone()) else { continue };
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
