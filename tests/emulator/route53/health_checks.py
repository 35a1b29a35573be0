"""Health checks, with the repeats, versions and resets of AWS's model. The settings are kept here."""

from typing import Any

from emulator.calls import AwsError, Json
from emulator.moto_bridge import moto
from emulator.route53.records import backend_of
from emulator.service import Operations, Request

operations = Operations()

_NO_SETTINGS = ("HealthCheckId", "HealthCheckVersion", "ResetElements")


@operations.on("CreateHealthCheck")
def _create(request: Request) -> Json:
    checks, sent = backend_of(request).health_checks, request["HealthCheckConfig"]
    for check in checks.values():
        if check.caller_reference == request["CallerReference"]:
            if check.sent != sent:
                raise AwsError("HealthCheckAlreadyExists", "A different health check has this caller reference.")
            return {"HealthCheck": _view(check)}
    check = checks[moto(request)["HealthCheck"]["Id"]]
    usual: Json = {"Inverted": False, "Disabled": False}
    if sent["Type"].startswith(("HTTP", "TCP")):
        is_secure = sent["Type"].startswith("HTTPS")
        usual |= {"Port": 443 if is_secure else 80, "EnableSNI": is_secure, "MeasureLatency": False}
        usual |= {"RequestInterval": 30, "FailureThreshold": 3}
    check.sent, check.settings = sent, usual | sent
    return {"HealthCheck": _view(check)}


@operations.on("GetHealthCheck")
def _get(request: Request) -> Json:
    return {"HealthCheck": _view(_check(request))}


@operations.on("ListHealthChecks")
def _list(request: Request) -> Json:
    checks = backend_of(request).list_health_checks()
    return {"HealthChecks": [_view(check) for check in checks], "IsTruncated": False, "MaxItems": 100, "Marker": ""}


@operations.on("UpdateHealthCheck")
def _update(request: Request) -> Json:
    check = _check(request)
    if request.get("HealthCheckVersion", check.health_check_version) != check.health_check_version:
        raise AwsError("HealthCheckVersionMismatch", "The health check has changed since that version.")
    gone = (*_NO_SETTINGS, *request.get("ResetElements", []))
    check.settings = {name: value for name, value in (check.settings | request.input).items() if name not in gone}
    check.health_check_version += 1
    return {"HealthCheck": _view(check)}


@operations.on("DeleteHealthCheck")
def _delete(request: Request) -> Json:
    _check(request)
    return moto(request)


def _check(request: Request) -> Any:
    return backend_of(request).get_health_check(request["HealthCheckId"])


def _view(check: Any) -> Json:
    names = {"Id": check.id, "CallerReference": check.caller_reference}
    return names | {"HealthCheckConfig": check.settings, "HealthCheckVersion": check.health_check_version}
