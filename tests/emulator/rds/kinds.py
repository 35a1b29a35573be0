"""What all of RDS's kinds share: finding, describing, tagging and slow states.

A resource is moto's object. What moto drops or gets wrong is in the object's `shown`, which a reply lays over moto's.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from moto.rds.models import rds_backends

from emulator import schedule
from emulator.calls import AwsError, Json
from emulator.moto_bridge import moto
from emulator.service import Operations, Request

operations = Operations()


@dataclass(frozen=True)
class Kind:
    name: str
    identifier: str
    store: str
    """The attribute of moto's backend."""
    status: str = "Status"
    errors: str = ""
    """The name in its errors, if that is not its own."""

    @property
    def plural(self) -> str:
        return f"{self.name}s".replace("ys", "ies")

    def held(self, request: Request) -> Any:
        region = "us-east-1" if self is GLOBAL_CLUSTER else request.region
        return vars(rds_backends[request.account][region]).setdefault(self.store, {})

    def find(self, request: Request, name: str | None = None) -> Any:
        name = name or request.get(self.identifier, "")
        if name.startswith("arn:"):
            held = self.held(replace(request, region=name.split(":")[3] or request.region))
            found = next((each for each in held.values() if each.arn.lower() == name.lower()), None)
        else:
            found = self.held(request).get(name)
        if found is None:
            raise AwsError(f"{self.errors or self.name}NotFoundFault", f"{self.name} {name} not found.")
        return found

    def require_free(self, request: Request) -> None:
        if (name := request[self.identifier]) in self.held(request):
            raise AwsError(f"{self.name}AlreadyExistsFault", f"{self.name} {name} already exists.")

    def state(self, resource: Any) -> str:
        return str(shown(resource).get(self.status) or resource.status)

    def require_available(self, resource: Any) -> None:
        if self.state(resource) != "available":
            raise self.wrong_state(f"{resource.resource_id} is not available: it is {self.state(resource)}.")

    def wrong_state(self, message: str) -> AwsError:
        return AwsError(f"Invalid{self.errors or self.name}StateFault", message)

    def view(self, request: Request, resource: Any) -> Json:
        if self is ENDPOINT:
            return {"Status": resource.status} | shown(resource)
        name = resource.db_proxy_name if self is PROXY else resource.resource_id
        asked = replace(request, operation=f"Describe{self.plural}", input={self.identifier: name})
        listed = moto(replace(asked, region=resource.region))[self.plural]
        return _overlaid(next(each for each in listed if each[self.identifier] == name), resource)

    def reply(self, request: Request, resource: Any) -> Json:
        return self.view(request, resource) if self is ENDPOINT else {self.name: self.view(request, resource)}

    def begin(self, request: Request, resource: Any, state: str, then: Callable[[], object] | None = None) -> Json:
        """Begins a slow state, and replies. Its end is ignored if another state has taken its place."""

        def end() -> None:
            if shown(resource).get(self.status) == state:
                del shown(resource)[self.status]
                if then:
                    then()

        shown(resource)[self.status] = state
        schedule.later(request.account, end)
        return self.reply(request, resource)

    def delete(self, request: Request, resource: Any, then: Callable[[], object] | None = None) -> Json:
        def remove() -> None:
            held = self.held(request)
            for name in [name for name, each in held.items() if each is resource]:
                del held[name]
            if then:
                then()

        self.require_not_deleting(resource)
        return self.begin(request, resource, "deleting", remove)

    def require_not_deleting(self, resource: Any) -> None:
        if self.state(resource) == "deleting":
            raise self.wrong_state(f"{resource.resource_id} is already being deleted.")


INSTANCE = Kind("DBInstance", "DBInstanceIdentifier", "databases", "DBInstanceStatus")
CLUSTER = Kind("DBCluster", "DBClusterIdentifier", "clusters")
SNAPSHOT = Kind("DBSnapshot", "DBSnapshotIdentifier", "database_snapshots")
CLUSTER_SNAPSHOT = Kind("DBClusterSnapshot", "DBClusterSnapshotIdentifier", "cluster_snapshots")
SUBNET_GROUP = Kind("DBSubnetGroup", "DBSubnetGroupName", "subnet_groups")
PARAMETERS = Kind("DBParameterGroup", "DBParameterGroupName", "db_parameter_groups")
CLUSTER_PARAMETERS = Kind(
    "DBClusterParameterGroup", "DBClusterParameterGroupName", "db_cluster_parameter_groups", errors="DBParameterGroup"
)
PROXY = Kind("DBProxy", "DBProxyName", "db_proxies")
GLOBAL_CLUSTER = Kind("GlobalCluster", "GlobalClusterIdentifier", "global_clusters")
ENDPOINT = Kind("DBClusterEndpoint", "DBClusterEndpointIdentifier", "custom_endpoints")

_BY_TYPE = {
    "cluster": CLUSTER,
    "cluster-endpoint": ENDPOINT,
    "cluster-pg": CLUSTER_PARAMETERS,
    "cluster-snapshot": CLUSTER_SNAPSHOT,
    "db": INSTANCE,
    "db-proxy": PROXY,
    "global-cluster": GLOBAL_CLUSTER,
    "pg": PARAMETERS,
    "snapshot": SNAPSHOT,
    "subgrp": SUBNET_GROUP,
}
ALL = tuple(_BY_TYPE.values())
_DESCRIBED = {f"Describe{kind.plural}": kind for kind in ALL if kind is not ENDPOINT}


def shown(resource: Any) -> Json:
    members: Json = vars(resource).setdefault("shown", {})
    return members


def bad_value(message: str) -> AwsError:
    return AwsError("InvalidParameterValue", message)


def bad_combination(message: str) -> AwsError:
    return AwsError("InvalidParameterCombination", message)


@operations.on(*_DESCRIBED)
def _describe(request: Request) -> Json:
    kind = _DESCRIBED[request.operation]
    if request.get(kind.identifier):
        return {kind.plural: [kind.view(request, kind.find(request))]}
    found = moto(request)
    listed = [_overlaid(each, kind.find(request, each[kind.identifier])) for each in found.get(kind.plural, [])]
    return found | {kind.plural: listed}


@operations.on("AddTagsToResource", "ListTagsForResource", "RemoveTagsFromResource")
def _tags(request: Request) -> Json:
    """moto knows the ARNs of only some kinds, and accepts those of resources that are gone."""
    parts = request["ResourceName"].split(":")
    if len(parts) < 7 or parts[5] not in _BY_TYPE:
        return moto(request)
    resource = _BY_TYPE[parts[5]].find(request, request["ResourceName"])
    resource.add_tags([{"Value": ""} | tag for tag in request.get("Tags", [])])
    resource.remove_tags(request.get("TagKeys", []))
    return {"TagList": resource.tags}


def _overlaid(described: Json, resource: Any) -> Json:
    found = described | shown(resource) | {"TagList": resource.tags}
    if found.get("MasterUserSecret") and found.get("MasterUserSecretKmsKeyId"):
        found["MasterUserSecret"]["KmsKeyId"] = found["MasterUserSecretKmsKeyId"]
    # AWS's model warns that an instance may show no endpoint while it is being created.
    if found.get("DBInstanceStatus") == "creating":
        del found["Endpoint"]
    return found
