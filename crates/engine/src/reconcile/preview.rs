//! What a reconcile would do, for `kubectl tack plan` and `--observe-only`.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::writer::ObjectWriter;
use super::{EarlyExit, Findings, Flow};
use crate::plan::{Change, Step};
use crate::report::{Problem, Report, redact, redacted, sensitive};

/// What a reconcile would mainly do. A plan lists them in this order.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum PreviewAction {
    /// It would make the resource.
    Create,
    /// It would take a resource that exists.
    Adopt,
    /// It would change the resource.
    Update,
    /// It would delete the resource.
    Delete,
    /// The object would go, and AWS would keep the resource, if there is one.
    Release,
    /// It would wait for AWS, for another object or for a person.
    Wait,
    /// It would refuse the spec.
    Refuse,
    /// It cannot be told, because something failed.
    Error,
    /// There is nothing to do.
    NoChange,
}

/// What a reconcile would do.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Preview {
    /// The main thing.
    pub action: PreviewAction,
    /// The fields that differ.
    pub changes: Vec<Change>,
    /// The calls, in order.
    pub steps: Vec<Step>,
    /// Refusals, waits, errors and advisories.
    pub messages: Vec<String>,
    /// The status that it would write.
    pub status: Value,
    /// The stored data that would go with no way back.
    #[serde(default, rename = "dataLoss")]
    pub data_loss: Option<String>,
    /// The object is being deleted, and something other than the delete's own steps keeps it from going.
    #[serde(default)]
    pub held: bool,
}

impl Preview {
    pub(super) fn of(flow: Flow<()>, writer: &ObjectWriter<'_>, mut report: Report, findings: Findings) -> Self {
        let released = matches!(flow, Err(EarlyExit::Released));
        if let Err(EarlyExit::Problem(problem)) = flow {
            report.add(problem);
        }
        let action = match findings.intended {
            _ if report.has(|problem| matches!(problem, Problem::Failed(_) | Problem::RoleUnavailable(_))) => {
                PreviewAction::Error
            }
            _ if report.has(Problem::is_failure) => PreviewAction::Refuse,
            Some(intended) => intended,
            None if released => PreviewAction::Release,
            None if !report.steps.is_empty() => PreviewAction::Update,
            None if report.is_clean() => PreviewAction::NoChange,
            None => PreviewAction::Wait,
        };
        let (status, mut messages) = (writer.status(&report), report.messages());
        messages.extend(report.advisories.into_iter().map(|(_, message)| message));
        let messages = messages.iter().map(|message| redacted(message)).collect();
        report.changes.iter_mut().flat_map(|change| [&mut change.from, &mut change.to]).for_each(redact);
        report.steps.iter_mut().for_each(|step| redact(&mut step.input));
        sensitive::hide(writer.reconciler.kind, &mut report.changes, &mut report.steps);
        let marked = report.steps.iter().find(|step| step.destroys_data);
        let data_loss = findings.data_loss.or(marked.map(|step| format!("{} destroys stored data", step.operation)));
        let held = writer.object.is_deleting() && report.problems.len() > usize::from(findings.delete_is_under_way);
        Self { action, changes: report.changes, steps: report.steps, messages, status, data_loss, held }
    }
}

impl fmt::Display for Preview {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}", self.action)?;
        let fields: Vec<_> = self.changes.iter().map(|change| change.field.as_str()).collect();
        let calls: Vec<_> = self.steps.iter().map(|step| step.operation.as_str()).collect();
        for (label, parts) in
            [("fields", fields), ("calls", calls), ("notes", self.messages.iter().map(String::as_str).collect())]
        {
            if !parts.is_empty() {
                write!(formatter, "; {label}: {}", parts.join(", "))?;
            }
        }
        Ok(())
    }
}
