//! Applies plans until the resource is as desired, or there is something to wait for.

use std::collections::BTreeSet;

use serde_json::json;
use tack_api::description::{Path, Route};
use tack_api::names::annotation::{PAUSED, TAKE_OWNERSHIP};

use super::execute::Progress;
use super::locate::UNDIGESTED;
use super::{Flow, Pass};
use crate::desired::{Desired, has_clearing_call};
use crate::export::late_initialized;
use crate::ledger::Held;
use crate::memory::Earlier;
use crate::observation::{Observation, Phase};
use crate::plan::{Halt, Plan, RoutePlan, View, differing, plan};
use crate::report::Problem;

/// How often one pass plans. Further work goes to the next, so that no object keeps a worker for long.
const MOST_ROUNDS: usize = 12;
/// In the ledger's digests: a write of the field has begun, so it differs from any value until one has succeeded.
const BEING_WRITTEN: &str = "!";

/// What one round of calls came to.
#[derive(Default)]
pub(super) struct Round {
    /// A call took effect, or may have.
    pub wrote: bool,
    /// What holds back the routes that were not run.
    pub waits: Vec<Problem>,
}

impl<'a> Pass<'a, '_> {
    /// `assumed` says that `observed` is not a read, but what a create is taken to have left.
    pub(super) async fn converge(&mut self, mut observed: Observation, mut assumed: bool) -> Flow<()> {
        let mut failed = BTreeSet::new();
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
            self.read_for(&self.reconciler.kind.routes, &desired, &mut observed, assumed).await?;
            let (digests, annotations) = (self.ledger.digests.clone(), self.books.object.metadata.annotations.clone());
            let session = self.session.clone();
            let view = View {
                reconciler: self.reconciler,
                scope: session.scope(),
                annotations: &annotations,
                desired: &desired,
                observed: &observed,
                digests: &digests,
                route: None,
            };
            let plan = plan(&view);
            self.forget_what_is_done(&view, &plan);
            self.save().await?;

            let round = self.run(&plan, &desired, &observed, &mut failed).await?;
            if self.books.dry_run || !(round.wrote || assumed) {
                round.waits.into_iter().for_each(|problem| self.report.add(problem));
                return self.finish(&observed, assumed).await;
            }
            (observed, assumed) = (self.observe_again(&observed).await?, false);
        }
        self.note(&observed);
        Err(Problem::Busy("more changes are to be applied".into()).into())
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

    fn hold(&mut self, difference: &str, message: String) {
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

    fn set_digest(&mut self, path: &Path, desired: &Desired) {
        let kind = self.reconciler.kind;
        self.ledger.digests.remove(path);
        let field = kind.field(path).filter(|field| field.read.is_none());
        self.ledger
            .digests
            .extend(field.and_then(|field| desired.digest_of(kind, field)).map(|digest| (path.clone(), digest)));
    }

    fn forget_what_is_done(&mut self, view: &View<'_>, plan: &Plan<'_>) {
        let (kind, generation) = (self.reconciler.kind, self.books.object.metadata.generation);
        let stands = |difference: &str| plan.routes.iter().any(|planned| planned.digest == difference);
        self.memory.keep_writes(stands);
        let settled = matches!(view.observed.phase, Phase::Ready | Phase::Impaired) && self.ledger.pending.is_none();
        self.ledger.held.retain(|held| held.generation == generation && (stands(&held.difference) || !settled));
        self.ledger.applied.retain(|path| {
            let cleared = view.desired.wanted.contains_key(path)
                && view.desired.given(kind, path).is_none()
                && !view.differs(path.as_str());
            !(cleared && settled)
        });
        let only_tags = plan.routes.iter().all(|planned| planned.route.is_none()) && view.desired.unknown.is_empty();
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
        routes: &[Route],
        desired: &Desired,
        observed: &mut Observation,
        assumed: bool,
    ) -> Flow<()> {
        if assumed && self.books.dry_run || routes.iter().all(|route| route.needs.is_empty()) {
            return Ok(());
        }
        let (annotations, digests) = (&self.books.object.metadata.annotations, &self.ledger.digests);
        let view = View {
            reconciler: self.reconciler,
            scope: self.session.scope(),
            annotations,
            desired,
            observed,
            digests,
            route: None,
        };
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
            round.waits.push(match halt {
                Halt::Refuse(message) => Problem::Refused(message.clone()),
                Halt::Wait(message) => Problem::Busy(message.clone()),
            });
        }
        let updates = plan.routes.iter().filter(|planned| planned.route.is_some());
        let summary = updates
            .map(|it| format!("change {} with {}", it.fields(), it.operations()))
            .collect::<Vec<_>>()
            .join(", and ");
        for planned in &plan.routes {
            let obstacle = self.obstacle(planned, observed, &stalled, &summary);
            if self.books.dry_run {
                self.report.changes.extend(planned.changes.iter().cloned());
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
                    let complete = self.attempt(planned, desired, failed).await?;
                    round.wrote |= complete || self.report.steps.len() > calls;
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
        if let Some(pending) = self.ledger.pending.as_ref().filter(|_| !round.wrote) {
            round.waits.push(Problem::Busy(format!("{} {} is in progress", pending.operation, pending.id)));
        }
        self.books.record(&self.ledger).await?;
        Ok(round)
    }

    async fn attempt(
        &mut self,
        planned: &RoutePlan<'_>,
        desired: &Desired,
        failed: &mut BTreeSet<String>,
    ) -> Flow<bool> {
        let (kind, digests, calls) = (self.reconciler.kind, self.ledger.digests.clone(), self.report.steps.len());
        let changes =
            |path: &Path| planned.changes.iter().any(|it| it.field.strip_prefix("spec.") == Some(path.as_str()));
        let unread = kind.fields.iter().filter(|field| field.read.is_none() && changes(&field.path));
        self.ledger.digests.extend(unread.map(|field| (field.path.clone(), BEING_WRITTEN.into())));
        if self.ledger.digests != digests {
            self.save().await?;
        }
        let result = self.run_route(planned).await;
        let now = self.books.cluster.now();
        let complete = match result {
            Ok(complete) => complete,
            Err(setback) => {
                if setback.in_doubt && planned.route.is_some_and(|route| route.versioned || route.rollout) {
                    self.memory.wrote(&planned.digest, now, false);
                }
                if !setback.in_doubt && self.report.steps.len() == calls {
                    self.ledger.digests = digests;
                }
                failed.insert(planned.fields());
                self.report.add(setback.problem);
                return Ok(false);
            }
        };
        self.memory.wrote(&planned.digest, now, true);
        let paths = planned.route.iter().filter(|_| complete).flat_map(|route| &route.fields);
        for field in paths.filter(|path| desired.wanted.contains_key(*path)).filter_map(|path| kind.field(path)) {
            self.set_digest(&field.path, desired);
            if has_clearing_call(kind, field) && desired.given(kind, &field.path).is_none() {
                self.ledger.applied.remove(&field.path);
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
        summary: &str,
    ) -> Option<Problem> {
        let (fields, operations) = (planned.fields(), planned.operations());
        if self.controls.paused {
            return Some(Problem::Held(format!("paused by annotation {PAUSED}, so {fields} is not applied")));
        }
        let state = || Problem::Busy(format!("{} is {}", observed.name(), observed.state(self.reconciler.kind)));
        let Some(route) = planned.route else {
            return if observed.phase == Phase::Deleting { Some(state()) } else { self.repeat(planned, observed) };
        };
        if self.awaits_consent() && !self.books.object.is_deleting() {
            return Some(self.consent_needed(summary));
        }
        if let Some(pending) = &self.ledger.pending {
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
        let held = self.ledger.held.iter().find(|held| held.difference == planned.digest);
        held.map(|held| Problem::Refused(held.message.clone())).or_else(|| self.repeat(planned, observed))
    }

    /// Keeps a write from being repeated against the very difference that it should have removed.
    fn repeat(&self, planned: &RoutePlan<'_>, observed: &Observation) -> Option<Problem> {
        let (fields, operations) = (planned.fields(), planned.operations());
        match self.memory.earlier(&planned.digest, self.books.cluster.now()) {
            Earlier::None => None,
            Earlier::Lagging => {
                Some(Problem::Busy(format!("waiting for AWS to show the effect of {operations} on {fields}")))
            }
            Earlier::Futile => {
                let state = self.reconciler.kind.state.as_ref().map(|_| observed.state(self.reconciler.kind));
                let state = state.map(|state| format!(" (the resource is {state})")).unwrap_or_default();
                Some(Problem::Stuck(format!("AWS accepted {operations}, yet {fields} still differs{state}")))
            }
        }
    }
}
