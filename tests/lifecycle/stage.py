"""The cluster, the emulator and the controllers of one test."""

import json
import re
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase

from emulator import Call, Emulator
from harness import ROOT, Cluster, Controller, Object, eventually
from lifecycle.cases import service_of

_BUSY = re.compile(r"^(controller_runtime_active_workers|workqueue_depth)\S* [1-9]", re.MULTILINE)


class Stage:
    def __init__(self, kube: Cluster, aws: Emulator, start: Callable[..., Controller]) -> None:
        self.kube = kube
        self.aws = aws
        self.controllers: dict[str, Controller] = {}
        self._start = start

    def run_controllers(self, objects: Iterable[Object]) -> None:
        for service in sorted(set(map(service_of, objects)) - set(self.controllers)):
            self.controllers[service] = self._start(service, wait=False)
        for controller in self.controllers.values():
            controller.wait_healthy()

    def create(self, *objects: Object) -> None:
        self.run_controllers(objects)
        self.kube.apply(*objects)
        for obj in objects:
            self.kube.ready(obj)

    def delete(self, *objects: Object) -> None:
        self.kube.delete(*objects)
        self.kube.gone(*objects)

    def wait_idle(self) -> None:
        def idle() -> bool:
            return not any(_BUSY.search(each.metrics()) for each in self.controllers.values())

        eventually(idle, "the controllers to finish their passes")

    def mark(self) -> int:
        return len(self.aws.calls)

    def writes(self, since: int = 0) -> list[Call]:
        return [call for call in self.aws.calls[since:] if call.is_write]

    def operations(self, since: int = 0) -> list[str]:
        """The writes that were sent to AWS, by name."""
        return [call.operation for call in self.writes(since)]

    def forbidden_calls(self) -> set[str]:
        """Calls that the generated IAM policy of their service does not allow."""
        # Each controller calls its own service, and STS needs no permission to say who is calling.
        calls = {(call.service, call.operation) for call in self.aws.calls if call.operation != "GetCallerIdentity"}
        return {f"{service}:{name}" for service, name in calls if not _allows(service, f"{service}:{name}")}


def _allows(service: str, action: str) -> bool:
    file = ROOT / "services" / service / "iam-policy.json"
    statements = json.loads(file.read_text())["Statement"] if file.exists() else []
    granted = (statement["Action"] for statement in statements if statement["Effect"] == "Allow")
    patterns = (pattern for actions in granted for pattern in ([actions] if isinstance(actions, str) else actions))
    return any(fnmatchcase(action.lower(), pattern.lower()) for pattern in patterns)
