//! What `service/adapters.rs.tera` is rendered from.
//!
//! Adapters spell no member's Rust type: the compiler infers it from the SDK's setter or field. So they hold
//! whether or not the SDK makes a member optional or boxes it, which a model cannot tell.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{Crate, SdkError, names};
use crate::model::{Member, Model, Shape, ShapeForm};
use crate::naming::{escape_keyword, snake};

#[derive(Debug, Serialize)]
pub struct Adapters {
    /// As in `aws_sdk_ec2`.
    sdk: String,
    operations: Vec<Operation>,
    inputs: Types,
    replies: Types,
}

#[derive(Debug, Serialize)]
struct Operation {
    /// A Rust string literal.
    name: String,
    method: String,
    input: Vec<Item>,
    reply: Vec<Item>,
}

/// The SDK's types that are converted in one direction.
#[derive(Debug, Default, Serialize)]
struct Types {
    enums: BTreeSet<String>,
    structures: Vec<Type>,
    unions: Vec<Type>,
}

#[derive(Debug, Serialize)]
struct Type {
    name: String,
    members: Vec<Item>,
}

#[derive(Debug, Serialize)]
struct Item {
    /// A Rust string literal.
    key: String,
    field: String,
    setter: String,
    variant: String,
    /// As a variant, it has no value.
    unit: bool,
}

/// Plans one adapter for each of `operations`, which must have been pruned.
pub fn adapters(model: &Model, krate: &Crate, operations: &BTreeSet<String>) -> Result<Adapters, SdkError> {
    let find = |name: &String| {
        let missing = || SdkError::NoOperation { krate: krate.name.clone(), operation: name.clone() };
        model.operations.get(name).ok_or_else(missing)
    };
    let operations = operations.iter().map(find).collect::<Result<Vec<_>, _>>()?;
    let planned = operations.iter().map(|operation| Operation {
        name: format!("{:?}", operation.name),
        method: escape_keyword(&snake(&operation.name)),
        input: items(model, model.members_of(operation.input.as_deref())),
        reply: items(model, model.members_of(operation.output.as_deref())),
    });
    Ok(Adapters {
        sdk: krate.name.replace('-', "_"),
        operations: planned.collect(),
        inputs: reachable(model, operations.iter().filter_map(|operation| operation.input.as_ref())),
        replies: reachable(model, operations.iter().filter_map(|operation| operation.output.as_ref())),
    })
}

fn is_carried(model: &Model, member: &Member) -> bool {
    names::leaves(model, &member.shape).iter().all(|leaf| !matches!(leaf.form, ShapeForm::Unsupported))
}

fn items(model: &Model, members: &[Member]) -> Vec<Item> {
    let item = |member: &Member| Item {
        key: format!("{:?}", member.key),
        field: names::field(member),
        setter: format!("set_{}", snake(&member.name)),
        variant: names::variant(member),
        unit: names::is_unit(model, member),
    };
    members.iter().filter(|member| is_carried(model, member)).map(item).collect()
}

/// The named types that the members of `roots` lead to.
fn reachable<'a>(model: &'a Model, roots: impl Iterator<Item = &'a String>) -> Types {
    let mut found: BTreeMap<String, &Shape> = BTreeMap::new();
    let mut pending: Vec<&Shape> = roots.filter_map(|name| model.shapes.get(name)).collect();
    while let Some(shape) = pending.pop() {
        let in_union = matches!(shape.form, ShapeForm::Union(_));
        let members = shape.members().iter().filter(|member| !(in_union && names::is_unit(model, member)));
        for leaf in members.flat_map(|member| names::leaves(model, &member.shape)) {
            if let Some(name) = names::type_name(leaf).filter(|name| !found.contains_key(name)) {
                found.insert(name, leaf);
                pending.push(leaf);
            }
        }
    }
    let mut types = Types::default();
    for (name, shape) in found {
        match &shape.form {
            ShapeForm::Structure(members) => types.structures.push(Type { name, members: items(model, members) }),
            ShapeForm::Union(members) => types.unions.push(Type { name, members: items(model, members) }),
            _ => types.enums.extend([name]),
        }
    }
    types
}
