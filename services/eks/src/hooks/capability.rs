//! Argo CD's role mappings, which EKS changes identity by identity.

use tack_runtime::hooks::{Planned, Step, Value, View, items, json};

const MAPPINGS: &str = "configuration.argoCD.rbacRoleMappings";

/// Adds first, and then removes only the identities that are no longer wanted.
pub fn map_roles(view: &View<'_>) -> Planned {
    let (wanted, held) = (items(view.wanted(MAPPINGS)), items(view.observed(MAPPINGS)));
    let update = |member: &str, mappings: Vec<Value>| {
        let configuration = json!({"argoCD": {"rbacRoleMappings": {member: mappings}}});
        let input = json!({"clusterName": view.id("clusterName"), "capabilityName": view.id("name"), "configuration": configuration});
        (!mappings.is_empty()).then(|| Step::new("UpdateCapability", input))
    };
    // A role that gains an identity is sent whole. Should EKS merge rather than replace, the next round removes the rest.
    let growing: Vec<Value> = wanted.iter().filter(|mapping| !beyond(mapping, held).is_empty()).cloned().collect();
    let others = held.iter().filter(|mapping| !growing.iter().any(|grown| grown["role"] == mapping["role"]));
    let surplus = others.map(|mapping| json!({"role": mapping["role"], "identities": beyond(mapping, wanted)}));
    let surplus = surplus.filter(|mapping| !items(&mapping["identities"]).is_empty()).collect();
    Ok(update("addOrUpdateRoleMappings", growing)
        .into_iter()
        .chain(update("removeRoleMappings", surplus).map(Step::removal))
        .collect())
}

/// The identities of `mapping` that `others` do not give the same role.
fn beyond<'m>(mapping: &'m Value, others: &[Value]) -> Vec<&'m Value> {
    let same_role =
        || others.iter().filter(|other| other["role"] == mapping["role"]).flat_map(|other| items(&other["identities"]));
    items(&mapping["identities"]).iter().filter(|identity| !same_role().any(|other| other == *identity)).collect()
}
