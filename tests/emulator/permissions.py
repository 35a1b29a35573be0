"""IAM's check of the caller: which actions a call needs, and whether the caller's policy allows them."""

import json
import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from emulator.calls import Call, Reply
from emulator.models import SIGNING_NAMES, model_name
from emulator.replies import error_reply

# SDKs copy $AWS_EXECUTION_ENV into their user agent. Unlike an access key, it stays the same under an assumed role.
_CALLER = re.compile(r"\bexec-env/(\S+)")

_DENIALS = {
    "dynamodb": ("AccessDeniedException", 400),
    "ec2": ("UnauthorizedOperation", 403),
    "ecr": ("AccessDeniedException", 400),
    "elbv2": ("AccessDenied", 403),
    "elasticache": ("AccessDenied", 403),
    "events": ("AccessDeniedException", 400),
    "iam": ("AccessDenied", 403),
    "kms": ("AccessDeniedException", 400),
    "logs": ("AccessDeniedException", 400),
    "rds": ("AccessDenied", 403),
    "route53": ("AccessDenied", 403),
    "s3": ("AccessDenied", 403),
    "secretsmanager": ("AccessDeniedException", 400),
    "sns": ("AuthorizationError", 403),
    "sqs": ("AccessDenied", 403),
}

# S3's actions that are not named after their operation, from "Required permissions for Amazon S3 API operations".
_S3_ACTIONS = [
    (r"HeadBucket|ListObjects(V2)?", "ListBucket"),
    (r"ListBuckets", "ListAllMyBuckets"),
    (r"ListObjectVersions", "ListBucketVersions"),
    (r"(Get|Put)Bucket(Accelerate|Analytics|IntelligentTiering|Inventory|Metrics)Configuration", r"\1\2Configuration"),
    (r"(Get|Put)Bucket(Encryption|Lifecycle|Replication)(Configuration)?", r"\1\2Configuration"),
    (r"ListBucket(\w+Configuration)s", r"Get\1"),
    (r"DeleteBucket(Analytics|IntelligentTiering|Inventory|Metrics)Configuration", r"Put\1Configuration"),
    (r"DeleteBucket(Encryption|Lifecycle|Replication)", r"Put\1Configuration"),
    (r"DeleteBucket(Cors|OwnershipControls|Tagging)", r"PutBucket\1"),
    (r"(Get|Put)BucketNotificationConfiguration", r"\1BucketNotification"),
    (r"(Get|Put)(ObjectLockConfiguration|PublicAccessBlock)", r"\1Bucket\2"),
    (r"DeletePublicAccessBlock", "PutBucketPublicAccessBlock"),
]

# What AWS asks of the caller besides the operation: the operations, a `path=value` of their input, and the action.
_FURTHER_ACTIONS = [
    (r"acm:(Import|Request)Certificate", r"Tags\.", "acm:AddTagsToCertificate"),
    (r"dynamodb:CreateTable", r"Tags\.", "dynamodb:TagResource"),
    (r"dynamodb:CreateTable", r"ResourcePolicy=", "dynamodb:PutResourcePolicy"),
    (r"ec2:\w+", r"TagSpecification\.\d+\.Tag\.", "ec2:CreateTags"),
    (r"ec2:(RunInstances|(Associate|Replace)IamInstanceProfile\w*)", r"IamInstanceProfile\.", "iam:PassRole"),
    (r"ec2:CreateFlowLogs", r"DeliverLogsPermissionArn=.", "iam:PassRole"),
    (r"ec2:CreateFlowLogs", r"LogDestinationType=s3", "logs:CreateLogDelivery"),
    (r"ec2:CreateVpcEndpoint", r"PrivateDnsEnabled=true", "route53:AssociateVPCWithHostedZone"),
    (r"ecr:(Create|Update)\w+", r"customRoleArn=.", "iam:PassRole"),
    (r"ecr:CreateRepository", r"tags\.", "ecr:TagResource"),
    (r"efs:Create(AccessPoint|FileSystem)", r"Tags\.", "elasticfilesystem:TagResource"),
    (r"efs:CreateMountTarget", r"SubnetId=", "ec2:CreateNetworkInterface"),
    (r"efs:CreateReplicationConfiguration", r"Destinations\.\d+\.RoleArn=.", "iam:PassRole"),
    (r"eks:(Create\w+|AssociateIdentityProviderConfig)", r"tags\.", "eks:TagResource"),
    (r"eks:(Create|Update)\w+", r"(\S+\.)?(role|(node|podExecution|serviceAccount)Role)(Arn)?=arn:", "iam:PassRole"),
    (r"elbv2:Create\w+", r"Tags\.", "elasticloadbalancing:AddTags"),
    (r"events:(CreateEventBus|PutRule)", r"Tags\.", "events:TagResource"),
    (r"events:(Put(Rule|Targets)|(Create|Update)Endpoint)", r"(\S+\.)?RoleArn=.", "iam:PassRole"),
    (r"events:(Create|Update)Endpoint", r"RoutingConfig\.", "route53:GetHealthCheck"),
    (r"iam:Create(Role|User|Policy|InstanceProfile|OpenIDConnectProvider)", r"Tags\.", r"iam:Tag\1"),
    (r"elasticache:(Create|Copy)\w+", r"Tags\.", "elasticache:AddTagsToResource"),
    (r"elasticache:Delete\w+", r"FinalSnapshotIdentifier=", "elasticache:CreateSnapshot"),
    (r"elasticache:DeleteServerlessCache", r"FinalSnapshotName=", "elasticache:CreateServerlessCacheSnapshot"),
    (r"iam:AddRoleToInstanceProfile", r"RoleName=", "iam:PassRole"),
    (r"kms:CreateKey", r"Tags\.", "kms:TagResource"),
    (r"lambda:Create\w+", r"Tags\.", "lambda:TagResource"),
    (r"lambda:(CreateFunction|UpdateFunctionConfiguration)", r"Role=", "iam:PassRole"),
    (r"lambda:(CreateFunction|UpdateFunctionConfiguration)", r"Layers\.", "lambda:GetLayerVersion"),
    (r"logs:CreateLogGroup", r"tags\.", "logs:TagResource"),
    (r"logs:PutSubscriptionFilter", r"roleArn=.", "iam:PassRole"),
    (r"route53:(CreateHostedZone|AssociateVPCWithHostedZone)", r"VPC\.", "ec2:DescribeVpcs"),
    (r"rds:(Create|Restore)\w+", r"Tags\.", "rds:AddTagsToResource"),
    (r"rds:(Create|Modify|Restore)\w+", r"(Monitoring)?RoleArn=.", "iam:PassRole"),
    (r"s3:CreateBucket", r"CreateBucketConfiguration\.Tags\.", "s3:TagResource"),
    (r"s3:CreateBucket", r"ACL=(?!private)|Grant", "s3:PutBucketAcl"),
    (r"s3:CreateBucket", r"ObjectLockEnabledForBucket=True", "s3:PutBucketObjectLockConfiguration"),
    (r"s3:CreateBucket", r"ObjectLockEnabledForBucket=True", "s3:PutBucketVersioning"),
    (r"s3:CreateBucket", r"ObjectOwnership=", "s3:PutBucketOwnershipControls"),
    (r"s3:PutBucketReplication", r"ReplicationConfiguration\.Role=", "iam:PassRole"),
    (r"secretsmanager:CreateSecret", r"Tags\.", "secretsmanager:TagResource"),
    (r"secretsmanager:CreateSecret", r"AddReplicaRegions\.", "secretsmanager:ReplicateSecretToRegions"),
    (r"sns:CreateTopic", r"Tags\.", "sns:TagResource"),
    (r"sns:(Create\w+|Subscribe|Set\w+Attributes)", r"Attribute\S+=arn:[\w-]+:iam::\d+:role/", "iam:PassRole"),
    (r"sqs:CreateQueue", r"tags\.", "sqs:TagQueue"),
]


class Permissions:
    """A caller that was never granted a policy may do anything."""

    def __init__(self) -> None:
        self.denied: set[str] = set()
        """One line for each action that was missing, with the file that lacks it."""
        self._policies: dict[str, dict[str, tuple[Path, list[str]]]] = {}

    def grant(self, caller: str, service: str, policy: Path) -> None:
        """Holds the caller's calls to `service` to this file. A service that it has no file for is closed to it."""
        self._policies.setdefault(caller, {})[model_name(service)] = policy, _allowed_by(policy)

    def refusal(self, call: Call, headers: Mapping[str, str]) -> Reply | None:
        caller = _CALLER.search(f"{headers.get('x-amz-user-agent', '')} {headers.get('user-agent', '')}")
        # Anyone may ask who they are, and which roles may be assumed is for each installation to say.
        if not caller or caller[1] not in self._policies or call.service == "sts":
            return None
        source, patterns = self._policies[caller[1]].get(call.service, (f"the policy of {caller[1]}", []))
        missing = [name for name in actions_of(call) if not any(fnmatchcase(name.lower(), each) for each in patterns)]
        if not missing:
            return None
        self.denied.update(f"{source} lacks {action}, which {call.operation} needs" for action in missing)
        message = (
            f"User: arn:aws:iam::{call.account}:user/{caller[1]} is not authorized to perform: {missing[0]} "
            f"because no identity-based policy allows the {missing[0]} action"
        )
        return error_reply(call, *_DENIALS.get(call.service, ("AccessDeniedException", 403)), message)


def actions_of(call: Call) -> list[str]:
    actions = [f"{SIGNING_NAMES.get(call.service, call.service)}:{_action(call)}"]
    for operations, parameter, action in _FURTHER_ACTIONS:
        found = re.fullmatch(operations, f"{call.service}:{call.operation}")
        if found and any(re.match(parameter, entry) for entry in _entries(call.parameters)):
            actions.append(found.expand(action))
    return actions


def _action(call: Call) -> str:
    for operations, action in _S3_ACTIONS if call.service == "s3" else []:
        if found := re.fullmatch(operations, call.operation):
            return found.expand(action)
    return call.operation


def _entries(value: Any, path: str = "") -> Iterator[str]:
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _entries(inner, f"{path}.{key}" if path else str(key))
    else:
        yield f"{path}={value}"


def _allowed_by(policy: Path) -> list[str]:
    """Refuses what it cannot evaluate, which would otherwise pass for a wider grant than it is."""
    patterns = []
    for statement in json.loads(policy.read_text())["Statement"]:
        actions = statement.get("Action")
        rest = {key: value for key, value in statement.items() if key not in ("Sid", "Action")}
        if actions is None or rest != {"Effect": "Allow", "Resource": "*"}:
            raise ValueError(f"{policy}: the emulator only evaluates statements that allow actions on all resources")
        patterns += [action.lower() for action in ([actions] if isinstance(actions, str) else actions)]
    return patterns
