"""What a region holds before anybody uses it: a default VPC and AWS's own prefix lists."""

from . import dhcp_options, gateways, prefix_lists, subnets, vpcs, zones
from .kinds import BY_PREFIX, ROUTE_TABLE
from .store import REGIONS, Region

# The same in every account, so that example manifests can name it where a field has no reference.
DEFAULT_VPC_ID = "vpc-0123456789abcdef0"


def _mark_all_implicit(region: Region) -> None:
    for kind in BY_PREFIX.values():
        for record in region[kind].values():
            record["_implicit"] = True


def _furnish(region: Region) -> None:
    prefix_lists.add_aws_lists(region)
    configurations = [
        {"Key": "domain-name", "Values": [f"{region.name}.compute.internal"]},
        {"Key": "domain-name-servers", "Values": ["AmazonProvidedDNS"]},
    ]
    dhcp_options.add_options(region, {"DhcpConfigurations": configurations})["_implicit"] = True
    vpc = vpcs.add_vpc(region, {"CidrBlock": "172.31.0.0/16"}, DEFAULT_VPC_ID)
    vpc["IsDefault"] = vpc["_attributes"]["EnableDnsHostnames"] = True
    for index, zone in enumerate(zones.zones_of(region.name)):
        request = {
            "VpcId": vpc["VpcId"],
            "CidrBlock": f"172.31.{16 * index}.0/20",
            "AvailabilityZone": zone["ZoneName"],
        }
        subnets.add_subnet(region, request).update(DefaultForAz=True, MapPublicIpOnLaunch=True)
    gateway = gateways.add_gateway(region, {})
    gateways.attach(gateway, vpc["VpcId"])
    route = {
        "DestinationCidrBlock": "0.0.0.0/0",
        "GatewayId": gateway["InternetGatewayId"],
        "Origin": "CreateRoute",
        "State": "active",
    }
    region.live(ROUTE_TABLE)[0]["Routes"].append(route)
    _mark_all_implicit(region)


def current(account: str, name: str) -> Region:
    """The region as it is now, with its due transitions ended."""
    region = REGIONS.get((account, name))
    if region is None:
        region = REGIONS[account, name] = Region(account, name)
        _furnish(region)
    region.settle()
    return region
