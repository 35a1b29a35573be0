//! The two HTTP listeners: health and metrics.

use std::time::Duration;

use http::header::CONTENT_TYPE;
use http::{Request, Response, StatusCode};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio::time::{sleep, timeout};

use crate::config::{BadFlag, Config};
use crate::metrics::METRICS;

const LONGEST_CONNECTION: Duration = Duration::from_secs(30);

/// The media type and body for a path.
type Pages = fn(&str) -> Option<(&'static str, String)>;

pub async fn serve(config: &Config) -> Result<(), BadFlag> {
    let listeners: [(_, _, Pages); 2] =
        [("healthz-addr", &config.health_address, health), ("metrics-addr", &config.metrics_address, metrics)];
    for (flag, address, pages) in listeners {
        if let Some(address) = address {
            let bound = TcpListener::bind(address).await;
            let listener =
                bound.map_err(|error| BadFlag { flag, problem: format!("cannot listen on {address}: {error}") })?;
            tokio::spawn(accept(listener, pages));
        }
    }
    Ok(())
}

fn health(path: &str) -> Option<(&'static str, String)> {
    matches!(path, "/healthz" | "/readyz").then(|| ("text/plain", "ok".into()))
}

fn metrics(path: &str) -> Option<(&'static str, String)> {
    let text = (path == "/metrics").then(|| METRICS.render())?.ok()?;
    Some(("application/openmetrics-text; version=1.0.0; charset=utf-8", text))
}

async fn accept(listener: TcpListener, pages: Pages) {
    loop {
        let Ok((socket, _)) = listener.accept().await else {
            // Out of file descriptors, most likely.
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        let answer = service_fn(move |request: Request<Incoming>| {
            std::future::ready(match pages(request.uri().path()) {
                Some((media_type, body)) => Response::builder().header(CONTENT_TYPE, media_type).body(body),
                None => Response::builder().status(StatusCode::NOT_FOUND).body("not found".to_owned()),
            })
        });
        let connection = http1::Builder::new().keep_alive(false).serve_connection(TokioIo::new(socket), answer);
        tokio::spawn(timeout(LONGEST_CONNECTION, connection));
    }
}
