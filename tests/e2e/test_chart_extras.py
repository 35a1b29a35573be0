"""What ships beside the charts: the Argo CD health check and the release archives."""

import hashlib
import os
import subprocess
import tarfile

import pytest
from lupa.lua51 import LuaRuntime

from e2e.charts import Helm
from e2e.samples import annotated, controls, policy, role
from harness import ROOT, crds, ref, services


def health(live):
    """Argo CD runs Lua 5.1 with the base library alone."""
    lua = LuaRuntime()
    lua.execute("string, table, math, os, io = nil")
    lua.globals().obj = lua.table_from(live, recursive=True)
    verdict = lua.execute((ROOT / "packaging/argocd-health.lua").read_text())
    return verdict["status"], verdict["message"]


def reported(*holding, seen=2, annotations=None):
    """An object that is not ready, with these conditions True. Each message is its condition's type."""
    states = {"ACK.ResourceSynced": "False", **dict.fromkeys(holding, "True"), "Ready": "False"}
    status = {"conditions": [{"type": name, "status": state, "message": name} for name, state in states.items()]}
    status |= {"observedGeneration": seen} if seen else {}
    return {"metadata": {"generation": 2, "annotations": annotations or {}}, "status": status}


@pytest.mark.parametrize(
    ("live", "expected"),
    [
        (reported("ACK.Recoverable"), ("Progressing", "Ready")),
        (reported("ACK.Terminal"), ("Progressing", "Ready")),
        (reported("ACK.Terminal", "Stalled"), ("Degraded", "Stalled")),
        (reported("Stalled"), ("Degraded", "Stalled")),
        (reported("ACK.Terminal", "Stalled", seen=1), ("Progressing", "Waiting for the controller to see this spec")),
        (reported("Stalled", annotations=controls(paused="true")), ("Suspended", "Ready")),
        (reported("ACK.Terminal", seen=None, annotations=controls(state="{}")), ("Progressing", "Ready")),
        (reported("ACK.Terminal", seen=None), ("Degraded", "ACK.Terminal")),
    ],
    ids=["failing", "rejected", "refused", "stalled", "edited", "paused", "rejected under ACK's CRD", "ACK's own"],
)
def test_argo_cd_is_degraded_only_by_what_will_not_heal_soon(live, expected):
    assert health(live) == expected


def test_argo_cd_reads_each_state_that_a_controller_reports(kube, start):
    refused, waiting = policy(policyDocument="not JSON"), role("waiting", policyRefs=[ref("absent")])
    paused = annotated(role("paused"), paused="true")
    kube.apply(role(), refused, waiting, paused)
    assert health(kube.get(role()))[0] == "Progressing"

    controller = start("iam")
    assert health(kube.ready(role()))[0] == "Healthy"
    for obj, verdict, cause in [
        (refused, "Degraded", "policyDocument"),
        (waiting, "Progressing", "absent"),
        (paused, "Suspended", "paused"),
    ]:
        status, message = health(kube.reports(obj, cause))
        assert (status, cause in message) == (verdict, True), message
    kube.annotate(paused, controls(paused=None))
    assert health(kube.ready(paused))[0] == "Healthy"

    controller.kill()
    for obj in (role(), refused):
        assert health(kube.patch(obj, {"spec": {"description": "not seen yet"}}))[0] == "Progressing"
    under_acks_crd = kube.get(role())
    del under_acks_crd["status"]["observedGeneration"]
    assert health(under_acks_crd)[0] == "Healthy"


def test_release_archives_hold_the_programs_charts_and_checksums(tmp_path):
    # Small stand-ins for the programs and no build: compressing the real ones takes a minute.
    programs = [f"tack-{service}-controller" for service in services()] + ["tack-generate", "kubectl-tack"]
    built, out, unpacked = tmp_path / "target/debug", tmp_path / "with space", tmp_path / "unpacked"
    built.mkdir(parents=True)
    for name in programs:
        (built / name).write_text("#!/bin/sh\n")
        (built / name).chmod(0o755)
    env = os.environ | {"CARGO": "true", "CARGO_TARGET_DIR": str(built.parent)}
    subprocess.run([ROOT / "packaging/dist.sh", "--profile", "dev", "--out", out], env=env, check=True)

    sums = {name: digest for digest, name in map(str.split, (out / "SHA256SUMS").read_text().splitlines())}
    assert sums == {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in out.glob("*gz")}
    for file in out.glob("*.tar.gz"):
        with tarfile.open(file) as archive:
            archive.extraction_filter = getattr(tarfile, "data_filter", None)
            archive.extractall(unpacked)
    [folder] = unpacked.iterdir()
    assert sorted(file.name for file in folder.glob("bin/*") if os.access(file, os.X_OK)) == sorted(programs)
    assert sorted(file.stem for file in folder.glob("iam-policies/*.json")) == services()
    assert len(list(folder.glob("crds/*/*.yaml"))) == len(crds())

    assert sorted(file.name.split("-chart-")[0] for file in out.glob("*.tgz")) == services()
    [packed] = out.glob("iam-chart-*.tgz")
    assert "Deployment" in {obj["kind"] for obj in Helm(tmp_path).render(packed, {})}
