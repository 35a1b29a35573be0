//! All workers of a term, and the changes that concern more than one.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use tack_engine::Object;
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::mpsc;

use super::cache::StatusSummary;
use super::{Shared, Worker};
use crate::kubernetes::{Name, RawObject};
use crate::metrics::{METRICS, labels};
use crate::relations::{Key, Wake};
use crate::schedule::{Scheduler, Trigger};

/// How long changes are gathered for an object that would otherwise get a reconcile for each of thousands of
/// dependants.
const GATHER: Duration = Duration::from_secs(1);
const TIDY_EVERY: Duration = Duration::from_secs(600);

pub struct Workers {
    shared: Arc<Shared>,
    /// By each kind's place in the service's description.
    by_kind: BTreeMap<usize, Arc<Worker>>,
}

impl Workers {
    pub fn start(shared: &Arc<Shared>, mut woken: mpsc::UnboundedReceiver<Wake>, is_active: bool) -> Arc<Self> {
        let served = shared.service.kinds.iter().enumerate().filter(|(_, kind)| shared.config.shard.serves(kind));
        let by_kind = served.map(|(number, kind)| (number, Worker::start(shared, number, kind, is_active))).collect();
        let workers = Arc::new(Self { shared: shared.clone(), by_kind });

        let all = workers.clone();
        shared.tasks.supervise("wakes referrers", async move {
            while let Some(Wake { key, can_wait }) = woken.recv().await {
                match all.by_kind.get(&key.kind) {
                    Some(worker) if can_wait => worker.wake_after(&key.name, GATHER),
                    Some(worker) => worker.wake(&key.name, None, Trigger::Wake),
                    None => {}
                }
            }
        });

        let (all, mut changes) = (workers.clone(), shared.placer.directory.changes());
        shared.tasks.supervise("follows changes of account", async move {
            loop {
                let namespace = match changes.recv().await {
                    Ok(namespace) => namespace,
                    Err(RecvError::Lagged(_)) => None,
                    Err(RecvError::Closed) => return,
                };
                for worker in all.by_kind.values() {
                    worker.reassign(namespace.as_deref()).await;
                }
            }
        });

        let (all, relations) = (workers.clone(), shared.relations.clone());
        shared.tasks.supervise("tidies", async move {
            loop {
                tokio::time::sleep(TIDY_EVERY).await;
                relations.forget_gone_askers(|Key { kind, name }| {
                    all.by_kind.get(kind).is_some_and(|worker| worker.with_entry(name, |_| ()).is_some())
                });
                all.shared.placer.sessions.forget_unused();
            }
        });

        let all = Arc::downgrade(&workers);
        let set_gauges =
            move || all.upgrade().iter().flat_map(|all| all.by_kind.values()).for_each(|it| it.set_gauges());
        *METRICS.before_scrape.lock() = Box::new(set_gauges);
        workers
    }

    /// Returns once each kind has been listed or has failed to be.
    pub async fn first_answers(&self) {
        for worker in self.by_kind.values() {
            worker.unanswered.until(HashSet::is_empty).await;
        }
    }

    /// Starts no further reconcile or export, and returns once none runs and their Events have been sent.
    pub async fn drain(&self) {
        let schedulers =
            || self.by_kind.values().map(|worker| &worker.scheduler).chain([self.shared.exports.scheduler()]);
        schedulers().for_each(Scheduler::stop);
        for scheduler in schedulers() {
            scheduler.drained().await;
        }
        for worker in self.by_kind.values() {
            worker.orphans.until(|count| *count == 0).await;
        }
        self.shared.events.flushed().await;
    }

    /// Cuts short every back-off, after something that all objects depend on has healed.
    pub fn retry_unsettled(&self) {
        for worker in self.by_kind.values() {
            for name in worker.names(|_, entry| entry.settled.is_none()) {
                worker.wake(&name, None, Trigger::Wake);
            }
        }
    }

    /// An object of this shard.
    pub fn cached(&self, kind: &str, name: &Name) -> Option<Object> {
        self.by_kind.values().find(|worker| worker.kind.kind == kind)?.unpack(name).map(RawObject::decode)
    }
}

impl Worker {
    fn set_gauges(&self) {
        let gauge = |count: usize| i64::try_from(count).unwrap_or(i64::MAX);
        let controller = self.kind.kind.to_lowercase();
        let own = labels(&[("controller", &controller)]);
        let (running, waiting) = self.scheduler.inspect(|queue| (queue.running(), queue.waiting()));
        // A counter that first appears at 1 shows no increase, so no alert would fire on it.
        METRICS.reconcile_errors.get_or_create(&own).inc_by(0);
        METRICS.reconcile_panics.get_or_create(&own).inc_by(0);
        METRICS.running.get_or_create(&own).set(gauge(running));
        METRICS.slots.get_or_create(&own).set(gauge(self.shared.config.concurrency(self.kind)));
        METRICS
            .waiting
            .get_or_create(&labels(&[("name", &controller), ("controller", &controller)]))
            .set(gauge(waiting));
        for (status, state) in StatusSummary::LABELS {
            let count = self.cache.lock().entries.values().filter(|entry| entry.status == status).count();
            let series = labels(&[("service", &self.shared.service.name), ("kind", &self.kind.kind), ("state", state)]);
            METRICS.objects.get_or_create(&series).set(gauge(count));
        }
    }
}
