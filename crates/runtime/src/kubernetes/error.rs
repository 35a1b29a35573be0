//! Failed requests to the API server.

use tack_engine::ClusterError;

use crate::explain;

/// A request that did not succeed.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct ApiError {
    /// The HTTP status, if there was a reply.
    pub code: Option<u16>,
    pub message: String,
    /// The object that the API server itself says it does not have.
    missing: Option<String>,
}

impl ApiError {
    pub(super) fn local(message: impl Into<String>) -> Self {
        Self { code: None, message: message.into(), missing: None }
    }

    /// Any 404. A proxy gives one too, and so does an API server that does not serve the kind yet.
    pub fn is_not_found(&self) -> bool {
        self.code == Some(404)
    }

    /// Whether the object of this name certainly does not exist.
    pub fn is_gone(&self, name: &str) -> bool {
        self.missing.as_deref() == Some(name)
    }

    pub fn is_forbidden(&self) -> bool {
        self.code == Some(403)
    }
}

impl From<kube::Error> for ApiError {
    fn from(error: kube::Error) -> Self {
        match error {
            kube::Error::Api(status) => {
                let missing = status.details.filter(|_| status.reason == "NotFound").map(|details| details.name);
                let message = if status.message.is_empty() { format!("HTTP {}", status.code) } else { status.message };
                Self { code: Some(status.code), message, missing }
            }
            // serde's own text quotes the value, which may be a Secret's.
            kube::Error::SerdeError(error) => {
                Self::local(format!("the API server's reply is malformed at column {}", error.column()))
            }
            other => Self::local(explain(&other)),
        }
    }
}

/// [`ClusterError::Gone`] takes more than an error: see [`ApiServer::refresh`](super::ApiServer::refresh).
impl From<ApiError> for ClusterError {
    fn from(error: ApiError) -> Self {
        if error.code == Some(409) { Self::Conflict } else { Self::Other(error.message) }
    }
}
