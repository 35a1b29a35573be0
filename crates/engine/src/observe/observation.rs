//! A record, seen as a spec, a status, tags and a phase.

use std::hash::{DefaultHasher, Hash, Hasher};

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};
use tack_api::description::{Field, FieldRead, Found, Kind, Path, Type};

use crate::desired::tags::{self, OWNER_KEYS, TagMap};
use crate::hooks::{Side, Subject};
use crate::observe::session::Scope;
use crate::report::Refusal;
use crate::values::bind::{Bindings, transformed};
use crate::values::compare::canonical;
use crate::values::schema::for_status;
use crate::values::text::{fits, items, plain};
use crate::{Identity, Reconciler};

/// The member of a record that says that AWS refused to show the tags, because the resource is busy.
pub(super) const TAGS_ARE_HIDDEN: &str = "tagsAreHidden";

/// What AWS holds for one resource.
#[derive(Clone, Debug)]
pub(crate) struct Observation {
    pub identity: Identity,
    pub record: Value,
    /// The fields, in the spec's shape and in tidy form.
    pub spec: Value,
    pub tags: TagMap,
    pub phase: Phase,
    /// It is not a read, but what a create is taken to have left.
    pub is_assumed: bool,
}

/// Where a resource is in its life.
#[derive(Clone, Copy, Debug, Hash, PartialEq)]
pub(crate) enum Phase {
    Ready,
    Impaired,
    Busy,
    Failed,
    Deleting,
    /// Deleted, but the kind's `restore` hook can bring it back.
    SoftDeleted,
    Ended,
    Gone,
}

impl Phase {
    pub fn of(kind: &Kind, scope: &Scope, record: &Value) -> Self {
        let Some(states) = &kind.state else { return Self::Ready };
        let state = states.path.texts(record).next().unwrap_or_default();
        let classes = [
            (&states.ready, Self::Ready),
            (&states.impaired, Self::Impaired),
            (&states.gone, Self::Gone),
            (&states.ended, if kind.hooks.restore.is_some() { Self::SoftDeleted } else { Self::Ended }),
            (&states.failed, Self::Failed),
            (&states.deleting, Self::Deleting),
        ];
        match classes.iter().find(|(names, _)| names.iter().any(|name| fits(name, state))) {
            Some((_, Self::Ready)) if Bindings::new(scope, &Identity::new()).fit_any(&states.impaired_if, record) => {
                Self::Impaired
            }
            Some((_, phase)) => *phase,
            None => Self::Busy,
        }
    }

    /// Nothing is left of the resource but its listing.
    pub fn is_over(self) -> bool {
        matches!(self, Self::Ended | Self::Gone)
    }

    /// A delete has nothing left to do.
    pub fn is_deleted(self) -> bool {
        self.is_over() || self == Self::SoftDeleted
    }
}

/// One member of a collection, with what AWS listed for it.
pub(crate) struct HeldMember<'a> {
    pub value: Value,
    pub listed: &'a Value,
}

impl Observation {
    pub fn new(reconciler: Reconciler<'_>, scope: &Scope, identity: Identity, record: Value) -> Result<Self, Refusal> {
        let kind = reconciler.kind;
        let tags = kind.tags.as_ref().and_then(|tags| tags.read.get(&record)).map(tags::read).unwrap_or_default();
        let phase = match Phase::of(kind, scope, &record) {
            Phase::Ready if record[TAGS_ARE_HIDDEN] == true => Phase::Busy,
            phase => phase,
        };
        let mut observation = Self { identity, record, spec: Value::Null, tags, phase, is_assumed: false };
        let mut spec = Value::Object(Map::new());
        for field in &kind.fields {
            let value = observation.field(reconciler, scope, field)?;
            if !value.is_null() {
                field.path.set(&mut spec, value);
            }
        }
        observation.spec = spec;
        Ok(observation)
    }

    /// A resource of which nothing is known but its identity.
    pub fn unread(identity: Identity) -> Self {
        let (record, spec) = (Value::Object(Map::new()), Value::Object(Map::new()));
        Self { identity, record, spec, tags: TagMap::new(), phase: Phase::Ready, is_assumed: true }
    }

    pub fn bindings<'a>(&'a self, scope: &'a Scope) -> Bindings<'a> {
        Bindings { record: &self.record, ..Bindings::new(scope, &self.identity) }
    }

    /// Whether the tags are unknown, and so is the owner.
    pub fn hides_tags(&self) -> bool {
        self.record[TAGS_ARE_HIDDEN] == true
    }

    pub fn owner(&self) -> Option<&str> {
        OWNER_KEYS.iter().find_map(|key| self.tags.get(*key)).map(String::as_str)
    }

    pub fn arn<'a>(&'a self, kind: &Kind) -> Option<&'a str> {
        kind.arn.as_ref()?.texts(&self.record).next()
    }

    pub fn unique_id(&self, kind: &Kind) -> Option<String> {
        Some(plain(kind.unique_id.as_ref()?.read.get(&self.record)?).into_owned())
    }

    /// The identity as a message shows it.
    pub fn name(&self) -> String {
        name_of(&self.identity)
    }

    fn field(&self, reconciler: Reconciler<'_>, scope: &Scope, field: &Field) -> Result<Value, Refusal> {
        let Some(reading) = &field.read else { return Ok(Value::Null) };
        let node = reconciler.kind.node(&field.path);
        if !reading.true_if.is_empty() {
            let holds = |found: &Found<'_>| reading.true_if.iter().any(|value| fits(value, &plain(found.value)));
            return Ok(self.listed(scope, reading).iter().any(holds).into());
        }
        if node.r#type != Type::List && reading.entries.is_none() {
            let first = self.listed(scope, reading).first().map(|found| found.value);
            return first.map_or(Ok(Value::Null), |value| self.read(reconciler, scope, field, value.clone()));
        }
        let members = self.members(reconciler, scope, field)?.into_iter().map(|member| member.value);
        if node.r#type == Type::List {
            return Ok(members.collect());
        }
        Ok(members.map(|mut entry| (plain(&entry["key"]).into_owned(), entry["value"].take())).collect())
    }

    /// The field's members. Those of a map are `{key, value}`, and a lone value is the only member.
    pub fn members(
        &self,
        reconciler: Reconciler<'_>,
        scope: &Scope,
        field: &Field,
    ) -> Result<Vec<HeldMember<'_>>, Refusal> {
        let Some(reading) = &field.read else { return Ok(Vec::new()) };
        let node = reconciler.kind.node(&field.path);
        let mut members = Vec::new();
        for found in self.listed(scope, reading) {
            let part = |path: &Path| path.get(found.value).cloned().unwrap_or_default();
            let value = match &reading.entries {
                Some((key, value)) => [(plain(&part(key)).into_owned(), part(value))].into_iter().collect(),
                None if node.r#type == Type::List => vec![found.value.clone()].into(),
                None => found.value.clone(),
            };
            let values = crate::plan::members_of(node, self.read(reconciler, scope, field, value)?);
            members.extend(values.into_iter().map(|value| HeldMember { value, listed: found.item }));
        }
        Ok(members)
    }

    fn listed(&self, scope: &Scope, reading: &FieldRead) -> Vec<Found<'_>> {
        let bindings = self.bindings(scope);
        let pending = reading.pending.as_ref().map(|path| path.all(&self.record)).filter(|found| !found.is_empty());
        let mut listed = pending.unwrap_or_else(|| reading.path.all(&self.record));
        listed.retain(|found| !bindings.fit_any(&reading.except, found.item));
        listed
    }

    fn read(
        &self,
        reconciler: Reconciler<'_>,
        scope: &Scope,
        field: &Field,
        mut value: Value,
    ) -> Result<Value, Refusal> {
        if field.read.as_ref().is_some_and(|reading| reading.encoded) {
            decode(&mut value);
        }
        if let Some(transform) = field.read.as_ref().and_then(|reading| reading.via) {
            value = transformed(transform, &value);
        }
        reconciler.normalise(field, &value, Side::Aws, Subject { scope, identity: &self.identity })
    }

    /// The fields whose value is one that AWS has accepted and is yet to apply.
    pub fn pending<'k>(&self, kind: &'k Kind) -> Vec<&'k Path> {
        let is_pending = |reading: &FieldRead| reading.pending.iter().any(|path| !path.all(&self.record).is_empty());
        kind.fields.iter().filter(|field| field.read.as_ref().is_some_and(is_pending)).map(|it| &it.path).collect()
    }

    /// The kind's own status fields.
    pub fn status(&self, kind: &Kind) -> Map<String, Value> {
        let mut status = Map::new();
        for (name, path) in &kind.status_fields {
            let Some(node) = kind.status.members.get(name) else { continue };
            let mut value = match path.get(&self.record) {
                Some(value) if value.is_array() == (node.r#type == Type::List) => for_status(node, value),
                _ => {
                    let all: Value = path.all(&self.record).iter().map(|found| found.value.clone()).collect();
                    for_status(node, if node.r#type == Type::List { &all } else { &all[0] })
                }
            };
            if node.compare == tack_api::description::Compare::Policy {
                decode(&mut value);
            }
            status.extend((!value.is_null()).then(|| (name.clone(), value)));
        }
        status
    }

    /// The state as AWS names it, and the reason if AWS gives one.
    pub fn state(&self, kind: &Kind) -> String {
        let Some(states) = &kind.state else { return String::new() };
        let state = states.path.texts(&self.record).next().unwrap_or("in an unknown state");
        with_reasons(state, &states.reason, &self.record)
    }

    /// What impairs the resource apart from its state, as a remark on that state.
    pub fn impairment(&self, kind: &Kind, scope: &Scope) -> String {
        let mut patterns = kind.state.iter().flat_map(|states| &states.impaired_if);
        let Some(pattern) = patterns.find(|pattern| self.bindings(scope).fit(pattern, &self.record)) else {
            return String::new();
        };
        let held =
            pattern.keys().map(|path| format!("{path} is {}", path.texts(&self.record).collect::<Vec<_>>().join(", ")));
        format!(" ({})", held.collect::<Vec<_>>().join("; "))
    }

    /// Differs whenever a reconcile could come to another result, apart from status fields that change by themselves.
    pub fn fingerprint(&self, kind: &Kind) -> u64 {
        let (mut hasher, mut status) = (DefaultHasher::new(), self.status(kind));
        status.retain(|name, _| !kind.volatile.contains(name));
        let spec = canonical(&kind.spec, &self.spec);
        (spec, status, &self.tags, self.phase, self.arn(kind), self.unique_id(kind)).hash(&mut hasher);
        hasher.finish()
    }
}

pub(crate) fn name_of(identity: &Identity) -> String {
    identity.values().map(String::as_str).filter(|key| !key.is_empty()).collect::<Vec<_>>().join("/")
}

pub(crate) fn with_reasons(state: &str, reasons: &[Path], root: &Value) -> String {
    let reasons: Vec<_> = reasons.iter().flat_map(|path| path.texts(root)).filter(|text| !text.is_empty()).collect();
    if reasons.is_empty() { state.to_owned() } else { format!("{state}: {}", reasons.join(": ")) }
}

/// Decodes exactly once. Text that already starts as JSON does was not encoded, and a `%` in it is the user's.
fn decode(value: &mut Value) {
    match value {
        Value::String(text) if !text.trim_start().starts_with('{') => {
            *text = percent_decode_str(text).decode_utf8_lossy().into_owned();
        }
        Value::Object(entries) => entries.values_mut().for_each(decode),
        _ => {}
    }
}

/// Whether `value` has `text` anywhere in it.
pub(crate) fn mentions(value: &Value, text: &str) -> bool {
    match value {
        Value::Object(members) => members.values().any(|value| mentions(value, text)),
        Value::Array(_) => items(value).iter().any(|value| mentions(value, text)),
        _ => value == text,
    }
}
