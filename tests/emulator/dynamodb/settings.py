"""What a table has calls of its own for: tags, time to live, Contributor Insights and the resource policy."""

from dataclasses import replace

from emulator.calls import AwsError, Json
from emulator.dynamodb.tables import backend_of, checked_policy, invalid, pass_through, require_active, table_of
from emulator.moto_bridge import moto
from emulator.service import Operations, Request

operations = Operations()


@operations.on("TagResource", "UntagResource")
def _change_tags(request: Request) -> Json:
    """moto would keep a tag's old value beside the new one, and accept a table that is gone."""
    backend_of(request).untag_resource(table_of(request).table_arn, [tag["Key"] for tag in request.get("Tags", [])])
    return moto(request)


@operations.on("UpdateTimeToLive")
def _update_ttl(request: Request) -> Json:
    table, wanted = table_of(request), request["TimeToLiveSpecification"]
    require_active(table)
    status, change = table.ttl["TimeToLiveStatus"], "ENABL" if wanted["Enabled"] else "DISABL"
    # AWS's model refuses a further call until the change is through, which takes up to an hour there.
    if status.endswith("ING"):
        raise invalid("Time to live has been modified multiple times within a fixed interval")
    if status == f"{change}ED":
        raise invalid(f"TimeToLive is already {status.lower()}")
    if table.ttl.get("AttributeName") != wanted["AttributeName"] and status == "ENABLED":
        raise invalid("TimeToLive is active on a different AttributeName")
    moto(request)
    pass_through(request, table.ttl, "TimeToLiveStatus", f"{change}ING", f"{change}ED")
    return {"TimeToLiveSpecification": wanted}


@operations.on("DescribeTimeToLive")
def _describe_ttl(request: Request) -> Json:
    ttl = table_of(request).ttl
    return {"TimeToLiveDescription": ttl | ({"AttributeName": None} if ttl["TimeToLiveStatus"] == "DISABLED" else {})}


@operations.on("DescribeContributorInsights", "UpdateContributorInsights")
def _insights(request: Request) -> Json:
    table, index = table_of(request), request.get("IndexName")
    if index and all(each.name != index for each in table.global_indexes):
        raise AwsError("ResourceNotFoundException", f"Requested resource not found: Index: {index}")
    record: Json = table.insights.setdefault(index, {"ContributorInsightsStatus": "DISABLED"})
    if action := request.get("ContributorInsightsAction"):
        record["ContributorInsightsMode"] = request.get("ContributorInsightsMode", "ACCESSED_AND_THROTTLED_KEYS")
        pass_through(request, record, "ContributorInsightsStatus", f"{action[:-1]}ING", f"{action}D")
    return record | {"TableName": table.name, "IndexName": index}


@operations.on("PutResourcePolicy")
def _put_policy(request: Request) -> Json:
    return moto(replace(request, input=request.input | {"Policy": checked_policy(request["Policy"])}))


@operations.on("DeleteResourcePolicy")
def _delete_policy(request: Request) -> Json:
    # AWS's model: without a policy this succeeds, unless a revision is expected.
    if table_of(request).table_arn in backend_of(request).resource_policies:
        return moto(request)
    if "ExpectedRevisionId" in request.input:
        raise AwsError("PolicyNotFoundException", "The table has no resource-based policy")
    return {}
