"""Tags, which change at once in any state."""

from emulator.calls import AwsError, Json
from emulator.eks.state import region_of
from emulator.service import Operations, Request

operations = Operations()

_LIMIT = 50


def check(tags: dict[str, str], operation: str) -> None:
    code = "BadRequestException" if operation == "TagResource" else "InvalidParameterException"
    if any(key.lower().startswith("aws:") for key in tags):
        raise AwsError(code, "Tag keys cannot begin with the reserved prefix aws:")
    if len(tags) > _LIMIT:
        raise AwsError(code, f"A resource can have at most {_LIMIT} tags")


@operations.on("TagResource")
def tag(request: Request) -> Json:
    record = _record(request)
    tags = record["tags"] | request["tags"]
    check(tags, request.operation)
    record["tags"] = tags
    return {}


@operations.on("UntagResource")
def untag(request: Request) -> Json:
    record = _record(request)
    record["tags"] = {key: value for key, value in record["tags"].items() if key not in request["tagKeys"]}
    return {}


@operations.on("ListTagsForResource")
def list_tags(request: Request) -> Json:
    return {"tags": _record(request)["tags"]}


def _record(request: Request) -> Json:
    arn = request["resourceArn"]
    if not arn.startswith("arn:aws:eks:"):
        raise AwsError("BadRequestException", f"Invalid resource ARN {arn}")
    resource = region_of(request.account, request.region).by_arn.get(arn)
    if resource is None:
        raise AwsError("NotFoundException", f"Resource {arn} was not found")
    return resource.record
