"""Whether AWS shows what a case expects. This shares nothing with the controller's own comparisons."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import jmespath
import yaml

Object = dict[str, Any]


def matches(expected: Any, actual: Any) -> bool:
    if expected is None or expected == []:
        return actual in (None, "", [], {})
    if isinstance(expected, dict):
        if isinstance(actual, str) and actual:
            actual = json.loads(actual) if actual.lstrip().startswith("{") else yaml.safe_load(actual)
        actual = actual or {}
        return isinstance(actual, dict) and all(matches(inner, actual.get(key)) for key, inner in expected.items())
    if isinstance(expected, list):
        return isinstance(actual, list) and len(actual) == len(expected) and _pair_off(expected, actual)
    if isinstance(actual, datetime):
        actual = actual.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    return type(actual) is type(expected) and bool(actual == expected)


def _pair_off(expected: list[Any], actual: list[Any]) -> bool:
    return not expected or any(
        matches(expected[0], item) and _pair_off(expected[1:], actual[:index] + actual[index + 1 :])
        for index, item in enumerate(actual)
    )


def mismatches(expected: Object, replies: Object) -> Iterator[str]:
    """One message for each JMESPath expression that does not give what is expected."""
    for expression, wanted in expected.items():
        yield from _explain(expression, wanted, jmespath.search(expression, replies))


def _explain(place: str, expected: Any, actual: Any) -> Iterator[str]:
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key, inner in expected.items():
            yield from _explain(f"{place}.{key}", inner, actual.get(key))
    elif not matches(expected, actual):
        yield f"{place}: expected {expected!r}, but AWS shows {actual!r}"


def tag_map(tags: Any) -> dict[str, str]:
    """Tags in any of the shapes that specs and replies use."""
    if isinstance(tags, dict):
        return tags
    pairs = ({key.lower().removeprefix("tag"): text for key, text in tag.items()} for tag in tags or [])
    return {pair["key"]: pair.get("value", "") for pair in pairs}
