"""Cluster updates: one type per call."""

from collections.abc import Callable

from emulator.calls import Json
from emulator.eks import clusters, network, updates, versions
from emulator.eks.state import Resource, cluster_of, given, invalid, invalid_request, overlaid
from emulator.service import Operations, Request

operations = Operations()

# Checks a request against the cluster, and returns the members of the record that the update replaces.
Planner = Callable[[Request, Resource], Json]

_AUTHENTICATION_STEPS = {"CONFIG_MAP": "API_AND_CONFIG_MAP", "API_AND_CONFIG_MAP": "API"}
_ROLLBACK_DAYS = 7
_AUTO_MODE = ("computeConfig", "storageConfig", "kubernetesNetworkConfig")
_COMPONENTS = ("kubeApiServerConfig", "kubeSchedulerConfig", "kubeControllerManagerConfig")
# Each member that can be updated, with its type of update and the name under which the update reports it.
_MEMBERS = {
    "logging": ("LoggingUpdate", "ClusterLogging"),
    "endpointPublicAccess": ("EndpointAccessUpdate", "EndpointPublicAccess"),
    "endpointPrivateAccess": ("EndpointAccessUpdate", "EndpointPrivateAccess"),
    "publicAccessCidrs": ("EndpointAccessUpdate", "PublicAccessCidrs"),
    "subnetIds": ("VpcConfigUpdate", "Subnets"),
    "securityGroupIds": ("VpcConfigUpdate", "SecurityGroups"),
    "controlPlaneEgressMode": ("ControlPlaneEgressUpdate", "ControlPlaneEgressMode"),
    "accessConfig": ("AccessConfigUpdate", "AuthenticationMode"),
    "upgradePolicy": ("UpgradePolicyUpdate", "UpgradePolicy"),
    "zonalShiftConfig": ("ZonalShiftConfigUpdate", "ZonalShiftConfig"),
    "remoteNetworkConfig": ("RemoteNetworkConfigUpdate", "RemoteNetworkConfig"),
    "deletionProtection": ("DeletionProtectionUpdate", "DeletionProtection"),
    "controlPlaneScalingConfig": ("ControlPlaneScalingConfigUpdate", "UpdatedTier"),
    **{member: ("AutoModeUpdate", member[0].upper() + member[1:]) for member in _AUTO_MODE},
    **{member: ("ControlPlaneComponentConfigUpdate", member[0].upper() + member[1:]) for member in _COMPONENTS},
}


@operations.on("UpdateClusterConfig")
def update_config(request: Request) -> Json:
    cluster = cluster_of(request)
    values = request.input | request.get("resourcesVpcConfig", {})
    asked = {member: values[member] for member in _MEMBERS if values.get(member) not in (None, {})}
    types = {_MEMBERS[member][0] for member in asked}
    if not types:
        raise invalid("The type for cluster update was not provided.")
    if len(types) > 1:
        raise invalid("Only one type of update can be allowed.")
    update_type = types.pop()
    updates.require_idle(cluster, update_type)
    changes = _PLANNERS.get(update_type, _overlay)(request, cluster)
    params = {_MEMBERS[member][1]: value for member, value in asked.items()}
    if update_type == "VpcConfigUpdate":
        return _move_interfaces(cluster, params, changes["resourcesVpcConfig"])
    return updates.begin_change(cluster, update_type, params, changes)


@operations.on("UpdateClusterVersion")
def update_version(request: Request) -> Json:
    cluster, wanted = cluster_of(request), request["version"]
    updates.require_idle(cluster, "VersionUpdate")
    current, now = cluster.record["version"], cluster.region.now()
    step = versions.minor(wanted) - versions.minor(current)
    upgraded_at = cluster.record.get("upgradedAt")
    if step == -1 and upgraded_at and (now - upgraded_at).days < _ROLLBACK_DAYS:
        changes = {"version": wanted, "upgradedAt": None}
        return updates.begin_change(cluster, "VersionRollback", {"Version": wanted}, changes)
    if step != 1:
        raise invalid(f"Unsupported Kubernetes minor version update from {current} to {wanted}")
    behind = [name for name, group in cluster.children["node group"].items() if _lags(group, current)]
    if behind:
        raise invalid(
            f"Nodegroups {', '.join(behind)} must be updated to match cluster version {current} "
            "before updating cluster version"
        )
    return updates.begin_change(cluster, "VersionUpdate", {"Version": wanted}, {"version": wanted, "upgradedAt": now})


@operations.on("AssociateEncryptionConfig")
def associate_encryption(request: Request) -> Json:
    cluster = cluster_of(request)
    updates.require_idle(cluster, "AssociateEncryptionConfig")
    entries = clusters.checked_encryption(request["encryptionConfig"])
    if not entries:
        raise invalid("encryptionConfig must have exactly one entry")
    if cluster.record["encryptionConfig"]:
        raise invalid("Encryption is already enabled for the cluster and cannot be changed")
    params = {"EncryptionConfig": entries}
    return updates.begin_change(cluster, "AssociateEncryptionConfig", params, {"encryptionConfig": entries})


def _move_interfaces(cluster: Resource, params: Json, new: Json) -> Json:
    """EKS takes the new subnets and groups at once, and in the end lets go of those that it no longer needs."""
    old = cluster.record["resourcesVpcConfig"]

    def keep(config: Json) -> None:
        cluster.record["resourcesVpcConfig"] = config
        clusters.hold_network(cluster)

    groups = {*old["securityGroupIds"], *new["securityGroupIds"], old["clusterSecurityGroupId"]}
    network.hold(cluster, sorted({*old["subnetIds"], *new["subnetIds"]}), sorted(groups))
    return updates.begin(cluster, "VpcConfigUpdate", params, lambda: keep(new), undo=lambda: keep(old))


def _lags(nodegroup: Resource, version: str) -> bool:
    # EKS cannot know which version a custom image runs.
    return bool(nodegroup.record["amiType"] != "CUSTOM" and nodegroup.record["version"] != version)


def _overlay(request: Request, cluster: Resource) -> Json:
    asked = given(request, "resourcesVpcConfig", *_MEMBERS)
    merged = overlaid(cluster.record, asked)
    return {member: merged[member] for member in asked}


def _logging(request: Request, cluster: Resource) -> Json:
    logging = clusters.regrouped_logging(cluster.record["logging"], request["logging"])
    if logging == cluster.record["logging"]:
        raise invalid("No changes needed for the logging config provided")
    return {"logging": logging}


def _endpoint_access(request: Request, cluster: Resource) -> Json:
    old = cluster.record["resourcesVpcConfig"]
    new = old | request["resourcesVpcConfig"]
    new["publicAccessCidrs"] = clusters.access_list(new)
    network.check_endpoint_access(new)
    if _unordered(new) == _unordered(old):
        raise invalid(
            f"Cluster is already at the desired configuration with endpointPrivateAccess: "
            f"{old['endpointPrivateAccess']}, endpointPublicAccess: {old['endpointPublicAccess']}, "
            f"and Public Endpoint Restrictions: {old['publicAccessCidrs']}"
        )
    return {"resourcesVpcConfig": new}


def _vpc(request: Request, cluster: Resource) -> Json:
    old = cluster.record["resourcesVpcConfig"]
    new = old | request["resourcesVpcConfig"]
    network.control_plane_vpc(cluster.region, new, old["vpcId"])
    return {"resourcesVpcConfig": new}


def _access(request: Request, cluster: Resource) -> Json:
    old, new = cluster.record["accessConfig"]["authenticationMode"], request["accessConfig"].get("authenticationMode")
    if new is None or _AUTHENTICATION_STEPS.get(old) != new:
        raise invalid(f"Unsupported authentication mode update from {old} to {new}")
    return {"accessConfig": {"authenticationMode": new}}


def _auto_mode(request: Request, cluster: Resource) -> Json:
    flags = clusters.auto_mode_flags(request.input)
    if None in flags:
        raise invalid("The type for cluster update was not provided.")
    current = cluster.record
    for member in ("ipFamily", "serviceIpv4Cidr"):
        if request["kubernetesNetworkConfig"].get(member) not in (None, current["kubernetesNetworkConfig"].get(member)):
            raise invalid(f"{member} can only be set when the cluster is created")
    enabled, changes = any(clusters.auto_mode_flags(current)), _overlay(request, cluster)
    if not any(flags):
        if not enabled:
            raise invalid_request(
                "Cannot modify EKS Auto Mode configuration. Auto Mode is not enabled on this cluster."
            )
        return changes | {"computeConfig": {"enabled": False, "nodePools": []}}
    role = current["computeConfig"].get("nodeRoleArn") if enabled else None
    if role and changes["computeConfig"]["nodeRoleArn"] != role:
        raise invalid("The nodeRoleArn cannot be changed after EKS Auto Mode is enabled")
    clusters.check_auto_mode(request, current | changes)
    return changes


def _remote_networks(request: Request, cluster: Resource) -> Json:
    changes = _overlay(request, cluster)
    return changes if any(changes["remoteNetworkConfig"].values()) else {"remoteNetworkConfig": None}


def _unordered(config: Json) -> Json:
    return {member: set(value) if isinstance(value, list) else value for member, value in config.items()}


_PLANNERS: dict[str, Planner] = {
    "LoggingUpdate": _logging,
    "EndpointAccessUpdate": _endpoint_access,
    "VpcConfigUpdate": _vpc,
    "AccessConfigUpdate": _access,
    "AutoModeUpdate": _auto_mode,
    "RemoteNetworkConfigUpdate": _remote_networks,
}
