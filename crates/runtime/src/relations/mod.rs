//! References, variables and dependants, across services and shards.
//!
//! The graph is fed by the workers' own watches where those see everything in their scope. Any other kind or scope is
//! *mirrored*: watched from its first need on, and held only as graph nodes.

mod catalog;
mod graph;
mod markers;
mod secrets;
mod variables;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

pub use graph::{Key, Wake};
use parking_lot::Mutex;
use tack_api::common::DeclaredReference;
use tack_api::description::{Kind, Path, Service, TargetKind};
use tack_api::names::condition;
use tack_engine::{Absence, Object, ObjectKey, Peer, Unanswered, referenced_by};
use tokio::sync::mpsc;
use tokio::time::timeout;

use self::catalog::Catalog;
use self::graph::{Graph, Node};
use crate::config::Config;
use crate::kubernetes::names::is_dns_label;
use crate::kubernetes::{ApiServer, Name, Resource, Update, Watch};
use crate::observed::Observed;
use crate::tasks::Tasks;

/// How long a reconcile waits for a first list, before it reports that and gives up its slot.
const PATIENCE: Duration = Duration::from_secs(10);

/// How a collection's listing went. `None` until the first has ended.
type Health = Arc<Observed<Option<Result<(), Absence>>>>;

pub struct Relations {
    api: ApiServer,
    service: &'static Service,
    config: &'static Config,
    graph: Mutex<Graph>,
    catalog: Mutex<Catalog>,
    catalog_health: Health,
    sources: Mutex<HashMap<(Resource, Option<String>), Health>>,
    secrets: Mutex<secrets::Followed>,
    variables: Mutex<variables::Sources>,
    markers: Mutex<markers::Markers>,
    wake: mpsc::UnboundedSender<Wake>,
    tasks: Tasks,
}

/// What the graph keeps of one kind's objects.
pub struct Shape {
    kind: usize,
    is_foreign: bool,
    /// The values that this service's references take from the kind.
    values: Vec<Path>,
    references: Vec<DeclaredReference>,
}

impl Relations {
    /// In keys and wakes, this service's kinds are numbered as in its description.
    pub fn start(
        api: ApiServer,
        service: &'static Service,
        config: &'static Config,
        wake: mpsc::UnboundedSender<Wake>,
        tasks: Tasks,
    ) -> Arc<Self> {
        let mut graph = Graph::default();
        for kind in &service.kinds {
            graph.kind(&service.group, &kind.kind);
        }
        let fed_kinds = service.kinds.iter().filter(|kind| config.shard.serves(kind) && config.shard.labels.is_none());
        let scopes = |kind: &'static Kind| {
            config.shard.scopes().into_iter().map(|scope| (Resource::custom(&service.group, &kind.plural), scope))
        };
        let sources = Mutex::new(fed_kinds.flat_map(scopes).map(|source| (source, Health::default())).collect());
        let (catalog, catalog_health, secrets, variables, markers) = Default::default();
        let relations = Arc::new(Self {
            api,
            service,
            config,
            graph: graph.into(),
            catalog,
            catalog_health,
            sources,
            secrets,
            variables,
            markers,
            wake,
            tasks,
        });
        let this = relations.clone();
        let crds = Watch::new(&relations.api, Resource::crds(), None).metadata_only().run(move |update| {
            let is_first_list = this.catalog_health.read(Option::is_none);
            this.note_health(&this.catalog_health, None, &update);
            let changed = this.catalog.lock().apply(update, &service.group);
            if let Some(resource) = changed.filter(|_| !is_first_list) {
                this.api.relist(resource);
            }
        });
        relations.tasks.supervise("watches CRDs", crds);
        relations
    }

    /// The shape in which a worker must report its objects, if the graph wants them from it.
    pub fn shape_for_worker(&self, kind: &Kind) -> Option<Shape> {
        let shape = self.shape(&Resource::custom(&self.service.group, &kind.plural), &kind.kind);
        self.config.shard.labels.is_none().then_some(shape)
    }

    /// Records an object as it now is, or that it has gone.
    pub fn record(&self, shape: &Shape, name: &Name, object: Option<&Object>) {
        let key = Key { kind: shape.kind, name: name.clone() };
        self.note_source(&key, object);
        self.with_graph(|graph| {
            let node = object.map(|object| Node {
                peer: (!shape.values.is_empty()).then(|| Arc::new(Peer::of(object, &shape.values))),
                is_deleting: object.is_deleting(),
                is_waiting: references_resolved(object).is_some_and(|status| status != "True"),
                refers_to: self.targets_of(object, shape).iter().map(|target| graph.key(target)).collect(),
            });
            graph.set(&key, node);
        });
    }

    /// Takes note of how a worker's listing went.
    pub fn note_listing(&self, shape: &Shape, resource: &Resource, scope: &Option<String>, update: &Update) {
        if let Some(health) = self.sources.lock().get(&(resource.clone(), scope.clone())) {
            self.note_health(health, Some(shape.kind), update);
        }
    }

    /// See [`Cluster::target`](tack_engine::Cluster::target).
    pub async fn target(
        self: &Arc<Self>,
        asker: Key,
        kind: &TargetKind,
        namespace: &str,
        name: &str,
    ) -> Result<Arc<Peer>, Absence> {
        if !is_dns_label(namespace) {
            return Err(Absence::NotFound);
        }
        let health = self.source(Resource::custom(&kind.group, &kind.plural), self.config.shard.scope_of(namespace));
        first_listing(&health).await;
        let peer = self.with_graph(|graph| {
            let target = Key { kind: graph.kind(&kind.group, &kind.kind), name: Name::new(namespace, name) };
            graph.ask(asker, target)
        });
        outcome(&health)?;
        peer.ok_or(Absence::NotFound)
    }

    /// See [`Cluster::cycle`](tack_engine::Cluster::cycle).
    pub fn cycle(&self, asker: &Key, target: &ObjectKey) -> Vec<ObjectKey> {
        let mut graph = self.graph.lock();
        let target = graph.key(target);
        graph.way_back(&target, asker).iter().map(|member| graph.spell(member)).collect()
    }

    /// See [`Cluster::dependants`](tack_engine::Cluster::dependants).
    pub async fn dependants(
        self: &Arc<Self>,
        key: Key,
        kind: &Kind,
        object: &Object,
    ) -> Result<Vec<ObjectKey>, Unanswered> {
        let guides = [(Resource::crds(), self.catalog_health.clone()), (markers::leases(), self.watch_markers())];
        futures::future::join_all(guides.iter().map(|(_, health)| first_listing(health))).await;
        // These are judged before the kinds that they lead to are chosen, since a list may end at any later moment.
        self.check_listings(&key, &guides)?;
        let sources = self.referring_sources(kind, &object.metadata.namespace);
        futures::future::join_all(sources.iter().map(|(_, health)| first_listing(health))).await;
        self.check_listings(&key, &sources)?;
        let targets = referenced_by(object, &kind.declared_references());
        let mut dependants: Vec<_> = self.with_graph(|graph| {
            let refers_to: Vec<_> = targets.iter().map(|target| graph.key(target)).collect();
            graph.dependants(&key, &refers_to).iter().map(|dependant| graph.spell(dependant)).collect()
        });
        dependants.sort();
        if !dependants.is_empty() {
            self.mirror_ways_back(kind, &targets);
        }
        Ok(dependants)
    }

    /// Holds back the deletion of `key` while a collection is not known.
    fn check_listings(&self, key: &Key, collections: &[(Resource, Health)]) -> Result<(), Unanswered> {
        for (resource, health) in collections {
            // A missing kind has no objects, and a forbidden one has been warned of.
            if let Err(absence @ Absence::Unreadable(_)) = outcome(health) {
                self.graph.lock().hold_back(key);
                return Err(Unanswered(format!("{resource} {absence}")));
            }
        }
        Ok(())
    }

    pub fn forget_gone_askers(&self, exists: impl Fn(&Key) -> bool) {
        self.variables.lock().retain_askers(&exists);
        self.secrets.lock().retain_askers(&exists);
        self.graph.lock().retain_askers(exists);
    }

    /// Every collection that may hold a referrer of an object of `kind` in `namespace`.
    fn referring_sources(self: &Arc<Self>, kind: &Kind, namespace: &str) -> Vec<(Resource, Health)> {
        let Service { group, kinds, .. } = self.service;
        let refers =
            |other: &&Kind| other.declared_references().iter().any(|it| it.group == *group && it.kind == kind.kind);
        let mut resources = self.catalog.lock().referring_to(group, &kind.kind);
        resources.extend(kinds.iter().filter(refers).map(|other| Resource::custom(group, &other.plural)));
        resources.extend(self.marked_users(&kind.kind));
        let Config { shard, settings, .. } = self.config;
        let scopes = if settings.cross_namespace { shard.scopes() } else { vec![shard.scope_of(namespace)] };
        let pairs = resources.iter().flat_map(|resource| scopes.iter().map(move |scope| (resource, scope)));
        pairs.map(|(resource, scope)| (resource.clone(), self.source(resource.clone(), scope.clone()))).collect()
    }

    /// A cycle may lead through a target that no reconcile has asked for since the process started.
    fn mirror_ways_back(self: &Arc<Self>, kind: &Kind, targets: &[ObjectKey]) {
        for TargetKind { group, kind, plural } in kind.references.iter().map(|reference| &reference.target) {
            let namespaces = targets
                .iter()
                .filter(|target| target.group == *group && target.kind == *kind)
                .map(|target| &target.namespace);
            for namespace in namespaces
                .filter(|namespace| self.config.shard.scopes().contains(&self.config.shard.scope_of(namespace)))
            {
                self.source(Resource::custom(group, plural), self.config.shard.scope_of(namespace));
            }
        }
    }

    /// The health of a collection, which is mirrored from now on if nothing feeds it yet.
    fn source(self: &Arc<Self>, resource: Resource, scope: Option<String>) -> Health {
        let mut sources = self.sources.lock();
        let start = |(resource, scope): &(Resource, Option<String>)| {
            let health = Health::default();
            self.tasks
                .supervise("mirrors a kind", self.clone().mirror(resource.clone(), scope.clone(), health.clone()));
            health
        };
        sources.entry((resource, scope)).or_insert_with_key(start).clone()
    }

    async fn mirror(self: Arc<Self>, resource: Resource, scope: Option<String>, health: Health) {
        first_listing(&self.catalog_health).await;
        let mut targets =
            self.service.kinds.iter().flat_map(|kind| &kind.references).map(|reference| &reference.target);
        let target = targets.find(|target| target.group == resource.group && target.plural == resource.plural);
        let mut shape = target.map(|target| self.shape(&resource, &target.kind));
        let watch = Watch::new(&self.api, resource.clone(), scope.clone());
        watch
            .run(move |update| {
                if let Update::Listed(raw) | Update::Changed(raw) = &update {
                    // A CRD's metadata does not name its kind, so for a mere referrer that is learnt from an object.
                    let shape = shape.get_or_insert_with(|| self.shape(&resource, &raw.kind));
                    // A change to the CRD's references is followed by a list.
                    if shape.is_foreign && matches!(update, Update::Listed(_)) {
                        shape.references = self.catalog.lock().references(&resource).to_vec();
                    }
                }
                self.note_health(&health, shape.as_ref().map(|shape| shape.kind), &update);
                if let Some(shape) = &shape {
                    self.reflect(shape, scope.as_deref(), update);
                }
            })
            .await;
    }

    fn reflect(&self, shape: &Shape, scope: Option<&str>, update: Update) {
        let remaining = match update {
            Update::Listed(raw) | Update::Changed(raw) => {
                return self.record(shape, &Name::of(&raw.metadata), Some(&raw.within_limits().decode()));
            }
            Update::Deleted(raw) => return self.record(shape, &Name::of(&raw.metadata), None),
            Update::ListBegan | Update::Unavailable(Absence::Unreadable(_)) => return,
            Update::Unavailable(_) => HashSet::new(),
            Update::ListEnded(names) => names,
        };
        let is_gone = |name: &Name| name.is_in(scope) && !remaining.contains(name);
        self.note_gone_sources(shape.kind, is_gone);
        self.with_graph(|graph| graph.remove_where(shape.kind, is_gone));
    }

    fn shape(&self, resource: &Resource, kind: &str) -> Shape {
        let references = self.service.kinds.iter().flat_map(|kind| &kind.references);
        let to_this =
            references.filter(|reference| reference.target.group == resource.group && reference.target.kind == kind);
        let mut values: Vec<_> = to_this.map(|reference| reference.value.clone()).collect();
        values.sort();
        values.dedup();
        let own = self.service.kinds.iter().find(|own| resource.group == self.service.group && own.kind == kind);
        let references =
            own.map_or_else(|| self.catalog.lock().references(resource).to_vec(), Kind::declared_references);
        Shape { kind: self.graph.lock().kind(&resource.group, kind), is_foreign: own.is_none(), values, references }
    }

    /// A refused reference to another namespace holds nothing back, or any tenant could block another's deletions.
    /// Whether another service refuses it shows only in the referrer's status.
    fn targets_of(&self, object: &Object, shape: &Shape) -> Vec<ObjectKey> {
        let is_refused = || references_resolved(object).is_some_and(|status| status == "False");
        let may_cross = || self.config.settings.cross_namespace || (shape.is_foreign && !is_refused());
        let mut targets = referenced_by(object, &shape.references);
        targets.retain(|target| target.namespace == object.metadata.namespace || may_cross());
        targets
    }

    fn note_health(&self, health: &Health, kind: Option<usize>, update: &Update) {
        let now = match update {
            Update::ListEnded(_) => Ok(()),
            // What was known goes on serving while the API server is away.
            Update::Unavailable(Absence::Unreadable(_)) if health.read(|last| *last == Some(Ok(()))) => return,
            Update::Unavailable(absence) => Err(absence.clone()),
            _ => return,
        };
        if health.change(|last| last.replace(now.clone())) != Some(now) {
            self.with_graph(|graph| graph.reconsider(kind));
        }
    }

    fn with_graph<T>(&self, change: impl FnOnce(&mut Graph) -> T) -> T {
        let mut graph = self.graph.lock();
        let result = change(&mut graph);
        for wake in graph.take_wakes() {
            let _ = self.wake.send(wake);
        }
        result
    }
}

/// The status of the object's `ACK.ReferencesResolved`.
fn references_resolved(object: &Object) -> Option<&str> {
    let mut conditions = object.status["conditions"].as_array()?.iter();
    conditions.find(|found| found["type"] == condition::REFERENCES_RESOLVED)?["status"].as_str()
}

async fn first_listing(health: &Health) {
    let _ = timeout(PATIENCE, health.until(Option::is_some)).await;
}

fn outcome(health: &Health) -> Result<(), Absence> {
    health.read(Clone::clone).unwrap_or_else(|| Err(Absence::Unreadable("it is still being listed".into())))
}
