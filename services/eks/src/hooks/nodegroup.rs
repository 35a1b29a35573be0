//! A node group's size, taints and versions.

use tack_runtime::hooks::{OrEmpty, PlanError, Refusal};

use super::upgrade::{Version, wait_for_cluster};
use crate::kinds::nodegroup::*;
use crate::shapes::{LaunchTemplateSpecification, NodegroupScalingConfig, UpdateLabelsPayload, UpdateTaintsPayload};

const SIZE_MANAGER: &str = "eks.services.k8s.aws/desired-size-managed-by";
const FORCE_UPDATE: &str = "eks.services.k8s.aws/force-update-version";

impl Hooks for Nodegroup {
    /// Takes out of the desired spec what is not this controller's to enforce.
    fn adjust(spec: &mut Spec, Adjustment { written, observed, annotations }: &Adjustment<'_>) -> Result<(), Refusal> {
        // The launch template's image decides this.
        if is_custom(observed.as_ref().unwrap_or(spec)) {
            spec.release_version = None;
        }
        let Some(observed) = observed else {
            // EKS returns both, so ACK and adoption write both, but it takes only one.
            if let Some(template) = spec.launch_template.as_mut().filter(|template| template.id.is_some()) {
                template.name = None;
            }
            return Ok(());
        };
        let Some(scaling) = &mut spec.scaling_config else { return Ok(()) };
        let size = match annotations.get(SIZE_MANAGER) {
            Some("external-autoscaler") => None,
            Some("ack-eks-controller") => written.scaling_config.or_empty().desired_size,
            _ => scaling.desired_size,
        };
        scaling.desired_size = size.or_else(|| forced_size(scaling, observed.scaling_config.or_empty()));
        Ok(())
    }

    /// EKS makes nodes only of the cluster's own version.
    fn create_in_turn(group: &Creation<'_>, mut input: CreateNodegroup) -> Result<Input, PlanError> {
        let needed = Version::of(&group.spec.version).or(of_release(&group.spec, &group.spec));
        if is_custom(&group.spec) {
            input.version = None;
        }
        wait_for_cluster(&group.record.cluster, needed).map_or(Ok(input.into()), |why| Err(PlanError::Wait(why)))
    }

    /// EKS refuses a call that both sets and removes a taint, so all removals go in a second call.
    fn remove_taints_later(_: &Resource<'_>, calls: Vec<Call>) -> Planned {
        let [Call { input: Input::UpdateNodegroupConfig(both), .. }] = &calls[..] else { return Ok(calls) };
        let (labels, taints) = (both.labels.or_empty().clone(), both.taints.or_empty().clone());
        if taints.add_or_update_taints.is_none() || taints.remove_taints.is_none() {
            return Ok(calls);
        }
        let additions = UpdateNodegroupConfig {
            labels: labels
                .add_or_update_labels
                .map(|it| UpdateLabelsPayload { add_or_update_labels: Some(it), remove_labels: None }),
            taints: Some(UpdateTaintsPayload { remove_taints: None, ..taints.clone() }),
            ..both.clone()
        };
        let removals = UpdateNodegroupConfig {
            cluster_name: both.cluster_name.clone(),
            nodegroup_name: both.nodegroup_name.clone(),
            labels: labels
                .remove_labels
                .map(|it| UpdateLabelsPayload { add_or_update_labels: None, remove_labels: Some(it) }),
            taints: Some(UpdateTaintsPayload { add_or_update_taints: None, ..taints }),
            ..Default::default()
        };
        Ok(vec![Call::new(additions), Call::new(removals).removal()])
    }

    /// Everything that replaces nodes goes in one call. Until then the nodes follow the cluster, version by version.
    fn roll_out(group: &Resource<'_>, _: Vec<Call>) -> Planned {
        let template_version = &group.wanted.launch_template.or_empty().version;
        let is_alias = template_version.or_empty().starts_with('$');
        let template_moves = group.differs(Field::LaunchTemplateVersion) && !is_alias;
        // With a custom image, the version only says which cluster the image needs.
        let is_custom = is_custom(&group.observed);
        if !(group.differs(Field::Version) && !is_custom || group.differs(Field::ReleaseVersion) || template_moves) {
            return Ok(Vec::new());
        }
        let bare = UpdateNodegroupVersion {
            cluster_name: Some(group.id.cluster_name.clone()),
            nodegroup_name: Some(group.id.name.clone()),
            force: group.annotations.is_true(FORCE_UPDATE).then_some(true),
            ..Default::default()
        };
        let mut last = bare.clone();
        if !is_custom {
            (last.version, last.release_version) = (version(group)?, group.wanted.release_version.clone());
        }
        if template_moves || is_alias {
            let id = group.observed.launch_template.or_empty().id.clone();
            last.launch_template =
                Some(LaunchTemplateSpecification { id, version: template_version.clone(), name: None });
        }
        let (cluster, goal) =
            (&group.record.cluster, Version::of(if is_custom { &group.wanted.version } else { &last.version }));
        let mut stops = match Version::of(&group.observed.version).zip(goal) {
            Some((held, goal)) if held < goal && !is_custom => held.hops_to(goal)?,
            _ => Vec::new(),
        };
        stops.retain(|stop| Some(*stop) >= Version::of(&cluster.or_empty().version) && Some(*stop) < goal);
        // One release of Bottlerocket serves several versions, and the latest could be too new to go back from.
        let release_version = last.release_version.clone().filter(|_| is_bottlerocket(&group.observed));
        let bare = UpdateNodegroupVersion { release_version, ..bare };
        let stops = stops
            .into_iter()
            .map(|stop| (UpdateNodegroupVersion { version: Some(stop.to_string()), ..bare.clone() }, Some(stop)));
        let rollout = |(input, needed)| Call::new(input).rollout().waiting(wait_for_cluster(cluster, needed));
        Ok(stops.chain([(last, goal)]).map(rollout).collect())
    }
}

fn is_custom(group: &Spec) -> bool {
    group.ami_type.or_empty() == "CUSTOM"
}

fn is_bottlerocket(group: &Spec) -> bool {
    group.ami_type.or_empty().starts_with("BOTTLEROCKET")
}

/// A size to send only if the new bounds exclude the present one, so that what an autoscaler did meanwhile stands.
fn forced_size(bounds: &NodegroupScalingConfig, held: &NodegroupScalingConfig) -> Option<i64> {
    let size = held.desired_size.unwrap_or_default();
    let bounded = size.min(bounds.max_size.unwrap_or(size)).max(bounds.min_size.unwrap_or(0));
    (bounded != size).then_some(bounded)
}

/// The version that the wanted release belongs to. Bottlerocket's releases have numbers of their own.
fn of_release(wanted: &Spec, machines: &Spec) -> Option<Version> {
    let release = wanted.release_version.as_ref().filter(|_| !is_bottlerocket(machines));
    Version::of(&release.map(|release| release.split(['.', '-']).take(2).collect::<Vec<_>>().join(".")))
}

/// The version to ask for. It is always named, since without it EKS takes the cluster's.
fn version(group: &Resource<'_>) -> Result<Option<String>, PlanError> {
    let Some(of_release) = of_release(&group.wanted, &group.observed).map(|version| version.to_string()) else {
        return Ok(group.outcome.version.clone());
    };
    match &group.wanted.version {
        Some(version) if *version != of_release => Err(PlanError::Refuse(format!(
            "spec.releaseVersion {:?} belongs to version {of_release}, not to spec.version {version:?}: \
             change it too, or remove it",
            group.wanted.release_version.or_empty()
        ))),
        _ => Ok(Some(of_release)),
    }
}

#[cfg(test)]
mod tests {
    use tack_runtime::serde_json::{Value, json};
    use tack_testkit::HookTest;

    use super::*;

    /// Each rollout of a group at 1.31, as its version, release and template version, and whether it waits.
    fn planned(spec: Value, image: &str, cluster: &str) -> Value {
        let record = json!({
            "clusterName": "main", "nodegroupName": "workers", "amiType": image, "version": "1.31", "status": "ACTIVE",
            "launchTemplate": {"id": "lt-1", "version": "1"},
            "cluster": {"name": "main", "status": "ACTIVE", "version": cluster},
        });
        let shown = |call: &Call| match &call.input {
            Input::UpdateNodegroupVersion(it) => {
                json!([it.version, it.release_version, it.launch_template.or_empty().version, call.wait().is_some()])
            }
            other => panic!("{other:?}"),
        };
        HookTest::<Nodegroup>::new(crate::CONTROLLER, spec).update(record).unwrap().iter().map(shown).collect()
    }

    #[test]
    fn nodes_follow_the_cluster_and_take_the_release_and_the_template_last() {
        let (image, release) = ("AL2023_x86_64_STANDARD", "1.33.5-20261101");
        let spec = json!({"releaseVersion": release, "launchTemplate": {"version": "2"}});
        assert_eq!(
            planned(spec.clone(), image, "1.31"),
            json!([["1.32", null, null, true], ["1.33", release, "2", true]])
        );
        assert_eq!(
            planned(spec.clone(), image, "1.32"),
            json!([["1.32", null, null, false], ["1.33", release, "2", true]])
        );
        assert_eq!(planned(spec, image, "1.34"), json!([["1.33", release, "2", false]]));
        assert_eq!(
            planned(json!({"version": "1.33", "releaseVersion": "1.40.0-a"}), "BOTTLEROCKET_x86_64", "1.32"),
            json!([["1.32", "1.40.0-a", null, false], ["1.33", "1.40.0-a", null, true]])
        );
    }

    #[test]
    fn a_custom_image_waits_for_its_version_which_is_never_sent() {
        let spec = json!({"version": "1.33", "launchTemplate": {"version": "2"}});
        assert_eq!(planned(spec.clone(), "CUSTOM", "1.32"), json!([[null, null, "2", true]]));
        assert_eq!(planned(spec, "CUSTOM", "1.33"), json!([[null, null, "2", false]]));
        assert_eq!(planned(json!({"version": "1.33"}), "CUSTOM", "1.33"), json!([]));
    }
}
