"""Tags, alike for every kind. moto keeps them five ways, and loses a user's when its path changes."""

from functools import partial

from emulator.calls import AwsError, Json
from emulator.iam import views
from emulator.iam.backend import entity_of
from emulator.service import Operations, Request

operations = Operations()

_LIMIT = 50


def merged(kind: str, current: dict[str, str], request: Request) -> dict[str, str]:
    """`current` plus the request's tags. Raises before anything is stored."""
    added = {tag["Key"]: tag["Value"] for tag in request.get("Tags", [])}
    identities = {_identity(kind, key) for key in added}
    if len(identities) < len(request.get("Tags", [])):
        raise AwsError("InvalidInput", "Duplicate tag keys found. Please note that Tag keys are case insensitive.")
    if any(key.lower().startswith("aws:") for key in added):
        raise AwsError("InvalidInput", "Tag keys beginning with aws: are reserved for system use.")
    result = {key: value for key, value in current.items() if _identity(kind, key) not in identities} | added
    if len(result) > _LIMIT:
        raise AwsError("LimitExceeded", f"The number of tags has reached the maximum limit of {_LIMIT}.")
    return result


def _identity(kind: str, key: str) -> str:
    return key.lower() if kind in ("Role", "User") else key


def _tag(kind: str, request: Request) -> Json:
    entity = entity_of(request, kind)
    if not request["Tags"]:
        raise AwsError("InvalidInput", "At least one tag is required.")
    entity.tag_values = merged(kind, getattr(entity, "tag_values", {}), request)
    return {}


def _untag(kind: str, request: Request) -> Json:
    entity = entity_of(request, kind)
    removed = {_identity(kind, key) for key in request["TagKeys"]}
    current = getattr(entity, "tag_values", {})
    entity.tag_values = {key: value for key, value in current.items() if _identity(kind, key) not in removed}
    return {}


def _list(kind: str, request: Request) -> Json:
    found, paging = views.one_page(request, {tag["Key"]: tag for tag in views.tags(entity_of(request, kind))})
    return {"Tags": found} | paging


for _kind in ("Role", "User", "Policy", "InstanceProfile", "OpenIDConnectProvider"):
    operations[f"Tag{_kind}"] = partial(_tag, _kind)
    operations[f"Untag{_kind}"] = partial(_untag, _kind)
    operations[f"List{_kind}Tags"] = partial(_list, _kind)
