"""The manual's commands, run as they stand, print what it shows."""

import os
import re
import shlex
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
import yaml

from demo.shell import write_settings
from harness import ROOT, eventually
from manual.pages import blocks, comparable, session, steps

# These only look, so a reader who is early runs them again.
LOOKS = ("kubectl get ", "kubectl tack status")


class Terminal:
    """A shell in an empty folder, which has sourced the settings of a local stack."""

    def __init__(self, home, source):
        self.source, self.folder, spare = source, home / "work", home / "spare"
        self.folder.mkdir()
        spare.mkdir()
        stand_in = shlex.join([sys.executable, str(Path(__file__).with_name("aws.py"))])
        (spare / "aws").write_text(f'#!/bin/sh\nexec {stand_in} "$@"\n')
        (spare / "aws").chmod(0o755)
        self.env = {"HOME": str(home), "PATH": f"{os.environ['PATH']}:{spare}"}

    def run(self, command):
        script = f"{self.source}\n{command}"
        done = subprocess.run(["sh", "-ec", script], cwd=self.folder, env=self.env, capture_output=True, text=True)
        has_changes = command.startswith("kubectl tack plan") and done.returncode == 2
        assert done.returncode == 0 or has_changes, f"{command}\n{done.stdout}{done.stderr}"
        return done.stdout

    def follow(self, step):
        printed = [self.run(step.command)]
        if step.output is None:
            return

        def agrees():
            if comparable(printed[-1]) != comparable(step.output):
                printed.append(self.run(step.command))
            return comparable(printed[-1]) == comparable(step.output)

        if step.command.startswith(LOOKS):
            eventually(agrees, f"{step.command} to print\n{step.output}", seconds=90, detail=lambda: printed[-1])
        assert comparable(printed[-1]) == comparable(step.output), step.command


@contextmanager
def dev(services):
    """What `make dev` runs after its build. Gives the line that it asks the reader to run."""
    command = [sys.executable, "-m", "demo.dev", *services]
    with subprocess.Popen(command, cwd=ROOT / "tests", stdout=subprocess.PIPE, text=True) as stack:
        try:
            yield next(line for line in stack.stdout if line.startswith("  . "))
        finally:
            stack.send_signal(signal.SIGINT)


def test_the_tutorial(tmp_path):
    [start] = blocks("docs/tutorial.md", "text")
    # Under `make test`, make's own variables would pass its settings on.
    env = {name: value for name, value in os.environ.items() if name not in ("MAKEFLAGS", "MAKELEVEL")}
    recipe = subprocess.check_output([*shlex.split(start), "--dry-run"], cwd=ROOT, env=env, text=True)
    services = re.search(r"-m demo\.dev (.*)", recipe)[1].split()
    assert re.findall(r"--bin tack-(\w+)-controller", recipe) == services == ["iam", "s3"]

    with dev(services) as source:
        terminal = Terminal(tmp_path, source)
        for step in steps("docs/tutorial.md"):
            terminal.follow(step)


@pytest.mark.parametrize(("page", "service"), [("README.md", "s3"), ("docs/field-export.md", "sns")])
def test_a_pages_first_manifest_gives_the_result_that_it_shows(kube, aws, start, tmp_path, page, service):
    start(service)
    kube.apply(*yaml.safe_load_all(blocks(page, "yaml")[0]))
    settings = write_settings(tmp_path, kube.kubeconfig("admin"), aws.url)
    [step] = session(blocks(page, "console")[0])
    in_namespace = f'kubectl() {{ command kubectl --namespace {kube.namespace} "$@"; }}'
    Terminal(tmp_path, f". {shlex.quote(str(settings))}\n{in_namespace}").follow(step)
