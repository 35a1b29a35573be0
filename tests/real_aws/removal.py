"""Deletions that take more than one call. They use boto3 alone, since a controller may be what has failed.

Each changes only the resource that it is given, so one that a stranger has come to use stays and is reported.
"""

from contextlib import suppress
from typing import Any

from botocore.exceptions import ClientError


def cluster(eks: Any, name: str) -> None:
    """A cluster takes its other children along."""
    for group in eks.list_nodegroups(clusterName=name)["nodegroups"]:
        eks.delete_nodegroup(clusterName=name, nodegroupName=group)
    for profile in eks.list_fargate_profiles(clusterName=name)["fargateProfileNames"]:
        eks.delete_fargate_profile(clusterName=name, fargateProfileName=profile)
    for capability in eks.list_capabilities(clusterName=name)["capabilities"]:
        eks.delete_capability(clusterName=name, capabilityName=capability["capabilityName"])
    if eks.describe_cluster(name=name)["cluster"].get("deletionProtection"):
        eks.update_cluster_config(name=name, deletionProtection=False)
    eks.delete_cluster(name=name)


def route_table(ec2: Any, table: str) -> None:
    for association in ec2.describe_route_tables(RouteTableIds=[table])["RouteTables"][0]["Associations"]:
        with suppress(ClientError):  # It may have just ended. If not, the delete says so.
            ec2.disassociate_route_table(AssociationId=association["RouteTableAssociationId"])
    ec2.delete_route_table(RouteTableId=table)


def internet_gateway(ec2: Any, gateway: str) -> None:
    [found] = ec2.describe_internet_gateways(InternetGatewayIds=[gateway])["InternetGateways"]
    for attachment in found["Attachments"]:
        ec2.detach_internet_gateway(InternetGatewayId=gateway, VpcId=attachment["VpcId"])
    ec2.delete_internet_gateway(InternetGatewayId=gateway)


def instance_profile(iam: Any, name: str) -> None:
    for role in iam.get_instance_profile(InstanceProfileName=name)["InstanceProfile"]["Roles"]:
        iam.remove_role_from_instance_profile(InstanceProfileName=name, RoleName=role["RoleName"])
    iam.delete_instance_profile(InstanceProfileName=name)


def principal(noun: str, iam: Any, name: str) -> None:
    """`noun` is `role`, `user` or `group`."""

    def call(operation: str, **more: str) -> Any:
        return getattr(iam, operation.format(noun))(**{f"{noun.title()}Name": name}, **more)

    for attached in call("list_attached_{}_policies")["AttachedPolicies"]:
        call("detach_{}_policy", PolicyArn=attached["PolicyArn"])
    for inline in call("list_{}_policies")["PolicyNames"]:
        call("delete_{}_policy", PolicyName=inline)
    call("delete_{}")


def policy(iam: Any, arn: str) -> None:
    for version in iam.list_policy_versions(PolicyArn=arn)["Versions"]:
        if not version["IsDefaultVersion"]:
            iam.delete_policy_version(PolicyArn=arn, VersionId=version["VersionId"])
    iam.delete_policy(PolicyArn=arn)
