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
    _rustc(crate, crate, "src/main.rs", "--crate-name=controller", *_build_library(crate, service))
    return crate / "controller"


def build_tests(crate: Path, service: str, testkit: Path) -> dict[str, Path]:
    """The programs that `cargo test` would run, by name. The test kit is compiled from its source in `testkit`."""
    needed = (name.replace("-", "_") for name in tomllib.loads((testkit / "Cargo.toml").read_text())["dependencies"])
    _rustc(testkit, crate, "src/lib.rs", "--crate-type=lib", "--crate-name=tack_testkit", *_externs(*needed))
    externs = [*_build_library(crate, service), "--extern=tack_testkit=libtack_testkit.rlib"]
    sources = {"unit": crate / "src/lib.rs"} | {file.stem: file for file in crate.glob("tests/*.rs")}
    for name, source in sources.items():
        _rustc(crate, crate, str(source), "--test", f"--crate-name=test_{name}", *externs)
    return {name: crate / f"test_{name}" for name in sources}


def _build_library(crate: Path, service: str) -> list[str]:
    """Returns the arguments that link with it."""
    library, externs = f"tack_{service}_controller", _externs("tack_runtime", sdk_of(crate)[0].replace("-", "_"))
    _rustc(crate, crate, "src/lib.rs", "--crate-type=lib", f"--crate-name={library}", *externs)
    return [f"--extern={library}=lib{library}.rlib", *externs]


def _externs(*names: str) -> list[str]:
    return [f"--extern={name}={_libraries()[name]}" for name in names]


def _rustc(package: Path, output: Path, source: str, *arguments: str) -> None:
    found = _libraries()["tack_runtime"].parent
    search = [f"-Ldependency={folder}" for folder in (found, found / "deps")]
    cargo = ["CARGO_PKG_VERSION=0.0.0", f"CARGO_MANIFEST_DIR={package}"]
    command = ["env", *cargo, "rustc", "--edition=2024", "-Dwarnings", *search, str(package / source), *arguments]
    subprocess.run(command, cwd=output, check=True)


@cache
def _libraries() -> dict[str, Path]:
    """After `make build` this compiles nothing, and only tells where each library is."""
    command = ["cargo", "build", "--workspace", "--locked", "--quiet", "--message-format=json"]
    lines = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    artifacts = (message for message in map(json.loads, lines) if message["reason"] == "compiler-artifact")
    files = [
        (it["target"]["name"], Path(file)) for it in artifacts for file in it["filenames"] if file.endswith(".rlib")
    ]
    # A library that a build script uses too is built twice. A library's file names those that it links with.
    testkit = dict(files)["tack_testkit"].read_bytes()
    return dict(files) | {name: file for name, file in files if file.stem.rpartition("-")[2].encode() in testkit}
