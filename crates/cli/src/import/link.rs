//! Turns the IDs of imported resources into references.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Map, Value, json};
use tack_runtime::api::description::{Path, Reference, TargetKind};

use super::Resource;
use crate::graph::reachable;

/// Resources, by the values that references take from them.
pub struct Index(HashMap<(&'static TargetKind, &'static Path), HashMap<String, Option<usize>>>);

impl Index {
    pub fn new(resources: &[Resource]) -> Self {
        let references = resources.iter().flat_map(|resource| &resource.served.kind.references);
        let wanted: BTreeSet<_> = references.map(|reference| (&reference.target, &reference.value)).collect();
        let by_value = |target: &TargetKind, path: &Path| {
            let mut places = HashMap::new();
            for (place, resource) in
                resources.iter().enumerate().filter(|(_, it)| it.served.is(&target.group, &target.kind))
            {
                if let Some(value) = resource.found.value(path) {
                    // A value that two resources share names neither.
                    places.entry(value.to_owned()).and_modify(|shared| *shared = None).or_insert(Some(place));
                }
            }
            places
        };
        Self(wanted.into_iter().map(|(target, path)| ((target, path), by_value(target, path))).collect())
    }

    pub fn find(&self, reference: &'static Reference, value: &str) -> Option<usize> {
        *self.0.get(&(&reference.target, &reference.value))?.get(value)?
    }
}

/// Rewrites the specs, and returns what each must wait for. An ID stays where a reference would close a cycle,
/// since each member would wait for the next.
pub fn link(resources: &mut [Resource], names: &[String]) -> Vec<Vec<usize>> {
    let index = Index::new(resources);
    let mut waits = vec![Vec::new(); resources.len()];
    // A cycle then loses a reference that may be left out, and keeps those to parents.
    for required in [true, false] {
        for (place, Resource { served, found }) in resources.iter_mut().enumerate() {
            for reference in served.kind.references.iter().filter(|reference| reference.required == required) {
                reference.path.parent().each_object(&mut found.spec, &mut |holder| {
                    let closes_cycle =
                        |target| reachable([target], |from| waits[from].iter().copied()).contains(&place);
                    let usable =
                        |id: &str| index.find(reference, id).filter(|it| reference.deferred || !closes_cycle(*it));
                    let targets = replace(holder, reference, names, usable);
                    waits[place].extend(targets.into_iter().filter(|_| !reference.deferred));
                });
            }
        }
    }
    waits
}

/// Puts references in place of the IDs in one field, and returns their targets.
fn replace(
    holder: &mut Map<String, Value>,
    reference: &Reference,
    names: &[String],
    find: impl Fn(&str) -> Option<usize>,
) -> Vec<usize> {
    let Some(literal) = holder.get(&reference.fills) else { return Vec::new() };
    let (mut targets, mut rest) = (Vec::new(), Vec::new());
    for id in literal.as_array().map_or(std::slice::from_ref(literal), Vec::as_slice) {
        match id.as_str().and_then(&find) {
            Some(target) => targets.push(target),
            None => rest.push(id.clone()),
        }
    }
    // Unless they add up, a list is all IDs or all references.
    if targets.is_empty() || !(rest.is_empty() || reference.unite) {
        return Vec::new();
    }
    let mut entries = targets.iter().map(|target| json!({"from": {"name": names[*target]}}));
    let value = if literal.is_array() { entries.collect() } else { entries.next().unwrap_or_default() };
    holder.insert(reference.path.name().into(), value);
    if rest.is_empty() {
        holder.remove(&reference.fills)
    } else {
        holder.insert(reference.fills.clone(), rest.into())
    };
    targets
}

#[cfg(test)]
mod tests {
    use tack_runtime::api::description::{Kind, Service};
    use tack_runtime::protocol::Found;

    use super::*;
    use crate::catalog::{Controller, Served};

    /// Links the resources `a`, `b`, ... of one kind, whose IDs are `id-a`, `id-b`, ...
    fn linked(peers: &[&[&str]], deferred: bool, unite: bool) -> Value {
        let target = TargetKind { kind: "Node".into(), ..TargetKind::default() };
        let (path, fills, value) = ("peerRefs".into(), "peers".into(), "status.id".into());
        let references =
            vec![Reference { path, fills, target, value, required: false, unite, deferred, source: false }];
        let kind = Box::leak(Box::new(Kind { kind: "Node".into(), references, ..Kind::default() }));
        let controller = Box::leak(Box::new(Controller { program: "unused".into(), service: Service::default() }));
        let (served, names) = (Served { controller, kind }, ["a", "b"].map(String::from));
        let found = |(peers, name)| Found {
            spec: json!({"peers": peers}),
            status: json!({"id": format!("id-{name}")}),
            ..Found::default()
        };
        let mut resources: Vec<_> = peers.iter().zip(&names).map(|it| Resource { served, found: found(it) }).collect();
        link(&mut resources, &names);
        resources.into_iter().map(|resource| resource.found.spec).collect()
    }

    fn to(name: &str) -> Value {
        json!([{"from": {"name": name}}])
    }

    #[test]
    fn only_deferred_references_form_a_cycle() {
        let mutual: [&[&str]; 2] = [&["id-b"], &["id-a"]];
        assert_eq!(linked(&mutual, false, false), json!([{"peerRefs": to("b")}, {"peers": ["id-a"]}]));
        assert_eq!(linked(&mutual, true, false), json!([{"peerRefs": to("b")}, {"peerRefs": to("a")}]));
    }

    #[test]
    fn a_list_is_split_only_where_ids_and_references_add_up() {
        let mixed: [&[&str]; 2] = [&["id-b", "foreign"], &[]];
        assert_eq!(linked(&mixed, false, false)[0], json!({"peers": ["id-b", "foreign"]}));
        assert_eq!(linked(&mixed, false, true)[0], json!({"peerRefs": to("b"), "peers": ["foreign"]}));
    }
}
