//! How AWS spells a document that Tack sent.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tack_api::description::Path;

pub(crate) type Spellings = BTreeMap<Path, Spelling>;

/// Documents are known by their digests, and `ours` is the one that was sent.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Spelling {
    /// It went with the create call.
    Created { ours: String },
    /// It is being written over `before`. `accepted` is when AWS took it, in seconds since 1970.
    Sent { ours: String, before: String, accepted: Option<u64> },
    /// AWS shows it as `theirs`.
    Learned { ours: String, theirs: String },
}
