//! An API server for unit tests, which works on a paused clock.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::SystemTime;

use futures::stream::{self, BoxStream};
use futures::{StreamExt, future};
use http::Response;
use http_body_util::StreamBody;
use hyper::body::{Bytes, Frame};
use kube::client::Body;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tack_api::description::Service;
use tokio::time::Instant;

use super::ApiServer;
use crate::fence::Fence;

#[derive(Clone)]
pub struct Request {
    pub method: http::Method,
    pub uri: String,
    pub body: Value,
    pub at: Instant,
}

pub type Reply = Response<StreamBody<BoxStream<'static, Result<Frame<Bytes>, Infallible>>>>;

pub struct StandIn {
    client: kube::Client,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl StandIn {
    pub fn new(answer: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        let (requests, answer) = (Arc::<Mutex<Vec<_>>>::default(), Arc::new(answer));
        let log = requests.clone();
        let serve = move |request: http::Request<Body>| {
            let (log, answer, (head, body)) = (log.clone(), answer.clone(), request.into_parts());
            async move {
                let body = serde_json::from_slice(&body.collect_bytes().await.unwrap()).unwrap_or_default();
                let request = Request { method: head.method, uri: head.uri.to_string(), body, at: Instant::now() };
                log.lock().push(request.clone());
                Ok::<_, Infallible>(answer(&request))
            }
        };
        Self { client: kube::Client::new(tower::service_fn(serve), ""), requests }
    }

    pub fn api(&self) -> ApiServer {
        let service = Service { name: "test".into(), ..Service::default() };
        ApiServer::new(self.client.clone(), &service, Arc::new(Fence::opened()), SystemTime::now)
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().clone()
    }
}

pub fn plain(code: u16, text: impl Into<String>) -> Reply {
    let body = stream::once(future::ok(Frame::data(text.into().into())));
    Response::builder().status(code).body(StreamBody::new(body.boxed())).unwrap()
}

pub fn ok(text: impl Into<String>) -> Reply {
    plain(200, text)
}

pub fn failure(code: u16) -> Reply {
    plain(code, json!({"kind": "Status", "code": code, "message": "injected"}).to_string())
}

/// A watch that stays open and says nothing.
pub fn silence() -> Reply {
    Response::new(StreamBody::new(stream::pending().boxed()))
}
