//! The regions of an endpoint service.

use tack_runtime::hooks::{OrEmpty, Refusal};

use crate::kinds::vpc_endpoint_service_configuration::*;

impl Hooks for VpcEndpointServiceConfiguration {
    /// EC2 adds the service's own region by itself.
    fn keep_own_region(
        mut wanted: Vec<String>,
        service: &Record,
        subject: &Subject<'_>,
    ) -> Result<Vec<String>, Refusal> {
        let own = &subject.scope.region;
        let is_listed = service.supported_regions.or_empty().iter().any(|listed| listed.region.or_empty() == own);
        if is_listed && !wanted.contains(own) {
            wanted.push(own.clone());
        }
        Ok(wanted)
    }
}
