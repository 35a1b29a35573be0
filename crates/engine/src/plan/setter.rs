//! Routes that set fields with one call.

use serde_json::Value;
use tack_api::description::{Assignment, Path, Removal, Setter};

use super::members::gathered;
use super::removals::removed_member;
use super::{Comparison, MemberChanges, Step};
use crate::hooks::Planned;
use crate::values::bind::put;
use crate::values::compare::is_empty;

pub(super) fn steps(comparison: &Comparison<'_>, setter: &Setter, differing: &[Path]) -> Planned {
    let (kind, bindings) = (comparison.reconciler.kind, comparison.bindings());
    let empties = |path: &Path| {
        let wanted = comparison.wanted(path.as_str());
        wanted == false || is_empty(kind.node(path), wanted)
    };
    if let Some(clear) = setter.clear.as_ref().filter(|_| differing.iter().all(empties)) {
        return Ok(vec![Step::new(&clear.operation, bindings.input(clear)).removal()]);
    }
    let mut base = bindings.input(&setter.call);
    for carried in setter.assignments.iter().filter(|assignment| assignment.carry) {
        let value = comparison.outcome(carried.field.as_str());
        if !is_empty(kind.node(&carried.field), value) {
            put(&mut base, &carried.target, value.clone());
        }
    }
    let mut calls = Calls { base, steps: Vec::new(), operation: &setter.call.operation };
    for assignment in setter.assignments.iter().filter(|assignment| differing.contains(&assignment.field)) {
        if assignment.remove.is_some() {
            add_and_remove(comparison, assignment, &mut calls)?;
        } else {
            put(&mut calls.at(0).input, &assignment.target, comparison.wanted(assignment.field.as_str()).clone());
        }
    }
    // A switch has no member of its own: making the call is what sets it.
    if setter.assignments.is_empty() {
        calls.at(0);
    }
    Ok(calls.steps)
}

/// The calls of one setter. There is more than one only where AWS limits what one may carry.
struct Calls<'a> {
    operation: &'a str,
    base: Value,
    steps: Vec<Step>,
}

impl Calls<'_> {
    fn at(&mut self, index: usize) -> &mut Step {
        while self.steps.len() <= index {
            self.steps.push(Step::new(self.operation, self.base.clone()));
        }
        &mut self.steps[index]
    }
}

fn add_and_remove(
    comparison: &Comparison<'_>,
    assignment: &Assignment,
    calls: &mut Calls<'_>,
) -> Result<(), super::PlanError> {
    let Some(Removal { target, part, wrap }) = &assignment.remove else { return Ok(()) };
    let MemberChanges { added, changed, removed } = MemberChanges::of(comparison, &assignment.field)?;
    let (node, limit) =
        (comparison.reconciler.kind.node(&assignment.field), assignment.limit.unwrap_or(usize::MAX).max(1));
    let added: Vec<_> = changed.into_iter().map(|(member, _)| member).chain(added).collect();
    for (index, chunk) in added.chunks(limit).enumerate() {
        put(&mut calls.at(index).input, &assignment.target, gathered(node, chunk.to_vec()));
    }
    for (index, chunk) in removed.chunks(limit).enumerate() {
        let (step, members) = (calls.at(index), chunk.iter().map(|(member, _)| member));
        let parts = members.clone().filter_map(|member| part.get(member)).map(|part| wrapped(part.clone(), wrap));
        put(&mut step.input, target, parts.collect());
        step.removes.extend(members.map(|member| removed_member(comparison, &assignment.field, member)));
        step.removal = true;
    }
    Ok(())
}

fn wrapped(value: Value, member: &Path) -> Value {
    let mut wrapper = Value::Null;
    member.set(&mut wrapper, value);
    wrapper
}
