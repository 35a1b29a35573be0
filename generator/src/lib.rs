//! Turns an AWS API model and a file of hints into a controller.
//!
//! The stages, each over the immutable result of the one before:
//!
//! 1. [`hints`]: read `generator.yaml`, and check its shape.
//! 2. [`model`]: load the API model. [`sdk`] removes what the SDK crate lacks.
//! 3. [`resolve`]: infer what the hints leave open, check them against the model, and describe each kind.
//! 4. [`render`]: lay the description out as files, in memory. [`manual`] writes the reference pages among them.
//! 5. [`output`]: write those files, or compare them with what is there.
//!
//! [`project`] runs them for the services in a folder. [`init`] infers a new service's hints, and [`survey`] tries
//! that on every model. [`cloudformation`] holds hints against AWS's own schemas, and [`like`] against CRDs that a
//! user runs. [`trial`] builds a controller, and explains how its tests fail.

#![forbid(unsafe_code)]

pub mod cloudformation;
pub mod diagnostics;
pub mod explain;
pub mod hints;
pub mod init;
mod input;
pub mod like;
pub mod manual;
pub mod migrate;
pub mod model;
pub mod naming;
pub mod output;
pub mod project;
pub mod render;
pub mod resolve;
pub mod sdk;
pub mod survey;
pub mod trial;
pub mod wheel;

use std::path::PathBuf;

/// Why the generator stopped. It has then written nothing.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Mistakes in hints, already laid out against their file.
    #[error("{0}")]
    Hints(String),
    #[error("error: {0}")]
    Model(#[from] model::ModelError),
    #[error("error: {0}")]
    Sdk(#[from] sdk::SdkError),
    #[error("error: {0}")]
    Wheel(#[from] wheel::WheelError),
    #[error("error: {}: {cause}", path.display())]
    File { path: PathBuf, cause: std::io::Error },
    #[error("error: {0}")]
    Other(String),
}

impl Error {
    pub fn file(path: impl Into<PathBuf>) -> impl FnOnce(std::io::Error) -> Self {
        move |cause| Self::File { path: path.into(), cause }
    }
}
