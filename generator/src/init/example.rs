//! A kind's example manifest, and its case for the lifecycle tests.

use serde_json::{Value, json};
use tack_api::description::{Edit, Kind};

use super::infer::{Draft, Field, Handle, Link};
use super::sample::Sampler;
use super::yaml::{Map, comment};
use crate::naming::snake;

/// The example object's name.
fn name_of(kind: &str) -> String {
    format!("example-{}", snake(kind).replace('_', "-"))
}

fn tags(kind: &Kind, value: &str) -> Option<Value> {
    Some(match &kind.tags.as_ref()?.pair {
        Some((key_name, value_name)) => json!([{key_name: "team", value_name: value}]),
        None => json!({"team": value}),
    })
}

/// An object with the required fields. Those that name another kind refer to its example.
pub fn manifest(group: &str, draft: &Draft<'_>, kind: &Kind, links: &[Link]) -> String {
    let name = name_of(&draft.kind);
    let sampler = Sampler { service: &draft.resource.model.signing_name, name: &name };
    let mut spec = Map::default();
    for field in draft.spec.fields.iter().filter(|field| field.required || is_usual(draft, field)) {
        let link = links.iter().find(|link| link.kind == draft.kind && link.field == field.name);
        let reference = kind.references.iter().find(|reference| reference.fills == field.name);
        if let Some((link, reference)) = link.zip(reference) {
            spec.set(reference.path.as_str(), json!({"from": {"name": name_of(&link.target)}}));
        } else if field.is_secret() {
            spec.set(&field.name, json!({"name": name, "key": field.name}));
            spec.choice(&field.name, "Create this Secret first.");
        } else {
            spec.keep(&field.name, sample(&sampler, field));
            need_of(draft, field).into_iter().for_each(|need| spec.choice(&field.name, need));
        }
    }
    let mut manifest = Map::default()
        .with("apiVersion", format!("{group}/v1alpha1"))
        .with("kind", &draft.kind)
        .with("metadata", Map::default().with("name", &name));
    manifest.keep("spec", spec.with_some("tags", tags(kind, "platform")));
    for names in draft.resource.schema.iter().flat_map(|it| [&it.required_or, &it.required_xor]) {
        let is_among = |field: &&Field<'_>| names.iter().any(|name| name.eq_ignore_ascii_case(&field.name));
        let fields: Vec<_> = draft.spec.fields.iter().filter(is_among).collect();
        if !fields.is_empty() && fields.iter().all(|field| !field.required) {
            let names: Vec<_> = fields.iter().map(|field| field.name.as_str()).collect();
            manifest.choice("spec", format!("Needs a value for one of: {}.", names.join(", ")));
        }
    }
    let introduction = "The values are made up to fit the model, which does not tell of fields that AWS requires \
                        only in some combination. AWS's error then names them.";
    comment(introduction, 0) + &manifest.text()
}

/// Whether a field that the model does not require is a password, or is required by CloudFormation.
fn is_usual(draft: &Draft<'_>, field: &Field<'_>) -> bool {
    let mut required = draft.resource.schema.iter().flat_map(|schema| &schema.required);
    field.is_secret() && field.name == "password"
        || field.default.is_none() && !field.is_token && required.any(|name| name.eq_ignore_ascii_case(&field.name))
}

/// Why a made-up value is unlikely to do.
fn need_of(draft: &Draft<'_>, field: &Field<'_>) -> Option<&'static str> {
    let meaning = field.slot.meaning(&draft.resource.noun);
    if !field.slot.values().is_empty() {
        None
    } else if !field.slot.takes_text() {
        (!field.ty.innermost().members().is_empty()).then_some("Needs values: only the form of these is right.")
    } else if meaning.of.is_some() && meaning.handle != Handle::Any || field.reference.is_some() {
        Some("Needs a value: name something that exists.")
    } else {
        let is_document = matches!(field.comparison(), Some("policy" | "document"));
        is_document.then_some("Needs a value: this is a document with a grammar of its own.")
    }
}

fn sample(sampler: &Sampler<'_>, field: &Field<'_>) -> Value {
    let mut value = sampler.value(&field.slot);
    for path in field.omit.iter().map(tack_api::description::Path::new) {
        path.parent().each_object(&mut value, &mut |object| drop(object.remove(path.name())));
    }
    value
}

/// Creates, edits the tags, deletes and adopts. Other edits take values that only the user knows.
pub fn lifecycle(kind: &Kind) -> String {
    let edit = |tags: Value| Map::default().with("spec", json!({"tags": tags}));
    let edits: Vec<_> = tags(kind, "payments").into_iter().flat_map(|tags| [edit(tags), edit(Value::Null)]).collect();
    let (mut adopt, mut untested) = (Map::default(), Map::default());
    // A key that a reference fills is not in the spec to be read from.
    if kind.identity.iter().all(|key| !kind.references.iter().any(|reference| reference.fills == key.name)) {
        for key in &kind.identity {
            let source =
                key.status.as_ref().map_or_else(|| format!("$spec.{}", key.name), |path| format!("$status.{path}"));
            adopt.set(&key.name, source);
        }
    }
    for field in kind.fields.iter().filter(|field| field.edit == Edit::Update) {
        untested.set(field.path.as_str(), "No edit has been written yet.");
    }
    let case = Map::default().with("edits", edits).with("adopt", adopt).with("untested", untested);
    comment("The format is described in tests/lifecycle/README.md of Tack's repository.", 0) + &case.text()
}
