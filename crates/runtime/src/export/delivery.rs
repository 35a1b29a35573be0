//! One export's work: read the source, pick the value, write the target.

use serde::Deserialize;
use serde_json::{Value, json};
use tack_engine::{Object, Readiness};
use tracing::info;

use super::Exports;
use super::filter::{self, NoValue};
use crate::kubernetes::names::{is_dns_label, is_object_name};
use crate::kubernetes::{Name, Resource};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Spec {
    pub from: Origin,
    to: Target,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Origin {
    pub resource: Source,
    path: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Source {
    pub group: String,
    pub kind: String,
    name: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Target {
    kind: String,
    name: String,
    namespace: String,
    key: String,
}

/// Why a value was not exported.
pub enum Problem {
    /// The export needs an edit.
    Terminal(String),
    /// Trying again is no use until the export or its source changes.
    Lasting(String),
    SourceNotSynced(String),
    Passing(String),
}

impl Spec {
    pub fn of(export: &Object) -> Option<Self> {
        Self::deserialize(&export.spec).ok()
    }

    pub fn source(&self, export: &Name) -> Name {
        Name::new(export.namespace(), &self.from.resource.name)
    }
}

impl Exports {
    pub(super) async fn deliver(
        &self,
        export: &Object,
        spec: &Spec,
        cached_source: Option<Object>,
    ) -> Result<(), Problem> {
        let (own_namespace, Target { name, namespace, key, kind }) = (&export.metadata.namespace, &spec.to);
        let namespace = if namespace.is_empty() { own_namespace } else { namespace };
        if namespace != own_namespace && !self.config.settings.cross_namespace {
            return Err(Problem::Lasting(format!(
                "cross-namespace resource reference is not allowed. Set --enable-cross-namespace=true to allow it. \
                 sourceNamespace:{own_namespace}, targetNamespace:{namespace}, name:{name}"
            )));
        }
        if !is_dns_label(namespace) || !is_object_name(name) {
            return Err(Problem::Terminal(format!(
                "spec.to: no {kind} can be named {name:?} in namespace {namespace:?}"
            )));
        }
        let source = self.read_source(own_namespace, &spec.from.resource, cached_source).await?;
        let value = filter::evaluate(&spec.from.path, &source).await.map_err(|no_value| match no_value {
            NoValue::Unparsable => Problem::Terminal("unable to parse path".into()),
            NoValue::Failed(cause) => Problem::Terminal(format!("unable to execute query: {cause}")),
            NoValue::Missing => Problem::Lasting("path does not exist in this object".into()),
            NoValue::NotRun(cause) => Problem::Passing(format!("unable to start the query: {cause}")),
        })?;
        let key = if key.trim().is_empty() { format!("{own_namespace}.{}", export.metadata.name) } else { key.clone() };
        self.write_target(kind, &Name::new(namespace, name), &key, value).await
    }

    /// The source as the filter sees it.
    async fn read_source(
        &self,
        namespace: &str,
        Source { kind, name, .. }: &Source,
        cached: Option<Object>,
    ) -> Result<Value, Problem> {
        let described = self.service.kinds.iter().find(|known| known.kind == *kind);
        let described = described.ok_or_else(|| {
            Problem::Terminal(format!("spec.from.resource.kind: {} has no kind {kind:?}", self.service.group))
        })?;
        let resource = Resource::custom(&self.service.group, &described.plural);
        let missing = || Problem::Lasting(format!("waiting for {kind} {name}, which does not exist"));
        let source = match cached {
            Some(source) => source,
            None if !is_object_name(name) => return Err(missing()),
            None => match self.api.fetch(&resource, namespace, name).await {
                Ok(raw) => raw.within_limits().decode(),
                Err(error) if error.is_gone(name) => return Err(missing()),
                Err(error) => return Err(Problem::Passing(format!("unable to get {kind} {name}: {error}"))),
            },
        };
        if Readiness::of(&source) != Readiness::Ready {
            return Err(Problem::SourceNotSynced(format!("waiting for {kind} {name}, which is not synced")));
        }
        Ok(filter::input(&self.service.group, kind, &source))
    }

    async fn write_target(&self, kind: &str, target: &Name, key: &str, value: String) -> Result<(), Problem> {
        let (plural, stored) = match kind {
            "configmap" => ("configmaps", value),
            "secret" => ("secrets", aws_smithy_types::base64::encode(value)),
            _ => return Err(Problem::Terminal(format!("spec.to.kind: {kind:?} is neither configmap nor secret"))),
        };
        let resource = Resource::built_in("", plural);
        let existing = self.api.fetch(&resource, target.namespace(), target.name()).await;
        let data = existing
            .map_err(|error| Problem::Passing(format!("unable to get existing {kind}: {error}")))?
            .decode()
            .spec;
        if data[key] != *stored {
            let written = self.api.merge(&resource, target, json!({"data": {key: stored}})).await;
            written.map_err(|error| Problem::Passing(format!("unable to update {kind}: {error}")))?;
            info!(kind, namespace = target.namespace(), name = target.name(), key, "exported a field");
        }
        Ok(())
    }
}
