//! `import`: manifests that adopt what an account holds. It needs no cluster.

mod filter;
mod left_out;
mod link;
mod names;
mod scan;
mod write;

use std::process::ExitCode;

use tack_runtime::protocol::Found;

use self::write::Manifest;
use crate::args::{Common, Format, ImportArgs};
use crate::catalog::{Catalog, Served};
use crate::graph::depths;
use crate::manifest::check;
use crate::output::{self, count, some_of};
use crate::{Error, Result};

/// ACK has no owner tag. It sets this one by default, and leaves it on a resource that it retains.
const CONTROLLER_TAG: &str = "services.k8s.aws/controller-version";

#[derive(Clone)]
pub struct Resource {
    served: Served,
    found: Found,
}

impl Resource {
    fn id(&self) -> String {
        let values = self.served.kind.identity.iter().filter_map(|key| self.found.identity.get(&key.name));
        values.cloned().collect::<Vec<_>>().join("/")
    }

    fn title(&self) -> String {
        format!("{} {}", self.served.kind.kind, self.id())
    }
}

pub async fn run(catalog: Catalog, common: &Common, args: ImportArgs) -> Result<ExitCode> {
    let wanted = filter::wanted_kinds(catalog, &args)?;
    let is_asked_for = |served: &Served| !args.kind.is_empty() && wanted.contains(served);
    let why_unlistable = |served: &Served| served.controller.service.why_unlistable(served.kind);
    let (kinds, unlistable): (Vec<_>, Vec<_>) = filter::kinds_to_list(catalog, &wanted, &args)?
        .into_iter()
        .partition(|served| why_unlistable(served).is_none() || is_asked_for(served));
    if kinds.is_empty() {
        return Err(Error::Usage(
            "none of these kinds can be imported: they cannot be listed, or have no tags for --tag".into(),
        ));
    }
    let (estate, kinds) = scan::in_stages(catalog, &kinds, &args).await?;
    let [selected, unselected] = filter::select(estate.resources, &wanted, &args)?;
    let is_taken = |it: &Resource| it.found.skip.is_none() || args.include_managed && it.found.run_by_another;
    let (mut resources, skipped): (Vec<_>, Vec<_>) = selected.into_iter().partition(is_taken);
    left_out::skipped(&skipped);
    for served in unlistable.iter().filter(|served| wanted.contains(served)) {
        let (kind, reason) = (&served.kind.kind, why_unlistable(served).unwrap_or_default());
        output::warn(&format!("no {kind} is imported, because its controller cannot list that kind: {reason}"));
    }
    let not_listed = wanted.iter().filter(|served| !kinds.contains(served) && !unlistable.contains(served));
    left_out::kinds(&wanted, &Vec::from_iter(not_listed.copied()), &args);
    left_out::unselected(&unselected, &wanted);
    left_out::targets(&resources, &skipped);
    left_out::fields(&resources);
    warn_of_doubts(&resources);

    let names = names::choose(&resources);
    let depths = depths(&link::link(&mut resources, &names));
    let mut ordered: Vec<_> = depths.into_iter().zip(resources.into_iter().zip(names)).collect();
    ordered.sort_by_key(|(depth, _)| *depth);
    let manifest = |(_, (resource, name))| Manifest::new(resource, name, common.namespace.clone(), &estate.region);
    let manifests: Vec<_> = ordered.into_iter().map(manifest).collect();
    let format = common.output.unwrap_or(Format::Yaml);
    match &args.output_dir {
        Some(folder) => write::to_folder(&manifests, format, folder)?,
        None => write::to_standard_output(&manifests, format)?,
    }
    let (written, account, region) = (count(manifests.len(), "manifest"), estate.account, estate.region);
    output::note(&format!("Wrote {written} for account {account} in {region}; skipped {}.", skipped.len()));
    Ok(ExitCode::SUCCESS)
}

fn warn_of_doubts(resources: &[Resource]) {
    for resource in resources {
        if let Some(reason) = &resource.found.skip {
            output::warn(&format!("{} is imported although {reason}; stop that first", resource.title()));
        }
        for (field, _) in check::missing(&resource.served.kind.spec, &resource.found.spec, "spec") {
            output::warn(&format!(
                "{}: fill in {field}, which is required and which AWS does not return",
                resource.title()
            ));
        }
    }
    let tagged: Vec<_> =
        resources.iter().filter(|it| it.found.tags.contains_key(CONTROLLER_TAG)).map(Resource::title).collect();
    if !tagged.is_empty() {
        output::warn(&format!("ACK may still manage those with the tag {CONTROLLER_TAG}: {}", some_of(&tagged)));
    }
}
