"""Functions. The states, and the calls that they refuse, are from "Lambda function states" in the developer guide."""

import json
from typing import Any
from uuid import uuid4

from moto.awslambda.models import ImageConfig

from emulator import schedule
from emulator.awslambda import signing
from emulator.awslambda.store import backend_of, conflict, forget_settings, invalid, latest, not_found, qualified_arn
from emulator.calls import Json
from emulator.iam import trust
from emulator.iam.backend import backend_of as iam_of
from emulator.service import Operations, Request

operations = Operations()

# moto drops these, or never updates them.
_KEPT = (
    *("Architectures", "DeadLetterConfig", "DurableConfig", "EphemeralStorage", "FileSystemConfigs", "KMSKeyArn"),
    *("SnapStart", "TenancyConfig", "TracingConfig"),
)
_LARGEST_ENVIRONMENT = 4096


def view(function: Any) -> Json:
    return {name: value for name, value in (function.get_configuration() | function.kept).items() if value != []}


def require_idle(function: Any) -> None:
    if function.state == "Pending" or function.kept["LastUpdateStatus"] == "InProgress":
        raise conflict(
            f"The operation cannot be performed at this time. An update is in progress: {function.function_arn}"
        )


@operations.on("CreateFunction")
def _create(request: Request) -> Json:
    backend, name = backend_of(request), request["FunctionName"]
    if any(function.function_name == name for function in backend.list_functions()):
        raise conflict(f"Function already exist: {name}")
    _check(request)
    if "CodeSigningConfigArn" in request.input:
        signing.find(request)
    try:
        function = backend.create_function(request.input | {"Publish": False})
    except ValueError as error:
        raise invalid(error.args[-1]) from error
    function.kept = {"LoggingConfig": _logging(request)} | _kept(request) | {"LastUpdateStatus": None}
    function.state = "Pending"

    def activate() -> None:
        function.state, function.kept = "Active", function.kept | {"LastUpdateStatus": "Successful"}

    schedule.later(request.account, activate)
    if request.get("Publish"):
        backend.publish_version(name).state = "Active"
    return view(function)


@operations.on("GetFunction")
def _get(request: Request) -> Json:
    function = backend_of(request).get_function(request["FunctionName"], request.get("Qualifier"))
    return {"Code": function.get_code().get("Code"), "Configuration": view(function), "Tags": function.tags or None}


@operations.on("GetFunctionConfiguration")
def _get_configuration(request: Request) -> Json:
    return view(backend_of(request).get_function(request["FunctionName"], request.get("Qualifier")))


@operations.on("ListFunctions")
def _list(request: Request) -> Json:
    return {"Functions": [view(function) for function in backend_of(request).list_functions()]}


@operations.on("UpdateFunctionConfiguration")
def _update_configuration(request: Request) -> Json:
    require_idle(function := latest(request))
    _check(request)
    logging = {"LoggingConfig": _logging(request)} if "LoggingConfig" in request.input else {}
    function.update_configuration(request.input)
    if "ImageConfig" in request.input:
        function.image_config = ImageConfig(request["ImageConfig"])
    return _begin_update(request, function, logging)


@operations.on("UpdateFunctionCode")
def _update_code(request: Request) -> Json:
    require_idle(function := latest(request))
    # AWS's model: the package is a ZIP file, an object in S3 or an image, as the function's type says.
    sources = {"ZipFile", "S3Key", "ImageUri"} & request.input.keys()
    if len(sources) != 1 or ("ImageUri" in sources) != (function.package_type == "Image"):
        raise invalid("Please provide a source for function code.")
    try:
        function.update_function_code(request.input)
    except ValueError as error:
        raise invalid(error.args[-1]) from error
    return _begin_update(request, function, {})


@operations.on("DeleteFunction")
def _delete(request: Request) -> Json:
    backend, name, version = backend_of(request), request["FunctionName"], request.get("Qualifier")
    arn = qualified_arn(request)
    # AWS's model: "You can't delete a version that an alias references."
    users = [each.name for each in backend.list_aliases(name) if each.function_version == version]
    if users:
        raise conflict(f"Unable to delete version because the following aliases reference it: {users}")
    backend.delete_function(name, version)
    forget_settings(request, arn)
    return {}


@operations.on("PutFunctionConcurrency", "DeleteFunctionConcurrency")
def _reserve(request: Request) -> Json:
    backend_of(request).put_function_concurrency(request["FunctionName"], request.get("ReservedConcurrentExecutions"))
    return _reserved(request)


@operations.on("GetFunctionConcurrency")
def _reserved(request: Request) -> Json:
    return {"ReservedConcurrentExecutions": latest(request).reserved_concurrency}


@operations.on("ListTags")
def _list_tags(request: Request) -> Json:
    return {"Tags": _tags(request)}


@operations.on("TagResource")
def _tag(request: Request) -> Json:
    _tags(request).update(request["Tags"])
    return {}


@operations.on("UntagResource")
def _untag(request: Request) -> Json:
    for key in request["TagKeys"]:
        _tags(request).pop(key, None)
    return {}


def _tags(request: Request) -> Json:
    arn, backend = request["Resource"], backend_of(request)
    if ":code-signing-config:" in arn:
        tags: Json = signing.find(request, "Resource")["Tags"]
    elif ":event-source-mapping:" in arn and backend.get_event_source_mapping(arn.rpartition(":")[2]) is None:
        raise not_found()
    else:
        tags = backend.list_tags(arn)
    return tags


def _begin_update(request: Request, function: Any, more: Json) -> Json:
    """`kept` is replaced and never changed, since versions share it."""
    function.kept = function.kept | _kept(request) | more | {"LastUpdateStatus": "InProgress"}

    def finish() -> None:
        function.kept = function.kept | {"LastUpdateStatus": "Successful"}

    schedule.later(request.account, finish)
    return view(function)


def _kept(request: Request) -> Json:
    """Empty text takes a key or a dead-letter queue away."""
    given = {name: request[name] for name in _KEPT if name in request.input}
    cleared = {name: None for name, value in given.items() if value in ("", {"TargetArn": ""})}
    return given | cleared | {"RevisionId": str(uuid4())}


def _logging(request: Request) -> Json:
    """The defaults are from "Configuring advanced logging controls" in the developer guide."""
    config: Json = {"LogFormat": "Text", "LogGroup": f"/aws/lambda/{request['FunctionName']}"}
    config |= request.get("LoggingConfig", {})
    levels = {"ApplicationLogLevel": "INFO", "SystemLogLevel": "INFO"}
    if config["LogFormat"] == "JSON":
        return levels | config
    if levels.keys() & config.keys():
        raise invalid("LogLevel is not supported when LogFormat is set to 'Text'.")
    return config


def _check(request: Request) -> None:
    """The words are those that users report. The second message does quote the values."""
    if "Role" in request.input:
        role = iam_of(request.account).principal(request["Role"])
        if role is None or not trust.admits(role, "lambda.amazonaws.com"):
            raise invalid("The role defined for the function cannot be assumed by Lambda.")
    variables = json.dumps(request.get("Environment", {}).get("Variables", {}), separators=(",", ":"))
    if len(variables) > _LARGEST_ENVIRONMENT:
        raise invalid(
            f"The environment variables you have provided exceeded the 4KB limit. String measured: {variables}"
        )
    network = request.get("VpcConfig", {})
    if bool(network.get("SubnetIds")) != bool(network.get("SecurityGroupIds")):
        raise invalid("SubnetIds and SecurityIds must coexist or be both empty list.")
    _logging(request)
