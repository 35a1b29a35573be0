//! The safety annotation: what must outlive the process, the status and a restore from backup.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tack_api::description::Path;
use tack_api::names::annotation::STATE;

use crate::Identity;
use crate::object::Object;
use crate::plan::Digests;

const FORMAT: u32 = 1;

/// The annotation's content. Users can write annotations, so nothing here selects a role or proves ownership alone.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Ledger {
    pub version: u32,
    /// `<kind>/<namespace>/<name>`, so that a copied annotation has no hold on anything.
    pub object: String,
    pub cluster: String,
    pub account: String,
    pub region: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identity: Option<Identity>,
    /// A create whose outcome is not recorded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub intent: Option<Intent>,
    /// When our create succeeded, in seconds since 1970.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub created_at: Option<u64>,
    /// Clearable fields that have been applied.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub applied: BTreeSet<Path>,
    #[serde(skip_serializing_if = "Digests::is_empty")]
    pub digests: Digests,
    /// An asynchronous write whose outcome is being followed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pending: Option<Pending>,
    /// Writes that are not repeated until an edit.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub held: Vec<Held>,
    /// The generation at which the object was inherited from ACK, until its differences may be applied.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inherited: Option<i64>,
    /// `take-ownership` has acted.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub took_ownership: bool,
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub(crate) struct Intent {
    /// When the create was last sent, in seconds since 1970.
    pub at: u64,
    pub token: String,
    /// The identity that it asked for, where the spec gives one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub identity: Option<Identity>,
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub(crate) struct Pending {
    pub id: String,
    pub operation: String,
    /// The difference that it is to remove. Empty for a delete.
    pub difference: String,
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub(crate) struct Held {
    pub difference: String,
    pub generation: i64,
    pub message: String,
}

impl Ledger {
    pub fn new(kind: &str, object: &Object) -> Self {
        Self { version: FORMAT, object: binding(kind, object), ..Self::default() }
    }

    /// The object's own ledger. One that was copied from another object is ignored.
    pub fn of(kind: &str, object: &Object) -> Result<Option<Self>, String> {
        let Some(text) = object.annotation(STATE) else { return Ok(None) };
        let damaged = |cause| format!("annotation {STATE} cannot be read ({cause}); restore it, or remove it");
        let version =
            serde_json::from_str::<serde_json::Value>(text).map_err(|error| damaged(error.to_string()))?["version"]
                .as_u64();
        match version {
            Some(version) if version == u64::from(FORMAT) => {}
            Some(version) => {
                return Err(format!("annotation {STATE} has format {version}, which this release does not know"));
            }
            None => return Err(damaged("it has no version".into())),
        }
        let ledger: Self = serde_json::from_str(text).map_err(|error| damaged(error.to_string()))?;
        Ok((ledger.object == binding(kind, object)).then_some(ledger))
    }

    pub fn text(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    /// Whether a resource exists, or may exist, on this object's account.
    pub fn is_bound(&self) -> bool {
        self.identity.is_some() || self.intent.is_some()
    }
}

fn binding(kind: &str, object: &Object) -> String {
    format!("{kind}/{}/{}", object.metadata.namespace, object.metadata.name)
}

/// The identity that the controller recorded for an object of `kind`.
pub fn recorded_identity(kind: &str, object: &Object) -> Option<Identity> {
    Ledger::of(kind, object).ok()??.identity
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT_1: &str = r#"{"version":1,"object":"VPC/team/main","cluster":"prod","account":"123456789012","region":"us-west-2","identity":{"vpcID":"vpc-1"},"intent":{"at":5,"token":"t","identity":{"name":"a"}},"createdAt":7,"applied":["description"],"digests":{"ipv6Pool":"ab"},"pending":{"id":"u","operation":"Update","difference":"cd"},"held":[{"difference":"ef","generation":2,"message":"failed"}],"inherited":3,"tookOwnership":true}"#;

    fn annotated(name: &str, text: &str) -> Object {
        let mut object = Object::default();
        (object.metadata.namespace, object.metadata.name) = ("team".into(), name.into());
        object.metadata.annotations.insert(STATE.into(), text.into());
        object
    }

    #[test]
    fn format_1_opens_whole() {
        assert_eq!(Ledger::of("VPC", &annotated("main", FORMAT_1)).unwrap().unwrap().text(), FORMAT_1);
    }

    #[test]
    fn a_copy_on_another_object_is_ignored() {
        assert_eq!(Ledger::of("VPC", &annotated("copy", FORMAT_1)), Ok(None));
        assert_eq!(Ledger::of("Subnet", &annotated("main", FORMAT_1)), Ok(None));
    }

    #[test]
    fn a_later_format_stops_the_object() {
        assert!(
            Ledger::of("VPC", &annotated("main", r#"{"version":2,"identity":7}"#)).unwrap_err().contains("format 2")
        );
    }
}
