"""A fresh EC2 account behind a real boto3 client, with no server between them."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from types import SimpleNamespace
from typing import Any
from urllib.parse import parse_qsl

import boto3
import pytest
from botocore.awsrequest import AWSResponse
from botocore.config import Config
from botocore.exceptions import ClientError

from emulator import clock, ec2

REGION = "us-west-2"
# Long enough that only `settle` ends a slow state.
_TRANSITION_SECONDS = 3600.0
_numbers = itertools.count(770000000001)


@cache
def _session() -> Any:
    return boto3.Session("testing", "testing", region_name=REGION)


class Account:
    """Any attribute that this class lacks is the client's."""

    def __init__(self) -> None:
        self.id = str(next(_numbers))
        config = Config(parameter_validation=False, retries={"total_max_attempts": 1})
        self._client = _session().client("ec2", endpoint_url="http://127.0.0.1", config=config)
        self._client.meta.events.register("before-send", self._answer)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._client, name)

    def _answer(self, request: Any, **_: object) -> Any:
        parameters = dict(parse_qsl(request.body, keep_blank_values=True))
        status, headers, body = ec2.handle(parameters["Action"], parameters, self.id, REGION)
        return AWSResponse(request.url, status, headers, SimpleNamespace(stream=lambda: [body]))

    def settle(self) -> None:
        clock.advance(self.id, _TRANSITION_SECONDS)

    def inventory(self) -> list[str]:
        return ec2.inventory(self.id, REGION)

    def vpc(self, block: str = "10.0.0.0/16", **options: object) -> str:
        return str(self.create_vpc(CidrBlock=block, **options)["Vpc"]["VpcId"])

    def subnet(self, vpc: str, block: str = "10.0.0.0/24", zone: str = "a") -> str:
        return str(self.create_subnet(VpcId=vpc, CidrBlock=block, AvailabilityZone=REGION + zone)["Subnet"]["SubnetId"])

    def group(self, vpc: str, name: str = "web", **options: object) -> str:
        return str(self.create_security_group(VpcId=vpc, GroupName=name, Description=name, **options)["GroupId"])

    def table(self, vpc: str) -> str:
        return str(self.create_route_table(VpcId=vpc)["RouteTable"]["RouteTableId"])

    def gateway(self, vpc: str) -> str:
        gateway = self.create_internet_gateway()["InternetGateway"]["InternetGatewayId"]
        self.attach_internet_gateway(InternetGatewayId=gateway, VpcId=vpc)
        return str(gateway)


def fresh_account(monkeypatch: pytest.MonkeyPatch) -> Account:
    monkeypatch.setattr(clock, "transition_seconds", lambda: _TRANSITION_SECONDS)
    return Account()


@contextmanager
def refused(code: str) -> Iterator[None]:
    with pytest.raises(ClientError) as caught:
        yield
    assert caught.value.response["Error"]["Code"] == code


def where(name: str, *values: str) -> list[dict[str, object]]:
    return [{"Name": name, "Values": list(values)}]


def tagged(resource_type: str, **tags: str) -> list[dict[str, object]]:
    return [{"ResourceType": resource_type, "Tags": [{"Key": key, "Value": value} for key, value in tags.items()]}]
