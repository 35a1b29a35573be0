"""The table of operations. A function serves the operation whose name is its own in CamelCase."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .kinds import Kind
from .model import Record
from .store import Region


class Request(dict[str, Any]):
    """An input in boto3's shape that knows its operation."""

    def __init__(self, operation: str, members: Record) -> None:
        super().__init__(members)
        self.operation = operation


Handler = Callable[[Region, Request], Record | None]


@dataclass(frozen=True)
class Operation:
    handler: Handler
    tag_types: tuple[str, ...]


OPERATIONS: dict[str, Operation] = {}


def _register(handler: Handler, tag_types: tuple[str, ...]) -> Handler:
    OPERATIONS[handler.__name__.title().replace("_", "")] = Operation(handler, tag_types)
    return handler


def operation(handler: Handler) -> Handler:
    return _register(handler, ())


def creates(kind: Kind, *other_tag_types: str) -> Callable[[Handler], Handler]:
    """An operation whose `TagSpecifications` may name this kind."""
    return lambda handler: _register(handler, (kind.tag_type, *other_tag_types))
