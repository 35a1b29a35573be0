//! Tells a preview what stored data a delete would destroy.

use super::{Flow, Reconcile};
use crate::decide::deletion::stored_data;
use crate::desired::controls::Controls;
use crate::observe::observation::Observation;
use crate::plan::{Comparison, delete_steps};

impl Reconcile<'_, '_> {
    /// What goes with no way back once the delete is sent, whatever it waits for until then.
    pub(super) async fn data_loss(&self, observed: &mut Observation) -> Flow<Option<String>> {
        let kind = self.reconciler.kind;
        self.read_on_demand(&kind.delete.needs, observed).await?;
        let (name, desired) = (observed.name(), self.desired(Some(observed)));
        if let Some(what) = stored_data(kind, &observed.record).filter(|_| self.controls.delete_data) {
            return Ok(Some(format!("{name} holds {what}, and delete-data is set")));
        }
        let plan = |delete_data| {
            let controls = &Controls { delete_data, looks_ahead: true, ..self.controls.clone() };
            delete_steps(&Comparison { controls, ..self.comparison(&desired, observed) })
        };
        let Ok(Some(planned)) = plan(self.controls.delete_data) else { return Ok(None) };
        // All that delete-data can change in a hook's plan is that it gives up a way back.
        if self.controls.delete_data && plan(false).ok().flatten().as_ref() != Some(&planned) {
            return Ok(Some(format!("no copy of the data in {name} is kept, because delete-data is set")));
        }
        let (first, last) = &planned;
        let is_marked = first.iter().chain([last]).any(|step| step.destroys_data);
        Ok(is_marked.then(|| format!("no copy of the data in {name} is kept")))
    }
}
