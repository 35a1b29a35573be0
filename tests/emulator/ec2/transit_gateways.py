"""Transit gateways and their VPC attachments. Both can change only while `available`."""

from . import batches, cidrs, interfaces, listing, routes
from .errors import Ec2Error, bad_combination, invalid, invalid_value
from .kinds import SUBNET, TRANSIT_ATTACHMENT, TRANSIT_GATEWAY, VPC, Kind
from .model import Record, pick
from .registry import Request, creates, operation
from .store import Region, new_id

_GATEWAY_OPTIONS = {
    "AmazonSideAsn": 64512,
    "AutoAcceptSharedAttachments": "disable",
    "DefaultRouteTableAssociation": "enable",
    "DefaultRouteTablePropagation": "enable",
    "DnsSupport": "enable",
    "MulticastSupport": "disable",
    "SecurityGroupReferencingSupport": "disable",
    "VpnEcmpSupport": "enable",
}
_ATTACHMENT_OPTIONS = {
    "ApplianceModeSupport": "disable",
    "DnsSupport": "enable",
    "Ipv6Support": "disable",
    "SecurityGroupReferencingSupport": "enable",
}


def _available(region: Region, kind: Kind, request: Request) -> Record:
    record = region.get_live(kind, request[kind.id_member])
    if record["State"] != "available":
        raise Ec2Error("IncorrectState", f"{record[kind.id_member]} is in invalid state {record['State']}")
    return record


def _blocks(texts: list[str]) -> list[str]:
    blocks = [cidrs.canonical(text, 6 if ":" in text else 4, "TransitGatewayCidrBlocks") for text in texts]
    for block in blocks:
        if cidrs.network(block).prefixlen > (64 if ":" in block else 24):
            raise invalid_value("TransitGatewayCidrBlocks", block, "The block is too small.")
    return blocks


def _completed_options(options: Record, table_id: str) -> Record:
    asn = options["AmazonSideAsn"]
    if not (64512 <= asn <= 65534 or 4200000000 <= asn <= 4294967294):
        raise invalid_value("AmazonSideAsn", asn, "It must be a private ASN.")
    for use in ("Association", "Propagation"):
        member = use + "DefaultRouteTableId"
        options[member] = (options.get(member) or table_id) if options["DefaultRouteTable" + use] == "enable" else None
    options["TransitGatewayCidrBlocks"] = _blocks(options.get("TransitGatewayCidrBlocks", [])) or None
    return options


@creates(TRANSIT_GATEWAY)
def create_transit_gateway(region: Region, request: Request) -> Record:
    gateway_id, table_id = new_id(TRANSIT_GATEWAY.prefix), new_id("tgw-rtb")
    gateway = {
        "TransitGatewayId": gateway_id,
        "TransitGatewayArn": region.arn(TRANSIT_GATEWAY, gateway_id),
        "OwnerId": region.account,
        "CreationTime": region.now(),
        "Options": _completed_options(_GATEWAY_OPTIONS | request.get("Options", {}), table_id),
        **pick(request, "Description"),
        "_table": table_id,
    }
    region.pass_through(gateway, "pending", "available")
    return {"TransitGateway": region.add(TRANSIT_GATEWAY, gateway, request)}


@operation
def describe_transit_gateways(region: Region, request: Request) -> Record:
    return listing.describe(region, request, TRANSIT_GATEWAY)


def _check_default_tables(gateway: Record, asked: Record) -> None:
    """Only a create makes a default table, so turning one on later must name it.

    That is reported in awslabs/landing-zone-accelerator-on-aws#634, and was tried on AWS in floci-io/floci#2329.
    """
    for use in ("Association", "Propagation"):
        switch, member = "DefaultRouteTable" + use, use + "DefaultRouteTableId"
        table_id = asked.get(member)
        turned_on = asked.get(switch) == "enable" and gateway["Options"][switch] == "disable"
        if (turned_on and not table_id) or (asked.get(switch) == "disable" and table_id):
            raise bad_combination(f"{asked[switch]} {switch} conflicts with {member} {table_id or 'null'}")
        if table_id not in (None, gateway["_table"]):
            raise Ec2Error("InvalidRouteTableID.NotFound", f"The transit gateway has no route table {table_id}")


@operation
def modify_transit_gateway(region: Region, request: Request) -> Record:
    gateway = _available(region, TRANSIT_GATEWAY, request)
    asked = request.get("Options", {})
    _check_default_tables(gateway, asked)
    options = gateway["Options"] | pick(
        asked, *_GATEWAY_OPTIONS, "AssociationDefaultRouteTableId", "PropagationDefaultRouteTableId"
    )
    edits = {name: _blocks(texts) for name, texts in asked.items() if name.endswith("CidrBlocks")}
    options["TransitGatewayCidrBlocks"] = batches.edited(
        options["TransitGatewayCidrBlocks"] or [], edits, "TransitGatewayCidrBlocks"
    )
    if "EncryptionSupport" in asked:
        options["EncryptionSupport"] = {"EncryptionState": asked["EncryptionSupport"] + "d"}
    gateway.update(pick(request, "Description"), Options=_completed_options(options, gateway["_table"]))
    region.pass_through(gateway, "modifying", "available")
    return {"TransitGateway": gateway}


@operation
def delete_transit_gateway(region: Region, request: Request) -> Record:
    gateway = _available(region, TRANSIT_GATEWAY, request)
    gateway_id = gateway["TransitGatewayId"]
    if attachments := region.live(TRANSIT_ATTACHMENT, TransitGatewayId=gateway_id):
        names = ", ".join(each["TransitGatewayAttachmentId"] for each in attachments)
        raise Ec2Error("IncorrectState", f"{gateway_id} has non-deleted VPC Attachments: {names}.")
    gateway["State"] = "deleting"
    region.later(gateway, lambda: gateway.update(State="deleted", _gone=True))
    return {"TransitGateway": gateway}


def _place(region: Region, attachment: Record, subnet_ids: list[str], options: Record) -> None:
    if not subnet_ids:
        raise Ec2Error("InsufficientSubnetsException", "An attachment must keep at least one subnet")
    interfaces.check_one_subnet_per_zone(region, attachment["VpcId"], subnet_ids)
    for subnet_id in subnet_ids:
        if options["Ipv6Support"] == "enable" and not cidrs.blocks(region.get(SUBNET, subnet_id), 6):
            raise invalid(f"{subnet_id} has no IPv6 CidrBlocks associated")
    attachment_id = attachment["TransitGatewayAttachmentId"]
    details = {
        "InterfaceType": "transit_gateway",
        "Description": f"Network Interface for Transit Gateway Attachment {attachment_id}",
    }
    interfaces.occupy(region, attachment_id, subnet_ids, [], details)
    attachment.update(SubnetIds=subnet_ids, Options=options)


@creates(TRANSIT_ATTACHMENT)
def create_transit_gateway_vpc_attachment(region: Region, request: Request) -> Record:
    _available(region, TRANSIT_GATEWAY, request)
    region.get(VPC, request["VpcId"])
    ends = pick(request, "TransitGatewayId", "VpcId")
    if region.live(TRANSIT_ATTACHMENT, **ends):
        raise Ec2Error(
            "DuplicateTransitGatewayAttachment",
            f"{request['TransitGatewayId']} has non-deleted Transit Gateway Attachments with same VPC ID.",
        )
    attachment = {
        "TransitGatewayAttachmentId": new_id(TRANSIT_ATTACHMENT.prefix),
        **ends,
        "VpcOwnerId": region.account,
        "CreationTime": region.now(),
    }
    _place(region, attachment, request["SubnetIds"], _ATTACHMENT_OPTIONS | request.get("Options", {}))

    def finish() -> None:
        attachment["State"] = "available"
        routes.set_state(region, attachment["TransitGatewayId"], "active", attachment["VpcId"])

    attachment["State"] = "pending"
    region.later(attachment, finish)
    return {"TransitGatewayVpcAttachment": region.add(TRANSIT_ATTACHMENT, attachment, request)}


@operation
def describe_transit_gateway_vpc_attachments(region: Region, request: Request) -> Record:
    return listing.describe(region, request, TRANSIT_ATTACHMENT)


@operation
def describe_transit_gateway_attachments(region: Region, request: Request) -> Record:
    owners = {"ResourceType": "vpc", "ResourceOwnerId": region.account, "TransitGatewayOwnerId": region.account}
    selected = listing.select(region, request, TRANSIT_ATTACHMENT, "TransitGatewayAttachmentIds")
    return listing.reply(request, [each | owners | {"ResourceId": each["VpcId"]} for each in selected])


@operation
def modify_transit_gateway_vpc_attachment(region: Region, request: Request) -> Record:
    attachment = _available(region, TRANSIT_ATTACHMENT, request)
    subnet_ids = batches.edited(attachment["SubnetIds"], request, "SubnetIds")
    _place(region, attachment, subnet_ids, attachment["Options"] | request.get("Options", {}))
    region.pass_through(attachment, "modifying", "available")
    return {"TransitGatewayVpcAttachment": attachment}


@operation
def delete_transit_gateway_vpc_attachment(region: Region, request: Request) -> Record:
    attachment = _available(region, TRANSIT_ATTACHMENT, request)

    def finish() -> None:
        interfaces.release(region, attachment["TransitGatewayAttachmentId"])
        routes.set_state(region, attachment["TransitGatewayId"], "blackhole", attachment["VpcId"])
        attachment.update(State="deleted", _gone=True)

    attachment["State"] = "deleting"
    region.later(attachment, finish)
    return {"TransitGatewayVpcAttachment": attachment}
