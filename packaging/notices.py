"""Prints the licences and notices of the crates that go into the named programs: `notices.py PROGRAM...`."""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

Package = dict[str, Any]

NAMES = ("licen", "copying", "copyright", "notice", "unlicense")


def linked_packages(programs: list[str]) -> list[Package]:
    """Other people's packages that the programs depend on at run time, on this platform."""
    command = ["cargo", "metadata", "--locked", "--quiet", "--format-version=1", "--filter-platform=host-tuple"]
    metadata = json.loads(subprocess.check_output(command, cwd=Path(__file__).parent))
    packages = {package["id"]: package for package in metadata["packages"]}
    dependencies = {node["id"]: node["deps"] for node in metadata["resolve"]["nodes"]}
    owners = {target["name"]: ours for ours in metadata["workspace_members"] for target in packages[ours]["targets"]}
    pending, reached = [owners[program] for program in programs], set()
    while pending:
        if (package := pending.pop()) not in reached:
            reached.add(package)
            pending += [it["pkg"] for it in dependencies[package] if any(not use["kind"] for use in it["dep_kinds"])]
    return sorted((packages[it] for it in reached if packages[it]["source"]), key=title)


def title(package: Package) -> str:
    return f"{package['name']} {package['version']}"


def texts(package: Package) -> list[str]:
    """A crate that bundles C code keeps that code's licence in a subfolder."""
    files = sorted(Path(package["manifest_path"]).parent.rglob("*"))
    notices = (file for file in files if file.name.lower().startswith(NAMES) and file.suffix != ".rs")
    return [file.read_text(errors="replace").strip() for file in notices if file.is_file()]


def main() -> None:
    packages = linked_packages(sys.argv[1:])
    print("This program includes Rust's standard library (MIT OR Apache-2.0), and these crates:\n")
    users = defaultdict(list)
    for package in packages:
        print(f"{title(package)} ({package['license']})")
        for text in dict.fromkeys(texts(package)):
            users[text].append(title(package))
    for text, titles in users.items():
        print(f"\n{'=' * 80}\n{', '.join(titles)}\n\n{text}")


if __name__ == "__main__":
    main()
