//! The reference page of a service's kinds.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tack_api::description::{Kind, Path, Reference, Service};
use tack_api::names::GROUP;

use super::examples::{self, Example};
use super::markdown::{self, code, listed, row, series};
use super::{drift, fields};
use crate::render::Rendering;
use crate::resolve::Crd;
use crate::{Error, explain};

pub fn page(rendering: &Rendering<'_>, title: &str) -> Result<String, Error> {
    let Rendering { checked, templates, project, .. } = rendering;
    let kinds = || checked.service.kinds.iter().zip(&checked.crds);
    let context = json!({
        "title": title,
        "group": checked.service.group,
        // Elsewhere, the rest of the manual is not there to be linked to.
        "in_workspace": project.is_workspace,
        "sections": kinds().map(|(kind, crd)| section(rendering, kind, crd)).collect::<Value>(),
        // What `explain` prints, as plain text, for templates that take the place of ours.
        "kinds": kinds().map(|(kind, crd)| explain::kind(kind, crd)).collect::<Vec<_>>(),
    });
    templates.render("service/reference.md.tera", &context)
}

fn section(rendering: &Rendering<'_>, kind: &Kind, crd: &Crd) -> Value {
    let (service, description) = (&rendering.checked.service, markdown::note(&crd.description));
    let creates = [&kind.create.call.operation].into_iter().chain(&kind.create.alternatives);
    let starts_empty = kind.fields.iter().filter(|field| field.exclusive && field.initial.is_some());
    json!({
        "kind": kind.kind,
        "overview": row(&[&markdown::heading_link(&kind.kind, &kind.kind), &description]),
        "description": description,
        "create": series(creates.map(code), "or"),
        "delete": code(&kind.delete.call.operation),
        "adoption_keys": listed(kind.identity.iter().map(|key| &key.name)),
        "never_recreate": kind.never_recreate,
        "notes": crd.notes.iter().map(|note| markdown::note(note)).collect::<Value>(),
        "example": example(rendering, kind, crd),
        "spec": fields::spec(kind, crd),
        "reset_at_first": listed(starts_empty.map(|field| &field.path)),
        "nested": fields::nested_in_spec(kind, crd),
        "status": fields::status(kind, crd),
        "references": kind.references.iter().map(|it| reference(service, it)).collect::<Value>(),
        "reference_rules": reference_rules(kind),
        "drift": rendering.hints.kinds.get(&kind.kind).map(|hints| drift::of(service, kind, crd, hints)),
    })
}

fn example(Rendering { examples, project, checked, .. }: &Rendering<'_>, kind: &Kind, crd: &Crd) -> Value {
    let folder = if project.is_workspace { format!("services/{}/", checked.service.name) } else { String::new() };
    let (mut manifest, mut needs, mut fault) = <(String, String, String)>::default();
    match examples.get(kind) {
        Some(Ok(example)) => (manifest, needs) = (markdown::yaml(&example.text), needed(kind, crd, example)),
        Some(Err(cause)) => fault = markdown::text(cause),
        None => {}
    }
    json!({"file": folder + &examples::file(&kind.kind), "manifest": manifest, "needs": needs, "fault": fault})
}

/// The objects that an example names, as in "the VPC `main` and the Secret `password`".
fn needed(kind: &Kind, crd: &Crd, example: &Example) -> String {
    let targets = kind.references.iter().map(|it| (it.target.kind.as_str(), it.path.join("from.name")));
    let members = crd.spec.descendants(&Path::default());
    let secrets = members.iter().filter(|(_, member)| member.innermost().is_secret());
    let places = targets.chain(secrets.map(|(path, _)| ("Kubernetes Secret", path.join("name"))));
    let mut objects = BTreeSet::new();
    for (target, path) in places {
        objects.extend(path.texts(&example.spec).map(|name| format!("the {} {}", markdown::text(target), code(name))));
    }
    series(objects, "and")
}

fn reference(service: &Service, reference: &Reference) -> String {
    let Reference { path, fills, target, value, .. } = reference;
    let name = markdown::text(&target.kind);
    let target = if target.group == service.group {
        markdown::heading_link(&name, &target.kind)
    } else {
        format!("{name} of {}", code(target.group.strip_suffix(&format!(".{GROUP}")).unwrap_or(&target.group)))
    };
    row(&[&code(path), &code(fills), &target, &code(value)])
}

/// A sentence for each way in which some of the kind's references depart from the usual rules.
fn reference_rules(kind: &Kind) -> Vec<String> {
    let those = |test: fn(&Reference) -> bool| listed(kind.references.iter().filter(|it| test(it)).map(|it| &it.path));
    let rules = [
        ("The values of {} are added to those that you write out.", those(|it| it.unite)),
        ("The create does not wait for {}, so objects can refer to each other there.", those(|it| it.deferred)),
        ("Only the create needs {}. The target can be deleted afterwards.", those(|it| it.source)),
    ];
    rules.iter().filter(|(_, names)| !names.is_empty()).map(|(words, names)| words.replace("{}", names)).collect()
}
