"""Entities as replies show them. Lists show less than the matching Get call does."""

from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import quote

from emulator.calls import Json
from emulator.iam import trust
from emulator.iam.backend import boundary_of
from emulator.service import Request, page


def encoded(document: str) -> str:
    return quote(document, safe="")


def summary(kind: str, entity: Any) -> Json:
    names = {f"{kind}Name": entity.name, f"{kind}Id": entity.id}
    return names | {"Path": entity.path, "Arn": entity.arn, "CreateDate": entity.create_date}


def tags(entity: Any) -> list[Json]:
    return [{"Key": key, "Value": value} for key, value in getattr(entity, "tag_values", {}).items()]


def unlisted(entity: Any) -> Json:
    """The members of a role or user that lists leave out."""
    arn = boundary_of(entity)
    # Cloud Custodian's recordings have this type, which is not the one in AWS's model.
    boundary = {"PermissionsBoundaryType": "Policy", "PermissionsBoundaryArn": arn} if arn else None
    return {"PermissionsBoundary": boundary, "Tags": tags(entity) or None}


def role_summary(role: Any) -> Json:
    return summary("Role", role) | {"AssumeRolePolicyDocument": encoded(trust.read(role))}


def listed_role(role: Any) -> Json:
    return role_summary(role) | {"Description": role.description, "MaxSessionDuration": role.max_session_duration}


def role(role: Any) -> Json:
    signin = getattr(role, "max_signin_session_duration", None)
    return listed_role(role) | unlisted(role) | {"RoleLastUsed": {}, "MaxSigninSessionDuration": signin}


def listed_profile(profile: Any) -> Json:
    return summary("InstanceProfile", profile) | {"Roles": [role_summary(role) for role in profile.roles]}


def listed_policy(policy: Any) -> Json:
    return summary("Policy", policy) | {
        "DefaultVersionId": policy.default_version_id,
        "AttachmentCount": policy.attachment_count,
        "PermissionsBoundaryUsageCount": policy.backend.boundary_uses[policy.arn],
        "IsAttachable": True,
        "UpdateDate": policy.update_date,
    }


def listed_version(version: Any) -> Json:
    return {"VersionId": version.version_id, "IsDefaultVersion": version.is_default, "CreateDate": version.create_date}


def version(version: Any) -> Json:
    return listed_version(version) | {"Document": encoded(version.document)}


def one_page(request: Request, items: dict[str, Any]) -> tuple[list[Any], Json]:
    """The requested page of `items` in key order, and the members that say whether more follow."""
    found, marker = page(items, request.get("Marker"), request.get("MaxItems", 100), "InvalidInput")
    return found, {"IsTruncated": marker is not None, "Marker": marker}


def listing(request: Request, member: str, entities: Iterable[Any], view: Callable[[Any], Json]) -> Json:
    prefix = request.get("PathPrefix", "/")
    matching = {f"{entity.name.lower()} {entity.id}": entity for entity in entities if entity.path.startswith(prefix)}
    found, paging = one_page(request, matching)
    return {member: [view(entity) for entity in found]} | paging
