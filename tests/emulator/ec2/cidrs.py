"""CIDR blocks and protocols, in the form that EC2 stores."""

import ipaddress
from functools import lru_cache

from .errors import invalid_value
from .model import Record

Network = ipaddress.IPv4Network | ipaddress.IPv6Network

PROTOCOL_NUMBERS = {"tcp": "6", "udp": "17", "icmp": "1", "icmpv6": "58", "all": "-1"}


@lru_cache(maxsize=4096)
def network(text: str) -> Network:
    return ipaddress.ip_network(text, strict=False)


def canonical(text: str, version: int, parameter: str) -> str:
    """The block without host bits, compressed and in lower case."""
    try:
        if text.partition("/")[2].isdigit() and network(text).version == version:
            return str(network(text))
    except ValueError:
        pass
    raise invalid_value(parameter, text, "This is not a valid CIDR block.")


def overlap(first: str, second: str) -> bool:
    return network(first).version == network(second).version and network(first).overlaps(network(second))


def contains(outer: str, inner: str) -> bool:
    return overlap(outer, inner) and network(outer).prefixlen <= network(inner).prefixlen


def blocks(owner: Record, version: int, states: tuple[str, ...] = ("associated",)) -> list[str]:
    """The blocks of a VPC, or the IPv6 blocks of a subnet."""
    member = "CidrBlock" if version == 4 else "Ipv6CidrBlock"
    return [item[member] for item in owner[member + "AssociationSet"] if item[member + "State"]["State"] in states]


def claimed_blocks(owner: Record, version: int) -> list[str]:
    return blocks(owner, version, ("associating", "associated", "disassociating"))


def protocol_number(text: str) -> str:
    number = PROTOCOL_NUMBERS.get(text.lower(), text)
    if number == "-1" or (number.isdecimal() and int(number) <= 255):
        return str(int(number))
    raise invalid_value("protocol", text, "Unknown protocol.")
