"""Interference with calls: handlers that tests install, and EC2's kind of rate limit."""

import json
import re
import threading
from collections.abc import Callable
from functools import partial

from emulator.calls import Call, Reply
from emulator.replies import error_reply

Proceed = Callable[[], Reply | None]
Handler = Callable[[Call, Proceed], Reply | None]

_THROTTLED = {
    "dynamodb": ("ThrottlingException", 400, "Rate exceeded"),
    "ec2": ("RequestLimitExceeded", 503, "Request limit exceeded."),
    "ecr": ("ThrottlingException", 400, "Rate exceeded"),
    "eks": ("TooManyRequestsException", 429, "Too Many Requests"),
    "kms": ("ThrottlingException", 400, "Rate exceeded"),
    "s3": ("SlowDown", 503, "Please reduce your request rate."),
    "secretsmanager": ("ThrottlingException", 400, "Rate exceeded"),
    "sqs": ("RequestThrottled", 403, "Request is throttled."),
}


class Fault:
    """A handler for calls whose whole operation name matches, and whose parameters hold `containing`."""

    def __init__(self, operations: str, handler: Handler, times: int | None, containing: str) -> None:
        self.hits = 0
        self.handler = handler
        self._operations = re.compile(operations)
        self._times = times
        self._containing = containing
        self._removed = False
        self._lock = threading.Lock()

    def remove(self) -> None:
        self._removed = True

    @property
    def spent(self) -> bool:
        return self._removed or (self._times is not None and self.hits >= self._times)

    def claim(self, call: Call) -> bool:
        if not self._operations.fullmatch(call.operation):
            return False
        if self._containing and not _contains(call, self._containing):
            return False
        with self._lock:
            if self.spent:
                return False
            self.hits += 1
            return True


def _contains(call: Call, text: str) -> bool:
    values = (value if isinstance(value, str) else json.dumps(value) for value in call.parameters.values())
    return any(text in f"{name}={value}" for name, value in zip(call.parameters, values, strict=True))


def run(faults: list[Fault], call: Call, execute: Proceed) -> Reply | None:
    """The oldest matching fault sees the call first; its `proceed` leads to the next, and finally to AWS."""
    for index, fault in enumerate(faults):
        if fault.claim(call):
            return fault.handler(call, partial(run, faults[index + 1 :], call, execute))
    return execute()


class TokenBuckets:
    """A handler with one bucket per account, region and operation."""

    def __init__(self, burst: float, per_second: float) -> None:
        self._burst = burst
        self._per_second = per_second
        self._buckets: dict[tuple[str, str, str, str], tuple[float, float]] = {}
        self._lock = threading.Lock()

    def __call__(self, call: Call, proceed: Proceed) -> Reply | None:
        if self._take(call):
            return proceed()
        return error_reply(call, *_THROTTLED.get(call.service, ("Throttling", 400, "Rate exceeded")))

    def _take(self, call: Call) -> bool:
        key = (call.account, call.region, call.service, call.operation)
        with self._lock:
            tokens, last = self._buckets.get(key, (self._burst, call.at))
            now = max(last, call.at)
            tokens = min(self._burst, tokens + (now - last) * self._per_second)
            granted = tokens >= 1
            self._buckets[key] = (tokens - granted, now)
            return granted
