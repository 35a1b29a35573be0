//! A kind's CustomResourceDefinition.

use serde_json::{Map, Value, json};
use tack_api::common::DeclaredReferences;
use tack_api::description::{Kind, Service, Type};
use tack_api::names::{STATUS_EXPANDED, STATUS_STATE, VARIABLES, VERSION, annotation};

use super::Templates;
use crate::Error;
use crate::resolve::{Crd, Schema};

/// A description ends after the paragraph that passes this many bytes.
const LONG_DESCRIPTION: usize = 300;
/// More values than this are not listed.
const MOST_VALUES: usize = 16;

/// The file's name and content.
pub(super) fn render(
    service: &Service,
    kind: &Kind,
    crd: &Crd,
    templates: &Templates,
) -> Result<(String, String), Error> {
    let references = DeclaredReferences { version: 1, references: kind.declared_references() };
    let mut spec = open_api(&crd.spec);
    spec["properties"][VARIABLES] = open_api(&variables());
    let root = json!({
        "description": crd.description,
        "type": "object",
        "properties": {
            "apiVersion": {"type": "string"},
            "kind": {"type": "string"},
            "metadata": {"type": "object"},
            "spec": spec,
            "status": status(crd),
        },
    });
    let schema = serde_saphyr::to_string(&root)
        .map_err(|error| Error::Other(format!("the schema of {} cannot be written: {error}", kind.kind)))?;
    // JSON text is YAML text, whatever it holds.
    let quoted = |text: &str| json!(text).to_string();
    let column = |it: &crate::resolve::Column| json!({"name": quoted(&it.name), "path": quoted(&it.json_path), "type": it.r#type, "priority": u8::from(it.wide)});
    let context = json!({
        "group": service.group,
        "version": VERSION,
        "kind": quoted(&kind.kind),
        "list_kind": quoted(&format!("{}List", kind.kind)),
        "singular": quoted(&kind.kind.to_lowercase()),
        "plural": kind.plural,
        "short_names": json!(crd.short_names).to_string(),
        "references_annotation": annotation::REFERENCES,
        "references": format!("'{}'", json!(references)),
        "columns": crd.columns.iter().map(column).collect::<Value>(),
        "schema": schema.lines().map(|line| format!("          {line}").trim_end().to_owned()).collect::<Vec<_>>().join("\n"),
    });
    Ok((format!("{}_{}.yaml", service.group, kind.plural), templates.render("service/crd.yaml.tera", &context)?))
}

fn description(schema: &Schema) -> String {
    let mut text = String::new();
    for paragraph in schema.description.split("\n\n") {
        if text.len() < LONG_DESCRIPTION {
            text = format!("{text} {paragraph}");
        }
    }
    let values = &schema.innermost().values;
    if (1..=MOST_VALUES).contains(&values.len()) && !values.iter().all(|value| text.contains(value)) {
        text = format!("{text} Known values: {}.", values.join(", "));
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn open_api(schema: &Schema) -> Value {
    let mut node = match schema.r#type {
        Type::String => json!({"type": "string"}),
        Type::Boolean => json!({"type": "boolean"}),
        Type::Integer => json!({"type": "integer", "format": "int64"}),
        Type::Number => json!({"type": "number"}),
        Type::Timestamp => json!({"type": "string", "format": "date-time"}),
        Type::Blob => json!({"type": "string", "format": "byte"}),
        Type::Document => json!({"x-kubernetes-preserve-unknown-fields": true}),
        Type::List => json!({"type": "array"}),
        Type::Object | Type::Map => json!({"type": "object"}),
    };
    if let Some(item) = &schema.item {
        let item = open_api(&Schema { values: Vec::new(), ..(**item).clone() });
        node[if schema.r#type == Type::List { "items" } else { "additionalProperties" }] = item;
    }
    let properties: Map<_, _> = schema.members.iter().map(|(name, member)| (name.clone(), open_api(member))).collect();
    let required: Vec<_> = schema.members.iter().filter(|(_, member)| member.required).map(|(name, _)| name).collect();
    let immutable = json!([{"rule": "self == oldSelf", "message": "Value is immutable once set"}]);
    let optional = [
        ("description", json!(description(schema))),
        ("properties", properties.into()),
        ("required", json!(required)),
        ("x-kubernetes-validations", if schema.locked { immutable } else { json!([]) }),
    ];
    for (name, value) in optional.into_iter().filter(|(_, value)| ![json!(""), json!([]), json!({})].contains(value)) {
        node[name] = value;
    }
    node
}

fn variables() -> Schema {
    let text = |description| Schema::scalar(Type::String, description);
    let resource = [
        ("group", text("The source's API group, such as iam.services.k8s.aws.").required()),
        ("kind", text("The source's kind.").required()),
        ("name", text("The source's name.").required()),
        ("namespace", text("The source's namespace, if it is not this object's.")),
    ];
    let from = [
        ("path", text("A jq filter that gives one string, number or boolean, such as .status.id.").required()),
        ("resource", Schema::object("The object that has the value.", resource).required()),
    ];
    let variable = [
        ("from", Schema::object("Where the value comes from.", from).required()),
        ("name", text("The name that stands for the value.").required()),
    ];
    let description = "Values from other objects. $(name) is replaced in any string or map key of this spec.";
    Schema::list(description, Schema::object("", variable))
}

fn status(crd: &Crd) -> Value {
    let text = |description| Schema::scalar(Type::String, description);
    let metadata = [
        ("arn", text("The resource's ARN, if it has one.")),
        ("ownerAccountID", text("The AWS account.").required()),
        ("partition", text("The AWS partition.")),
        ("region", text("The AWS region.").required()),
    ];
    let condition = [
        ("lastTransitionTime", Schema::scalar(Type::Timestamp, "When the status last changed.")),
        ("message", text("The details.")),
        ("reason", text("Why the condition has this status.")),
        ("status", text("True, False or Unknown.").required()),
        ("type", text("Which condition this is.").required()),
    ];
    let mut status = open_api(&crd.status);
    let properties = &mut status["properties"];
    properties["ackResourceMetadata"] = open_api(&Schema::object("Where the resource lives.", metadata));
    properties["conditions"] = open_api(&Schema::list(
        "Ready says whether AWS matches the spec, and if not, why.",
        Schema::object("", condition),
    ));
    properties[STATUS_STATE] = open_api(&text("The controller's own record, kept here to outlast `kubectl replace`."));
    properties[STATUS_EXPANDED] = json!({
        "description": "The spec's fields that use variables, with the values put in.",
        "type": "object",
        "x-kubernetes-preserve-unknown-fields": true,
    });
    properties["lateInitialized"] = json!({
        "description": "What AWS chose for fields that the spec leaves unset.",
        "type": "object",
        "x-kubernetes-preserve-unknown-fields": true,
    });
    properties["observedGeneration"] =
        open_api(&Schema::scalar(Type::Integer, "The generation that this status describes."));
    // Without these, Flux takes an object that no controller has seen for ready.
    properties["observedGeneration"]["default"] = (-1).into();
    status["default"] = json!({"observedGeneration": -1});
    status
}
