//! When an add-on's way of resolving conflicts calls for an update.

use tack_runtime::hooks::OrEmpty;

use crate::kinds::addon::*;

const SETTINGS: [Field; 4] =
    [Field::AddonVersion, Field::ConfigurationValues, Field::PodIdentityAssociations, Field::ServiceAccountRoleArn];

impl Hooks for Addon {
    /// By itself, another `resolveConflicts` has something to do only after a failure.
    fn update(addon: &Resource<'_>, calls: Vec<Call>) -> Planned {
        let has_failed = addon.record.status.or_empty().ends_with("_FAILED");
        Ok(if has_failed || SETTINGS.into_iter().any(|field| addon.differs(field)) { calls } else { Vec::new() })
    }
}
