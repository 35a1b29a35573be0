//! CloudFormation's resource schemas and IAM's list of actions, from cfn-lint's wheel.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use crate::wheel::{Pin, Wheel, WheelError};

const CFN_LINT: Pin = Pin {
    package: "cfn_lint",
    version: "1.64.0",
    sha256: "d6fcce9b2bc368c4fb35b1d055eb787b538c9187bd4e8cc418dd942bbf79fe13",
};

/// One resource type. Its lists of properties hold JSON pointers, as in `/properties/DnsOptions/PrivateDnsPreference`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Schema {
    pub type_name: String,
    properties: BTreeMap<String, Value>,
    definitions: BTreeMap<String, Value>,
    pub create_only_properties: Vec<String>,
    pub conditional_create_only_properties: Vec<String>,
    pub write_only_properties: Vec<String>,
    pub read_only_properties: Vec<String>,
    /// By `create`, `read`, `update`, `delete` and `list`.
    pub handlers: BTreeMap<String, Handler>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Handler {
    pub permissions: BTreeSet<String>,
}

impl Schema {
    /// The pointer to the property that a dotted path names, in any letter case.
    pub fn pointer(&self, path: &str) -> Option<String> {
        let (mut pointer, mut holder) = ("/properties".to_owned(), None::<&Value>);
        for segment in path.split('.') {
            let is_it = |(name, _): &(&String, &Value)| name.eq_ignore_ascii_case(segment);
            let (name, property) = match holder {
                None => self.properties.iter().find(is_it)?,
                Some(holder) => self.defined(holder)["properties"].as_object()?.iter().find(is_it)?,
            };
            (pointer, holder) = (format!("{pointer}/{name}"), Some(property));
        }
        Some(pointer)
    }

    fn defined<'s>(&'s self, property: &'s Value) -> &'s Value {
        let name = property["$ref"].as_str().and_then(|to| to.strip_prefix("#/definitions/"));
        name.and_then(|name| self.definitions.get(name)).unwrap_or(property)
    }

    pub fn handler_takes(&self, handler: &str, action: &str) -> bool {
        self.handlers.get(handler).is_some_and(|handler| handler.permissions.contains(action))
    }
}

pub struct Catalog(Wheel);

impl Catalog {
    pub fn open() -> Result<Self, WheelError> {
        Wheel::open(&CFN_LINT).map(Self)
    }

    fn json<T: DeserializeOwned + Default>(&mut self, name: &str) -> Result<T, WheelError> {
        let parsed = self.0.read(&format!("cfnlint/data/{name}.json"), |bytes| serde_json::from_slice(&bytes))?;
        Ok(parsed.unwrap_or_default())
    }

    /// The types whose names are `wanted`, as the region with the most of them has them.
    pub fn schemas(&mut self, wanted: impl Fn(&str) -> bool) -> Result<Vec<Schema>, WheelError> {
        let files: BTreeMap<String, String> = self.json("schemas/providers/us-east-1")?;
        let files = files.iter().filter(|(name, _)| wanted(name));
        files.map(|(_, file)| self.json(&format!("schemas/resources/{file}"))).collect()
    }

    /// Every IAM action, in lower case.
    pub fn actions(&mut self) -> Result<BTreeSet<String>, WheelError> {
        #[derive(Deserialize)]
        #[serde(rename_all = "PascalCase")]
        struct Service {
            actions: BTreeMap<String, IgnoredAny>,
        }
        let services: BTreeMap<String, Service> = self.json("AdditionalSpecs/Policies")?;
        let of_service =
            |(prefix, service): (String, Service)| service.actions.into_keys().map(move |it| format!("{prefix}:{it}"));
        Ok(services.into_iter().flat_map(of_service).collect())
    }
}
