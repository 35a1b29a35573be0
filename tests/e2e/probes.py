"""What the emulated AWS holds, and what controllers did to it."""

from emulator import Emulator
from harness import ACCOUNT, Object, crds, eventually

from .samples import TRUST


def crd_of(service: str, kind: str) -> Object:
    return next(crd for crd in crds(service) if crd["spec"]["names"]["kind"] == kind)


def writes(aws: Emulator, since: int = 0) -> list[str]:
    return [call.operation for call in aws.calls[since:] if call.is_write]


def count(aws: Emulator, operation: str) -> int:
    return sum(call.operation == operation for call in aws.calls)


def await_reads(aws: Emulator, operation: str, times: int = 3) -> None:
    """Wait for more calls of a read that each reconcile makes: proof that some ran, for tests of what they omit."""
    target = count(aws, operation) + times
    eventually(lambda: count(aws, operation) >= target, f"{times} more calls of {operation}")


def create_role(aws: Emulator, name: str = "app", **options: object) -> str:
    """A role that no controller made. Returns its ARN."""
    return str(aws.client("iam").create_role(RoleName=name, AssumeRolePolicyDocument=TRUST, **options)["Role"]["Arn"])


def aws_role(aws: Emulator, name: str = "app") -> Object:
    return dict(aws.client("iam").get_role(RoleName=name)["Role"])


def role_names(aws: Emulator, account: str = ACCOUNT) -> list[str]:
    return sorted(role["RoleName"] for role in aws.client("iam", account=account).list_roles()["Roles"])


def aws_vpc(aws: Emulator, vpc_id: str) -> Object:
    return dict(aws.client("ec2").describe_vpcs(VpcIds=[vpc_id])["Vpcs"][0])


def vpc_ids(aws: Emulator, **where: str) -> list[str]:
    return sorted(item for item in aws.inventory(**where) if item.startswith("vpc-"))


def tags(resource: Object) -> dict[str, str]:
    return {tag["Key"]: tag["Value"] for tag in resource.get("Tags", [])}
