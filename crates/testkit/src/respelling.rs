//! Stands in for a service that returns a document with a member of its own.

use percent_encoding::percent_decode_str;
use serde_json::Value;
use tack_api::description::{Action, Compare, Edit, Kind, Path, Type};

/// The documents that a call writes to fields of `kind`.
pub fn documents(kind: &Kind, operation: &str, input: &Value) -> Vec<Value> {
    let is_document = |path: &Path| {
        let node = kind.node(path);
        node.r#type == Type::String
            && matches!(node.compare, Compare::Policy | Compare::Document | Compare::LooseDocument)
    };
    let mut targets = Vec::new();
    for field in kind.fields.iter().filter(|field| field.edit == Edit::Update && is_document(&field.path)) {
        targets.extend(field.create.iter().filter(|_| kind.is_created_by(operation)));
        for action in kind.actions(field) {
            let Action::Set(setter) = action else { continue };
            let assigned = setter.assignments.iter().filter(|it| it.field == field.path);
            targets.extend(assigned.filter(|_| setter.call.operation == operation).map(|it| &it.target));
        }
    }
    let written = targets.into_iter().filter_map(|target| target.member.get(input)?.as_str()?.parse::<Value>().ok());
    written.filter(|document| document.as_object().is_some_and(|members| !members.is_empty())).collect()
}

/// Adds a member to each of `documents`, wherever `reply` has it.
pub fn respell(reply: &mut Value, documents: &[Value]) {
    match reply {
        Value::Array(items) => items.iter_mut().for_each(|item| respell(item, documents)),
        Value::Object(members) => members.values_mut().for_each(|member| respell(member, documents)),
        Value::String(text) if !documents.is_empty() => {
            let shown = percent_decode_str(text).decode_utf8_lossy().parse::<Value>();
            if let Some(mut document) = shown.ok().filter(|document| documents.contains(document)) {
                document["AddedByAws"] = true.into();
                *text = document.to_string();
            }
        }
        _ => {}
    }
}
