//! What `plan` and `import` share: they run on a person's machine, and only read.

use std::sync::Arc;

use aws_config::environment::EnvironmentVariableRegionProvider;
use aws_config::meta::region::RegionProviderChain;
use aws_config::profile::ProfileFileRegionProvider;
use tack_api::description::Service;

use super::{Failure, configure};
use crate::Controller;
use crate::aws::{self, Sessions};
use crate::config::{Config, Flags};
use crate::fence::Fence;

/// The chart adds these default tags, which the flag's own default lacks.
const CHART_TAGS: [&str; 2] = ["app.kubernetes.io/managed-by", "kro.run/kro-version"];

/// Fails on bad flags or credentials now, rather than once for each object.
pub async fn connect(
    controller: Controller,
    service: &'static Service,
    mut flags: Flags,
) -> Result<(&'static Config, Sessions), Failure> {
    if flags.aws_region.as_deref().is_none_or(str::is_empty) {
        let chain = RegionProviderChain::first_try(EnvironmentVariableRegionProvider::new());
        flags.aws_region = chain.or_else(ProfileFileRegionProvider::new()).region().await.map(|it| it.to_string());
    }
    // Without the flag it is not known how the controller was installed, so those tags are taken as they are found.
    if flags.resource_tags.is_empty() {
        let prefixes = flags.ignore_tag_prefixes.iter().map(String::as_str).chain(CHART_TAGS);
        flags.ignore_tag_prefixes = Some(prefixes.collect::<Vec<_>>().join(","));
    }
    let config = configure(&flags, controller, service)?;
    let (base, fence) = (aws::load(controller, service, config).await, Fence::closed("this command only reads"));
    let sessions = Sessions::new(controller, service, config, base, Arc::new(fence));
    sessions.identity().await.map_err(|error| format!("cannot sign in to AWS: {error}"))?;
    Ok((config, sessions))
}
