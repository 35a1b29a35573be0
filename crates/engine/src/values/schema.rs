//! Values against a kind's schema.

use std::fmt::Write;

use serde_json::Value;
use tack_api::description::{Node, Type};

use crate::values::compare::order;
use crate::values::text::object;

/// Every unknown field and wrong type in `value`, as a path such as `routes[0].gatewayID` and a problem.
pub fn check_schema(node: &Node, value: &Value) -> Vec<(String, String)> {
    let mut problems = Vec::new();
    check(node, value, &mut String::new(), &mut problems);
    problems
}

fn check(node: &Node, value: &Value, path: &mut String, problems: &mut Vec<(String, String)>) {
    let (fits, expected) = match node.r#type {
        Type::Document => return,
        Type::String | Type::Timestamp | Type::Blob => (value.is_string(), "a string"),
        Type::Boolean => (value.is_boolean(), "true or false"),
        Type::Integer => (value.is_i64(), "an integer"),
        Type::Number => (value.is_number(), "a number"),
        Type::List => (value.is_array(), "a list"),
        Type::Object | Type::Map => (value.is_object(), "a mapping"),
    };
    let length = path.len();
    match (value, node.item.as_deref()) {
        (Value::Null, _) => {}
        _ if !fits => problems.push((path.to_owned(), format!("must be {expected}"))),
        (Value::Array(items), Some(item)) => {
            for (index, value) in items.iter().enumerate() {
                let _ = write!(path, "[{index}]");
                check(item, value, path, problems);
                path.truncate(length);
            }
        }
        (Value::Object(members), item) => {
            for (name, value) in members {
                path.extend([if length == 0 { "" } else { "." }, name]);
                match item.or(node.members.get(name)) {
                    Some(member) => check(member, value, path, problems),
                    None => problems.push((path.clone(), "is not a known field".into())),
                }
                path.truncate(length);
            }
        }
        _ => {}
    }
}

/// The part of an AWS value that a status keeps. Lists are sorted, since AWS promises no order and a status that
/// only changed its order must not be written. Whatever is empty is null.
pub(crate) fn for_status(node: &Node, value: &Value) -> Value {
    match (value, node.item.as_deref()) {
        _ if node.r#type == Type::Document => value.clone(),
        (Value::Array(items), Some(item)) => {
            let mut kept: Vec<_> =
                items.iter().map(|value| for_status(item, value)).filter(|it| !it.is_null()).collect();
            kept.sort_by(order);
            if kept.is_empty() { Value::Null } else { kept.into() }
        }
        (Value::Object(members), item) => {
            let known = members
                .iter()
                .filter_map(|(name, value)| Some((name, for_status(item.or(node.members.get(name))?, value))));
            let kept = object(known.filter(|(_, it)| !it.is_null()));
            if kept.is_empty() { Value::Null } else { kept.into() }
        }
        _ => value.clone(),
    }
}
