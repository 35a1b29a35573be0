"""IAM: moto's entities and policy validation, with the rules and reply shapes of AWS's that moto lacks."""

from moto.iam.models import iam_backends

from emulator.calls import Json
from emulator.iam import attachments, details, oidc, policies, profiles, roles, service_linked, tags, users
from emulator.iam.backend import backend_of
from emulator.moto_bridge import forget, moto
from emulator.service import Operation, Request

_MODULES = (attachments, details, oidc, policies, profiles, roles, service_linked, tags, users)
_OPERATIONS: dict[str, Operation] = {
    name: operation for module in _MODULES for name, operation in module.operations.items()
}


def handle(request: Request) -> Json:
    service_linked.settle(request.account)
    return _OPERATIONS.get(request.operation, moto)(request)


def fail_next_role_deletion(account: str, reason: str) -> None:
    backend_of(account).deletion_failures.append(reason)


def reset(account: str | None) -> None:
    forget(iam_backends, account)


def inventory(account: str, region: str) -> list[str]:
    service_linked.settle(account)
    backend = backend_of(account)
    kinds = (backend.roles, backend.users, backend.groups, backend.instance_profiles, backend.open_id_providers)
    return [entity.arn for kind in kinds for entity in kind.values()] + [item.arn for item in backend.local_policies()]
