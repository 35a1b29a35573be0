"""KMS is moto's, with key states that refuse calls, a waiting period that ends, and grants that can be retried."""

import json
from dataclasses import replace
from datetime import timedelta
from typing import Any
from uuid import NAMESPACE_URL, uuid4, uuid5

from moto.kms.models import kms_backends

from emulator import clock, documents, schedule
from emulator.calls import AwsError, Json
from emulator.moto_bridge import forget, moto
from emulator.service import Operations, Request

_operations = Operations()

# From the table "Key states of AWS KMS keys" in the developer guide, which allows PutKeyPolicy and RevokeGrant.
_NOT_WHILE_PENDING = (
    *("CreateAlias", "UpdateAlias", "CreateGrant", "DisableKey", "EnableKey", "DisableKeyRotation"),
    *("EnableKeyRotation", "ScheduleKeyDeletion", "TagResource", "UntagResource", "UpdateKeyDescription"),
)


def handle(request: Request) -> Json:
    if request.operation in _NOT_WHILE_PENDING and (key := _key(request)).key_state == "PendingDeletion":
        raise AwsError("KMSInvalidStateException", f"{key.arn} is pending deletion.")
    return _operations.get(request.operation, moto)(request)


def reset(account: str | None) -> None:
    forget(kms_backends, account)


def inventory(account: str, region: str) -> list[str]:
    keys = [key for key in kms_backends[account][region].keys.values() if not _is_managed(key)]
    live = [key for key in keys if key.key_state != "PendingDeletion"]
    aliases = [alias.alias_arn for key in keys for alias in key.aliases.values()]
    return [*(key.arn for key in live), *aliases, *(grant for key in live for grant in key.grants)]


def key_arn(request: Request, name: str) -> str:
    """The ARN that another service shows for a key's ID or alias. The key need not exist."""
    if ":key/" in name:
        return name
    if "alias/" in name:
        alias = name[name.index("alias/") :]
        keys = _backend(request).keys.values()
        name = next((key.id for key in keys if alias in key.aliases), str(uuid5(NAMESPACE_URL, alias)))
    return f"arn:aws:kms:{request.region}:{request.account}:key/{name}"


@_operations.on("CreateKey")
def _create_key(request: Request) -> Json:
    # The defaults and the rule are those of AWS's model.
    if request.get("KeySpec", "SYMMETRIC_DEFAULT") != "SYMMETRIC_DEFAULT" and "KeyUsage" not in request.input:
        raise AwsError("ValidationException", "KeyUsage is required for any key but a symmetric encryption key.")
    values = {"KeyUsage": "ENCRYPT_DECRYPT", "MultiRegion": False} | request.input | _policy(request)
    key = _backend(request).keys[moto(replace(request, input=values))["KeyMetadata"]["KeyId"]]
    key.creation_date = clock.timestamp(request.account)
    if key.origin == "EXTERNAL":
        key.key_state, key.enabled = "PendingImport", False
    return _metadata(key)


@_operations.on("DescribeKey")
def _describe_key(request: Request) -> Json:
    """moto would hold every caller to the policy's `Deny` statements, whoever they name."""
    return _metadata(_key(request))


@_operations.on("GetKeyPolicy", "PutKeyPolicy")
def _key_policy(request: Request) -> Json:
    values = {"PolicyName": "default"} | request.input | _policy(request)
    return moto(replace(request, input=values)) | {"PolicyName": "default"}


@_operations.on("EnableKeyRotation")
def _enable_rotation(request: Request) -> Json:
    # AWS's model limits rotation to symmetric encryption keys whose material KMS made.
    if (key := _key(request)).key_spec != "SYMMETRIC_DEFAULT" or key.origin != "AWS_KMS":
        raise AwsError("UnsupportedOperationException", f"{key.arn} cannot be rotated automatically.")
    return moto(request)


@_operations.on("GetKeyRotationStatus")
def _rotation_status(request: Request) -> Json:
    # AWS's model: the status is false while the key is pending deletion.
    enabled, key = moto(request)["KeyRotationEnabled"], _key(request)
    return {"KeyId": key.arn, "KeyRotationEnabled": enabled and key.key_state != "PendingDeletion"}


@_operations.on("ScheduleKeyDeletion")
def _schedule_deletion(request: Request) -> Json:
    days, key = request.get("PendingWindowInDays", 30), _key(request)
    if not 7 <= days <= 30:
        raise AwsError("ValidationException", "PendingWindowInDays must be between 7 and 30")
    moto(request)
    key.deletion_date = due = clock.timestamp(request.account) + timedelta(days)

    def expire() -> None:
        if key.deletion_date == due:
            _backend(request).delete_key(key.id)

    schedule.later(request.account, expire, timedelta(days).total_seconds())
    return {"KeyId": key.arn, "DeletionDate": due, "KeyState": key.key_state, "PendingWindowInDays": days}


@_operations.on("CancelKeyDeletion")
def _cancel_deletion(request: Request) -> Json:
    if (key := _key(request)).key_state != "PendingDeletion":
        raise AwsError("KMSInvalidStateException", f"{key.arn} is not pending deletion.")
    return moto(request)


@_operations.on("CreateGrant")
def _create_grant(request: Request) -> Json:
    """AWS's model: a retry with the same name and parameters gets the same grant, with a new token."""
    key = _key(request)
    terms = {name: value for name, value in request.input.items() if name not in ("KeyId", "GrantTokens")}
    for grant in key.grants.values():
        if "Name" in terms and grant.terms == terms:
            return {"GrantId": grant.id, "GrantToken": uuid4().hex}
    created = moto(request)
    grant = key.grants[created["GrantId"]]
    grant.terms, grant.created = terms, clock.timestamp(request.account)
    return created


@_operations.on("ListGrants")
def _list_grants(request: Request) -> Json:
    key = _key(request)
    found, common = moto(request), {"KeyId": key.arn, "IssuingAccount": f"arn:aws:iam::{request.account}:root"}
    grants = [each | common | {"CreationDate": key.grants[each["GrantId"]].created} for each in found["Grants"]]
    return found | {"Grants": grants}


@_operations.on("RevokeGrant")
def _revoke_grant(request: Request) -> Json:
    _key(request)  # moto crashes on a key that is gone.
    return moto(request)


def _policy(request: Request) -> Json:
    """Laid out anew, so that nobody comes to rely on getting the same text back."""
    if "Policy" not in request.input:
        return {}
    refusal = AwsError("MalformedPolicyDocumentException", "The key policy is not a JSON policy with a statement.")
    document = documents.parse(request["Policy"], refusal)
    if not document.get("Statement"):
        raise refusal
    return {"Policy": json.dumps(document, indent=2)}


def _metadata(key: Any) -> Json:
    return {"KeyMetadata": key.to_dict()["KeyMetadata"] | {"KeyManager": "AWS" if _is_managed(key) else "CUSTOMER"}}


def _is_managed(key: Any) -> bool:
    return any(alias.startswith("alias/aws/") for alias in key.aliases)


def _backend(request: Request) -> Any:
    return kms_backends[request.account][request.region]


def _key(request: Request) -> Any:
    """moto would go by the ID alone, whichever account and region an ARN names."""
    name, backend = request.get("KeyId") or request["TargetKeyId"], _backend(request)
    if "alias/" in name:
        key = backend.keys.get(backend.get_key_id_from_alias(backend.get_alias_name(name)))
    else:
        key = backend.keys.get(backend.get_key_id(name))
    if key is None or (":key/" in name and name != key.arn):
        raise AwsError("NotFoundException", f"Key '{name}' does not exist")
    return key
