//! Brings back a resource that is in its recovery window, since a new one would lack its data.

use tack_api::description::{Edit, Field};
use tack_api::names::annotation::PAUSED;

use super::{EarlyExit, Flow, Reconcile};
use crate::desired::Desired;
use crate::observe::observation::{Observation, Phase};
use crate::plan::restore_steps;
use crate::report::{Note, Problem};
use crate::values::compare::matches;

impl Reconcile<'_, '_> {
    /// Whether a deleted resource, which the state does not name, is what an object of this name had before. If the
    /// object now asks for something that the resource cannot become, it gets a new one where AWS allows that.
    pub(super) fn may_restore(&self, desired: &Desired, observed: &Observation) -> bool {
        let (kind, comparison) = (self.reconciler.kind, self.comparison(desired, observed));
        let rules_it_out = |field: &Field| {
            let (path, node) = (field.path.as_str(), kind.node(&field.path));
            // A spec that leaves the field out asks for what a new resource would have.
            let default = field.default.as_ref().filter(|_| comparison.wanted(path).is_null());
            let is_unusual = default.is_some_and(|default| !matches(node, default, comparison.observed(path)));
            field.edit == Edit::Fixed && field.read.is_some() && (is_unusual || comparison.differs(path))
        };
        observed.phase == Phase::SoftDeleted
            && observed.owner() == Some(&self.owner)
            && !self.writer.object.is_deleting()
            && (kind.is_named() || !kind.fields.iter().any(rules_it_out))
    }

    /// A restore can take several calls and be cut short, so once begun it lasts until its hook has none left.
    pub(super) fn needs_restoring(&mut self, desired: &Desired, observed: &Observation) -> bool {
        if observed.phase == Phase::SoftDeleted {
            return true;
        }
        self.state.restoring = self.state.restoring
            && !restore_steps(&self.comparison(desired, observed)).is_ok_and(|steps| steps.is_empty());
        self.state.restoring
    }

    pub(super) async fn restore(&mut self, desired: &Desired, observed: &Observation) -> Flow<()> {
        let found = format!("{} is {}", observed.name(), observed.state(self.reconciler.kind));
        if self.controls.paused {
            return Err(Problem::Held(format!("{found}, and is not restored while paused by {PAUSED}")).into());
        }
        let steps = restore_steps(&self.comparison(desired, observed))?;
        if !self.writer.dry_run {
            // Restoring what this very object has just deleted would leak it.
            let metadata = &self.writer.object.metadata;
            let live = self.writer.cluster.find(&metadata.namespace, &metadata.name).await?;
            if live.is_none_or(|live| live.is_deleting() || live.metadata.uid != metadata.uid) {
                return Err(EarlyExit::Stale);
            }
            self.state.restoring = true;
            self.save().await?;
        }
        for step in &steps {
            if let Err(failure) = self.send(step).await? {
                return Err(Problem::Failed(format!("{found}, and was not restored: {failure}")).into());
            }
        }
        if self.writer.dry_run {
            return Ok(());
        }
        self.report.notes.push(Note { text: format!("{found}, so it is restored"), warning: true });
        Err(Problem::Busy(format!("{found}, and is being restored")).into())
    }
}
