//! Drift checks. A kind is resynced all at once, so that its settled objects can be read in bulk.

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures::FutureExt;
use tack_engine::{Session, Settled};
use tokio::task::AbortHandle;

use super::Worker;
use crate::kubernetes::Name;
use crate::metrics::{METRICS, labels};
use crate::schedule::{Priority, Trigger};
use crate::system;

/// Keeps kinds and clusters that started together from checking together.
const JITTER: f64 = 0.04;

/// The settled objects of one session.
struct DriftCheck {
    session: Arc<Session>,
    names: Vec<Name>,
    settled: Vec<Arc<Settled>>,
}

impl Worker {
    pub(super) async fn resync(self: Arc<Self>) {
        let period = self.shared.config.resync(self.kind);
        // One for each session, so that a slow account neither overlaps itself nor delays the others.
        let mut running: HashMap<usize, Option<AbortHandle>> = HashMap::new();
        loop {
            tokio::time::sleep(period.mul_f64(1.0 + JITTER * fastrand::f64())).await;
            if !self.scheduler.is_active() {
                continue;
            }
            running.retain(|_, task| task.as_ref().is_some_and(|task| !task.is_finished()));
            for (session, drift_check) in self.drift_checks() {
                running
                    .entry(session)
                    .or_insert_with(|| self.shared.tasks.spawn(self.clone().check_drift(drift_check)));
            }
            for name in self.names(|_, entry| entry.settled.is_none() && !entry.awaits_listing) {
                self.recheck(&name);
            }
        }
    }

    /// By the address of each session, which its drift check keeps alive.
    fn drift_checks(&self) -> HashMap<usize, DriftCheck> {
        let mut drift_checks = HashMap::new();
        for (name, entry) in &self.cache.lock().entries {
            if let Some((session, settled)) = &entry.settled {
                let empty = || DriftCheck { session: session.clone(), names: Vec::new(), settled: Vec::new() };
                let drift_check = drift_checks.entry(Arc::as_ptr(session).addr()).or_insert_with(empty);
                drift_check.names.push(name.clone());
                drift_check.settled.push(settled.clone());
            }
        }
        drift_checks
    }

    async fn check_drift(self: Arc<Self>, DriftCheck { session, names, settled }: DriftCheck) {
        // After a panic no object counts as unchanged, and each gets a reconcile.
        let unchanged = AssertUnwindSafe(self.reconciler().check_drift(&session, &settled))
            .catch_unwind()
            .await
            .unwrap_or_default();
        let mut suspects = 0;
        for (index, (name, checked)) in names.iter().zip(&settled).enumerate() {
            // An object that has had a reconcile meanwhile was compared with what it no longer is.
            let is_as_checked = || {
                self.with_entry(name, |entry| entry.settled.as_ref().is_some_and(|(_, now)| Arc::ptr_eq(now, checked)))
            };
            if unchanged.get(index) != Some(&true) && is_as_checked() == Some(true) {
                self.recheck(name);
                suspects += 1;
            }
        }
        for (result, count) in [("suspect", suspects), ("unchanged", names.len() - suspects)] {
            let series =
                labels(&[("service", &self.shared.service.name), ("kind", &self.kind.kind), ("result", result)]);
            METRICS.checked.get_or_create(&series).inc_by(count as u64);
        }
        system::note_activity();
    }

    fn recheck(&self, name: &Name) {
        if !self.scheduler.inspect(|queue| queue.is_running(name)) {
            self.wake(name, Some(Priority::Background), Trigger::Resync);
        }
    }
}
