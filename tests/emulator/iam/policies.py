"""Managed policies and their versions."""

from emulator.calls import AwsError, Json
from emulator.iam import tags, views
from emulator.iam.backend import aws_policies, backend_of, boundary_of, entity_of, modifiable
from emulator.moto_bridge import moto
from emulator.service import Operations, Request

operations = Operations()

_SIZE_QUOTA = 6144


def size_of(document: str) -> int:
    """IAM's quotas do not count white space."""
    return len("".join(document.split()))


@operations.on("CreatePolicy")
def create_policy(request: Request) -> Json:
    backend, name = backend_of(request.account), request["PolicyName"]
    tag_values = tags.merged("Policy", {}, request)
    if name.lower() in backend.policy_names:
        message = f"A policy called {name} already exists. Duplicate names are not allowed."
        raise AwsError("EntityAlreadyExists", message)
    policy = backend.create_policy(request.get("Description"), request.get("Path"), _document(request), name, [])
    policy.tag_values = tag_values
    backend.policy_names.add(name.lower())
    backend.policy_arns[policy.arn.lower()] = policy.arn
    return {"Policy": views.listed_policy(policy) | {"Tags": views.tags(policy) or None}}


@operations.on("GetPolicy")
def get_policy(request: Request) -> Json:
    policy = entity_of(request, "Policy")
    return {
        "Policy": views.listed_policy(policy) | {"Description": policy.description or None, "Tags": views.tags(policy)}
    }


@operations.on("ListPolicies")
def list_policies(request: Request) -> Json:
    backend, scope = backend_of(request.account), request.get("Scope", "All")
    policies = backend.local_policies() if scope != "AWS" else []
    if scope != "Local":
        policies += [backend.get_policy(arn) for arn in aws_policies()]
    uses = backend.boundary_uses
    if request.get("PolicyUsageFilter") == "PermissionsBoundary":
        policies = [policy for policy in policies if uses[policy.arn]]
    elif request.get("PolicyUsageFilter"):
        policies = [policy for policy in policies if policy.attachment_count]
    elif request.get("OnlyAttached"):
        policies = [policy for policy in policies if policy.attachment_count or uses[policy.arn]]
    return views.listing(request, "Policies", policies, views.listed_policy)


@operations.on("DeletePolicy")
def delete_policy(request: Request) -> Json:
    backend, policy = backend_of(request.account), modifiable(request, "Policy")
    if backend.boundary_uses[policy.arn]:
        raise AwsError("DeleteConflict", "Cannot delete a policy used as a permissions boundary.")
    backend.delete_policy(policy.arn)
    backend.policy_names.remove(policy.name.lower())
    del backend.policy_arns[policy.arn.lower()]
    return {}


@operations.on("CreatePolicyVersion")
def create_version(request: Request) -> Json:
    policy, backend = modifiable(request, "Policy"), backend_of(request.account)
    version = backend.create_policy_version(policy.arn, _document(request), request.get("SetAsDefault", False))
    policy.update_date = version.create_date
    return {"PolicyVersion": views.listed_version(version)}


@operations.on("SetDefaultPolicyVersion")
def set_default_version(request: Request) -> Json:
    # moto would unmark a version that is the default already.
    return {} if modifiable(request, "Policy").default_version_id == request["VersionId"] else moto(request)


@operations.on("GetPolicyVersion")
def get_version(request: Request) -> Json:
    version = backend_of(request.account).get_policy_version(request["PolicyArn"], request["VersionId"])
    return {"PolicyVersion": views.version(version)}


@operations.on("ListPolicyVersions")
def list_versions(request: Request) -> Json:
    versions = entity_of(request, "Policy").versions
    newest_first = {f"{10**9 - int(version.version_id[1:])}": version for version in versions}
    found, paging = views.one_page(request, newest_first)
    return {"Versions": [views.listed_version(version) for version in found]} | paging


@operations.on("ListEntitiesForPolicy")
def list_entities(request: Request) -> Json:
    backend, arn = backend_of(request.account), entity_of(request, "Policy").arn
    kinds = {"Group": backend.groups, "Role": backend.roles, "User": backend.users}
    if (only := request.get("EntityFilter")) in kinds:
        kinds = {only: kinds[only]}
    usage = request.get("PolicyUsageFilter")
    users = {
        f"{kind} {entity.name}": (kind, entity)
        for kind, entities in kinds.items()
        for entity in entities.values()
        if entity.path.startswith(request.get("PathPrefix", "/"))
        and (
            (usage != "PermissionsBoundary" and arn in entity.managed_policies)
            or (usage != "PermissionsPolicy" and arn == boundary_of(entity))
        )
    }
    found, paging = views.one_page(request, users)
    result: Json = {"PolicyGroups": [], "PolicyRoles": [], "PolicyUsers": []}
    for kind, entity in found:
        result[f"Policy{kind}s"].append(views.summary(kind, entity))
    return result | paging


def _document(request: Request) -> str:
    document: str = request["PolicyDocument"]
    if size_of(document) > _SIZE_QUOTA:
        raise AwsError("LimitExceeded", f"Cannot exceed quota for PolicySize: {_SIZE_QUOTA}")
    return document
