"""Access entries and the access policies associated with them."""

import re
import uuid

from emulator.calls import Json
from emulator.eks.state import (
    Resource,
    child_of,
    cluster_of,
    given,
    in_use,
    invalid,
    invalid_request,
    listing,
    not_found,
    running_cluster_of,
)
from emulator.iam.backend import backend_of
from emulator.service import Operations, Request

operations = Operations()

KIND = "access entry"
_PRINCIPAL = re.compile(r"arn:aws:iam::(?P<account>\d{12}):(?P<kind>root|role|user)(/.+)?")
_ACCESS_POLICY = re.compile(r"arn:aws:eks::aws:cluster-access-policy/(Amazon|AWS)\w+")
_RESERVED_PREFIXES = ("system:", "eks:", "aws:", "amazon:", "iam:")
# The user name and groups that EKS gives each type of node.
_NODE_TYPES = {
    "EC2": ("system:node:{{SessionName}}", ["system:nodes"]),
    "EC2_LINUX": ("system:node:{{EC2PrivateDNSName}}", ["system:nodes"]),
    "EC2_WINDOWS": ("system:node:{{EC2PrivateDNSName}}", ["eks:kube-proxy-windows", "system:nodes"]),
    "FARGATE_LINUX": ("system:node:{{SessionName}}", ["system:node-proxier", "system:nodes"]),
    "HYBRID_LINUX": ("system:node:{{SessionName}}", ["system:nodes"]),
    "HYPERPOD_LINUX": ("system:node:hyperpod-{{SessionName}}", ["system:nodes"]),
}


def admit_nodes(cluster: Resource, owner: Resource, role_arn: str, entry_type: str) -> None:
    """EKS makes an entry for a node role itself, and removes it with the last group or profile that uses it."""
    if not _uses_entries(cluster):
        return
    entry = cluster.children[KIND].get(role_arn) or _add(cluster, {"principalArn": role_arn, "type": entry_type})
    if entry.record["type"] == "STANDARD":
        return
    users = entry.record.setdefault("usedBy", set())
    users.add(owner.arn)

    def release() -> None:
        users.discard(owner.arn)
        if not users:
            entry.remove()

    owner.cleanups.append(release)


@operations.on("CreateAccessEntry")
def create_entry(request: Request) -> Json:
    cluster, principal, entry_type = _cluster(request), request["principalArn"], request.get("type", "STANDARD")
    if principal in cluster.children[KIND]:
        raise in_use("The specified access entry resource is already in use on this cluster.")
    if entry_type != "STANDARD" and entry_type not in _NODE_TYPES:
        raise invalid(f"The specified access entry type {entry_type} is not valid")
    if not _is_principal(request.account, principal, entry_type):
        raise invalid("The specified principalArn is invalid: invalid principal.")
    _check_identity(request, entry_type)
    return {"accessEntry": _add(cluster, request.input | {"type": entry_type}).record}


@operations.on("DescribeAccessEntry")
def describe_entry(request: Request) -> Json:
    return {"accessEntry": _entry(request).record}


@operations.on("ListAccessEntries")
def list_entries(request: Request) -> Json:
    policy, entries = request.get("associatedPolicyArn"), _cluster(request).children[KIND]
    names = {name: name for name, entry in entries.items() if policy is None or policy in entry.record["policies"]}
    return listing(request, "accessEntries", names)


@operations.on("UpdateAccessEntry")
def update_entry(request: Request) -> Json:
    entry = _entry(request)
    _check_identity(request, entry.record["type"])
    if entry.record["type"] == "STANDARD":
        # Whichever is left out goes back to its default: terraform-provider-aws#36480.
        entry.record["kubernetesGroups"] = request.get("kubernetesGroups", [])
        entry.record["username"] = request.get("username") or _default_username(entry.name)
    entry.touch()
    return {"accessEntry": entry.record}


@operations.on("DeleteAccessEntry")
def delete_entry(request: Request) -> Json:
    _entry(request).remove()
    return {}


@operations.on("AssociateAccessPolicy")
def associate_policy(request: Request) -> Json:
    entry, arn, scope = _entry(request), request["policyArn"], {"namespaces": []} | request["accessScope"]
    if entry.record["type"] not in ("STANDARD", "EC2"):
        raise invalid(f"Access policies cannot be associated with an access entry of type {entry.record['type']}")
    if not _ACCESS_POLICY.fullmatch(arn):
        raise invalid(f"The specified policyArn {arn} could not be found")
    if "type" not in scope or (scope["type"] == "namespace") != bool(scope["namespaces"]):
        raise invalid("accessScope needs a type, and takes namespaces exactly when that type is namespace")
    now, policies = entry.region.now(), entry.record["policies"]
    association = {"policyArn": arn, "accessScope": scope, "modifiedAt": now}
    policies[arn] = policies.get(arn, {"associatedAt": now}) | association
    return given(request, "clusterName", "principalArn") | {"associatedAccessPolicy": policies[arn]}


@operations.on("DisassociateAccessPolicy")
def disassociate_policy(request: Request) -> Json:
    if _entry(request).record["policies"].pop(request["policyArn"], None) is None:
        raise not_found("associated access policy", request["policyArn"])
    return {}


@operations.on("ListAssociatedAccessPolicies")
def list_policies(request: Request) -> Json:
    policies = listing(request, "associatedAccessPolicies", _entry(request).record["policies"])
    return given(request, "clusterName", "principalArn") | policies


def _uses_entries(cluster: Resource) -> bool:
    return bool(cluster.record["accessConfig"]["authenticationMode"] != "CONFIG_MAP")


def _cluster(request: Request) -> Resource:
    writes = request.operation.startswith(("Create", "Update", "Associate"))
    cluster = running_cluster_of(request) if writes else cluster_of(request)
    if not _uses_entries(cluster):
        raise invalid_request(
            "The cluster's authentication mode must be set to one of [API, API_AND_CONFIG_MAP] "
            "to perform this operation."
        )
    return cluster


def _entry(request: Request) -> Resource:
    _cluster(request)
    return child_of(request, KIND, request["principalArn"])


def _add(cluster: Resource, values: Json) -> Resource:
    principal = values["principalArn"]
    account, _, resource = principal.removeprefix("arn:aws:iam::").partition(":")
    path = f"{resource.partition('/')[0]}/{account}/{resource.rpartition('/')[2]}"
    arn = cluster.region.arn(f"access-entry/{cluster.name}/{path}/{uuid.uuid4()}")
    standard = (values.get("username") or _default_username(principal), values.get("kubernetesGroups", []))
    username, groups = _NODE_TYPES.get(values["type"], standard)
    record = values | {"accessEntryArn": arn, "username": username, "kubernetesGroups": groups, "policies": {}}
    return cluster.region.add(KIND, principal, arn, record, cluster)


def _default_username(principal: str) -> str:
    if ":role/" not in principal:
        return principal
    account, name = principal.split(":")[4], principal.rpartition("/")[2]
    return f"arn:aws:sts::{account}:assumed-role/{name}/" + "{{SessionName}}"


def _is_principal(account: str, arn: str, entry_type: str) -> bool:
    parts = _PRINCIPAL.fullmatch(arn)
    if parts is None or (entry_type != "STANDARD" and (parts["kind"], parts["account"]) != ("role", account)):
        return False
    return parts["kind"] == "root" or parts["account"] != account or backend_of(account).principal(arn) is not None


def _check_identity(request: Request, entry_type: str) -> None:
    groups, username = request.get("kubernetesGroups", []), request.get("username", "")
    if entry_type != "STANDARD" and (groups or username):
        raise invalid(f"kubernetesGroups and username cannot be set for an access entry of type {entry_type}")
    if username.startswith(_RESERVED_PREFIXES):
        raise invalid(f"The username {username} is invalid: it starts with a reserved prefix")
    for group in groups:
        if group.startswith("system:"):
            raise invalid(f"The kubernetes group name {group} is invalid, it cannot start with system:")
