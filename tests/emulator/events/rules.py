"""Buses, rules, targets and tags."""

from dataclasses import replace
from typing import Any

from moto.events.models import events_backends

from emulator import clock
from emulator.calls import AwsError, Json
from emulator.moto_bridge import moto
from emulator.service import Operations, Request

operations = Operations()

# From "Amazon EventBridge quotas", and from AWS's model of the two calls.
_TARGETS_PER_RULE = 5
_TARGETS_PER_CALL = 10


def backend_of(request: Request) -> Any:
    return events_backends[request.account][request.region]


@operations.on("CreateEventBus")
def create_bus(request: Request) -> Json:
    created, bus = moto(request), backend_of(request).event_buses[request["Name"]]
    bus.creation_time = bus.last_modified_time = clock.timestamp(request.account)
    return created


@operations.on("DeleteEventBus")
def delete_bus(request: Request) -> Json:
    """moto would drop the rules too. AWS's refusal is in sst#4325."""
    bus = backend_of(request).event_buses.get(request["Name"])
    if bus and bus.rules:
        raise AwsError("ValidationException", "EventBus can't be deleted since it has rules.")
    return moto(request)


@operations.on("PutRule")
def put_rule(request: Request) -> Json:
    """AWS's model: the tags are ignored if the rule exists."""
    return moto(replace(request, input=request.input | {"Tags": []}) if _rule(request, "Name") else request)


@operations.on("PutTargets")
def put_targets(request: Request) -> Json:
    _check_size(request["Targets"])
    held = rule.targets if (rule := _rule(request, "Rule")) else []
    if len({target["Id"] for target in held + request["Targets"]}) > _TARGETS_PER_RULE:
        raise AwsError("LimitExceededException", "The requested resource exceeds the maximum number allowed.")
    return moto(replace(request, input=request.input | {"Targets": [_filled(each) for each in request["Targets"]]}))


@operations.on("RemoveTargets")
def remove_targets(request: Request) -> Json:
    _check_size(request["Ids"])
    _rule(request, "Rule")
    return moto(request)


@operations.on("ListTagsForResource", "TagResource", "UntagResource")
def tags(request: Request) -> Json:
    """moto would go by the last part of the ARN, and so confuse rules of one name on different buses."""
    backend, arn = backend_of(request), request["ResourceARN"]
    if not any(each.arn == arn for bus in backend.event_buses.values() for each in (bus, *bus.rules.values())):
        raise AwsError("ResourceNotFoundException", f"{arn} does not exist.")
    backend.tagger.tag_resource(arn, request.get("Tags", []))
    backend.tagger.untag_resource_using_names(arn, request.get("TagKeys", []))
    return dict(backend.tagger.list_tags_for_resource(arn)) if request.operation == "ListTagsForResource" else {}


def _rule(request: Request, member: str) -> Any:
    """The rule that a write is about, if there is one. AWS's model lets nobody write to a managed rule."""
    bus = backend_of(request).event_buses.get(request.get("EventBusName", "default").split(":event-bus/")[-1])
    rule = bus.rules.get(request[member]) if bus else None
    if rule and rule.managed_by:
        raise AwsError("ManagedRuleException", f"{rule.name} is managed by {rule.managed_by}.")
    return rule


def _check_size(entries: list[Any]) -> None:
    if len(entries) > _TARGETS_PER_CALL:
        raise AwsError("ValidationException", f"A request takes at most {_TARGETS_PER_CALL} entries.")


def _filled(target: Json) -> Json:
    """The defaults are those of AWS's model. That they are spelled out is a guess, and the harder case."""
    defaults = {"TaskCount": 1, "EnableECSManagedTags": False, "EnableExecuteCommand": False}
    return target | {"EcsParameters": defaults | target["EcsParameters"]} if "EcsParameters" in target else target
