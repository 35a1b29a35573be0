//! A create that has lost its reply and dropped its tags leaves a resource that looks like a stranger's.
//!
//! Nothing can prove whose it is, so it is never taken. But while one without tags is new since the create, the object
//! neither creates again nor goes, and asks for the tag that settles it.

use std::collections::BTreeSet;

use serde_json::Value;
use tack_api::names::{OWNER_TAG, OWNER_TAG_WITHOUT_SLASH};

use super::lookalikes::mark;
use super::{Flow, Reconcile};
use crate::observe::observation::Observation;
use crate::report::Problem;
use crate::values::bind::Bindings;
use crate::values::text::listed;

/// The state has to fit an annotation. A resource beyond these counts as new, which errs towards waiting.
const MOST_REMEMBERED: usize = 1000;

fn is_untagged(observed: &Observation) -> bool {
    observed.tags.keys().all(|key| key.starts_with("aws:"))
}

impl Reconcile<'_, '_> {
    /// What an intent keeps of the resources that its create cannot have made.
    pub(super) async fn untagged_so_far(&self, spec: &Value) -> Flow<BTreeSet<String>> {
        Ok(self.scan_for_untagged(spec).await?.iter().take(MOST_REMEMBERED).map(|it| mark(&it.identity)).collect())
    }

    /// Stops if the search by owner tag may have missed what the create in doubt made.
    pub(super) async fn look_for_untagged(&self, spec: &Value) -> Flow<()> {
        if self.state.intent.is_none() {
            return Ok(());
        }
        let found = self.scan_for_untagged(spec).await?;
        if let Some(ours) = found.iter().find(|it| !is_untagged(it)) {
            return Err(Problem::Busy(format!("{} has only just shown its owner tag", ours.name())).into());
        }
        self.wait_if_new_and_untagged(&found.iter().collect::<Vec<_>>())
    }

    /// Stops if the create in doubt may have made one of `found`.
    pub(super) fn wait_if_new_and_untagged(&self, found: &[&Observation]) -> Flow<()> {
        let kind = self.reconciler.kind;
        let tags = kind.tags.as_ref().filter(|tags| tags.may_be_dropped);
        let Some((tags, intent)) = tags.zip(self.state.intent.as_ref()) else { return Ok(()) };
        let new = found.iter().filter(|it| is_untagged(it) && !self.was_listed_before(&it.identity));
        let names: Vec<_> = new.map(|it| it.name()).collect();
        if names.is_empty() {
            return Ok(());
        }
        let (operation, names) = (&kind.create.call.operation, listed(&names));
        let unknown = format!("the outcome of {operation} is unknown, and {names} appeared since, without tags");
        // The tags may only be late.
        if self.is_in_doubt(intent) {
            return Err(Problem::Busy(unknown).into());
        }
        let key = if tags.no_slash { OWNER_TAG_WITHOUT_SLASH } else { OWNER_TAG };
        let advice = format!("tag it {key}={} if it is this object's, or else give it any other tag", self.owner);
        Err(Problem::Failed(format!("{unknown}; {advice}")).into())
    }

    /// The resources in the listing of the search by owner tag that have no tags, or have ours. None, where a create
    /// keeps its tags.
    async fn scan_for_untagged(&self, spec: &Value) -> Flow<Vec<Observation>> {
        let kind = self.reconciler.kind;
        let may_drop = kind.tags.as_ref().is_some_and(|tags| tags.may_be_dropped);
        let Some(mut search) = kind.searches.iter().find(|it| it.owned_only && may_drop).cloned() else {
            return Ok(Vec::new());
        };
        search.read.matches.retain(|test| test.tag.is_none());
        let Some(known) = self.known_keys(spec) else { return Ok(Vec::new()) };
        let bindings = Bindings { spec, ..Bindings::new(self.session.scope(), &known) };
        let owner = self.owner.as_str();
        let is_wanted = |it: &Observation| is_untagged(it) || it.owner() == Some(owner);
        Ok(self.reader().search_for(&search, bindings, is_wanted).await?)
    }
}
