"""What EKS asks of IAM."""

import re
import uuid
from typing import Any

from emulator.calls import AwsError
from emulator.eks.state import Region, Resource, invalid
from emulator.iam import trust
from emulator.iam.backend import backend_of

_ROLE_ARN = re.compile(r"arn:aws:iam::(?P<account>\d{12}):role/.+")


def require_role(region: Region, arn: str, missing: str, service: str = "", distrusted: str = "") -> Any:
    """Each kind words its refusals differently, and controllers tell by the words that IAM may only be late."""
    parts = _ROLE_ARN.fullmatch(arn)
    if parts is None:
        raise invalid(f"The role ARN {arn} is not valid")
    if parts["account"] != region.account:
        raise AwsError("AccessDeniedException", "Cross-account pass role is not allowed.")
    role = backend_of(region.account).principal(arn)
    if role is None:
        raise invalid(missing)
    if service and not trust.admits(role, service):
        raise invalid(distrusted)
    return role


def hold_in_instance_profile(owner: Resource, role: Any) -> None:
    """EKS keeps a node role in a profile of its own, which blocks the role's deletion."""
    backend, name = backend_of(owner.region.account), f"eks-{uuid.uuid4()}"
    backend.create_instance_profile(name, "/", [role.name])
    owner.cleanups.append(lambda: backend.instance_profiles.pop(name, None))
