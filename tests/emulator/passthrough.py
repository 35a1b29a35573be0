"""Services that the emulator has no code for, such as one that a user has just added, are plain moto's."""

from functools import cache
from importlib import import_module
from typing import Any

from moto.backends import get_backend

from emulator.calls import AwsError, Call, Reply, gap
from emulator.replies import failure_reply

_used: set[str] = set()


def execute(call: Call, endpoint: str) -> Reply:
    from werkzeug.test import Client

    if call.http is None:
        raise gap(f"the service {call.service} is not emulated")
    method, target, headers, body = call.http
    application = _application()
    try:
        reply = Client(application).open(
            target, base_url=endpoint, method=method, headers=headers | {"x-moto-account-id": call.account}, data=body
        )
    except Exception as error:
        return failure_reply(call, _lacking(call, repr(error)))
    finally:
        _used.update(application.app_instances)
    if reply.status_code >= 404 and reply.data.startswith((b"<!doctype html>", b"Not yet implemented")):
        return failure_reply(call, _lacking(call, f"HTTP status {reply.status_code}"))
    return Reply(reply.status_code, {name: value for name, value in reply.headers if name != "Date"}, reply.data)


def reset(account: str | None) -> None:
    for name in _used:
        backends = get_backend(name)  # type: ignore[call-overload]
        for each in [account] if account else list(backends):
            backends.pop(each, None)


def _lacking(call: Call, symptom: str) -> AwsError:
    return gap(f"moto cannot serve {call.service} {call.operation}: {symptom}")


@cache
def _application() -> Any:
    """Imported on first use, since moto's web stack takes seconds to load."""
    from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app

    # moto looks access keys up in IAM, whose backends must be of the emulator's class from the first.
    import_module("emulator.iam")
    return DomainDispatcherApplication(create_backend_app)
