//! Argo CD's role mappings, which EKS changes identity by identity.

use tack_runtime::hooks::OrEmpty;

use crate::kinds::capability::*;
use crate::shapes::{ArgoCdRoleMapping, UpdateArgoCdConfig, UpdateCapabilityConfiguration, UpdateRoleMappings};

impl Hooks for Capability {
    /// Adds first, and then removes only the identities that are no longer wanted.
    fn map_roles(capability: &Resource<'_>, _: Vec<Call>) -> Planned {
        let (wanted, held) = (mappings(&capability.wanted), mappings(&capability.observed));
        // A role that gains an identity is sent whole. Should EKS merge rather than replace, the next round removes the
        // rest.
        let growing: Vec<_> = wanted.iter().filter(|mapping| beyond(mapping, held).is_some()).cloned().collect();
        let others = held.iter().filter(|mapping| !growing.iter().any(|grown| grown.role == mapping.role));
        let surplus: Vec<_> = others.filter_map(|mapping| beyond(mapping, wanted)).collect();
        let mut calls = Vec::new();
        if !growing.is_empty() {
            calls.push(update(
                &capability.id,
                UpdateRoleMappings { add_or_update_role_mappings: Some(growing), remove_role_mappings: None },
            ));
        }
        if !surplus.is_empty() {
            calls.push(
                update(
                    &capability.id,
                    UpdateRoleMappings { add_or_update_role_mappings: None, remove_role_mappings: Some(surplus) },
                )
                .removal(),
            );
        }
        Ok(calls)
    }
}

fn mappings(spec: &Spec) -> &[ArgoCdRoleMapping] {
    spec.configuration.or_empty().argo_cd.or_empty().rbac_role_mappings.or_empty()
}

/// `mapping` with only the identities that `others` do not give the same role, if there are any.
fn beyond(mapping: &ArgoCdRoleMapping, others: &[ArgoCdRoleMapping]) -> Option<ArgoCdRoleMapping> {
    let same_role =
        || others.iter().filter(|other| other.role == mapping.role).flat_map(|other| other.identities.or_empty());
    let mut identities = mapping.identities.clone()?;
    identities.retain(|identity| !same_role().any(|other| other == identity));
    (!identities.is_empty()).then(|| ArgoCdRoleMapping { role: mapping.role.clone(), identities: Some(identities) })
}

fn update(id: &Id, mappings: UpdateRoleMappings) -> Call {
    let argo_cd = Some(UpdateArgoCdConfig { rbac_role_mappings: Some(mappings), ..Default::default() });
    Call::new(UpdateCapability {
        cluster_name: Some(id.cluster_name.clone()),
        capability_name: Some(id.name.clone()),
        configuration: Some(UpdateCapabilityConfiguration { argo_cd, ..Default::default() }),
        ..Default::default()
    })
}
