"""A bucket's tags, which are only ever written all at once."""

from emulator.calls import AwsError, Json
from emulator.s3.store import backend_of, find
from emulator.service import Operations, Request

operations = Operations()

_LIMIT = 50


def checked(tags: list[Json], current: dict[str, str]) -> dict[str, str]:
    wanted = {tag["Key"]: tag["Value"] for tag in tags}
    # Tags of AWS's own must be sent back as they are: terraform-provider-aws#7323, cloud-custodian#2861.
    if _system(wanted) != _system(current):
        raise AwsError("InvalidTag", "System tags cannot be added, changed or removed by requester", 400)
    if len(wanted) < len(tags) or len(wanted) - len(_system(wanted)) > _LIMIT:
        raise AwsError("InvalidTag", f"A bucket takes at most {_LIMIT} tags, each key once", 400)
    return wanted


def add_as_aws(name: str, tags: dict[str, str]) -> None:
    backend_of(find(name).account_id).put_bucket_tagging(name, _current(name) | tags)


@operations.on("GetBucketTagging")
def _get(request: Request) -> Json:
    if not (tags := _current(request["Bucket"])):
        raise AwsError("NoSuchTagSet", "The TagSet does not exist", 404)
    return {"TagSet": [{"Key": key, "Value": value} for key, value in tags.items()]}


@operations.on("PutBucketTagging", "DeleteBucketTagging")
def _replace(request: Request) -> Json:
    name = request["Bucket"]
    # AWS's model, under PutBucketAbac.
    if find(name).settings["BucketAbac"].get("Status") == "Enabled":
        raise AwsError("BadRequest", "A bucket with ABAC enabled takes tags only through TagResource.", 400)
    wanted = checked(request.get("Tagging", {}).get("TagSet", []), _current(name))
    backend_of(request.account).put_bucket_tagging(name, wanted)
    return {}


def _current(name: str) -> dict[str, str]:
    bucket = find(name)
    return dict(backend_of(bucket.account_id).tagger.get_tag_dict_for_resource(bucket.arn))


def _system(tags: dict[str, str]) -> dict[str, str]:
    return {key: value for key, value in tags.items() if key.startswith("aws:")}
