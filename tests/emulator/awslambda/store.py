"""moto's backend, and what is kept beside it."""

from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from moto.awslambda.utils import get_backend
from moto.core.config import default_user_config

from emulator.calls import AwsError, Json
from emulator.service import Request

default_user_config["lambda"] = {"use_docker": False}
# moto looks roles up in IAM, whose backends must be of the emulator's class from the first.
import_module("emulator.iam")


@dataclass
class Extras:
    settings: dict[str, Json] = field(default_factory=dict)
    """By the ARN of a function, a version or an alias."""
    last_versions: dict[str, int] = field(default_factory=dict)
    signing_configs: dict[str, Json] = field(default_factory=dict)


def backend_of(request: Request) -> Any:
    return get_backend(request.account, request.region)


def extras_of(backend: Any) -> Extras:
    extras: Extras = vars(backend).setdefault("extras", Extras())
    return extras


def extras(request: Request) -> Extras:
    return extras_of(backend_of(request))


def latest(request: Request) -> Any:
    return backend_of(request).get_function(request["FunctionName"])


def qualified_arn(request: Request) -> str:
    """The ARN of what a call is about, which must exist."""
    backend_of(request).get_function(request["FunctionName"], request.get("Qualifier"))
    return ":".join(filter(None, [latest(request).function_arn, request.get("Qualifier")]))


def settings_of(request: Request) -> Json:
    return extras(request).settings.setdefault(qualified_arn(request), {})


def forget_settings(request: Request, arn: str) -> None:
    kept = extras(request).settings
    for each in [each for each in kept if each == arn or each.startswith(f"{arn}:")]:
        del kept[each]


def invalid(message: str) -> AwsError:
    return AwsError("InvalidParameterValueException", message)


def conflict(message: str) -> AwsError:
    return AwsError("ResourceConflictException", message)


def not_found(message: str = "The resource you requested does not exist.") -> AwsError:
    return AwsError("ResourceNotFoundException", message)
