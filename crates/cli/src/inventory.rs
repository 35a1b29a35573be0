//! The cluster's objects, listed in pages and then kept current.

use std::collections::BTreeMap;

use tack_runtime::engine::{Absence, Object};
use tack_runtime::kubernetes::{Name, Update, Watch};
use tokio::sync::mpsc;

use crate::catalog::Served;
use crate::cluster::Cluster;
use crate::graph::Entry;
use crate::output::some_of;
use crate::{Error, Result};

/// One failed list is tried again: the API server turns requests away while a new CRD's storage starts.
const TOLERATED_FAILURES: u32 = 1;

pub struct Inventory {
    collections: Vec<Collection>,
    updates: mpsc::UnboundedReceiver<(usize, Update)>,
}

/// One kind in one namespace, or in all.
struct Collection {
    served: Served,
    objects: BTreeMap<Name, Object>,
    answered: bool,
    absence: Option<Absence>,
    failures: u32,
}

impl Inventory {
    /// Returns once every list has ended. A scope is a namespace, or `None` for all.
    pub async fn load(
        cluster: &Cluster,
        kinds: &[Served],
        scopes: &[Option<String>],
        labels: Option<&str>,
    ) -> Result<Self> {
        let (sender, updates) = mpsc::unbounded_channel();
        let mut collections = Vec::new();
        for (&served, scope) in kinds.iter().flat_map(|kind| scopes.iter().map(move |scope| (kind, scope))) {
            let (sender, index) = (sender.clone(), collections.len());
            let watch = Watch::new(&cluster.api, served.resource(), scope.clone()).labelled(labels.map(String::from));
            tokio::spawn(watch.run(move |update| drop(sender.send((index, update)))));
            collections.push(Collection {
                served,
                objects: BTreeMap::new(),
                answered: false,
                absence: None,
                failures: 0,
            });
        }
        let mut inventory = Self { collections, updates };
        while !inventory.collections.iter().all(|collection| collection.answered) {
            inventory.change().await;
        }
        inventory.outage().map_or(Ok(inventory), |outage| Err(Error::Cluster(outage)))
    }

    /// Waits for news, and takes in all that there is. Cancelling it loses none.
    pub async fn change(&mut self) {
        match self.updates.recv().await {
            Some(first) => self.apply(first),
            None => std::future::pending().await,
        }
        self.catch_up();
    }

    pub fn catch_up(&mut self) {
        while let Ok(next) = self.updates.try_recv() {
            self.apply(next);
        }
    }

    fn apply(&mut self, (index, update): (usize, Update)) {
        let Some(collection) = self.collections.get_mut(index) else { return };
        match update {
            Update::ListBegan => {}
            Update::Listed(raw) | Update::Changed(raw) => {
                drop(collection.objects.insert(Name::of(&raw.metadata), raw.decode()))
            }
            Update::Deleted(raw) => drop(collection.objects.remove(&Name::of(&raw.metadata))),
            Update::ListEnded(names) => {
                collection.objects.retain(|name, _| names.contains(name));
                (collection.answered, collection.absence, collection.failures) = (true, None, 0);
            }
            Update::Unavailable(Absence::Unreadable(_)) if collection.failures < TOLERATED_FAILURES => {
                collection.failures += 1
            }
            Update::Unavailable(absence) => (collection.answered, collection.absence) = (true, Some(absence)),
        }
    }

    /// Why what is held may be out of date.
    pub fn outage(&self) -> Option<String> {
        self.collections.iter().find_map(|collection| match &collection.absence {
            Some(Absence::Unreadable(cause)) => Some(format!("cannot list objects: {cause}")),
            _ => None,
        })
    }

    /// Says which of `kinds` the user may not list.
    pub fn denial(&self, kinds: &[Served]) -> Option<String> {
        let denied =
            self.collections.iter().filter(|it| it.absence == Some(Absence::Forbidden) && kinds.contains(&it.served));
        let mut names: Vec<_> = denied.map(|collection| collection.served.resource().to_string()).collect();
        names.dedup();
        (!names.is_empty()).then(|| format!("you are forbidden to list {}", some_of(&names)))
    }

    /// In the order of their keys.
    pub fn entries(&self) -> Vec<Entry> {
        let mut entries = Vec::new();
        for collection in &self.collections {
            entries.extend(collection.objects.values().map(|object| Entry::new(collection.served, object.clone())));
        }
        entries.sort_by(|left, right| left.key.cmp(&right.key));
        entries
    }
}
