//! Kubernetes types that every kind has.

use serde::{Deserialize, Serialize};

use crate::description::Path;

/// One entry of `status.conditions`.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Condition {
    pub r#type: String,
    pub status: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_transition_time: Option<String>,
}

/// `status.ackResourceMetadata`: where the resource lives.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct ResourceMetadata {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arn: Option<String>,
    #[serde(rename = "ownerAccountID")]
    pub owner_account_id: String,
    pub region: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub partition: Option<String>,
}

/// A `...Ref` field.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct ObjectReference {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<ObjectName>,
}

/// The object that a reference names. Without a namespace, it is the referrer's.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct ObjectName {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
}

/// A field whose value is one key of a Secret.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct SecretKeyReference {
    #[serde(default)]
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    pub key: String,
}

/// What a CRD says of its references, so that a controller learns who may depend on its objects.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct DeclaredReferences {
    /// The format's version: 1.
    pub version: u32,
    pub references: Vec<DeclaredReference>,
}

/// One `...Ref` or `...Refs` field of a CRD.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct DeclaredReference {
    /// From `spec`.
    pub path: Path,
    pub group: String,
    pub kind: String,
}
