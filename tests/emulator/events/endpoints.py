"""Global endpoints, which moto lacks. The states, the default and the refusals are those of AWS's model."""

from typing import Any

from emulator import clock, schedule
from emulator.calls import AwsError, Json
from emulator.events.rules import backend_of
from emulator.service import Operations, Request, page

operations = Operations()


def kept(backend: Any) -> dict[str, Json]:
    endpoints: dict[str, Json] = vars(backend).setdefault("global_endpoints", {})
    return endpoints


@operations.on("CreateEndpoint")
def create_endpoint(request: Request) -> Json:
    endpoints, name, now = kept(backend_of(request)), request["Name"], clock.timestamp(request.account)
    if name in endpoints:
        raise AwsError("ResourceAlreadyExistsException", f"Endpoint {name} already exists.")
    endpoint = _checked({"ReplicationConfig": {"State": "ENABLED"}} | request.input)
    endpoint["Arn"] = f"arn:aws:events:{request.region}:{request.account}:endpoint/{name}"
    endpoint |= {"EndpointId": f"{int(now.timestamp() * 1000):x}.veo", "CreationTime": now}
    endpoints[name] = endpoint
    return _begin(request, endpoint, "CREATING")


@operations.on("DescribeEndpoint")
def describe_endpoint(request: Request) -> Json:
    if endpoint := kept(backend_of(request)).get(request["Name"]):
        return endpoint
    raise AwsError("ResourceNotFoundException", f"Endpoint {request['Name']} does not exist.")


@operations.on("ListEndpoints")
def list_endpoints(request: Request) -> Json:
    size = request.get("MaxResults", 100)
    found, token = page(kept(backend_of(request)), request.get("NextToken"), size, "ValidationException")
    return {"Endpoints": found, "NextToken": token}


@operations.on("UpdateEndpoint")
def update_endpoint(request: Request) -> Json:
    endpoint = _at_rest(request)
    endpoint |= _checked(endpoint | request.input)
    return _begin(request, endpoint, "UPDATING")


@operations.on("DeleteEndpoint")
def delete_endpoint(request: Request) -> Json:
    _at_rest(request)["State"] = "DELETING"
    schedule.later(request.account, lambda: kept(backend_of(request)).pop(request["Name"]))
    return {}


def _checked(endpoint: Json) -> Json:
    if len({bus["EventBusArn"].partition("/")[2] for bus in endpoint["EventBuses"]}) != 1:
        raise AwsError("ValidationException", "The event buses must have the same name.")
    if endpoint["ReplicationConfig"].get("State") != "DISABLED" and "RoleArn" not in endpoint:
        raise AwsError("ValidationException", "RoleArn is required while replication is enabled.")
    return endpoint


def _at_rest(request: Request) -> Json:
    if (endpoint := describe_endpoint(request))["State"] != "ACTIVE":
        raise AwsError("ConcurrentModificationException", f"Endpoint {request['Name']} is {endpoint['State']}.")
    return endpoint


def _begin(request: Request, endpoint: Json, state: str) -> Json:
    endpoint["State"] = state
    schedule.later(request.account, lambda: endpoint.update(State="ACTIVE"))
    return endpoint
