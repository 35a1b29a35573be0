//! An API server for unit tests.

use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;

/// A client of a server that gives `reply` to each request line, and hangs where there is none.
pub async fn client(reply: impl Fn(&str) -> Option<String> + Send + 'static) -> kube::Client {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap()).parse().unwrap();
    tokio::spawn(async move {
        let mut hung = Vec::new();
        loop {
            let (mut stream, mut head) = (BufReader::new(listener.accept().await.unwrap().0), String::new());
            while stream.read_line(&mut head).await.unwrap() > 2 {}
            match reply(head.lines().next().unwrap_or_default()) {
                Some(body) => stream.write_all(format!("HTTP/1.0 200 OK\r\n\r\n{body}\n").as_bytes()).await.unwrap(),
                None => hung.push(stream),
            }
        }
    });
    kube::Config::new(url).try_into().unwrap()
}
