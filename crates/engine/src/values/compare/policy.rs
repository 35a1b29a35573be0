//! IAM policy documents, compared by what they say.

use serde_json::{Map, Value, json};

use super::{LARGEST_DOCUMENT, as_set};
use crate::report::Refusal;
use crate::values::text::{items, plain};

/// With the code that IAM would answer, on which users' alerts are built.
const MALFORMED: &str = "is not a valid policy (MalformedPolicyDocument)";

/// The form that two policies share exactly when they say the same, or why `text` is no policy.
pub fn canonical(text: &str) -> Result<Value, Refusal> {
    if text.len() > LARGEST_DOCUMENT {
        return Err(Refusal(format!("is a policy larger than {LARGEST_DOCUMENT} bytes")));
    }
    // serde_json stops at 128 levels, which bounds every recursion here.
    let parsed = serde_json::from_str(text).map_err(|error| Refusal(format!("{MALFORMED}: {error}")))?;
    let Value::Object(mut policy) = parsed else {
        return Err(Refusal(format!("{MALFORMED}: it must be a JSON object")));
    };
    // A policy without a version has the older one, which some services then write into it.
    policy.retain(|name, value| {
        !matches!((name.as_str(), value.as_str()), ("Id", Some("")) | ("Version", Some("2008-10-17")))
    });
    if let Some(statements) = policy.get_mut("Statement") {
        *statements = set(statements, statement);
    }
    Ok(policy.into())
}

fn statement(statement: &Value) -> Value {
    let Some(members) = statement.as_object() else { return statement.clone() };
    let lower = |value: &Value| plain(value).to_lowercase().into();
    let said = members.iter().filter(|(name, value)| match name.as_str() {
        "Sid" => *value != "",
        "Condition" => **value != json!({}),
        _ => true,
    });
    said.map(|(name, value)| {
        let value = match name.as_str() {
            "Effect" => lower(value),
            "Action" | "NotAction" => set(value, lower),
            "Resource" | "NotResource" => set(value, Value::clone),
            "Principal" | "NotPrincipal" if value == "*" => json!({"AWS": ["*"]}),
            "Principal" | "NotPrincipal" => each_member(value, |value| set(value, principal)),
            "Condition" => each_member(value, |keys| each_member(keys, |values| set(values, |it| plain(it).into()))),
            _ => value.clone(),
        };
        (name.clone(), value)
    })
    .collect()
}

/// IAM rewrites an account's number as the ARN of its root.
fn principal(value: &Value) -> Value {
    match plain(value).split(':').collect::<Vec<_>>()[..] {
        ["arn", _, "iam", "", account, "root"] => account.into(),
        _ => plain(value).into(),
    }
}

fn set(value: &Value, each: impl Fn(&Value) -> Value) -> Value {
    let mut members = items(value).iter().map(each).collect();
    as_set(&mut members);
    members.into()
}

fn each_member(value: &Value, each: impl Fn(&Value) -> Value) -> Value {
    let convert = |members: &Map<_, _>| members.iter().map(|(name, value)| (name.clone(), each(value))).collect();
    value.as_object().map_or_else(|| value.clone(), convert)
}
