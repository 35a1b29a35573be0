//! The metrics of `docs/observability.md`.

use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;

use parking_lot::Mutex;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

use crate::system;

pub static METRICS: LazyLock<Metrics> = LazyLock::new(Metrics::new);

type Labels = Vec<(&'static str, String)>;

pub fn labels(pairs: &[(&'static str, &str)]) -> Labels {
    pairs.iter().map(|(name, value)| (*name, (*value).to_owned())).collect()
}

pub struct Metrics {
    pub calls: Family<Labels, Counter>,
    pub call_errors: Family<Labels, Counter>,
    pub throttles: Family<Labels, Counter>,
    pub reconciles: Family<Labels, Counter>,
    pub reconcile_errors: Family<Labels, Counter>,
    pub reconcile_panics: Family<Labels, Counter>,
    pub reconcile_seconds: Family<Labels, Histogram>,
    pub running: Family<Labels, Gauge>,
    pub slots: Family<Labels, Gauge>,
    pub waiting: Family<Labels, Gauge>,
    pub objects: Family<Labels, Gauge>,
    pub checked: Family<Labels, Counter>,
    pub watch_up: Family<Labels, Gauge>,
    pub leader: Family<Labels, Gauge>,
    /// Sets the gauges that are cheaper to count at each scrape than to keep current.
    pub before_scrape: Mutex<Box<dyn Fn() + Send>>,
    resident_bytes: Gauge,
    cpu_seconds: Counter<f64, AtomicU64>,
    registry: Registry,
}

impl Metrics {
    fn new() -> Self {
        fn add<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
            let metric = M::default();
            registry.register(name, help, metric.clone());
            metric
        }
        let mut registry = Registry::default();
        let all = &mut registry;
        let reconcile_seconds =
            Family::<Labels, Histogram>::new_with_constructor(|| Histogram::new(exponential_buckets(0.005, 2.0, 15)));
        all.register(
            "controller_runtime_reconcile_time_seconds",
            "How long reconciles take",
            reconcile_seconds.clone(),
        );
        Self {
            calls: add(all, "ack_outbound_api_requests", "AWS calls"),
            call_errors: add(all, "ack_outbound_api_requests_error", "AWS calls that failed"),
            throttles: add(all, "tack_aws_throttles", "Attempts that AWS throttled"),
            reconciles: add(all, "controller_runtime_reconcile", "Reconciles"),
            reconcile_errors: add(all, "controller_runtime_reconcile_errors", "Reconciles that failed"),
            reconcile_panics: add(all, "controller_runtime_reconcile_panics", "Reconciles that hit a bug"),
            reconcile_seconds,
            running: add(all, "controller_runtime_active_workers", "Running reconciles"),
            slots: add(all, "controller_runtime_max_concurrent_reconciles", "Slots for each account and region"),
            waiting: add(all, "workqueue_depth", "Objects that wait for a slot"),
            objects: add(all, "tack_objects", "Objects by readiness"),
            checked: add(all, "tack_swept_objects", "Objects that drift checks looked at"),
            watch_up: add(all, "tack_watch_up", "Whether a resource can be listed and watched"),
            leader: add(all, "leader_election_master_status", "Whether this process holds the Lease"),
            before_scrape: Mutex::new(Box::new(|| {})),
            resident_bytes: add(all, "process_resident_memory_bytes", "Resident memory"),
            cpu_seconds: add(all, "process_cpu_seconds", "CPU time"),
            registry,
        }
    }

    pub fn render(&self) -> Result<String, std::fmt::Error> {
        self.before_scrape.lock()();
        if let Some((resident_bytes, cpu_seconds)) = system::usage() {
            self.resident_bytes.set(resident_bytes);
            self.cpu_seconds.inc_by(cpu_seconds - self.cpu_seconds.get());
        }
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)?;
        Ok(text)
    }
}
