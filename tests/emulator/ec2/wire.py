"""EC2's query protocol: flat parameters in, XML out, both named by the model."""

import base64
import uuid
from datetime import UTC, datetime
from functools import cache
from typing import Any
from xml.sax.saxutils import escape

from . import model
from .errors import Ec2Error, invalid_value
from .model import Record

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_NAMESPACE = "http://ec2.amazonaws.com/doc/2016-11-15/"
# A parser would turn a bare carriage return into a line feed.
_ENTITIES = {"\r": "&#13;", '"': "&quot;"}

Reply = tuple[int, dict[str, str], bytes]


def parse(operation: str, parameters: dict[str, str]) -> Record:
    """Turn the flat query form into the shape that boto3 takes."""
    tree: Record = {}
    for name, value in parameters.items():
        if name in ("Action", "Version"):
            continue
        *parents, leaf = name.split(".")
        node = tree
        for parent in parents:
            node = node.setdefault(parent, {})
            if not isinstance(node, dict):
                raise _unknown(name)
        node[leaf] = value
    request: Record = _read(model.input_shape(operation), tree, operation)
    return request


def _unknown(name: str) -> Ec2Error:
    return Ec2Error("UnknownParameter", f"The parameter {name} is not recognized")


@cache
def _query_members(shape_name: str) -> dict[str, tuple[str, str]]:
    members = {}
    for name, member in model.shape(shape_name)["members"].items():
        location = member.get("locationName", name)
        members[member.get("queryName", location[0].upper() + location[1:])] = (name, member["shape"])
    return members


def _read(shape_name: str, node: Any, name: str) -> Any:
    spec = model.shape(shape_name)
    if spec["type"] == "list" and node == "":
        return []
    if isinstance(node, dict) != (spec["type"] in ("structure", "list")):
        raise _unknown(name)
    if spec["type"] == "structure":
        members = _query_members(shape_name)
        structure = {}
        for key, child in node.items():
            if key not in members:
                raise _unknown(key)
            member, member_shape = members[key]
            structure[member] = _read(member_shape, child, key)
        return structure
    try:
        if spec["type"] == "list":
            return [_read(spec["member"]["shape"], node[index], name) for index in sorted(node, key=int)]
        return _read_scalar(spec["type"], node)
    except (ValueError, KeyError):
        raise invalid_value(name, node) from None


def _read_scalar(type_name: str, text: str) -> Any:
    match type_name:
        case "integer" | "long":
            return int(text)
        case "double" | "float":
            return float(text)
        case "boolean":
            return {"true": True, "false": False}[text.lower()]
        case "timestamp":
            moment = datetime.fromisoformat(text)
            return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        case "blob":
            return base64.b64decode(text, validate=True)
    return text


def scalar_text(value: Any) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, datetime):
        return value.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return str(value)


@cache
def _elements(shape_name: str) -> dict[str, tuple[str, str, str]]:
    """Opening tag, closing tag and shape of each member; a list's only member is `member`."""
    spec = model.shape(shape_name)
    members = spec["members"] if spec["type"] == "structure" else {"member": spec["member"]}
    return {
        name: (f"<{member.get('locationName', name)}>", f"</{member.get('locationName', name)}>", member["shape"])
        for name, member in members.items()
    }


def _write(shape_name: str, value: Any, out: list[str]) -> None:
    if isinstance(value, str):
        out.append(escape(value, _ENTITIES))
    elif isinstance(value, dict):
        elements = _elements(shape_name)
        for name, item in value.items():
            if item is not None and name in elements:
                opening, closing, item_shape = elements[name]
                out.append(opening)
                _write(item_shape, item, out)
                out.append(closing)
    elif isinstance(value, list):
        opening, closing, item_shape = _elements(shape_name)["member"]
        for item in value:
            out.append(opening)
            _write(item_shape, item, out)
            out.append(closing)
    else:
        out.append(scalar_text(value))


def _reply(status: int, request_id: str, body: str) -> Reply:
    headers = {"Content-Type": "text/xml;charset=UTF-8", "x-amzn-RequestId": request_id}
    return status, headers, (_DECLARATION + body).encode()


def success(operation: str, result: Record) -> Reply:
    request_id = str(uuid.uuid4())
    out = [f'<{operation}Response xmlns="{_NAMESPACE}"><requestId>{request_id}</requestId>']
    if shape_name := model.output_shape(operation):
        _write(shape_name, result, out)
    else:
        out.append("<return>true</return>")
    out.append(f"</{operation}Response>")
    return _reply(200, request_id, "".join(out))


def failure(error: Ec2Error) -> Reply:
    request_id = str(uuid.uuid4())
    detail = f"<Error><Code>{error.code}</Code><Message>{escape(error.message)}</Message></Error>"
    body = f"<Response><Errors>{detail}</Errors><RequestID>{request_id}</RequestID></Response>"
    return _reply(error.status, request_id, body)
