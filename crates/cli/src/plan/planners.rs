//! Asks each controller for its objects' previews, targets first, and carries the values between them.

use std::collections::BTreeMap;

use tack_runtime::futures::future::try_join_all;
use tack_runtime::protocol::{Item, Key, PlanRequest, Planned, Target, TargetState};

use super::preview::Preview;
use super::subjects::Subjects;
use crate::args::{Common, ControllerFlags};
use crate::controller::Conversation;
use crate::{Error, Result, output};

/// Bounds the memory that one request takes.
const ITEMS_PER_REQUEST: usize = 1000;
/// An object in a cycle is planned before one of its targets, and so again in the next round.
const MOST_ROUNDS: usize = 4;

type Targets = BTreeMap<Key, Target>;

/// A preview for each entry.
pub async fn preview_all(subjects: &Subjects, common: &Common, flags: &ControllerFlags) -> Result<Vec<Preview>> {
    let entries = &subjects.graph.entries;
    let context = common.context.iter().map(|context| format!("--context={context}"));
    let cluster = context.chain(common.impersonation.words());
    let words: Vec<_> = ["plan".into()].into_iter().chain(cluster).chain(flags.0.iter().cloned()).collect();
    let mut planners = BTreeMap::new();
    let mut waves = BTreeMap::<usize, Vec<usize>>::new();
    for (place, (entry, depth)) in entries.iter().zip(subjects.graph.depths()).enumerate() {
        waves.entry(depth).or_default().push(place);
        if !planners.contains_key(entry.served.service()) {
            let planner = Conversation::start(&entry.served.controller.program, &words, common.kubeconfig.as_deref())?;
            planners.insert(entry.served.service(), planner);
        }
    }

    // Each preview, with the targets that it took for granted.
    let mut planned = BTreeMap::<usize, (Targets, Preview)>::new();
    for wave in (0..MOST_ROUNDS).flat_map(|_| waves.values()).flat_map(|wave| wave.chunks(ITEMS_PER_REQUEST)) {
        let mut due = BTreeMap::<&str, Vec<(usize, Targets)>>::new();
        for &place in wave {
            let targets = targets(subjects, &planned, place);
            if planned.get(&place).is_none_or(|(assumed, _)| *assumed != targets) {
                due.entry(entries[place].served.service()).or_default().push((place, targets));
            }
        }
        output::progress(&format!("Planned {} of {}", planned.len(), entries.len()));
        let asks =
            planners.iter_mut().filter_map(|(service, planner)| Some(ask(planner, subjects, due.remove(service)?)));
        planned.extend(try_join_all(asks).await?.into_iter().flatten());
    }
    output::progress("");
    Ok(planned.into_values().map(|(_, preview)| preview).collect())
}

/// The entry's targets that have a preview. A controller reads the others from the cluster.
fn targets(subjects: &Subjects, planned: &BTreeMap<usize, (Targets, Preview)>, place: usize) -> Targets {
    let mut targets = Targets::new();
    for link in &subjects.graph.links[place] {
        let Some((at, (_, preview))) = link.target.and_then(|at| planned.get_key_value(&at)) else { continue };
        let (entry, path) = (&subjects.graph.entries[*at], &link.reference.value);
        let state = if entry.object.is_deleting() { TargetState::Deleting } else { preview.state() };
        let target = targets.entry(link.key.clone()).or_insert(Target { state, values: BTreeMap::new() });
        target.values.extend(preview.value(entry, path).map(|value| (path.clone(), value)));
    }
    targets
}

async fn ask(
    planner: &mut Conversation,
    subjects: &Subjects,
    due: Vec<(usize, Targets)>,
) -> Result<Vec<(usize, (Targets, Preview))>> {
    let (mut items, mut all) = (Vec::new(), Targets::new());
    for (place, targets) in &due {
        let entry = &subjects.graph.entries[*place];
        let dependants = Some(subjects.dependants.get(&entry.key).cloned().unwrap_or_default());
        items.push(Item { kind: entry.key.kind.clone(), object: entry.object.clone(), dependants });
        for (key, target) in targets {
            all.entry(key.clone()).or_insert_with(|| target.clone()).values.extend(target.values.clone());
        }
    }
    let request = PlanRequest {
        items,
        targets: all.into_iter().collect(),
        namespaces: subjects.namespaces.clone(),
        leaving: Default::default(),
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
