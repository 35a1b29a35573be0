//! Whose turn it is in an upgrade. All of it follows from what EKS shows, so objects need not refer to each other.

use std::fmt;

use tack_runtime::hooks::{OrEmpty, PlanError};

use super::catalogue::Catalogue;
use crate::shapes::{Addon, AddonInfo, Cluster, Nodegroup};

/// A version that is further ahead than this is a slip of the pen.
const MOST_HOPS: u32 = 20;
/// How many minor versions Kubernetes lets a kubelet be behind the API server.
const KUBELET_SKEW: u32 = 3;

/// A version of Kubernetes, such as `1.32`.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct Version(pub u32, pub u32);

impl Version {
    pub fn of(text: &Option<String>) -> Option<Self> {
        let (major, minor) = text.as_ref()?.split_once('.')?;
        Some(Self(major.parse().ok()?, minor.parse().ok()?))
    }

    /// Every version after this one, up to `wanted`.
    pub fn hops_to(self, wanted: Self) -> Result<Vec<Self>, PlanError> {
        if wanted.0 != self.0 || wanted < self || wanted.1 - self.1 > MOST_HOPS {
            return Err(PlanError::Refuse(format!("spec.version cannot go from \"{self}\" to \"{wanted}\"")));
        }
        Ok((self.1..wanted.1).map(|minor| Self(self.0, minor + 1)).collect())
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}.{}", self.0, self.1)
    }
}

/// Why a part of a cluster has to wait, if it needs the control plane at rest, and at `needed` or later.
pub fn wait_for_cluster(cluster: &Option<Cluster>, needed: Option<Version>) -> Option<String> {
    let cluster = cluster.as_ref()?;
    let (name, status) = (cluster.name.or_empty(), cluster.status.or_empty());
    match needed.zip(Version::of(&cluster.version)) {
        Some((needed, held)) if held < needed => {
            Some(format!("waiting for cluster {name} to reach version {needed}; it is {status} at {held}"))
        }
        _ => (status != "ACTIVE").then(|| format!("waiting for cluster {name}, which is {status}")),
    }
}

/// What keeps a cluster at `held`, if this node group does. `is_forced` leaves only what EKS itself insists on.
pub fn wait_for_nodes(group: &Nodegroup, held: Version, is_forced: bool) -> Option<String> {
    let (name, status) = (group.nodegroup_name.or_empty(), group.status.or_empty());
    if matches!(status.as_str(), "CREATING" | "UPDATING" | "DELETING") {
        return Some(format!("node group {name}, which is {status}"));
    }
    let version = Version::of(&group.version)?;
    if group.ami_type.or_empty() == "CUSTOM" {
        // EKS cannot tell what a custom image runs, and shows the cluster's version at the last rollout.
        let would_lag = !is_forced && held.1.saturating_sub(version.1) >= KUBELET_SKEW;
        return would_lag.then(|| format!("node group {name} to get a newer image than that for {version}"));
    }
    (version != held)
        .then(|| format!("node group {name} to go from {version} to {held} (its version must ask for that)"))
}

/// What keeps a cluster at `held`, if this add-on does. It is never left more than one version behind.
pub fn wait_for_addon(addon: &Addon, offers: &[AddonInfo], held: Version) -> Option<String> {
    let (name, version) = (addon.addon_name.or_empty(), addon.addon_version.or_empty());
    if addon.status.or_empty() == "UPDATING" {
        return Some(format!("add-on {name}, which is UPDATING"));
    }
    Catalogue::of(name, offers).is_outdated(version, held).then(|| {
        format!(
            "add-on {name} to go from {version} to a version that suits {held} (its addonVersion must ask for that)"
        )
    })
}
