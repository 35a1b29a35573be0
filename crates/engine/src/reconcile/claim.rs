//! Records a resource that was found as an object's own, and adopts it where that is asked for.

use serde_json::{Value, json};
use tack_api::description::Edit;
use tack_api::names::annotation::ADOPTED;

use super::{EarlyExit, Flow, PreviewAction, Reconcile};
use crate::decide::consent;
use crate::desired::Desired;
use crate::desired::controls::Adoption;
use crate::desired::references::resolve;
use crate::observe::export::observed_spec;
use crate::observe::observation::{Observation, Phase};
use crate::state::{Applied, Sent};
use crate::values::text::{fill_in, merge_patch};

impl Reconcile<'_, '_> {
    /// Records a resource as the object's, before anything is done to it.
    pub(super) async fn claim(&mut self, mut observed: Observation, adopts: bool) -> Flow<Observation> {
        let mut patch = json!({});
        if adopts {
            self.findings.intended = Some(PreviewAction::Adopt);
            patch["metadata"]["annotations"][ADOPTED] = "true".into();
        }
        if adopts && self.controls.adoption == Some(Adoption::Adopt) && !self.controls.adopted {
            // Until the values are known, it cannot be told which of the spec's texts AWS holds.
            if self.resolved.blocked.iter().any(|blocked| blocked.is_variable && blocked.value.is_none()) {
                self.note_desired(&self.desired(None));
                return Err(EarlyExit::Reported);
            }
            observed = self.reader().widen(observed, |_| true).await?;
            let spec = self.adopted_spec(&observed);
            patch["spec"] = merge_patch(&self.writer.object.spec, &spec);
            let stored = std::mem::replace(&mut self.writer.object.spec, spec);
            self.resolved =
                resolve(self.reconciler, self.writer.cluster, self.session.scope(), &self.writer.object).await;
            self.report.uses_references = self.resolved.uses_references;
            if !self.writer.dry_run {
                self.writer.object.spec = stored;
            }
        }
        match self.state.intent.take() {
            Some(intent) if !adopts => self.state.created_at = Some(intent.at),
            _ if self.state.identity.is_none() => observed = self.make_first_contact(observed, adopts).await?,
            _ => {}
        }
        self.state.unique_id = observed.unique_id(self.reconciler.kind);
        self.state.identity = Some(observed.identity.clone());
        self.memory.forget_absence();
        self.writer.save(&self.state, patch).await?;
        self.controls.adopted |= adopts;
        Ok(observed)
    }

    /// Starts the state of a resource that was there before it.
    async fn make_first_contact(&mut self, observed: Observation, adopts: bool) -> Flow<Observation> {
        let (kind, spec) = (self.reconciler.kind, &self.writer.object.spec);
        let observed = self.reader().widen(observed, |path| self.request().written(path).is_some()).await?;
        // Our own tag does not show that consent was ever given: the state may have gone with a replace, or with the
        // cluster. Under ACK's CRDs, the conditions are all that a replace leaves of it.
        self.state.first_contact = match self.controls.adoption {
            _ if consent::was_inherited(&self.writer.object) => Some(consent::inherited(kind, spec)),
            Some(Adoption::AdoptOrCreate) => consent::adopted(kind, spec, &observed.spec),
            _ => None,
        };
        self.take_consent();
        self.state.applied = Applied { unrecorded: !adopts, ..Applied::default() };
        self.digest_created_fields(&self.desired(Some(&observed)));
        // The object asked for a new resource, so the old one must get its values, which may be others by now.
        if observed.phase == Phase::SoftDeleted {
            self.state.digests.retain(|path, _| kind.field(path).is_some_and(|field| field.edit == Edit::Fixed));
        }
        Ok(observed)
    }

    /// Everything that AWS shows, with whatever the user wrote in fields that AWS never returns.
    fn adopted_spec(&self, observed: &Observation) -> Value {
        let (kind, written) = (self.reconciler.kind, &self.writer.object.spec);
        let mut spec = observed_spec(self.reconciler, self.session.scope(), observed, true);
        self.resolved.variables.write_back(kind, written, &mut spec);
        let given = crate::desired::controls::adoption_fields(&self.writer.object).ok().flatten().unwrap_or_default();
        for field in kind.fields.iter().filter(|field| field.read.is_none()) {
            let from_annotation = given.get(field.path.as_str()).map(|value| value.as_str().into());
            if let Some(value) = field.path.get(written).cloned().or(from_annotation) {
                field.path.set(&mut spec, value);
            }
        }
        for name in kind.spec.members.iter().filter(|(_, node)| node.required).map(|(name, _)| name) {
            if let Some(value) = written.get(name) {
                fill_in(&mut spec[name], value);
            }
        }
        spec
    }

    /// Takes the spec's word for the fields that were sent at creation and that AWS never returns.
    pub(super) fn digest_created_fields(&mut self, desired: &Desired) {
        let kind = self.reconciler.kind;
        let unread = kind.fields.iter().filter(|field| field.read.is_none() && field.edit != Edit::Option);
        self.state.digests = unread
            .filter(|field| field.create.is_some() || field.edit == Edit::Fixed)
            .filter_map(|field| {
                let unknown = desired.unknown.contains(&field.path).then_some(Sent::Unknown);
                Some((field.path.clone(), unknown.or_else(|| desired.digest_of(kind, field).map(Sent::Value))?))
            })
            .collect();
    }
}
