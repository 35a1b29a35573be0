//! An endpoint's private DNS.

use tack_runtime::hooks::OrEmpty;

use crate::kinds::vpc_endpoint::*;

impl Hooks for VpcEndpoint {
    /// When private DNS comes on for S3, EC2 makes it inbound-only unless the same call says otherwise.
    fn keep_resolver_option(endpoint: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        let wanted = endpoint.wanted.dns_options.or_empty().private_dns_only_for_inbound_resolver_endpoint;
        for call in &mut calls {
            let Input::ModifyVpcEndpoint(input) = &mut call.input;
            if input.private_dns_enabled == Some(true) && wanted.is_some() {
                input.dns_options.get_or_insert_default().private_dns_only_for_inbound_resolver_endpoint = wanted;
            }
        }
        Ok(calls)
    }
}
