//! botocore's model format.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::html::plain_text;
use super::source::Files;
use super::source::Malformed;
use super::{Acceptor, Member, Model, Operation, Paging, Shape, ShapeForm, Waiter};
use crate::naming::crd_key;

pub(super) const PAGINATORS: &str = "paginators-1.json";
pub(super) const WAITERS: &str = "waiters-2.json";

#[derive(Deserialize)]
struct RawService {
    metadata: Metadata,
    operations: BTreeMap<String, RawOperation>,
    shapes: BTreeMap<String, RawShape>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metadata {
    service_id: String,
    signing_name: Option<String>,
    endpoint_prefix: Option<String>,
    protocol: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RawOperation {
    http: RawHttp,
    input: Option<RawMember>,
    output: Option<RawMember>,
    errors: Vec<RawMember>,
    deprecated: bool,
    documentation: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RawHttp {
    method: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RawShape {
    r#type: String,
    members: IndexMap<String, RawMember>,
    required: Vec<String>,
    member: RawMember,
    key: RawMember,
    value: RawMember,
    r#enum: Vec<String>,
    min: Option<f64>,
    max: Option<f64>,
    pattern: Option<String>,
    error: RawError,
    union: bool,
    document: bool,
    streaming: bool,
    eventstream: bool,
    sensitive: bool,
    documentation: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct RawMember {
    shape: String,
    idempotency_token: bool,
    deprecated: bool,
    documentation: String,
}

#[derive(Default, Deserialize)]
struct RawError {
    code: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Paginators {
    pagination: BTreeMap<String, Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Waiters {
    waiters: BTreeMap<String, RawWaiter>,
}

#[derive(Deserialize)]
struct RawWaiter {
    operation: String,
    acceptors: Vec<RawAcceptor>,
}

#[derive(Deserialize)]
struct RawAcceptor {
    state: String,
    matcher: String,
    argument: Option<String>,
    expected: Value,
}

pub(super) fn parse(files: &Files) -> Result<Model, Malformed> {
    let RawService { metadata, operations, shapes } =
        serde_json::from_str(&files.service).map_err(|error| Malformed(error.to_string()))?;
    let paginators: Paginators = sibling(files.paginators.as_deref(), PAGINATORS)?;
    let waiters: Waiters = sibling(files.waiters.as_deref(), WAITERS)?;
    let error_code =
        |error: RawMember| shapes.get(&error.shape).and_then(|shape| shape.error.code.clone()).unwrap_or(error.shape);
    let operation = |(name, raw): (String, RawOperation)| {
        let operation = Operation {
            name: name.clone(),
            http_method: raw.http.method,
            input: raw.input.map(|input| input.shape),
            output: raw.output.map(|output| output.shape),
            error_codes: raw.errors.into_iter().map(error_code).collect(),
            paging: paginators.pagination.get(&name).and_then(paging),
            deprecated: raw.deprecated,
            documentation: plain_text(&raw.documentation),
        };
        (name, operation)
    };
    Ok(Model {
        signing_name: metadata.signing_name.or(metadata.endpoint_prefix).unwrap_or_default(),
        service_id: metadata.service_id,
        protocol: metadata.protocol,
        operations: operations.into_iter().map(operation).collect(),
        shapes: shapes.into_iter().map(|(name, raw)| (name.clone(), shape(name, raw))).collect(),
        waiters: waiters.waiters.into_iter().map(waiter).collect(),
    })
}

fn sibling<T: Default + DeserializeOwned>(text: Option<&str>, name: &str) -> Result<T, Malformed> {
    text.map_or(Ok(T::default()), serde_json::from_str).map_err(|error| Malformed(format!("{name}: {error}")))
}

/// Paging by an expression over the last item is left out.
fn paging(raw: &Value) -> Option<Paging> {
    let member = |value: &Value| {
        let path = value.as_str()?.split(" || ").next()?;
        path.chars().all(|c| c.is_ascii_alphanumeric() || "._".contains(c)).then(|| path.to_owned())
    };
    let members = |name: &str| -> Option<Vec<String>> {
        let value = raw.get(name)?;
        value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(member).collect()
    };
    let mut tokens = members("input_token")?.into_iter().zip(members("output_token")?);
    let (input_token, output_token) = tokens.next()?;
    let page_size = raw.get("limit_key").and_then(member);
    Some(Paging { input_token, output_token, further_tokens: tokens.collect(), page_size })
}

fn shape(name: String, raw: RawShape) -> Shape {
    let member = |(name, member): (String, RawMember)| Member {
        key: crd_key(&name),
        required: raw.required.contains(&name),
        name,
        shape: member.shape,
        idempotency_token: member.idempotency_token,
        deprecated: member.deprecated,
        documentation: plain_text(&member.documentation),
    };
    let form = match raw.r#type.as_str() {
        _ if raw.streaming || raw.eventstream => ShapeForm::Unsupported,
        // botocore keeps this page size as text for its own users' sake. The SDK has a number.
        "string" if name == "PageMaxItems" => ShapeForm::Integer,
        "string" => ShapeForm::String(raw.r#enum),
        "boolean" => ShapeForm::Boolean,
        "integer" => ShapeForm::Integer,
        "long" => ShapeForm::Long,
        "float" => ShapeForm::Float,
        "double" => ShapeForm::Double,
        "timestamp" => ShapeForm::Timestamp,
        "blob" => ShapeForm::Blob,
        "list" => ShapeForm::List(raw.member.shape),
        "map" => ShapeForm::Map { key: raw.key.shape, value: raw.value.shape },
        "structure" if raw.document => ShapeForm::Document,
        "structure" if raw.union => ShapeForm::Union(raw.members.into_iter().map(member).collect()),
        "structure" => ShapeForm::Structure(raw.members.into_iter().map(member).collect()),
        _ => ShapeForm::Unsupported,
    };
    Shape {
        name,
        form,
        documentation: plain_text(&raw.documentation),
        max: raw.max.map(|max| max as i64),
        min: raw.min.map(|min| min.ceil() as i64),
        pattern: raw.pattern,
        sensitive: raw.sensitive,
    }
}

fn waiter((name, raw): (String, RawWaiter)) -> Waiter {
    let acceptor = |raw: RawAcceptor| {
        let expected = match raw.expected {
            Value::String(text) => text,
            other if raw.argument.is_some() => other.to_string(),
            // An HTTP status, or "any error".
            _ => return None,
        };
        Some(Acceptor { state: raw.state, path: raw.argument.filter(|_| raw.matcher != "error"), expected })
    };
    Waiter { name, operation: raw.operation, acceptors: raw.acceptors.into_iter().filter_map(acceptor).collect() }
}
