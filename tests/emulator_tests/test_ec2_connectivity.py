"""Endpoints, peering and transit gateways."""

import json

import pytest

from emulator_tests.ec2_account import REGION, Account, fresh_account, refused, where


@pytest.fixture
def aws(monkeypatch):
    return fresh_account(monkeypatch)


def interface_endpoint(aws, service, **options):
    vpc = aws.vpc()
    aws.modify_vpc_attribute(VpcId=vpc, EnableDnsHostnames={"Value": True})
    name = f"com.amazonaws.{REGION}.{service}"
    created = aws.create_vpc_endpoint(VpcId=vpc, ServiceName=name, VpcEndpointType="Interface", **options)
    aws.settle()
    return created["VpcEndpoint"]


def changed_endpoint(aws, endpoint, **changes):
    aws.modify_vpc_endpoint(VpcEndpointId=endpoint["VpcEndpointId"], **changes)
    aws.settle()
    return aws.describe_vpc_endpoints(VpcEndpointIds=[endpoint["VpcEndpointId"]])["VpcEndpoints"][0]


def test_the_default_policy_of_an_interface_endpoint_has_no_version(aws):
    endpoint = interface_endpoint(aws, "logs")
    assert list(json.loads(endpoint["PolicyDocument"])) == ["Statement"]
    changed_endpoint(aws, endpoint, PolicyDocument='{"Version": "2012-10-17", "Statement": []}')
    assert changed_endpoint(aws, endpoint, ResetPolicy=True)["PolicyDocument"] == endpoint["PolicyDocument"]


def test_a_gateway_endpoint_owns_its_routes(aws):
    vpc = aws.vpc()
    table = aws.table(vpc)
    endpoint = aws.create_vpc_endpoint(VpcId=vpc, ServiceName=f"com.amazonaws.{REGION}.s3", RouteTableIds=[table])[
        "VpcEndpoint"
    ]["VpcEndpointId"]
    [holder] = aws.describe_route_tables(Filters=where("route.gateway-id", endpoint))["RouteTables"]
    with refused("InvalidParameterValue"):
        aws.delete_route(RouteTableId=table, DestinationPrefixListId=holder["Routes"][1]["DestinationPrefixListId"])
    aws.settle()
    with refused("InvalidPolicyDocument"):
        aws.modify_vpc_endpoint(VpcEndpointId=endpoint, PolicyDocument="{")
    aws.modify_vpc_endpoint(VpcEndpointId=endpoint, RemoveRouteTableIds=[table])
    assert aws.describe_route_tables(Filters=where("route.gateway-id", endpoint))["RouteTables"] == []


def test_the_names_of_an_interface_endpoint_follow_its_zones_and_private_dns(aws):
    endpoint = interface_endpoint(aws, "logs")
    subnet = aws.subnet(endpoint["VpcId"], zone="b")
    changed = changed_endpoint(aws, endpoint, AddSubnetIds=[subnet], PrivateDnsEnabled=True)
    regional, zonal, private = changed["DnsEntries"]
    assert endpoint["DnsEntries"] == [regional]
    assert zonal["DnsName"].endswith(f"-{REGION}b.logs.{REGION}.vpce.amazonaws.com")
    assert private["DnsName"] == f"logs.{REGION}.amazonaws.com"


def test_a_connected_service_refuses_its_delete_inside_a_200(aws):
    balancer = f"arn:aws:elasticloadbalancing:{REGION}:{aws.id}:loadbalancer/net/a/1"
    service = aws.create_vpc_endpoint_service_configuration(
        NetworkLoadBalancerArns=[balancer], SupportedRegions=["eu-west-1"]
    )["ServiceConfiguration"]
    service_id = service["ServiceId"]
    aws.settle()
    aws.modify_vpc_endpoint_service_configuration(ServiceId=service_id, RemoveSupportedRegions=["eu-west-1"])
    consumer = Account()
    vpc = consumer.vpc()
    request = {
        "VpcId": vpc,
        "VpcEndpointType": "Interface",
        "ServiceName": service["ServiceName"],
        "SubnetIds": [consumer.subnet(vpc)],
    }
    with refused("InvalidServiceName"):
        consumer.create_vpc_endpoint(**request)
    aws.modify_vpc_endpoint_service_permissions(
        ServiceId=service_id, AddAllowedPrincipals=[f"arn:aws:iam::{consumer.id}:root"]
    )
    endpoint = consumer.create_vpc_endpoint(**request)["VpcEndpoint"]
    assert endpoint["Groups"][0]["GroupName"] == "default"
    assert (
        aws.describe_vpc_endpoint_connections()["VpcEndpointConnections"][0]["VpcEndpointState"] == "pendingAcceptance"
    )
    [failure] = aws.delete_vpc_endpoint_service_configurations(ServiceIds=[service_id])["Unsuccessful"]
    assert failure["Error"]["Code"] == "ExistingVpcEndpointConnections"
    consumer.delete_vpc_endpoints(VpcEndpointIds=[endpoint["VpcEndpointId"]])
    consumer.settle()
    assert aws.delete_vpc_endpoint_service_configurations(ServiceIds=[service_id])["Unsuccessful"] == []
    aws.settle()
    assert aws.inventory() == []


def test_overlapping_vpcs_fail_to_peer_after_the_call(aws):
    peering = aws.create_vpc_peering_connection(VpcId=aws.vpc(), PeerVpcId=aws.vpc())["VpcPeeringConnection"]
    aws.settle()
    assert (
        len(aws.describe_vpc_peering_connections(Filters=where("status-code", "failed"))["VpcPeeringConnections"]) == 1
    )
    with refused("InvalidStateTransition"):
        aws.delete_vpc_peering_connection(VpcPeeringConnectionId=peering["VpcPeeringConnectionId"])


def test_only_the_peer_accepts_and_sets_its_options(aws):
    peer = Account()
    peering = aws.create_vpc_peering_connection(VpcId=aws.vpc(), PeerVpcId=peer.vpc("10.1.0.0/16"), PeerOwnerId=peer.id)
    key = {"VpcPeeringConnectionId": peering["VpcPeeringConnection"]["VpcPeeringConnectionId"]}
    aws.settle()
    with refused("OperationNotPermitted"):
        aws.accept_vpc_peering_connection(**key)
    peer.accept_vpc_peering_connection(**key)
    peer.settle()
    options = {"AccepterPeeringConnectionOptions": {"AllowDnsResolutionFromRemoteVpc": True}}
    with refused("InvalidVpcPeeringConnectionState.DnsHostnamesDisabled"):
        peer.modify_vpc_peering_connection_options(**key, **options)
    with refused("OperationNotPermitted"):
        aws.modify_vpc_peering_connection_options(**key, **options)
    aws.delete_vpc_peering_connection(**key)
    aws.settle()
    assert aws.describe_vpc_peering_connections()["VpcPeeringConnections"][0]["Status"]["Code"] == "deleted"
    assert len(peer.inventory()) == 1


def test_private_dns_for_s3_is_inbound_only_unless_the_same_call_says_otherwise(aws):
    option = "PrivateDnsOnlyForInboundResolverEndpoint"
    with refused("InvalidParameter"):
        interface_endpoint(aws, "s3", PrivateDnsEnabled=True)
    endpoint = interface_endpoint(aws, "s3", DnsOptions={option: False})
    assert option not in endpoint["DnsOptions"]
    with refused("InvalidParameter"):
        changed_endpoint(aws, endpoint, PrivateDnsEnabled=True)
    everywhere = changed_endpoint(aws, endpoint, PrivateDnsEnabled=True, DnsOptions={option: False})
    assert everywhere["DnsOptions"][option] is False

    changed_endpoint(aws, endpoint, PrivateDnsEnabled=False)
    aws.create_vpc_endpoint(VpcId=endpoint["VpcId"], ServiceName=endpoint["ServiceName"])
    assert changed_endpoint(aws, endpoint, PrivateDnsEnabled=True)["DnsOptions"][option] is True


def test_transit_gateways_wait_for_their_states_and_attachments(aws):
    vpc = aws.vpc()
    first, second = aws.subnet(vpc), aws.subnet(vpc, "10.0.1.0/24")
    gateway = {"TransitGatewayId": aws.create_transit_gateway()["TransitGateway"]["TransitGatewayId"]}
    with refused("IncorrectState"):
        aws.delete_transit_gateway(**gateway)
    aws.settle()
    changed = aws.modify_transit_gateway(**gateway, Options={"AddTransitGatewayCidrBlocks": ["10.9.0.0/24"]})[
        "TransitGateway"
    ]
    assert (changed["State"], changed["Options"]["TransitGatewayCidrBlocks"]) == ("modifying", ["10.9.0.0/24"])
    aws.settle()
    created = aws.create_transit_gateway_vpc_attachment(**gateway, VpcId=vpc, SubnetIds=[first])[
        "TransitGatewayVpcAttachment"
    ]
    attachment = {"TransitGatewayAttachmentId": created["TransitGatewayAttachmentId"]}
    with refused("DuplicateTransitGatewayAttachment"):
        aws.create_transit_gateway_vpc_attachment(**gateway, VpcId=vpc, SubnetIds=[second])
    with refused("InvalidTransitGatewayID.NotFound"):
        aws.create_route(RouteTableId=aws.table(vpc), DestinationCidrBlock="0.0.0.0/0", **gateway)
    aws.settle()
    with refused("DuplicateSubnetsInSameZone"):
        aws.modify_transit_gateway_vpc_attachment(**attachment, AddSubnetIds=[second])
    aws.modify_transit_gateway_vpc_attachment(**attachment, AddSubnetIds=[second], RemoveSubnetIds=[first])
    aws.settle()
    aws.delete_transit_gateway_vpc_attachment(**attachment)
    with refused("IncorrectState"):
        aws.delete_transit_gateway(**gateway)
    aws.settle()
    aws.delete_transit_gateway(**gateway)
    assert (
        aws.describe_transit_gateway_attachments(Filters=where("resource-id", vpc))["TransitGatewayAttachments"][0][
            "State"
        ]
        == "deleted"
    )


@pytest.mark.parametrize("use", ["Association", "Propagation"])
def test_a_default_route_table_comes_back_only_by_its_id(aws, use):
    switch, member = "DefaultRouteTable" + use, use + "DefaultRouteTableId"
    gateway = aws.create_transit_gateway()["TransitGateway"]
    table = gateway["Options"][member]

    def change(options):
        aws.settle()
        changed = aws.modify_transit_gateway(TransitGatewayId=gateway["TransitGatewayId"], Options=options)
        return changed["TransitGateway"]["Options"]

    with refused("InvalidParameterCombination"):
        change({switch: "disable", member: table})
    assert member not in change({switch: "disable"})
    with refused("InvalidParameterCombination"):
        change({switch: "enable"})
    with refused("InvalidRouteTableID.NotFound"):
        change({switch: "enable", member: "tgw-rtb-12345678"})
    assert change({switch: "enable", member: table})[member] == table
