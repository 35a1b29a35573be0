"""Client request tokens."""

from copy import deepcopy

from emulator import clock
from emulator.calls import Json
from emulator.eks.state import Replay, invalid, region_of
from emulator.service import Operation, Request

_LIFETIME_SECONDS = 24 * 3600


def once(request: Request, operation: Operation) -> Json:
    """A repeated token gets the first answer and changes nothing. A create's token ends with its resource."""
    token = request.get("clientRequestToken")
    if not token:
        return operation(request)
    region, now = region_of(request.account, request.region), clock.now(request.account)
    key = (request.operation, request.get("clusterName", request.get("name", "")), token)
    earlier = region.tokens.get(key)
    if earlier and now < earlier.expires and (earlier.created is None or earlier.created.exists):
        if earlier.input != request.input:
            raise invalid(f"The client request token {token} was already used with different parameters.")
        return earlier.result
    original = deepcopy(request.input)
    result = operation(request)
    candidates = reversed(region.by_arn.values()) if request.operation.startswith("Create") else ()
    created = next((resource for resource in candidates if any(resource.record is r for r in result.values())), None)
    region.tokens[key] = Replay(original, result, now + _LIFETIME_SECONDS, created)
    return result
