"""The state of one account in one region.

A record is a dictionary in the shape of its Describe reply. Keys that start with an underscore never reach a reply:
`_tags` is the tags as a map, `_gone` marks a final state that stays listed, and `_implicit` marks what AWS
makes and removes by itself.
"""

import itertools
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime

from emulator import clock

from .errors import Ec2Error
from .kinds import Kind
from .model import Record

_serials = itertools.count(1)
# Odd, so that multiplying by it scatters serial numbers without collisions.
_SCATTER = 0x9E3779B97F4A7C15


def new_id(prefix: str) -> str:
    return f"{prefix}-{next(_serials) * _SCATTER % 2**64:017x}"


def check_id(kind: Kind, resource_id: str) -> None:
    if not re.fullmatch(kind.prefix + "-[0-9a-f]{1,17}", resource_id):
        raise Ec2Error(kind.malformed_code, f'Invalid id: "{resource_id}" (expecting "{kind.prefix}-...")')


def requested_tags(kind: Kind, request: Record) -> dict[str, str]:
    return {
        tag["Key"]: tag.get("Value", "")
        for specification in request.get("TagSpecifications", ())
        if specification.get("ResourceType") == kind.tag_type
        for tag in specification.get("Tags", ())
    }


def set_tags(kind: Kind, record: Record, tags: dict[str, str]) -> None:
    record["_tags"] = tags
    record[kind.tags_member] = [{"Key": key, "Value": tags[key]} for key in sorted(tags)]


@dataclass
class _Transition:
    started: float
    seconds: float
    finish: Callable[[], object]


class Region:
    def __init__(self, account: str, name: str) -> None:
        self.account = account
        self.name = name
        self.tokens: dict[tuple[str, str], tuple[Record, Record]] = {}
        self.metadata_defaults: Record = {}
        self._tables: dict[Kind, dict[str, Record]] = defaultdict(dict)
        self._transitions: dict[int, _Transition] = {}

    def __getitem__(self, kind: Kind) -> dict[str, Record]:
        return self._tables[kind]

    def add(self, kind: Kind, record: Record, request: Record | None = None) -> Record:
        """Store a record under a new ID, unless it has one, with the tags that the request holds for its kind."""
        record.setdefault(kind.id_member, new_id(kind.prefix))
        record["_serial"] = next(_serials)
        set_tags(kind, record, requested_tags(kind, request or {}))
        self[kind][record[kind.id_member]] = record
        return record

    def get(self, kind: Kind, resource_id: str) -> Record:
        """The record, even in a final state."""
        record = self[kind].get(resource_id)
        if record is None:
            check_id(kind, resource_id)
            raise kind.not_found(resource_id)
        return record

    def get_live(self, kind: Kind, resource_id: str) -> Record:
        record = self.get(kind, resource_id)
        if record.get("_gone"):
            raise kind.not_found(resource_id)
        return record

    def live(self, kind: Kind, **members: object) -> list[Record]:
        """The records that are not in a final state and have these values."""
        records = [record for record in self[kind].values() if not record.get("_gone")]
        for name, value in members.items():
            records = [record for record in records if record.get(name) == value]
        return records

    def remove(self, kind: Kind, record: Record) -> None:
        self[kind].pop(record[kind.id_member], None)

    def arn(self, kind: Kind, resource_id: str) -> str:
        return f"arn:aws:ec2:{self.name}:{self.account}:{kind.tag_type}/{resource_id}"

    def now(self) -> datetime:
        return datetime.fromtimestamp(int(clock.now(self.account)), UTC)

    def later(self, subject: Record, finish: Callable[[], object]) -> None:
        """End a slow state after the transition time. This replaces the subject's earlier transition."""
        self._transitions.pop(id(subject), None)
        self._transitions[id(subject)] = _Transition(clock.now(self.account), clock.transition_seconds(), finish)

    def pass_through(self, subject: Record, busy: str, final: str, member: str = "State") -> None:
        subject[member] = busy
        self.later(subject, lambda: subject.update({member: final}))

    def settle(self) -> None:
        """End the slow states that are due. Lowering the transition time also shortens those under way."""
        if not self._transitions:
            return
        now, seconds = clock.now(self.account), clock.transition_seconds()
        for key, transition in list(self._transitions.items()):
            if now >= transition.started + min(transition.seconds, seconds):
                del self._transitions[key]
                transition.finish()


REGIONS: dict[tuple[str, str], Region] = {}
