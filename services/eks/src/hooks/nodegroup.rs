//! A node group's size, taints and versions.

use tack_runtime::hooks::{OrEmpty, PlanError, Refusal};

use super::cluster::numbers;
use crate::kinds::nodegroup::*;
use crate::shapes::{LaunchTemplateSpecification, NodegroupScalingConfig, UpdateLabelsPayload, UpdateTaintsPayload};

const SIZE_MANAGER: &str = "eks.services.k8s.aws/desired-size-managed-by";
const FORCE_UPDATE: &str = "eks.services.k8s.aws/force-update-version";

impl Hooks for Nodegroup {
    /// Takes out of the desired spec what is not this controller's to enforce.
    fn adjust(spec: &mut Spec, Adjustment { written, observed, annotations }: &Adjustment<'_>) -> Result<(), Refusal> {
        // The launch template's image decides these.
        if observed.as_ref().unwrap_or(spec).ami_type.or_empty() == "CUSTOM" {
            (spec.version, spec.release_version) = (None, None);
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

    /// Everything that replaces nodes goes in one call.
    fn roll_out(group: &Resource<'_>, _: Vec<Call>) -> Planned {
        let template_version = &group.wanted.launch_template.or_empty().version;
        let is_alias = template_version.or_empty().starts_with('$');
        let template_moves = group.differs(Field::LaunchTemplateVersion) && !is_alias;
        if !(group.differs(Field::Version) || group.differs(Field::ReleaseVersion) || template_moves) {
            return Ok(Vec::new());
        }
        let mut input = UpdateNodegroupVersion {
            cluster_name: Some(group.id.cluster_name.clone()),
            nodegroup_name: Some(group.id.name.clone()),
            force: group.annotations.is_true(FORCE_UPDATE).then_some(true),
            ..Default::default()
        };
        if group.observed.ami_type.or_empty() != "CUSTOM" {
            (input.version, input.release_version) = (version(group)?, group.wanted.release_version.clone());
        }
        if template_moves || is_alias {
            let id = group.observed.launch_template.or_empty().id.clone();
            input.launch_template =
                Some(LaunchTemplateSpecification { id, version: template_version.clone(), name: None });
        }
        Ok(vec![Call::new(input).rollout()])
    }
}

/// A size to send only if the new bounds exclude the present one, so that what an autoscaler did meanwhile stands.
fn forced_size(bounds: &NodegroupScalingConfig, held: &NodegroupScalingConfig) -> Option<i64> {
    let size = held.desired_size.unwrap_or_default();
    let bounded = size.min(bounds.max_size.unwrap_or(size)).max(bounds.min_size.unwrap_or(0));
    (bounded != size).then_some(bounded)
}

/// The version to ask for. It is always named, since without it EKS takes the cluster's.
fn version(group: &Resource<'_>) -> Result<Option<String>, PlanError> {
    let release = group.wanted.release_version.or_empty();
    let of_release = release.split(['.', '-']).take(2).collect::<Vec<_>>().join(".");
    // Bottlerocket's releases have numbers of their own.
    if group.observed.ami_type.or_empty().starts_with("BOTTLEROCKET") || numbers(&of_release).is_none() {
        return Ok(group.outcome.version.clone());
    }
    match &group.wanted.version {
        Some(version) if *version != of_release => Err(PlanError::Refuse(format!(
            "spec.releaseVersion {release:?} belongs to version {of_release}, not to spec.version {version:?}: \
             change it too, or remove it"
        ))),
        _ => Ok(Some(of_release)),
    }
}
