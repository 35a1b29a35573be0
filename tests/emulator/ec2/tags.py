"""Tags, at create and later."""

import re
from collections.abc import Iterable

from . import listing
from .errors import Ec2Error, invalid, invalid_value
from .kinds import BY_PREFIX, INSTANCE, Kind
from .model import Record
from .registry import Request, operation
from .store import Region, set_tags

MAX_TAGS = 50


def check_request(request: Request, tag_types: tuple[str, ...], from_aws: bool) -> None:
    """Judge the tags of any request before it changes anything. Only AWS's own services may use `aws:` keys."""
    for specification in request.get("TagSpecifications", ()):
        if specification.get("ResourceType") not in tag_types:
            raise invalid(
                f"'{specification.get('ResourceType')}' is not a valid taggable resource type for this operation."
            )
        if not specification.get("Tags"):
            raise invalid("Tag specification must have at least one tag")
        _check_tags(specification["Tags"], from_aws)
        _check_count([tag["Key"] for tag in specification["Tags"]])
    _check_tags(request.get("Tags", []), from_aws)


def _check_tags(tags: list[Record], from_aws: bool) -> None:
    seen = set()
    for tag in tags:
        key = tag.get("Key")
        if not key:
            raise invalid("Tag key cannot be null or empty")
        if key.lower().startswith("aws:") and not from_aws:
            raise invalid_value("key", key, "Tag keys starting with 'aws:' are reserved for internal use")
        if len(key) > 128:
            raise invalid("Tag key exceeds the maximum length of 128 characters")
        if len(tag.get("Value", "")) > 256:
            raise invalid("Tag value exceeds the maximum length of 256 characters")
        if key in seen:
            raise invalid(f"Duplicate tag key '{key}' specified.")
        seen.add(key)


def _check_count(keys: list[str]) -> None:
    if sum(not key.startswith("aws:") for key in keys) > MAX_TAGS:
        raise Ec2Error("TagLimitExceeded", f"A resource can have at most {MAX_TAGS} tags.")


def check_fit_for_metadata(options: Record, keys: Iterable[str]) -> None:
    """Keys that the metadata service shows become paths, so they hold no slash or space (ACK community#1789)."""
    if options["InstanceMetadataTags"] != "enabled":
        return
    for key in keys:
        if key in (".", "..", "_index") or not re.fullmatch(r"[\w+=,.@:-]+", key, re.ASCII):
            raise invalid(f"'{key}' is not a valid tag key while the instance's metadata shows its tags")


def _resources(region: Region, request: Request) -> list[tuple[Kind, Record]]:
    found = []
    for resource_id in request["Resources"]:
        kind = BY_PREFIX.get(resource_id.rpartition("-")[0])
        if kind is None:
            raise Ec2Error("InvalidID", f"The ID '{resource_id}' is not valid")
        found.append((kind, region.get(kind, resource_id)))
    return found


@operation
def create_tags(region: Region, request: Request) -> None:
    added = {tag["Key"]: tag.get("Value", "") for tag in request["Tags"]}
    resources = _resources(region, request)
    for kind, record in resources:
        _check_count(list(record["_tags"] | added))
        if kind is INSTANCE:
            check_fit_for_metadata(record["MetadataOptions"], added)
    for kind, record in resources:
        set_tags(kind, record, record["_tags"] | added)


@operation
def delete_tags(region: Region, request: Request) -> None:
    for kind, record in _resources(region, request):
        tags = dict(record["_tags"])
        # An empty list cannot be told from an absent one on the wire: both remove every user tag.
        for tag in request.get("Tags") or [{"Key": key} for key in tags if not key.startswith("aws:")]:
            if "Value" not in tag or tag["Value"] == tags.get(tag["Key"]):
                tags.pop(tag["Key"], None)
        set_tags(kind, record, tags)


@operation
def describe_tags(region: Region, request: Request) -> Record:
    rows = [
        {"Key": key, "Value": value, "ResourceId": resource_id, "ResourceType": kind.tag_type, "_tags": {key: value}}
        for kind in BY_PREFIX.values()
        for resource_id, record in region[kind].items()
        for key, value in record["_tags"].items()
    ]
    return listing.reply(request, rows)
