//! From a model to hints that are known to pass the generator's checks. It does no I/O.

use super::example;
use super::infer::{Draft, creatable, link};
use super::skip::Skip;
use super::yaml::{CHOICE, Map, comment};
use crate::diagnostics::Diagnostics;
use crate::hints::{Document, FORMAT, Hints};
use crate::model::Model;
use crate::naming::{kind_name, plural};
use crate::output::Files;
use crate::project::Project;
use crate::render::{self, Rendering, Templates};
use crate::resolve::{Checked, Lock, resolve};
use crate::{Error, sdk};

/// What the hints say above their kinds.
#[derive(Clone, Default)]
pub struct Header {
    pub service: String,
    pub model: Option<String>,
    pub model_file: Option<String>,
    pub sdk: Option<String>,
    pub runtime: Option<String>,
}

/// A resource that gets no kind.
#[derive(Clone, Debug)]
pub struct Skipped {
    pub kind: String,
    pub reason: Skip,
}

pub struct Plan {
    pub kinds: Vec<String>,
    pub skipped: Vec<Skipped>,
    pub hints: String,
    /// The examples and lifecycle cases, by their paths in the service's folder.
    pub files: Vec<(String, String)>,
    /// Nothing if there is no kind.
    pub(super) checked: Option<(Hints, Checked)>,
}

/// The kind that each of the model's resources would be.
pub fn kinds_of(model: &Model) -> Vec<String> {
    creatable(model).iter().map(|(noun, _)| kind_name(&noun.0)).collect()
}

/// Plans the kinds that are `wanted`. An error is a fault of ours: hints that pass one by one fail together.
pub fn plan(model: &Model, header: &Header, wanted: impl Fn(&str) -> bool) -> Result<Plan, Error> {
    let (mut drafts, mut skipped) = (Vec::<Draft<'_>>::new(), Vec::new());
    for (noun, create) in creatable(model) {
        let kind = kind_name(&noun.0);
        if !wanted(&kind) {
            continue;
        }
        let draft = match drafts.iter().find(|other| plural(&other.kind) == plural(&kind)) {
            Some(twin) => Err(Skip::SamePlural(twin.kind.clone())),
            None => Draft::infer(model, &noun, create),
        };
        let checked =
            draft.and_then(|draft| check(model, &hints(header, std::slice::from_ref(&draft), &[])).map(|_| draft));
        match checked {
            Ok(draft) => drafts.push(draft),
            Err(reason) => skipped.push(Skipped { kind, reason }),
        }
    }
    let links = link(&mut drafts);
    let hints = hints(header, &drafts, &skipped);
    let failed = |problem| Error::Other(format!("the kinds cannot be written together, because {problem}"));
    let checked = (!drafts.is_empty()).then(|| check(model, &hints)).transpose().map_err(failed)?;
    let mut files = Vec::new();
    if let Some((_, Checked { service, .. })) = &checked {
        for draft in &drafts {
            let Some(kind) = service.kinds.iter().find(|kind| kind.kind == draft.kind) else { continue };
            let name = draft.kind.to_lowercase();
            files.push((format!("examples/{name}.yaml"), example::manifest(&service.group, draft, kind, &links)));
            files.push((format!("lifecycle/{name}.yaml"), example::lifecycle(kind)));
        }
    }
    Ok(Plan { kinds: drafts.into_iter().map(|draft| draft.kind).collect(), skipped, hints, files, checked })
}

impl Plan {
    /// What `tack-generate generate` would write for the hints.
    pub fn generate(
        &self,
        model: &Model,
        sdk: &sdk::Crate,
        project: &Project,
        templates: &Templates,
        format: bool,
    ) -> Result<Files, Error> {
        let Some((hints, checked)) = &self.checked else { return Ok(Files::new()) };
        render::service(&Rendering { hints, model, sdk, checked, project, templates, format })
    }
}

fn check(model: &Model, hints: &str) -> Result<(Hints, Checked), Skip> {
    let diagnostics = Diagnostics::default();
    let (_, hints) = Document::parse(hints, &diagnostics);
    let checked = hints.as_ref().map(|hints| resolve(model, hints, &Lock::default(), &diagnostics));
    match (diagnostics.into_vec().first(), hints.zip(checked)) {
        (None, Some(checked)) => Ok(checked),
        (first, _) => {
            let mistake = first.map(|it| format!("at {}, {}", it.at.segments().join("."), it.message));
            Err(Skip::BadHints(mistake.unwrap_or_default()))
        }
    }
}

fn hints(header: &Header, drafts: &[Draft<'_>], skipped: &[Skipped]) -> String {
    let top = Map::default()
        .with("format", FORMAT)
        .with("service", &header.service)
        .with_some("model", header.model.as_ref())
        .with_some("modelFile", header.model_file.as_ref())
        .with_some("sdk", header.sdk.as_ref())
        .with_some("runtime", header.runtime.as_ref());
    let passes_role =
        drafts.iter().flat_map(|draft| &draft.spec.fields).any(|field| field.name.to_lowercase().ends_with("rolearn"));
    let mut top = top.with("permissions", Vec::from_iter(passes_role.then_some("iam:PassRole")));
    if passes_role {
        top.choice("permissions", "A field takes a role's ARN. AWS may need further actions that no call shows.");
    }
    let introduction = format!(
        "Written by `tack-generate init`, and yours to edit. A comment that starts with `{CHOICE}` marks what the \
         model could not tell. Check each against AWS's documentation, then delete it."
    );
    let schema = if header.runtime.is_some() { "hints.schema.json" } else { "../../generator/hints.schema.json" };
    let mut text =
        format!("# yaml-language-server: $schema={schema}\n") + &comment(&introduction, 0) + &top.text() + "\nkinds:";
    for draft in drafts {
        text.push('\n');
        let kind = Map::default().with("kinds", Map::default().with(&draft.kind, draft.hints())).text();
        text.push_str(kind.trim_start_matches("kinds:\n"));
    }
    for (index, Skipped { kind, reason }) in skipped.iter().enumerate() {
        text.push_str(if index == 0 { "\n" } else { "" });
        text.push_str(&comment(&format!("{kind} is skipped, because {reason}."), 2));
    }
    text
}
