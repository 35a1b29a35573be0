//! One worker for each kind: it caches the kind's objects, and decides when each gets a reconcile.

mod cache;
mod cluster;
mod drift_check;
mod fleet;
mod orphans;
mod packing;
mod reconcile;
mod restart;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

pub use fleet::Workers;
use parking_lot::Mutex;
use tack_api::description::{Kind, Service};
use tack_engine::{Absence, Hooks, Object, Reconciler, Settings};
use tokio::sync::Notify;
use tokio::time::Instant;

use self::cache::{Assignment, Cache, CacheUpdate, Entry};
use crate::config::Config;
use crate::digest;
use crate::export::Exports;
use crate::kubernetes::{ApiServer, Events, Name, RawObject, Resource, Update, Watch};
use crate::observed::Observed;
use crate::placement::{Choice, Placer, Role};
use crate::relations::{Relations, Shape};
use crate::schedule::{Priority, Scheduler, Trigger};
use crate::tasks::Tasks;

/// How many objects are unpacked before other tasks get a turn.
const BATCH: usize = 200;

/// What all workers of a term have in common.
pub struct Shared {
    pub service: &'static Service,
    pub config: &'static Config,
    pub settings: Settings,
    pub hooks: Hooks,
    pub api: ApiServer,
    pub events: Events,
    pub placer: Placer,
    pub relations: Arc<Relations>,
    pub exports: Arc<Exports>,
    pub tasks: Tasks,
}

struct Worker {
    shared: Arc<Shared>,
    /// The kind's place in the service's description.
    number: usize,
    kind: &'static Kind,
    resource: Resource,
    shape: Option<Shape>,
    cache: Mutex<Cache>,
    /// The scopes whose first list has neither ended nor been refused.
    unlisted: Observed<HashSet<Option<String>>>,
    /// Those of them whose list has not even failed.
    unanswered: Observed<HashSet<Option<String>>>,
    /// How many orphans are being cleaned up.
    orphans: Observed<usize>,
    /// Some object has come to await a listing.
    listing_due: Notify,
    /// The resources that running reconciles have reserved.
    reserved: Mutex<HashMap<String, Name>>,
    scheduler: Scheduler,
}

impl Worker {
    fn start(shared: &Arc<Shared>, number: usize, kind: &'static Kind, is_active: bool) -> Arc<Self> {
        let scopes = || Observed::new(shared.config.shard.scopes().into_iter().collect());
        let worker = Arc::new(Self {
            shared: shared.clone(),
            number,
            kind,
            resource: Resource::custom(&shared.service.group, &kind.plural),
            shape: shared.relations.shape_for_worker(kind),
            cache: Mutex::new(Cache::of(&kind.kind)),
            unlisted: scopes(),
            unanswered: scopes(),
            orphans: Observed::default(),
            listing_due: Notify::new(),
            reserved: Mutex::default(),
            scheduler: Scheduler::new(shared.config.concurrency(kind), is_active),
        });
        for scope in shared.config.shard.scopes() {
            let watch = Watch::new(&shared.api, worker.resource.clone(), scope.clone())
                .labelled(shared.config.shard.labels.clone());
            let worker = worker.clone();
            shared.tasks.supervise("watches a kind", watch.run(move |update| worker.apply(&scope, update)));
        }
        shared.tasks.supervise("starts reconciles", worker.clone().dispatch());
        shared.tasks.supervise("checks for drift", worker.clone().resync());
        shared.tasks.supervise("lists after a restart", worker.clone().list_when_due());
        worker
    }

    fn reconciler(&self) -> Reconciler<'_> {
        let Shared { service, hooks, settings, .. } = &*self.shared;
        Reconciler { service, kind: self.kind, hooks, settings }
    }

    fn apply(self: &Arc<Self>, scope: &Option<String>, update: Update) {
        if let (Some(shape), Update::ListEnded(_) | Update::Unavailable(_)) = (&self.shape, &update) {
            self.shared.relations.note_listing(shape, &self.resource, scope, &update);
        }
        if matches!(update, Update::ListEnded(_) | Update::Unavailable(Absence::NoCrd | Absence::Forbidden)) {
            self.unlisted.change(|scopes| scopes.remove(scope));
        }
        if matches!(update, Update::ListEnded(_) | Update::Unavailable(_)) {
            self.unanswered.change(|scopes| scopes.remove(scope));
        }
        match update {
            Update::ListBegan => self.cache.lock().begin_list(scope.as_deref()),
            Update::Listed(raw) if self.cache.lock().has_overtaken(&Name::of(&raw.metadata), &raw.metadata) => {}
            Update::Listed(raw) => self.observe(raw),
            Update::Changed(raw) if self.cache.lock().has_seen(&Name::of(&raw.metadata), &raw.metadata) => {}
            Update::Changed(raw) => self.observe(raw),
            Update::Deleted(raw) => self.remove(&Name::of(&raw.metadata)),
            Update::ListEnded(names) => self.keep_only(scope.as_deref(), &names),
            Update::Unavailable(Absence::NoCrd) => self.keep_only(scope.as_deref(), &HashSet::new()),
            Update::Unavailable(_) => {}
        }
    }

    /// Takes in a version that came from a list or a watch.
    fn observe(&self, raw: RawObject) {
        let raw = raw.within_limits();
        let (name, json) = (Name::of(&raw.metadata), raw.to_json());
        if self.cache.lock().holds(&name, &json) {
            return;
        }
        let object = raw.decode();
        let change = self.cache.lock().put(&name, &json, &object);
        self.announce(&name, Some(&object));
        // This may be the echo of a write whose reply is still on its way. The reconcile checks for edits as it ends.
        if change != CacheUpdate::New && self.scheduler.inspect(|queue| queue.is_running(&name)) {
            return;
        }
        let assignment = self.assignment(&object);
        self.with_entry(&name, |entry| entry.assignment = assignment);
        match change {
            CacheUpdate::New if !self.unlisted.read(HashSet::is_empty) => self.take_up(&name),
            CacheUpdate::New => self.wake(&name, None, Trigger::Change),
            CacheUpdate::Edited => self.wake(&name, Some(Priority::Live), Trigger::Change),
            CacheUpdate::Touched => self.wake(&name, None, Trigger::Wake),
        }
    }

    /// Takes in the reply to a reconcile's own request, which wakes nobody here.
    fn absorb(&self, name: &Name, reply: RawObject) -> Object {
        let (reply, mut cache) = (reply.within_limits(), self.cache.lock());
        // The watch may already have reported this version, or the object gone.
        let is_cached = cache.entries.get(name).is_some_and(|entry| entry.uid == digest(&reply.metadata.uid));
        let json = (is_cached && !cache.has_seen(name, &reply.metadata)).then(|| reply.to_json());
        let object = reply.decode();
        if let Some(json) = json {
            cache.put_reply(name, &json, &object);
            drop(cache);
            self.announce(name, Some(&object));
        }
        object
    }

    fn remove(self: &Arc<Self>, name: &Name) {
        self.notice_orphan(name);
        self.cache.lock().entries.remove(name);
        self.scheduler.update(|queue| queue.forget(name));
        self.announce(name, None);
    }

    fn keep_only(self: &Arc<Self>, scope: Option<&str>, names: &HashSet<Name>) {
        for gone in self.names(|name, _| name.is_in(scope) && !names.contains(name)) {
            self.remove(&gone);
        }
    }

    fn announce(&self, name: &Name, object: Option<&Object>) {
        if let Some(shape) = &self.shape {
            self.shared.relations.record(shape, name, object);
        }
        self.shared.exports.source_changed(&self.kind.kind, name);
    }

    /// Without a priority, the object's status gives one.
    fn wake(&self, name: &Name, priority: Option<Priority>, trigger: Trigger) {
        if let Some((lane, status)) = self.with_entry(name, |entry| (entry.assignment.lane, entry.status)) {
            self.scheduler.update(|queue| queue.wake(name, lane, priority.unwrap_or(status.priority()), trigger));
        }
    }

    fn wake_after(&self, name: &Name, delay: Duration) {
        if let Some((lane, at)) =
            self.with_entry(name, |entry| entry.assignment.lane).zip(Instant::now().checked_add(delay))
        {
            self.scheduler.update(|queue| queue.wake_at(name, lane, at));
        }
    }

    /// Wakes the objects, of one namespace or of all, about which the mapping now says something else.
    async fn reassign(&self, namespace: Option<&str>) {
        for batch in self.names(|name, _| name.is_in(namespace)).chunks(BATCH) {
            for name in batch {
                let Some(raw) = self.unpack(name) else { continue };
                let assignment = self.assignment(&raw.decode_without_spec());
                if self.with_entry(name, |entry| std::mem::replace(&mut entry.assignment, assignment))
                    != Some(assignment)
                {
                    self.wake(name, None, Trigger::Wake);
                }
            }
            tokio::task::yield_now().await;
        }
    }

    fn assignment(&self, Object { metadata, status, .. }: &Object) -> Assignment {
        let status_account = status["ackResourceMetadata"]["ownerAccountID"].as_str();
        let (choice, policy) = self.shared.placer.directory.read(|mapping| {
            (mapping.choose(&self.kind.kind, metadata, status_account), mapping.deletion_policy(&metadata.namespace))
        });
        match choice {
            Ok(Choice { role, region, endpoint }) => {
                let selected = match role {
                    Role::Selected(selected) | Role::OfAccount { mapped: Ok(selected), .. } => Some(selected),
                    Role::Own | Role::OfAccount { .. } => None,
                };
                let account = selected.as_ref().map(|(role, _)| &role.account);
                Assignment { lane: digest((account, &region)), digest: digest((&selected, &region, endpoint, policy)) }
            }
            Err(unplaced) => Assignment { lane: 0, digest: digest((format!("{unplaced:?}"), policy)) },
        }
    }

    fn with_entry<T>(&self, name: &Name, action: impl FnOnce(&mut Entry) -> T) -> Option<T> {
        self.cache.lock().entries.get_mut(name).map(action)
    }

    fn unpack(&self, name: &Name) -> Option<RawObject> {
        self.cache.lock().get(name)
    }

    fn names(&self, wanted: impl Fn(&Name, &Entry) -> bool) -> Vec<Name> {
        self.cache
            .lock()
            .entries
            .iter()
            .filter(|(name, entry)| wanted(name, entry))
            .map(|(name, _)| name.clone())
            .collect()
    }
}
