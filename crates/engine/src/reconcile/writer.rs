//! A reconcile's writes to its own object. In a dry run they change only the local copy.

use serde_json::{Map, Value, json};
use tack_api::names::annotation::STATE;
use tack_api::names::{STATUS_EXPANDED, STATUS_STATE};

use super::{EarlyExit, Flow};
use crate::Reconciler;
use crate::interface::object::Object;
use crate::interface::{Cluster, ClusterError};
use crate::report::{Problem, Report};
use crate::state::memory::Memory;
use crate::state::{State, verified_identity};
use crate::values::text::digest;

/// How often a write is tried again while others keep changing the object.
const ATTEMPTS: usize = 5;
/// Status fields that ACK's CRDs drop.
const ADDED_STATUS: [&str; 4] = ["observedGeneration", "lateInitialized", STATUS_EXPANDED, STATUS_STATE];

pub(super) struct ObjectWriter<'a> {
    pub reconciler: Reconciler<'a>,
    pub cluster: &'a dyn Cluster,
    /// As the reconcile began with it, plus the reconcile's own writes.
    pub object: Object,
    pub dry_run: bool,
    /// In a dry run, a write was left out.
    pub would_write: bool,
    /// The resource's record from a bulk listing, to be used in place of the first read.
    pub listed: Option<Value>,
    /// The object has left the cluster, so the copy here is all that there is.
    pub is_orphan: bool,
    /// The stored spec is newer than the one here, so a version check would no longer protect it.
    overtaken: bool,
    /// A patch got no clear answer, so the stored state may not be the one here.
    pub in_doubt: bool,
    /// See [`Memory::uncopied_state`].
    pub uncopied_state: Option<String>,
    /// The reconcile has removed the state, so the status must drop its copy.
    has_unbound: bool,
}

impl From<ClusterError> for EarlyExit {
    fn from(error: ClusterError) -> Self {
        match error {
            ClusterError::Conflict => Self::Stale,
            ClusterError::Gone => Self::Released,
            ClusterError::Other(cause) => Problem::Failed(format!("the object cannot be written: {cause}")).into(),
        }
    }
}

impl<'a> ObjectWriter<'a> {
    pub fn new(reconciler: Reconciler<'a>, cluster: &'a dyn Cluster, object: Object, dry_run: bool) -> Self {
        Self {
            reconciler,
            cluster,
            object,
            dry_run,
            would_write: false,
            listed: None,
            is_orphan: false,
            overtaken: false,
            in_doubt: false,
            uncopied_state: None,
            has_unbound: false,
        }
    }

    pub fn has_finalizer(&self) -> bool {
        self.object.metadata.finalizers.contains(&self.reconciler.finalizer())
    }

    /// Whether the status has ever shown a resource.
    pub fn status_shows_resource(&self) -> bool {
        let status = &self.object.status;
        !status["ackResourceMetadata"]["arn"].is_null()
            || self.reconciler.kind.status_fields.iter().any(|(name, _)| !status[name].is_null())
    }

    /// Whether nothing suggests that a resource stands behind the object.
    pub fn holds_nothing(&self) -> bool {
        State::of(self.reconciler.kind, &self.object) == Ok(None) && !self.status_shows_resource()
    }

    /// Stores the state, the finalizer and whatever else `patch` holds in one write, if the object is as the reconcile
    /// saw it. A state that binds nothing is removed, and the finalizer with it.
    pub async fn save(&mut self, state: &State, mut patch: Value) -> Flow<()> {
        let text = state.is_bound().then(|| state.text());
        if self.object.annotation(STATE) == text.as_deref()
            && self.has_finalizer() == state.is_bound()
            && patch == json!({})
        {
            self.uncopied_state = text;
            return Ok(());
        }
        patch["metadata"]["annotations"][STATE] = text.as_deref().into();
        self.patch(patch, state.is_bound()).await?;
        (self.uncopied_state, self.has_unbound) = (text, !state.is_bound());
        Ok(())
    }

    /// Like [`save`](Self::save), for what has happened in AWS: an edit meanwhile must not get in its way.
    pub async fn record(&mut self, state: &State) -> Flow<()> {
        for _ in 0..ATTEMPTS {
            match self.save(state, json!({})).await {
                Ok(()) => return Ok(()),
                Err(stop) => {
                    self.uncopied_state = state.is_bound().then(|| state.text());
                    let EarlyExit::Stale = stop else { return Err(stop) };
                }
            }
            let fresh = self.cluster.get(&self.object).await?;
            if fresh.metadata.uid != self.object.metadata.uid {
                return Err(EarlyExit::Released);
            }
            let is_anothers = fresh.annotation(STATE).is_some_and(|text| Some(text) != self.object.annotation(STATE));
            if is_anothers || fresh.metadata.resource_version == self.object.metadata.resource_version {
                break;
            }
            self.overtaken |= fresh.metadata.generation != self.object.metadata.generation;
            self.take_bookkeeping_from(fresh);
        }
        Err(EarlyExit::Stale)
    }

    /// Puts back the state and the finalizer that `kubectl replace` has taken, whatever becomes of the new spec.
    pub async fn mend_replace(&mut self) -> Flow<()> {
        if self.object.annotation(STATE).is_some() {
            return Ok(());
        }
        let copy = || State::of(self.reconciler.kind, &self.object).ok()?.filter(State::is_bound).map(|it| it.text());
        let Some(text) = self.uncopied_state.clone().or_else(copy) else { return Ok(()) };
        self.patch(json!({"metadata": {"annotations": {STATE: text}}}), true).await
    }

    /// Lets the object go.
    pub async fn release(&mut self) -> Flow<()> {
        self.patch(json!({}), false).await?;
        Err(EarlyExit::Released)
    }

    async fn patch(&mut self, mut patch: Value, with_finalizer: bool) -> Flow<()> {
        if self.has_finalizer() != with_finalizer {
            let ours = self.reconciler.finalizer();
            let others = self.object.metadata.finalizers.iter().filter(|name| **name != ours).cloned();
            patch["metadata"]["finalizers"] = others.chain(with_finalizer.then(|| ours.clone())).collect();
        }
        if self.dry_run {
            self.would_write = true;
            return Ok(());
        }
        if self.is_orphan {
            let state = patch["metadata"]["annotations"][STATE].as_str();
            self.object.metadata.annotations.extend(state.map(|text| (STATE.to_owned(), text.to_owned())));
            return Ok(());
        }
        let writes_spec = !patch["spec"].is_null();
        if writes_spec && self.overtaken {
            return Err(EarlyExit::Stale);
        }
        patch["metadata"]["resourceVersion"] = self.object.metadata.resource_version.as_str().into();
        let stored = self.cluster.patch(&self.object, patch).await;
        self.in_doubt |= matches!(stored, Err(ClusterError::Other(_)));
        let stored = stored?;
        // After `record`, the stored object may hold an edit that this reconcile has not looked at.
        if writes_spec {
            self.object = stored;
        } else {
            self.take_bookkeeping_from(stored);
        }
        Ok(())
    }

    /// Takes the version, the state and the finalizers, and nothing that the user may have edited.
    fn take_bookkeeping_from(&mut self, stored: Object) {
        let metadata = &mut self.object.metadata;
        metadata.annotations.remove(STATE);
        metadata.annotations.extend(stored.annotation(STATE).map(|text| (STATE.to_owned(), text.to_owned())));
        (metadata.resource_version, metadata.finalizers) =
            (stored.metadata.resource_version, stored.metadata.finalizers);
    }

    /// The status that says what the reconcile found.
    pub fn status(&self, report: &Report) -> Value {
        let previous = self.object.status.as_object();
        let mut status: Map<_, _> = report.resource.clone().or_else(|| previous.cloned()).unwrap_or_default();
        status.insert("conditions".into(), json!(report.conditions(&self.object, self.cluster.now())));
        status.insert("observedGeneration".into(), self.object.metadata.generation.into());
        // A copy that was left there would be taken for a state that a replace has removed.
        status.remove(STATUS_STATE);
        status.extend(self.state_for_status(report).map(|text| (STATUS_STATE.to_owned(), text.into())));
        status.into()
    }

    /// The copy vouches for the resource that it names, so it never takes an identity on the annotation's word.
    fn state_for_status(&self, report: &Report) -> Option<&str> {
        let (kind, object) = (&self.reconciler.kind.kind, &self.object);
        let forgets = self.has_unbound || report.resource.as_ref().is_some_and(Map::is_empty);
        let copy = object.status[STATUS_STATE].as_str().filter(|_| !forgets);
        let vouched = || copy.and_then(|_| verified_identity(kind, object));
        let names_the_same = || match State::of(self.reconciler.kind, object) {
            Ok(Some(state)) => state.identity == vouched(),
            _ => false,
        };
        object.annotation(STATE).filter(|_| report.is_verified || names_the_same()).or(copy)
    }

    /// Whether a status that was stored says what `status` does, as far as the CRD keeps it.
    pub fn says_the_same(&self, status: &Value, stored: &Value) -> bool {
        // Our CRDs give `observedGeneration` a default, so a status without one is kept under ACK's.
        let is_acks = self.object.status["observedGeneration"].is_null();
        let kept = |(name, _): &(&String, &Value)| !(is_acks && ADDED_STATUS.contains(&name.as_str()));
        let [left, right] = [status, stored].map(|it| it.as_object().into_iter().flatten().filter(kept));
        left.eq(right)
    }

    /// Writes the status if that would change it, and says whether it did.
    pub async fn write_status(&mut self, status: Value, memory: &mut Memory) -> Result<bool, ClusterError> {
        let stored = &self.object.status;
        let digests = |stored: &Value| (digest(&status.to_string()), digest(&stored.to_string()));
        let was_pruned_so = || memory.pruned_status.as_ref().is_some_and(|pruned| *pruned == digests(stored));
        if self.dry_run || self.is_orphan || self.says_the_same(&status, stored) || was_pruned_so() {
            return Ok(false);
        }
        let written = self.cluster.write_status(&self.object, &status).await;
        // It may have been stored all the same, and then a cached object would hide that there is a status to undo.
        memory.object_in_doubt |= matches!(written, Err(ClusterError::Other(_)));
        let written = written?;
        memory.pruned_status = (!self.says_the_same(&status, &written.status)).then(|| digests(&written.status));
        self.overtaken |= written.metadata.generation != self.object.metadata.generation;
        self.object.status = written.status;
        self.object.metadata.resource_version = written.metadata.resource_version;
        self.object.metadata.finalizers = written.metadata.finalizers;
        Ok(true)
    }
}
