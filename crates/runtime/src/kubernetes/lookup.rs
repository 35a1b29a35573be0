//! Reads that go past the caches, for decisions that cannot be taken back.

use k8s_openapi::api::core::v1::Secret;
use kube::Api;
use kube::api::ListParams;
use tack_api::names::VERSION;
use tack_engine::{Absence, ClusterError, Metadata, Object, ObjectKey, Unanswered, WholeSecret};

use super::names::{is_dns_label, is_object_name};
use super::{ApiError, ApiServer, RawObject, Resource};

const PAGE_SIZE: u32 = 200;

impl ApiServer {
    /// An empty namespace stands for the cluster.
    pub(crate) async fn fetch(&self, resource: &Resource, namespace: &str, name: &str) -> Result<RawObject, ApiError> {
        Ok(self.read(|| async { self.objects(resource, namespace).get(name).await }).await?.raw)
    }

    /// The object that `metadata` describes, and not a later one of the same name.
    pub(crate) async fn refresh(&self, resource: &Resource, metadata: &Metadata) -> Result<RawObject, ClusterError> {
        match self.fetch(resource, &metadata.namespace, &metadata.name).await {
            Ok(found) if found.metadata.uid == metadata.uid => Ok(found),
            Err(error) if !error.is_gone(&metadata.name) => Err(error.into()),
            _ => Err(ClusterError::Gone),
        }
    }

    /// The object of this name, if there is one.
    pub(crate) async fn find(
        &self,
        resource: &Resource,
        namespace: &str,
        name: &str,
    ) -> Result<Option<Object>, ApiError> {
        if !(namespace.is_empty() || is_dns_label(namespace)) || !is_object_name(name) {
            return Ok(None);
        }
        match self.fetch(resource, namespace, name).await {
            Err(error) if error.is_gone(name) => Ok(None),
            found => Ok(Some(found?.within_limits().decode())),
        }
    }

    /// The collection of a custom kind.
    pub(crate) async fn discover(&self, group: &str, kind: &str) -> Result<Resource, Absence> {
        let version = format!("{group}/{VERSION}");
        let served = self.read(|| self.0.client.list_api_group_resources(&version)).await.map_err(absence)?;
        let found = served.resources.iter().find(|it| it.kind == kind && it.namespaced && !it.name.contains('/'));
        found.map(|found| Resource::custom(group, &found.name)).ok_or(Absence::NoCrd)
    }

    /// The source of a variable, if it exists.
    pub(crate) async fn find_source(&self, resource: &Resource, source: &ObjectKey) -> Result<Option<Object>, Absence> {
        self.find(resource, &source.namespace, &source.name).await.map_err(absence)
    }

    /// The objects of every namespace that are `wanted`, without their specs.
    pub(crate) async fn search(
        &self,
        resource: &Resource,
        wanted: impl Fn(&Object) -> bool,
    ) -> Result<Vec<Object>, ApiError> {
        let (objects, mut params, mut found) =
            (self.objects(resource, ""), ListParams::default().limit(PAGE_SIZE), Vec::new());
        loop {
            let page = self.read(|| objects.list(&params)).await?;
            found.extend(page.items.into_iter().map(|item| item.raw.decode_without_spec()).filter(&wanted));
            params.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
            if params.continue_token.is_none() {
                return Ok(found);
            }
        }
    }

    /// One key of an opaque or a TLS Secret. The error never holds any of its data.
    pub(crate) async fn secret(
        &self,
        namespace: &str,
        name: &str,
        key: &str,
    ) -> Result<tack_engine::Secret, Unanswered> {
        let missing = |cause: &str| Unanswered(format!("kubernetes secret not found: {namespace}/{name}: {cause}"));
        if !is_dns_label(namespace) || !is_object_name(name) {
            return Err(missing("no Secret can have this name"));
        }
        let secrets = Api::<Secret>::namespaced(self.0.client.clone(), namespace);
        let secret = self.read(|| secrets.get(name)).await.map_err(|error| missing(&error.message))?;
        let is_tls = secret.type_.as_deref() == Some("kubernetes.io/tls");
        if !is_tls && secret.type_.is_some_and(|found| found != "Opaque") {
            return Err(Unanswered(format!("only opaque secrets can be used: {namespace}/{name}")));
        }
        let bytes =
            secret.data.unwrap_or_default().remove(key).ok_or_else(|| missing(&format!("it has no key {key:?}")))?;
        let value = String::from_utf8(bytes.0)
            .map_err(|_| Unanswered(format!("key {key:?} of Secret {namespace}/{name} is not UTF-8 text")))?;
        Ok(tack_engine::Secret { uid: secret.metadata.uid.unwrap_or_default(), value, is_tls })
    }

    /// A Secret of any type.
    pub(crate) async fn whole_secret(&self, namespace: &str, name: &str) -> Result<WholeSecret, Unanswered> {
        let missing = |cause: &str| Unanswered(format!("kubernetes secret not found: {namespace}/{name}: {cause}"));
        if !is_dns_label(namespace) || !is_object_name(name) {
            return Err(missing("no Secret can have this name"));
        }
        let found = self.fetch(&Resource::built_in("", "secrets"), namespace, name).await;
        let Object { metadata, spec: data, .. } = found.map_err(|error| missing(&error.message))?.decode();
        let data = data.as_object().into_iter().flatten();
        Ok(WholeSecret {
            resource_version: metadata.resource_version,
            annotations: metadata.annotations,
            data: data.map(|(key, value)| (key.clone(), value.as_str().unwrap_or_default().to_owned())).collect(),
        })
    }

    /// The UID of `kube-system`, which lasts as long as the cluster.
    pub(crate) async fn cluster_id(&self) -> Result<String, ApiError> {
        let namespace = self.fetch(&Resource::built_in("", "namespaces"), "", "kube-system").await?;
        Some(namespace.metadata.uid)
            .filter(|uid| !uid.is_empty())
            .ok_or_else(|| ApiError::local("kube-system has no UID"))
    }

    /// Whether the CRD of `resource` is being deleted, or has been.
    pub(crate) async fn is_crd_going(&self, resource: &Resource) -> Result<bool, ApiError> {
        let name = resource.to_string();
        match self.fetch(&Resource::crds(), "", &name).await {
            Ok(crd) => Ok(crd.metadata.deletion_timestamp.is_some()),
            Err(error) if error.is_gone(&name) => Ok(true),
            // ACK's role cannot read CRDs. A kind loses `create` in discovery once its CRD is going.
            Err(error) if error.is_forbidden() => Ok(!self.serves(resource, "create").await?),
            Err(error) => Err(error),
        }
    }

    /// Whether discovery, which anybody can read, offers `verb` for a custom resource.
    pub(super) async fn serves(&self, resource: &Resource, verb: &str) -> Result<bool, ApiError> {
        let version = resource.api_version();
        let served = self.read(|| self.0.client.list_api_group_resources(&version)).await?;
        let mut own = served.resources.iter().filter(|served| served.name == resource.plural);
        Ok(own.any(|served| served.verbs.iter().any(|offered| offered == verb)))
    }
}

fn absence(error: ApiError) -> Absence {
    if error.is_not_found() { Absence::NoCrd } else { Absence::Unreadable(error.message) }
}
