"""Lambda is moto's, without containers, with slow updates and with the settings that moto does not keep."""

from moto.awslambda_simple.models import lambda_simple_backends

from emulator.awslambda import aliases, functions, layers, mappings, settings, signing, store, versions
from emulator.calls import Json, gap
from emulator.moto_bridge import forget
from emulator.service import Operation, Request

_OPERATIONS: dict[str, Operation] = {
    name: operation
    for module in (aliases, functions, layers, mappings, settings, signing, versions)
    for name, operation in module.operations.items()
}


def handle(request: Request) -> Json:
    if request.operation not in _OPERATIONS:
        raise gap(f"lambda {request.operation} is not emulated")
    return _OPERATIONS[request.operation](request)


def reset(account: str | None) -> None:
    forget(lambda_simple_backends, account)


def inventory(account: str, region: str) -> list[str]:
    backend = lambda_simple_backends[account][region]
    extras, names = store.extras_of(backend), [function.function_name for function in backend.list_functions()]
    return [
        *(version.function_arn for name in names for version in backend.list_versions_by_function(name)),
        *(alias.arn for name in names for alias in backend.list_aliases(name)),
        *(held["url"].url for held in extras.settings.values() if "url" in held),
        *(mapping.arn for mapping in backend.list_event_source_mappings("", "")),
        *(each.arn for layer in backend.list_layers() for each in backend.list_layer_versions(layer["LayerName"])),
        *extras.signing_configs,
    ]
