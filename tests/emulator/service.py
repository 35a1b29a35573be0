"""What a service's module builds on: a table of operations, and the request that each one receives."""

import base64
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from emulator.calls import AwsError, Json

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class Request:
    service: str
    operation: str
    input: Json
    account: str
    region: str
    access_key: str = ""
    endpoint: str = ""

    def __getitem__(self, member: str) -> Any:
        return self.input[member]

    def get(self, member: str, default: Any = None) -> Any:
        value = self.input.get(member)
        return default if value is None else value


Operation = Callable[[Request], Json]


class Operations(dict[str, Operation]):
    def on(self, *names: str) -> Callable[[Operation], Operation]:
        def register(operation: Operation) -> Operation:
            self.update(dict.fromkeys(names, operation))
            return operation

        return register


def page(items: dict[str, Item], token: str | None, size: int, error_code: str) -> tuple[list[Item], str | None]:
    """One page in key order. The token names a key, so that a deletion between pages skips nothing."""
    try:
        after = base64.b64decode(token, validate=True).decode() if token else None
    except ValueError as error:
        raise AwsError(error_code, "The pagination token is not valid.") from error
    keys = sorted(key for key in items if after is None or key > after)
    following = base64.b64encode(keys[size - 1].encode()).decode() if len(keys) > size else None
    return [items[key] for key in keys[:size]], following
