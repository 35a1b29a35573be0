"""What all of ElastiCache's kinds share: finding, describing, tagging and slow states.

A resource is the record that AWS would describe. Members in lower case are private, and no reply has them.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from moto.elasticache.models import elasticache_backends

from emulator import schedule
from emulator.calls import AwsError, Json
from emulator.moto_bridge import moto
from emulator.service import Operations, Request

operations = Operations()


@dataclass(frozen=True)
class Kind:
    name: str
    identifier: str
    in_arn: str
    status: str = "Status"
    ready: str = "available"
    in_moto: str = ""
    """The attribute of moto's backend, where moto can create the kind."""

    def held(self, request: Request) -> dict[str, Json]:
        found: dict[str, Json] = vars(elasticache_backends[request.account][request.region]).setdefault(self.name, {})
        return found

    def find(self, request: Request, name: str | None = None) -> Json:
        name = name or request.get(self.identifier, "")
        if name not in self.held(request):
            raise AwsError(f"{self.name}NotFoundFault", f"{self.name} {name} not found.")
        return self.held(request)[name]

    def find_ready(self, request: Request, name: str | None = None) -> Json:
        resource = self.find(request, name)
        if not self.is_ready(resource):
            raise self.wrong_state(f"{resource[self.identifier]} is not {self.ready}: it is {resource[self.status]}.")
        return resource

    def is_ready(self, resource: Json) -> bool:
        return bool(resource.get(self.status, self.ready) == self.ready)

    def wrong_state(self, message: str) -> AwsError:
        return AwsError(f"Invalid{self.name}StateFault", message)

    def require_free(self, request: Request, name: str | None = None) -> None:
        if (name := name or request[self.identifier]) in self.held(request):
            raise AwsError(f"{self.name}AlreadyExistsFault", f"{self.name} {name} already exists.")

    def made_by_moto(self, request: Request) -> Json:
        """moto checks the input, and gives the first record. Its own copy could never be changed, so it goes."""
        self.require_free(request)
        made = moto(replace(request, input=request.input | {"Tags": []}))
        getattr(elasticache_backends[request.account][request.region], self.in_moto).pop(request[self.identifier])
        record: Json = made.get(self.name, made)
        return record

    def add(self, request: Request, resource: Json) -> Json:
        name = resource[self.identifier]
        self.require_free(request, name)
        resource["ARN"] = f"arn:aws:elasticache:{request.region}:{request.account}:{self.in_arn}:{name}"
        resource["tags"] = {tag["Key"]: tag.get("Value", "") for tag in request.get("Tags", [])}
        self.held(request)[name] = resource
        return resource

    def begin(self, request: Request, resource: Json, state: str, then: Callable[[], object] | None = None) -> Json:
        """Begins a slow state, and replies. Users and their groups are replies by themselves."""

        def end() -> None:
            if resource[self.status] == state:
                resource[self.status] = self.ready
                if then:
                    then()

        resource[self.status] = state
        schedule.later(request.account, end)
        return resource if self.ready == "active" else {self.name: resource}

    def delete(self, request: Request, resource: Json, then: Callable[[], object] | None = None) -> Json:
        def remove() -> None:
            del self.held(request)[resource[self.identifier]]
            if then:
                then()

        return self.begin(request, resource, "deleting", remove)

    def where(self, request: Request, member: str, value: str) -> list[Json]:
        return [each for each in self.held(request).values() if each.get(member) == value]


CLUSTER = Kind("CacheCluster", "CacheClusterId", "cluster", "CacheClusterStatus", in_moto="cache_clusters")
GROUP = Kind("ReplicationGroup", "ReplicationGroupId", "replicationgroup", in_moto="replication_groups")
PARAMETERS = Kind("CacheParameterGroup", "CacheParameterGroupName", "parametergroup")
SERVERLESS = Kind("ServerlessCache", "ServerlessCacheName", "serverlesscache")
SERVERLESS_SNAPSHOT = Kind("ServerlessCacheSnapshot", "ServerlessCacheSnapshotName", "serverlesscachesnapshot")
SNAPSHOT = Kind("Snapshot", "SnapshotName", "snapshot", "SnapshotStatus")
SUBNETS = Kind("CacheSubnetGroup", "CacheSubnetGroupName", "subnetgroup")
USER = Kind("User", "UserId", "user", ready="active", in_moto="users")
USER_GROUP = Kind("UserGroup", "UserGroupId", "usergroup", ready="active")
ALL = (CLUSTER, GROUP, PARAMETERS, SERVERLESS, SERVERLESS_SNAPSHOT, SNAPSHOT, SUBNETS, USER, USER_GROUP)
_DESCRIBED = {f"Describe{kind.name}s": kind for kind in ALL}


def bad_value(message: str) -> AwsError:
    return AwsError("InvalidParameterValue", message)


def bad_combination(message: str) -> AwsError:
    return AwsError("InvalidParameterCombination", message)


def picked(values: Json, *names: str) -> Json:
    return {name: values[name] for name in names if values.get(name) is not None}


@operations.on(*_DESCRIBED)
def _describe(request: Request) -> Json:
    kind = _DESCRIBED[request.operation]
    found = [kind.find(request)] if request.get(kind.identifier) else list(kind.held(request).values())
    if kind is CLUSTER and not request.get("ShowCacheNodeInfo"):
        found = [each | {"CacheNodes": None} for each in found]
    return {f"{kind.name}s": found}


@operations.on("DescribeEvents")
def _events(request: Request) -> Json:
    """The only event is that of a create."""
    kind = {"replication-group": GROUP, "cache-parameter-group": PARAMETERS, "cache-subnet-group": SUBNETS}
    name, source = request["SourceIdentifier"], request["SourceType"]
    event = {"SourceIdentifier": name, "SourceType": source, "Message": f"{kind[source].name} {name} created"}
    return {"Events": [event] if name in kind[source].held(request) else []}


@operations.on("AddTagsToResource", "ListTagsForResource", "RemoveTagsFromResource")
def _tags(request: Request) -> Json:
    """AWS's model warns that a cluster has to be available.

    For groups see hashicorp/terraform-provider-aws#44811, and for serverless caches ekristen/aws-nuke#256.
    """
    *_, in_arn, name = request["ResourceName"].split(":")
    [kind] = (kind for kind in ALL if kind.in_arn == in_arn)
    resource = kind.find(request, name)
    is_exempt = kind is SERVERLESS and resource["Status"] == "modifying"
    if kind in (CLUSTER, GROUP, SERVERLESS) and not (kind.is_ready(resource) or is_exempt):
        if kind is CLUSTER:
            raise AwsError("CacheClusterNotFoundFault", f"{name} is either not present or not available.")
        raise kind.wrong_state("Cluster not in available state to perform tagging operations.")
    tags = resource["tags"]
    tags.update({tag["Key"]: tag.get("Value", "") for tag in request.get("Tags", [])})
    for key in request.get("TagKeys", []):
        tags.pop(key, None)
    return {"TagList": [{"Key": key, "Value": value} for key, value in tags.items()]}
