"""Many objects of one kind: idling, creating, checking for drift, and edits under load."""

import time

from harness import Object, eventually

from .rig import PATIENCE, QUIET_SECONDS, Figures, Rig, peak_mib, resident_mib
from .workloads import Workload

DRIFTED = 5
CHECKS = 2
EDITS = 5


def idle(rig: Rig, workload: Workload) -> Figures:
    """Also creates the workload's prerequisites."""
    with rig.controller(workload.service).wait_healthy() as controller:
        rig.kube.apply(*workload.prerequisites)
        rig.wait_ready(workload.prerequisites)
        time.sleep(QUIET_SECONDS)
        size = rig.subject.program(workload.service).stat().st_size
        return {"binary, MiB": size / 2**20, "idle memory, MiB": resident_mib(controller)}


def create(rig: Rig, workload: Workload, objects: list[Object]) -> Figures:
    """The objects are stored before the controller starts, so that the client's pace is no part of the time."""
    rig.kube.apply(*objects)
    mark, began = rig.mark(), time.monotonic()
    with rig.controller(workload.service) as controller:
        rig.wait_ready(objects)
        seconds = time.monotonic() - began
        rig.wait_quiet()
        cost = rig.cost("create", controller, mark, len(objects))
        return {"peak memory, MiB": peak_mib(controller), "time until Ready, s": seconds} | cost


def check_drift(rig: Rig, workload: Workload, objects: list[Object], period: int) -> Figures:
    """Whole resync periods of a restarted controller, from just before its first. A few repairs are included."""
    drifted = rig.wait_ready(objects[:: -max(1, len(objects) // DRIFTED)][:DRIFTED])
    mark = rig.mark()
    with rig.controller(workload.service, reconcile_default_resync_seconds=period) as controller:
        time.sleep(period - 2)
        restart = {"restart AWS calls per object": (len(rig.aws.calls) - mark.aws_calls) / len(objects)}
        mark = rig.mark(controller)
        for live in drifted:
            workload.drift(rig.aws, live)
        time.sleep(CHECKS * period)
        figures = rig.cost("drift check", controller, mark, CHECKS * len(objects))
        if not all(workload.is_whole(rig.aws, live) for live in drifted):
            raise RuntimeError(f"{rig.subject.name} left drift unrepaired for {CHECKS} periods of {period} s")
        return restart | figures | {"peak memory, MiB": peak_mib(controller)}


def _edit(rig: Rig, obj: Object, value: str) -> float:
    """The seconds until the object is Ready at its new generation."""
    began = time.monotonic()
    rig.kube.patch(obj, {"spec": {"tags": [{"key": "edited", "value": value}]}})
    rig.wait_ready([obj])
    return time.monotonic() - began


def edits_under_load(rig: Rig, workload: Workload, objects: list[Object], period: int) -> Figures:
    """Edits the objects that are last in the queue during a restart, and again during the drift check that follows."""
    mark = rig.mark()
    with rig.controller(workload.service, reconcile_default_resync_seconds=period) as controller:

        def checked() -> float:
            return controller.metric("tack_swept_objects_total", kind=objects[0]["kind"])

        eventually(lambda: len(rig.aws.calls) > mark.aws_calls + 2, "reads to start", PATIENCE)
        during_restart = [_edit(rig, obj, "during-restart") for obj in objects[-EDITS:]]
        rig.wait_quiet()
        restart = rig.aws.calls[-1].at - rig.aws.calls[mark.aws_calls].at
        # The prerequisites are checked too, in a few calls.
        calls, before = len(rig.aws.calls), checked()
        eventually(
            lambda: len(rig.aws.calls) > calls + 6 * len(workload.prerequisites), "a drift check to start", PATIENCE
        )
        during_drift_check = [_edit(rig, obj, "during-check") for obj in objects[-EDITS:] if checked() == before]
        if not during_drift_check:
            raise RuntimeError("the drift check ended before the first edit: use more objects")
        return {
            "restart, s": restart,
            "slowest edit during restart, s": max(during_restart),
            "slowest edit during a drift check, s": max(during_drift_check),
        }


def measure(rig: Rig, workload: Workload, objects: list[Object], period: int) -> Figures:
    figures = idle(rig, workload) | create(rig, workload, objects)
    checked = check_drift(rig, workload, objects, period)
    return figures | checked | {"peak memory, MiB": max(figures["peak memory, MiB"], checked["peak memory, MiB"])}
