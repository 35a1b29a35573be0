//! Tells a source's controller which kinds take variables from its own.
//!
//! Any kind can use any other, and watching them all before a delete would cost everyone. So the first use of one kind
//! by another leaves a *marker*: an empty Lease in the using controller's namespace. Markers are watched from the first
//! delete on, and only the kinds that they name are mirrored.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use kube::api::ObjectMeta;
use tack_api::names::GROUP;
use tack_engine::{Absence, Metadata, ObjectKey};

use super::{Health, Relations};
use crate::kubernetes::{Resource, Update, Watch};

/// A label.
const SOURCE_GROUP: &str = "services.k8s.aws/source-group";
/// An annotation.
const SOURCE_KIND: &str = "services.k8s.aws/source-kind";
/// An annotation: the name of the using kind's CRD.
const USED_BY: &str = "services.k8s.aws/used-by";

#[derive(Default)]
pub(super) struct Markers {
    /// Those that this term has left, by the using kind's number and the source's collection.
    left: HashSet<(usize, Resource)>,
    /// Of the watch, once there is one.
    health: Option<Health>,
    /// Each of our kinds that is a source, with a collection that uses it.
    seen: BTreeSet<(String, Resource)>,
}

pub(super) fn leases() -> Resource {
    Resource::built_in("coordination.k8s.io", "leases")
}

impl Relations {
    /// Makes sure of the marker before a value is used. If none is allowed, it returns what follows from that.
    pub(super) async fn leave_marker(
        &self,
        user: usize,
        source: &ObjectKey,
        resource: &Resource,
    ) -> Result<Option<String>, Absence> {
        let pair = (user, resource.clone());
        let is_done = self.config.observe_only || self.markers.lock().left.contains(&pair);
        let Some(user) = self.service.kinds.get(user).filter(|_| !is_done) else { return Ok(None) };
        let (user, namespace) = (Resource::custom(&self.service.group, &user.plural), &self.config.system_namespace);
        let short = |resource: &Resource| resource.to_string().replace(&format!(".{GROUP}"), "");
        let name = format!("variables.{}.from.{}", short(&user), short(resource));
        let marker = ObjectMeta {
            name: Some(name.clone()),
            labels: Some([(SOURCE_GROUP.into(), source.group.clone())].into()),
            annotations: Some([(SOURCE_KIND.into(), source.kind.clone()), (USED_BY.into(), user.to_string())].into()),
            ..ObjectMeta::default()
        };
        match self.api.create_lease(namespace, marker).await {
            Err(error) if error.is_forbidden() || error.is_not_found() => Ok(Some(format!(
                "the deletion of {source} may not wait for this object, because the controller cannot create Lease \
                 {namespace}/{name}"
            ))),
            Err(error) if error.code != Some(409) => {
                Err(Absence::Unreadable(format!("Lease {namespace}/{name} cannot be created first: {error}")))
            }
            _ => {
                self.markers.lock().left.insert(pair);
                Ok(None)
            }
        }
    }

    /// The health of the markers' watch, which runs from now on.
    pub(super) fn watch_markers(self: &Arc<Self>) -> Health {
        let start = || {
            let (this, health) = (self.clone(), Health::default());
            let selector = format!("{SOURCE_GROUP}={}", self.service.group);
            let (watch, noted) = (Watch::new(&self.api, leases(), None).labelled(Some(selector)), health.clone());
            let follow = watch.metadata_only().run(move |update| {
                if let Update::Listed(raw) | Update::Changed(raw) = &update {
                    this.markers.lock().seen.extend(read(&raw.metadata));
                }
                this.note_health(&noted, None, &update);
            });
            self.tasks.supervise("watches the markers of variables", follow);
            health
        };
        self.markers.lock().health.get_or_insert_with(start).clone()
    }

    /// The collections that have taken variables from `kind`. Whoever may make a Lease can write a marker, so only
    /// Tack's own CRDs count.
    pub(super) fn marked_users(&self, kind: &str) -> Vec<Resource> {
        let (markers, catalog) = (self.markers.lock(), self.catalog.lock());
        let users = markers.seen.iter().filter(|(source, user)| source == kind && catalog.has(user));
        users.map(|(_, user)| user.clone()).collect()
    }
}

fn read(marker: &Metadata) -> Option<(String, Resource)> {
    let (plural, group) = marker.annotations.get(USED_BY)?.split_once('.')?;
    Some((marker.annotations.get(SOURCE_KIND)?.clone(), Resource::custom(group, plural)))
}
