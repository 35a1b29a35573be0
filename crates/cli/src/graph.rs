//! Objects, and the references between them.

use std::collections::{BTreeSet, HashMap};

use tack_runtime::api::description::Reference;
use tack_runtime::api::names::STATUS_EXPANDED;
use tack_runtime::engine::variables::Variable;
use tack_runtime::engine::{Object, ObjectKey};
use tack_runtime::protocol::Key;

use crate::catalog::Served;

pub struct Entry {
    pub key: Key,
    pub served: Served,
    pub object: Object,
}

pub struct Link {
    pub key: Key,
    /// None for a variable.
    pub reference: Option<&'static Reference>,
    /// The target's place among the entries, if it is one.
    pub target: Option<usize>,
}

/// Entries are known by their place.
pub struct Graph {
    pub entries: Vec<Entry>,
    pub links: Vec<Vec<Link>>,
    pub referrers: Vec<Vec<usize>>,
}

impl Entry {
    pub fn new(served: Served, object: Object) -> Self {
        Self { key: served.key(&object.metadata.namespace, &object.metadata.name), served, object }
    }
}

/// An object as kubectl names it.
pub fn title(key: &Key, with_namespace: bool) -> String {
    let Key { namespace, kind, name, .. } = key;
    if with_namespace { format!("{namespace}/{kind}/{name}") } else { format!("{kind}/{name}") }
}

impl Graph {
    pub fn new(entries: Vec<Entry>) -> Self {
        let places: HashMap<_, _> = entries.iter().enumerate().map(|(place, entry)| (&entry.key, place)).collect();
        let mut referrers = vec![Vec::new(); entries.len()];
        let mut links = Vec::new();
        for (place, entry) in entries.iter().enumerate() {
            let mut own = Vec::new();
            for reference in &entry.served.kind.references {
                // A name with a variable in it is known from the status.
                let specs = [&entry.object.spec, &entry.object.status[STATUS_EXPANDED]];
                for found in specs.into_iter().flat_map(|spec| reference.path.all(spec)) {
                    let part = |name: &str| found.value["from"][name].as_str().filter(|text| !text.is_empty());
                    let Some(name) = part("name").filter(|name| !name.contains("$(")) else { continue };
                    let (group, kind) = (reference.target.group.clone(), reference.target.kind.clone());
                    let namespace = part("namespace").unwrap_or(&entry.key.namespace).into();
                    let key = Key { namespace, group, kind, name: name.into() };
                    own.push(Link { target: places.get(&key).copied(), key, reference: Some(reference) });
                }
            }
            for variable in Variable::all_of(&entry.object).filter(Variable::has_valid_source) {
                let ObjectKey { group, kind, namespace, name } = variable.source;
                let key = Key { namespace, group, kind, name };
                own.push(Link { target: places.get(&key).copied(), key, reference: None });
            }
            let targets: BTreeSet<_> = own.iter().filter_map(|link| link.target).filter(|it| *it != place).collect();
            targets.into_iter().for_each(|target| referrers[target].push(place));
            links.push(own);
        }
        Self { entries, links, referrers }
    }

    pub fn targets(&self, place: usize) -> impl Iterator<Item = usize> {
        self.links[place].iter().filter_map(|link| link.target)
    }

    /// The targets that must exist before the entry can.
    pub fn prerequisites(&self, place: usize) -> impl Iterator<Item = usize> {
        self.links[place]
            .iter()
            .filter(|link| !link.reference.is_some_and(|it| it.deferred))
            .filter_map(|link| link.target)
    }

    pub fn depths(&self) -> Vec<usize> {
        depths(&(0..self.entries.len()).map(|place| self.prerequisites(place).collect()).collect::<Vec<_>>())
    }

    /// What the deletion of an entry waits for. Cycles that are being deleted do not count.
    pub fn dependants(&self, place: usize) -> Vec<usize> {
        let is_deleting = |other: &usize| self.entries[*other].object.is_deleting();
        let cycle = reachable([place], |from| self.targets(from).filter(is_deleting));
        self.referrers[place].iter().copied().filter(|referrer| !cycle.contains(referrer)).collect()
    }
}

/// The starts, and all that `next` leads to from them.
pub fn reachable<I: IntoIterator<Item = usize>>(
    starts: impl IntoIterator<Item = usize>,
    next: impl Fn(usize) -> I,
) -> BTreeSet<usize> {
    let (mut seen, mut pending) = (BTreeSet::new(), Vec::from_iter(starts));
    while let Some(place) = pending.pop() {
        if seen.insert(place) {
            pending.extend(next(place));
        }
    }
    seen
}

/// The longest chain of edges from each node, leaving out an edge that closes a cycle.
pub fn depths(edges: &[Vec<usize>]) -> Vec<usize> {
    let (mut depths, mut entered) = (vec![None; edges.len()], vec![false; edges.len()]);
    let mut pending: Vec<_> = (0..edges.len()).rev().map(|node| (node, false)).collect();
    while let Some((node, is_leaving)) = pending.pop() {
        if is_leaving {
            depths[node] = Some(edges[node].iter().filter_map(|next| Some(depths[*next]? + 1)).max().unwrap_or(0));
        } else if !std::mem::replace(&mut entered[node], true) {
            pending.push((node, true));
            pending.extend(edges[node].iter().map(|next| (*next, false)));
        }
    }
    depths.into_iter().map(Option::unwrap_or_default).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn depth_follows_the_longest_chain_and_survives_cycles() {
        assert_eq!(depths(&[vec![1, 2], vec![2], vec![]]), [2, 1, 0]);
        assert_eq!(depths(&[vec![1], vec![0], vec![2, 0]]), [1, 0, 2]);
    }

    #[test]
    fn a_long_chain_does_not_exhaust_the_stack() {
        let chain: Vec<_> = (1..100_000).map(|next| vec![next]).chain([vec![]]).collect();
        assert_eq!(depths(&chain)[0], 99_999);
    }
}
