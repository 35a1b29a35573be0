"""Reading the manual's Markdown."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from harness import ROOT

FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Step:
    command: str
    output: str | None
    """What the page shows, or None in a block that shows no output."""


def blocks(page: str, language: str) -> list[str]:
    return [text for found, text in FENCE.findall((ROOT / page).read_text()) if found == language]


def steps(page: str) -> Iterator[Step]:
    """Each `sh` block as a whole, and each command of a `console` block, in the page's order."""
    for language, text in FENCE.findall((ROOT / page).read_text()):
        if language == "sh":
            yield Step(text, None)
        elif language == "console":
            yield from session(text)


def session(text: str) -> Iterator[Step]:
    for part in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, output = re.split(r"(?<!\\)\n", part, maxsplit=1)
        yield Step(command, output)


def comparable(output: str) -> list[str]:
    """Without ages, or the widths of the columns that they change."""
    return [" ".join(re.sub(r"\b(\d+[ms])+\b", "AGE", line).split()) for line in output.strip().splitlines()]
