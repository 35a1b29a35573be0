"""The versions of add-ons, and the versions of Kubernetes that each suits.

The numbers are ours, since the real list changes weekly. Its shape is that of DescribeAddonVersions in the API model.
A name or a version that is not listed here is accepted, if it looks like one.
"""

import re

from emulator.calls import Json
from emulator.eks import versions
from emulator.eks.state import invalid, listing
from emulator.service import Operations, Request

operations = Operations()

_VERSION = re.compile(r"v\d+\.(\d+)\.\d+(-[\w.]+)?")
_MINORS = [versions.minor(version) for version in versions.SUPPORTED]
# Oldest first. Each version suits a run of Kubernetes' minor versions, and the newest that suits one is its default.
_OFFERS = {
    "coredns": {
        "v1.10.1-eksbuild.1": range(28, 32),
        "v1.11.4-eksbuild.1": range(31, 33),
        "v1.12.3-eksbuild.1": range(33, 35),
        "v1.13.1-eksbuild.1": range(35, 37),
    },
    "kube-proxy": {f"v1.{minor}.0-eksbuild.1": range(minor, minor + 3) for minor in _MINORS},
    "vpc-cni": {f"v{number}-eksbuild.1": range(28, 37) for number in ("1.17.1", "1.18.6", "1.19.2", "1.20.4")},
}


@operations.on("DescribeAddonVersions")
def describe_addon_versions(request: Request) -> Json:
    asked = [versions.minor(request["kubernetesVersion"])] if "kubernetesVersion" in request.input else _MINORS
    names = [name for name in _OFFERS if request.get("addonName", name) == name]
    return listing(request, "addons", {name: _described(name, asked) for name in names})


def default_version(name: str, minor: int) -> str:
    suiting = [version for version, minors in _OFFERS.get(name, {}).items() if minor in minors]
    return suiting[-1] if suiting else "v1.0.0-eksbuild.1"


def check(name: str, version: str, minor: int, held: str | None) -> None:
    """Refuses a version that a cluster at `minor` cannot take, or cannot take after `held`."""
    if version == held:
        return
    # EKS offers no kube-proxy that is ahead of the control plane: terraform-aws-modules/terraform-aws-eks#2570.
    is_ahead = name == "kube-proxy" and _minor_of(version) > minor
    if is_ahead or not _VERSION.fullmatch(version) or minor not in _OFFERS.get(name, {}).get(version, _MINORS):
        raise invalid("Addon version specified is not supported")
    # terraform-aws-modules/terraform-aws-eks#2749.
    if name == "vpc-cni" and held and abs(_minor_of(version) - _minor_of(held)) > 1:
        raise invalid("Updating VPC-CNI can only go up or down 1 minor version at a time")


def _minor_of(version: str) -> int:
    found = _VERSION.fullmatch(version)
    return int(found[1]) if found else 0


def _described(name: str, asked: list[int]) -> Json:
    offers = []
    for version, minors in reversed(_OFFERS[name].items()):
        suited = [
            {"clusterVersion": f"1.{minor}", "defaultVersion": version == default_version(name, minor)}
            for minor in asked
            if minor in minors
        ]
        if suited:
            offers.append({"addonVersion": version, "compatibilities": suited})
    return {"addonName": name, "addonVersions": offers}
