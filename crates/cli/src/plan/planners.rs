//! Asks each controller for its objects' previews, targets first, and carries the values between them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use tack_runtime::engine::PreviewAction as Action;
use tack_runtime::futures::future::try_join_all;
use tack_runtime::protocol::{Item, Key, PlanRequest, Planned, Target, TargetState};

use super::deletions::Obstacles;
use super::preview::Preview;
use super::subjects::{Origin, Subjects};
use super::unsettled;
use crate::args::{Common, ControllerFlags};
use crate::controller::Conversation;
use crate::graph::title;
use crate::output::{self, some_of};
use crate::{Error, Result};

/// Bounds the memory that one request takes.
const ITEMS_PER_REQUEST: usize = 1000;
/// An object in a cycle is planned before one of its targets, and so again in the next round.
const MOST_ROUNDS: usize = 4;
/// Each pass takes the news that a deletion is held one link further.
const MOST_PASSES: usize = 32;

type Targets = BTreeMap<Key, Target>;
/// Each preview, with the targets that it took for granted.
type Previews = BTreeMap<usize, (Targets, Preview)>;

/// What a plan shows of one entry.
pub struct Outcome {
    pub place: usize,
    pub preview: Preview,
    /// For a referrer, the targets that bring it into the plan.
    pub because: BTreeSet<usize>,
    /// What the preview may be missing.
    pub notes: Vec<String>,
}

/// The controllers, each started when it is first needed.
struct Planners<'p> {
    subjects: &'p Subjects,
    words: Vec<String>,
    kubeconfig: Option<&'p Path>,
    running: BTreeMap<&'static str, Conversation>,
    obstacles: Obstacles,
}

/// The outcome of each entry that was asked for, and of each referrer that they affect.
pub async fn preview_all(subjects: &Subjects, common: &Common, flags: &ControllerFlags) -> Result<Vec<Outcome>> {
    let context = common.context.iter().map(|context| format!("--context={context}"));
    let cluster = context.chain(common.impersonation.words());
    let mut planners = Planners {
        subjects,
        words: ["plan".into()].into_iter().chain(cluster).chain(flags.0.iter().cloned()).collect(),
        kubeconfig: common.kubeconfig.as_deref(),
        running: BTreeMap::new(),
        obstacles: Obstacles::of(subjects, |_| None),
    };
    let mut waves = BTreeMap::<usize, Vec<usize>>::new();
    subjects.graph.depths().into_iter().enumerate().for_each(|(place, it)| waves.entry(it).or_default().push(place));

    // A referrer is also planned against the cluster as it is. Only the difference is of this plan's making.
    let (mut planned, mut as_it_is) = (Previews::new(), Previews::new());
    let is_referrer = |place: usize| subjects.origins[place] == Origin::Referrer;
    for wave in (0..MOST_ROUNDS).flat_map(|_| waves.values()).flat_map(|wave| wave.chunks(ITEMS_PER_REQUEST)) {
        let is_wanted =
            |place: &usize| !is_referrer(*place) || !causes(subjects, &planned, &as_it_is, *place).is_empty();
        let due = wave.iter().copied().filter(is_wanted).map(|place| (place, targets(subjects, &planned, place)));
        let due: Vec<_> = due.filter(|(place, now)| planned.get(place).is_none_or(|(then, _)| then != now)).collect();
        let new = due.iter().map(|(place, _)| *place).filter(|it| is_referrer(*it) && !as_it_is.contains_key(it));
        let new = new.map(|place| (place, Targets::new())).collect();
        output::progress(&format!("Planned {} of {}", planned.len(), subjects.origins.len()));
        as_it_is.extend(planners.ask(new).await?);
        planned.extend(planners.ask(due).await?);
    }
    planners.settle_deletions(&mut planned).await?;
    output::progress("");

    let mut shown = BTreeMap::new();
    let mut unknown = Vec::new();
    for (&place, (_, preview)) in &planned {
        let dangles = subjects.graph.targets(place).any(|target| subjects.origins[target] == Origin::Pruned);
        let (sources, notes): (BTreeSet<_>, Vec<_>) =
            unsettled::variables(&subjects.graph, place, |at| Some(&planned.get(&at)?.1)).into_iter().unzip();
        let causes = || causes(subjects, &planned, &as_it_is, place);
        if !is_referrer(place) {
            shown.insert(place, (BTreeSet::new(), notes));
        } else if dangles || has_moved(subjects, &planned, &as_it_is, place) || !sources.is_disjoint(&causes()) {
            shown.insert(place, (causes(), notes));
        } else if preview.action == Action::Error {
            unknown.push(title(&subjects.graph.entries[place].key, true));
        }
    }
    if !unknown.is_empty() {
        output::warn(&format!("these refer to changed objects, and could not be planned: {}", some_of(&unknown)));
    }
    let outcome =
        |(place, (_, preview))| shown.remove(&place).map(|(because, notes)| Outcome { place, preview, because, notes });
    Ok(planned.into_iter().filter_map(outcome).collect())
}

/// Whether the plan makes the entry, or its resource, other than it would be without it.
fn has_moved(subjects: &Subjects, planned: &Previews, as_it_is: &Previews, place: usize) -> bool {
    let Some((_, preview)) = planned.get(&place) else { return false };
    match subjects.origins[place] {
        Origin::Edited | Origin::Pruned => true,
        Origin::Live => !preview.is_empty(&subjects.graph.entries[place]),
        Origin::Referrer => as_it_is
            .get(&place)
            .is_some_and(|(_, before)| (before.action, &before.changes) != (preview.action, &preview.changes)),
    }
}

/// The entry's targets that the plan moves.
fn causes(subjects: &Subjects, planned: &Previews, as_it_is: &Previews, place: usize) -> BTreeSet<usize> {
    let has_moved = |target: &usize| *target != place && has_moved(subjects, planned, as_it_is, *target);
    subjects.graph.targets(place).filter(has_moved).collect()
}

impl Planners<'_> {
    /// Plans deletions again while what stands in their way changes: one that is held holds others in turn.
    async fn settle_deletions(&mut self, planned: &mut Previews) -> Result<()> {
        for _ in 0..MOST_PASSES {
            let now = Obstacles::of(self.subjects, |place| planned.get(&place).map(|(_, preview)| preview));
            let before = std::mem::replace(&mut self.obstacles, now);
            let blockers_differ = before.leaving != self.obstacles.leaving;
            let is_due = |place: &usize| {
                before.dependants.get(place) != self.obstacles.dependants.get(place)
                    || blockers_differ && !self.subjects.graph.entries[*place].served.kind.delete.blockers.is_empty()
            };
            let due = self.obstacles.dependants.keys().copied().filter(is_due);
            let due: Vec<_> = due.filter_map(|place| Some((place, planned.get(&place)?.0.clone()))).collect();
            if due.is_empty() {
                break;
            }
            for chunk in due.chunks(ITEMS_PER_REQUEST) {
                planned.extend(self.ask(chunk.to_vec()).await?);
            }
        }
        Ok(())
    }

    /// Asks all the controllers at once.
    async fn ask(&mut self, due: Vec<(usize, Targets)>) -> Result<Previews> {
        let mut by_service = BTreeMap::<&str, Vec<_>>::new();
        for (place, targets) in due {
            let served = self.subjects.graph.entries[place].served;
            if !self.running.contains_key(served.service()) {
                let planner = Conversation::start(&served.controller.program, &self.words, self.kubeconfig)?;
                self.running.insert(served.service(), planner);
            }
            by_service.entry(served.service()).or_default().push((place, targets));
        }
        let (subjects, obstacles) = (self.subjects, &self.obstacles);
        let asks = self
            .running
            .iter_mut()
            .filter_map(|(service, planner)| Some(ask(planner, subjects, obstacles, by_service.remove(service)?)));
        Ok(try_join_all(asks).await?.into_iter().flatten().collect())
    }
}

/// The entry's targets that have a preview. A controller reads the others from the cluster.
fn targets(subjects: &Subjects, planned: &BTreeMap<usize, (Targets, Preview)>, place: usize) -> Targets {
    let mut targets = Targets::new();
    for link in &subjects.graph.links[place] {
        let Some((at, (_, preview))) = link.target.and_then(|at| planned.get_key_value(&at)) else { continue };
        let entry = &subjects.graph.entries[*at];
        let state = if entry.object.is_deleting() { TargetState::Deleting } else { preview.state() };
        let target = targets.entry(link.key.clone()).or_insert(Target { state, values: BTreeMap::new(), source: None });
        match link.reference.map(|reference| &reference.value) {
            Some(path) => target.values.extend(preview.value(entry, path).map(|value| (path.clone(), value))),
            None => target.source = Some(preview.source(entry)),
        }
    }
    targets
}

async fn ask(
    planner: &mut Conversation,
    subjects: &Subjects,
    obstacles: &Obstacles,
    due: Vec<(usize, Targets)>,
) -> Result<Vec<(usize, (Targets, Preview))>> {
    let (mut items, mut all) = (Vec::new(), Targets::new());
    for (place, targets) in &due {
        let entry = &subjects.graph.entries[*place];
        let dependants = Some(obstacles.dependants.get(place).cloned().unwrap_or_default());
        items.push(Item { kind: entry.key.kind.clone(), object: entry.object.clone(), dependants });
        for (key, target) in targets {
            let merged = all.entry(key.clone()).or_insert_with(|| target.clone());
            merged.values.extend(target.values.clone());
            merged.source = merged.source.take().or_else(|| target.source.clone());
        }
    }
    let request = PlanRequest {
        items,
        targets: all.into_iter().collect(),
        namespaces: subjects.namespaces.clone(),
        leaving: obstacles.leaving.clone(),
    };
    let Planned { previews } = planner.ask(&request).await?;
    if previews.len() != due.len() {
        return Err(Error::Controller(format!(
            "a controller gave {} previews for {} objects",
            previews.len(),
            due.len()
        )));
    }
    Ok(due.into_iter().zip(previews).map(|((place, targets), preview)| (place, (targets, preview))).collect())
}
