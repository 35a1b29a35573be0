//! One round of calls: which routes of a plan may run now, and what their outcome leaves to remember.

use std::collections::BTreeSet;

use serde_json::Value;
use tack_api::description::Path;

use super::{Flow, Reconcile};
use crate::decide::fields::has_clearing_call;
use crate::decide::writes::{self, History, Write};
use crate::desired::Desired;
use crate::observe::observation::Observation;
use crate::plan::{Plan, RoutePlan};
use crate::report::Problem;
use crate::state::memory::Earlier;
use crate::state::{Quota, Room, Sent};
use crate::values::text::digest;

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

impl Reconcile<'_, '_> {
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
        for (fields, error) in &plan.errors {
            stalled.extend(fields.iter().cloned());
            round.waits.push(error.clone().into());
        }
        for planned in &plan.routes {
            let obstacle = self.obstacle(planned, observed, &stalled).or_else(|| self.echo(planned, desired, observed));
            if self.writer.dry_run {
                let changes = planned.changes(&self.comparison(desired, observed));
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
            round.waits.push(writes::in_progress(pending));
        }
        self.writer.record(&self.state).await?;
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
        self.state.digests.extend(unread.map(|field| (field.path.clone(), Sent::BeingWritten)));
        let spellings = self.state.spellings.clone();
        let sent = self.sent_fields(planned);
        self.note_documents_before_write(&sent, desired, observed);
        let earlier_token = self.state.write_token.clone();
        let with_token = self.with_token(planned, desired);
        if self.state.digests != digests || self.state.spellings != spellings || self.state.write_token != earlier_token
        {
            self.save().await?;
        }
        self.memory.answer = None;
        let result = self.run_route(with_token.as_ref().unwrap_or(planned), desired, observed).await?;
        if with_token.is_some() {
            match &result {
                Ok(_) => self.state.write_token = None,
                Err(stopped) if stopped.in_doubt => {}
                // An earlier attempt may still have taken effect.
                Err(_) => self.state.write_token = earlier_token,
            }
        }
        let now = self.writer.cluster.now();
        let complete = match result {
            Ok(complete) => complete,
            Err(stopped) => {
                if stopped.in_doubt && (planned.is_rollout() || planned.route.is_some_and(|route| route.versioned)) {
                    self.memory.wrote(&planned.digest, now, false);
                }
                if !stopped.in_doubt && self.report.steps.len() == calls {
                    self.state.digests = digests;
                }
                failed.insert(planned.fields());
                // The call whose reply was lost may have taken effect, and be why this one is refused.
                let was_in_doubt = std::mem::replace(&mut self.memory.in_doubt, stopped.in_doubt);
                self.report.add(match stopped.problem {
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
        self.note_documents_accepted(&sent);
        if complete {
            self.memory.mended.extend(self.mismatches(planned, desired, observed));
        }
        let paths = planned.route.iter().filter(|_| complete).flat_map(|route| &route.fields);
        for field in paths.filter(|path| desired.managed.contains_key(*path)).filter_map(|path| kind.field(path)) {
            self.set_digest(&field.path, desired);
            self.end_quota_calls(&field.path);
            if has_clearing_call(kind, field) && desired.given(kind, &field.path).is_none() {
                self.state.applied.fields.remove(&field.path);
                for change in planned.changes(&self.comparison(desired, observed)) {
                    self.memory.wrote(&clearing_mark(&field.path, &change.from), now, true);
                }
            }
        }
        Ok(complete)
    }

    /// No read shows whether a write of a field that AWS never returns took effect. So where its call takes a client
    /// token, it is repeated under the same one, which AWS applies only once.
    fn with_token<'k>(&mut self, planned: &RoutePlan<'k>, desired: &Desired) -> Option<RoutePlan<'k>> {
        let ([step], kind) = (&planned.steps[..], self.reconciler.kind) else { return None };
        let operation = self.reconciler.operation(&step.operation)?;
        let member = operation.token.as_ref()?;
        let unread = planned.paths.iter().filter_map(|path| kind.field(path)).filter(|field| field.read.is_none());
        let values: String = unread.filter_map(|field| desired.digest_of(kind, field)).collect();
        if values.is_empty() || member.get(&step.input).is_some() {
            return None;
        }
        let sends = digest(&format!("{values}{}", step.input));
        self.state.write_token.take_if(|(sent, _)| *sent != sends);
        let (_, token) = self.state.write_token.get_or_insert_with(|| (sends, format!("{:032x}", fastrand::u128(..))));
        let mut planned = planned.clone();
        member.set(&mut planned.steps[0].input, operation.fit_token(token).into());
        Some(planned)
    }

    /// What keeps a route from being run now.
    fn obstacle(
        &mut self,
        planned: &RoutePlan<'_>,
        observed: &Observation,
        stalled: &BTreeSet<Path>,
    ) -> Option<Problem> {
        let (fields, operations) = (planned.fields(), planned.operations());
        let write = Write {
            fields: &fields,
            operations: &operations,
            is_of_tags: planned.route.is_none(),
            needs_ready: planned.steps.iter().any(|step| step.when_ready),
            is_paused: self.controls.paused,
            is_deleting: self.writer.object.is_deleting(),
            is_given_up: planned.paths.iter().any(|path| self.is_given_up(path)),
            pending: self.state.pending.as_ref(),
            phase: observed.phase,
            name: &observed.name(),
            state: &observed.state(self.reconciler.kind),
            waits_for: planned.route.and_then(|route| route.after.iter().find(|path| stalled.contains(*path))),
        };
        if let Some(obstacle) = writes::obstacle(&write) {
            return Some(obstacle);
        }
        let (now, rounds) = (self.writer.cluster.now(), self.memory.rounds(&planned.digest));
        let history = History {
            earlier: self.memory.earlier(self.reconciler.kind, &planned.digest, now),
            answer: self.memory.answer_to(&planned.digest),
            pause: rounds.and_then(|rounds| rounds.wait(now)),
            failure: rounds.and_then(|rounds| rounds.failure.as_deref()),
        };
        let repeating = writes::obstacle_to_repeating(&write, history);
        if planned.route.is_some_and(|route| route.versioned) && history.earlier == Earlier::Futile {
            let message = format!(
                "{operations} made a version, yet {fields} still differs; no more are made until the spec is edited"
            );
            self.hold(&planned.digest, message);
        }
        let held = self.state.held.iter().find(|held| held.difference == planned.digest);
        // The write waits for an edit, and reads go on, since its effect may yet show.
        let wait = planned.steps.first().and_then(|step| step.wait.clone()).map(Problem::Busy);
        held.map(|held| Problem::Rejected(held.message.clone())).or(repeating).or(wait)
    }
}
