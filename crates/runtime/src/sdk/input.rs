//! From JSON to the SDK's types. Nothing is dropped: whatever does not fit is an error that names its place.

use std::collections::HashMap;
use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;

use aws_smithy_runtime_api::client::orchestrator::HttpResponse;
use aws_smithy_runtime_api::client::result::SdkError;
use aws_smithy_types::date_time::Format;
use aws_smithy_types::error::operation::BuildError;
use aws_smithy_types::{Blob, DateTime, Document, Number, base64};
use futures::FutureExt;
use serde_json::{Map, Value};

use super::{CallError, Started};

/// A value that does not fit its member. It never quotes text, which may be a secret.
#[derive(Debug, PartialEq)]
pub struct Invalid {
    /// As in `.tags[0].key`.
    path: String,
    problem: String,
}

impl Invalid {
    fn new(problem: impl Into<String>) -> Self {
        Self { path: String::new(), problem: problem.into() }
    }

    fn expected(wanted: &str, found: &Value) -> Self {
        let found = match found {
            Value::String(_) => "a string".to_owned(),
            Value::Array(_) => "a list".to_owned(),
            Value::Object(_) => "an object".to_owned(),
            plain => plain.to_string(),
        };
        Self::new(format!("expected {wanted}, found {found}"))
    }

    fn in_member(mut self, key: &str) -> Self {
        self.path = format!(".{key}{}", self.path);
        self
    }

    fn in_item(mut self, index: usize) -> Self {
        self.path = format!("[{index}]{}", self.path);
        self
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path.strip_prefix('.') {
            Some(path) => write!(formatter, "{path}: {}", self.problem),
            None => formatter.write_str(&self.problem),
        }
    }
}

/// A type that the service `S` takes as input.
pub trait FromJson<S>: Sized {
    /// Fails on a value of another type, and on a member that the type lacks.
    fn from_json(value: Value) -> Result<Self, Invalid>;
}

/// Implements [`FromJson`] for an enum of the SDK. A value that the SDK does not know is sent, for AWS to judge.
#[doc(hidden)]
#[macro_export]
macro_rules! enum_from_json {
    ($service:ty, $name:ty) => {
        impl $crate::sdk::FromJson<$service> for $name {
            fn from_json(value: $crate::sdk::Value) -> Result<Self, $crate::sdk::Invalid> {
                <String as $crate::sdk::FromJson<$service>>::from_json(value).map(|text| Self::from(text.as_str()))
            }
        }
    };
}

/// An object whose members are taken one by one. The first problem is kept until the end, which spares each of
/// thousands of generated setter calls an early return.
pub struct Members<S> {
    rest: Map<String, Value>,
    problem: Option<Invalid>,
    service: PhantomData<S>,
}

impl<S> Members<S> {
    /// Starts on `value`, which must be an object.
    pub fn of(value: Value) -> Self {
        let (rest, problem) = match value {
            Value::Object(members) => (members, None),
            other => (Map::new(), Some(Invalid::expected("an object", &other))),
        };
        Self { rest, problem, service: PhantomData }
    }

    /// A null member counts as absent.
    #[inline(never)]
    pub fn take<T: FromJson<S>>(&mut self, key: &str) -> Option<T> {
        match T::from_json(self.remove(key)?) {
            Ok(value) => Some(value),
            Err(invalid) => {
                self.note(invalid, key);
                None
            }
        }
    }

    /// Ends a structure.
    pub fn finish<T>(self, built: impl Built<T>) -> Result<T, Invalid> {
        self.check()?;
        built.into_result()
    }

    /// Ends a union.
    pub fn only<T>(self, variants: Vec<Option<T>>) -> Result<T, Invalid> {
        self.check()?;
        let mut given = variants.into_iter().flatten();
        match (given.next(), given.next()) {
            (Some(variant), None) => Ok(variant),
            _ => Err(Invalid::new("expected exactly one member")),
        }
    }

    /// Ends an operation's input. The request leaves only when the result is polled.
    pub fn send<O: 'static, E: 'static>(
        self,
        request: impl Future<Output = Result<O, SdkError<E, HttpResponse>>> + Send + 'static,
        to_json: fn(&O) -> Value,
    ) -> Started
    where
        CallError: From<SdkError<E, HttpResponse>>,
    {
        self.check()?;
        Ok(Box::pin(request.map(move |result| Ok(to_json(&result?)))))
    }

    fn remove(&mut self, key: &str) -> Option<Value> {
        self.rest.remove(key).filter(|value| !value.is_null())
    }

    fn note(&mut self, invalid: Invalid, key: &str) {
        self.problem.get_or_insert(invalid.in_member(key));
    }

    fn check(self) -> Result<(), Invalid> {
        let unknown = self.rest.keys().next().map(|key| Invalid::new("no such member").in_member(key));
        self.problem.or(unknown).map_or(Ok(()), Err)
    }
}

/// What a builder gives: only those of structures with required members can fail.
pub trait Built<T> {
    /// The structure, or which member it lacks.
    fn into_result(self) -> Result<T, Invalid>;
}

impl<T> Built<T> for T {
    fn into_result(self) -> Result<T, Invalid> {
        Ok(self)
    }
}

impl<T> Built<T> for Result<T, BuildError> {
    fn into_result(self) -> Result<T, Invalid> {
        self.map_err(|error| Invalid::new(error.to_string()))
    }
}

impl<S> FromJson<S> for String {
    fn from_json(value: Value) -> Result<Self, Invalid> {
        match value {
            Value::String(text) => Ok(text),
            other => Err(Invalid::expected("a string", &other)),
        }
    }
}

/// Implements [`FromJson`] for types that are read from a borrowed value.
macro_rules! scalars {
    ($($type:ty, $wanted:literal, $read:expr;)*) => {$(
        impl<S> FromJson<S> for $type {
            fn from_json(value: Value) -> Result<Self, Invalid> {
                let read: fn(&Value) -> Option<Self> = $read;
                read(&value).ok_or_else(|| Invalid::expected($wanted, &value))
            }
        }
    )*};
}

scalars! {
    bool, "true or false", Value::as_bool;
    i8, "an 8-bit integer", |value| value.as_i64()?.try_into().ok();
    i16, "a 16-bit integer", |value| value.as_i64()?.try_into().ok();
    i32, "a 32-bit integer", |value| value.as_i64()?.try_into().ok();
    i64, "a 64-bit integer", Value::as_i64;
    f32, "a 32-bit number", |value| Some(value.as_f64()? as f32).filter(|number| number.is_finite());
    f64, "a number", Value::as_f64;
    DateTime, "an RFC 3339 time", |value| DateTime::from_str(value.as_str()?, Format::DateTimeWithOffset).ok();
    Blob, "base64", |value| base64::decode(value.as_str()?).ok().map(Blob::new);
    (), "an empty object", |value| value.as_object()?.is_empty().then_some(());
}

impl<S> FromJson<S> for Document {
    fn from_json(value: Value) -> Result<Self, Invalid> {
        Ok(document(value))
    }
}

fn document(value: Value) -> Document {
    match value {
        Value::Null => Document::Null,
        Value::Bool(flag) => Document::Bool(flag),
        Value::String(text) => Document::String(text),
        Value::Number(number) => (number.as_u64().map(Number::PosInt))
            .or(number.as_i64().map(Number::NegInt))
            .or(number.as_f64().map(Number::Float))
            .map_or(Document::Null, Document::Number),
        Value::Array(items) => Document::Array(items.into_iter().map(document).collect()),
        Value::Object(members) => {
            Document::Object(members.into_iter().map(|(key, value)| (key, document(value))).collect())
        }
    }
}

impl<S, T: FromJson<S>> FromJson<S> for Box<T> {
    fn from_json(value: Value) -> Result<Self, Invalid> {
        T::from_json(value).map(Box::new)
    }
}

/// An item of a sparse list or map.
impl<S, T: FromJson<S>> FromJson<S> for Option<T> {
    fn from_json(value: Value) -> Result<Self, Invalid> {
        if value.is_null() { Ok(None) } else { T::from_json(value).map(Some) }
    }
}

impl<S, T: FromJson<S>> FromJson<S> for Vec<T> {
    fn from_json(value: Value) -> Result<Self, Invalid> {
        let Value::Array(items) = value else { return Err(Invalid::expected("a list", &value)) };
        // A loop compiles to far less than `collect`, and there is a copy for each of the SDK's types.
        let mut list = Vec::with_capacity(items.len());
        for item in items {
            list.push(T::from_json(item).map_err(|invalid| invalid.in_item(list.len()))?);
        }
        Ok(list)
    }
}

impl<S, K: FromJson<S> + Eq + Hash, V: FromJson<S>> FromJson<S> for HashMap<K, V> {
    fn from_json(value: Value) -> Result<Self, Invalid> {
        let Value::Object(members) = value else { return Err(Invalid::expected("an object", &value)) };
        let mut map = HashMap::new();
        for (key, value) in members {
            let value = V::from_json(value).map_err(|invalid| invalid.in_member(&key))?;
            map.insert(K::from_json(Value::String(key))?, value);
        }
        Ok(map)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::sdk::ToJson;

    fn problem<T: FromJson<()>>(input: Value) -> String {
        let mut members = Members::<()>::of(input);
        members.take::<T>("size");
        members.check().unwrap_err().to_string()
    }

    fn round_trip<T: FromJson<()> + ToJson<()>>(value: Value) -> Value {
        T::from_json(value).unwrap().to_json()
    }

    #[test]
    fn what_does_not_fit_is_named() {
        assert_eq!(problem::<i32>(json!({"size": 1_i64 << 31})), "size: expected a 32-bit integer, found 2147483648");
        assert_eq!(problem::<i32>(json!({"size": 1, "sise": 2})), "sise: no such member");
        assert_eq!(problem::<Blob>(json!({"size": "a secret!"})), "size: expected base64, found a string");
        assert_eq!(problem::<i32>(json!([])), "expected an object, found a list");
        assert_eq!(
            problem::<Vec<HashMap<String, bool>>>(json!({"size": [{}, {"on": 1}]})),
            "size[1].on: expected true or false, found 1"
        );
    }

    #[test]
    fn a_union_takes_exactly_one_member() {
        let only = |variants| Members::<()>::of(json!({})).only::<u8>(variants).ok();
        assert_eq!(only(vec![None, Some(1)]), Some(1));
        assert_eq!(only(vec![None, None]), None);
        assert_eq!(only(vec![Some(1), Some(2)]), None);
    }

    #[test]
    fn values_come_back_as_they_went() {
        let document = json!({"a": [1, -2, 0.5, null, true, "x"], "b": null});
        assert_eq!(round_trip::<Document>(document.clone()), document);
        assert_eq!(round_trip::<f32>(json!(0.1)), json!(0.1));
        assert_eq!(round_trip::<Blob>(json!("AAE=")), json!("AAE="));
        assert_eq!(round_trip::<Vec<Option<i64>>>(json!([1, null])), json!([1, null]));
        assert_eq!(round_trip::<DateTime>(json!("2020-01-01T02:00:00.75+02:00")), json!("2020-01-01T00:00:00Z"));
    }
}
