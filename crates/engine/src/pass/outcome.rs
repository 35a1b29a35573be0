//! How a pass ends: its status, its Event, and when the next is due.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;
use tack_api::names::STATUS_STATE;

use super::books::Books;
use super::{Ending, Flow, Stop};
use crate::memory::{AFTER_CONFLICT, Memory};
use crate::object::Object;
use crate::observation::name_of;
use crate::plan::{Change, Step};
use crate::report::{Announcement, Note, Problem, Report, redact, redacted, stalls_in};
use crate::session::Session;
use crate::state::State;
use crate::sweep::Settled;
use crate::world::ClusterError;

const ROLE_RETRY: Duration = Duration::from_secs(15);
/// In case the change that a deleting object waits for is one that no watch reports.
const DELETE_RECHECK: Duration = Duration::from_secs(60);

/// What started a pass.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Trigger {
    /// The object is new to this process, or its spec, labels or annotations were edited.
    Change,
    /// Its timer, or a change to a target, a dependant or a role mapping.
    Wake,
    Resync,
}

/// How a pass left its object.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Verdict {
    Ready,
    Waiting,
    Failed,
    Terminal,
    /// The object is gone, or free to go.
    Released,
}

pub struct Outcome {
    /// When the next pass is due. Without this, only a change, a wake or a resync starts one.
    pub next: Option<Duration>,
    pub verdict: Verdict,
    /// With this, a sweep may stand in for the pass at resync.
    pub settled: Option<(Arc<Session>, Arc<Settled>)>,
    /// The last copy of an object that vanished while its resource was being created. It is for
    /// [`clean_up`](crate::Reconciler::clean_up), after `next`.
    pub orphan: Option<Box<Object>>,
}

pub(super) async fn conclude(
    flow: Flow<()>,
    books: &mut Books<'_>,
    report: &mut Report,
    memory: &mut Memory,
    ending: Ending,
) -> Outcome {
    memory.object_in_doubt |= books.in_doubt;
    let mut early = match flow {
        Err(Stop::Released) => Some(Verdict::Released),
        Err(Stop::Stale | Stop::Retained) => Some(Verdict::Waiting),
        Err(Stop::Problem(problem)) => {
            report.add(problem);
            None
        }
        Ok(()) | Err(Stop::Reported) => None,
    };
    let mut news = false;
    if early.is_none() {
        match books.write_status(books.status(report), memory).await.map_err(Stop::from) {
            Ok(written) => news = written,
            Err(Stop::Problem(problem)) => report.add(problem),
            Err(Stop::Released) => early = Some(Verdict::Released),
            Err(_) => report.add(Problem::Failed(ClusterError::Conflict.to_string())),
        }
    }
    let orphan = match ending.created.filter(|_| early == Some(Verdict::Released)) {
        Some(state) => Some(Box::new(orphan(books, report, &state))),
        None => (books.is_orphan && early != Some(Verdict::Released)).then(|| Box::new(books.object.clone())),
    };
    memory.uncopied_state = books.uncopied_state.take().filter(|text| books.object.status[STATUS_STATE] != **text);
    announce(books, report, news).await;
    if let Some(verdict) = early {
        let next = match verdict {
            Verdict::Waiting => Some(memory.after_conflict()),
            _ => orphan.is_some().then_some(AFTER_CONFLICT),
        };
        return Outcome { next, verdict, settled: None, orphan };
    }
    memory.stop_conflicting();

    let failed = report.has(|problem| matches!(problem, Problem::Failed(_)));
    let busy = report.has(|problem| matches!(problem, Problem::Busy(_)));
    let retried = failed || report.has(|problem| matches!(problem, Problem::Rejected(_) | Problem::Stuck(_)));
    if !retried {
        memory.stop_failing();
    }
    if !busy {
        memory.stop_waiting();
    }
    if report.is_clean() {
        memory.start_afresh();
    }
    let next = match () {
        // A poll would repeat a failed call too, so there the back-off counts.
        () if failed || retried && (report.write_failed || !busy) => Some(memory.back_off(!failed)),
        () if busy => Some(memory.poll(books.cluster.now())),
        () if report.has(|problem| matches!(problem, Problem::RoleUnavailable(_))) => Some(ROLE_RETRY),
        () => books.object.is_deleting().then_some(DELETE_RECHECK),
    };
    let pauses =
        report.problems.iter().filter_map(|it| if let Problem::Looping(_, wait) = it { Some(*wait) } else { None });
    // If it is due already, the status could not be written, and the back-off counts.
    let stall = retried.then(|| stalls_in(&books.object.conditions(), books.cluster.now())).flatten();
    let next = next.into_iter().chain(pauses).chain(stall.filter(|wait| !wait.is_zero())).min();
    let verdict = match () {
        () if report.is_clean() => Verdict::Ready,
        () if report.has(Problem::is_terminal) => Verdict::Terminal,
        () if report.has(Problem::is_failure) => Verdict::Failed,
        () => Verdict::Waiting,
    };
    Outcome { next, verdict, settled: ending.settled.filter(|_| verdict == Verdict::Ready), orphan }
}

fn orphan(books: &Books<'_>, report: &mut Report, state: &State) -> Object {
    let name = state.identity.as_ref().map_or("its resource".into(), name_of);
    let text = format!(
        "the object vanished while {name} was being created; that is deleted or retained by the object's policy"
    );
    report.notes.push(Note { text, warning: true });
    books.reconciler.orphan(books.object.clone(), state.text())
}

async fn announce(books: &Books<'_>, report: &Report, news: bool) {
    let (kind, namespace, name) =
        (&books.reconciler.kind.kind, &books.object.metadata.namespace, &books.object.metadata.name);
    let Some(announcement) = Announcement::of(report, books.object.is_deleting(), news) else {
        return tracing::debug!(
            kind,
            namespace,
            name,
            waits = redacted(&report.messages().join("; ")),
            "nothing to write"
        );
    };
    if announcement.warning {
        tracing::warn!(kind, namespace, name, "{}", announcement.text());
    } else {
        tracing::info!(kind, namespace, name, "{}", announcement.text());
    }
    for event in announcement.events() {
        books.cluster.publish(&books.object, event).await;
    }
}

/// What a pass would mainly do.
#[derive(Clone, Copy, Debug, Eq, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum PreviewAction {
    NoChange,
    Create,
    Adopt,
    Update,
    Delete,
    /// The object would go, and AWS would keep the resource, if there is one.
    Release,
    Refuse,
    Wait,
    Error,
}

/// What a pass would do.
#[derive(Clone, Debug, Serialize)]
pub struct Preview {
    pub action: PreviewAction,
    pub changes: Vec<Change>,
    /// In order.
    pub steps: Vec<Step>,
    /// Refusals, waits, errors and advisories.
    pub messages: Vec<String>,
    pub status: Value,
}

impl Preview {
    pub(super) fn of(flow: Flow<()>, books: &Books<'_>, mut report: Report, intended: Option<PreviewAction>) -> Self {
        let released = matches!(flow, Err(Stop::Released));
        if let Err(Stop::Problem(problem)) = flow {
            report.add(problem);
        }
        let action = match intended {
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
        let (status, mut messages) = (books.status(&report), report.messages());
        messages.extend(report.advisories.into_iter().map(|(_, message)| message));
        let messages = messages.iter().map(|message| redacted(message)).collect();
        report.changes.iter_mut().flat_map(|change| [&mut change.from, &mut change.to]).for_each(redact);
        report.steps.iter_mut().for_each(|step| redact(&mut step.input));
        Self { action, changes: report.changes, steps: report.steps, messages, status }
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
