"""A cluster's custom endpoints, which moto lacks. The shapes are those of the examples in the AWS CLI's reference."""

from typing import Any
from uuid import uuid4

from moto.rds.models import RDSBaseModel

from emulator.calls import Json
from emulator.rds.kinds import CLUSTER, ENDPOINT, shown
from emulator.service import Operations, Request

operations = Operations()


class _Endpoint(RDSBaseModel):
    resource_type = "cluster-endpoint"
    status = "available"

    def __init__(self, name: str, cluster: Any) -> None:
        super().__init__(cluster.backend)
        self.name, self.cluster = name, cluster

    @property
    def resource_id(self) -> str:
        return self.name


@operations.on("CreateDBClusterEndpoint")
def _create(request: Request) -> Json:
    name, cluster = request[ENDPOINT.identifier], CLUSTER.find(request)
    ENDPOINT.require_free(request)
    CLUSTER.require_available(cluster)
    endpoint = ENDPOINT.held(request)[name] = _Endpoint(name, cluster)
    endpoint.tags = request.get("Tags", [])
    shown(endpoint).update(
        DBClusterEndpointArn=endpoint.arn,
        DBClusterEndpointResourceIdentifier=f"cluster-endpoint-{uuid4().hex[:26].upper()}",
        Endpoint=f"{name}.cluster-custom-{cluster.url_identifier}.{request.region}.rds.amazonaws.com",
        StaticMembers=[],
        ExcludedMembers=[],
    )
    return _write(request, endpoint, "creating")


@operations.on("ModifyDBClusterEndpoint")
def _modify(request: Request) -> Json:
    ENDPOINT.require_available(ENDPOINT.find(request))
    return _write(request, ENDPOINT.find(request), "modifying")


@operations.on("DeleteDBClusterEndpoint")
def _delete(request: Request) -> Json:
    return ENDPOINT.delete(request, ENDPOINT.find(request))


@operations.on("DescribeDBClusterEndpoints")
def _describe(request: Request) -> Json:
    """An unknown endpoint gives an empty list, since the only error in AWS's model is for an unknown cluster."""
    found: list[Json] = []
    for cluster in [CLUSTER.find(request)] if request.get(CLUSTER.identifier) else CLUSTER.held(request).values():
        common = {CLUSTER.identifier: cluster.resource_id, "Status": "available"}
        found.append(common | {"EndpointType": "WRITER", "Endpoint": cluster.endpoint})
        found.append(common | {"EndpointType": "READER", "Endpoint": cluster.reader_endpoint})
        found += [ENDPOINT.view(request, each) for each in ENDPOINT.held(request).values() if each.cluster is cluster]
    name = request.get(ENDPOINT.identifier)
    return {ENDPOINT.plural: [each for each in found if name in (None, each.get(ENDPOINT.identifier))]}


def _write(request: Request, endpoint: Any, state: str) -> Json:
    members = shown(endpoint)
    # The user guide: an endpoint has only one of the two lists.
    if request.get("StaticMembers") or request.get("ExcludedMembers"):
        members.update(StaticMembers=[], ExcludedMembers=[])
    custom_type = request.get("EndpointType", members.get("CustomEndpointType")).upper()
    members.update(request.input, EndpointType="CUSTOM", CustomEndpointType=custom_type)
    return ENDPOINT.begin(request, endpoint, state)
