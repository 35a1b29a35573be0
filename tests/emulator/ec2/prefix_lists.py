"""Managed prefix lists: versioned, and busy after every change."""

from . import cidrs, group_rules, listing, routes
from .errors import Ec2Error, bad_combination, invalid, invalid_value, missing
from .kinds import GROUP, GROUP_RULE, PREFIX_LIST, ROUTE_TABLE
from .model import Record, pick
from .registry import Request, creates, operation
from .store import Region, new_id

_PAGE = 100
_MAX_SIZE = 1000
GATEWAY_SERVICES = {"s3": "198.51.100.0/24", "dynamodb": "203.0.113.0/24"}


def add_aws_lists(region: Region) -> None:
    for service, block in GATEWAY_SERVICES.items():
        list_id = new_id(PREFIX_LIST.prefix)
        prefix_list = {
            "PrefixListId": list_id,
            "PrefixListArn": f"arn:aws:ec2:{region.name}:aws:prefix-list/{list_id}",
            "PrefixListName": f"com.amazonaws.{region.name}.{service}",
            "AddressFamily": "IPv4",
            "State": "create-complete",
            "OwnerId": "AWS",
            "_versions": [{block: {"Cidr": block}}],
        }
        region.add(PREFIX_LIST, prefix_list)


def _by_block(entries: list[Record], family: str) -> dict[str, Record]:
    found = {}
    for entry in entries:
        block = cidrs.canonical(entry["Cidr"], 4 if family == "IPv4" else 6, "Cidr")
        if block in found:
            raise invalid(f"The CIDR {block} appears more than once")
        found[block] = {"Cidr": block, "Description": entry.get("Description") or None}
    return found


def _check_size(entries: dict[str, Record], size: int) -> None:
    if not 1 <= size <= _MAX_SIZE:
        raise invalid_value("MaxEntries", size, f"It must be between 1 and {_MAX_SIZE}.")
    if len(entries) > size:
        raise Ec2Error(
            "PrefixListMaxEntriesExceeded", f"The number of entries ({len(entries)}) exceeds the maximum ({size})"
        )


def _check_name(name: str) -> None:
    if name.startswith("com.amazonaws") or not 1 <= len(name) <= 255:
        raise invalid_value("PrefixListName", name)


@creates(PREFIX_LIST)
def create_managed_prefix_list(region: Region, request: Request) -> Record:
    if request["AddressFamily"] not in ("IPv4", "IPv6"):
        raise invalid_value("AddressFamily", request["AddressFamily"])
    _check_name(request["PrefixListName"])
    entries = _by_block(request.get("Entries", []), request["AddressFamily"])
    _check_size(entries, request["MaxEntries"])
    list_id = new_id(PREFIX_LIST.prefix)
    prefix_list = {
        "PrefixListId": list_id,
        "PrefixListArn": region.arn(PREFIX_LIST, list_id),
        **pick(request, "PrefixListName", "AddressFamily", "MaxEntries"),
        "Version": 1,
        "OwnerId": region.account,
        "_versions": [entries],
    }
    region.pass_through(prefix_list, "create-in-progress", "create-complete")
    return {"PrefixList": region.add(PREFIX_LIST, prefix_list, request)}


@operation
def describe_managed_prefix_lists(region: Region, request: Request) -> Record:
    return listing.reply(request, listing.select(region, request, PREFIX_LIST, "PrefixListIds"), default_size=_PAGE)


@operation
def describe_prefix_lists(region: Region, request: Request) -> Record:
    selected = listing.select(region, request, PREFIX_LIST, "PrefixListIds")
    return listing.reply(
        request, [each | {"Cidrs": list(each["_versions"][-1])} for each in selected if each["OwnerId"] == "AWS"]
    )


@operation
def get_managed_prefix_list_entries(region: Region, request: Request) -> Record:
    versions = region.get_live(PREFIX_LIST, request["PrefixListId"])["_versions"]
    version = request.get("TargetVersion", len(versions))
    if not 1 <= version <= len(versions):
        raise invalid_value("TargetVersion", version)
    entries = versions[version - 1]
    return listing.reply(request, [entries[block] for block in sorted(entries)], default_size=_PAGE)


def _groups_using(region: Region, list_id: str) -> list[str]:
    return list(dict.fromkeys(rule["GroupId"] for rule in region.live(GROUP_RULE, PrefixListId=list_id)))


@operation
def get_managed_prefix_list_associations(region: Region, request: Request) -> Record:
    list_id = region.get_live(PREFIX_LIST, request["PrefixListId"])["PrefixListId"]
    tables = [
        table["RouteTableId"]
        for table in region.live(ROUTE_TABLE)
        if any(list_id in route.values() for route in table["Routes"])
    ]
    return listing.reply(
        request,
        [{"ResourceId": user, "ResourceOwner": region.account} for user in _groups_using(region, list_id) + tables],
    )


def _idle_own_list(region: Region, request: Request) -> Record:
    prefix_list = region.get_live(PREFIX_LIST, request["PrefixListId"])
    if prefix_list["OwnerId"] != region.account:
        raise Ec2Error("UnauthorizedOperation", f"The prefix list {request['PrefixListId']} belongs to AWS", 403)
    if prefix_list["State"].endswith("-in-progress"):
        raise Ec2Error(
            "IncorrectState",
            f"The request cannot be completed while the prefix list is in state {prefix_list['State']}",
        )
    return prefix_list


def _edited_entries(prefix_list: Record, request: Request) -> dict[str, Record]:
    if "MaxEntries" in request:
        raise bad_combination("You cannot modify the entries and the size of a prefix list in one request")
    if "CurrentVersion" not in request:
        raise missing("CurrentVersion")
    added = _by_block(request.get("AddEntries", []), prefix_list["AddressFamily"])
    removed = _by_block(request.get("RemoveEntries", []), prefix_list["AddressFamily"])
    current = prefix_list["_versions"][-1]
    for block in removed:
        if block in added:
            raise invalid(f"The CIDR {block} cannot be both added and removed")
        if block not in current:
            raise Ec2Error("InvalidPrefixListModification", f"The CIDR {block} is not in the prefix list")
    entries = {block: entry for block, entry in current.items() if block not in removed} | added
    _check_size(entries, prefix_list["MaxEntries"])
    return entries


def _resize(region: Region, prefix_list: Record, size: int) -> None:
    old_size = prefix_list["MaxEntries"]
    prefix_list.update(MaxEntries=size, State="modify-complete")
    for group_id in _groups_using(region, prefix_list["PrefixListId"]):
        if group_rules.over_quota(region, list(region.get(GROUP, group_id)["_rules"].values())):
            prefix_list.update(
                MaxEntries=old_size,
                State="modify-failed",
                StateMessage=f"Unable to modify maximum entries: {group_id} has no room",
            )


@operation
def modify_managed_prefix_list(region: Region, request: Request) -> Record:
    prefix_list = _idle_own_list(region, request)
    if request.get("CurrentVersion", prefix_list["Version"]) != prefix_list["Version"]:
        raise Ec2Error("PrefixListVersionMismatch", "The prefix list has the incorrect version number.")
    if "PrefixListName" in request:
        _check_name(request["PrefixListName"])
    if request.get("AddEntries") or request.get("RemoveEntries"):
        entries = _edited_entries(prefix_list, request)

        def publish() -> None:
            prefix_list["_versions"].append(entries)
            prefix_list.update(Version=prefix_list["Version"] + 1, State="modify-complete")

        region.later(prefix_list, publish)
    elif "MaxEntries" in request:
        if "CurrentVersion" in request:
            raise bad_combination("CurrentVersion cannot be specified with MaxEntries")
        _check_size(prefix_list["_versions"][-1], request["MaxEntries"])
        region.later(prefix_list, lambda: _resize(region, prefix_list, request["MaxEntries"]))
    else:
        region.pass_through(prefix_list, "modify-in-progress", "modify-complete")
    prefix_list.update(pick(request, "PrefixListName"), State="modify-in-progress", StateMessage=None)
    return {"PrefixList": prefix_list}


@operation
def delete_managed_prefix_list(region: Region, request: Request) -> Record:
    prefix_list = _idle_own_list(region, request)
    list_id = prefix_list["PrefixListId"]
    if _groups_using(region, list_id) or routes.routes_to(region, list_id):
        raise Ec2Error(
            "DependencyViolation", f"The prefix list {list_id} is referenced by other resources and cannot be deleted"
        )
    prefix_list["State"] = "delete-in-progress"
    region.later(prefix_list, lambda: prefix_list.update(State="delete-complete", _gone=True))
    return {"PrefixList": prefix_list}
