"""Users and groups."""

import uuid
from functools import partial
from typing import Any

from emulator import clock
from emulator.calls import AwsError, Json
from emulator.iam import tags, views
from emulator.iam.attachments import requested_boundary
from emulator.iam.backend import backend_of, entity_of
from emulator.moto_bridge import moto
from emulator.service import Operations, Request

operations = Operations()


@operations.on("CreateUser")
def create_user(request: Request) -> Json:
    backend, name = backend_of(request.account), request["UserName"]
    boundary, tag_values = requested_boundary(request), tags.merged("User", {}, request)
    user = backend.create_user(request.region, name, request.get("Path", "/"))
    user.id = _unique_id("AIDA")
    user.tag_values, user.service_credentials = tag_values, {}
    backend.set_boundary(user, boundary)
    return get_user(request)


@operations.on("GetUser")
def get_user(request: Request) -> Json:
    if "UserName" not in request.input:
        return moto(request)
    user = entity_of(request, "User")
    return {"User": views.summary("User", user) | views.unlisted(user)}


@operations.on("ListUsers")
def list_users(request: Request) -> Json:
    return views.listing(request, "Users", backend_of(request.account).users.values(), partial(views.summary, "User"))


@operations.on("DeleteUser")
def delete_user(request: Request) -> Json:
    user = entity_of(request, "User")
    _refuse_while(
        {
            "delete login profile": user.password,
            "delete access keys": user.access_keys,
            "delete signing certificates": user.signing_certificates,
            "delete SSH public keys": user.ssh_public_keys,
            "delete service specific credentials": user.service_credentials,
            "delete MFA device": user.mfa_devices,
            "remove users from group": user.group_list,
        }
    )
    return moto(request)


@operations.on("CreateGroup")
def create_group(request: Request) -> Json:
    group = backend_of(request.account).create_group(request["GroupName"], request.get("Path", "/"))
    group.id = _unique_id("AGPA")
    return {"Group": views.summary("Group", group)}


@operations.on("GetGroup")
def get_group(request: Request) -> Json:
    group = entity_of(request, "Group")
    members = views.listing(request, "Users", group.users, partial(views.summary, "User"))
    return {"Group": views.summary("Group", group)} | members


@operations.on("ListGroups")
def list_groups(request: Request) -> Json:
    groups = backend_of(request.account).groups.values()
    return views.listing(request, "Groups", groups, partial(views.summary, "Group"))


@operations.on("DeleteGroup")
def delete_group(request: Request) -> Json:
    group = entity_of(request, "Group")
    _refuse_while(
        {
            "remove users from group": group.users,
            "detach all policies": group.managed_policies,
            "delete policies": group.policies,
        }
    )
    return moto(request)


@operations.on("UpdateUser", "UpdateGroup")
def move(request: Request) -> Json:
    kind, backend = request.operation.removeprefix("Update"), backend_of(request.account)
    entity, entities = entity_of(request, kind), backend.users if kind == "User" else backend.groups
    name = request.get(f"New{kind}Name", entity.name)
    if entities.get(name, entity) is not entity:
        raise AwsError("EntityAlreadyExists", f"{kind} with name {name} already exists.")
    entities[name] = entities.pop(entity.name)
    entity.name, entity.path = name, request.get("NewPath", entity.path)
    return {}


@operations.on("CreateServiceSpecificCredential")
def create_credential(request: Request) -> Json:
    user, identifier = entity_of(request, "User"), _unique_id("ACCA")
    user.service_credentials[identifier] = {
        "ServiceSpecificCredentialId": identifier,
        "ServiceName": request["ServiceName"],
        "ServiceUserName": f"{user.name}-at-{request.account}",
        "ServicePassword": uuid.uuid4().hex,
        "UserName": user.name,
        "Status": "Active",
        "CreateDate": clock.timestamp(request.account),
    }
    return {"ServiceSpecificCredential": user.service_credentials[identifier]}


@operations.on("ListServiceSpecificCredentials")
def list_credentials(request: Request) -> Json:
    credentials, service = _credentials(request), request.get("ServiceName")
    matching = {key: item for key, item in credentials.items() if service in (None, item["ServiceName"])}
    found, paging = views.one_page(request, matching)
    return {"ServiceSpecificCredentials": found} | paging


@operations.on("DeleteServiceSpecificCredential")
def delete_credential(request: Request) -> Json:
    if _credentials(request).pop(request["ServiceSpecificCredentialId"], None) is None:
        raise AwsError("NoSuchEntity", f"No such credential {request['ServiceSpecificCredentialId']} exists")
    return {}


def _credentials(request: Request) -> dict[str, Json]:
    if "UserName" not in request.input:
        raise AwsError("ValidationError", "Must specify userName when calling with non-User credentials")
    credentials: dict[str, Json] = entity_of(request, "User").service_credentials
    return credentials


def _refuse_while(blockers: dict[str, Any]) -> None:
    for remedy, present in blockers.items():
        if present:
            raise AwsError("DeleteConflict", f"Cannot delete entity, must {remedy} first.")


def _unique_id(prefix: str) -> str:
    return prefix + uuid.uuid4().hex[:17].upper()
