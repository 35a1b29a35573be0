//! A write that AWS has accepted, and is still carrying out.

use std::fmt;

use serde::{Deserialize, Serialize};
use tack_api::description::is_default;

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(from = "Stored", into = "Stored")]
pub(crate) struct Pending {
    /// AWS's ID for it.
    pub id: String,
    pub operation: String,
    pub write: PendingWrite,
}

/// `difference` is the digest of what an update is to remove.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PendingWrite {
    /// It is tried again if it fails.
    Update {
        difference: String,
    },
    /// It replaces machines, so if it fails it waits for an edit.
    Rollout {
        difference: String,
    },
    Delete,
}

impl fmt::Display for Pending {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.operation, self.id)
    }
}

/// The annotation's form, in which a delete has an empty `difference`.
#[derive(Deserialize, Serialize)]
struct Stored {
    id: String,
    operation: String,
    difference: String,
    #[serde(default, skip_serializing_if = "is_default")]
    retry: bool,
}

impl From<Stored> for Pending {
    fn from(Stored { id, operation, difference, retry }: Stored) -> Self {
        let write = match (difference.is_empty(), retry) {
            (true, _) => PendingWrite::Delete,
            (false, true) => PendingWrite::Update { difference },
            (false, false) => PendingWrite::Rollout { difference },
        };
        Self { id, operation, write }
    }
}

impl From<Pending> for Stored {
    fn from(Pending { id, operation, write }: Pending) -> Self {
        let (difference, retry) = match write {
            PendingWrite::Update { difference } => (difference, true),
            PendingWrite::Rollout { difference } => (difference, false),
            PendingWrite::Delete => (String::new(), false),
        };
        Self { id, operation, difference, retry }
    }
}
