"""Draws kinds, takes each through its life, and prints the figures.

It fails if any kind leaks or duplicates.
"""

import argparse
import hashlib
import json
import logging
import os
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

from harness import binary
from survey import cloud
from survey.cloud import Json
from survey.life import Result, is_served, live

LEAST_KINDS, LEAST_SERVICES, MOST_KINDS_OF_A_SERVICE = 100, 25, 5


def draw(options: argparse.Namespace, root: Path) -> Iterator[tuple[Path, Json, Json]]:
    """Names are ordered by hash, so that a kind which `init` gains or loses does not reshuffle the others."""

    def rank(name: str) -> bytes:
        return hashlib.sha256(f"{options.seed}/{name}".encode()).digest()

    kinds_drawn = services_drawn = 0
    for service in options.services or sorted(cloud.services(), key=rank):
        if kinds_drawn >= LEAST_KINDS and services_drawn >= LEAST_SERVICES and not options.all:
            return
        command = [binary("tack-generate"), "survey", service, "--into", root]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        if not (file := root / service / "description.json").exists():
            continue
        description = json.loads(file.read_text())
        served = [kind for kind in description["kinds"] if is_served(service, kind)]
        served.sort(key=lambda kind: rank(f"{service}/{kind['kind']}"))
        chosen = served if options.all else served[:MOST_KINDS_OF_A_SERVICE]
        kinds_drawn, services_drawn = kinds_drawn + len(chosen), services_drawn + bool(chosen)
        yield from ((file.parent, description, kind) for kind in chosen)


def main() -> int:
    parser = argparse.ArgumentParser(prog="survey", description=__doc__)
    parser.add_argument("services", nargs="*", help="only these services")
    parser.add_argument("--seed", type=int, default=1, help="chooses the draw")
    parser.add_argument("--all", action="store_true", help="every kind that moto serves, not a draw")
    parser.add_argument("--unedited", action="store_true", help="the examples just as `init` wrote them")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="where to leave the hints and examples")
    options = parser.parse_args()
    os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
    cloud.forbid_connections()
    cloud.keep_creation_times()
    # A crash of moto shows in the failure that it causes.
    logging.disable(logging.CRITICAL)
    warnings.simplefilter("ignore")

    results: dict[tuple[str, str], Result] = {}
    with tempfile.TemporaryDirectory() as temporary:
        for folder, description, kind in draw(options, options.keep or Path(temporary)):
            result = results[folder.name, kind["kind"]] = live(folder, description, kind, edited=not options.unedited)
            worst = [it for it in result.failures if "LEAK" in it or "DUPLICATE" in it]
            verdict = " | ".join(dict.fromkeys(result.failures[:1] + worst[:1])) or "lives"
            print(f"{folder.name}/{kind['kind']}: {' '.join(verdict.split())[:400]}", flush=True)

    whole = [result for result in results.values() if not result.failures]
    leaks, duplicates = sum(it.leaks for it in results.values()), sum(it.duplicates for it in results.values())
    print(
        f"\n{len(whole)} of {len(results)} kinds ({len(whole) / max(len(results), 1):.0%}) from "
        f"{len({service for service, _ in results})} services live a whole life; {leaks} leak and {duplicates} "
        f"duplicate. Of those that live, {sum(not it.was_edited for it in whole)} had nothing that the survey can edit."
    )
    return int(bool(leaks or duplicates))


if __name__ == "__main__":
    sys.exit(main())
