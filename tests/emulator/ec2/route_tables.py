"""Route tables and their associations."""

from . import cidrs, listing
from .errors import Ec2Error, exactly_one, in_use, invalid
from .kinds import ENDPOINT, INTERNET_GATEWAY, ROUTE_TABLE, SUBNET, VPC
from .model import Record
from .registry import Request, creates, operation
from .store import Region, new_id


def _local_routes(vpc: Record) -> list[Record]:
    return [
        {member: block, "GatewayId": "local", "Origin": "CreateRouteTable", "State": "active"}
        for version, member in ((4, "DestinationCidrBlock"), (6, "DestinationIpv6CidrBlock"))
        for block in cidrs.blocks(vpc, version)
    ]


def refresh_local_routes(region: Region, vpc: Record) -> None:
    for table in region.live(ROUTE_TABLE, VpcId=vpc["VpcId"]):
        table["Routes"] = _local_routes(vpc) + [
            route for route in table["Routes"] if route["Origin"] != "CreateRouteTable"
        ]


def _add_table(region: Region, vpc: Record, request: Record | None) -> Record:
    table = {
        "VpcId": vpc["VpcId"],
        "OwnerId": region.account,
        "Routes": _local_routes(vpc),
        "Associations": [],
        "PropagatingVgws": [],
    }
    return region.add(ROUTE_TABLE, table, request)


def add_main_table(region: Region, vpc: Record) -> None:
    table = _add_table(region, vpc, None)
    table["_implicit"] = True
    _associate(table, {"Main": True})


def _associate(table: Record, subject: Record) -> Record:
    association = {
        "Main": False,
        **subject,
        "RouteTableAssociationId": new_id("rtbassoc"),
        "RouteTableId": table["RouteTableId"],
        "AssociationState": {"State": "associated"},
    }
    table["Associations"].append(association)
    if association["Main"]:
        table["_default"] = True
    return association


def _end(table: Record, association: Record) -> None:
    if association["Main"]:
        table["_default"] = table["_implicit"] = False
    # A gateway's ended association stays listed.
    if "GatewayId" in association:
        association["AssociationState"] = {"State": "disassociated"}
    else:
        table["Associations"].remove(association)


def associations(region: Region, member: str, value: str) -> list[tuple[Record, Record]]:
    """Each current association that has this value, with its table."""
    return [
        (table, association)
        for table in region[ROUTE_TABLE].values()
        for association in table["Associations"]
        if association.get(member) == value and association["AssociationState"]["State"] == "associated"
    ]


def forget_subnet(region: Region, subnet: Record) -> None:
    for table, association in associations(region, "SubnetId", subnet["SubnetId"]):
        _end(table, association)


@creates(ROUTE_TABLE)
def create_route_table(region: Region, request: Request) -> Record:
    return {"RouteTable": _add_table(region, region.get(VPC, request["VpcId"]), request)}


@operation
def describe_route_tables(region: Region, request: Request) -> Record:
    return listing.describe(region, request, ROUTE_TABLE)


@operation
def delete_route_table(region: Region, request: Request) -> None:
    table = region.get(ROUTE_TABLE, request["RouteTableId"])
    if associations(region, "RouteTableId", table["RouteTableId"]):
        raise in_use("routeTable", table["RouteTableId"])
    for endpoint in region.live(ENDPOINT):
        endpoint["RouteTableIds"] = [each for each in endpoint["RouteTableIds"] if each != table["RouteTableId"]]
    region.remove(ROUTE_TABLE, table)


def check_same_network(table: Record, vpc_id: str | None, other_id: str) -> None:
    if table["VpcId"] != vpc_id:
        raise invalid(f"route table {table['RouteTableId']} and {other_id} belong to different networks")


@operation
def associate_route_table(region: Region, request: Request) -> Record:
    table = region.get(ROUTE_TABLE, request["RouteTableId"])
    member = exactly_one(request, ("SubnetId", "GatewayId"))
    subject_id = request[member]
    if member == "SubnetId":
        check_same_network(table, region.get(SUBNET, subject_id)["VpcId"], subject_id)
    else:
        check_same_network(table, region.get(INTERNET_GATEWAY, subject_id)["_vpc"], subject_id)
    current = associations(region, member, subject_id)
    if current and current[0][0] is not table:
        raise Ec2Error(
            "Resource.AlreadyAssociated",
            f"the specified association for route table {table['RouteTableId']} conflicts with an existing association",
        )
    association = current[0][1] if current else _associate(table, {member: subject_id})
    return {
        "AssociationId": association["RouteTableAssociationId"],
        "AssociationState": association["AssociationState"],
    }


def _association(region: Region, association_id: str) -> tuple[Record, Record]:
    found = associations(region, "RouteTableAssociationId", association_id)
    if not found:
        raise Ec2Error("InvalidAssociationID.NotFound", f"The association ID '{association_id}' does not exist")
    return found[0]


@operation
def disassociate_route_table(region: Region, request: Request) -> None:
    table, association = _association(region, request["AssociationId"])
    if association["Main"]:
        raise invalid(f"cannot disassociate the main route table association {request['AssociationId']}")
    _end(table, association)


@operation
def replace_route_table_association(region: Region, request: Request) -> Record:
    old_table, old = _association(region, request["AssociationId"])
    table = region.get(ROUTE_TABLE, request["RouteTableId"])
    check_same_network(table, old_table["VpcId"], request["AssociationId"])
    _end(old_table, old)
    new = _associate(table, old)
    return {"NewAssociationId": new["RouteTableAssociationId"], "AssociationState": new["AssociationState"]}
