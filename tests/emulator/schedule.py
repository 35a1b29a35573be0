"""What AWS does later by itself. It happens when the account is next looked at, so no thread is needed."""

from bisect import insort
from collections.abc import Callable

from emulator import clock

_waiting: dict[str, list[tuple[float, Callable[[], object]]]] = {}


def later(account: str, action: Callable[[], object], seconds: float | None = None) -> None:
    """Without `seconds`, the wait is that of a slow state."""
    due = clock.now(account) + (clock.transition_seconds() if seconds is None else seconds)
    insort(_waiting.setdefault(account, []), (due, action), key=lambda entry: entry[0])


def settle(account: str) -> None:
    waiting = _waiting.get(account)
    while waiting and waiting[0][0] <= clock.now(account):
        waiting.pop(0)[1]()


def reset(account: str | None) -> None:
    if account is None:
        _waiting.clear()
    else:
        _waiting.pop(account, None)
