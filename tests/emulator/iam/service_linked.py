"""Service-linked roles: AWS chooses the name, and deletes them in a task."""

import json
import uuid

from emulator import clock
from emulator.calls import AwsError, Json
from emulator.iam import trust, views
from emulator.iam.backend import RoleDeletion, backend_of, entity_of
from emulator.service import Operations, Request

operations = Operations()

_DOMAIN = ".amazonaws.com"
# What follows "AWSServiceRoleFor". A service that is not listed gets a name made from its own.
# An underscore here is AWS's own, and starts no suffix: LocalStack's recording has such names.
_NAMES = {
    "access-analyzer": "AccessAnalyzer",
    "accountdiscovery.ssm": "AmazonSSM_AccountDiscovery",
    "autoscaling": "AutoScaling",
    "autoscaling-plans": "AutoScalingPlans_EC2AutoScaling",
    "cassandra.application-autoscaling": "ApplicationAutoScaling_CassandraTable",
    "connect": "AmazonConnect",
    "dynamodb.application-autoscaling": "ApplicationAutoScaling_DynamoDBTable",
    "ec2.application-autoscaling": "ApplicationAutoScaling_EC2SpotFleetRequest",
    "ecs": "ECS",
    "ecs.application-autoscaling": "ApplicationAutoScaling_ECSService",
    "eks": "AmazonEKS",
    "eks-fargate": "AmazonEKSForFargate",
    "eks-nodegroup": "AmazonEKSNodegroup",
    "elasticache": "ElastiCache",
    "elasticbeanstalk": "ElasticBeanstalk",
    "elasticloadbalancing": "ElasticLoadBalancing",
    "es": "AmazonElasticsearchService",
    "guardduty": "AmazonGuardDuty",
    "lexv2": "LexV2Bots",
    "opensearchservice": "AmazonOpenSearchService",
    "opsinsights.ssm": "AmazonSSM_OpsInsights",
    "rds": "RDS",
    "spot": "EC2Spot",
    "spotfleet": "EC2SpotFleet",
    "ssm": "AmazonSSM",
    "transitgateway": "VPCTransitGateway",
}
# Of the 71 services in LocalStack's recording, only these take one.
_TAKE_A_SUFFIX = {"autoscaling", "connect", "lexv2"}


def settle(account: str) -> None:
    backend = backend_of(account)
    for deletion in backend.role_deletions.values():
        if deletion.status == "IN_PROGRESS" and deletion.due <= clock.now(account):
            deletion.status = "FAILED" if deletion.failure else "SUCCEEDED"
            if not deletion.failure:
                backend.delete_role(deletion.role.name)


@operations.on("CreateServiceLinkedRole")
def create(request: Request) -> Json:
    backend, service = backend_of(request.account), request["AWSServiceName"]
    name = _role_name(service, request.get("CustomSuffix"))
    if name in backend.roles_by_name:
        message = f"Service role name {name} has been taken in this account, please try a different suffix."
        raise AwsError("InvalidInput", message)
    statement = {"Effect": "Allow", "Principal": {"Service": service}, "Action": "sts:AssumeRole"}
    document, _ = trust.parse(request.account, json.dumps({"Version": "2012-10-17", "Statement": statement}))
    role = backend.add_role(name, document, f"/aws-service-role/{service}/", request.get("Description"), service)
    return {"Role": views.role_summary(role)}


@operations.on("DeleteServiceLinkedRole")
def delete(request: Request) -> Json:
    backend, role = backend_of(request.account), entity_of(request, "Role")
    if not role._linked_service:
        raise AwsError("NoSuchEntity", f"Cannot find the service-linked role {role.name}.")
    for task, deletion in backend.role_deletions.items():
        if deletion.role is role and deletion.status == "IN_PROGRESS":
            return {"DeletionTaskId": task}
    task = f"task{role.path}{role.name}/{uuid.uuid4()}"
    failure = backend.deletion_failures.pop(0) if backend.deletion_failures else None
    backend.role_deletions[task] = RoleDeletion(role, clock.now(request.account) + clock.transition_seconds(), failure)
    return {"DeletionTaskId": task}


@operations.on("GetServiceLinkedRoleDeletionStatus")
def deletion_status(request: Request) -> Json:
    deletion = backend_of(request.account).role_deletions.get(request["DeletionTaskId"])
    if deletion is None:
        raise AwsError("NoSuchEntity", f"Cannot find the deletion task {request['DeletionTaskId']}.")
    reason = {"Reason": deletion.failure, "RoleUsageList": []} if deletion.status == "FAILED" else None
    return {"Status": deletion.status, "Reason": reason}


def _role_name(service: str, suffix: str | None) -> str:
    if not service.endswith(_DOMAIN):
        raise AwsError("InvalidInput", f"Cannot find Service Linked Role template for {service}")
    short = service.removesuffix(_DOMAIN)
    if suffix and short not in _TAKE_A_SUFFIX:
        raise AwsError("InvalidInput", f"Custom suffix is not allowed for {service}")
    name = _NAMES.get(short, short.title().replace("-", "").replace(".", ""))
    return f"AWSServiceRoleFor{name}_{suffix}" if suffix else f"AWSServiceRoleFor{name}"
