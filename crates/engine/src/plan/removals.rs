//! Says what each call takes away.

use serde_json::Value;
use tack_api::description::Path;

use super::{Comparison, MemberChanges, Step, member_id, member_name};
use crate::decide::members::is_collection;
use crate::report::Note;
use crate::values::compare::is_empty;
use crate::values::text::shown_up_to;

pub(super) fn removed(what: &str, from: &Path, was_ours: bool) -> Note {
    let remark = if was_ours { "" } else { ", where Tack had not put it" };
    Note { text: format!("removed {what} from spec.{from}{remark}"), warning: !was_ours }
}

pub(super) fn removed_member(comparison: &Comparison<'_>, path: &Path, member: &Value) -> Note {
    let node = comparison.reconciler.kind.node(path);
    removed(&member_name(node, member), path, comparison.state.applied.has_member(path, &member_id(node, member)))
}

/// Gives the steps that change `fields` their notes, unless they have them.
pub(crate) fn name_removals(comparison: &Comparison<'_>, fields: &[Path], steps: &mut [Step]) {
    if steps.iter().any(|step| !step.removes.is_empty()) {
        return;
    }
    let notes: Vec<_> = fields.iter().flat_map(|path| leaving(comparison, path)).collect();
    let mut removals: Vec<_> = steps.iter_mut().filter(|step| step.removal).collect();
    if notes.is_empty() {
        // What a hook removes may be no field's, and then its input has to tell.
        for step in removals {
            let text = format!("{} removed {}", step.operation, shown_up_to(&step.input, 400));
            step.removes.push(Note { text, warning: false });
        }
    } else if notes.len() == removals.len() {
        removals.iter_mut().zip(notes).for_each(|(step, note)| step.removes.push(note));
    } else if let Some(last) = steps.iter_mut().rev().min_by_key(|step| !step.removal) {
        last.removes = notes;
    }
}

fn leaving(comparison: &Comparison<'_>, path: &Path) -> Vec<Note> {
    let kind = comparison.reconciler.kind;
    if kind.field(path).is_some_and(|field| is_collection(kind, field)) {
        let removed = MemberChanges::of(comparison, path).unwrap_or_default().removed;
        return removed.iter().map(|(member, _)| removed_member(comparison, path, member)).collect();
    }
    let held = comparison.observed(path.as_str());
    let is_cleared = comparison.desired.given(kind, path).is_none() && !is_empty(kind.node(path), held);
    let applied = &comparison.state.applied;
    let was_ours = applied.fields.contains(path) || applied.autoscaled.contains_key(path);
    Vec::from_iter(is_cleared.then(|| removed(&shown_up_to(held, 400), path, was_ours)))
}
