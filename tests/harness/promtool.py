"""Finds `promtool`, which conda-forge's Prometheus lacks, so that it cannot be pinned with the other programs."""

import shutil
import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from .tools import cache_folder

# Older releases of Debian and Ubuntu have it in the second.
PACKAGES = ("promtool", "prometheus")


@cache
def promtool() -> Path | None:
    """The user's own, or else the distribution's, which is unpacked into the cache without root. None if neither."""
    if own := shutil.which("promtool"):
        return Path(own)
    program = cache_folder() / "promtool"
    if program.exists() or (shutil.which("apt-get") and any(_unpack(package, program) for package in PACKAGES)):
        return program
    return None


def _unpack(package: str, program: Path) -> bool:
    program.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=program.parent) as name:
        folder = Path(name)
        subprocess.run(["apt-get", "download", package], cwd=folder, capture_output=True, check=False)
        for archive in folder.glob("*.deb"):
            subprocess.run(["dpkg-deb", "--extract", archive, folder], check=True)
        if (unpacked := folder / "usr/bin/promtool").exists():
            unpacked.replace(program)  # atomic, since parallel test workers all get here at once
    return program.exists()
