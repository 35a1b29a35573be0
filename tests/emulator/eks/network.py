"""What EKS asks of EC2."""

import contextlib
import ipaddress
import uuid

from emulator import ec2
from emulator.calls import Json
from emulator.eks.state import Region, Resource, invalid


def call(region: Region, operation: str, parameters: Json) -> Json:
    try:
        return ec2.call(operation, parameters, region.account, region.name)
    except ec2.Ec2Error as error:
        raise invalid(f"{error} (Service: AmazonEC2; Error Code: {error.code})") from error


def subnets_in_one_vpc(region: Region, subnet_ids: list[str], vpc_id: str | None = None) -> list[Json]:
    if not subnet_ids:
        raise invalid("At least one subnet must be specified")
    subnets: list[Json] = call(region, "DescribeSubnets", {"SubnetIds": subnet_ids})["Subnets"]
    expected = vpc_id or subnets[0]["VpcId"]
    if any(subnet["VpcId"] != expected for subnet in subnets):
        raise invalid(f"Subnets specified must belong to the same VPC: {expected}")
    return subnets


def control_plane_vpc(region: Region, config: Json, vpc_id: str | None = None) -> str:
    subnets = subnets_in_one_vpc(region, config.get("subnetIds", []), vpc_id)
    if len({subnet["AvailabilityZone"] for subnet in subnets}) < 2:
        raise invalid("Subnets specified must be in at least two different AZs")
    require_groups(region, config["securityGroupIds"], subnets[0]["VpcId"])
    return str(subnets[0]["VpcId"])


def require_groups(region: Region, group_ids: list[str], vpc_id: str) -> None:
    groups = call(region, "DescribeSecurityGroups", {"GroupIds": group_ids})["SecurityGroups"] if group_ids else []
    if any(group["VpcId"] != vpc_id for group in groups):
        raise invalid(f"Security groups specified must belong to the VPC of the subnets: {vpc_id}")


def require_private(region: Region, subnet_ids: list[str], vpc_id: str) -> None:
    tables = call(region, "DescribeRouteTables", {"Filters": [{"Name": "vpc-id", "Values": [vpc_id]}]})["RouteTables"]
    routes = {
        "main" if association.get("Main") else association.get("SubnetId"): table.get("Routes", [])
        for table in tables
        for association in table.get("Associations", [])
    }
    for subnet in subnet_ids:
        if any(route.get("GatewayId", "").startswith("igw-") for route in routes.get(subnet, routes.get("main", []))):
            raise invalid(f"Subnet {subnet} provided in Fargate Profile is not a private subnet")


def check_endpoint_access(config: Json) -> None:
    if not config["endpointPublicAccess"] and not config["endpointPrivateAccess"]:
        raise invalid("Private and public endpoint access cannot both be false")
    for cidr in config["publicAccessCidrs"]:
        parse_cidr(cidr, "publicAccessCidrs")


def parse_cidr(text: str, member: str) -> ipaddress.IPv4Network | ipaddress.IPv6Network:
    with contextlib.suppress(ValueError):
        if "/" in text:
            return ipaddress.ip_network(text, strict=False)
    raise invalid(f"The following CIDRs are invalid in {member}: [{text}]")


def hold(owner: Resource, subnet_ids: list[str], group_ids: list[str]) -> None:
    """Keeps network interfaces in the subnets until the owner is gone, in place of any that it had."""
    region = owner.region

    def release() -> None:
        ec2.release(owner.arn, region.account, region.name)

    release()
    ec2.hold_subnets(owner.arn, subnet_ids, group_ids, region.account, region.name)
    owner.cleanups.insert(0, release)


def create_cluster_group(region: Region, cluster_name: str, vpc_id: str) -> str:
    tags = [{"Key": f"kubernetes.io/cluster/{cluster_name}", "Value": "owned"}]
    parameters = {
        "GroupName": f"eks-cluster-sg-{cluster_name}-{uuid.uuid4().int % 10**9}",
        "Description": "EKS created security group",
        "VpcId": vpc_id,
        "TagSpecifications": [{"ResourceType": "security-group", "Tags": tags}],
    }
    return str(call(region, "CreateSecurityGroup", parameters)["GroupId"])


def delete_cluster_group(region: Region, group_id: str) -> None:
    # As on AWS, a group that something else still uses is left behind.
    with contextlib.suppress(ec2.Ec2Error):
        ec2.call("DeleteSecurityGroup", {"GroupId": group_id}, region.account, region.name)
