//! Names of objects and of the resources that hold them.

use std::fmt;
use std::sync::Arc;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use tack_api::names::VERSION;
use tack_engine::Metadata;

use super::Received;

/// Names come from users, and must stay one segment of a URL.
const UNSAFE_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.');

/// An object's namespace and name, in one shared allocation.
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Name(Arc<str>);

impl Name {
    pub fn new(namespace: &str, name: &str) -> Self {
        Self(format!("{namespace}/{name}").into())
    }

    pub fn of(metadata: &Metadata) -> Self {
        Self::new(&metadata.namespace, &metadata.name)
    }

    pub fn namespace(&self) -> &str {
        self.0.split_once('/').map_or("", |(namespace, _)| namespace)
    }

    pub fn name(&self) -> &str {
        self.0.split_once('/').map_or("", |(_, name)| name)
    }

    /// Whether a listing of `scope`, a namespace or the cluster, would hold it.
    pub fn is_in(&self, scope: Option<&str>) -> bool {
        scope.is_none_or(|namespace| namespace == self.namespace())
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// A collection in the API. It displays as a CRD is named.
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Resource {
    pub group: String,
    pub version: &'static str,
    pub plural: String,
}

impl Resource {
    /// One of Kubernetes' own. The core group is empty.
    pub fn built_in(group: &str, plural: &str) -> Self {
        Self { group: group.into(), version: "v1", plural: plural.into() }
    }

    pub fn custom(group: &str, plural: &str) -> Self {
        Self { group: group.into(), version: VERSION, plural: plural.into() }
    }

    pub fn crds() -> Self {
        Self::built_in("apiextensions.k8s.io", "customresourcedefinitions")
    }

    pub fn is_custom(&self) -> bool {
        self.version == VERSION
    }

    pub fn api_version(&self) -> String {
        if self.group.is_empty() { self.version.into() } else { format!("{}/{}", self.group, self.version) }
    }

    /// An object's path. An empty namespace stands for the cluster.
    pub fn path(&self, namespace: &str, name: &str) -> String {
        let collection = <Received as kube::Resource>::url_path(self, Some(namespace).filter(|it| !it.is_empty()));
        format!("{collection}/{}", utf8_percent_encode(name, UNSAFE_IN_PATH))
    }
}

impl fmt::Display for Resource {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}{}", self.plural, if self.group.is_empty() { "" } else { "." }, self.group)
    }
}

pub fn is_dns_label(text: &str) -> bool {
    (1..=63).contains(&text.len()) && is_object_name(text) && !text.contains('.')
}

/// Whether an object could have this name. Others are never put in a request, where `..` would mean something.
pub fn is_object_name(text: &str) -> bool {
    let is_part = |part: &str| {
        let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
        !part.is_empty() && part.chars().all(is_allowed) && part.trim_matches('-') == part
    };
    text.len() <= 253 && text.split('.').all(is_part)
}
