//! The delete call, the calls that have to go before it, and those that undo it.

use super::{Comparison, PlanError, Step, name_removals, through_hook};
use crate::hooks::{Deletion, Planned};
use crate::values::text::digest;

/// The calls that go first, and then the one that deletes the resource. There are none if AWS never lets it go.
pub(crate) fn delete_steps(comparison: &Comparison<'_>) -> Result<Option<(Vec<Step>, Step)>, PlanError> {
    let delete = &comparison.reconciler.kind.delete;
    let default = Step::new(&delete.call.operation, comparison.bindings().input(&delete.call)).removal();
    let mut steps = through_hook(comparison, &delete.hook, vec![default])?;
    let Some(last) = steps.pop() else { return Ok(None) };
    name_removals(comparison, &[], &mut steps);
    Ok(Some((steps, last)))
}

pub(crate) fn restore_steps(comparison: &Comparison<'_>) -> Planned {
    through_hook(comparison, &comparison.reconciler.kind.hooks.restore, Vec::new())
}

pub(super) fn deletion(comparison: &Comparison<'_>) -> Deletion {
    let metadata = &comparison.object.metadata;
    let time = metadata.deletion_timestamp.iter().flat_map(|text| text.chars()).filter(char::is_ascii_digit);
    // Two objects can be deleted within a second, one after the other.
    let object = digest(&metadata.uid);
    let stamp = time.take(14).chain(object.chars().filter(char::is_ascii_alphanumeric).take(6));
    let (discards_data, looks_ahead) = (comparison.controls.delete_data, comparison.controls.looks_ahead);
    let since = metadata.deletion_timestamp.as_ref().and_then(|text| text.parse().ok());
    Deletion { stamp: stamp.collect::<String>().to_lowercase(), since, discards_data, looks_ahead }
}
