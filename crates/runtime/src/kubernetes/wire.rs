//! Objects as the API server sends them, and as they are kept.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use tack_engine::{Metadata, Object};

/// A second copy of the whole object, which nothing here reads.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// An object of any kind whose spec and status are still text. A page of these costs little more than its bytes, and
/// no content can make it fail to decode.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Wire {
    #[serde(skip_serializing)]
    pub kind: String,
    #[serde(deserialize_with = "lean_metadata")]
    pub metadata: Metadata,
    /// For a ConfigMap or Secret, its data.
    #[serde(alias = "data")]
    spec: Option<Box<RawValue>>,
    status: Option<Box<RawValue>>,
}

impl Wire {
    /// A part that is nested too deeply to decode becomes text that says so, which no schema accepts.
    pub fn decode(self) -> Object {
        let decode = |part: Option<Box<RawValue>>| match part.map(|raw| serde_json::from_str(raw.get())) {
            Some(Ok(value)) => value,
            Some(Err(error)) => Value::String(format!("cannot be decoded: {error}")),
            None => Value::Null,
        };
        Object { metadata: self.metadata, spec: decode(self.spec), status: decode(self.status) }
    }

    /// Much cheaper, where the spec is large.
    pub fn decode_without_spec(self) -> Object {
        Self { spec: None, ..self }.decode()
    }

    pub fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec(self).unwrap_or_default()
    }
}

fn lean_metadata<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Metadata, D::Error> {
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Lean {
        name: String,
        namespace: String,
        uid: String,
        resource_version: String,
        generation: i64,
        creation_timestamp: Option<String>,
        deletion_timestamp: Option<String>,
        labels: Option<Texts>,
        annotations: Option<Texts>,
        finalizers: Option<Vec<String>>,
    }
    let lean = Lean::deserialize(deserializer)?;
    Ok(Metadata {
        name: lean.name,
        namespace: lean.namespace,
        uid: lean.uid,
        resource_version: lean.resource_version,
        generation: lean.generation,
        creation_timestamp: lean.creation_timestamp,
        deletion_timestamp: lean.deletion_timestamp,
        labels: lean.labels.unwrap_or_default().0,
        annotations: lean.annotations.unwrap_or_default().0,
        finalizers: lean.finalizers.unwrap_or_default(),
    })
}

/// Labels or annotations, without kubectl's copy of the object.
#[derive(Default)]
struct Texts(BTreeMap<String, String>);

impl<'de> Deserialize<'de> for Texts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Texts {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a map of strings")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            if key == LAST_APPLIED {
                map.next_value::<IgnoredAny>()?;
            } else {
                self.0.insert(key, map.next_value::<Option<String>>()?.unwrap_or_default());
            }
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_kept_form_has_all_but_the_bookkeeping_of_others() {
        let sent = json!({
            "metadata": {"name": "a", "managedFields": [{}], "annotations": {LAST_APPLIED: "{}", "kept": "yes"}},
            "spec": {"rules": [1, 2]},
        });
        let wire: Wire = serde_json::from_str(&sent.to_string()).unwrap();
        let object = serde_json::from_slice::<Wire>(&wire.to_json()).unwrap().decode();
        assert_eq!(object.metadata.annotations, BTreeMap::from([("kept".into(), "yes".into())]));
        assert_eq!((object.spec, object.status), (sent["spec"].clone(), Value::Null));
    }

    #[test]
    fn an_absurd_object_does_not_fail_its_list() {
        let list = format!(r#"[{{"spec": {}{}}}, {{"spec": {{}}}}]"#, "[".repeat(9000), "]".repeat(9000));
        let specs: Vec<_> =
            serde_json::from_str::<Vec<Wire>>(&list).unwrap().into_iter().map(|wire| wire.decode().spec).collect();
        assert!(specs[0].as_str().unwrap().starts_with("cannot be decoded"));
        assert_eq!(specs[1], json!({}));
    }
}
