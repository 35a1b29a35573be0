"""The checkout as someone else's cargo sees it."""

import os
import subprocess
from pathlib import Path

from .project import ROOT


def publish(repository: Path) -> str:
    """The URL of a repository whose one commit is this checkout as it stands, committed or not."""
    subprocess.run(["git", "init", "--quiet", "--bare", repository], check=True)
    settings = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    git = ["git", f"--git-dir={repository}", f"--work-tree={ROOT}", *settings]
    subprocess.run([*git, "add", "--all"], cwd=ROOT, check=True)
    subprocess.run([*git, "commit", "--quiet", "--no-verify", "--message=Tack"], cwd=ROOT, check=True)
    return repository.as_uri()


def cargo(folder: Path, *words: str | Path) -> bytes:
    """Runs cargo in `folder`. It checks repositories out there, but shares the usual registry."""
    home, usual = folder / ".cargo-home", Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"))
    if not home.exists():
        home.mkdir()
        for name in ("registry", "config.toml"):
            if (usual / name).exists():
                (home / name).symlink_to(usual / name)
    return subprocess.check_output(["cargo", "--quiet", *words], cwd=folder, env=os.environ | {"CARGO_HOME": str(home)})
