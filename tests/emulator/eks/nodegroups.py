"""Creating, reading and deleting managed node groups, and the rules that their updates share."""

import uuid

from emulator.calls import Json
from emulator.eks import access_entries, lifecycle, network
from emulator.eks.roles import hold_in_instance_profile, require_role
from emulator.eks.state import Region, Resource, child_names, child_of, invalid, running_cluster_of
from emulator.service import Operations, Request

operations = Operations()

KIND = "node group"
_DEFAULTS: Json = {
    "amiType": "AL2023_x86_64_STANDARD",
    "capacityType": "ON_DEMAND",
    "scalingConfig": {"minSize": 1, "maxSize": 2, "desiredSize": 2},
    "updateConfig": {"maxUnavailable": 1},
    "labels": {},
}


def nodegroup_of(request: Request) -> Resource:
    return child_of(request, KIND, request["nodegroupName"])


@operations.on("CreateNodegroup")
def create_nodegroup(request: Request) -> Json:
    cluster, name, role_arn = running_cluster_of(request), request["nodegroupName"], request["nodeRole"]
    region, vpc = cluster.region, cluster.record["resourcesVpcConfig"]
    lifecycle.refuse_duplicate(cluster, KIND, name)
    record = _DEFAULTS | request.input
    check_config(record)
    record |= _machines(request, cluster)
    role = require_role(
        region,
        role_arn,
        f"The provided nodeRole {role_arn} does not exist",
        "ec2.amazonaws.com",
        f"Following required service principals [ec2.amazonaws.com] were not found in the trust relationships "
        f"of nodeRole {role_arn}",
    )
    network.subnets_in_one_vpc(region, record["subnets"], vpc["vpcId"])
    source_groups = record.get("remoteAccess", {}).get("sourceSecurityGroups", [])
    network.require_groups(region, source_groups, vpc["vpcId"])

    identifier = uuid.uuid4()
    arn = region.arn(f"nodegroup/{cluster.name}/{name}/{identifier}")
    record |= {"nodegroupArn": arn, "resources": {"autoScalingGroups": [{"name": f"eks-{name}-{identifier}"}]}}
    nodegroup = region.add(KIND, name, arn, record, cluster)
    network.hold(nodegroup, record["subnets"], source_groups)
    hold_in_instance_profile(nodegroup, role)
    entry_type = "EC2_WINDOWS" if record["amiType"].startswith("WINDOWS") else "EC2_LINUX"
    access_entries.admit_nodes(cluster, nodegroup, role_arn, entry_type)
    lifecycle.begin_creating(nodegroup)
    return {"nodegroup": nodegroup.record}


@operations.on("DescribeNodegroup")
def describe_nodegroup(request: Request) -> Json:
    return {"nodegroup": nodegroup_of(request).record}


@operations.on("ListNodegroups")
def list_nodegroups(request: Request) -> Json:
    return child_names(request, "nodegroups", KIND)


@operations.on("DeleteNodegroup")
def delete_nodegroup(request: Request) -> Json:
    nodegroup = nodegroup_of(request)
    lifecycle.begin_deleting(nodegroup)
    return {"nodegroup": nodegroup.record}


def check_config(record: Json) -> None:
    scaling = record["scalingConfig"]
    if not {"minSize", "maxSize", "desiredSize"} <= scaling.keys():
        raise invalid("scalingConfig must specify all of minSize, maxSize and desiredSize, or be left out")
    if scaling["minSize"] > scaling["desiredSize"]:
        raise invalid(
            f"Minimum capacity {scaling['minSize']} can't be greater than desired size {scaling['desiredSize']}"
        )
    if scaling["desiredSize"] > scaling["maxSize"]:
        raise invalid(f"Desired capacity {scaling['desiredSize']} can't be greater than max size {scaling['maxSize']}")
    if ("maxUnavailable" in record["updateConfig"]) == ("maxUnavailablePercentage" in record["updateConfig"]):
        raise invalid("updateConfig must specify exactly one of maxUnavailable and maxUnavailablePercentage")
    repair = record.get("nodeRepairConfig", {})
    for limit in ("maxUnhealthyNodeThreshold", "maxParallelNodesRepaired"):
        if f"{limit}Count" in repair and f"{limit}Percentage" in repair:
            raise invalid(f"nodeRepairConfig cannot specify both {limit}Count and {limit}Percentage")
    if not all(taint.get("key") and taint.get("effect") for taint in record.get("taints") or []):
        raise invalid("A taint needs a key and an effect")


def resolve_template(region: Region, specification: Json) -> tuple[Json, Json]:
    """The template as replies name it, with both identifiers and a numeric version, and that version's data."""
    if ("id" in specification) == ("name" in specification):
        raise invalid("Either provide launch template ID or launch template name in the request, not both.")
    member, key = ("LaunchTemplateId", "id") if "id" in specification else ("LaunchTemplateName", "name")
    query = {member: specification[key], "Versions": [specification.get("version", "$Default")]}
    found = network.call(region, "DescribeLaunchTemplateVersions", query)["LaunchTemplateVersions"]
    if not found:
        raise invalid(f"Launch template {specification[key]} has no such version")
    version = found[0]
    named = {"id": version["LaunchTemplateId"], "name": version["LaunchTemplateName"]}
    return named | {"version": str(version["VersionNumber"])}, version.get("LaunchTemplateData", {})


def image_release(request: Request, ami_type: str, version: str, template_data: Json) -> str:
    if image := template_data.get("ImageId"):
        if request.get("version") or request.get("releaseVersion"):
            raise invalid("You cannot specify version or releaseVersion when the launch template has a custom image")
        return str(image)
    release: str | None = request.get("releaseVersion")
    if ami_type.startswith("BOTTLEROCKET"):
        return release or "1.50.0-5d8b1a2c"
    if release and not release.startswith((f"{version}.", f"{version}-")):
        raise invalid(f"Requested release version {release} is not valid for kubernetes version {version}.")
    return release or (f"{version}-2026.08.01" if ami_type.startswith("WINDOWS") else f"{version}.0-20260801")


def _machines(request: Request, cluster: Resource) -> Json:
    version, ami_type = cluster.record["version"], request.get("amiType", _DEFAULTS["amiType"])
    if request.get("version", version) != version:
        raise invalid(f"Nodegroup Kubernetes version should be equal to Cluster kubernetes version {version}")
    machines: Json = {"version": version}
    data: Json = {}
    if "launchTemplate" in request.input:
        for member in ("diskSize", "remoteAccess"):
            if member in request.input:
                raise invalid(f"{member} must be specified within the launch template.")
        machines["launchTemplate"], data = resolve_template(cluster.region, request["launchTemplate"])
    else:
        machines["diskSize"] = request.get("diskSize", 50 if ami_type.startswith("WINDOWS") else 20)
    if "ImageId" in data:
        if request.get("amiType", "CUSTOM") != "CUSTOM":
            raise invalid(
                "You cannot specify an AMI Type other than CUSTOM, when specifying an image id in your Launch template."
            )
        machines["amiType"] = "CUSTOM"
    elif ami_type == "CUSTOM":
        raise invalid("amiType CUSTOM requires a launch template with an image id")
    if "InstanceType" not in data:
        machines["instanceTypes"] = request.get("instanceTypes") or ["t3.medium"]
    elif request.get("instanceTypes"):
        raise invalid("Cannot specify instance types in launch template and API request")
    return machines | {"releaseVersion": image_release(request, ami_type, version, data)}
