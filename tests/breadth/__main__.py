"""Runs `init` for each service in a copy of the workspace, then `cargo check`. A warning counts as a failure."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import ROOT, binary
from harness.linking import sdk_of

# Every protocol, by services whose SDK crates are small or are built already.
SERVICES = {
    "secretsmanager": "json",
    "kms": "json",
    "dynamodb": "json",
    "verifiedpermissions": "json",
    "scheduler": "rest-json",
    "s3vectors": "rest-json",
    "elb": "query",
    "keyspaces": "smithy-rpc-v2-cbor",
    "route53": "rest-xml",
    "ec2": "ec2",
}


def copy_workspace(folder: Path) -> None:
    """Its dependencies have the same versions and features, so what cargo has checked before is used again."""
    for name in ("Cargo.toml", "Cargo.lock"):
        shutil.copy(ROOT / name, folder)
    for name in ("crates", "generator", "services", "templates"):
        shutil.copytree(ROOT / name, folder / name, symlinks=True)


def init(service: str, folder: Path) -> Path:
    crate, options = folder / "services" / service, []
    if crate.exists():
        options = ["--sdk", sdk_of(crate)[1]]
        shutil.rmtree(crate)
    command = [str(binary("tack-generate")), "init", service, *options]
    subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
    # cargo would take a crate in the same place for the workspace's own, and share its results.
    return crate.rename(crate.with_name("new"))


def compiles(service: str, folder: Path) -> bool:
    environment = os.environ | {"CARGO_TARGET_DIR": str(ROOT / os.environ.get("CARGO_TARGET_DIR", "target"))}
    command = ["cargo", "check", "--workspace", "--locked", "--quiet", "--bin", f"tack-{service}-controller"]
    result = subprocess.run(command, cwd=folder, env=environment, stderr=subprocess.PIPE, text=True, check=False)
    sys.stderr.write(result.stderr)
    return result.returncode == 0 and "services/new/" not in result.stderr


def main() -> int:
    failed = False
    for service in sys.argv[1:] or SERVICES:
        # A copy for each, since one SDK crate can turn on features that have all the others checked again.
        with tempfile.TemporaryDirectory() as name:
            copy_workspace(Path(name))
            kinds = len(list(init(service, Path(name)).glob("examples/*.yaml")))
            passed = compiles(service, Path(name))
        failed |= not passed
        print(f"{service:22}{SERVICES.get(service, ''):20}{kinds:3} kinds  {'ok' if passed else 'FAILED'}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
