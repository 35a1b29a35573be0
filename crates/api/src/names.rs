//! Names that users, GitOps tools and ACK depend on. None of them may change.

/// The API group of the shared kinds, and the suffix of every service's group.
pub const GROUP: &str = "services.k8s.aws";
/// The version of every kind.
pub const VERSION: &str = "v1alpha1";
/// The tag that proves which object owns a resource.
pub const OWNER_TAG: &str = "services.k8s.aws/owner";

/// Its key on a resource whose tag keys may not hold a slash.
pub const OWNER_TAG_WITHOUT_SLASH: &str = "services.k8s.aws:owner";
/// The status field that holds a copy of the state annotation.
pub const STATUS_STATE: &str = "controllerState";
/// The spec field in which every kind declares variables.
pub const VARIABLES: &str = "variables";
/// The status field that shows the spec's fields that use variables, with the values put in.
pub const STATUS_EXPANDED: &str = "expandedSpec";

/// The finalizer of a kind in `group`.
pub fn finalizer(group: &str, kind: &str) -> String {
    format!("finalizers.{group}/{kind}")
}

/// Annotations on objects.
pub mod annotation {
    pub const ADOPTED: &str = "services.k8s.aws/adopted";
    pub const ADOPTION_FIELDS: &str = "services.k8s.aws/adoption-fields";
    pub const ADOPTION_POLICY: &str = "services.k8s.aws/adoption-policy";
    pub const DELETE_DATA: &str = "services.k8s.aws/delete-data";
    pub const DELETION_POLICY: &str = "services.k8s.aws/deletion-policy";
    pub const DELETION_PROTECTION: &str = "services.k8s.aws/deletion-protection";
    pub const IGNORE_FIELD_DRIFT: &str = "services.k8s.aws/ignore-field-drift";
    pub const PAUSED: &str = "services.k8s.aws/paused";
    pub const READ_ONLY: &str = "services.k8s.aws/read-only";
    pub const REGION: &str = "services.k8s.aws/region";
    pub const SHARED_FIELDS: &str = "services.k8s.aws/shared-fields";
    /// The state annotation, which only the controller writes.
    pub const STATE: &str = "services.k8s.aws/state";
    pub const TAKE_OWNERSHIP: &str = "services.k8s.aws/take-ownership";
    /// All of the above.
    pub const ON_OBJECTS: [&str; 13] = [
        ADOPTED,
        ADOPTION_FIELDS,
        ADOPTION_POLICY,
        DELETE_DATA,
        DELETION_POLICY,
        DELETION_PROTECTION,
        IGNORE_FIELD_DRIFT,
        PAUSED,
        READ_ONLY,
        REGION,
        SHARED_FIELDS,
        STATE,
        TAKE_OWNERSHIP,
    ];
    /// On a Secret: the object that may overwrite it, as `Kind/namespace/name`.
    pub const EXPORTED_BY: &str = "services.k8s.aws/exported-by";
    /// On a Secret: a digest of what it held after the last export.
    pub const EXPORTED_DIGEST: &str = "services.k8s.aws/exported-digest";
    /// On a CRD: its references, as [`DeclaredReferences`](crate::common::DeclaredReferences).
    pub const REFERENCES: &str = "services.k8s.aws/references";
}

/// Condition types.
pub mod condition {
    pub const ADVISORY: &str = "ACK.Advisory";
    pub const LATE_INITIALIZED: &str = "ACK.LateInitialized";
    pub const READY: &str = "Ready";
    pub const RECOVERABLE: &str = "ACK.Recoverable";
    pub const REFERENCES_RESOLVED: &str = "ACK.ReferencesResolved";
    pub const ROLE_SELECTED: &str = "ACK.IAMRoleSelected";
    /// kstatus, which Flux uses, stops waiting for an object on which this is true.
    pub const STALLED: &str = "Stalled";
    pub const SYNCED: &str = "ACK.ResourceSynced";
    pub const TERMINAL: &str = "ACK.Terminal";
}
