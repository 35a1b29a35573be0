"""Compiles a generated crate against the libraries that the workspace has built.

cargo would build them all again for a crate outside the workspace, whose dependencies get other features.
"""

import json
import subprocess
import tomllib
from functools import cache
from pathlib import Path

from .project import ROOT


def sdk_of(crate: Path) -> tuple[str, str]:
    """The name and version of the SDK crate that a generated crate depends on."""
    dependencies = tomllib.loads((crate / "Cargo.toml").read_text())["dependencies"]
    name = next(name for name in dependencies if name.startswith("aws-sdk-"))
    return name, dependencies[name]["version"].removeprefix("=")


def build_controller(crate: Path, service: str) -> Path:
    """The controller's program, in the crate's folder. Warnings are errors."""
    library, sdk = f"tack_{service}_controller", sdk_of(crate)[0].replace("-", "_")
    externs = [f"--extern={name}={_libraries()[name]}" for name in ("tack_runtime", sdk)]
    _rustc(crate, "src/lib.rs", "--crate-type=lib", f"--crate-name={library}", *externs)
    _rustc(crate, "src/main.rs", "--crate-name=controller", f"--extern={library}=lib{library}.rlib", *externs)
    return crate / "controller"


def _rustc(crate: Path, *arguments: str) -> None:
    found = _libraries()["tack_runtime"].parent
    search = [f"-Ldependency={folder}" for folder in (found, found / "deps")]
    command = ["env", "CARGO_PKG_VERSION=0.0.0", "rustc", "--edition=2024", "-Dwarnings", *search, *arguments]
    subprocess.run(command, cwd=crate, check=True)


@cache
def _libraries() -> dict[str, Path]:
    """After `make build` this compiles nothing, and only tells where each library is."""
    command = ["cargo", "build", "--workspace", "--locked", "--quiet", "--message-format=json"]
    lines = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    artifacts = (message for message in map(json.loads, lines) if message["reason"] == "compiler-artifact")
    return {
        artifact["target"]["name"]: Path(file)
        for artifact in artifacts
        for file in artifact["filenames"]
        if file.endswith(".rlib")
    }
