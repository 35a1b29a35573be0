"""Pod identity associations, which have no states."""

import json
import uuid

from emulator.calls import Json
from emulator.eks.roles import require_role
from emulator.eks.state import (
    Region,
    Resource,
    child_of,
    cluster_of,
    given,
    in_use,
    invalid,
    invalid_request,
    listing,
    overlaid,
    running_cluster_of,
)
from emulator.service import Operations, Request

operations = Operations()

KIND = "pod identity association"
_SETTINGS = ("roleArn", "targetRoleArn", "disableSessionTags", "policy", "workloadIdentityConfig")


def check_role(region: Region, arn: str) -> None:
    missing, distrusted = (
        "Role provided in the request does not exist.",
        "Trust policy of the role provided is invalid.",
    )
    require_role(region, arn, missing, "pods.eks.amazonaws.com", distrusted)


def find(cluster: Resource, namespace: str, service_account: str) -> Resource | None:
    for association in cluster.children[KIND].values():
        if (association.record["namespace"], association.record["serviceAccount"]) == (namespace, service_account):
            return association
    return None


def add(cluster: Resource, values: Json) -> Resource:
    identifier = "a-" + uuid.uuid4().hex[:17]
    arn = cluster.region.arn(f"podidentityassociation/{cluster.name}/{identifier}")
    record = {"disableSessionTags": False} | values | {"associationId": identifier, "associationArn": arn}
    return cluster.region.add(KIND, identifier, arn, record, cluster)


@operations.on("CreatePodIdentityAssociation")
def create_association(request: Request) -> Json:
    cluster = running_cluster_of(request)
    if other := find(cluster, request["namespace"], request["serviceAccount"]):
        raise in_use(f"Association already exists: {other.name}")
    return {"association": add(cluster, _checked(cluster.region, request, request.input)).record}


@operations.on("DescribePodIdentityAssociation")
def describe_association(request: Request) -> Json:
    return {"association": child_of(request, KIND, request["associationId"]).record}


@operations.on("ListPodIdentityAssociations")
def list_associations(request: Request) -> Json:
    wanted = given(request, "namespace", "serviceAccount")
    records = {
        identifier: association.record
        for identifier, association in cluster_of(request).children[KIND].items()
        if all(association.record[member] == value for member, value in wanted.items())
    }
    return listing(request, "associations", records)


@operations.on("UpdatePodIdentityAssociation")
def update_association(request: Request) -> Json:
    association = _unowned(request)
    association.record |= _checked(
        association.region, request, overlaid(association.record, given(request, *_SETTINGS))
    )
    association.touch()
    return {"association": association.record}


@operations.on("DeletePodIdentityAssociation")
def delete_association(request: Request) -> Json:
    association = _unowned(request)
    association.remove()
    return {"association": association.record}


def _unowned(request: Request) -> Resource:
    association = child_of(request, KIND, request["associationId"])
    if owner := association.record.get("ownerArn"):
        raise invalid_request(f"The association is managed by {owner} and can only be changed through it")
    return association


def _checked(region: Region, request: Request, values: Json) -> Json:
    """An empty string clears the target role or the policy."""
    if "roleArn" in request.input:
        check_role(region, request["roleArn"])
    target, policy = values.get("targetRoleArn") or None, values.get("policy") or None
    if target and not (target.startswith("arn:aws:iam::") and ":role/" in target):
        raise invalid(f"The target role ARN {target} is not valid")
    if policy:
        try:
            json.loads(policy)
        except ValueError as error:
            raise invalid("The policy is not valid JSON") from error
        if not values.get("disableSessionTags"):
            raise invalid("When policy is specified, disableSessionTags must be set to true")
    parts = (region.name, region.account, values["clusterName"], values["namespace"], values["serviceAccount"])
    return values | {"targetRoleArn": target, "policy": policy, "externalId": "/".join(parts) if target else None}
