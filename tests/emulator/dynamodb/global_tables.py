"""Global tables of version 2017.11.29, which moto lacks. They group tables that exist; the rules are in AWS's model."""

from dataclasses import replace

from emulator import clock
from emulator.calls import AwsError, Json
from emulator.dynamodb.tables import backend_of, invalid, pass_through
from emulator.service import Operations, Request

operations = Operations()
by_account: dict[str, dict[str, Json]] = {}


def arns(account: str, region: str) -> list[str]:
    return [each["GlobalTableArn"] for each in by_account.get(account, {}).values() if region in _regions(each)]


@operations.on("CreateGlobalTable")
def _create(request: Request) -> Json:
    name, held = request["GlobalTableName"], by_account.setdefault(request.account, {})
    if name in held:
        raise AwsError("GlobalTableAlreadyExistsException", f"Global table already exists: {name}")
    if not request["ReplicationGroup"]:
        raise invalid("A global table needs at least one replica")
    held[name] = {
        "ReplicationGroup": [_replica(request, each.get("RegionName", "")) for each in request["ReplicationGroup"]],
        "GlobalTableName": name,
        "GlobalTableArn": f"arn:aws:dynamodb::{request.account}:global-table/{name}",
        "CreationDateTime": clock.timestamp(request.account),
    }
    pass_through(request, held[name], "GlobalTableStatus", "CREATING")
    return _describe(request)


@operations.on("DescribeGlobalTable")
def _describe(request: Request) -> Json:
    if not (found := by_account.get(request.account, {}).get(request["GlobalTableName"])):
        raise AwsError("GlobalTableNotFoundException", f"Global table not found: {request['GlobalTableName']}")
    return {"GlobalTableDescription": found}


@operations.on("UpdateGlobalTable")
def _update(request: Request) -> Json:
    record = _describe(request)["GlobalTableDescription"]
    replicas = _regions(record)
    for action, wanted in (change for entry in request["ReplicaUpdates"] for change in entry.items()):
        region = wanted["RegionName"]
        if action == "Create":
            if region in replicas:
                raise AwsError("ReplicaAlreadyExistsException", f"The global table has a replica in {region}")
            replicas[region] = _replica(request, region)
        elif not replicas.pop(region, None):
            raise AwsError("ReplicaNotFoundException", f"The global table has no replica in {region}")
    record["ReplicationGroup"] = list(replicas.values())
    pass_through(request, record, "GlobalTableStatus", "UPDATING")
    if not replicas:
        # There is no delete call. Terraform's provider removes every replica and waits for the table to go.
        by_account[request.account].pop(record["GlobalTableName"])["GlobalTableStatus"] = "DELETING"
    return {"GlobalTableDescription": record}


@operations.on("ListGlobalTables")
def _list(request: Request) -> Json:
    held, after = by_account.get(request.account, {}), request.get("ExclusiveStartGlobalTableName", "")
    region, limit = request.get("RegionName"), request.get("Limit", 100)
    names = sorted(name for name in held if name > after and region in (None, *_regions(held[name])))
    last = names[limit - 1] if len(names) > limit else None
    return {"GlobalTables": [held[name] for name in names[:limit]], "LastEvaluatedGlobalTableName": last}


def _regions(record: Json) -> dict[str, Json]:
    return {replica["RegionName"]: replica for replica in record["ReplicationGroup"]}


def _replica(request: Request, region: str) -> Json:
    table = backend_of(replace(request, region=region)).tables.get(request["GlobalTableName"])
    if table is None:
        raise AwsError("TableNotFoundException", f"Table not found in {region}: {request['GlobalTableName']}")
    if (table.stream_specification or {}).get("StreamViewType") != "NEW_AND_OLD_IMAGES":
        raise invalid(f"The table in {region} needs a stream of NEW_AND_OLD_IMAGES")
    return {"RegionName": region}
