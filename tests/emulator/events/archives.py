"""Archives. moto ignores an empty text and zero days in an update, and knows no KMS key."""

from moto.events.models import EventPattern

from emulator import clock
from emulator.calls import Json
from emulator.events.rules import backend_of
from emulator.moto_bridge import moto
from emulator.service import Operations, Request

operations = Operations()


@operations.on("CreateArchive")
def create_archive(request: Request) -> Json:
    created, archive = moto(request), backend_of(request).archives[request["ArchiveName"]]
    archive.creation_time, archive.key = clock.timestamp(request.account), request.get("KmsKeyIdentifier")
    return created | {"CreationTime": archive.creation_time}


@operations.on("DescribeArchive")
def describe_archive(request: Request) -> Json:
    return moto(request) | {"KmsKeyIdentifier": backend_of(request).archives[request["ArchiveName"]].key}


@operations.on("UpdateArchive")
def update_archive(request: Request) -> Json:
    updated, archive = moto(request), backend_of(request).archives[request["ArchiveName"]]
    archive.description = request.get("Description", archive.description)
    archive.retention = request.get("RetentionDays", archive.retention)
    if request.get("EventPattern") == "":
        archive.event_pattern = EventPattern.load(None)
    # AWS's model: without a key, EventBridge uses one that AWS owns.
    archive.key = request.get("KmsKeyIdentifier")
    return updated
