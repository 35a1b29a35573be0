"""Requests in XML, with S3's addressed by path: which operation each one is, and its input."""

import re
from functools import cache
from typing import Any
from urllib.parse import parse_qsl, unquote

from moto.core.parse import RequestParserError, RestXMLParser
from werkzeug.datastructures import Headers, MultiDict

from emulator.calls import Json
from emulator.models import operation_model, service_model


def route(method: str, target: str, headers: dict[str, str], body: bytes) -> tuple[str, Json]:
    """An unknown query matches nothing, so that a call on a setting is never taken for one on the bucket."""
    path, _, text = target.partition("?")
    bucket, _, key = unquote(path).removeprefix("/").partition("/")
    query = MultiDict(parse_qsl(text, keep_blank_values=True))
    given = query.keys() - {"x-id"}
    for operation, needed, allowed in _routes(method, bool(bucket) + bool(key)):
        if needed <= given | headers.keys() and given <= allowed:
            if key:
                return operation.name, {"Bucket": bucket, "Key": key}
            return operation.name, _input(operation, {"Bucket": bucket}, query, headers, body)
    return f"{method} {target}", {}


def route_by_path(service: str, method: str, target: str, headers: dict[str, str], body: bytes) -> tuple[str, Json]:
    """For a service whose paths tell its operations apart. SDKs differ on the last slash."""
    path, _, text = target.partition("?")
    for operation, pattern in _paths(service, method):
        if found := pattern.fullmatch(path.rstrip("/")):
            labels = {name: unquote(value) for name, value in found.groupdict().items()}
            return operation.name, _input(operation, labels, MultiDict(parse_qsl(text, True)), headers, body)
    return f"{method} {target}", {}


def _input(operation: Any, labels: dict[str, str], query: Any, headers: dict[str, str], body: bytes) -> Json:
    parts: Any = {"body": body, "headers": Headers(headers), "url_params": labels, "values": query}
    try:
        # Timestamps stay text, since a call's parameters must be JSON.
        parsed: Json = RestXMLParser(operation, timestamp_parser=str).parse(parts)
    except RequestParserError as error:
        raise ValueError(str(error)) from error
    return parsed


@cache
def _paths(service: str, method: str) -> list[tuple[Any, re.Pattern[str]]]:
    operations = (operation_model(service, name) for name in service_model(service).operation_names)
    uris = ((each, each.http["requestUri"].rstrip("/")) for each in operations if each.http["method"] == method)
    return [(operation, re.compile(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", uri))) for operation, uri in uris]


@cache
def _routes(method: str, labels: int) -> list[tuple[Any, set[str], set[str]]]:
    """Each operation with the query and header names that it needs, and the query names that it allows."""
    routes = []
    for name in service_model("s3").operation_names:
        operation = operation_model("s3", name)
        path, _, flags = operation.http["requestUri"].partition("?")
        if (operation.http["method"], path.count("{")) != (method, labels) or operation.deprecated:
            continue
        needed = {flag for flag, _ in parse_qsl(flags, keep_blank_values=True)}
        allowed, shape = set(needed), operation.input_shape
        for member, wire in ((member, each.serialization) for member, each in shape.members.items()):
            if wire.get("location") == "querystring":
                allowed.add(wire["name"])
            if wire.get("location") in ("querystring", "header") and member in shape.required_members:
                needed.add(wire["name"])
        routes.append((operation, needed, allowed))
    return sorted(routes, key=lambda each: -len(each[1]))
