//! How a watch is doing: its gauge, its lines in the log, and how long it waits after a failure.

use std::time::Duration;

use prometheus_client::metrics::gauge::Gauge;
use tracing::{info, warn};

use crate::kubernetes::{ApiError, Resource};
use crate::metrics::{METRICS, labels};

const FIRST_PAUSE: Duration = Duration::from_secs(1);

/// What keeps a collection from being followed.
#[derive(Clone, Copy, PartialEq)]
pub enum Trouble {
    NoCrd,
    CannotList,
    MayNotWatch,
    CannotWatch,
}

pub struct Health {
    resource: String,
    scope: Option<String>,
    gauge: Gauge,
    /// Each is logged as it begins, and not for every try.
    trouble: Option<Trouble>,
    pause: Duration,
}

impl Health {
    pub fn new(resource: &Resource, scope: Option<String>) -> Self {
        let resource = resource.to_string();
        let series = labels(&[("resource", &resource), ("scope", scope.as_deref().unwrap_or_default())]);
        Self {
            gauge: METRICS.watch_up.get_or_create_owned(&series),
            resource,
            scope,
            trouble: None,
            pause: Duration::ZERO,
        }
    }

    /// A list has ended. That says nothing of the watch.
    pub fn listed(&mut self) {
        if !matches!(self.trouble, Some(Trouble::MayNotWatch | Trouble::CannotWatch)) {
            self.recover();
        }
    }

    /// The watch has lasted for a while.
    pub fn steady(&mut self) {
        self.recover();
        self.pause = Duration::ZERO;
    }

    pub fn is(&self, trouble: Trouble) -> bool {
        self.trouble == Some(trouble)
    }

    /// Whether anything has failed since the watch was last steady.
    pub fn is_backing_off(&self) -> bool {
        !self.pause.is_zero()
    }

    /// Twice the last pause, up to `longest`. The jitter keeps watches that fail together from listing together.
    pub fn back_off(&mut self, longest: Duration) -> Duration {
        self.pause = (self.pause * 2).clamp(FIRST_PAUSE, longest);
        self.pause.mul_f64(0.5 + fastrand::f64() / 2.0)
    }

    pub fn report(&mut self, trouble: Trouble, error: &ApiError) {
        self.gauge.set(0);
        if self.trouble.replace(trouble) == Some(trouble) {
            return;
        }
        let (resource, namespace) = (&self.resource, self.scope.as_deref());
        match trouble {
            Trouble::NoCrd => warn!(resource, namespace, "the CRD is not installed; going on without it until it is"),
            Trouble::CannotList => {
                warn!(resource, namespace, %error, "cannot list this resource; going on without it until that heals")
            }
            Trouble::MayNotWatch => warn!(resource, namespace, "watching is forbidden, so this resource is polled"),
            Trouble::CannotWatch => {
                warn!(resource, namespace, %error, "cannot watch this resource; it is listed again until that heals")
            }
        }
    }

    fn recover(&mut self) {
        self.gauge.set(1);
        let (resource, namespace) = (&self.resource, self.scope.as_deref());
        match self.trouble.take() {
            Some(Trouble::NoCrd | Trouble::CannotList) => info!(resource, namespace, "this resource can now be listed"),
            Some(_) => info!(resource, namespace, "this resource can now be watched"),
            None => {}
        }
    }
}
