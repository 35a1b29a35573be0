//! Applies plans until the resource is as desired, or there is something to wait for.

use std::collections::BTreeSet;

use serde_json::json;
use tack_api::description::{Path, Route};
use tack_api::names::annotation::PAUSED;

use super::execute::Progress;
use super::round::clearing_mark;
use super::unread::status_mark;
use super::{Flow, Reconcile};
use crate::decide::applied;
use crate::decide::consent::spec_digest;
use crate::decide::fields::{has_clearing_call, is_shown_in_part};
use crate::desired::{Desired, variables};
use crate::observe::export::late_initialized;
use crate::observe::observation::{Observation, Phase};
use crate::plan::{Plan, differing};
use crate::report::{Problem, redacted};
use crate::state::memory::Earlier;
use crate::state::{Held, PendingWrite, Sent};
use crate::values::compare::surely_matches;

/// How often one reconcile plans. Further work goes to the next, so that no object keeps a worker for long.
const MOST_ROUNDS: usize = 12;

/// Whether one path lies within the other.
pub(super) fn overlaps(left: &Path, right: &Path) -> bool {
    left.below(right).or_else(|| right.below(left)).is_some()
}

impl Reconcile<'_, '_> {
    pub(super) async fn converge(&mut self, mut observed: Observation) -> Flow<()> {
        let (routes, mut failed): (Vec<_>, _) = (self.reconciler.kind.routes.iter().collect(), BTreeSet::new());
        for _ in 0..MOST_ROUNDS {
            if self.follow(&mut observed).await? {
                observed = self.observe_again(&observed).await?;
            }
            if !observed.is_assumed {
                let is_used =
                    |path: &Path| self.request().written(path).is_some() || self.state.applied.fields.contains(path);
                observed = self.reader().widen(observed, is_used).await?;
                self.note(&observed);
            }
            let mut desired = self.desired(Some(&observed));
            if self.review_quotas(&desired, &observed) {
                desired = self.desired(Some(&observed));
            }
            self.note_desired(&desired);
            if observed.phase.is_over() {
                self.note_phase(&observed);
                return Ok(());
            }
            if self.needs_restoring(&desired, &observed) {
                return self.restore(&desired, &observed).await;
            }
            self.update_state(&desired, &observed);
            if !observed.is_assumed {
                self.learn_spellings(&desired, &observed);
            }
            self.read_for(&routes, &desired, &mut observed).await?;
            let (plan, awaiting_consent) = self.plan_with_consent(&mut desired, &observed);
            self.note_applied(&desired, &observed);
            self.forget_what_is_done(&plan, &desired, &observed);
            self.save().await?;

            let round = self.run(&plan, &desired, &observed, &mut failed).await?;
            if self.writer.dry_run || !(round.wrote || observed.is_assumed) {
                awaiting_consent.into_iter().chain(round.waits).for_each(|problem| self.report.add(problem));
                self.report_quotas();
                self.wait_for_clearings(&desired, &observed);
                self.wait_for_newer_status(&observed);
                self.wait_for_pending_values(&desired, &observed);
                return self.finish(&observed).await;
            }
            // These hold copies of the spec, which a burst of reconciles would keep through the read.
            drop((plan, desired));
            observed = self.observe_again(&observed).await?;
        }
        self.note(&observed);
        Err(Problem::Busy("more changes are to be applied".into()).into())
    }

    /// The unmanaged fields that have a clearing call, each with the mark of what it holds.
    fn clearings<'s>(
        &'s self,
        desired: &'s Desired,
        observed: &'s Observation,
    ) -> impl Iterator<Item = (&'s Path, String)> {
        let kind = self.reconciler.kind;
        let unmanaged =
            kind.fields.iter().filter(|field| field.clearable && !desired.managed.contains_key(&field.path));
        let cleared = unmanaged.filter(|field| has_clearing_call(kind, field));
        cleared.filter_map(|field| Some((&field.path, clearing_mark(&field.path, field.path.get(&observed.spec)?))))
    }

    /// What a clearing call leaves behind is AWS's choice, so all that can be awaited is that the old value goes.
    fn wait_for_clearings(&mut self, desired: &Desired, observed: &Observation) {
        let (kind, now) = (self.reconciler.kind, self.writer.cluster.now());
        let lagging = self
            .clearings(desired, observed)
            .filter(|(_, mark)| self.memory.earlier(kind, mark, now) == Earlier::Lagging);
        let messages: Vec<_> =
            lagging.map(|(path, _)| format!("waiting for AWS to show that spec.{path} was cleared")).collect();
        messages.into_iter().for_each(|message| self.report.add(Problem::Busy(message)));
    }

    /// A change that AWS has scheduled by itself, to a field that the spec leaves alone, is no reason to wait.
    fn wait_for_pending_values(&mut self, desired: &Desired, observed: &Observation) {
        for path in observed.pending(self.reconciler.kind) {
            if desired.managed.contains_key(path) || path.get(&self.resolved.spec).is_some() {
                self.report.add(Problem::Busy(format!("the change of spec.{path} is pending in AWS")));
            }
        }
    }

    async fn finish(&mut self, observed: &Observation) -> Flow<()> {
        if observed.is_assumed {
            self.note(observed);
            return Ok(());
        }
        self.note_phase(observed);
        if self.controls.paused {
            self.report
                .advisories
                .push(("Paused", format!("paused by annotation {PAUSED}: nothing is written to AWS")));
        }
        if let Err(problem) = Box::pin(self.export(observed)).await {
            self.report.add(problem);
        }
        let chosen = late_initialized(self.reconciler.kind, &self.resolved.spec, observed);
        // While a change is under way, what AWS shows is not yet what it chose.
        if self.reconciler.settings.late_init_to_spec && !chosen.is_null() && self.report.is_clean() {
            let written = variables::escaped(self.reconciler.kind, &self.writer.object.spec, chosen.clone());
            self.writer.save(&self.state, json!({"spec": written})).await?;
            crate::values::text::fill_in(&mut self.resolved.spec, &chosen);
            self.note(observed);
        }
        self.settle(observed);
        Ok(())
    }

    pub(super) async fn observe_again(&mut self, before: &Observation) -> Flow<Observation> {
        match self.reader().observe(&before.identity).await? {
            Some(observed) => self.check_still_ours(&observed).map(|()| observed),
            None => Err(Problem::Busy(format!("AWS does not show {} yet", before.name())).into()),
        }
    }

    /// Asks after the pending write, and says whether it has just ended.
    pub(super) async fn follow(&mut self, observed: &mut Observation) -> Flow<bool> {
        let Some(pending) = self.state.pending.clone() else { return Ok(false) };
        let now = self.writer.cluster.now();
        match (self.progress(&pending, observed).await?, pending.write) {
            (Progress::Running(mut reply), _) => {
                // The status can show the write, if the record has a place for it.
                let place = self.reconciler.kind.follow.as_ref().map(|follow| follow.status.parent());
                if let Some(place) = place.filter(|it| !it.is_empty() && it.get(&observed.record).is_some()) {
                    place.set(&mut observed.record, place.take(&mut reply).unwrap_or_default());
                }
                return Ok(false);
            }
            (Progress::Done, PendingWrite::Delete) => {}
            (Progress::Done, PendingWrite::Update { difference } | PendingWrite::Rollout { difference }) => {
                self.memory.wrote(&difference, now, true);
            }
            (Progress::Failed(message), PendingWrite::Delete) => {
                self.state.pending = None;
                self.memory.deleted = false;
                self.save().await?;
                return Err(Problem::Failed(message).into());
            }
            (Progress::Failed(message), PendingWrite::Update { difference }) => {
                self.memory.fail_round(&difference, now, message);
            }
            (Progress::Failed(message), PendingWrite::Rollout { difference }) => {
                self.hold(&difference, format!("{message}; it is not tried again until the spec is edited"));
            }
        }
        self.state.pending = None;
        Ok(true)
    }

    pub(super) fn hold(&mut self, difference: &str, message: String) {
        let spec = spec_digest(self.reconciler.kind, &self.writer.object.spec);
        let message = crate::values::text::shortened(&redacted(&message), 1000);
        self.state.held.push(Held { difference: difference.into(), spec, message });
        self.memory.keep_writes(|written| written != difference);
    }

    fn is_at_rest(&self, observed: &Observation) -> bool {
        matches!(observed.phase, Phase::Ready | Phase::Impaired) && self.state.pending.is_none()
    }

    /// This is saved before anything is applied, so that a removal from the spec is never missed.
    fn note_applied(&mut self, desired: &Desired, observed: &Observation) {
        let (kind, at_rest) = (self.reconciler.kind, !observed.is_assumed && self.is_at_rest(observed));
        let (comparison, mut applied, mut starting) =
            (self.comparison(desired, observed), self.state.applied.clone(), self.state.starting.clone());
        applied::update(&mut applied, &comparison, at_rest);
        let is_open = |field: &Path| desired.unknown.contains(field) || comparison.differs(field.as_str());
        starting.retain(|path| !at_rest || kind.fields.iter().any(|it| overlaps(&it.path, path) && is_open(&it.path)));
        (self.state.applied, self.state.starting) = (applied, starting);
    }

    fn update_state(&mut self, desired: &Desired, observed: &Observation) {
        let kind = self.reconciler.kind;
        self.state.unique_id = observed.unique_id(kind).or(self.state.unique_id.take());
        for field in kind.fields.iter().filter(|field| !desired.unknown.contains(&field.path)) {
            let stamped = desired.secrets.get(&field.path).map(|secret| secret.digest.as_str());
            let (path, sent) = (field.path.as_str(), self.state.digests.get(&field.path));
            // A write whose reply was lost has left the digest of the value before it.
            let shows_plainly = || {
                let comparison = self.comparison(desired, observed);
                surely_matches(kind.node(&field.path), comparison.wanted(path), comparison.observed(path))
            };
            if sent.is_some_and(|sent| sent.is_completed_by(stamped))
                || is_shown_in_part(kind, field) && (sent.is_none() || shows_plainly())
            {
                self.set_digest(&field.path, desired);
            }
        }
        let is_ours = kind.tags.is_none() || observed.owner() == Some(&self.owner);
        self.state.took_ownership = self.controls.take_ownership && (is_ours || self.state.took_ownership);
    }

    pub(super) fn set_digest(&mut self, path: &Path, desired: &Desired) {
        let kind = self.reconciler.kind;
        self.state.digests.remove(path);
        let field = kind.field(path).filter(|field| field.read.is_none() || is_shown_in_part(kind, field));
        let Some(field) = field else { return };
        // Without this, a first alias would pass for the key that AWS chose by itself.
        let unset = field.read.is_some().then_some(Sent::Nothing);
        let sent = desired.digest_of(kind, field).map(Sent::Value).or(unset);
        self.state.digests.extend(sent.map(|sent| (path.clone(), sent)));
    }

    fn forget_what_is_done(&mut self, plan: &Plan<'_>, desired: &Desired, observed: &Observation) {
        let stands = |difference: &str| plan.routes.iter().any(|planned| planned.digest == difference);
        match observed.phase {
            // AWS shows a change while it is still making it, and a later read may yet be from before.
            Phase::Busy => self.memory.prolong_writes(self.writer.cluster.now()),
            Phase::Impaired => self.memory.keep_recent_writes(self.writer.cluster.now(), stands),
            _ => {
                let clearings = self.clearings(desired, observed).map(|(_, mark)| mark);
                let marks: Vec<_> = clearings.chain([status_mark(self.reconciler.kind, observed)]).collect();
                self.memory.keep_writes(|written| stands(written) || marks.iter().any(|mark| mark == written));
            }
        }
        // A hook that plans nothing for a field has found that its write took effect.
        let begun = self.state.digests.iter().filter(|(_, sent)| **sent == Sent::BeingWritten).map(|(path, _)| path);
        let mut done: Vec<Path> = begun.filter(|path| desired.managed.contains_key(*path)).cloned().collect();
        done.retain(|path| {
            !plan.routes.iter().filter_map(|planned| planned.route).any(|route| route.fields.contains(path))
                && !plan.errors.iter().any(|(fields, _)| fields.contains(path))
        });
        done.iter().for_each(|path| self.set_digest(path, desired));
        let at_rest = self.is_at_rest(observed);
        let is_unedited = |held: &Held| held.spec == spec_digest(self.reconciler.kind, &self.writer.object.spec);
        self.state.held.retain(|held| is_unedited(held) && (stands(&held.difference) || !at_rest));
    }

    /// Makes the on-demand reads of the routes that have work.
    pub(super) async fn read_for(&self, routes: &[&Route], desired: &Desired, observed: &mut Observation) -> Flow<()> {
        if observed.is_assumed && self.writer.dry_run || routes.iter().all(|route| route.needs.is_empty()) {
            return Ok(());
        }
        let comparison = self.comparison(desired, observed);
        let needs: Vec<_> = routes
            .iter()
            .filter(|route| !differing(&comparison, route).is_empty())
            .flat_map(|route| route.needs.clone())
            .collect();
        self.read_on_demand(&needs, observed).await
    }

    pub(super) async fn read_on_demand(&self, names: &[String], observed: &mut Observation) -> Flow<()> {
        let reads = self.reconciler.kind.reads.iter().filter(|read| names.contains(&read.name)).collect();
        Ok(self.reader().extend(&observed.identity, &mut observed.record, reads).await?)
    }
}
