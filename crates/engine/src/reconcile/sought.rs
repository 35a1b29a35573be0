//! Looks for what a create in doubt made where that create put it, even if the spec has been edited since.
//!
//! Nothing that the edited spec finds can be of that create's making, so the doubt is settled first.

use std::collections::BTreeMap;

use serde_json::Value;
use tack_api::description::{Edit, Field, Kind, Path, Source};

use super::{Flow, Reconcile};
use crate::decide::absence::rests_on_token;
use crate::decide::ownership::Claim;
use crate::desired::Desired;
use crate::observe::observation::Observation;
use crate::report::redact;
use crate::values::text::fill_in;

/// The state has to fit an annotation, so a value with more bytes is not kept.
const LARGEST_KEPT: usize = 2048;

fn field_of(source: &Source) -> Option<&Path> {
    match source {
        Source::Spec(path) => Some(path),
        Source::Via(_, inner) => field_of(inner),
        _ => None,
    }
}

/// The fields by which a resource without a known identity is found. A hook may go by any that cannot be changed.
fn searched_fields(kind: &Kind) -> Vec<&Path> {
    let has_hook = kind.hooks.identify.is_some() || kind.hooks.lookalikes.is_some();
    let reads = kind.searches.iter().map(|search| &search.read);
    let inputs = reads.clone().flat_map(|read| &read.call.input).map(|(_, source)| source);
    let tests = reads.flat_map(|read| &read.matches).map(|test| &test.is);
    let keys = kind.identity.iter().filter_map(|key| key.field.as_ref());
    let is_fixed = |field: &&Field| field.edit == Edit::Fixed && field.read.is_some();
    let fixed = kind.fields.iter().filter(|_| has_hook).filter(is_fixed).map(|field| &field.path);
    let is_secret = |path: &Path| kind.node(path).holds_hidden() || kind.field(path).is_some_and(|it| it.sensitive);
    let all = inputs.chain(tests).filter_map(field_of).chain(keys.filter(|_| !kind.is_named())).chain(fixed);
    all.filter(|path| !rests_on_token(kind) && !is_secret(path)).collect()
}

/// A search needs no password, since AWS stars it out.
fn kept_form(path: &Path, spec: &Value) -> Value {
    let mut value = path.get(spec).cloned().unwrap_or_default();
    redact(&mut value);
    value
}

impl Reconcile<'_, '_> {
    /// The spec that searches go by. A target that is not ready, or is being deleted, still says where to look.
    pub(super) fn spec_for_searches(&self, desired: &Desired) -> Value {
        let mut spec = desired.spec.clone();
        fill_in(&mut spec, &self.resolved.spec);
        spec
    }

    /// What an intent keeps of the spec.
    pub(super) fn sought_by(&self, desired: &Desired) -> BTreeMap<Path, Value> {
        let spec = self.spec_for_searches(desired);
        let values = searched_fields(self.reconciler.kind).into_iter().map(|it| (it.clone(), kept_form(it, &spec)));
        values.filter(|(_, value)| value.to_string().len() <= LARGEST_KEPT).collect()
    }

    /// The spec as the create in doubt had it, if it would now lead elsewhere.
    fn spec_before_edit(&self, desired: &Desired) -> Option<Value> {
        let (intent, mut spec) = (self.state.intent.as_ref()?, self.spec_for_searches(desired));
        let names = intent.identity.as_ref().zip(self.request().named_identity(desired));
        let mut is_edited = names.is_some_and(|(sent, named)| *sent != named);
        for (path, sent) in &intent.sought {
            if kept_form(path, &spec) != *sent {
                is_edited = true;
                path.take(&mut spec);
                if !sent.is_null() {
                    path.set(&mut spec, sent.clone());
                }
            }
        }
        is_edited.then_some(spec)
    }

    /// What a create from before an edit may have made. If that is certainly nothing, the create is forgotten.
    pub(super) async fn made_before_edit(&mut self, desired: &Desired) -> Flow<Vec<Observation>> {
        let Some(spec) = self.spec_before_edit(desired) else { return Ok(Vec::new()) };
        let Some(intent) = self.state.intent.clone() else { return Ok(Vec::new()) };
        let found = self.find(Vec::from_iter(intent.identity.clone()), Some(spec.clone()), desired).await?;
        let mut ours = Vec::new();
        for observed in &found {
            let may_be_ours = matches!(self.claim_on_found(observed, false), Claim::Ours | Claim::Unsure);
            if may_be_ours && (observed.owner().is_some() || self.holders(observed, true).await?.is_empty()) {
                ours.push(observed.clone());
            }
        }
        if ours.is_empty() {
            self.wait_if_new_and_untagged(&found.iter().collect::<Vec<_>>())?;
            self.look_for_untagged(&spec).await?;
            if self.is_in_doubt(&intent) {
                return Err(self.doubt(&intent).into());
            }
            self.state.intent = None;
            self.writer.record(&self.state).await?;
        }
        Ok(ours)
    }
}
