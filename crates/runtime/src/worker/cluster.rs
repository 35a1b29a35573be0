//! The cluster, as one pass sees it.

use std::sync::Arc;
use std::time::SystemTime;

use futures::future::BoxFuture;
use parking_lot::Mutex;
use serde_json::Value;
use tack_api::description::{Path, TargetKind};
use tack_engine::{Absence, Cluster, ClusterError, Event, Metadata, Object, ObjectKey, Peer, Placement, Unplaced};

use super::cache::{Standing, intent};
use super::{Shared, Worker};
use crate::kubernetes::{Name, Wire};
use crate::relations::Key;

pub struct View<'w> {
    worker: &'w Worker,
    shared: &'w Shared,
    name: &'w Name,
    /// The metadata that the pass began with, plus its own patches. Whatever else the object has by the end is an
    /// edit, even one that came back in the reply to a write.
    accounted_for: Mutex<Metadata>,
}

impl<'w> View<'w> {
    pub(super) fn new(worker: &'w Worker, name: &'w Name, metadata: &Metadata) -> Self {
        Self { worker, shared: &worker.shared, name, accounted_for: Mutex::new(metadata.clone()) }
    }

    pub fn intent(&self) -> u64 {
        intent(&self.accounted_for.lock())
    }

    fn key(&self) -> Key {
        Key { kind: self.worker.number, name: self.name.clone() }
    }
}

impl Cluster for View<'_> {
    fn now(&self) -> SystemTime {
        SystemTime::now()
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

    fn secret<'a>(&'a self, namespace: &'a str, name: &'a str, key: &'a str) -> BoxFuture<'a, Result<String, String>> {
        Box::pin(self.shared.api.secret(namespace, name, key))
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

    fn dependants<'a>(&'a self, object: &'a Object) -> BoxFuture<'a, Result<Vec<ObjectKey>, String>> {
        Box::pin(self.shared.relations.dependants(self.key(), self.worker.kind, object))
    }

    fn deleting(&self) -> Vec<Object> {
        let names = self.worker.names(|_, entry| entry.standing == Standing::Deleting);
        names.iter().filter_map(|name| self.worker.unpack(name)).map(Wire::decode).collect()
    }

    fn namespace_deletion_policy(&self, namespace: &str) -> Result<Option<String>, String> {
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
    fn only_the_passs_own_patches_are_accounted_for() {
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
