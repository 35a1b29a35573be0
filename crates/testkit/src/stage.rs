//! A controller, an AWS account and a cluster, and the scheduler that takes an object through a phase.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use futures::future::BoxFuture;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tack_api::description::{Key, Kind, Path, Service};
use tack_api::names::annotation::{ADOPTION_FIELDS, ADOPTION_POLICY, READ_ONLY};
use tack_api::names::condition::{READY, SYNCED};
use tack_engine::{
    Aws, AwsError, Hooks, Identity, Memory, Object, ObjectKey, Outcome, Peer, Preview, Reconciler, Session, Settings,
    Step, Trigger, UNKNOWN, Verdict, recorded_identity,
};
use tack_runtime::sdk::Client;

use crate::cases::{Case, Catalog, DESCRIPTION, Phase};
use crate::cluster::{ClusterView, Store, key_of};
use crate::emulator::{Emulator, Unlinked, scope};
use crate::outside::Surroundings;
use crate::respelling::respell;
use crate::tape::{Channel, Tape, Timing};
use tack_engine::text;

/// So many reconciles come on time. Later ones come late, as any may, so that waiting out a doubt takes few calls.
const PUNCTUAL_RECONCILES: usize = 12;
const LATENESS: Duration = Duration::from_secs(100);
const MOST_RECONCILES: usize = 40;

pub struct Stage<'a> {
    catalog: &'a Catalog,
    pub aws: Arc<Taped>,
    pub store: Arc<Mutex<Store>>,
    /// In the catalog's order.
    sessions: Vec<Arc<Session>>,
}

/// The service under test, with its calls on the tape.
pub struct Taped {
    pub emulator: Arc<Emulator>,
    pub tape: Tape,
    service: Service,
    hooks: Hooks,
    settings: Settings,
    /// The same service, past the tape.
    pub direct: Arc<Direct>,
    pub store: Arc<Mutex<Store>>,
    pub watch: Mutex<Option<Watch>>,
    pub surroundings: Mutex<Option<Surroundings>>,
    /// The documents that reads show in another spelling.
    pub respelled: Mutex<Vec<Value>>,
}

/// A resource that is read after each write.
pub struct Watch {
    pub kind: Kind,
    pub identity: Identity,
    /// Writes before the fault are as in the fault-free run, where they were watched.
    pub only_after_fault: bool,
    /// Each write's operation, and the spec that AWS held after it.
    pub seen: Vec<(String, Value)>,
}

pub struct Direct(Box<dyn Client>);

impl Aws for Direct {
    fn call<'a>(&'a self, operation: &'a str, input: &'a Value) -> BoxFuture<'a, Result<Value, AwsError>> {
        Box::pin(async move { self.0.call(operation, input.clone()).await.map_err(|failure| failure.error) })
    }
}

impl Aws for Taped {
    fn call<'a>(&'a self, operation: &'a str, input: &'a Value) -> BoxFuture<'a, Result<Value, AwsError>> {
        let reads = self.service.operations.get(operation).is_some_and(|known| known.purpose.is_read());
        let channel = if reads { Channel::AwsRead } else { Channel::AwsWrite };
        Box::pin(self.tape.call(channel, operation, input.clone(), move |input, timing: Timing| async move {
            if let Some(reply) = self.interfere(timing.outside, operation, &input).await {
                return reply;
            }
            if timing.remember {
                self.emulator.order("remember");
            }
            self.emulator.from_past.store(timing.from_past || reads && self.reads_lag(), Ordering::Relaxed);
            let mut reply = self.direct.call(operation, &input).await;
            self.emulator.from_past.store(false, Ordering::Relaxed);
            reply.iter_mut().for_each(|reply| respell(reply, &self.respelled.lock()));
            if !reads && reply.is_ok() {
                self.look_after(operation).await;
            }
            reply
        }))
    }
}

impl Taped {
    async fn look_after(&self, operation: &str) {
        let Some(mut watch) = self.watch.lock().take() else { return };
        if !watch.only_after_fault || self.tape.has_fired() {
            watch.seen.push((operation.into(), self.held(&watch.kind, &watch.identity).await));
        }
        *self.watch.lock() = Some(watch);
    }

    /// The spec that AWS holds, as a read-only object in another cluster would adopt it.
    pub async fn held(&self, kind: &Kind, identity: &Identity) -> Value {
        let annotations =
            json!({READ_ONLY: "true", ADOPTION_POLICY: "adopt", ADOPTION_FIELDS: json!(identity).to_string()});
        let key = key_of(&self.service, kind, "onlooker");
        let (store, object, session) =
            self.elsewhere(kind, &key, &json!({"metadata": {"annotations": annotations}, "spec": {}}));
        let view = ClusterView { store: &store, tape: &Tape::default(), key: &key, session };
        self.reconciler(kind).reconcile(&view, object, &mut Memory::default(), Trigger::Change).await;
        store.lock().objects[&key].spec.clone()
    }

    /// The calls that `manifest` would lead to in a cluster of its own.
    pub async fn plan_elsewhere(&self, kind: &Kind, key: &ObjectKey, manifest: &Value) -> Vec<Step> {
        let (store, object, session) = self.elsewhere(kind, key, manifest);
        self.reconciler(kind)
            .preview(&ClusterView { store: &store, tape: &Tape::default(), key, session }, object)
            .await
            .steps
    }

    fn elsewhere(&self, kind: &Kind, key: &ObjectKey, manifest: &Value) -> (Mutex<Store>, Object, Arc<Session>) {
        let mut store = Store::default();
        store.create(key, kind, manifest);
        let object = store.objects[key].clone();
        (Mutex::new(store), object, Arc::new(Session::new(self.direct.clone(), scope())))
    }

    fn reconciler<'a>(&'a self, kind: &'a Kind) -> Reconciler<'a> {
        Reconciler { service: &self.service, kind, hooks: self.hooks, settings: &self.settings }
    }
}

impl<'a> Stage<'a> {
    pub fn new(catalog: &'a Catalog) -> Self {
        let emulator = Emulator::start();
        let aws = Arc::new(Taped {
            direct: Arc::new(Direct((catalog.controller.connect)(&emulator.sdk_config(), Default::default()))),
            emulator,
            tape: Tape::default(),
            service: catalog.own().clone(),
            hooks: catalog.controller.hooks,
            settings: Settings { cluster_id: "test".into(), ..Settings::default() },
            store: Arc::default(),
            watch: Mutex::default(),
            surroundings: Mutex::default(),
            respelled: Mutex::default(),
        });
        let others = catalog.services.iter().skip(1).map(|(service, folder)| -> Arc<dyn Aws> {
            let (emulator, service) = (aws.emulator.clone(), service.name.clone());
            Arc::new(Unlinked { emulator, service, description: folder.join(DESCRIPTION) })
        });
        let sessions = [aws.clone() as Arc<dyn Aws>].into_iter().chain(others);
        let sessions = sessions.map(|aws| Arc::new(Session::new(aws, scope()))).collect();
        Self { catalog, store: aws.store.clone(), aws, sessions }
    }

    /// Empties the account and the cluster, and creates what the case needs.
    pub async fn prepare(&self, case: &Case<'_>) -> Result<(), String> {
        self.aws.emulator.order("reset");
        self.aws.tape.rewind(None);
        fastrand::seed(0);
        let (mut store, mut waiting) = (Store::default(), BTreeMap::new());
        for (key, manifest) in &case.needs {
            if key.group.is_empty() {
                let entries = manifest["stringData"].as_object().into_iter().flatten();
                store.secrets.extend(entries.map(|(name, it)| ((key.name.clone(), name.clone()), text(it).into())));
            } else {
                store.create(key, self.catalog.kind_of(key).1, manifest);
                waiting.insert(key, Memory::default());
            }
        }
        *self.store.lock() = store;
        for _ in 0..MOST_RECONCILES {
            for (key, mut memory) in std::mem::take(&mut waiting) {
                let outcome = self.reconcile(self.catalog.kind_of(key).1, key, &mut memory, Trigger::Wake).await;
                if outcome.is_none_or(|outcome| outcome.verdict != Verdict::Ready) {
                    waiting.insert(key, memory);
                }
            }
            if waiting.is_empty() {
                return Ok(());
            }
            self.advance(Duration::from_secs(2));
        }
        let reasons: Vec<_> = waiting.keys().map(|key| format!("{key}: {}", self.explanation(key))).collect();
        Err(format!("what the case needs never gets ready: {}", reasons.join("; ")))
    }

    /// Runs `work`, and then puts AWS and the cluster back as they were.
    pub async fn undone<T>(&self, work: impl AsyncFnOnce() -> T) -> T {
        let store = self.store.lock().clone();
        self.aws.emulator.order("save");
        let result = work().await;
        self.aws.emulator.order("restore");
        self.aws.respelled.lock().clear();
        *self.store.lock() = store;
        result
    }

    /// Does what the user does to start a phase.
    pub fn begin(&self, case: &Case<'_>, phase: &Phase) {
        let mut store = self.store.lock();
        match phase {
            Phase::Create(manifest) => store.create(&case.key, case.kind, manifest),
            Phase::Edit(_, patch) => drop(store.patch(&case.key, patch).expect("the object takes the edit")),
            Phase::Delete => store.delete(&case.key),
        }
    }

    /// Runs reconciles until the object is ready or gone. There is no resync: the reconciles' own timers must do.
    pub async fn settle(&self, case: &Case<'_>) -> Result<(), String> {
        let (mut memory, mut trigger) = (Memory::default(), Trigger::Change);
        let mut count = 0;
        while count < MOST_RECONCILES {
            count += usize::from(!self.aws.is_disturbed());
            let status = || self.store.lock().objects.get(&case.key).map(|object| object.status.clone());
            let before = status();
            let outcome = self.reconcile(case.kind, &case.key, &mut memory, trigger).await;
            let Some(outcome) = outcome else {
                if !self.store.lock().objects.contains_key(&case.key) {
                    return Ok(());
                }
                (memory, trigger) = (Memory::default(), Trigger::Change);
                continue;
            };
            match (outcome.next, outcome.verdict) {
                (None, Verdict::Ready | Verdict::Released) => return Ok(()),
                // An object that is its own target is woken by its own status.
                (None, _) if self.refers_to_itself(case) && status() != before => {}
                (None, verdict) => return Err(format!("it stops as {verdict:?}: {}", self.explanation(&case.key))),
                (Some(delay), _) => self.advance(if count <= PUNCTUAL_RECONCILES || self.aws.is_disturbed() {
                    delay
                } else {
                    delay + LATENESS
                }),
            }
            trigger = Trigger::Wake;
        }
        Err(format!("it has not settled after {MOST_RECONCILES} reconciles: {}", self.explanation(&case.key)))
    }

    /// Nothing is returned if the controller was restarted, or there is no such object.
    pub async fn reconcile(
        &self,
        kind: &Kind,
        key: &ObjectKey,
        memory: &mut Memory,
        trigger: Trigger,
    ) -> Option<Outcome> {
        let object = self.store.lock().watched(key)?;
        let (reconciler, view) = self.cast(kind, key);
        self.aws.tape.survive(reconciler.reconcile(&view, object, memory, trigger)).await
    }

    /// As in `plan`, a reference to an object that is yet to be created stands for a value that is not known.
    pub async fn preview(&self, case: &Case<'_>) -> Preview {
        let store = Mutex::new(self.store.lock().clone());
        let object = store.lock().objects[&case.key].clone();
        if self.identity(case).is_none() {
            let mut future = json!({"status": {"conditions": [{"type": SYNCED, "status": "True"}]}});
            case.kind.references.iter().for_each(|reference| reference.value.set(&mut future, UNKNOWN.into()));
            store.lock().objects.entry(case.key.clone()).and_modify(|it| it.status = future["status"].take());
        }
        let (reconciler, view) = self.cast(case.kind, &case.key);
        reconciler.preview(&ClusterView { store: &store, ..view }, object).await
    }

    fn refers_to_itself(&self, case: &Case<'_>) -> bool {
        self.store.lock().targets(&case.key).contains(&case.key)
    }

    pub fn identity(&self, case: &Case<'_>) -> Option<Identity> {
        recorded_identity(&case.kind.kind, self.store.lock().objects.get(&case.key)?)
    }

    /// What the account holds. Where the emulator keeps no inventory of the service, the kind's own listing stands in,
    /// and without one of those the answer is null.
    pub async fn inventory(&self, case: &Case<'_>) -> Value {
        let inventory = self.aws.emulator.ask(json!({"do": "inventory", "service": self.service().name}));
        if !inventory.is_null() {
            return inventory;
        }
        let session = Session::new(self.aws.direct.clone(), scope());
        let reconciler = self.aws.reconciler(case.kind);
        let parent = |key: &Key| Some((key.name.clone(), self.written(case, key.field.as_ref()?)?));
        let parents = case.kind.parent_keys().iter().filter_map(parent).collect();
        let listed = reconciler.discover(&session, &parents).await;
        listed.map_or(Value::Null, |listed| listed.iter().map(|_| case.kind.kind.as_str()).collect())
    }

    /// What the example gives for a field of text, itself or by a reference.
    fn written(&self, case: &Case<'_>, field: &Path) -> Option<String> {
        let spec = &case.example["spec"];
        let referred_to = || {
            let reference = case.kind.references.iter().find(|it| it.path.parent().join(&it.fills) == *field)?;
            let (name, store) = (text(&reference.path.get(spec)?["from"]["name"]), self.store.lock());
            let (_, target) =
                store.objects.iter().find(|(key, _)| key.kind == reference.target.kind && key.name == name)?;
            Peer::of(target, [&reference.value]).value(&reference.value).map(str::to_owned)
        };
        field.texts(spec).next().map(str::to_owned).or_else(referred_to)
    }

    pub fn service(&self) -> &Service {
        self.catalog.own()
    }

    fn cast<'s>(&'s self, kind: &'s Kind, key: &'s ObjectKey) -> (Reconciler<'s>, ClusterView<'s>) {
        let (at, own) = (self.catalog.kind_of(key).0, self.aws.reconciler(kind));
        let reconciler =
            if at == 0 { own } else { Reconciler { service: &self.catalog.services[at].0, hooks: &[], ..own } };
        (reconciler, ClusterView { store: &self.store, tape: &self.aws.tape, key, session: self.sessions[at].clone() })
    }

    pub fn advance(&self, time: Duration) {
        self.store.lock().elapsed += time;
        self.aws.emulator.ask(json!({"do": "advance", "seconds": time.as_secs_f64()}));
    }

    pub fn explanation(&self, key: &ObjectKey) -> String {
        let conditions = self.store.lock().objects.get(key).map(|object| object.conditions()).unwrap_or_default();
        conditions.into_iter().find(|it| it.r#type == READY).and_then(|ready| ready.message).unwrap_or_default()
    }
}
