"""Rewrites a case for one run, with names of its own and the account's ID, region and zones."""

import re
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

from harness import ACCOUNT, REGION
from lifecycle.cases import Case, examples, name_of
from real_aws.kinds import KINDS

# Where the cases grant access to another account, a run grants it to its own.
_OTHER_ACCOUNT = "111122223333"
# These hold names of Kubernetes objects, and parts of the case format.
_KEPT = {"apiVersion", "kind", "metadata", "from", "call", "take", "service", "absent", "variant"}


@dataclass(frozen=True)
class Place:
    account: str
    partition: str
    region: str
    zones: list[str]


def renamed(case: Case, mark: str) -> Case:
    """The case with everything that it needs among its `objects`, and with `mark` in every name."""
    names = "|".join(map(re.escape, sorted(set(_names(case)), key=len, reverse=True)))
    # A name stands alone, or ends an ARN or a URL.
    pattern = re.compile(rf'(?:^|(?<=[:/_]))({names})(?=(?:\.fifo)?(?:"|\Z))')

    def rename(found: re.Match[str]) -> str:
        return f"{found[0]}{'/' if '.' in found[0] else '-'}{mark}"

    parts = asdict(case) | {"objects": case.needs()}
    return Case(**_rewritten(parts, lambda text: pattern.sub(rename, text)))


def moved(case: Case, place: Place) -> Case:
    changes = {f"{REGION}{letter}": zone for letter, zone in zip("abc", place.zones, strict=False)}
    changes |= {REGION: place.region, ACCOUNT: place.account, _OTHER_ACCOUNT: place.account}
    changes["arn:aws:"] = f"arn:{place.partition}:"
    pattern = re.compile("|".join(changes))
    return Case(**_rewritten(asdict(case), lambda text: pattern.sub(lambda found: changes[found[0]], text)))


def _names(case: Case) -> Iterator[str]:
    patches = [*case.specs(), *case.fixed]
    for obj in [*examples().values(), *case.objects, *(case.example | {"spec": spec} for spec in patches)]:
        kind = KINDS.get(name_of(obj)[:2])
        if kind and (name := obj["spec"].get(kind.name)):
            yield name.removesuffix(".fifo").removeprefix("https://")


def _rewritten(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: inner if key in _KEPT else _rewritten(inner, change) for key, inner in value.items()}
    if isinstance(value, list):
        return [_rewritten(inner, change) for inner in value]
    return change(value) if isinstance(value, str) and not value.startswith("$") else value
