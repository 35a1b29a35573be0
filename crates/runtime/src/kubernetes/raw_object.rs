//! Objects as the API server sends them, and as they are kept.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use tack_engine::{Metadata, Object, limits};

/// A second copy of the whole object, which nothing here reads.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// An object of any kind whose spec and status are still text. A page of these costs little more than its bytes, and
/// no content can make it fail to decode.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct RawObject {
    #[serde(skip_serializing)]
    pub kind: String,
    #[serde(deserialize_with = "lean_metadata")]
    pub metadata: Metadata,
    /// For a ConfigMap or Secret, its data.
    #[serde(alias = "data")]
    spec: Option<Box<RawValue>>,
    status: Option<Box<RawValue>>,
    /// See [`Object::oversized`]. No CRD lets an object have such a member.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    oversized: Vec<String>,
}

impl RawObject {
    /// Leaves out the spec's fields that pass a limit, which as JSON trees could take a hundred times their bytes.
    pub fn within_limits(mut self) -> Self {
        // Each entry takes a byte and a comma, so a shorter spec cannot pass any limit.
        let spec = self.spec.as_deref().map(RawValue::get).filter(|text| text.len() > 2 * limits::MOST_ENTRIES);
        let Some(Ok(mut fields)) = spec.map(serde_json::from_str::<BTreeMap<String, &RawValue>>) else { return self };
        fields.retain(|name, field| {
            let excess = limits::excess(name, &mut serde_json::Deserializer::from_str(field.get()));
            excess.map(|message| self.oversized.push(message)).is_none()
        });
        if !self.oversized.is_empty() {
            self.spec = serde_json::value::to_raw_value(&fields).ok();
        }
        self
    }

    /// A part that is nested too deeply to decode becomes text that says so, which no schema accepts.
    pub fn decode(self) -> Object {
        let decode = |part: Option<Box<RawValue>>| match part.map(|raw| serde_json::from_str(raw.get())) {
            Some(Ok(value)) => value,
            Some(Err(error)) => Value::String(format!("cannot be decoded: {error}")),
            None => Value::Null,
        };
        Object {
            metadata: self.metadata,
            spec: decode(self.spec),
            status: decode(self.status),
            oversized: self.oversized,
        }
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
        let raw: RawObject = serde_json::from_str(&sent.to_string()).unwrap();
        let object = serde_json::from_slice::<RawObject>(&raw.to_json()).unwrap().decode();
        assert_eq!(object.metadata.annotations, BTreeMap::from([("kept".into(), "yes".into())]));
        assert_eq!((object.spec, object.status), (sent["spec"].clone(), Value::Null));
    }

    #[test]
    fn only_the_fields_that_pass_a_limit_are_left_out_and_the_kept_form_names_them() {
        let list = |length| vec![1; length];
        let sent = json!({"spec": {"within": list(limits::MOST_ENTRIES), "past": list(limits::MOST_ENTRIES + 1)}});
        let raw = serde_json::from_str::<RawObject>(&sent.to_string()).unwrap().within_limits();
        let object = serde_json::from_slice::<RawObject>(&raw.to_json()).unwrap().decode();
        assert_eq!(object.spec, json!({"within": sent["spec"]["within"]}));
        assert_eq!(object.oversized, ["spec.past passes the limit of 2000 entries in one list or mapping"]);
    }

    #[test]
    fn an_absurd_object_does_not_fail_its_list() {
        let list = format!(r#"[{{"spec": {}{}}}, {{"spec": {{}}}}]"#, "[".repeat(9000), "]".repeat(9000));
        let specs: Vec<_> =
            serde_json::from_str::<Vec<RawObject>>(&list).unwrap().into_iter().map(|raw| raw.decode().spec).collect();
        assert!(specs[0].as_str().unwrap().starts_with("cannot be decoded"));
        assert_eq!(specs[1], json!({}));
    }
}
