"""Unpacks an OCI archive, and runs a program from its root alone, with bubblewrap."""

import json
import subprocess
import tarfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from .objects import Object


class Image:
    def __init__(self, archive: Path, folder: Path) -> None:
        self.root = folder / "rootfs"
        self.root.mkdir(parents=True)
        with tarfile.open(archive) as layout:

            def read(name: str) -> bytes:
                member = layout.extractfile(name)
                assert member
                return member.read()

            def blob(descriptor: Object) -> bytes:
                return read("blobs/" + descriptor["digest"].replace(":", "/"))

            [entry] = json.loads(read("index.json"))["manifests"]
            manifest = json.loads(blob(entry))
            self.config: Object = json.loads(blob(manifest["config"]))["config"]
            for layer in manifest["layers"]:
                subprocess.run(["tar", "-xzpC", self.root], input=blob(layer), check=True)

    def files(self) -> set[str]:
        return {f"/{file.relative_to(self.root)}" for file in self.root.rglob("*") if file.is_file()}

    def command(self, words: Sequence[str], env: Mapping[str, str], user: int, mounts: Mapping[str, Path]) -> list[str]:
        """Runs `words` as `user`, on a read-only root, with no capabilities. It shares our network, for loopback."""
        # A container runtime makes the mount points in a layer of its own, too.
        for folder in ("/proc", "/dev", *mounts):
            (self.root / folder.lstrip("/")).mkdir(parents=True, exist_ok=True)
        command = ["bwrap", "--unshare-all", "--unshare-user", "--share-net", "--die-with-parent", "--as-pid-1"]
        command += ["--uid", str(user), "--gid", str(user), "--cap-drop", "ALL", "--clearenv"]
        command += ["--ro-bind", str(self.root), "/", "--proc", "/proc", "--dev", "/dev"]
        command += ["--chdir", self.config.get("WorkingDir") or "/"]
        for path, source in mounts.items():
            command += ["--ro-bind", str(source), path]
        for name, value in (dict(pair.split("=", 1) for pair in self.config["Env"]) | dict(env)).items():
            command += ["--setenv", name, value]
        return [*command, "--", *words]
