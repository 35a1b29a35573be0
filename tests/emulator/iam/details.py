"""GetAccountAuthorizationDetails: a whole account, a page at a time."""

from typing import Any

from emulator.calls import Json
from emulator.iam import views
from emulator.iam.backend import AWS_POLICY_PREFIX, backend_of
from emulator.service import Operations, Request

operations = Operations()


@operations.on("GetAccountAuthorizationDetails")
def account_details(request: Request) -> Json:
    backend = backend_of(request.account)
    kinds = {
        "User": backend.users.values(),
        "Group": backend.groups.values(),
        "Role": backend.roles.values(),
        "LocalManagedPolicy": backend.local_policies(),
        # Of AWS's own policies, only those that the account uses are shown.
        "AWSManagedPolicy": [
            policy
            for arn, policy in backend.managed_policies.items()
            if arn.startswith(AWS_POLICY_PREFIX) and (policy.attachment_count or backend.boundary_uses[arn])
        ],
    }
    wanted = request.get("Filter") or kinds
    entities = {f"{kind} {entity.name}": (kind, entity) for kind in wanted for entity in kinds[kind]}
    found, paging = views.one_page(request, entities)
    result: Json = {"UserDetailList": [], "GroupDetailList": [], "RoleDetailList": [], "Policies": []}
    for kind, entity in found:
        if kind.endswith("Policy"):
            result["Policies"].append(_policy(entity))
        else:
            result[f"{kind}DetailList"].append(_holder(kind, entity))
    return result | paging


def _holder(kind: str, entity: Any) -> Json:
    inline = [{"PolicyName": name, "PolicyDocument": views.encoded(text)} for name, text in entity.policies.items()]
    detail = views.summary(kind, entity) | views.unlisted(entity)
    detail |= {f"{kind}PolicyList": inline, "AttachedManagedPolicies": entity.attached_managed_policies}
    if kind == "Role":
        profiles = [views.listed_profile(profile) for profile in entity.instance_profile_list]
        detail |= views.role(entity) | {"InstanceProfileList": profiles}
    elif kind == "User":
        detail["GroupList"] = entity.group_list
    return detail | {"Tags": views.tags(entity)}


def _policy(policy: Any) -> Json:
    versions = [views.version(version) for version in reversed(policy.versions)]
    return views.listed_policy(policy) | {
        "Description": policy.description or None,
        "PolicyVersionList": versions,
    }
