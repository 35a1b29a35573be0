//! An endpoint's private DNS.

use tack_runtime::hooks::{Planned, View};

const INBOUND_ONLY: &str = "privateDNSOnlyForInboundResolverEndpoint";

/// When private DNS comes on for S3, EC2 makes it inbound-only unless the same call says otherwise.
pub fn keep_resolver_option(view: &View<'_>) -> Planned {
    let (mut steps, wanted) = (view.default_steps()?, view.wanted(&format!("dnsOptions.{INBOUND_ONLY}")));
    for step in steps.iter_mut().filter(|step| step.input["privateDNSEnabled"] == true && !wanted.is_null()) {
        step.input["dnsOptions"][INBOUND_ONLY] = wanted.clone();
    }
    Ok(steps)
}
