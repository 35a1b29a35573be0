"""The whole local stack as one context manager."""

import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from emulator import Emulator
from harness import Cluster, Controller
from harness.processes import tail


@dataclass(frozen=True)
class LocalStack:
    kube: Cluster
    aws: Emulator
    controllers: list[Controller]


@contextmanager
def local_stack(services: Iterable[str], resync_seconds: int, record_calls: bool) -> Iterator[LocalStack]:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    with ExitStack() as running:
        folder = Path(running.enter_context(TemporaryDirectory(prefix="tack-")))
        kube = running.enter_context(Cluster(folder))
        aws = running.enter_context(Emulator(record=record_calls))
        controllers = []
        for service in services:
            log = folder / f"{service}.log"
            controller = Controller(
                service, kube.kubeconfig(), aws.url, log, reconcile_default_resync_seconds=resync_seconds
            )
            controllers.append(running.enter_context(controller))
        try:
            yield LocalStack(kube, aws, [controller.wait_healthy() for controller in controllers])
        except Exception:
            for controller in controllers:
                print(f"\nThe {controller.service} controller's log ends:", file=sys.stderr)
                print(tail(controller.log_path, 10), file=sys.stderr)
            raise
