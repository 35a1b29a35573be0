//! A kind's example manifest, and its case for the lifecycle tests.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tack_api::description::{Edit, Kind};

use super::infer::{Draft, Field, Link};
use super::sample::Sampler;
use super::yaml::{Map, comment};
use crate::naming::snake;

/// The example object's name.
fn name_of(kind: &str) -> String {
    format!("example-{}", snake(kind).replace('_', "-"))
}

fn known(draft: &Draft<'_>) -> BTreeMap<String, Value> {
    let mut all: BTreeMap<String, _> = serde_saphyr::from_str(include_str!("known.yaml")).unwrap_or_default();
    all.remove(&format!("{}/{}", draft.resource.model.service_id, draft.kind)).unwrap_or_default()
}

fn tags(kind: &Kind, value: &str) -> Option<Value> {
    Some(match &kind.tags.as_ref()?.pair {
        Some((key_name, value_name)) => json!([{key_name: "team", value_name: value}]),
        None => json!({"team": value}),
    })
}

/// An object with the required fields. Those that name another kind refer to its example.
pub fn manifest(group: &str, draft: &Draft<'_>, kind: &Kind, links: &[Link]) -> String {
    let (name, known) = (name_of(&draft.kind), known(draft));
    let sampler = Sampler { service: &draft.resource.model.signing_name, name: &name };
    let mut spec = Map::default();
    for field in &draft.spec.fields {
        let link = links.iter().find(|link| link.kind == draft.kind && link.field == field.name);
        let reference = kind.references.iter().find(|reference| reference.fills == field.name);
        match (known.get(&field.name), link.zip(reference)) {
            (Some(value), _) => spec.set(&field.name, value.clone()),
            _ if !field.required => {}
            (_, Some((link, reference))) => {
                spec.set(reference.path.as_str(), json!({"from": {"name": name_of(&link.target)}}))
            }
            _ if field.is_secret() => {
                spec.set(&field.name, json!({"name": name, "key": field.name}));
                spec.choice(&field.name, "Create this Secret first.");
            }
            _ if field.is_key
                && !field.slot.member.required
                && field.slot.meaning(&draft.resource.noun).of.is_some() =>
            {
                spec.set(&field.name, "default");
            }
            _ => spec.keep(&field.name, sample(&sampler, field)),
        }
    }
    let mut manifest = Map::default()
        .with("apiVersion", format!("{group}/v1alpha1"))
        .with("kind", &draft.kind)
        .with("metadata", Map::default().with("name", &name));
    manifest.keep("spec", spec.with_some("tags", tags(kind, "platform")));
    comment("The values are made up to fit the model. Replace any that must name something real.", 0) + &manifest.text()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_known_values_can_be_read() {
        serde_saphyr::from_str::<BTreeMap<String, BTreeMap<String, Value>>>(include_str!("known.yaml")).unwrap();
    }
}
