"""Pinned Kubernetes programs and linters, installed from conda-forge on first use."""

import fcntl
import hashlib
import os
import subprocess
import sys
from pathlib import Path

PINS = ["etcd ==3.4.16", "kubernetes-server ==1.34.3", "kubernetes-client ==1.34.3", "kubernetes-helm ==4.2.0"]
PINS += ["actionlint ==1.7.12", "shellcheck ==0.11.0"]


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tack"


def tools_folder() -> Path:
    prefix = cache_folder() / f"tools-{hashlib.sha256(' '.join(PINS).encode()).hexdigest()[:12]}"
    complete = prefix / "complete"
    if not complete.exists():
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with (prefix.parent / "tools.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # parallel test workers all get here at once
            if not complete.exists():
                print(f"Installing {', '.join(PINS)} into {prefix}", file=sys.stderr)
                _install(prefix)
                complete.touch()
    return prefix / "bin"


def tool(name: str) -> Path:
    """The path of `etcd`, `kube-apiserver`, `kube-controller-manager`, `kubectl`, `helm` or one of the linters."""
    return tools_folder() / name


def _install(prefix: Path) -> None:
    script = Path(__file__).with_name("install.py")
    # -P keeps the harness's modules from hiding standard ones of the same name.
    subprocess.run([sys.executable, "-P", script, prefix, cache_folder() / "packages", *PINS], check=True)
