//! The tables of a kind's spec and status.

use serde::Serialize;
use tack_api::description::{Action, Edit, Field, Kind, Path, Type};

use super::markdown::{self, code, listed, row, series};
use crate::resolve::{Crd, Schema};

/// A table of nested fields stops at the depth that would give it more rows.
const MOST_ROWS: usize = 150;
const MOST_VALUES: usize = 8;
const LONGEST_DESCRIPTION: usize = 240;
const LONGEST_VALUE: usize = 40;

/// The members of a structure, at any depth.
#[derive(Serialize)]
pub struct Nested {
    /// As HTML.
    name: String,
    rows: Vec<String>,
    /// The argument of `kubectl explain` that shows the rest, if the deepest are left out.
    rest: Option<String>,
}

/// Every part of the spec that is applied as one, by name.
fn parts<'k>(kind: &'k Kind, crd: &'k Crd) -> Vec<(&'k Path, &'k Schema)> {
    let paths = kind.fields.iter().map(|field| &field.path).chain(kind.tags.iter().map(|tags| &tags.field));
    let mut parts: Vec<_> = paths.filter_map(|path| Some((path, crd.spec.at(path)?))).collect();
    parts.sort_by_key(|(path, _)| path.as_str().to_lowercase());
    parts
}

pub fn spec(kind: &Kind, crd: &Crd) -> Vec<String> {
    let describe = |(path, schema): (&Path, &Schema)| {
        let (edit, removal) = match kind.field(path) {
            Some(field) => (edit(kind, crd, field), removal(kind, field, schema)),
            None => {
                let calls = kind.tags.iter().flat_map(|tags| [&tags.add].into_iter().chain(&tags.remove));
                (series(calls.map(|call| code(&call.operation)), "or"), "Those that you set are removed".into())
            }
        };
        row(&[&code(path), &type_name(schema), &description(schema), &edit, &removal])
    };
    parts(kind, crd).into_iter().map(describe).collect()
}

pub fn nested_in_spec(kind: &Kind, crd: &Crd) -> Vec<Nested> {
    let of_part = |(path, schema): (&Path, _)| nested(kind, &Path::new("spec").join(path.as_str()), schema);
    parts(kind, crd).into_iter().filter_map(of_part).collect()
}

pub fn status(kind: &Kind, crd: &Crd) -> Option<Nested> {
    nested(kind, &Path::new("status"), &crd.status)
}

fn nested(kind: &Kind, path: &Path, schema: &Schema) -> Option<Nested> {
    let (mut members, mut depth) = (members(schema, ""), usize::MAX);
    let all = members.len();
    while members.len() > MOST_ROWS && depth > 0 {
        let depth_of = |name: &str| name.matches('.').count();
        depth = members.iter().map(|(name, _)| depth_of(name)).max().unwrap_or_default().saturating_sub(1);
        members.retain(|(name, _)| depth_of(name) <= depth);
    }
    let describe = |(name, member): &(String, &Schema)| {
        let required = if member.required { "Required. " } else { "" };
        row(&[&code(name), &type_name(member), &format!("{required}{}", description(member))])
    };
    (all > 0).then(|| Nested {
        name: markdown::html(path.as_str()),
        rows: members.iter().map(describe).collect(),
        rest: (members.len() < all).then(|| code(format!("kubectl explain {}.{path} --recursive", kind.plural))),
    })
}

/// Parents come first. References have a table of their own, and the members of Tack's own types need none.
fn members<'s>(schema: &'s Schema, prefix: &str) -> Vec<(String, &'s Schema)> {
    let own = schema.innermost().members.iter().filter(|_| !schema.innermost().is_secret());
    let with_inner = |(name, member): (&String, &'s Schema)| {
        let step = match member.r#type {
            Type::List => "[].",
            Type::Map => ".<key>.",
            _ => ".",
        };
        [vec![(format!("{prefix}{name}"), member)], members(member, &format!("{prefix}{name}{step}"))].concat()
    };
    own.filter(|(_, member)| member.innermost().common != Some("ObjectReference")).flat_map(with_inner).collect()
}

fn type_name(schema: &Schema) -> String {
    match (schema.r#type, &schema.item) {
        _ if schema.is_secret() => "Secret key".into(),
        (Type::Blob, _) => "base64".into(),
        (Type::Document, _) => "any".into(),
        (Type::List, Some(item)) => format!("list of {}", type_name(item)),
        (Type::Map, Some(item)) => format!("map of {}", type_name(item)),
        _ => schema.type_name(),
    }
}

/// The first sentence, and the values that the model lists. `kubectl explain` has the rest.
fn description(schema: &Schema) -> String {
    let paragraph = schema.description.lines().next().unwrap_or_default();
    let mut ends = paragraph.match_indices(". ").map(|(at, _)| at + 1);
    let end = ends.find(|end| !paragraph[*end..].trim_start().starts_with(char::is_lowercase));
    let mut sentence = paragraph[..end.unwrap_or(paragraph.len())].trim_end().to_owned();
    if sentence.len() > LONGEST_DESCRIPTION {
        let start = &sentence[..sentence.floor_char_boundary(LONGEST_DESCRIPTION)];
        sentence = format!("{} …", start.rsplit_once(' ').map_or(start, |(words, _)| words));
    } else if sentence.ends_with(':') {
        sentence.push_str(" …");
    }
    let (text, values) = (markdown::text(&sentence), &schema.innermost().values);
    if (1..=MOST_VALUES).contains(&values.len()) {
        format!("{text} Values: {}.", series(values.iter().map(code), "or")).trim_start().into()
    } else {
        text
    }
}

fn edit(kind: &Kind, crd: &Crd, field: &Field) -> String {
    let mut holders = std::iter::successors(Some(field.path.clone()), |it| (!it.is_empty()).then(|| it.parent()));
    if holders.any(|path| crd.spec.at(&path).is_some_and(|schema| schema.locked)) {
        return "Rejected by the API server".into();
    }
    let calls: Vec<_> = kind.actions(field).flat_map(Action::calls).map(|call| &call.operation).collect();
    let has_gap = kind.actions(field).any(|it| matches!(it, Action::Members(members) if members.remove_first));
    match field.edit {
        Edit::Fixed => "Refused".into(),
        Edit::Option => "Affects later calls".into(),
        Edit::Update if calls.is_empty() => "Applied".into(),
        Edit::Update if has_gap => format!("{}, with a gap", listed(calls.iter().rev())),
        Edit::Update => series(calls.iter().map(code), "or"),
    }
}

fn removal(kind: &Kind, field: &Field, schema: &Schema) -> String {
    let mut references = kind.references.iter();
    let needs_either = references.any(|it| it.required && it.path.parent().join(&it.fills) == field.path);
    let default = field.default.as_ref().filter(|default| *default != "").map(ToString::to_string);
    match default {
        _ if schema.required || needs_either => "Required".into(),
        _ if field.edit == Edit::Option => "No longer sent".into(),
        _ if !field.clearable => "Not cleared".into(),
        None => "Cleared".into(),
        Some(default) if default.len() > LONGEST_VALUE => "Reset to AWS's default".into(),
        Some(default) => format!("Reset to {}", code(default)),
    }
}
