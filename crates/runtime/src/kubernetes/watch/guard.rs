//! What kube's watcher lacks: limits on how long a request takes, on how large a page is, and on how soon a watch may
//! follow the last.

use std::time::Duration;

use http::{Request, Response};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use kube::client::Body;
use tokio::time::{Instant, timeout};
use tower::BoxError;

/// A page that takes longer is on a dead connection.
const PAGE_TIMEOUT: Duration = Duration::from_secs(90);
const WATCH_START_TIMEOUT: Duration = Duration::from_secs(30);
/// The watcher resumes at once and without a word when a watch ends, however often a proxy ends it.
const SHORTEST_WATCH: Duration = Duration::from_secs(1);

/// A client for one watcher. A page of more than `largest_page` bytes fails as [too large](is_too_large).
pub fn guarded(client: kube::Client, largest_page: usize) -> kube::Client {
    let mut last_watch = None::<Instant>;
    let send = move |request: Request<Body>| {
        let is_watch = request.uri().query().is_some_and(|query| query.split('&').any(|part| part == "watch=true"));
        let is_hasty = is_watch && last_watch.replace(Instant::now()).is_some_and(|at| at.elapsed() < SHORTEST_WATCH);
        let client = client.clone();
        async move {
            let reply = match (is_watch, is_hasty) {
                (true, true) => return Err("the watch ended as soon as it began".into()),
                (true, false) => timeout(WATCH_START_TIMEOUT, async { Ok(client.send(request).await?) }).await,
                (false, _) => timeout(PAGE_TIMEOUT, page(&client, request, largest_page)).await,
            };
            reply.unwrap_or_else(|_| Err("the API server did not answer in time".into()))
        }
    };
    kube::Client::new(tower::service_fn(send), "")
}

async fn page(client: &kube::Client, request: Request<Body>, largest: usize) -> Result<Response<Body>, BoxError> {
    let (head, body) = client.send(request).await?.into_parts();
    Ok(Response::from_parts(head, Limited::new(body, largest).collect().await?.to_bytes().into()))
}

pub fn is_too_large(error: &kube::Error) -> bool {
    matches!(error, kube::Error::Service(cause) if cause.is::<LengthLimitError>())
}
