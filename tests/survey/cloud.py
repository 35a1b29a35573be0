"""moto in this process, called through botocore with the engine's JSON."""

import base64
import socket
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from importlib import import_module
from types import SimpleNamespace
from typing import Any, NoReturn
from urllib.parse import urlsplit

import boto3
from botocore import xform_name
from botocore.awsrequest import AWSResponse
from botocore.config import Config
from botocore.exceptions import ClientError, ParamValidationError
from botocore.handlers import json_decode_policies
from moto.athena.models import AthenaBackend
from moto.backends import get_backend, list_of_moto_modules
from moto.core.base_backend import BackendDict
from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
from werkzeug.test import Client

Json = dict[str, Any]

ACCOUNT, REGION, ENDPOINT = "123456789012", "us-west-2", "http://127.0.0.1"

_session = boto3.Session(ACCOUNT, "unused", region_name=REGION)
_moto = DomainDispatcherApplication(create_backend_app)


def forbid_connections() -> None:
    """Some of moto's services would start containers, or call the URLs that they are given."""

    def refuse(*_: object) -> NoReturn:
        raise OSError("the survey makes no connections")

    for name in ("connect", "connect_ex"):
        setattr(socket.socket, name, refuse)
    socket.getaddrinfo = refuse  # type: ignore[assignment]


def keep_creation_times() -> None:
    """moto gives the time of each read as a work group's `CreationTime`, which makes it another one every second.

    Athena's model describes that member as the time at which the work group was created.
    """
    read = AthenaBackend.get_work_group

    def read_with_first_time(backend: AthenaBackend, name: str) -> Json | None:
        if record := read(backend, name):
            record["CreationTime"] = vars(backend.work_groups[name]).setdefault("created", record["CreationTime"])
        return record

    setattr(AthenaBackend, read.__name__, read_with_first_time)


def services() -> list[str]:
    modules = set(list_of_moto_modules())
    return [name for name in _session.get_available_services() if _module(name) in modules]


def _module(service: str) -> str:
    return "awslambda" if service == "lambda" else service.replace("-", "")


@cache
def serves(service: str, operation: str) -> bool:
    """Whether moto's backend or its request handler has a method for the operation."""
    backends: Any = get_backend(service)  # type: ignore[call-overload]
    handlers = import_module(f"moto.{_module(service)}.urls").url_paths.values()
    holders = [backends.backend, *(getattr(handler, "__self__", None) for handler in handlers)]
    return any(hasattr(holder, xform_name(operation)) for holder in holders)


def reset() -> None:
    BackendDict.reset()


def _send(request: Any, **_: object) -> Any:
    headers = {name: text.decode() if isinstance(text, bytes) else text for name, text in request.headers.items()}
    target = urlsplit(request.url)._replace(scheme="", netloc="").geturl() or "/"
    body = request.body.read() if hasattr(request.body, "read") else request.body
    reply = Client(_moto).open(target, base_url=ENDPOINT, method=request.method, headers=headers, data=body)
    raw = SimpleNamespace(stream=lambda: [reply.data])
    return AWSResponse(request.url, reply.status_code, dict(reply.headers), raw)


@cache
def client(service: str) -> Any:
    config = Config(retries={"total_max_attempts": 1}, inject_host_prefix=False)
    made = _session.client(service, endpoint_url=ENDPOINT, config=config)
    made.meta.events.register("before-send", _send)
    made.meta.events.unregister("after-call.iam", json_decode_policies)
    return made


def _converted(value: Any, shape: Any, keys: dict[str, str], *, is_reply: bool) -> Any:
    """Turns the engine's JSON into botocore's, or a reply the other way. `keys` has the engine's spellings."""

    def inner(part: Any, its_shape: Any) -> Any:
        return _converted(part, its_shape, keys, is_reply=is_reply)

    match shape.type_name:
        case "structure" if not shape.is_document_type:
            names = {name: (name, keys.get(name)) if is_reply else (keys.get(name), name) for name in shape.members}
            given = {name: pair for name, pair in names.items() if value.get(pair[0]) is not None}
            return {new: inner(value[old], shape.members[name]) for name, (old, new) in given.items()}
        case "list":
            return [inner(item, shape.member) for item in value if item is not None]
        case "map":
            return {key: inner(item, shape.value) for key, item in value.items() if item is not None}
        case "blob":
            return base64.b64encode(value).decode() if is_reply else base64.b64decode(value)
    return value.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ") if isinstance(value, datetime) else value


def call(service: str, keys: dict[str, str], operation: str, given: Json) -> Json:
    """The `reply`; or the error's `code` and `message`, and whether the call was `refused` and so had no effect."""
    model = client(service).meta.service_model.operation_model(operation)
    try:
        values = _converted(given, model.input_shape, keys, is_reply=False) if model.input_shape else {}
        reply = getattr(client(service), xform_name(operation))(**values)
        return {"reply": _converted(reply, model.output_shape, keys, is_reply=True) if model.output_shape else {}}
    except ParamValidationError as error:
        return {"code": "ValidationException", "message": str(error), "refused": True}
    except ClientError as error:
        code, status = error.response["Error"].get("Code") or "", error.response["ResponseMetadata"]["HTTPStatusCode"]
        # As for the SDK's adapters, a reply without a code says nothing of the resource.
        with suppress(ValueError):
            code, status = f"UnreadableReply{int(code or 0)}", 500
        return {"code": code, "message": str(error.response["Error"].get("Message")), "refused": status < 500}
    except Exception as error:
        return {"code": "MotoCrashed", "message": repr(error), "refused": False}
