//! Events about objects. They use core/v1, which takes one request and one permission.

use std::collections::HashMap;
use std::time::Duration;

use http::Method;
use parking_lot::Mutex;
use serde_json::json;
use tack_api::description::Service;
use tack_api::names::VERSION;
use tack_engine::{Event, Metadata};
use tokio::time::Instant;
use tracing::{debug, warn};

use super::{ApiServer, JSON, Resource, timestamp};

const LONGEST_MESSAGE: usize = 1024;
/// Leaves room for a suffix in a name of at most 253 characters.
const LONGEST_STEM: usize = 200;
const SILENCE: Duration = Duration::from_secs(600);

pub struct Events {
    api: ApiServer,
    api_version: String,
    /// Namespaces in which Events were forbidden, and until when none is tried.
    silenced: Mutex<HashMap<String, Instant>>,
}

impl Events {
    pub fn new(api: ApiServer, service: &Service) -> Self {
        Self { api, api_version: format!("{}/{VERSION}", service.group), silenced: Mutex::default() }
    }

    pub async fn publish(&self, kind: &str, about: &Metadata, event: Event) {
        if self.silenced.lock().get(&about.namespace).is_some_and(|until| Instant::now() < *until) {
            return;
        }
        let (now, component) = (timestamp(0), &self.api.0.field_manager);
        let stem = prefix(&about.name, LONGEST_STEM).trim_end_matches(['.', '-']);
        let body = json!({
            "apiVersion": "v1",
            "kind": "Event",
            "metadata": {"name": format!("{stem}.{:x}", k8s_openapi::jiff::Timestamp::now().as_nanosecond())},
            "involvedObject": {
                "apiVersion": self.api_version, "kind": kind, "namespace": about.namespace, "name": about.name,
                "uid": about.uid, "resourceVersion": about.resource_version,
            },
            "type": if event.warning { "Warning" } else { "Normal" },
            "reason": event.reason,
            "message": prefix(&event.message, LONGEST_MESSAGE),
            "source": {"component": component},
            "reportingComponent": component,
            "firstTimestamp": now,
            "lastTimestamp": now,
            "count": 1,
        });
        let path = Resource::built_in("", "events").collection(&about.namespace);
        match self.api.write(Method::POST, &path, JSON, &body).await {
            Ok(_) => {}
            // A namespace that is being deleted refuses new objects with the same status.
            Err(error) if error.code == Some(403) && !error.message.contains("being terminated") => {
                let mut silenced = self.silenced.lock();
                if silenced.is_empty() {
                    warn!(%error, "Events are forbidden, so none is recorded");
                }
                silenced.insert(about.namespace.clone(), Instant::now() + SILENCE);
            }
            Err(error) => debug!(%error, "an Event was not recorded"),
        }
    }
}

fn prefix(text: &str, bytes: usize) -> &str {
    text.get(..text.floor_char_boundary(bytes)).unwrap_or_default()
}
