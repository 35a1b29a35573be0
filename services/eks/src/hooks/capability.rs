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
    // Each role with its wanted identities, whether EKS merges those with the others or replaces them.
    let growing = wanted.iter().filter(|mapping| !beyond(mapping, held).is_empty()).cloned().collect();
    let surplus = held.iter().map(|mapping| json!({"role": mapping["role"], "identities": beyond(mapping, wanted)}));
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
