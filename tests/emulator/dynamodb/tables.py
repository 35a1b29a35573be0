"""Creating, describing and deleting tables. What moto does not keep is in each table's and index's `shown`."""

from dataclasses import replace
from typing import Any
from uuid import uuid4

from moto.dynamodb.models import dynamodb_backends

from emulator import clock, documents, kms, schedule
from emulator.calls import AwsError, Json
from emulator.moto_bridge import moto
from emulator.service import Operations, Request

operations = Operations()


def backend_of(request: Request) -> Any:
    return dynamodb_backends[request.account][request.region]


def table_of(request: Request) -> Any:
    return backend_of(request).get_table(request.get("TableName") or request["ResourceArn"])


def invalid(message: str) -> AwsError:
    return AwsError("ValidationException", message)


def require_active(table: Any) -> None:
    if (status := table.shown["TableStatus"]) != "ACTIVE":
        raise AwsError("ResourceInUseException", f"Attempt to change a resource which is still in use: {status}")


def pass_through(request: Request, record: Json, member: str, during: str, after: str = "ACTIVE") -> None:
    """Begins a slow state, whose end is ignored if another state has taken its place."""
    record[member] = during
    schedule.later(request.account, lambda: record[member] == during and record.update({member: after}))


def check_index(index: Json, billing_mode: str) -> None:
    # AWS's model, under CreateTable's BillingMode and ProvisionedThroughput.
    if ("ProvisionedThroughput" in index) != (billing_mode == "PROVISIONED"):
        raise invalid(f"Index {index['IndexName']} takes ProvisionedThroughput exactly when billing is PROVISIONED")


def checked_policy(text: str) -> str:
    return documents.compact(documents.parse(text, invalid("Invalid policy document: it is not a JSON object")))


def show_settings(request: Request, table: Any) -> None:
    """The members that a create and an update share."""
    if "TableClass" in request.input:
        table.shown["TableClassSummary"] = {"TableClass": request["TableClass"]}
    if "SSESpecification" in request.input:
        wanted = request["SSESpecification"]
        key = kms.key_arn(request, wanted.get("KMSMasterKeyId", "alias/aws/dynamodb"))
        described = {"Status": "ENABLED", "SSEType": "KMS", "KMSMasterKeyArn": key}
        table.shown["SSEDescription"] = described if wanted.get("Enabled") else None
    # AWS's reply has no summary for a table that was always provisioned, as its developer guide's examples show.
    if table.billing_mode == "PAY_PER_REQUEST" or table.shown["BillingModeSummary"]:
        table.shown["BillingModeSummary"] = {"BillingMode": table.billing_mode}
    show_limits(table, request.input)


def show_limits(owner: Any, wanted: Json) -> None:
    if "OnDemandThroughput" in wanted:
        owner.shown["OnDemandThroughput"] = owner.shown.get("OnDemandThroughput", {}) | wanted["OnDemandThroughput"]


def describe(table: Any) -> Json:
    found: Json = table.describe()["TableDescription"] | table.shown
    found["GlobalSecondaryIndexes"] = [index.describe() | index.shown for index in table.global_indexes]
    for member in ("GlobalSecondaryIndexes", "LocalSecondaryIndexes"):
        for index in found[member]:
            index["IndexArn"] = f"{table.table_arn}/index/{index['IndexName']}"
    found["Replicas"] = list(table.replicas.values())
    found["GlobalTableVersion"] = "2019.11.21" if table.replicas else None
    return {member: value for member, value in found.items() if value != []}


def remove(backend: Any, table: Any) -> None:
    """moto would leave the policy to the next table of that name."""
    if backend.tables.get(table.name) is table:
        del backend.tables[table.name]
        backend.resource_policies.pop(table.table_arn, None)


@operations.on("CreateTable")
def create(request: Request) -> Json:
    indexes = request.get("GlobalSecondaryIndexes", [])
    for index in indexes:
        check_index(index, request.get("BillingMode", "PROVISIONED"))
    policy = request.get("ResourcePolicy") and checked_policy(request["ResourcePolicy"])
    moto(replace(request, input=request.input | {"SSESpecification": None}))
    table = table_of(request)
    table.shown = {"TableId": str(uuid4()), "BillingModeSummary": None}
    table.created_at, table.replicas, table.insights = clock.timestamp(request.account), {}, {}
    if not request.get("StreamSpecification", {}).get("StreamEnabled"):
        table.stream_specification = table.latest_stream_label = None
    pass_through(request, table.shown, "TableStatus", "CREATING")
    show_settings(request, table)
    for index, wanted in zip(table.global_indexes, indexes, strict=True):
        index.shown = {}
        pass_through(request, index.shown, "IndexStatus", "CREATING")
        show_limits(index, wanted)
    if policy:
        backend_of(request).put_resource_policy(table.table_arn, policy, None)
    return {"TableDescription": describe(table)}


@operations.on("DescribeTable")
def _describe(request: Request) -> Json:
    return {"Table": describe(table_of(request))}


@operations.on("DeleteTable")
def _delete(request: Request) -> Json:
    """AWS's model: a busy table is in use, and one that is being deleted gives no error."""
    table = table_of(request)
    if table.shown["TableStatus"] != "DELETING":
        require_active(table)
        if any(index.shown["IndexStatus"] != "ACTIVE" for index in table.global_indexes):
            raise AwsError("ResourceInUseException", "Cannot delete a table while an index is being changed")
        if table.deletion_protection_enabled:
            raise invalid("Resource cannot be deleted as it is currently protected against deletion.")
        table.shown["TableStatus"] = "DELETING"
        schedule.later(request.account, lambda: remove(backend_of(request), table))
    return {"TableDescription": describe(table)}
