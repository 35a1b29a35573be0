//! Plans from a spec and a record that are at hand, without AWS or a cluster. Tests of hooks use it.

use serde_json::Value;
use tack_api::description::Key;

use super::{Comparison, PlanError, Step, create_step, delete_steps, plan, restore_steps};
use crate::Reconciler;
use crate::desired::Request;
use crate::desired::controls::Controls;
use crate::desired::references::Resolved;
use crate::hooks::Planned;
use crate::interface::object::Object;
use crate::observe::observation::{Observation, Phase};
use crate::observe::session::Scope;
use crate::state::State;

impl Reconciler<'_> {
    /// The calls that create the resource if there is no record, that delete it if the object is being deleted, and
    /// that update it otherwise. Tags are left out of an update. The record must have what `observe` would add.
    pub fn plan_offline(self, scope: &Scope, object: &Object, record: Option<Value>) -> Planned {
        let resolved = Resolved { spec: object.spec.clone(), ..Resolved::default() };
        let (controls, state) = (Controls::of(self.kind, object, self.settings)?, State::default());
        let request = Request {
            reconciler: self,
            scope,
            object,
            resolved: &resolved,
            owner: "",
            controls: &controls,
            state: &state,
        };
        let observe = |record: Value| {
            let value = |key: &Key| key.read.texts(&record).next().map(str::to_owned).or(key.default.clone());
            let identity = self.kind.identity.iter().filter_map(|key| Some((key.name.clone(), value(key)?)));
            Observation::new(self, scope, identity.collect(), record)
        };
        let observed = record.map(observe).transpose()?;
        let desired = request.desired(observed.as_ref());
        if let Some(refusal) = desired.refusals.first() {
            return Err(PlanError::Refuse(refusal.clone()));
        }
        let Some(observed) = &observed else {
            return Ok(vec![create_step(request, &desired, &serde_json::json!({}), None)?]);
        };
        let comparison = Comparison {
            reconciler: self,
            scope,
            object,
            controls: &controls,
            desired: &desired,
            observed,
            state: &state,
        };
        if object.is_deleting() {
            let Some((first, last)) = delete_steps(&comparison)? else { return Ok(Vec::new()) };
            return Ok(first.into_iter().chain([last]).collect());
        }
        if observed.phase == Phase::SoftDeleted {
            return restore_steps(&comparison);
        }
        let plan = plan(self.kind, &comparison);
        if let Some((_, error)) = plan.errors.into_iter().next() {
            return Err(error);
        }
        let of_fields = plan.routes.into_iter().filter(|planned| planned.route.is_some());
        Ok(of_fields.flat_map(|planned| planned.steps).collect::<Vec<Step>>())
    }
}
