"""Runs kubectl-tack against the local stack."""

import json
import re
import select
import socket
import socketserver
import subprocess
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import yaml

from harness import ROOT, Cluster, Object, binary, services, tool
from harness.controller import environment
from harness.waiting import PATIENCE

CALLER = "kubectl-tack"
"""The name under which the emulator holds the plugin to the read-only policies."""


def read_only_policies() -> dict[str, Path]:
    return {service: ROOT / "services" / service / "iam-policy-read-only.json" for service in services()}


@dataclass(frozen=True)
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self) -> Object:
        assert self.out, self.err
        return dict(json.loads(self.out))

    @property
    def objects(self) -> dict[str, Object]:
        """The objects of a plan or a status in JSON, by `Kind/name`."""
        return {f"{row['kind']}/{row['name']}": row for row in self.json["objects"]}

    @property
    def manifests(self) -> dict[str, Object]:
        """What an import wrote, by `Kind/name`."""
        assert self.code == 0, self.err
        return {f"{obj['kind']}/{obj['metadata']['name']}": obj for obj in yaml.safe_load_all(self.out)}

    def fails_once(self, *fragments: str) -> None:
        assert (self.code, self.out, len(re.findall("^error: ", self.err, re.MULTILINE))) == (1, "", 1), self
        assert all(fragment in self.err for fragment in fragments), self.err


class Plugin:
    def __init__(self, kube: Cluster, aws_url: str, folder: Path) -> None:
        self.folder = folder
        self.env = environment(kube.kubeconfig(), aws_url) | {"AWS_EXECUTION_ENV": CALLER}
        for policy in read_only_policies().values():
            assert policy.exists(), f"{policy} does not exist: run `make generate`"
        self.program = binary("kubectl-tack")

    def __call__(self, *words: str | Path, stdin: str = "", env: Mapping[str, str | None] | None = None) -> Result:
        """A variable that is None in `env` is unset."""
        return self.run(self.program, *words, stdin=stdin, env=env)

    def plan(self, *objects: Object, flags: tuple[str, ...] = ("-o", "json")) -> Result:
        return self("plan", "-f", "-", *flags, stdin=yaml.safe_dump_all(objects))

    def kubectl(self, *words: str | Path, stdin: str = "", env: Mapping[str, str | None] | None = None) -> Result:
        result = self.run(tool("kubectl"), *words, stdin=stdin, env=env)
        assert result.code == 0, result
        return result

    def run(self, *command: str | Path, stdin: str = "", env: Mapping[str, str | None] | None = None) -> Result:
        variables = {name: value for name, value in {**self.env, **(env or {})}.items() if value is not None}
        done = subprocess.run(
            command, input=stdin, env=variables, cwd=self.folder, capture_output=True, text=True, timeout=3 * PATIENCE
        )
        assert "panicked at" not in done.stderr, done.stderr
        return Result(done.returncode, done.stdout, done.stderr)

    def spawn(self, *words: str, stdout: int = subprocess.PIPE) -> subprocess.Popen[str]:
        return subprocess.Popen([self.program, *words], env=self.env, cwd=self.folder, stdout=stdout, text=True)


def calls(row: Object) -> list[str]:
    return [call["operation"] for call in row["calls"]]


@contextmanager
def socks5_proxy(port: int) -> Iterator[tuple[str, list[int]]]:
    """A proxy that joins every client to one port of loopback. Gives its URL, and the ports that clients asked for."""
    asked: list[int] = []

    class Handler(socketserver.BaseRequestHandler):
        def take(self, count: int) -> bytes:
            return bytes(self.request.recv(count, socket.MSG_WAITALL))

        def handle(self) -> None:
            self.take(self.take(2)[1])
            self.request.sendall(b"\x05\x00")
            self.take({1: 4, 4: 16}.get(self.take(4)[3]) or self.take(1)[0])
            asked.append(int.from_bytes(self.take(2)))
            with socket.create_connection(("127.0.0.1", port)) as server, suppress(ConnectionError):
                self.request.sendall(b"\x05\x00\x00\x01" + bytes(6))
                other = {self.request: server, server: self.request}
                while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                    other[ready].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as proxy:
        threading.Thread(target=proxy.serve_forever).start()
        try:
            yield f"socks5://127.0.0.1:{proxy.server_address[1]}", asked
        finally:
            proxy.shutdown()
