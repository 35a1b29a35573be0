//! An API server in memory, with a clock that moves only when told to.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use futures::future::BoxFuture;
pub use json_patch::merge;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tack_api::description::{Kind, Path, Service, TargetKind};
use tack_engine::variables::{SourceValue, scalar};
use tack_engine::{
    Absence, Cluster, ClusterError, DeletionContext, Event, Object, ObjectKey, Peer, Placement, Readiness, Reserved,
    Secret, Session, Unanswered, Unplaced, recorded_resource, referenced_by, spec_with_late_init,
};

use crate::tape::{Channel, Fault, Tape};

pub const NAMESPACE: &str = "default";
const START: Duration = Duration::from_secs(1_800_000_000);

/// Everything in the cluster. A clone is a snapshot.
#[derive(Clone, Default)]
pub struct Store {
    pub objects: BTreeMap<ObjectKey, Object>,
    /// By the Secret's name and the key.
    pub secrets: BTreeMap<(String, String), String>,
    pub events: Vec<Event>,
    pub elapsed: Duration,
    /// What the API server says. The namespace's watch never catches up with it.
    pub deletion_context: DeletionContext,
    /// A delete overtakes the next write, as it can the first finalizer.
    pub vanishes_after_a_write: bool,
    /// An older version that a watch cache hands to the next reconcile.
    cached: Option<Object>,
    kinds: BTreeMap<ObjectKey, Arc<Kind>>,
    version: u64,
}

pub fn key_of(service: &Service, kind: &Kind, name: &str) -> ObjectKey {
    ObjectKey { group: service.group.clone(), kind: kind.kind.clone(), namespace: NAMESPACE.into(), name: name.into() }
}

impl Store {
    /// `manifest` gives the spec and any other part of the object.
    pub fn create(&mut self, key: &ObjectKey, kind: &Kind, manifest: &Value) {
        let mut object: Object = serde_json::from_value(manifest.clone()).expect("a manifest is an object");
        let metadata = &mut object.metadata;
        (metadata.namespace, metadata.name) = (key.namespace.clone(), key.name.clone());
        (metadata.uid, metadata.generation) = (format!("uid-{}", self.version), 1);
        if object.status.is_null() {
            object.status = json!({"observedGeneration": -1});
        }
        self.kinds.insert(key.clone(), Arc::new(kind.clone()));
        self.put(key, object);
    }

    pub fn patch(&mut self, key: &ObjectKey, patch: &Value) -> Result<Object, ClusterError> {
        let before = self.objects.get(key).ok_or(ClusterError::Gone)?;
        if patch["metadata"]["resourceVersion"].as_str().is_some_and(|it| it != before.metadata.resource_version) {
            return Err(ClusterError::Conflict);
        }
        let mut merged = json!(before);
        merge(&mut merged, patch);
        let mut after: Object = serde_json::from_value(merged).map_err(|it| ClusterError::Other(it.to_string()))?;
        if before.is_deleting() && after.metadata.finalizers.iter().any(|it| !before.metadata.finalizers.contains(it)) {
            return Err(ClusterError::Other("no finalizer can be added to an object that is being deleted".into()));
        }
        after.status = before.status.clone();
        after.metadata.generation += i64::from(after.spec != before.spec);
        Ok(self.put(key, after))
    }

    pub fn delete(&mut self, key: &ObjectKey) {
        let mut object = self.objects[key].clone();
        // Before any time that the emulator shows, since that has a clock of its own.
        object.metadata.deletion_timestamp = Some("2000-01-01T00:00:00Z".into());
        object.metadata.generation += 1;
        self.put(key, object);
    }

    /// The object as the next reconcile sees it.
    pub fn watched(&mut self, key: &ObjectKey) -> Option<Object> {
        let cached = self.cached.take();
        self.objects.get(key).map(|stored| cached.unwrap_or_else(|| stored.clone()))
    }

    fn put(&mut self, key: &ObjectKey, mut object: Object) -> Object {
        self.version += 1;
        object.metadata.resource_version = self.version.to_string();
        self.objects.remove(key);
        if !(object.is_deleting() && object.metadata.finalizers.is_empty()) {
            self.objects.insert(key.clone(), object.clone());
        }
        object
    }

    pub fn targets(&self, key: &ObjectKey) -> Vec<ObjectKey> {
        let targets = |object| referenced_by(object, &self.kinds[key].declared_references());
        self.objects.get(key).map(targets).unwrap_or_default()
    }

    fn dependants(&self, key: &ObjectKey) -> Vec<ObjectKey> {
        let (mut cycle, mut queue) = (BTreeSet::new(), vec![key.clone()]);
        while let Some(next) = queue.pop() {
            if self.objects.get(&next).is_some_and(Object::is_deleting) && cycle.insert(next.clone()) {
                queue.extend(self.targets(&next));
            }
        }
        let others = self.objects.keys().filter(|other| *other != key && !cycle.contains(other));
        others.filter(|other| self.targets(other).contains(key)).cloned().collect()
    }
}

/// The cluster as one object's reconcile sees it. Its writes go on the tape.
pub struct ClusterView<'a> {
    pub store: &'a Mutex<Store>,
    pub tape: &'a Tape,
    pub key: &'a ObjectKey,
    pub session: Arc<Session>,
}

impl ClusterView<'_> {
    async fn write<T>(
        &self,
        (channel, name): (Channel, &str),
        input: &Value,
        effect: impl FnOnce(&mut Store) -> Result<T, ClusterError>,
    ) -> Result<T, ClusterError> {
        let (_, fault) = self.tape.enter(channel, name, input).await;
        let result = {
            let mut store = self.store.lock();
            match fault {
                Some(Fault::Fail) => return Err(ClusterError::Other("injected".into())),
                Some(Fault::Conflict) => drop(store.patch(self.key, &json!({}))),
                Some(Fault::LoseReplyAndLag) => store.cached = store.objects.get(self.key).cloned(),
                _ => {}
            }
            let result = effect(&mut store);
            if std::mem::take(&mut store.vanishes_after_a_write) {
                store.objects.remove(self.key);
            }
            result
        };
        self.tape.restart_if(fault == Some(Fault::RestartAfter)).await;
        match fault {
            Some(Fault::LoseReply | Fault::LoseReplyAndLag) => Err(ClusterError::Other("no reply".into())),
            _ => result,
        }
    }
}

impl Cluster for ClusterView<'_> {
    fn now(&self) -> SystemTime {
        UNIX_EPOCH + START + self.store.lock().elapsed
    }

    fn get<'a>(&'a self, _: &'a Object) -> BoxFuture<'a, Result<Object, ClusterError>> {
        Box::pin(async { self.store.lock().objects.get(self.key).cloned().ok_or(ClusterError::Gone) })
    }

    fn patch<'a>(&'a self, _: &'a Object, patch: Value) -> BoxFuture<'a, Result<Object, ClusterError>> {
        Box::pin(async move {
            self.write((Channel::Kubernetes, "patch"), &patch, |store| store.patch(self.key, &patch)).await
        })
    }

    fn write_status<'a>(
        &'a self,
        object: &'a Object,
        status: &'a Value,
    ) -> BoxFuture<'a, Result<Object, ClusterError>> {
        Box::pin(async move {
            let replace = |store: &mut Store| {
                let stored = store.objects.get(self.key).filter(|it| it.metadata.uid == object.metadata.uid);
                let stored = stored.cloned().ok_or(ClusterError::Gone)?;
                Ok(store.put(self.key, Object { status: status.clone(), ..stored }))
            };
            self.write((Channel::Kubernetes, "status"), status, replace).await
        })
    }

    fn publish<'a>(&'a self, _: &'a Object, event: Event) -> BoxFuture<'a, ()> {
        Box::pin(async move {
            let message = event.message.as_str().into();
            let record = |store: &mut Store| {
                store.events.push(event);
                Ok(())
            };
            self.write((Channel::Event, "event"), &message, record).await.unwrap_or_default();
        })
    }

    fn secret<'a>(&'a self, _: &'a str, name: &'a str, key: &'a str) -> BoxFuture<'a, Result<Secret, Unanswered>> {
        let value = self.store.lock().secrets.get(&(name.into(), key.into())).cloned();
        let value = value.map(|value| Secret { uid: format!("uid-of-{name}"), value, is_tls: key.starts_with("tls.") });
        Box::pin(async move { value.ok_or_else(|| Unanswered(format!("Secret {name} has no key {key}"))) })
    }

    fn target<'a>(
        &'a self,
        kind: &'a TargetKind,
        namespace: &'a str,
        name: &'a str,
        value: &'a Path,
    ) -> BoxFuture<'a, Result<Arc<Peer>, Absence>> {
        let (group, kind) = (kind.group.clone(), kind.kind.clone());
        let key = ObjectKey { group, kind, namespace: namespace.into(), name: name.into() };
        let peer = self.store.lock().objects.get(&key).map(|object| Arc::new(Peer::of(object, [value])));
        Box::pin(async { peer.ok_or(Absence::NotFound) })
    }

    /// Paths are plain ones here, such as `.status.id`.
    fn source<'a>(&'a self, source: &'a ObjectKey, path: &'a str) -> BoxFuture<'a, Result<SourceValue, Absence>> {
        let read = |object: &Object| {
            let input = json!(Object { spec: spec_with_late_init(object), ..object.clone() });
            SourceValue { readiness: Readiness::of(object), value: scalar(Path::from(path).get(&input)), caveat: None }
        };
        let found = self.store.lock().objects.get(source).map(read);
        Box::pin(async { found.ok_or(Absence::NotFound) })
    }

    fn dependants<'a>(&'a self, _: &'a Object) -> BoxFuture<'a, Result<Vec<ObjectKey>, Unanswered>> {
        Box::pin(async { Ok(self.store.lock().dependants(self.key)) })
    }

    fn deleting(&self) -> Vec<Object> {
        let store = self.store.lock();
        let of_kind =
            store.objects.iter().filter(|(key, _)| (&key.group, &key.kind) == (&self.key.group, &self.key.kind));
        of_kind.map(|(_, object)| object).filter(|object| object.is_deleting()).cloned().collect()
    }

    fn find<'a>(&'a self, namespace: &'a str, name: &'a str) -> BoxFuture<'a, Result<Option<Object>, Unanswered>> {
        let key = ObjectKey { namespace: namespace.into(), name: name.into(), ..self.key.clone() };
        Box::pin(async move { Ok(self.store.lock().objects.get(&key).cloned()) })
    }

    fn holders<'a>(&'a self, resource: &'a str, _: bool) -> BoxFuture<'a, Result<Vec<Object>, Unanswered>> {
        let holds = |other: &Object| recorded_resource(&self.key.kind, other).as_deref() == Some(resource);
        let store = self.store.lock();
        let others = store.objects.iter().filter(|(key, _)| *key != self.key).map(|(_, object)| object);
        let holders = others.filter(|other| holds(other)).cloned().collect();
        Box::pin(async { Ok(holders) })
    }

    /// Reconciles run one at a time here.
    fn reserve(&self, _: &str) -> Result<(), Reserved> {
        Ok(())
    }

    fn deletion_context<'a>(&'a self, _: &'a str) -> BoxFuture<'a, Result<DeletionContext, Unanswered>> {
        Box::pin(async { Ok(self.store.lock().deletion_context.clone()) })
    }

    fn namespace_deletion_policy(&self, _: &str) -> Result<Option<String>, Unanswered> {
        Ok(None)
    }

    fn place<'a>(&'a self, _: &'a Object, _: Option<&'a str>) -> BoxFuture<'a, Result<Placement, Unplaced>> {
        Box::pin(async { Ok(Placement { session: self.session.clone(), role_selected: None }) })
    }
}
