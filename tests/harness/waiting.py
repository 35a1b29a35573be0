"""Waiting on a condition."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

# Only a failing test waits this long, so it is generous enough for a loaded machine.
PATIENCE = 60.0
_stretch = 1.0


@contextmanager
def patience(seconds: float) -> Iterator[None]:
    """Stretches every wait, so that one of PATIENCE lasts this long. Real AWS is far slower than the emulator."""
    global _stretch
    before, _stretch = _stretch, seconds / PATIENCE
    try:
        yield
    finally:
        _stretch = before


def eventually(
    probe: Callable[[], T | None], what: str, seconds: float = PATIENCE, detail: Callable[[], object] | None = None
) -> T:
    """Return the first truthy result of `probe`. On timeout, fail with `what` and the result of `detail`."""
    seconds *= _stretch
    deadline = time.monotonic() + seconds
    pause = 0.02
    while not (result := probe()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited {seconds:g} s for: {what}" + (f"\n{detail()}" if detail else ""))
        time.sleep(pause)
        pause = min(pause * 1.5, 0.2 * max(_stretch, 1))
    return result
