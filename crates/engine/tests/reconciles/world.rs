//! A controller of the fake service, driven reconcile by reconcile.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use serde_json::{Value, json};
use tack_api::description::{Kind, Service};
use tack_engine::{
    Memory, Object, ObjectKey, Outcome, Preview, Reconciler, Scope, Session, Settings, Trigger, Verdict,
};

use crate::cluster::{ClusterView, Store, key_of};
use crate::fake::{Account, Fake};
use crate::tape::{Channel, Entry, Fault, Point};

pub struct World {
    pub service: Service,
    pub settings: Settings,
    pub aws: Arc<Fake>,
    pub session: Arc<Session>,
    pub store: Mutex<Store>,
    pub memories: Mutex<BTreeMap<ObjectKey, Memory>>,
}

impl World {
    pub fn new() -> Self {
        static SERVICE: std::sync::LazyLock<Service> = std::sync::LazyLock::new(|| {
            serde_json::from_value(serde_saphyr::from_str(include_str!("description.yaml")).unwrap()).unwrap()
        });
        Self::with(SERVICE.clone(), Arc::default(), "east")
    }

    /// Another cluster in the same account.
    pub fn neighbour(&self, cluster_id: &str) -> Self {
        Self::with(self.service.clone(), self.aws.clone(), cluster_id)
    }

    fn with(service: Service, aws: Arc<Fake>, cluster_id: &str) -> Self {
        let scope = Scope { account: "123456789012".into(), region: "us-west-2".into(), partition: "aws".into() };
        let settings = Settings { cluster_id: cluster_id.into(), ..Settings::default() };
        let session = Arc::new(Session::new(aws.clone(), scope));
        Self { service, settings, aws, session, store: Mutex::default(), memories: Mutex::default() }
    }

    pub fn reconciler(&self, kind: &str) -> Reconciler<'_> {
        let kind: &Kind = self.service.kinds.iter().find(|known| known.kind == kind).unwrap();
        Reconciler { service: &self.service, kind, hooks: &[], settings: &self.settings }
    }

    pub fn apply(&self, kind: &str, name: &str, spec: Value) -> ObjectKey {
        self.apply_whole(kind, name, json!({"spec": spec}))
    }

    pub fn apply_whole(&self, kind: &str, name: &str, manifest: Value) -> ObjectKey {
        let kind = self.reconciler(kind).kind;
        let key = key_of(&self.service, kind, name);
        self.store.lock().create(&key, kind, &manifest);
        key
    }

    /// An object that is ready, and an empty tape.
    pub async fn ready(&self, kind: &str, name: &str, spec: Value) -> ObjectKey {
        let key = self.apply(kind, name, spec);
        assert_eq!(self.settle(&key).await, Verdict::Ready, "{}", self.message(&key));
        self.aws.tape.rewind(None);
        key
    }

    pub fn edit(&self, key: &ObjectKey, spec: Value) {
        self.store.lock().patch(key, &json!({"spec": spec})).unwrap();
    }

    pub fn annotate(&self, key: &ObjectKey, name: &str, value: impl Into<Value>) {
        self.store.lock().patch(key, &json!({"metadata": {"annotations": {name: value.into()}}})).unwrap();
    }

    /// As `kubectl replace` does: the annotations and finalizers are the manifest's, and the status stays.
    pub fn replace(&self, key: &ObjectKey, manifest: Value) {
        let mut store = self.store.lock();
        let (new, object) = (serde_json::from_value::<Object>(manifest).unwrap(), store.objects.get_mut(key).unwrap());
        (object.metadata.annotations, object.metadata.finalizers) = (new.metadata.annotations, new.metadata.finalizers);
        object.spec = new.spec;
    }

    /// As a restore from backup does: no status, a new UID and generation 1.
    pub fn restore(&self, key: &ObjectKey) {
        self.apply_whole(&key.kind, &key.name, json!(Object { status: Value::Null, ..self.object(key) }));
        self.restart();
    }

    pub fn restart(&self) {
        self.memories.lock().clear();
    }

    /// The messages of the Warning or the Normal Events so far.
    pub fn events(&self, warning: bool) -> String {
        let store = self.store.lock();
        store
            .events
            .iter()
            .filter(|event| event.warning == warning)
            .map(|event| format!("{}\n", event.message))
            .collect()
    }

    pub async fn delete(&self, key: &ObjectKey) -> Verdict {
        self.store.lock().delete(key);
        self.settle(key).await
    }

    /// Nothing is returned if the controller was restarted, or there is no such object.
    pub async fn reconcile(&self, key: &ObjectKey, trigger: Trigger) -> Option<Outcome> {
        let object = self.store.lock().watched(key)?;
        let mut memory = self.memories.lock().remove(key).unwrap_or_default();
        let (reconciler, view) = (self.reconciler(&key.kind), self.view(key));
        let outcome = self.aws.tape.survive(reconciler.reconcile(&view, object, &mut memory, trigger)).await?;
        self.memories.lock().insert(key.clone(), memory);
        Some(outcome)
    }

    /// One reconcile in which the first call of this name meets a fault.
    pub async fn reconcile_with(&self, key: &ObjectKey, fault: Fault, name: &str) {
        let (account, store) = (self.account().clone(), self.store.lock().clone());
        self.aws.tape.rewind(None);
        self.memories.lock().remove(key);
        self.reconcile(key, Trigger::Change).await;
        let at = self.aws.tape.entries().iter().position(|entry| entry.name == name).unwrap();
        (*self.account(), *self.store.lock()) = (account, store);
        self.memories.lock().remove(key);
        self.aws.tape.rewind(Some(Point { at, fault, missed: None }));
        self.reconcile(key, Trigger::Change).await;
        assert!(self.aws.tape.has_fired());
        self.aws.tape.rewind(None);
    }

    /// Runs reconciles for as long as they ask for another, and for at most `seconds`.
    pub async fn run_for(&self, key: &ObjectKey, seconds: u64) -> Verdict {
        let (end, mut trigger) = (self.store.lock().elapsed + Duration::from_secs(seconds), Trigger::Change);
        loop {
            let outcome = self.reconcile(key, std::mem::replace(&mut trigger, Trigger::Wake)).await;
            let mut store = self.store.lock();
            match outcome {
                None if store.objects.contains_key(key) => {}
                None => return Verdict::Released,
                Some(Outcome { next: Some(delay), .. }) if store.elapsed + delay <= end => store.elapsed += delay,
                Some(outcome) => return outcome.verdict,
            }
        }
    }

    pub async fn settle(&self, key: &ObjectKey) -> Verdict {
        self.run_for(key, 1000).await
    }

    pub async fn preview(&self, key: &ObjectKey) -> Preview {
        self.reconciler(&key.kind).preview(&self.view(key), self.object(key)).await
    }

    pub fn view<'a>(&'a self, key: &'a ObjectKey) -> ClusterView<'a> {
        ClusterView { store: &self.store, tape: &self.aws.tape, key, session: self.session.clone() }
    }

    pub fn object(&self, key: &ObjectKey) -> Object {
        self.store.lock().objects[key].clone()
    }

    /// What the `Ready` condition says.
    pub fn message(&self, key: &ObjectKey) -> String {
        self.object(key).conditions().into_iter().find(|it| it.r#type == "Ready").unwrap().message.unwrap()
    }

    pub fn account(&self) -> MutexGuard<'_, Account> {
        self.aws.account.lock()
    }

    pub fn resource(&self, id: &str) -> Value {
        self.account().resources.get(id).cloned().unwrap_or_default()
    }

    /// Changes a resource, or makes one, behind the controller's back.
    pub fn meddle(&self, id: &str, patch: Value) {
        let mut account = self.account();
        let new = || json!({"id": id, "arn": format!("arn:aws:fake:::{id}")});
        crate::cluster::merge(account.resources.entry(id.into()).or_insert_with(new), &patch);
    }

    pub fn ids(&self) -> Vec<String> {
        self.account().resources.keys().cloned().collect()
    }

    /// The calls of one sort since this was last asked.
    pub fn take(&self, channel: Channel) -> Vec<String> {
        let entries = self.aws.tape.entries();
        self.aws.tape.rewind(None);
        entries.into_iter().filter(|entry| entry.channel == channel).map(|entry| entry.name).collect()
    }

    /// The writes that AWS accepted since this was last asked.
    pub fn writes(&self) -> Vec<String> {
        let entries = self.aws.tape.entries();
        self.aws.tape.rewind(None);
        entries.into_iter().filter(Entry::changed_aws).map(|entry| entry.name).collect()
    }
}

pub const NONE: [&str; 0] = [];

#[track_caller]
pub fn assert_says(message: &str, part: &str) {
    assert!(message.contains(part), "{message:?} lacks {part:?}");
}
