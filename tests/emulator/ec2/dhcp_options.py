"""DHCP option sets."""

from . import listing
from .errors import in_use, invalid_value
from .kinds import DHCP_OPTIONS, VPC
from .model import Record
from .registry import Request, creates, operation
from .store import Region

_SERVER_LISTS = ("domain-name-servers", "ntp-servers", "netbios-name-servers")
_SINGLE_VALUES = ("domain-name", "netbios-node-type", "ipv6-address-preferred-lease-time")


def add_options(region: Region, request: Record) -> Record:
    options: dict[str, list[str]] = {}
    for configuration in request["DhcpConfigurations"]:
        key, values = configuration.get("Key"), configuration.get("Values", [])
        if key not in _SERVER_LISTS + _SINGLE_VALUES:
            raise invalid_value("name", key, "Unknown DHCP option")
        if key in _SERVER_LISTS:
            values = [part.strip() for value in values for part in value.split(",")]
        if not values or (key == "netbios-node-type" and values not in (["1"], ["2"], ["4"], ["8"])):
            raise invalid_value("value", ",".join(values), f"Invalid DHCP option value for {key}.")
        options.setdefault(key, []).extend(values)
    configurations = [{"Key": key, "Values": [{"Value": value} for value in options[key]]} for key in sorted(options)]
    return region.add(DHCP_OPTIONS, {"OwnerId": region.account, "DhcpConfigurations": configurations}, request)


@creates(DHCP_OPTIONS)
def create_dhcp_options(region: Region, request: Request) -> Record:
    return {"DhcpOptions": add_options(region, request)}


@operation
def describe_dhcp_options(region: Region, request: Request) -> Record:
    return listing.describe(
        region, request, DHCP_OPTIONS, {"key": "DhcpConfigurations.Key", "value": "DhcpConfigurations.Values.Value"}
    )


@operation
def associate_dhcp_options(region: Region, request: Request) -> None:
    if request["DhcpOptionsId"] != "default":
        region.get(DHCP_OPTIONS, request["DhcpOptionsId"])
    region.get(VPC, request["VpcId"])["DhcpOptionsId"] = request["DhcpOptionsId"]


@operation
def delete_dhcp_options(region: Region, request: Request) -> None:
    options = region.get(DHCP_OPTIONS, request["DhcpOptionsId"])
    if region.live(VPC, DhcpOptionsId=request["DhcpOptionsId"]):
        raise in_use("dhcpOptions", request["DhcpOptionsId"])
    region.remove(DHCP_OPTIONS, options)
