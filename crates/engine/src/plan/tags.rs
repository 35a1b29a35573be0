//! The route of tags.

use serde_json::{Value, json};
use tack_api::description::Tags;

use super::{Change, RoutePlan, Step, View};
use crate::bind::Bindings;
use crate::tags::{TagMap, is_ignored, written};

/// Unwanted keys go first. That leaves no gap, makes room under the limit of 50, and works where keys ignore case.
pub(super) fn plan<'k>(view: &View<'_>) -> Option<RoutePlan<'k>> {
    let form = view.reconciler.kind.tags.as_ref()?;
    let (wanted, held) = (&view.desired.tags, &view.observed.tags);
    let unwanted = held.keys().filter(|key| !wanted.contains_key(*key) && !is_ignored(view.reconciler.settings, key));
    let unwanted: Vec<_> = unwanted.map(String::as_str).collect();
    let added: TagMap = wanted.clone().into_iter().filter(|(key, value)| held.get(key) != Some(value)).collect();
    let mut steps = Vec::new();
    if !unwanted.is_empty() {
        steps.push(untag_step(form, view.bindings(), &unwanted));
    }
    if !added.is_empty() {
        let input = Bindings { item: &written(form, &added), ..view.bindings() }.input(&form.add);
        steps.push(Step::new(&form.add.operation, input));
    }
    let replaced = held.iter().filter(|(key, _)| added.contains_key(*key) || unwanted.contains(&key.as_str()));
    let from = replaced.map(|(key, value)| (key.clone(), value.clone())).collect();
    let change = Change { field: format!("spec.{}", form.field), from, to: json!(added) };
    (!steps.is_empty()).then(|| RoutePlan::new(None, vec![change], steps))
}

/// `keys` must not be empty: EC2 would take that for every tag.
pub(crate) fn untag_step(form: &Tags, bindings: Bindings<'_>, keys: &[&str]) -> Step {
    let keys: Value = match form.pair.as_ref().filter(|_| form.remove_pairs) {
        Some((key_name, _)) => keys.iter().map(|key| json!({key_name: key})).collect(),
        None => keys.into(),
    };
    Step::new(&form.remove.operation, Bindings { item: &keys, ..bindings }.input(&form.remove)).removal()
}
