"""moto's ecr."""

from moto.ecr.models import ecr_backends

from emulator.calls import Json
from emulator.moto_bridge import forget, moto
from emulator.service import Request


def handle(request: Request) -> Json:
    return moto(request)


def reset(account: str | None) -> None:
    forget(ecr_backends, account)


def inventory(account: str, region: str) -> list[str]:
    return [repository.arn for repository in ecr_backends[account][region].repositories.values()]
