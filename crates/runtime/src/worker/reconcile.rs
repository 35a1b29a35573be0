//! Running one reconcile, and acting on how it ended.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use serde_json::json;
use tack_api::description::Path;
use tack_api::names::condition;
use tack_engine::{Cluster, Event, Memory, Object, Outcome, Verdict};
use tokio::time::Instant;
use tracing::{debug, error, info};

use super::Worker;
use super::cluster::ClusterView;
use crate::aws::limiter::URGENT;
use crate::kubernetes::{Name, RawObject};
use crate::metrics::{METRICS, labels};
use crate::schedule::{Job, Priority, Trigger};
use crate::{digest, system};

const AFTER_PANIC: Duration = Duration::from_secs(60);

impl Worker {
    pub(super) async fn dispatch(self: Arc<Self>) {
        loop {
            let job = self.scheduler.next().await;
            let (worker, due_for) = (self.clone(), self.with_entry(&job.name, |entry| entry.revision));
            self.shared.tasks.spawn(URGENT.scope(job.priority == Priority::Live, async move {
                worker.shared.events.behind(worker.run(&job, due_for)).await;
                worker.scheduler.finish(job);
                system::note_activity();
            }));
        }
    }

    async fn run(self: &Arc<Self>, Job { name, trigger, .. }: &Job, due_for: Option<u64>) {
        let Some(object) = self.unpack(name).map(RawObject::decode) else { return };
        let (began, assignment, uid) = (Instant::now(), self.assignment(&object), digest(&object.metadata.uid));
        let remembered = self.with_entry(name, |entry| {
            (entry.assignment, entry.settled, entry.awaits_listing) = (assignment, None, false);
            entry.memory.take()
        });
        let mut memory = remembered.flatten().unwrap_or_default();
        let view = ClusterView::new(self, name, &object.metadata);
        // An edit may have slipped in between the job's start and this task's.
        let trigger = if due_for == Some(view.revision()) { *trigger } else { Trigger::Change };
        let outcome =
            match AssertUnwindSafe(self.reconcile(&view, name, object, &mut memory, trigger)).catch_unwind().await {
                Ok(outcome) => outcome,
                Err(_) => {
                    *memory = Memory::default();
                    self.report_panic(&view, name).await;
                    Outcome { next: Some(AFTER_PANIC), verdict: Verdict::Failed, settled: None, orphan: None }
                }
            };
        self.count(&outcome, began.elapsed());

        let Outcome { next, settled, orphan, .. } = outcome;
        if let Some(orphan) = orphan {
            self.clean_up(name, orphan);
        }
        // An object that was made anew meanwhile has been woken already, and inherits nothing.
        let revision = self.with_entry(name, |entry| {
            (entry.uid == uid).then(|| {
                (entry.memory, entry.settled) = ((!memory.is_empty()).then_some(memory), settled);
                entry.revision
            })
        });
        match (revision.flatten(), next) {
            (Some(revision), _) if revision != view.revision() => {
                self.wake(name, Some(Priority::Live), Trigger::Change)
            }
            (Some(_), Some(delay)) => self.wake_after(name, delay),
            _ => {}
        }
    }

    async fn reconcile(
        &self,
        view: &ClusterView<'_>,
        name: &Name,
        object: Object,
        memory: &mut Memory,
        trigger: Trigger,
    ) -> Outcome {
        if !self.shared.config.observe_only {
            return Box::pin(self.reconciler().reconcile(view, object, memory, trigger)).await;
        }
        let plan = Box::pin(self.reconciler().preview(view, object)).await.to_string();
        let (kind, namespace, now) = (&self.kind.kind, name.namespace(), digest(&plan));
        if self.with_entry(name, |entry| std::mem::replace(&mut entry.previewed, now)) == Some(now) {
            debug!(kind, namespace, name = name.name(), plan, "preview");
        } else {
            info!(kind, namespace, name = name.name(), plan, "preview");
        }
        Outcome { next: None, verdict: Verdict::Ready, settled: None, orphan: None }
    }

    /// The engine could not say what went wrong, so it is said here.
    async fn report_panic(&self, view: &ClusterView<'_>, name: &Name) {
        let message = "the controller hit a bug in this object's reconcile; its log says where";
        error!(kind = self.kind.kind, namespace = name.namespace(), name = name.name(), "a reconcile panicked");
        METRICS.reconcile_panics.get_or_create(&labels(&[("controller", &self.kind.kind.to_lowercase())])).inc();
        let Some(object) = self.unpack(name).map(RawObject::decode) else { return };
        if object.status_is_current()
            && object.conditions().iter().any(|found| found.message.as_deref() == Some(message))
        {
            return;
        }
        let now = Time(self.shared.api.timestamp());
        let conditions = [(condition::SYNCED, "Unknown"), (condition::RECOVERABLE, "True"), (condition::READY, "False")].map(|(name, holds)| {
            json!({"type": name, "status": holds, "reason": condition::RECOVERABLE, "message": message, "lastTransitionTime": now})
        });
        let mut status = object.status.clone();
        Path::from("conditions").set(&mut status, json!(conditions));
        Path::from("observedGeneration").set(&mut status, object.metadata.generation.into());
        if view.write_status(&object, &status).await.is_ok() {
            view.publish(&object, Event { warning: true, reason: "InternalError", message: message.into() }).await;
        }
    }

    fn count(&self, outcome: &Outcome, took: Duration) {
        let controller = self.kind.kind.to_lowercase();
        let has_failed = matches!(outcome.verdict, Verdict::Failed | Verdict::Terminal);
        let result = match (has_failed, outcome.next) {
            (true, _) => "error",
            (false, Some(_)) => "requeue_after",
            (false, None) => "success",
        };
        METRICS.reconciles.get_or_create(&labels(&[("controller", &controller), ("result", result)])).inc();
        let own = labels(&[("controller", &controller)]);
        METRICS.reconcile_errors.get_or_create(&own).inc_by(has_failed.into());
        METRICS.reconcile_seconds.get_or_create(&own).observe(took.as_secs_f64());
    }
}
