"""Backups are moto's, but take time and need a table that is ready. The errors are as AWS's model describes them."""

from emulator import clock, schedule
from emulator.calls import AwsError, Json
from emulator.dynamodb.tables import backend_of
from emulator.moto_bridge import moto
from emulator.service import Operations, Request

operations = Operations()


@operations.on("UpdateContinuousBackups")
def _update_continuous(request: Request) -> Json:
    _require_ready(request)
    return moto(request)


@operations.on("CreateBackup")
def _create(request: Request) -> Json:
    _require_ready(request)
    backup = backend_of(request).backups[moto(request)["BackupDetails"]["BackupArn"]]
    backup.status, backup.creation_date_time = "CREATING", clock.timestamp(request.account).replace(tzinfo=None)
    schedule.later(request.account, lambda: setattr(backup, "status", "AVAILABLE"))
    return {"BackupDetails": backup.details}


@operations.on("DeleteBackup")
def _delete(request: Request) -> Json:
    if backend_of(request).get_backup(request["BackupArn"]).status == "CREATING":
        raise AwsError("BackupInUseException", "The backup is being created")
    return moto(request)


def _require_ready(request: Request) -> None:
    table = backend_of(request).tables.get(request["TableName"].rpartition("/")[2])
    if table and table.shown["TableStatus"] == "CREATING":
        raise AwsError("ContinuousBackupsUnavailableException", "Backups are being enabled for the table")
