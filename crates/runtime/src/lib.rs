//! The process around Tack's engine: everything that a controller needs besides the reconcile itself.
//!
//! | Item | Used by |
//! |---|---|
//! | [`hooks`] | The Rust that you write for a service |
//! | [`Controller`], [`sdk`] | The code that `tack-generate` writes for it |
//! | [`main`] | Its program |
//! | [`main_of`] | A program that holds several controllers |
//!
//! What this page does not list serves Tack's own crates and generated code, and may change in any release.
//!
//! ```no_run
//! # mod tack_sqs_controller {
//! #     pub const CONTROLLER: tack_runtime::Controller = tack_runtime::Controller {
//! #         version: "0.1.0", description: "{}", crds: &[], hooks: &[], connect: |_, _| unimplemented!(),
//! #     };
//! # }
//! fn main() -> std::process::ExitCode {
//!     tack_runtime::main(tack_sqs_controller::CONTROLLER)
//! }
//! ```

// API server ─ watch ─> worker (one per kind: cache, resync) ─> schedule ─> reconcile (engine) ─> aws ─> AWS
//                          │                                                 │
//                          └──> relations (who refers to whom) <─────────────┴──> placement (which account)
//
// All of that is made anew for each `term` as leader. `config` and `kubernetes` also serve `kubectl-tack`.

#![deny(missing_docs, unsafe_code)]

mod aws;
mod commands;
#[doc(hidden)]
pub mod config;
mod export;
mod fence;
pub mod hooks;
#[doc(hidden)]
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
#[doc(hidden)]
pub mod term;
mod worker;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::process::ExitCode;

#[doc(hidden)]
pub use commands::protocol;
#[doc(hidden)]
pub use system::Allocator;
#[doc(hidden)]
pub use tack_engine as engine;
#[doc(hidden)]
pub use {futures, k8s_openapi, kube, serde, serde_json, tack_api as api};

/// What a generated service crate hands to the runtime.
#[derive(Clone, Copy)]
pub struct Controller {
    /// The version of the service's crate.
    pub version: &'static str,
    /// The generator's description of the service's kinds, as JSON.
    pub description: &'static str,
    /// The YAML of the service's CRDs, then of the two shared ones.
    pub crds: &'static [&'static str],
    /// The hooks that the description names.
    pub hooks: engine::Hooks,
    /// Makes the SDK's client for one account and region.
    pub connect: fn(&sdk::SdkConfig, sdk::ClientOptions) -> Box<dyn sdk::Client>,
}

/// Runs the controller, or the subcommand that the command line names.
pub fn main(controller: Controller) -> ExitCode {
    exit_code(commands::dispatch(controller))
}

/// Like [`main`], for the controller whose name the variable `TACK_SERVICE` holds.
pub fn main_of(controllers: &[(&str, Controller)]) -> ExitCode {
    exit_code(commands::dispatch_by_name(controllers))
}

fn exit_code(outcome: Result<ExitCode, commands::Failure>) -> ExitCode {
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}

/// Stands in for a value that only needs comparing, within this process.
fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// An error and its causes on one line, since the outermost often says only "dispatch failure".
#[doc(hidden)]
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
