"""A bucket's ACL, and the two settings that forbid one. The rules are in AWS's model and its list of error codes."""

import hashlib
import re

from emulator.calls import AwsError, Json
from emulator.s3.store import find
from emulator.service import Operations, Request

operations = Operations()

_GROUPS = "http://acs.amazonaws.com/groups/"
_CANNED = {
    "authenticated-read": [("global/AuthenticatedUsers", "READ")],
    "log-delivery-write": [("s3/LogDelivery", "WRITE"), ("s3/LogDelivery", "READ_ACP")],
    "public-read": [("global/AllUsers", "READ")],
    "public-read-write": [("global/AllUsers", "READ"), ("global/AllUsers", "WRITE")],
}
_HEADERS = {
    "GrantFullControl": "FULL_CONTROL",
    "GrantRead": "READ",
    "GrantReadACP": "READ_ACP",
    "GrantWrite": "WRITE",
    "GrantWriteACP": "WRITE_ACP",
}
_GRANTEES = {"id": ("CanonicalUser", "ID"), "uri": ("Group", "URI")}


def owner(account: str) -> Json:
    return {"ID": hashlib.sha256(account.encode()).hexdigest()}


def initial(request: Request, settings: Json) -> list[Json]:
    grants = _requested(request)
    check_ownership(request.account, grants, settings["BucketOwnershipControls"])
    if _is_public(grants):
        raise AwsError("InvalidBucketAclWithBlockPublicAccessError", "A new bucket blocks public ACLs.", 400)
    return grants


def check_ownership(account: str, grants: list[Json], controls: Json) -> None:
    if _is_enforced(controls) and any(grant["Grantee"].get("ID") != owner(account)["ID"] for grant in grants):
        message = "Bucket cannot have ACLs set with ObjectOwnership's BucketOwnerEnforced setting"
        raise AwsError("InvalidBucketAclWithObjectOwnership", message, 400)


@operations.on("GetBucketAcl")
def _get(request: Request) -> Json:
    return {"Owner": owner(request.account), "Grants": find(request["Bucket"]).grants}


@operations.on("PutBucketAcl")
def _put(request: Request) -> Json:
    bucket, grants = find(request["Bucket"]), _requested(request)
    if _is_enforced(bucket.settings.get("BucketOwnershipControls", {})):
        raise AwsError("AccessControlListNotSupported", "The bucket does not allow ACLs", 400)
    if _is_public(grants) and bucket.settings.get("PublicAccessBlock", {}).get("BlockPublicAcls"):
        raise AwsError("AccessDenied", "Public ACLs are blocked by the BlockPublicAcls setting.", 403)
    bucket.grants = grants
    return {}


def _requested(request: Request) -> list[Json]:
    grants = list(request.get("AccessControlPolicy", {}).get("Grants", []))
    for header, permission in _HEADERS.items():
        for kind, name in re.findall(r'(\w+)="?([^",]+)', request.get(header, "")):
            if kind.lower() not in _GRANTEES:
                raise AwsError("InvalidArgument", f"A grantee cannot be named by {kind}", 400)
            grants.append(_grant(kind.lower(), name, permission))
    if grants and "ACL" in request.input:
        raise AwsError("InvalidRequest", "Specifying both Canned ACLs and Header Grants is not allowed", 400)
    canned = [_grant("uri", _GROUPS + group, permission) for group, permission in _CANNED.get(request.get("ACL"), [])]
    return grants or [_grant("id", owner(request.account)["ID"], "FULL_CONTROL"), *canned]


def _grant(kind: str, name: str, permission: str) -> Json:
    grantee, member = _GRANTEES[kind]
    return {"Grantee": {"Type": grantee, member: name}, "Permission": permission}


def _is_enforced(controls: Json) -> bool:
    return {"ObjectOwnership": "BucketOwnerEnforced"} in controls.get("Rules", [])


def _is_public(grants: list[Json]) -> bool:
    return any(grant["Grantee"].get("URI", "").startswith(f"{_GROUPS}global/") for grant in grants)
