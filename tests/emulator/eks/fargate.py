"""Fargate profiles. Only their tags can change."""

import uuid

from emulator.calls import Json
from emulator.eks import access_entries, lifecycle, network
from emulator.eks.roles import require_role
from emulator.eks.state import Resource, child_names, child_of, cluster_of, in_use, invalid, running_cluster_of
from emulator.service import Operations, Request

operations = Operations()

KIND = "Fargate profile"
_MAX_SELECTORS = 5
_SERVICE = "eks-fargate-pods.amazonaws.com"


@operations.on("CreateFargateProfile")
def create_profile(request: Request) -> Json:
    cluster, name = running_cluster_of(request), request["fargateProfileName"]
    region, vpc = cluster.region, cluster.record["resourcesVpcConfig"]
    lifecycle.refuse_duplicate(cluster, KIND, name)
    _refuse_while_any(cluster, ("CREATING", "DELETING"), f"create Fargate Profile {name}")
    selectors = request.get("selectors", [])
    if not 1 <= len(selectors) <= _MAX_SELECTORS or not all(selector.get("namespace") for selector in selectors):
        raise invalid(f"A Fargate profile needs 1 to {_MAX_SELECTORS} selectors, each with a namespace")
    refusal = f"Misconfigured PodExecutionRole Trust Policy; Please add the {_SERVICE} Service Principal"
    require_role(region, request["podExecutionRoleArn"], refusal, _SERVICE, refusal)
    subnets = request.get("subnets") or vpc["subnetIds"]
    network.subnets_in_one_vpc(region, subnets, vpc["vpcId"])
    network.require_private(region, subnets, vpc["vpcId"])

    arn = region.arn(f"fargateprofile/{cluster.name}/{name}/{uuid.uuid4()}")
    profile = region.add(KIND, name, arn, request.input | {"fargateProfileArn": arn, "subnets": subnets}, cluster)
    network.hold(profile, subnets, [])
    access_entries.admit_nodes(cluster, profile, request["podExecutionRoleArn"], "FARGATE_LINUX")
    lifecycle.begin_creating(profile)
    return {"fargateProfile": profile.record}


@operations.on("DescribeFargateProfile")
def describe_profile(request: Request) -> Json:
    return {"fargateProfile": child_of(request, KIND, request["fargateProfileName"]).record}


@operations.on("ListFargateProfiles")
def list_profiles(request: Request) -> Json:
    return child_names(request, "fargateProfileNames", KIND)


@operations.on("DeleteFargateProfile")
def delete_profile(request: Request) -> Json:
    profile = child_of(request, KIND, request["fargateProfileName"])
    if profile.status != "DELETING":
        _refuse_while_any(cluster_of(request), ("DELETING",), f"delete Fargate Profile {profile.name}")
    lifecycle.begin_deleting(profile)
    return {"fargateProfile": profile.record}


def _refuse_while_any(cluster: Resource, states: tuple[str, ...], action: str) -> None:
    for other in cluster.children[KIND].values():
        if other.status in states:
            raise in_use(
                f"Cannot {action} because cluster {cluster.name} currently has "
                f"Fargate profile {other.name} in status {other.status}"
            )
