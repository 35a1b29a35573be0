"""`make demo` and `make dev`."""

import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from e2e.samples import stack
from harness import ROOT, eventually, services


def test_demo_succeeds_and_shows_every_object():
    demo = subprocess.run([sys.executable, "-m", "demo"], cwd=ROOT / "tests", capture_output=True, text=True)
    assert demo.returncode == 0, demo.stdout + demo.stderr
    rows = [line.split()[2:4] for line in demo.stdout.splitlines()]
    for title in stack():
        assert rows.index([title, "Ready"]) < rows.index([title, "gone"])


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL], ids=lambda ending: ending.name)
def test_dev_serves_kubectl_and_leaves_nothing_running(ending, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    command = [sys.executable, "-m", "demo.dev"]
    with subprocess.Popen(command, cwd=ROOT / "tests", stdout=subprocess.PIPE, text=True) as dev:
        try:
            source = next(line for line in dev.stdout if line.startswith("  . "))
            script = f"{source}kubectl --cache-dir={tmp_path} get namespace ack-system"
            subprocess.run(["sh", "-ec", script], check=True, capture_output=True)
            children = psutil.Process(dev.pid).children()
        finally:
            dev.send_signal(ending)
            dev.wait()
    assert len(children) > len(services())
    eventually(lambda: not any(map(alive, children)), "every child process to end")
