//! What must outlive the process. The state annotation holds it, which a backup keeps. The status holds a copy,
//! which `kubectl replace` keeps.

mod applied;
mod first_contact;
pub mod memory;
mod pending;
mod quota;
mod sent;
mod spelling;
mod version_1;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use applied::Applied;
pub(crate) use first_contact::{AdoptedField, FirstContact};
pub(crate) use pending::{Pending, PendingWrite};
pub(crate) use quota::{Quota, Room};
pub(crate) use sent::Sent;
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub(crate) use spelling::{Spelling, Spellings};
use tack_api::description::{Kind, Path, is_default};
use tack_api::names::STATUS_STATE;
use tack_api::names::annotation::STATE;

use crate::Identity;
use crate::interface::object::Object;
use crate::report::Refusal;

const VERSION: u32 = 2;

/// For some fields, a digest of the value.
pub(crate) type Digests = BTreeMap<Path, String>;

/// Users can write annotations, so nothing here selects a role or proves ownership alone.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct State {
    pub version: u32,
    /// `<kind>/<namespace>/<name>`, so that a copied annotation has no hold on anything.
    pub object: String,
    pub cluster: String,
    pub account: String,
    pub region: String,
    #[serde(skip_serializing_if = "is_default")]
    pub identity: Option<Identity>,
    /// What tells the resource from a later one of the same name.
    #[serde(rename = "uniqueID", skip_serializing_if = "is_default")]
    pub unique_id: Option<String>,
    /// A create whose outcome is not recorded.
    #[serde(skip_serializing_if = "is_default")]
    pub intent: Option<Intent>,
    /// When our create succeeded, in seconds since 1970.
    #[serde(skip_serializing_if = "is_default")]
    pub created_at: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    pub applied: Applied,
    /// Paths whose drift is ignored, while a new resource has yet to be given their values.
    #[serde(skip_serializing_if = "is_default")]
    pub starting: BTreeSet<Path>,
    /// Fields that AWS never returns or cannot change, as they were sent.
    #[serde(skip_serializing_if = "is_default")]
    pub digests: BTreeMap<Path, Sent>,
    #[serde(skip_serializing_if = "is_default")]
    pub spellings: Spellings,
    /// An asynchronous write whose outcome is being followed.
    #[serde(skip_serializing_if = "is_default")]
    pub pending: Option<Pending>,
    /// Writes that are not repeated until an edit.
    #[serde(skip_serializing_if = "is_default")]
    pub held: Vec<Held>,
    #[serde(skip_serializing_if = "is_default")]
    pub first_contact: Option<FirstContact>,
    /// Fields whose edit ran into a quota.
    #[serde(skip_serializing_if = "is_default")]
    pub quotas: BTreeMap<Path, Quota>,
    #[serde(skip_serializing_if = "is_default")]
    pub deaths: Deaths,
    /// Another owner's tag was seen on the resource, so its being untagged later does not make it ours again.
    #[serde(skip_serializing_if = "is_default")]
    pub lost: bool,
    /// `take-ownership` has acted.
    #[serde(skip_serializing_if = "is_default")]
    pub took_ownership: bool,
    /// A restore has begun, and its hook may have calls left.
    #[serde(skip_serializing_if = "is_default")]
    pub restoring: bool,
    /// For an unfinished write of fields that AWS never returns: a digest of what it sends, and its client token.
    #[serde(skip_serializing_if = "is_default")]
    pub write_token: Option<(String, String)>,
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub(crate) struct Intent {
    /// When the create was last sent, in seconds since 1970.
    pub at: u64,
    pub token: String,
    /// The identity that it asked for, where the spec gives one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub identity: Option<Identity>,
    /// AWS answered that it was unavailable, so the call is no longer under way.
    #[serde(default, skip_serializing_if = "is_default")]
    pub answered: bool,
    /// Where no tag can tell whose a resource is, digests of the fields that the call carried.
    #[serde(default, skip_serializing_if = "is_default")]
    pub carried: Digests,
    /// Short digests of resources that the call cannot have made: the lookalikes that AWS listed before it, or where
    /// it may drop its tags, those that had none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub before: BTreeSet<String>,
    /// The fields by which its resource is searched for, as they were when it was sent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sought: BTreeMap<Path, Value>,
}

/// The resources that were made for this object and went by themselves.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub(crate) struct Deaths {
    /// How many in a row.
    pub count: u32,
    /// Once the latest has been counted: when the next is due, in seconds since 1970, and a digest of the spec.
    #[serde(skip_serializing_if = "is_default")]
    pub wait: Option<(u64, String)>,
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub(crate) struct Held {
    pub difference: String,
    /// A digest of the spec, by which an edit is noticed.
    pub spec: String,
    pub message: String,
}

/// The part of the state that every version spells alike.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Header {
    version: Option<u32>,
    object: String,
    account: String,
    identity: Option<Identity>,
}

impl State {
    pub fn new(kind: &str, object: &Object) -> Self {
        Self { version: VERSION, object: binding(kind, object), ..Self::default() }
    }

    /// The object's own state. One that was copied from another object is ignored.
    pub fn of(kind: &Kind, object: &Object) -> Result<Option<Self>, Refusal> {
        let Some(text) = stored_text(object) else { return Ok(None) };
        let damaged = |cause| Refusal(format!("annotation {STATE} cannot be read ({cause}); restore it, or remove it"));
        let stored: Value = serde_json::from_str(text).map_err(|error| damaged(error.to_string()))?;
        let state = match stored["version"].as_u64() {
            Some(1) => version_1::migrate(stored, kind, object),
            Some(version) if version == u64::from(VERSION) => serde_json::from_value(stored),
            Some(version) => {
                return Err(Refusal(format!(
                    "annotation {STATE} has format {version}, which this release does not know"
                )));
            }
            None => return Err(damaged("it has no version".into())),
        };
        let state: Self = state.map_err(|error| damaged(error.to_string()))?;
        Ok((state.object == binding(&kind.kind, object)).then_some(state))
    }

    pub fn text(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    /// Whether a resource exists, or may exist, on this object's account.
    pub fn is_bound(&self) -> bool {
        self.identity.is_some() || self.intent.is_some()
    }

    /// Forgets all that was about one resource, which has gone.
    pub fn forget_resource(&mut self) {
        let Self { version, object, cluster, account, region, intent, deaths, took_ownership, .. } =
            std::mem::take(self);
        let deaths = Deaths { wait: None, ..deaths };
        *self = Self { version, object, cluster, account, region, intent, deaths, took_ownership, ..Self::default() };
    }
}

fn binding(kind: &str, object: &Object) -> String {
    format!("{kind}/{}/{}", object.metadata.namespace, object.metadata.name)
}

fn stored_text(object: &Object) -> Option<&str> {
    object.annotation(STATE).or_else(|| object.status[STATUS_STATE].as_str())
}

fn header(kind: &str, object: &Object, text: &str) -> Option<Header> {
    let header: Header = serde_json::from_str(text).ok()?;
    (header.version.is_some() && header.object == binding(kind, object)).then_some(header)
}

/// The identity that the controller recorded for an object of `kind`.
pub fn recorded_identity(kind: &str, object: &Object) -> Option<Identity> {
    header(kind, object, stored_text(object)?)?.identity
}

/// The identity in the status's copy, which only the controller can have written.
pub(crate) fn verified_identity(kind: &str, object: &Object) -> Option<Identity> {
    header(kind, object, object.status[STATUS_STATE].as_str()?)?.identity
}

/// Equal for any two objects that may stand for one resource. See [`Cluster::holders`](crate::Cluster::holders).
pub fn recorded_resource(kind: &str, object: &Object) -> Option<String> {
    let header = header(kind, object, stored_text(object)?)?;
    Some(resource_key(&header.account, &header.identity?))
}

/// It leaves out the region and the letter case, which some services ignore.
pub(crate) fn resource_key(account: &str, identity: &Identity) -> String {
    format!("{account}/{}", crate::observe::observation::name_of(identity)).to_lowercase()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const VERSION_2: &str = r#"{"version":2,"object":"VPC/team/main","cluster":"prod","account":"123456789012","region":"us-west-2","identity":{"vpcID":"vpc-1"},"uniqueID":"u","intent":{"at":5,"token":"t","identity":{"name":"a"},"answered":true},"createdAt":7,"applied":{"fields":["description"],"tags":["team"],"members":{"rules":["0a1b2c3d"]},"autoscaled":{"size":"12"},"unrecorded":true},"starting":["rules"],"digests":{"ipv6Pool":"ab"},"spellings":{"policy":{"learned":{"ours":"67","theirs":"89"}}},"pending":{"id":"u","operation":"Update","difference":"cd","retry":true},"held":[{"difference":"ef","spec":"01","message":"failed"}],"firstContact":{"adopted":{"rules":{"spec":"23","members":["4e5f6a7b"]}}},"quotas":{"rules":{"spec":"45","room":{"returning":{"before":["a"],"retry":true,"cause":"full","until":9}}}},"deaths":{"count":2,"wait":[8,"01"]},"lost":true,"tookOwnership":true}"#;

    pub(super) fn kind(name: &str) -> Kind {
        Kind { kind: name.into(), ..Kind::default() }
    }

    pub(super) fn annotated(name: &str, text: &str) -> Object {
        let mut object = Object::default();
        (object.metadata.namespace, object.metadata.name) = ("team".into(), name.into());
        object.metadata.annotations.insert(STATE.into(), text.into());
        object
    }

    #[test]
    fn version_2_opens_whole() {
        assert_eq!(State::of(&kind("VPC"), &annotated("main", VERSION_2)).unwrap().unwrap().text(), VERSION_2);
    }

    #[test]
    fn the_copy_in_the_status_stands_in_for_a_lost_annotation() {
        let mut object = annotated("main", "");
        object.metadata.annotations.clear();
        object.status = json!({STATUS_STATE: VERSION_2});
        assert_eq!(State::of(&kind("VPC"), &object).unwrap().unwrap().text(), VERSION_2);
    }

    #[test]
    fn a_copy_on_another_object_is_ignored() {
        assert_eq!(State::of(&kind("VPC"), &annotated("copy", VERSION_2)), Ok(None));
        assert_eq!(State::of(&kind("Subnet"), &annotated("main", VERSION_2)), Ok(None));
    }

    #[test]
    fn a_later_format_stops_the_object() {
        let error = State::of(&kind("VPC"), &annotated("main", r#"{"version":3,"identity":7}"#)).unwrap_err();
        assert!(error.0.contains("format 3"));
    }
}
