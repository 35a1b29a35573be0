"""What a run must know of a kind before it may make one: its cost, its name, and how to find and delete it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from real_aws import removal

RUN_TAG = "services.k8s.aws/test-run"
"""Unlike the owner tag, it stays on a resource that is retained."""

Remove = Callable[[Any, str], object]


@dataclass(frozen=True)
class Kind:
    """One without a `listing` lives inside a cluster that the run made, and goes with it."""

    listing: str = ""
    select: str = ""
    """JMESPath into a page, for pairs of an ID and the name or tag that says which run made it."""
    remove: Remove = lambda *_: None
    name: str = ""
    """The spec's field that must be unique."""
    paid: bool = False
    parameters: dict[str, object] = field(default_factory=dict)


def _call(operation: str, parameter: str) -> Remove:
    return lambda client, id_: getattr(client, operation)(**{parameter: [id_] if parameter.endswith("Ids") else id_})


def _named(listing: str, ids: str, remove: Remove, name: str = "name", **more: Any) -> Kind:
    return Kind(listing, f"map(&[@, @], {ids} || `[]`)", remove, name, **more)


def _tagged(listing: str, key: str, remove: str | Remove, **more: Any) -> Kind:
    """EC2 goes on listing some resources after they have ended."""
    ended = "['deleted', 'Deleted', 'cancelled', 'expired', 'failed', 'rejected', 'delete-complete']"
    live = f"!contains({ended}, State || Status.Code)"
    select = f"*[] | [?{live}].[{key}, Tags[?Key == '{RUN_TAG}'].Value | [0]]"
    return Kind(listing, select, _call(remove, key) if isinstance(remove, str) else remove, **more)


# In the order of deletion. FlowLog, Instance and VPCEndpointServiceConfiguration are missing, since their examples
# name things that only the emulator has.
KINDS: dict[tuple[str, str], Kind] = {
    ("eks", "AccessEntry"): Kind(),
    ("eks", "Addon"): Kind(),
    ("eks", "Capability"): Kind(paid=True),
    ("eks", "FargateProfile"): Kind(),
    ("eks", "IdentityProviderConfig"): Kind(),
    ("eks", "Nodegroup"): Kind(paid=True),
    ("eks", "PodIdentityAssociation"): Kind(),
    ("eks", "Cluster"): _named("list_clusters", "clusters", removal.cluster, paid=True),
    ("ec2", "CapacityReservation"): _tagged(
        "describe_capacity_reservations", "CapacityReservationId", "cancel_capacity_reservation", paid=True
    ),
    ("ec2", "VPCEndpoint"): _tagged(
        "describe_vpc_endpoints", "VpcEndpointId", _call("delete_vpc_endpoints", "VpcEndpointIds"), paid=True
    ),
    ("ec2", "NATGateway"): _tagged("describe_nat_gateways", "NatGatewayId", "delete_nat_gateway", paid=True),
    ("ec2", "ElasticIPAddress"): _tagged("describe_addresses", "AllocationId", "release_address", paid=True),
    ("ec2", "TransitGatewayVPCAttachment"): _tagged(
        "describe_transit_gateway_vpc_attachments",
        "TransitGatewayAttachmentId",
        "delete_transit_gateway_vpc_attachment",
        paid=True,
    ),
    ("ec2", "TransitGateway"): _tagged(
        "describe_transit_gateways", "TransitGatewayId", "delete_transit_gateway", paid=True
    ),
    ("ec2", "VPCPeeringConnection"): _tagged(
        "describe_vpc_peering_connections", "VpcPeeringConnectionId", "delete_vpc_peering_connection"
    ),
    ("ec2", "Subnet"): _tagged("describe_subnets", "SubnetId", "delete_subnet"),
    ("ec2", "NetworkACL"): _tagged("describe_network_acls", "NetworkAclId", "delete_network_acl"),
    ("ec2", "RouteTable"): _tagged("describe_route_tables", "RouteTableId", removal.route_table),
    ("ec2", "SecurityGroup"): _tagged("describe_security_groups", "GroupId", "delete_security_group", name="name"),
    ("ec2", "InternetGateway"): _tagged("describe_internet_gateways", "InternetGatewayId", removal.internet_gateway),
    ("ec2", "EgressOnlyInternetGateway"): _tagged(
        "describe_egress_only_internet_gateways", "EgressOnlyInternetGatewayId", "delete_egress_only_internet_gateway"
    ),
    ("ec2", "VPC"): _tagged("describe_vpcs", "VpcId", "delete_vpc"),
    ("ec2", "DHCPOptions"): _tagged("describe_dhcp_options", "DhcpOptionsId", "delete_dhcp_options"),
    ("ec2", "LaunchTemplate"): _tagged(
        "describe_launch_templates", "LaunchTemplateId", "delete_launch_template", name="name"
    ),
    ("ec2", "ManagedPrefixList"): _tagged(
        "describe_managed_prefix_lists", "PrefixListId", "delete_managed_prefix_list", name="name"
    ),
    ("ecr", "Repository"): _named(
        "describe_repositories", "repositories[].repositoryName", _call("delete_repository", "repositoryName")
    ),
    # A subscription's ARN holds its topic's name.
    ("sns", "Subscription"): _named(
        "list_subscriptions", "Subscriptions[].SubscriptionArn", _call("unsubscribe", "SubscriptionArn"), name=""
    ),
    ("sns", "Topic"): _named("list_topics", "Topics[].TopicArn", _call("delete_topic", "TopicArn")),
    # SQS cuts the list short, with no token, unless it is given a page size.
    ("sqs", "Queue"): _named(
        "list_queues", "QueueUrls", _call("delete_queue", "QueueUrl"), "queueName", parameters={"MaxResults": 1000}
    ),
    ("iam", "InstanceProfile"): _named(
        "list_instance_profiles", "InstanceProfiles[].InstanceProfileName", removal.instance_profile
    ),
    ("iam", "Role"): _named(
        "list_roles", "Roles[?!starts_with(Path, '/aws-service-role/')].RoleName", partial(removal.principal, "role")
    ),
    ("iam", "ServiceLinkedRole"): _named(
        "list_roles",
        "Roles[?starts_with(Path, '/aws-service-role/')].RoleName",
        _call("delete_service_linked_role", "RoleName"),
        "customSuffix",
    ),
    ("iam", "User"): _named("list_users", "Users[].UserName", partial(removal.principal, "user")),
    ("iam", "Group"): _named("list_groups", "Groups[].GroupName", partial(removal.principal, "group")),
    ("iam", "Policy"): _named("list_policies", "Policies[].Arn", removal.policy, parameters={"Scope": "Local"}),
    ("iam", "OpenIDConnectProvider"): _named(
        "list_open_id_connect_providers",
        "OpenIDConnectProviderList[].Arn",
        _call("delete_open_id_connect_provider", "OpenIDConnectProviderArn"),
        "url",
    ),
}
