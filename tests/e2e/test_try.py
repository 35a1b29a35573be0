"""`tack-generate try` on a crate outside the workspace, with right hints and with wrong ones."""

import os
import re
import subprocess
import sys

from harness import ROOT, binary
from harness.linking import sdk_of

# Stands in for cargo, which would compile the SDK again for this crate.
CARGO = """
import json
from pathlib import Path
from harness import ROOT
from harness.linking import build_tests

for name, program in build_tests(Path.cwd(), "ecr", ROOT / "crates/testkit").items():
    print(json.dumps({"target": {"src_path": str(Path.cwd() / f"tests/{name}.rs")}, "executable": str(program)}))
"""


def test_try_passes_what_init_wrote_like_our_crd_and_names_a_wrong_hint(tmp_path):
    crate, cargo = tmp_path / "images", tmp_path / "cargo"
    crate.mkdir()
    cargo.write_text(f"#!{sys.executable}{CARGO}")
    cargo.chmod(0o755)
    env = os.environ | {"CARGO": str(cargo), "PYTHONPATH": str(ROOT / "tests"), "TACK_TEST_PYTHON": sys.executable}

    def run(*words):
        done = subprocess.run([binary("tack-generate"), *words], cwd=crate, env=env, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    sdk = sdk_of(ROOT / "services/ecr")[1]
    status, output = run("init", "ecr", "--like", ROOT / "crds", "--runtime", ROOT, "--sdk", sdk)
    assert status == 0, output
    status, output = run("try", "ecr")
    assert status == 0 and re.search(r"^Repository( +ok){6}$", output, re.MULTILINE), output

    hints = crate / "generator.yaml"
    hints.write_text(re.sub(r"notFound: \[.*\]", "notFound: [Other]", hints.read_text()))
    line = hints.read_text().partition("notFound: [Other]")[0].count("\n") + 1
    status, output = run("try", "ecr")
    assert status == 1 and re.search(r"^Repository +FAILED( +-){5}$", output, re.MULTILINE), output
    assert f"look at `errors.notFound` (generator.yaml:{line})" in output, output
