//! The object that applying a manifest would leave in the cluster.

use serde_json::{Value, json};
use tack_runtime::api::description::Path;
use tack_runtime::api::names::annotation::STATE;

use super::owners::{LAST_APPLIED, Owners};

/// What the manifest's earlier apply set and it now lacks is removed. Whatever others own stays, as does the status.
pub fn apply(live: Option<&Value>, manifest: &Value) -> Value {
    let mut object = live.cloned().unwrap_or_else(|| json!({"metadata": {"name": manifest["metadata"]["name"]}}));
    let Owners { ours, others } = live.map(|live| Owners::of(live, manifest)).unwrap_or_default();
    for part in ["spec", "metadata.labels", "metadata.annotations"].map(Path::from) {
        let mut value = part.take(&mut object).filter(Value::is_object).unwrap_or_else(|| json!({}));
        let others: Vec<_> = others.iter().filter_map(|fields| part.get(fields)).collect();
        part.get(&ours).into_iter().for_each(|ours| forget(&mut value, ours, &others));
        part.get(manifest).into_iter().for_each(|written| json_patch::merge(&mut value, written));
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

fn forget(value: &mut Value, ours: &Value, others: &[&Value]) {
    let (Some(members), Some(ours)) = (value.as_object_mut(), ours.as_object()) else { return };
    members.retain(|name, inner| {
        let Some(ours) = ours.get(name) else { return true };
        let others: Vec<_> = others.iter().filter_map(|fields| fields.get(name)).collect();
        forget(inner, ours, &others);
        !others.is_empty() || ours.is_object() && inner.as_object().is_some_and(|rest| !rest.is_empty())
    });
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

    /// The fields that stay when a manifest with only `name` is laid over an object that `managers` have written.
    fn kept(managers: &[(&str, &str, &[&str])], last_applied: Option<Value>) -> Vec<String> {
        let entry = |(manager, operation, names): &(&str, &str, &[&str])| {
            let fields: Value = names.iter().map(|name| (format!("f:{name}"), json!({}))).collect();
            json!({"manager": manager, "operation": operation, "fieldsV1": {"f:spec": fields}})
        };
        let annotations = json!({LAST_APPLIED: last_applied.map(|spec| json!({"spec": spec}).to_string())});
        let metadata =
            json!({"managedFields": Value::from_iter(managers.iter().map(entry)), "annotations": annotations});
        let live = json!({"metadata": metadata, "spec": {"name": "a", "p": 1, "q": 2}});
        let after = apply(Some(&live), &json!({"spec": {"name": "a"}}));
        ["p", "q"].into_iter().filter(|name| !after["spec"][name].is_null()).map(String::from).collect()
    }

    #[test]
    fn only_the_manifests_own_manager_loses_fields() {
        let other = ("other", "Apply", &["q"][..]);
        assert_eq!(kept(&[other, ("kubectl", "Apply", &["name", "p"])], None), ["q"]);
        assert_eq!(kept(&[("flux", "Apply", &["name", "p"]), other], None), ["q"]);
        assert_eq!(kept(&[other], Some(json!({"name": "a", "p": 1}))), ["q"]);
        assert_eq!(kept(&[("kubectl-create", "Update", &["name", "p"]), other], None), ["p", "q"]);
        assert_eq!(kept(&[("flux", "Apply", &["name"]), ("other", "Apply", &["name", "q"])], None), ["p", "q"]);
    }

    #[test]
    fn a_field_with_a_second_owner_stays_unless_the_apply_is_on_the_client() {
        let second = ("other", "Update", &["q"][..]);
        assert_eq!(kept(&[("kubectl", "Apply", &["name", "p", "q"]), second], None), ["q"]);
        assert_eq!(kept(&[second], Some(json!({"name": "a", "q": 2}))), ["p"]);
    }

    #[test]
    fn the_live_state_annotation_wins_and_an_equal_spec_is_no_edit() {
        let live = json!({"metadata": {"generation": 1, "annotations": {STATE: "new"}}, "spec": {"name": "a"}});
        let after = apply(Some(&live), &json!({"metadata": {"annotations": {STATE: "old"}}, "spec": {"name": "a"}}));
        assert_eq!(after["metadata"], json!({"generation": 1, "annotations": {STATE: "new"}, "labels": {}}));
    }
}
