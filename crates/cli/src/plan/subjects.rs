//! The objects to plan.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Value, json};
use tack_runtime::engine::Object;
use tack_runtime::futures::future::try_join_all;
use tack_runtime::kubernetes::Resource;
use tack_runtime::protocol::Key;

use super::overlay;
use crate::args::{Common, SelectionArgs};
use crate::catalog::Catalog;
use crate::cluster::Cluster;
use crate::graph::{Entry, Graph, title};
use crate::inventory::Inventory;
use crate::manifest::{Manifests, Problems, check};
use crate::output;
use crate::selection::Selection;
use crate::{Error, Result};

pub struct Subjects {
    pub graph: Graph,
    /// `file:line` of those that come from a manifest.
    pub sources: BTreeMap<Key, String>,
    /// Namespaces that the manifests create or change. Their annotations choose the account and region.
    pub namespaces: Vec<Value>,
    /// Of those that are being deleted.
    pub dependants: BTreeMap<Key, Vec<Key>>,
}

impl Subjects {
    pub async fn of_manifests(catalog: Catalog, common: &Common, args: &SelectionArgs) -> Result<Self> {
        let mut manifests = Manifests::read(catalog, args)?;
        let cluster = Cluster::connect(common).await?;
        let placed = manifests.place(catalog, &cluster, common).await?;
        let paths = placed.iter().map(|(key, (served, _))| served.resource().path(&key.namespace, &key.name));
        let live = try_join_all(paths.map(async |path| cluster.find(&path).await)).await?;
        let (mut entries, mut sources, mut problems) = (Vec::new(), BTreeMap::new(), Problems::default());
        for ((key, (served, manifest)), live) in placed.into_iter().zip(live) {
            let applied = overlay::apply(live.as_ref(), &manifest.value);
            if !manifest.value["spec"].is_null() {
                manifest.report(check::missing(&served.kind.spec, &applied["spec"], "spec"), &mut problems);
            }
            let mut object = Object::deserialize(applied)
                .map_err(|error| Error::Manifests(format!("{}: {error}", manifest.place(""))))?;
            object.metadata.namespace.clone_from(&key.namespace);
            entries.push(Entry::new(served, object));
            sources.insert(key, manifest.place(""));
        }
        problems.refuse()?;
        if entries.is_empty() {
            output::warn("none of the manifests is of a kind that Tack manages");
        }
        let mut namespaces = Vec::new();
        for name in entries.iter().map(|entry| &entry.key.namespace).collect::<BTreeSet<_>>() {
            let live = cluster.find(&Resource::built_in("", "namespaces").path("", name)).await;
            match (manifests.namespaces.get(name), live) {
                (Some(written), live) => namespaces.push(overlay::apply(live?.as_ref(), written)),
                (None, Ok(None)) => {
                    output::warn(&format!("namespace {name} does not exist; it is taken to have no annotations"));
                    namespaces.push(json!({"metadata": {"name": name}}));
                }
                // If the namespace cannot be read, a controller that needs it says so.
                (None, _) => {}
            }
        }
        let dependants = dependants(catalog, &cluster, &entries).await?;
        Ok(Self { graph: Graph::new(entries), sources, namespaces, dependants })
    }

    pub async fn of_cluster(catalog: Catalog, common: &Common, args: &SelectionArgs) -> Result<Self> {
        let cluster = Cluster::connect(common).await?;
        let selection = Selection::parse(catalog, args, &cluster.namespace)?;
        let inventory =
            Inventory::load(&cluster, &selection.kinds, &selection.scopes, selection.labels.as_deref()).await?;
        inventory.denial(&selection.kinds).map_or(Ok(()), |denial| Err(Error::Cluster(denial)))?;
        let mut entries = inventory.entries();
        entries.retain(|entry| selection.holds(entry));
        if let Some(key) = selection.absent(&entries).first() {
            return Err(Error::Usage(format!("{} does not exist in namespace {}", title(key, false), key.namespace)));
        }
        if entries.is_empty() {
            output::warn(&selection.nothing_found());
        }
        let dependants = dependants(catalog, &cluster, &entries).await?;
        Ok(Self { graph: Graph::new(entries), sources: BTreeMap::new(), namespaces: Vec::new(), dependants })
    }
}

/// Looks in the namespaces of the objects that are being deleted.
async fn dependants(catalog: Catalog, cluster: &Cluster, entries: &[Entry]) -> Result<BTreeMap<Key, Vec<Key>>> {
    let deleting = entries.iter().filter(|entry| entry.object.is_deleting()).map(|entry| entry.key.clone());
    let (selection, kinds) = (Selection::of_keys(catalog, deleting.collect()), Vec::from_iter(catalog.kinds()));
    let inventory = Inventory::load(cluster, &kinds, &selection.scopes, None).await?;
    inventory.denial(&kinds).iter().for_each(|denial| output::warn(&format!("a deletion may wait for more: {denial}")));
    let graph = Graph::new(inventory.entries());
    let key = |place: usize| graph.entries[place].key.clone();
    let places = (0..graph.entries.len()).filter(|place| selection.holds(&graph.entries[*place]));
    Ok(places.map(|place| (key(place), graph.dependants(place).into_iter().map(key).collect())).collect())
}
