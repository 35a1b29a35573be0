"""Platform applications and endpoints. moto shows credentials, and knows a token across all applications."""

from typing import Any

from moto.sns.models import PlatformEndpoint

from emulator.calls import Json
from emulator.moto_bridge import moto
from emulator.service import Operations, Request, page
from emulator.sns.topics import backend_of, invalid

operations = Operations()

# AWS's model lists neither among the attributes that are returned.
_LOGIN = ("PlatformCredential", "PlatformPrincipal")


@operations.on("CreatePlatformApplication")
def create_application(request: Request) -> Json:
    if "PlatformCredential" not in request["Attributes"]:
        raise invalid("Attributes", "PlatformCredential attribute must be provided")
    attributes = {"Enabled": "true"} | request["Attributes"]
    created = _backend(request).create_platform_application(request["Name"], request["Platform"], attributes)
    return {"PlatformApplicationArn": created.arn}


@operations.on("GetPlatformApplicationAttributes")
def get_application(request: Request) -> Json:
    return {"Attributes": _shown(_backend(request).get_application(request["PlatformApplicationArn"]).attributes)}


@operations.on("ListPlatformApplications")
def list_applications(request: Request) -> Json:
    found, token = page(_backend(request).applications, request.get("NextToken"), 100, "InvalidParameter")
    listed = [{"PlatformApplicationArn": each.arn, "Attributes": _shown(each.attributes)} for each in found]
    return {"PlatformApplications": listed, "NextToken": token}


@operations.on("SetPlatformApplicationAttributes")
def set_application(request: Request) -> Json:
    _backend(request).set_platform_application_attributes(request["PlatformApplicationArn"], request["Attributes"])
    return {}


@operations.on("DeletePlatformApplication")
def delete_application(request: Request) -> Json:
    """moto crashes on one that is gone, for which AWS's model has no error."""
    return moto(request) if request["PlatformApplicationArn"] in _backend(request).applications else {}


@operations.on("CreatePlatformEndpoint")
def create_endpoint(request: Request) -> Json:
    """AWS's model: the same token and attributes give one endpoint. Tokens are per application: localstack#4009."""
    backend, token = _backend(request), request["Token"]
    application = backend.get_application(request["PlatformApplicationArn"])
    attributes = {"Enabled": "true", "Token": token, "CustomUserData": request.get("CustomUserData", "")}
    attributes |= request.get("Attributes", {})
    for endpoint in backend.list_endpoints_by_platform_application(application.arn):
        if endpoint.attributes == attributes:
            return {"EndpointArn": endpoint.arn}
        if endpoint.attributes["Token"] == token:
            reason = f"Endpoint {endpoint.arn} already exists with the same Token, but different attributes."
            raise invalid("Token", reason)
    endpoint = PlatformEndpoint(request.account, request.region, application, "", token, attributes)
    backend.platform_endpoints[endpoint.arn] = endpoint
    return {"EndpointArn": endpoint.arn}


@operations.on("GetEndpointAttributes")
def get_endpoint(request: Request) -> Json:
    return {"Attributes": _shown(_backend(request).get_endpoint(request["EndpointArn"]).attributes)}


@operations.on("ListEndpointsByPlatformApplication")
def list_endpoints(request: Request) -> Json:
    application = _backend(request).get_application(request["PlatformApplicationArn"])
    endpoints = {each.arn: each for each in _backend(request).list_endpoints_by_platform_application(application.arn)}
    found, token = page(endpoints, request.get("NextToken"), 100, "InvalidParameter")
    listed = [{"EndpointArn": each.arn, "Attributes": _shown(each.attributes)} for each in found]
    return {"Endpoints": listed, "NextToken": token}


@operations.on("SetEndpointAttributes")
def set_endpoint(request: Request) -> Json:
    _backend(request).set_endpoint_attributes(request["EndpointArn"], request["Attributes"])
    return {}


def _backend(request: Request) -> Any:
    return backend_of(request.account, request.region)


def _shown(attributes: Json) -> Json:
    return {name: value for name, value in attributes.items() if value != "" and name not in _LOGIN}
