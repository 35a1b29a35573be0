"""Replication within an account, which moto lacks. The rules are those of AWS's model."""

from dataclasses import replace
from uuid import uuid4

from emulator import clock, schedule
from emulator.calls import AwsError, Json
from emulator.efs.file_systems import available, create, find, protect
from emulator.service import Operations, Request

operations = Operations()


@operations.on("CreateReplicationConfiguration")
def _create(request: Request) -> Json:
    source = available(request, "SourceFileSystemId")
    if source._replication or len(request["Destinations"]) != 1:
        raise AwsError("BadRequest", "A file system can be part of one replication, with one destination.")
    [wanted] = request["Destinations"]
    there = replace(request, region=wanted.get("Region", request.region), input=wanted | {"CreationToken": uuid4().hex})
    if "FileSystemId" not in wanted:
        there.input["FileSystemId"] = create(there)["FileSystemId"]
    elif find(there).file_system_protection["ReplicationOverwriteProtection"] != "DISABLED":
        raise AwsError("BadRequest", "The destination has replication overwrite protection.")
    replica = find(there)
    destination = {"FileSystemId": replica.file_system_id, "Region": there.region, "RoleArn": wanted.get("RoleArn")}
    destination["Status"] = "ENABLING"
    replication = {
        "SourceFileSystemId": source.file_system_id,
        "SourceFileSystemRegion": request.region,
        "SourceFileSystemArn": source.file_system_arn,
        "OriginalSourceFileSystemArn": source.file_system_arn,
        "CreationTime": clock.timestamp(request.account),
        "Destinations": [destination],
        "_ends": (source, replica),
    }
    source._replication = replica._replication = replication
    protect(replica, "REPLICATING")

    def finish() -> None:
        if destination["Status"] == "ENABLING":
            destination["Status"] = "ENABLED"

    schedule.later(request.account, finish)
    return replication


@operations.on("DescribeReplicationConfigurations")
def _describe(request: Request) -> Json:
    return {"Replications": [_replication(request, "FileSystemId")]}


@operations.on("DeleteReplicationConfiguration")
def _delete(request: Request) -> Json:
    replication = _replication(request, "SourceFileSystemId")
    (source, replica), [destination] = replication["_ends"], replication["Destinations"]

    def finish() -> None:
        source._replication = replica._replication = None
        protect(replica, "ENABLED")

    if destination["Status"] != "DELETING":
        destination["Status"] = "DELETING"
        schedule.later(request.account, finish)
    return {}


def _replication(request: Request, member: str) -> Json:
    replication: Json | None = find(request, member)._replication
    if replication is None:
        raise AwsError("ReplicationNotFound", "No replications found.")
    return replication
