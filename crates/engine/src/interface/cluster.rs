//! The cluster around one kind, as the engine asks it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::SystemTime;

use futures::future::BoxFuture;
use serde_json::Value;
use tack_api::description::{Path, TargetKind};

use crate::desired::variables::SourceValue;
use crate::interface::object::{Object, ObjectKey};
use crate::interface::peer::Peer;
use crate::observe::session::Session;

/// The cluster, as the objects of one kind see it.
pub trait Cluster: Send + Sync {
    fn now(&self) -> SystemTime;

    /// The object as the API server has it now.
    fn get<'a>(&'a self, object: &'a Object) -> BoxFuture<'a, Result<Object, ClusterError>>;

    /// Applies a JSON merge patch. One that holds `metadata.resourceVersion` fails on any other version.
    fn patch<'a>(&'a self, object: &'a Object, patch: Value) -> BoxFuture<'a, Result<Object, ClusterError>>;

    /// Replaces the whole status, if the object still has the same UID.
    fn write_status<'a>(&'a self, object: &'a Object, status: &'a Value)
    -> BoxFuture<'a, Result<Object, ClusterError>>;

    /// Records an Event. Failing to is not an error of the reconcile.
    fn publish<'a>(&'a self, object: &'a Object, event: Event) -> BoxFuture<'a, ()>;

    /// One key of an opaque or a TLS Secret, or why it cannot be had.
    /// Where Secrets can be watched, the asking object gets another reconcile when the answer changes.
    fn secret<'a>(
        &'a self,
        namespace: &'a str,
        name: &'a str,
        key: &'a str,
    ) -> BoxFuture<'a, Result<Secret, Unanswered>>;

    /// A Secret of any type that is to be written to. The asking object is woken as for [`secret`](Self::secret).
    fn whole_secret<'a>(&'a self, _: &'a str, name: &'a str) -> BoxFuture<'a, Result<WholeSecret, Unanswered>> {
        Box::pin(async move { Err(Unanswered(format!("Secret {name} cannot be written to here"))) })
    }

    /// Applies a JSON merge patch to the Secret in this namespace. The error never holds any of the patch.
    fn patch_secret<'a>(&'a self, _: &'a str, name: &'a str, _: Value) -> BoxFuture<'a, Result<(), Unanswered>> {
        Box::pin(async move { Err(Unanswered(format!("Secret {name} cannot be written to here"))) })
    }

    /// The object that a reference names, holding at least the value at `value`.
    /// When the answer changes, the referring object gets another reconcile.
    fn target<'a>(
        &'a self,
        kind: &'a TargetKind,
        namespace: &'a str,
        name: &'a str,
        value: &'a Path,
    ) -> BoxFuture<'a, Result<Arc<Peer>, Absence>>;

    /// What a variable's jq `path` gives from `source`. When that changes, the asking object gets another reconcile.
    fn source<'a>(&'a self, source: &'a ObjectKey, path: &'a str) -> BoxFuture<'a, Result<SourceValue, Absence>>;

    /// The objects through which `target` waits for this one, beginning with `target`. Empty if it does not.
    fn cycle(&self, _target: &ObjectKey) -> Vec<ObjectKey> {
        Vec::new()
    }

    /// The live objects, of any service, that refer to this one. Left out are the object itself, and those that are
    /// being deleted and that it refers back to through objects that are being deleted.
    /// When one of them goes, the object gets another reconcile. An error means that the answer is not known yet.
    fn dependants<'a>(&'a self, object: &'a Object) -> BoxFuture<'a, Result<Vec<ObjectKey>, Unanswered>>;

    /// The objects of this kind that are being deleted.
    fn deleting(&self) -> Vec<Object>;

    /// Whether another part of a plan takes a blocker, such as the `instance profile` named `app`, out of a delete's way.
    fn is_leaving(&self, _what: &str, _name: &str) -> bool {
        false
    }

    /// The object of this kind that has this name, as the API server has it now.
    fn find<'a>(&'a self, namespace: &'a str, name: &'a str) -> BoxFuture<'a, Result<Option<Object>, Unanswered>>;

    /// The other objects of this kind whose [`recorded_resource`](crate::recorded_resource) is `resource`. With
    /// `everywhere`, those of other shards count too, which may take a listing. An error means "not known yet".
    fn holders<'a>(&'a self, resource: &'a str, everywhere: bool) -> BoxFuture<'a, Result<Vec<Object>, Unanswered>>;

    /// Keeps this kind's other reconciles from reserving `resource` until this one ends.
    fn reserve(&self, resource: &str) -> Result<(), Reserved>;

    /// The deletion policy that the namespace was last seen to set for this service. An error means "not known yet".
    fn namespace_deletion_policy(&self, namespace: &str) -> Result<Option<String>, Unanswered>;

    /// What bears on a delete in `namespace`, as the API server has it now.
    fn deletion_context<'a>(&'a self, namespace: &'a str) -> BoxFuture<'a, Result<DeletionContext, Unanswered>>;

    /// The account, role, region and endpoint that the object, its namespace and the flags select. It makes no call
    /// to the service, and never falls back to another role. `status_account` is the account in the object's
    /// status, which is the last resort before the controller's own. The engine checks the result against where the
    /// resource is known to live.
    fn place<'a>(
        &'a self,
        object: &'a Object,
        status_account: Option<&'a str>,
    ) -> BoxFuture<'a, Result<Placement, Unplaced>>;
}

/// What has a say in a delete, beside the object.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DeletionContext {
    /// The deletion policy that the namespace sets for this service.
    pub namespace_policy: Option<String>,
    /// The kind's CRD is being deleted, which deletes all its objects.
    pub crd_is_going: bool,
}

/// A failed request to the API server.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ClusterError {
    #[error("the object was changed meanwhile")]
    Conflict,
    #[error("the object no longer exists")]
    Gone,
    #[error("{0}")]
    Other(String),
}

/// Why the cluster cannot answer a question now. It is asked again later.
#[derive(Clone, Debug, Hash, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Unanswered(pub String);

/// Another reconcile has reserved the resource.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{holder} is asking for the same resource")]
pub struct Reserved {
    /// The namespace and name of its object.
    pub holder: String,
}

/// Why a reference has no target.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Absence {
    #[error("does not exist")]
    NotFound,
    #[error("cannot exist, because its CRD is not installed")]
    NoCrd,
    #[error("cannot be read: the controller is forbidden to list its kind")]
    Forbidden,
    #[error("cannot be read: {0}")]
    Unreadable(String),
}

/// Where an object's calls go.
#[derive(Clone)]
pub struct Placement {
    pub session: Arc<Session>,
    /// The reason of the `ACK.IAMRoleSelected` condition, if a role was chosen.
    pub role_selected: Option<String>,
}

/// Why an object has no placement.
#[derive(Clone, Debug, PartialEq)]
pub enum Unplaced {
    /// The role map has no usable entry, or is not known yet.
    RoleUnavailable(String),
    /// An annotation or selector is wrong.
    Refused(String),
    /// Something that passes, such as STS being down.
    Failed(String),
}

/// What a reconcile tells whoever watches the object's Events.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub warning: bool,
    pub reason: &'static str,
    pub message: String,
}

/// A Secret with all its keys. It has no `Debug`, so that no log can show it.
#[derive(Clone, Default)]
pub struct WholeSecret {
    pub resource_version: String,
    pub annotations: BTreeMap<String, String>,
    /// In base64.
    pub data: BTreeMap<String, String>,
}

/// One key of a Secret.
#[derive(Clone)]
pub struct Secret {
    /// Its type is `kubernetes.io/tls`.
    pub is_tls: bool,
    /// The Secret's UID, which salts what is stored about the value.
    pub uid: String,
    pub value: String,
}

impl std::fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("(secret)")
    }
}
