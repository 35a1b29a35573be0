//! What waits for the user's consent on a resource that Tack did not make.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tack_api::description::Path;

use super::Digests;

/// A field is known by a digest of what the user wrote in it, so that only an edit to that field is consent.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum FirstContact {
    /// The object came from ACK. These fields are not changed.
    Inherited(Digests),
    /// The resource was adopted. The members that these fields had are not removed.
    Adopted(BTreeMap<Path, AdoptedField>),
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub(crate) struct AdoptedField {
    pub spec: String,
    /// [IDs](crate::plan::member_id) of the members that were there.
    pub members: BTreeSet<String>,
}
