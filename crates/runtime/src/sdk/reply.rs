//! From the SDK's types to JSON.

use std::collections::HashMap;

use aws_smithy_types::date_time::Format;
use aws_smithy_types::{Blob, DateTime, Document, Number, base64};
use serde_json::{Map, Value};

/// What the SDK puts in a required enum that a reply lacks.
const NO_VALUE: &str = "no value was set";

/// A type that the service `S` replies with. Null stands for an absent value.
pub trait ToJson<S> {
    /// The value, with its members spelled as in a CRD.
    fn to_json(&self) -> Value;
}

/// Implements [`ToJson`] for an enum of the SDK.
#[doc(hidden)]
#[macro_export]
macro_rules! enum_to_json {
    ($service:ty, $name:ty) => {
        impl $crate::sdk::ToJson<$service> for $name {
            fn to_json(&self) -> $crate::sdk::Value {
                $crate::sdk::variant(self.as_str())
            }
        }
    };
}

/// An enum's value.
pub fn variant(text: &str) -> Value {
    if text == NO_VALUE { Value::Null } else { text.into() }
}

/// An object of the members that are present.
pub fn object<S>(members: &[(&str, &dyn ToJson<S>)]) -> Value {
    // `collect` would gather and sort the members first, which costs more than inserting so few.
    let mut object = Map::new();
    for (key, member) in members {
        let value = member.to_json();
        if !value.is_null() {
            object.insert((*key).to_owned(), value);
        }
    }
    Value::Object(object)
}

macro_rules! scalars {
    ($($($type:ty),+ => $write:expr;)*) => {$($(
        impl<S> ToJson<S> for $type {
            fn to_json(&self) -> Value {
                let write: fn(&Self) -> Value = $write;
                write(self)
            }
        }
    )+)*};
}

scalars! {
    bool, i8, i16, i32, i64, f64 => |value| (*value).into();
    // Widening would turn 0.1 into 0.10000000149, which no spec equals.
    f32 => |number| number.to_string().parse::<f64>().ok().into();
    String => |text| text.as_str().into();
    DateTime => |time| DateTime::from_secs(time.secs()).fmt(Format::DateTime).ok().into();
    Blob => |blob| base64::encode(blob).into();
    Document => document;
    () => |()| Value::Object(Map::new());
}

fn document(value: &Document) -> Value {
    match value {
        Document::Null => Value::Null,
        Document::Bool(flag) => (*flag).into(),
        Document::String(text) => text.as_str().into(),
        Document::Number(Number::PosInt(number)) => (*number).into(),
        Document::Number(Number::NegInt(number)) => (*number).into(),
        Document::Number(Number::Float(number)) => (*number).into(),
        Document::Array(items) => items.iter().map(document).collect(),
        Document::Object(members) => members.iter().map(|(key, value)| (key.as_str(), document(value))).collect(),
    }
}

impl<S, T: ToJson<S>> ToJson<S> for Box<T> {
    fn to_json(&self) -> Value {
        T::to_json(self)
    }
}

impl<S, T: ToJson<S>> ToJson<S> for Option<T> {
    fn to_json(&self) -> Value {
        self.as_ref().map_or(Value::Null, T::to_json)
    }
}

impl<S, T: ToJson<S>> ToJson<S> for Vec<T> {
    fn to_json(&self) -> Value {
        // A loop compiles to far less than `collect`, and there is a copy for each of the SDK's types.
        let mut items = Vec::with_capacity(self.len());
        for item in self {
            items.push(item.to_json());
        }
        Value::Array(items)
    }
}

impl<S, K: ToJson<S>, V: ToJson<S>> ToJson<S> for HashMap<K, V> {
    fn to_json(&self) -> Value {
        let mut members = Map::new();
        for (key, value) in self {
            if let Value::String(key) = key.to_json() {
                members.insert(key, value.to_json());
            }
        }
        members.sort_keys();
        Value::Object(members)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn absent_members_are_left_out_and_empty_ones_kept() {
        let reply = object::<()>(&[("absent", &None::<String>), ("empty", &Some(Vec::<i32>::new())), ("bare", &false)]);
        assert_eq!(reply, json!({"empty": [], "bare": false}));
    }
}
