"""EC2, written from its API model and documentation. Not thread-safe: callers hold one lock.

Records have the shape of the Describe replies (`store`). One layer, driven by botocore's model, handles the wire
format, validation, filters, pages, tags and client tokens; each other module holds the rules of one kind.
"""

import copy
from importlib import import_module

from . import dispatch, interfaces, model, regions, wire
from .errors import Ec2Error
from .kinds import BY_PREFIX, SUBNET
from .model import Record
from .store import REGIONS

__all__ = ["Ec2Error", "call", "handle", "hold_subnets", "inventory", "release", "reset"]

# These register their operations when imported, and nothing else imports them.
for _module in (
    "capacity_reservations",
    "endpoint_services",
    "endpoints",
    "flow_logs",
    "instance_settings",
    "launching",
    "nat_gateways",
    "peering",
    "transit_gateways",
):
    import_module(f"{__name__}.{_module}")


def handle(operation: str, parameters: dict[str, str], account: str, region: str) -> wire.Reply:
    """Answer a request in the flat query form with a status, headers and XML."""
    try:
        dispatch.check_known(operation)
        result = dispatch.run(operation, wire.parse(operation, parameters), account, region, from_aws=False)
    except Ec2Error as error:
        return wire.failure(error)
    return wire.success(operation, result)


def call(operation: str, input: Record, account: str, region: str) -> Record:
    """Call EC2 as another AWS service does, in boto3's shapes. Such a caller may set `aws:` tags."""
    dispatch.check_known(operation)
    result = dispatch.run(operation, copy.deepcopy(input), account, region, from_aws=True)
    shape_name = model.output_shape(operation)
    reply: Record = model.project(shape_name, result) if shape_name else {}
    return reply


def reset(account: str | None) -> None:
    """Forget one account, or all."""
    for key in [key for key in REGIONS if account in (None, key[0])]:
        del REGIONS[key]


def inventory(account: str, region: str) -> list[str]:
    """The IDs of all that somebody created and that is not in a final state.

    What AWS makes and removes along with something else is left out: a VPC's default group, ACL and main table,
    security group rules, and the interfaces of instances and services.
    """
    state = regions.current(account, region)
    return sorted(
        record[kind.id_member]
        for kind in BY_PREFIX.values()
        for record in state.live(kind)
        if not record.get("_implicit")
    )


def hold_subnets(owner: str, subnet_ids: list[str], group_ids: list[str], account: str, region: str) -> None:
    """Replace the interfaces of `owner` with one in each subnet. They block deleting those subnets and groups."""
    state = regions.current(account, region)
    subnets = [state.get(SUBNET, subnet_id) for subnet_id in subnet_ids]
    groups = interfaces.group_identifiers(state, subnets[0]["VpcId"], list(group_ids)) if subnets else []
    interfaces.occupy(state, owner, list(subnet_ids), groups, {"Description": f"Amazon EKS {owner}"})


def release(owner: str, account: str, region: str) -> None:
    interfaces.release(regions.current(account, region), owner)
