"""The shell of `make dev`. Its PATH here holds only a stand-in, so no real `aws` can run."""

import shlex
import shutil
import subprocess

import pytest

from demo.shell import write_settings

URL = "http://127.0.0.1:9"


@pytest.fixture
def stand_in(tmp_path):
    """Prints its arguments, one a line."""
    program = tmp_path / "user's programs" / "aws"
    program.parent.mkdir()
    program.write_text('#!/bin/sh\nprintf "%s\\n" "$@"\nexit "${STATUS:-0}"\n')
    program.chmod(0o755)
    return program


@pytest.fixture(params=["sh", "bash"])
def shell(request, stand_in):
    def shell(*lines):
        command = [shutil.which(request.param), "-c", "\n".join(lines)]
        return subprocess.run(command, env={"PATH": str(stand_in.parent)}, capture_output=True, text=True, timeout=30)

    return shell


def source(folder, url=URL):
    folder.mkdir()
    return f". {shlex.quote(str(write_settings(folder, folder / 'kubeconfig', url)))}"


@pytest.mark.parametrize(
    "call", ["aws sqs 'a b' '*' ''", "/bin/sh -c \"aws sqs 'a b' '*' ''\""], ids=["typed", "script"]
)
def test_aws_is_given_the_emulators_endpoint(shell, tmp_path, call):
    settings = source(tmp_path / "with space")
    done = shell("alias aws=false", settings, settings, "export STATUS=3", call)
    assert (done.returncode, done.stdout.splitlines()) == (3, ["--endpoint-url", URL, "sqs", "a b", "*", ""])


def test_the_stack_that_was_sourced_last_has_the_last_word(shell, tmp_path):
    done = shell(source(tmp_path / "old", "http://127.0.0.1:8"), source(tmp_path / "new"), "aws sqs")
    assert done.stdout.splitlines()[-3:] == ["--endpoint-url", URL, "sqs"]


def test_aws_does_not_run_once_the_stack_has_stopped(shell, tmp_path):
    folder = tmp_path / "stack"
    done = shell(source(folder), f"{shutil.which('rm')} -r {shlex.quote(str(folder))}", "aws sqs")
    assert (done.returncode, done.stdout, "has stopped" in done.stderr) == (1, "", True)


def test_a_missing_aws_is_reported(shell, stand_in, tmp_path):
    stand_in.unlink()
    done = shell(source(tmp_path / "stack"), "aws sqs")
    assert (done.returncode, "not found" in done.stderr) == (127, True)
