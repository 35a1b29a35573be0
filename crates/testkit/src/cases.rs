//! Every service's description and examples, and each kind's case. `tests/lifecycle/README.md` has the format.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tack_api::description::{Edit, Kind, Service};
use tack_engine::{Object, ObjectKey, referenced_by};
use tack_engine::{items, text};
use tack_runtime::Controller;

use crate::cluster::{NAMESPACE, merge};
use crate::emulator::tack_source;

pub const DESCRIPTION: &str = "src/generated/description.json";

pub struct Catalog {
    pub controller: Controller,
    /// With their folders. The one under test is first.
    pub services: Vec<(Service, PathBuf)>,
    examples: BTreeMap<ObjectKey, Value>,
}

/// One kind's life.
#[derive(Clone)]
pub struct Case<'a> {
    pub kind: &'a Kind,
    pub key: ObjectKey,
    /// The objects that must be ready first.
    pub needs: BTreeMap<ObjectKey, Value>,
    pub phases: Vec<Phase>,
    pub example: Value,
    /// The case as its file has it.
    pub parts: Value,
    pub file: PathBuf,
}

#[derive(Clone)]
pub enum Phase {
    Create(Value),
    /// The edit's number, from 1, and a merge patch of the object.
    Edit(usize, Value),
    Delete,
}

impl std::fmt::Display for Phase {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Create(_) => write!(formatter, "create"),
            Self::Edit(number, _) => write!(formatter, "edit {number}"),
            Self::Delete => write!(formatter, "delete"),
        }
    }
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    files.sort();
    files
}

/// Nothing, if there is no such file.
fn documents(file: &Path) -> Vec<Value> {
    let Ok(yaml) = fs::read_to_string(file) else { return Vec::new() };
    serde_saphyr::from_multiple(&yaml).unwrap_or_else(|error| panic!("{}: {error}", file.display()))
}

fn keyed(manifest: Value) -> (ObjectKey, Value) {
    let group = text(&manifest["apiVersion"]).rsplit_once('/').map_or("", |(group, _)| group).into();
    let (kind, name) = (text(&manifest["kind"]).into(), text(&manifest["metadata"]["name"]).into());
    (ObjectKey { group, kind, namespace: NAMESPACE.into(), name }, manifest)
}

/// Another service's hooks are not linked, so a kind that has any gets only its create call.
fn do_without_hooks(kind: &mut Kind) {
    if kind.hook_names().next().is_some() {
        kind.routes.clear();
        kind.fields.iter_mut().for_each(|field| field.edit = Edit::Option);
    }
}

impl Catalog {
    /// Other services are looked for beside `folder`, and then among Tack's own.
    pub fn load(controller: Controller, folder: &Path) -> Self {
        let own = serde_json::from_str(controller.description).expect("a generated description can be read");
        let mut services: Vec<(Service, _)> = vec![(own, folder.to_owned())];
        for other in [folder.parent().unwrap_or(folder), &tack_source().join("services")].into_iter().flat_map(files_in)
        {
            // Outside Tack's workspace, what lies beside a service may be anything.
            let json = fs::read_to_string(other.join(DESCRIPTION)).unwrap_or_default();
            let Ok(mut service) = serde_json::from_str::<Service>(&json) else { continue };
            if services.iter().all(|(known, _)| known.group != service.group) {
                service.kinds.iter_mut().for_each(do_without_hooks);
                services.push((service, other));
            }
        }
        let files = services.iter().rev().flat_map(|(_, folder)| files_in(&folder.join("examples")));
        let files = files.filter(|file| file.extension().is_some_and(|extension| extension == "yaml"));
        let examples = files.flat_map(|file| documents(&file)).map(keyed).collect();
        Self { controller, services, examples }
    }

    pub fn own(&self) -> &Service {
        &self.services[0].0
    }

    /// The object's kind, and the position of its service.
    pub fn kind_of(&self, key: &ObjectKey) -> (usize, &Kind) {
        let services = self.services.iter().enumerate().filter(|(_, (service, _))| service.group == key.group);
        let mut kinds = services.flat_map(|(at, (service, _))| service.kinds.iter().map(move |kind| (at, kind)));
        kinds.find(|(_, kind)| kind.kind == key.kind).unwrap_or_else(|| panic!("no service describes {key}"))
    }

    pub fn case<'a>(&self, kind: &'a Kind) -> Case<'a> {
        let file = |part: &str| self.services[0].1.join(part).join(format!("{}.yaml", kind.kind.to_lowercase()));
        let example = documents(&file("examples")).into_iter().next();
        let (key, example) = keyed(example.unwrap_or_else(|| panic!("write an example in {:?}", file("examples"))));
        let case = documents(&file("lifecycle")).pop().unwrap_or_default();
        let own: BTreeMap<_, _> = items(&case["objects"]).iter().cloned().map(keyed).collect();

        let mut pending: Vec<_> = own.keys().cloned().chain(self.targets(&key, &example)).collect();
        for refused in items(&case["fixed"]) {
            pending.extend(self.targets(&key, &json!({"spec": refused})));
        }
        let (mut phases, mut edited) = (vec![Phase::Create(example.clone())], example.clone());
        for (at, edit) in items(&case["edits"]).iter().enumerate() {
            let part = |name: &str| edit.get(name).cloned().unwrap_or(json!({}));
            let patch = json!({"spec": part("spec"), "metadata": {"annotations": part("annotations")}});
            merge(&mut edited, &patch);
            pending.extend(self.targets(&key, &edited));
            phases.push(Phase::Edit(at + 1, patch));
        }
        phases.push(Phase::Delete);

        let mut needs = BTreeMap::new();
        while let Some(next) = pending.pop() {
            let manifest = own.get(&next).or(self.examples.get(&next));
            let manifest = manifest.unwrap_or_else(|| panic!("{key} needs {next}, which no example defines"));
            if next != key && needs.insert(next.clone(), manifest.clone()).is_none() {
                pending.extend(self.targets(&next, manifest));
            }
        }
        Case { kind, key, needs, phases, example, parts: case, file: file("lifecycle") }
    }

    fn targets(&self, key: &ObjectKey, manifest: &Value) -> Vec<ObjectKey> {
        if key.kind == "Secret" && key.group.is_empty() {
            return Vec::new();
        }
        let mut object = Object { spec: manifest["spec"].clone(), ..Object::default() };
        object.metadata.namespace = NAMESPACE.into();
        // A source is needed too, though no CRD declares it.
        let mut kind = self.kind_of(key).1.clone();
        kind.references.iter_mut().for_each(|reference| reference.source = false);
        referenced_by(&object, &kind.declared_references())
    }
}
