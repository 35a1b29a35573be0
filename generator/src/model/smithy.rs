//! Smithy's JSON model format.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::html::plain_text;
use super::limits::MOST_COMMON_ERRORS;
use super::source::Malformed;
use super::{Acceptor, Member, Model, Operation, Paging, Shape, ShapeForm, Waiter};
use crate::naming::crd_key;

const PRELUDE: &str = "smithy.api#";
const UNIT: &str = "smithy.api#Unit";
const PAGINATED: &str = "smithy.api#paginated";

/// Protocol traits, and botocore's names for them.
const PROTOCOLS: [(&str, &str); 7] = [
    ("smithy.protocols#rpcv2Cbor", "smithy-rpc-v2-cbor"),
    ("aws.protocols#awsJson1_0", "json"),
    ("aws.protocols#awsJson1_1", "json"),
    ("aws.protocols#restJson1", "rest-json"),
    ("aws.protocols#restXml", "rest-xml"),
    ("aws.protocols#awsQuery", "query"),
    ("aws.protocols#ec2Query", "ec2"),
];

#[derive(Deserialize)]
struct RawModel {
    shapes: BTreeMap<String, RawShape>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RawShape {
    r#type: String,
    members: IndexMap<String, RawMember>,
    member: RawMember,
    key: RawMember,
    value: RawMember,
    input: Option<RawMember>,
    output: Option<RawMember>,
    errors: Vec<RawMember>,
    rename: BTreeMap<String, String>,
    traits: Traits,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RawMember {
    target: String,
    traits: Traits,
}

#[derive(Default, Deserialize)]
struct Traits(BTreeMap<String, Value>);

impl Traits {
    fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    fn at(&self, name: &str, pointer: &str) -> Option<&Value> {
        self.0.get(name)?.pointer(pointer)
    }

    fn text(&self, name: &str, pointer: &str) -> Option<String> {
        self.at(name, pointer)?.as_str().map(str::to_owned)
    }

    fn documentation(&self) -> String {
        plain_text(&self.text("smithy.api#documentation", "").unwrap_or_default())
    }

    fn bound(&self, pointer: &str) -> Option<f64> {
        self.at("smithy.api#length", pointer).or_else(|| self.at("smithy.api#range", pointer))?.as_f64()
    }
}

pub(super) fn is_smithy(text: &str) -> bool {
    #[derive(Deserialize)]
    struct Header {
        smithy: Option<String>,
    }
    serde_json::from_str::<Header>(text).is_ok_and(|header| header.smithy.is_some())
}

pub(super) fn parse(text: &str) -> Result<Model, Malformed> {
    let RawModel { shapes } = serde_json::from_str(text).map_err(|error| Malformed(error.to_string()))?;
    let service = shapes
        .values()
        .find(|shape| shape.r#type == "service")
        .ok_or_else(|| Malformed("it defines no service".into()))?;
    if service.errors.len() > MOST_COMMON_ERRORS {
        return Err(Malformed(format!("its service passes the limit of {MOST_COMMON_ERRORS} errors")));
    }
    let reader = Reader { shapes: &shapes, service };
    let traits = &service.traits;
    let protocol = PROTOCOLS.iter().find(|(name, _)| traits.has(name));
    let mut model = Model {
        service_id: traits
            .text("aws.api#service", "/sdkId")
            .ok_or_else(|| Malformed("its service has no sdkId".into()))?,
        signing_name: (traits.text("aws.auth#sigv4", "/name"))
            .or_else(|| traits.text("aws.api#service", "/arnNamespace"))
            .unwrap_or_default(),
        protocol: protocol.map(|(_, name)| (*name).to_owned()).unwrap_or_default(),
        ..Model::default()
    };
    for (id, raw) in &shapes {
        let name = reader.name(id);
        match raw.r#type.as_str() {
            "service" | "resource" => {}
            "operation" => {
                model.waiters.extend(waiters(&name, &raw.traits));
                model.operations.insert(name.clone(), reader.operation(name, raw));
            }
            _ => {
                model.shapes.insert(name.clone(), reader.shape(name, raw));
            }
        }
        // The prelude's shapes are used without being defined.
        for member in raw.members.values().chain([&raw.member, &raw.key, &raw.value]) {
            if let Some(simple) = member.target.strip_prefix(PRELUDE) {
                let r#type = simple.trim_start_matches("Primitive").to_ascii_lowercase();
                let name = reader.name(&member.target);
                model.shapes.insert(name.clone(), reader.shape(name, &RawShape { r#type, ..RawShape::default() }));
            }
        }
    }
    Ok(model)
}

struct Reader<'a> {
    shapes: &'a BTreeMap<String, RawShape>,
    service: &'a RawShape,
}

impl Reader<'_> {
    /// The name that the SDK gives a shape. The prelude's keep their namespace, since services define a `String` too.
    fn name(&self, id: &str) -> String {
        match self.service.rename.get(id) {
            Some(name) => name.clone(),
            None if id.starts_with(PRELUDE) && id != UNIT => id.to_owned(),
            None => id.rsplit('#').next().unwrap_or(id).to_owned(),
        }
    }

    fn operation(&self, name: String, raw: &RawShape) -> Operation {
        let shape = |member: &Option<RawMember>| {
            member.as_ref().filter(|member| member.target != UNIT).map(|member| self.name(&member.target))
        };
        let code = |error: &RawMember| {
            let declared = |shape: &RawShape| shape.traits.text("aws.protocols#awsQueryError", "/code");
            self.shapes.get(&error.target).and_then(declared).unwrap_or_else(|| self.name(&error.target))
        };
        Operation {
            name,
            http_method: raw.traits.text("smithy.api#http", "/method").unwrap_or_default(),
            input: shape(&raw.input),
            output: shape(&raw.output),
            error_codes: raw.errors.iter().chain(&self.service.errors).map(code).collect(),
            paging: self.paging(&raw.traits),
            deprecated: raw.traits.has("smithy.api#deprecated"),
            documentation: raw.traits.documentation(),
        }
    }

    fn paging(&self, traits: &Traits) -> Option<Paging> {
        traits.at(PAGINATED, "")?;
        let member = |pointer| traits.text(PAGINATED, pointer).or_else(|| self.service.traits.text(PAGINATED, pointer));
        Some(Paging {
            input_token: member("/inputToken")?,
            output_token: member("/outputToken")?,
            further_tokens: Vec::new(),
            page_size: member("/pageSize"),
        })
    }

    fn shape(&self, name: String, raw: &RawShape) -> Shape {
        let members = || raw.members.iter().map(|(name, member)| self.member(name, member)).collect();
        let form = match raw.r#type.as_str() {
            _ if raw.traits.has("smithy.api#streaming") => ShapeForm::Unsupported,
            "string" | "enum" => ShapeForm::String(enum_values(raw)),
            "boolean" => ShapeForm::Boolean,
            "byte" | "short" | "integer" | "intEnum" => ShapeForm::Integer,
            "long" => ShapeForm::Long,
            "float" => ShapeForm::Float,
            "double" => ShapeForm::Double,
            "timestamp" => ShapeForm::Timestamp,
            "blob" => ShapeForm::Blob,
            "document" => ShapeForm::Document,
            "list" | "set" => ShapeForm::List(self.name(&raw.member.target)),
            "map" => ShapeForm::Map { key: self.name(&raw.key.target), value: self.name(&raw.value.target) },
            "structure" | "unit" => ShapeForm::Structure(members()),
            "union" => ShapeForm::Union(members()),
            _ => ShapeForm::Unsupported,
        };
        Shape {
            name,
            form,
            documentation: raw.traits.documentation(),
            max: raw.traits.bound("/max").map(|max| max as i64),
            min: raw.traits.bound("/min").map(|min| min.ceil() as i64),
            pattern: raw.traits.text("smithy.api#pattern", ""),
            sensitive: raw.traits.has("smithy.api#sensitive"),
        }
    }

    fn member(&self, name: &str, raw: &RawMember) -> Member {
        let idempotency_token = raw.traits.has("smithy.api#idempotencyToken");
        Member {
            name: name.to_owned(),
            key: crd_key(name),
            shape: self.name(&raw.target),
            required: raw.traits.has("smithy.api#required"),
            idempotency_token,
            deprecated: raw.traits.has("smithy.api#deprecated"),
            documentation: raw.traits.documentation(),
        }
    }
}

/// Smithy 2 has enum shapes; Smithy 1 has a trait on strings.
fn enum_values(raw: &RawShape) -> Vec<String> {
    let members = raw.members.iter();
    let listed = raw.traits.at("smithy.api#enum", "").and_then(Value::as_array).into_iter().flatten();
    members
        .map(|(name, member)| member.traits.text("smithy.api#enumValue", "").unwrap_or_else(|| name.clone()))
        .chain(listed.filter_map(|entry| entry.get("value")?.as_str().map(str::to_owned)))
        .collect()
}

fn waiters(operation: &str, traits: &Traits) -> Vec<Waiter> {
    let acceptor = |raw: &Value| {
        let text = |pointer| raw.pointer(pointer)?.as_str().map(str::to_owned);
        Some(Acceptor {
            state: text("/state")?,
            path: text("/matcher/output/path"),
            expected: text("/matcher/output/expected").or_else(|| text("/matcher/errorType"))?,
        })
    };
    let waiter = |(name, raw): (&String, &Value)| Waiter {
        name: name.clone(),
        operation: operation.to_owned(),
        acceptors: raw.get("acceptors").and_then(Value::as_array).into_iter().flatten().filter_map(acceptor).collect(),
    };
    traits.at("smithy.waiters#waitable", "").and_then(Value::as_object).into_iter().flatten().map(waiter).collect()
}
