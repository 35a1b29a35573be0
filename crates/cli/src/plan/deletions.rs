//! What each delete would still wait for, once the rest of the plan is carried out.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use tack_runtime::engine::{PreviewAction as Action, recorded_identity};
use tack_runtime::protocol::Key;

use super::preview::Preview;
use super::subjects::{Origin, Subjects};
use crate::graph::{Entry, Graph};

#[derive(PartialEq)]
pub struct Obstacles {
    /// The objects that hold each entry that is being deleted.
    pub dependants: BTreeMap<usize, Vec<Key>>,
    /// As in a [`PlanRequest`](tack_runtime::protocol::PlanRequest).
    pub leaving: BTreeSet<String>,
}

impl Obstacles {
    /// A deletion that has no preview yet is taken to succeed.
    pub fn of<'p>(subjects: &Subjects, preview: impl Fn(usize) -> Option<&'p Preview>) -> Self {
        let (graph, entries) = (&subjects.graph, &subjects.graph.entries);
        let deleting: Vec<_> = (0..entries.len()).filter(|place| entries[*place].object.is_deleting()).collect();
        let doubtful = doubtful(graph, &preview);
        let is_free = |place: usize| doubtful.contains_key(&place) || preview(place).is_none_or(|it| !it.held);
        let goes = |place: usize| entries[place].object.is_deleting() && is_free(place);
        let holders = |place: usize| {
            // A deletion that has begun is shown as it stands now.
            let holds = |other: &usize| subjects.origins[place] != Origin::Pruned || !goes(*other);
            graph.dependants(place).into_iter().filter(holds).map(|other| entries[other].key.clone()).collect()
        };
        let is_deleted = |place: &usize| goes(*place) && preview(*place).is_none_or(|it| it.action == Action::Delete);

        // An update is out of the way if it stops naming something that is to be deleted.
        let doomed: BTreeSet<_> = deleting.iter().flat_map(|place| names(&entries[*place])).map(|it| it.1).collect();
        let lets_go = |place: &usize| {
            let changes = preview(*place).filter(|it| it.action == Action::Update).map_or(&[][..], |it| &it.changes);
            changes.iter().any(|it| texts(&it.from).difference(&texts(&it.to)).any(|text| doomed.contains(*text)))
        };
        let updated = (0..entries.len()).filter(|place| !doomed.is_empty() && lets_go(place));
        let leaving = deleting.iter().copied().filter(is_deleted).chain(updated);
        Self {
            dependants: deleting.iter().map(|place| (*place, holders(*place))).collect(),
            leaving: leaving.flat_map(|place| names(&entries[place])).map(|(kind, name)| kind + &name).collect(),
        }
    }
}

/// What AWS calls the entry's resource. A name that resources of two kinds could share comes with its kind.
fn names(entry: &Entry) -> Vec<(String, String)> {
    let (kind, object) = (entry.served.kind, &entry.object);
    let own = kind.identity.last().and_then(|key| {
        let prefix = if key.field.is_some() { format!("{}/", kind.kind.to_lowercase()) } else { String::new() };
        Some((prefix, recorded_identity(&kind.kind, object)?.remove(&key.name)?))
    });
    let arn = object.status["ackResourceMetadata"]["arn"].as_str().map(|arn| (String::new(), arn.into()));
    own.into_iter().chain(arn).collect()
}

/// Deletions that something in AWS blocks, although all their dependants are deleted, each with those dependants.
///
/// AWS keeps things for a resource, such as network interfaces, that block other deletes and go with it. A plan cannot
/// tell whose they are. It takes them to go, and says that it does.
pub fn doubtful<'p>(graph: &Graph, preview: impl Fn(usize) -> Option<&'p Preview>) -> BTreeMap<usize, Vec<usize>> {
    let deleted = |place: usize| preview(place).filter(|it| it.action == Action::Delete);
    // What waits for anything else has no calls.
    let is_blocked = |place: &usize| deleted(*place).is_some_and(|it| it.held && !it.steps.is_empty());
    let blocked = (0..graph.entries.len()).filter(is_blocked).map(|place| (place, graph.dependants(place)));
    let mut found: BTreeMap<_, _> = blocked.filter(|(_, dependants)| !dependants.is_empty()).collect();
    loop {
        let goes = |other: &usize| found.contains_key(other) || deleted(*other).is_some_and(|it| !it.held);
        let held = found.iter().find(|(_, dependants)| !dependants.iter().all(goes)).map(|(place, _)| *place);
        let Some(place) = held else { return found };
        found.remove(&place);
    }
}

fn texts(value: &Value) -> BTreeSet<&str> {
    match value {
        Value::String(text) => [text.as_str()].into(),
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::Object(members) => members.values().flat_map(texts).collect(),
        _ => BTreeSet::new(),
    }
}
