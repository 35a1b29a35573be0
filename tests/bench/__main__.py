"""Measures release builds of the controllers, and a peer's beside them. See docs/performance.md."""

import argparse
import os
import signal
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from harness import ROOT

from . import cases, estate
from .report import Result, chart, medians, table
from .rig import Figures, Subject
from .workloads import workloads

USUAL = ["roles", "groups", "buckets", "stack", "generate"]
LONG = ["roles-growth", "groups-growth", "throttling", "estate"]
# The controllers of each case that needs others than EC2's.
SERVICES = {"roles": ["iam"], "buckets": ["s3"], "stack": ["iam", "ec2", "eks"], "generate": []}
GROWTH = 10
# ACK's default is one worker, which would flatter Tack.
PEER_FLAGS = {"reconcile_default_max_concurrent_syncs": 50}


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    add, release = parser.add_argument, ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release"
    add("--only", action="append", choices=USUAL + LONG, help=f"a case; repeatable (default: {', '.join(USUAL)})")
    add("--objects", type=_count, default=300, help=f"roles, groups or buckets; growth takes {GROWTH} times as many")
    add("--rounds", type=_count, default=1, help="repeat the creates of --objects, and give the medians")
    add("--estate", type=_count, default=50_000, help="groups in the estate case")
    add("--binaries", type=Path, default=release, help="the folder of Tack's binaries")
    add("--peer", default=os.environ.get("PEER"), help="a path with {service} in it (default: $PEER)")
    add("--peer-crds", default=os.environ.get("PEER_CRDS"), help="the folder of its CRDs (default: $PEER_CRDS)")
    add("--chart", type=Path, help="write an SVG of the shares of the peer's figures here")
    return parser


def _subjects(options: argparse.Namespace) -> tuple[Subject, Subject | None]:
    """Checks everything up front, since a run takes minutes."""
    if sys.platform != "linux":
        raise ValueError("the benchmark reads /proc, and so needs Linux")
    tack, peer = Subject("Tack", str(options.binaries / "tack-{service}-controller")), None
    if options.peer:
        if "{service}" not in options.peer:
            raise ValueError(f"PEER must hold {{service}}, as in /opt/ack-{{service}}-controller, not {options.peer}")
        if not options.peer_crds or not any(Path(options.peer_crds).rglob("*.yaml")):
            raise ValueError("PEER_CRDS must name a folder that holds the peer's CRDs as .yaml files")
        peer = Subject("the peer", options.peer, Path(options.peer_crds), PEER_FLAGS)
    if options.chart and not (peer and options.chart.parent.is_dir()):
        raise ValueError("--chart needs PEER, and a path in a folder that exists")
    for case in options.only:
        services = SERVICES.get(case.split("-")[0], ["ec2"])
        programs = [subject.program(service) for subject in (tack, peer) if subject for service in services]
        for program in programs or [options.binaries / "tack-generate"]:
            if not program.is_file():
                raise ValueError(f"{program} does not exist, and the case {case} needs it")
    return tack, peer


def _results(options: argparse.Namespace, tack: Subject, peer: Subject | None) -> Iterator[Result]:
    def compare(title: str, ours: Callable[[Subject], Figures], theirs: Callable[[Subject], Figures]) -> Result:
        return Result(title, ours(tack), theirs(peer) if peer else {})

    for case in options.only:
        print(f"measuring {case}", file=sys.stderr)
        match case.split("-"):
            case ["stack"]:
                yield compare("VPC + IAM + EKS stack", cases.stack_times, cases.stack_times)
            case ["generate"]:
                yield Result("generation", cases.generation(options.binaries.resolve() / "tack-generate"), {})
            case ["throttling"]:
                yield Result("throttling", cases.throttling(tack), {})
            case ["estate"]:
                title = f"{options.estate} groups of {estate.RULES} rules"
                yield Result(title, estate.measure(tack, options.estate), {})
            case [name, "growth"]:
                workload, count = workloads()[name], GROWTH * options.objects
                ours = partial(cases.growth, workload=workload, count=count)
                yield compare(f"{count} {name}", ours, partial(cases.creates, workload=workload, count=count))
            case [name]:
                kinds_of_round = [cases.costs] + [cases.creates] * (options.rounds - 1)
                rounds = [partial(each, workload=workloads()[name], count=options.objects) for each in kinds_of_round]
                yield medians([compare(f"{options.objects} {name}", each, each) for each in rounds])


def main() -> None:
    parser = _parser()
    options = parser.parse_args()
    options.only = options.only or USUAL
    try:
        tack, peer = _subjects(options)
    except ValueError as error:
        parser.error(str(error))
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    results = []
    for result in _results(options, tack, peer):
        results.append(result)
        print(table(result), flush=True)
    if options.chart:
        options.chart.write_text(chart(results))


if __name__ == "__main__":
    main()
