//! Tells what an unanswered create made from what a stranger made under that name meanwhile, where there are no tags.

use tack_api::description::{Compare, Edit, Field, Node};

use super::{Flow, Reconcile};
use crate::decide::fields::value_digest;
use crate::desired::Desired;
use crate::observe::observation::{Observation, Phase};
use crate::plan::{Step, carried};
use crate::state::{Digests, Intent};

/// Whether AWS may hand a value back in a form that only a write of ours can teach.
fn may_be_respelled(node: &Node) -> bool {
    matches!(node.compare, Compare::Policy | Compare::Document | Compare::LooseDocument)
        || node.members.values().chain(node.item.as_deref()).any(may_be_respelled)
}

impl Reconcile<'_, '_> {
    /// Digests of the fields that the main read must show as `step` has them, whichever attempt made the resource.
    pub(super) fn telltales(&self, desired: &Desired, step: &Step, earlier: Option<&Intent>) -> Digests {
        let kind = self.reconciler.kind;
        let tells = |field: &&Field| {
            let root = field.read.as_ref().and_then(|reading| reading.path.segments().next());
            field.edit == Edit::Update
                && root.is_some_and(|root| kind.reads.iter().all(|read| read.name != root))
                && !may_be_respelled(kind.node(&field.path))
        };
        let digest = |field: &Field| {
            let digest = value_digest(kind, field, Some(desired.given(kind, &field.path)?));
            let is_whole = digest == value_digest(kind, field, carried(kind, field, desired, step).as_ref());
            let is_as_before = earlier.is_none_or(|it| it.carried.get(&field.path) == Some(&digest));
            (is_whole && is_as_before).then(|| (field.path.clone(), digest))
        };
        kind.fields.iter().filter(|_| kind.tags.is_none() && kind.is_named()).filter(tells).filter_map(digest).collect()
    }

    /// Forgets the create in doubt if the resource that has its name holds something else than it sent.
    pub(super) async fn rule_out_stranger(&mut self, observed: &Observation) -> Flow<()> {
        if self.state.intent.as_ref().is_some_and(|intent| self.is_unlike(intent, observed)) {
            self.state.intent = None;
            self.writer.record(&self.state).await?;
        }
        Ok(())
    }

    fn is_unlike(&self, intent: &Intent, observed: &Observation) -> bool {
        if intent.carried.is_empty() || observed.phase != Phase::Ready {
            return false;
        }
        let (kind, asked, desired) = (self.reconciler.kind, self.desired(None), self.desired(Some(observed)));
        let comparison = self.comparison(&desired, observed);
        // Only a digest was kept, so a field that has been edited since tells nothing.
        kind.fields.iter().any(|field| {
            intent.carried.get(&field.path) == Some(&value_digest(kind, field, asked.given(kind, &field.path)))
                && comparison.differs(field.path.as_str())
        })
    }
}
