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
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, timeout_at};
use tracing::{debug, warn};

use super::{ApiServer, Body, JSON, Resource};

const LONGEST_MESSAGE: usize = 1024;
/// Leaves room for a suffix in a name of at most 253 characters.
const LONGEST_STEM: usize = 200;
const SILENCE: Duration = Duration::from_secs(600);
const QUEUE: usize = 512;
/// From this many running passes on, Events wait. They are an eighth of what a create costs the API server.
const BURST: usize = 16;
const LONGEST_WAIT: Duration = Duration::from_secs(10);

/// Sends Events one at a time, behind their passes, so that in a burst the writes that make progress go first.
pub struct Events {
    sender: Arc<Sender>,
    queue: mpsc::Sender<Queued>,
    running_passes: watch::Sender<usize>,
}

enum Queued {
    /// With the time past which it does not wait for a burst to end.
    Note(Note, Instant),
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
        let (running_passes, mut running) = watch::channel(0);
        tokio::spawn(async move {
            while let Some(next) = queued.recv().await {
                match next {
                    Queued::Note(note, due) => {
                        let _ = timeout_at(due, running.wait_for(|passes| *passes < BURST)).await;
                        behind.send(note).await;
                    }
                    Queued::Mark(mark) => drop(mark.send(())),
                }
            }
        });
        Self { sender, queue, running_passes }
    }

    /// Runs `pass`, counting it towards a burst.
    pub async fn behind(&self, pass: impl Future<Output = ()>) {
        self.running_passes.send_modify(|passes| *passes += 1);
        pass.await;
        self.running_passes.send_modify(|passes| *passes -= 1);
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
        let queued = Queued::Note(note, Instant::now() + LONGEST_WAIT);
        if let Err(TrySendError::Full(Queued::Note(note, _))) = self.queue.try_send(queued) {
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
        match self.api.write(Method::POST, &path, Body::new(JSON, &body)).await {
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

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use futures::FutureExt;
    use futures::future::join_all;

    use super::*;
    use crate::fence::Fence;
    use crate::kubernetes::stand_in;

    /// Events, and how many have reached the API server.
    async fn events() -> (Events, impl Fn() -> usize) {
        let (received, fence) = (Arc::new(AtomicUsize::new(0)), Arc::new(Fence::closed("standby")));
        let count = received.clone();
        let client = stand_in::client(move |_| Some(count.fetch_add(1, Ordering::Relaxed).to_string())).await;
        fence.open();
        let service = Service::default();
        (Events::start(ApiServer::new(client, &service, fence), &service), move || received.load(Ordering::Relaxed))
    }

    async fn publish(events: &Events) {
        let event = Event { warning: false, reason: "Applied", message: String::new() };
        events.publish("Role", &Metadata::default(), event).await;
    }

    #[tokio::test]
    async fn a_burst_holds_back_what_fits_the_queue_and_loses_nothing() {
        let ((events, received), (end, ended)) = (events().await, oneshot::channel::<()>());
        let ended = ended.map(drop).shared();
        let burst = join_all((0..BURST).map(|_| events.behind(ended.clone())));
        let overflow = async {
            // One more than the queue holds is in the sender's hands.
            for _ in 0..QUEUE + 1 + 5 {
                publish(&events).await;
            }
            assert_eq!(received(), 5);
            drop(end);
        };
        futures::future::join(burst, overflow).await;
        events.flushed().await;
        assert_eq!(received(), QUEUE + 1 + 5);
    }

    #[tokio::test]
    async fn a_burst_that_never_ends_holds_an_event_back_only_so_long() {
        let (events, received) = events().await;
        events.running_passes.send_replace(BURST);
        publish(&events).await;
        tokio::time::pause();
        tokio::time::advance(LONGEST_WAIT).await;
        tokio::time::resume();
        events.flushed().await;
        assert_eq!(received(), 1);
    }
}
