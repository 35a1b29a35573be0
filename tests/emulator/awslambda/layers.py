"""Layers are moto's as they are."""

from emulator.awslambda.store import backend_of
from emulator.calls import Json
from emulator.service import Operations, Request

operations = Operations()


@operations.on("PublishLayerVersion")
def _publish(request: Request) -> Json:
    return dict(backend_of(request).publish_layer_version(request.input).get_layer_version())


@operations.on("GetLayerVersion")
def _get(request: Request) -> Json:
    return dict(
        backend_of(request).get_layer_version(request["LayerName"], request["VersionNumber"]).get_layer_version()
    )


@operations.on("ListLayers")
def _list_layers(request: Request) -> Json:
    return {"Layers": backend_of(request).list_layers()}


@operations.on("ListLayerVersions")
def _list(request: Request) -> Json:
    versions = backend_of(request).list_layer_versions(request["LayerName"])
    return {"LayerVersions": [version.get_layer_version() for version in reversed(versions)]}


@operations.on("DeleteLayerVersion")
def _delete(request: Request) -> Json:
    backend_of(request).delete_layer_version(request["LayerName"], request["VersionNumber"])
    return {}
