"""Availability zones: every region has four."""

import re
from functools import cache

from . import listing
from .errors import bad_combination, invalid_value
from .model import Record
from .registry import Request, operation
from .store import Region


@cache
def zones_of(region_name: str) -> list[Record]:
    area, *rest = region_name.split("-")
    code = area + "".join(re.sub(r"(north|south|east|west|central)", lambda word: word[0][0], part) for part in rest)
    return [
        {
            "ZoneName": region_name + letter,
            "ZoneId": f"{code}-az{number}",
            "RegionName": region_name,
            "GroupName": f"{region_name}-zg-1",
            "NetworkBorderGroup": region_name,
            "ZoneType": "availability-zone",
            "OptInStatus": "opt-in-not-required",
            "State": "available",
            "Messages": [],
        }
        for number, letter in enumerate("abcd", 1)
    ]


def _find(region: Region, member: str, value: str) -> Record:
    for zone in zones_of(region.name):
        if zone[member] == value:
            return zone
    choices = ", ".join(zone[member] for zone in zones_of(region.name))
    raise invalid_value("availabilityZone", value, f"The zones are: {choices}.")


def chosen(region: Region, request: Record) -> Record:
    """Both names of the zone that the request gives, or of the first zone."""
    if "AvailabilityZone" in request and "AvailabilityZoneId" in request:
        raise bad_combination("AvailabilityZone and AvailabilityZoneId cannot both be specified")
    if "AvailabilityZoneId" in request:
        zone = _find(region, "ZoneId", request["AvailabilityZoneId"])
    else:
        zone = _find(region, "ZoneName", request.get("AvailabilityZone", region.name + "a"))
    return {"AvailabilityZone": zone["ZoneName"], "AvailabilityZoneId": zone["ZoneId"]}


@operation
def describe_availability_zones(region: Region, request: Request) -> Record:
    named = [
        _find(region, member, value) for member in ("ZoneName", "ZoneId") for value in request.get(member + "s", ())
    ]
    return listing.reply(request, named or zones_of(region.name))
