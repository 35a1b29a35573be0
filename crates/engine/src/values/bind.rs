//! Fills inputs and tests patterns, from the sources that a description names.

use serde_json::{Map, Value};
use tack_api::description::{Call, ErrorPattern, Form, Path, Pattern, Source, Target, Transform};

use crate::Identity;
use crate::interface::AwsError;
use crate::observe::session::Scope;
use crate::values::text::{fits, items, plain};

/// What sources can draw on.
#[derive(Clone, Copy)]
pub(crate) struct Bindings<'a> {
    pub scope: &'a Scope,
    pub identity: &'a Identity,
    pub owner: &'a str,
    pub spec: &'a Value,
    pub record: &'a Value,
    pub item: &'a Value,
    pub current: &'a Value,
}

impl<'a> Bindings<'a> {
    pub fn new(scope: &'a Scope, identity: &'a Identity) -> Self {
        let none = &Value::Null;
        Self { scope, identity, owner: "", spec: none, record: none, item: none, current: none }
    }

    /// Null where the source has no value.
    pub fn value(&self, source: &Source) -> Value {
        match source {
            Source::Value(value) => value.clone(),
            Source::Id(key) => self.identity.get(key).map(String::as_str).filter(|it| !it.is_empty()).into(),
            Source::Spec(path) => at(path, self.spec),
            Source::Observed(path) => at(path, self.record),
            Source::Item(path) | Source::Items(path) => at(path, self.item),
            Source::Current(path) => at(path, self.current),
            Source::Region => self.scope.region.as_str().into(),
            Source::Owner => self.owner.into(),
            Source::Via(transform, inner) => transformed(*transform, &self.value(inner)),
        }
    }

    pub fn input(&self, call: &Call) -> Value {
        let mut input = Value::Object(Map::new());
        call.input.iter().for_each(|(target, source)| put(&mut input, target, self.value(source)));
        input
    }

    pub fn fit(&self, pattern: &Pattern, item: &Value) -> bool {
        pattern.iter().all(|(path, allowed)| {
            let held = path.all(item);
            allowed.iter().any(|source| match source {
                Source::Value(Value::Null) => held.is_empty(),
                Source::Value(constant) => held.iter().any(|found| fits(&plain(constant), &plain(found.value))),
                _ => items(&self.value(source)).iter().any(|value| held.iter().any(|found| found.value == value)),
            })
        })
    }

    pub fn fit_any(&self, patterns: &[Pattern], item: &Value) -> bool {
        patterns.iter().any(|pattern| self.fit(pattern, item))
    }
}

/// The value at `path`, or a list of the values if the path crosses a list.
fn at(path: &Path, root: &Value) -> Value {
    path.get(root).cloned().unwrap_or_else(|| {
        let found = path.all(root);
        if found.is_empty() { Value::Null } else { found.iter().map(|found| found.value.clone()).collect() }
    })
}

pub(crate) fn transformed(transform: Transform, value: &Value) -> Value {
    match transform {
        Transform::IsSet => items(value).iter().any(|value| value != "").into(),
        Transform::LastSegment => value.as_str().map(last_segment).into(),
        Transform::WithoutScheme => value.as_str().map(|text| text.strip_prefix("https://").unwrap_or(text)).into(),
    }
}

pub(crate) fn last_segment(text: &str) -> &str {
    text.rsplit(['/', ':']).next().unwrap_or(text)
}

/// Puts `value` into an input, unless it is null.
pub(crate) fn put(input: &mut Value, target: &Target, value: Value) {
    let value = match (target.form, value) {
        (_, Value::Null) => return,
        (Form::AsIs, value) => value,
        (Form::First, value) => items(&value).first().cloned().unwrap_or_default(),
        (Form::Text, value) => plain(&value).into(),
    };
    if !value.is_null() {
        target.member.set(input, value);
    }
}

pub(crate) fn is_one_of(error: &AwsError, patterns: &[ErrorPattern]) -> bool {
    patterns.iter().any(|pattern| {
        fits(&pattern.code, &error.code) && pattern.message.as_ref().is_none_or(|part| error.message.contains(part))
    })
}
