//! Objects that left the cluster while they had a resource. No watch will speak of them again, so each has a task.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use tack_engine::{Identity, Memory, Object, recorded_identity};
use tokio::time::{Instant, sleep};
use tracing::{error, warn};

use super::Worker;
use super::cache::StatusSummary;
use super::cluster::ClusterView;
use crate::kubernetes::Name;

/// Long enough for a cluster or a database to finish being created, and then be deleted.
const PATIENCE: Duration = Duration::from_secs(2 * 3600);

/// Names what is left if a clean-up ends early, as it does when its term ends.
struct CleanUp {
    worker: Arc<Worker>,
    name: Name,
    identity: Option<Identity>,
    is_done: bool,
}

impl Worker {
    /// Looks at the cached copy of an object that has just gone.
    pub(super) fn notice_orphan(self: &Arc<Self>, name: &Name) {
        let memory =
            self.with_entry(name, |entry| (entry.status != StatusSummary::Deleting).then(|| entry.memory.take()));
        let Some(memory) = memory.flatten().filter(|_| self.scheduler.is_active() && !self.shared.config.observe_only)
        else {
            return;
        };
        let last = self.unpack(name).map(|raw| raw.decode());
        if let Some(orphan) =
            last.and_then(|last| self.reconciler().orphan_of_replace(last, &memory.unwrap_or_default()))
        {
            let (kind, namespace) = (&self.kind.kind, name.namespace());
            warn!(
                kind,
                namespace,
                name = name.name(),
                "the object was deleted right after a replace; its policy still applies"
            );
            self.clean_up(name, Box::new(orphan));
        }
    }

    pub(super) fn clean_up(self: &Arc<Self>, name: &Name, orphan: Box<Object>) {
        self.orphans.change(|count| *count += 1);
        let identity = recorded_identity(&self.kind.kind, &orphan);
        let clean_up = CleanUp { worker: self.clone(), name: name.clone(), identity, is_done: false };
        self.shared.tasks.spawn(AssertUnwindSafe(clean_up.run(orphan)).catch_unwind().map(drop));
    }
}

impl CleanUp {
    async fn run(mut self, mut orphan: Box<Object>) {
        let (mut memory, deadline) = (Memory::default(), Instant::now() + PATIENCE);
        while Instant::now() < deadline {
            let view = ClusterView::new(&self.worker, &self.name, &orphan.metadata);
            let outcome = Box::pin(self.worker.reconciler().clean_up(&view, *orphan, &mut memory)).await;
            drop(view);
            let Some((rest, delay)) = outcome.orphan.zip(outcome.next) else {
                self.is_done = true;
                return;
            };
            orphan = rest;
            sleep(delay).await;
        }
    }
}

impl Drop for CleanUp {
    fn drop(&mut self) {
        self.worker.orphans.change(|count| *count -= 1);
        if !self.is_done {
            let (kind, namespace, name) = (&self.worker.kind.kind, self.name.namespace(), self.name.name());
            error!(kind, namespace, name, left = ?self.identity, "the resource of an object that vanished is left in AWS");
        }
    }
}
