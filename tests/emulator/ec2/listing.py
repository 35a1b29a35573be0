"""What every Describe call shares: ID lists, filters and pages."""

import base64
import re

from . import filters, model
from .errors import Ec2Error, bad_combination, invalid_value
from .kinds import Kind
from .model import Record
from .registry import Request
from .store import Region


def select(region: Region, request: Request, kind: Kind, ids_member: str, lenient: bool = False) -> list[Record]:
    """The records that the ID list names, or else all. An unknown ID fails the call unless `lenient`."""
    table = region[kind]
    if ids := request.get(ids_member):
        if "MaxResults" in request:
            raise bad_combination(f"The parameter {ids_member} cannot be used with the parameter MaxResults")
        return [region.get(kind, each) for each in dict.fromkeys(ids) if each in table or not lenient]
    id_filter = re.sub(r"(?<!^)(?=[A-Z])", "-", kind.id_member).lower()
    if (ids := filters.literal_values(request, id_filter)) is not None:
        return in_creation_order([table[each] for each in ids if each in table])
    return list(table.values())


def in_creation_order(records: list[Record]) -> list[Record]:
    return sorted(records, key=lambda record: record["_serial"])


def page(request: Request, records: list[Record], default_size: int | None = None) -> tuple[list[Record], str | None]:
    """One page and the token of the next. Tokens hold a serial number where there is one, to survive deletions."""
    size = request.get("MaxResults", default_size)
    if "MaxResults" in request:
        members = model.shape(model.input_shape(request.operation))["members"]
        bounds = model.shape(members["MaxResults"]["shape"])
        if size < bounds.get("min", 1 if default_size else 5):
            raise invalid_value("MaxResults", size, "It is below the minimum.")
    start = _position(request)
    rest = [(at, record) for index, record in enumerate(records) if (at := record.get("_serial", index)) >= start]
    if size is None or len(rest) <= size:
        return [record for _, record in rest], None
    token = base64.b64encode(f"{request.operation}:{rest[size][0]}".encode()).decode()
    return [record for _, record in rest[:size]], token


def _position(request: Request) -> int:
    if not (token := request.get("NextToken")):
        return 0
    try:
        return int(base64.b64decode(token, validate=True).decode().removeprefix(f"{request.operation}:"))
    except ValueError:
        raise Ec2Error("InvalidPaginationToken", f"The pagination token '{token}' is invalid") from None


def reply(
    request: Request, records: list[Record], aliases: dict[str, str] | None = None, default_size: int | None = None
) -> Record:
    member, shape_name = model.listed_member(request.operation)
    items, token = page(request, filters.apply(request, records, shape_name, aliases or {}), default_size)
    return {member: items, "NextToken": token}


def describe(region: Region, request: Request, kind: Kind, aliases: dict[str, str] | None = None) -> Record:
    """The whole of a Describe call whose ID list is named after the kind's ID."""
    return reply(request, select(region, request, kind, kind.id_member + "s"), aliases)
