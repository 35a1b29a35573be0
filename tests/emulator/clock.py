"""One clock per account, so that a test can end its own slow states without waiting."""

import time
from datetime import UTC, datetime

DEFAULT_TRANSITION_SECONDS = 1.0

# Anchored once, so that a step of the system clock cannot run a state backwards.
_EPOCH = time.time() - time.monotonic()
_offsets: dict[str, float] = {}
_transition_seconds = DEFAULT_TRANSITION_SECONDS


def now(account: str) -> float:
    """Seconds since the Unix epoch, as `account` sees them."""
    return _EPOCH + time.monotonic() + _offsets.get(account, 0.0)


def timestamp(account: str) -> datetime:
    return datetime.fromtimestamp(now(account), UTC)


def advance(account: str, seconds: float) -> None:
    _offsets[account] = _offsets.get(account, 0.0) + seconds


def transition_seconds() -> float:
    """How long a slow state that begins now will last."""
    return _transition_seconds


def set_transition_seconds(seconds: float) -> None:
    global _transition_seconds
    _transition_seconds = seconds


def reset(account: str | None) -> None:
    if account is None:
        _offsets.clear()
    else:
        _offsets.pop(account, None)
