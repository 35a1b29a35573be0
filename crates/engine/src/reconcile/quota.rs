//! Makes room for an add that is over a quota, and puts the field back if that was in vain.

use tack_api::description::{Action, Field, Path};

use super::{Flow, Reconcile};
use crate::decide::fields::value_digest;
use crate::decide::quota::{FailedAdd, Response, after_calls, after_edit, after_read, respond};
use crate::desired::Desired;
use crate::interface::ErrorClass;
use crate::observe::observation::Observation;
use crate::observe::read::CallFailure;
use crate::plan::RoutePlan;
use crate::report::{Problem, redacted};
use crate::state::Room;
use crate::values::bind::is_one_of;
use crate::values::text::shortened;

/// Where a route stands when one of its adds fails.
pub(super) struct Attempt<'s> {
    pub planned: &'s RoutePlan<'s>,
    pub desired: &'s Desired,
    pub observed: &'s Observation,
    pub has_removal_left: bool,
    pub has_added: bool,
}

/// What a route does after an add has failed.
#[derive(PartialEq)]
pub(super) enum Next {
    RemoveFirst,
    /// The next round plans the way back.
    PlanAgain,
    Stop,
}

impl Reconcile<'_, '_> {
    /// The way back is saved before anything is removed, so that a restart cannot lose it.
    pub(super) async fn after_failed_add(&mut self, failure: &CallFailure, route: Attempt<'_>) -> Flow<Next> {
        let action = route.planned.route.and_then(|route| route.action.as_ref());
        let field = route.planned.paths.first().and_then(|path| self.reconciler.kind.field(path));
        let (Some(Action::Members(calls)), Some(field)) = (action, field) else { return Ok(Next::Stop) };
        if failure.error.class != ErrorClass::Rejected || matches!(self.judge(failure), Problem::Busy(_)) {
            return Ok(Next::Stop);
        }
        let failed = FailedAdd {
            spec: self.edit_digest(field, route.desired),
            before: self.comparison(route.desired, route.observed).observed(field.path.as_str()),
            cause: shortened(&redacted(&failure.to_string()), 1000),
            is_over_quota: is_one_of(&failure.error, &calls.make_room_on),
            can_make_room: route.has_removal_left,
            follows_an_add: route.has_added,
            now: self.now(),
        };
        let (record, next) = match respond(self.state.quotas.get(&field.path), failed) {
            Response::MakeRoom(record) => (record, Next::RemoveFirst),
            Response::GoBack(record) => (record, Next::PlanAgain),
            Response::Fail => return Ok(Next::Stop),
        };
        self.state.quotas.insert(field.path.clone(), record);
        self.writer.record(&self.state).await?;
        Ok(next)
    }

    fn edit_digest(&self, field: &Field, desired: &Desired) -> String {
        value_digest(self.reconciler.kind, field, desired.given(self.reconciler.kind, &field.path))
    }

    /// Notes that AWS has accepted every call for `field`.
    pub(super) fn end_quota_calls(&mut self, field: &Path) {
        let record = self.state.quotas.remove(field).and_then(after_calls);
        self.state.quotas.extend(record.map(|record| (field.clone(), record)));
    }

    /// Brings the records up to date with the spec and a read. Says whether there were any, since they shape `desired`.
    pub(super) fn review_quotas(&mut self, desired: &Desired, observed: &Observation) -> bool {
        let had_any = !self.state.quotas.is_empty();
        for (path, record) in std::mem::take(&mut self.state.quotas) {
            let record = match self.reconciler.kind.field(&path).filter(|_| !desired.unknown.contains(&path)) {
                None => Some(record),
                Some(field) => match after_edit(record, &self.edit_digest(field, desired)) {
                    record if self.comparison(desired, observed).differs(path.as_str()) => record,
                    record => record.and_then(|record| after_read(record, self.now())),
                },
            };
            self.state.quotas.extend(record.map(|record| (path, record)));
        }
        had_any
    }

    /// Whether a field has gone back, and its adds are not to be tried again until an edit.
    pub(super) fn is_given_up(&self, field: &Path) -> bool {
        self.state.quotas.get(field).is_some_and(|record| matches!(record.room, Room::Returned { retry: false, .. }))
    }

    pub(super) fn report_quotas(&mut self) {
        for (path, record) in &self.state.quotas {
            self.report.add(match &record.room {
                Room::Making { .. } => continue,
                Room::Returning { cause, .. } => Problem::Failed(format!("{cause}; spec.{path} is going back to what it held")),
                Room::Returned { cause, .. } => Problem::Failed(format!(
                    "spec.{path} went back to what it held, because making room did not help ({cause}); no room is made again until it is edited"
                )),
            });
        }
    }
}
