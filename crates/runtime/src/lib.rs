//! The process around [`tack_engine`]: everything that a controller needs besides the reconcile itself.
//!
//! ```text
//! API server ─ watch ─> worker (one per kind: cache, resync) ─> schedule ─> reconcile (engine) ─> aws ─> AWS
//!                          │                                                 │
//!                          └──> relations (who refers to whom) <─────────────┴──> placement (which account)
//! ```
//!
//! All of that is made anew for each [`term`] as leader. [`config`] and [`kubernetes`] also serve `kubectl-tack`.

#![deny(unsafe_code)]

mod aws;
mod commands;
pub mod config;
mod export;
mod fence;
pub mod hooks;
pub mod kubernetes;
mod logging;
mod metrics;
mod observed;
mod placement;
mod probes;
mod relations;
mod schedule;
pub mod sdk;
mod system;
mod tasks;
pub mod term;
mod worker;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::process::ExitCode;

pub use commands::protocol;
pub use system::Allocator;
pub use tack_engine as engine;
pub use {futures, k8s_openapi, kube, serde, serde_json, tack_api as api};

/// What a generated service crate hands to the runtime.
#[derive(Clone, Copy)]
pub struct Controller {
    pub version: &'static str,
    /// The JSON of a [`Service`](api::description::Service).
    pub description: &'static str,
    /// The YAML of the service's CRDs, then of the two shared ones.
    pub crds: &'static [&'static str],
    pub hooks: engine::Hooks,
    pub connect: fn(&sdk::SdkConfig, sdk::ClientOptions) -> Box<dyn sdk::Client>,
}

/// Runs the controller, or the subcommand that the command line names.
pub fn main(controller: Controller) -> ExitCode {
    match commands::dispatch(controller) {
        Ok(code) => code,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Stands in for a value that only needs comparing, within this process.
fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// An error and its causes on one line, since the outermost often says only "dispatch failure".
pub fn explain(error: &dyn std::error::Error) -> String {
    let mut text = error.to_string();
    let mut next = error.source();
    while let Some(cause) = next {
        let part = cause.to_string();
        if !text.contains(&part) {
            text = format!("{text}: {part}");
        }
        next = cause.source();
    }
    text
}
