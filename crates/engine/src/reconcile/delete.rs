//! Deletes a resource after its dependants, and damages nothing while that is blocked.

use std::collections::BTreeSet;

use futures::future::join;
use serde_json::Value;
use tack_api::description::Path;

use super::locate::Located;
use super::retain::retain_for_crd;
use super::writer::ObjectWriter;
use super::{EarlyExit, Flow, PreviewAction, Reconcile};
use crate::Identity;
use crate::decide::absence::{may_delete_unread, rests_on_token};
use crate::decide::deletion::{data_in_the_way, is_retained};
use crate::decide::writes::in_progress;
use crate::desired::{Desired, Wanted};
use crate::interface::ErrorClass;
use crate::observe::observation::{Observation, Phase, name_of};
use crate::observe::read::CallFailure;
use crate::plan::{Plan, Step, delete_steps, plan_routes};
use crate::report::{Note, Problem};
use crate::state::memory::Earlier;
use crate::state::recorded_identity;
use crate::values::bind::is_one_of;
use crate::values::text::{digest, listed};

impl Reconcile<'_, '_> {
    /// Before a delete's first write, asks the API server whether it is still wanted. The caches may be behind, and
    /// the reads before this may have been slow.
    pub(super) async fn confirm_delete(&mut self) -> Flow<()> {
        let ObjectWriter { cluster, object, .. } = &*self.writer;
        if !object.is_deleting() || self.delete_is_confirmed || self.writer.dry_run {
            return Ok(());
        }
        let (namespace, name) = (&object.metadata.namespace, &object.metadata.name);
        let (context, live) = join(cluster.deletion_context(namespace), cluster.find(namespace, name)).await;
        let context = context?;
        if context.crd_is_going {
            return retain_for_crd(self.writer, self.report).await;
        }
        match live? {
            // A new object of the same name finds the resource by its owner tag.
            Some(heir) if self.writer.is_orphan => {
                if recorded_identity(&self.reconciler.kind.kind, &heir).is_none_or(|it| Some(it) == self.state.identity)
                {
                    return Err(EarlyExit::Released);
                }
            }
            None if self.writer.is_orphan => {}
            Some(live) if live.metadata.uid == object.metadata.uid => {
                if live.metadata.annotations != object.metadata.annotations {
                    self.memory.object_in_doubt = true;
                    return Err(EarlyExit::Stale);
                }
            }
            _ => return Err(EarlyExit::Released),
        }
        let by_flag = self.reconciler.settings.retain;
        if is_retained(object, context.namespace_policy.as_deref(), by_flag)? {
            return Err(EarlyExit::Retained);
        }
        self.delete_is_confirmed = true;
        Ok(())
    }

    /// One write of a delete.
    async fn perform(&mut self, step: &Step) -> Flow<Result<Value, CallFailure>> {
        self.confirm_delete().await?;
        self.send(step).await
    }

    /// One write, or in a dry run, the note of it.
    pub(super) async fn send(&mut self, step: &Step) -> Flow<Result<Value, CallFailure>> {
        if self.writer.dry_run {
            self.report.steps.push(step.clone());
            return Ok(Ok(Value::Null));
        }
        let sendable = self.with_secrets(step)?;
        Ok(self.call(sendable).await)
    }

    /// The calls that go first, and then the one that deletes the resource.
    fn plan_delete(&mut self, observed: &Observation) -> Flow<(Vec<Step>, Step)> {
        let Some((mut first, last)) = delete_steps(&self.comparison(&self.desired(Some(observed)), observed))? else {
            let text = format!("{} is retained, because AWS does not let it be deleted", observed.name());
            self.report.notes.push(Note { text, warning: false });
            self.findings.intended = None;
            return Err(EarlyExit::Retained);
        };
        // What follows a preparation is planned again, but a preview shows it all.
        if let Some(at) = first.iter().position(|step| step.prepares).filter(|_| !self.writer.dry_run) {
            let preparation = first.remove(at);
            first.truncate(at);
            return Ok((first, preparation));
        }
        if last.prepares {
            return Ok((first, last));
        }
        let remark = if self.controls.adopted { ", which Tack had adopted" } else { "" };
        let note = Note { text: format!("deleted {}{remark}", observed.name()), warning: self.controls.adopted };
        Ok((first, Step { removes: vec![note], ..last }))
    }

    async fn wait_for_dependants(&mut self) -> Flow<()> {
        // Nothing has used a resource that no status showed, so what refers to its name waits for another object.
        if self.writer.is_orphan && !self.writer.status_shows_resource() {
            return Ok(());
        }
        let dependants =
            self.writer.cluster.dependants(&self.writer.object).await.map_err(|cause| Problem::Busy(cause.0))?;
        let names: Vec<_> = dependants.iter().map(ToString::to_string).collect();
        if names.is_empty() {
            return Ok(());
        }
        if self.writer.is_orphan {
            // A new object of the same name may have taken over, and then the dependants are its own.
            self.confirm_delete().await?;
        }
        Err(Problem::Held(format!("deletion waits for objects that refer to this one: {}", listed(&names))).into())
    }

    /// A read that misses a resource does not show that it has gone, so the delete is sent all the same.
    async fn delete_unread(&mut self, identity: &Identity) -> Flow<()> {
        let kind = self.reconciler.kind;
        if may_delete_unread(kind) && self.is_vouched_for(identity) && !self.state.lost && !self.writer.dry_run {
            self.wait_for_dependants().await?;
            let (_, step) = self.plan_delete(&Observation::unread(identity.clone()))?;
            let Err(failure) = self.perform(&step).await? else {
                self.memory.deleted = true;
                return self.writer.release().await;
            };
            if is_one_of(&failure.error, &kind.errors.busy) {
                self.memory.forget_absence();
                return Err(self.judge(&failure).into());
            }
            if failure.error.class != ErrorClass::Rejected {
                return Err(self.judge(&failure).into());
            }
        }
        self.confirm_absence(&name_of(identity))?;
        self.writer.release().await
    }

    pub(super) async fn delete(&mut self) -> Flow<()> {
        let mut observed = match self.locate().await? {
            Located::Owned(observed) => *observed,
            Located::Unread(identity) => return self.delete_unread(&identity).await,
            Located::Nothing if self.state.intent.is_some() && rests_on_token(self.reconciler.kind) => {
                let operation = &self.reconciler.kind.create.call.operation;
                let text = format!("the outcome of {operation} is unknown, so a resource may be left in AWS");
                self.report.notes.push(Note { text, warning: true });
                return self.writer.release().await;
            }
            Located::Nothing if self.state.intent.as_ref().is_some_and(|intent| self.is_in_doubt(intent)) => {
                let operation = &self.reconciler.kind.create.call.operation;
                let message =
                    format!("the outcome of {operation} is unknown; looking for the resource before letting go");
                return Err(Problem::Busy(message).into());
            }
            Located::Nothing => return self.writer.release().await,
        };
        self.findings.intended = Some(PreviewAction::Delete);
        self.note(&observed);
        self.follow(&mut observed).await?;
        self.wait_while_deleting(&observed).await?;
        if self.writer.dry_run {
            self.findings.data_loss = self.data_loss(&mut observed).await?;
        }
        self.wait_for_dependants().await?;
        self.read_on_demand(&self.reconciler.kind.delete.needs, &mut observed).await?;
        let data = data_in_the_way(self.reconciler.kind, &observed.name(), &observed.record);
        if let Some(message) = data.filter(|_| !self.controls.delete_data) {
            return Err(Problem::Busy(message).into());
        }
        // Planned first, so that nothing is emptied for a delete that its hook refuses.
        let (first, step) = self.plan_delete(&observed)?;
        if step.prepares {
            return self.prepare(&mut observed, &first, &step).await;
        }
        self.clear_the_way(&mut observed, &first).await?;

        match self.perform(&step).await? {
            Ok(reply) => self.note_pending(&step.operation, &reply, None),
            Err(failure) if is_one_of(&failure.error, &step.expires_on) => {
                let text = format!("{} is left for AWS to remove: {failure}", observed.name());
                self.report.notes.push(Note { text, warning: true });
                return self.writer.release().await;
            }
            Err(failure) if is_one_of(&failure.error, &self.reconciler.kind.read.empty_on) => {
                let message = format!("{} was not found; confirming that it is gone", observed.name());
                return Err(Problem::Busy(message).into());
            }
            Err(failure) => return Err(self.explain(&failure, &observed).await.into()),
        }
        if self.writer.dry_run {
            return Ok(());
        }
        self.memory.deleted = true;
        self.memory.stop_waiting();
        self.writer.record(&self.state).await?;
        match self.reader().observe(&observed.identity).await? {
            Some(observed) if !observed.phase.is_deleted() => {
                self.note(&observed);
                if observed.phase == Phase::Failed {
                    return Err(Problem::Failed(format!(
                        "{} is {}",
                        observed.name(),
                        observed.state(self.reconciler.kind)
                    ))
                    .into());
                }
                Err(Problem::Busy(format!("{} is being deleted", observed.name())).into())
            }
            _ => self.writer.release().await,
        }
    }

    /// Makes a call that has to show its effect before the delete, such as a final backup.
    async fn prepare(&mut self, observed: &mut Observation, first: &[Step], step: &Step) -> Flow<()> {
        let (mark, now) = (digest(&format!("{}{}", step.operation, step.input)), self.writer.cluster.now());
        if self.memory.earlier(self.reconciler.kind, &mark, now) != Earlier::Lagging {
            self.clear_the_way(observed, first).await?;
            let reply = self.perform(step).await?;
            if !reply.as_ref().is_err_and(|failure| failure.error.class != ErrorClass::Unknown) {
                self.memory.wrote(&mark, now, reply.is_ok());
            }
            reply.map_err(|failure| self.judge(&failure))?;
        }
        self.findings.delete_is_under_way = true;
        Err(Problem::Busy(format!("deletion waits for {} to take effect", step.operation)).into())
    }

    async fn wait_while_deleting(&mut self, observed: &Observation) -> Flow<()> {
        if observed.phase.is_deleted() {
            return self.writer.release().await;
        }
        self.findings.delete_is_under_way = self.state.pending.is_some() || observed.phase == Phase::Deleting;
        if let Some(pending) = &self.state.pending {
            return Err(in_progress(pending).into());
        }
        if observed.phase == Phase::Deleting {
            self.memory.deleted = true;
            return Err(Problem::Busy(format!("{} is being deleted", observed.name())).into());
        }
        // The owner tag has to be seen first. A plan still shows the delete.
        if observed.hides_tags() && observed.phase == Phase::Busy && !self.writer.dry_run {
            let state = observed.state(self.reconciler.kind);
            return Err(Problem::Busy(format!("deletion waits while {} is {state}", observed.name())).into());
        }
        if observed.phase == Phase::Failed {
            // A delete that failed is tried again, but the cause must show meanwhile.
            self.report.add(Problem::Failed(format!(
                "{} is {}",
                observed.name(),
                observed.state(self.reconciler.kind)
            )));
        }
        Ok(())
    }

    /// Lifts protections that the spec has lifted, and empties what must be empty. Nothing is touched while
    /// something in AWS would then block the delete.
    async fn clear_the_way(&mut self, observed: &mut Observation, first: &[Step]) -> Flow<()> {
        let delete = &self.reconciler.kind.delete;
        let mut emptied = delete.drain.clone();
        let must_look = !(delete.drain.is_empty() && delete.untangle.is_empty() && first.is_empty());
        // Otherwise a real delete learns of blockers from AWS's refusal, which a preview never gets.
        if must_look || self.writer.dry_run {
            let found = self.blockers(observed).await;
            let (lasting, leaving) = if must_look { found? } else { found.unwrap_or_default() };
            if !lasting.is_empty() {
                let blocked = Problem::Busy(format!("deletion is blocked by {}", listed(&lasting)));
                if !self.writer.dry_run {
                    return Err(blocked.into());
                }
                // A preview goes on, to show the calls that follow once the way is clear.
                self.report.add(blocked);
            }
            emptied.extend(delete.untangle.iter().filter(|_| leaving).cloned());
        }
        if !delete.apply_first.is_empty() && observed.phase == Phase::Ready {
            *observed = self.reader().widen(observed.clone(), |path| delete.apply_first.contains(path)).await?;
            let mut desired = self.desired(Some(observed));
            desired.managed.retain(|path, _| delete.apply_first.contains(path));
            if self.apply_fields(&delete.apply_first, &desired, observed).await? {
                self.findings.delete_is_under_way = true;
                return Err(Problem::Busy("an edit is applied before the delete".into()).into());
            }
        }
        for path in &emptied {
            let managed = [(path.clone(), Wanted::Instead(Value::Null))].into();
            let desired = Desired { managed, ..Desired::default() };
            self.apply_fields(std::slice::from_ref(path), &desired, observed).await?;
        }
        for step in first {
            if let Some(failure) =
                self.perform(step).await?.err().filter(|it| !is_one_of(&it.error, &self.reconciler.kind.errors.missing))
            {
                return Err(self.judge(&failure).into());
            }
        }
        Ok(())
    }

    /// Runs the routes of `fields`, stopping the reconcile if one cannot be completed. Says whether any call was made.
    async fn apply_fields(&mut self, fields: &[Path], desired: &Desired, observed: &mut Observation) -> Flow<bool> {
        let routes =
            self.reconciler.kind.routes.iter().filter(|route| route.fields.iter().any(|path| fields.contains(path)));
        let routes: Vec<_> = routes.collect();
        self.read_for(&routes, desired, observed).await?;
        let (mut plan, mut failed) = (Plan::default(), BTreeSet::new());
        plan_routes(&self.comparison(desired, observed), &mut plan, routes);
        // Removing twice is harmless, and a delete must not wait for a resync.
        self.memory.forget_writes();
        let round = self.run(&plan, desired, observed, &mut failed).await?;
        if failed.is_empty() && round.waits.is_empty() {
            return Ok(round.wrote);
        }
        round.waits.into_iter().for_each(|problem| self.report.add(problem));
        Err(EarlyExit::Reported)
    }
}
