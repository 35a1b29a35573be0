"""Record sets, kept as they were sent. Messages are from airbnb/zonify#1 and pcorliss/ruby_route_53#28."""

import re
import uuid
from datetime import UTC, datetime
from typing import Any

from moto.route53.models import RecordSet, route53_backends

from emulator import schedule
from emulator.calls import AwsError, Json
from emulator.service import Operations, Request

operations = Operations()

Key = tuple[str, str, str]
_POLICIES = ("Weight", "Region", "Failover", "GeoLocation", "GeoProximityLocation", "CidrRoutingConfig")
_KEPT = {"NS": "at least one NS record for the zone itself", "SOA": "exactly one SOA record"}


def backend_of(request: Request) -> Any:
    return route53_backends[request.account]["aws"]


def spelt(name: str) -> str:
    """From "DNS domain name format" in the developer guide."""
    parts = re.findall(r"\\[0-3][0-7]{2}|.", name.removesuffix("."))
    letters = ((part, (chr(int(part[1:], 8)) if len(part) > 1 else part).lower()) for part in parts)
    return (
        "".join(it if part == "." or re.match(r"[a-z0-9_-]", it) else f"\\{ord(it):03o}" for part, it in letters) + "."
    )


def start(zone: Any) -> None:
    servers = [{"Value": f"{server}."} for server in zone.delegation_set.name_servers]
    authority = [{"Value": f"{servers[0]['Value']} awsdns-hostmaster.amazon.com. 1 7200 900 1209600 86400"}]
    own = [
        {"Type": "NS", "TTL": 172800, "ResourceRecords": servers},
        {"Type": "SOA", "TTL": 900, "ResourceRecords": authority},
    ]
    _store(zone, {(zone.name, str(each["Type"]), ""): each | {"Name": zone.name} for each in own})


def added_to(zone: Any) -> list[Key]:
    return [key for key in zone.sets if key[0] != zone.name or key[1] not in _KEPT]


@operations.on("ChangeResourceRecordSets")
def _change(request: Request) -> Json:
    backend = backend_of(request)
    zone = backend.get_hosted_zone(request["HostedZoneId"])
    sets = dict(zone.sets)
    for change in request["ChangeBatch"]["Changes"]:
        _apply(change["Action"], _checked(change["ResourceRecordSet"], zone), sets)
    for kind, wording in _KEPT.items():
        if (zone.name, kind, "") not in sets:
            raise AwsError("InvalidChangeBatch", f"[A HostedZone must contain {wording}.]")
    _store(zone, sets)
    info = {"Id": f"/change/C{uuid.uuid4().hex[:20].upper()}", "Status": "PENDING", "SubmittedAt": datetime.now(UTC)}
    vars(backend).setdefault("changes", {})[info["Id"]] = info
    schedule.later(request.account, lambda: info.update(Status="INSYNC"))
    return {"ChangeInfo": info}


@operations.on("GetChange")
def _get_change(request: Request) -> Json:
    if not (info := vars(backend_of(request)).get("changes", {}).get(f"/change/{request['Id']}")):
        raise AwsError("NoSuchChange", f"Could not find resource with ID: {request['Id']}")
    return {"ChangeInfo": info}


@operations.on("ListResourceRecordSets")
def _list(request: Request) -> Json:
    """AWS's model gives the order, and the three parts of the token."""

    def place(key: Key) -> Key:
        return ".".join(reversed(key[0].removesuffix(".").split("."))) + ".", key[1], key[2]

    sets = backend_of(request).get_hosted_zone(request["HostedZoneId"]).sets
    name, kind, identifier = (request.get(f"StartRecord{part}", "") for part in ("Name", "Type", "Identifier"))
    if kind and not name:
        raise AwsError("InvalidInput", "The input is not valid.")
    first = place((spelt(name), kind, identifier)) if name else ("", "", "")
    keys = sorted((key for key in sets if place(key) >= first), key=place)
    size = min(int(request.get("MaxItems", 300)), 300)
    page = {"ResourceRecordSets": [sets[key] for key in keys[:size]], "IsTruncated": len(keys) > size, "MaxItems": size}
    following = zip(("Name", "Type", "Identifier"), keys[size] if len(keys) > size else (), strict=False)
    return page | {f"NextRecord{part}": value for part, value in following if value}


def _store(zone: Any, sets: dict[Key, Json]) -> None:
    """moto counts its own list, whose items lack several members."""
    zone.sets, zone.rrsets = sets, [RecordSet(each) for each in sets.values()]  # type: ignore[abstract]


def _checked(sent: Json, zone: Any) -> Json:
    record: Json = sent | {"Name": spelt(sent["Name"])}
    if target := record.get("AliasTarget"):
        record["AliasTarget"] = target | {"DNSName": spelt(target["DNSName"])}
    if {member for member in ("AliasTarget", "TTL", "ResourceRecords") if member in record} not in (
        {"AliasTarget"},
        {"TTL", "ResourceRecords"},
    ):
        raise AwsError("InvalidInput", "Expected exactly one of [AliasTarget, all of [TTL, and ResourceRecords]]")
    if sum(member in record for member in (*_POLICIES, "MultiValueAnswer")) != ("SetIdentifier" in record):
        raise AwsError("InvalidInput", "Expected exactly one routing policy with a SetIdentifier, and none without")
    if not f".{record['Name']}".endswith(f".{zone.name}"):
        raise AwsError(
            "InvalidChangeBatch", f"[RRSet with DNS name {record['Name']} is not permitted in zone {zone.name}]"
        )
    values = [each["Value"] for each in record.get("ResourceRecords", [])]
    if len(set(values)) < len(values):
        raise AwsError("InvalidChangeBatch", "[Duplicate Resource Record]")
    return record


def _apply(action: str, record: Json, sets: dict[Key, Json]) -> None:
    key = (record["Name"], record["Type"], record.get("SetIdentifier", ""))
    old = sets.pop(key, None)
    tried = f"[Tried to {action.lower()} resource record set [name='{key[0]}', type='{key[1]}'] but"
    if action == "CREATE" and old:
        raise AwsError("InvalidChangeBatch", f"{tried} it already exists]")
    if action != "DELETE":
        sets[key] = record
    elif not old:
        raise AwsError("InvalidChangeBatch", f"{tried} it was not found]")
    elif old != record:
        raise AwsError("InvalidChangeBatch", f"{tried} the values provided do not match the current values]")
