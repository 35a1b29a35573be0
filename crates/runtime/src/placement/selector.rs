//! IAMRoleSelector: a role, and the objects that are managed under it.

use std::collections::BTreeSet;

use serde::Deserialize;
use tack_api::names::VERSION;
use tack_engine::{Metadata, Object};

use super::mapping::Texts;
use crate::aws::RoleArn;
use crate::config::values::BadValue;

#[derive(Debug, PartialEq)]
pub struct Selector {
    pub role: RoleArn,
    pub version: String,
    spec: Spec,
}

#[derive(Debug, Default, Deserialize, PartialEq)]
#[serde(default, rename_all = "camelCase")]
struct Spec {
    arn: String,
    namespace_selector: NamespaceTest,
    resource_type_selector: Vec<TypeTest>,
    resource_label_selector: LabelTest,
}

#[derive(Debug, Default, Deserialize, PartialEq)]
#[serde(default, rename_all = "camelCase")]
struct NamespaceTest {
    names: Vec<String>,
    label_selector: LabelTest,
}

#[derive(Debug, Default, Deserialize, Eq, Ord, PartialEq, PartialOrd)]
#[serde(default)]
struct TypeTest {
    group: String,
    version: String,
    kind: String,
}

#[derive(Debug, Default, Deserialize, PartialEq)]
#[serde(default, rename_all = "camelCase")]
struct LabelTest {
    match_labels: Texts,
}

impl Selector {
    pub fn parse(object: &Object) -> Result<Self, BadValue> {
        let spec = Spec::deserialize(&object.spec).map_err(|error| BadValue(error.to_string()))?;
        if has_blank_or_repeat(&spec.namespace_selector.names) {
            return Err(BadValue("a namespace name is empty or repeated".into()));
        }
        if has_blank_or_repeat(&spec.resource_type_selector) {
            return Err(BadValue("a resource type is empty or repeated".into()));
        }
        if [&spec.namespace_selector.label_selector, &spec.resource_label_selector]
            .iter()
            .any(|test| test.match_labels.contains_key(""))
        {
            return Err(BadValue("a label key is empty".into()));
        }
        Ok(Self { role: RoleArn::parse(&spec.arn)?, version: object.metadata.resource_version.clone(), spec })
    }

    pub fn matches(&self, group: &str, kind: &str, object: &Metadata, namespace_labels: &Texts) -> bool {
        let Spec {
            namespace_selector: namespaces, resource_type_selector: types, resource_label_selector: labels, ..
        } = &self.spec;
        let fits = |wanted: &str, actual| wanted.is_empty() || wanted == actual;
        let is_of_type =
            |test: &TypeTest| fits(&test.group, group) && fits(&test.version, VERSION) && fits(&test.kind, kind);
        (namespaces.names.is_empty() || namespaces.names.contains(&object.namespace))
            && namespaces.label_selector.passes(namespace_labels)
            && (types.is_empty() || types.iter().any(is_of_type))
            && labels.passes(&object.labels)
    }
}

impl LabelTest {
    fn passes(&self, labels: &Texts) -> bool {
        self.match_labels.iter().all(|(key, value)| labels.get(key) == Some(value))
    }
}

fn has_blank_or_repeat<T: Default + Ord>(items: &[T]) -> bool {
    items.contains(&T::default()) || items.iter().collect::<BTreeSet<_>>().len() < items.len()
}
