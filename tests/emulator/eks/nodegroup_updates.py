"""Node group updates: settings in place, or a rollout of new nodes."""

from emulator.calls import Json
from emulator.eks import updates, versions
from emulator.eks.nodegroups import check_config, image_release, nodegroup_of, resolve_template
from emulator.eks.state import cluster_of, given, invalid
from emulator.service import Operations, Request

operations = Operations()


@operations.on("UpdateNodegroupConfig")
def update_config(request: Request) -> Json:
    nodegroup = nodegroup_of(request)
    updates.require_idle(nodegroup, "ConfigUpdate")
    record, changes = nodegroup.record, given(request, "updateConfig", "nodeRepairConfig")
    for member, change in given(request, "scalingConfig", "warmPoolConfig").items():
        changes[member] = record.get(member, {}) | change
    if "labels" in request.input:
        changes["labels"] = _labels(record["labels"], request["labels"])
    if "taints" in request.input:
        changes["taints"] = _taints(record.get("taints") or [], request["taints"]) or None
    if not changes:
        raise invalid("No changes were provided for the node group configuration")
    check_config(record | changes)
    return updates.begin_change(nodegroup, "ConfigUpdate", _config_params(request), changes)


@operations.on("UpdateNodegroupVersion")
def update_version(request: Request) -> Json:
    cluster, nodegroup = cluster_of(request), nodegroup_of(request)
    updates.require_idle(nodegroup, "VersionUpdate")
    record, newest = nodegroup.record, cluster.record["version"]
    # Leaving the version out asks for the cluster's.
    version = request.get("version", newest)
    if versions.minor(version) > versions.minor(newest):
        raise invalid(f"Requested Nodegroup Kubernetes version {version} is newer than the cluster's version {newest}")
    if versions.minor(version) < versions.minor(record["version"]) and version != newest:
        raise invalid(f"Nodegroup cannot be downgraded from Kubernetes version {record['version']} to {version}")
    changes: Json = {"version": version}
    template = record.get("launchTemplate")
    # EKS refuses this: kubernetes-sigs/cluster-api-provider-aws#4327.
    if record["amiType"] == "CUSTOM" and "launchTemplate" not in request.input:
        raise invalid("A node group with a custom image can only be updated through its launch template")
    data: Json = {}
    if "launchTemplate" in request.input:
        changes["launchTemplate"], data = resolve_template(cluster.region, request["launchTemplate"])
        if template is None or template["id"] != changes["launchTemplate"]["id"]:
            raise invalid("A node group can only use the launch template that it was created with")
        if ("ImageId" in data) != (record["amiType"] == "CUSTOM"):
            raise invalid("A node group cannot change between a custom image and an EKS optimized one")
    changes["releaseVersion"] = image_release(request, record["amiType"], version, data)
    params = {
        "Version": version,
        "ReleaseVersion": changes["releaseVersion"],
        "LaunchTemplateName": changes.get("launchTemplate", {}).get("name"),
        "LaunchTemplateVersion": changes.get("launchTemplate", {}).get("version"),
    }
    return updates.begin_change(nodegroup, "VersionUpdate", params, changes)


def _labels(current: dict[str, str], payload: Json) -> dict[str, str]:
    added, removed = payload.get("addOrUpdateLabels", {}), payload.get("removeLabels", [])
    if not added and not removed:
        raise invalid("The labels payload must add, update or remove at least one label")
    if added.keys() & set(removed):
        raise invalid("The same label cannot be both updated and removed")
    return {key: value for key, value in (current | added).items() if key not in removed}


def _taints(current: list[Json], payload: Json) -> list[Json]:
    added, removed = _by_identity(payload.get("addOrUpdateTaints", [])), _by_identity(payload.get("removeTaints", []))
    if not added and not removed:
        raise invalid("The taints payload must add, update or remove at least one taint")
    if added.keys() & removed.keys():
        raise invalid("The same taint cannot be both updated and removed")
    return [taint for identity, taint in (_by_identity(current) | added).items() if identity not in removed]


def _by_identity(taints: list[Json]) -> dict[tuple[str | None, str | None], Json]:
    """As in Kubernetes, a taint is known by its key and its effect together."""
    return {(taint.get("key"), taint.get("effect")): taint for taint in taints}


def _config_params(request: Request) -> Json:
    labels, taints = request.get("labels", {}), request.get("taints", {})
    sizes = request.get("scalingConfig", {}) | request.get("updateConfig", {})
    return {member[0].upper() + member[1:]: value for member, value in sizes.items()} | {
        "LabelsToAdd": labels.get("addOrUpdateLabels"),
        "LabelsToRemove": labels.get("removeLabels"),
        "TaintsToAdd": taints.get("addOrUpdateTaints"),
        "TaintsToRemove": taints.get("removeTaints"),
        "NodeRepairConfig": request.get("nodeRepairConfig"),
    }
