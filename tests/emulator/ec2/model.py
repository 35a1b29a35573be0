"""Botocore's EC2 model: what an input may hold, and what a reply may show."""

import re
from functools import cache
from typing import Any

from botocore.loaders import Loader

from .errors import Ec2Error, invalid_value, missing

Record = dict[str, Any]


@cache
def _model() -> Record:
    model: Record = Loader().load_service_model("ec2", "service-2")
    return model


def shape(name: str) -> Record:
    found: Record = _model()["shapes"][name]
    return found


def input_shape(operation: str) -> str:
    return str(_model()["operations"][operation]["input"]["shape"])


def output_shape(operation: str) -> str | None:
    name: str | None = _model()["operations"][operation].get("output", {}).get("shape")
    return name


@cache
def listed_member(operation: str) -> tuple[str, str]:
    """The name of the list in an operation's reply, and the shape of its items."""
    members = shape(str(output_shape(operation)))["members"]
    name = next(name for name, member in members.items() if shape(member["shape"])["type"] == "list")
    return name, shape(members[name]["shape"])["member"]["shape"]


@cache
def documented_filters(operation: str) -> frozenset[str]:
    """The filter names in an operation's documentation, with `tag` standing for `tag:<key>`."""
    members = shape(input_shape(operation))["members"]
    text = (members.get("Filters") or members["Filter"])["documentation"]
    names = set(re.findall(r"<li>\s*<p>\s*<code>([a-z0-9.-]+)", text))
    # The transit gateway's entry for `tag:<key>` is labelled `tag-key`.
    return frozenset(names | {"tag"} if "tag-key" in names else names)


def check(shape_name: str, value: Any, name: str) -> None:
    """Refuse unknown and missing members, and values outside the model's enums and bounds."""
    spec = shape(shape_name)
    if spec["type"] == "structure":
        for required in spec.get("required", ()):
            if value.get(required) in (None, "", []):
                raise missing(required)
        for member, item in value.items():
            if member not in spec["members"]:
                raise Ec2Error("UnknownParameter", f"The parameter {member} is not recognized")
            check(spec["members"][member]["shape"], item, member)
    elif spec["type"] == "list":
        _check_bounds(spec, len(value), f"{name} (number of items)")
        for item in value:
            check(spec["member"]["shape"], item, name)
    elif spec["type"] in ("integer", "long"):
        _check_bounds(spec, value, name)
    # A launch template may hold any instance type: it is judged at launch.
    elif "enum" in spec and shape_name != "InstanceType":
        spelling = value.lower() if shape_name == "RuleAction" else value
        if spelling not in spec["enum"]:
            raise invalid_value(name, value)


def _check_bounds(spec: Record, number: int, name: str) -> None:
    if number < spec.get("min", number):
        raise invalid_value(name, number, f"The minimum is {spec['min']}.")
    if number > spec.get("max", number):
        raise invalid_value(name, number, f"The maximum is {spec['max']}.")


def project(shape_name: str, value: Any) -> Any:
    """A deep copy of `value` that holds only the members of the shape."""
    spec = shape(shape_name)
    if spec["type"] == "structure":
        members = spec["members"]
        return {
            name: project(members[name]["shape"], item)
            for name, item in value.items()
            if name in members and item is not None
        }
    if spec["type"] == "list":
        return [project(spec["member"]["shape"], item) for item in value]
    return value


def pick(source: Record, *names: str) -> Record:
    return {name: source[name] for name in names if name in source}
