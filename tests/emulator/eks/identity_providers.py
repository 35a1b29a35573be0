"""OIDC identity provider configs. Adding and removing one are updates of the cluster."""

import uuid

from emulator.calls import Json
from emulator.eks import updates
from emulator.eks.state import Resource, child_of, cluster_of, given, in_use, invalid, listing
from emulator.service import Operations, Request

operations = Operations()

KIND = "identity provider config"


@operations.on("AssociateIdentityProviderConfig")
def associate(request: Request) -> Json:
    cluster, oidc = cluster_of(request), request["oidc"]
    name = oidc["identityProviderConfigName"]
    updates.require_idle(cluster, request.operation)
    for other in cluster.children[KIND]:
        raise in_use(f"Identity provider config {other} is already associated with cluster {cluster.name}")
    if not oidc["issuerUrl"].startswith("https://"):
        raise invalid("The issuerUrl must begin with https://")
    arn = cluster.region.arn(f"identityproviderconfig/{cluster.name}/oidc/{name}/{uuid.uuid4()}")
    record = oidc | given(request, "tags") | {"identityProviderConfigArn": arn, "status": "CREATING"}
    config = cluster.region.add(KIND, name, arn, record, cluster)
    params = {"IdentityProviderConfig": [{"type": "oidc", "name": name}]}
    result = updates.begin(cluster, request.operation, params, lambda: _activate(config), undo=config.remove)
    return result | {"tags": config.record["tags"]}


@operations.on("DescribeIdentityProviderConfig")
def describe(request: Request) -> Json:
    return {"identityProviderConfig": {"oidc": _config(request).record}}


@operations.on("ListIdentityProviderConfigs")
def list_configs(request: Request) -> Json:
    configs = {name: {"type": "oidc", "name": name} for name in cluster_of(request).children[KIND]}
    return listing(request, "identityProviderConfigs", configs)


@operations.on("DisassociateIdentityProviderConfig")
def disassociate(request: Request) -> Json:
    config, params = _config(request), {"IdentityProviderConfig": [request["identityProviderConfig"]]}
    result = updates.begin(cluster_of(request), request.operation, params, config.remove, lambda: _activate(config))
    config.record["status"] = "DELETING"
    return result


def _activate(config: Resource) -> None:
    config.record["status"] = "ACTIVE"


def _config(request: Request) -> Resource:
    if request["identityProviderConfig"]["type"] != "oidc":
        raise invalid("The only type of identity provider config is oidc")
    return child_of(request, KIND, request["identityProviderConfig"]["name"])
