//! The API server's objects, their history, and the open watches. There is one namespace.

use std::collections::BTreeMap;

use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use serde_json::{Value, json};

use crate::world::Process;

pub const GROUP: &str = "fake.services.k8s.aws";
pub const PLURALS: [&str; 2] = ["networks", "roles"];
/// Far fewer than are asked for, which a server may do, so that every list has pages.
const PAGE: usize = 4;

#[derive(Default)]
pub struct Store {
    /// By plural and name.
    objects: BTreeMap<(String, String), Value>,
    version: u64,
    /// The version, the plural and the line of each event.
    events: Vec<(u64, String, String)>,
    /// No watch can start from an earlier version.
    compacted: u64,
    /// The rest of each list that was begun. Its place is the token.
    continuations: Vec<Snapshot>,
    watches: Vec<Watch>,
}

#[derive(Clone)]
pub struct Snapshot {
    version: u64,
    items: Vec<Value>,
}

struct Watch {
    process: Process,
    plural: String,
    sender: UnboundedSender<String>,
    is_stalled: bool,
}

const EXPIRED: &str = r#"{"type": "ERROR", "object": {"code": 410, "reason": "Expired"}}"#;

impl Store {
    pub fn new() -> Self {
        let mut store = Self::default();
        for name in ["default", "kube-system"] {
            store.create("namespaces", json!({"metadata": {"name": name}}));
        }
        for plural in PLURALS {
            store.create("customresourcedefinitions", json!({"metadata": {"name": format!("{plural}.{GROUP}")}}));
        }
        store
    }

    pub fn get(&self, plural: &str, name: &str) -> Option<&Value> {
        self.objects.get(&(plural.into(), name.into()))
    }

    pub fn create(&mut self, plural: &str, mut object: Value) -> Value {
        let metadata = json!({"uid": format!("uid-{}", self.version), "generation": 1, "creationTimestamp": "2027-01-15T08:00:00Z"});
        json_patch::merge(&mut object["metadata"], &metadata);
        self.put(plural, object)
    }

    /// Stores an object that was read and changed. One that is being deleted goes with its last finalizer.
    pub fn put(&mut self, plural: &str, mut object: Value) -> Value {
        let key = (plural.to_owned(), object["metadata"]["name"].as_str().unwrap().to_owned());
        if let Some(before) = self.objects.get(&key) {
            let is_edited = before["spec"] != object["spec"] || is_deleting(before) != is_deleting(&object);
            object["metadata"]["generation"] =
                (before["metadata"]["generation"].as_u64().unwrap() + u64::from(is_edited)).into();
        }
        if is_deleting(&object) && !has_finalizer(&object) {
            self.remove(plural, &key.1);
            return object;
        }
        let kind = if self.objects.contains_key(&key) { "MODIFIED" } else { "ADDED" };
        self.announce(plural, kind, &mut object);
        self.objects.insert(key, object.clone());
        object
    }

    pub fn delete(&mut self, plural: &str, name: &str) {
        let Some(mut object) = self.get(plural, name).cloned() else { return };
        object["metadata"]["deletionTimestamp"] = "2027-01-15T09:00:00Z".into();
        self.put(plural, object);
    }

    pub fn remove(&mut self, plural: &str, name: &str) -> Option<Value> {
        let mut object = self.objects.remove(&(plural.into(), name.into()))?;
        self.announce(plural, "DELETED", &mut object);
        Some(object)
    }

    fn announce(&mut self, plural: &str, kind: &str, object: &mut Value) {
        self.version += 1;
        object["metadata"]["resourceVersion"] = self.version.to_string().into();
        if plural == "leases" {
            return;
        }
        let line = format!(r#"{{"type": "{kind}", "object": {object}}}"#);
        let listens = |watch: &Watch| watch.plural == plural && !watch.is_stalled;
        self.watches.retain(|watch| !listens(watch) || watch.sender.unbounded_send(line.clone()).is_ok());
        self.events.push((self.version, plural.into(), line));
    }

    pub fn snapshot(&self, plural: &str) -> Snapshot {
        let items = self.objects.iter().filter(|((of, _), _)| of == plural).map(|(_, object)| object.clone());
        Snapshot { version: self.version, items: items.collect() }
    }

    pub fn first_page(&mut self, Snapshot { version, mut items }: Snapshot) -> Value {
        let rest = items.split_off(items.len().min(PAGE));
        let token = (!rest.is_empty()).then(|| self.continuations.len().to_string());
        self.continuations.extend(token.is_some().then_some(Snapshot { version, items: rest }));
        json!({"metadata": {"resourceVersion": version.to_string(), "continue": token}, "items": items})
    }

    pub fn next_page(&mut self, token: usize) -> Value {
        self.first_page(self.continuations[token].clone())
    }

    /// The lines of a watch, and the means to end it as the server does at its timeout.
    pub fn watch(
        &mut self,
        process: Process,
        plural: &str,
        since: u64,
    ) -> (UnboundedReceiver<String>, impl FnOnce(&mut Self) + use<>) {
        let (sender, receiver) = unbounded();
        if since < self.compacted {
            sender.unbounded_send(EXPIRED.into()).unwrap();
            sender.close_channel();
        } else {
            let missed = self.events.iter().filter(|(version, of, _)| *version > since && of == plural);
            missed.for_each(|(.., line)| sender.unbounded_send(line.clone()).unwrap());
            self.watches.push(Watch { process, plural: plural.into(), sender: sender.clone(), is_stalled: false });
        }
        let end = move |store: &mut Self| {
            let ended = store.watches.extract_if(.., |watch| watch.sender.same_receiver(&sender) && !watch.is_stalled);
            ended.for_each(|watch| watch.sender.close_channel());
        };
        (receiver, end)
    }

    /// The process's open watches of `plural` stay open, and deliver nothing more.
    pub fn stall(&mut self, process: Process, plural: &str) {
        let chosen = self.watches.iter_mut().filter(|watch| watch.process == process && watch.plural == plural);
        chosen.for_each(|watch| watch.is_stalled = true);
    }

    /// Compacts the history, and tells every working watch that it has fallen behind.
    pub fn expire_watches(&mut self) {
        self.compacted = self.version;
        for watch in self.watches.extract_if(.., |watch| !watch.is_stalled) {
            let _ = watch.sender.unbounded_send(EXPIRED.into());
            watch.sender.close_channel();
        }
    }
}

pub fn is_deleting(object: &Value) -> bool {
    !object["metadata"]["deletionTimestamp"].is_null()
}

pub fn has_finalizer(object: &Value) -> bool {
    object["metadata"]["finalizers"].as_array().is_some_and(|finalizers| !finalizers.is_empty())
}
