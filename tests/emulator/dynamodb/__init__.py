"""DynamoDB is moto's, with slow states, AWS's limits on UpdateTable, and the settings and kinds that moto lacks."""

from moto.dynamodb.models import dynamodb_backends

from emulator.calls import Json, gap
from emulator.dynamodb import backups, global_tables, settings, tables, updates
from emulator.moto_bridge import forget, moto
from emulator.service import Request

_OPERATIONS = (
    backups.operations | global_tables.operations | settings.operations | tables.operations | updates.operations
)


def handle(request: Request) -> Json:
    # These would make tables that have no state here.
    if request.operation.startswith(("Restore", "Import")):
        raise gap(f"dynamodb {request.operation} is not emulated")
    return _OPERATIONS.get(request.operation, moto)(request)


def reset(account: str | None) -> None:
    forget(dynamodb_backends, account)
    forget(global_tables.by_account, account)


def inventory(account: str, region: str) -> list[str]:
    backend = dynamodb_backends[account][region]
    own = [table.table_arn for table in backend.tables.values()]
    # A table's final backup is meant to outlive it.
    copies = [arn for arn, backup in backend.backups.items() if "-final-" not in backup.name]
    return [*own, *copies, *global_tables.arns(account, region)]
