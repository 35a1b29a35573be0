//! Writes to objects.

use json_patch::jsonptr::PointerBuf;
use json_patch::{AddOperation, PatchOperation, TestOperation};
use k8s_openapi::api::coordination::v1::Lease;
use kube::Api;
use kube::api::{ObjectMeta, Patch};
use serde_json::Value;
use tack_api::description::Path;
use tack_engine::{ClusterError, Metadata};

use super::{ApiError, ApiServer, Name, RawObject, Resource};

impl ApiServer {
    /// Applies a merge patch to whichever object has this name.
    pub(crate) async fn merge(&self, resource: &Resource, name: &Name, patch: Value) -> Result<RawObject, ApiError> {
        let request = || async {
            let objects = self.objects(resource, name.namespace());
            objects.patch(name.name(), &self.patch_params(), &Patch::Merge(patch)).await
        };
        Ok(self.write(request).await?.raw)
    }

    /// Applies a merge patch to the object, and never to a later one of the same name.
    pub(crate) async fn patch(
        &self,
        resource: &Resource,
        metadata: &Metadata,
        mut patch: Value,
    ) -> Result<RawObject, ClusterError> {
        Path::from("metadata.uid").set(&mut patch, metadata.uid.as_str().into());
        let written = self.merge(resource, &Name::of(metadata), patch).await;
        self.unless_gone(resource, metadata, written).await
    }

    /// Replaces the object's status, whatever its version.
    pub(crate) async fn write_status(
        &self,
        resource: &Resource,
        metadata: &Metadata,
        status: &Value,
    ) -> Result<RawObject, ClusterError> {
        let request = || async {
            let uid = TestOperation {
                path: PointerBuf::from_tokens(["metadata", "uid"]),
                value: metadata.uid.as_str().into(),
            };
            let status = AddOperation { path: PointerBuf::from_tokens(["status"]), value: status.clone() };
            let patch =
                Patch::<()>::Json(json_patch::Patch(vec![PatchOperation::Test(uid), PatchOperation::Add(status)]));
            self.objects(resource, &metadata.namespace).patch_status(&metadata.name, &self.patch_params(), &patch).await
        };
        let written = self.write(request).await.map(|received| received.raw);
        self.unless_gone(resource, metadata, written).await
    }

    /// Creates a Lease that nobody holds.
    pub(crate) async fn create_lease(&self, namespace: &str, metadata: ObjectMeta) -> Result<(), ApiError> {
        let (leases, params) = (Api::namespaced(self.0.client.clone(), namespace), self.post_params());
        let lease = Lease { metadata, spec: None };
        self.write(|| leases.create(&params, &lease)).await.map(drop)
    }

    /// A wrong UID gets the same 422 as a value that the schema refuses, and a CRD without a status the same 404 as
    /// an object that has gone.
    async fn unless_gone(
        &self,
        resource: &Resource,
        metadata: &Metadata,
        written: Result<RawObject, ApiError>,
    ) -> Result<RawObject, ClusterError> {
        if written.as_ref().is_err_and(|error| matches!(error.code, Some(404 | 422))) {
            self.refresh(resource, metadata).await?;
        }
        Ok(written?)
    }
}
