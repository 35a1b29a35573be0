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
    "verifiedpermissions": "json",
    "rbin": "rest-json",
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


def init(service: str, folder: Path) -> None:
    crate, options = folder / "services" / service, []
    if crate.exists():
        options = ["--sdk", sdk_of(crate)[1]]
        shutil.rmtree(crate)
    command = [str(binary("tack-generate")), "init", service, *options]
    subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)


def compiles(service: str, folder: Path) -> bool:
    environment = os.environ | {"CARGO_TARGET_DIR": str(ROOT / os.environ.get("CARGO_TARGET_DIR", "target"))}
    command = ["cargo", "check", "--workspace", "--locked", "--quiet", "--bin", f"tack-{service}-controller"]
    result = subprocess.run(command, cwd=folder, env=environment, stderr=subprocess.PIPE, text=True, check=False)
    sys.stderr.write(result.stderr)
    return result.returncode == 0 and f"services/{service}/" not in result.stderr


def main() -> int:
    services, failed = sys.argv[1:] or list(SERVICES), False
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        copy_workspace(folder)
        for service in services:
            init(service, folder)
        for service in services:
            passed = compiles(service, folder)
            failed |= not passed
            kinds = len(list(folder.glob(f"services/{service}/examples/*.yaml")))
            verdict = "ok" if passed else "FAILED"
            print(f"{service:22}{SERVICES.get(service, ''):20}{kinds:3} kinds  {verdict}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
