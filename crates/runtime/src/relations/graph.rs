//! Who refers to whom, and who is waiting to hear of it. No I/O.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use tack_engine::{ObjectKey, Peer};

use crate::kubernetes::Name;

/// With more dependants than this, a deleting object hears of their going in batches rather than one by one.
const MANY_DEPENDANTS: usize = 20;
/// How many objects a search for a cycle looks at. A reconcile searches once for each reference that waits.
const LONGEST_SEARCH: usize = 256;

/// An object of any kind.
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Key {
    /// From [`Graph::kind`].
    pub kind: usize,
    pub name: Name,
}

/// All that is kept of an object for the sake of others. One that has no peer and refers to nothing has no node.
#[derive(Debug, Default)]
pub struct Node {
    /// Only for kinds that this service refers to.
    pub peer: Option<Arc<Peer>>,
    pub is_deleting: bool,
    /// Its status says that some reference is not resolved.
    pub is_waiting: bool,
    pub refers_to: Box<[Key]>,
}

/// One of our objects that is due for a reconcile.
#[derive(Debug, PartialEq)]
pub struct Wake {
    pub key: Key,
    /// More of the same is likely to follow, so the reconcile may wait a moment.
    pub can_wait: bool,
}

#[derive(Default)]
pub struct Graph {
    kinds: Vec<(String, String)>,
    nodes: BTreeMap<Key, Node>,
    referrers: BTreeMap<Key, BTreeSet<Key>>,
    /// For each target, the objects that have asked for it since it last changed.
    askers: BTreeMap<Key, BTreeSet<Key>>,
    /// For each object, those whose search for a cycle came to it in vain.
    searchers: BTreeMap<Key, BTreeSet<Key>>,
    /// The deleting objects that were last told that they have dependants.
    held_back: BTreeSet<Key>,
    wakes: Vec<Wake>,
}

impl Graph {
    /// Numbers kinds in the order in which they are first named.
    pub fn kind(&mut self, group: &str, kind: &str) -> usize {
        self.kinds.iter().position(|known| known.0 == group && known.1 == kind).unwrap_or_else(|| {
            self.kinds.push((group.into(), kind.into()));
            self.kinds.len() - 1
        })
    }

    pub fn key(&mut self, object: &ObjectKey) -> Key {
        Key { kind: self.kind(&object.group, &object.kind), name: Name::new(&object.namespace, &object.name) }
    }

    pub fn spell(&self, Key { kind, name }: &Key) -> ObjectKey {
        let (group, kind) = self.kinds.get(*kind).cloned().unwrap_or_default();
        ObjectKey { group, kind, namespace: name.namespace().into(), name: name.name().into() }
    }

    /// Records an object as it now is, or that it has gone.
    pub fn set(&mut self, key: &Key, new: Option<Node>) {
        let old = self.nodes.remove(key).unwrap_or_default();
        let (exists, mut new) = (new.is_some(), new.unwrap_or_default());
        new.refers_to.sort();
        if old.peer != new.peer {
            self.wake_all(|graph| graph.askers.remove(key).unwrap_or_default());
        }
        if new.is_waiting && (!old.is_waiting || old.refers_to != new.refers_to) {
            self.wake_all(|graph| graph.searchers.remove(key).unwrap_or_default());
        }
        for target in old.refers_to.iter().filter(|target| new.refers_to.binary_search(target).is_err()) {
            let remaining = self.referrers.get_mut(target).map_or(0, |referrers| {
                referrers.remove(key);
                referrers.len()
            });
            if remaining == 0 {
                self.referrers.remove(target);
            }
            if self.held_back.contains(target) {
                self.wakes.push(Wake { key: target.clone(), can_wait: remaining > MANY_DEPENDANTS });
            }
        }
        for target in &new.refers_to {
            self.referrers.entry(target.clone()).or_default().insert(key.clone());
        }
        let may_close_a_cycle = new.is_deleting && (!old.is_deleting || old.refers_to != new.refers_to);
        if !exists {
            self.held_back.remove(key);
        } else if new.peer.is_some() || !new.refers_to.is_empty() {
            self.nodes.insert(key.clone(), new);
        }
        if may_close_a_cycle {
            let reached = self.nodes.get(key).map(|node| self.deleting_beyond(&node.refers_to)).unwrap_or_default();
            if reached.contains(key) {
                self.wake_all(|graph| reached.into_iter().filter(|member| graph.held_back.contains(member)).collect());
            }
        }
    }

    /// Removes the objects of `kind` for which `is_gone` holds.
    pub fn remove_where(&mut self, kind: usize, is_gone: impl Fn(&Name) -> bool) {
        let gone: Vec<_> = self.nodes.keys().filter(|key| key.kind == kind && is_gone(&key.name)).cloned().collect();
        for key in gone {
            self.set(&key, None);
        }
    }

    /// What is known of `target`. `asker` is woken when that next changes.
    pub fn ask(&mut self, asker: Key, target: Key) -> Option<Arc<Peer>> {
        let peer = self.nodes.get(&target).and_then(|node| node.peer.clone());
        self.askers.entry(target).or_default().insert(asker);
        peer
    }

    /// The objects that must go before `key`, which itself refers to `refers_to`. It is woken when one does.
    pub fn dependants(&mut self, key: &Key, refers_to: &[Key]) -> Vec<Key> {
        let in_cycle = self.deleting_beyond(refers_to);
        let referrers = self.referrers.get(key).into_iter().flatten();
        let dependants: Vec<_> =
            referrers.filter(|referrer| *referrer != key && !in_cycle.contains(referrer)).cloned().collect();
        if dependants.is_empty() {
            self.held_back.remove(key);
        } else {
            self.hold_back(key);
        }
        dependants
    }

    /// The shortest chain of waiting objects from `target` to `asker`, both included. Empty if there is none.
    ///
    /// Each kind has its own watch, so the link that closes a cycle may be heard of later. `asker` is then woken.
    pub fn way_back(&mut self, target: &Key, asker: &Key) -> Vec<Key> {
        let reached_from = self.waits_from(target);
        let last = reached_from.contains_key(asker).then_some(asker);
        let mut way: Vec<_> = std::iter::successors(last, |key| reached_from[key]).cloned().collect();
        way.reverse();
        if way.is_empty() {
            for key in reached_from.into_keys().cloned().collect::<Vec<_>>() {
                self.searchers.entry(key).or_default().insert(asker.clone());
            }
        }
        way
    }

    /// `start`, and the objects that it may be waiting for at any distance.
    pub fn awaited_by<'g>(&'g self, start: &'g Key) -> Vec<&'g Key> {
        self.waits_from(start).into_keys().collect()
    }

    /// Each object that is reached through waiting ones, with the one before it.
    fn waits_from<'g>(&'g self, start: &'g Key) -> BTreeMap<&'g Key, Option<&'g Key>> {
        let (mut reached_from, mut pending) = (BTreeMap::from([(start, None)]), VecDeque::from([start]));
        while let Some(key) = pending.pop_front() {
            let node = self.nodes.get(key).filter(|node| node.is_waiting && !node.is_deleting);
            for next in node.iter().flat_map(|node| &node.refers_to).take(LONGEST_SEARCH) {
                if reached_from.len() < LONGEST_SEARCH && !reached_from.contains_key(next) {
                    reached_from.insert(next, Some(key));
                    pending.push_back(next);
                }
            }
        }
        reached_from
    }

    pub fn hold_back(&mut self, key: &Key) {
        self.held_back.insert(key.clone());
    }

    /// Wakes everyone whose answer may depend on whether `kind`, or some kind, can be read.
    pub fn reconsider(&mut self, kind: Option<usize>) {
        self.wake_all(|graph| {
            graph.askers.extract_if(.., |target, _| Some(target.kind) == kind).flat_map(|(_, askers)| askers).collect()
        });
        self.wake_all(|graph| std::mem::take(&mut graph.held_back));
    }

    /// Forgets the questions of objects that have gone.
    pub fn retain_askers(&mut self, exists: impl Fn(&Key) -> bool) {
        self.held_back.retain(&exists);
        for questions in [&mut self.askers, &mut self.searchers] {
            questions.retain(|_, askers| {
                askers.retain(&exists);
                !askers.is_empty()
            });
        }
    }

    pub fn take_wakes(&mut self) -> Vec<Wake> {
        std::mem::take(&mut self.wakes)
    }

    /// The deleting objects that can be reached from `start` through deleting objects alone.
    fn deleting_beyond(&self, start: &[Key]) -> BTreeSet<Key> {
        let (mut reached, mut pending) = (BTreeSet::new(), Vec::from_iter(start));
        while let Some(key) = pending.pop() {
            if let Some(node) = self.nodes.get(key).filter(|node| node.is_deleting)
                && reached.insert(key.clone())
            {
                pending.extend(&node.refers_to);
            }
        }
        reached
    }

    fn wake_all(&mut self, take: impl FnOnce(&mut Self) -> BTreeSet<Key>) {
        let keys = take(self);
        self.wakes.extend(keys.into_iter().map(|key| Wake { key, can_wait: false }));
    }
}

#[cfg(test)]
mod tests {
    use tack_engine::Readiness;

    use super::*;

    fn key(name: char) -> Key {
        Key { kind: 0, name: Name::new("default", &name.to_string()) }
    }

    fn keys(names: &str) -> Box<[Key]> {
        names.chars().map(key).collect()
    }

    fn spelled(keys: impl IntoIterator<Item = Key>) -> String {
        let mut names: Vec<_> = keys.into_iter().map(|key| key.name.name().to_owned()).collect();
        names.sort();
        names.concat()
    }

    fn put(graph: &mut Graph, name: char, refers_to: &str, is_deleting: bool) {
        graph.set(&key(name), Some(Node { is_deleting, refers_to: keys(refers_to), ..Node::default() }));
    }

    fn woken(graph: &mut Graph) -> String {
        spelled(graph.take_wakes().into_iter().map(|wake| wake.key))
    }

    #[test]
    fn an_asker_is_woken_only_when_the_answer_changes() {
        let mut graph = Graph::default();
        let node =
            |readiness| Some(Node { peer: Some(Arc::new(Peer { readiness, values: [].into() })), ..Node::default() });
        for (next, expected) in
            [(node(Readiness::Ready), "s"), (node(Readiness::Ready), ""), (node(Readiness::Deleting), "s"), (None, "s")]
        {
            graph.ask(key('s'), key('v'));
            graph.set(&key('v'), next);
            assert_eq!(woken(&mut graph), expected);
        }
    }

    #[test]
    fn a_target_waits_for_each_referrer_deleting_or_not() {
        let mut graph = Graph::default();
        put(&mut graph, 'v', "v", true);
        put(&mut graph, 'a', "v", false);
        put(&mut graph, 'b', "v", true);
        assert_eq!(spelled(graph.dependants(&key('v'), &keys("v"))), "ab");
        put(&mut graph, 'a', "", false);
        graph.set(&key('b'), None);
        assert_eq!(woken(&mut graph), "vv");
        assert_eq!(graph.dependants(&key('v'), &keys("v")), []);
    }

    #[test]
    fn a_cycle_is_ignored_only_once_all_of_it_is_being_deleted() {
        let mut graph = Graph::default();
        put(&mut graph, 'a', "b", true);
        put(&mut graph, 'b', "c", false);
        put(&mut graph, 'c', "a", true);
        put(&mut graph, 'x', "a", true);
        assert_eq!(spelled(graph.dependants(&key('a'), &keys("b"))), "cx");
        put(&mut graph, 'b', "c", true);
        assert_eq!(woken(&mut graph), "a");
        assert_eq!(spelled(graph.dependants(&key('a'), &keys("b"))), "x");
        assert_eq!(graph.dependants(&key('b'), &keys("c")), []);
    }

    #[test]
    fn a_way_back_leads_only_through_objects_that_wait() {
        let mut graph = Graph::default();
        for (name, refers_to, is_waiting) in [('b', "xc", true), ('c', "ba", true), ('d', "a", false), ('e', "d", true)]
        {
            graph.set(&key(name), Some(Node { is_waiting, refers_to: keys(refers_to), ..Node::default() }));
        }
        let way = |target| graph.way_back(&key(target), &key('a')).into_boxed_slice();
        assert_eq!(['b', 'e', 'a'].map(way), ["bca", "", "a"].map(keys));
    }

    #[test]
    fn a_search_is_repeated_when_the_link_that_closes_the_cycle_is_heard_of_late() {
        let mut graph = Graph::default();
        let node = |refers_to, is_waiting| Some(Node { is_waiting, refers_to: keys(refers_to), ..Node::default() });
        graph.set(&key('b'), node("c", true));
        graph.set(&key('c'), node("a", false));
        assert_eq!(graph.way_back(&key('b'), &key('a')), []);
        graph.set(&key('c'), node("a", true));
        assert_eq!(woken(&mut graph), "a");
        assert_eq!(graph.way_back(&key('b'), &key('a')).into_boxed_slice(), keys("bca"));
    }

    #[test]
    fn nothing_is_kept_of_objects_that_have_gone() {
        let mut graph = Graph::default();
        put(&mut graph, 'a', "v", false);
        graph.ask(key('a'), key('v'));
        graph.way_back(&key('v'), &key('a'));
        graph.dependants(&key('v'), &[]);
        graph.remove_where(0, |_| true);
        graph.retain_askers(|_| false);
        assert!(
            graph.nodes.is_empty()
                && graph.referrers.is_empty()
                && graph.askers.is_empty()
                && graph.searchers.is_empty()
                && graph.held_back.is_empty()
        );
    }
}
