//! Deletes a resource after its dependants, and damages nothing while that is blocked.

use std::collections::BTreeSet;
use std::time::Duration;

use futures::future::try_join_all;
use serde_json::Value;
use tack_api::description::{Blocker, Path};
use tack_api::names::OWNER_TAG;
use tack_api::names::annotation::{DELETION_POLICY, DELETION_PROTECTION, PAUSED};

use super::books::Books;
use super::locate::Located;
use super::{Flow, Pass, PreviewAction, Stop};
use crate::bind::is_one_of;
use crate::controls::{Controls, retains};
use crate::desired::{Desired, Wanted};
use crate::hooks::Hook;
use crate::ledger::recorded_identity;
use crate::observation::{Observation, Phase};
use crate::plan::{Plan, Step, plan_routes, untag_step};
use crate::read::CallFailure;
use crate::report::Problem;

/// `retain` lets go after this long, whether or not the owner tag could be removed.
const UNTAG_PATIENCE: Duration = Duration::from_secs(10);
/// A message names this many blockers.
const MOST_NAMED: usize = 10;

/// Whether the resource of a deleting object is to be kept. Stops while the user holds the deletion back.
pub(super) async fn is_retained(books: &mut Books<'_>, controls: &Controls) -> Flow<bool> {
    if controls.paused {
        return Err(Problem::Held(format!("deletion is paused by annotation {PAUSED}")).into());
    }
    if controls.protected {
        return Err(Problem::Held(format!("the resource is protected by annotation {DELETION_PROTECTION}")).into());
    }
    if controls.read_only {
        books.release().await?;
    }
    let namespace = &books.object.metadata.namespace;
    let policy = match books.object.annotation(DELETION_POLICY) {
        Some(policy) => retains(policy, &format!("annotation {DELETION_POLICY}")),
        None => match books.cluster.namespace_deletion_policy(namespace).map_err(Problem::Failed)? {
            Some(policy) => retains(&policy, &format!("the deletion-policy annotation of namespace {namespace}")),
            None => Ok(books.reconciler.settings.retain),
        },
    };
    Ok(policy.map_err(Problem::Refused)?)
}

fn listed(names: &[String]) -> String {
    let more = names.len().saturating_sub(MOST_NAMED);
    let named = names[..names.len() - more].join(", ");
    if more == 0 { named } else { format!("{named} and {more} more") }
}

impl Pass<'_, '_> {
    /// Leaves the resource to whoever comes next.
    pub(super) async fn retain(&mut self) -> Flow<()> {
        if !matches!(
            tokio::time::timeout(UNTAG_PATIENCE, self.remove_owner_tag()).await,
            Ok(Ok(()) | Err(Stop::Released))
        ) {
            let (namespace, name) = (&self.books.object.metadata.namespace, &self.books.object.metadata.name);
            tracing::warn!(
                kind = self.reconciler.kind.kind,
                namespace,
                name,
                "the retained resource may still carry tag {OWNER_TAG}"
            );
        }
        self.books.release().await
    }

    async fn remove_owner_tag(&mut self) -> Flow<()> {
        let Some(form) = &self.reconciler.kind.tags else { return Ok(()) };
        let Located::Owned(observed) = self.locate().await? else { return Ok(()) };
        if observed.owner() == Some(&self.owner) {
            self.perform(&untag_step(form, observed.bindings(self.session.scope()), &[OWNER_TAG])).await??;
        }
        Ok(())
    }

    /// One write, or in a dry run, the note of it.
    async fn perform(&mut self, step: &Step) -> Flow<Result<Value, CallFailure>> {
        if self.books.dry_run {
            self.report.steps.push(step.clone());
            return Ok(Ok(Value::Null));
        }
        let sendable = self.with_secrets(step).await?;
        Ok(self.call(sendable).await)
    }

    pub(super) async fn delete(&mut self) -> Flow<()> {
        let Located::Owned(observed) = self.locate().await? else {
            if self.ledger.intent.as_ref().is_some_and(|intent| self.may_lag(intent.at)) {
                let operation = &self.reconciler.kind.create.call.operation;
                return Err(Problem::Busy(format!(
                    "the outcome of {operation} is unknown; looking for the resource before letting go"
                ))
                .into());
            }
            return self.books.release().await;
        };
        let mut observed = *observed;
        self.intended = Some(PreviewAction::Delete);
        self.note(&observed);
        self.follow(&observed).await?;
        self.wait_while_deleting(&observed).await?;
        let dependants = self.books.cluster.dependants(&self.books.object).await.map_err(Problem::Busy)?;
        if !dependants.is_empty() {
            let names: Vec<_> = dependants.iter().map(ToString::to_string).collect();
            return Err(Problem::Held(format!(
                "deletion waits for objects that refer to this one: {}",
                listed(&names)
            ))
            .into());
        }
        self.clear_the_way(&mut observed).await?;

        let call = &self.reconciler.kind.delete.call;
        let step = Step::new(&call.operation, observed.bindings(self.session.scope()).input(call)).removal();
        match self.perform(&step).await? {
            Ok(reply) => self.note_pending(&step.operation, &reply, ""),
            Err(failure) if is_one_of(&failure.error, &self.reconciler.kind.read.empty_on) => {
                let message = format!("{} was not found; confirming that it is gone", observed.name());
                return Err(Problem::Busy(message).into());
            }
            Err(failure) => return Err(self.explain(&failure, &observed).await.into()),
        }
        if self.books.dry_run {
            return Ok(());
        }
        self.memory.deleted = true;
        self.memory.stop_waiting();
        self.books.record(&self.ledger).await?;
        match self.reader().observe(&observed.identity).await? {
            Some(observed) if !observed.phase.is_over() => {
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
            _ => self.books.release().await,
        }
    }

    async fn wait_while_deleting(&mut self, observed: &Observation) -> Flow<()> {
        if observed.phase.is_over() {
            return self.books.release().await;
        }
        if let Some(pending) = &self.ledger.pending {
            return Err(Problem::Busy(format!("{} {} is in progress", pending.operation, pending.id)).into());
        }
        if observed.phase == Phase::Deleting {
            self.memory.deleted = true;
            return Err(Problem::Busy(format!("{} is being deleted", observed.name())).into());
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
    async fn clear_the_way(&mut self, observed: &mut Observation) -> Flow<()> {
        let delete = &self.reconciler.kind.delete;
        let mut emptied = delete.drain.clone();
        if !(delete.drain.is_empty() && delete.untangle.is_empty() && delete.hook.is_none()) {
            let (lasting, leaving) = self.blockers(observed).await?;
            if !lasting.is_empty() {
                return Err(Problem::Busy(format!("deletion is blocked by {}", listed(&lasting))).into());
            }
            emptied.extend(delete.untangle.iter().filter(|_| leaving).cloned());
        }
        if !delete.apply_first.is_empty() && observed.phase == Phase::Ready {
            let mut desired = self.desired(Some(observed));
            desired.managed.retain(|path, _| delete.apply_first.contains(path));
            if self.apply_fields(&delete.apply_first, &desired, observed).await? {
                return Err(Problem::Busy("an edit is applied before the delete".into()).into());
            }
        }
        for path in &emptied {
            let managed = [(path.clone(), Wanted::Instead(Value::Null))].into();
            let desired = Desired { managed, ..Desired::default() };
            self.apply_fields(std::slice::from_ref(path), &desired, observed).await?;
        }
        let Some((name, needs)) = &delete.hook else { return Ok(()) };
        self.read_on_demand(needs, observed).await?;
        let Some(Hook::Plan(hook)) = self.reconciler.hook(&Some(name.clone())) else { return Ok(()) };
        let steps = hook(&self.view(&Desired::default(), observed)).map_err(Problem::from)?;
        for step in &steps {
            if let Some(failure) =
                self.perform(step).await?.err().filter(|it| !is_one_of(&it.error, &self.reconciler.kind.errors.missing))
            {
                return Err(self.judge(&failure).into());
            }
        }
        Ok(())
    }

    /// Runs the routes of `fields`, stopping the pass if one cannot be completed. Says whether any call was made.
    async fn apply_fields(&mut self, fields: &[Path], desired: &Desired, observed: &mut Observation) -> Flow<bool> {
        let routes =
            self.reconciler.kind.routes.iter().filter(|route| route.fields.iter().any(|path| fields.contains(path)));
        let routes: Vec<_> = routes.collect();
        self.read_for(&routes, desired, observed, false).await?;
        let (mut plan, mut failed) = (Plan::default(), BTreeSet::new());
        plan_routes(&self.view(desired, observed), &mut plan, routes);
        // Removing twice is harmless, and a delete must not wait for a resync.
        self.memory.keep_writes(|_| false);
        let round = self.run(&plan, desired, observed, &mut failed).await?;
        if failed.is_empty() && round.waits.is_empty() {
            return Ok(round.wrote);
        }
        round.waits.into_iter().for_each(|problem| self.report.add(problem));
        Err(Stop::Reported)
    }

    /// What stands in the way in AWS, and whether more does that belongs to objects that are being deleted too.
    async fn blockers(&self, observed: &Observation) -> Result<(Vec<String>, bool), CallFailure> {
        let (kind, bindings) = (self.reconciler.kind, observed.bindings(self.session.scope()));
        let look = async |blocker: &Blocker| {
            let items = self.reader().items(&blocker.read, bindings).await?;
            let names = items.iter().flat_map(|item| blocker.names.iter().flat_map(|path| path.texts(item)));
            Ok::<_, CallFailure>(names.map(|name| (blocker.read.name.clone(), name.to_owned())).collect::<Vec<_>>())
        };
        let found = try_join_all(kind.delete.blockers.iter().map(look)).await?.concat();
        // Only a kind that can be untangled has blockers of its own kind, and only there can a name mean one.
        let deleting = if kind.delete.untangle.is_empty() || found.is_empty() {
            Vec::new()
        } else {
            self.books.cluster.deleting()
        };
        let identities = deleting.iter().filter_map(|object| recorded_identity(&kind.kind, object));
        let leaving: BTreeSet<_> = identities.flat_map(crate::Identity::into_values).collect();
        let is_itself =
            |name: &String| !kind.delete.untangle.is_empty() && observed.identity.values().any(|own| own == name);
        let others: BTreeSet<_> = found.into_iter().filter(|(_, name)| !is_itself(name)).collect();
        let lasting =
            others.iter().filter(|(_, name)| !leaving.contains(name)).map(|(what, name)| format!("{what} {name}"));
        let lasting: Vec<_> = lasting.collect();
        let some_leave = lasting.len() < others.len();
        Ok((lasting, some_leave))
    }

    /// Adds the names of the blockers, which AWS's own message seldom has.
    async fn explain(&self, failure: &CallFailure, observed: &Observation) -> Problem {
        let Problem::Busy(message) = self.judge(failure) else { return Problem::Failed(failure.to_string()) };
        match self.blockers(observed).await {
            Ok((lasting, _)) if !lasting.is_empty() => {
                Problem::Busy(format!("deletion is blocked by {}: {message}", listed(&lasting)))
            }
            _ => Problem::Busy(message),
        }
    }
}
