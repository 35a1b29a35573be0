"""Filters. The model says which names exist, and a name is matched to the reply's members by its spelling."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from . import model
from .errors import GAP, Ec2Error, invalid
from .model import Record
from .registry import Request
from .wire import scalar_text

MAX_VALUES = 200


def requested(request: Request) -> list[Record]:
    filters: list[Record] = request.get("Filters") or request.get("Filter") or []
    return filters


def literal_values(request: Request, name: str) -> list[str] | None:
    """The values of a filter that has no wildcards, so that a lookup can replace a scan."""
    for item in requested(request):
        if item.get("Name") == name and not any(map(_is_pattern, item.get("Values", ()))):
            return list(dict.fromkeys(item.get("Values", ())))
    return None


def apply(request: Request, records: list[Record], shape_name: str, aliases: dict[str, str]) -> list[Record]:
    """Keep what matches every filter. `aliases` gives the dotted path of each irregular name."""
    filters = requested(request)
    if sum(len(item.get("Values", ())) for item in filters) > MAX_VALUES:
        raise Ec2Error(
            "FilterLimitExceeded", f"The maximum number of filter values specified on a single call is {MAX_VALUES}"
        )
    for item in filters:
        name = item.get("Name", "")
        family = "tag" if name.startswith("tag:") else name
        if name == "tag" or family not in model.documented_filters(request.operation):
            raise invalid(f"The filter '{name}' is invalid")
        if not item.get("Values"):
            raise invalid(f"The filter '{name}' has no values")
        matches = _matcher(item["Values"])
        if family == "tag":
            key = name.removeprefix("tag:")
            records = [record for record in records if key in record["_tags"] and matches(record["_tags"][key])]
        elif name == "tag-key":
            records = [record for record in records if any(map(matches, record["_tags"]))]
        else:
            path = tuple(aliases[name].split(".")) if name in aliases else _path(shape_name, name)
            records = [record for record in records if _any_at(record, path, matches)]
    return records


def _is_pattern(value: str) -> bool:
    return "*" in value or "?" in value or "\\" in value


def _matcher(values: list[str]) -> Callable[[str], object]:
    if not any(map(_is_pattern, values)):
        return set(values).__contains__
    return re.compile("|".join(map(_regex, values)), re.DOTALL).fullmatch


def _regex(value: str) -> str:
    # The user guide has `?` match zero or one character.
    wildcards = {"*": ".*", "?": ".?"}
    return "".join(wildcards.get(token) or re.escape(token[-1]) for token in re.findall(r"\\.|.", value, re.DOTALL))


@cache
def _path(shape_name: str, filter_name: str) -> tuple[str, ...]:
    path = []
    spec = model.shape(shape_name)
    for part in filter_name.replace("-", "").split("."):
        spellings = (part, part + "s", part + "set", part[:-1] + "ies")
        member = next((name for name in spec.get("members", ()) if name.lower() in spellings), None)
        if member is None:
            raise Ec2Error(GAP, f"The emulator lacks the filter '{filter_name}'")
        path.append(member)
        spec = model.shape(spec["members"][member]["shape"])
        if spec["type"] == "list":
            spec = model.shape(spec["member"]["shape"])
    return tuple(path)


def _any_at(value: Any, path: tuple[str, ...], matches: Callable[[str], object]) -> bool:
    if isinstance(value, dict):
        return bool(path) and _any_at(value.get(path[0]), path[1:], matches)
    if isinstance(value, str):
        return bool(matches(value))
    if isinstance(value, list):
        return any(_any_at(item, path, matches) for item in value)
    return value is not None and bool(matches(scalar_text(value)))
