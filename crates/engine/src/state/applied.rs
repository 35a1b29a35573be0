//! What Tack has put on a resource, and so may take off it again.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tack_api::description::{Path, is_default};

use super::Digests;

/// Each entry is saved before its write is sent, so that a later removal from the spec is never missed.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub(crate) struct Applied {
    /// Fields whose removal from the spec has to be carried out, or refused.
    #[serde(skip_serializing_if = "is_default")]
    pub fields: BTreeSet<Path>,
    /// Tag keys.
    #[serde(skip_serializing_if = "is_default")]
    pub tags: BTreeSet<String>,
    /// For each collection, the [IDs](crate::plan::member_id) of its members.
    #[serde(skip_serializing_if = "is_default")]
    pub members: BTreeMap<Path, BTreeSet<String>>,
    /// For each autoscaled field, a digest of the value that was last applied.
    #[serde(skip_serializing_if = "is_default")]
    pub autoscaled: Digests,
    /// The same for each [part](tack_api::description::Part) of each item.
    #[serde(skip_serializing_if = "is_default")]
    pub parts: Digests,
    /// The resource was this object's before any of this was recorded, so the spec counts as applied.
    #[serde(skip_serializing_if = "is_default")]
    pub unrecorded: bool,
}

impl Applied {
    pub fn has_member(&self, field: &Path, id: &str) -> bool {
        self.members.get(field).is_some_and(|ids| ids.contains(id))
    }
}

impl Applied {
    /// Adds the fields, tags and members of `other`.
    pub fn include(&mut self, other: Self) {
        self.fields.extend(other.fields);
        self.tags.extend(other.tags);
        for (path, members) in other.members {
            self.members.entry(path).or_default().extend(members);
        }
    }
}
