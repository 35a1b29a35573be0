"""The Kubernetes versions on offer."""

from emulator.eks.state import invalid

DEFAULT = "1.34"
SUPPORTED = tuple(f"1.{minor}" for minor in range(28, 37))


def minor(version: str) -> int:
    if version not in SUPPORTED:
        raise invalid(f"unsupported Kubernetes version {version}")
    return int(version.removeprefix("1."))
