"""Many objects of one kind: idling, creating, sweeping for drift, and edits during a restart."""

import time

from harness import Object, eventually

from .rig import PATIENCE, QUIET_SECONDS, Figures, Rig, peak_mib, resident_mib
from .workloads import Workload

DRIFTED = 5
SWEEPS = 2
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


def sweep(rig: Rig, workload: Workload, objects: list[Object], period: int) -> Figures:
    """Whole resync periods of a restarted controller, from just before its first. A few repairs are included."""
    drifted = rig.wait_ready(objects[:: -max(1, len(objects) // DRIFTED)][:DRIFTED])
    with rig.controller(workload.service, reconcile_default_resync_seconds=period) as controller:
        time.sleep(period - 2)
        mark = rig.mark(controller)
        for live in drifted:
            workload.drift(rig.aws, live)
        time.sleep(SWEEPS * period)
        figures = rig.cost("sweep", controller, mark, SWEEPS * len(objects))
        if not all(workload.is_whole(rig.aws, live) for live in drifted):
            raise RuntimeError(f"{rig.subject.name} left drift unrepaired for {SWEEPS} periods of {period} s")
        return figures | {"peak memory, MiB": peak_mib(controller)}


def edit_during_restart(rig: Rig, workload: Workload, objects: list[Object]) -> Figures:
    """Edits the objects that are last in the queue, and times each until it is Ready at its new generation."""
    mark = rig.mark()
    with rig.controller(workload.service) as controller:
        eventually(lambda: controller.metric("controller_runtime_active_workers"), "passes to start", PATIENCE)
        waits = []
        for obj in objects[-EDITS:]:
            began = time.monotonic()
            rig.kube.patch(obj, {"spec": {"tags": [{"key": "edited", "value": "during-restart"}]}})
            rig.wait_ready([obj])
            waits.append(time.monotonic() - began)
        backlog = controller.metric("workqueue_depth")
        rig.wait_quiet()
        return {
            "slowest edit during restart, s": max(waits),
            "objects still queued after the edits": backlog,
            "restart, s": rig.aws.calls[-1].at - rig.aws.calls[mark.aws_calls].at,
        }


def measure(rig: Rig, workload: Workload, objects: list[Object], period: int) -> Figures:
    figures = idle(rig, workload) | create(rig, workload, objects)
    swept = sweep(rig, workload, objects, period)
    return figures | swept | {"peak memory, MiB": max(figures["peak memory, MiB"], swept["peak memory, MiB"])}
