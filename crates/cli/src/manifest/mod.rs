//! Manifests, read as kubectl reads them.

mod budget;
pub mod check;
mod document;
mod files;
mod json;
mod lines;
mod problems;
mod yaml;

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value;
use tack_runtime::api::names::{GROUP, VERSION, annotation};
use tack_runtime::kubernetes::Resource;
use tack_runtime::protocol::Key;

use self::budget::Budget;
use self::check::Problem;
use self::document::Document;
use self::lines::Lines;
pub use self::problems::Problems;
use crate::args::{Common, SelectionArgs};
use crate::catalog::{Catalog, Served};
use crate::cluster::Cluster;
use crate::graph::title;
use crate::output::{self, suggestion};
use crate::{Error, Result};

const MOST_OBJECTS: usize = 50_000;
/// Kubernetes allows less. The items of a List may each get a copy of its `apiVersion` and `kind`.
const LONGEST_TYPE: usize = 512;

/// One object in a file.
pub struct Manifest {
    pub value: Value,
    file: Rc<str>,
    lines: Lines,
}

/// The manifests that have passed their checks, with nothing yet asked of the cluster.
#[derive(Default)]
pub struct Manifests {
    ours: Vec<(Served, Manifest)>,
    /// In a group like ours, and served by no controller that was found.
    unserved: Vec<Manifest>,
    pub namespaces: BTreeMap<String, Value>,
    /// Files that hold no object of any kind.
    pub empty_files: Vec<String>,
    /// Of any kind.
    objects: usize,
}

impl Manifest {
    /// `file:line` of a field.
    pub fn place(&self, field: &str) -> String {
        format!("{}:{}", self.file, self.lines.of(field))
    }

    pub fn report(&self, mut found: Vec<Problem>, problems: &mut Problems) {
        found.truncate(problems.room());
        found.sort_by_cached_key(|(field, _)| self.lines.of(field));
        found.iter().for_each(|(field, problem)| problems.push(format!("{}: {field} {problem}", self.place(field))));
    }

    fn kind(&self) -> &str {
        self.value["kind"].as_str().unwrap_or_default()
    }

    fn group(&self) -> &str {
        let api_version = self.value["apiVersion"].as_str().unwrap_or_default();
        api_version.split('/').next().unwrap_or_default()
    }

    fn metadata(&self, field: &str) -> Option<&str> {
        self.value["metadata"][field].as_str().filter(|text| !text.is_empty())
    }
}

impl Manifests {
    pub fn read(catalog: Catalog, args: &SelectionArgs) -> Result<Self> {
        Self::read_even_if_empty(catalog, args)?.unless_empty("")
    }

    /// `advice` ends the message.
    pub fn unless_empty(self, advice: &str) -> Result<Self> {
        if self.objects == 0 { Err(Error::Manifests(format!("the files hold no objects{advice}"))) } else { Ok(self) }
    }

    pub fn read_even_if_empty(catalog: Catalog, args: &SelectionArgs) -> Result<Self> {
        let (mut manifests, mut problems, mut budget) = (Self::default(), Problems::default(), Budget::default());
        for (file, text) in files::read(args)? {
            let file = Rc::<str>::from(file);
            let documents = document::parse(&text, &mut budget).unwrap_or_else(|(line, fault)| {
                problems.push(format!("{file}:{line}: {fault}"));
                Vec::new()
            });
            manifests.empty_files.extend(documents.is_empty().then(|| file.to_string()));
            for Document { value, lines } in documents {
                manifests.add(catalog, Manifest { value, file: file.clone(), lines }, &mut problems);
            }
            if budget.is_spent() {
                break;
            }
        }
        problems.refuse().map(|()| manifests)
    }

    fn add(&mut self, catalog: Catalog, mut manifest: Manifest, problems: &mut Problems) {
        self.objects += 1;
        if self.objects == MOST_OBJECTS + 1 {
            problems.push(format!("{}: the manifests pass the limit of {MOST_OBJECTS} objects", manifest.place("")));
        }
        if self.objects > MOST_OBJECTS || problems.room() == 0 {
            return;
        }
        if manifest.kind().is_empty() || manifest.group().is_empty() {
            return problems.push(format!("{}: an object must have an apiVersion and a kind", manifest.place("")));
        }
        if ["apiVersion", "kind"].iter().any(|it| manifest.value[it].as_str().is_some_and(|it| it.len() > LONGEST_TYPE))
        {
            let place = manifest.place("");
            return problems.push(format!("{place}: the apiVersion or kind passes the limit of {LONGEST_TYPE} bytes"));
        }
        if manifest.kind().ends_with("List")
            && let Some(Value::Array(items)) = manifest.value.get_mut("items").map(Value::take)
        {
            for (mut value, lines) in items.into_iter().zip(manifest.lines.take_items("items")) {
                // The items of a RoleList need not repeat that they are Roles.
                if let Some(members) = value.as_object_mut().filter(|_| manifest.kind() != "List") {
                    members.entry("kind").or_insert(manifest.kind().strip_suffix("List").into());
                    members.entry("apiVersion").or_insert(manifest.value["apiVersion"].clone());
                }
                self.add(catalog, Manifest { value, file: manifest.file.clone(), lines }, problems);
            }
        } else if let Some(served) = catalog.kind(manifest.group(), manifest.kind()) {
            manifest.report(check::object(served.kind, &manifest.value), problems);
            self.ours.push((served, manifest));
        } else if (manifest.group(), manifest.kind()) == ("v1", "Namespace") {
            manifest.report(check::namespace(&manifest.value), problems);
            self.namespaces.insert(manifest.metadata("name").unwrap_or_default().into(), manifest.value);
        } else if manifest.group().ends_with(&format!(".{GROUP}")) {
            self.unserved.push(manifest);
        }
    }

    /// Gives each object its namespace. Of two with one name the later counts, as it would after `kubectl apply`.
    pub async fn place(
        &mut self,
        catalog: Catalog,
        cluster: &Cluster,
        common: &Common,
    ) -> Result<BTreeMap<Key, (Served, Manifest)>> {
        let mut problems = self.check_unserved(catalog, cluster).await?;
        let (mut placed, mut repeats) = (BTreeMap::<Key, (Served, Manifest)>::new(), Vec::new());
        for (served, manifest) in std::mem::take(&mut self.ours) {
            let namespace = manifest.metadata("namespace").unwrap_or(&cluster.namespace);
            if let Some(asked) = common.namespace.as_ref().filter(|asked| *asked != namespace) {
                let place = manifest.place("metadata.namespace");
                problems.push(format!("{place}: the object is in namespace {namespace}, but --namespace is {asked}"));
            }
            let key = served.key(namespace, manifest.metadata("name").unwrap_or_default());
            if let Some((_, earlier)) = placed.get(&key) {
                let (place, earlier) = (manifest.place(""), earlier.place(""));
                repeats.push(format!("{place}: {} replaces the one at {earlier}", title(&key, false)));
            }
            placed.insert(key, (served, manifest));
        }
        if !repeats.is_empty() {
            output::warn(&repeats.join("\nwarning: "));
        }
        problems.refuse().map(|()| placed)
    }

    /// Leaves out the kinds that the cluster has from ACK. Leaving out any other would hide a change.
    async fn check_unserved(&self, catalog: Catalog, cluster: &Cluster) -> Result<Problems> {
        let kinds: BTreeMap<_, _> = self.unserved.iter().rev().map(|it| ((it.group(), it.kind()), it)).collect();
        let mut problems = Problems::default();
        for ((group, kind), manifest) in kinds {
            if problems.room() == 0 {
                break;
            }
            let place = manifest.place("kind");
            if is_acks(cluster, group, kind).await? {
                output::warn(&format!("{place}: every {kind} is left out, since Tack does not manage that kind here"));
            } else if let Some(controller) = catalog.controllers.iter().find(|it| it.service.group == group) {
                let advice = suggestion(kind, controller.service.kinds.iter().map(|known| known.kind.as_str()));
                problems.push(format!("{place}: {group} has no kind {kind}{advice}"));
            } else {
                let service = group.split('.').next().unwrap_or_default();
                problems
                    .push(format!("{place}: {kind} needs tack-{service}-controller, beside kubectl-tack or on PATH"));
            }
        }
        Ok(problems)
    }
}

/// Whether the cluster has a CRD for the kind that Tack did not generate.
async fn is_acks(cluster: &Cluster, group: &str, kind: &str) -> Result<bool> {
    if !tack_runtime::kubernetes::names::is_object_name(group) {
        return Ok(false);
    }
    let discovery = cluster.find(&format!("/apis/{group}/{VERSION}")).await?.unwrap_or_default();
    let resources = discovery["resources"].as_array().into_iter().flatten().filter(|it| it["kind"] == kind);
    let Some(plural) = resources.filter_map(|it| it["name"].as_str()).find(|name| !name.contains('/')) else {
        return Ok(false);
    };
    let crd = cluster.find(&Resource::crds().path("", &format!("{plural}.{group}"))).await?;
    Ok(crd.is_some_and(|crd| crd["metadata"]["annotations"][annotation::REFERENCES].is_null()))
}
