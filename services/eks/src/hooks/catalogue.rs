//! The versions of one add-on, and the versions of Kubernetes that each suits.

use tack_runtime::hooks::OrEmpty;

use super::upgrade::Version;
use crate::shapes::{AddonInfo, AddonVersionInfo};

pub struct Catalogue<'a> {
    name: &'a str,
    offers: Vec<&'a AddonVersionInfo>,
}

impl<'a> Catalogue<'a> {
    pub fn of(name: &'a str, addons: &'a [AddonInfo]) -> Self {
        let own = addons.iter().filter(|addon| addon.addon_name.or_empty() == name);
        Self { name, offers: own.flat_map(|addon| addon.addon_versions.or_empty()).collect() }
    }

    /// The first version of Kubernetes that `version` suits. Where nothing is known, EKS is left to judge.
    pub fn first_suited(&self, version: &str) -> Option<Version> {
        let own = match numbers(version)[..] {
            [major, minor, ..] if self.name == "kube-proxy" => Some(Version(major, minor)),
            _ => None,
        };
        self.suited(version).min().max(own)
    }

    /// Whether `version` is for earlier clusters only, while a later one suits this cluster.
    pub fn is_outdated(&self, version: &str, cluster: Version) -> bool {
        self.suited(version).max().is_some_and(|last| last < cluster)
            && self.suiting(cluster).any(|other| numbers(other) > numbers(version))
    }

    /// The versions to go through from `held` towards `wanted`, while the cluster stays as it is.
    pub fn stops(&self, held: &str, wanted: &'a str, cluster: Version) -> Vec<&'a str> {
        let is_early = self.first_suited(wanted).is_some_and(|first| cluster < first);
        let between = self.suiting(cluster).filter(|it| numbers(held) < numbers(it) && numbers(it) < numbers(wanted));
        let stand_in = between.max_by_key(|version| (self.is_default(version, cluster), numbers(version)));
        let goal = if is_early { stand_in.filter(|_| self.is_outdated(held, cluster)) } else { Some(wanted) };
        let Some(goal) = goal else { return Vec::new() };
        let mut stops = self.minors_between(held, goal, cluster);
        stops.extend(is_early.then_some(goal));
        stops
    }

    /// EKS moves the VPC CNI by one minor version at a time, up or down.
    fn minors_between(&self, held: &str, goal: &str, cluster: Version) -> Vec<&'a str> {
        let minor = |version: &str| numbers(version).get(1).copied().unwrap_or_default();
        let (from, to) = (minor(held), minor(goal));
        let is_between = |it: &&str| self.name == "vpc-cni" && from.min(to) < minor(it) && minor(it) < from.max(to);
        let mut stops: Vec<_> = self.suiting(cluster).filter(is_between).collect();
        stops.sort_by_key(|version| (minor(version).abs_diff(from), std::cmp::Reverse(numbers(version))));
        stops.dedup_by_key(|version| minor(version));
        stops
    }

    fn offered(&self, version: &str) -> impl Iterator<Item = &'a crate::shapes::Compatibility> {
        let same = self.offers.iter().filter(move |offer| offer.addon_version.or_empty() == version);
        same.flat_map(|offer| offer.compatibilities.or_empty())
    }

    fn suited(&self, version: &str) -> impl Iterator<Item = Version> {
        self.offered(version).filter_map(|it| Version::of(&it.cluster_version))
    }

    fn is_default(&self, version: &str, cluster: Version) -> bool {
        self.offered(version)
            .any(|it| it.default_version == Some(true) && Version::of(&it.cluster_version) == Some(cluster))
    }

    fn suiting(&self, cluster: Version) -> impl Iterator<Item = &'a str> {
        let versions = self.offers.iter().map(|offer| offer.addon_version.or_empty().as_str());
        versions.filter(move |it| self.suited(it).any(|it| it == cluster) && self.first_suited(it) <= Some(cluster))
    }
}

/// The numbers of a version such as `v1.11.4-eksbuild.2`, which put versions in order.
fn numbers(version: &str) -> Vec<u32> {
    version.split(|it: char| !it.is_ascii_digit()).filter_map(|number| number.parse().ok()).collect()
}
