//! The objects of one kind, compressed, with what the scheduler needs to know of each without unpacking it.

use std::collections::BTreeMap;
use std::sync::Arc;

use tack_engine::{Memory, Metadata, Object, Readiness, Session, Settled, recorded_resource};

use super::packing::{Packed, Packer};
use crate::digest;
use crate::kubernetes::{Name, RawObject};
use crate::schedule::{Lane, Priority};

pub struct Entry {
    packed: Packed,
    version: Option<u64>,
    /// It came in the reply to a request since the last list began, so it is at least as new as that list.
    pub is_ahead_of_list: bool,
    pub uid: u64,
    pub revision: u64,
    /// A digest of its [`recorded_resource`].
    pub resource: u64,
    pub status: StatusSummary,
    pub assignment: Assignment,
    pub memory: Option<Box<Memory>>,
    /// Present while a drift check may stand in for a reconcile.
    pub settled: Option<(Arc<Session>, Arc<Settled>)>,
    /// It was Ready when this term began, and a bulk listing may spare it a reconcile.
    pub awaits_listing: bool,
    /// A digest of the last preview that was logged.
    pub previewed: u64,
}

/// Where the mapping last placed an object.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Assignment {
    pub lane: Lane,
    /// Of everything that the mapping says about it.
    pub digest: u64,
}

/// What an object's status says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StatusSummary {
    Ready,
    NotReady,
    Terminal,
    Deleting,
}

/// How an object differs from what was cached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CacheUpdate {
    New,
    /// In what its owner asks for.
    Edited,
    /// In its status or finalizers.
    Touched,
}

#[derive(Default)]
pub struct Cache {
    pub entries: BTreeMap<Name, Entry>,
    packer: Packer,
    kind: &'static str,
}

impl Cache {
    pub fn of(kind: &'static str) -> Self {
        Self { kind, ..Self::default() }
    }

    /// Whether this version or a later one is cached, as the watch's echo of our own write is.
    pub fn has_seen(&self, name: &Name, metadata: &Metadata) -> bool {
        let cached =
            self.entries.get(name).filter(|entry| entry.uid == digest(&metadata.uid)).and_then(|entry| entry.version);
        cached.zip(version(metadata)).is_some_and(|(cached, offered)| offered <= cached)
    }

    pub fn begin_list(&mut self, scope: Option<&str>) {
        let in_scope = self.entries.iter_mut().filter(|(name, _)| name.is_in(scope));
        in_scope.for_each(|(_, entry)| entry.is_ahead_of_list = false);
    }

    /// Whether a listed version would undo what a reconcile has learnt since. Any other counts, however low, because
    /// etcd may have been restored.
    pub fn has_overtaken(&self, name: &Name, listed: &Metadata) -> bool {
        self.entries.get(name).is_some_and(|entry| entry.is_ahead_of_list) && self.has_seen(name, listed)
    }

    pub fn put_reply(&mut self, name: &Name, json: &[u8], object: &Object) {
        self.put(name, json, object);
        self.entries.get_mut(name).into_iter().for_each(|entry| entry.is_ahead_of_list = true);
    }

    /// Whether exactly this is cached.
    pub fn holds(&self, name: &Name, json: &[u8]) -> bool {
        self.json(name).is_some_and(|cached| cached == json)
    }

    pub fn get(&self, name: &Name) -> Option<RawObject> {
        serde_json::from_slice(&self.json(name)?).ok()
    }

    fn json(&self, name: &Name) -> Option<Vec<u8>> {
        self.packer.unpack(&self.entries.get(name)?.packed)
    }

    /// Stores `object`, of which `json` is the text. What a reconcile left behind survives, unless the UID is new.
    pub fn put(&mut self, name: &Name, json: &[u8], object: &Object) -> CacheUpdate {
        let metadata = &object.metadata;
        let (version, uid, revision, status) =
            (version(metadata), digest(&metadata.uid), revision(metadata), StatusSummary::of(object));
        // Most objects are ready most of the time.
        if status == StatusSummary::Ready {
            self.packer.offer_sample(json);
        }
        let (packed, resource) = (self.packer.pack(json), digest(recorded_resource(self.kind, object).as_deref()));
        if let Some(entry) = self.entries.get_mut(name).filter(|entry| entry.uid == uid) {
            let change = if entry.revision == revision { CacheUpdate::Touched } else { CacheUpdate::Edited };
            (entry.packed, entry.version, entry.revision, entry.status) = (packed, version, revision, status);
            entry.resource = resource;
            return change;
        }
        let entry = Entry {
            packed,
            version,
            is_ahead_of_list: false,
            uid,
            revision,
            resource,
            status,
            assignment: Assignment::default(),
            memory: None,
            settled: None,
            awaits_listing: false,
            previewed: 0,
        };
        self.entries.insert(name.clone(), entry);
        CacheUpdate::New
    }
}

/// A digest of what an object's owner controls.
pub fn revision(metadata: &Metadata) -> u64 {
    digest((metadata.generation, metadata.deletion_timestamp.is_some(), &metadata.labels, &metadata.annotations))
}

fn version(metadata: &Metadata) -> Option<u64> {
    metadata.resource_version.parse().ok()
}

impl StatusSummary {
    pub const LABELS: [(Self, &str); 4] = [
        (Self::Ready, "ready"),
        (Self::NotReady, "not_ready"),
        (Self::Terminal, "terminal"),
        (Self::Deleting, "deleting"),
    ];

    fn of(object: &Object) -> Self {
        match Readiness::of(object) {
            Readiness::Ready => Self::Ready,
            Readiness::NotReady(_) => Self::NotReady,
            Readiness::Terminal(_) => Self::Terminal,
            Readiness::Deleting => Self::Deleting,
        }
    }

    /// For a reconcile that no edit asked for.
    pub fn priority(self) -> Priority {
        if self == Self::Ready { Priority::Background } else { Priority::Unsettled }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn object(uid: &str, version: &str, generation: i64) -> Object {
        let metadata =
            Metadata { uid: uid.into(), resource_version: version.into(), generation, ..Metadata::default() };
        Object { metadata, ..Object::default() }
    }

    #[test]
    fn versions_are_compared_as_numbers_and_only_within_one_uid() {
        let (mut cache, name) = (Cache::default(), Name::new("default", "a"));
        cache.put(&name, b"{}", &object("u", "10", 1));
        let seen = [("u", "9"), ("u", "10"), ("u", "11"), ("other", "9"), ("u", "opaque")];
        assert_eq!(
            seen.map(|(uid, version)| cache.has_seen(&name, &object(uid, version, 1).metadata)),
            [true, true, false, false, false]
        );
    }

    #[test]
    fn a_list_gives_way_only_to_a_reply_that_came_after_it_began() {
        let (mut cache, name, listed) = (Cache::default(), Name::new("default", "a"), object("u", "9", 1).metadata);
        cache.put_reply(&name, b"{}", &object("u", "10", 1));
        assert!(cache.has_overtaken(&name, &listed));
        cache.begin_list(None);
        assert!(!cache.has_overtaken(&name, &listed));
    }

    #[test]
    fn an_object_is_still_recognised_after_the_first_one_turns_ready_and_goes() {
        let mut cache = Cache::default();
        let synced = json!({"observedGeneration": 1, "conditions": [{"type": "ACK.ResourceSynced", "status": "True"}]});
        let stored = [("early", json!({})), ("sample", synced.clone()), ("late", synced)].map(|(name, status)| {
            let sent = json!({"metadata": {"name": name, "generation": 1}, "spec": {"name": name}, "status": status});
            let raw: RawObject = serde_json::from_str(&sent.to_string()).unwrap();
            let (name, json) = (Name::of(&raw.metadata), raw.to_json());
            cache.put(&name, &json, &raw.decode());
            (name, json)
        });
        let [early, sample, late] = &stored;
        assert_eq!(cache.entries.remove(&sample.0).unwrap().status, StatusSummary::Ready);
        for (name, json) in [early, late] {
            assert!(cache.holds(name, json) && !cache.holds(name, &sample.1));
            assert_eq!(cache.get(name).unwrap().decode().spec["name"], name.name());
        }
    }

    #[test]
    fn an_edit_is_told_from_a_status_write_and_from_a_namesake() {
        let (mut cache, name) = (Cache::default(), Name::new("default", "a"));
        let history = [object("u", "1", 1), object("u", "2", 1), object("u", "3", 2), object("other", "4", 2)];
        let changes = history.map(|object| cache.put(&name, b"{}", &object));
        assert_eq!(changes, [CacheUpdate::New, CacheUpdate::Touched, CacheUpdate::Edited, CacheUpdate::New]);
    }
}
