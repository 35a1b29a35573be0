//! Keeps a [`Mapping`] current by watching what it is made of.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use tack_api::description::Service;
use tack_api::names::GROUP;
use tack_engine::{Absence, Object};
use tokio::sync::broadcast;
use tokio::time::timeout;
use tracing::warn;

use super::mapping::{ACCOUNT_MAP, Known, ListState, Mapping, Namespace, TEAM_MAP, Texts};
use super::selector::Selector;
use crate::config::Config;
use crate::kubernetes::{ApiServer, Name, RawObject, Resource, Update, Watch};
use crate::observed::Observed;
use crate::tasks::Tasks;

/// How long a reconcile waits for the watch of namespaces, which may lag behind the watch that brought its object.
const LONGEST_LAG: Duration = Duration::from_secs(3);

/// Clones share the mapping.
#[derive(Clone)]
pub struct Directory {
    mapping: Arc<Observed<Mapping>>,
    tasks: Tasks,
    changes: broadcast::Sender<Option<String>>,
}

/// What one update changed.
enum Changed {
    Nothing,
    Item(String),
    Everything,
}

impl Directory {
    pub fn watch(api: &ApiServer, service: &'static Service, config: &'static Config, tasks: &Tasks) -> Self {
        let directory = Self {
            mapping: Observed::new(Mapping::new(service, config)).into(),
            tasks: tasks.clone(),
            changes: broadcast::Sender::new(64),
        };
        let accounts = &config.accounts;
        let keeps_labels = accounts.role_selectors;
        directory.follow(Watch::new(api, Resource::built_in("", "namespaces"), None), true, move |mapping, update| {
            mapping.namespaces.apply(update, &|object| Some(namespace(object, keeps_labels)))
        });
        let map = |name| {
            Watch::new(api, Resource::built_in("", "configmaps"), Some(config.system_namespace.clone())).named(name)
        };
        if accounts.role_maps {
            directory.follow(map(ACCOUNT_MAP), false, |mapping, update| mapping.account_map.apply(update, &entries));
        }
        if accounts.role_maps && accounts.team_level {
            directory.follow(map(TEAM_MAP), false, |mapping, update| mapping.team_map.apply(update, &entries));
        }
        if accounts.role_selectors {
            let selectors = Watch::new(api, Resource::custom(GROUP, "iamroleselectors"), None);
            directory.follow(selectors, false, |mapping, update| mapping.selectors.apply(update, &selector));
        }
        directory
    }

    pub fn read<T>(&self, reader: impl FnOnce(&Mapping) -> T) -> T {
        self.mapping.read(reader)
    }

    /// Takes a namespace to be as given, for a plan that comes before it is applied.
    pub fn assume(&self, assumed: RawObject) {
        self.mapping.change(|mapping| {
            mapping.namespaces.apply(Update::Changed(assumed), &|object| Some(namespace(object, true)));
        });
    }

    /// Each message names the namespace whose objects may now be placed differently, or is `None` for all.
    pub fn changes(&self) -> broadcast::Receiver<Option<String>> {
        self.changes.subscribe()
    }

    /// Returns once every list has either ended or failed.
    pub async fn first_answers(&self) {
        self.mapping.until(Mapping::has_answers).await;
    }

    /// Gives a new namespace a moment to be seen.
    pub async fn catch_up(&self, namespace: &str) {
        let is_seen = |Mapping { namespaces, .. }: &Mapping| {
            namespaces.items.contains_key(namespace) || matches!(namespaces.listing, ListState::Failed(_))
        };
        let _ = timeout(LONGEST_LAG, self.mapping.until(is_seen)).await;
    }

    fn follow(
        &self,
        watch: Watch,
        items_are_namespaces: bool,
        apply: impl Fn(&mut Mapping, Update) -> Changed + Send + 'static,
    ) {
        let directory = self.clone();
        let sink = move |update| {
            let concerned = match directory.mapping.change(|mapping| apply(mapping, update)) {
                Changed::Nothing => return,
                Changed::Item(name) if items_are_namespaces => Some(name),
                Changed::Item(_) | Changed::Everything => None,
            };
            let _ = directory.changes.send(concerned);
        };
        self.tasks.supervise("watches what chooses accounts", watch.run(sink));
    }
}

impl<T: PartialEq> Known<T> {
    /// An object for which `reduce` gives nothing counts as absent.
    fn apply(&mut self, update: Update, reduce: &dyn Fn(Object) -> Option<T>) -> Changed {
        let (name, item) = match update {
            Update::ListBegan => return Changed::Nothing,
            Update::Listed(raw) | Update::Changed(raw) => (raw.metadata.name.clone(), reduce(raw.decode())),
            Update::Deleted(raw) => (raw.metadata.name, None),
            Update::ListEnded(names) => {
                let names: HashSet<_> = names.iter().map(Name::name).collect();
                let held = self.items.len();
                self.items.retain(|name, _| names.contains(name.as_str()));
                let was_complete = std::mem::replace(&mut self.listing, ListState::Complete) == ListState::Complete;
                return if was_complete && held == self.items.len() { Changed::Nothing } else { Changed::Everything };
            }
            // What was known goes on serving while the API server is away.
            Update::Unavailable(Absence::Unreadable(_)) if self.listing == ListState::Complete => {
                return Changed::Nothing;
            }
            Update::Unavailable(absence) => {
                let failure = ListState::Failed(absence);
                return if std::mem::replace(&mut self.listing, failure.clone()) == failure {
                    Changed::Nothing
                } else {
                    Changed::Everything
                };
            }
        };
        if self.items.get(&name) == item.as_ref() {
            return Changed::Nothing;
        }
        match item {
            Some(item) => self.items.insert(name.clone(), item),
            None => self.items.remove(&name),
        };
        if self.listing == ListState::Complete { Changed::Item(name) } else { Changed::Nothing }
    }
}

fn namespace(Object { metadata, .. }: Object, keeps_labels: bool) -> Namespace {
    let annotations = metadata.annotations.into_iter().filter(|(name, _)| name.contains(GROUP)).collect();
    Namespace { annotations, labels: if keeps_labels { metadata.labels } else { Texts::new() } }
}

fn entries(config_map: Object) -> Option<Texts> {
    Some(Texts::deserialize(config_map.spec).unwrap_or_default())
}

fn selector(object: Object) -> Option<Selector> {
    Selector::parse(&object)
        .inspect_err(|problem| warn!(name = object.metadata.name, %problem, "this IAMRoleSelector is ignored"))
        .ok()
}
