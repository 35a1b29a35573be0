"""Aliases, and the URLs of functions and aliases."""

from moto.awslambda.models import FunctionUrlConfig

from emulator.awslambda.store import (
    backend_of,
    conflict,
    extras,
    forget_settings,
    latest,
    not_found,
    qualified_arn,
    settings_of,
)
from emulator.calls import Json
from emulator.service import Operations, Request

operations = Operations()


@operations.on("CreateAlias", "UpdateAlias")
def _write_alias(request: Request) -> Json:
    backend, name, function = backend_of(request), request["Name"], request["FunctionName"]
    creates = request.operation == "CreateAlias"
    if creates and any(alias.name == name for alias in backend.list_aliases(function)):
        raise conflict(f"Alias already exists: {latest(request).function_arn}:{name}")
    write, description = (backend.create_alias, "") if creates else (backend.update_alias, None)
    write(
        name,
        function,
        request.get("FunctionVersion"),
        request.get("Description", description),
        request.get("RoutingConfig"),
    )
    return _get_alias(request)


@operations.on("GetAlias")
def _get_alias(request: Request) -> Json:
    return dict(backend_of(request).get_alias(request["Name"], request["FunctionName"]).to_json())


@operations.on("ListAliases")
def _list_aliases(request: Request) -> Json:
    return {"Aliases": [alias.to_json() for alias in backend_of(request).list_aliases(request["FunctionName"])]}


@operations.on("DeleteAlias")
def _delete_alias(request: Request) -> Json:
    backend_of(request).delete_alias(request["Name"], request["FunctionName"])
    forget_settings(request, f"{latest(request).function_arn}:{request['Name']}")
    return {}


@operations.on("CreateFunctionUrlConfig")
def _create_url(request: Request) -> Json:
    """moto ignores the qualifier, and replaces a URL that exists."""
    if "url" in settings_of(request):
        raise conflict(f"FunctionUrlConfig exists for this Lambda function: {qualified_arn(request)}")
    settings_of(request)["url"] = FunctionUrlConfig(latest(request), request.input | {"InvokeMode": "BUFFERED"})
    return _url(request)


@operations.on("GetFunctionUrlConfig", "UpdateFunctionUrlConfig", "DeleteFunctionUrlConfig")
def _url(request: Request) -> Json:
    if (url := settings_of(request).get("url")) is None:
        raise not_found()
    if request.operation.startswith("Update"):
        url.config |= request.input
    if request.operation.startswith("Delete"):
        del settings_of(request)["url"]
    return dict(url.to_dict()) | {"FunctionArn": qualified_arn(request), "Cors": url.config.get("Cors") or None}


@operations.on("ListFunctionUrlConfigs")
def _list_urls(request: Request) -> Json:
    """moto lacks it. The API reference shows each URL with the ARN of its function or alias."""
    function = latest(request).function_arn
    urls = [
        dict(held["url"].to_dict()) | {"FunctionArn": arn}
        for arn, held in extras(request).settings.items()
        if "url" in held and f"{arn}:".startswith(f"{function}:")
    ]
    return {"FunctionUrlConfigs": urls}
