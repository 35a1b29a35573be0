"""DB instances: new, restored, replicas, and members of a cluster."""

from typing import Any
from uuid import uuid4

from emulator.calls import Json, gap
from emulator.rds import databases
from emulator.rds.kinds import CLUSTER, INSTANCE, SNAPSHOT, bad_combination, shown
from emulator.service import Operations, Request

operations = Operations()

# AWS's model says of each that the cluster manages it, and RDS answers "is a member of a cluster".
_THE_CLUSTERS = (
    *("AllocatedStorage", "BackupRetentionPeriod", "DBPortNumber", "DeletionProtection", "ManageMasterUserPassword"),
    *("MasterUserPassword", "Port", "PreferredBackupWindow", "VpcSecurityGroupIds"),
)


@operations.on("CreateDBInstance")
def _create(request: Request) -> Json:
    if "DBClusterIdentifier" not in request.input:
        databases.require_credentials(request)
        return _start(request, request.input)
    cluster = CLUSTER.find(request)
    CLUSTER.require_not_deleting(cluster)
    _refuse_for_member(request, _THE_CLUSTERS)
    dropped = (*_THE_CLUSTERS, "EngineVersion", "KmsKeyId", "MasterUsername", "StorageEncrypted", "StorageType")
    values = {name: value for name, value in request.input.items() if name not in dropped} | {"Port": cluster.port}
    group = shown(cluster).get("DBSubnetGroup")
    return _start(request, ({"DBSubnetGroupName": group} if group else {}) | values)


@operations.on("RestoreDBInstanceFromDBSnapshot")
def _restore(request: Request) -> Json:
    if "DBClusterSnapshotIdentifier" in request.input:
        raise gap("rds restores an instance only from a DB snapshot")
    snapshot = SNAPSHOT.find(request)
    SNAPSHOT.require_available(snapshot)
    if request.get("AllocatedStorage", snapshot.allocated_storage) < snapshot.allocated_storage:
        raise bad_combination("Invalid storage size: it is less than the snapshot's.")
    return _start(request, databases.inherited(snapshot.source) | request.input)


@operations.on("CreateDBInstanceReadReplica")
def _create_replica(request: Request) -> Json:
    """AWS's model: the source needs backups, and the replica starts without."""
    source = INSTANCE.find(request, request.get("SourceDBInstanceIdentifier", "(none)"))
    INSTANCE.require_available(source)
    if not source.backup_retention_period:
        raise INSTANCE.wrong_state("Automated backups are not enabled for this database instance.")
    values = databases.inherited(INSTANCE.view(request, source)) | {"BackupRetentionPeriod": 0} | request.input
    return _start(request, values, source)


@operations.on("ModifyDBInstance")
def _modify(request: Request) -> Json:
    instance = INSTANCE.find(request)
    if not instance.db_cluster_identifier:
        return databases.modify(request, INSTANCE)
    _refuse_for_member(request, (*_THE_CLUSTERS, "EngineVersion"))
    for name in _THE_CLUSTERS:
        request.input.pop(name, None)
    return databases.modify(request, INSTANCE)


@operations.on("DeleteDBInstance")
def _delete(request: Request) -> Json:
    instance = INSTANCE.find(request)
    # AWS's model, under SkipFinalSnapshot.
    if instance.source_db_instance_identifier and not request.get("SkipFinalSnapshot"):
        raise bad_combination("A read replica takes no final snapshot, so SkipFinalSnapshot must be specified.")

    def unlink() -> None:
        if source := getattr(instance, "source", None):
            source.replicas.remove(instance.resource_id if source.region == instance.region else instance.arn)
        # The user guide: replicas whose source is deleted are promoted.
        for name in instance.replicas:
            INSTANCE.find(request, name).source_db_instance_identifier = None

    return databases.delete(request, INSTANCE, not instance.db_cluster_identifier, unlink)


def _start(request: Request, values: Json, source: Any = None) -> Json:
    instance = databases.create(request, INSTANCE, values)
    # moto gives every instance the same resource ID. The port is 0 in the examples of the AWS CLI's reference.
    instance.dbi_resource_id, shown(instance)["DbInstancePort"] = f"db-{uuid4().hex[:26].upper()}", 0
    instance.publicly_accessible = "DBSubnetGroupName" not in values
    if source:
        instance.source = source
        source.add_replica(instance)
    return INSTANCE.begin(request, instance, "creating")


def _refuse_for_member(request: Request, names: tuple[str, ...]) -> None:
    if given := [name for name in names if request.get(name)]:
        raise bad_combination(f"The DB instance is a member of a cluster. Set {given[0]} for the DB cluster.")
