//! One round of calls: which routes of a plan may run now, and what their outcome leaves to remember.

use std::collections::BTreeSet;

use serde_json::Value;
use tack_api::description::Path;
use tack_api::names::annotation::PAUSED;

use super::{Flow, Pass};
use crate::decide::fields::has_clearing_call;
use crate::desired::Desired;
use crate::memory::Earlier;
use crate::observation::{Observation, Phase};
use crate::plan::{Halt, Plan, RoutePlan};
use crate::report::Problem;
use crate::state::{Quota, Room};
use crate::text::digest;

/// In the state's digests: a write of the field has begun, so it differs from any value until one has succeeded.
pub(super) const BEING_WRITTEN: &str = "!";

/// What one round of calls came to.
#[derive(Default)]
pub(super) struct Round {
    /// A call took effect, or may have.
    pub wrote: bool,
    /// What holds back the routes that were not run.
    pub waits: Vec<Problem>,
}

/// Stands, among the writes that are remembered, for the value that a clearing call is to take away.
pub(super) fn clearing_mark(field: &Path, value: &Value) -> String {
    digest(&format!("{field}={value}"))
}

impl From<Halt> for Problem {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Refuse(message) => Self::Refused(message),
            Halt::Wait(message) => Self::Busy(message),
        }
    }
}

impl Pass<'_, '_> {
    /// Runs the routes that nothing holds back. A route that fails stops only itself and those that come `after` it.
    pub(super) async fn run(
        &mut self,
        plan: &Plan<'_>,
        desired: &Desired,
        observed: &Observation,
        failed: &mut BTreeSet<String>,
    ) -> Flow<Round> {
        let mut round = Round::default();
        let mut stalled: BTreeSet<Path> = desired.unknown.clone();
        for (fields, halt) in &plan.halts {
            stalled.extend(fields.iter().cloned());
            round.waits.push(halt.clone().into());
        }
        for planned in &plan.routes {
            let obstacle = self.obstacle(planned, observed, &stalled).or_else(|| self.echo(planned, desired, observed));
            if self.books.dry_run {
                let changes = planned.changes(&self.view(desired, observed));
                self.report.changes.extend(changes);
                self.report.steps.extend(planned.steps.iter().cloned());
                round.waits.extend(obstacle);
                continue;
            }
            let complete = match obstacle {
                _ if failed.contains(&planned.fields()) => false,
                Some(problem) => {
                    round.waits.push(problem);
                    false
                }
                None => {
                    let calls = self.report.steps.len();
                    let complete = self.attempt(planned, desired, observed, failed).await?;
                    round.wrote |= !failed.contains(&planned.fields()) || self.report.steps.len() > calls;
                    if planned.route.is_some()
                        && self.reconciler.kind.one_at_a_time
                        && !failed.contains(&planned.fields())
                    {
                        round.wrote = true;
                        break;
                    }
                    complete
                }
            };
            if !complete {
                stalled.extend(planned.route.iter().flat_map(|route| route.fields.iter().cloned()));
            }
        }
        if let Some(pending) = self.state.pending.as_ref().filter(|_| !round.wrote) {
            round.waits.push(Problem::Busy(format!("{} {} is in progress", pending.operation, pending.id)));
        }
        self.books.record(&self.state).await?;
        Ok(round)
    }

    async fn attempt(
        &mut self,
        planned: &RoutePlan<'_>,
        desired: &Desired,
        observed: &Observation,
        failed: &mut BTreeSet<String>,
    ) -> Flow<bool> {
        self.confirm_delete().await?;
        let (kind, digests, calls) = (self.reconciler.kind, self.state.digests.clone(), self.report.steps.len());
        let unread = kind.fields.iter().filter(|field| field.read.is_none() && planned.paths.contains(&field.path));
        // No read can lag behind a write of fields that AWS never returns, and repeating one is harmless.
        let may_lag =
            unread.clone().count() < planned.paths.len() || planned.route.is_some_and(|route| route.versioned);
        self.state.digests.extend(unread.map(|field| (field.path.clone(), BEING_WRITTEN.into())));
        let spellings = self.state.spellings.clone();
        self.note_documents_before_write(&planned.paths, desired, observed);
        if self.state.digests != digests || self.state.spellings != spellings {
            self.save().await?;
        }
        self.memory.answer = None;
        let result = self.run_route(planned, desired, observed).await?;
        let now = self.books.cluster.now();
        let complete = match result {
            Ok(complete) => complete,
            Err(setback) => {
                if setback.in_doubt && planned.route.is_some_and(|route| route.versioned || route.rollout) {
                    self.memory.wrote(&planned.digest, now, false);
                }
                if !setback.in_doubt && self.report.steps.len() == calls {
                    self.state.digests = digests;
                }
                failed.insert(planned.fields());
                // The call whose reply was lost may have taken effect, and be why this one is refused.
                let was_in_doubt = std::mem::replace(&mut self.memory.in_doubt, setback.in_doubt);
                self.report.add(match setback.problem {
                    Problem::Rejected(message) if was_in_doubt => Problem::Failed(message),
                    problem => problem,
                });
                return Ok(false);
            }
        };
        let is_going_back =
            |path| matches!(self.state.quotas.get(path), Some(Quota { room: Room::Returning { .. }, .. }));
        // An edit that is being taken back has nothing to show.
        if !complete && planned.paths.iter().any(is_going_back) {
            return Ok(false);
        }
        self.memory.count_round(&planned.digest, now);
        if may_lag {
            self.memory.wrote(&planned.digest, now, true);
        }
        self.note_documents_accepted(&planned.paths);
        if complete {
            self.memory.mended.extend(self.mismatches(planned, desired, observed));
        }
        let paths = planned.route.iter().filter(|_| complete).flat_map(|route| &route.fields);
        for field in paths.filter(|path| desired.managed.contains_key(*path)).filter_map(|path| kind.field(path)) {
            self.set_digest(&field.path, desired);
            self.end_quota_calls(&field.path);
            if has_clearing_call(kind, field) && desired.given(kind, &field.path).is_none() {
                self.state.applied.fields.remove(&field.path);
                for change in planned.changes(&self.view(desired, observed)) {
                    self.memory.wrote(&clearing_mark(&field.path, &change.from), now, true);
                }
            }
        }
        Ok(complete)
    }

    /// What keeps a route from being run now.
    fn obstacle(
        &mut self,
        planned: &RoutePlan<'_>,
        observed: &Observation,
        stalled: &BTreeSet<Path>,
    ) -> Option<Problem> {
        let (fields, operations) = (planned.fields(), planned.operations());
        if self.controls.paused {
            return Some(Problem::Held(format!("paused by annotation {PAUSED}, so {fields} is not applied")));
        }
        let state = || Problem::Busy(format!("{} is {}", observed.name(), observed.state(self.reconciler.kind)));
        let Some(route) = planned.route else {
            return if observed.phase == Phase::Deleting { Some(state()) } else { self.repeat(planned, observed) };
        };
        if !self.books.object.is_deleting() && planned.paths.iter().any(|path| self.is_given_up(path)) {
            return Some(Problem::Held(format!("{fields} waits for an edit")));
        }
        if let Some(pending) = &self.state.pending {
            return Some(Problem::Busy(format!("{} {} is in progress", pending.operation, pending.id)));
        }
        match observed.phase {
            Phase::Ready => {}
            Phase::Impaired if !route.needs_ready => {}
            Phase::Failed if self.books.object.is_deleting() => {}
            Phase::Failed => return Some(Problem::Held(format!("{fields} cannot be applied in this state"))),
            _ => return Some(state()),
        }
        if let Some(first) = route.after.iter().find(|path| stalled.contains(*path)) {
            return Some(Problem::Held(format!("{fields} waits for spec.{first}")));
        }
        if route.versioned && self.memory.earlier(&planned.digest, self.books.cluster.now()) == Earlier::Futile {
            self.hold(
                &planned.digest,
                format!(
                    "{operations} made a version, yet {fields} still differs; no more are made until the spec is edited"
                ),
            );
        }
        let held = self.state.held.iter().find(|held| held.difference == planned.digest);
        // The write waits for an edit, and reads go on, since its effect may yet show.
        held.map(|held| Problem::Rejected(held.message.clone())).or_else(|| self.repeat(planned, observed))
    }

    /// Keeps a write from being repeated against the very difference that it should have removed.
    fn repeat(&self, planned: &RoutePlan<'_>, observed: &Observation) -> Option<Problem> {
        let (fields, operations) = (planned.fields(), planned.operations());
        let (now, answer) = (self.books.cluster.now(), self.memory.answer_to(&planned.digest));
        match (self.memory.earlier(&planned.digest, now), answer) {
            (Earlier::None, _) => {
                let rounds = self.memory.rounds(&planned.digest)?;
                let undone =
                    || format!("{fields} keeps differing again after {operations}, so that is tried less often");
                Some(Problem::Looping(rounds.failure.clone().unwrap_or_else(undone), rounds.wait(now)?))
            }
            (Earlier::Lagging, None) => {
                Some(Problem::Busy(format!("waiting for AWS to show the effect of {operations} on {fields}")))
            }
            (Earlier::Lagging, Some(answer)) => {
                Some(Problem::Busy(format!("{fields} differs, though AWS answered {answer}")))
            }
            (Earlier::Futile, Some(answer)) => {
                Some(Problem::Stuck(format!("{fields} still differs, and AWS answered {answer}")))
            }
            (Earlier::Futile, None) => {
                let state = self.reconciler.kind.state.as_ref().map(|_| observed.state(self.reconciler.kind));
                let state = state.map(|state| format!(" (the resource is {state})")).unwrap_or_default();
                Some(Problem::Stuck(format!("AWS accepted {operations}, yet {fields} still differs{state}")))
            }
        }
    }
}
