//! Settings that have calls of their own, as a file system's policy has a `Put`, a `Describe` and a `Delete`.

use super::Draft;
use super::calls::{Call, is_lock};
use super::candidates::subject;
use super::fields::Field;
use super::meaning::{Slot, slots};
use super::resource::{Resource, is_account, operation, output};
use crate::init::yaml::Map;
use crate::model::Operation;
use crate::naming::crd_key;

impl<'m> Resource<'m> {
    /// `operation`, if it is about a part of this resource. In one about something else, a bare `name` is that thing's.
    pub fn call_on_part(&self, operation: &'m Operation) -> Option<Call<'m>> {
        let call = self.call(operation, true).filter(|_| self.published.allows(operation))?;
        let noun = self.noun.0.to_lowercase();
        let names_it = |(member, _): &(String, _)| member.to_lowercase().starts_with(&noun) || member == "resourceARN";
        (operation.name.contains(&self.noun.0) || call.input.iter().any(names_it)).then_some(call)
    }

    /// The call about `setting` that has one of `verbs`, and needs only the identity.
    fn call_on_setting(&self, verbs: &[&str], setting: &str) -> Option<Call<'m>> {
        let named = verbs.iter().filter_map(|verb| operation(self.model, &format!("{verb}{setting}")));
        named.filter(|it| it.name != self.delete.name).filter_map(|it| self.call_on_part(it)).find(Call::is_complete)
    }
}

impl<'m> Draft<'m> {
    /// Adds the fields that `write` sets and a read of the same subject shows, and gives their route.
    pub(super) fn setting(&mut self, write: &'m Operation) -> Option<Map> {
        let resource = &self.resource;
        let setting = subject(write, &["Put", "Set", "Update", "Modify"])?;
        let is_resource =
            setting == resource.noun.0 || operation(resource.model, &format!("Create{setting}")).is_some();
        if is_resource || setting.contains("Tag") {
            return None;
        }
        let (set, read) = (resource.call_on_part(write)?, resource.call_on_setting(&["Get", "Describe"], setting)?);
        let (name, reply) = (crd_key(setting), output(resource.model, read.operation));
        let place = |slot: &Slot<'m>| {
            let is_alike = |ty| slot.ty.misfit(ty).is_none() && ty.misfit(&slot.ty).is_none();
            let held = slots(&reply).into_iter().find(|held| held.key() == slot.key());
            let is_special = is_lock(slot.key())
                || is_account(slot.key())
                || slot.member.deprecated
                || ["RevisionID", "VersionNumber"].iter().any(|ending| slot.key().ends_with(ending))
                // AWS answers with every attribute, so a list of some would never look applied.
                || (slot.is_list() && slot.key() == "attributes")
                || slot.ty.shape().is_some_and(|shape| shape.sensitive);
            match &held {
                _ if is_special || !self.is_free(slot.key()) => None,
                Some(held) => is_alike(&held.ty).then(|| format!("{name}.{}", slot.key())),
                None => (!slot.ty.members().is_empty() && is_alike(&reply)).then(|| name.clone()),
            }
        };
        // A member that the read shows and the spec lacks would be reset by each write.
        let matters = |slot: &Slot<'m>| {
            slot.is_needed() || reply.has(slot.key()) && !is_lock(slot.key()) && !is_account(slot.key())
        };
        let placed: Vec<_> = set.rest.iter().filter_map(|slot| Some((slot.clone(), place(slot)?))).collect();
        let is_whole = set.rest.iter().all(|slot| !matters(slot) || place(slot).is_some());
        if placed.is_empty() || !is_whole || read.operation.paging.is_some() || !self.is_free(&name) {
            return None;
        }

        let names: Vec<_> = placed.iter().map(|(slot, _)| slot.key()).collect();
        let clear = resource.call_on_setting(&["Delete"], setting).filter(|_| names.len() == 1);
        let route = Map::default()
            .with("fields", names.clone())
            .with("set", set.hints())
            .with_some("carry", Some(names).filter(|names| names.len() > 1))
            .with_some("clear", clear.as_ref().map(Call::hints));
        let mut unset = resource.not_found_codes(read.operation);
        if unset.is_empty() {
            unset = vec!["*NotFound*".into(), "NoSuch*".into()];
        }
        self.spec.reads.push((name, read.hints().with("items", ".").with("whenUsed", true).with("emptyOn", unset)));
        self.spec.fields.extend(placed.into_iter().map(|(slot, place)| Field::later(slot, place)));
        Some(route)
    }
}
