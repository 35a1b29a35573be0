//! `import`: every resource in the account of the caller's own credentials.

use std::process::ExitCode;

use futures::stream::{self, FuturesUnordered};
use futures::{StreamExt, TryStreamExt};
use tack_api::description::{Key, Kind, Service};
use tack_engine::{DiscoverError, Discovered, Identity, Reconciler, Session};

use super::managers::manager_of;
use super::protocol::{Found, Listed, reply};
use super::{Failure, reading};
use crate::Controller;
use crate::aws::Destination;
use crate::config::{Flags, values};

/// How many parents' children are listed at once.
const PARENTS_AT_ONCE: usize = 8;

pub async fn run(
    controller: Controller,
    service: &'static Service,
    flags: Flags,
    names: Vec<String>,
) -> Result<ExitCode, Failure> {
    let names = names.iter().map(|name| values::kind(name, service)).collect::<Result<Vec<_>, _>>()?;
    let (config, sessions) = reading::connect(controller, service, flags).await?;
    let own = Destination { role: None, region: config.aws.region.clone(), endpoint: config.aws.endpoint.clone() };
    let session = &*sessions.session(&own).await?;
    let list = async |kind: &'static Kind| {
        let reconciler = Reconciler { service, kind, hooks: controller.hooks, settings: &config.settings };
        match service.why_unlistable(kind) {
            Some(reason) => (kind, Err(DiscoverError::NoListing(reason))),
            None => (kind, everything(reconciler, session).await),
        }
    };
    let is_wanted = |kind: &&Kind| {
        if names.is_empty() { service.why_unlistable(kind).is_none() } else { names.contains(&kind.kind) }
    };
    let mut listings: FuturesUnordered<_> = service.kinds.iter().filter(is_wanted).map(list).collect();
    let mut code = ExitCode::SUCCESS;
    while let Some((kind, found)) = listings.next().await {
        let (resources, failure) =
            found.map_or_else(|cause| (Vec::new(), Some(cause.to_string())), |found| (found, None));
        if failure.is_some() {
            code = ExitCode::FAILURE;
        }
        let (account, region) = (session.scope().account.clone(), session.scope().region.clone());
        reply(serde_json::to_value(Listed { kind: kind.kind.clone(), account, region, resources, failure })?)?;
    }
    Ok(code)
}

/// Every resource of a kind that can be listed, under every parent.
async fn everything(reconciler: Reconciler<'_>, session: &Session) -> Result<Vec<Found>, DiscoverError> {
    let (mut parents, mut of_others) = (vec![Identity::new()], Vec::new());
    for key in reconciler.kind.parent_keys() {
        let found = Box::pin(parents_by(&key, reconciler, session)).await?;
        // People add node groups to a cluster that CloudFormation made, so this is only for resources that have no
        // name but an ID.
        if let Some(field) = key.field.as_ref().filter(|_| reconciler.kind.identity.iter().all(|it| it.field.is_none()))
        {
            let managed = found.iter().filter(|(_, parent)| parent.run_by_another);
            of_others.extend(managed.map(|(value, _)| (field.clone(), value.clone())));
        }
        // A parent may have parents itself, which the child then names by the same keys.
        let join = |known: &Identity, (value, parent): &(String, Found)| {
            let parent = &parent.identity;
            let agrees = parent.iter().all(|(name, theirs)| known.get(name).is_none_or(|ours| ours == theirs));
            agrees.then(|| known.clone().into_iter().chain([(key.name.clone(), value.clone())]).collect())
        };
        parents = parents.iter().flat_map(|known| found.iter().filter_map(|parent| join(known, parent))).collect();
    }
    let listings = stream::iter(&parents).map(|parents| reconciler.discover(session, parents));
    let discovered = listings.buffered(PARENTS_AT_ONCE).try_concat().await?;
    let found = |Discovered { identity, spec, status, tags, skip, left_out }| {
        // Not every controller tags the parts of what it runs.
        let by_parent = || {
            let (_, parent) = of_others.iter().find(|(field, value)| field.texts(&spec).any(|it| it == value))?;
            Some(format!("it is a part of {parent}, which another controller manages"))
        };
        let manager = manager_of(&spec, &tags).or_else(by_parent).filter(|_| skip.is_none());
        Found { identity, spec, status, tags, run_by_another: manager.is_some(), skip: skip.or(manager), left_out }
    };
    Ok(discovered.into_iter().map(found).collect())
}

/// Each value that a parent key takes, with that parent.
async fn parents_by(
    key: &Key,
    reconciler: Reconciler<'_>,
    session: &Session,
) -> Result<Vec<(String, Found)>, DiscoverError> {
    let Some((kind, value)) = reconciler.service.parent_by(reconciler.kind, key) else { return Ok(Vec::new()) };
    let found = everything(Reconciler { kind, ..reconciler }, session).await?;
    Ok(found.into_iter().filter_map(|parent| Some((parent.value(value)?.to_owned(), parent))).collect())
}
