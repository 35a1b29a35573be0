//! Applies plans until the resource is as desired, or there is something to wait for.

use std::collections::BTreeSet;

use serde_json::json;
use tack_api::description::{Path, Route};
use tack_api::names::annotation::{PAUSED, TAKE_OWNERSHIP};

use super::claim::UNDIGESTED;
use super::execute::Progress;
use super::round::{BEING_WRITTEN, clearing_mark};
use super::{Flow, Pass};
use crate::desired::{Desired, has_clearing_call};
use crate::export::late_initialized;
use crate::ledger::Held;
use crate::memory::Earlier;
use crate::observation::{Observation, Phase};
use crate::plan::{Plan, differing, plan};
use crate::report::Problem;

/// How often one pass plans. Further work goes to the next, so that no object keeps a worker for long.
const MOST_ROUNDS: usize = 12;

impl Pass<'_, '_> {
    /// `assumed` says that `observed` is not a read, but what a create is taken to have left.
    pub(super) async fn converge(&mut self, mut observed: Observation, mut assumed: bool) -> Flow<()> {
        let (routes, mut failed): (Vec<_>, _) = (self.reconciler.kind.routes.iter().collect(), BTreeSet::new());
        for _ in 0..MOST_ROUNDS {
            if self.follow(&observed).await? {
                observed = self.observe_again(&observed).await?;
            }
            if !assumed {
                let is_used =
                    |path: &Path| path.get(&self.resolved.spec).is_some() || self.ledger.applied.contains(path);
                observed = self.reader().widen(observed, is_used).await?;
                self.note(&observed);
            }
            let desired = self.desired(Some(&observed));
            self.note_desired(&desired);
            if observed.phase.is_over() {
                self.note_phase(&observed);
                return Ok(());
            }
            self.keep_books(&desired, &observed);
            self.read_for(&routes, &desired, &mut observed, assumed).await?;
            let plan = plan(self.reconciler.kind, &self.view(&desired, &observed));
            self.forget_what_is_done(&plan, &desired, &observed);
            self.save().await?;

            let round = self.run(&plan, &desired, &observed, &mut failed).await?;
            if self.books.dry_run || !(round.wrote || assumed) {
                round.waits.into_iter().for_each(|problem| self.report.add(problem));
                self.wait_for_clearings(&desired, &observed);
                return self.finish(&observed, assumed).await;
            }
            // These hold copies of the spec, which a burst of passes would keep through the read.
            drop((plan, desired));
            (observed, assumed) = (self.observe_again(&observed).await?, false);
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
        let now = self.books.cluster.now();
        let lagging =
            self.clearings(desired, observed).filter(|(_, mark)| self.memory.earlier(mark, now) == Earlier::Lagging);
        let messages: Vec<_> =
            lagging.map(|(path, _)| format!("waiting for AWS to show that spec.{path} was cleared")).collect();
        messages.into_iter().for_each(|message| self.report.add(Problem::Busy(message)));
    }

    async fn finish(&mut self, observed: &Observation, assumed: bool) -> Flow<()> {
        if assumed {
            self.note(observed);
            return Ok(());
        }
        self.note_phase(observed);
        if self.controls.paused {
            self.report
                .advisories
                .push(("Paused", format!("paused by annotation {PAUSED}: nothing is written to AWS")));
        }
        let chosen = late_initialized(self.reconciler.kind, &self.resolved.spec, observed);
        // While a change is under way, what AWS shows is not yet what it chose.
        if self.reconciler.settings.late_init_to_spec && !chosen.is_null() && self.report.is_clean() {
            self.books.save(&self.ledger, json!({"spec": chosen})).await?;
            crate::text::fill_in(&mut self.resolved.spec, &chosen);
            self.note(observed);
        }
        self.settle(observed);
        Ok(())
    }

    pub(super) async fn observe_again(&mut self, before: &Observation) -> Flow<Observation> {
        match self.reader().observe(&before.identity).await? {
            Some(observed) => self.rival(&observed).map_or(Ok(observed), |problem| Err(problem.into())),
            None => Err(Problem::Busy(format!("AWS does not show {} yet", before.name())).into()),
        }
    }

    /// Asks after the pending write, and says whether it has just ended.
    pub(super) async fn follow(&mut self, observed: &Observation) -> Flow<bool> {
        let Some(pending) = self.ledger.pending.clone() else { return Ok(false) };
        match self.progress(&pending, observed).await? {
            Progress::Running => return Ok(false),
            Progress::Done if pending.difference.is_empty() => {}
            Progress::Done => self.memory.wrote(&pending.difference, self.books.cluster.now(), true),
            Progress::Failed(message) if pending.difference.is_empty() => {
                self.ledger.pending = None;
                self.memory.deleted = false;
                self.save().await?;
                return Err(Problem::Failed(message).into());
            }
            Progress::Failed(message) => {
                self.hold(&pending.difference, format!("{message}; it is not tried again until the spec is edited"))
            }
        }
        self.ledger.pending = None;
        Ok(true)
    }

    pub(super) fn hold(&mut self, difference: &str, message: String) {
        let (generation, message) = (self.books.object.metadata.generation, crate::text::shortened(&message, 1000));
        self.ledger.held.push(Held { difference: difference.into(), generation, message });
        self.memory.keep_writes(|written| written != difference);
    }

    /// Notes the clearable fields that are set. This is saved before they are applied, so that a removal is never missed.
    pub(super) fn note_applied(&mut self, desired: &Desired) {
        let kind = self.reconciler.kind;
        let set = kind
            .fields
            .iter()
            .filter(|field| field.clearable && !field.exclusive && desired.given(kind, &field.path).is_some());
        self.ledger.applied.extend(set.map(|field| field.path.clone()));
    }

    fn keep_books(&mut self, desired: &Desired, observed: &Observation) {
        let kind = self.reconciler.kind;
        self.note_applied(desired);
        for field in kind.fields.iter().filter(|field| !desired.unknown.contains(&field.path)) {
            if self.ledger.digests.get(&field.path).is_some_and(|digest| digest == UNDIGESTED) {
                self.set_digest(&field.path, desired);
            }
        }
        let is_ours = kind.tags.is_none() || observed.owner() == Some(&self.owner);
        self.ledger.took_ownership = self.controls.take_ownership && (is_ours || self.ledger.took_ownership);
    }

    pub(super) fn set_digest(&mut self, path: &Path, desired: &Desired) {
        let kind = self.reconciler.kind;
        self.ledger.digests.remove(path);
        let field = kind.field(path).filter(|field| field.read.is_none());
        self.ledger
            .digests
            .extend(field.and_then(|field| desired.digest_of(kind, field)).map(|digest| (path.clone(), digest)));
    }

    fn forget_what_is_done(&mut self, plan: &Plan<'_>, desired: &Desired, observed: &Observation) {
        let (kind, generation) = (self.reconciler.kind, self.books.object.metadata.generation);
        let stands = |difference: &str| plan.routes.iter().any(|planned| planned.digest == difference);
        match observed.phase {
            // AWS shows a change while it is still making it, and a later read may yet be from before.
            Phase::Busy => self.memory.prolong_writes(self.books.cluster.now()),
            Phase::Impaired => self.memory.keep_recent_writes(self.books.cluster.now(), stands),
            _ => {
                let clearings: Vec<_> = self.clearings(desired, observed).map(|(_, mark)| mark).collect();
                self.memory.keep_writes(|written| stands(written) || clearings.iter().any(|mark| mark == written));
            }
        }
        // A hook that plans nothing for a field has found that its write took effect.
        let begun = self.ledger.digests.iter().filter(|(_, digest)| *digest == BEING_WRITTEN).map(|(path, _)| path);
        let mut done: Vec<Path> = begun.filter(|path| desired.managed.contains_key(*path)).cloned().collect();
        done.retain(|path| {
            !plan.routes.iter().filter_map(|planned| planned.route).any(|route| route.fields.contains(path))
                && !plan.halts.iter().any(|(fields, _)| fields.contains(path))
        });
        done.iter().for_each(|path| self.set_digest(path, desired));
        let at_rest = matches!(observed.phase, Phase::Ready | Phase::Impaired) && self.ledger.pending.is_none();
        self.ledger.held.retain(|held| held.generation == generation && (stands(&held.difference) || !at_rest));
        let is_cleared = |path: &&Path| {
            let is_removed = desired.managed.contains_key(*path) && desired.given(kind, path).is_none();
            at_rest && is_removed && !self.view(desired, observed).differs(path.as_str())
        };
        self.ledger.applied = self.ledger.applied.iter().filter(|path| !is_cleared(path)).cloned().collect();
        let only_tags = plan.routes.iter().all(|planned| planned.route.is_none()) && desired.unknown.is_empty();
        if only_tags || !self.awaits_consent() {
            self.ledger.inherited = None;
        }
    }

    /// Whether the object came from ACK, and nobody has yet agreed to changes beyond tags.
    pub(super) fn awaits_consent(&self) -> bool {
        self.ledger.inherited == Some(self.books.object.metadata.generation) && !self.controls.take_ownership
    }

    pub(super) fn consent_needed(&self, plan: &str) -> Problem {
        Problem::Held(format!(
            "inherited from ACK, and Tack would {plan}; to allow that, edit the spec or set annotation {TAKE_OWNERSHIP}: \"true\""
        ))
    }

    /// Makes the on-demand reads of the routes that have work.
    pub(super) async fn read_for(
        &self,
        routes: &[&Route],
        desired: &Desired,
        observed: &mut Observation,
        assumed: bool,
    ) -> Flow<()> {
        if assumed && self.books.dry_run || routes.iter().all(|route| route.needs.is_empty()) {
            return Ok(());
        }
        let view = self.view(desired, observed);
        let needs: Vec<_> = routes
            .iter()
            .filter(|route| !differing(&view, route).is_empty())
            .flat_map(|route| route.needs.clone())
            .collect();
        self.read_on_demand(&needs, observed).await
    }

    pub(super) async fn read_on_demand(&self, names: &[String], observed: &mut Observation) -> Flow<()> {
        let reads = self.reconciler.kind.reads.iter().filter(|read| names.contains(&read.name)).collect();
        Ok(self.reader().extend(&observed.identity, &mut observed.record, reads).await?)
    }
}
