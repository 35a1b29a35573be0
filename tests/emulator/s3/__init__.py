"""S3: moto's buckets, tags and objects. Settings are kept here, since moto lacks some and rewrites others."""

from moto.s3.models import s3_backends

from emulator import passthrough
from emulator.calls import AwsError, Call, Reply, gap
from emulator.decoding import input_of
from emulator.models import operation_model
from emulator.moto_bridge import forget
from emulator.replies import failure_reply, result_reply
from emulator.s3 import acls, buckets, settings, store, tags
from emulator.service import Request
from emulator.validation import validate

_OPERATIONS = acls.operations | buckets.operations | settings.operations | tags.operations
_ON_OBJECTS = ("DeleteObjects", "ListMultipartUploads", "ListObjects", "ListObjectsV2", "ListObjectVersions")


def handle(call: Call, endpoint: str) -> Reply:
    on_objects = call.operation in _ON_OBJECTS or "Key" in call.parameters
    if not on_objects and call.operation not in _OPERATIONS:
        raise gap(f"s3 {call.operation} is not emulated")
    request = Request("s3", call.operation, input_of(call), call.account, call.region)
    try:
        if call.operation not in ("CreateBucket", "ListBuckets"):
            buckets.admit(request)
            if on_objects:
                return passthrough.execute(call, endpoint)
            validate("s3", operation_model("s3", call.operation).input_shape, request.input)
        return result_reply(call, _OPERATIONS[call.operation](request))
    except AwsError as error:
        reply = failure_reply(call, error)
        if error.status in (301, 403) and (bucket := store.find(request.get("Bucket", ""))):
            reply.headers["x-amz-bucket-region"] = bucket.region_name
        return reply


def reset(account: str | None) -> None:
    for name, (_, owner) in list(s3_backends.bucket_accounts.items()):
        if account in (None, owner):
            del s3_backends.bucket_accounts[name]
    forget(s3_backends, account)


def inventory(account: str, region: str) -> list[str]:
    return [bucket.arn for bucket in store.backend_of(account).buckets.values() if bucket.region_name == region]
