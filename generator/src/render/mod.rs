//! Lays a checked description out as files, in memory. Every decision is made here or before; templates only loop.

pub mod charts;
mod crd;
mod hooks;
mod rust;
mod templates;
mod tenancy;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tack_api::description::Service;
pub use templates::Templates;

use crate::hints::Hints;
use crate::manual::{self, Examples};
use crate::model::Model;
use crate::output::Files;
use crate::project::{LOCK, Project};
use crate::resolve::Checked;
use crate::{Error, hints, sdk};

/// The version of what is generated: that of the generator, which is released with the runtime.
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What one service is rendered from.
pub struct Rendering<'a> {
    pub hints: &'a Hints,
    pub model: &'a Model,
    pub sdk: &'a sdk::Crate,
    pub checked: &'a Checked,
    pub examples: &'a Examples,
    pub project: &'a Project,
    pub templates: &'a Templates,
    /// Run rustfmt.
    pub format: bool,
}

/// The files that all `services` share, by their path from the project's root.
pub fn shared(project: &Project, services: &[String], templates: &Templates) -> Result<Files, Error> {
    let crds = templates.under("common/").map(|(name, text)| (Path::new("crds/common").join(name), text.to_owned()));
    let schema = Path::new(if project.is_workspace { "generator" } else { "" }).join("hints.schema.json");
    let mut files: Files = crds.chain([(schema, format!("{:#}\n", hints::json_schema()))]).collect();
    if project.is_workspace {
        files.extend(controllers(services, templates)?);
    }
    Ok(files)
}

/// The crate of the program that holds every controller.
fn controllers(services: &[String], templates: &Templates) -> Result<Files, Error> {
    let facts = |name: &String| json!({"name": name, "library": rust::library_name(name)});
    let context = json!({"version": VERSION, "services": services.iter().map(facts).collect::<Value>()});
    let file =
        |(path, template)| Ok((Path::new("crates/controllers").join(path), templates.render(template, &context)?));
    [("Cargo.toml", "controllers/Cargo.toml.tera"), ("src/main.rs", "controllers/main.rs.tera")]
        .map(file)
        .into_iter()
        .collect()
}

/// One service's files, by their path from the project's root.
pub fn service(rendering: &Rendering<'_>) -> Result<Files, Error> {
    let Rendering { checked, templates, project, .. } = rendering;
    let service = &checked.service;
    let own: Vec<_> = service
        .kinds
        .iter()
        .zip(&checked.crds)
        .map(|(kind, crd)| crd::render(service, kind, crd, templates))
        .collect::<Result<_, _>>()?;
    let common = templates.under("common/").map(|(name, text)| (name.to_owned(), text.to_owned()));
    let crds: Vec<_> = own.iter().cloned().chain(common).collect();

    let mut in_crate = rust::files(rendering, &crds.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>())?;
    in_crate.extend(crds.into_iter().map(|(name, text)| (Path::new("chart/crds").join(name), text)));
    in_crate.extend(charts::single(rendering)?);
    let Rendering { hints, model, .. } = rendering;
    for (name, with_writes) in [("iam-policy.json", true), ("iam-policy-read-only.json", false)] {
        let actions: Vec<_> =
            iam_actions(hints, model, service, with_writes).iter().map(|it| json!(it).to_string()).collect();
        in_crate.insert(name.into(), templates.render("service/iam-policy.json.tera", &json!({"actions": actions}))?);
    }
    in_crate.insert(LOCK.into(), checked.lock.to_string());

    let folder = project.folder(&service.name);
    let mut files: Files = in_crate.into_iter().map(|(path, text)| (folder.join(path), text)).collect();
    files.extend(own.into_iter().map(|(name, text)| (Path::new("crds").join(&service.name).join(name), text)));
    files.insert(
        PathBuf::from(format!("docs/kinds/{}.md", service.name)),
        manual::kinds::page(rendering, &title(model))?,
    );
    Ok(files)
}

/// The service's name for people. A model may come from anywhere, and this goes into several languages.
fn title(model: &Model) -> String {
    model.service_id.chars().filter(|it| it.is_ascii_alphanumeric() || matches!(it, ' ' | '-')).collect()
}

/// What the controller needs, or without writes, what `plan` and `import` do.
pub fn iam_actions(hints: &Hints, model: &Model, service: &Service, with_writes: bool) -> BTreeSet<String> {
    let called = service.operations.iter().filter(|(_, operation)| with_writes || operation.purpose.is_read());
    let called =
        called.map(|(name, _)| hints.actions.get(name).cloned().unwrap_or(format!("{}:{name}", model.signing_name)));
    called.chain(hints.permissions.iter().filter(|_| with_writes).cloned()).collect()
}
