//! Events about objects. They use core/v1, which takes one request and one permission.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use http::Method;
use k8s_openapi::jiff::Timestamp;
use parking_lot::Mutex;
use serde_json::json;
use tack_api::description::Service;
use tack_api::names::VERSION;
use tack_engine::{Event, Metadata};
use tokio::sync::mpsc::error::TrySendError;
use tokio::sync::{mpsc, oneshot};
use tokio::time::Instant;
use tracing::{debug, warn};

use super::{ApiServer, JSON, Resource};

const LONGEST_MESSAGE: usize = 1024;
/// Leaves room for a suffix in a name of at most 253 characters.
const LONGEST_STEM: usize = 200;
const SILENCE: Duration = Duration::from_secs(600);
const QUEUE: usize = 512;

/// Sends Events one at a time, behind their passes, so that in a burst the writes that make progress go first.
pub struct Events {
    sender: Arc<Sender>,
    queue: mpsc::Sender<Queued>,
}

enum Queued {
    Note(Note),
    /// Is told when everything before it has been sent.
    Mark(oneshot::Sender<()>),
}

/// An Event in a tenth of the room that its JSON tree takes.
struct Note {
    kind: &'static str,
    namespace: String,
    name: String,
    uid: String,
    resource_version: String,
    event: Event,
    at: Timestamp,
}

struct Sender {
    api: ApiServer,
    api_version: String,
    /// Namespaces in which Events were forbidden, and until when none is tried.
    silenced: Mutex<HashMap<String, Instant>>,
}

impl Events {
    pub fn start(api: ApiServer, service: &Service) -> Self {
        let api_version = format!("{}/{VERSION}", service.group);
        let sender = Arc::new(Sender { api, api_version, silenced: Mutex::default() });
        let ((queue, mut queued), behind) = (mpsc::channel(QUEUE), sender.clone());
        tokio::spawn(async move {
            while let Some(next) = queued.recv().await {
                match next {
                    Queued::Note(note) => behind.send(note).await,
                    Queued::Mark(mark) => drop(mark.send(())),
                }
            }
        });
        Self { sender, queue }
    }

    /// When the queue is full the caller sends its own, so that a long burst loses none.
    pub async fn publish(&self, kind: &'static str, about: &Metadata, event: Event) {
        let note = Note {
            kind,
            namespace: about.namespace.clone(),
            name: about.name.clone(),
            uid: about.uid.clone(),
            resource_version: about.resource_version.clone(),
            event,
            at: Timestamp::now(),
        };
        if let Err(TrySendError::Full(Queued::Note(note))) = self.queue.try_send(Queued::Note(note)) {
            Box::pin(self.sender.send(note)).await;
        }
    }

    /// Returns once every Event so far has been sent.
    pub async fn flushed(&self) {
        let (mark, reached) = oneshot::channel();
        if self.queue.send(Queued::Mark(mark)).await.is_ok() {
            let _ = reached.await;
        }
    }
}

impl Sender {
    async fn send(&self, Note { kind, namespace, name, uid, resource_version, event, at }: Note) {
        if self.silenced.lock().get(&namespace).is_some_and(|until| Instant::now() < *until) {
            return;
        }
        let (time, component) = (format!("{at:.0}"), &self.api.0.field_manager);
        let stem = prefix(&name, LONGEST_STEM).trim_end_matches(['.', '-']);
        let body = json!({
            "apiVersion": "v1",
            "kind": "Event",
            "metadata": {"name": format!("{stem}.{:x}", at.as_nanosecond())},
            "involvedObject": {
                "apiVersion": self.api_version, "kind": kind, "namespace": namespace, "name": name,
                "uid": uid, "resourceVersion": resource_version,
            },
            "type": if event.warning { "Warning" } else { "Normal" },
            "reason": event.reason,
            "message": prefix(&event.message, LONGEST_MESSAGE),
            "source": {"component": component},
            "reportingComponent": component,
            "firstTimestamp": time,
            "lastTimestamp": time,
            "count": 1,
        });
        let path = Resource::built_in("", "events").collection(&namespace);
        match self.api.write(Method::POST, &path, JSON, &body).await {
            Ok(_) => {}
            // A namespace that is being deleted refuses new objects with the same status.
            Err(error) if error.code == Some(403) && !error.message.contains("being terminated") => {
                let mut silenced = self.silenced.lock();
                if silenced.is_empty() {
                    warn!(%error, "Events are forbidden, so none is recorded");
                }
                silenced.insert(namespace, Instant::now() + SILENCE);
            }
            Err(error) => debug!(%error, "an Event was not recorded"),
        }
    }
}

fn prefix(text: &str, bytes: usize) -> &str {
    text.get(..text.floor_char_boundary(bytes)).unwrap_or_default()
}
