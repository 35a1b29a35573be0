"""ECR is moto's, with paging, tag limits, exclusion filters, and policies that come back reformatted."""

import json
from contextlib import suppress
from dataclasses import replace
from typing import Any
from uuid import NAMESPACE_URL, uuid5

from moto.ecr.models import ecr_backends

from emulator import documents, ecr_prefixes
from emulator.calls import AwsError, Json
from emulator.moto_bridge import forget, moto
from emulator.service import Operations, Request, page

_operations = Operations(ecr_prefixes.operations)

_TAG_LIMIT = 50


def handle(request: Request) -> Json:
    if request.get("registryId", request.account) != request.account:
        raise AwsError("AccessDeniedException", f"Not authorized to use the registry {request['registryId']}")
    return _operations.get(request.operation, moto)(request)


def reset(account: str | None) -> None:
    forget(ecr_backends, account)


def inventory(account: str, region: str) -> list[str]:
    repositories = ecr_backends[account][region].repositories.values()
    return [*(repository.arn for repository in repositories), *ecr_prefixes.inventory(account, region)]


@_operations.on("CreateRepository")
def _create_repository(request: Request) -> Json:
    _check_tags(request.get("tags", []))
    encryption = request.get("encryptionConfiguration", {"encryptionType": "AES256"})
    if encryption["encryptionType"] == "AES256" and encryption.get("kmsKey"):
        raise _invalid("kmsKey", "A key can only be given with encryption type KMS or KMS_DSSE")
    if encryption["encryptionType"] != "AES256":
        encryption = encryption | {"kmsKey": _key_arn(request, encryption.get("kmsKey") or "alias/aws/ecr")}
    scanning = {"scanOnPush": False} | request.get("imageScanningConfiguration", {})
    settings = {"encryptionConfiguration": encryption, "imageScanningConfiguration": scanning}
    return moto(replace(request, input=request.input | settings))


@_operations.on("PutImageScanningConfiguration")
def _put_scanning(request: Request) -> Json:
    # The member defaults to false, so the Rust SDK leaves it out when it is.
    scanning = {"scanOnPush": False} | request["imageScanningConfiguration"]
    return moto(replace(request, input=request.input | {"imageScanningConfiguration": scanning}))


@_operations.on("DescribeRepositories")
def _describe_repositories(request: Request) -> Json:
    if "repositoryNames" in request.input:
        if "maxResults" in request.input or "nextToken" in request.input:
            raise _invalid("maxResults", "Paging cannot be used with repositoryNames")
        return moto(request)
    names = {name: name for name in _backend(request).repositories}
    found, token = page(names, request.get("nextToken"), request.get("maxResults", 100), "InvalidParameterException")
    return (
        moto(replace(request, input={"repositoryNames": found})) | {"nextToken": token}
        if found
        else {"repositories": []}
    )


@_operations.on("PutImageTagMutability")
def _put_mutability(request: Request) -> Json:
    filters = request.get("imageTagMutabilityExclusionFilters")
    _backend(request).validate_image_tag_mutability_params_compatibility(request["imageTagMutability"], filters)
    return moto(request) | {"imageTagMutabilityExclusionFilters": filters}


@_operations.on("TagResource")
def _tag_repository(request: Request) -> Json:
    _check_tags(_backend(request).list_tags_for_resource(request["resourceArn"])["tags"] + request["tags"])
    return moto(request)


@_operations.on("SetRepositoryPolicy")
def _set_policy(request: Request) -> Json:
    document = documents.parse(request["policyText"], _invalid("PolicyText", "Invalid repository policy provided"))
    text = json.dumps(document, indent=2, separators=(",", " : "), ensure_ascii=False)
    return moto(replace(request, input=request.input | {"policyText": text}))


@_operations.on("PutLifecyclePolicy")
def _put_lifecycle_policy(request: Request) -> Json:
    refusal = _invalid("LifecyclePolicyText", "Lifecycle policy validation failure: it is not a JSON object")
    document = documents.parse(request["lifecyclePolicyText"], refusal)
    # ECR puts the rules in order of priority: terraform-provider-aws#22639. moto refuses malformed ones below.
    with suppress(AttributeError, KeyError, TypeError):
        document["rules"].sort(key=lambda rule: rule["rulePriority"])
    return moto(replace(request, input=request.input | {"lifecyclePolicyText": documents.compact(document)}))


def _backend(request: Request) -> Any:
    return ecr_backends[request.account][request.region]


def _key_arn(request: Request, key: str) -> str:
    """ECR takes an ID or an alias too, and returns the key's ARN: cloudposse/terraform-aws-ecr#85."""
    name = key.rpartition(":")[2]
    # There is no KMS here, so an alias stands for a key whose ID is made from it.
    identifier = uuid5(NAMESPACE_URL, name) if name.startswith("alias/") else name.removeprefix("key/")
    place = key.rpartition(":")[0] or f"arn:aws:kms:{request.region}:{request.account}"
    return f"{place}:key/{identifier}"


def _check_tags(tags: list[Json]) -> None:
    keys = {tag["Key"] for tag in tags}
    if len(keys) > _TAG_LIMIT:
        raise AwsError("TooManyTagsException", f"A repository takes at most {_TAG_LIMIT} tags")
    if any(key.lower().startswith("aws:") for key in keys):
        raise AwsError("InvalidTagParameterException", "Tag keys cannot begin with aws:")


def _invalid(member: str, reason: str) -> AwsError:
    message = f"Invalid parameter at '{member}' failed to satisfy constraint: '{reason}'"
    return AwsError("InvalidParameterException", message)
