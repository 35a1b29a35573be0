//! Keeps a call that both adds and removes from taking away what its own last add became in AWS.

use serde_json::Value;
use tack_api::description::{Action, Path};

use super::Reconcile;
use crate::decide::loops::Mismatch;
use crate::desired::Desired;
use crate::observe::observation::Observation;
use crate::plan::{RoutePlan, member_id};
use crate::report::Problem;

impl Reconcile<'_, '_> {
    /// Where adds and removals are calls of their own, a read between them does this job.
    pub(super) fn mismatches(
        &self,
        planned: &RoutePlan<'_>,
        desired: &Desired,
        observed: &Observation,
    ) -> Vec<(Path, Mismatch)> {
        let Some(Action::Set(setter)) = planned.route.and_then(|route| route.action.as_ref()) else {
            return Vec::new();
        };
        let comparison = self.comparison(desired, observed);
        let mismatch = |path: &Path| {
            let difference = comparison.difference(path.as_str()).unwrap_or_default();
            let id = |member: &Value| member_id(self.reconciler.kind.node(path), member);
            let unwanted = difference.removed.iter().map(|(member, _)| id(member)).collect();
            (path.clone(), Mismatch { missing: difference.added.iter().map(id).collect(), unwanted })
        };
        let collections =
            setter.assignments.iter().filter(|it| it.remove.is_some() && planned.paths.contains(&it.field));
        collections.map(|it| mismatch(&it.field)).collect()
    }

    pub(super) fn echo(&self, planned: &RoutePlan<'_>, desired: &Desired, observed: &Observation) -> Option<Problem> {
        let is_echo =
            |(path, now): &(Path, Mismatch)| self.memory.mended.get(path).is_some_and(|then| now.is_echo_of(then));
        let (path, _) = self.mismatches(planned, desired, observed).into_iter().find(is_echo)?;
        let held = crate::values::text::shown(self.comparison(desired, observed).observed(path.as_str()));
        Some(Problem::Stuck(format!(
            "AWS accepted {}, and shows spec.{path} as {held}; write its members as AWS does",
            planned.operations()
        )))
    }
}
