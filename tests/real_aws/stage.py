"""The lifecycle tests' stage, for an AWS that has no call log, holds other resources, and shows writes late."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from botocore.exceptions import ClientError

from emulator import Call
from harness import Cluster, Controller, eventually
from harness.waiting import PATIENCE
from lifecycle.cases import Case, name_of
from lifecycle.stage import Stage
from real_aws.account import Account
from real_aws.kinds import KINDS
from real_aws.selection import kinds_of

_LAG = PATIENCE / 4
_REQUESTS = re.compile(r'^ack_outbound_api_requests_total\{.*op_id="(\w+)".*\} (\d+)', re.MULTILINE)


class CaseView:
    """The part of the account that one case made, in the emulator's terms."""

    transition_seconds = 1.0

    def __init__(self, account: Account, kube: Cluster, case: Case, mark: str) -> None:
        self.controllers: dict[str, Controller] = {}
        self.seen: list[Call] = []
        self._account, self._kube, self._case, self._mark = account, kube, case, mark

    @property
    def calls(self) -> list[Call]:
        """From the controllers' metrics, so without parameters, and in order only between two looks."""
        known = Counter((call.service, call.operation) for call in self.seen)
        for service, controller in self.controllers.items():
            counted: Counter[str] = Counter()
            for operation, count in _REQUESTS.findall(controller.metrics()):
                counted[operation] += int(count)
            for operation, total in counted.items():
                call = Call(service, operation, {}, account="", region="", access_key="", at=0)
                self.seen += [call] * (total - known[service, operation])
        return self.seen

    def client(self, service: str) -> Any:
        return self._account.client(service)

    def advance(self, seconds: float) -> None:
        self._account.pause(seconds)

    def inventory(self) -> list[str]:
        """Listings lag, so this gives them time to show one resource for each object."""
        objects = [self._case.example, *self._case.objects]
        expected = sum(bool(KINDS[name_of(obj)[:2]].listing and self._kube.get(obj)) for obj in objects)
        found: list[str] = []

        def agrees() -> bool:
            found[:] = sorted(id_ for key in kinds_of(self._case) for id_ in self._account.made_by(self._mark, key))
            return len(found) == expected

        with suppress(AssertionError):
            eventually(agrees, "AWS's listings", _LAG)
        return found


class AccountStage(Stage):
    def __init__(self, kube: Cluster, aws: CaseView, start: Callable[..., Controller]) -> None:
        super().__init__(kube, aws, start)
        self.controllers = aws.controllers

    def observe(self, problems: Callable[[], list[str]]) -> list[str]:
        def none() -> bool:
            with suppress(ClientError, AssertionError):
                return not problems()
            return False

        with suppress(AssertionError):
            eventually(none, "AWS to show the change", _LAG)
            return []
        return problems()
