//! Which kinds are listed, and which of their resources are wanted.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;
use tack_runtime::api::description::TargetKind;

use super::Resource;
use super::link::Index;
use crate::args::ImportArgs;
use crate::catalog::{Catalog, Served};
use crate::graph::reachable;
use crate::{Error, Result};

const VPC: (&str, &str) = ("ec2.services.k8s.aws", "VPC");

pub fn wanted_kinds(catalog: Catalog, args: &ImportArgs) -> Result<Vec<Served>> {
    if let Some(name) = args.service.iter().find(|name| !catalog.kinds().any(|served| served.service() == *name)) {
        return Err(Error::Usage(format!(
            "tack-{name}-controller is not beside kubectl-tack or on PATH; found: {}",
            catalog.services()
        )));
    }
    if let Some(tag) = args.tag.iter().find(|tag| tag.is_empty() || tag.starts_with('=')) {
        return Err(Error::Usage(format!("--tag {tag:?} has no key")));
    }
    let in_service =
        |served: &Served| args.service.is_empty() || args.service.iter().any(|name| name == served.service());
    let mut named = Vec::new();
    for word in &args.kind {
        let kinds: Vec<_> = catalog.named(word)?.into_iter().filter(in_service).collect();
        if kinds.is_empty() {
            return Err(Error::Usage(format!("--kind {word} is not in --service {}", args.service.join(","))));
        }
        named.extend(kinds);
    }
    Ok(catalog.kinds().filter(in_service).filter(|served| named.is_empty() || named.contains(served)).collect())
}

/// No more than the filters need, since each kind takes calls and permissions.
pub fn kinds_to_list(catalog: Catalog, wanted: &[Served], args: &ImportArgs) -> Result<Vec<Served>> {
    let mut wanted = wanted.to_vec();
    wanted.retain(|served| args.tag.is_empty() || served.kind.tags.is_some());
    if args.vpc.is_empty() {
        return Ok(wanted);
    }
    catalog
        .kind(VPC.0, VPC.1)
        .ok_or_else(|| Error::Usage("--vpc needs tack-ec2-controller, beside kubectl-tack or on PATH".into()))?;
    let all: Vec<_> = catalog.kinds().collect();
    let place = |group: &str, kind: &str| all.iter().position(|served| served.is(group, kind));
    let targets =
        |from: usize| all[from].kind.references.iter().filter_map(|it| place(&it.target.group, &it.target.kind));
    let on_the_way = reachable((0..all.len()).filter(|from| wanted.contains(&all[*from])), targets);
    // In the VPC's own service, a field may hold an ID without having a Ref.
    let is_near = |at: usize| all[at].group() == VPC.0;
    let is_needed =
        |at: &usize| is_near(*at) || (on_the_way.contains(at) && reachable([*at], targets).into_iter().any(is_near));
    Ok((0..all.len()).filter(is_needed).map(|at| all[at]).collect())
}

/// Those of `kinds` that are worth listing, given the resources found so far. Under `--vpc`, a kind that reaches the
/// VPC only through others waits until one of those is found there.
pub fn due(kinds: &[Served], found: &[Resource], args: &ImportArgs) -> Result<Vec<Served>> {
    let members = if args.vpc.is_empty() || found.is_empty() { BTreeSet::new() } else { in_vpcs(found, &args.vpc)? };
    let is_in_reach = |target: &TargetKind| {
        target.group == VPC.0 || members.iter().any(|place| found[*place].served.is(&target.group, &target.kind))
    };
    let is_due = |served: &Served| {
        args.vpc.is_empty()
            || served.group() == VPC.0
            || served.kind.references.iter().any(|reference| is_in_reach(&reference.target))
    };
    Ok(kinds.iter().copied().filter(is_due).collect())
}

/// The resources that the filters select, and the others.
pub fn select(resources: Vec<Resource>, wanted: &[Served], args: &ImportArgs) -> Result<[Vec<Resource>; 2]> {
    let members = if args.vpc.is_empty() { None } else { Some(in_vpcs(&resources, &args.vpc)?) };
    let is_selected = |(place, Resource { served, found }): &(usize, Resource)| {
        let has = |tag: &String| match tag.split_once('=') {
            Some((key, value)) => found.tags.get(key).is_some_and(|held| held == value),
            None => found.tags.contains_key(tag),
        };
        wanted.contains(served) && args.tag.iter().all(has) && members.as_ref().is_none_or(|it| it.contains(place))
    };
    let parts: (Vec<_>, Vec<_>) = resources.into_iter().enumerate().partition(is_selected);
    Ok(<[_; 2]>::from(parts).map(|part| part.into_iter().map(|(_, resource)| resource).collect()))
}

/// The VPCs, and whatever refers to them at any distance, even through resources that are skipped.
fn in_vpcs(resources: &[Resource], ids: &[String]) -> Result<BTreeSet<usize>> {
    let mut by_id = HashMap::new();
    for (place, Resource { served, found }) in resources.iter().enumerate() {
        let assigned = served.kind.identity.iter().filter(|key| key.field.is_none());
        by_id.extend(assigned.filter_map(|key| Some((found.identity.get(&key.name)?.as_str(), place))));
    }
    let index = Index::new(resources);
    let mut referrers = vec![Vec::new(); resources.len()];
    for (place, Resource { served, found }) in resources.iter().enumerate() {
        let mut targets = Vec::new();
        for reference in &served.kind.references {
            targets.extend(
                reference
                    .path
                    .parent()
                    .join(&reference.fills)
                    .texts(&found.spec)
                    .filter_map(|it| index.find(reference, it)),
            );
        }
        // A tag may mention any ID.
        let is_tags = |name: &str| served.kind.tags.as_ref().is_some_and(|tags| tags.field.as_str() == name);
        let fields = found.spec.as_object().into_iter().flatten().filter(|(name, _)| !is_tags(name));
        targets.extend(fields.flat_map(|(_, value)| texts(value)).filter_map(|text| by_id.get(text)));
        targets.into_iter().for_each(|target| referrers[target].push(place));
    }
    let vpc = |id: &String| {
        let place = by_id.get(id.as_str()).copied().filter(|place| resources[*place].served.is(VPC.0, VPC.1));
        place.ok_or_else(|| Error::Usage(format!("--vpc: this account and region have no VPC {id:?}")))
    };
    Ok(reachable(ids.iter().map(vpc).collect::<Result<Vec<_>>>()?, |place| referrers[place].iter().copied()))
}

fn texts(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::Object(members) => members.values().flat_map(texts).collect(),
        _ => Vec::new(),
    }
}
