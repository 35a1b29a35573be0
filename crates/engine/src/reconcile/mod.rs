//! One reconcile of one object. This is the only module that writes, to AWS or to Kubernetes.
//!
//! It goes from [`start`] to [`locate`], then to [`create`] and [`update`], or to [`delete`] or [`retain`], and ends in
//! [`outcome`].

mod blockers;
mod claim;
mod consent;
mod create;
mod data_loss;
mod delete;
mod echo;
mod execute;
mod export;
mod identity;
mod locate;
mod lookalikes;
mod orphan;
mod outcome;
mod ownership;
mod preview;
mod qualify;
mod quota;
mod recreate;
mod restart;
mod restore;
mod retain;
mod round;
mod sought;
mod spelling;
mod start;
mod status;
mod telltales;
mod unread;
mod untagged;
mod update;
mod writer;

use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use locate::Located;
pub use outcome::{Outcome, Trigger};
pub use preview::{Preview, PreviewAction};
use serde_json::json;
use start::run;
use tack_api::names::VARIABLES;
use tack_api::names::annotation::{DELETION_POLICY, READ_ONLY};
use writer::ObjectWriter;

use crate::decide::absence::doubt_lasts;
use crate::decide::ownership::Rival;
use crate::desired::controls::{Controls, retains};
use crate::desired::references::Resolved;
use crate::desired::{Desired, Request};
use crate::interface::Cluster;
use crate::interface::object::Object;
use crate::observe::drift_check::Settled;
use crate::observe::observation::Observation;
use crate::observe::read::Reader;
use crate::observe::session::Session;
use crate::plan::Comparison;
use crate::report::{Problem, Report};
use crate::state::memory::Memory;
use crate::state::{Intent, State};
use crate::values::text::listed;
use crate::{Reconciler, check_schema};

/// Stands, in a preview, for a value that AWS has yet to assign.
pub const UNKNOWN: &str = "(known after apply)";

/// Why a reconcile ends early.
#[derive(Debug)]
enum EarlyExit {
    Problem(Problem),
    /// The report says why already.
    Reported,
    /// The object changed under the reconcile.
    Stale,
    /// The object no longer exists, or is no longer ours to hold.
    Released,
    /// A fresh read has shown that the resource of a deleted object is to be kept.
    Retained,
}

type Flow<T> = Result<T, EarlyExit>;

impl<Cause: Into<Problem>> From<Cause> for EarlyExit {
    fn from(cause: Cause) -> Self {
        Self::Problem(cause.into())
    }
}

/// A reconcile from the point at which it has an account.
struct Reconcile<'a, 'r> {
    reconciler: Reconciler<'a>,
    session: Arc<Session>,
    controls: Controls,
    resolved: Resolved,
    /// The owner tag's value.
    owner: String,

    writer: &'r mut ObjectWriter<'a>,
    report: &'r mut Report,
    memory: &'r mut Memory,
    findings: &'r mut Findings,
    /// The state as it should be. It reaches the object when it is saved.
    state: State,

    /// Whom the resource may be taken from.
    taking: Option<Rival>,
    /// What became of the resource that has gone, if one is being made in its place.
    replaces: Option<String>,
    /// What the latest desired state refused.
    refusals: Vec<String>,
    /// The API server has just confirmed that the resource is to be deleted.
    delete_is_confirmed: bool,
}

/// What a [`Reconcile`] leaves for its outcome, beside the report.
#[derive(Default)]
struct Findings {
    /// The observation that left nothing to do.
    settled: Option<(Arc<Session>, Arc<Settled>)>,
    intended: Option<PreviewAction>,
    /// In a preview, what a delete would destroy.
    data_loss: Option<String>,
    /// A delete has stopped at a step that ends by itself.
    delete_is_under_way: bool,
    /// A create was sent, and has or may have taken effect.
    sent_create: bool,
    /// The state at the end, whether or not it could be saved.
    state: Option<State>,
}

impl<'a> Reconciler<'a> {
    /// Brings AWS and the object's status in line with its spec. Two reconciles over one object must never overlap.
    pub async fn reconcile(
        &self,
        cluster: &dyn Cluster,
        object: Object,
        memory: &mut Memory,
        trigger: Trigger,
    ) -> Outcome {
        if trigger != Trigger::Wake {
            memory.retry_futile_writes(cluster.now());
        }
        if trigger == Trigger::Change {
            memory.start_afresh();
        }
        run_to_the_end(ObjectWriter::new(*self, cluster, object, false), memory).await
    }

    /// What a reconcile would do. It writes nothing, to AWS or to Kubernetes.
    pub async fn preview(&self, cluster: &dyn Cluster, object: Object) -> Preview {
        let (mut writer, mut report, mut findings) =
            (ObjectWriter::new(*self, cluster, object, true), Report::default(), Findings::default());
        let flow = Box::pin(run(&mut writer, &mut report, &mut Memory::default(), &mut findings)).await;
        Preview::of(flow, &writer, report, findings)
    }
}

async fn run_to_the_end(mut writer: ObjectWriter<'_>, memory: &mut Memory) -> Outcome {
    let (mut report, mut findings) = (Report::default(), Findings::default());
    writer.uncopied_state = memory.uncopied_state.take();
    let flow = Box::pin(run(&mut writer, &mut report, memory, &mut findings)).await;
    outcome::conclude(flow, &mut writer, &mut report, memory, findings).await
}

impl<'a> Reconcile<'a, '_> {
    /// A reconcile over an object that is not being deleted.
    async fn apply(&mut self) -> Flow<()> {
        let object = &self.writer.object;
        let mut problems = check_schema(&self.reconciler.kind.spec, &object.spec);
        problems.retain(|(path, _)| path != VARIABLES);
        let undecodable = problems.iter().map(|(path, problem)| format!("spec.{path} {problem}")).collect::<Vec<_>>();
        if !undecodable.is_empty() {
            return Err(Problem::Refused(format!("the object cannot be decoded: {}", undecodable.join(", "))).into());
        }
        if let Some(Err(refusal)) =
            object.annotation(DELETION_POLICY).map(|it| retains(it, &format!("annotation {DELETION_POLICY}")))
        {
            self.report.add(refusal.into());
        }
        self.report.uses_references = self.resolved.uses_references;
        let advisories = &self.resolved.variables.advisories;
        self.report.advisories.extend((!advisories.is_empty()).then(|| ("Variables", listed(advisories))));
        if self.controls.read_only {
            return self.watch_only().await;
        }
        self.take_consent();
        // Each step returns before the next begins, so that a reconcile holds one step's copies of the spec at a time.
        let resource = match self.locate().await? {
            Located::Owned(observed) => Some(*observed),
            Located::Nothing | Located::Unread(_) => self.create().await?,
        };
        match resource {
            Some(observed) => self.converge(observed).await,
            None => Ok(()),
        }
    }

    /// Fills the status of a read-only object.
    async fn watch_only(&mut self) -> Flow<()> {
        let observed = self.locate_read_only().await?;
        self.report.advisories.push(("ReadOnly", format!("annotation {READ_ONLY} is set, so the spec is not applied")));
        self.report.uses_references &= self.resolved.blocked.is_empty();
        self.note(&observed);
        self.note_phase(&observed);
        self.settle(&observed);
        Ok(())
    }

    fn reader(&self) -> Reader<'_> {
        Reader { reconciler: self.reconciler, session: &self.session }
    }

    fn request(&self) -> Request<'_> {
        Request {
            reconciler: self.reconciler,
            scope: self.session.scope(),
            object: &self.writer.object,
            resolved: &self.resolved,
            owner: &self.owner,
            controls: &self.controls,
            state: &self.state,
        }
    }

    fn desired(&self, observed: Option<&Observation>) -> Desired {
        self.request().desired(observed)
    }

    fn comparison<'v>(&'v self, desired: &'v Desired, observed: &'v Observation) -> Comparison<'v> {
        Comparison {
            reconciler: self.reconciler,
            scope: self.session.scope(),
            object: &self.writer.object,
            controls: &self.controls,
            desired,
            observed,
            state: &self.state,
        }
    }

    async fn save(&mut self) -> Flow<()> {
        self.writer.save(&self.state, json!({})).await
    }

    /// Seconds since 1970.
    fn now(&self) -> u64 {
        self.writer.cluster.now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
    }

    /// Whether a create whose outcome is not recorded may yet turn out to have made something.
    fn is_in_doubt(&self, intent: &Intent) -> bool {
        Duration::from_secs(self.now().saturating_sub(intent.at))
            <= doubt_lasts(intent.answered, self.reconciler.settings.create_settle)
    }

    /// Whether something created at `then` may still be invisible.
    fn may_lag(&self, then: u64) -> bool {
        Duration::from_secs(self.now().saturating_sub(then)) <= self.reconciler.settings.create_settle
    }
}
