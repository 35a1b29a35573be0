"""From an HTTP request to a `Call`, and from a `Call` to the operation's input."""

import json
import re
import time
from collections.abc import Mapping
from functools import cache
from typing import Any
from urllib.parse import parse_qs, parse_qsl, unquote

from moto.core.parse import JSONParser, QueryParser

from emulator import accounts, rest_xml
from emulator.calls import AwsError, Call, Json
from emulator.models import PROTOCOLS, models_signed_as, operation_model, service_model, service_signed_as

_SCOPE = re.compile(r"Credential=([^/]*)/[^/]*/([^/]*)/([^/]*)/")
_WITH_BLOBS = ("acm", "dynamodb", "kms", "secretsmanager")


def decode(method: str, target: str, headers: Mapping[str, str], body: bytes) -> Call:
    """Raises ValueError for a request that no SDK would send."""
    scope = _SCOPE.search(headers.get("authorization", ""))
    # Only STS's web identity call arrives unsigned.
    access_key, region, service = scope.groups() if scope else ("", accounts.DEFAULT_REGION, "sts")
    service = service_signed_as(service, body)
    path, _, query = target.partition("?")
    protocol = PROTOCOLS.get(service)
    parameters: Json
    if protocol is None:
        operation, account = _other_operation(service, method, target, headers, body), accounts.account_of(access_key)
        http = (method, target, dict(headers), body)
        return Call(service, operation, {}, account, region, access_key, time.monotonic(), http=http)
    if protocol == "rest-xml" and service == "s3":
        operation, parameters = rest_xml.route(method, target, dict(headers), body)
        account, http = accounts.account_of(access_key), (method, target, dict(headers), body)
        return Call(service, operation, parameters, account, region, access_key, time.monotonic(), http=http)
    if protocol == "rest-xml":
        operation, parameters = rest_xml.route_by_path(service, method, target, dict(headers), body)
    elif protocol == "rest-json":
        operation, parameters = _route(service, method, path, query)
        parameters = _document(body) | parameters
    elif "x-amz-target" in headers:
        operation, parameters = headers["x-amz-target"].rpartition(".")[2], _document(body)
    else:
        parameters = dict(parse_qsl(body.decode() or query, keep_blank_values=True))
        operation = parameters.pop("Action", "")
        parameters.pop("Version", None)
    account = accounts.account_of(access_key)
    return Call(service, operation, parameters, account, region, access_key, time.monotonic())


def input_of(call: Call) -> Json:
    """The call's input as boto3 would take it, in a copy that services may keep."""
    if call.service in _WITH_BLOBS:
        body: Any = {"body": json.dumps(call.parameters).encode()}
        return dict(JSONParser(operation_model(call.service, call.operation)).parse(body))
    if PROTOCOLS[call.service] != "query":
        copy: Json = json.loads(json.dumps(call.parameters))
        return copy
    parser = QueryParser(operation_model(call.service, call.operation))
    try:
        return dict(parser.parse({"values": call.parameters}))  # type: ignore[typeddict-item]
    except ValueError as error:
        raise AwsError("MalformedInput", str(error)) from error


def _other_operation(service: str, method: str, target: str, headers: Mapping[str, str], body: bytes) -> str:
    """The operation's name, in any protocol. Its input is left to moto."""
    path = target.partition("?")[0]
    if "x-amz-target" in headers:
        return headers["x-amz-target"].rpartition(".")[2]
    if "smithy-protocol" in headers:
        return path.rpartition("/")[2]
    if "x-www-form-urlencoded" in headers.get("content-type", ""):
        return dict(parse_qsl(body.decode())).get("Action", "")
    routes = (route for name in models_signed_as(service) for route in _routes(name))
    found = (operation.name for verb, pattern, operation in routes if verb == method and pattern.fullmatch(path))
    return str(next(found, f"{method} {path}"))


def _document(body: bytes) -> Json:
    document = json.loads(body or b"{}")
    if not isinstance(document, dict):
        raise ValueError("the body is not a JSON object")
    return document


@cache
def _routes(service: str) -> list[tuple[str, re.Pattern[str], Any]]:
    routes = []
    for name in service_model(service).operation_names:
        operation = operation_model(service, name)
        pattern = re.sub(r"\{(\w+)\+?\}", r"(?P<\1>[^/]+)", operation.http["requestUri"].partition("?")[0])
        routes.append((operation.http["method"], re.compile(pattern), operation))
    # A literal segment wins over a label in the same place, and a URI that fixes part of the query over a bare one.
    return sorted(routes, key=lambda route: (route[1].groups, not _fixed_query(route[2])))


def _fixed_query(operation: Any) -> set[str]:
    return set(parse_qs(operation.http["requestUri"].partition("?")[2], True))


def _route(service: str, method: str, path: str, query: str) -> tuple[str, Json]:
    given = parse_qs(query, True)
    for route_method, pattern, operation in _routes(service):
        if route_method == method and (labels := pattern.fullmatch(path)) and _fixed_query(operation) <= set(given):
            return operation.name, _bound_members(operation.input_shape, labels, given)
    return f"{method} {path}", {}


def _bound_members(shape: Any, labels: re.Match[str], query: dict[str, list[str]]) -> Json:
    found: Json = {}
    for name, member in shape.members.items():
        location, wire_name = member.serialization.get("location"), member.serialization.get("name", name)
        if location == "uri":
            found[name] = unquote(labels[wire_name])
        elif location == "querystring" and (values := query.get(wire_name)):
            typed = {"list": values, "boolean": values[0] == "true"}
            found[name] = int(values[0]) if member.type_name == "integer" else typed.get(member.type_name, values[0])
    return found
