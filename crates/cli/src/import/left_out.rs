//! Says on standard error what an import lacks, and why.

use std::collections::{BTreeMap, BTreeSet};

use tack_runtime::api::description::{Edit, Field};

use super::Resource;
use super::link::Index;
use crate::args::ImportArgs;
use crate::catalog::Served;
use crate::output::{note, some_of};

pub fn skipped(skipped: &[Resource]) {
    for resource in skipped {
        note(&format!("Skipped {}: {}", resource.title(), resource.found.skip.as_deref().unwrap_or_default()));
    }
    if skipped.iter().any(|resource| resource.found.run_by_another) {
        note("To take what another controller manages all the same, add --include-managed.");
    }
}

/// Kinds of the chosen services that are never looked at.
pub fn kinds(wanted: &[Served], not_listed: &[Served], args: &ImportArgs) {
    let mut reasons = BTreeMap::<_, Vec<&str>>::new();
    for served in not_listed {
        let lacks_tags = !args.tag.is_empty() && served.kind.tags.is_none();
        let reason =
            if lacks_tags { "--tag cannot select a kind without tags" } else { "none can refer to what is in the VPC" };
        reasons.entry((served.service(), reason)).or_default().push(&served.kind.kind);
    }
    for served in wanted.iter().filter(|_| args.kind.is_empty()) {
        let lacking = served.controller.service.ack_only_kinds.iter().map(String::as_str);
        reasons.insert((served.service(), "Tack lacks these kinds of ACK's"), lacking.collect());
    }
    for ((service, reason), kinds) in reasons.into_iter().filter(|(_, kinds)| !kinds.is_empty()) {
        note(&format!("Left out every {} of {service}: {reason}", kinds.join(", ")));
    }
}

/// Resources of the chosen kinds that `--tag` or `--vpc` rules out. They may be most of an account.
pub fn unselected(unselected: &[Resource], wanted: &[Served]) {
    let of_a_kind = unselected.chunk_by(|left, right| left.served == right.served);
    for resources in of_a_kind.filter(|resources| wanted.contains(&resources[0].served)) {
        let ids: Vec<_> = resources.iter().map(Resource::id).collect();
        note(&format!("Left out {} {}: not selected", resources[0].served.kind.kind, some_of(&ids)));
    }
}

/// What the manifests use and do not hold, such as the role of a cluster that `--vpc` has selected.
pub fn targets(resources: &[Resource], skipped: &[Resource]) {
    let all: Vec<_> = resources.iter().chain(skipped).cloned().collect();
    let (index, mut users) = (Index::new(&all), BTreeMap::<_, BTreeSet<_>>::new());
    for resource in resources {
        for reference in &resource.served.kind.references {
            let field = reference.path.parent().join(&reference.fills);
            // AWS's own, such as a managed policy, could never be imported.
            let is_absent = |id: &&str| index.find(reference, id).is_none() && id.split(':').nth(4) != Some("aws");
            for id in field.texts(&resource.found.spec).filter(|id| !id.is_empty()).filter(is_absent) {
                users.entry((&reference.target.kind, id.to_owned())).or_default().insert(resource.title());
            }
        }
    }
    for ((kind, id), users) in users {
        let users = some_of(&Vec::from_iter(users));
        note(&format!("Left out {kind} {id}: it is outside this import, and stays an ID in {users}"));
    }
}

/// What the imported resources may hold, and their specs do not.
pub fn fields(resources: &[Resource]) {
    for resources in resources.chunk_by(|left, right| left.served == right.served) {
        let kind = resources[0].served.kind;
        let tell = |reason: &str, applies: fn(&Field) -> bool| {
            let fields: Vec<_> = kind.fields.iter().filter(|it| applies(it)).map(|it| it.path.as_str()).collect();
            if !fields.is_empty() {
                note(&format!("Left out of every {}: {}, {reason}", kind.kind, fields.join(", ")));
            }
        };
        tell("which AWS does not return", |field| field.read.is_none() && field.edit != Edit::Option);
        tell("which AWS may have chosen by itself", |field| field.read.is_some() && field.not_imported);
        for resource in resources {
            resource.found.left_out.iter().for_each(|what| note(&format!("Left out of {}: {what}", resource.title())));
        }
    }
}
