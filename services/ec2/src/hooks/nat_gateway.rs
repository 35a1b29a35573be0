//! A NAT gateway that EC2 would accept, and then not make as asked.

use tack_runtime::hooks::{OrEmpty, Refusal};

use crate::kinds::nat_gateway::*;

impl Hooks for NatGateway {
    fn refuse_private_regional(spec: &mut Spec, adjustment: &Adjustment<'_>) -> Result<(), Refusal> {
        let is_regional = spec.availability_mode.or_empty().eq_ignore_ascii_case("regional");
        let is_private = spec.connectivity_type.or_empty().eq_ignore_ascii_case("private");
        if adjustment.observed.is_none() && is_regional && is_private {
            let message = "a regional NAT gateway cannot have connectivityType private; AWS would make it public";
            return Err(Refusal(message.into()));
        }
        Ok(())
    }
}
