"""The constraints that the API models state, which AWS checks before a service sees the input."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from emulator.calls import AwsError, Json

_CODES = {
    "acm": "ValidationException",
    "dynamodb": "ValidationException",
    "ecr": "InvalidParameterException",
    "efs": "BadRequest",
    "eks": "InvalidParameterException",
    "elasticache": "InvalidParameterValue",
    "events": "ValidationException",
    "kms": "ValidationException",
    "lambda": "ValidationException",
    "logs": "InvalidParameterException",
    "rds": "InvalidParameterValue",
    "route53": "InvalidInput",
    "s3": "MalformedXML",
    "secretsmanager": "ValidationException",
    "sns": "InvalidParameter",
    "sqs": "InvalidParameterValue",
}
_UNICODE_CLASSES = {r"\p{L}": r"\w", r"\p{N}": r"\d", r"\p{Z}": r" \u00a0\u2000-\u200a\u3000"}
_TYPES: dict[str, Any] = {"structure": dict, "map": dict, "list": list, "string": str, "integer": int, "boolean": bool}


def validate(service: str, shape: Any, value: Json) -> None:
    if shape is None:
        return
    for place, constraint in _violations(shape, value, ""):
        message = f"1 validation error detected: Value at '{place}' failed to satisfy constraint: Member {constraint}"
        raise AwsError(_CODES.get(service, "ValidationError"), message)


def _violations(shape: Any, value: Any, place: str) -> Iterator[tuple[str, str]]:
    kind, limits = shape.type_name, shape.metadata
    if not isinstance(value, _TYPES.get(kind, object)):
        yield place, f"must be of type {kind}"
        return
    if kind == "structure":
        for name, member in shape.members.items():
            if value.get(name) is not None:
                yield from _violations(member, value[name], _within(place, name))
            elif name in shape.required_members:
                yield _within(place, name), "must not be null"
        return
    if kind in ("string", "list", "map", "integer", "long"):
        size, noun = (value, "value") if kind in ("integer", "long") else (len(value), "length")
        if size < limits.get("min", size):
            yield place, f"must have {noun} greater than or equal to {limits['min']}"
        if size > limits.get("max", size):
            yield place, f"must have {noun} less than or equal to {limits['max']}"
    if kind == "string":
        yield from _text_violations(shape, value, place)
    elif kind == "list":
        for index, item in enumerate(value, 1):
            yield from _violations(shape.member, item, f"{place}.{index}.member")
    elif kind == "map":
        for key, item in value.items():
            # SQS names its attributes with an enum, but answers an unknown one with an error of its own.
            if not shape.key.enum:
                yield from _violations(shape.key, key, place)
            yield from _violations(shape.value, item, f"{place}.{key}")


def _text_violations(shape: Any, value: str, place: str) -> Iterator[tuple[str, str]]:
    if shape.enum and value not in shape.enum:
        yield place, f"must satisfy enum value set: [{', '.join(shape.enum)}]"
    pattern = shape.metadata.get("pattern")
    if pattern and (compiled := _compile(pattern)) and not compiled.fullmatch(value):
        yield place, f"must satisfy regular expression pattern: {pattern}"


def _within(place: str, name: str) -> str:
    name = name[0].lower() + name[1:]
    return f"{place}.{name}" if place else name


@cache
def _compile(pattern: str) -> re.Pattern[str] | None:
    """None for the Unicode classes of Java's that Python cannot stand in for. As in Java, `\\w` is ASCII."""
    translated = pattern
    for java, python in _UNICODE_CLASSES.items():
        translated = translated.replace(java, python)
    try:
        return re.compile(translated, re.ASCII if translated == pattern else re.UNICODE)
    except re.error:
        return None
