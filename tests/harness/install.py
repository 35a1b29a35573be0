"""Installs conda-forge packages: `install.py PREFIX CACHE PIN...`. Run it as a process of its own."""

import asyncio
import os
import sys
from pathlib import Path

import rattler


async def install(prefix: Path, cache: Path, pins: list[str]) -> None:
    packages = await rattler.solve(["conda-forge"], pins, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(packages, prefix, cache_dir=cache, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]))
    # rattler's threads may still call into Python, which crashes if the interpreter is shutting down by then.
    os._exit(0)
