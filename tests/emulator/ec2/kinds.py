"""The kinds of resource, with EC2's irregular names for each."""

from dataclasses import dataclass

from .errors import Ec2Error


@dataclass(frozen=True, eq=False)
class Kind:
    prefix: str
    id_member: str
    tag_type: str
    not_found_code: str
    malformed_code: str
    tags_member: str

    def not_found(self, resource_id: str) -> Ec2Error:
        return Ec2Error(self.not_found_code, f"The {self.tag_type} ID '{resource_id}' does not exist")


BY_PREFIX: dict[str, Kind] = {}


def _kind(prefix: str, id_member: str, tag_type: str, not_found: str, malformed: str = "", tags: str = "Tags") -> Kind:
    malformed = malformed or not_found.replace("NotFound", "Malformed")
    BY_PREFIX[prefix] = Kind(prefix, id_member, tag_type, not_found, malformed, tags)
    return BY_PREFIX[prefix]


VPC = _kind("vpc", "VpcId", "vpc", "InvalidVpcID.NotFound", "InvalidVpcId.Malformed")
SUBNET = _kind("subnet", "SubnetId", "subnet", "InvalidSubnetID.NotFound")
ROUTE_TABLE = _kind(
    "rtb", "RouteTableId", "route-table", "InvalidRouteTableID.NotFound", "InvalidRouteTableId.Malformed"
)
INTERNET_GATEWAY = _kind(
    "igw",
    "InternetGatewayId",
    "internet-gateway",
    "InvalidInternetGatewayID.NotFound",
    "InvalidInternetGatewayId.Malformed",
)
EGRESS_GATEWAY = _kind(
    "eigw",
    "EgressOnlyInternetGatewayId",
    "egress-only-internet-gateway",
    "InvalidGatewayID.NotFound",
    "InvalidEgressOnlyInternetGatewayId.Malformed",
)
NAT_GATEWAY = _kind("nat", "NatGatewayId", "natgateway", "NatGatewayNotFound", "NatGatewayMalformed")
ADDRESS = _kind(
    "eipalloc", "AllocationId", "elastic-ip", "InvalidAllocationID.NotFound", "InvalidElasticIpID.Malformed"
)
DHCP_OPTIONS = _kind(
    "dopt", "DhcpOptionsId", "dhcp-options", "InvalidDhcpOptionID.NotFound", "InvalidDhcpOptionsId.Malformed"
)
GROUP = _kind("sg", "GroupId", "security-group", "InvalidGroup.NotFound", "InvalidGroupId.Malformed")
GROUP_RULE = _kind("sgr", "SecurityGroupRuleId", "security-group-rule", "InvalidSecurityGroupRuleId.NotFound")
NETWORK_ACL = _kind(
    "acl", "NetworkAclId", "network-acl", "InvalidNetworkAclID.NotFound", "InvalidNetworkAclId.Malformed"
)
PREFIX_LIST = _kind(
    "pl", "PrefixListId", "prefix-list", "InvalidPrefixListID.NotFound", "InvalidPrefixListId.Malformed"
)
ENDPOINT = _kind("vpce", "VpcEndpointId", "vpc-endpoint", "InvalidVpcEndpointId.NotFound")
ENDPOINT_SERVICE = _kind("vpce-svc", "ServiceId", "vpc-endpoint-service", "InvalidVpcEndpointServiceId.NotFound")
PEERING = _kind(
    "pcx",
    "VpcPeeringConnectionId",
    "vpc-peering-connection",
    "InvalidVpcPeeringConnectionID.NotFound",
    "InvalidVpcPeeringConnectionId.Malformed",
)
TRANSIT_GATEWAY = _kind("tgw", "TransitGatewayId", "transit-gateway", "InvalidTransitGatewayID.NotFound")
TRANSIT_ATTACHMENT = _kind(
    "tgw-attach",
    "TransitGatewayAttachmentId",
    "transit-gateway-attachment",
    "InvalidTransitGatewayAttachmentID.NotFound",
)
INTERFACE = _kind(
    "eni",
    "NetworkInterfaceId",
    "network-interface",
    "InvalidNetworkInterfaceID.NotFound",
    "InvalidNetworkInterfaceId.Malformed",
    "TagSet",
)
INSTANCE = _kind("i", "InstanceId", "instance", "InvalidInstanceID.NotFound")
SPOT_REQUEST = _kind("sir", "SpotInstanceRequestId", "spot-instances-request", "InvalidSpotInstanceRequestID.NotFound")
LAUNCH_TEMPLATE = _kind("lt", "LaunchTemplateId", "launch-template", "InvalidLaunchTemplateId.NotFound")
CAPACITY_RESERVATION = _kind(
    "cr", "CapacityReservationId", "capacity-reservation", "InvalidCapacityReservationId.NotFound"
)
FLOW_LOG = _kind("fl", "FlowLogId", "vpc-flow-log", "InvalidFlowLogId.NotFound")
