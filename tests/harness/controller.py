"""One controller process, which can reach only the local cluster and the AWS endpoint that it is given."""

import json
import os
import re
import signal
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import requests

from .cluster import SYSTEM_NAMESPACE
from .objects import Object
from .processes import kill, reserve_port, spawn, tail
from .project import binary
from .waiting import PATIENCE, eventually

ACCOUNT = "123456789012"
REGION = "us-west-2"
SECRET_KEY = "not-a-real-secret-key"


def environment(kubeconfig: Path, aws_url: str | None) -> dict[str, str]:
    """All the environment that our programs get. Nothing is inherited, so real credentials stay out of reach."""
    if not aws_url and "PYTEST_CURRENT_TEST" in os.environ:
        raise ValueError("a test must give an endpoint: only `make test-aws` may reach real AWS")
    return {
        "HOME": str(kubeconfig.parent),
        "KUBECONFIG": str(kubeconfig),
        "ACK_SYSTEM_NAMESPACE": SYSTEM_NAMESPACE,
        "AWS_ACCESS_KEY_ID": ACCOUNT,
        "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
        **({"AWS_ENDPOINT_URL": aws_url} if aws_url else {}),
        "AWS_REGION": REGION,
        "AWS_EC2_METADATA_DISABLED": "true",
    }


class Controller:
    """Starts at once.

    `flags` become `--flag-name=value`: a list repeats the flag and None leaves a default of ours out. `args` are added
    as they are. Tack's own flags can also go in `env`, as TACK_<FLAG>. `program` replaces the service's built binary.
    """

    def __init__(
        self,
        service: str,
        kubeconfig: Path,
        aws_url: str | None,
        log_path: Path,
        *,
        args: Sequence[str] = (),
        env: Mapping[str, str] | None = None,
        program: Path | None = None,
        **flags: object,
    ) -> None:
        self.service = service
        self.log_path = log_path
        settings = {
            "aws_region": REGION,
            "aws_endpoint_url": aws_url,
            "aws_identity_endpoint_url": aws_url,
            "allow_unsafe_aws_endpoint_urls": bool(aws_url),
            "healthz_addr": f"127.0.0.1:{reserve_port()}",
            "metrics_addr": f"127.0.0.1:{reserve_port()}",
        } | flags
        self._health, self._metrics = settings["healthz_addr"], settings["metrics_addr"]
        self.command = [str(program or binary(f"tack-{service}-controller")), *_options(settings), *args]
        self.env = environment(kubeconfig, aws_url) | dict(env or {})
        self.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def start(self) -> None:
        self.process = spawn(self.command, self.log_path, self.env)

    def kill(self) -> None:
        """SIGKILL."""
        kill(self.process)

    def stop(self) -> int:
        """SIGTERM. Returns the exit status."""
        self.process.terminate()
        return self.exit_status()

    @contextmanager
    def frozen(self) -> Iterator[None]:
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def exit_status(self) -> int:
        return self.process.wait(PATIENCE)

    def restart(self) -> None:
        self.kill()
        self.start()

    @property
    def running(self) -> bool:
        return self.process.poll() is None

    def probe(self, name: str = "healthz") -> bool:
        return _fetch(f"http://{self._health}/{name}") is not None

    def wait_healthy(self) -> Self:
        def healthy() -> bool:
            if not self.running:
                raise AssertionError(f"the {self.service} controller exited:\n{tail(self.log_path)}")
            return self.probe()

        eventually(healthy, f"the {self.service} controller to answer /healthz", detail=lambda: tail(self.log_path))
        return self

    def log(self) -> str:
        return self.log_path.read_text(errors="replace")

    def log_records(self) -> list[Object]:
        """The complete lines of the log, each of which must be JSON."""
        return [json.loads(line) for line in self.log().split("\n")[:-1]]

    def metrics(self) -> str:
        return _fetch(f"http://{self._metrics}/metrics") or ""

    def metric(self, name: str, **labels: str) -> float:
        """The sum of the samples that have this name and these labels."""
        samples = re.findall(rf"^{re.escape(name)}(\{{.*\}})? (\S+)$", self.metrics(), re.MULTILINE)
        wanted = [f'{label}="{value}"' for label, value in labels.items()]
        return sum(float(value) for found, value in samples if all(pair in found for pair in wanted))


def _options(flags: Mapping[str, object]) -> list[str]:
    return [
        f"--{name.replace('_', '-')}={str(value).lower() if isinstance(value, bool) else value}"
        for name, values in flags.items()
        for value in (values if isinstance(values, list) else [values])
        if value is not None
    ]


def _fetch(url: str) -> str | None:
    with requests.Session() as session:
        session.trust_env = False
        try:
            reply = session.get(url, timeout=10)
        except OSError:
            return None
    return reply.text if reply.ok else None
