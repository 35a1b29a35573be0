"""What the checkout holds. Services and kinds are discovered, so a new one needs no edit here."""

import os
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parents[2]


def load_yaml(path: Path) -> list[dict[str, Any]]:
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    return [document for document in yaml.load_all(path.read_text(), loader) if document]


def services() -> list[str]:
    return sorted(hints.parent.name for hints in ROOT.glob("services/*/generator.yaml"))


def crds(*folders: str) -> list[dict[str, Any]]:
    """Fresh copies of the CRDs in the given folders of crds/, or in all of them."""
    files = (file for folder in folders or ["*"] for file in sorted(ROOT.glob(f"crds/{folder}/*.yaml")))
    return [crd for file in files for crd in load_yaml(file) if crd.get("kind") == "CustomResourceDefinition"]


def kinds(service: str) -> list[str]:
    return [crd["spec"]["names"]["kind"] for crd in crds(service)]


def binary(name: str) -> Path:
    """A built program, from $TACK_TEST_BIN_DIR or else from cargo's dev profile."""
    target = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
    path = Path(os.environ.get("TACK_TEST_BIN_DIR") or target / "debug").resolve() / name
    if not path.exists():
        raise FileNotFoundError(f"{path} does not exist: run `make build`")
    return path
