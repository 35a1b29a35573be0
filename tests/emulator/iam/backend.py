"""moto's IAM state, with names that ignore case and AWS's managed policies loaded one at a time."""

import json
from collections import Counter, UserDict
from dataclasses import dataclass
from functools import cache
from typing import Any

from moto.iam.aws_managed_policies import aws_managed_policies_data
from moto.iam.models import AWSManagedPolicy, IAMBackend, Role, iam_backends
from moto.iam.utils import random_role_id

from emulator.calls import AwsError, Json
from emulator.service import Request

AWS_POLICY_PREFIX = "arn:aws:iam::aws:policy"
DEFAULT_SESSION_SECONDS = 3600


class ByName(UserDict[str, Any]):
    def __getitem__(self, name: str) -> Any:
        return self.data[name.lower()]

    def __setitem__(self, name: str, entity: Any) -> None:
        self.data[name.lower()] = entity

    def __delitem__(self, name: str) -> None:
        del self.data[name.lower()]

    def __contains__(self, name: object) -> bool:
        return str(name).lower() in self.data


@dataclass
class RoleDeletion:
    role: Any
    due: float
    failure: str | None
    status: str = "IN_PROGRESS"


class Backend(IAMBackend):
    users: Any
    groups: Any
    instance_profiles: Any

    def __init__(self, region_name: str, account_id: str) -> None:
        super().__init__(region_name, account_id)
        self.users, self.groups, self.instance_profiles = ByName(), ByName(), ByName()
        self.roles_by_name = ByName()
        self.policy_names: set[str] = set()
        self.policy_arns: dict[str, str] = {}
        self.boundary_uses: Counter[str | None] = Counter()
        self.role_deletions: dict[str, RoleDeletion] = {}
        self.deletion_failures: list[str] = []

    def _init_aws_policies(self) -> list[Any]:
        return []

    def add_role(
        self, name: str, trust_policy: str, path: str, description: str | None, linked_service: str | None = None
    ) -> Any:
        """In place of `create_role`, which reads every role to find a duplicate."""
        if name in self.roles_by_name:
            raise AwsError("EntityAlreadyExists", f"Role with name {name} already exists.")
        identifier = random_role_id(self.account_id)
        role: Any = Role(  # type: ignore[abstract]
            self.account_id, "aws", identifier, name, trust_policy, path, None, "", [], None, linked_service
        )
        role.description, role.max_session_duration = description, DEFAULT_SESSION_SECONDS
        self.roles[identifier] = self.roles_by_name[name] = role
        return role

    def delete_role(self, role_name: str) -> None:
        super().delete_role(self.get_role(role_name).name)
        self.set_boundary(self.roles_by_name.pop(role_name), None)

    def delete_user(self, user_name: str) -> None:
        user = self.get_user(user_name)
        super().delete_user(user_name)
        self.set_boundary(user, None)

    def set_boundary(self, entity: Any, arn: str | None) -> None:
        self.boundary_uses[boundary_of(entity)] -= 1
        self.boundary_uses[arn] += 1
        entity.permissions_boundary_arn = arn

    def get_role(self, role_name: str) -> Any:
        return _named(self.roles_by_name, role_name, "The role with name")

    def get_group(self, group_name: str) -> Any:
        return _named(self.groups, group_name, "The group with name")

    def get_instance_profile(self, profile_name: str) -> Any:
        return _named(self.instance_profiles, profile_name, "Instance Profile")

    def get_policy(self, policy_arn: str) -> Any:
        if not policy_arn.startswith("arn:") or ":policy/" not in policy_arn:
            raise AwsError("InvalidInput", f"ARN {policy_arn} is not valid.")
        policy_arn = self.spelled(policy_arn)
        if policy_arn not in self.managed_policies:
            data = aws_policies().get(policy_arn) if policy_arn.startswith(AWS_POLICY_PREFIX) else None
            if data is None:
                raise AwsError("NoSuchEntity", f"Policy {policy_arn} does not exist or is not attachable.")
            name = policy_arn.rpartition("/")[2]
            self.managed_policies[policy_arn] = AWSManagedPolicy.from_data(name, self.account_id, "aws", data)
        return self.managed_policies[policy_arn]

    def spelled(self, policy_arn: str) -> str:
        """IAM finds a policy whatever the case of its ARN, and shows its own spelling: terraform-provider-aws#11839."""
        known = _aws_policy_arns() if policy_arn.startswith(AWS_POLICY_PREFIX) else self.policy_arns
        return known.get(policy_arn.lower(), policy_arn)

    def local_policies(self) -> list[Any]:
        return [policy for policy in self.managed_policies.values() if not isinstance(policy, AWSManagedPolicy)]

    def principal(self, arn: str) -> Any:
        """The role or user with exactly this ARN, path included, or None."""
        entity = (self.roles_by_name if ":role/" in arn else self.users).get(arn.rpartition("/")[2])
        return entity if entity and entity.arn == arn else None


iam_backends.backend = Backend


def backend_of(account: str) -> Any:
    return iam_backends[account]["aws"]


def entity_of(request: Request, kind: str) -> Any:
    backend = backend_of(request.account)
    lookup, member = {
        "Role": (backend.get_role, "RoleName"),
        "User": (backend.get_user, "UserName"),
        "Group": (backend.get_group, "GroupName"),
        "InstanceProfile": (backend.get_instance_profile, "InstanceProfileName"),
        "Policy": (backend.get_policy, "PolicyArn"),
        "OpenIDConnectProvider": (backend.get_open_id_connect_provider, "OpenIDConnectProviderArn"),
    }[kind]
    return lookup(request[member])


def modifiable(request: Request, kind: str) -> Any:
    """The entity, unless AWS owns it."""
    entity = entity_of(request, kind)
    if kind == "Role" and entity._linked_service:
        message = (
            f"Cannot perform the operation on the protected role '{entity.name}' - this role is only modifiable by AWS"
        )
        raise AwsError("UnmodifiableEntity", message)
    if isinstance(entity, AWSManagedPolicy):
        raise AwsError("AccessDenied", "Cannot modify policies outside your own account.", 403)
    return entity


def boundary_of(entity: Any) -> str | None:
    return getattr(entity, "permissions_boundary_arn", None)


@cache
def aws_policies() -> dict[str, Json]:
    catalogue = json.loads(aws_managed_policies_data)
    return {f"{AWS_POLICY_PREFIX}{data['Path']}{name}": data for name, data in catalogue.items()}


@cache
def _aws_policy_arns() -> dict[str, str]:
    return {arn.lower(): arn for arn in aws_policies()}


def _named(entities: ByName, name: str, noun: str) -> Any:
    if name not in entities:
        raise AwsError("NoSuchEntity", f"{noun} {name} cannot be found.")
    return entities[name]
