//! The route of tags.

use serde_json::{Value, json};
use tack_api::description::{Call, Path, Tags};
use tack_api::names::OWNER_TAG;

use super::removals::removed;
use super::{Change, Comparison, RoutePlan, Step, digest_of};
use crate::desired::tags::{TagMap, is_ignored, own_key, written};
use crate::values::bind::Bindings;

/// Unwanted keys go first. That leaves no gap, makes room under the limit of 50, and works where keys ignore case.
///
/// Keys in a spelling that the kind does not always take are changed only beside another write, of which `is_idle`
/// says that there is none.
pub(super) fn plan<'k>(comparison: &Comparison<'_>, is_idle: bool) -> Option<RoutePlan<'k>> {
    let form = comparison.reconciler.kind.tags.as_ref().filter(|_| !comparison.observed.hides_tags())?;
    let (unwanted, added) = difference(comparison);
    let respelled = || unwanted.iter().map(|key| (own_key(form, key), comparison.observed.tags[*key].clone()));
    if is_idle && added == respelled().collect() {
        return None;
    }
    let note = |key: &&str| removed(&format!("{key:?}"), &form.field, is_ours(comparison, key));
    let mut steps = tag_steps(form, comparison.bindings(), &comparison.observed.tags, &unwanted, &added);
    steps.iter_mut().take(1).for_each(|step| step.removes = unwanted.iter().map(note).collect());
    // The resource must never be without an owner tag.
    if unwanted.contains(&OWNER_TAG) {
        steps.reverse();
    }
    (!steps.is_empty()).then(|| {
        let Change { from, to, .. } = change(comparison, &form.field);
        let digest = digest_of([(&form.field, &from, &to)].into_iter(), &steps);
        RoutePlan { route: None, paths: vec![form.field.clone()], steps, digest }
    })
}

/// Only the tags that differ.
pub(super) fn change(comparison: &Comparison<'_>, field: &Path) -> Change {
    let (unwanted, added) = difference(comparison);
    let replaced =
        comparison.observed.tags.iter().filter(|(key, _)| added.contains_key(*key) || unwanted.contains(&key.as_str()));
    let from = replaced.map(|(key, value)| (key.clone(), value.clone())).collect();
    Change { field: format!("spec.{field}"), from, to: json!(added) }
}

fn is_ours(comparison: &Comparison<'_>, key: &str) -> bool {
    comparison.state.applied.tags.contains(key) || comparison.desired.respelled.contains(key)
}

/// The keys to remove, and the tags to set.
fn difference<'a>(comparison: &Comparison<'a>) -> (Vec<&'a str>, TagMap) {
    let (wanted, held) = (&comparison.desired.tags, &comparison.observed.tags);
    let (kind, settings) = (comparison.reconciler.kind, comparison.reconciler.settings);
    let prunes = settings.prune_tags && !kind.tags.iter().any(|form| comparison.desired.shared.contains(&form.field));
    let may_go = |key: &str| (prunes || is_ours(comparison, key)) && (key == OWNER_TAG || !is_ignored(settings, key));
    let unwanted = held.keys().filter(|key| !wanted.contains_key(*key) && may_go(key));
    let added = wanted.iter().filter(|(key, value)| held.get(*key) != Some(value));
    (unwanted.map(String::as_str).collect(), added.map(|(key, value)| (key.clone(), value.clone())).collect())
}

/// The calls that take `unwanted` from the tags that are `held`, and then set those that are `added`.
pub(crate) fn tag_steps(
    form: &Tags,
    bindings: Bindings<'_>,
    held: &TagMap,
    unwanted: &[&str],
    added: &TagMap,
) -> Vec<Step> {
    let step =
        |call: &Call, items: Value| Step::new(&call.operation, Bindings { item: &items, ..bindings }.input(call));
    let Some(remove) = &form.remove else {
        let kept = held.iter().filter(|(key, _)| !unwanted.contains(&key.as_str()) && !added.contains_key(*key));
        let whole = || Step { removal: !unwanted.is_empty(), ..step(&form.add, written(form, kept.chain(added))) };
        return (!unwanted.is_empty() || !added.is_empty()).then(whole).into_iter().collect();
    };
    let keys = |unwanted: &[&str]| match form.pair.as_ref().filter(|_| form.remove_pairs) {
        Some((key_name, _)) => unwanted.iter().map(|key| json!({key_name: key})).collect(),
        None => Value::from(unwanted),
    };
    let (limit, mut added) = (form.limit.unwrap_or(usize::MAX).max(1), Vec::from_iter(added));
    if added.len() > limit {
        added.sort_by_key(|(key, _)| *key != OWNER_TAG);
    }
    // No chunk is empty. EC2 would take an empty list of keys for every tag.
    let removing = unwanted.chunks(limit).map(|chunk| step(remove, keys(chunk)).removal());
    removing.chain(added.chunks(limit).map(|chunk| step(&form.add, written(form, chunk.iter().copied())))).collect()
}
