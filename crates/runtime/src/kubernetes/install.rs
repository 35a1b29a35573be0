//! `--install-crds`: creates the controller's CRDs, and upgrades older ones without dropping anything.

use std::time::Duration;

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::Api;
use kube::api::{ApiResource, DynamicObject};
use serde_json::Value;
use tack_api::description::Path;
use tracing::{info, warn};

use super::{ApiError, ApiServer};
use crate::tasks::Tasks;

const RETRY: Duration = Duration::from_secs(10);
const PRESERVE_UNKNOWN: &str = "x-kubernetes-preserve-unknown-fields";

/// Tries each CRD once, and goes on trying in the background those that failed.
pub async fn ensure_all(api: &ApiServer, crds: &'static [&'static str], tasks: &Tasks) {
    let mut failed = Vec::new();
    for crd in crds {
        if let Err(error) = ensure(api, crd).await {
            if failed.is_empty() {
                warn!(%error, "--install-crds: a CRD cannot be installed; trying on");
            }
            failed.push(*crd);
        }
    }
    let api = api.clone();
    tasks.spawn(async move {
        while !failed.is_empty() {
            tokio::time::sleep(RETRY).await;
            for crd in std::mem::take(&mut failed) {
                if ensure(&api, crd).await.is_err() {
                    failed.push(crd);
                }
            }
        }
    });
}

async fn ensure(api: &ApiServer, yaml: &str) -> Result<(), ApiError> {
    let ours: Value = serde_saphyr::from_str(yaml).map_err(|error| ApiError::local(error.to_string()))?;
    let name = ours["metadata"]["name"].as_str().unwrap_or_default();
    // Untyped, since the typed form would drop whatever a later Kubernetes has added.
    let crds =
        Api::<DynamicObject>::all_with(api.0.client.clone(), &ApiResource::erase::<CustomResourceDefinition>(&()));
    let (params, object) = (api.post_params(), |crd| serde_json::from_value(crd).map_err(kube::Error::SerdeError));
    match api.read(|| crds.get(name)).await {
        Ok(installed) => {
            let installed = serde_json::to_value(installed).map_err(kube::Error::SerdeError)?;
            let upgraded = upgrade(&installed, &ours);
            if upgraded != installed {
                // It carries the version that was read, so a concurrent change is never overwritten.
                let upgraded = object(upgraded)?;
                api.write(|| crds.replace(name, &params, &upgraded)).await?;
                info!(crd = name, "upgraded a CRD");
            }
        }
        Err(error) if error.is_gone(name) => {
            let new = object(ours.clone())?;
            api.write(|| crds.create(&params, &new)).await?;
            info!(crd = name, "installed a CRD");
        }
        Err(error) => return Err(error),
    }
    Ok(())
}

/// `installed` with our schema, keeping every version, field and name that only it has.
fn upgrade(installed: &Value, ours: &Value) -> Value {
    let mut upgraded = installed.clone();
    for path in ["metadata.annotations", "metadata.labels", "spec.names"].map(Path::from) {
        if let Some(Value::Object(members)) = path.get(ours) {
            let mut merged = path.get(installed).and_then(Value::as_object).cloned().unwrap_or_default();
            merged.extend(members.clone());
            path.set(&mut upgraded, merged.into());
        }
    }
    let mut versions = installed["spec"]["versions"].as_array().cloned().unwrap_or_default();
    for mut version in ours["spec"]["versions"].as_array().cloned().unwrap_or_default() {
        let present = versions.iter_mut().find(|present| present["name"] == version["name"]);
        // Which version is stored is not ours to change.
        Path::from("storage")
            .set(&mut version, present.as_ref().is_some_and(|present| present["storage"] == true).into());
        match present {
            Some(present) => {
                if let Some(schema) = version.pointer_mut("/schema/openAPIV3Schema") {
                    keep_fields(schema, &present["schema"]["openAPIV3Schema"]);
                }
                *present = version;
            }
            None => versions.push(version),
        }
    }
    Path::from("spec.versions").set(&mut upgraded, versions.into());
    upgraded
}

/// The API server prunes what a schema does not name, so a field that is dropped loses its data.
fn keep_fields(schema: &mut Value, installed: &Value) {
    let Some(schema) = schema.as_object_mut().filter(|schema| schema.get("type") == installed.get("type")) else {
        return;
    };
    if let Some(preserve) = installed.get(PRESERVE_UNKNOWN) {
        schema.insert(PRESERVE_UNKNOWN.into(), preserve.clone());
    }
    for inner in ["items", "additionalProperties"] {
        if let Some(ours) = schema.get_mut(inner) {
            keep_fields(ours, &installed[inner]);
        }
    }
    if let Some(theirs) = installed["properties"].as_object().filter(|_| !schema.contains_key("additionalProperties"))
        && let Value::Object(ours) = schema.entry("properties").or_insert(Value::Object(Default::default()))
    {
        for (name, field) in theirs {
            keep_fields(ours.entry(name).or_insert_with(|| field.clone()), field);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn version(name: &str, storage: bool, rule_fields: Value) -> Value {
        let rules = json!({"type": "array", "items": {"type": "object", "properties": rule_fields}});
        json!({"name": name, "storage": storage, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"rules": rules}}}})
    }

    #[test]
    fn an_upgrade_adds_ours_keeps_theirs_and_then_has_nothing_to_do() {
        let (text, described) = (json!({"type": "string"}), json!({"type": "string", "description": "new"}));
        let later = version("v1", true, json!({}));
        let installed = json!({
            "metadata": {"resourceVersion": "7", "annotations": {"helm.sh/keep": "yes"}},
            "spec": {"versions": [version("v1alpha1", false, json!({"both": text, "theirs": text})), later]},
        });
        let ours = json!({
            "metadata": {"annotations": {"services.k8s.aws/references": "{}"}},
            "spec": {"versions": [version("v1alpha1", true, json!({"both": described, "ours": text}))]},
        });
        let upgraded = upgrade(&installed, &ours);
        let expected = json!({
            "metadata": {"resourceVersion": "7", "annotations": {"helm.sh/keep": "yes", "services.k8s.aws/references": "{}"}},
            "spec": {"versions": [version("v1alpha1", false, json!({"both": described, "ours": text, "theirs": text})), later]},
        });
        assert_eq!(upgraded, expected);
        assert_eq!(upgrade(&upgraded, &ours), expected);
    }
}
