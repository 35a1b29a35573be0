"""Each case gives named figures for one subject."""

import os
import shutil
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import ROOT

from . import fleet
from .rig import PATIENCE, QUIET_SECONDS, Figures, Subject, fresh_rig
from .workloads import Workload, stack, workloads

SHORTEST_PERIOD = 20
BURST, REFILL_PER_SECOND = 50, 10
ADAPTATION_SECONDS = 10
THROTTLED_GROUPS = 600


def costs(subject: Subject, workload: Workload, count: int) -> Figures:
    """The period leaves time for a controller that reads every object singly."""
    with fresh_rig(subject) as rig:
        return fleet.measure(rig, workload, workload.objects(count), max(SHORTEST_PERIOD, count // 10))


def growth(subject: Subject, workload: Workload, count: int) -> Figures:
    """The costs of a larger fleet, and how it treats edits while it restarts or checks for drift."""
    objects, period = workload.objects(count), max(SHORTEST_PERIOD, count // 50)
    with fresh_rig(subject) as rig:
        figures = fleet.measure(rig, workload, objects, period)
        return figures | fleet.edits_under_load(rig, workload, objects, period)


def creates(subject: Subject, workload: Workload, count: int) -> Figures:
    """The costs without those of drift checks, which take minutes."""
    with fresh_rig(subject) as rig:
        return fleet.idle(rig, workload) | fleet.create(rig, workload, workload.objects(count))


def stack_times(subject: Subject) -> Figures:
    """Dependants are applied first, and everything is deleted at once."""
    objects = stack()
    with fresh_rig(subject) as rig, ExitStack() as running:
        for service in ("iam", "ec2", "eks"):
            running.enter_context(rig.controller(service)).wait_healthy()
        time.sleep(QUIET_SECONDS)
        began = time.monotonic()
        rig.kube.apply(*objects[::-1])
        rig.wait_ready(objects)
        up = time.monotonic()
        rig.kube.delete(*objects)
        rig.kube.gone(*objects, seconds=PATIENCE)
        return {"up, s": up - began, "down, s": time.monotonic() - up}


def throttling(subject: Subject) -> Figures:
    """Creates groups while every operation has a token bucket, of which CreateSecurityGroup's sets the pace."""
    workload = workloads()["groups"]
    with fresh_rig(subject) as rig:
        fleet.idle(rig, workload)
        rig.aws.throttle(".*", BURST, REFILL_PER_SECOND)
        fleet.create(rig, workload, workload.objects(THROTTLED_GROUPS))
        calls = list(rig.aws.calls)
    refused = [call.at for call in calls if call.error_code == "RequestLimitExceeded"]
    created = [call.at for call in calls if call.operation == "CreateSecurityGroup" and call.status == 200]
    if not refused or refused[0] + ADAPTATION_SECONDS >= created[-1]:
        raise RuntimeError("the buckets did not run dry for long enough to measure: is the machine overloaded?")
    start, end = refused[0] + ADAPTATION_SECONDS, created[-1]

    def adapted(times: list[float]) -> int:
        return sum(start < at <= end for at in times)

    return {
        "throttled overall, %": 100 * len(refused) / len(calls),
        "throttled once adapted, %": 100 * adapted(refused) / adapted([call.at for call in calls]),
        "bucket used once adapted, %": 100 * adapted(created) / (REFILL_PER_SECOND * (end - start)),
    }


def generation(generator: Path) -> Figures:
    """All services, in a copy of the tree, with a rustfmt that changes nothing. The first run fills the caches."""
    with TemporaryDirectory(prefix="tack-bench-") as folder:
        tree, formatter = Path(folder, "tree"), Path(folder, "rustfmt")
        shutil.copytree(ROOT, tree, ignore=shutil.ignore_patterns("target", "dist", ".*", "__pycache__"))
        # Like rustfmt, it reads everything before it writes. A plain `cat` would block on the full pipe.
        formatter.write_text('#!/bin/sh\nsource=$(cat)\nprintf "%s\\n" "$source"\n')
        formatter.chmod(0o755)
        env = os.environ | {"PATH": folder + os.pathsep + os.environ["PATH"]}

        def run() -> float:
            began = time.monotonic()
            subprocess.run([generator, "generate"], cwd=tree, env=env, check=True, stdout=subprocess.DEVNULL)
            return time.monotonic() - began

        run()
        return {"all services, s": sorted(run() for _ in range(3))[1]}
