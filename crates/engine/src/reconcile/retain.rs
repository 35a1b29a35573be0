//! Lets a deleted object go, and keeps its resource.

use std::time::Duration;

use tack_api::names::OWNER_TAG;

use super::locate::Located;
use super::writer::ObjectWriter;
use super::{EarlyExit, Flow, Reconcile};
use crate::desired::tags::{OWNER_KEYS, TagMap};
use crate::observe::observation::name_of;
use crate::plan::{Step, tag_steps};
use crate::report::{Note, Report};
use crate::state::{State, recorded_identity};

/// `retain` lets go after this long, whether or not the owner tag could be removed.
const UNTAG_PATIENCE: Duration = Duration::from_secs(10);

/// Lets the object go and keeps the owner tag, by which it finds its resource if it is applied again.
pub(super) async fn retain_for_crd(writer: &mut ObjectWriter<'_>, report: &mut Report) -> Flow<()> {
    let name = recorded_identity(&writer.reconciler.kind.kind, &writer.object)
        .map_or("the resource".into(), |it| name_of(&it));
    report.problems.clear();
    report
        .notes
        .push(Note { text: format!("{name} is retained, because the object's CRD is being deleted"), warning: true });
    writer.release().await
}

/// Lets go of an object that was restored from another cluster, whose resource is still that cluster's.
pub(super) async fn leave_to_its_cluster(writer: &mut ObjectWriter<'_>, report: &mut Report) -> Flow<()> {
    let stored = State::of(writer.reconciler.kind, &writer.object).ok().flatten();
    let Some(state) = stored.filter(|it| it.is_bound() && it.cluster != writer.reconciler.settings.cluster_id) else {
        return Ok(());
    };
    let name = state.identity.as_ref().map_or("the resource".into(), name_of);
    let text = format!("{name} is left as it is, because it belongs to cluster {:?}", state.cluster);
    report.notes.push(Note { text, warning: true });
    writer.release().await
}

impl Reconcile<'_, '_> {
    /// Leaves the resource to whoever comes next.
    pub(super) async fn retain(&mut self) -> Flow<()> {
        if !matches!(
            tokio::time::timeout(UNTAG_PATIENCE, self.remove_owner_tag()).await,
            Ok(Ok(()) | Err(EarlyExit::Released))
        ) {
            let (namespace, name) = (&self.writer.object.metadata.namespace, &self.writer.object.metadata.name);
            tracing::warn!(
                kind = self.reconciler.kind.kind,
                namespace,
                name,
                "the retained resource may still carry tag {OWNER_TAG}"
            );
        }
        self.writer.release().await
    }

    async fn remove_owner_tag(&mut self) -> Flow<()> {
        let Some(form) = &self.reconciler.kind.tags else { return Ok(()) };
        let Located::Owned(observed) = self.locate().await? else { return Ok(()) };
        if observed.hides_tags() {
            return Err(EarlyExit::Reported);
        }
        if observed.owner() == Some(&self.owner) {
            let keys: Vec<_> = OWNER_KEYS.into_iter().filter(|key| observed.tags.contains_key(*key)).collect();
            let text = format!("removed the owner tag from {}, which is retained", observed.name());
            let (bindings, note) = (observed.bindings(self.session.scope()), Note { text, warning: false });
            for step in tag_steps(form, bindings, &observed.tags, &keys, &TagMap::new()) {
                self.send(&Step { removes: vec![note.clone()], ..step }).await??;
            }
        }
        Ok(())
    }
}
