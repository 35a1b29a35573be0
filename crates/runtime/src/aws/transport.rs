//! The one HTTP client behind every AWS call.

use std::collections::HashMap;
use std::time::Duration;

use aws_smithy_http_client::Connector;
use aws_smithy_http_client::proxy::ProxyConfig;
use aws_smithy_http_client::tls::Provider;
use aws_smithy_http_client::tls::rustls_provider::CryptoMode;
use aws_smithy_runtime_api::client::http::{SharedHttpClient, SharedHttpConnector, http_client_fn};
use parking_lot::Mutex;

pub const CONNECT_TIMEOUT: Duration = Duration::from_millis(3100);
/// Short, because a write on a connection that AWS has just closed is a write in doubt.
const IDLE_TIMEOUT: Duration = Duration::from_secs(5);

/// The SDK's own client parses the system's certificates again for each SDK client that is made from it. This one
/// does so once for each set of timeouts, and only when a call needs it.
pub fn client() -> SharedHttpClient {
    let connectors = Mutex::new(HashMap::new());
    http_client_fn(move |settings, _| {
        let connect = || {
            let builder = Connector::builder().connector_settings(settings.clone()).pool_idle_timeout(IDLE_TIMEOUT);
            let builder =
                builder.proxy_config(ProxyConfig::from_env()).tls_provider(Provider::Rustls(CryptoMode::AwsLc));
            SharedHttpConnector::new(builder.build())
        };
        connectors.lock().entry((settings.connect_timeout(), settings.read_timeout())).or_insert_with(connect).clone()
    })
}
