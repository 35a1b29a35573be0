"""Creating, finding and deleting buckets. Codes and statuses are from the list of error codes in S3's API reference."""

import re

from emulator import clock
from emulator.calls import AwsError, Json
from emulator.s3 import acls, settings, tags
from emulator.s3.store import backend_of, find
from emulator.service import Operations, Request, page

operations = Operations()

# From "General purpose bucket naming rules" in the user guide.
_NAME = re.compile(r"(?!.*\.\.)(?!(\d+\.){3}\d+$)[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]")


def admit(request: Request) -> None:
    """No policy opens a bucket to another account here."""
    bucket = find(request["Bucket"])
    if bucket is None:
        raise AwsError("NoSuchBucket", "The specified bucket does not exist", 404)
    if bucket.region_name != request.region and request.operation != "GetBucketLocation":
        raise AwsError("PermanentRedirect", "The bucket must be addressed using the endpoint of its region.", 301)
    if {request.account, request.get("ExpectedBucketOwner", request.account)} != {bucket.account_id}:
        raise AwsError("AccessDenied", "Access Denied", 403)


@operations.on("CreateBucket")
def _create(request: Request) -> Json:
    name, configuration = request["Bucket"], request.get("CreateBucketConfiguration", {})
    suffix = f"-{request.account}-{request.region}-an" if request.get("BucketNamespace") == "account-regional" else ""
    if not _NAME.fullmatch(name) or not name.endswith(suffix):
        raise AwsError("InvalidBucketName", "The specified bucket is not valid.", 400)
    _check_location(request.region, configuration.get("LocationConstraint"))
    if bucket := find(name):
        if bucket.account_id != request.account:
            raise AwsError("BucketAlreadyExists", "The requested bucket name is not available.", 409)
        # AWS's model says that us-east-1 answers with success instead.
        if {request.region, bucket.region_name} != {"us-east-1"}:
            raise AwsError("BucketAlreadyOwnedByYou", "You already own the bucket.", 409)
    else:
        wanted, initial = tags.checked(configuration.get("Tags", []), {}), settings.initial(request)
        grants = acls.initial(request, initial)
        bucket = backend_of(request.account).create_bucket(name, request.region, request.get("BucketNamespace"))
        bucket.settings, bucket.grants, bucket.creation_date = initial, grants, clock.timestamp(request.account)
        settings.tell_moto(bucket)
        backend_of(request.account).put_bucket_tagging(name, wanted)
    return {"Location": f"/{name}", "BucketArn": bucket.arn}


@operations.on("HeadBucket")
def _head(request: Request) -> Json:
    return {"BucketRegion": request.region, "BucketArn": find(request["Bucket"]).arn, "AccessPointAlias": False}


@operations.on("GetBucketLocation")
def _location(request: Request) -> Json:
    region = find(request["Bucket"]).region_name
    return {"LocationConstraint": "" if region == "us-east-1" else region}


@operations.on("ListBuckets")
def _list(request: Request) -> Json:
    """moto cuts the list short without a token for the rest."""
    found = backend_of(request.account).list_buckets(request.get("Prefix"), request.get("BucketRegion"), None)
    token, size = request.get("ContinuationToken"), request.get("MaxBuckets", 10000)
    shown, following = page({bucket.name: bucket for bucket in found}, token, size, "InvalidArgument")
    entries = [
        {"Name": each.name, "CreationDate": each.creation_date, "BucketRegion": each.region_name, "BucketArn": each.arn}
        for each in shown
    ]
    owner = acls.owner(request.account)
    return {"Buckets": entries, "Owner": owner, "ContinuationToken": following, "Prefix": request.get("Prefix")}


@operations.on("DeleteBucket")
def _delete(request: Request) -> Json:
    if backend_of(request.account).delete_bucket(request["Bucket"]) is None:
        raise AwsError("BucketNotEmpty", "The bucket you tried to delete is not empty", 409)
    return {}


def _check_location(region: str, constraint: str | None) -> None:
    if constraint == "us-east-1" == region:
        raise AwsError("InvalidLocationConstraint", "The specified location-constraint is not valid", 400)
    if {"EU": "eu-west-1"}.get(constraint or "", constraint or "us-east-1") != region:
        message = f"The {constraint or 'unspecified'} location constraint is incompatible with the region {region}."
        raise AwsError("IllegalLocationConstraintException", message, 400)
