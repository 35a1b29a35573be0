//! The fault sweep of one kind. Each fault point starts from a snapshot of its phase's beginning.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::io::Write;

use serde_json::Value;
use tack_api::description::Kind;
use tack_engine::{Memory, Trigger};

use crate::cases::{Case, Phase};
use crate::evidence::{difference, ending, holdings, summary};
use crate::outside::{self, Surroundings, quota_route};
use crate::stage::{Stage, Watch};
use crate::tape::{Channel, Entry, Fault, Outside, Point, points};

/// How many of a kind's points the default share draws, besides those of its create call and one of each outside fault.
const SHARE: usize = 16;
/// After so many, a kind's further failures would only repeat the cause.
const MOST_FAILURES: usize = 6;

#[derive(Default)]
pub struct Report {
    pub points: usize,
    pub tried: usize,
    pub failures: Vec<String>,
    /// How many tags and members of a neighbour's were seen to stay.
    pub spared: usize,
    /// For a kind that rests on its searches, whether the sweep fails once they are taken away.
    pub fails_blind: Option<bool>,
}

/// A phase as it goes without faults.
struct Reference {
    entries: Vec<Entry>,
    ending: Value,
    /// Whether the plan admits to a gap.
    gap: bool,
}

pub async fn sweep(stage: &Stage<'_>, case: &Case<'_>) -> Report {
    let mut report = Report::default();
    let result = try_points(stage, case, &mut report).await;
    report.failures.extend(result.err());
    report.failures.iter_mut().for_each(|failure| failure.insert_str(0, &format!("{}, ", case.kind.kind)));
    println!("{}: {} of {} points, {} failed", case.kind.kind, report.tried, report.points, report.failures.len());
    report
}

async fn try_points(stage: &Stage<'_>, case: &Case<'_>, report: &mut Report) -> Result<(), String> {
    stage.prepare(case).await?;
    // The emulator loads a service on first use, which no snapshot should have to repeat.
    let prepared = stage.store.lock().clone();
    stage.begin(case, &case.phases[0]);
    stage.preview(case).await;
    *stage.store.lock() = prepared;
    let references = stage.undone(async || record(stage, case).await).await?;
    let mut chosen = Vec::new();
    for (at, (phase, reference)) in case.phases.iter().zip(&references).enumerate() {
        let all = points(&reference.entries).into_iter().chain(outside::points(case.kind, phase, &reference.entries));
        chosen.extend(all.map(|point| (at, point)));
    }
    report.points = chosen.len();
    let creates = |at: usize, point: &Point| case.kind.is_created_by(&references[at].entries[point.at].name);
    if !std::env::var("TACK_FAULTS").is_ok_and(|value| value == "all") {
        let seed = std::env::var("TACK_FAULTS_SEED").map_or(1, |it| it.parse().expect("TACK_FAULTS_SEED is a number"));
        fastrand::Rng::with_seed(seed).shuffle(&mut chosen);
        let drawn = chosen.split_off(chosen.len().saturating_sub(SHARE));
        let mut sorts = Vec::new();
        chosen.retain(|(at, point)| match point.fault {
            // One of each sort, in an edit, where there is most to lose.
            Fault::Outside(sort) if matches!(case.phases[*at], Phase::Edit(..)) && !sorts.contains(&sort) => {
                sorts.push(sort);
                true
            }
            fault => creates(*at, point) && matches!(fault, Fault::LoseReplyAndLag | Fault::RestartAfter),
        });
        chosen.extend(drawn);
    }

    for (at, (phase, reference)) in case.phases.iter().zip(&references).enumerate() {
        let trial = Trial::new(stage, case, phase, reference).await;
        for (_, point) in chosen.iter().filter(|(phase, _)| *phase == at) {
            if report.failures.len() >= MOST_FAILURES {
                return Ok(());
            }
            report.tried += 1;
            if let Err(failure) = trial.try_point(case, *point).await {
                let call = &reference.entries[point.at].name;
                report.failures.push(format!("{phase}, {:?} at call {} ({call}): {failure}", point.fault, point.at));
            }
            let can_count = !reference.ending["inventory"].is_null();
            if point.fault == Fault::RestartAfter
                && creates(at, point)
                && can_count
                && rests_on_searches(stage, case.kind)
            {
                report.fails_blind = Some(trial.fails_without_searches(*point).await);
            }
        }
        trial.run(case, None).await.map_err(|failure| format!("{phase}, in a second run without faults: {failure}"))?;
        report.spared += trial.spared.get();
    }
    Ok(())
}

async fn record(stage: &Stage<'_>, case: &Case<'_>) -> Result<Vec<Reference>, String> {
    let (mut references, empty) = (Vec::new(), stage.inventory(case).await);
    for (at, phase) in case.phases.iter().enumerate() {
        let failed = |failure| format!("{phase}, without faults: {failure}");
        stage.begin(case, phase);
        let gap = stage.preview(case).await.steps.iter().any(|step| step.gap);
        stage.aws.tape.rewind(None);
        fastrand::seed(at as u64 + 1);
        stage.settle(case).await.map_err(failed)?;
        let entries = stage.aws.tape.entries();
        references.push(Reference { entries, ending: ending(stage, case).await.map_err(failed)?, gap });
    }
    let count = |inventory: &Value| inventory.as_array().map_or(0, Vec::len);
    let left = stage.inventory(case).await;
    if empty.is_null() {
        // Past the test's capture, so that it shows when the test passes.
        let note = "cannot be listed, so the sweep would miss a second or a leaked resource";
        drop(writeln!(std::io::stderr(), "warning: {} {note}", case.kind.kind));
    } else if count(&references[0].ending["inventory"]) <= count(&empty) || left != empty {
        return Err(format!("without faults, the account must gain a resource and lose it: {empty} became {left}"));
    }
    Ok(references)
}

/// Whether nothing but a search can find a resource whose create lost its reply.
fn rests_on_searches(stage: &Stage<'_>, kind: &Kind) -> bool {
    let has_hook = kind.hooks.identify.is_some() || kind.hooks.lookalikes.is_some();
    !(stage.service().has_create_token(kind) || kind.is_named() || kind.create.unique || has_hook)
}

/// The runs of one phase.
struct Trial<'a> {
    stage: &'a Stage<'a>,
    case: &'a Case<'a>,
    phase: &'a Phase,
    reference: &'a Reference,
    /// What AWS holds both before and after an edit.
    lasting: BTreeSet<String>,
    seed: u64,
    spared: Cell<usize>,
}

impl<'a> Trial<'a> {
    async fn new(stage: &'a Stage<'a>, case: &'a Case<'a>, phase: &'a Phase, reference: &'a Reference) -> Self {
        let seed = case.phases.iter().position(|other| std::ptr::eq(other, phase)).unwrap_or_default() as u64 + 1;
        let mut trial = Self { stage, case, phase, reference, lasting: BTreeSet::new(), seed, spared: Cell::new(0) };
        if let (Phase::Edit(..), false, Some(identity)) = (phase, reference.gap, stage.identity(case)) {
            let held = async || holdings(&case.kind.spec, &stage.aws.held(case.kind, &identity).await);
            let before = held().await;
            let after = stage.undone(async || (trial.run(case, None).await, held().await).1).await;
            trial.lasting = &before & &after;
        }
        trial
    }

    async fn try_point(&self, case: &Case<'_>, point: Point) -> Result<(), String> {
        let attempt = async || match point.fault {
            Fault::Outside(Outside::FullQuota) => self.run_into_quota(case, point).await,
            _ => self.run(case, Some(point)).await,
        };
        self.stage.undone(attempt).await
    }

    /// Starts the phase, and runs it for as long as it asks.
    async fn play(&self, case: &Case<'_>, point: Option<Point>) -> Result<(), String> {
        *self.stage.aws.surroundings.lock() = Some(Surroundings::of(case));
        self.stage.begin(case, self.phase);
        self.stage.aws.tape.rewind(point);
        fastrand::seed(self.seed);
        let settled = self.stage.settle(case).await;
        let spared = self.stage.aws.count_neighbours().await;
        *self.stage.aws.surroundings.lock() = None;
        self.spared.set(self.spared.get() + spared?);
        settled
    }

    /// An edit that can never fit must not end as Ready. If it made room, the field must be as it was.
    async fn run_into_quota(&self, case: &Case<'_>, point: Point) -> Result<(), String> {
        let (route, calls) = quota_route(case.kind, &self.reference.entries[point.at].name).ok_or("no such route")?;
        let identity = self.stage.identity(case).ok_or("the object has no resource")?;
        let held = async || self.stage.aws.holdings_of(case.kind, &identity, &route.fields[0]).await;
        let before = held().await;
        let settled = self.play(case, Some(point)).await;
        let entries = self.stage.aws.tape.entries();
        let made_room = entries[point.at..].iter().any(|entry| entry.name == calls.remove.operation);
        let after = held().await;
        if settled.is_ok() {
            Err("it was reported ready".into())
        } else if made_room && after != before {
            Err(format!("{before:?} became {after:?}\n    calls: {}", summary(&entries)))
        } else {
            Ok(())
        }
    }

    /// Shows that the sweep can fail: a kind that cannot search must make a second resource, or run into its first.
    async fn fails_without_searches(&self, point: Point) -> bool {
        let kind = Kind { searches: Vec::new(), ..self.case.kind.clone() };
        let blind = Case { kind: &kind, ..self.case.clone() };
        let searched = |entry: &&Entry| self.case.kind.searches.iter().any(|it| it.read.call.operation == entry.name);
        let at = point.at - self.reference.entries[..point.at].iter().filter(searched).count();
        let Err(failure) = self.try_point(&blind, Point { at, ..point }).await else {
            return false;
        };
        println!(
            "{} without its searches fails, as it must: {}",
            kind.kind,
            failure.lines().next().unwrap_or_default()
        );
        true
    }

    async fn run(&self, case: &Case<'_>, point: Option<Point>) -> Result<(), String> {
        let Self { stage, reference, .. } = self;
        let watched = stage.identity(case).filter(|_| !self.lasting.is_empty());
        *stage.aws.watch.lock() = watched.map(|identity| Watch {
            kind: case.kind.clone(),
            identity,
            only_after_fault: point.is_some(),
            seen: Vec::new(),
        });
        let settled = self.play(case, point).await;
        let (entries, watch) = (stage.aws.tape.entries(), stage.aws.watch.lock().take());
        let judged = async {
            settled?;
            if point.is_some_and(|point| point.at >= entries.len()) {
                return Err("the run never came to that call".into());
            }
            // Nothing shows that a read lagged, or came just before a neighbour's write, if it fills only the status.
            // That may wait for a resync.
            let is_unread = |path| case.kind.field(path).is_some_and(|field| field.read.is_none());
            let writes_unread_fields = case.kind.routes.iter().any(|route| route.fields.iter().all(is_unread));
            if point.is_some_and(|point| {
                matches!(point.fault, Fault::Stale | Fault::Outside(Outside::SlowWrite | Outside::Neighbour))
                    || point.fault == Fault::LoseReplyAndLag && writes_unread_fields
            }) {
                stage.aws.tape.rewind(None);
                stage.reconcile(case.kind, &case.key, &mut Memory::default(), Trigger::Resync).await;
                if stage.aws.tape.entries().iter().any(|entry| entry.channel == Channel::AwsWrite) {
                    return Err("it was reported ready, yet a resync writes to AWS".into());
                }
            }
            for (operation, spec) in watch.into_iter().flat_map(|watch| watch.seen) {
                if let Some(absent) = self.lasting.difference(&holdings(&case.kind.spec, &spec)).next() {
                    return Err(format!("after {operation}, AWS lacks spec{absent}, which is wanted before and after"));
                }
            }
            let fault = point.map(|point| point.fault);
            let ending = if matches!(fault, Some(Fault::Outside(Outside::Neighbour | Outside::Respelling))) {
                difference(&reference.ending["inventory"], &ending(stage, case).await?["inventory"])
            } else {
                difference(&reference.ending, &ending(stage, case).await?)
            };
            ending.map_or(Ok(()), |it| Err(format!("in the end, {it}")))
        };
        judged.await.map_err(|failure: String| format!("{failure}\n    calls: {}", summary(&entries)))
    }
}
