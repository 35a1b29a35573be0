//! The state of each object, and the root causes of whatever waits.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use tack_runtime::api::names::condition::{READY, RECOVERABLE, REFERENCES_RESOLVED, TERMINAL};
use tack_runtime::engine::{Object, Readiness, recorded_identity};
use tack_runtime::protocol::Key;

use crate::graph::{Entry, Graph, reachable};

/// The worst first.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub enum State {
    Terminal,
    Failing,
    Absent,
    Deleting,
    Waiting,
    Ready,
}

#[derive(PartialEq, Serialize)]
pub struct Report {
    pub ready: bool,
    pub causes: Vec<Cause>,
    pub objects: Vec<Row>,
}

/// An object that is not Ready, and that no other object explains.
#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Cause {
    #[serde(flatten)]
    pub key: Key,
    pub state: State,
    pub message: String,
    /// How many others wait for it, at any distance.
    pub holds_up: usize,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    #[serde(flatten)]
    pub key: Key,
    pub state: State,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub message: String,
    pub id: Option<String>,
    pub created: Option<String>,
    /// False for an object that is shown only because a selected one depends on it.
    pub selected: bool,
    pub references: BTreeSet<Key>,
    pub waits_for: BTreeSet<Key>,
    /// The object that it is drawn under.
    #[serde(skip)]
    pub parent: Option<Key>,
}

/// `absent` are the selected objects that do not exist. `is_listed` says whether an object would be in the graph if it
/// did.
pub fn assess(graph: &Graph, selected: &BTreeSet<usize>, absent: &[&Key], is_listed: impl Fn(&Key) -> bool) -> Report {
    let states: Vec<_> = graph.entries.iter().map(|entry| state(&entry.object)).collect();
    let blockers = |place: usize| -> Vec<usize> {
        let object = &graph.entries[place].object;
        if object.is_deleting() {
            graph.dependants(place)
        } else if !is_unresolved(object) {
            Vec::new()
        } else {
            graph.targets(place).filter(|target| *target != place && states[*target].0 != State::Ready).collect()
        }
    };
    let shown = reachable(selected.iter().copied(), |place| graph.targets(place).chain(blockers(place)));
    let (depths, key) = (graph.depths(), |place: usize| graph.entries[place].key.clone());
    let mut objects = Vec::new();
    for &place in &shown {
        let (entry, links) = (&graph.entries[place], &graph.links[place]);
        let missing =
            links.iter().filter(|link| link.target.is_none() && is_listed(&link.key) && is_unresolved(&entry.object));
        let mut missing = missing.map(|link| link.key.clone());
        // The nearest prerequisite, and of those one in the same service: a node group goes under its cluster.
        let above = graph.prerequisites(place).filter(|target| depths[*target] < depths[place]);
        let parent =
            above.min_by_key(|at| (graph.entries[*at].key.group != entry.key.group, depths[place] - depths[*at]));
        objects.push(Row {
            key: key(place),
            state: states[place].0,
            message: states[place].1.clone(),
            id: aws_id(entry),
            created: entry.object.metadata.creation_timestamp.clone(),
            selected: selected.contains(&place),
            references: links.iter().map(|link| link.key.clone()).collect(),
            waits_for: blockers(place).into_iter().map(key).chain(missing.clone()).collect(),
            parent: parent.map(key).or_else(|| missing.next()),
        });
    }
    let known: BTreeSet<_> = objects.iter().map(|row| &row.key).collect();
    let awaited = objects.iter().flat_map(|row| &row.waits_for).filter(|key| !known.contains(key));
    let missing: BTreeMap<_, _> =
        awaited.map(|key| (key.clone(), false)).chain(absent.iter().map(|key| ((*key).clone(), true))).collect();
    objects.extend(missing.into_iter().map(|(key, selected)| Row::absent(key, selected)));
    let ready = objects.iter().all(|row| !row.selected || row.state == State::Ready);
    Report { ready, causes: causes(&objects), objects }
}

impl Row {
    fn absent(key: Key, selected: bool) -> Self {
        let (references, waits_for, message) = (BTreeSet::new(), BTreeSet::new(), "it does not exist".into());
        Self {
            key,
            state: State::Absent,
            message,
            id: None,
            created: None,
            selected,
            references,
            waits_for,
            parent: None,
        }
    }
}

fn causes(rows: &[Row]) -> Vec<Cause> {
    let places: BTreeMap<_, _> = rows.iter().enumerate().map(|(place, row)| (&row.key, place)).collect();
    let awaited = |place: usize| rows[place].waits_for.iter().filter_map(|key| places.get(key).copied());
    // A Ready object that holds up a deletion is named in the message of the one that is being deleted.
    let blockers = |place: usize| awaited(place).filter(|at| rows[*at].state != State::Ready);
    let is_root = |place: &usize| {
        matches!(rows[*place].state, State::Terminal | State::Failing) || blockers(*place).next().is_none()
    };
    let (mut held_up, mut cyclic) = (BTreeMap::<usize, usize>::new(), vec![None; rows.len()]);
    let mut is_in_a_cycle =
        |place: usize| *cyclic[place].get_or_insert_with(|| reachable(blockers(place), blockers).contains(&place));
    for place in (0..rows.len()).filter(|place| rows[*place].selected && rows[*place].state != State::Ready) {
        let chain = reachable([place], blockers);
        let mut roots: Vec<_> = chain.iter().copied().filter(is_root).collect();
        if roots.is_empty() {
            // Objects that wait for each other.
            roots.extend(chain.iter().filter(|member| is_in_a_cycle(**member)));
        }
        roots.into_iter().for_each(|root| *held_up.entry(root).or_default() += usize::from(root != place));
    }
    let cause = |(place, holds_up): (usize, usize)| {
        let Row { key, state, message, .. } = &rows[place];
        Cause { key: key.clone(), state: *state, message: message.clone(), holds_up }
    };
    let mut causes: Vec<_> = held_up.into_iter().map(cause).collect();
    causes.sort_by_key(|cause| (cause.state, std::cmp::Reverse(cause.holds_up)));
    causes
}

fn state(object: &Object) -> (State, String) {
    let conditions = if object.status_is_current() { object.conditions() } else { Vec::new() };
    let named = |name: &str, status: &str| conditions.iter().find(|it| it.r#type == name && it.status == status);
    let message = |name, status| named(name, status).and_then(|condition| condition.message.clone());
    let own = message(READY, "False");
    match (message(TERMINAL, "True"), message(RECOVERABLE, "True"), Readiness::of(object)) {
        (Some(cause), ..) | (_, _, Readiness::Terminal(cause)) => (State::Terminal, cause),
        (_, _, Readiness::Ready) => own.map_or((State::Ready, String::new()), |awaited| (State::Waiting, awaited)),
        (_, Some(cause), _) => (State::Failing, cause),
        (_, _, Readiness::NotReady(cause)) => (State::Waiting, own.unwrap_or(cause)),
        (_, _, Readiness::Deleting) => {
            let held = || format!("it is held by finalizer {}", object.metadata.finalizers.join(", "));
            (State::Deleting, own.unwrap_or_else(held))
        }
    }
}

fn is_unresolved(object: &Object) -> bool {
    let is_open = object.conditions().iter().any(|it| it.r#type == REFERENCES_RESOLVED && it.status != "True");
    is_open && object.status_is_current() && !object.is_deleting()
}

/// The recorded identity, or for an object that ACK manages, what its status shows.
fn aws_id(Entry { served, object, .. }: &Entry) -> Option<String> {
    let keys = || served.kind.identity.iter();
    let recorded = recorded_identity(&served.kind.kind, object);
    let parts =
        recorded.and_then(|identity| keys().map(|key| identity.get(&key.name).cloned()).collect::<Option<Vec<_>>>());
    let shown = || keys().find_map(|key| key.status.as_ref()?.texts(&object.status).next());
    let arn = || object.status["ackResourceMetadata"]["arn"].as_str();
    parts.map(|parts| parts.join("/")).or_else(|| shown().or_else(arn).map(String::from))
}
