//! What each delete would still wait for, once the rest of the plan is carried out.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use tack_runtime::engine::{PreviewAction as Action, recorded_identity};
use tack_runtime::protocol::Key;

use super::preview::Preview;
use super::subjects::{Origin, Subjects};
use crate::graph::{Entry, title};
use crate::output::some_of;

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
        let goes = |place: usize| entries[place].object.is_deleting() && preview(place).is_none_or(|it| !it.held);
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

/// AWS keeps things for a resource, such as network interfaces, that block other deletes and go with it. A plan cannot
/// tell whose they are, so it names the deletions that may clear the way.
pub fn doubt(subjects: &Subjects, place: usize, deleted: &BTreeMap<usize, &Preview>) -> Option<String> {
    let graph = &subjects.graph;
    deleted.get(&place).filter(|it| it.held && !graph.entries[place].served.kind.delete.blockers.is_empty())?;
    let goes = |other: &usize| deleted.get(other).is_some_and(|preview| !preview.held);
    let first = graph.dependants(place);
    let names: Vec<_> = first.iter().map(|other| title(&graph.entries[*other].key, false)).collect();
    (!first.is_empty() && first.iter().all(goes))
        .then(|| format!("what is in the way may go with {}, which would be deleted first", some_of(&names)))
}

fn texts(value: &Value) -> BTreeSet<&str> {
    match value {
        Value::String(text) => [text.as_str()].into(),
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::Object(members) => members.values().flat_map(texts).collect(),
        _ => BTreeSet::new(),
    }
}
