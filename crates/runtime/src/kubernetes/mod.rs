//! The API server: the connection here, and objects, watches, Events, the Lease and CRDs beside.

mod error;
mod events;
pub(crate) mod install;
mod lease;
mod lookup;
pub mod names;
mod raw_object;
mod received;
#[cfg(test)]
mod stand_in;
mod watch;
mod writes;

use std::sync::Arc;
use std::time::{Duration, SystemTime};

pub use error::ApiError;
pub(crate) use events::Events;
use k8s_openapi::jiff::Timestamp;
use kube::Api;
use kube::api::{PatchParams, PostParams};
pub(crate) use lease::Lease;
pub use names::{Name, Resource};
pub use raw_object::RawObject;
use received::Received;
use serde::de::DeserializeOwned;
use tack_api::description::Service;
use tokio::sync::{Semaphore, broadcast};
pub use watch::{Update, Watch};

use crate::fence::Fence;

/// The client speaks HTTP/1.1, so each request in flight costs a TLS connection with its handshake and buffers.
const REQUESTS_AT_ONCE: usize = 12;
const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);

/// Tells the time of day.
pub type Clock = fn() -> SystemTime;

/// A connection to the cluster. Clones share it.
#[derive(Clone)]
pub struct ApiServer(Arc<Connection>);

struct Connection {
    client: kube::Client,
    field_manager: String,
    fence: Arc<Fence>,
    clock: Clock,
    turns: Semaphore,
    relists: broadcast::Sender<Resource>,
}

impl ApiServer {
    pub(crate) fn new(client: kube::Client, service: &Service, fence: Arc<Fence>, clock: Clock) -> Self {
        let field_manager = format!("tack-{}-controller", service.name);
        let (turns, relists) = (Semaphore::new(REQUESTS_AT_ONCE), broadcast::Sender::new(64));
        Self(Arc::new(Connection { client, field_manager, fence, clock, turns, relists }))
    }

    pub fn read_only(client: kube::Client) -> Self {
        Self::new(client, &Service::default(), Arc::new(Fence::closed("this command only reads")), SystemTime::now)
    }

    /// Whatever is at `path`, for discovery and for objects that are wanted whole.
    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, ApiError> {
        let request = http::Request::get(path).body(Vec::new()).map_err(kube::Error::HttpError)?;
        self.read(|| self.0.client.request(request)).await
    }

    pub(crate) fn now(&self) -> SystemTime {
        (self.0.clock)()
    }

    pub(crate) fn timestamp(&self) -> Timestamp {
        Timestamp::try_from(self.now()).unwrap_or_default()
    }

    /// Has every watch of `resource` list it again.
    pub(crate) fn relist(&self, resource: Resource) {
        let _ = self.0.relists.send(resource);
    }

    /// An empty namespace stands for the cluster.
    fn objects(&self, resource: &Resource, namespace: &str) -> Api<Received> {
        Received::api(self.0.client.clone(), resource, namespace)
    }

    fn post_params(&self) -> PostParams {
        PostParams { field_manager: Some(self.0.field_manager.clone()), ..PostParams::default() }
    }

    fn patch_params(&self) -> PatchParams {
        PatchParams { field_manager: Some(self.0.field_manager.clone()), ..PatchParams::default() }
    }

    /// `request` makes the future, so that no waiting reconcile has room for one.
    async fn read<T, F: Future<Output = kube::Result<T>>>(&self, request: impl FnOnce() -> F) -> Result<T, ApiError> {
        let _turn = self.0.turns.acquire().await;
        within(REQUEST_TIMEOUT, Box::pin(request())).await
    }

    async fn write<T, F: Future<Output = kube::Result<T>>>(&self, request: impl FnOnce() -> F) -> Result<T, ApiError> {
        let _turn = self.0.turns.acquire().await;
        self.0.fence.check().map_err(ApiError::local)?;
        within(REQUEST_TIMEOUT, Box::pin(request())).await
    }
}

async fn within<T, E: Into<ApiError>>(
    patience: Duration,
    request: impl Future<Output = Result<T, E>>,
) -> Result<T, ApiError> {
    let reply = tokio::time::timeout(patience, request).await;
    reply.map_err(|_| ApiError::local("the API server did not answer in time"))?.map_err(Into::into)
}
