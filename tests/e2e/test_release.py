"""The release archives, the krew manifest, and the workflow that publishes them."""

import hashlib
import os
import subprocess
import sys
import tarfile

import yaml

from e2e.charts import Helm, named
from harness import ROOT, crds, services, tool


def unpack(files, folder):
    for file in files:
        with tarfile.open(file) as archive:
            assert all(member.isfile() or member.isdir() for member in archive), f"{file.name} holds a link"
            archive.extraction_filter = getattr(tarfile, "data_filter", None)
            archive.extractall(folder)
    [unpacked] = folder.iterdir()
    return unpacked


def test_release_archives_hold_the_programs_charts_and_checksums(tmp_path):
    # Small stand-ins for the programs and no build: compressing the real ones takes minutes.
    programs = [f"tack-{service}-controller" for service in services()] + ["tack-generate", "kubectl-tack"]
    built, out = tmp_path / "target/debug", tmp_path / "with space"
    built.mkdir(parents=True)
    for name in [*programs, "tack-controller"]:
        (built / name).write_text(f'#!/bin/sh\necho {name} "$TACK_SERVICE" "$@"\n')
        (built / name).chmod(0o755)
    env = os.environ | {"CARGO": "true", "CARGO_TARGET_DIR": str(built.parent)}
    subprocess.run([ROOT / "packaging/dist.sh", "--profile", "dev", "--out", out], env=env, check=True)

    sums = {name: digest for digest, name in map(str.split, (out / "SHA256SUMS").read_text().splitlines())}
    assert sums == {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in out.glob("*gz")}
    [for_krew] = out.glob("tack-[0-9]*.tar.gz")
    folder = unpack(set(out.glob("*.tar.gz")) - {for_krew}, tmp_path / "unpacked")
    assert sorted(file.name for file in folder.glob("bin/*") if os.access(file, os.X_OK)) == sorted(programs)
    assert sorted(file.stem for file in folder.glob("iam-policies/*.json")) == services()
    assert len(list(folder.glob("crds/*/*.yaml"))) == len(crds())
    assert "aws-sdk-iam " in (folder / "THIRD-PARTY-NOTICES.tack-iam-controller").read_text()

    assert sorted(file.name.split("-chart-")[0] for file in out.glob("*-chart-*.tgz")) == services()
    [one], [every] = out.glob("iam-chart-*.tgz"), out.glob("tack-*.tgz")
    assert len(named(Helm(tmp_path).render(one, {}), "Deployment")) == 1
    assert len(named(Helm(tmp_path).render(every, {"services": ["iam", "s3"]}), "Deployment")) == 2

    version = folder.name.removeprefix("tack-")
    written = subprocess.check_output(
        [sys.executable, ROOT / "packaging/krew.py", version, "https://example.com", for_krew]
    )
    [platform] = yaml.safe_load(written)["spec"]["platforms"]
    assert platform["uri"] == f"https://example.com/releases/download/v{version}/{for_krew.name}"
    assert platform["sha256"] == sums[for_krew.name]
    plugin = unpack([for_krew], tmp_path / "krew") / platform["bin"]
    assert os.access(plugin, os.X_OK)
    beside = plugin.with_name("tack-s3-controller")
    assert subprocess.check_output([beside, "describe"], text=True) == "tack-controller s3 describe\n"


def test_the_workflow_and_the_scripts_pass_their_linters():
    workflows, scripts = ROOT.glob(".github/workflows/*"), [*ROOT.glob("packaging/*.sh"), ROOT / ".ci/run"]
    subprocess.run([tool("actionlint"), f"-shellcheck={tool('shellcheck')}", *workflows], check=True)
    subprocess.run([tool("shellcheck"), "--external-sources", "--source-path=SCRIPTDIR", *scripts], check=True)
