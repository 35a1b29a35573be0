"""EC2's errors, and the checks that many operations share."""

from collections.abc import Iterable, Mapping
from typing import Any

GAP = "EmulatorGap"


class Ec2Error(Exception):
    """A refusal, with the code that EC2 would give."""

    def __init__(self, code: str, message: str, status: int = 400) -> None:
        super().__init__(f"{code}: {message}")
        self.code = code
        self.message = message
        self.status = status

    def unsuccessful(self, resource_id: str) -> dict[str, Any]:
        """The form this error takes inside a 200 reply."""
        return {"ResourceId": resource_id, "Error": {"Code": self.code, "Message": self.message}}


def invalid(message: str) -> Ec2Error:
    return Ec2Error("InvalidParameterValue", message)


def invalid_value(name: str, value: object, reason: str = "") -> Ec2Error:
    return invalid(f"Value ({value}) for parameter {name} is invalid. {reason}".strip())


def bad_combination(message: str) -> Ec2Error:
    return Ec2Error("InvalidParameterCombination", message)


def missing(name: str) -> Ec2Error:
    return Ec2Error("MissingParameter", f"The request must contain the parameter {name}")


def in_use(label: str, resource_id: str) -> Ec2Error:
    """Like EC2's own, this message does not name the dependant."""
    return Ec2Error("DependencyViolation", f"The {label} '{resource_id}' has dependencies and cannot be deleted.")


def exactly_one(request: Mapping[str, Any], names: Iterable[str]) -> str:
    """The one member of `names` that the request sets."""
    choices = list(names)
    given = [name for name in choices if name in request]
    if not given:
        raise Ec2Error("MissingParameter", f"The request must contain exactly one of {', '.join(choices)}")
    if len(given) > 1:
        raise bad_combination(f"Only one of these may be specified at a time: {', '.join(given)}")
    return given[0]
