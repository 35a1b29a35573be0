//! The object that applying a manifest would leave in the cluster.

use serde_json::{Map, Value, json};
use tack_runtime::api::description::Path;
use tack_runtime::api::names::annotation::STATE;

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// What an earlier apply set and the manifest lacks is removed. Whatever others wrote stays, as does the status.
pub fn apply(live: Option<&Value>, manifest: &Value) -> Value {
    let mut object = live.cloned().unwrap_or_else(|| json!({"metadata": {"name": manifest["metadata"]["name"]}}));
    let earlier = live.map(applied_before).unwrap_or_default();
    for part in ["spec", "metadata.labels", "metadata.annotations"].map(Path::from) {
        let mut value = part.take(&mut object).filter(Value::is_object).unwrap_or_else(|| json!({}));
        earlier.iter().filter_map(|applied| part.get(applied)).for_each(|applied| forget(&mut value, applied));
        part.get(manifest).into_iter().for_each(|written| merge(&mut value, written));
        part.set(&mut object, value);
    }
    if let Some(annotations) = object["metadata"]["annotations"].as_object_mut() {
        annotations.remove(LAST_APPLIED);
        // A manifest that was exported from the cluster holds an old copy.
        annotations.extend(
            live.and_then(|live| live["metadata"]["annotations"].get(STATE)).map(|it| (STATE.into(), it.clone())),
        );
    }
    if let Some(finalizers) = manifest["metadata"]["finalizers"].as_array().filter(|_| live.is_none()) {
        object["metadata"]["finalizers"] = finalizers.iter().filter(|name| name.is_string()).cloned().collect();
    }
    let generation = object["metadata"]["generation"].as_i64().unwrap_or(0);
    let is_edit = live.is_none_or(|live| live.get("spec").unwrap_or(&json!({})) != &object["spec"]);
    object["metadata"]["generation"] = (generation + i64::from(is_edit)).into();
    object
}

/// The fields that applies have set, from kubectl's own record and from the API server's.
fn applied_before(live: &Value) -> Vec<Value> {
    let last_applied = live["metadata"]["annotations"][LAST_APPLIED].as_str();
    let managers = live["metadata"]["managedFields"].as_array().into_iter().flatten();
    let server_side = managers.filter(|manager| manager["operation"] == "Apply").map(|it| field_names(&it["fieldsV1"]));
    server_side.chain(last_applied.and_then(|text| serde_json::from_str(text).ok())).collect()
}

/// A mapping in `managedFields` whose keys are all fields. Any other is owned whole.
fn field_names(fields: &Value) -> Value {
    let named = |(key, inner): (&String, &Value)| Some((key.strip_prefix("f:")?.to_owned(), field_names(inner)));
    let members: Map<_, _> = fields.as_object().into_iter().flatten().filter_map(named).collect();
    if members.is_empty() { true.into() } else { members.into() }
}

fn forget(value: &mut Value, applied: &Value) {
    let (Some(members), Some(applied)) = (value.as_object_mut(), applied.as_object()) else { return };
    members.retain(|name, inner| match applied.get(name) {
        None => true,
        Some(applied) => {
            forget(inner, applied);
            applied.is_object() && inner.as_object().is_some_and(|rest| !rest.is_empty())
        }
    });
}

/// A JSON merge patch.
fn merge(value: &mut Value, patch: &Value) {
    let Value::Object(patch) = patch else { return value.clone_from(patch) };
    let mut members = if let Value::Object(members) = value.take() { members } else { Map::new() };
    for (name, inner) in patch {
        if inner.is_null() {
            drop(members.remove(name))
        } else {
            merge(members.entry(name).or_insert(Value::Null), inner)
        }
    }
    *value = members.into();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_was_applied_goes_and_what_others_wrote_stays() {
        let spec = json!({"name": "a", "description": "old", "options": {"ours": 1, "chosen": 2}});
        let fields = json!({"f:spec": {"f:name": {}, "f:description": {}, "f:options": {"f:ours": {}}}});
        let applied = json!({"spec": {"name": "a", "description": "old", "options": {"ours": 1}}}).to_string();
        for metadata in [
            json!({"generation": 4, "managedFields": [{"operation": "Apply", "fieldsV1": fields}]}),
            json!({"generation": 4, "annotations": {LAST_APPLIED: applied}}),
        ] {
            let live = json!({"metadata": metadata, "spec": spec, "status": {"id": "x"}});
            let after = apply(Some(&live), &json!({"spec": {"name": "a"}, "status": {"id": "forged"}}));
            assert_eq!(after["spec"], json!({"name": "a", "options": {"chosen": 2}}));
            assert_eq!((&after["status"], &after["metadata"]["generation"]), (&live["status"], &json!(5)));
        }
    }

    #[test]
    fn the_live_state_annotation_wins_and_an_equal_spec_is_no_edit() {
        let live = json!({"metadata": {"generation": 1, "annotations": {STATE: "new"}}, "spec": {"name": "a"}});
        let after = apply(Some(&live), &json!({"metadata": {"annotations": {STATE: "old"}}, "spec": {"name": "a"}}));
        assert_eq!(after["metadata"], json!({"generation": 1, "annotations": {STATE: "new"}, "labels": {}}));
    }
}
