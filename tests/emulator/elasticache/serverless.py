"""Serverless caches and their snapshots. The rules are from the text of AWS's model, where no other source is named."""

from dataclasses import replace

from emulator import clock
from emulator.calls import Json
from emulator.elasticache.kinds import SERVERLESS, SERVERLESS_SNAPSHOT, USER_GROUP, bad_combination, picked
from emulator.elasticache.settings import security_groups
from emulator.service import Operations, Request

operations = Operations()

_LATEST = {"memcached": "1.6", "redis": "7", "valkey": "8"}


@operations.on("CreateServerlessCache")
def _create(request: Request) -> Json:
    defaults = {
        "CreateTime": clock.timestamp(request.account),
        "DailySnapshotTime": "05:00",
        "Description": " ",
        "Endpoint": {"Address": f"{request[SERVERLESS.identifier]}.serverless.cache.example", "Port": 6379},
        "MajorEngineVersion": _LATEST[request["Engine"]],
        "SnapshotRetentionLimit": 0,
    }
    return SERVERLESS.begin(request, SERVERLESS.add(request, defaults | _checked(request)), "creating")


@operations.on("ModifyServerlessCache")
def _modify(request: Request) -> Json:
    """ACK's controller for ElastiCache sends one change in a call, and the engine together with its version."""
    cache, values = SERVERLESS.find_ready(request), _checked(request)
    if len(values.keys() - {SERVERLESS.identifier, "MajorEngineVersion"}) > 1:
        raise bad_combination("Serverless cache modifications only support modifying one field per request.")
    if values.pop("RemoveUserGroup", False):
        values["UserGroupId"] = None
    return SERVERLESS.begin(request, cache, "modifying", lambda: cache.update(values))


@operations.on("DeleteServerlessCache")
def _delete(request: Request) -> Json:
    cache = SERVERLESS.find_ready(request)
    if name := request.get("FinalSnapshotName"):
        final = replace(request, input=request.input | {SERVERLESS_SNAPSHOT.identifier: name})
        _take(final)[SERVERLESS_SNAPSHOT.name]["is_final"] = True
    return SERVERLESS.delete(request, cache)


@operations.on("CreateServerlessCacheSnapshot")
def _take(request: Request) -> Json:
    source = picked(SERVERLESS.find_ready(request), SERVERLESS.identifier, "Engine", "MajorEngineVersion")
    values = picked(request.input, SERVERLESS_SNAPSHOT.identifier, "KmsKeyId")
    values |= {
        "CreateTime": clock.timestamp(request.account),
        "ServerlessCacheConfiguration": source,
        "SnapshotType": "manual",
    }
    return SERVERLESS_SNAPSHOT.begin(request, SERVERLESS_SNAPSHOT.add(request, values), "creating")


def _checked(request: Request) -> Json:
    security_groups(request)
    if USER_GROUP.identifier in request.input:
        USER_GROUP.find_ready(request)
    return dict(request.input)
