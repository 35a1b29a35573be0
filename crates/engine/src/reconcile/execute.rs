//! Makes planned calls, and says what their errors mean.

use std::borrow::Cow;
use std::collections::VecDeque;

use serde_json::Value;
use tack_api::description::Action;

use super::quota::{Attempt, Next};
use super::{Flow, Reconcile};
use crate::decide::errors;
use crate::desired::Desired;
use crate::desired::hidden::Hidden;
use crate::interface::ErrorClass;
use crate::observe::observation::{Observation, with_reasons};
use crate::observe::read::CallFailure;
use crate::plan::{RoutePlan, Step};
use crate::report::{Note, Problem, sensitive};
use crate::state::{Pending, PendingWrite};
use crate::values::bind::{Bindings, is_one_of};
use crate::values::text::fits;

/// A step that is ready to be sent.
pub(super) struct Sendable<'s> {
    step: &'s Step,
    input: Cow<'s, Value>,
}

/// What became of an asynchronous write.
pub(super) enum Progress {
    /// With the reply that says so.
    Running(Value),
    Done,
    Failed(String),
}

/// Why a route stopped.
pub(super) struct RouteFailure {
    pub problem: Problem,
    /// The call may have taken effect.
    pub in_doubt: bool,
}

impl Reconcile<'_, '_> {
    /// Puts hidden texts and the values of Secrets into a step's input.
    pub(super) fn with_secrets<'s>(&self, step: &'s Step) -> Result<Sendable<'s>, Problem> {
        let mut input = Cow::Borrowed(&step.input);
        if self.reconciler.kind.spec.holds_hidden() {
            Hidden::of(self.reconciler.kind, &self.resolved.spec).reveal(input.to_mut());
        }
        if !self.resolved.secrets.is_empty() {
            self.resolved.secrets.reveal(input.to_mut())?;
        }
        Ok(Sendable { step, input })
    }

    /// One write. Only operations that the hints declare can be called, whatever a hook plans.
    pub(super) async fn call(&mut self, sendable: Sendable<'_>) -> Result<Value, CallFailure> {
        let name = &sendable.step.operation;
        let Some(operation) = self.reconciler.operation(name) else {
            return Err(CallFailure::ours(name, "UndeclaredOperation", "the hints declare no such operation".into()));
        };
        match self.session.call(name, operation, &sendable.input).await {
            Ok(reply) => {
                self.report.steps.push(Step { operation: name.clone(), ..Step::default() });
                // What a new resource comes with is nobody else's.
                let is_new = self.is_unseen();
                let note = |note: &Note| Note { warning: note.warning && !is_new, ..note.clone() };
                self.report.notes.extend(sendable.step.removes.iter().map(note));
                Ok(reply)
            }
            Err(mut error) => {
                self.report.write_failed = true;
                error.message = self.resolved.secrets.conceal(error.message);
                error.message = sensitive::concealed(self.reconciler.kind, &sendable.input, error.message);
                error.message = Hidden::of(self.reconciler.kind, &self.resolved.spec).conceal(error.message);
                Err(CallFailure { operation: name.clone(), error })
            }
        }
    }

    pub(super) fn judge(&self, failure: &CallFailure) -> Problem {
        errors::problem_of(self.reconciler.kind, failure, self.is_unseen())
    }

    /// Makes a route's calls in order, until one fails or has to be waited for. Says whether all were made.
    pub(super) async fn run_route(
        &mut self,
        planned: &RoutePlan<'_>,
        desired: &Desired,
        observed: &Observation,
    ) -> Flow<Result<bool, RouteFailure>> {
        let one_only = planned.route.is_some() && self.reconciler.kind.one_at_a_time;
        let (mut queue, mut has_added) = (planned.steps.iter().collect::<VecDeque<_>>(), false);
        let mut adds_are_unread = false;
        while let Some(step) = queue.pop_front() {
            if step.wait.is_some() {
                return Ok(Ok(false));
            }
            if step.removal
                && std::mem::take(&mut adds_are_unread)
                && !self.shows_adds(planned, desired, observed).await?
            {
                return Ok(Ok(false));
            }
            let sendable = match self.with_secrets(step) {
                Ok(sendable) => sendable,
                Err(problem) => return Ok(Err(RouteFailure { problem, in_doubt: false })),
            };
            let errors = &self.reconciler.kind.errors;
            match self.call(sendable).await {
                Ok(reply) => {
                    has_added |= !step.removal;
                    adds_are_unread |= !step.removal;
                    self.note_pending(&step.operation, &reply, Some(planned));
                    self.note_reply(&reply, planned, observed);
                }
                Err(failure)
                    if is_one_of(&failure.error, if step.removal { &errors.missing } else { &errors.duplicate }) =>
                {
                    adds_are_unread |= !step.removal;
                    self.memory.answer = Some(failure.to_string());
                }
                Err(failure) => {
                    let removal = queue.iter().position(|later| later.removal);
                    let attempt =
                        Attempt { planned, desired, observed, has_removal_left: removal.is_some(), has_added };
                    match if step.removal { Next::Stop } else { self.after_failed_add(&failure, attempt).await? } {
                        Next::RemoveFirst => {
                            let removal = removal.and_then(|at| queue.remove(at));
                            [step].into_iter().chain(removal).for_each(|step| queue.push_front(step));
                            adds_are_unread = false;
                            continue;
                        }
                        Next::PlanAgain => return Ok(Ok(false)),
                        Next::Stop => {
                            let in_doubt = failure.error.class == ErrorClass::Unknown;
                            return Ok(Err(RouteFailure { problem: self.judge(&failure), in_doubt }));
                        }
                    }
                }
            }
            if one_only {
                break;
            }
        }
        Ok(Ok(queue.is_empty()))
    }

    /// Whether AWS shows the members that a route has just added. If an add changed nothing, what seems unwanted may
    /// be the wanted member under AWS's own spelling, and must not be removed.
    async fn shows_adds(&mut self, planned: &RoutePlan<'_>, desired: &Desired, before: &Observation) -> Flow<bool> {
        let adds_members = matches!(planned.route.and_then(|route| route.action.as_ref()), Some(Action::Members(_)));
        // All that a new resource can lose is what AWS started it with.
        let Some(path) = planned.paths.first().filter(|_| adds_members && !before.is_assumed) else { return Ok(true) };
        let observed = self.observe_again(before).await?;
        let observed = self.reader().widen(observed, |field| field == path).await?;
        Ok(self
            .comparison(desired, &observed)
            .difference(path.as_str())
            .is_ok_and(|difference| difference.added.is_empty()))
    }

    /// Notes that a write goes on after its reply, if that is what the reply says. A delete has no route.
    pub(super) fn note_pending(&mut self, operation: &str, reply: &Value, planned: Option<&RoutePlan<'_>>) {
        let id =
            self.reconciler.kind.follow.as_ref().and_then(|follow| follow.id.texts(reply).find(|id| !id.is_empty()));
        let write = match planned {
            None => PendingWrite::Delete,
            Some(planned) if planned.is_rollout() => PendingWrite::Rollout { difference: planned.digest.clone() },
            Some(planned) => PendingWrite::Update { difference: planned.digest.clone() },
        };
        if let Some(id) = id {
            self.state.pending = Some(Pending { id: id.into(), operation: operation.into(), write });
        }
    }

    /// A create that goes on after its reply is followed as an update is.
    pub(super) fn note_pending_create(&mut self, operation: &str, reply: &Value) {
        self.note_pending(operation, reply, None);
        if let Some(pending) = &mut self.state.pending {
            pending.write = PendingWrite::Update { difference: operation.into() };
        }
    }

    pub(super) async fn progress(&self, pending: &Pending, observed: &Observation) -> Result<Progress, CallFailure> {
        let Some(follow) = &self.reconciler.kind.follow else { return Ok(Progress::Done) };
        let input = Bindings { item: &pending.id.as_str().into(), ..observed.bindings(self.session.scope()) }
            .input(&follow.call);
        let reply = match self.reader().list(&follow.call.operation, input, "").await {
            Ok(mut replies) => replies.pop().unwrap_or_default(),
            // AWS has forgotten it, so the resource itself has to tell.
            Err(failure) if is_one_of(&failure.error, &self.reconciler.kind.read.empty_on) => {
                return Ok(Progress::Done);
            }
            Err(failure) => return Err(failure),
        };
        let status = follow.status.texts(&reply).next().unwrap_or_default();
        let is = |names: &[String]| names.iter().any(|name| fits(name, status));
        Ok(if is(&follow.done) {
            Progress::Done
        } else if is(&follow.failed) {
            Progress::Failed(format!("{pending} ended {}", with_reasons(status, &follow.reason, &reply)))
        } else {
            Progress::Running(reply)
        })
    }
}
