//! `--prune`: the live objects that the manifests lack.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::time::SystemTime;

use aws_smithy_types::DateTime;
use aws_smithy_types::date_time::Format;
use serde::Serialize;
use tack_runtime::protocol::Key;

use crate::args::{Common, SelectionArgs};
use crate::catalog::Catalog;
use crate::cluster::Cluster;
use crate::graph::Entry;
use crate::inventory::Inventory;
use crate::manifest::Manifests;
use crate::output::{self, count, some_of};
use crate::selection::Selection;
use crate::{Error, Result};

/// Among which live objects a missing manifest counts as a deletion.
#[derive(Serialize)]
pub struct Scope {
    /// Nothing stands for all.
    namespaces: Option<Vec<String>>,
    selector: Option<String>,
    /// The words that chose kinds or names. Without any, every kind of `services` is meant.
    objects: Vec<String>,
    services: BTreeSet<&'static str>,
}

impl fmt::Display for Scope {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.objects[..] {
            [] => write!(formatter, "every kind of {}", Vec::from_iter(self.services.iter().copied()).join(", "))?,
            words => write!(formatter, "{}", words.join(" "))?,
        }
        match &self.namespaces {
            None => write!(formatter, " in all namespaces")?,
            Some(names) => write!(formatter, " in namespace {}", some_of(names))?,
        }
        self.selector.iter().try_for_each(|selector| write!(formatter, " with labels {selector}"))
    }
}

/// The live objects of the scope that are not among `written`, as they would be once deleted.
pub async fn find(
    catalog: Catalog,
    cluster: &Cluster,
    common: &Common,
    args: &SelectionArgs,
    written: &BTreeMap<Key, String>,
) -> Result<(Scope, Vec<Entry>)> {
    let mut selection = Selection::parse(catalog, args, &cluster.namespace)?;
    // The context's namespace may hold another application, about which these manifests say nothing.
    if common.namespace.is_none() && !args.all_namespaces && selection.named.is_empty() && !written.is_empty() {
        let namespaces: BTreeSet<_> = written.keys().map(|key| Some(key.namespace.clone())).collect();
        selection.scopes = namespaces.into_iter().collect();
    }
    let inventory = Inventory::load(cluster, &selection.kinds, &selection.scopes, selection.labels.as_deref()).await?;
    if let Some(denial) = inventory.denial(&selection.kinds) {
        let advice = "name the kinds that you may list, as in: plan -f FILES --prune role,policy";
        return Err(Error::Cluster(format!("--prune could miss a deletion, because {denial}; {advice}")));
    }
    let scope = Scope {
        namespaces: selection.scopes.iter().cloned().collect(),
        selector: selection.labels.clone(),
        objects: args.objects.clone(),
        services: selection.kinds.iter().map(|served| served.service()).collect(),
    };
    let live = inventory.entries().into_iter().filter(|entry| selection.holds(entry));
    let (kept, mut absent): (Vec<_>, Vec<_>) = live.partition(|entry| written.contains_key(&entry.key));
    if kept.is_empty() && !absent.is_empty() {
        let all = count(absent.len(), "object");
        output::warn(&format!("the files hold none of the live objects, so --prune deletes all: {all}, of {scope}"));
    }
    let now = DateTime::from_secs(DateTime::from(SystemTime::now()).secs()).fmt(Format::DateTime).unwrap_or_default();
    for entry in &mut absent {
        entry.object.metadata.deletion_timestamp.get_or_insert_with(|| now.clone());
    }
    Ok((scope, absent))
}

/// Points to input that may have been meant to hold what is pruned.
pub fn warn_of_unread_input(args: &SelectionArgs, manifests: &Manifests) {
    if !manifests.empty_files.is_empty() {
        let files = some_of(&manifests.empty_files);
        output::warn(&format!("there is no object in {files}; whatever belongs there is planned as deleted"));
    }
    for folder in args.filename.iter().filter(|_| !args.recursive) {
        let mut entries = folder.read_dir().into_iter().flatten().flatten();
        if entries.any(|entry| entry.path().is_dir() && !entry.file_name().to_string_lossy().starts_with('.')) {
            let folder = folder.display();
            output::warn(&format!("the folders in {folder} are not read without -R, so their objects count as absent"));
        }
    }
}
