"""Parameter groups of both kinds, over a sample of each engine's parameters. The rules are in AWS's model."""

import re
from typing import Any

from emulator.calls import Json
from emulator.moto_bridge import moto
from emulator.rds.kinds import (
    CLUSTER,
    CLUSTER_PARAMETERS,
    INSTANCE,
    PARAMETERS,
    Kind,
    bad_combination,
    bad_value,
    shown,
)
from emulator.service import Operations, Request, page

operations = Operations()

_LIMIT = 20
# A parameter is static where the engine's manual says that only a start of the server can set it.
_SAMPLES = {
    "postgres": {
        "static": "autovacuum_max_workers max_connections max_wal_senders max_worker_processes shared_buffers "
        "rds.logical_replication shared_preload_libraries",
        "dynamic": "autovacuum autovacuum_naptime checkpoint_timeout deadlock_timeout default_statistics_target "
        "effective_cache_size idle_in_transaction_session_timeout jit lock_timeout log_checkpoints log_connections "
        "log_disconnections log_duration log_lock_waits log_min_duration_statement log_statement log_temp_files "
        "maintenance_work_mem random_page_cost rds.force_ssl statement_timeout temp_buffers timezone work_mem",
    },
    "mysql|mariadb": {
        "static": "innodb_buffer_pool_instances innodb_read_io_threads performance_schema skip_name_resolve",
        "dynamic": "character_set_client character_set_server collation_server general_log long_query_time "
        "max_allowed_packet max_connections require_secure_transport slow_query_log sql_mode time_zone wait_timeout",
    },
}


@operations.on("CreateDBParameterGroup", "CreateDBClusterParameterGroup")
def _create(request: Request) -> Json:
    _defaults(request["DBParameterGroupFamily"])
    return moto(request)


@operations.on("DescribeEngineDefaultParameters", "DescribeEngineDefaultClusterParameters")
def _describe_defaults(request: Request) -> Json:
    family = request["DBParameterGroupFamily"]
    return {"EngineDefaults": {"DBParameterGroupFamily": family} | _paged(request, _defaults(family))}


@operations.on("DescribeDBParameters", "DescribeDBClusterParameters")
def _describe(request: Request) -> Json:
    group = _kind(request).find(request)
    known = _defaults(_family(group))
    known |= {name: known[name] | each | {"Source": "user"} for name, each in group.parameters.items()}
    return _paged(
        request, {name: each for name, each in known.items() if request.get("Source") in (None, each["Source"])}
    )


@operations.on("ModifyDBParameterGroup", "ModifyDBClusterParameterGroup")
def _modify(request: Request) -> Json:
    group = _checked(request)
    for each in request["Parameters"]:
        if not {"ParameterValue", "ApplyMethod"} <= each.keys():
            raise bad_value(f"The parameter {each['ParameterName']} needs a ParameterValue and an ApplyMethod.")
    return moto(request) | {_kind(request).identifier: group.name}


@operations.on("ResetDBParameterGroup", "ResetDBClusterParameterGroup")
def _reset(request: Request) -> Json:
    group, named = _checked(request), [each["ParameterName"] for each in request.get("Parameters", [])]
    if named and request.get("ResetAllParameters"):
        raise bad_combination("Parameters cannot be named when ResetAllParameters is set.")
    for name in named or list(group.parameters):
        group.parameters.pop(name, None)
    return {_kind(request).identifier: group.name}


@operations.on("DeleteDBParameterGroup", "DeleteDBClusterParameterGroup")
def _delete(request: Request) -> Json:
    kind = _kind(request)
    name = kind.find(request).name
    if kind is PARAMETERS:
        groups = (each for user in INSTANCE.held(request).values() for each in shown(user).get("DBParameterGroups", []))
        used = [each[kind.identifier] for each in groups]
    else:
        used = [shown(user).get(kind.name) for user in CLUSTER.held(request).values()]
    if name in used:
        raise kind.wrong_state(f"One or more databases are still members of the parameter group {name}.")
    return moto(request)


def _checked(request: Request) -> Any:
    group, named = _kind(request).find(request), request.get("Parameters", [])
    known = _defaults(_family(group))
    if len(named) > _LIMIT:
        raise bad_value(f"A maximum of {_LIMIT} parameters can be changed in a single request.")
    for each in named:
        if (name := each.get("ParameterName")) not in known:
            raise bad_value(f"Could not find parameter with name: {name} (the emulator knows only a sample)")
        if known[name]["ApplyType"] == "static" and each.get("ApplyMethod") == "immediate":
            raise bad_combination("cannot use immediate apply method for static parameter")
    return group


def _defaults(family: str) -> dict[str, Json]:
    for engines, sample in _SAMPLES.items():
        if re.fullmatch(rf"(aurora-)?({engines})(ql)?[\d.]+", family):
            common = {"Source": "engine-default", "IsModifiable": True, "ApplyMethod": "pending-reboot"}
            named = ((name, apply_type) for apply_type, names in sample.items() for name in names.split())
            return {name: common | {"ParameterName": name, "ApplyType": apply_type} for name, apply_type in named}
    raise bad_value(f"ParameterGroupFamily {family} is not a valid parameter group family, or not an emulated one.")


def _paged(request: Request, parameters: dict[str, Json]) -> Json:
    listed, marker = page(parameters, request.get("Marker"), request.get("MaxRecords", 100), "InvalidParameterValue")
    return {"Parameters": listed, "Marker": marker}


def _kind(request: Request) -> Kind:
    return CLUSTER_PARAMETERS if "Cluster" in request.operation else PARAMETERS


def _family(group: Any) -> str:
    return str(getattr(group, "family", None) or group.db_parameter_group_family)
