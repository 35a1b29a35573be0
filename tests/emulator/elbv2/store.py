"""moto's backend, in which the emulator's EC2 takes the place of moto's."""

from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import Any

from moto.elbv2 import models

from emulator import ec2
from emulator.calls import AwsError, Json
from emulator.moto_bridge import moto
from emulator.service import Request


def backend(request: Request) -> Any:
    return models.elbv2_backends[request.account][request.region]


def ask(request: Request, operation: str, **values: Any) -> Json:
    """Another of moto's operations, for the same caller."""
    return moto(replace(request, operation=operation, input=values))


@dataclass(frozen=True)
class Network:
    """Answers to `ec2_backends[account][region]`, and to the calls that moto makes on that."""

    place: tuple[str, ...] = ()

    def __getitem__(self, name: str) -> "Network":
        return Network((*self.place, name))

    def _one(self, noun: str, values: Json, code: str) -> Json:
        try:
            found: Json = ec2.call(f"Describe{noun}", values, *self.place)[noun][0]
        except ec2.Ec2Error as error:
            raise AwsError(code, str(error)) from error
        return found

    def get_subnet(self, subnet_id: str) -> Any:
        subnet = self._one("Subnets", {"SubnetIds": [subnet_id]}, "SubnetNotFound")
        return SimpleNamespace(id=subnet_id, vpc_id=subnet["VpcId"], availability_zone=subnet["AvailabilityZone"])

    def get_vpc(self, vpc_id: str) -> Json:
        return self._one("Vpcs", {"VpcIds": [vpc_id]}, "ValidationError")

    def get_security_group_from_id(self, group_id: str) -> Json:
        return self._one("SecurityGroups", {"GroupIds": [group_id]}, "InvalidSecurityGroup")

    def default_group(self, vpc_id: str) -> str:
        filters = [{"Name": "group-name", "Values": ["default"]}, {"Name": "vpc-id", "Values": [vpc_id]}]
        return str(self._one("SecurityGroups", {"Filters": filters}, "InvalidSecurityGroup")["GroupId"])


vars(models)["ec2_backends"] = Network()
