//! Reads that go past the caches, for decisions that cannot be taken back.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{APIResourceList, ListMeta};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use tack_engine::Object;

use super::names::{is_dns_label, is_object_name};
use super::{ApiError, ApiServer, Resource, Wire};

const PAGE_SIZE: usize = 200;

impl ApiServer {
    /// The object of this name, if there is one. An empty namespace stands for the cluster.
    pub async fn find(&self, resource: &Resource, namespace: &str, name: &str) -> Result<Option<Object>, ApiError> {
        if !(namespace.is_empty() || is_dns_label(namespace)) || !is_object_name(name) {
            return Ok(None);
        }
        match self.get::<Wire>(&resource.path(namespace, name)).await {
            Err(error) if error.is_not_found() => Ok(None),
            found => Ok(Some(found?.decode())),
        }
    }

    /// The objects of every namespace that are `wanted`, without their specs.
    pub async fn search(&self, resource: &Resource, wanted: impl Fn(&Object) -> bool) -> Result<Vec<Object>, ApiError> {
        #[derive(Deserialize)]
        struct Page {
            metadata: ListMeta,
            items: Vec<Wire>,
        }
        let (mut found, mut token) = (Vec::new(), String::new());
        loop {
            let escaped = utf8_percent_encode(&token, NON_ALPHANUMERIC);
            let page: Page =
                self.get(&format!("{}?limit={PAGE_SIZE}&continue={escaped}", resource.collection(""))).await?;
            found.extend(page.items.into_iter().map(Wire::decode_without_spec).filter(&wanted));
            token = page.metadata.continue_.unwrap_or_default();
            if token.is_empty() {
                return Ok(found);
            }
        }
    }

    /// Whether the CRD of `resource` is being deleted, or has been.
    pub async fn is_crd_going(&self, resource: &Resource) -> Result<bool, ApiError> {
        match self.get::<Wire>(&Resource::crds().path("", &resource.to_string())).await {
            Ok(crd) => Ok(crd.metadata.deletion_timestamp.is_some()),
            Err(error) if error.is_not_found() => Ok(true),
            Err(error) if error.is_forbidden() => Ok(!self.can_be_created(resource).await?),
            Err(error) => Err(error),
        }
    }

    /// ACK's role cannot read CRDs. Anybody can read discovery, where a kind loses `create` once its CRD is going.
    async fn can_be_created(&self, resource: &Resource) -> Result<bool, ApiError> {
        let served: APIResourceList = self.get(&format!("/apis/{}", resource.api_version())).await?;
        let mut own = served.resources.iter().filter(|served| served.name == resource.plural);
        Ok(own.any(|served| served.verbs.iter().any(|verb| verb == "create")))
    }
}
