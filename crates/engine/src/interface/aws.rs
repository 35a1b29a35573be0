//! AWS, as the engine calls it.

use futures::future::BoxFuture;
use serde_json::Value;

/// One service in one account and region.
pub trait Aws: Send + Sync {
    /// Calls `operation` for one page. Members are spelled as in a CRD, timestamps are RFC 3339 text in UTC and
    /// blobs are base64.
    ///
    /// An implementation may repeat a read, and a write that was throttled. It must never repeat a write whose
    /// outcome it does not know.
    fn call<'a>(&'a self, operation: &'a str, input: &'a Value) -> BoxFuture<'a, Result<Value, AwsError>>;

    /// Whether the calling task answers an edit. Its reads then share no call with a drift check or a restart.
    fn is_urgent(&self) -> bool {
        false
    }
}

/// A call that did not succeed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{code}: {message}")]
pub struct AwsError {
    /// AWS's code, or a word of ours such as `Timeout` where there was no reply.
    pub code: String,
    pub message: String,
    pub class: ErrorClass,
}

/// What is known of a failed call's effect.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ErrorClass {
    /// AWS refused it, so it had none.
    Rejected,
    /// AWS refused it for now, whatever the HTTP status.
    Throttled,
    /// It never left: no credentials, no connection, no leadership.
    NotSent,
    /// It may have taken effect: a lost reply, a timeout, a server error.
    Unknown,
}
