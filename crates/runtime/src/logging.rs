//! Logs, on standard error.

use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt;
use tracing_subscriber::prelude::*;

use crate::config::Config;

pub fn start(config: &Config) {
    // The SDK and kube log request bodies and repeat failures that we report once, so only our own crates speak.
    let ours = Targets::new().with_target("tack", config.log_level);
    let lines = fmt::layer().with_writer(std::io::stderr).with_target(false).log_internal_errors(false);
    let lines =
        if config.plain_logs { lines.boxed() } else { lines.json().flatten_event(true).with_span_list(false).boxed() };
    // A program that embeds the runtime may have installed its own subscriber.
    let _ = tracing::subscriber::set_global_default(tracing_subscriber::registry().with(lines).with(ours));
    std::panic::set_hook(Box::new(|panic| tracing::error!(%panic, "this is a bug in the controller")));
}
