"""EKS's resources, kept in the shape of their Describe replies, and the timers that end slow states."""

import heapq
import itertools
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from emulator import clock
from emulator.calls import AwsError, Json
from emulator.service import Request, page

Action = Callable[[], object]
Failure = tuple[str, str]


@dataclass(eq=False)
class Resource:
    kind: str
    name: str
    arn: str
    record: Json
    region: "Region"
    parent: "Resource | None" = None
    children: dict[str, dict[str, "Resource"]] = field(default_factory=lambda: defaultdict(dict))
    updates: dict[str, Json] = field(default_factory=dict)
    cleanups: list[Action] = field(default_factory=list)
    """What to release elsewhere once the resource is gone."""

    @property
    def status(self) -> str:
        return str(self.record.get("status", "ACTIVE"))

    @property
    def siblings(self) -> dict[str, "Resource"]:
        return self.parent.children[self.kind] if self.parent else self.region.clusters

    @property
    def exists(self) -> bool:
        return self.siblings.get(self.name) is self

    def touch(self) -> None:
        self.record["modifiedAt"] = self.region.now()

    def remove(self) -> None:
        if not self.exists:
            return
        for child in [child for children in self.children.values() for child in children.values()]:
            child.remove()
        del self.siblings[self.name]
        del self.region.by_arn[self.arn]
        for cleanup in self.cleanups:
            cleanup()


@dataclass
class Replay:
    input: Json
    result: Json
    expires: float
    created: Resource | None


@dataclass
class Region:
    account: str
    name: str
    clusters: dict[str, Resource] = field(default_factory=dict)
    by_arn: dict[str, Resource] = field(default_factory=dict)
    tokens: dict[tuple[str, str, str], Replay] = field(default_factory=dict)
    timers: list[tuple[float, int, Action]] = field(default_factory=list)

    def now(self) -> datetime:
        return clock.timestamp(self.account)

    def arn(self, resource: str) -> str:
        return f"arn:aws:eks:{self.name}:{self.account}:{resource}"

    def later(self, action: Action, share: float = 1.0) -> None:
        """Runs `action` once that share of a slow state has passed."""
        due = clock.now(self.account) + share * clock.transition_seconds()
        heapq.heappush(self.timers, (due, next(_sequence), action))

    def add(self, kind: str, name: str, arn: str, record: Json, parent: Resource | None = None) -> Resource:
        common = {"createdAt": self.now(), "modifiedAt": self.now(), "clusterName": parent.name if parent else None}
        resource = Resource(kind, name, arn, {"tags": {}} | common | record, self, parent)
        resource.siblings[name] = self.by_arn[arn] = resource
        return resource

    def take_failure(self, action: str) -> Failure | None:
        queued = _failures.get(self.account, {}).get(action)
        return queued.pop(0) if queued else None


_sequence = itertools.count()
_regions: dict[str, dict[str, Region]] = {}
_failures: dict[str, dict[str, list[Failure]]] = {}


def region_of(account: str, name: str) -> Region:
    regions = _regions.setdefault(account, {})
    if name not in regions:
        regions[name] = Region(account, name)
    return regions[name]


def settle(account: str) -> None:
    for region in _regions.get(account, {}).values():
        while region.timers and region.timers[0][0] <= clock.now(account):
            heapq.heappop(region.timers)[2]()


def fail_next(action: str, account: str, code: str, message: str) -> None:
    _failures.setdefault(account, {}).setdefault(action, []).append((code, message))


def reset(account: str | None) -> None:
    if account is None:
        _regions.clear()
        _failures.clear()
    else:
        _regions.pop(account, None)
        _failures.pop(account, None)


def invalid(message: str) -> AwsError:
    return AwsError("InvalidParameterException", message)


def invalid_request(message: str) -> AwsError:
    return AwsError("InvalidRequestException", message)


def in_use(message: str) -> AwsError:
    return AwsError("ResourceInUseException", message)


def not_found(kind: str, name: str) -> AwsError:
    return AwsError("ResourceNotFoundException", f"No {kind} found for name: {name}.")


def cluster_of(request: Request) -> Resource:
    name = request.get("clusterName", request.get("name"))
    cluster = region_of(request.account, request.region).clusters.get(name)
    if cluster is None:
        raise not_found("cluster", name)
    return cluster


def running_cluster_of(request: Request) -> Resource:
    cluster = cluster_of(request)
    if cluster.status not in ("ACTIVE", "UPDATING"):
        raise invalid_request(f"Cluster '{cluster.name}' is not in ACTIVE status: it is {cluster.status}")
    return cluster


def child_of(request: Request, kind: str, name: str) -> Resource:
    child = cluster_of(request).children[kind].get(name)
    if child is None:
        raise not_found(kind, name)
    return child


def given(request: Request, *members: str) -> Json:
    return {member: request[member] for member in members if request.get(member) is not None}


def overlaid(base: Json, changes: Json) -> Json:
    """`base` with each leaf of `changes` in its place."""
    result = dict(base)
    for key, value in changes.items():
        both_nest = isinstance(value, dict) and isinstance(base.get(key), dict)
        result[key] = overlaid(base[key], value) if both_nest else value
    return result


def listing(request: Request, member: str, items: Json) -> Json:
    found, token = page(items, request.get("nextToken"), request.get("maxResults", 100), "InvalidParameterException")
    return {member: found, "nextToken": token}


def child_names(request: Request, member: str, kind: str) -> Json:
    return listing(request, member, {name: name for name in cluster_of(request).children[kind]})
