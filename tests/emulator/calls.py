"""What crosses the wire: a call, its reply, and the errors that services raise."""

from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]

GAP = "EmulatorGap"
_READ_PREFIXES = ("Describe", "Get", "Head", "List", "BatchGet", "AssumeRole")


@dataclass(slots=True)
class Call:
    """One request. `parameters` is the flat form for EC2, IAM, RDS, SNS and STS, and otherwise the input document."""

    service: str
    operation: str
    parameters: Json
    account: str
    region: str
    access_key: str
    at: float
    """`time.monotonic()` on arrival."""
    status: int | None = None
    """None until answered, and for good if the connection was dropped."""
    error_code: str | None = None
    http: tuple[str, str, dict[str, str], bytes] | None = field(default=None, repr=False, compare=False)
    """The method, target, headers and body, for a call that may go to plain moto."""

    @property
    def is_write(self) -> bool:
        return not self.operation.startswith(_READ_PREFIXES)


@dataclass(slots=True)
class Reply:
    status: int
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""


class AwsError(Exception):
    """An error for the caller. Without a `status`, the API model decides it."""

    def __init__(self, code: str, message: str, status: int | None = None) -> None:
        super().__init__(f"{code}: {message}")
        self.code = code
        self.message = message
        self.status = status


def gap(message: str) -> AwsError:
    """The emulator's own shortcoming. It is a 400, so that no SDK hides it behind retries."""
    return AwsError(GAP, message, 400)
