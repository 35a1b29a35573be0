"""Helpers of the emulator's own tests."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import boto3
import pytest
from botocore.config import Config
from botocore.exceptions import ClientError

from emulator import Emulator

POLICY = json.dumps({"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:*", "Resource": "*"}]})
# Long enough that a slow state ends only when a test moves the clock.
SLOW = 1000.0


@contextmanager
def refused(code: str, text: str = "") -> Iterator[None]:
    with pytest.raises(ClientError) as caught:
        yield
    error = caught.value.response["Error"]
    assert (error["Code"], text in error["Message"]) == (code, True), error


def trusting(principal: Any) -> str:
    statement = {"Effect": "Allow", "Principal": principal, "Action": "sts:AssumeRole"}
    return json.dumps({"Version": "2012-10-17", "Statement": [statement]})


def role_for(aws: Emulator, service: str, name: str = "") -> str:
    document = trusting({"Service": f"{service}.amazonaws.com"})
    return str(
        aws.client("iam").create_role(RoleName=name or service, AssumeRolePolicyDocument=document)["Role"]["Arn"]
    )


def outside_client(aws: Emulator, service: str, key: str = "any") -> Any:
    """A client whose calls are logged and interfered with, like a controller's."""
    config = Config(retries={"total_max_attempts": 1}, proxies={}, parameter_validation=False)
    return boto3.client(
        service, "us-west-2", endpoint_url=aws.url, aws_access_key_id=key, aws_secret_access_key="unused", config=config
    )


class EksSite:
    """A VPC with two subnets and an active cluster named `main`."""

    def __init__(self, aws: Emulator) -> None:
        aws.transition_seconds = SLOW
        self.aws, self.eks, self.ec2 = aws, aws.client("eks"), aws.client("ec2")
        self.vpc = self.ec2.create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]
        self.finish()
        self.subnets = [self.subnet(0, "a"), self.subnet(1, "b")]
        self.role = role_for(aws, "eks")
        self.create_cluster("main", version="1.32", accessConfig={"authenticationMode": "API"})
        self.finish()

    def finish(self) -> None:
        self.aws.advance(SLOW)

    def subnet(self, number: int, zone: str) -> str:
        options = {"VpcId": self.vpc, "CidrBlock": f"10.0.{number}.0/24", "AvailabilityZone": f"us-west-2{zone}"}
        return str(self.ec2.create_subnet(**options)["Subnet"]["SubnetId"])

    def create_cluster(self, name: str, **options: Any) -> Any:
        defaults = {"roleArn": self.role, "resourcesVpcConfig": {"subnetIds": self.subnets}}
        return self.eks.create_cluster(name=name, **defaults | options)["cluster"]

    def cluster(self, name: str = "main") -> Any:
        return self.eks.describe_cluster(name=name)["cluster"]

    def create_nodegroup(self, **options: Any) -> Any:
        role = options.pop("nodeRole", None) or role_for(self.aws, "ec2")
        self.eks.create_nodegroup(
            clusterName="main", nodegroupName="nodes", subnets=self.subnets, nodeRole=role, **options
        )
        self.finish()
        return self.nodegroup()

    def nodegroup(self) -> Any:
        return self.eks.describe_nodegroup(clusterName="main", nodegroupName="nodes")["nodegroup"]
