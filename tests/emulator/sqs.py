"""moto's sqs."""

from moto.sqs.models import sqs_backends

from emulator.calls import Json
from emulator.moto_bridge import forget, moto
from emulator.service import Request


def handle(request: Request) -> Json:
    return moto(request)


def reset(account: str | None) -> None:
    forget(sqs_backends, account)


def inventory(account: str, region: str) -> list[str]:
    return [queue.queue_arn for queue in sqs_backends[account][region].queues.values()]
