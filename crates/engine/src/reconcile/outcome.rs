//! How a reconcile ends: its status, its Event, and when the next is due.

use std::sync::Arc;
use std::time::Duration;

use tack_api::names::STATUS_STATE;

use super::writer::ObjectWriter;
use super::{EarlyExit, Findings, Flow};
use crate::decide::retry::{self, Timer};
use crate::interface::ClusterError;
use crate::interface::object::Object;
use crate::observe::drift_check::Settled;
use crate::observe::observation::name_of;
use crate::observe::session::Session;
use crate::report::{Announcement, Note, Problem, Report, Verdict, redacted, stalls_in};
use crate::state::State;
use crate::state::memory::{AFTER_CONFLICT, Memory};

const ROLE_RETRY: Duration = Duration::from_secs(15);
const DELETE_RECHECK: Duration = Duration::from_secs(60);

/// What started a reconcile. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Trigger {
    /// Its timer, or a change to a target, a dependant, a Secret or a role mapping.
    Wake,
    /// A drift check could not show that the resource is unchanged.
    Resync,
    /// The object is new to this process, or its spec, labels or annotations were edited.
    Change,
}

/// How a reconcile ended.
pub struct Outcome {
    /// When the next reconcile is due. Without this, only a change, a wake or a resync starts one.
    pub next: Option<Duration>,
    /// How it left the object.
    pub verdict: Verdict,
    /// With this, a drift check may stand in for the reconcile at resync.
    pub settled: Option<(Arc<Session>, Arc<Settled>)>,
    /// The last copy of an object that vanished while its resource was being created. It is for
    /// [`clean_up`](crate::Reconciler::clean_up), after `next`.
    pub orphan: Option<Box<Object>>,
}

pub(super) async fn conclude(
    flow: Flow<()>,
    writer: &mut ObjectWriter<'_>,
    report: &mut Report,
    memory: &mut Memory,
    findings: Findings,
) -> Outcome {
    memory.object_in_doubt |= writer.in_doubt;
    let mut early = match flow {
        Err(EarlyExit::Released) => Some(Verdict::Released),
        Err(EarlyExit::Stale | EarlyExit::Retained) => Some(Verdict::Waiting),
        Err(EarlyExit::Problem(problem)) => {
            report.add(problem);
            None
        }
        Ok(()) | Err(EarlyExit::Reported) => None,
    };
    let mut status_changed = false;
    if early.is_none() {
        match writer.write_status(writer.status(report), memory).await.map_err(EarlyExit::from) {
            Ok(written) => status_changed = written,
            Err(EarlyExit::Problem(problem)) => report.add(problem),
            Err(EarlyExit::Released) => early = Some(Verdict::Released),
            Err(_) => report.add(Problem::Failed(ClusterError::Conflict.to_string())),
        }
    }
    let orphan = match findings
        .state
        .filter(|state| findings.sent_create && state.is_bound())
        .filter(|_| early == Some(Verdict::Released))
    {
        Some(state) => Some(Box::new(orphan(writer, report, &state))),
        None => (writer.is_orphan && early != Some(Verdict::Released)).then(|| Box::new(writer.object.clone())),
    };
    memory.uncopied_state = writer.uncopied_state.take().filter(|text| writer.object.status[STATUS_STATE] != **text);
    announce(writer, report, status_changed).await;
    if let Some(verdict) = early {
        let next = match verdict {
            Verdict::Waiting => Some(memory.after_conflict()),
            _ => orphan.is_some().then_some(AFTER_CONFLICT),
        };
        return Outcome { next, verdict, settled: None, orphan };
    }
    memory.stop_conflicting();

    let retried = report.has(retry::is_retried);
    if !retried && !retry::asks_again(report) {
        memory.stop_failing();
    }
    if !report.has(|problem| matches!(problem, Problem::Busy(_))) {
        memory.stop_waiting();
    }
    if report.is_clean() {
        memory.start_afresh();
    }
    let next = retry::timer(report, writer.object.is_deleting()).map(|timer| match timer {
        Timer::BackOff => memory.back_off(false),
        Timer::SlowBackOff => memory.back_off(true),
        Timer::Poll => memory.poll(writer.reconciler.kind, writer.cluster.now()),
        Timer::Role => ROLE_RETRY,
        Timer::Deleting => DELETE_RECHECK,
    });
    let pauses =
        report.problems.iter().filter_map(|it| if let Problem::Looping(_, wait) = it { Some(*wait) } else { None });
    // If it is due already, the status could not be written, and the back-off counts.
    let stall = retried.then(|| stalls_in(&writer.object.conditions(), writer.cluster.now())).flatten();
    let next = next.into_iter().chain(pauses).chain(stall.filter(|wait| !wait.is_zero())).min();
    let verdict = report.verdict();
    Outcome { next, verdict, settled: findings.settled.filter(|_| verdict == Verdict::Ready), orphan }
}

fn orphan(writer: &ObjectWriter<'_>, report: &mut Report, state: &State) -> Object {
    let name = state.identity.as_ref().map_or("its resource".into(), name_of);
    let text = format!(
        "the object vanished while {name} was being created; that is deleted or retained by the object's policy"
    );
    report.notes.push(Note { text, warning: true });
    writer.reconciler.orphan(writer.object.clone(), state.text())
}

async fn announce(writer: &ObjectWriter<'_>, report: &Report, status_changed: bool) {
    let (kind, namespace, name) =
        (&writer.reconciler.kind.kind, &writer.object.metadata.namespace, &writer.object.metadata.name);
    let Some(announcement) = Announcement::of(report, writer.object.is_deleting(), status_changed) else {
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
        writer.cluster.publish(&writer.object, event).await;
    }
}
