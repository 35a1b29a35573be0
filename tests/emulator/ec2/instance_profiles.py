"""Associations between instances and IAM instance profiles. Any well-formed profile exists."""

import hashlib
import re

from . import instances, listing
from .errors import Ec2Error, bad_combination, invalid_value
from .kinds import INSTANCE
from .model import Record
from .registry import Request, operation
from .store import Region, new_id


def resolve(region: Region, specification: Record) -> Record:
    """The profile as replies show it: by ARN, never by name."""
    if "Arn" in specification and "Name" in specification:
        raise bad_combination(
            "The parameter 'iamInstanceProfile.name' may not be used in combination with 'iamInstanceProfile.arn'"
        )
    arn = specification.get("Arn") or f"arn:aws:iam::{region.account}:instance-profile/{specification.get('Name', '')}"
    if not re.fullmatch(r"arn:aws[a-z-]*:iam::\d{12}:instance-profile/[\w+=,.@/-]+", arn):
        raise invalid_value("iamInstanceProfile", arn, "Invalid IAM Instance Profile ARN")
    return {"Arn": arn, "Id": "AIPA" + hashlib.sha256(arn.encode()).hexdigest()[:17].upper()}


def attach(region: Region, instance: Record, profile: Record) -> Record:
    association = {
        "AssociationId": new_id("iip-assoc"),
        "InstanceId": instance["InstanceId"],
        "IamInstanceProfile": profile,
    }
    instance.update(IamInstanceProfile=profile, _profile_association=association)
    region.pass_through(association, "associating", "associated")
    return association


def _instance_with(region: Region, association_id: str) -> Record:
    for instance in region.live(INSTANCE):
        if instance.get("_profile_association", {}).get("AssociationId") == association_id:
            return instance
    raise Ec2Error("InvalidAssociationID.NotFound", f"An invalid association-id of '{association_id}' was given")


@operation
def describe_iam_instance_profile_associations(region: Region, request: Request) -> Record:
    holders = [_instance_with(region, each) for each in request.get("AssociationIds", ())] or region.live(INSTANCE)
    return listing.reply(request, [each["_profile_association"] for each in holders if "_profile_association" in each])


@operation
def associate_iam_instance_profile(region: Region, request: Request) -> Record:
    instance = instances.in_state(region, request["InstanceId"], "running", "stopped")
    if "_profile_association" in instance:
        raise Ec2Error("IncorrectState", f"There is an existing association for instance {request['InstanceId']}")
    return {"IamInstanceProfileAssociation": attach(region, instance, resolve(region, request["IamInstanceProfile"]))}


@operation
def replace_iam_instance_profile_association(region: Region, request: Request) -> Record:
    instance = _instance_with(region, request["AssociationId"])
    if instance["State"]["Name"] != "running" or instance["_profile_association"]["State"] != "associated":
        raise Ec2Error(
            "IncorrectState",
            f"The association {request['AssociationId']} is not the active association of a running instance",
        )
    return {"IamInstanceProfileAssociation": attach(region, instance, resolve(region, request["IamInstanceProfile"]))}


@operation
def disassociate_iam_instance_profile(region: Region, request: Request) -> Record:
    instance = _instance_with(region, request["AssociationId"])
    del instance["IamInstanceProfile"]
    return {"IamInstanceProfileAssociation": instance.pop("_profile_association") | {"State": "disassociating"}}
