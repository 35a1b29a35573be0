"""VPC peering connections.

Across accounts or regions each side has its own record, with its own tags; the two share their status and VPC details.
"""

from datetime import timedelta

from . import cidrs, listing, routes
from .errors import Ec2Error, invalid, missing
from .kinds import PEERING, VPC
from .model import Record
from .registry import Request, creates, operation
from .store import REGIONS, Region, check_id

_SIDES = ("Requester", "Accepter")
_FINAL = ("failed", "rejected", "deleted")
_OPTIONS = (
    "AllowDnsResolutionFromRemoteVpc",
    "AllowEgressFromLocalClassicLinkToRemoteVpc",
    "AllowEgressFromLocalVpcToRemoteClassicLink",
)


def _home(info: Record) -> Region | None:
    return REGIONS.get((info["OwnerId"], info["Region"]))


def _vpc(info: Record) -> Record | None:
    home = _home(info)
    return home[VPC].get(info["VpcId"]) if home else None


def _homes(peering: Record) -> list[Region]:
    homes = {_home(peering[side + "VpcInfo"]) for side in _SIDES}
    return [home for home in homes if home and peering["VpcPeeringConnectionId"] in home[PEERING]]


def _set_status(peering: Record, code: str, message: str) -> None:
    peering["Status"].update(Code=code, Message=message)
    peering_id = peering["VpcPeeringConnectionId"]
    for home in _homes(peering):
        record = home[PEERING][peering_id]
        record["_gone"] = code in _FINAL
        if code not in ("initiating-request", "pending-acceptance"):
            record["ExpirationTime"] = None
        routes.set_state(home, peering_id, "active" if code == "active" else "blackhole")


def _move(peering: Record, busy: str, final: str, message: str) -> None:
    """Whichever side looks first ends the slow state."""

    def finish() -> None:
        if peering["Status"]["Code"] == busy:
            _set_status(peering, final, message)

    _set_status(peering, busy, busy.replace("-", " ").capitalize())
    for home in _homes(peering):
        home.later(peering["Status"], finish)


def _reveal(info: Record) -> None:
    if vpc := _vpc(info):
        info.update(
            CidrBlock=vpc["CidrBlock"],
            CidrBlockSet=[{"CidrBlock": block} for block in cidrs.blocks(vpc, 4)],
            PeeringOptions=dict.fromkeys(_OPTIONS, False),
        )


@creates(PEERING)
def create_vpc_peering_connection(region: Region, request: Request) -> Record:
    vpc = region.get(VPC, request["VpcId"])
    if "PeerVpcId" not in request:
        raise missing("PeerVpcId")
    check_id(VPC, request["PeerVpcId"])
    if request["PeerVpcId"] == request["VpcId"]:
        raise invalid("A VPC cannot be peered with itself")
    for other in region.live(PEERING):
        pair = (other["RequesterVpcInfo"]["VpcId"], other["AccepterVpcInfo"]["VpcId"])
        if pair == (request["VpcId"], request["PeerVpcId"]) and other["Status"]["Code"] != "deleting":
            return {"VpcPeeringConnection": other}
        if set(pair) == {request["VpcId"], request["PeerVpcId"]}:
            raise Ec2Error(
                "VpcPeeringConnectionAlreadyExists", f"{other['VpcPeeringConnectionId']} already joins these VPCs"
            )
    requester = {"VpcId": vpc["VpcId"], "OwnerId": region.account, "Region": region.name}
    accepter = {
        "VpcId": request["PeerVpcId"],
        "OwnerId": request.get("PeerOwnerId", region.account),
        "Region": request.get("PeerRegion", region.name),
    }
    _reveal(requester)
    peering = {
        "RequesterVpcInfo": requester,
        "AccepterVpcInfo": accepter,
        "Status": {},
        "ExpirationTime": region.now() + timedelta(days=7),
    }
    region.add(PEERING, peering, request)
    peer, peer_home = _vpc(accepter), _home(accepter)
    if peer is None or any(
        cidrs.overlap(ours, theirs) for ours in cidrs.blocks(vpc, 4) for theirs in cidrs.blocks(peer, 4)
    ):
        _move(
            peering,
            "initiating-request",
            "failed",
            "Failed due to incorrect VPC-ID, Account ID, or overlapping CIDR range",
        )
    else:
        if peer_home and peer_home is not region:
            peer_home.add(PEERING, dict(peering))
        _move(peering, "initiating-request", "pending-acceptance", f"Pending Acceptance by {accepter['OwnerId']}")
    return {"VpcPeeringConnection": peering}


@operation
def describe_vpc_peering_connections(region: Region, request: Request) -> Record:
    return listing.describe(
        region, request, PEERING, {"status-code": "Status.Code", "status-message": "Status.Message"}
    )


def _in_state(region: Region, request: Request, *states: str) -> Record:
    peering = region.get(PEERING, request["VpcPeeringConnectionId"])
    if peering["Status"]["Code"] not in states:
        raise Ec2Error(
            "InvalidStateTransition",
            f"Invalid state transition for {request['VpcPeeringConnectionId']}, which is {peering['Status']['Code']}",
        )
    return peering


def _check_caller(region: Region, peering: Record, side: str) -> None:
    if _home(peering[side + "VpcInfo"]) is not region:
        raise Ec2Error(
            "OperationNotPermitted",
            f"Only the {side.lower()}'s account and region can do this to {peering['VpcPeeringConnectionId']}",
        )


@operation
def accept_vpc_peering_connection(region: Region, request: Request) -> Record:
    peering = _in_state(region, request, "pending-acceptance", "provisioning", "active")
    _check_caller(region, peering, "Accepter")
    if peering["Status"]["Code"] == "pending-acceptance":
        region.get(VPC, peering["AccepterVpcInfo"]["VpcId"])
        _reveal(peering["AccepterVpcInfo"])
        _move(peering, "provisioning", "active", "Active")
    return {"VpcPeeringConnection": peering}


@operation
def reject_vpc_peering_connection(region: Region, request: Request) -> Record:
    peering = _in_state(region, request, "pending-acceptance")
    _check_caller(region, peering, "Accepter")
    _set_status(peering, "rejected", f"Rejected by {region.account}")
    return {"Return": True}


@operation
def delete_vpc_peering_connection(region: Region, request: Request) -> Record:
    peering = _in_state(
        region, request, "initiating-request", "pending-acceptance", "provisioning", "active", "deleting"
    )
    if peering["Status"]["Code"] == "pending-acceptance":
        _check_caller(region, peering, "Requester")
    if peering["Status"]["Code"] != "deleting":
        _move(peering, "deleting", "deleted", f"Deleted by {region.account}")
    return {"Return": True}


@operation
def modify_vpc_peering_connection_options(region: Region, request: Request) -> Record:
    peering = region.get(PEERING, request["VpcPeeringConnectionId"])
    if peering["Status"]["Code"] != "active":
        raise Ec2Error(
            "OperationNotPermitted",
            f"Peering {request['VpcPeeringConnectionId']} is not active. Peering options can be "
            "added only to active peerings.",
        )
    changes = {side: options for side in _SIDES if (options := request.get(side + "PeeringConnectionOptions"))}
    if not changes:
        raise missing("RequesterPeeringConnectionOptions or AccepterPeeringConnectionOptions")
    for side, options in changes.items():
        _check_caller(region, peering, side)
        vpc = region.get(VPC, peering[side + "VpcInfo"]["VpcId"])
        if options.get("AllowDnsResolutionFromRemoteVpc") and not vpc["_attributes"]["EnableDnsHostnames"]:
            raise Ec2Error(
                "InvalidVpcPeeringConnectionState.DnsHostnamesDisabled",
                f"{vpc['VpcId']} does not have DNS hostnames enabled",
            )
    for side, options in changes.items():
        peering[side + "VpcInfo"]["PeeringOptions"].update(options)
    return {side + "PeeringConnectionOptions": options for side, options in changes.items()}
