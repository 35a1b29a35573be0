//! Manifests, read as kubectl reads them.

pub mod check;
mod files;
mod yaml;

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value;
use tack_runtime::api::names::{GROUP, VERSION, annotation};
use tack_runtime::kubernetes::Resource;
use tack_runtime::protocol::Key;

use self::check::Problem;
use self::yaml::{Document, child};
use crate::Result;
use crate::args::{Common, SelectionArgs};
use crate::catalog::{Catalog, Served};
use crate::cluster::Cluster;
use crate::graph::title;
use crate::output::{self, count, suggestion};

/// One object in a file.
pub struct Manifest {
    pub value: Value,
    file: Rc<str>,
    document: Rc<Document>,
    /// Its path in the document, where that is a list.
    path: String,
}

/// The manifests that have passed their checks, with nothing yet asked of the cluster.
#[derive(Default)]
pub struct Manifests {
    ours: Vec<(Served, Manifest)>,
    /// In a group like ours, and served by no controller that was found.
    unserved: Vec<Manifest>,
    pub namespaces: BTreeMap<String, Value>,
}

impl Manifest {
    /// `file:line` of a field.
    pub fn place(&self, field: &str) -> String {
        let path = if field.is_empty() { self.path.clone() } else { child(&self.path, field) };
        format!("{}:{}", self.file, self.document.line(&path))
    }

    pub fn explain(&self, mut problems: Vec<Problem>) -> Vec<String> {
        problems.sort_by_key(|(field, _)| self.document.line(&child(&self.path, field)));
        problems.iter().map(|(field, problem)| format!("{}: {field} {problem}", self.place(field))).collect()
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

/// Fails with every problem at once.
pub fn refuse(problems: Vec<String>) -> Result<()> {
    match &problems[..] {
        [] => Ok(()),
        [only] => Err(only.clone()),
        _ => Err(format!("the manifests have {}:\n{}", count(problems.len(), "problem"), problems.join("\n"))),
    }
}

impl Manifests {
    pub fn read(catalog: Catalog, args: &SelectionArgs) -> Result<Self> {
        let (mut manifests, mut problems, mut is_empty) = (Self::default(), Vec::new(), true);
        for (file, text) in files::read(&args.filename, args.recursive)? {
            let file = Rc::<str>::from(file);
            let documents = yaml::parse(&text).unwrap_or_else(|(line, fault)| {
                problems.push(format!("{file}:{line}: {fault}"));
                Vec::new()
            });
            for mut document in documents {
                is_empty = false;
                let value = document.value.take();
                let whole = Manifest { value, file: file.clone(), document: Rc::new(document), path: String::new() };
                manifests.add(catalog, whole, &mut problems);
            }
        }
        refuse(problems)?;
        if is_empty { Err("the files hold no objects".into()) } else { Ok(manifests) }
    }

    fn add(&mut self, catalog: Catalog, mut manifest: Manifest, problems: &mut Vec<String>) {
        if manifest.kind().is_empty() || manifest.group().is_empty() {
            return problems.push(format!("{}: an object must have an apiVersion and a kind", manifest.place("")));
        }
        if manifest.kind().ends_with("List")
            && let Some(Value::Array(items)) = manifest.value.get_mut("items").map(Value::take)
        {
            for (index, mut value) in items.into_iter().enumerate() {
                // The items of a RoleList need not repeat that they are Roles.
                if let Some(members) = value.as_object_mut().filter(|_| manifest.kind() != "List") {
                    members.entry("kind").or_insert(manifest.kind().strip_suffix("List").into());
                    members.entry("apiVersion").or_insert(manifest.value["apiVersion"].clone());
                }
                let path = child(&manifest.path, &format!("items[{index}]"));
                let item = Manifest { value, file: manifest.file.clone(), document: manifest.document.clone(), path };
                self.add(catalog, item, problems);
            }
        } else if let Some(served) = catalog.kind(manifest.group(), manifest.kind()) {
            problems.extend(manifest.explain(check::object(served.kind, &manifest.value)));
            self.ours.push((served, manifest));
        } else if (manifest.group(), manifest.kind()) == ("v1", "Namespace") {
            problems.extend(manifest.explain(check::namespace(&manifest.value)));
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
        let mut placed = BTreeMap::<Key, (Served, Manifest)>::new();
        for (served, manifest) in std::mem::take(&mut self.ours) {
            let namespace = manifest.metadata("namespace").unwrap_or(&cluster.namespace);
            if let Some(asked) = common.namespace.as_ref().filter(|asked| *asked != namespace) {
                let place = manifest.place("metadata.namespace");
                problems.push(format!("{place}: the object is in namespace {namespace}, but --namespace is {asked}"));
            }
            let key = served.key(namespace, manifest.metadata("name").unwrap_or_default());
            if let Some((_, earlier)) = placed.get(&key) {
                output::warn(&format!(
                    "{}: {} replaces the one at {}",
                    manifest.place(""),
                    title(&key, false),
                    earlier.place("")
                ));
            }
            placed.insert(key, (served, manifest));
        }
        refuse(problems).map(|()| placed)
    }

    /// Leaves out the kinds that the cluster has from ACK. Leaving out any other would hide a change.
    async fn check_unserved(&self, catalog: Catalog, cluster: &Cluster) -> Result<Vec<String>> {
        let kinds: BTreeMap<_, _> = self.unserved.iter().rev().map(|it| ((it.group(), it.kind()), it)).collect();
        let mut problems = Vec::new();
        for ((group, kind), manifest) in kinds {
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
