"""ECR's pull-through cache rules and repository creation templates, which moto lacks. Both are kept by prefix."""

from dataclasses import dataclass
from typing import Any

from moto.ecr.models import ecr_backends

from emulator import clock
from emulator.calls import AwsError, Json
from emulator.service import Operations, Request, page

operations = Operations()


@dataclass(frozen=True)
class _Kind:
    name: str
    key: str
    error: str
    defaults: Json


# The defaults are those of AWS's model.
_RULE = _Kind(
    "pullThroughCacheRule", "ecrRepositoryPrefix", "PullThroughCacheRule", {"upstreamRepositoryPrefix": "ROOT"}
)
_TEMPLATE = _Kind(
    "repositoryCreationTemplate",
    "prefix",
    "Template",
    {"encryptionConfiguration": {"encryptionType": "AES256"}, "imageTagMutability": "MUTABLE"},
)


def inventory(account: str, region: str) -> list[str]:
    return [f"{kind.name}/{prefix}" for kind in (_RULE, _TEMPLATE) for prefix in _kept(kind, account, region)]


@operations.on("CreatePullThroughCacheRule", "CreateRepositoryCreationTemplate")
def create(request: Request) -> Json:
    kind, records = _place(request)
    # A template's prefix is stored without its slash: cdk-real-drift#515. AWS's model says as much of a rule's.
    prefix, now = request[kind.key].removesuffix("/"), clock.timestamp(request.account)
    if prefix in records:
        raise AwsError(f"{kind.error}AlreadyExistsException", f"The prefix {prefix} is taken")
    own = {kind.key: prefix, "registryId": request.account, "createdAt": now, "updatedAt": now}
    records[prefix] = kind.defaults | request.input | own
    return _reply(kind, records[prefix])


@operations.on("DescribePullThroughCacheRules", "DescribeRepositoryCreationTemplates")
def describe(request: Request) -> Json:
    kind, records = _place(request)
    asked = {prefix: _record(request, prefix) for prefix in request.get(f"{kind.key}es", records)}
    found, token = page(asked, request.get("nextToken"), request.get("maxResults", 100), "InvalidParameterException")
    return {f"{kind.name}s": found, "nextToken": token, "registryId": request.account}


@operations.on("UpdatePullThroughCacheRule", "UpdateRepositoryCreationTemplate")
def update(request: Request) -> Json:
    """Terraform's provider sends only what has changed, and an empty text or list to clear a member."""
    kind, _ = _place(request)
    record = _record(request, request[kind.key])
    if "imageTagMutability" in request.input:
        record.pop("imageTagMutabilityExclusionFilters", None)
    record |= request.input | {"updatedAt": clock.timestamp(request.account)}
    return _reply(kind, record)


@operations.on("DeletePullThroughCacheRule", "DeleteRepositoryCreationTemplate")
def delete(request: Request) -> Json:
    kind, records = _place(request)
    return _reply(kind, records.pop(_record(request, request[kind.key])[kind.key]))


def _kept(kind: _Kind, account: str, region: str) -> dict[str, Json]:
    records: dict[str, Any] = vars(ecr_backends[account][region]).setdefault(kind.name, {})
    return records


def _place(request: Request) -> tuple[_Kind, dict[str, Json]]:
    kind = _TEMPLATE if "Template" in request.operation else _RULE
    return kind, _kept(kind, request.account, request.region)


def _record(request: Request, prefix: str) -> Json:
    kind, records = _place(request)
    if prefix not in records:
        raise AwsError(f"{kind.error}NotFoundException", f"Nothing has the prefix {prefix}")
    return records[prefix]


def _reply(kind: _Kind, record: Json) -> Json:
    return {kind.name: record, "registryId": record["registryId"]} if kind is _TEMPLATE else record
