//! Cluster updates that EKS takes only in steps, or only in one form.

use std::collections::BTreeSet;

use tack_runtime::hooks::{OrEmpty, PlanError, Refusal, Side};

use super::upgrade::{Version, wait_for_addon, wait_for_nodes};
use crate::kinds::cluster::*;
use crate::shapes::{
    BlockStorage, ComputeConfigRequest, ElasticLoadBalancing, KubernetesNetworkConfigRequest, LogSetup, Logging,
    StorageConfigRequest, UpdateAccessConfigRequest,
};

const FORCE_UPGRADE: &str = "eks.services.k8s.aws/force-upgrade";
/// In the only order in which EKS goes through them.
const AUTHENTICATION_MODES: [&str; 3] = ["CONFIG_MAP", "API_AND_CONFIG_MAP", "API"];

impl Hooks for Cluster {
    /// EKS regroups the log types, and all that counts is which are on.
    fn enabled_logs(logging: Logging, _: Side, _: &Subject<'_>) -> Result<Logging, Refusal> {
        Ok(Logging { cluster_logging: Some(setup(true, enabled_types(&logging)).into_iter().collect()) })
    }

    /// A type goes off only if it is named as disabled.
    fn switch_logs(cluster: &Resource<'_>, _: Vec<Call>) -> Planned {
        let [wanted, held] = [&cluster.wanted, &cluster.observed].map(|spec| enabled_types(spec.logging.or_empty()));
        let setups = setup(false, &held - &wanted).into_iter().chain(setup(true, wanted));
        let logging = Some(Logging { cluster_logging: Some(setups.collect()) });
        Ok(vec![Call::new(UpdateClusterConfig { logging, ..configure(cluster) })])
    }

    /// A public endpoint's access list goes with every change, or EKS might reset it to the whole internet.
    fn keep_access_list(cluster: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        let network = cluster.outcome.resources_vpc_config.or_empty();
        let blocks = &network.public_access_cidrs;
        if network.endpoint_public_access == Some(true) && !blocks.or_empty().is_empty() {
            for call in &mut calls {
                if let Input::UpdateClusterConfig(input) = &mut call.input {
                    input.resources_vpc_config.get_or_insert_default().public_access_cidrs.clone_from(blocks);
                }
            }
        }
        Ok(calls)
    }

    fn step_authentication_mode(cluster: &Resource<'_>, _: Vec<Call>) -> Planned {
        let [held, wanted] = [&cluster.observed, &cluster.wanted]
            .map(|spec| spec.access_config.or_empty().authentication_mode.or_empty());
        let [from, to] = [held, wanted].map(|mode| AUTHENTICATION_MODES.iter().position(|known| mode == known));
        let modes = match (from.unwrap_or_default(), to) {
            (from, Some(to)) if to < from => {
                return refuse(format!(
                    "spec.accessConfig.authenticationMode cannot go back from {held:?} to {wanted:?}"
                ));
            }
            (from, Some(to)) => AUTHENTICATION_MODES[from + 1..=to].to_vec(),
            (_, None) => vec![wanted.as_str()],
        };
        let step = |mode: &str| {
            let access_config = Some(UpdateAccessConfigRequest { authentication_mode: Some(mode.into()) });
            Call::new(UpdateClusterConfig { access_config, ..configure(cluster) })
        };
        Ok(modes.into_iter().map(step).collect())
    }

    fn encrypt_once(cluster: &Resource<'_>, calls: Vec<Call>) -> Planned {
        if !cluster.observed.encryption_config.or_empty().is_empty() {
            return refuse("spec.encryptionConfig cannot be changed once the cluster is encrypted");
        }
        Ok(calls)
    }

    /// EKS upgrades by one minor version at a time, and the node groups and add-ons catch up in between.
    fn step_version(cluster: &Resource<'_>, _: Vec<Call>) -> Planned {
        let (held, wanted) = (&cluster.observed.version, &cluster.wanted.version);
        let (Some(from), Some(to)) = (Version::of(held), Version::of(wanted)) else {
            let (held, wanted) = (held.or_empty(), wanted.or_empty());
            return refuse(format!(
                "spec.version is {wanted:?}, and must be a major and a minor number, as {held:?} is"
            ));
        };
        let (record, is_forced) = (&cluster.record, cluster.annotations.is_true(FORCE_UPGRADE));
        let groups = record.nodegroups.or_empty().iter().filter_map(|group| wait_for_nodes(group, from, is_forced));
        let addons = record.addons.or_empty().iter().filter(|_| !is_forced);
        let awaited: Vec<_> =
            groups.chain(addons.filter_map(|addon| wait_for_addon(addon, record.offers.or_empty(), from))).collect();
        let hop = |version: Version| {
            let input = UpdateClusterVersion {
                name: Some(cluster.id.name.clone()),
                version: Some(version.to_string()),
                force: is_forced.then_some(true),
                ..Default::default()
            };
            let wait = format!("the upgrade to {version} is waiting for {}", awaited.join(", and for "));
            Call::new(input).waiting((!awaited.is_empty()).then_some(wait))
        };
        Ok(from.hops_to(to)?.into_iter().map(hop).collect())
    }

    /// Auto Mode's three switches go in one call, and must agree.
    fn switch_auto_mode(cluster: &Resource<'_>, _: Vec<Call>) -> Planned {
        let switches = [
            cluster.wanted.compute_config.or_empty().enabled,
            cluster.wanted.storage_config.or_empty().block_storage.or_empty().enabled,
            cluster.wanted.kubernetes_network_config.or_empty().elastic_load_balancing.or_empty().enabled,
        ];
        let given: BTreeSet<_> = switches.into_iter().flatten().collect();
        if given.len() > 1 {
            return refuse(
                "computeConfig.enabled, storageConfig.blockStorage.enabled and \
                 kubernetesNetworkConfig.elasticLoadBalancing.enabled must be equal",
            );
        }
        let (held, outcome) = (cluster.observed.compute_config.or_empty(), cluster.outcome.compute_config.or_empty());
        let (was_enabled, has_pools) = (held.enabled == Some(true), !outcome.node_pools.or_empty().is_empty());
        let is_enabled = given.first().copied().unwrap_or(was_enabled);
        if cluster.differs(Field::ComputeConfigNodeRoleArn) && was_enabled && held.node_role_arn.is_some() {
            return refuse("spec.computeConfig.nodeRoleARN cannot be changed while Auto Mode is enabled");
        }
        if !is_enabled && !was_enabled {
            return refuse("spec.computeConfig can have node pools and a role only if it is enabled");
        }
        // Dropping the whole of computeConfig from a manifest must not take the nodes away.
        if given.is_empty() && !has_pools && cluster.differs(Field::ComputeConfigNodePools) {
            return refuse("to remove every node pool, set spec.computeConfig.enabled too");
        }
        let enabled = Some(is_enabled);
        let compute = ComputeConfigRequest {
            enabled,
            node_pools: outcome.node_pools.clone().filter(|_| is_enabled),
            // EKS refuses a role without pools.
            node_role_arn: outcome.node_role_arn.clone().filter(|_| is_enabled && has_pools),
        };
        let elastic_load_balancing = Some(ElasticLoadBalancing { enabled, ..Default::default() });
        Ok(vec![Call::new(UpdateClusterConfig {
            compute_config: Some(compute),
            storage_config: Some(StorageConfigRequest { block_storage: Some(BlockStorage { enabled }) }),
            kubernetes_network_config: Some(KubernetesNetworkConfigRequest {
                elastic_load_balancing,
                ..Default::default()
            }),
            ..configure(cluster)
        })])
    }
}

fn refuse(message: impl Into<String>) -> Planned {
    Err(PlanError::Refuse(message.into()))
}

fn configure(cluster: &Resource<'_>) -> UpdateClusterConfig {
    UpdateClusterConfig { name: Some(cluster.id.name.clone()), ..Default::default() }
}

fn enabled_types(logging: &Logging) -> BTreeSet<String> {
    let enabled = logging.cluster_logging.or_empty().iter().filter(|setup| setup.enabled == Some(true));
    enabled.flat_map(|setup| setup.types.or_empty()).cloned().collect()
}

fn setup(enabled: bool, types: BTreeSet<String>) -> Option<LogSetup> {
    (!types.is_empty()).then(|| LogSetup { enabled: Some(enabled), types: Some(types.into_iter().collect()) })
}

#[cfg(test)]
mod tests {
    use tack_runtime::serde_json::json;
    use tack_testkit::HookTest;

    use super::*;

    #[test]
    fn an_upgrade_goes_through_every_minor_version_and_never_back() {
        let cluster =
            HookTest::<Cluster>::new(crate::CONTROLLER, json!({"version": "1.32"})).annotated(FORCE_UPGRADE, "true");
        let hop = |version: &str| {
            Call::new(UpdateClusterVersion {
                name: Some("main".into()),
                version: Some(version.into()),
                force: Some(true),
                ..Default::default()
            })
        };
        assert_eq!(cluster.update(json!({"name": "main", "version": "1.30"})), Ok(vec![hop("1.31"), hop("1.32")]));
        assert_eq!(
            cluster.update(json!({"name": "main", "version": "1.33"})),
            refuse(r#"spec.version cannot go from "1.33" to "1.32""#)
        );
    }

    #[test]
    fn an_upgrade_waits_for_nodes_as_far_as_the_rules_of_skew_require() {
        let cluster = HookTest::<Cluster>::new(crate::CONTROLLER, json!({"version": "1.34"}));
        let cases = [
            ("AL2023_x86_64_STANDARD", "1.33", "ACTIVE", None),
            ("AL2023_x86_64_STANDARD", "1.33", "UPDATING", Some("which is UPDATING")),
            ("AL2023_x86_64_STANDARD", "1.32", "ACTIVE", Some("node group old to go from 1.32 to 1.33")),
            ("CUSTOM", "1.31", "ACTIVE", None),
            ("CUSTOM", "1.30", "ACTIVE", Some("a newer image")),
        ];
        for (image, version, status, expected) in cases {
            let group = json!({"nodegroupName": "old", "amiType": image, "version": version, "status": status});
            let calls = cluster.update(json!({"name": "main", "version": "1.33", "nodegroups": [group]})).unwrap();
            assert_eq!(calls[0].wait().is_some(), expected.is_some(), "{image} {version} {status}");
            assert!(calls[0].wait().zip(expected).is_none_or(|(wait, part)| wait.contains(part)));
        }
    }
}
