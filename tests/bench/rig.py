"""A fresh cluster and emulator for one measurement, and the meters on them."""

import os
import re
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from emulator import Emulator
from harness import Cluster, Controller, Object, condition, eventually, explain, is_ready, load_yaml, title

Figures = dict[str, float]

AWS_LATENCY = 0.05
QUIET_SECONDS = 3
PATIENCE = 600


@dataclass(frozen=True)
class Subject:
    """The controllers under test. `pattern` is a path with `{service}` in it."""

    name: str
    pattern: str
    crds: Path | None = None
    flags: Mapping[str, object] = field(default_factory=dict)

    def program(self, service: str) -> Path:
        return Path(self.pattern.replace("{service}", service)).resolve()


@dataclass(frozen=True)
class Mark:
    """The meters at one moment."""

    cpu_seconds: float
    aws_calls: int
    audit: int


@dataclass(frozen=True)
class Rig:
    subject: Subject
    kube: Cluster
    aws: Emulator

    def controller(self, service: str, kubeconfig: Path | None = None, **flags: object) -> Controller:
        settings = {**self.subject.flags, **flags}
        return Controller(
            service,
            kubeconfig or self.kube.kubeconfig(),
            self.aws.url,
            self.kube.folder / f"{service}.log",
            args=[f"--{name.replace('_', '-')}={value}" for name, value in settings.items()],
            program=self.subject.program(service),
        )

    def mark(self, controller: Controller | None = None) -> Mark:
        """Without a controller, the mark of one that is about to start."""
        return Mark(cpu_seconds(controller) if controller else 0, len(self.aws.calls), self.kube.audit_mark())

    def cost(self, phase: str, controller: Controller, since: Mark, objects: int) -> Figures:
        return {
            f"{phase} CPU, ms per object": 1000 * (cpu_seconds(controller) - since.cpu_seconds) / objects,
            f"{phase} AWS calls per object": (len(self.aws.calls) - since.aws_calls) / objects,
            f"{phase} API requests per object": len(self.kube.audit(since.audit)) / objects,
        }

    def wait_ready(self, objects: Iterable[Object]) -> list[Object]:
        """One at a time, since listing thousands of objects again and again would slow the API server."""

        def ready(live: Object) -> bool:
            if condition(live, "ACK.Terminal").get("status") == "True":
                raise RuntimeError(f"{self.subject.name} gave up on {title(live)}:\n{explain(live)}")
            return is_ready(live)

        return [self.kube.wait(obj, ready, "to be Ready", PATIENCE) for obj in objects]

    def wait_quiet(self) -> None:
        eventually(lambda: time.monotonic() > self.aws.calls[-1].at + QUIET_SECONDS, "AWS calls to stop", PATIENCE)


def _uncache(program: Path) -> None:
    """Linux may cache a file that was just written in large pieces, and count each whole as resident."""
    with program.open("rb") as file:
        os.fsync(file)
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


@contextmanager
def fresh_rig(subject: Subject) -> Iterator[Rig]:
    for program in filter(Path.is_file, map(subject.program, ("iam", "ec2", "eks", "s3"))):
        _uncache(program)
    with ExitStack() as running:
        kube = running.enter_context(Cluster(Path(running.enter_context(TemporaryDirectory(prefix="tack-bench-")))))
        if subject.crds:
            documents = (document for file in sorted(subject.crds.rglob("*.yaml")) for document in load_yaml(file))
            by_name = {crd["metadata"]["name"]: crd for crd in documents if crd["kind"] == "CustomResourceDefinition"}
            kube.install(*by_name.values())
        aws = running.enter_context(Emulator())
        # The emulator loads each service on first use, which would count against the first subject.
        aws.client("iam").list_roles()
        aws.client("ec2").describe_vpcs()
        aws.client("eks").list_clusters()
        aws.client("s3").list_buckets()
        aws.latency = AWS_LATENCY
        yield Rig(subject, kube, aws)


def cpu_seconds(controller: Controller) -> float:
    after_name = Path(f"/proc/{controller.process.pid}/stat").read_text().rpartition(") ")[2].split()
    user, system = after_name[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def resident_mib(controller: Controller) -> float:
    return _memory_mib(controller, "VmRSS")


def peak_mib(controller: Controller) -> float:
    return _memory_mib(controller, "VmHWM")


def _memory_mib(controller: Controller, line: str) -> float:
    found = re.search(rf"{line}:\s*(\d+) kB", Path(f"/proc/{controller.process.pid}/status").read_text())
    if not found:
        raise RuntimeError(f"the {controller.service} controller has exited:\n{controller.log()[-2000:]}")
    return int(found[1]) / 1024
