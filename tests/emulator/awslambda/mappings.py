"""Event source mappings, with the slow states that AWS's model lists."""

from datetime import UTC, datetime
from typing import Any

from moto.awslambda.models import EventSourceMapping
from moto.core.exceptions import JsonRESTError

from emulator import schedule
from emulator.awslambda.store import backend_of, conflict, invalid, latest, not_found
from emulator.calls import AwsError, Json
from emulator.service import Operations, Request

operations = Operations()

_KAFKA = ("AmazonManagedKafkaEventSourceConfig", "SelfManagedKafkaEventSourceConfig")


class _KafkaMapping(EventSourceMapping):
    """moto knows no Kafka. Its limits are those of a stream."""

    def _get_service_source_from_arn(self, event_source_arn: str | None = None) -> str:
        return "kinesis"


@operations.on("CreateEventSourceMapping")
def _create(request: Request) -> Json:
    backend, source, function = backend_of(request), request.get("EventSourceArn"), latest(request).function_arn
    if "Topics" in request.input:
        place = {"RegionName": request.region, "AccountId": request.account, "FunctionArn": function}
        mapping: Any = _KafkaMapping(request.input | place | {"EventSourceArn": source})  # type: ignore[abstract]
        backend._event_source_mappings[mapping.uuid] = mapping
    else:
        # The words are those that users report.
        for other in backend.list_event_source_mappings(source, None):
            if other.function_arn == function:
                raise conflict(f"An event source mapping with this source and function already exists: {other.uuid}")
        try:
            mapping = backend.create_event_source_mapping(request.input)
        except JsonRESTError as error:
            raise invalid(f"The event source {source} does not exist.") from error
    mapping.kept = {}
    return _begin(request, mapping, "Creating")


@operations.on("GetEventSourceMapping")
def _get(request: Request) -> Json:
    return _view(_find(request))


@operations.on("ListEventSourceMappings")
def _list(request: Request) -> Json:
    found = backend_of(request).list_event_source_mappings(request.get("EventSourceArn"), request.get("FunctionName"))
    return {"EventSourceMappings": [_view(mapping) for mapping in found]}


@operations.on("UpdateEventSourceMapping")
def _update(request: Request) -> Json:
    mapping = _idle(request)
    backend_of(request).update_event_source_mapping(mapping.uuid, request.input)
    return _begin(request, mapping, {True: "Enabling", False: "Disabling", None: "Updating"}[request.get("Enabled")])


@operations.on("DeleteEventSourceMapping")
def _delete(request: Request) -> Json:
    mapping = _idle(request)
    mapping.kept["State"] = "Deleting"
    schedule.later(request.account, lambda: backend_of(request).delete_event_source_mapping(mapping.uuid))
    return _view(mapping)


def _begin(request: Request, mapping: Any, state: str) -> Json:
    """moto drops the logging settings, and never updates those for Kafka."""
    for name in request.input.keys() & {"LoggingConfig", *_KAFKA}:
        mapping.kept[name] = mapping.kept.get(name, {}) | request[name]
    mapping.kept["State"] = state
    schedule.later(request.account, lambda: mapping.kept.pop("State"))
    return _view(mapping)


def _view(mapping: Any) -> Json:
    view: Json = mapping.get_configuration() | mapping.kept
    times = {"LastModified": mapping.last_modified, "StartingPositionTimestamp": mapping.starting_position_timestamp}
    return view | {name: datetime.fromtimestamp(seconds, UTC) for name, seconds in times.items() if seconds}


def _find(request: Request) -> Any:
    if (mapping := backend_of(request).get_event_source_mapping(request["UUID"])) is None:
        raise not_found()
    return mapping


def _idle(request: Request) -> Any:
    if "State" in (mapping := _find(request)).kept:
        raise AwsError("ResourceInUseException", "Cannot change the event source mapping because it is in use.")
    return mapping
