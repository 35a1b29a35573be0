//! One pass over one object.

mod books;
mod claim;
mod consent;
mod create;
mod delete;
mod echo;
mod execute;
mod identity;
mod locate;
mod orphan;
mod outcome;
mod ownership;
mod quota;
mod recreate;
mod restart;
mod round;
mod spelling;
mod update;

use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use books::Books;
use locate::Located;
pub use outcome::{Outcome, Preview, PreviewAction, Trigger, Verdict};
use serde_json::{Value, json};
use tack_api::names::annotation::{DELETION_POLICY, DELETION_PROTECTION, PAUSED, READ_ONLY, TAKE_OWNERSHIP};

use crate::controls::{Controls, retains};
use crate::decide::absence::doubt_lasts;
use crate::decide::ownership::Rival;
use crate::decide::{annotations, deletion};
use crate::desired::{Desired, Request};
use crate::export::late_initialized;
use crate::memory::Memory;
use crate::object::Object;
use crate::observation::{Observation, Phase};
use crate::plan::View;
use crate::read::{CallFailure, Reader};
use crate::references::{Resolved, resolve};
use crate::report::{Problem, Report};
use crate::session::Session;
use crate::state::{Intent, State};
use crate::sweep::Settled;
use crate::text::listed;
use crate::world::{Cluster, Unplaced};
use crate::{Reconciler, check_schema, limits, tags};

/// Stands, in a preview, for a value that AWS has yet to assign.
pub const UNKNOWN: &str = "(known after apply)";

/// Why a pass ends early.
#[derive(Debug)]
enum Stop {
    Problem(Problem),
    /// The report says why already.
    Reported,
    /// The object changed under the pass.
    Stale,
    /// The object no longer exists, or is no longer ours to hold.
    Released,
    /// A fresh read has shown that the resource of a deleted object is to be kept.
    Retained,
}

type Flow<T> = Result<T, Stop>;

impl From<Problem> for Stop {
    fn from(problem: Problem) -> Self {
        Self::Problem(problem)
    }
}

/// The part of a pass that can talk to AWS.
struct Pass<'a, 'p> {
    reconciler: Reconciler<'a>,
    books: &'p mut Books<'a>,
    report: &'p mut Report,
    memory: &'p mut Memory,
    session: Arc<Session>,
    controls: Controls,
    resolved: Resolved,
    /// The owner tag's value.
    owner: String,
    /// The state as it should be. It reaches the object when it is saved.
    state: State,
    /// The observation that left nothing to do.
    settled: Option<Settled>,
    intended: Option<PreviewAction>,
    /// Whom the resource may be taken from.
    taking: Option<Rival>,
    /// The resource's record from a bulk listing, to be used in place of the first read.
    listed: Option<Value>,
    /// What became of the resource that has gone, if one is being made in its place.
    replaces: Option<String>,
    sent_create: bool,
    /// The plan rests on what a create is taken to have left, and not on a read.
    is_assuming: bool,
    /// What the latest desired state refused.
    refusals: Vec<String>,
    /// The API server has just confirmed that the resource is to be deleted.
    delete_is_confirmed: bool,
}

/// What is left of a [`Pass`].
#[derive(Default)]
struct Ending {
    settled: Option<(Arc<Session>, Arc<Settled>)>,
    intended: Option<PreviewAction>,
    /// The state, if the pass sent a create that has or may have taken effect.
    created: Option<State>,
}

impl<'a> Reconciler<'a> {
    /// Brings AWS and the object's status in line with its spec. Two passes over one object must never overlap.
    pub async fn reconcile(
        &self,
        cluster: &dyn Cluster,
        object: Object,
        memory: &mut Memory,
        trigger: Trigger,
    ) -> Outcome {
        if trigger != Trigger::Wake {
            memory.forgive(cluster.now());
        }
        if trigger == Trigger::Change {
            memory.start_afresh();
        }
        run_to_the_end(Books::new(*self, cluster, object, false), memory).await
    }

    /// What a pass would do. It writes nothing, to AWS or to Kubernetes.
    pub async fn preview(&self, cluster: &dyn Cluster, object: Object) -> Preview {
        let (mut books, mut report, mut ending) =
            (Books::new(*self, cluster, object, true), Report::default(), Ending::default());
        let flow = Box::pin(run(&mut books, &mut report, &mut Memory::default(), &mut ending)).await;
        Preview::of(flow, &books, report, ending.intended)
    }
}

async fn run_to_the_end(mut books: Books<'_>, memory: &mut Memory) -> Outcome {
    let (mut report, mut ending) = (Report::default(), Ending::default());
    books.uncopied_state = memory.uncopied_state.take();
    let flow = Box::pin(run(&mut books, &mut report, memory, &mut ending)).await;
    outcome::conclude(flow, &mut books, &mut report, memory, ending).await
}

/// Reads the annotations, and reports those that have no effect.
fn read_controls(books: &Books<'_>, report: &mut Report) -> Result<Controls, Problem> {
    let unknown: Vec<_> = books.object.metadata.annotations.keys().filter_map(|it| annotations::judge(it)).collect();
    let messages: Vec<_> = unknown.iter().map(|unknown| unknown.message.clone()).collect();
    report.advisories.extend((!messages.is_empty()).then(|| ("UnknownAnnotation", listed(&messages))));
    if let Some(guard) = unknown.into_iter().find(|unknown| unknown.stops_writes) {
        return Err(Problem::Refused(guard.message));
    }
    let Reconciler { kind, settings, .. } = books.reconciler;
    let controls = Controls::of(kind, &books.object, settings).map_err(Problem::Refused)?;
    report.advisories.extend(controls.advisories.iter().map(|message| ("IgnoredAnnotation", message.clone())));
    Ok(controls)
}

async fn run(books: &mut Books<'_>, report: &mut Report, memory: &mut Memory, ending: &mut Ending) -> Flow<()> {
    // A pass that finds nothing to record makes no version check, and would report from a state that is out of date.
    if memory.object_in_doubt {
        books.object = books.cluster.get(&books.object).await?;
        memory.object_in_doubt = false;
    }
    if !books.object.is_deleting() {
        books.mend_replace().await?;
        limits::check(&books.object).map_err(Problem::Refused)?;
        let controls = read_controls(books, report)?;
        return proceed(books, report, memory, ending, controls, false).await;
    }
    if !books.has_finalizer() {
        return Err(Stop::Released);
    }
    let controls = read_controls(books, report)?;
    if controls.paused {
        return Err(Problem::Held(format!("deletion is paused by annotation {PAUSED}")).into());
    }
    if controls.protected {
        return Err(Problem::Held(format!("the resource is protected by annotation {DELETION_PROTECTION}")).into());
    }
    if controls.read_only {
        return books.release().await;
    }
    delete::leave_to_its_cluster(books, report).await?;
    let flow = match is_retained(books) {
        Ok(retain) => proceed(books, report, memory, ending, controls, retain).await,
        Err(problem) => Err(problem.into()),
    };
    // Whatever the delete waits for no longer matters once the CRD is going.
    if matches!(flow, Err(Stop::Problem(_) | Stop::Reported)) && !memory.deleted {
        let context = books.cluster.deletion_context(&books.object.metadata.namespace).await;
        if context.is_ok_and(|context| context.crd_is_going) {
            return delete::retain_for_crd(books, report).await;
        }
    }
    flow
}

/// By the namespace as it was last seen. A delete asks again before it sends anything.
fn is_retained(books: &Books<'_>) -> Result<bool, Problem> {
    let object = &books.object;
    let of_namespace = match object.annotation(DELETION_POLICY) {
        Some(_) => None,
        None => books.cluster.namespace_deletion_policy(&object.metadata.namespace).map_err(Problem::Failed)?,
    };
    deletion::is_retained(object, of_namespace.as_deref(), books.reconciler.settings.retain).map_err(Problem::Refused)
}

/// The part of a pass that needs an account.
async fn proceed(
    books: &mut Books<'_>,
    report: &mut Report,
    memory: &mut Memory,
    ending: &mut Ending,
    controls: Controls,
    retain: bool,
) -> Flow<()> {
    let (reconciler, deleting) = (books.reconciler, books.object.is_deleting());
    let prepared = prepare(books, report, &controls).await;
    let (session, state) = match prepared {
        Err(Stop::Problem(_)) if retain || (deleting && books.holds_nothing()) => return books.release().await,
        prepared => prepared?,
    };
    let resolved = resolve(reconciler, books.cluster, &books.object).await;
    let owner = tags::owner(&reconciler.settings.cluster_id, &reconciler.kind.kind, &books.object);
    let listed = books.listed.take();
    let mut pass = Pass {
        reconciler,
        books,
        report,
        memory,
        session,
        controls,
        resolved,
        owner,
        state,
        settled: None,
        intended: None,
        taking: None,
        listed,
        replaces: None,
        sent_create: false,
        is_assuming: false,
        refusals: Vec::new(),
        delete_is_confirmed: false,
    };
    let mut flow = match (deleting, retain) {
        (true, true) => Err(Stop::Retained),
        (true, false) => Box::pin(pass.delete()).await,
        (false, _) => Box::pin(pass.apply()).await,
    };
    if matches!(flow, Err(Stop::Retained)) {
        flow = Box::pin(pass.retain()).await;
    }
    *ending = Ending {
        settled: pass.settled.map(|settled| (pass.session, Arc::new(settled))),
        intended: pass.intended,
        created: (pass.sent_create && pass.state.is_bound()).then_some(pass.state),
    };
    flow
}

/// Chooses the account and region, and checks them against where the resource is known to live.
async fn prepare(books: &mut Books<'_>, report: &mut Report, controls: &Controls) -> Flow<(Arc<Session>, State)> {
    let (reconciler, object) = (books.reconciler, &books.object);
    let stored = State::of(reconciler.kind, object).map_err(Problem::Refused)?;
    let pinned = |name: &str| object.status["ackResourceMetadata"][name].as_str().filter(|text| !text.is_empty());
    let placement = books.cluster.place(object, pinned("ownerAccountID")).await.map_err(|unplaced| match unplaced {
        Unplaced::RoleUnavailable(cause) => Problem::RoleUnavailable(cause),
        Unplaced::Refused(cause) => Problem::Refused(cause),
        Unplaced::Failed(cause) => Problem::Failed(cause),
    })?;
    report.role_selected = placement.role_selected;
    let scope = placement.session.scope();
    let bound = stored.filter(State::is_bound);
    let recorded = bound.as_ref().map(|state| (Some(state.region.as_str()), Some(state.account.as_str())));
    for (region, account) in recorded.into_iter().chain([(pinned("region"), pinned("ownerAccountID"))]) {
        if let Some(region) = region.filter(|region| *region != scope.region) {
            let message = format!(
                "Resource already exists in region {region}, but the desired state specifies region {}",
                scope.region
            );
            return Err(Problem::Refused(message).into());
        }
        if let Some(account) = account.filter(|account| *account != scope.account) {
            let chosen = &scope.account;
            let message = format!(
                "Resource already exists in account {account}, but the role used for reconciliation is in account {chosen}"
            );
            return Err(Problem::Refused(message).into());
        }
    }
    let cluster = &reconciler.settings.cluster_id;
    let mut state =
        bound.unwrap_or_else(|| State { cluster: cluster.clone(), ..State::new(&reconciler.kind.kind, object) });
    if state.cluster != *cluster {
        if !controls.take_ownership || !reconciler.settings.adoption_gate {
            let theirs = &state.cluster;
            return Err(Problem::Refused(format!(
                "this object belongs to cluster {theirs:?}, and this is cluster {cluster:?}: \
                 start the controller with --cluster-id={theirs}, or take it with annotation {TAKE_OWNERSHIP}: \"true\" \
                 and feature gate ResourceAdoption"
            ))
            .into());
        }
        (state.cluster, state.took_ownership) = (cluster.clone(), false);
    }
    (state.account, state.region) = (scope.account.clone(), scope.region.clone());
    Ok((placement.session, state))
}

impl<'a> Pass<'a, '_> {
    /// A pass over an object that is not being deleted.
    async fn apply(&mut self) -> Flow<()> {
        let object = &self.books.object;
        let problems = check_schema(&self.reconciler.kind.spec, &object.spec);
        let undecodable = problems.iter().map(|(path, problem)| format!("spec.{path} {problem}")).collect::<Vec<_>>();
        if !undecodable.is_empty() {
            return Err(Problem::Refused(format!("the object cannot be decoded: {}", undecodable.join(", "))).into());
        }
        if let Some(Err(message)) =
            object.annotation(DELETION_POLICY).map(|it| retains(it, &format!("annotation {DELETION_POLICY}")))
        {
            self.report.add(Problem::Refused(message));
        }
        self.report.uses_references = self.resolved.uses_references;
        if self.controls.read_only {
            return self.watch_only().await;
        }
        self.take_consent();
        // Each step returns before the next begins, so that a pass holds one step's copies of the spec at a time.
        let resource = match self.locate().await? {
            Located::Owned(observed) => Some((*observed, false)),
            Located::Nothing | Located::Unread(_) => self.create().await?,
        };
        match resource {
            Some((observed, assumed)) => self.converge(observed, assumed).await,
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

    fn desired(&self, observed: Option<&Observation>) -> Desired {
        let request = Request {
            reconciler: self.reconciler,
            scope: self.session.scope(),
            object: &self.books.object,
            resolved: &self.resolved,
            owner: &self.owner,
            controls: &self.controls,
            state: &self.state,
        };
        request.desired(observed)
    }

    fn view<'v>(&'v self, desired: &'v Desired, observed: &'v Observation) -> View<'v> {
        View {
            reconciler: self.reconciler,
            scope: self.session.scope(),
            annotations: &self.books.object.metadata.annotations,
            desired,
            observed,
            state: &self.state,
            route: None,
        }
    }

    /// Reports what is wrong with the spec itself.
    fn note_desired(&mut self, desired: &Desired) {
        self.report.blocked = desired.blocked.clone();
        // A write can take the cause of a refusal away.
        let earlier = std::mem::replace(&mut self.refusals, desired.refusals.clone());
        self.report
            .problems
            .retain(|problem| !matches!(problem, Problem::Refused(message) if earlier.contains(message)));
        desired.refusals.iter().for_each(|message| self.report.add(Problem::Refused(message.clone())));
        self.report.advisories.retain(|(reason, _)| *reason != "SkippedValue");
        self.report.advisories.extend(desired.advisories.iter().map(|message| ("SkippedValue", message.clone())));
    }

    /// Makes a read the source of the status.
    fn note(&mut self, observed: &Observation) {
        let (kind, scope) = (self.reconciler.kind, self.session.scope());
        let mut status = observed.status(kind);
        let mut metadata =
            json!({"ownerAccountID": scope.account, "region": scope.region, "partition": scope.partition});
        if let Some(arn) = observed.arn(kind).filter(|arn| arn.starts_with("arn:")) {
            metadata["arn"] = arn.into();
        }
        status.insert("ackResourceMetadata".into(), metadata);
        let chosen = late_initialized(kind, &self.resolved.spec, observed);
        status.extend((!chosen.is_null()).then(|| ("lateInitialized".to_owned(), chosen)));
        self.report.late_initialized = kind.fields.iter().any(|field| field.late_init);
        self.report.resource = Some(status);
    }

    fn note_phase(&mut self, observed: &Observation) {
        let kind = self.reconciler.kind;
        let message = format!("{} is {}", observed.name(), observed.state(kind));
        match observed.phase {
            // A new role's ARN is at first its unique ID, which nobody must be handed.
            Phase::Ready if observed.arn(kind).is_some_and(|arn| !arn.starts_with("arn:")) => {
                self.report.add(Problem::Busy(format!("AWS has not yet published the ARN of {}", observed.name())));
            }
            Phase::Ready => {}
            Phase::Failed | Phase::Ended => self.report.add(Problem::Refused(message)),
            _ => self.report.add(Problem::Busy(message + &observed.impairment(kind, self.session.scope()))),
        }
    }

    fn settle(&mut self, observed: &Observation) {
        if self.report.is_clean() {
            self.settled = Some(Settled::new(self.reconciler, observed));
        }
    }

    async fn save(&mut self) -> Flow<()> {
        self.books.save(&self.state, json!({})).await
    }

    /// Seconds since 1970.
    fn now(&self) -> u64 {
        self.books.cluster.now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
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

impl From<CallFailure> for Stop {
    /// A read that fails says nothing about the spec, so it is always retried.
    fn from(failure: CallFailure) -> Self {
        Problem::Failed(failure.to_string()).into()
    }
}
