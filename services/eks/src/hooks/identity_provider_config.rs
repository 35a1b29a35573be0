//! An association is an update of the cluster, which takes one at a time.

use tack_runtime::hooks::PlanError;

use super::upgrade::wait_for_cluster;
use crate::kinds::identity_provider_config::*;

impl Hooks for IdentityProviderConfig {
    fn create_in_turn(provider: &Creation<'_>, input: AssociateIdentityProviderConfig) -> Result<Input, PlanError> {
        wait_for_cluster(&provider.record.cluster, None).map_or(Ok(input.into()), |why| Err(PlanError::Wait(why)))
    }
}
