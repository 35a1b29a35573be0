//! The two HTTP listeners: health and metrics.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use http::header::CONTENT_TYPE;
use http::{Request, Response, StatusCode};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use socket2::SockRef;
use tokio::net::{TcpListener, TcpSocket};
use tokio::time::{sleep, timeout};

use crate::config::{BadFlag, Config};
use crate::metrics::METRICS;
use crate::tasks::Tasks;

const LONGEST_CONNECTION: Duration = Duration::from_secs(30);
const BACKLOG: u32 = 128;
const TEXT: &str = "text/plain";

/// The status, media type and body for a path, given whether the controller is ready.
type Pages = fn(&str, bool) -> Option<(StatusCode, &'static str, String)>;

pub async fn serve(config: &Config, is_ready: &Arc<AtomicBool>, tasks: &Tasks) -> Result<(), BadFlag> {
    let listeners: [(_, _, Pages); 2] =
        [("healthz-addr", &config.health_address, health), ("metrics-addr", &config.metrics_address, metrics)];
    for (flag, address, pages) in listeners {
        if let Some(address) = address {
            let bound = listen(address).await;
            let listener =
                bound.map_err(|error| BadFlag { flag, problem: format!("cannot listen on {address}: {error}") })?;
            tasks.supervise("answers probes", accept(listener, pages, is_ready.clone()));
        }
    }
    Ok(())
}

/// A wildcard address stands for IPv4 and IPv6 alike, as it does in Go and so in ACK's chart values.
async fn listen(address: &str) -> io::Result<TcpListener> {
    let Some(wildcard) = address.parse::<SocketAddr>().ok().filter(|parsed| parsed.ip().is_unspecified()) else {
        return TcpListener::bind(address).await;
    };
    match listen_on_both(wildcard.port()) {
        // The node has no IPv6.
        Err(error) if error.kind() != ErrorKind::AddrInUse => {
            TcpListener::bind((Ipv4Addr::UNSPECIFIED, wildcard.port())).await
        }
        bound => bound,
    }
}

fn listen_on_both(port: u16) -> io::Result<TcpListener> {
    let socket = TcpSocket::new_v6()?;
    SockRef::from(&socket).set_only_v6(false)?;
    socket.set_reuseaddr(true)?;
    socket.bind((Ipv6Addr::UNSPECIFIED, port).into())?;
    socket.listen(BACKLOG)
}

fn health(path: &str, is_ready: bool) -> Option<(StatusCode, &'static str, String)> {
    match path {
        "/readyz" if !is_ready => Some((StatusCode::SERVICE_UNAVAILABLE, TEXT, "some kinds are not listed yet".into())),
        "/healthz" | "/readyz" => Some((StatusCode::OK, TEXT, "ok".into())),
        _ => None,
    }
}

fn metrics(path: &str, _: bool) -> Option<(StatusCode, &'static str, String)> {
    let text = (path == "/metrics").then(|| METRICS.render())?.ok()?;
    Some((StatusCode::OK, "application/openmetrics-text; version=1.0.0; charset=utf-8", text))
}

async fn accept(listener: TcpListener, pages: Pages, is_ready: Arc<AtomicBool>) {
    loop {
        let Ok((socket, _)) = listener.accept().await else {
            // Out of file descriptors, most likely.
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        let is_ready = is_ready.clone();
        let answer = service_fn(move |request: Request<Incoming>| {
            let page = pages(request.uri().path(), is_ready.load(Ordering::Relaxed));
            let (status, media_type, body) = page.unwrap_or((StatusCode::NOT_FOUND, TEXT, "not found".into()));
            std::future::ready(Response::builder().status(status).header(CONTENT_TYPE, media_type).body(body))
        });
        let connection = http1::Builder::new().keep_alive(false).serve_connection(TokioIo::new(socket), answer);
        tokio::spawn(timeout(LONGEST_CONNECTION, connection));
    }
}

#[cfg(test)]
mod tests {
    use tokio::net::TcpStream;

    use super::*;

    #[tokio::test]
    async fn a_wildcard_address_is_reached_over_each_loopback_that_the_machine_has() {
        let has_ipv6 = TcpListener::bind("[::1]:0").await.is_ok();
        for (address, expected) in
            [("0.0.0.0:0", [true, has_ipv6]), ("[::]:0", [true, has_ipv6]), ("127.0.0.1:0", [true, false])]
        {
            let listener = listen(address).await.unwrap();
            let port = listener.local_addr().unwrap().port();
            let reached = [TcpStream::connect(("127.0.0.1", port)).await, TcpStream::connect(("::1", port)).await];
            assert_eq!(reached.map(|connection| connection.is_ok()), expected, "{address}");
        }
    }
}
