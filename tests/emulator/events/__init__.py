"""EventBridge: moto's buses, rules and archives, with AWS's limits and refusals. Global endpoints are ours."""

from moto.events.models import events_backends

from emulator.calls import Json, gap
from emulator.events import archives, endpoints, rules
from emulator.moto_bridge import forget, moto
from emulator.service import Request

_OPERATIONS = rules.operations | archives.operations | endpoints.operations


def handle(request: Request) -> Json:
    # moto would deliver events to one, which could mean calling a host beyond loopback.
    if request.operation == "CreateApiDestination":
        raise gap("events CreateApiDestination is not emulated")
    return _OPERATIONS.get(request.operation, moto)(request)


def reset(account: str | None) -> None:
    forget(events_backends, account)


def inventory(account: str, region: str) -> list[str]:
    backend = events_backends[account][region]
    buses = backend.event_buses.values()
    return [
        *(bus.arn for bus in buses if bus.name != "default"),
        *(rule.arn for bus in buses for rule in bus.rules.values() if not rule.managed_by),
        *(archive.arn for archive in backend.archives.values()),
        *(endpoint["Arn"] for endpoint in endpoints.kept(backend).values()),
    ]
