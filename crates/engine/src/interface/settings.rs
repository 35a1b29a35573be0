//! The flags that shape a reconcile.

use std::time::Duration;

/// What the operator chose for every object of a controller.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The first part of the owner tag.
    pub cluster_id: String,
    /// What `%CONTROLLER_VERSION%` expands to.
    pub version: String,
    /// Default tags, with their tokens unexpanded.
    pub resource_tags: Vec<(String, String)>,
    pub ignore_tag_prefixes: Vec<String>,
    /// `--prune-tags`.
    pub prune_tags: bool,
    /// `--delete-data`.
    pub delete_data: bool,
    /// `--deletion-policy=retain`.
    pub retain: bool,
    /// `--late-init=spec`.
    pub late_init_to_spec: bool,
    pub cross_namespace: bool,
    /// How long a new resource may stay invisible.
    pub create_settle: Duration,
    pub adoption_gate: bool,
    pub read_only_gate: bool,
    pub ignore_field_drift_gate: bool,
}

impl Default for Settings {
    fn default() -> Self {
        let tag = |key: &str, value: &str| (format!("services.k8s.aws/{key}"), value.to_owned());
        Self {
            cluster_id: String::new(),
            version: "unknown".into(),
            resource_tags: vec![
                tag("controller-version", "%CONTROLLER_SERVICE%-%CONTROLLER_VERSION%"),
                tag("namespace", "%K8S_NAMESPACE%"),
            ],
            ignore_tag_prefixes: Vec::new(),
            prune_tags: false,
            delete_data: false,
            retain: false,
            late_init_to_spec: false,
            cross_namespace: false,
            create_settle: Duration::from_secs(300),
            adoption_gate: true,
            read_only_gate: true,
            ignore_field_drift_gate: true,
        }
    }
}
