"""Route 53 is moto's, with caller references that count, strict and slow changes, and AWS's spelling of names."""

from moto.route53.models import route53_backends

from emulator.calls import Json
from emulator.moto_bridge import forget, moto
from emulator.route53 import health_checks, records, zones
from emulator.service import Request

_OPERATIONS = health_checks.operations | records.operations | zones.operations


def handle(request: Request) -> Json:
    return _OPERATIONS.get(request.operation, moto)(request)


def reset(account: str | None) -> None:
    forget(route53_backends, account)


def inventory(account: str, _region: str) -> list[str]:
    backend = route53_backends[account]["aws"]
    found = [f"healthcheck/{name}" for name in backend.health_checks]
    for zone in backend.zones.values():
        found += [zone.id, *(f"{zone.id}/{'/'.join(key)}" for key in records.added_to(zone))]
    return found
