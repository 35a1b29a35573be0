//! What the SDK calls a model's members and shapes.

use crate::model::{Member, Model, Shape, ShapeForm};
use crate::naming::{escape_keyword, pascal, snake};

/// Fields that would clash with a method of the SDK's builders.
const TAKEN: [&str; 8] = ["build", "builder", "customize", "default", "make_operation", "meta", "presigned", "send"];

pub(super) fn field(member: &Member) -> String {
    let name = snake(&member.name);
    if TAKEN.contains(&name.as_str()) { name + "_value" } else { escape_keyword(&name) }
}

pub(super) fn variant(member: &Member) -> String {
    let name = pascal(&member.name);
    if name == "Unknown" || name == "Self" { name + "Value" } else { name }
}

/// Whether a union's member is a variant without a value.
pub(super) fn is_unit(model: &Model, member: &Member) -> bool {
    member.shape == "Unit" && model.members_of(Some(&member.shape)).is_empty()
}

/// The shapes inside any lists and maps at `name`: keys first, then the innermost value.
pub(super) fn leaves<'a>(model: &'a Model, name: &str) -> Vec<&'a Shape> {
    let Some(shape) = model.shapes.get(name) else { return Vec::new() };
    match &shape.form {
        ShapeForm::List(item) => leaves(model, item),
        ShapeForm::Map { key, value } => [leaves(model, key), leaves(model, value)].concat(),
        _ => vec![shape],
    }
}

/// The shape's name under the SDK's `types`, unless it is a type of Rust's or Smithy's own.
pub(super) fn type_name(shape: &Shape) -> Option<String> {
    match &shape.form {
        ShapeForm::String(values) if values.is_empty() => None,
        ShapeForm::String(_) | ShapeForm::Structure(_) | ShapeForm::Union(_) => Some(pascal(&shape.name)),
        _ => None,
    }
}
