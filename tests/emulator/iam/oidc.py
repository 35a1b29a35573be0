"""OpenID Connect providers."""

import hashlib

from emulator.calls import AwsError, Json
from emulator.iam import tags, views
from emulator.iam.backend import backend_of, entity_of
from emulator.moto_bridge import moto
from emulator.service import Operations, Request

operations = Operations()

_KIND = "OpenIDConnectProvider"
_CLIENT_ID_QUOTA = 100
_THUMBPRINT_QUOTA = 5


@operations.on("CreateOpenIDConnectProvider")
def create_provider(request: Request) -> Json:
    backend, url = backend_of(request.account), request["Url"]
    if not url.startswith("https://") or "?" in url:
        raise AwsError(
            "InvalidInput", "Invalid Open ID Connect Provider URL: it must begin with https://, with no query."
        )
    if any(provider.url == url.removeprefix("https://") for provider in backend.open_id_providers.values()):
        raise AwsError("EntityAlreadyExists", f"Provider with url {url} already exists.")
    tag_values = tags.merged(_KIND, {}, request)
    # IAM would fetch the host's certificate. The emulator contacts nobody, and makes a thumbprint up.
    thumbprints = _thumbprints(request) or [hashlib.sha256(url.encode()).hexdigest()[:40]]
    client_ids = list(dict.fromkeys(request.get("ClientIDList", [])))
    provider = backend.create_open_id_connect_provider(url, thumbprints, client_ids, [])
    provider.tag_values = tag_values
    return {"OpenIDConnectProviderArn": provider.arn, "Tags": views.tags(provider) or None}


@operations.on("GetOpenIDConnectProvider")
def get_provider(request: Request) -> Json:
    return moto(request) | {"Tags": views.tags(entity_of(request, _KIND))}


@operations.on("DeleteOpenIDConnectProvider")
def delete_provider(request: Request) -> Json:
    entity_of(request, _KIND)
    return moto(request)


@operations.on("UpdateOpenIDConnectProviderThumbprint")
def update_thumbprints(request: Request) -> Json:
    provider = entity_of(request, _KIND)
    if not request["ThumbprintList"]:
        raise AwsError("InvalidInput", "Thumbprint list must contain at least one entry.")
    provider.thumbprint_list = _thumbprints(request)
    return {}


@operations.on("AddClientIDToOpenIDConnectProvider")
def add_client_id(request: Request) -> Json:
    client_ids = entity_of(request, _KIND).client_id_list
    if request["ClientID"] not in client_ids:
        if len(client_ids) >= _CLIENT_ID_QUOTA:
            message = f"Cannot exceed quota for ClientIdsPerOpenIdConnectProvider: {_CLIENT_ID_QUOTA}"
            raise AwsError("LimitExceeded", message)
        client_ids.append(request["ClientID"])
    return {}


@operations.on("RemoveClientIDFromOpenIDConnectProvider")
def remove_client_id(request: Request) -> Json:
    provider = entity_of(request, _KIND)
    provider.client_id_list = [other for other in provider.client_id_list if other != request["ClientID"]]
    return {}


def _thumbprints(request: Request) -> list[str]:
    thumbprints = [thumbprint.lower() for thumbprint in request.get("ThumbprintList", [])]
    if len(thumbprints) > _THUMBPRINT_QUOTA:
        raise AwsError("InvalidInput", f"Thumbprint list must contain at most {_THUMBPRINT_QUOTA} entries.")
    return thumbprints
