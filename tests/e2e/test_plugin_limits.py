"""Manifests that pass a limit are refused briefly, in bounded memory, before the cluster or AWS is asked."""

import json
import resource
import subprocess

import pytest

from harness import binary
from harness.waiting import PATIENCE

ROLE = "apiVersion: iam.services.k8s.aws/v1alpha1\nkind: Role\nmetadata: {name: a}\nspec:\n"
CASES = {
    "size": (lambda: "#" * (32 << 20) + "\n", "limit of 32 MiB"),
    "aliased-text": (lambda: f"a: &a {'v' * 100_000}\nb: [{'*a,' * 30_000}]", "limit of 32 MiB of text"),
    "aliased-mappings": (
        lambda: f"a: &a {'{a: ' * 90}1{'}' * 90}\nb: [{'*a,' * 30_000}]",
        "limit of 1000000 keys and values",
    ),
    "key": (lambda: f"? {'k' * 100_000}\n: [{'1,' * 30_000}]", "limit of 1024 bytes"),
    "depth": (lambda: '{"a":' * 100_000, "100 deep"),
    "objects": (
        lambda: json.dumps({"apiVersion": "v1", "kind": "PodList", "items": [{}] * 50_000}),
        "limit of 50000 objects",
    ),
    "inherited-kind": (
        lambda: json.dumps({"apiVersion": "v1", "kind": "K" * 100_000 + "List", "items": [{}] * 30_000}),
        "limit of 512 bytes",
    ),
    "problems": (lambda: ROLE + "".join(f"  {n}{'k' * 900}: 1\n" for n in range(500)), "at least 100 problems"),
}


@pytest.mark.parametrize("case", CASES)
def test_a_limit_is_named(case, tmp_path):
    def confine():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    text, limit = CASES[case]
    (tmp_path / "a.yaml").write_text(text())
    command = [binary("kubectl-tack"), "plan", "-f", "a.yaml"]
    # With no kubeconfig, nothing can be reached.
    env = {"HOME": str(tmp_path)}
    done = subprocess.run(
        command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=PATIENCE, preexec_fn=confine
    )
    assert (done.returncode, done.stdout, limit in done.stderr) == (1, "", True), done.stderr[:500]
    assert len(done.stderr) < 20_000
