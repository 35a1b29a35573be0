"""What each function, version and alias has of its own. moto keeps these for the function alone, or not at all."""

import json
from uuid import uuid4

from emulator import schedule
from emulator.awslambda.store import backend_of, conflict, invalid, not_found, qualified_arn, settings_of
from emulator.calls import AwsError, Json
from emulator.service import Operations, Request

operations = Operations()

# From "Viewing resource-based IAM policies in Lambda" and "Control access to Lambda function URLs".
_CONDITIONS = {
    "SourceArn": ("ArnLike", "AWS:SourceArn"),
    "SourceAccount": ("StringEquals", "AWS:SourceAccount"),
    "PrincipalOrgID": ("StringEquals", "aws:PrincipalOrgID"),
    "EventSourceToken": ("StringEquals", "lambda:EventSourceToken"),
    "FunctionUrlAuthType": ("StringEquals", "lambda:FunctionUrlAuthType"),
}


@operations.on("PutFunctionEventInvokeConfig")
def _put_invocation(request: Request) -> Json:
    destinations = {"OnSuccess": {}, "OnFailure": {}} | request.get("DestinationConfig", {})
    settings_of(request)["invocation"] = request.input | {"DestinationConfig": destinations}
    return _invocation(request)


@operations.on("GetFunctionEventInvokeConfig", "DeleteFunctionEventInvokeConfig")
def _invocation(request: Request) -> Json:
    if (config := settings_of(request).get("invocation")) is None:
        raise not_found(f"The function {qualified_arn(request)} doesn't have an EventInvokeConfig")
    if request.operation.startswith("Delete"):
        del settings_of(request)["invocation"]
    return {"FunctionArn": qualified_arn(request), **config}


@operations.on("PutProvisionedConcurrencyConfig")
def _provision(request: Request) -> Json:
    # The developer guide: "You cannot use provisioned concurrency with the $LATEST version of any function."
    if backend_of(request).get_function(request["FunctionName"], request["Qualifier"]).version == "$LATEST":
        raise invalid("Provisioned Concurrency Configs cannot be applied to unpublished function versions.")
    count = request["ProvisionedConcurrentExecutions"]
    config = {"RequestedProvisionedConcurrentExecutions": count, "Status": "IN_PROGRESS"}
    settings_of(request)["provisioned"] = config
    schedule.later(request.account, lambda: config.update(Status="READY"))
    return config


@operations.on("GetProvisionedConcurrencyConfig")
def _provisioned(request: Request) -> Json:
    if (config := settings_of(request).get("provisioned")) is None:
        raise AwsError("ProvisionedConcurrencyConfigNotFoundException", "No Provisioned Concurrency Config found")
    return dict(config)


@operations.on("DeleteProvisionedConcurrencyConfig")
def _release(request: Request) -> Json:
    settings_of(request).pop("provisioned", None)
    return {}


@operations.on("AddPermission")
def _add_permission(request: Request) -> Json:
    statements, name = settings_of(request).setdefault("policy", {}), request["StatementId"]
    if name in statements:
        raise conflict(f"The statement id ({name}) provided already exists. Please provide a new statement id.")
    statement = {"Sid": name, "Effect": "Allow", "Principal": _principal(request["Principal"])}
    statement |= {"Action": request["Action"], "Resource": qualified_arn(request)}
    for member, (operator, key) in _CONDITIONS.items():
        if member in request.input:
            statement.setdefault("Condition", {}).setdefault(operator, {})[key] = request[member]
    statements[name] = statement
    return {"Statement": json.dumps(statement)}


@operations.on("RemovePermission")
def _remove_permission(request: Request) -> Json:
    if settings_of(request).get("policy", {}).pop(request["StatementId"], None) is None:
        raise not_found(f"Statement {request['StatementId']} is not found in resource policy.")
    return {}


@operations.on("GetPolicy")
def _get_policy(request: Request) -> Json:
    if not (statements := settings_of(request).get("policy")):
        raise not_found()
    policy = {"Version": "2012-10-17", "Id": "default", "Statement": [statements[name] for name in sorted(statements)]}
    return {"Policy": json.dumps(policy), "RevisionId": str(uuid4())}


def _principal(name: str) -> Json | str:
    if name.endswith(".amazonaws.com"):
        return {"Service": name}
    return name if name == "*" else {"AWS": f"arn:aws:iam::{name}:root" if name.isdigit() else name}
