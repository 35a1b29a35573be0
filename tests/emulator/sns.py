"""moto's sns."""

from moto.sns.models import sns_backends

from emulator.calls import Json
from emulator.moto_bridge import forget, moto
from emulator.service import Request


def handle(request: Request) -> Json:
    return moto(request)


def reset(account: str | None) -> None:
    forget(sns_backends, account)


def inventory(account: str, region: str) -> list[str]:
    return [*sns_backends[account][region].topics, *sns_backends[account][region].subscriptions]
