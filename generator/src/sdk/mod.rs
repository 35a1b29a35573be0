//! The AWS SDK for Rust: which crate serves a model, what that crate really has, and the adapters that call it.

mod adapters;
mod names;
mod prune;
mod registry;
mod source;

use std::path::PathBuf;

pub use adapters::{Adapters, adapters};
pub use prune::prune;
pub use registry::{crate_for, crate_name};

/// One release of an SDK crate.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Crate {
    /// As in `aws-sdk-ec2`.
    pub name: String,
    /// As in `1.291.0`.
    pub version: String,
}

#[derive(Debug, thiserror::Error)]
pub enum SdkError {
    #[error("`{0}` is not an exact version such as 1.2.3")]
    Version(String),
    #[error("cargo cannot provide {name}: {problem}")]
    Cargo { name: String, problem: String },
    #[error("cannot read {}: {source}", path.display())]
    Read { path: PathBuf, source: std::io::Error },
    #[error("{krate} has no operation {operation}")]
    NoOperation { krate: String, operation: String },
}
