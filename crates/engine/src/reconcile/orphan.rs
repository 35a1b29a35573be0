//! Orphans: objects that left the cluster without the finalizer holding them, while they had a resource.
//!
//! The API server can let a delete overtake the first finalizer, and `kubectl replace` takes the finalizer away.

use tack_api::names::annotation::STATE;

use super::writer::ObjectWriter;
use super::{Outcome, run_to_the_end};
use crate::Reconciler;
use crate::interface::Cluster;
use crate::interface::object::Object;
use crate::state::State;
use crate::state::memory::Memory;

impl Reconciler<'_> {
    /// Carries out the deletion policy of an orphan.
    pub async fn clean_up(&self, cluster: &dyn Cluster, orphan: Object, memory: &mut Memory) -> Outcome {
        let mut writer = ObjectWriter::new(*self, cluster, orphan, false);
        writer.is_orphan = true;
        run_to_the_end(writer, memory).await
    }

    /// The orphan, if `last` is an object that was replaced and then deleted before its finalizer was back.
    /// An object whose finalizer alone was removed was abandoned on purpose.
    pub fn orphan_of_replace(&self, last: Object, memory: &Memory) -> Option<Object> {
        if last.annotation(STATE).is_some()
            || last.is_deleting()
            || last.metadata.finalizers.contains(&self.finalizer())
        {
            return None;
        }
        let copy = || State::of(self.kind, &last).ok()?.filter(State::is_bound).map(|state| state.text());
        let state = memory.uncopied_state.clone().or_else(copy)?;
        Some(self.orphan(last, state))
    }

    /// The object as it would be if its finalizer had held.
    pub(super) fn orphan(&self, mut object: Object, state: String) -> Object {
        object.metadata.annotations.insert(STATE.into(), state);
        object.metadata.finalizers = vec![self.finalizer()];
        object.metadata.deletion_timestamp = object.metadata.creation_timestamp.clone().or(Some(String::new()));
        object
    }
}
