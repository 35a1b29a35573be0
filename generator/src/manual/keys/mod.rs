//! The reference page of the hints: an entry for each key and named value of their schema, with an example.

mod schema;
mod uses;

use serde_json::{Value, json};

use self::schema::{KIND, SERVICE, Schema};
use self::uses::{Origin, Uses};
use super::markdown::{self, code, heading_link, listed, series};
use crate::diagnostics::Diagnostics;
use crate::hints::{self, Document, LARGEST_HINTS};
use crate::init::yaml::CHOICE;
use crate::project::{HINTS, Project};
use crate::render::Templates;
use crate::{Error, input};

/// Where the page is in Tack's workspace.
pub const PAGE: &str = "docs/hint-keys.md";
const MADE_UP: &str = include_str!("made-up.yaml");

pub fn page(project: &Project, templates: &Templates) -> Result<String, Error> {
    let root = hints::json_schema();
    let schema = Schema::new(&root);
    let mut files = Vec::new();
    for service in project.services(&[])? {
        let text = input::text(&project.root.join(project.folder(&service)).join(HINTS), LARGEST_HINTS);
        // Hints that are still `init`'s guesses are no model for others.
        let settled = text.ok().filter(|text| !text.contains(CHOICE));
        files.extend(settled.as_deref().and_then(well_formed).map(|hints| (Origin::Service(service), hints)));
    }
    files.extend(well_formed(MADE_UP).map(|hints| (Origin::MadeUp, hints)));
    let uses = Uses::in_files(&schema, &files);
    let sections: Value = schema.sections().into_iter().map(|name| section(&schema, &uses, name)).collect();
    templates.render("hints/keys.md.tera", &json!({"sections": sections}))
}

/// A file's mistakes are reported when its own service is generated, and must not stop another.
fn well_formed(text: &str) -> Option<Value> {
    let diagnostics = Diagnostics::default();
    let (document, hints) = Document::parse(text, &diagnostics);
    hints.filter(|_| diagnostics.is_empty()).map(|_| document.value())
}

fn section(schema: &Schema<'_>, uses: &Uses<'_>, name: &str) -> Value {
    let (definition, holders) = (schema.definition(name), schema.holders(name));
    let entry = |(key, member): (&str, &Value)| {
        let is_required = schema::required(definition).any(|it| it == key);
        let (heading, takes) = match holders.first() {
            Some(holder) if member["const"].is_string() => (format!("{}: {key}", holder.key), String::new()),
            _ => (full_name(schema, name, key), series(takes(schema, member), "or")),
        };
        json!({
            "heading": code(heading),
            "takes": takes,
            "required": is_required,
            "description": member["description"].as_str().unwrap_or_default(),
            "example": uses.example(name, key).map(|text| markdown::yaml(&text)),
        })
    };
    let title = schema.title(name);
    json!({
        "title": title,
        "link": heading_link(title, title),
        "description": definition["description"].as_str().unwrap_or_default(),
        "under": listed(holders.iter().map(|holder| full_name(schema, holder.section, holder.key))),
        "entries": schema::entries(definition).into_iter().map(entry).collect::<Value>(),
    })
}

/// As in `update[].carry`. A key that can stand in several places goes by its own name.
fn full_name(schema: &Schema<'_>, section: &str, key: &str) -> String {
    match schema.holders(section) {
        [only] if ![SERVICE, KIND].contains(&section) => {
            format!("{}{}.{key}", full_name(schema, only.section, only.key), only.steps)
        }
        _ => key.into(),
    }
}

/// The forms that a value may have, in words.
fn takes(schema: &Schema<'_>, member: &Value) -> Vec<String> {
    match schema::named(member) {
        Some("SourceHints") => return vec!["[a source](hints.md#sources)".into()],
        Some(name) if schema.is_section(name) => {
            return vec![heading_link(&lower_first(schema.title(name)), schema.title(name))];
        }
        Some(name) => return takes(schema, schema.definition(name)),
        None => {}
    }
    if let Some(choices) = member["anyOf"].as_array() {
        return choices.iter().flat_map(|choice| takes(schema, choice)).collect();
    }
    let each = |holder: &str, part: &str, item: &Value| match &*series(takes(schema, item), "or") {
        "text" => format!("{holder} of text"),
        item => format!("{holder} in which each {part} is {item}"),
    };
    let entry = &member["additionalProperties"];
    let words = match member["type"].as_str().or(member["type"][0].as_str()) {
        None => "any value".into(),
        Some("null") => return Vec::new(),
        Some("string") => "text".into(),
        Some("boolean") => "`true` or `false`".into(),
        Some("array") => each("a list", "item", &member["items"]),
        Some("object") if schema::named(entry) == Some(schema::ALLOWED) => "[a pattern](hints.md#patterns)".into(),
        Some("object") => each("a map", "value", entry),
        Some(_) => "a number".into(),
    };
    vec![words]
}

fn lower_first(title: &str) -> String {
    let mut characters = title.chars();
    characters.next().into_iter().flat_map(char::to_lowercase).chain(characters).collect()
}
