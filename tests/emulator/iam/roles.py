"""Roles."""

from emulator.calls import AwsError, Json
from emulator.iam import tags, trust, views
from emulator.iam.attachments import requested_boundary
from emulator.iam.backend import DEFAULT_SESSION_SECONDS, backend_of, entity_of, modifiable
from emulator.moto_bridge import moto
from emulator.service import Operations, Request

operations = Operations()


@operations.on("CreateRole")
def create_role(request: Request) -> Json:
    document, trusted_ids = trust.parse(request.account, request["AssumeRolePolicyDocument"])
    tag_values = tags.merged("Role", {}, request)
    backend, boundary = backend_of(request.account), requested_boundary(request)
    role = backend.add_role(request["RoleName"], document, request.get("Path", "/"), request.get("Description"))
    backend.set_boundary(role, boundary)
    role.max_session_duration = request.get("MaxSessionDuration", DEFAULT_SESSION_SECONDS)
    role.trusted_ids, role.tag_values = trusted_ids, tag_values
    role.max_signin_session_duration = request.get("MaxSigninSessionDuration")
    # In LocalStack's recording this one reply has the trust policy as it was sent.
    sent = {"AssumeRolePolicyDocument": views.encoded(request["AssumeRolePolicyDocument"])}
    return {"Role": views.role_summary(role) | views.unlisted(role) | sent}


@operations.on("GetRole")
def get_role(request: Request) -> Json:
    return {"Role": views.role(entity_of(request, "Role"))}


@operations.on("ListRoles")
def list_roles(request: Request) -> Json:
    return views.listing(request, "Roles", backend_of(request.account).roles.values(), views.listed_role)


@operations.on("UpdateRole")
def update_role(request: Request) -> Json:
    # As the model says, leaving the duration out applies the default.
    duration = request.get("MaxSessionDuration", DEFAULT_SESSION_SECONDS)
    signin, reset_signin = request.get("MaxSigninSessionDuration"), request.get("ResetMaxSigninSessionDuration")
    if signin and reset_signin:
        raise AwsError("InvalidInput", "MaxSigninSessionDuration cannot be both set and reset.")
    only_description = duration == DEFAULT_SESSION_SECONDS and not signin and not reset_signin
    role = entity_of(request, "Role") if only_description else modifiable(request, "Role")
    role.description, role.max_session_duration = request.get("Description", role.description), duration
    if signin or reset_signin:
        role.max_signin_session_duration = signin
    return {}


@operations.on("UpdateRoleDescription")
def update_role_description(request: Request) -> Json:
    moto(request)
    return get_role(request)


@operations.on("UpdateAssumeRolePolicy")
def update_assume_role_policy(request: Request) -> Json:
    role = modifiable(request, "Role")
    role.assume_role_policy_document, role.trusted_ids = trust.parse(request.account, request["PolicyDocument"])
    return {}


@operations.on("DeleteRole")
def delete_role(request: Request) -> Json:
    modifiable(request, "Role")
    return moto(request)
