"""moto's iam."""

from moto.iam.models import iam_backends

from emulator.calls import Json
from emulator.moto_bridge import forget, moto
from emulator.service import Request


def handle(request: Request) -> Json:
    return moto(request)


def reset(account: str | None) -> None:
    forget(iam_backends, account)


def inventory(account: str, region: str) -> list[str]:
    backend = iam_backends[account]["aws"]
    kinds = (backend.roles, backend.users, backend.groups, backend.instance_profiles, backend.open_id_providers)
    return [item.arn for kind in kinds for item in kind.values()] + list(backend.managed_policies)
