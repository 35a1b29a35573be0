"""Elastic Load Balancing is moto's, with creates that repeat, slow states, and AWS's spelling of what it is sent."""

from moto.elbv2.models import elbv2_backends

from emulator.calls import Json
from emulator.elbv2 import balancers, groups, listeners
from emulator.moto_bridge import forget, moto
from emulator.service import Request

_operations = balancers.operations | groups.operations | listeners.operations


def handle(request: Request) -> Json:
    return _operations.get(request.operation, moto)(request)


def reset(account: str | None) -> None:
    forget(elbv2_backends, account)


def inventory(account: str, region: str) -> list[str]:
    backend = elbv2_backends[account][region]
    found = [listener for balancer in backend.load_balancers.values() for listener in balancer.listeners.values()]
    rules = [rule for listener in found for rule in listener.rules.values() if not rule.is_default]
    return [*backend.load_balancers, *backend.target_groups, *(each.arn for each in found + rules)]
