"""What instances and clusters share. The rules are from the text of each member in AWS's model."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from emulator.calls import AwsError, Json
from emulator.models import service_model
from emulator.moto_bridge import moto
from emulator.rds import members, network, snapshots, versions
from emulator.rds.kinds import (
    CLUSTER_PARAMETERS,
    INSTANCE,
    PARAMETERS,
    SUBNET_GROUP,
    Kind,
    bad_combination,
    bad_value,
    shown,
)
from emulator.service import Request

_INHERITED = (
    *("AllocatedStorage", "BackupRetentionPeriod", "CharacterSetName", "DatabaseName", "DBInstanceClass", "DBName"),
    *("Engine", "EngineMode", "EngineVersion", "KmsKeyId", "MasterUsername", "StorageEncrypted", "StorageType"),
)


def inherited(source: Json) -> Json:
    """A copy of a database is a create with its source's settings. moto's own would share tags and protection."""
    return {name: source[name] for name in _INHERITED if source.get(name) is not None}


def create(request: Request, kind: Kind, values: Json) -> Any:
    kind.require_free(request)
    _check_shared(request, values)
    engine, group = values["Engine"], values.get("DBSubnetGroupName")
    if not (kind is INSTANCE and "DBClusterIdentifier" in values):
        vpc_id = SUBNET_GROUP.find(request, group).vpc_id if group else None
        key = values.get("KmsKeyId", "alias/aws/rds") if values.get("StorageEncrypted") else None
        if values.get("KmsKeyId") and not key:
            raise bad_combination("You cannot specify a KMS key for a database that is not encrypted.")
        # moto knows a default size for only some storage types. Aurora always shows 1.
        values = values | {
            "AllocatedStorage": 1 if engine.startswith("aurora") else values.get("AllocatedStorage", 20),
            "EngineVersion": versions.full(engine, values.get("EngineVersion")),
            "KmsKeyId": key,
            "VpcSecurityGroupIds": network.security_groups(request, values.get("VpcSecurityGroupIds", []), vpc_id),
        }
    # moto wants a password even for a copy, and the key of a managed one to exist. `apply` sees to the secret.
    for_moto = {"MasterUserPassword": "inherited"} | values | {"ManageMasterUserPassword": False}
    if values.get("OptionGroupName", "").startswith("default:"):
        del for_moto["OptionGroupName"]  # moto knows only the groups that were created.
    moto(replace(request, operation=f"Create{kind.name}", input=for_moto))
    database = kind.find(request)
    default_group = f"default.{engine}{versions.major(engine, database.engine_version)}"
    defaults = {(PARAMETERS if kind is INSTANCE else CLUSTER_PARAMETERS).identifier: default_group}
    if kind is not INSTANCE and engine.startswith("aurora"):
        defaults["StorageType"] = "aurora"
    if values.get("EnablePerformanceInsights"):
        defaults["PerformanceInsightsKMSKeyId"] = "alias/aws/rds"
    settings = defaults | {name: value for name, value in values.items() if value is not None or name == "KmsKeyId"}
    members.apply(request, kind, database, settings)
    database.waiting = {}
    return database


def require_credentials(request: Request) -> None:
    if not request.get("MasterUsername"):
        raise bad_value("The parameter MasterUsername must be provided and must not be blank.")
    if not request.get("MasterUserPassword") and not request.get("ManageMasterUserPassword"):
        raise bad_value("The parameter MasterUserPassword must be provided and must not be blank.")


def modify(request: Request, kind: Kind) -> Json:
    """Without ApplyImmediately, all that can wait stays pending, for no maintenance window ever comes here."""
    database = kind.find(request)
    kind.require_available(database)
    current, values = kind.view(request, database), _checked_changes(request, kind, database)
    shape = service_model("rds").shape_for(
        "PendingModifiedValues" if kind is INSTANCE else "ClusterPendingModifiedValues"
    )
    for name in values.keys() & shape.members.keys():
        database.waiting[name] = "****" if name == "MasterUserPassword" else values[name]
        if values.pop(name) == current.get(name):
            del database.waiting[name]
    members.apply(request, kind, database, values)
    shown(database)["PendingModifiedValues"] = database.waiting
    due = [name for name in database.waiting if request.get("ApplyImmediately") or name == "MasterUserPassword"]
    if not due and not request.get("ApplyImmediately"):
        return kind.reply(request, database)

    def finish() -> None:
        members.apply(request, kind, database, {name: database.waiting.pop(name) for name in due})

    return kind.begin(request, database, "modifying", finish)


def delete(request: Request, kind: Kind, keeps_data: bool, then: Callable[[], object]) -> Json:
    database, name = kind.find(request), request.get("FinalDBSnapshotIdentifier")
    kind.require_not_deleting(database)
    if database.deletion_protection:
        raise bad_combination(f"Cannot delete protected {kind.name}, please disable deletion protection and try again.")
    if name and (request.get("SkipFinalSnapshot") or not keeps_data):
        raise bad_combination("FinalDBSnapshotIdentifier cannot be specified for this deletion.")
    if name:
        snapshots.take(request, kind, name, is_final=True)
    elif keeps_data and not request.get("SkipFinalSnapshot"):
        raise bad_combination("FinalDBSnapshotIdentifier is required unless SkipFinalSnapshot is specified.")

    def finish() -> None:
        members.manage_password(database, False)
        then()

    return kind.delete(request, database, finish)


def _check_shared(request: Request, values: Json) -> None:
    if "MasterUserPassword" in values:
        password = values["MasterUserPassword"]
        if values.get("ManageMasterUserPassword"):
            raise bad_combination("MasterUserPassword and ManageMasterUserPassword are mutually exclusive.")
        if len(password) < 8 or {*password} & {*'/"@'}:
            raise bad_value("The parameter MasterUserPassword is not a valid password.")
    if "DBSubnetGroupName" in values:
        SUBNET_GROUP.find(request, values["DBSubnetGroupName"])
    for kind in (PARAMETERS, CLUSTER_PARAMETERS):
        name = values.get(kind.identifier, "default.")
        if not name.startswith("default.") and name not in kind.held(request):
            raise AwsError(f"{kind.name}NotFoundFault", f"{kind.name} {name} not found.")


def _checked_changes(request: Request, kind: Kind, database: Any) -> Json:
    values = {name: value for name, value in request.input.items() if name != kind.identifier}
    _check_shared(request, values)
    if "VpcSecurityGroupIds" in values:
        values["VpcSecurityGroupIds"] = network.security_groups(request, values["VpcSecurityGroupIds"], None)
    managed = hasattr(database, "master_user_secret")
    if managed and ("MasterUserPassword" in values) == values.get("ManageMasterUserPassword", True):
        raise bad_combination("MasterUserPassword is needed exactly when RDS stops managing the password.")
    if version := values.get("EngineVersion"):
        allowed = request.get("AllowMajorVersionUpgrade", False)
        values["EngineVersion"] = versions.upgraded(database.engine, database.engine_version, version, allowed)
    size = database.allocated_storage
    if values.get("AllocatedStorage", size) < size:
        raise bad_combination(f"Invalid storage size: it cannot go from {size} to {values['AllocatedStorage']}.")
    if kind is INSTANCE and values.get("AllocatedStorage", size) > size:
        # Growth of less than a tenth is rounded up to a tenth.
        values["AllocatedStorage"] = max(values["AllocatedStorage"], math.ceil(size * 11 / 10))
    return values
