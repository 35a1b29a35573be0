//! Tells an object's resource from others that are just like it, where no name, tag or token does.
//!
//! The intent of a create records what AWS listed before the call. Nothing in that list is ever the object's.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Flow, Reconcile};
use crate::Identity;
use crate::desired::Desired;
use crate::hooks::{Hook, Sought};
use crate::observe::observation::{Observation, name_of};
use crate::report::Note;
use crate::values::bind::Bindings;
use crate::values::text::digest;

/// Stands for a resource in an intent. It is short, since a list can have thousands.
pub(super) fn mark(identity: &Identity) -> String {
    digest(&name_of(identity)).chars().take(10).collect()
}

impl Reconcile<'_, '_> {
    /// The marks of what a create cannot have made. For lookalikes, that is all that AWS lists, and the keys that it
    /// is listed under.
    pub(super) async fn list_before_create(&mut self, desired: &Desired) -> Flow<BTreeSet<String>> {
        let kind = self.reconciler.kind;
        let Some(list) = kind.list.as_ref().filter(|_| kind.hooks.lookalikes.is_some()) else {
            return self.untagged_so_far(&self.spec_for_searches(desired)).await;
        };
        let named = kind.identity.iter().filter_map(|key| {
            let written = key.field.as_ref()?.texts(&self.resolved.spec).next();
            Some((key.name.clone(), self.request().key_value(key, written)?))
        });
        let parents: Identity = named.collect();
        let bindings = Bindings::new(self.session.scope(), &parents);
        let identity = |item: &Value| -> Option<Identity> {
            let bindings = Bindings { item, ..bindings };
            list.keys.iter().map(|(key, from)| Some((key.clone(), bindings.value(from).as_str()?.to_owned()))).collect()
        };
        let listed: Vec<_> = self.reader().items(&list.read, bindings).await?.iter().filter_map(identity).collect();
        if self.was_listed_before(&parents) {
            let new: Vec<_> = listed.iter().filter(|it| !self.was_listed_before(it)).map(name_of).collect();
            let (names, operation) = (new.join(", "), &kind.create.call.operation);
            let text = format!("{names} appeared while the outcome of {operation} was unknown, and is left alone");
            self.report.notes.extend((!new.is_empty()).then_some(Note { text, warning: true }));
        }
        Ok(listed.iter().chain([&parents]).map(mark).collect())
    }

    pub(super) fn was_listed_before(&self, identity: &Identity) -> bool {
        self.state.intent.as_ref().is_some_and(|intent| intent.before.contains(&mark(identity)))
    }

    /// What a create of unknown outcome may have made: like the spec, new since then, and no other object's.
    pub(super) async fn new_lookalikes(&self, parents: &Identity, spec: &Value) -> Flow<Vec<Observation>> {
        let hook = self.reconciler.hook(&self.reconciler.kind.hooks.lookalikes);
        let (Some(Hook::Identify(lookalikes)), true) = (hook, self.was_listed_before(parents)) else {
            return Ok(Vec::new());
        };
        let mut found = Vec::new();
        for identity in lookalikes(self.reader(), Sought { spec, owner: &self.owner, token: None }).await? {
            // The hook may spell the keys of the spec as they were written.
            let identity: Identity = identity.into_iter().chain(parents.clone()).collect();
            if !self.was_listed_before(&identity)
                && let Some(observed) = self.reader().observe(&identity).await?
                && self.holders(&observed, true).await?.is_empty()
            {
                found.push(observed);
            }
        }
        Ok(found)
    }
}
