//! What becomes of an object whose resource has gone.

use std::time::Duration;

use super::{Flow, Reconcile};
use crate::decide::consent::{inherited_message, spec_digest};
use crate::decide::loops::after_death;
use crate::desired::controls::Adoption;
use crate::observe::observation::Observation;
use crate::report::Problem;
use crate::state::FirstContact;

impl Reconcile<'_, '_> {
    /// Forgets the resource, unless it may not be made again, or not yet. `remains` is what AWS still lists of it.
    pub(super) async fn forget_gone(&mut self, name: String, remains: Option<Observation>) -> Flow<()> {
        let kind = self.reconciler.kind;
        let what_happened =
            remains.as_ref().map_or("was deleted outside the cluster".into(), |it| format!("is {}", it.state(kind)));
        if self.controls.adopted || self.controls.adoption == Some(Adoption::Adopt) {
            return Err(Problem::Failed(format!("adopted resource not found: {name} {what_happened}")).into());
        }
        if kind.never_recreate {
            let message = format!("{name} no longer exists, and this kind is never created again; replace the object");
            return Err(Problem::Refused(message).into());
        }
        if matches!(self.state.first_contact, Some(FirstContact::Inherited(_))) {
            self.save().await?;
            let plan = format!("create it again, since {name} was not found");
            return Err(Problem::Held(inherited_message(&plan, false)).into());
        }
        let (spec, now) = (spec_digest(kind, &self.writer.object.spec), self.now());
        self.state.deaths = after_death(&self.state.deaths, self.state.created_at, &spec, now);
        if let Some((due, _)) = self.state.deaths.wait.as_ref().filter(|(due, _)| now < *due) {
            let (wait, count) = (Duration::from_secs(due - now), self.state.deaths.count);
            remains.iter().for_each(|remains| self.note(remains));
            self.save().await?;
            let message = format!(
                "{name} {what_happened}; {count} in a row have gone soon after they were made, so the next waits"
            );
            return Err(Problem::Looping(message, wait).into());
        }
        // Until the status forgets the old resource, it would vouch for a new one of the same name.
        self.report.add(Problem::Busy(format!("{name} {what_happened}, and is being created again")));
        self.report.resource = Some(serde_json::Map::new());
        self.writer.write_status(self.writer.status(self.report), self.memory).await?;
        self.report.problems.pop();
        self.memory.forget_resource();
        self.state.forget_resource();
        self.replaces = Some(format!("{name} {what_happened}"));
        // The create may have to wait, and a record that the status no longer shows would pass for a new resource.
        self.save().await
    }
}
