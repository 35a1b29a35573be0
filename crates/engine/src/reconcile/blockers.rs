//! Finds what in AWS stands in the way of a delete.

use std::collections::BTreeSet;

use futures::future::try_join_all;
use tack_api::description::{Blocker, Path};

use super::Reconcile;
use crate::Identity;
use crate::observe::observation::Observation;
use crate::observe::read::CallFailure;
use crate::report::Problem;
use crate::state::recorded_identity;
use crate::values::text::listed;

impl Reconcile<'_, '_> {
    /// What stands in the way in AWS, and whether more does that belongs to objects that are being deleted too.
    pub(super) async fn blockers(&self, observed: &Observation) -> Result<(Vec<String>, bool), CallFailure> {
        let (kind, bindings) = (self.reconciler.kind, observed.bindings(self.session.scope()));
        let look = async |blocker: &Blocker| {
            let items = self.reader().items(&blocker.read, bindings).await?;
            let stays = |path: &Path, name: &str| {
                // The `roleName` of an item says that it is a role. What is named after the resource is a part of it.
                let what = path.name().strip_suffix("Name").unwrap_or(&blocker.read.name);
                what.eq_ignore_ascii_case(&kind.kind) || !self.writer.cluster.is_leaving(what, name)
            };
            let places = items.iter().flat_map(|item| blocker.names.iter().map(move |path| (item, path)));
            let names = places.flat_map(|(item, path)| path.texts(item).filter(move |name| stays(path, name)));
            Ok::<_, CallFailure>(names.map(|name| (blocker.read.name.clone(), name.to_owned())).collect::<Vec<_>>())
        };
        let found = try_join_all(kind.delete.blockers.iter().map(look)).await?.concat();
        // Only a kind that can be untangled has blockers of its own kind, and only there can a name mean one.
        let deleting = if kind.delete.untangle.is_empty() || found.is_empty() {
            Vec::new()
        } else {
            self.writer.cluster.deleting()
        };
        let identities = deleting.iter().filter_map(|object| recorded_identity(&kind.kind, object));
        let leaving: BTreeSet<_> = identities.flat_map(Identity::into_values).collect();
        let is_itself =
            |name: &String| !kind.delete.untangle.is_empty() && observed.identity.values().any(|own| own == name);
        let others: BTreeSet<_> = found.into_iter().filter(|(_, name)| !is_itself(name)).collect();
        let lasting =
            others.iter().filter(|(_, name)| !leaving.contains(name)).map(|(what, name)| format!("{what} {name}"));
        let lasting: Vec<_> = lasting.collect();
        let some_leave = lasting.len() < others.len();
        Ok((lasting, some_leave))
    }

    /// Adds the names of the blockers, which AWS's own message seldom has.
    pub(super) async fn explain(&self, failure: &CallFailure, observed: &Observation) -> Problem {
        let Problem::Busy(message) = self.judge(failure) else { return Problem::Failed(failure.to_string()) };
        match self.blockers(observed).await {
            Ok((lasting, _)) if !lasting.is_empty() => {
                Problem::Busy(format!("deletion is blocked by {}: {message}", listed(&lasting)))
            }
            _ => Problem::Busy(message),
        }
    }
}
