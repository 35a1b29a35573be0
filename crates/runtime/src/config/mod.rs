//! A controller's configuration, checked.

mod flags;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod values;

use std::collections::BTreeMap;
use std::time::Duration;

pub use flags::{Flags, go_style};
use tack_api::description::{Kind, Service};
use tack_engine::Settings;

use crate::sdk::ClientOptions;
use tracing::Level;
use values::BadValue;

const RESYNC_SECONDS: u32 = 600;
/// A preview reads each object by itself, in an account that another controller is busy in.
const OBSERVER_RESYNC_SECONDS: u32 = 36_000;
/// Each running reconcile holds three copies of its spec, so this sets the peak of memory.
const CONCURRENT_RECONCILES: u32 = 32;
/// These reconciles spend much of their time waiting for a batch, and the more wait together, the fewer calls are made.
const CONCURRENT_BATCHED_RECONCILES: u32 = 64;

/// A flag whose value cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("--{flag}: {problem}")]
pub struct BadFlag {
    pub flag: &'static str,
    pub problem: String,
}

/// What the operator chose.
#[derive(Clone, Debug)]
pub struct Config {
    /// Its `cluster_id` is empty unless the flag gave one.
    pub settings: Settings,
    pub aws: AwsConfig,
    pub accounts: Accounts,
    pub shard: Shard,
    pub pace: Pace,
    /// Where the role maps are.
    pub system_namespace: String,
    pub observe_only: bool,
    pub install_crds: bool,
    pub leader_election: bool,
    pub leader_election_namespace: Option<String>,
    pub metrics_address: Option<String>,
    pub health_address: Option<String>,
    pub log_level: Level,
    pub plain_logs: bool,
}

/// How AWS is reached.
#[derive(Clone, Debug)]
pub struct AwsConfig {
    pub region: String,
    pub endpoint: Option<String>,
    pub identity_endpoint: Option<String>,
    pub allow_http: bool,
    pub client: ClientOptions,
    pub timeout: Option<Duration>,
}

/// The ways of choosing a role that are turned on.
#[derive(Clone, Debug)]
pub struct Accounts {
    pub role_maps: bool,
    pub team_level: bool,
    pub service_level: bool,
    pub role_selectors: bool,
}

/// The objects that this process serves. An empty list stands for all.
#[derive(Clone, Debug)]
pub struct Shard {
    pub namespaces: Vec<String>,
    pub labels: Option<String>,
    pub kinds: Vec<String>,
    pub field_exports: bool,
}

/// How often, and how many at once.
#[derive(Clone, Debug)]
pub struct Pace {
    resync: Option<u32>,
    resync_by_kind: BTreeMap<String, u32>,
    concurrency: Option<u32>,
    concurrency_by_kind: BTreeMap<String, u32>,
}

impl Config {
    /// Checks `flags` against `service`. `version` is the controller's.
    pub fn new(flags: &Flags, service: &Service, version: &str) -> Result<Self, BadFlag> {
        let gates = parse("feature-gates", &flags.feature_gates, Gates::parse)?.unwrap_or_default();
        let role_maps = switch("enable-carm", &flags.enable_carm, true)?;
        if gates.role_selectors && role_maps {
            return Err(BadFlag { flag: "feature-gates", problem: "IAMRoleSelector needs --enable-carm=false".into() });
        }
        switch("enable-webhook-server", &flags.enable_webhook_server, false)?;
        let address =
            |flag, text, default: &str| Ok(parse(flag, text, values::address)?.unwrap_or(Some(default.into())));
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let Gates { team_level, service_level, role_selectors, .. } = gates;
        Ok(Self {
            settings: settings(flags, &gates, version)?,
            aws: AwsConfig::new(flags)?,
            accounts: Accounts { role_maps, team_level, service_level, role_selectors },
            shard: Shard::new(flags, service)?,
            pace: Pace::new(flags, service)?,
            system_namespace: variable("ACK_SYSTEM_NAMESPACE")
                .or(variable("K8S_NAMESPACE"))
                .unwrap_or("ack-system".into()),
            observe_only: switch("observe-only", &flags.observe_only, false)?,
            install_crds: switch("install-crds", &flags.install_crds, false)?,
            leader_election: switch("enable-leader-election", &flags.enable_leader_election, false)?,
            leader_election_namespace: parse(
                "leader-election-namespace",
                &flags.leader_election_namespace,
                values::namespace,
            )?,
            metrics_address: address("metrics-addr", &flags.metrics_addr, "0.0.0.0:8080")?,
            health_address: address("healthz-addr", &flags.healthz_addr, "0.0.0.0:8081")?,
            log_level: match flags.log_level.as_deref().map(str::to_ascii_lowercase).as_deref() {
                Some("debug") => Level::DEBUG,
                Some("warn") => Level::WARN,
                Some("error" | "dpanic" | "panic" | "fatal") => Level::ERROR,
                _ => Level::INFO,
            },
            plain_logs: switch("enable-development-logging", &flags.enable_development_logging, false)?,
        })
    }

    /// The kinds that flags name, and that only ACK's controller has.
    pub fn ack_only_kinds<'s>(&self, service: &'s Service) -> impl Iterator<Item = &'s String> {
        let Pace { resync_by_kind, concurrency_by_kind, .. } = &self.pace;
        service.ack_only_kinds.iter().filter(|kind| {
            self.shard.kinds.contains(kind)
                || resync_by_kind.contains_key(*kind)
                || concurrency_by_kind.contains_key(*kind)
        })
    }

    /// The time between two drift checks of `kind`.
    pub fn resync(&self, kind: &Kind) -> Duration {
        let chosen = self.pace.resync_by_kind.get(&kind.kind).copied().or(self.pace.resync);
        seconds(chosen.unwrap_or(if self.observe_only { OBSERVER_RESYNC_SECONDS } else { RESYNC_SECONDS }))
    }

    /// How many reconciles over `kind` may run at once in one account and region.
    pub fn concurrency(&self, kind: &Kind) -> usize {
        let default = if kind.reads_in_batches() { CONCURRENT_BATCHED_RECONCILES } else { CONCURRENT_RECONCILES };
        self.pace.concurrency_by_kind.get(&kind.kind).copied().or(self.pace.concurrency).unwrap_or(default) as usize
    }
}

fn settings(flags: &Flags, gates: &Gates, version: &str) -> Result<Settings, BadFlag> {
    let defaults = Settings::default();
    let tags = named("resource-tags", values::tags(&flags.resource_tags))?;
    let settle = parse("create-settle-seconds", &flags.create_settle_seconds, |text| values::number(text, 0))?;
    let prefixes = values::entries(flags.ignore_tag_prefixes.as_deref().unwrap_or_default());
    let is_second =
        |flag, text, first, second| Ok(parse(flag, text, |text| values::either(text, first, second))? == Some(true));
    Ok(Settings {
        cluster_id: parse("cluster-id", &flags.cluster_id, values::cluster_id)?.unwrap_or_default(),
        version: version.into(),
        resource_tags: if flags.resource_tags.is_empty() { defaults.resource_tags } else { tags },
        ignore_tag_prefixes: prefixes.map(String::from).collect(),
        prune_tags: switch("prune-tags", &flags.prune_tags, false)?,
        delete_data: switch("delete-data", &flags.delete_data, false)?,
        retain: is_second("deletion-policy", &flags.deletion_policy, "delete", "retain")?,
        late_init_to_spec: is_second("late-init", &flags.late_init, "status", "spec")?,
        cross_namespace: switch("enable-cross-namespace", &flags.enable_cross_namespace, false)?,
        create_settle: settle.map_or(defaults.create_settle, seconds),
        adoption_gate: gates.adoption,
        read_only_gate: gates.read_only,
        ignore_field_drift_gate: gates.ignore_field_drift,
    })
}

impl AwsConfig {
    fn new(flags: &Flags) -> Result<Self, BadFlag> {
        let allow_http = switch("allow-unsafe-aws-endpoint-urls", &flags.allow_unsafe_aws_endpoint_urls, false)?;
        let endpoint = |flag, text| parse(flag, text, |text| values::endpoint(text, allow_http));
        let use_path_style = switch("aws-endpoint-use-path-style", &flags.aws_endpoint_use_path_style, false)?;
        let timeout = parse("http-client-timeout", &flags.http_client_timeout, values::go_duration)?;
        // An empty flag hides the variable from clap.
        let region =
            flags.aws_region.clone().filter(|text| !text.is_empty()).or_else(|| std::env::var("AWS_REGION").ok());
        let missing = || BadFlag { flag: "aws-region", problem: "a region is required, here or in AWS_REGION".into() };
        Ok(Self {
            region: parse("aws-region", &region, values::region)?.ok_or_else(missing)?,
            endpoint: endpoint("aws-endpoint-url", &flags.aws_endpoint_url)?,
            identity_endpoint: endpoint("aws-identity-endpoint-url", &flags.aws_identity_endpoint_url)?,
            allow_http,
            client: ClientOptions { use_path_style },
            timeout: Some(timeout.unwrap_or(seconds(60))).filter(|timeout| !timeout.is_zero()),
        })
    }
}

impl Shard {
    fn new(flags: &Flags, service: &Service) -> Result<Self, BadFlag> {
        let namespaces = |text: &str| values::distinct(text, values::namespace);
        let kinds = |text: &str| values::distinct(text, |name| values::kind_or_acks(name, service));
        Ok(Self {
            namespaces: parse("watch-namespace", &flags.watch_namespace, namespaces)?.unwrap_or_default(),
            labels: parse("watch-selectors", &flags.watch_selectors, values::label_selector)?,
            kinds: parse("reconcile-resources", &flags.reconcile_resources, kinds)?.unwrap_or_default(),
            field_exports: switch("enable-field-export-reconciler", &flags.enable_field_export_reconciler, true)?,
        })
    }

    pub fn serves(&self, kind: &Kind) -> bool {
        self.kinds.is_empty() || self.kinds.contains(&kind.kind)
    }

    /// What must be listed to see the whole shard: each namespace, or `None` for the cluster.
    pub fn scopes(&self) -> Vec<Option<String>> {
        if self.namespaces.is_empty() { vec![None] } else { self.namespaces.iter().cloned().map(Some).collect() }
    }

    /// What must be listed to see `namespace`, which need not be in the shard.
    pub fn scope_of(&self, namespace: &str) -> Option<String> {
        (!self.namespaces.is_empty()).then(|| namespace.to_owned())
    }
}

impl Pace {
    fn new(flags: &Flags, service: &Service) -> Result<Self, BadFlag> {
        let number = |flag, text, least| parse(flag, text, |text| values::number(text, least));
        let per_kind = |flag, texts| named(flag, values::per_kind(texts, service));
        let resync = number("reconcile-default-resync-seconds", &flags.reconcile_default_resync_seconds, 0)?;
        let concurrency =
            number("reconcile-default-max-concurrent-syncs", &flags.reconcile_default_max_concurrent_syncs, 1)?;
        Ok(Self {
            resync: resync.filter(|period| *period > 0),
            resync_by_kind: per_kind("reconcile-resource-resync-seconds", &flags.reconcile_resource_resync_seconds)?,
            concurrency,
            concurrency_by_kind: per_kind(
                "reconcile-resource-max-concurrent-syncs",
                &flags.reconcile_resource_max_concurrent_syncs,
            )?,
        })
    }
}

struct Gates {
    adoption: bool,
    read_only: bool,
    ignore_field_drift: bool,
    team_level: bool,
    service_level: bool,
    role_selectors: bool,
}

impl Default for Gates {
    fn default() -> Self {
        Self {
            adoption: true,
            read_only: true,
            ignore_field_drift: true,
            team_level: false,
            service_level: false,
            role_selectors: false,
        }
    }
}

impl Gates {
    fn parse(text: &str) -> Result<Self, BadValue> {
        let mut gates = Self::default();
        let mut by_name = BTreeMap::from([
            ("ResourceAdoption", &mut gates.adoption),
            ("ReadOnlyResources", &mut gates.read_only),
            ("IgnoreFieldDrift", &mut gates.ignore_field_drift),
            ("TeamLevelCARM", &mut gates.team_level),
            ("ServiceLevelCARM", &mut gates.service_level),
            ("IAMRoleSelector", &mut gates.role_selectors),
        ]);
        let known = by_name.keys().copied().collect::<Vec<_>>().join(", ");
        for entry in values::entries(text) {
            let (name, value) = values::pair(entry)?;
            **by_name.get_mut(name).ok_or_else(|| BadValue(format!("{name:?} is not one of {known}")))? =
                values::boolean(value)?;
        }
        Ok(gates)
    }
}

fn parse<T>(
    flag: &'static str,
    text: &Option<String>,
    parser: impl FnOnce(&str) -> Result<T, BadValue>,
) -> Result<Option<T>, BadFlag> {
    named(flag, text.as_deref().map(str::trim).filter(|text| !text.is_empty()).map(parser).transpose())
}

fn switch(flag: &'static str, text: &Option<String>, default: bool) -> Result<bool, BadFlag> {
    Ok(parse(flag, text, values::boolean)?.unwrap_or(default))
}

fn named<T>(flag: &'static str, parsed: Result<T, BadValue>) -> Result<T, BadFlag> {
    parsed.map_err(|BadValue(problem)| BadFlag { flag, problem })
}

fn seconds(count: u32) -> Duration {
    Duration::from_secs(count.into())
}
