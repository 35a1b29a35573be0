"""All services behind one lock. Each is imported on first use, which keeps start-up short."""

import sys
import threading
import traceback
from importlib import import_module
from typing import Any

from moto.core.exceptions import JsonRESTError, ServiceException

from emulator import clock, passthrough, schedule
from emulator.calls import AwsError, Call, Reply, gap
from emulator.decoding import input_of
from emulator.models import PROTOCOLS, operation_model
from emulator.replies import failure_reply, result_reply
from emulator.service import Request
from emulator.validation import validate

lock = threading.RLock()


def execute(call: Call, endpoint: str) -> Reply:
    with lock:
        try:
            return _execute(call, endpoint)
        except AwsError as error:
            return failure_reply(call, error)
        except ServiceException as error:
            return failure_reply(call, AwsError(error.code, error.message))
        except JsonRESTError as error:
            return failure_reply(call, AwsError(error.error_type.rpartition("#")[2], error.message))
        except Exception as error:
            traceback.print_exc()
            return failure_reply(call, gap(f"{call.service} {call.operation} crashed: {error!r}"))


def inventory(account: str, region: str) -> list[str]:
    with lock:
        schedule.settle(account)
        return [item for service in _loaded() for item in service.inventory(account, region)]


def reset(account: str | None) -> None:
    with lock:
        for service in _loaded():
            service.reset(account)
        passthrough.reset(account)
        schedule.reset(account)
        clock.reset(account)


def advance(account: str, seconds: float) -> None:
    with lock:
        clock.advance(account, seconds)


def load(service: str) -> Any:
    with lock:
        return import_module(_module_of(service))


def _module_of(service: str) -> str:
    """No import statement can name a package `lambda`."""
    return f"emulator.{'awslambda' if service == 'lambda' else service}"


def _loaded() -> list[Any]:
    """EKS comes before EC2, since a cluster whose deletion has just ended takes its security group along."""
    names = (_module_of(service) for service in dict.fromkeys(("eks", *PROTOCOLS)))
    return [sys.modules[name] for name in names if name in sys.modules]


def _execute(call: Call, endpoint: str) -> Reply:
    if call.service not in PROTOCOLS:
        return passthrough.execute(call, endpoint)
    service = load(call.service)
    schedule.settle(call.account)
    # What EKS has finished by now shows in EC2 and IAM too.
    if eks := sys.modules.get("emulator.eks"):
        eks.settle(call.account)
    if call.service == "ec2":
        return Reply(*service.handle(call.operation, dict(call.parameters), call.account, call.region))
    if call.service == "s3":
        reply: Reply = service.handle(call, endpoint)
        return reply
    operation = operation_model(call.service, call.operation)
    if operation is None:
        raise gap(f"{call.service} has no operation {call.operation!r}")
    values = input_of(call)
    validate(call.service, operation.input_shape, values)
    request = Request(call.service, call.operation, values, call.account, call.region, call.access_key, endpoint)
    return result_reply(call, service.handle(request))
