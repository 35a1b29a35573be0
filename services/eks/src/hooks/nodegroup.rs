//! A node group's size and versions.

use tack_runtime::hooks::{Adjustment, Halt, Planned, Step, Value, View, json, remove, text};

use super::cluster::numbers;

const SIZE_MANAGER: &str = "eks.services.k8s.aws/desired-size-managed-by";
const FORCE_UPDATE: &str = "eks.services.k8s.aws/force-update-version";

/// Takes out of the desired spec what is not this controller's to enforce.
pub fn adjust(Adjustment { spec, observed, annotations }: Adjustment<'_>) -> Result<(), String> {
    // The launch template's image decides these.
    if observed.unwrap_or(spec)["amiType"] == "CUSTOM" {
        remove(spec, "version");
        remove(spec, "releaseVersion");
    }
    let Some(observed) = observed else {
        // EKS returns both, so ACK and adoption write both, but it takes only one.
        if let Some(template) = spec.get_mut("launchTemplate").filter(|template| !template["id"].is_null()) {
            remove(template, "name");
        }
        return Ok(());
    };
    let is_autoscaled = annotations.get(SIZE_MANAGER).is_some_and(|manager| manager == "external-autoscaler");
    if let Some(scaling) =
        spec.get_mut("scalingConfig").filter(|scaling| is_autoscaled || scaling["desiredSize"].is_null())
    {
        // The size is sent only if the new bounds exclude it, so that what the autoscaler did meanwhile stands.
        let size = observed["scalingConfig"]["desiredSize"].as_i64().unwrap_or_default();
        let bounded =
            size.min(scaling["maxSize"].as_i64().unwrap_or(size)).max(scaling["minSize"].as_i64().unwrap_or(0));
        remove(scaling, "desiredSize");
        if bounded != size {
            scaling["desiredSize"] = bounded.into();
        }
    }
    Ok(())
}

fn is_alias(template_version: &Value) -> bool {
    text(template_version).starts_with('$')
}

/// Everything that replaces nodes goes in one call.
pub fn roll_out(view: &View<'_>) -> Planned {
    let template_version = view.wanted("launchTemplate.version");
    let template_moves = view.differs("launchTemplate.version") && !is_alias(template_version);
    if !(view.differs("version") || view.differs("releaseVersion") || template_moves) {
        return Ok(Vec::new());
    }
    let mut input = json!({"clusterName": view.id("clusterName"), "nodegroupName": view.id("name")});
    input["force"] = view.flag(FORCE_UPDATE).then_some(true).into();
    if view.observed("amiType") != "CUSTOM" {
        (input["version"], input["releaseVersion"]) = versions(view)?;
    }
    if template_moves || is_alias(template_version) {
        input["launchTemplate"] = json!({"id": view.observed("launchTemplate.id"), "version": template_version});
    }
    Ok(vec![Step::new("UpdateNodegroupVersion", input)])
}

/// The version and release to ask for. The version is always named, since without it EKS takes the cluster's.
fn versions(view: &View<'_>) -> Result<(Value, Value), Halt> {
    let (version, release) = (view.wanted("version"), view.wanted("releaseVersion"));
    // Bottlerocket's releases have numbers of their own.
    let names_version = !text(view.observed("amiType")).starts_with("BOTTLEROCKET");
    let of_release = text(release).split(['.', '-']).take(2).collect::<Vec<_>>().join(".");
    let of_release = (names_version && numbers(&of_release).is_some()).then_some(of_release);
    if let Some(of_release) = of_release.as_deref().filter(|of_release| !version.is_null() && version != of_release) {
        return Err(Halt::Refuse(format!(
            "spec.releaseVersion {release} belongs to version {of_release}, not to spec.version {version}: change it too, or remove it"
        )));
    }
    Ok((of_release.map_or_else(|| view.outcome("version").clone(), Value::from), release.clone()))
}
