//! Holds hints against CloudFormation's schemas, which AWS's own teams write: what can be changed, what can be read
//! back, and which IAM actions that takes.

mod compare;
mod schemas;

use tack_api::description::Kind;

use self::compare::Disagreement;
use self::schemas::{Catalog, Schema};
use crate::diagnostics::{At, Diagnostics};
use crate::hints::{CloudFormationHints, Hints};
use crate::model::Model;
use crate::render::iam_actions;
use crate::resolve::Checked;
use crate::wheel::WheelError;

/// Reports each disagreement that the hints give no reason for. Returns a note for each kind that has no schema.
pub fn check(
    hints: &Hints,
    model: &Model,
    checked: &Checked,
    diagnostics: &Diagnostics,
) -> Result<Vec<String>, WheelError> {
    let (mut catalog, mut notes) = (Catalog::open()?, Vec::new());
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
                notes.push(format!(
                    "no CloudFormation type fits {}; if there is one, name it in `cloudFormation.type`",
                    kind.kind
                ));
                Vec::new()
            }
        };
        let explained = unreal.extract_if(.., |action| hints.differences.iter().any(|it| it.r#in.contains(action)));
        found.extend(explained.map(|action| Disagreement { subject: action.clone(), message: String::new() }));
        report(found, hints, &at, diagnostics);
    }
    for action in unreal {
        let help = "if IAM is newer than the pinned list, say so under a kind's `cloudFormation.differences`";
        diagnostics.advise(
            &At::root().at("service"),
            format!("the IAM policy has `{action}`, which IAM does not know"),
            help,
        );
    }
    Ok(notes)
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

fn report(found: Vec<Disagreement>, hints: &CloudFormationHints, kind: &At, diagnostics: &Diagnostics) {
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
    for Disagreement { subject, message } in found {
        if !entries.clone().any(|entry| covers(entry, &subject)) {
            let help = format!(
                "correct the hints, or add `{{in: [{subject}], because: ...}}` to `cloudFormation.differences`"
            );
            diagnostics.advise(&kind.key(), message, help);
        }
    }
}
