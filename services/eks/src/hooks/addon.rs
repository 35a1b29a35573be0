//! When an add-on is created and updated, and through which versions.

use tack_runtime::hooks::{OrEmpty, PlanError};

use super::catalogue::Catalogue;
use super::upgrade::{Version, wait_for_cluster};
use crate::kinds::addon::*;

const SETTINGS: [Field; 3] = [Field::ConfigurationValues, Field::PodIdentityAssociations, Field::ServiceAccountRoleArn];

impl Hooks for Addon {
    fn create_in_turn(addon: &Creation<'_>, input: CreateAddon) -> Result<Input, PlanError> {
        let catalogue = Catalogue::of(input.addon_name.or_empty(), addon.record.offers.or_empty());
        let wait = wait_for_cluster(&addon.record.cluster, catalogue.first_suited(input.addon_version.or_empty()));
        wait.map_or(Ok(input.into()), |why| Err(PlanError::Wait(why)))
    }

    fn update(addon: &Resource<'_>, calls: Vec<Call>) -> Planned {
        if addon.differs(Field::AddonVersion) {
            return Ok(in_steps(addon, calls));
        }
        // By itself, another `resolveConflicts` has something to do only after a failure.
        let has_failed = addon.record.status.or_empty().ends_with("_FAILED");
        Ok(if has_failed || SETTINGS.into_iter().any(|field| addon.differs(field)) { calls } else { Vec::new() })
    }
}

/// The other settings go with the last call, since they are written for the wanted version.
fn in_steps(addon: &Resource<'_>, calls: Vec<Call>) -> Vec<Call> {
    let (cluster, catalogue) = (&addon.record.cluster, Catalogue::of(&addon.id.name, addon.record.offers.or_empty()));
    let (held, wanted) = (addon.observed.addon_version.or_empty(), addon.wanted.addon_version.or_empty());
    let stops = Version::of(&cluster.or_empty().version).map(|version| catalogue.stops(held, wanted, version));
    let stop = |version: &str| {
        let input = UpdateAddon {
            cluster_name: Some(addon.id.cluster_name.clone()),
            addon_name: Some(addon.id.name.clone()),
            addon_version: Some(version.into()),
            service_account_role_arn: addon.observed.service_account_role_arn.clone(),
            resolve_conflicts: addon.wanted.resolve_conflicts.clone(),
            ..Default::default()
        };
        Call::new(input).waiting(wait_for_cluster(cluster, None))
    };
    let wait = wait_for_cluster(cluster, catalogue.first_suited(wanted));
    stops.into_iter().flatten().map(stop).chain(calls.into_iter().map(|call| call.waiting(wait.clone()))).collect()
}

#[cfg(test)]
mod tests {
    use tack_runtime::serde_json::json;
    use tack_testkit::HookTest;

    use super::*;

    /// Each call's version, and whether it waits. Every offer suits two versions, and is the first's default.
    fn planned(name: &str, held: &str, wanted: &str, cluster: &str) -> Vec<(String, bool)> {
        let offer = |(version, first): (&str, u32)| {
            let suits = |minor| json!({"clusterVersion": format!("1.{minor}"), "defaultVersion": minor == first});
            json!({"addonVersion": version, "compatibilities": [suits(first), suits(first + 1)]})
        };
        let offers = [("v1.8.0", 30), ("v1.9.0", 31), ("v1.9.1", 31), ("v1.10.0", 32), ("v1.11.0", 33)].map(offer);
        let record = json!({
            "clusterName": "main", "addonName": name, "addonVersion": held, "status": "ACTIVE",
            "cluster": {"name": "main", "status": "ACTIVE", "version": cluster},
            "offers": [{"addonName": name, "addonVersions": offers}],
        });
        let calls = HookTest::<Addon>::new(crate::CONTROLLER, json!({"addonVersion": wanted})).update(record).unwrap();
        let shown = |call: &Call| match &call.input {
            Input::UpdateAddon(input) => (input.addon_version.or_empty().clone(), call.wait().is_some()),
            other => panic!("{other:?}"),
        };
        calls.iter().map(shown).collect()
    }

    #[test]
    fn an_addon_waits_for_its_cluster_and_stops_on_the_way_only_where_it_must() {
        let (goes, waits) = (|it: &str| (it.to_owned(), false), |it: &str| (it.to_owned(), true));
        let cases = [
            ("coredns", "v1.8.0", "v1.11.0", "1.31", vec![waits("v1.11.0")]),
            ("coredns", "v1.8.0", "v1.11.0", "1.32", vec![goes("v1.10.0"), waits("v1.11.0")]),
            ("coredns", "v1.8.0", "v1.11.0", "1.33", vec![goes("v1.11.0")]),
            ("coredns", "v1.8.0", "v7.0.0", "1.31", vec![goes("v7.0.0")]),
            ("kube-proxy", "v1.31.0", "v1.33.0", "1.32", vec![waits("v1.33.0")]),
            ("vpc-cni", "v1.8.0", "v1.10.0", "1.32", vec![goes("v1.9.1"), goes("v1.10.0")]),
        ];
        for (name, held, wanted, cluster, expected) in cases {
            assert_eq!(planned(name, held, wanted, cluster), expected, "{name} on {cluster}");
        }
    }
}
