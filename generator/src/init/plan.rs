//! From a model and CloudFormation's schemas to hints that are known to pass the generator's checks. It writes nothing.

use std::collections::{BTreeMap, BTreeSet};

use tack_api::description::Purpose;

use super::example;
use super::infer::{Candidate, Draft, candidates, link};
use super::skip::Skip;
use super::yaml::{CHOICE, Map, comment};
use crate::cloudformation::Published;
use crate::diagnostics::Diagnostics;
use crate::hints::{Document, FORMAT, Hints};
use crate::manual::Examples;
use crate::model::Model;
use crate::naming::{kind_name, plural};
use crate::output::Files;
use crate::project::Project;
use crate::render::{self, Rendering, Templates};
use crate::resolve::{Checked, Lock, resolve};
use crate::{Error, sdk};

/// IAM actions, by operation.
type Actions = BTreeMap<String, String>;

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

/// All that a plan has a word for.
pub fn resources_of(model: &Model) -> Result<Vec<String>, Error> {
    Ok(candidates(model, &Published::about(model)?).iter().map(|it| kind_name(&it.noun.0)).collect())
}

/// Plans the kinds that are `wanted`. An error is a fault of ours: hints that pass one by one fail together.
pub fn plan(model: &Model, header: &Header, wanted: impl Fn(&str) -> bool) -> Result<Plan, Error> {
    let (published, mut actions) = (Published::about(model)?, Actions::new());
    let (mut drafts, mut skipped) = (Vec::<Draft<'_>>::new(), Vec::new());
    for candidate in candidates(model, &published) {
        let kind = kind_name(&candidate.noun.0);
        if !wanted(&kind) {
            continue;
        }
        let checked = match drafts.iter().find(|other| plural(&other.kind) == plural(&kind)) {
            Some(twin) if candidate.operations.is_ok() => Err(Skip::SamePlural(twin.kind.clone())),
            _ => checked_draft(model, header, &published, &candidate),
        };
        match checked {
            Ok((draft, its_actions)) => {
                drafts.push(draft);
                actions.extend(its_actions);
            }
            Err(reason) => skipped.push(Skipped { kind, reason }),
        }
    }
    let links = link(&mut drafts);
    let hints = hints(header, &actions, &drafts, &skipped);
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
        let examples = &Examples::among(&self.files, &checked.service);
        render::service(&Rendering { hints, model, sdk, checked, examples, project, templates, format })
    }
}

/// A kind whose settings or collections do not pass the checks does without them.
fn checked_draft<'m>(
    model: &'m Model,
    header: &Header,
    published: &'m Published,
    candidate: &Candidate<'m>,
) -> Result<(Draft<'m>, Actions), Skip> {
    let checked = |draft: Draft<'m>| {
        let (_, checked) = check(model, &hints(header, &Actions::new(), std::slice::from_ref(&draft), &[]))?;
        other_actions(&draft, &checked).map(|actions| (draft, actions))
    };
    let mut draft = Draft::infer(model, published, candidate)?;
    if !draft.add_parts() {
        return checked(draft);
    }
    checked(draft).or_else(|_| checked(Draft::infer(model, published, candidate)?))
}

/// The actions that are not named as their operations are.
fn other_actions(draft: &Draft<'_>, checked: &Checked) -> Result<Actions, Skip> {
    let (model, published, mut actions) = (draft.resource.model, draft.resource.published, Actions::new());
    for (name, used) in &checked.service.operations {
        let Some(operation) = model.operations.get(name) else { continue };
        let handler = match used.purpose {
            Purpose::Create => "create",
            Purpose::Update => "update",
            Purpose::Delete => "delete",
            _ if name.starts_with("List") => "list",
            _ => "read",
        };
        let action = if published.allows(operation) {
            published.action(operation).filter(|action| *action != format!("{}:{name}", model.signing_name))
        } else {
            let likest = draft.resource.schema.and_then(|it| published.likest_action(model, it, handler, name));
            Some(likest.ok_or_else(|| Skip::NoAction(name.clone()))?)
        };
        actions.extend(action.map(|action| (name.clone(), action)));
    }
    Ok(actions)
}

/// What the kind's CloudFormation type may describe in other services, which AWS mostly checks on the caller. Actions
/// that write, or that may return data, are the author's to grant.
fn described_elsewhere<'m>(draft: &Draft<'m>) -> impl Iterator<Item = &'m str> + use<'m> {
    let own = draft.resource.model.signing_name.as_str();
    let handlers = draft.resource.schema.into_iter().flat_map(|schema| schema.handlers.values());
    handlers.flat_map(|handler| &handler.permissions).map(String::as_str).filter(move |action| {
        action.split_once(':').is_some_and(|(service, name)| service != own && name.starts_with("Describe"))
            && !action.contains('*')
    })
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

fn hints(header: &Header, actions: &Actions, drafts: &[Draft<'_>], skipped: &[Skipped]) -> String {
    let top = Map::default()
        .with("format", FORMAT)
        .with("service", &header.service)
        .with_some("model", header.model.as_ref())
        .with_some("modelFile", header.model_file.as_ref())
        .with_some("sdk", header.sdk.as_ref())
        .with_some("runtime", header.runtime.as_ref());
    let passes_role =
        drafts.iter().flat_map(|draft| &draft.spec.fields).any(|field| field.name.to_lowercase().ends_with("rolearn"));
    let top = top.with("actions", serde_json::json!(actions));
    let permissions = drafts.iter().flat_map(described_elsewhere).chain(passes_role.then_some("iam:PassRole"));
    let mut top = top.with("permissions", Vec::from_iter(permissions.collect::<BTreeSet<_>>()));
    if !actions.is_empty() {
        top.choice("actions", "IAM has no action of these operations' names. Each has the likest one that exists.");
    }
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
        text.push_str(&comment(&format!("{kind} is skipped, because {reason}. {}.", reason.next_step()), 2));
    }
    text
}
