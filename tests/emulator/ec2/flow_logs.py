"""Flow logs. What is wrong with one resource of a request is reported inside a 200 reply."""

from . import batches, kinds, listing
from .errors import Ec2Error, invalid_value, missing
from .kinds import FLOW_LOG
from .model import Record, pick
from .registry import Request, creates, operation
from .store import Region

_SUBJECTS = {
    "VPC": kinds.VPC,
    "Subnet": kinds.SUBNET,
    "NetworkInterface": kinds.INTERFACE,
    "TransitGateway": kinds.TRANSIT_GATEWAY,
    "TransitGatewayAttachment": kinds.TRANSIT_ATTACHMENT,
    "RegionalNatGateway": kinds.NAT_GATEWAY,
}
_DEFAULT_FIELDS = (
    "version account-id interface-id srcaddr dstaddr srcport dstport protocol packets bytes start end action log-status"
)
_DEFAULT_FORMAT = " ".join("${" + field + "}" for field in _DEFAULT_FIELDS.split())
_S3_OPTIONS = {"FileFormat": "plain-text", "HiveCompatiblePartitions": False, "PerHourPartition": False}


def _refused(message: str) -> Ec2Error:
    return Ec2Error("InvalidParameter", message)


def _destination(request: Request) -> Record:
    destination = {"LogDestinationType": "cloud-watch-logs"} | pick(
        request,
        "LogDestinationType",
        "LogDestination",
        "LogGroupName",
        "DeliverLogsPermissionArn",
        "DeliverCrossAccountRole",
    )
    destination_type = destination["LogDestinationType"]
    if ("LogGroupName" in request) == ("LogDestination" in request):
        raise _refused("Please provide either LogGroupName or LogDestination.")
    if not request.get("LogDestination", "arn:").startswith("arn:"):
        raise _refused(f"LogDestination '{request['LogDestination']}' is not an ARN.")
    if destination_type == "cloud-watch-logs":
        if "DeliverLogsPermissionArn" not in request:
            raise _refused("DeliverLogsPermissionArn can't be empty if LogDestinationType is cloud-watch-logs.")
        if "LogDestination" in request:
            destination["LogGroupName"] = request["LogDestination"].partition(":log-group:")[2].removesuffix(":*")
    elif "LogGroupName" in request:
        raise _refused(f"LogGroupName is not applicable for {destination_type} delivery.")
    if destination_type == "s3":
        if "DeliverLogsPermissionArn" in request:
            raise _refused("DeliverLogsPermissionArn is not applicable for s3 delivery.")
        destination["DestinationOptions"] = _S3_OPTIONS | request.get("DestinationOptions", {})
    elif "DestinationOptions" in request:
        raise _refused("DestinationOptions are only applicable for s3 delivery.")
    return destination


def _capture(request: Request) -> Record:
    transit = request["ResourceType"].startswith("TransitGateway")
    interval = request.get("MaxAggregationInterval", 60 if transit else 600)
    if interval not in ((60,) if transit else (60, 600)):
        raise invalid_value("MaxAggregationInterval", interval)
    if transit and "TrafficType" in request:
        raise _refused("TrafficType is not supported for transit gateway resource types.")
    if not transit and "TrafficType" not in request:
        raise missing("TrafficType")
    return {"MaxAggregationInterval": interval, "LogFormat": _DEFAULT_FORMAT} | pick(
        request, "TrafficType", "LogFormat", "TagFieldSpecifications"
    )


@creates(FLOW_LOG)
def create_flow_logs(region: Region, request: Request) -> Record:
    settings = _destination(request) | _capture(request)
    identity = pick(settings, "TrafficType", "LogGroupName", "LogDestination")
    if any(region.live(FLOW_LOG, ResourceId=resource_id, **identity) for resource_id in request["ResourceIds"]):
        raise Ec2Error(
            "FlowLogAlreadyExists", "There is an existing Flow Log with the same configuration and log destination."
        )
    created = []

    def create(resource_id: str) -> None:
        region.get_live(_SUBJECTS[request["ResourceType"]], resource_id)
        flow_log = settings | {
            "ResourceId": resource_id,
            "CreationTime": region.now(),
            "FlowLogStatus": "ACTIVE",
            "DeliverLogsStatus": "SUCCESS",
        }
        created.append(region.add(FLOW_LOG, flow_log, request)["FlowLogId"])

    return batches.each(request["ResourceIds"], create) | {"FlowLogIds": created}


@operation
def describe_flow_logs(region: Region, request: Request) -> Record:
    selected = listing.select(region, request, FLOW_LOG, "FlowLogIds", lenient=True)
    return listing.reply(request, selected, {"deliver-log-status": "DeliverLogsStatus"})


@operation
def delete_flow_logs(region: Region, request: Request) -> Record:
    return batches.each(request["FlowLogIds"], lambda each: region.remove(FLOW_LOG, region.get(FLOW_LOG, each)))
