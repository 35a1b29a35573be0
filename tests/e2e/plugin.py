"""Runs kubectl-tack against the local stack."""

import json
import re
import subprocess
from collections.abc import Mapping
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
