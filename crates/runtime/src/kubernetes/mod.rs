//! The API server: single requests here, and watches, Events, the Lease and CRDs beside.

mod events;
mod feed;
pub(crate) mod install;
mod lease;
mod listing;
mod lookup;
pub mod names;
#[cfg(test)]
mod stand_in;
mod watch;
mod wire;

use std::sync::Arc;
use std::time::Duration;

pub(crate) use events::Events;
use http::Method;
use http::header::CONTENT_TYPE;
pub(crate) use lease::Lease;
pub use names::{Name, Resource};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tack_api::description::Service;
use tack_engine::{ClusterError, Metadata};
use tokio::sync::{Semaphore, broadcast};
pub use watch::{Update, Watch};
pub use wire::Wire;

use crate::explain;
use crate::fence::Fence;

/// The client speaks HTTP/1.1, so each request in flight costs a TLS connection with its handshake and buffers.
const REQUESTS_AT_ONCE: usize = 12;
const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);

const JSON: &str = "application/json";
const MERGE_PATCH: &str = "application/merge-patch+json";
const JSON_PATCH: &str = "application/json-patch+json";

/// A request that did not succeed.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct ApiError {
    /// The HTTP status, if there was a reply.
    pub code: Option<u16>,
    pub message: String,
}

impl ApiError {
    fn local(message: impl Into<String>) -> Self {
        Self { code: None, message: message.into() }
    }

    pub fn is_not_found(&self) -> bool {
        self.code == Some(404)
    }

    pub fn is_forbidden(&self) -> bool {
        self.code == Some(403)
    }
}

impl From<kube::Error> for ApiError {
    fn from(error: kube::Error) -> Self {
        match error {
            kube::Error::Api(status) => Self { code: Some(status.code), message: status.message },
            other => Self::local(explain(&other)),
        }
    }
}

impl From<ApiError> for ClusterError {
    fn from(error: ApiError) -> Self {
        match error.code {
            Some(404) => Self::Gone,
            Some(409) => Self::Conflict,
            _ => Self::Other(error.message),
        }
    }
}

/// What a request carries, as bytes, which take a tenth of a JSON tree's room while it waits its turn.
struct Body {
    media_type: &'static str,
    bytes: serde_json::Result<Vec<u8>>,
}

impl Body {
    fn new(media_type: &'static str, content: &impl Serialize) -> Self {
        Self { media_type, bytes: serde_json::to_vec(content) }
    }
}

/// A connection to the cluster. Clones share it.
#[derive(Clone)]
pub struct ApiServer(Arc<Connection>);

struct Connection {
    client: kube::Client,
    field_manager: String,
    fence: Arc<Fence>,
    turns: Semaphore,
    relists: broadcast::Sender<Resource>,
}

impl ApiServer {
    /// Reads `KUBECONFIG` or the pod's service account. It makes no request.
    pub async fn connect(service: &Service, fence: Arc<Fence>) -> Result<Self, String> {
        let client = kube::Client::try_default().await;
        let client = client.map_err(|error| {
            format!("no cluster is configured; set KUBECONFIG or run in a pod: {}", explain(&error))
        })?;
        Ok(Self::new(client, service, fence))
    }

    pub fn new(client: kube::Client, service: &Service, fence: Arc<Fence>) -> Self {
        let field_manager = format!("tack-{}-controller", service.name);
        let (turns, relists) = (Semaphore::new(REQUESTS_AT_ONCE), broadcast::Sender::new(64));
        Self(Arc::new(Connection { client, field_manager, fence, turns, relists }))
    }

    pub fn client(&self) -> &kube::Client {
        &self.0.client
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, ApiError> {
        let _turn = self.0.turns.acquire().await;
        decode(&self.send(Method::GET, path, None).await?)
    }

    /// Applies a merge patch.
    pub async fn merge(&self, path: &str, patch: &Value) -> Result<Wire, ApiError> {
        decode(&self.write(Method::PATCH, path, Body::new(MERGE_PATCH, patch)).await?)
    }

    /// The object that `metadata` describes, and not a later one of the same name.
    pub async fn refresh(&self, resource: &Resource, metadata: &Metadata) -> Result<Wire, ClusterError> {
        let found: Wire = self.get(&resource.path(&metadata.namespace, &metadata.name)).await?;
        if found.metadata.uid == metadata.uid { Ok(found) } else { Err(ClusterError::Gone) }
    }

    /// Applies a merge patch to the object, and never to a later one of the same name.
    pub async fn patch(
        &self,
        resource: &Resource,
        metadata: &Metadata,
        mut patch: Value,
    ) -> Result<Wire, ClusterError> {
        tack_api::description::Path::from("metadata.uid").set(&mut patch, metadata.uid.as_str().into());
        let written = self.merge(&resource.path(&metadata.namespace, &metadata.name), &patch).await;
        self.unless_replaced(resource, metadata, written).await
    }

    /// Replaces the object's status, whatever its version.
    pub async fn write_status(
        &self,
        resource: &Resource,
        metadata: &Metadata,
        status: &Value,
    ) -> Result<Wire, ClusterError> {
        #[derive(Serialize)]
        struct Edit<T> {
            op: &'static str,
            path: &'static str,
            value: T,
        }
        let same_object = Edit { op: "test", path: "/metadata/uid", value: &metadata.uid };
        let patch = Body::new(JSON_PATCH, &(same_object, Edit { op: "add", path: "/status", value: status }));
        let path = resource.path(&metadata.namespace, &metadata.name) + "/status";
        let written = self.write(Method::PATCH, &path, patch).await.and_then(|reply| decode(&reply));
        self.unless_replaced(resource, metadata, written).await
    }

    /// A wrong UID gets the same 422 as a value that the schema refuses.
    async fn unless_replaced(
        &self,
        resource: &Resource,
        metadata: &Metadata,
        written: Result<Wire, ApiError>,
    ) -> Result<Wire, ClusterError> {
        if written.as_ref().is_err_and(|error| error.code == Some(422)) {
            self.refresh(resource, metadata).await?;
        }
        Ok(written?)
    }

    /// One key of an opaque Secret. The error never holds any of its data.
    pub async fn secret(&self, namespace: &str, name: &str, key: &str) -> Result<String, String> {
        #[derive(Deserialize)]
        struct Secret {
            r#type: Option<String>,
            #[serde(default)]
            data: Value,
        }
        let missing = |cause: &str| format!("kubernetes secret not found: {namespace}/{name}: {cause}");
        if !names::is_dns_label(namespace) || !names::is_object_name(name) {
            return Err(missing("no Secret can have this name"));
        }
        let path = Resource::built_in("", "secrets").path(namespace, name);
        let secret: Secret = self.get(&path).await.map_err(|error| missing(&error.message))?;
        if secret.r#type.is_some_and(|found| found != "Opaque") {
            return Err(format!("only opaque secrets can be used: {namespace}/{name}"));
        }
        let encoded = secret.data[key].as_str().ok_or_else(|| missing(&format!("it has no key {key:?}")))?;
        let text = aws_smithy_types::base64::decode(encoded).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        text.ok_or_else(|| format!("key {key:?} of Secret {namespace}/{name} is not UTF-8 text"))
    }

    /// The UID of `kube-system`, which lasts as long as the cluster.
    pub async fn cluster_id(&self) -> Result<String, ApiError> {
        let namespace: Wire = self.get(&Resource::built_in("", "namespaces").path("", "kube-system")).await?;
        Some(namespace.metadata.uid)
            .filter(|uid| !uid.is_empty())
            .ok_or_else(|| ApiError::local("kube-system has no UID"))
    }

    /// Has every watch of `resource` list it again.
    pub(crate) fn relist(&self, resource: Resource) {
        let _ = self.0.relists.send(resource);
    }

    async fn write(&self, method: Method, path: &str, body: Body) -> Result<String, ApiError> {
        let _turn = self.0.turns.acquire().await;
        self.0.fence.check().map_err(ApiError::local)?;
        self.send(method, path, Some(body)).await
    }

    /// Neither waits its turn nor asks the fence, which suits only the Lease and the installing of CRDs.
    async fn send(&self, method: Method, path: &str, body: Option<Body>) -> Result<String, ApiError> {
        let request = http::Request::builder().method(method);
        let request = match body {
            Some(Body { media_type, bytes }) => {
                let uri = format!("{path}?fieldManager={}", self.0.field_manager);
                let bytes = bytes.map_err(|error| ApiError::local(error.to_string()))?;
                request.uri(uri).header(CONTENT_TYPE, media_type).body(bytes)
            }
            None => request.uri(path).body(Vec::new()),
        };
        let request = request.map_err(|error| ApiError::local(error.to_string()))?;
        exchange(&self.0.client, request, REQUEST_TIMEOUT).await
    }
}

async fn exchange(
    client: &kube::Client,
    request: http::Request<Vec<u8>>,
    patience: Duration,
) -> Result<String, ApiError> {
    let reply = tokio::time::timeout(patience, Box::pin(client.request_text(request))).await;
    Ok(reply.map_err(|_| ApiError::local("the API server did not answer in time"))??)
}

/// The error gives a position only, since serde's own text quotes the value, which may be a Secret's.
fn decode<T: DeserializeOwned>(reply: &str) -> Result<T, ApiError> {
    serde_json::from_str(reply)
        .map_err(|error| ApiError::local(format!("the API server's reply is malformed at column {}", error.column())))
}

/// The present time as Kubernetes writes it, with `digits` after the second.
pub(crate) fn timestamp(digits: usize) -> String {
    format!("{:.digits$}", k8s_openapi::jiff::Timestamp::now())
}
