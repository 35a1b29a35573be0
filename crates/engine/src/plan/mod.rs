//! Planning: a pure function from desired and observed state to an ordered list of AWS calls.

mod comparison;
mod create;
mod delete;
mod members;
mod offline;
mod removals;
mod setter;
mod tags;

pub(crate) use comparison::Comparison;
pub(crate) use create::{assumed_after_create, carried, create_step};
pub(crate) use delete::{delete_steps, restore_steps};
pub(crate) use members::MemberChanges;
pub(crate) use members::{gathered, member_id, member_ids, member_name, members_of};
pub(crate) use removals::name_removals;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tack_api::description::{Direction, Edit, ErrorPattern, Kind, Path, Route};
pub(crate) use tags::tag_steps;

use crate::hooks::{Hook, Planned};
use crate::report::{Note, Refusal};
use crate::values::text::{digest, shown};

/// One call.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Step {
    pub operation: String,
    pub input: Value,
    /// Something that is wanted both before and after is absent for a while, because AWS allows no other order.
    pub gap: bool,
    /// It replaces running machines.
    pub rollout: bool,
    /// It restarts a database or a server.
    #[serde(default)]
    pub restart: bool,
    /// It takes something away. Finding that gone already is success.
    pub removal: bool,
    /// It waits until the resource is ready, where other calls go as soon as it is not busy.
    #[serde(skip)]
    pub when_ready: bool,
    /// Why it cannot go yet. It is planned all the same, and the steps before it are made.
    #[serde(skip)]
    pub wait: Option<String>,
    /// It prepares for the delete, which is planned again once the resource has been read again.
    #[serde(skip)]
    pub prepares: bool,
    /// It destroys stored data, and leaves no way back.
    #[serde(skip)]
    pub destroys_data: bool,
    /// Errors of a delete that mean that only AWS can remove the resource, which it does in time.
    #[serde(skip)]
    pub expires_on: Vec<ErrorPattern>,
    /// What it takes away, for the Event. The engine fills this in.
    #[serde(skip)]
    pub removes: Vec<Note>,
}

impl Step {
    /// Null members of `input` are left out.
    pub fn new(operation: &str, mut input: Value) -> Self {
        if let Some(members) = input.as_object_mut() {
            members.retain(|_, value| !value.is_null());
        }
        Self { operation: operation.into(), input, ..Self::default() }
    }

    pub fn removal(self) -> Self {
        Self { removal: true, ..self }
    }
}

/// Why a route has no steps although its fields differ.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PlanError {
    /// Only an edit can help.
    #[error("{0}")]
    Refuse(String),
    /// The resource is observed again shortly.
    #[error("{0}")]
    Wait(String),
}

impl From<Refusal> for PlanError {
    fn from(refusal: Refusal) -> Self {
        Self::Refuse(refusal.0)
    }
}

/// A field that differs.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Change {
    pub field: String,
    pub from: Value,
    pub to: Value,
}

/// The steps of one route.
#[derive(Clone, Debug)]
pub(crate) struct RoutePlan<'k> {
    /// None for tags.
    pub route: Option<&'k Route>,
    /// The fields that differ.
    pub paths: Vec<Path>,
    pub steps: Vec<Step>,
    /// Stands for the difference, so that a write that leaves the same one is noticed.
    pub digest: String,
}

impl RoutePlan<'_> {
    /// Made on demand, because a reconcile keeps its plan through every call and these copy the fields.
    pub fn changes(&self, comparison: &Comparison<'_>) -> Vec<Change> {
        let change = |path| if self.route.is_some() { comparison.change(path) } else { tags::change(comparison, path) };
        self.paths.iter().map(change).collect()
    }

    pub fn is_rollout(&self) -> bool {
        self.steps.iter().any(|step| step.rollout)
    }

    pub fn fields(&self) -> String {
        self.paths.iter().map(|path| format!("spec.{path}")).collect::<Vec<_>>().join(", ")
    }

    pub fn operations(&self) -> String {
        let mut names: Vec<_> = self.steps.iter().map(|step| step.operation.as_str()).collect();
        names.dedup();
        names.join(", ")
    }
}

/// `changes` holds each field with its observed and its wanted value. The digest is stored, so the method must not
/// change.
fn digest_of<'c>(changes: impl Iterator<Item = (&'c Path, &'c Value, &'c Value)>, steps: &[Step]) -> String {
    let sides: Vec<_> = changes.map(|(path, from, to)| (format!("spec.{path}"), sorted(from), sorted(to))).collect();
    let operations: Vec<_> = steps.iter().map(|step| &step.operation).collect();
    digest(&serde_json::to_string(&(sides, operations)).unwrap_or_default())
}

/// AWS may list the same things in another order each time.
fn sorted(value: &Value) -> Value {
    match value {
        Value::Array(items) => {
            let mut items: Vec<_> = items.iter().map(sorted).collect();
            items.sort_by(crate::values::compare::order);
            items.into()
        }
        Value::Object(members) => members.iter().map(|(name, value)| (name.clone(), sorted(value))).collect(),
        _ => value.clone(),
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Plan<'k> {
    pub routes: Vec<RoutePlan<'k>>,
    /// Fields whose route gave no steps, and why.
    pub errors: Vec<(Vec<Path>, PlanError)>,
}

/// Everything that stands between the observed state and the desired one.
pub(crate) fn plan<'k>(kind: &'k Kind, comparison: &Comparison<'_>) -> Plan<'k> {
    let mut plan = Plan::default();
    for field in kind.fields.iter().filter(|field| field.edit == Edit::Fixed && comparison.differs(field.path.as_str()))
    {
        let Change { field: name, from, to } = comparison.change(&field.path);
        let held = if field.read.is_some() { format!(" from {}", shown(&from)) } else { String::new() };
        let message = format!(
            "{name} cannot be changed{held} to {} once the resource exists; undo the edit, or replace the object",
            shown(&to)
        );
        plan.errors.push((vec![field.path.clone()], PlanError::Refuse(message)));
    }
    plan_routes(comparison, &mut plan, &kind.routes);
    if let Some(tags) = tags::plan(comparison, plan.routes.is_empty()) {
        plan.routes.insert(0, tags);
    }
    plan
}

pub(crate) fn plan_routes<'k>(
    comparison: &Comparison<'_>,
    plan: &mut Plan<'k>,
    routes: impl IntoIterator<Item = &'k Route>,
) {
    for route in routes {
        let differing = differing(comparison, route);
        if differing.is_empty() {
            continue;
        }
        let planned = default_steps(comparison, route).and_then(|steps| through_hook(comparison, &route.hook, steps));
        match planned {
            Ok(steps) if steps.is_empty() => {}
            Ok(mut steps) => {
                name_removals(comparison, &differing, &mut steps);
                // A write settles an unread field at once, which must not make a lagging read look like a new
                // difference.
                let is_read =
                    |path: &Path| comparison.reconciler.kind.field(path).is_some_and(|field| field.read.is_some());
                let none_is_read = !differing.iter().any(is_read);
                let telling = differing.iter().filter(|path| none_is_read || is_read(path));
                let changes =
                    telling.map(|path| (path, comparison.observed(path.as_str()), comparison.wanted(path.as_str())));
                let digest = digest_of(changes, &steps);
                plan.routes.push(RoutePlan { route: Some(route), paths: differing, steps, digest });
            }
            Err(error) => plan.errors.push((differing, error)),
        }
    }
}

/// What the hook of this name makes of the steps that the hints plan.
fn through_hook(comparison: &Comparison<'_>, name: &Option<String>, steps: Vec<Step>) -> Planned {
    match comparison.reconciler.hook(name) {
        Some(Hook::Plan(hook)) => hook(comparison.facts(), steps),
        _ => Ok(steps),
    }
}

/// The fields of `route` that it has to change.
pub(crate) fn differing(comparison: &Comparison<'_>, route: &Route) -> Vec<Path> {
    let size = |value: &Value| match value {
        Value::Array(items) => items.len() as f64,
        _ => value.as_f64().unwrap_or(if value == true { 1.0 } else { 0.0 }),
    };
    let goes_this_way = |path: &str| {
        let rises = size(comparison.wanted(path)) > size(comparison.observed(path));
        route.direction.is_none_or(|direction| rises == (direction == Direction::Up))
    };
    route
        .fields
        .iter()
        .filter(|path| comparison.differs(path.as_str()) && goes_this_way(path.as_str()))
        .cloned()
        .collect()
}

/// What the hints alone plan for a route.
fn default_steps(comparison: &Comparison<'_>, route: &Route) -> Planned {
    match (&route.action, route.fields.first()) {
        (Some(tack_api::description::Action::Set(setter)), _) => {
            setter::steps(comparison, setter, &differing(comparison, route))
        }
        (Some(tack_api::description::Action::Members(calls)), Some(field)) => members::steps(comparison, calls, field),
        _ => Ok(Vec::new()),
    }
}
