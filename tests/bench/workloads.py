"""The objects that are measured."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from emulator import Emulator
from harness import ROOT, Object, load_yaml, manifest, ref

MANAGED_POLICY = "arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryReadOnly"


@dataclass(frozen=True)
class Workload:
    """Many objects of one kind. `drift` changes one behind the controller's back, and `is_whole` sees the repair."""

    service: str
    prerequisites: list[Object]
    build: Callable[[str], Object]
    drift: Callable[[Emulator, Object], None]
    is_whole: Callable[[Emulator, Object], bool]

    def objects(self, count: int) -> list[Object]:
        return [self.build(f"bench-{number:06}") for number in range(count)]


def _policy(**statement: object) -> str:
    return json.dumps({"Version": "2012-10-17", "Statement": [{"Effect": "Allow", **statement}]})


def role(name: str) -> Object:
    spec = {
        "name": name,
        "description": "A role for one workload",
        "assumeRolePolicyDocument": _policy(Action="sts:AssumeRole", Principal={"Service": "ec2.amazonaws.com"}),
        "policies": [MANAGED_POLICY],
        "inlinePolicies": {"assets": _policy(Action=["s3:GetObject", "s3:PutObject"], Resource="arn:aws:s3:::a/*")},
        "tags": [{"key": "app", "value": name}],
    }
    return manifest("Role", name, spec)


def _detach_policy(aws: Emulator, live: Object) -> None:
    aws.client("iam").detach_role_policy(RoleName=live["spec"]["name"], PolicyArn=MANAGED_POLICY)


def _has_policy(aws: Emulator, live: Object) -> bool:
    return len(aws.client("iam").list_attached_role_policies(RoleName=live["spec"]["name"])["AttachedPolicies"]) == 1


def network() -> Object:
    return manifest("VPC", "bench", {"cidrBlocks": ["10.0.0.0/16"]})


def _rule(port: int, cidr: str) -> Object:
    return {"ipProtocol": "tcp", "fromPort": port, "toPort": port, "ipRanges": [{"cidrIP": cidr}]}


def group(name: str, inbound_rules: int = 10) -> Object:
    spec = {
        "name": name,
        "description": "A group for one workload",
        "vpcRef": ref(network()),
        "ingressRules": [_rule(5000 + 7 * n, f"172.{16 + n % 16}.{n}.0/24") for n in range(inbound_rules)],
        "egressRules": [_rule(443, "0.0.0.0/0")],
        "tags": [{"key": "app", "value": name}],
    }
    return manifest("SecurityGroup", name, spec)


def _open_ssh(aws: Emulator, live: Object) -> None:
    ssh = {"IpProtocol": "tcp", "FromPort": 22, "ToPort": 22, "IpRanges": [{"CidrIp": "0.0.0.0/0"}]}
    aws.client("ec2").authorize_security_group_ingress(GroupId=live["status"]["id"], IpPermissions=[ssh])


def _has_only_its_rules(aws: Emulator, live: Object) -> bool:
    [found] = aws.client("ec2").describe_security_groups(GroupIds=[live["status"]["id"]])["SecurityGroups"]
    return {rule["FromPort"] for rule in found["IpPermissions"]} == {
        rule["fromPort"] for rule in live["spec"]["ingressRules"]
    }


def bucket(name: str) -> Object:
    spec = {
        "name": name,
        "versioning": {"status": "Enabled"},
        "encryption": {
            "rules": [{"applyServerSideEncryptionByDefault": {"sseAlgorithm": "aws:kms"}, "bucketKeyEnabled": True}]
        },
        "lifecycle": {
            "rules": [{"id": "scratch", "status": "Enabled", "filter": {"prefix": "tmp/"}, "expiration": {"days": 7}}]
        },
        "tagging": {"tagSet": [{"key": "app", "value": name}]},
    }
    return manifest("Bucket", name, spec)


def _suspend_versioning(aws: Emulator, live: Object) -> None:
    aws.client("s3").put_bucket_versioning(Bucket=live["spec"]["name"], VersioningConfiguration={"Status": "Suspended"})


def _is_versioned(aws: Emulator, live: Object) -> bool:
    return bool(aws.client("s3").get_bucket_versioning(Bucket=live["spec"]["name"])["Status"] == "Enabled")


def workloads() -> dict[str, Workload]:
    return {
        "roles": Workload("iam", [], role, _detach_policy, _has_policy),
        "groups": Workload("ec2", [network()], group, _open_ssh, _has_only_its_rules),
        "buckets": Workload("s3", [], bucket, _suspend_versioning, _is_versioned),
    }


def stack() -> list[Object]:
    """The demo's stack, less the one thing that ACK refuses: `policyRefs` beside `policies`."""
    objects = load_yaml(ROOT / "tests/demo/stack.yaml")
    for obj in objects:
        obj["spec"].pop("policyRefs", None)
    return objects
