"""Capacity reservations, immediate and future-dated."""

from datetime import timedelta
from typing import Any

from . import instance_types, listing, zones
from .errors import Ec2Error, bad_combination, exactly_one, invalid, invalid_value
from .kinds import CAPACITY_RESERVATION
from .model import Record, pick
from .registry import Request, creates, operation
from .store import Region, new_id

_DEFAULTS = {"Tenancy": "default", "EbsOptimized": False, "EphemeralStorage": False, "InstanceMatchCriteria": "open"}


def _end(region: Region, request: Request, current: Record) -> Record:
    end_type = request.get(
        "EndDateType", current.get("EndDateType") or ("limited" if "EndDate" in request else "unlimited")
    )
    if end_type == "unlimited":
        if "EndDate" in request:
            raise bad_combination("An EndDate cannot be specified when EndDateType is unlimited")
        return {"EndDateType": end_type, "EndDate": None}
    end = request.get("EndDate", current.get("EndDate"))
    if end is None:
        raise bad_combination("An EndDate must be specified when EndDateType is limited")
    if end <= region.now():
        raise invalid_value("EndDate", end, "It must be in the future.")
    return {"EndDateType": end_type, "EndDate": end}


def _counts(count: int) -> Record:
    if count < 1:
        raise invalid_value("InstanceCount", count)
    return {"TotalInstanceCount": count, "AvailableInstanceCount": count}


def _follow_calendar(region: Region) -> None:
    for reservation in region.live(CAPACITY_RESERVATION):
        if reservation["State"] == "scheduled" and reservation["StartDate"] <= region.now():
            reservation["State"] = "active"
        if reservation["State"] == "active" and reservation["EndDate"] and reservation["EndDate"] <= region.now():
            reservation.update(State="expired", AvailableInstanceCount=0, _gone=True)


@creates(CAPACITY_RESERVATION)
def create_capacity_reservation(region: Region, request: Request) -> Record:
    instance_types.check(request["InstanceType"])
    exactly_one(request, ("AvailabilityZone", "AvailabilityZoneId"))
    reservation_id = new_id(CAPACITY_RESERVATION.prefix)
    reservation = {
        "CapacityReservationId": reservation_id,
        "CapacityReservationArn": region.arn(CAPACITY_RESERVATION, reservation_id),
        "OwnerId": region.account,
        "CreateDate": region.now(),
        "StartDate": region.now(),
        "ReservationType": "default",
        **_DEFAULTS,
        **pick(
            request,
            *_DEFAULTS,
            "InstanceType",
            "InstancePlatform",
            "OutpostArn",
            "PlacementGroupArn",
            "StartDate",
            "DeliveryPreference",
        ),
        **zones.chosen(region, request),
        **_counts(request["InstanceCount"]),
        **_end(region, request, {}),
    }
    if "CommitmentDuration" in request:
        reservation["CommitmentInfo"] = {
            "CommittedInstanceCount": request["InstanceCount"],
            "CommitmentDuration": request["CommitmentDuration"],
            "CommitmentEndDate": reservation["StartDate"] + timedelta(seconds=request["CommitmentDuration"]),
        }
    region.pass_through(
        reservation, *(("assessing", "scheduled") if reservation["StartDate"] > region.now() else ("pending", "active"))
    )
    return {"CapacityReservation": region.add(CAPACITY_RESERVATION, reservation, request)}


@operation
def describe_capacity_reservations(region: Region, request: Request) -> Record:
    _follow_calendar(region)
    return listing.describe(region, request, CAPACITY_RESERVATION)


def _in_state(region: Region, request: Request, *states: str) -> Record:
    _follow_calendar(region)
    reservation = region.get(CAPACITY_RESERVATION, request["CapacityReservationId"])
    if reservation["State"] not in states:
        raise Ec2Error(
            "IncorrectCapacityReservationState",
            f"The capacity reservation {request['CapacityReservationId']} is {reservation['State']}",
        )
    return reservation


def _committed_count(region: Region, reservation: Record) -> int:
    commitment = reservation.get("CommitmentInfo")
    binding = commitment and reservation["State"] == "active" and commitment["CommitmentEndDate"] > region.now()
    return int(reservation["CommitmentInfo"]["CommittedInstanceCount"]) if binding else 0


@operation
def modify_capacity_reservation(region: Region, request: Request) -> Record:
    reservation = _in_state(region, request, "active")
    if "AdditionalInfo" in request and request.keys() & {
        "InstanceCount",
        "EndDate",
        "EndDateType",
        "InstanceMatchCriteria",
    }:
        raise bad_combination("AdditionalInfo cannot be combined with other changes")
    count: Any = request.get("InstanceCount", reservation["TotalInstanceCount"])
    if count < _committed_count(region, reservation):
        raise invalid("The instance count cannot drop below the commitment")
    reservation.update(_counts(count) | _end(region, request, reservation) | pick(request, "InstanceMatchCriteria"))
    return {"Return": True}


@operation
def cancel_capacity_reservation(region: Region, request: Request) -> Record:
    reservation = _in_state(region, request, "active", "assessing", "scheduled")
    if _committed_count(region, reservation) and "QuoteId" not in request:
        raise Ec2Error("OperationNotPermitted", "Cancelling during the commitment needs a cancellation quote")
    region.pass_through(reservation, "cancelled", "cancelled")
    reservation.update(AvailableInstanceCount=0, _gone=True)
    return {"Return": True}
