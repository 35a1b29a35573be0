//! Lets kube's client and watcher fetch a [`RawObject`] of any kind.

use std::borrow::Cow;

use kube::Api;
use kube::api::ObjectMeta;
use kube::core::DynamicResourceScope;
use serde::Deserialize;

use super::{RawObject, Resource};

/// With `METADATA_ONLY`, the API server is asked to leave out the spec and the status.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "RawObject")]
pub struct Received<const METADATA_ONLY: bool = false> {
    pub raw: RawObject,
    /// Holds only the version, which the watcher resumes from.
    position: ObjectMeta,
}

impl<const METADATA_ONLY: bool> Received<METADATA_ONLY> {
    /// An empty namespace stands for the cluster.
    pub fn api(client: kube::Client, resource: &Resource, namespace: &str) -> Api<Self> {
        Api::all_with(client, resource).constrain(namespace)
    }
}

impl<const METADATA_ONLY: bool> From<RawObject> for Received<METADATA_ONLY> {
    fn from(raw: RawObject) -> Self {
        let resource_version = Some(raw.metadata.resource_version.clone());
        Self { raw, position: ObjectMeta { resource_version, ..ObjectMeta::default() } }
    }
}

impl<const METADATA_ONLY: bool> kube::Resource for Received<METADATA_ONLY> {
    type DynamicType = Resource;
    type Scope = DynamicResourceScope;

    /// No request needs it.
    fn kind(_: &Resource) -> Cow<'_, str> {
        Cow::default()
    }

    fn group(resource: &Resource) -> Cow<'_, str> {
        resource.group.as_str().into()
    }

    fn version(resource: &Resource) -> Cow<'_, str> {
        resource.version.into()
    }

    fn plural(resource: &Resource) -> Cow<'_, str> {
        resource.plural.as_str().into()
    }

    fn metadata_api() -> bool {
        METADATA_ONLY
    }

    fn meta(&self) -> &ObjectMeta {
        &self.position
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.position
    }
}
