//! Holds hints against CloudFormation's schemas, which AWS's own teams write: what can be changed, what can be read
//! back, and which IAM actions that takes.

mod compare;
mod published;
mod schemas;

use tack_api::description::Kind;

pub use self::compare::Disagreement;
pub use self::published::Published;
use self::schemas::Catalog;
pub use self::schemas::Schema;
use crate::diagnostics::{At, Diagnostics};
use crate::hints::{CloudFormationHints, Hints};
use crate::model::Model;
use crate::render::iam_actions;
use crate::resolve::Checked;
use crate::wheel::WheelError;

#[derive(Default)]
pub struct Findings {
    /// One for each kind that has no schema.
    pub notes: Vec<String>,
    /// What the hints give no reason for, each with the kind whose hints could.
    pub unexplained: Vec<(String, Disagreement)>,
}

impl Findings {
    pub fn report(&self, diagnostics: &Diagnostics) {
        for (kind, Disagreement { subject, message }) in &self.unexplained {
            let help = format!(
                "correct the hints, or add `{{in: [{subject}], because: ...}}` to `cloudFormation.differences`"
            );
            diagnostics.advise(&At::root().at("kinds").at(kind).key(), message, help);
        }
    }
}

/// Mistakes in the `cloudFormation` hints themselves go to `diagnostics`.
pub fn check(
    hints: &Hints,
    model: &Model,
    checked: &Checked,
    diagnostics: &Diagnostics,
) -> Result<Findings, WheelError> {
    let (mut catalog, mut findings) = (Catalog::open()?, Findings::default());
    let (known, granted) = (catalog.actions()?, iam_actions(hints, model, &checked.service, true));
    let named: Vec<_> = hints.kinds.values().filter_map(|kind| kind.cloud_formation.r#type.as_deref()).collect();
    let own_names = [&model.service_id.replace([' ', '-'], ""), &model.signing_name];
    let is_own =
        |name: &str| own_names.iter().any(|own| name.split("::").nth(1).is_some_and(|it| it.eq_ignore_ascii_case(own)));
    let schemas = catalog.schemas(|name| is_own(name) || named.contains(&name))?;

    // The list of actions is older than the models, so an action that a handler needs counts as known too.
    let is_needed =
        |action: &String| schemas.iter().flat_map(|it| it.handlers.values()).any(|it| it.permissions.contains(action));
    let is_real =
        |action: &&String| action.contains('*') || known.contains(&action.to_lowercase()) || is_needed(action);
    let mut unreal: Vec<_> = granted.iter().filter(|action| !is_real(action)).collect();

    for (kind, hints) in checked.service.kinds.iter().zip(hints.kinds.values().map(|kind| &kind.cloud_formation)) {
        let at = At::root().at("kinds").at(&kind.kind);
        let mut found = match (schema_of(kind, hints, model, &schemas), &hints.r#type) {
            (Some(schema), _) => {
                let mut found = compare::fields(kind, schema);
                found.extend(compare::actions(schema, &model.signing_name, &granted));
                found
            }
            (None, Some(name)) => {
                let known = schemas.iter().map(|schema| &schema.type_name);
                diagnostics.unknown(&at.at("cloudFormation").at("type"), "resource type", name, known);
                continue;
            }
            (None, None) => {
                findings.notes.push(format!(
                    "no CloudFormation type fits {}; if there is one, name it in `cloudFormation.type`",
                    kind.kind
                ));
                Vec::new()
            }
        };
        let explained = unreal.extract_if(.., |action| hints.differences.iter().any(|it| it.r#in.contains(action)));
        found.extend(explained.map(|action| Disagreement { subject: action.clone(), message: String::new() }));
        findings.unexplained.extend(unexplained(found, hints, &at, diagnostics).map(|it| (kind.kind.clone(), it)));
    }
    for (action, kind) in unreal.into_iter().zip(checked.service.kinds.iter().take(1).cycle()) {
        let message = format!("the IAM policy has `{action}`, which the pinned list of IAM's actions lacks");
        findings.unexplained.push((kind.kind.clone(), Disagreement { subject: action.clone(), message }));
    }
    Ok(findings)
}

/// The type that the hints name; or else the one that makes the same calls; or else the one of the same name.
fn schema_of<'s>(kind: &Kind, hints: &CloudFormationHints, model: &Model, schemas: &'s [Schema]) -> Option<&'s Schema> {
    if let Some(name) = &hints.r#type {
        return schemas.iter().find(|schema| schema.type_name == *name);
    }
    let calls = [("create", &kind.create.call.operation), ("delete", &kind.delete.call.operation)];
    let makes_the_calls = |schema: &&Schema| {
        calls
            .iter()
            .all(|(handler, operation)| schema.handler_takes(handler, &format!("{}:{operation}", model.signing_name)))
    };
    let has_the_name =
        |schema: &&Schema| schema.type_name.rsplit("::").next().is_some_and(|it| it.eq_ignore_ascii_case(&kind.kind));
    match schemas.iter().filter(makes_the_calls).collect::<Vec<_>>()[..] {
        [only] => Some(only),
        _ => schemas.iter().find(has_the_name),
    }
}

fn unexplained(
    found: Vec<Disagreement>,
    hints: &CloudFormationHints,
    kind: &At,
    diagnostics: &Diagnostics,
) -> impl Iterator<Item = Disagreement> {
    let covers = |entry: &str, subject: &str| {
        entry.strip_suffix('*').map_or(entry == subject, |start| subject.starts_with(start))
    };
    for (index, difference) in hints.differences.iter().enumerate() {
        let at = kind.at("cloudFormation").at("differences").at(index);
        if difference.because.trim().is_empty() {
            diagnostics.error(&at.at("because"), "a difference needs a reason");
        }
        for entry in difference.r#in.iter().filter(|entry| !found.iter().any(|it| covers(entry, &it.subject))) {
            diagnostics.error(&at.at("in"), format!("`{entry}` needs no reason, since CloudFormation agrees"));
        }
    }
    let entries = hints.differences.iter().flat_map(|difference| &difference.r#in);
    found.into_iter().filter(move |it| !entries.clone().any(|entry| covers(entry, &it.subject)))
}
