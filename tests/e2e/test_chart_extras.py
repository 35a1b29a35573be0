"""What ships beside the charts: the Argo CD health check."""

import pytest
from lupa.lua51 import LuaRuntime

from e2e.samples import annotated, controls, policy, role
from harness import ROOT, ref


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
