"""CloudWatch Logs is moto's, with keys, deletion protection, late byte counts, and filters that deliver nowhere."""

import json
from typing import Any

from botocore import xform_name
from moto.logs.models import logs_backends
from moto.logs.responses import LogsResponse

from emulator.calls import AwsError, Json, gap
from emulator.moto_bridge import forget
from emulator.service import Operations, Request

_operations = Operations()

# Both are from AWS's model.
_RETENTIONS = (1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653)
_MOST_FILTERS = 5


def handle(request: Request) -> Json:
    return _operations.get(request.operation, _moto)(request)


def reset(account: str | None) -> None:
    forget(logs_backends, account)


def inventory(account: str, region: str) -> list[str]:
    return [group.arn for group in logs_backends[account][region].groups.values()]


@_operations.on("CreateLogGroup")
def _create(request: Request) -> Json:
    _moto(request)
    group = _group(request)
    group.filters, group.is_protected = {}, request.get("deletionProtectionEnabled", False)
    return {}


@_operations.on("DescribeLogGroups")
def _describe(request: Request) -> Json:
    """`storedBytes` stays 0. That AWS counts new events late is our guess, on the careful side."""
    found, groups = _moto(request), _backend(request).groups
    for view in found["logGroups"]:
        view |= {"storedBytes": 0, "deletionProtectionEnabled": groups[view["logGroupName"]].is_protected}
    return found


@_operations.on("DeleteLogGroup")
def _delete(request: Request) -> Json:
    group = _group(request)
    if group.is_protected:
        raise AwsError("ValidationException", "Cannot delete log group with deletion protection enabled.")
    # moto would hand the tags to the next group of this name.
    _backend(request).tagger.delete_all_tags_for_resource(group.arn)
    return _moto(request)


@_operations.on("PutLogGroupDeletionProtection")
def _protect(request: Request) -> Json:
    _group(request, request["logGroupIdentifier"]).is_protected = request["deletionProtectionEnabled"]
    return {}


@_operations.on("ListTagsForResource", "TagResource", "UntagResource")
def _about_tags(request: Request) -> Json:
    _group(request, request["resourceArn"].partition(":log-group:")[2])
    return _moto(request)


@_operations.on("PutRetentionPolicy")
def _put_retention(request: Request) -> Json:
    if request["retentionInDays"] not in _RETENTIONS:
        raise AwsError("InvalidParameterException", f"Invalid retention value. Valid values are: {list(_RETENTIONS)}")
    return _moto(request)


@_operations.on("AssociateKmsKey", "DisassociateKmsKey")
def _set_key(request: Request) -> Json:
    _group(request).kms_key_id = request.get("kmsKeyId")
    return {}


@_operations.on("PutSubscriptionFilter")
def _put_filter(request: Request) -> Json:
    """moto looks the destination up in its other services, and refuses to change one of two filters."""
    filters = _group(request).filters
    if len(filters.keys() | {request["filterName"]}) > _MOST_FILTERS:
        raise AwsError("LimitExceededException", "Resource limit exceeded.")
    filters[request["filterName"]] = {"distribution": "ByLogStream"} | request.input
    return {}


@_operations.on("DescribeSubscriptionFilters")
def _describe_filters(request: Request) -> Json:
    return {"subscriptionFilters": [each for _, each in sorted(_group(request).filters.items())]}


@_operations.on("DeleteSubscriptionFilter")
def _delete_filter(request: Request) -> Json:
    if not _group(request).filters.pop(request["filterName"], None):
        raise AwsError("ResourceNotFoundException", "The specified subscription filter does not exist.")
    return {}


def _moto(request: Request) -> Json:
    """moto's handlers of this service take and give JSON text, so the bridge does not fit."""
    response: Any = LogsResponse()
    if not hasattr(response, xform_name(request.operation)):
        raise gap(f"logs {request.operation} is not emulated")
    response.current_account, response.region = request.account, request.region
    response._get_param = request.get
    output: Json = json.loads(getattr(response, xform_name(request.operation))() or "{}")
    return output


def _backend(request: Request) -> Any:
    return logs_backends[request.account][request.region]


def _group(request: Request, name: str = "") -> Any:
    if not (group := _backend(request).groups.get(name or request["logGroupName"])):
        raise AwsError("ResourceNotFoundException", "The specified log group does not exist.")
    return group
