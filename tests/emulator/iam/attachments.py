"""Attached policies, inline policies and permissions boundaries of roles, users and groups."""

from functools import partial

from emulator.calls import AwsError, Json
from emulator.iam import views
from emulator.iam.backend import backend_of, boundary_of, entity_of, modifiable
from emulator.iam.policies import size_of
from emulator.moto_bridge import moto
from emulator.service import Operations, Request

operations = Operations()

_ATTACHMENT_QUOTA = 10
_INLINE_SIZE_QUOTAS = {"Role": 10240, "User": 2048, "Group": 5120}


def requested_boundary(request: Request) -> str | None:
    arn = request.get("PermissionsBoundary")
    return backend_of(request.account).get_policy(arn).arn if arn else None


def _attach(kind: str, request: Request) -> Json:
    entity, policy = modifiable(request, kind), entity_of(request, "Policy")
    if policy.arn not in entity.managed_policies and len(entity.managed_policies) >= _ATTACHMENT_QUOTA:
        raise AwsError("LimitExceeded", f"Cannot exceed quota for PoliciesPer{kind}: {_ATTACHMENT_QUOTA}")
    policy.attach_to(entity)
    return {}


def _detach(kind: str, request: Request) -> Json:
    entity = modifiable(request, kind)
    policy = entity.managed_policies.get(backend_of(request.account).spelled(request["PolicyArn"]))
    if policy is None:
        raise AwsError("NoSuchEntity", f"Policy {request['PolicyArn']} was not found.")
    policy.detach_from(entity)
    return {}


def _put_inline(kind: str, request: Request) -> Json:
    entity = modifiable(request, kind)
    documents = entity.policies | {request["PolicyName"]: request["PolicyDocument"]}
    quota = _INLINE_SIZE_QUOTAS[kind]
    if sum(map(size_of, documents.values())) > quota:
        message = f"Maximum policy size of {quota} bytes exceeded for {kind.lower()} {entity.name}"
        raise AwsError("LimitExceeded", message)
    return moto(request)


def _get_inline(kind: str, request: Request) -> Json:
    result = moto(request)
    return result | {"PolicyDocument": views.encoded(entity_of(request, kind).policies[request["PolicyName"]])}


def _put_boundary(kind: str, request: Request) -> Json:
    backend_of(request.account).set_boundary(modifiable(request, kind), requested_boundary(request))
    return {}


def _delete_boundary(kind: str, request: Request) -> Json:
    entity = modifiable(request, kind)
    if boundary_of(entity) is None:
        raise AwsError("NoSuchEntity", f"The {kind.lower()} {entity.name} has no permissions boundary.")
    backend_of(request.account).set_boundary(entity, None)
    return {}


for _kind in ("Role", "User", "Group"):
    operations[f"Attach{_kind}Policy"] = partial(_attach, _kind)
    operations[f"Detach{_kind}Policy"] = partial(_detach, _kind)
    operations[f"Put{_kind}Policy"] = partial(_put_inline, _kind)
    operations[f"Get{_kind}Policy"] = partial(_get_inline, _kind)
for _kind in ("Role", "User"):
    operations[f"Put{_kind}PermissionsBoundary"] = partial(_put_boundary, _kind)
    operations[f"Delete{_kind}PermissionsBoundary"] = partial(_delete_boundary, _kind)
