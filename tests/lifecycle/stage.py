"""The cluster, the emulator and the controllers of one test."""

import re
from collections.abc import Callable, Iterable
from typing import Any, Protocol

from emulator import Call
from harness import Cluster, Controller, Object, eventually
from lifecycle.cases import has_controller, service_of

_BUSY = re.compile(r"^(controller_runtime_active_workers|workqueue_depth)\S* [1-9]", re.MULTILINE)


class Aws(Protocol):
    """What test_kinds.py may ask of the emulator, since `make test-aws` has to supply the same."""

    @property
    def calls(self) -> list[Call]: ...
    @property
    def transition_seconds(self) -> float: ...
    def client(self, service: str) -> Any: ...
    def advance(self, seconds: float) -> None: ...
    def inventory(self) -> list[str]: ...


class Stage:
    def __init__(self, kube: Cluster, aws: Aws, start: Callable[..., Controller]) -> None:
        self.kube = kube
        self.aws = aws
        self.controllers: dict[str, Controller] = {}
        self._start = start

    def run_controllers(self, objects: Iterable[Object]) -> None:
        for service in sorted(set(map(service_of, filter(has_controller, objects))) - set(self.controllers)):
            self.controllers[service] = self._start(service, wait=False)
        for controller in self.controllers.values():
            controller.wait_healthy()

    def create(self, *objects: Object) -> None:
        self.run_controllers(objects)
        self.kube.apply(*objects)
        for obj in filter(has_controller, objects):
            self.kube.ready(obj)

    def delete(self, *objects: Object) -> None:
        self.kube.delete(*objects)
        self.kube.gone(*objects)

    def wait_idle(self) -> None:
        def idle() -> bool:
            return not any(_BUSY.search(each.metrics()) for each in self.controllers.values())

        eventually(idle, "the controllers to finish their reconciles")

    def observe(self, problems: Callable[[], list[str]]) -> list[str]:
        """The emulator shows a write at once, so one look is enough."""
        return problems()

    def mark(self) -> int:
        return len(self.aws.calls)

    def writes(self, since: int = 0) -> list[Call]:
        return [call for call in self.aws.calls[since:] if call.is_write]

    def operations(self, since: int = 0) -> list[str]:
        """The writes that were sent to AWS, by name."""
        return [call.operation for call in self.writes(since)]
