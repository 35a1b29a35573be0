//! An edit that AWS would take only if members were removed first.

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub(crate) struct Quota {
    /// A digest of the field's wanted value. Another value is another edit.
    pub spec: String,
    pub room: Room,
}

/// `before` is what the field held before the edit. With `retry`, the edit's first add does not fit beside that, so
/// trying it again is harmless.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Room {
    /// Unwanted members are being removed ahead of the adds.
    Making { before: Value, retry: bool },
    /// That was in vain, and the field is going back. `until` then, in seconds since 1970, a read that shows `before`
    /// may be from before the room was made.
    Returning { before: Value, retry: bool, cause: String, until: u64 },
    /// The field is back, and no room is made again.
    Returned { retry: bool, cause: String },
}
