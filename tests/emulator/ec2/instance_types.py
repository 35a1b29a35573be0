"""What an instance type's name says about it."""

import re

from . import model
from .errors import invalid_value
from .model import Record


def check(instance_type: str) -> None:
    if instance_type not in model.shape("InstanceType")["enum"]:
        raise invalid_value("InstanceType", instance_type)


def is_burstable(instance_type: str) -> bool:
    return re.match(r"t\d", instance_type) is not None


def default_credits(instance_type: str) -> str:
    return "unlimited" if is_burstable(instance_type) and not instance_type.startswith("t2") else "standard"


def default_cpu_options(instance_type: str) -> Record:
    multiple = re.search(r"\.(\d*)xlarge", instance_type)
    return {"CoreCount": 2 * int(multiple[1] or 1) if multiple else 1, "ThreadsPerCore": 2}
