"""Which cases a run takes, and why it skips the others."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict
from fnmatch import fnmatchcase

from lifecycle.cases import Case, every_case, name_of
from real_aws.account import Refusal
from real_aws.kinds import KINDS
from real_aws.localizing import renamed

_MARK = "this-run"
# Each of these is missing from a real account, or is somebody else's, unless it is one of the run's own names.
_OUTSIDE = re.compile(
    "|".join(
        [
            r"[\w-]+-(0123|0fed)[0-9a-f]{4,}",  # A made-up ID.
            r'arn:aws:[\w-]+:[\w-]*:\d{12}:[^"\\]+',  # A resource in an account.
            rf"https://[\w.]*example\.com(/{_MARK})?",  # A server.
            r"\d+\.\d+\.\d+-\d{8}",  # A release of a node image.
        ]
    )
)


def select(patterns: Sequence[str], paid: Sequence[str]) -> list[tuple[Case, str]]:
    """The cases that match, each with the reason to skip it, if there is one."""
    costly = sorted(name for (_, name), kind in KINDS.items() if kind.paid)
    if unknown := set(paid) - {"all", *costly}:
        raise Refusal(f"PAID takes all, or some of {', '.join(costly)}; not {', '.join(sorted(unknown))}")
    cases = every_case()
    for pattern in patterns:
        if not any(fnmatchcase(str(case), pattern) for case in cases):
            raise Refusal(f"no case matches {pattern}: LIST=1 without CASES shows them all")
    chosen = (case for case in cases if any(fnmatchcase(str(case), pattern) for pattern in patterns or ["*"]))
    return [(case, _objection(case, costly if "all" in paid else paid)) for case in chosen]


def kinds_of(case: Case) -> set[tuple[str, str]]:
    return {name_of(obj)[:2] for obj in [case.example, *case.needs()]}


def _objection(case: Case, paid: Sequence[str]) -> str:
    for found in _OUTSIDE.finditer(json.dumps(asdict(renamed(case, _MARK)))):
        if _MARK not in found[0]:
            return f"it rests on {found[0]}, which only the emulator has"
    kinds = sorted(kinds_of(case))
    if unknown := [key[1] for key in kinds if key not in KINDS]:
        return f"tests/real_aws/kinds.py does not say how to clean up {', '.join(unknown)}"
    if costly := [key[1] for key in kinds if KINDS[key].paid and key[1] not in paid]:
        return f"it can cost money: allow that with PAID={','.join(costly)}"
    return ""
