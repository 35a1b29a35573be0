//! The delete call, and the calls that have to go before it.

use super::{Comparison, PlanError, Step, name_removals, through_hook};

/// The calls that go first, and then the one that deletes the resource.
pub(crate) fn delete_steps(comparison: &Comparison<'_>) -> Result<(Vec<Step>, Step), PlanError> {
    let delete = &comparison.reconciler.kind.delete;
    let default = Step::new(&delete.call.operation, comparison.bindings().input(&delete.call)).removal();
    let mut steps = through_hook(comparison, &delete.hook, vec![default])?;
    let last = steps.pop().ok_or_else(|| PlanError::Refuse("the delete hook planned no call".into()))?;
    name_removals(comparison, &[], &mut steps);
    Ok((steps, last))
}
