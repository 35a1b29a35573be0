"""Global clusters are moto's, with tags, slow states and ModifyGlobalCluster. The rules are in AWS's model."""

from dataclasses import replace

from emulator.calls import Json
from emulator.moto_bridge import moto
from emulator.rds import versions
from emulator.rds.kinds import CLUSTER, GLOBAL_CLUSTER, bad_combination, bad_value, shown
from emulator.service import Operations, Request

operations = Operations()


@operations.on("CreateGlobalCluster")
def _create(request: Request) -> Json:
    GLOBAL_CLUSTER.require_free(request)
    values, source = dict(request.input), None
    # moto would look for the source in us-east-1 only.
    if arn := values.pop("SourceDBClusterIdentifier", None):
        if not arn.startswith("arn:"):
            raise bad_value("SourceDBClusterIdentifier must be an ARN.")
        if values.keys() & {"DatabaseName", "Engine", "EngineVersion", "StorageEncrypted"}:
            raise bad_combination("The engine, the database's name and encryption come from the source cluster.")
        source = CLUSTER.find(request, arn)
        values |= {"Engine": source.engine, "EngineVersion": source.engine_version}
        values |= {"DatabaseName": source.database_name, "StorageEncrypted": source.storage_encrypted}
    values["EngineVersion"] = versions.full(values.get("Engine", ""), values.get("EngineVersion"))
    moto(replace(request, input=values))
    created = GLOBAL_CLUSTER.find(request)
    created.tags, shown(created)["DatabaseName"] = request.get("Tags"), values.get("DatabaseName")
    if source:
        source.is_writer, shown(source)[GLOBAL_CLUSTER.identifier] = True, created.resource_id
        created.members.append(source)
    return GLOBAL_CLUSTER.begin(request, created, "creating")


@operations.on("ModifyGlobalCluster")
def _modify(request: Request) -> Json:
    found = GLOBAL_CLUSTER.find(request)
    GLOBAL_CLUSTER.require_available(found)
    if wanted := request.get("EngineVersion"):
        allowed = request.get("AllowMajorVersionUpgrade", False)
        version = versions.upgraded(found.engine, found.engine_version, wanted, allowed)
        for each in (found, *found.members):
            each.engine_version = version
    found.deletion_protection = request.get("DeletionProtection", found.deletion_protection)
    return GLOBAL_CLUSTER.begin(request, found, "modifying")


@operations.on("RemoveFromGlobalCluster")
def _remove_member(request: Request) -> Json:
    found, cluster = GLOBAL_CLUSTER.find(request), CLUSTER.find(request, request["DbClusterIdentifier"])
    found.members = [member for member in found.members if member is not cluster]
    shown(cluster)[GLOBAL_CLUSTER.identifier] = None
    return GLOBAL_CLUSTER.reply(request, found)


@operations.on("DeleteGlobalCluster")
def _delete(request: Request) -> Json:
    found = GLOBAL_CLUSTER.find(request)
    if found.deletion_protection:
        raise bad_combination("Cannot delete protected Global Cluster, please disable deletion protection.")
    if found.members:
        raise GLOBAL_CLUSTER.wrong_state(f"Global Cluster {found.arn} is not empty")
    return GLOBAL_CLUSTER.delete(request, found)
