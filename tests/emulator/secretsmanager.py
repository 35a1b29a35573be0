"""Secrets Manager is moto's, with a recovery window that holds and ends, exact ARNs, and replicas' own keys."""

from dataclasses import replace
from typing import Any

from moto.secretsmanager.models import FakeSecret, secretsmanager_backends

from emulator import clock, schedule
from emulator.calls import AwsError, Json, gap
from emulator.moto_bridge import forget, moto
from emulator.service import Operations, Request

_operations = Operations()

_DAY = 86400
_WHILE_SCHEDULED = ("DeleteSecret", "DescribeSecret", "ListSecretVersionIds", "RestoreSecret")


def handle(request: Request) -> Json:
    # moto would run the rotation function in a container.
    if request.operation == "RotateSecret":
        raise gap("secretsmanager RotateSecret is not emulated")
    if "SecretId" in request.input and not request.get("ForceDeleteWithoutRecovery"):
        # AWS's model gives a scheduled deletion as a cause of InvalidRequestException.
        scheduled = _secret(request).is_deleted()
        if scheduled and request.operation not in _WHILE_SCHEDULED:
            raise AwsError("InvalidRequestException", "The secret is marked for deletion.")
    return _operations.get(request.operation, moto)(request)


def reset(account: str | None) -> None:
    forget(secretsmanager_backends, account)


def inventory(account: str, region: str) -> list[str]:
    secrets = secretsmanager_backends[account][region].secrets.values()
    return [secret.arn for secret in secrets if not secret.is_deleted() and not secret.owning_service]


@_operations.on("CreateSecret")
def _create(request: Request) -> Json:
    taken = _store(request).get(request["Name"])
    if taken and taken.is_deleted():
        # Reported in localstack#6530.
        raise AwsError("InvalidRequestException", "A secret with this name is already scheduled for deletion.")
    created = moto(request)
    return created | {"ReplicationStatus": _with_keys(request, _store(request)[request["Name"]]) or None}


@_operations.on("DescribeSecret")
def _describe(request: Request) -> Json:
    found = moto(request)
    return ({"PrimaryRegion": request.region} if found.get("ReplicationStatus") else {}) | found


@_operations.on("UpdateSecret")
def _update(request: Request) -> Json:
    updated, secret = moto(request), _secret(request)
    # moto takes an empty description for an absent one. In AWS's model, an empty key means the default key.
    secret.description = request.get("Description", secret.description)
    secret.kms_key_id = secret.kms_key_id or None
    return updated


@_operations.on("PutSecretValue")
def _put_value(request: Request) -> Json:
    """AWS's model: a repeated token is ignored with the same value, and refused with another."""
    secret, token = _secret(request), request.get("ClientRequestToken")
    if not (version := secret.versions.get(token)):
        return moto(request)
    if version.get("secret_string") != request.get("SecretString"):
        raise AwsError("ResourceExistsException", "A version with this token holds another value.")
    return {"ARN": secret.arn, "Name": secret.name, "VersionId": token, "VersionStages": version["version_stages"]}


@_operations.on("DeleteSecret")
def _delete(request: Request) -> Json:
    deleted = moto(request)
    if request.get("ForceDeleteWithoutRecovery"):
        return deleted
    secret, window = _secret(request), request.get("RecoveryWindowInDays", 30) * _DAY
    secret.deleted_date = due = clock.now(request.account) + window

    def expire() -> None:
        if secret.deleted_date == due and _store(request).get(secret.name) is secret:
            _store(request).pop(secret.name)

    schedule.later(request.account, expire, window)
    return deleted | {"DeletionDate": _describe(replace(request, operation="DescribeSecret"))["DeletedDate"]}


@_operations.on("ReplicateSecretToRegions")
def _replicate(request: Request) -> Json:
    """moto would list a region twice. A failed replica is tried again, and a sound one stays."""
    secret, wanted = _secret(request), {each.get("Region"): each for each in request["AddReplicaRegions"]}
    if isinstance(secret, FakeSecret):
        secret.replicas = [each for each in secret.replicas if each.has_replica or each.region not in wanted]
        wanted = {name: each for name, each in wanted.items() if all(name != old.region for old in secret.replicas)}
    request = replace(request, input=request.input | {"AddReplicaRegions": list(wanted.values())})
    moto(request)
    return {"ARN": secret.arn, "ReplicationStatus": _with_keys(request, secret)}


@_operations.on("RemoveRegionsFromReplication")
def _remove_regions(request: Request) -> Json:
    return moto(request) | {"ARN": _secret(request).arn}


def _with_keys(request: Request, secret: Any) -> list[Json]:
    """moto gives every replica the default key."""
    keys = {each.get("Region"): each.get("KmsKeyId") for each in request.get("AddReplicaRegions", [])}
    for replica in secret.replicas:
        replica.config["KmsKeyId"] = keys.get(replica.region) or replica.config["KmsKeyId"]
    return [replica.config for replica in secret.replicas]


def _store(request: Request) -> Any:
    return secretsmanager_backends[request.account][request.region].secrets


def _secret(request: Request) -> Any:
    """moto would let an old ARN find a new secret of that name, which AWS's model says the suffix prevents."""
    wanted = request["SecretId"]
    secret = _store(request).get(wanted)
    if secret is None or (wanted.startswith("arn:") and wanted not in (secret.arn, secret.arn.rpartition("-")[0])):
        raise AwsError("ResourceNotFoundException", "Secrets Manager can't find the specified secret.")
    return secret
