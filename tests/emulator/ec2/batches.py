"""Calls that take several things at once."""

from collections.abc import Callable

from .errors import Ec2Error, invalid
from .model import Record


def each(resource_ids: list[str], action: Callable[[str], object]) -> Record:
    """Run the action for every ID, and report its failures inside a 200 reply."""
    unsuccessful = []
    for resource_id in resource_ids:
        try:
            action(resource_id)
        except Ec2Error as error:
            unsuccessful.append(error.unsuccessful(resource_id))
    return {"Unsuccessful": unsuccessful}


def edited(current: list[str], request: Record, member: str) -> list[str]:
    """The list after the request's `Add<member>` and `Remove<member>`."""
    added, removed = request.get("Add" + member, []), request.get("Remove" + member, [])
    for item in removed:
        if item in added:
            raise invalid(f"{item} cannot be both added and removed")
        if item not in current:
            raise invalid(f"{item} cannot be removed: it is not among the {member}")
    return [item for item in dict.fromkeys(current + added) if item not in removed]
