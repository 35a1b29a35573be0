//! What `plan` and `import` share: they run on a person's machine, and only read.

use std::sync::Arc;

use aws_config::environment::EnvironmentVariableRegionProvider;
use aws_config::meta::region::RegionProviderChain;
use aws_config::profile::ProfileFileRegionProvider;
use tack_api::description::Service;

use super::{Failure, configure};
use crate::Controller;
use crate::aws::Sessions;
use crate::config::{Config, Flags};
use crate::fence::Fence;

pub fn no_writes() -> Arc<Fence> {
    Arc::new(Fence::closed("this command only reads"))
}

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
    let config = configure(&flags, controller, service)?;
    let sessions = Sessions::load(controller, service, config, no_writes()).await;
    sessions.identity().await.map_err(|error| format!("cannot sign in to AWS: {error}"))?;
    Ok((config, sessions))
}
