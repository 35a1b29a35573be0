//! FieldExport: keeps a key of a ConfigMap or Secret equal to a value of one of this service's objects.

mod delivery;
pub mod filter;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

pub use filter::{FILTER_COMMAND, serve_filter};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use parking_lot::Mutex;
use serde_json::json;
use tack_api::description::Service;
use tack_api::names::{GROUP, condition, finalizer};
use tack_engine::{Absence, ClusterError, Object};
use tokio::time::Instant;
use tracing::warn;

use self::delivery::{Problem, Spec};
use crate::config::Config;
use crate::kubernetes::{ApiServer, Name, Resource, Update, Watch};
use crate::schedule::{Priority, Scheduler, Trigger};
use crate::tasks::Tasks;
use crate::worker::Workers;

const SLOTS: usize = 4;
/// Targets are not watched, and neither are sources outside the shard.
const RECHECK: Duration = Duration::from_secs(600);
const POLL_UNWATCHED_SOURCE: Duration = Duration::from_secs(30);
const LONGEST_BACKOFF: Duration = Duration::from_secs(30);

pub struct Exports {
    api: ApiServer,
    service: &'static Service,
    config: &'static Config,
    resource: Resource,
    index: Mutex<Index>,
    scheduler: Scheduler,
}

/// The exports whose source belongs to this service.
#[derive(Default)]
struct Index {
    exports: HashMap<Name, Export>,
    by_source: HashMap<Name, HashSet<Name>>,
}

struct Export {
    object: Arc<Object>,
    spec: Arc<Spec>,
    backoff: Duration,
}

impl Exports {
    pub fn new(api: ApiServer, service: &'static Service, config: &'static Config, is_active: bool) -> Self {
        let resource = Resource::custom(GROUP, "fieldexports");
        Self { api, service, config, resource, index: Mutex::default(), scheduler: Scheduler::new(SLOTS, is_active) }
    }

    pub fn start(self: &Arc<Self>, workers: Arc<Workers>, tasks: &Tasks) {
        if !self.config.shard.field_exports || self.config.observe_only {
            return;
        }
        for scope in self.config.shard.scopes() {
            let watch =
                Watch::new(&self.api, self.resource.clone(), scope.clone()).labelled(self.config.shard.labels.clone());
            let exports = self.clone();
            tasks.supervise("watches FieldExports", watch.run(move |update| exports.apply(scope.as_deref(), update)));
        }
        let (exports, jobs) = (self.clone(), tasks.clone());
        tasks.supervise("starts exports", async move {
            loop {
                let job = exports.scheduler.next().await;
                let (exports, workers) = (exports.clone(), workers.clone());
                jobs.spawn(async move {
                    exports.run(&job.name, &workers).await;
                    exports.scheduler.finish(job);
                });
            }
        });
    }

    pub fn scheduler(&self) -> &Scheduler {
        &self.scheduler
    }

    pub fn source_changed(&self, kind: &str, source: &Name) {
        let index = self.index.lock();
        let is_of_kind =
            |name: &&Name| index.exports.get(name).is_some_and(|export| export.spec.from.resource.kind == kind);
        index.by_source.get(source).into_iter().flatten().filter(is_of_kind).for_each(|name| self.wake(name));
    }

    fn wake(&self, name: &Name) {
        self.scheduler.update(|queue| queue.wake(name, 0, Priority::Live, Trigger::Change));
    }

    fn apply(&self, scope: Option<&str>, update: Update) {
        let remaining = match update {
            Update::Listed(raw) | Update::Changed(raw) => return self.store(raw.decode()),
            Update::Deleted(raw) => return drop(self.index.lock().remove(&Name::of(&raw.metadata))),
            Update::ListEnded(names) => names,
            Update::Unavailable(Absence::NoCrd) => HashSet::new(),
            Update::ListBegan | Update::Unavailable(_) => return,
        };
        let mut index = self.index.lock();
        let gone: Vec<_> =
            index.exports.keys().filter(|name| name.is_in(scope) && !remaining.contains(name)).cloned().collect();
        gone.iter().for_each(|name| drop(index.remove(name)));
    }

    fn store(&self, object: Object) {
        let (name, mut index) = (Name::of(&object.metadata), self.index.lock());
        let before = index.remove(&name);
        let Some(spec) = Spec::of(&object).filter(|spec| spec.from.resource.group == self.service.group) else {
            return;
        };
        // Our own writes change neither the UID nor the generation, which a deletion raises.
        let revision = |object: &Object| (object.metadata.uid.clone(), object.metadata.generation);
        let backoff =
            before.filter(|before| revision(&before.object) == revision(&object)).map(|before| before.backoff);
        index.by_source.entry(spec.source(&name)).or_default().insert(name.clone());
        index.exports.insert(
            name.clone(),
            Export { object: object.into(), spec: spec.into(), backoff: backoff.unwrap_or_default() },
        );
        if backoff.is_none() {
            self.wake(&name);
        }
    }

    async fn run(&self, name: &Name, workers: &Workers) {
        let Some((object, spec)) =
            self.index.lock().exports.get(name).map(|export| (export.object.clone(), export.spec.clone()))
        else {
            return;
        };
        let cached_source = workers.cached(&spec.from.resource.kind, &spec.source(name));
        let recheck = if cached_source.is_some() { RECHECK } else { POLL_UNWATCHED_SOURCE };
        let must_retry = match self.reconcile(&object, &spec, cached_source).await {
            Ok(problem) => matches!(problem, Some(Problem::Passing(_))),
            Err(ClusterError::Gone) => return,
            Err(ClusterError::Conflict) => true,
            Err(error) => {
                warn!(kind = "FieldExport", namespace = name.namespace(), name = name.name(), %error, "cannot update the object");
                true
            }
        };
        let Some(delay) = self.index.lock().exports.get_mut(name).map(|export| {
            export.backoff = if must_retry {
                (export.backoff * 2).clamp(Duration::from_millis(250), LONGEST_BACKOFF)
            } else {
                Duration::ZERO
            };
            if must_retry { export.backoff } else { recheck }
        }) else {
            return;
        };
        self.scheduler.update(|queue| queue.wake_at(name, 0, Instant::now() + delay));
    }

    async fn reconcile(
        &self,
        export: &Object,
        spec: &Spec,
        cached_source: Option<Object>,
    ) -> Result<Option<Problem>, ClusterError> {
        self.set_finalizer(export, !export.is_deleting()).await?;
        if export.is_deleting() {
            return Ok(None);
        }
        let problem = self.deliver(export, spec, cached_source).await.err();
        let reported = export.status["conditions"].as_array().map(|_| export.conditions());
        let wanted = match &problem {
            // Every edit makes the source unsynced for a moment, which is not worth two writes.
            Some(Problem::SourceNotSynced(_)) if reported.as_ref().is_some_and(Vec::is_empty) => None,
            Some(Problem::Terminal(message)) => Some((condition::TERMINAL, message)),
            Some(Problem::Passing(message) | Problem::Lasting(message) | Problem::SourceNotSynced(message)) => {
                Some((condition::RECOVERABLE, message))
            }
            None => None,
        };
        let is_reported = reported.is_some_and(|conditions| {
            conditions
                .iter()
                .map(|found| (&*found.r#type, found.message.as_ref()))
                .eq(wanted.map(|(name, message)| (name, Some(message))))
        });
        if !is_reported {
            let now = Time(self.api.timestamp());
            let conditions = wanted.map(|(name, message)| json!({"type": name, "status": "True", "message": message, "lastTransitionTime": now}));
            let written = self
                .api
                .write_status(&self.resource, &export.metadata, &json!({"conditions": conditions.as_slice()}))
                .await?;
            self.note_written(written.decode());
        }
        Ok(problem)
    }

    async fn set_finalizer(&self, export: &Object, is_wanted: bool) -> Result<(), ClusterError> {
        let (ours, mut finalizers) = (finalizer(GROUP, "FieldExport"), export.metadata.finalizers.clone());
        if finalizers.contains(&ours) != is_wanted {
            finalizers.retain(|other| *other != ours);
            finalizers.extend(is_wanted.then_some(ours));
            let patch =
                json!({"metadata": {"finalizers": finalizers, "resourceVersion": export.metadata.resource_version}});
            self.api.patch(&self.resource, &export.metadata, patch).await?;
        }
        Ok(())
    }

    /// The next reconcile may begin before the watch has echoed this status, and must not compare with the old one.
    fn note_written(&self, written: Object) {
        let mut index = self.index.lock();
        let is_same_revision = |export: &&mut Export| export.object.metadata.generation == written.metadata.generation;
        if let Some(export) = index.exports.get_mut(&Name::of(&written.metadata)).filter(is_same_revision) {
            export.object = written.into();
        }
    }
}

impl Index {
    fn remove(&mut self, name: &Name) -> Option<Export> {
        let export = self.exports.remove(name)?;
        let source = export.spec.source(name);
        if self.by_source.get_mut(&source).is_some_and(|exports| exports.remove(name) && exports.is_empty()) {
            self.by_source.remove(&source);
        }
        Some(export)
    }
}
