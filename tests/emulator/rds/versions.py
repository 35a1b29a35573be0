"""Engine versions. AWS picks a minor version for a major one; which one is the emulator's choice."""

import re

from emulator.rds.kinds import bad_combination

_DEFAULTS = {"aurora-mysql": "8.0", "aurora-postgresql": "16", "mariadb": "11.4", "mysql": "8.0", "postgres": "16"}


def full(engine: str, version: str | None) -> str | None:
    """None leaves the choice to moto."""
    version = version or _DEFAULTS.get(engine)
    if engine not in _DEFAULTS or not version or version != major(engine, version):
        return version
    return f"{version}.mysql_aurora.3.08.0" if engine == "aurora-mysql" else f"{version}.4"


def major(engine: str, version: str) -> str:
    return ".".join(version.split(".")[: 1 if "postgres" in engine else 2])


def upgraded(engine: str, current: str, wanted: str, allow_major: bool) -> str:
    if wanted == major(engine, current):
        return current
    target = full(engine, wanted) or wanted
    # Reported in ministryofjustice/cloud-platform-environments#3517.
    if _numbers(target) < _numbers(current):
        raise bad_combination(f"Cannot upgrade {engine} from {current} to {target}")
    # AWS's model, under AllowMajorVersionUpgrade.
    if major(engine, target) != major(engine, current) and not allow_major:
        raise bad_combination(
            "The AllowMajorVersionUpgrade flag must be present when upgrading to a new major version."
        )
    return target


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]
