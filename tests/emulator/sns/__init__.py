"""SNS: moto's topics, subscriptions and tags. Attributes are kept here, since moto drops some and checks few."""

from moto.sns.models import sns_backends

from emulator.calls import Json, gap
from emulator.moto_bridge import forget, moto
from emulator.service import Request
from emulator.sns import platforms, subscriptions, topics

_OPERATIONS = topics.operations | subscriptions.operations | platforms.operations


def handle(request: Request) -> Json:
    # moto would deliver a published message, which could mean calling a host beyond loopback.
    if request.operation.startswith("Publish") or request.operation.endswith("Permission"):
        raise gap(f"sns {request.operation} is not emulated")
    for member in ("TopicArn", "ResourceArn", "SubscriptionArn"):
        arn = request.get(member)
        if arn is not None and not (arn.startswith("arn:aws:sns:") and arn.count(":") >= 5):
            raise topics.invalid(member, "It is not the ARN of an SNS resource")
    return _OPERATIONS.get(request.operation, moto)(request)


def reset(account: str | None) -> None:
    forget(sns_backends, account)


def inventory(account: str, region: str) -> list[str]:
    backend = topics.backend_of(account, region)
    return [*backend.topics, *backend.subscriptions, *backend.applications, *backend.platform_endpoints]
