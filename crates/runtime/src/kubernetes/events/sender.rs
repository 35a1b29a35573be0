//! Records one Event, or counts it onto an earlier one that says the same.

use std::collections::HashMap;
use std::time::Duration;

use k8s_openapi::api::core::v1::{self, EventSource, ObjectReference};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use kube::Api;
use kube::api::ObjectMeta;
use parking_lot::Mutex;
use serde_json::json;
use tack_api::description::Service;
use tack_api::names::VERSION;
use tack_engine::{Event, Metadata};
use tokio::time::Instant;
use tracing::{debug, warn};

use crate::digest;
use crate::kubernetes::{ApiError, ApiServer, Name, Resource};

const LONGEST_MESSAGE: usize = 1024;
/// Leaves room for a suffix in a name of at most 253 characters.
const LONGEST_STEM: usize = 200;
const SILENCE: Duration = Duration::from_secs(600);
/// With this many series known, all are forgotten, and each starts again with a new Event.
const MOST_SERIES: usize = 4096;

/// An Event in a tenth of the room that its typed form takes.
pub struct Note {
    kind: &'static str,
    about: Name,
    uid: String,
    resource_version: String,
    event: Event,
    at: Timestamp,
}

/// A Warning that has been recorded.
#[derive(Clone, Copy)]
struct Series {
    /// It gives the Event's name.
    began: Timestamp,
    count: i32,
}

pub struct Sender {
    api: ApiServer,
    api_version: String,
    /// Namespaces in which Events were forbidden, and until when none is tried.
    silenced: Mutex<HashMap<String, Instant>>,
    /// By a digest of the object and the text.
    series: Mutex<HashMap<u64, Series>>,
}

impl Sender {
    pub fn new(api: ApiServer, service: &Service) -> Self {
        let api_version = format!("{}/{VERSION}", service.group);
        Self { api, api_version, silenced: Mutex::default(), series: Mutex::default() }
    }

    pub fn note(&self, kind: &'static str, about: &Metadata, event: Event) -> Note {
        let (uid, resource_version) = (about.uid.clone(), about.resource_version.clone());
        Note { kind, about: Name::of(about), uid, resource_version, event, at: self.api.timestamp() }
    }

    pub async fn send(&self, note: Note) {
        let namespace = note.about.namespace();
        if self.silenced.lock().get(namespace).is_some_and(|until| Instant::now() < *until) {
            return;
        }
        let key = note.event.warning.then(|| digest((&note.uid, note.event.reason, &note.event.message)));
        let earlier = key.and_then(|key| self.series.lock().get(&key).copied());
        let recorded = match earlier {
            Some(series) => self.repeat(&note, series).await,
            None => self.create(&note).await,
        };
        match recorded {
            Ok(series) => {
                let mut known = self.series.lock();
                if known.len() >= MOST_SERIES {
                    known.clear();
                }
                known.extend(key.map(|key| (key, series)));
            }
            // A namespace that is being deleted refuses new objects with the same status.
            Err(error) if error.is_forbidden() && !error.message.contains("being terminated") => {
                let mut silenced = self.silenced.lock();
                if silenced.is_empty() {
                    warn!(%error, "Events are forbidden, so none is recorded");
                }
                silenced.insert(namespace.into(), Instant::now() + SILENCE);
            }
            Err(error) => debug!(%error, "an Event was not recorded"),
        }
    }

    async fn repeat(&self, note: &Note, Series { began, count }: Series) -> Result<Series, ApiError> {
        let (name, count) = (Name::new(note.about.namespace(), &name_of(note, began)), count.saturating_add(1));
        let patch = json!({"count": count, "lastTimestamp": Time(note.at)});
        match self.api.merge(&Resource::built_in("", "events"), &name, patch).await {
            // The Event has expired, or the role allows only `create`.
            Err(error) if error.is_not_found() || error.is_forbidden() => self.create(note).await,
            patched => patched.map(|_| Series { began, count }),
        }
    }

    async fn create(&self, note: &Note) -> Result<Series, ApiError> {
        let request = || async {
            let events = Api::<v1::Event>::namespaced(self.api.0.client.clone(), note.about.namespace());
            events.create(&self.api.post_params(), &self.event(note)).await
        };
        self.api.write(request).await.map(|_| Series { began: note.at, count: 1 })
    }

    fn event(&self, note: &Note) -> v1::Event {
        let component = Some(self.api.0.field_manager.clone());
        v1::Event {
            metadata: ObjectMeta { name: Some(name_of(note, note.at)), ..ObjectMeta::default() },
            involved_object: ObjectReference {
                api_version: Some(self.api_version.clone()),
                kind: Some(note.kind.into()),
                namespace: Some(note.about.namespace().into()),
                name: Some(note.about.name().into()),
                uid: Some(note.uid.clone()),
                resource_version: Some(note.resource_version.clone()),
                field_path: None,
            },
            type_: Some(if note.event.warning { "Warning" } else { "Normal" }.into()),
            reason: Some(note.event.reason.into()),
            message: Some(prefix(&note.event.message, LONGEST_MESSAGE).into()),
            source: Some(EventSource { component: component.clone(), host: None }),
            reporting_component: component,
            first_timestamp: Some(Time(note.at)),
            last_timestamp: Some(Time(note.at)),
            count: Some(1),
            ..v1::Event::default()
        }
    }
}

fn name_of(note: &Note, began: Timestamp) -> String {
    format!("{}.{:x}", prefix(note.about.name(), LONGEST_STEM).trim_end_matches(['.', '-']), began.as_nanosecond())
}

fn prefix(text: &str, bytes: usize) -> &str {
    text.get(..text.floor_char_boundary(bytes)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kubernetes::stand_in::{StandIn, failure, ok};

    /// The method and the count of each request.
    async fn sent(server: StandIn, events: &[(bool, &str)]) -> Vec<String> {
        let (sender, about) =
            (Sender::new(server.api(), &Service::default()), Metadata { name: "app".into(), ..Metadata::default() });
        for &(warning, message) in events {
            sender
                .send(sender.note("Role", &about, Event { warning, reason: "Failed", message: message.into() }))
                .await;
        }
        server.requests().iter().map(|request| format!("{} {}", request.method, request.body["count"])).collect()
    }

    #[tokio::test]
    async fn a_repeated_warning_is_counted_onto_the_first() {
        let events = [(true, "a"), (true, "b"), (true, "a"), (true, "a"), (false, "c"), (false, "c")];
        let requests = sent(StandIn::new(|_| ok("{}")), &events).await;
        assert_eq!(requests, ["POST 1", "POST 1", "PATCH 2", "PATCH 3", "POST 1", "POST 1"]);
    }

    #[tokio::test]
    async fn a_warning_whose_event_cannot_be_patched_gets_a_new_one() {
        for code in [403, 404] {
            let server = StandIn::new(move |request| if request.method == "PATCH" { failure(code) } else { ok("{}") });
            assert_eq!(sent(server, &[(true, "a"); 2]).await, ["POST 1", "PATCH 2", "POST 1"]);
        }
    }
}
