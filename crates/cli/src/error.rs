//! Why a command fails. The message is printed, and the process exits with 1.

use std::io;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The command line asks for something that cannot be had.
    #[error("{0}")]
    Usage(String),
    /// With what was being read, written or run.
    #[error("{0}: {1}")]
    Io(String, io::Error),
    /// The manifests cannot be read, or have mistakes.
    #[error("{0}")]
    Manifests(String),
    /// The cluster cannot be reached, or denies a read.
    #[error("{0}")]
    Cluster(String),
    /// A controller is missing, or has failed.
    #[error("{0}")]
    Controller(String),
    /// The objects that were waited for are not Ready.
    #[error("{0}")]
    NotReady(String),
    /// A result cannot be written in the chosen format.
    #[error("{0}")]
    Encoding(String),
}

impl Error {
    pub fn io(subject: impl ToString) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io(subject.to_string(), cause)
    }
}
