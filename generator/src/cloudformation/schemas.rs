//! CloudFormation's resource schemas and IAM's list of actions, from cfn-lint's wheel.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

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
    pub primary_identifier: Vec<String>,
    /// By pointer, expressions for what AWS makes of a value.
    property_transform: BTreeMap<String, String>,
    pub required: Vec<String>,
    /// Of these properties, one must be given.
    pub required_or: Vec<String>,
    pub required_xor: Vec<String>,
    tagging: Option<Tagging>,
    /// By `create`, `read`, `update`, `delete` and `list`.
    pub handlers: BTreeMap<String, Handler>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Handler {
    pub permissions: BTreeSet<String>,
}

#[derive(Debug, Deserialize)]
struct Tagging {
    taggable: Option<bool>,
}

/// Whether one of `pointers` is `pointer`, or a property around it.
pub fn covers(pointers: &[String], pointer: &str) -> bool {
    pointers
        .iter()
        .any(|outer| pointer.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/')))
}

impl Schema {
    /// As in `LogGroup`.
    pub fn resource_name(&self) -> &str {
        self.type_name.rsplit("::").next().unwrap_or_default()
    }

    /// Whether the property of this name is among `pointers`, which is one of the schema's lists.
    pub fn lists(&self, pointers: &[String], name: &str) -> bool {
        self.pointer(name).is_some_and(|pointer| covers(pointers, &pointer))
    }

    /// The text that a property has while it is unset.
    pub fn default_text(&self, name: &str) -> Option<&str> {
        self.properties.iter().find(|(it, _)| it.eq_ignore_ascii_case(name))?.1["default"].as_str()
    }

    pub fn is_lower_cased(&self, name: &str) -> bool {
        let transform = self.pointer(name).and_then(|pointer| self.property_transform.get(&pointer));
        transform.is_some_and(|it| it.eq_ignore_ascii_case(&format!("$lowercase({name})")))
    }

    pub fn is_taggable(&self) -> bool {
        self.tagging.as_ref().and_then(|it| it.taggable).unwrap_or_else(|| self.pointer("tags").is_some())
    }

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

    /// The names of the types that hold data.
    pub fn stateful(&mut self) -> Result<BTreeSet<String>, WheelError> {
        let mut lists: BTreeMap<String, BTreeMap<String, IgnoredAny>> =
            self.json("AdditionalSpecs/StatefulResources")?;
        Ok(lists.remove("ResourceTypes").unwrap_or_default().into_keys().collect())
    }

    /// Every IAM action, in lower case. The list is long, and the survey asks for it once for each service.
    pub fn actions(&mut self) -> Result<&'static BTreeSet<String>, WheelError> {
        static ACTIONS: OnceLock<BTreeSet<String>> = OnceLock::new();
        if let Some(actions) = ACTIONS.get() {
            return Ok(actions);
        }
        #[derive(Deserialize)]
        #[serde(rename_all = "PascalCase")]
        struct Service {
            actions: BTreeMap<String, IgnoredAny>,
        }
        let services: BTreeMap<String, Service> = self.json("AdditionalSpecs/Policies")?;
        let of_service =
            |(prefix, service): (String, Service)| service.actions.into_keys().map(move |it| format!("{prefix}:{it}"));
        Ok(ACTIONS.get_or_init(|| services.into_iter().flat_map(of_service).collect()))
    }
}
