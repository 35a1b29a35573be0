//! Notices a read that lags behind a write of fields that AWS never returns.
//!
//! No field can show that. But if the write's reply had another status, a read with the old one is from before.

use serde_json::Value;
use tack_api::description::{Kind, Path};

use super::Reconcile;
use crate::observe::observation::Observation;
use crate::plan::RoutePlan;
use crate::report::Problem;
use crate::state::memory::Earlier;
use crate::values::text::digest;

fn lasting(kind: &Kind) -> impl Iterator<Item = &Path> {
    kind.status_fields.iter().filter(|(name, _)| !kind.volatile.contains(name)).map(|(_, path)| path)
}

/// A digest of the status. It is remembered as a write, which lags for as long as reads show that status.
pub(super) fn status_mark(kind: &Kind, observed: &Observation) -> String {
    let values: Value = lasting(kind).map(|path| path.get(&observed.record).cloned()).collect();
    digest(&format!("status={values}"))
}

impl Reconcile<'_, '_> {
    /// Only a kind with states can be at work on a write that it does not show.
    pub(super) fn note_reply(&mut self, reply: &Value, planned: &RoutePlan<'_>, before: &Observation) {
        let kind = self.reconciler.kind;
        let is_unread = |path: &Path| kind.field(path).is_some_and(|field| field.read.is_none());
        let has_moved = |path: &Path| {
            let new = Some(&reply[path.name()]).filter(|new| new.is_string() || new.is_object());
            new.zip(path.get(&before.record)).is_some_and(|(new, old)| new != old)
        };
        let Some(states) = &kind.state else { return };
        // The state itself comes back to what it was, so a read with the old one may well be from after the write.
        if planned.paths.iter().all(is_unread) && lasting(kind).filter(|path| **path != states.path).any(has_moved) {
            self.memory.wrote(&status_mark(kind, before), self.writer.cluster.now(), true);
        }
    }

    pub(super) fn wait_for_newer_status(&mut self, observed: &Observation) {
        let (kind, name) = (self.reconciler.kind, observed.name());
        let message = || format!("AWS still shows {name} as it was before the last update");
        match self.memory.earlier(kind, &status_mark(kind, observed), self.writer.cluster.now()) {
            Earlier::None => {}
            Earlier::Lagging => self.report.add(Problem::Busy(message())),
            Earlier::Futile => self.report.add(Problem::Stuck(message())),
        }
    }
}
