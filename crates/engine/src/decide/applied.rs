//! Keeps the record of what Tack has put on a resource.

use std::collections::BTreeSet;

use tack_api::description::{Field, Kind, Path};

use super::fields::may_be_left_behind;
use super::members::is_collection;
use crate::desired::Desired;
use crate::plan::{Comparison, member_ids};
use crate::state::Applied;

/// The removal of an autoscaled field shows in its digest instead.
fn is_noted_when_set(field: &Field) -> bool {
    field.clearable && !field.autoscaled
}

/// What a create will have applied.
pub(crate) fn at_create(kind: &Kind, desired: &Desired) -> Applied {
    let mut applied = Applied {
        tags: desired.own_tags.clone(),
        autoscaled: desired.autoscaled.clone(),
        parts: desired.parts.clone(),
        ..Applied::default()
    };
    for field in &kind.fields {
        let given = desired.given(kind, &field.path);
        // Taking an exclusive field for applied has it cleared once, if the new resource comes with something in it.
        let may_start_set = field.exclusive && (field.initial.is_some() || !kind.create.starts_empty);
        if given.map_or(may_start_set, |_| is_noted_when_set(field) || may_be_left_behind(kind, field)) {
            applied.fields.insert(field.path.clone());
        }
        // What the create does not take counts as edited, so that its route applies it.
        if given.is_some() && field.autoscaled && field.create.is_none() {
            applied.autoscaled.insert(field.path.clone(), String::new());
        }
        if given.is_some() && is_collection(kind, field) {
            applied.members.insert(field.path.clone(), member_ids(kind.node(&field.path), given));
        }
    }
    applied
}

/// Adds what is about to be applied, and drops what has gone from both the spec and AWS.
/// While the resource is not `at_rest`, a read may show what a write has yet to finish, so nothing is dropped.
pub(crate) fn update(applied: &mut Applied, comparison: &Comparison<'_>, at_rest: bool) {
    let (kind, desired) = (comparison.reconciler.kind, comparison.desired);
    applied.tags.retain(|key| comparison.observed.hides_tags() || comparison.observed.tags.contains_key(key));
    applied.tags.extend(desired.own_tags.iter().cloned());
    for field in kind.fields.iter().filter(|field| !desired.unknown.contains(&field.path)) {
        let (path, given) = (&field.path, desired.given(kind, &field.path));
        let differs = || comparison.differs(path.as_str());
        let is_managed = desired.managed.contains_key(path);
        match given {
            // A value that AWS held all along may be one that ACK copied into the spec.
            Some(_) if is_managed && (is_noted_when_set(field) || may_be_left_behind(kind, field) && differs()) => {
                applied.fields.insert(path.clone());
            }
            None if at_rest && !differs() => drop(applied.fields.remove(path)),
            _ => {}
        }
        if is_collection(kind, field) {
            let members = members_after(applied, comparison, field, at_rest);
            applied.members.remove(path);
            applied.members.extend((!members.is_empty()).then(|| (path.clone(), members)));
        }
        let is_within = |name: &Path| name.below(path).is_some();
        applied.parts.retain(|name, _| !is_within(name));
        applied.parts.extend(desired.parts.clone().into_iter().filter(|(name, _)| is_within(name)));
        applied.autoscaled.retain(|name, _| !is_within(name) || desired.autoscaled.contains_key(name));
        for (name, digest) in desired.autoscaled.iter().filter(|(name, _)| is_within(name)) {
            if !(applied.autoscaled.contains_key(name) && differs()) {
                applied.autoscaled.insert(name.clone(), digest.clone());
            }
        }
    }
    applied.unrecorded &= !desired.unknown.is_empty();
}

fn members_after(applied: &Applied, comparison: &Comparison<'_>, field: &Field, at_rest: bool) -> BTreeSet<String> {
    let (kind, path) = (comparison.reconciler.kind, &field.path);
    let mut ours = applied.members.get(path).cloned().unwrap_or_default();
    let given = comparison.desired.given(kind, path).filter(|_| comparison.desired.managed.contains_key(path));
    let listed = member_ids(kind.node(path), given);
    if listed == ours {
        return ours;
    }
    let in_aws = member_ids(kind.node(path), path.get(&comparison.observed.spec));
    ours.retain(|id| !at_rest || in_aws.contains(id) || listed.contains(id));
    // In a shared field, listing a member that somebody else added does not make it ours.
    let only_new = comparison.desired.shared.contains(path) && !applied.unrecorded;
    ours.extend(listed.into_iter().filter(|id| !(only_new && in_aws.contains(id))));
    ours
}
