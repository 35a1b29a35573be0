"""A bucket's settings, each kept as the document that was sent, under the name that its operations share."""

import json
from typing import Any
from uuid import uuid4

from emulator import documents
from emulator.calls import AwsError, Json
from emulator.models import operation_model
from emulator.s3 import acls
from emulator.s3.store import find
from emulator.service import Operations, Request, page

operations = Operations()

# The codes are from the list in S3's API reference, the defaults from AWS's model.
_NOT_SET = {
    "BucketCors": "NoSuchCORSConfiguration",
    "BucketLifecycleConfiguration": "NoSuchLifecycleConfiguration",
    "BucketOwnershipControls": "OwnershipControlsNotFoundError",
    "BucketPolicy": "NoSuchBucketPolicy",
    "BucketReplication": "ReplicationConfigurationNotFoundError",
    "BucketWebsite": "NoSuchWebsiteConfiguration",
    "ObjectLockConfiguration": "ObjectLockConfigurationNotFoundError",
    "PublicAccessBlock": "NoSuchPublicAccessBlockConfiguration",
}
_DEFAULTS: Json = {
    "BucketAbac": {"Status": "Disabled"},
    "BucketAccelerateConfiguration": {},
    "BucketEncryption": {
        "Rules": [{"ApplyServerSideEncryptionByDefault": {"SSEAlgorithm": "AES256"}, "BucketKeyEnabled": False}]
    },
    "BucketLogging": {},
    "BucketNotificationConfiguration": {},
    "BucketRequestPayment": {"Payer": "BucketOwner"},
    "BucketVersioning": {},
}
_BY_ID = [f"Bucket{name}Configuration" for name in ("Analytics", "IntelligentTiering", "Inventory", "Metrics")]
_ALL = [*_NOT_SET, *_DEFAULTS, *_BY_ID]
_BLOCKS = ("BlockPublicAcls", "IgnorePublicAcls", "BlockPublicPolicy", "RestrictPublicBuckets")
_MINIMUM_SIZE = "TransitionDefaultMinimumObjectSize"


def initial(request: Request) -> Json:
    ownership = {"Rules": [{"ObjectOwnership": request.get("ObjectOwnership", "BucketOwnerEnforced")}]}
    settings = _DEFAULTS | {"BucketOwnershipControls": ownership, "PublicAccessBlock": dict.fromkeys(_BLOCKS, True)}
    if request.get("ObjectLockEnabledForBucket"):
        settings["BucketVersioning"] = {"Status": "Enabled"}
        settings["ObjectLockConfiguration"] = {"ObjectLockEnabled": "Enabled"}
    return settings | {name: {} for name in _BY_ID}


def tell_moto(bucket: Any) -> None:
    """Its objects need only this. It never sees the policy, whose `Deny` it would apply to every caller."""
    bucket.versioning_status = bucket.settings["BucketVersioning"].get("Status")


@operations.on(*(f"Get{name}" for name in _ALL))
def _get(request: Request) -> Json:
    name = request.operation.removeprefix("Get")
    holder, key = _place(request, name)
    if key not in holder:
        raise _not_set(name)
    payload = operation_model("s3", request.operation).output_shape.serialization.get("payload")
    return {payload: holder[key]} if payload else dict(holder[key])


@operations.on(*(f"Put{name}" for name in _ALL))
def _put(request: Request) -> Json:
    name, bucket = request.operation.removeprefix("Put"), find(request["Bucket"])
    document = request.get(operation_model("s3", request.operation).input_shape.serialization["payload"])
    if document is None or (not document and name in _NOT_SET):
        raise AwsError("MalformedXML", "The XML you provided did not validate against our published schema", 400)
    _check(bucket, name, document)
    holder, key = _place(request, name)
    holder[key] = _as_stored(request, name, document)
    tell_moto(bucket)
    return {_MINIMUM_SIZE: holder[key][_MINIMUM_SIZE]} if name == "BucketLifecycleConfiguration" else {}


@operations.on("DeleteBucketLifecycle", *(f"Delete{name}" for name in _ALL))
def _delete(request: Request) -> Json:
    name = request.operation.removeprefix("Delete").replace("Lifecycle", "LifecycleConfiguration")
    holder, key = _place(request, name)
    if holder.pop(key, None) is None and name in _BY_ID:
        raise _not_set(name)
    if name in _DEFAULTS:
        holder[key] = _DEFAULTS[name]
    return {}


@operations.on(*(f"List{name}s" for name in _BY_ID))
def _list(request: Request) -> Json:
    name = request.operation.removeprefix("List").removesuffix("s")
    held = find(request["Bucket"]).settings[name]
    shown, following = page(held, request.get("ContinuationToken"), 100, "InvalidArgument")
    paging = {"IsTruncated": following is not None, "NextContinuationToken": following}
    return {f"{name.removeprefix('Bucket')}List": shown} | paging


def _place(request: Request, name: str) -> tuple[Json, str]:
    settings = find(request["Bucket"]).settings
    return (settings[name], request["Id"]) if name in _BY_ID else (settings, name)


def _not_set(name: str) -> AwsError:
    return AwsError(_NOT_SET.get(name, "NoSuchConfiguration"), "The specified configuration does not exist.", 404)


def _check(bucket: Any, name: str, document: Any) -> None:
    """The user guide's requirements for replication and for Object Lock, and AWS's model on BlockPublicPolicy."""
    match name:
        case "BucketReplication" if not bucket.is_versioned:
            raise AwsError("InvalidRequest", "Versioning must be 'Enabled' on the bucket to replicate it", 400)
        case "ObjectLockConfiguration" if not bucket.is_versioned:
            raise AwsError("InvalidBucketState", "Versioning must be 'Enabled' on the bucket to lock objects", 409)
        case "BucketVersioning" if document.get("Status") != "Enabled":
            if bucket.settings.keys() & {"BucketReplication", "ObjectLockConfiguration"}:
                raise AwsError("InvalidBucketState", "Replication and Object Lock need versioning", 409)
        case "BucketOwnershipControls":
            acls.check_ownership(bucket.account_id, bucket.grants, document)
        case "BucketPolicy":
            malformed = AwsError("MalformedPolicy", "Policies must be valid JSON, with a statement", 400)
            statements = documents.parse(document, malformed).get("Statement")
            statements = statements if isinstance(statements, list) else [statements]
            if not statements or not all(isinstance(each, dict) for each in statements):
                raise malformed
            blocked = bucket.settings.get("PublicAccessBlock", {}).get("BlockPublicPolicy")
            if blocked and any(map(_is_public, statements)):
                raise AwsError("AccessDenied", "Public policies are blocked by the BlockPublicPolicy setting.", 403)


def _is_public(statement: Json) -> bool:
    everyone = statement.get("Principal") in ("*", {"AWS": "*"}, {"AWS": ["*"]})
    return everyone and statement.get("Effect") == "Allow" and "Condition" not in statement


def _as_stored(request: Request, name: str, document: Any) -> Any:
    """What S3 fills in. AWS's model says that it makes up the IDs that are left out."""
    match name:
        case "BucketPolicy":
            return documents.compact(json.loads(document))
        case "PublicAccessBlock":
            return dict.fromkeys(_BLOCKS, False) | document
        case "BucketEncryption":
            return {"Rules": [{"BucketKeyEnabled": False} | rule for rule in document["Rules"]]}
        case "BucketLifecycleConfiguration" | "BucketReplication":
            rules = [{"ID": uuid4().hex} | rule for rule in document["Rules"]]
            return document | {"Rules": rules, _MINIMUM_SIZE: request.get(_MINIMUM_SIZE, "all_storage_classes_128K")}
        case "BucketNotificationConfiguration":
            for target in (each for targets in document.values() for each in targets):
                target.setdefault("Id", uuid4().hex)
                # S3 answers `Prefix` to `prefix`, which is why Terraform's provider compares them in lower case.
                for rule in target.get("Filter", {}).get("Key", {}).get("FilterRules", []):
                    rule["Name"] = rule.get("Name", "").capitalize()
    return document
