"""VPC endpoints. Their states are in lower camel case, unlike the model's enum."""

import json
import re

from . import batches, cidrs, interfaces, listing, routes
from .errors import Ec2Error, bad_combination, invalid, missing
from .kinds import ENDPOINT, ENDPOINT_SERVICE, PREFIX_LIST, ROUTE_TABLE, SUBNET, VPC
from .model import Record, pick
from .prefix_lists import GATEWAY_SERVICES
from .registry import Request, creates, operation
from .route_tables import check_same_network
from .store import REGIONS, Region, check_id, new_id

_ALLOW_ALL = {"Statement": [{"Effect": "Allow", "Principal": "*", "Action": "*", "Resource": "*"}]}
_ADDRESS_SETTINGS = ("IpAddressType", "PrivateDnsEnabled")
_INBOUND_ONLY = "PrivateDnsOnlyForInboundResolverEndpoint"


def _no_service(name: str) -> Ec2Error:
    return Ec2Error("InvalidServiceName", f"The Vpc Endpoint Service '{name}' does not exist")


def _customer_service(region: Region, name: str, home: str) -> Record:
    """The service of that name, in any account that lets this one connect."""
    service_id = name.rpartition(".")[2]
    for provider in REGIONS.values():
        service = provider[ENDPOINT_SERVICE].get(service_id) if provider.name == home else None
        if service and service["ServiceName"] == name and service["ServiceState"] == "Available":
            allowed = any(each == "*" or f"::{region.account}:" in each for each in service["_principals"])
            if allowed or provider.account == region.account:
                return service
    raise _no_service(name)


def _service(region: Region, request: Request, endpoint_type: str) -> Record | None:
    """The customer's service that the request names. Any well-formed name of an AWS service exists."""
    required = {"ServiceNetwork": "ServiceNetworkArn", "Resource": "ResourceConfigurationArn"}.get(
        endpoint_type, "ServiceName"
    )
    if required not in request:
        raise missing(required)
    if required != "ServiceName":
        return None
    name, home = request["ServiceName"], request.get("ServiceRegion", region.name)
    service = None
    if name.startswith("com.amazonaws.vpce."):
        service = _customer_service(region, name, home)
        types = [service["ServiceType"][0]["ServiceType"]]
    elif match := re.fullmatch(rf"(?:com\.amazonaws|aws\.\w+)\.{re.escape(home)}\.([a-z0-9.-]+)", name):
        types = ["Interface", "Gateway"] if match[1] in GATEWAY_SERVICES else ["Interface"]
    else:
        raise _no_service(name)
    if endpoint_type not in types:
        raise Ec2Error(
            "InvalidParameter", f"Endpoint type ({endpoint_type}) does not match available service types ({types})."
        )
    return service


def _policy(text: str) -> str:
    try:
        document = json.loads(text)
    except ValueError:
        document = None
    if not isinstance(document, dict) or "Statement" not in document:
        raise Ec2Error("InvalidPolicyDocument", "Please provide a valid VPC Endpoint Policy")
    return json.dumps(document, separators=(",", ":"), ensure_ascii=False)


def _default_policy(endpoint_type: str) -> str:
    """That of an interface endpoint has no version (LocalStack's snapshot test_vpc_endpoint_dns_names)."""
    version = {} if endpoint_type == "Interface" else {"Version": "2008-10-17"}
    return json.dumps(version | _ALLOW_ALL, separators=(",", ":"))


def _prefix_list_id(region: Region, endpoint: Record) -> str:
    return str(region.live(PREFIX_LIST, PrefixListName=endpoint["ServiceName"])[0]["PrefixListId"])


def _check_gateway(region: Region, endpoint: Record) -> None:
    if endpoint["SubnetIds"] or endpoint["Groups"] or endpoint["PrivateDnsEnabled"]:
        raise Ec2Error(
            "InvalidParameter", "Subnets, security groups and private DNS are not supported for Gateway endpoints"
        )
    list_id = _prefix_list_id(region, endpoint)
    for table_id in endpoint["RouteTableIds"]:
        table = region.get(ROUTE_TABLE, table_id)
        check_same_network(table, endpoint["VpcId"], endpoint["VpcId"])
        if any(
            list_id in route.values() and route.get("GatewayId") != endpoint["VpcEndpointId"]
            for route in table["Routes"]
        ):
            raise Ec2Error(
                "RouteAlreadyExists",
                f"route table {table_id} already has a route with destination-prefix-list-id {list_id}",
            )


def _dns_options(region: Region, endpoint: Record, request: Request) -> Record:
    """The options after a create or a change. Private DNS for S3 is for inbound queries only, unless told otherwise.

    A call that turns it on must say so itself (terraform-provider-aws#33689 and #46404). While it is off, the option
    is not shown (Cloud Custodian's recording of an S3 interface endpoint).
    """
    asked = request.get("DnsOptions", {})
    options: Record = endpoint["DnsOptions"] | asked
    if endpoint["VpcEndpointType"] != "Interface" or not endpoint["ServiceName"].endswith(".s3"):
        return options
    if not (endpoint | request)["PrivateDnsEnabled"]:
        return {name: value for name, value in options.items() if name != _INBOUND_ONLY}
    gateways = region.live(ENDPOINT, VpcEndpointType="Gateway", **pick(endpoint, "VpcId", "ServiceName"))
    if options.setdefault(_INBOUND_ONLY, True) and not gateways:
        raise Ec2Error("InvalidParameter", f"{_INBOUND_ONLY} needs a Gateway endpoint for the service in the VPC")
    return options


def _check(region: Region, endpoint: Record) -> None:
    """Judge an endpoint as it would be after a create or a change."""
    endpoint_type = endpoint["VpcEndpointType"]
    if endpoint_type == "Gateway":
        _check_gateway(region, endpoint)
        return
    if endpoint["RouteTableIds"]:
        raise Ec2Error("InvalidParameter", "Route tables are supported only for Gateway endpoints")
    if endpoint_type == "GatewayLoadBalancer" and (len(endpoint["SubnetIds"]) != 1 or endpoint["Groups"]):
        raise Ec2Error("InvalidParameter", "A Gateway Load Balancer endpoint has one subnet and no security groups")
    if endpoint_type == "Interface" and not endpoint["Groups"]:
        raise Ec2Error("InvalidParameter", "An Interface endpoint must have at least one security group")
    interfaces.check_one_subnet_per_zone(region, endpoint["VpcId"], endpoint["SubnetIds"])
    for subnet_id in endpoint["SubnetIds"]:
        if endpoint["IpAddressType"] != "ipv4" and not cidrs.blocks(region.get(SUBNET, subnet_id), 6):
            raise Ec2Error("InvalidParameter", f"The subnet {subnet_id} has no IPv6 CIDR block")
    if endpoint["PrivateDnsEnabled"] and not region.get(VPC, endpoint["VpcId"])["_attributes"]["EnableDnsHostnames"]:
        raise Ec2Error(
            "InvalidParameter",
            "Enabling private DNS requires both enableDnsSupport and enableDnsHostnames VPC "
            f"attributes set to true for {endpoint['VpcId']}",
        )


def _names(region: Region, endpoint: Record) -> list[str]:
    """One for the region, one for each zone, then the private one (LocalStack's snapshot test_deploy_vpc_endpoint)."""
    service = endpoint["ServiceName"].partition(f".{endpoint['ServiceRegion']}.")[2]
    domain = ".".join([*reversed(service.split(".")), endpoint["ServiceRegion"]])
    zones = ["-" + region.get(SUBNET, subnet_id)["AvailabilityZone"] for subnet_id in endpoint["SubnetIds"]]
    names = [f"{endpoint['VpcEndpointId']}-example{zone}.{domain}.vpce.amazonaws.com" for zone in ["", *zones]]
    return [*names, f"{domain}.amazonaws.com"] if endpoint["PrivateDnsEnabled"] else names


def _connect(region: Region, endpoint: Record) -> None:
    """Make the routes and interfaces match the endpoint's lists."""
    endpoint_id = endpoint["VpcEndpointId"]
    for table in region.live(ROUTE_TABLE, VpcId=endpoint["VpcId"]):
        table["Routes"] = [route for route in table["Routes"] if route.get("_endpoint") != endpoint_id]
        if table["RouteTableId"] in endpoint["RouteTableIds"]:
            route = {"DestinationPrefixListId": _prefix_list_id(region, endpoint), "GatewayId": endpoint_id}
            table["Routes"].append(route | {"Origin": "CreateRoute", "State": "active", "_endpoint": endpoint_id})
    details = {"InterfaceType": "vpc_endpoint", "Description": f"VPC Endpoint Interface {endpoint_id}"}
    endpoint["NetworkInterfaceIds"] = interfaces.occupy(
        region, endpoint_id, endpoint["SubnetIds"], endpoint["Groups"], details
    )
    if endpoint["VpcEndpointType"] == "Interface":
        endpoint["DnsEntries"] = [{"DnsName": name, "HostedZoneId": "Z1EXAMPLE"} for name in _names(region, endpoint)]


@creates(ENDPOINT)
def create_vpc_endpoint(region: Region, request: Request) -> Record:
    vpc_id = region.get(VPC, request["VpcId"])["VpcId"]
    endpoint_type = request.get("VpcEndpointType", "Gateway")
    service = _service(region, request, endpoint_type)
    choose_groups = (
        interfaces.group_identifiers if endpoint_type.startswith("Gateway") else interfaces.groups_or_default
    )
    endpoint_id = new_id(ENDPOINT.prefix)
    record_type = "service-defined" if endpoint_type == "Gateway" else request.get("IpAddressType", "ipv4")
    endpoint = {
        "VpcEndpointId": endpoint_id,
        "VpcEndpointType": endpoint_type,
        "State": "pending",
        "OwnerId": region.account,
        "CreationTimestamp": region.now(),
        "RequesterManaged": False,
        "PolicyDocument": _policy(request.get("PolicyDocument", _default_policy(endpoint_type))),
        "RouteTableIds": list(dict.fromkeys(request.get("RouteTableIds", ()))),
        "SubnetIds": request.get("SubnetIds", []),
        "Groups": choose_groups(region, vpc_id, request.get("SecurityGroupIds", [])),
        "DnsOptions": {"DnsRecordIpType": record_type},
        "DnsEntries": [],
        "IpAddressType": "ipv4",
        "PrivateDnsEnabled": False,
        "ServiceRegion": region.name,
        **pick(
            request,
            "VpcId",
            "ServiceName",
            "ServiceRegion",
            "ServiceNetworkArn",
            "ResourceConfigurationArn",
            *_ADDRESS_SETTINGS,
        ),
    }
    endpoint["DnsOptions"] = _dns_options(region, endpoint, request)
    _check(region, endpoint)
    _connect(region, endpoint)
    if service:
        service["_endpoints"][endpoint_id] = (region, endpoint)
    if service and service["AcceptanceRequired"]:
        endpoint["State"] = "pendingAcceptance"
    else:
        region.pass_through(endpoint, "pending", "available")
    return {"VpcEndpoint": region.add(ENDPOINT, endpoint, request)}


@operation
def describe_vpc_endpoints(region: Region, request: Request) -> Record:
    return listing.describe(region, request, ENDPOINT, {"vpc-endpoint-state": "State"})


@operation
def modify_vpc_endpoint(region: Region, request: Request) -> Record:
    endpoint = region.get_live(ENDPOINT, request["VpcEndpointId"])
    if endpoint["State"] not in ("available", "pendingAcceptance"):
        raise Ec2Error("IncorrectState", f"The endpoint {request['VpcEndpointId']} is {endpoint['State']}")
    if request.get("ResetPolicy") and "PolicyDocument" in request:
        raise bad_combination("ResetPolicy and PolicyDocument cannot both be specified")
    if endpoint["VpcEndpointType"] == "ServiceNetwork" and "DnsOptions" in request:
        raise invalid("The DNS options of a ServiceNetwork endpoint cannot be changed")
    group_ids = batches.edited([group["GroupId"] for group in endpoint["Groups"]], request, "SecurityGroupIds")
    default_policy = _default_policy(endpoint["VpcEndpointType"])
    policy = default_policy if request.get("ResetPolicy") else (endpoint | request)["PolicyDocument"]
    changes = {
        **pick(request, *_ADDRESS_SETTINGS),
        "PolicyDocument": _policy(policy),
        "RouteTableIds": batches.edited(endpoint["RouteTableIds"], request, "RouteTableIds"),
        "SubnetIds": batches.edited(endpoint["SubnetIds"], request, "SubnetIds"),
        "Groups": interfaces.group_identifiers(region, endpoint["VpcId"], group_ids),
        "DnsOptions": _dns_options(region, endpoint, request),
    }
    _check(region, endpoint | changes)
    endpoint.update(changes)
    _connect(region, endpoint)
    if endpoint["State"] == "available":
        region.pass_through(endpoint, "pending", "available")
    return {"Return": True}


def _delete(region: Region, endpoint_id: str) -> None:
    endpoint = region[ENDPOINT].get(endpoint_id)
    if endpoint is None or endpoint.get("_gone"):
        raise Ec2Error("InvalidVpcEndpoint.NotFound", f"The Vpc Endpoint Id '{endpoint_id}' does not exist")
    if endpoint["VpcEndpointType"] == "GatewayLoadBalancer" and routes.routes_to(region, endpoint_id):
        raise Ec2Error("InvalidParameter", f"Endpoint must be removed from route table before deletion: {endpoint_id}")

    def finish() -> None:
        endpoint.update(State="deleted", RouteTableIds=[], SubnetIds=[], _gone=True)
        _connect(region, endpoint)

    if endpoint["State"] != "deleting":
        endpoint["State"] = "deleting"
        region.later(endpoint, finish)


@operation
def delete_vpc_endpoints(region: Region, request: Request) -> Record:
    for endpoint_id in request["VpcEndpointIds"]:
        check_id(ENDPOINT, endpoint_id)
    return batches.each(request["VpcEndpointIds"], lambda endpoint_id: _delete(region, endpoint_id))
