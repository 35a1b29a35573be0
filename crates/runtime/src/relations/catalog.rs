//! What the cluster's CRDs say: which kinds of other services refer to what, and when a schema has changed.

use std::collections::BTreeMap;

use tack_api::common::{DeclaredReference, DeclaredReferences};
use tack_api::names::annotation;
use tack_engine::Metadata;
use tracing::warn;

use crate::kubernetes::{Name, Resource, Update};

#[derive(Default)]
pub struct Catalog {
    /// Our own CRDs, and those of Tack's other controllers.
    crds: BTreeMap<Resource, Crd>,
}

#[derive(PartialEq)]
struct Crd {
    generation: i64,
    references: Vec<DeclaredReference>,
}

impl Catalog {
    /// Returns the resource, if its objects may now read differently.
    pub fn apply(&mut self, update: Update, own_group: &str) -> Option<Resource> {
        match update {
            Update::Listed(raw) | Update::Changed(raw) => {
                let resource = resource_of(&raw.metadata.name)?;
                let is_ours = resource.group == own_group;
                let references = if is_ours { Vec::new() } else { declared(&raw.metadata) };
                let crd = Crd { generation: raw.metadata.generation, references };
                let known = self.crds.remove(&resource);
                let has_changed = known.map_or(!crd.references.is_empty(), |known| known != crd);
                if is_ours || raw.metadata.annotations.contains_key(annotation::REFERENCES) {
                    self.crds.insert(resource.clone(), crd);
                }
                return has_changed.then_some(resource);
            }
            Update::Deleted(raw) => drop(self.crds.remove(&resource_of(&raw.metadata.name)?)),
            Update::ListEnded(names) => {
                self.crds.retain(|resource, _| names.contains(&Name::new("", &resource.to_string())))
            }
            Update::ListBegan | Update::Unavailable(_) => {}
        }
        None
    }

    pub fn has(&self, resource: &Resource) -> bool {
        self.crds.contains_key(resource)
    }

    pub fn references(&self, resource: &Resource) -> &[DeclaredReference] {
        self.crds.get(resource).map_or(&[], |crd| &crd.references)
    }

    /// The resources of other services that can refer to this kind.
    pub fn referring_to(&self, group: &str, kind: &str) -> Vec<Resource> {
        let refers =
            |crd: &Crd| crd.references.iter().any(|reference| reference.group == group && reference.kind == kind);
        self.crds.iter().filter(|(_, crd)| refers(crd)).map(|(resource, _)| resource.clone()).collect()
    }
}

fn resource_of(crd_name: &str) -> Option<Resource> {
    crd_name.split_once('.').map(|(plural, group)| Resource::custom(group, plural))
}

fn declared(crd: &Metadata) -> Vec<DeclaredReference> {
    match crd.annotations.get(annotation::REFERENCES).map(|text| serde_json::from_str(text)) {
        None => Vec::new(),
        Some(Ok(DeclaredReferences { version: 1, references })) => references,
        Some(_) => {
            warn!(
                crd = crd.name,
                "annotation {} is not understood, so deletions do not wait for this kind",
                annotation::REFERENCES
            );
            Vec::new()
        }
    }
}
