"""Prints the krew manifest for a release: `krew.py VERSION REPOSITORY_URL ARCHIVE...`."""

import hashlib
import json
import sys
from pathlib import Path

# Rust's names for a platform, and Go's, which krew uses.
PLATFORMS = {
    "x86_64-unknown-linux-gnu": {"os": "linux", "arch": "amd64"},
    "aarch64-unknown-linux-gnu": {"os": "linux", "arch": "arm64"},
    "x86_64-apple-darwin": {"os": "darwin", "arch": "amd64"},
    "aarch64-apple-darwin": {"os": "darwin", "arch": "arm64"},
}


def platform(version: str, repository: str, archive: Path) -> dict[str, object]:
    labels = {f"tack-{version}-{triple}.tar.gz": labels for triple, labels in PLATFORMS.items()}.get(archive.name)
    if not labels:
        sys.exit(f"krew.py: {archive.name} is not tack-{version}-<platform>.tar.gz for {', '.join(PLATFORMS)}")
    with archive.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return {
        "selector": {"matchLabels": labels},
        "uri": f"{repository}/releases/download/v{version}/{archive.name}",
        "sha256": digest,
        "files": [{"from": f"tack-{version}/*", "to": "."}],
        "bin": "bin/kubectl-tack",
    }


def main() -> None:
    if len(sys.argv) < 4:
        sys.exit("usage: krew.py VERSION REPOSITORY_URL ARCHIVE...")
    version, repository, *archives = sys.argv[1:]
    spec = {
        "version": f"v{version}",
        "homepage": repository,
        "shortDescription": "Plan, import and inspect AWS resources",
        "description": "Shows what Tack's controllers would do with manifests, writes manifests for existing AWS "
        "resources, and says why a stack is not ready.",
        "platforms": [platform(version, repository, Path(archive)) for archive in archives],
    }
    header = {"apiVersion": "krew.googlecontainertools.github.com/v1alpha2", "kind": "Plugin"}
    # JSON is YAML too.
    print(json.dumps(header | {"metadata": {"name": "tack"}, "spec": spec}, indent=2))


if __name__ == "__main__":
    main()
