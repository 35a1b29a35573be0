//! The command line, as text. Charts pass empty strings for what is unset, so [`Config`](super::Config) does the
//! parsing and treats an empty value as none.

use clap::{Arg, Args};

/// Every flag of a controller.
#[derive(Args, Clone, Debug, Default)]
#[command(about = None, long_about = None)]
pub struct Flags {
    /// The region of objects that name none
    #[arg(long, env = "AWS_REGION", value_name = "REGION", help_heading = "AWS")]
    pub aws_region: Option<String>,
    /// Send service and AssumeRole calls to this URL
    #[arg(long, value_name = "URL", help_heading = "AWS")]
    pub aws_endpoint_url: Option<String>,
    /// Ask this URL for the controller's own identity
    #[arg(long, value_name = "URL", help_heading = "AWS")]
    pub aws_identity_endpoint_url: Option<String>,
    /// Accept http:// endpoints, in flags and in namespace annotations
    #[arg(long, value_name = SWITCH, help_heading = "AWS")]
    pub allow_unsafe_aws_endpoint_urls: Option<String>,
    /// Put an S3 bucket's name into the URL's path, not its host
    #[arg(long, value_name = SWITCH, help_heading = "AWS")]
    pub aws_endpoint_use_path_style: Option<String>,
    /// The longest that one AWS call may take, as in 1m30s; 0 for no limit [default: 60s]
    #[arg(long, value_name = "DURATION", help_heading = "AWS")]
    pub http_client_timeout: Option<String>,
    /// Choose accounts by namespace annotation and role map [default: true]
    #[arg(long, value_name = SWITCH, help_heading = "AWS")]
    pub enable_carm: Option<String>,

    /// Serve only these namespaces, comma-separated
    #[arg(long, value_name = "NAMES", help_heading = "Shard")]
    pub watch_namespace: Option<String>,
    /// Serve only objects that match this label selector
    #[arg(long, value_name = "SELECTOR", help_heading = "Shard")]
    pub watch_selectors: Option<String>,
    /// Serve only these kinds, comma-separated
    #[arg(long, value_name = "KINDS", help_heading = "Shard")]
    pub reconcile_resources: Option<String>,
    /// Serve FieldExports [default: true]
    #[arg(long, value_name = SWITCH, help_heading = "Shard")]
    pub enable_field_export_reconciler: Option<String>,

    /// Tags for every resource, as KEY=VALUE,...; they replace the default ones
    #[arg(long, value_name = "TAGS", help_heading = "Objects")]
    pub resource_tags: Vec<String>,
    /// Remove tags that Tack did not apply, too
    #[arg(long, env = "TACK_PRUNE_TAGS", value_name = SWITCH, help_heading = "Objects")]
    pub prune_tags: Option<String>,
    /// Leave tags with these prefixes alone, comma-separated
    #[arg(long, env = "TACK_IGNORE_TAG_PREFIXES", value_name = "PREFIXES", help_heading = "Objects")]
    pub ignore_tag_prefixes: Option<String>,
    /// What happens to a resource when its object is deleted [default: delete]
    #[arg(long, value_name = "delete|retain", help_heading = "Objects")]
    pub deletion_policy: Option<String>,
    /// Delete resources even while they hold data, such as a queue's messages
    #[arg(long, env = "TACK_DELETE_DATA", value_name = SWITCH, help_heading = "Objects")]
    pub delete_data: Option<String>,
    /// Let references, Secrets and FieldExports cross namespaces
    #[arg(long, value_name = SWITCH, help_heading = "Objects")]
    pub enable_cross_namespace: Option<String>,
    /// Names this cluster in owner tags [default: the UID of kube-system]
    #[arg(long, env = "TACK_CLUSTER_ID", value_name = "ID", help_heading = "Objects")]
    pub cluster_id: Option<String>,
    /// Where the defaults that AWS chose are shown [default: status]
    #[arg(long, env = "TACK_LATE_INIT", value_name = "status|spec", help_heading = "Objects")]
    pub late_init: Option<String>,
    /// How long a new resource may stay invisible before it counts as missing [default: 300]
    #[arg(long, env = "TACK_CREATE_SETTLE_SECONDS", value_name = "SECONDS", help_heading = "Objects")]
    pub create_settle_seconds: Option<String>,
    /// Features to turn on or off, as NAME=BOOL,...
    #[arg(long, value_name = "GATES", help_heading = "Objects")]
    pub feature_gates: Option<String>,

    /// Time between drift checks [default: 600]
    #[arg(long, value_name = "SECONDS", help_heading = "Pace")]
    pub reconcile_default_resync_seconds: Option<String>,
    /// The same for one kind; repeatable
    #[arg(long, value_name = "KIND=SECONDS", help_heading = "Pace")]
    pub reconcile_resource_resync_seconds: Vec<String>,
    /// Reconciles at once for each kind, account and region [default: 64 for kinds whose reads share calls, else 32]
    #[arg(long, value_name = "N", help_heading = "Pace")]
    pub reconcile_default_max_concurrent_syncs: Option<String>,
    /// The same for one kind; repeatable
    #[arg(long, value_name = "KIND=N", help_heading = "Pace")]
    pub reconcile_resource_max_concurrent_syncs: Vec<String>,

    /// Log what each reconcile would do, and write nothing to AWS or Kubernetes
    #[arg(long, env = "TACK_OBSERVE_ONLY", value_name = SWITCH, help_heading = "Process")]
    pub observe_only: Option<String>,
    /// Install or upgrade this controller's CRDs at start
    #[arg(long, env = "TACK_INSTALL_CRDS", value_name = SWITCH, help_heading = "Process")]
    pub install_crds: Option<String>,
    /// Write only while holding the Lease
    #[arg(long, value_name = SWITCH, help_heading = "Process")]
    pub enable_leader_election: Option<String>,
    /// Where the Lease is kept [default: the pod's namespace]
    #[arg(long, value_name = "NAME", help_heading = "Process")]
    pub leader_election_namespace: Option<String>,
    /// Where /metrics is served; 0 for nowhere [default: 0.0.0.0:8080]
    #[arg(long, value_name = "HOST:PORT", help_heading = "Process")]
    pub metrics_addr: Option<String>,
    /// Where /healthz and /readyz are served; 0 for nowhere [default: 0.0.0.0:8081]
    #[arg(long, value_name = "HOST:PORT", help_heading = "Process")]
    pub healthz_addr: Option<String>,
    /// debug, info, warn or error [default: info]
    #[arg(long, value_name = "LEVEL", help_heading = "Process")]
    pub log_level: Option<String>,
    /// Log plain text instead of JSON
    #[arg(long, value_name = SWITCH, help_heading = "Process")]
    pub enable_development_logging: Option<String>,
    /// Accepted for ACK's sake; Tack has no webhooks
    #[arg(long, value_name = SWITCH, help_heading = "Process")]
    pub enable_webhook_server: Option<String>,
    /// Accepted for ACK's sake
    #[arg(long, value_name = "HOST:PORT", help_heading = "Process")]
    pub webhook_server_addr: Option<String>,
}

const SWITCH: &str = "BOOL";

/// Gives a flag the manners of Go's: a switch stands bare or takes `=value`, and `-1` is a value.
/// Subcommands accept it too.
pub fn go_style(flag: Arg) -> Arg {
    let is_switch = flag.get_value_names().is_some_and(|names| names.iter().any(|name| name == SWITCH));
    let flag = flag.global(true).hide_env_values(true);
    if is_switch {
        flag.num_args(0..=1).require_equals(true).default_missing_value("true")
    } else {
        flag.allow_negative_numbers(true)
    }
}
