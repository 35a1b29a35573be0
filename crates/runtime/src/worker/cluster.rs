//! The cluster, as one reconcile sees it.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use futures::future::{BoxFuture, join};
use parking_lot::Mutex;
use serde_json::Value;
use tack_api::description::{Path, TargetKind};
use tack_engine::variables::SourceValue;
use tack_engine::{
    Absence, Cluster, ClusterError, DeletionContext, Event, Metadata, Object, ObjectKey, Peer, Placement, Reserved,
    Secret, Unanswered, Unplaced, WholeSecret, recorded_resource,
};
use tokio::time::timeout;

use super::cache::{StatusSummary, revision};
use super::{Shared, Worker};
use crate::digest;
use crate::kubernetes::{Name, RawObject, Resource};
use crate::relations::Key;

/// How long a reconcile waits for its kind's first list, before it reports that and gives up its slot.
const LIST_PATIENCE: Duration = Duration::from_secs(10);

pub struct ClusterView<'w> {
    worker: &'w Worker,
    shared: &'w Shared,
    name: &'w Name,
    /// The metadata that the reconcile began with, plus its own patches. Whatever else the object has by the end is an
    /// edit, even one that came back in the reply to a write.
    accounted_for: Mutex<Metadata>,
}

impl<'w> ClusterView<'w> {
    pub(super) fn new(worker: &'w Worker, name: &'w Name, metadata: &Metadata) -> Self {
        Self { worker, shared: &worker.shared, name, accounted_for: Mutex::new(metadata.clone()) }
    }

    pub fn revision(&self) -> u64 {
        revision(&self.accounted_for.lock())
    }

    fn key(&self) -> Key {
        Key { kind: self.worker.number, name: self.name.clone() }
    }
}

impl Drop for ClusterView<'_> {
    fn drop(&mut self) {
        self.worker.reserved.lock().retain(|_, holder| holder != self.name);
    }
}

impl Cluster for ClusterView<'_> {
    fn now(&self) -> SystemTime {
        self.shared.api.now()
    }

    fn get<'a>(&'a self, object: &'a Object) -> BoxFuture<'a, Result<Object, ClusterError>> {
        Box::pin(async {
            Ok(self.worker.absorb(self.name, self.shared.api.refresh(&self.worker.resource, &object.metadata).await?))
        })
    }

    fn patch<'a>(&'a self, object: &'a Object, patch: Value) -> BoxFuture<'a, Result<Object, ClusterError>> {
        Box::pin(async move {
            let reply = self.shared.api.patch(&self.worker.resource, &object.metadata, patch.clone()).await?;
            account_for(&mut self.accounted_for.lock(), &patch, reply.metadata.generation);
            Ok(self.worker.absorb(self.name, reply))
        })
    }

    fn write_status<'a>(
        &'a self,
        object: &'a Object,
        status: &'a Value,
    ) -> BoxFuture<'a, Result<Object, ClusterError>> {
        Box::pin(async {
            let reply = self.shared.api.write_status(&self.worker.resource, &object.metadata, status).await?;
            Ok(self.worker.absorb(self.name, reply))
        })
    }

    fn publish<'a>(&'a self, object: &'a Object, event: Event) -> BoxFuture<'a, ()> {
        Box::pin(self.shared.events.publish(&self.worker.kind.kind, &object.metadata, event))
    }

    fn secret<'a>(
        &'a self,
        namespace: &'a str,
        name: &'a str,
        key: &'a str,
    ) -> BoxFuture<'a, Result<Secret, Unanswered>> {
        self.shared.relations.follow_secret(self.key(), namespace, name);
        Box::pin(self.shared.api.secret(namespace, name, key))
    }

    fn whole_secret<'a>(&'a self, namespace: &'a str, name: &'a str) -> BoxFuture<'a, Result<WholeSecret, Unanswered>> {
        self.shared.relations.follow_secret(self.key(), namespace, name);
        Box::pin(self.shared.api.whole_secret(namespace, name))
    }

    fn patch_secret<'a>(
        &'a self,
        namespace: &'a str,
        name: &'a str,
        patch: Value,
    ) -> BoxFuture<'a, Result<(), Unanswered>> {
        Box::pin(async move {
            let (secrets, name) = (Resource::built_in("", "secrets"), Name::new(namespace, name));
            self.shared.api.merge(&secrets, &name, patch).await.map(drop).map_err(|error| match error.code {
                // A refusal of the content, by the API server or a webhook, may quote it.
                Some(code @ (400 | 422)) => {
                    Unanswered(format!("the API server answered {code}; is it immutable, or the key invalid?"))
                }
                _ => Unanswered(error.message),
            })
        })
    }

    /// A peer holds every value that the description's references take from its kind.
    fn target<'a>(
        &'a self,
        kind: &'a TargetKind,
        namespace: &'a str,
        name: &'a str,
        _: &'a Path,
    ) -> BoxFuture<'a, Result<Arc<Peer>, Absence>> {
        Box::pin(self.shared.relations.target(self.key(), kind, namespace, name))
    }

    fn source<'a>(&'a self, source: &'a ObjectKey, path: &'a str) -> BoxFuture<'a, Result<SourceValue, Absence>> {
        Box::pin(self.shared.relations.source_value(self.key(), source, path))
    }

    fn cycle(&self, target: &ObjectKey) -> Vec<ObjectKey> {
        self.shared.relations.cycle(&self.key(), target)
    }

    fn dependants<'a>(&'a self, object: &'a Object) -> BoxFuture<'a, Result<Vec<ObjectKey>, Unanswered>> {
        Box::pin(self.shared.relations.dependants(self.key(), self.worker.kind, object))
    }

    fn deleting(&self) -> Vec<Object> {
        let names = self.worker.names(|_, entry| entry.status == StatusSummary::Deleting);
        names.iter().filter_map(|name| self.worker.unpack(name)).map(RawObject::decode).collect()
    }

    fn find<'a>(&'a self, namespace: &'a str, name: &'a str) -> BoxFuture<'a, Result<Option<Object>, Unanswered>> {
        Box::pin(async {
            self.shared.api.find(&self.worker.resource, namespace, name).await.map_err(|it| Unanswered(it.message))
        })
    }

    fn holders<'a>(&'a self, resource: &'a str, everywhere: bool) -> BoxFuture<'a, Result<Vec<Object>, Unanswered>> {
        Box::pin(async move {
            let (worker, shard) = (self.worker, &self.shared.config.shard);
            let holds = |other: &Object| {
                Name::of(&other.metadata) != *self.name
                    && recorded_resource(&worker.kind.kind, other).as_deref() == Some(resource)
            };
            if everywhere && !(shard.namespaces.is_empty() && shard.labels.is_none()) {
                match self.shared.api.search(&worker.resource, holds).await {
                    // A controller that is confined to its namespaces has only its own objects to go by.
                    Err(error) if error.is_forbidden() => {}
                    found => {
                        return found
                            .map_err(|error| Unanswered(format!("{} cannot be listed: {error}", worker.resource)));
                    }
                }
            }
            if timeout(LIST_PATIENCE, worker.unlisted.until(HashSet::is_empty)).await.is_err() {
                return Err(Unanswered(format!("{} have not all been listed yet", worker.resource)));
            }
            let wanted = digest(Some(resource));
            let names = worker.names(|name, entry| entry.resource == wanted && name != self.name);
            Ok(names
                .iter()
                .filter_map(|name| worker.unpack(name))
                .map(RawObject::decode_without_spec)
                .filter(holds)
                .collect())
        })
    }

    fn reserve(&self, resource: &str) -> Result<(), Reserved> {
        let mut reserved = self.worker.reserved.lock();
        let holder = reserved.entry(resource.into()).or_insert_with(|| self.name.clone());
        if holder == self.name { Ok(()) } else { Err(Reserved { holder: holder.to_string() }) }
    }

    fn deletion_context<'a>(&'a self, namespace: &'a str) -> BoxFuture<'a, Result<DeletionContext, Unanswered>> {
        Box::pin(async move {
            let (api, namespaces) = (&self.shared.api, Resource::built_in("", "namespaces"));
            let (found, crd) =
                join(api.find(&namespaces, "", namespace), api.is_crd_going(&self.worker.resource)).await;
            let namespace_policy = match found {
                Ok(found) => {
                    let annotations = found.unwrap_or_default().metadata.annotations;
                    self.shared.placer.directory.read(|mapping| mapping.deletion_policy_in(namespace, &annotations))
                }
                Err(error) if error.is_forbidden() => self.namespace_deletion_policy(namespace)?,
                Err(error) => return Err(Unanswered(format!("namespace {namespace} cannot be read: {error}"))),
            };
            let crd_is_going =
                crd.map_err(|error| Unanswered(format!("CRD {} cannot be read: {error}", self.worker.resource)))?;
            Ok(DeletionContext { namespace_policy, crd_is_going })
        })
    }

    fn namespace_deletion_policy(&self, namespace: &str) -> Result<Option<String>, Unanswered> {
        self.shared.placer.directory.read(|mapping| mapping.deletion_policy(namespace))
    }

    fn place<'a>(
        &'a self,
        object: &'a Object,
        status_account: Option<&'a str>,
    ) -> BoxFuture<'a, Result<Placement, Unplaced>> {
        Box::pin(self.shared.placer.place(&self.worker.kind.kind, &object.metadata, status_account))
    }
}

/// Applies to `metadata` what a merge patch did, given the generation that it ended in.
fn account_for(metadata: &mut Metadata, patch: &Value, generation: i64) {
    for (member, texts) in [("labels", &mut metadata.labels), ("annotations", &mut metadata.annotations)] {
        for (key, value) in patch["metadata"][member].as_object().into_iter().flatten() {
            match value.as_str() {
                Some(text) => texts.insert(key.clone(), text.into()),
                None => texts.remove(key),
            };
        }
    }
    if patch.get("spec").is_some() && generation > metadata.generation {
        metadata.generation += 1;
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_reconciles_own_patches_are_accounted_for() {
        let metadata = |generation, annotation: &str| Metadata {
            generation,
            annotations: [(annotation.into(), "x".into())].into(),
            ..Metadata::default()
        };
        let after = |patch, generation| {
            let mut known = metadata(1, "old");
            account_for(&mut known, &patch, generation);
            known
        };
        assert_eq!(after(json!({"metadata": {"annotations": {"old": null, "new": "x"}}}), 2), metadata(1, "new"));
        assert_eq!(after(json!({"spec": {"path": "/"}}), 2), metadata(2, "old"));
        assert_eq!(after(json!({"spec": {"path": "/"}}), 3), metadata(2, "old"));
    }
}
