"""The path of every call: the model's checks, tags, the client token, then the operation."""

import copy

from . import model, regions, tags
from .errors import GAP, Ec2Error, invalid_value
from .model import Record
from .registry import OPERATIONS, Request
from .store import Region


def check_known(operation: str) -> None:
    if operation not in OPERATIONS:
        raise Ec2Error(GAP, f"The emulator lacks the EC2 operation {operation}")


def run(operation: str, members: Record, account: str, region_name: str, from_aws: bool) -> Record:
    """The result may share records with the store: serialise or copy it at once."""
    model.check(model.input_shape(operation), members, operation)
    request = Request(operation, members)
    tags.check_request(request, OPERATIONS[operation].tag_types, from_aws)
    if request.get("DryRun"):
        raise Ec2Error("DryRunOperation", "Request would have succeeded, but DryRun flag is set.", 412)
    region = regions.current(account, region_name)
    if request.get("ClientToken"):
        return _run_once(region, request)
    return OPERATIONS[operation].handler(region, request) or {}


def _run_once(region: Region, request: Request) -> Record:
    """A token outlives what it created: repeating it gives the first result, even after a delete."""
    token = request["ClientToken"]
    if len(token) > (128 if "LaunchTemplate" in request.operation else 64) or not token.isascii():
        raise invalid_value("ClientToken", token, "It is too long or not ASCII.")
    if earlier := region.tokens.get((request.operation, token)):
        members, result = earlier
        if members != request:
            raise Ec2Error(
                "IdempotentParameterMismatch", f"The client token {token} was already used with different parameters"
            )
        if any(instance.get("_gone") for instance in result.get("Instances", ())):
            raise Ec2Error(
                "IdempotentInstanceTerminated",
                f"The instance launched with the client token {token} has been terminated",
            )
        return result
    members = copy.deepcopy(dict(request))
    result = (OPERATIONS[request.operation].handler(region, request) or {}) | {"ClientToken": token}
    if not result.get("Unsuccessful"):
        region.tokens[request.operation, token] = (members, result)
    return result
