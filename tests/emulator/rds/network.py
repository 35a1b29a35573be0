"""Subnets and security groups are those of the emulator's EC2, which takes the place of moto's in moto's RDS."""

from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from moto.rds import models, responses

from emulator import ec2
from emulator.calls import AwsError, Json
from emulator.service import Request


@dataclass(frozen=True)
class _Network:
    """Answers to `ec2_backends[account][region]`, and to the calls that moto makes on that."""

    place: tuple[str, ...] = ()

    def __getitem__(self, name: str) -> "_Network":
        return _Network((*self.place, name))

    def ask(self, operation: str, values: Json, code: str = "InvalidParameterValue") -> Json:
        try:
            return ec2.call(operation, values, *self.place)
        except ec2.Ec2Error as error:
            raise AwsError(code, str(error)) from error

    def get_subnet(self, subnet_id: str) -> Any:
        [subnet] = self.ask("DescribeSubnets", {"SubnetIds": [subnet_id]}, "InvalidSubnet")["Subnets"]
        return SimpleNamespace(id=subnet_id, vpc_id=subnet["VpcId"], availability_zone=subnet["AvailabilityZone"])

    def describe_subnets(self, subnet_ids: list[str]) -> list[Any]:
        return [self.get_subnet(subnet_id) for subnet_id in subnet_ids]


def subnets(request: Request, subnet_ids: list[str]) -> list[Any]:
    found = _of(request).describe_subnets(subnet_ids)
    if len({subnet.vpc_id for subnet in found}) != 1:
        raise AwsError("InvalidSubnet", "The subnets must all be in one VPC.")
    return found


def security_groups(request: Request, group_ids: list[str], vpc_id: str | None) -> list[str]:
    """The groups, which must exist, or without any the default group of the VPC, as AWS's model says."""
    network = _of(request)
    asked: Json = {"GroupIds": group_ids}
    if not group_ids:
        defaults = (vpc["VpcId"] for vpc in network.ask("DescribeVpcs", {})["Vpcs"] if vpc["IsDefault"])
        terms = {"group-name": "default", "vpc-id": vpc_id or next(defaults, "none")}
        asked = {"Filters": [{"Name": name, "Values": [value]} for name, value in terms.items()]}
    if not (groups := network.ask("DescribeSecurityGroups", asked)["SecurityGroups"]):
        raise AwsError("InvalidVPCNetworkStateFault", "There is no VPC for the database.")
    return group_ids or [groups[0]["GroupId"]]


def _of(request: Request) -> _Network:
    return _Network((request.account, request.region))


for _module in (models, responses):
    vars(_module)["ec2_backends"] = _Network()
