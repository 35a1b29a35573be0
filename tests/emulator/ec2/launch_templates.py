"""Launch templates and their immutable versions."""

import base64
import re

from . import listing, model
from .errors import Ec2Error, exactly_one, invalid
from .kinds import LAUNCH_TEMPLATE
from .model import Record, pick
from .registry import Request, creates, operation
from .store import Region

_PAGE = 200
_MAX_USER_DATA = 16384


def check_user_data(text: str) -> None:
    try:
        size = len(base64.b64decode("".join(text.split()), validate=True))
    except ValueError:
        raise Ec2Error("InvalidUserData.Malformed", "Invalid BASE64 encoding of user data.") from None
    if size > _MAX_USER_DATA:
        raise Ec2Error("InvalidUserData.Malformed", f"User data is limited to {_MAX_USER_DATA} bytes.")


def _named(region: Region, name: str) -> Record:
    found = region.live(LAUNCH_TEMPLATE, LaunchTemplateName=name)
    if not found:
        raise Ec2Error(
            "InvalidLaunchTemplateName.NotFoundException",
            f"The specified launch template, with template name {name}, does not exist.",
        )
    return found[0]


def requested_template(region: Region, request: Record) -> Record:
    if exactly_one(request, ("LaunchTemplateId", "LaunchTemplateName")) == "LaunchTemplateId":
        return region.get(LAUNCH_TEMPLATE, request["LaunchTemplateId"])
    return _named(region, request["LaunchTemplateName"])


def version_of(template: Record, name: str) -> Record:
    number = {"$Latest": template["LatestVersionNumber"], "$Default": template["DefaultVersionNumber"]}.get(name, name)
    version: Record | None = template["_versions"].get(str(number))
    if version is None:
        raise Ec2Error(
            "InvalidLaunchTemplateId.VersionNotFound",
            f"Could not find launch template version {name} of {template['LaunchTemplateId']}",
        )
    return version


def _add_version(region: Region, template: Record, request: Request, data: Record) -> Record:
    check_user_data(data.get("UserData", ""))
    template["_issued"] += 1
    number = template["LatestVersionNumber"] = template["_issued"]
    version = {
        **pick(template, "LaunchTemplateId", "LaunchTemplateName", "CreatedBy"),
        **pick(request, "VersionDescription"),
        "VersionNumber": number,
        "DefaultVersion": number == 1,
        "CreateTime": region.now(),
        "LaunchTemplateData": model.project("ResponseLaunchTemplateData", data),
    }
    template["_versions"][str(number)] = version
    return version


@creates(LAUNCH_TEMPLATE)
def create_launch_template(region: Region, request: Request) -> Record:
    name = request["LaunchTemplateName"]
    if not re.fullmatch(r"[a-zA-Z0-9().\-/_]{3,128}", name):
        raise Ec2Error(
            "InvalidLaunchTemplateName.MalformedException", f"The launch template name '{name}' is not valid."
        )
    if region.live(LAUNCH_TEMPLATE, LaunchTemplateName=name):
        raise Ec2Error("InvalidLaunchTemplateName.AlreadyExistsException", "Launch template name already in use.")
    check_user_data(request["LaunchTemplateData"].get("UserData", ""))
    template = {
        "LaunchTemplateName": name,
        "CreateTime": region.now(),
        "CreatedBy": f"arn:aws:iam::{region.account}:root",
        "DefaultVersionNumber": 1,
        "Operator": {"Managed": False},
        "_versions": {},
        "_issued": 0,
    }
    _add_version(region, region.add(LAUNCH_TEMPLATE, template, request), request, request["LaunchTemplateData"])
    return {"LaunchTemplate": template}


@operation
def create_launch_template_version(region: Region, request: Request) -> Record:
    template = requested_template(region, request)
    source = version_of(template, request["SourceVersion"])["LaunchTemplateData"] if "SourceVersion" in request else {}
    return {"LaunchTemplateVersion": _add_version(region, template, request, source | request["LaunchTemplateData"])}


@operation
def describe_launch_templates(region: Region, request: Request) -> Record:
    if request.get("LaunchTemplateIds") and request.get("LaunchTemplateNames"):
        raise invalid("Launch template IDs and names cannot both be specified")
    named = listing.in_creation_order([_named(region, name) for name in request.get("LaunchTemplateNames", ())])
    return listing.reply(
        request, named or listing.select(region, request, LAUNCH_TEMPLATE, "LaunchTemplateIds"), default_size=_PAGE
    )


@operation
def describe_launch_template_versions(region: Region, request: Request) -> Record:
    names = request.get("Versions", [])
    if (
        names
        and set(names) <= {"$Latest", "$Default"}
        and not request.keys() & {"LaunchTemplateId", "LaunchTemplateName"}
    ):
        versions = [version_of(template, name) for template in region.live(LAUNCH_TEMPLATE) for name in names]
    else:
        template = requested_template(region, request)
        versions = [version_of(template, name) for name in names] or list(reversed(template["_versions"].values()))
    low, high = request.get("MinVersion", "1"), request.get("MaxVersion", str(2**63))
    if not (low.isdecimal() and high.isdecimal()):
        raise invalid("MinVersion and MaxVersion must be numbers")
    distinct = {id(version): version for version in versions if int(low) <= version["VersionNumber"] <= int(high)}
    aliases = {
        "is-default-version": "DefaultVersion",
        "image-id": "LaunchTemplateData.ImageId",
        "instance-type": "LaunchTemplateData.InstanceType",
    }
    return listing.reply(request, list(distinct.values()), aliases, _PAGE)


@operation
def modify_launch_template(region: Region, request: Request) -> Record:
    template = requested_template(region, request)
    default = version_of(template, request.get("DefaultVersion", "$Default"))
    template["DefaultVersionNumber"] = default["VersionNumber"]
    for version in template["_versions"].values():
        version["DefaultVersion"] = version is default
    return {"LaunchTemplate": template}


@operation
def delete_launch_template(region: Region, request: Request) -> Record:
    template = requested_template(region, request)
    region.remove(LAUNCH_TEMPLATE, template)
    return {"LaunchTemplate": template}


@operation
def delete_launch_template_versions(region: Region, request: Request) -> Record:
    template = requested_template(region, request)
    deleted, refused = [], []
    for name in request["Versions"]:
        if not name.isdecimal():
            raise invalid(f"The version '{name}' is not a number")
    for name in request["Versions"]:
        item = pick(template, "LaunchTemplateId", "LaunchTemplateName") | {"VersionNumber": int(name)}
        if int(name) == template["DefaultVersionNumber"]:
            refused.append(
                item
                | {"ResponseError": {"Code": "unexpectedError", "Message": "The default version cannot be deleted."}}
            )
        elif template["_versions"].pop(name, None) is None:
            refused.append(
                item
                | {
                    "ResponseError": {
                        "Code": "launchTemplateVersionDoesNotExist",
                        "Message": "The version does not exist.",
                    }
                }
            )
        else:
            deleted.append(item)
    template["LatestVersionNumber"] = max(map(int, template["_versions"]))
    return {
        "SuccessfullyDeletedLaunchTemplateVersions": deleted,
        "UnsuccessfullyDeletedLaunchTemplateVersions": refused,
    }
