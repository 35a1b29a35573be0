//! The objects to plan.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Value, json};
use tack_runtime::engine::Object;
use tack_runtime::futures::future::try_join_all;
use tack_runtime::kubernetes::Resource;
use tack_runtime::protocol::Key;

use super::overlay;
use super::prune::{self, Scope};
use crate::args::{Common, PlanArgs};
use crate::catalog::Catalog;
use crate::cluster::Cluster;
use crate::graph::{Entry, Graph, reachable, title};
use crate::inventory::Inventory;
use crate::manifest::{Manifests, Problems, check};
use crate::output;
use crate::selection::Selection;
use crate::{Error, Result};

/// Why an object is in a plan's graph.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// It is asked for, and stays as the cluster has it.
    Live,
    /// Its manifest makes it, or changes its spec or labels.
    Edited,
    /// The manifests lack it, so it is planned as if it were being deleted.
    Pruned,
    /// It refers to one of the others, and is shown only if that affects it.
    Referrer,
}

pub struct Subjects {
    pub graph: Graph,
    /// Of each entry.
    pub origins: Vec<Origin>,
    /// `file:line` of those that come from a manifest.
    pub sources: BTreeMap<Key, String>,
    /// Namespaces that the manifests create or change. Their annotations choose the account and region.
    pub namespaces: Vec<Value>,
    /// Where `--prune` has looked.
    pub pruned: Option<Scope>,
    /// Why some referrers may be missing.
    pub unseen: Option<String>,
}

impl Subjects {
    pub async fn of_manifests(catalog: Catalog, common: &Common, args: &PlanArgs) -> Result<Self> {
        let mut manifests = Manifests::read_even_if_empty(catalog, &args.selection)?;
        if !args.allow_empty {
            let advice = "; to plan the deletion of everything, add --allow-empty";
            manifests = manifests.unless_empty(if args.prune { advice } else { "" })?;
        }
        let cluster = Cluster::connect(common).await?;
        let placed = manifests.place(catalog, &cluster, common).await?;
        let paths = placed.iter().map(|(key, (served, _))| served.resource().path(&key.namespace, &key.name));
        let live = try_join_all(paths.map(async |path| cluster.find(&path).await)).await?;
        let (mut entries, mut sources, mut problems) = (Vec::new(), BTreeMap::new(), Problems::default());
        for ((key, (served, manifest)), live) in placed.into_iter().zip(live) {
            let applied = overlay::apply(live.as_ref(), &manifest.value);
            if !manifest.value["spec"].is_null() {
                manifest.report(check::missing(&check::spec_of(served.kind), &applied["spec"], "spec"), &mut problems);
            }
            let is_same = |live: &Value| {
                let labels = |object: &Value| object["metadata"]["labels"].as_object().cloned().unwrap_or_default();
                live["spec"] == applied["spec"] && labels(live) == labels(&applied)
            };
            let origin = if live.as_ref().is_some_and(is_same) { Origin::Live } else { Origin::Edited };
            let mut object = Object::deserialize(applied)
                .map_err(|error| Error::Manifests(format!("{}: {error}", manifest.place(""))))?;
            object.metadata.namespace.clone_from(&key.namespace);
            entries.push((Entry::new(served, object), origin));
            sources.insert(key, manifest.place(""));
        }
        problems.refuse()?;
        if entries.is_empty() {
            output::warn("none of the manifests is of a kind that Tack manages");
        }
        let mut pruned = None;
        if args.prune {
            let (scope, absent) = prune::find(catalog, &cluster, common, &args.selection, &sources).await?;
            if !absent.is_empty() {
                prune::warn_of_unread_input(&args.selection, &manifests);
            }
            entries.extend(absent.into_iter().map(|entry| (entry, Origin::Pruned)));
            pruned = Some(scope);
        }
        let mut namespaces = Vec::new();
        for name in entries.iter().map(|(entry, _)| &entry.key.namespace).collect::<BTreeSet<_>>() {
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
        let (others, unseen) = neighbours(catalog, &cluster, &entries, args).await;
        let (graph, origins) = with_referrers(entries, others);
        Ok(Self { graph, origins, sources, namespaces, pruned, unseen })
    }

    pub async fn of_cluster(catalog: Catalog, common: &Common, args: &PlanArgs) -> Result<Self> {
        let cluster = Cluster::connect(common).await?;
        let selection = Selection::parse(catalog, &args.selection, &cluster.namespace)?;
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
        let entries: Vec<_> = entries.into_iter().map(|entry| (entry, Origin::Live)).collect();
        let holds_all = args.selection.objects.is_empty()
            && selection.labels.is_none()
            && (args.selection.all_namespaces || !args.controller.cross_namespaces());
        let (others, unseen) =
            if holds_all { Default::default() } else { neighbours(catalog, &cluster, &entries, args).await };
        let (graph, origins) = with_referrers(entries, others);
        Ok(Self { graph, origins, sources: BTreeMap::new(), namespaces: Vec::new(), pruned: None, unseen })
    }
}

/// The live objects that could refer to `entries`, and why some may be missing.
async fn neighbours(
    catalog: Catalog,
    cluster: &Cluster,
    entries: &[(Entry, Origin)],
    args: &PlanArgs,
) -> (Vec<Entry>, Option<String>) {
    let own: BTreeSet<_> = entries.iter().map(|(entry, _)| Some(entry.key.namespace.clone())).collect();
    let mut attempts = vec![Vec::from_iter(own)];
    if args.controller.cross_namespaces() && !entries.is_empty() {
        attempts.insert(0, vec![None]);
    }
    let (kinds, mut found, mut unseen) = (Vec::from_iter(catalog.kinds()), Vec::new(), None);
    // Whoever may not list every namespace still gets those of the plan.
    for scopes in attempts {
        let gap = match Inventory::load(cluster, &kinds, &scopes, None).await {
            Ok(inventory) => {
                found.extend(inventory.entries());
                inventory.denial(&kinds)
            }
            Err(outage) => Some(outage.to_string()),
        };
        let Some(gap) = gap else { break };
        unseen.get_or_insert(gap);
    }
    (found, unseen)
}

/// Joins `entries` with those of `others` that refer to one of them, at any distance.
fn with_referrers(entries: Vec<(Entry, Origin)>, others: Vec<Entry>) -> (Graph, Vec<Origin>) {
    let others = others.into_iter().map(|entry| (entry, Origin::Referrer));
    let by_key: BTreeMap<_, _> = others.chain(entries).map(|it| (it.0.key.clone(), it)).collect();
    let (entries, origins): (Vec<_>, Vec<_>) = by_key.into_values().unzip();
    let graph = Graph::new(entries);
    let asked_for = (0..origins.len()).filter(|place| origins[*place] != Origin::Referrer);
    let kept = reachable(asked_for, |place| graph.referrers[place].iter().copied());
    let all = graph.entries.into_iter().zip(origins).enumerate();
    let (entries, origins) = all.filter(|(place, _)| kept.contains(place)).map(|(_, it)| it).unzip();
    (Graph::new(entries), origins)
}
