//! What the object's status and state say of which resource it stands for.

use tack_api::description::Key;
use tack_api::names::annotation::STATE;

use super::Reconcile;
use crate::Identity;

impl Reconcile<'_, '_> {
    /// The identity that the status shows, with the spec's names.
    pub(super) fn status_identity(&self) -> Option<Identity> {
        let identity = self.request().identity_with(|key| self.shown_key(key).map(str::to_owned));
        identity.filter(|_| self.writer.status_shows_resource())
    }

    /// A key that AWS assigns. For some kinds, ACK keeps the ARN only in a status field of the kind's own.
    fn shown_key(&self, key: &Key) -> Option<&str> {
        let status = &self.writer.object.status;
        let mut copies = self.reconciler.kind.status_fields.iter().filter(|(_, read)| *read == key.read);
        key.status.as_ref()?.texts(status).next().or_else(|| copies.find_map(|(name, _)| status[name].as_str()))
    }

    /// Whether the status shows the resource that `identity` names, which means that a read has seen it.
    pub(super) fn status_shows(&self, identity: &Identity) -> bool {
        let shows =
            |key: &Key| key.status.is_none() || self.shown_key(key) == identity.get(&key.name).map(String::as_str);
        self.writer.status_shows_resource() && self.reconciler.kind.identity.iter().all(shows)
    }

    /// Whether the recorded resource was created a moment ago, and the status has yet to show it.
    pub(super) fn is_unseen(&self) -> bool {
        let is_new = self.state.created_at.is_some_and(|at| self.may_lag(at));
        is_new && self.state.identity.as_ref().is_some_and(|identity| !self.status_shows(identity))
    }

    /// Whether ACK left the object with a resource, and Tack has not yet recorded it.
    pub(super) fn is_inherited(&self) -> bool {
        self.writer.has_finalizer()
            && self.writer.object.annotation(STATE).is_none()
            && self.writer.status_shows_resource()
    }
}
