//! The members that a collection keeps beside those of the spec.

use std::collections::BTreeSet;

use serde_json::Value;
use tack_api::description::Field;

use super::{Desired, Request, Wanted};
use crate::decide::fields::value_digest;
use crate::decide::members::{Outcome, Sharing, holds_one, is_collection, join};
use crate::hooks::{Hook, Side, Subject};
use crate::observe::observation::Observation;
use crate::plan::{gathered, members_of};
use crate::report::Refusal;
use crate::state::{FirstContact, Quota, Room};
use crate::values::text::items;

impl Request<'_> {
    /// Adds to a managed field the members that AWS holds and that are not the spec's to remove.
    pub(super) fn keep_members(
        &self,
        field: &Field,
        desired: &mut Desired,
        observed: &Observation,
    ) -> Result<(), Refusal> {
        let (kind, path) = (self.reconciler.kind, &field.path);
        let subject = Subject { scope: self.scope, identity: &observed.identity };
        if let Some(Quota { spec, room: Room::Returning { before, .. } }) = self.state.quotas.get(path)
            && *spec == value_digest(kind, field, desired.given(kind, path))
        {
            let before = self.reconciler.normalise(field, before, Side::Spec, subject)?;
            desired.managed.insert(path.clone(), Wanted::Instead(before));
        }
        if let Some(Hook::Keep(keep)) = self.reconciler.hook(&field.keep).filter(|_| !observed.is_assumed) {
            let wanted = desired.wanted(path).map(items).unwrap_or_default();
            desired.managed.insert(path.clone(), Wanted::Instead(keep(wanted.into(), &observed.record, subject)?));
        }
        if is_collection(kind, field)
            && let Some(Outcome { members, held }) = self.with_those_of_others(field, desired, observed)
        {
            desired.managed.insert(path.clone(), Wanted::Instead(gathered(kind.node(path), members)));
            // A field that has left the spec just keeps them.
            if !held.is_empty() && path.get(&desired.spec).is_some() {
                desired.held.insert(path.clone(), held);
            }
        }
        Ok(())
    }

    fn with_those_of_others(&self, field: &Field, desired: &Desired, observed: &Observation) -> Option<Outcome> {
        let (kind, path, none) = (self.reconciler.kind, &field.path, BTreeSet::new());
        let awaiting_consent = match &self.state.first_contact {
            Some(FirstContact::Adopted(fields)) => fields.get(path).map_or(&none, |field| &field.members),
            _ => &none,
        };
        let sharing = Sharing {
            holds_one: holds_one(kind, field),
            is_marked: &|member| observed.bindings(self.scope).fit_any(&field.marks, member),
            added: desired.shared.contains(path).then(|| self.state.applied.members.get(path).unwrap_or(&none)),
            awaiting_consent,
        };
        let node = kind.node(path);
        let members = |value: Option<&Value>| members_of(node, value.cloned().unwrap_or_default());
        join(node, &members(desired.wanted(path)), &members(path.get(&observed.spec)), &sharing)
    }
}
