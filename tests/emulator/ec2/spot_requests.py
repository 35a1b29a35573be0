"""The requests behind Spot instances.

A persistent one outlives its instance and launches another, until it is cancelled (terraform-provider-aws#38142).
"""

from collections.abc import Callable

from . import listing
from .errors import Ec2Error, bad_combination
from .kinds import SPOT_REQUEST
from .model import Record
from .registry import Request, operation
from .store import Region


def requested(launch: Record) -> Record | None:
    """The request that a launch makes, not yet stored."""
    market = launch.get("InstanceMarketOptions", {})
    if market.get("MarketType") != "spot":
        return None
    options = market.get("SpotOptions", {})
    hibernates = launch.get("HibernationOptions", {}).get("Configured")
    behaviour = options.get("InstanceInterruptionBehavior", "hibernate" if hibernates else "terminate")
    request_type = options.get("SpotInstanceType", "one-time")
    # AWS's model, SpotMarketOptions.
    if request_type == "persistent" and behaviour == "terminate":
        raise bad_combination("A persistent request must stop or hibernate its instance when it is interrupted")
    return {"Type": request_type, "InstanceInterruptionBehavior": behaviour}


def fulfil(spot: Record, instance: Record, launch_another: Callable[[], Record]) -> None:
    def follow_termination() -> None:
        if spot["State"] == "cancelled":
            return
        if spot["Type"] == "one-time":
            spot.update(State="closed", _gone=True)
            return
        try:
            fulfil(spot, launch_another(), launch_another)
        except Ec2Error:
            spot.update(State="open", InstanceId=None)

    spot.update(State="active", InstanceId=instance["InstanceId"])
    instance.update(SpotInstanceRequestId=spot["SpotInstanceRequestId"], _terminated=follow_termination)


@operation
def describe_spot_instance_requests(region: Region, request: Request) -> Record:
    return listing.describe(region, request, SPOT_REQUEST)


@operation
def cancel_spot_instance_requests(region: Region, request: Request) -> Record:
    """The instances keep running."""
    spots = [region.get(SPOT_REQUEST, each) for each in request["SpotInstanceRequestIds"]]
    for spot in spots:
        if not spot.get("_gone"):
            spot.update(State="cancelled", _gone=True)
    return {"CancelledSpotInstanceRequests": spots}
