"""What a cluster holds, whether it stands alone or is a group's member. The rules are from the text of AWS's model."""

from emulator.calls import Json
from emulator.elasticache.kinds import PARAMETERS, SNAPSHOT, SUBNETS, bad_combination, bad_value, picked
from emulator.elasticache.settings import security_groups
from emulator.service import Request

CAN_WAIT = ("CacheNodeType", "EngineVersion", "NumCacheNodes")
"""Without ApplyImmediately these stay pending, for no maintenance window ever comes here."""
_PLAIN = ("AutoMinorVersionUpgrade", "Engine", "IpDiscovery", "SnapshotRetentionLimit", "SnapshotWindow")
_LATEST = {"memcached": "1.6.22", "redis": "7.1", "valkey": "8.0"}


def first_settings(request: Request) -> Json:
    engine = request.get("Engine", "redis")
    for kind in (SUBNETS, SNAPSHOT):
        if request.get(kind.identifier):
            kind.find_ready(request)
    if request.get("AuthToken") and not request.get("TransitEncryptionEnabled"):
        raise bad_value("The AUTH token is only supported when encryption-in-transit is enabled.")
    version = full_version(engine, request.get("EngineVersion", _LATEST[engine]))
    defaults = {
        "AuthTokenEnabled": bool(request.get("AuthToken")),
        "CacheParameterGroup": {PARAMETERS.identifier: f"default.{engine}{version[0]}"},
        "Engine": engine,
        "LogDeliveryConfigurations": [],
        "PendingModifiedValues": {},
        "PreferredMaintenanceWindow": "sun:05:00-sun:06:00",
        "TransitEncryptionEnabled": False,
    }
    given = picked(request.input, SUBNETS.identifier, "CacheNodeType", "NetworkType", "TransitEncryptionEnabled")
    return defaults | given | _changes(request, defaults) | {"EngineVersion": version}


def changes(request: Request, cluster: Json) -> Json:
    """What a modification sets, once it has been checked."""
    if bool(request.get("AuthToken")) != (request.get("AuthTokenUpdateStrategy") in ("ROTATE", "SET")):
        raise bad_combination("AuthToken and AuthTokenUpdateStrategy must be specified together.")
    values = _changes(request, cluster) | picked(request.input, "CacheNodeType")
    engine = request.get("Engine", cluster["Engine"])
    if version := request.get("EngineVersion"):
        values["EngineVersion"] = full_version(engine, version)
        if engine == cluster["Engine"] and _numbers(values["EngineVersion"]) < _numbers(cluster["EngineVersion"]):
            raise bad_combination(f"Cannot downgrade {engine} from {cluster['EngineVersion']} to {version}.")
    elif engine != cluster["Engine"]:
        raise bad_combination("An engine version must be given with another engine.")
    return values


def defer(request: Request, cluster: Json, values: Json) -> Json:
    """Makes pending what can wait. Returns what is to be set when the modification ends."""
    pending: Json = cluster["PendingModifiedValues"] | picked(values, *CAN_WAIT)
    cluster["PendingModifiedValues"] = pending
    if request.get("ApplyImmediately"):
        return values | pending | {"PendingModifiedValues": {}}
    return {name: value for name, value in values.items() if name not in CAN_WAIT}


def full_version(engine: str, version: str) -> str:
    """From Redis OSS 6 on, AWS picks the patch level, as its guide to engine versions says."""
    numbers = _numbers(version)
    if engine == "memcached" or numbers[0] < 6:
        return version
    if len(numbers) > 2:
        raise bad_combination(f"Cannot find version {version} for {engine}")
    return f"{numbers[0]}.{numbers[1] if numbers[1:] else 2}.6"


def _changes(request: Request, cluster: Json) -> Json:
    values = picked(request.input, *_PLAIN)
    if window := request.get("PreferredMaintenanceWindow"):
        values["PreferredMaintenanceWindow"] = window.lower()
    if name := request.get(PARAMETERS.identifier):
        if not name.startswith("default."):
            PARAMETERS.find(request)
        values["CacheParameterGroup"] = {PARAMETERS.identifier: name, "ParameterApplyStatus": "in-sync"}
    if group_ids := security_groups(request):
        values["SecurityGroups"] = [{"SecurityGroupId": each, "Status": "active"} for each in group_ids]
    if topic := request.get("NotificationTopicArn", cluster.get("NotificationConfiguration", {}).get("TopicArn")):
        was = cluster.get("NotificationConfiguration", {}).get("TopicStatus", "active")
        values["NotificationConfiguration"] = {
            "TopicArn": topic,
            "TopicStatus": request.get("NotificationTopicStatus", was),
        }
    logs = [*cluster["LogDeliveryConfigurations"], *request.get("LogDeliveryConfigurations", [])]
    latest = {each["LogType"]: each for each in logs}.values()
    values["LogDeliveryConfigurations"] = [each | {"Status": "active"} for each in latest if each.get("Enabled", True)]
    return values


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".") if part.isdigit()]
