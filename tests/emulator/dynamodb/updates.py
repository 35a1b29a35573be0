"""UpdateTable. Unless a comment says otherwise, a rule is from that operation's text in AWS's model."""

from copy import deepcopy
from dataclasses import replace
from typing import Any

from emulator import clock, schedule
from emulator.calls import AwsError, Json
from emulator.dynamodb import tables
from emulator.dynamodb.tables import backend_of, invalid, pass_through
from emulator.moto_bridge import moto
from emulator.service import Operations, Request

operations = Operations()

_UNITS = ("ReadCapacityUnits", "WriteCapacityUnits")
_FOR_MOTO = ("TableName", "BillingMode", "DeletionProtectionEnabled", "ProvisionedThroughput", "WarmThroughput")


@operations.on("UpdateTable")
def _update(request: Request) -> Json:
    table = tables.table_of(request)
    if not request.input.keys() - {"TableName", "AttributeDefinitions"}:
        raise invalid("At least one change is required")
    tables.require_active(table)
    changes = [change for entry in request.get("GlobalSecondaryIndexUpdates", []) for change in entry.items()]
    replicas = [change for entry in request.get("ReplicaUpdates", []) for change in entry.items()]
    _check_throughput(request, table, changes)
    _check_indexes(request, table, changes)
    _check_stream(request, table)
    _check_replicas(request, table, replicas)

    moto(replace(request, input={name: request[name] for name in _FOR_MOTO if name in request.input}))
    if "StreamSpecification" in request.input:
        table.set_stream_specification(request["StreamSpecification"] if _wants_stream(request) else None)
    for action, wanted in changes:
        _change_index(request, table, action, wanted)
    if table.billing_mode == "PAY_PER_REQUEST":
        for each in (table, *table.global_indexes):
            each.throughput = dict.fromkeys(_UNITS, 0)
    tables.show_settings(request, table)
    for action, wanted in replicas:
        _change_replica(request, table, action, wanted)
    pass_through(request, table.shown, "TableStatus", "UPDATING")
    return {"TableDescription": tables.describe(table)}


def _check_throughput(request: Request, table: Any, changes: list[tuple[str, Json]]) -> None:
    mode, indexes = request.get("BillingMode", table.billing_mode), _indexes(table)
    wanted = {change["IndexName"]: change for action, change in changes if action == "Update"} | {"": request.input}
    given = {name: each["ProvisionedThroughput"] for name, each in wanted.items() if "ProvisionedThroughput" in each}
    if mode == "PAY_PER_REQUEST" and given:
        raise invalid("Neither ReadCapacityUnits nor WriteCapacityUnits can be specified with PAY_PER_REQUEST")
    if mode == "PROVISIONED" != table.billing_mode and given.keys() != {"", *indexes}:
        raise invalid("ProvisionedThroughput must be specified for the table and each index to become PROVISIONED")
    for name, owner in (indexes | {"": table}).items():
        # dynalite's tests, which also run against AWS, have this refusal.
        if name in given and all(given[name][unit] == owner.throughput[unit] for unit in _UNITS):
            raise invalid(f"The provisioned throughput for the {f'index {name}' if name else 'table'} will not change.")


def _check_indexes(request: Request, table: Any, changes: list[tuple[str, Json]]) -> None:
    indexes, structural = _indexes(table), sum(action != "Update" for action, _ in changes)
    busy = [name for name, index in indexes.items() if index.shown["IndexStatus"] != "ACTIVE"]
    if structural > 1 or (structural and busy):
        raise AwsError("LimitExceededException", "Only 1 online index can be created or deleted simultaneously")
    if structural and "ProvisionedThroughput" in request.input:
        raise invalid("You cannot create or delete an index while updating table IOPS")
    for action, wanted in changes:
        name = wanted["IndexName"]
        if action == "Create":
            defined = {each["AttributeName"] for each in request.get("AttributeDefinitions", [])}
            if name in indexes:
                raise invalid(f"Attempting to create an index which already exists: {name}")
            if any(key["AttributeName"] not in defined for key in wanted["KeySchema"]):
                raise invalid("AttributeDefinitions must include the key elements of the new index")
            tables.check_index(wanted, request.get("BillingMode", table.billing_mode))
        elif name not in indexes:
            raise AwsError("ResourceNotFoundException", f"Requested resource not found: Index: {name}")
        elif name in busy:
            raise AwsError("ResourceInUseException", f"Index is being changed: {name}")


def _check_stream(request: Request, table: Any) -> None:
    if "StreamSpecification" not in request.input:
        return
    enabled = (table.stream_specification or {}).get("StreamEnabled", False)
    if enabled == _wants_stream(request):
        raise invalid("Table already has an enabled stream" if enabled else "Table has no stream to disable")
    # Reported in terraform-provider-aws#35673.
    if "ProvisionedThroughput" in request.input:
        raise invalid("You cannot modify stream status while updating table IOPS")


def _check_replicas(request: Request, table: Any, changes: list[tuple[str, Json]]) -> None:
    for action, wanted in changes:
        region = wanted["RegionName"]
        if action == "Create" and table.name in backend_of(replace(request, region=region)).tables:
            raise invalid(f"Failed to create a replica, since the table already exists in {region}")
        if action != "Create" and region not in table.replicas:
            raise invalid(f"The table has no replica in {region}")


def _change_index(request: Request, table: Any, action: str, wanted: Json) -> None:
    """An index takes two slow states to build or go, since AWS's table is active again before the index is."""
    backend, name = backend_of(request), wanted["IndexName"]
    if action != "Delete":
        backend.update_table_global_indexes(table, [{action: wanted}])
    index = _indexes(table)[name]
    if action == "Create":
        index.shown = {}
        _define(table, request["AttributeDefinitions"])
    tables.show_limits(index, wanted)
    if action == "Update":
        pass_through(request, index.shown, "IndexStatus", "UPDATING")
        return

    def finish() -> None:
        index.shown["IndexStatus"] = "ACTIVE"
        if action == "Delete":
            table.global_indexes.remove(index)
            _define(table, [])

    index.shown["IndexStatus"] = "CREATING" if action == "Create" else "DELETING"
    schedule.later(request.account, finish, 2 * clock.transition_seconds())


def _change_replica(request: Request, table: Any, action: str, wanted: Json) -> None:
    """A replica begins as a table with the same keys. Later changes do not reach it."""
    region = wanted["RegionName"]
    there = replace(request, operation="CreateTable", region=region)
    replica = table.replicas.setdefault(region, {})
    replica.update(wanted)
    if "TableClassOverride" in wanted:
        replica["ReplicaTableClassSummary"] = {"TableClass": wanted["TableClassOverride"]}
    if action == "Create":
        keys = [each for each in table.attr if each["AttributeName"] in table.table_key_attrs]
        values = {"TableName": table.name, "KeySchema": table.schema, "AttributeDefinitions": keys}
        tables.create(replace(there, input=deepcopy(values) | {"BillingMode": "PAY_PER_REQUEST"}))
    if action != "Delete":
        pass_through(request, replica, "ReplicaStatus", "CREATING" if action == "Create" else "UPDATING")
        return

    def finish() -> None:
        table.replicas.pop(region, None)
        if copy := backend_of(there).tables.get(table.name):
            tables.remove(backend_of(there), copy)

    replica["ReplicaStatus"] = "DELETING"
    schedule.later(request.account, finish)


def _define(table: Any, added: list[Json]) -> None:
    """A table shows the attributes that its keys use. moto would show the last ones sent."""
    used = {key["AttributeName"] for each in (table, *table.indexes, *table.global_indexes) for key in each.schema}
    known = {each["AttributeName"]: each for each in (*table.attr, *added)}
    table.attr = [known[name] for name in sorted(used)]


def _indexes(table: Any) -> dict[str, Any]:
    return {index.name: index for index in table.global_indexes}


def _wants_stream(request: Request) -> bool:
    return bool(request["StreamSpecification"]["StreamEnabled"])
