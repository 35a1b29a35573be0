//! Has the controllers list an account.

use std::cell::Cell;
use std::collections::BTreeMap;

use tack_runtime::futures::future::try_join_all;
use tack_runtime::protocol::Listed;

use super::{Resource, filter};
use crate::args::{ControllerFlags, ImportArgs};
use crate::catalog::{Catalog, Controller, Served};
use crate::controller::Conversation;
use crate::output::{self, count};
use crate::{Error, Result};

#[derive(Default)]
pub struct Estate {
    pub account: String,
    pub region: String,
    pub resources: Vec<Resource>,
}

/// Every resource that the filters could select among `kinds`, in their order, and the kinds that it took to list.
pub async fn in_stages(catalog: Catalog, kinds: &[Served], args: &ImportArgs) -> Result<(Estate, Vec<Served>)> {
    let (mut estate, mut listed, mut rest) = (Estate::default(), Vec::new(), kinds.to_vec());
    loop {
        let due = filter::due(&rest, &estate.resources, args)?;
        if due.is_empty() {
            estate.resources.sort_by_cached_key(|resource| kinds.iter().position(|kind| *kind == resource.served));
            return Ok((estate, listed));
        }
        let Estate { account, region, resources } = scan(catalog, &due, &args.controller).await?;
        (estate.account, estate.region) = (account, region);
        estate.resources.extend(resources);
        rest.retain(|served| !due.contains(served));
        listed.extend(due);
    }
}

/// Every resource of `kinds`, or an error: never a part of them.
async fn scan(catalog: Catalog, kinds: &[Served], flags: &ControllerFlags) -> Result<Estate> {
    let done = Cell::new((0, 0));
    let report = |listed: &Listed| {
        let (listings, resources) = done.get();
        let (listings, resources) = (listings + 1, resources + listed.resources.len());
        done.set((listings, resources));
        output::progress(&format!(
            "Listed {listings} of {}: {}",
            count(kinds.len(), "kind"),
            count(resources, "resource")
        ))
    };
    let listings =
        try_join_all(catalog.controllers.iter().map(|controller| list(controller, kinds, flags, &report))).await?;
    let (mut estate, mut failures) = (Estate::default(), BTreeMap::<String, Vec<String>>::new());
    for (served, listed) in listings.into_iter().flatten() {
        if let Some(cause) = listed.failure {
            failures.entry(cause).or_default().push(listed.kind);
        }
        (estate.account, estate.region) = (listed.account, listed.region);
        estate.resources.extend(listed.resources.into_iter().map(|found| Resource { served, found }));
    }
    if failures.is_empty() {
        return Ok(estate);
    }
    let causes: Vec<_> = failures.iter().map(|(cause, kinds)| format!("  {}: {cause}", kinds.join(", "))).collect();
    let advice = "To go on without these kinds, choose others with --kind or --service.";
    Err(Error::Controller(format!(
        "nothing was written, because not every kind could be listed:\n{}\n{advice}",
        causes.join("\n")
    )))
}

/// In the order of the kinds, whichever AWS answers first. `report` says whether it showed the progress.
async fn list(
    controller: &Controller,
    kinds: &[Served],
    flags: &ControllerFlags,
    report: &impl Fn(&Listed) -> bool,
) -> Result<Vec<(Served, Listed)>> {
    let kinds: Vec<_> = kinds.iter().copied().filter(|served| served.group() == controller.service.group).collect();
    if kinds.is_empty() {
        return Ok(Vec::new());
    }
    let asked = kinds.iter().map(|served| format!("--kind={}", served.kind.kind));
    let words: Vec<_> = ["import".into()].into_iter().chain(asked).chain(flags.0.iter().cloned()).collect();
    let mut conversation = Conversation::start(&controller.program, &words, None)?;
    let (mut listings, mut is_shown) = (BTreeMap::new(), false);
    for _ in &kinds {
        let listed: Listed = conversation.reply().await?;
        is_shown = report(&listed);
        listings.insert(listed.kind.clone(), listed);
    }
    if !is_shown && listings.values().all(|listed| listed.failure.is_none()) {
        let resources = listings.values().map(|listed| listed.resources.len()).sum();
        output::note(&format!("Listed {}: {}", controller.service.name, count(resources, "resource")));
    }
    let unanswered = |served: Served| {
        Error::Controller(format!("{} did not list {}", controller.program.display(), served.kind.kind))
    };
    kinds
        .into_iter()
        .map(|served| Ok((served, listings.remove(&served.kind.kind).ok_or_else(|| unanswered(served))?)))
        .collect()
}
