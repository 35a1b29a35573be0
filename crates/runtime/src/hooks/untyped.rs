//! Calls typed hooks for the engine, which works on JSON. Only generated code uses this.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tack_engine::hooks::{self as engine, Facts, Lookup, Planned};
use tack_engine::{Identity, Step};

use super::{
    Adjustment, Annotations, Call, CallFailure, Creation, Kind, PlanError, Reader, Refusal, Resource, Side, Subject,
};

pub fn decode<T: DeserializeOwned>(value: &Value) -> Result<T, Refusal> {
    T::deserialize(value).map_err(|error| Refusal(format!("has a value that the model has no place for: {error}")))
}

/// Generated types hold nothing that JSON cannot.
pub fn encode(value: &impl Serialize) -> Value {
    serde_json::to_value(value).unwrap_or_default()
}

fn subject<K: Kind>(engine::Subject { scope, identity }: engine::Subject<'_>) -> Result<Subject<'_, K>, Refusal> {
    Ok(Subject { id: (!identity.is_empty()).then(|| super::convert(identity)).transpose()?, scope })
}

pub fn identify<'a, K: Kind<Spec: Send>, Found: Future<Output = Result<Vec<K::Id>, CallFailure>> + Send>(
    reader: engine::Reader<'a>,
    sought: engine::Sought<'a>,
    hook: impl FnOnce(Reader<'a>, K::Spec) -> Found + Send + 'a,
) -> Lookup<'a, Vec<Identity>> {
    Box::pin(async move {
        let unexpected = |cause| CallFailure::unexpected("the identify hook", cause);
        let found = hook(Reader(reader, Some(sought)), decode(sought.spec).map_err(unexpected)?).await?;
        found.iter().map(|id| super::convert(id).map_err(unexpected)).collect()
    })
}

pub fn qualify<'a, K: Kind<Id: Send>, Whole: Future<Output = Result<K::Id, CallFailure>> + Send>(
    reader: engine::Reader<'a>,
    identity: &'a Identity,
    hook: impl FnOnce(Reader<'a>, K::Id) -> Whole + Send + 'a,
) -> Lookup<'a, Identity> {
    Box::pin(async move {
        let unexpected = |cause| CallFailure::unexpected("the qualify hook", cause);
        let id = super::convert(identity).map_err(unexpected)?;
        super::convert(&hook(Reader(reader, None), id).await?).map_err(unexpected)
    })
}

pub fn observe<
    'a,
    K: Kind<Id: Send, Record: Send>,
    Provided: Serialize,
    Seen: Future<Output = Result<Option<Provided>, CallFailure>> + Send,
>(
    reader: engine::Reader<'a>,
    identity: &'a Identity,
    record: &'a Value,
    hook: impl FnOnce(Reader<'a>, K::Id, K::Record) -> Seen + Send + 'a,
) -> Lookup<'a, Option<Value>> {
    Box::pin(async move {
        let unexpected = |cause| CallFailure::unexpected("the observe hook", cause);
        let (id, record) = (super::convert(identity).map_err(unexpected)?, decode(record).map_err(unexpected)?);
        Ok(hook(Reader(reader, None), id, record).await?.as_ref().map(encode))
    })
}

pub fn normalise<K: Kind, T: DeserializeOwned + Serialize>(
    value: Value,
    side: Side,
    of: engine::Subject<'_>,
    hook: impl FnOnce(T, Side, &Subject<'_, K>) -> Result<T, Refusal>,
) -> Result<Value, Refusal> {
    Ok(encode(&hook(decode(&value)?, side, &subject(of)?)?))
}

pub fn keep<K: Kind, T: DeserializeOwned + Serialize>(
    wanted: Value,
    record: &Value,
    of: engine::Subject<'_>,
    hook: impl FnOnce(T, &K::Record, &Subject<'_, K>) -> Result<T, Refusal>,
) -> Result<Value, Refusal> {
    Ok(encode(&hook(decode(&wanted)?, &decode(record)?, &subject(of)?)?))
}

pub fn adjust<K: Kind>(
    engine::Adjustment { spec, written, observed, annotations }: engine::Adjustment<'_>,
    hook: impl FnOnce(&mut K::Spec, &Adjustment<'_, K>) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let (written, observed) = (decode(written)?, observed.map(decode).transpose()?);
    let mut typed = decode(spec)?;
    let result = hook(&mut typed, &Adjustment { written, observed, annotations: Annotations(annotations) });
    *spec = encode(&typed);
    result
}

pub fn create<K: Kind, Usual: DeserializeOwned>(
    engine::Creation { scope, spec, record, annotations }: engine::Creation<'_>,
    step: Step,
    hook: impl FnOnce(&Creation<'_, K>, Usual) -> Result<K::Input, PlanError>,
) -> Result<Step, PlanError> {
    let creation =
        Creation { spec: decode(spec)?, record: decode(record)?, annotations: Annotations(annotations), scope };
    Ok(Call::<K::Input>::new(hook(&creation, decode(&step.input)?)?).into())
}

pub fn export<K: Kind>(
    identity: &Identity,
    key: &str,
    hook: impl FnOnce(K::Id, &str) -> Result<super::Export, Refusal>,
) -> Result<engine::Export, Refusal> {
    Ok(hook(super::convert(identity)?, key)?.0)
}

pub fn plan<K: Kind>(
    facts: Facts<'_>,
    steps: Vec<Step>,
    hook: impl FnOnce(&Resource<'_, K>, Vec<Call<K::Input>>) -> Result<Vec<Call<K::Input>>, PlanError>,
) -> Planned {
    let resource = Resource {
        id: super::convert(facts.subject.identity)?,
        wanted: decode(&facts.wanted)?,
        observed: decode(&facts.observed)?,
        outcome: decode(&facts.outcome)?,
        record: decode(&facts.record)?,
        annotations: Annotations(facts.annotations),
        scope: facts.subject.scope,
        deletion: facts.deletion,
        differing: facts.differing,
    };
    let calls = steps.into_iter().map(Call::try_from).collect::<Result<_, _>>()?;
    Ok(hook(&resource, calls)?.into_iter().map(Step::from).collect())
}
