"""Creating, reading and deleting clusters, and the rules that their updates share."""

import base64
import uuid

from emulator.calls import Json
from emulator.eks import lifecycle, network, versions
from emulator.eks.roles import require_role
from emulator.eks.state import (
    Resource,
    cluster_of,
    in_use,
    invalid,
    invalid_request,
    listing,
    overlaid,
    region_of,
)
from emulator.service import Operations, Request

operations = Operations()

LOG_TYPES = ("api", "audit", "authenticator", "controllerManager", "scheduler")
OPEN_TO_ALL = ["0.0.0.0/0"]
_VPC_DEFAULTS: Json = {
    "securityGroupIds": [],
    "endpointPublicAccess": True,
    "endpointPrivateAccess": False,
    "controlPlaneEgressMode": "AWS_MANAGED",
}
_SCORING = {"type": "LeastAllocated", "resources": [{"name": "cpu", "weight": 1}, {"name": "memory", "weight": 1}]}
_DEFAULTS: Json = {
    "version": versions.DEFAULT,
    "kubernetesNetworkConfig": {"ipFamily": "ipv4", "elasticLoadBalancing": {"enabled": False}},
    "accessConfig": {"authenticationMode": "CONFIG_MAP"},
    "upgradePolicy": {"supportType": "EXTENDED"},
    "deletionProtection": False,
    "controlPlaneScalingConfig": {"tier": "standard"},
    "kubeApiServerConfig": {"eventTtl": "60m", "serviceNodePortRange": {"minPort": 30000, "maxPort": 32767}},
    "kubeSchedulerConfig": {"nodeResourcesFit": {"scoringStrategy": _SCORING}},
    "kubeControllerManagerConfig": {
        "podGcControllerConfig": {"terminatedPodGcThreshold": 12500},
        "horizontalPodAutoscalerControllerConfig": {"horizontalPodAutoscalerSyncPeriod": "15s"},
    },
}


@operations.on("CreateCluster")
def create_cluster(request: Request) -> Json:
    region, name, role = region_of(request.account, request.region), request["name"], request["roleArn"]
    if name in region.clusters:
        raise in_use(f"Cluster already exists with name: {name}")
    record = overlaid(_DEFAULTS, request.input)
    record["accessConfig"] = {"authenticationMode": record["accessConfig"]["authenticationMode"]}
    record["logging"] = regrouped_logging({}, request.get("logging", {}))
    record["kubernetesNetworkConfig"] = _service_network(record["kubernetesNetworkConfig"])
    record["encryptionConfig"] = checked_encryption(request.get("encryptionConfig", [])) or None
    versions.minor(record["version"])
    if any(auto_mode_flags(request.input)):
        check_auto_mode(request, record)
    require_role(
        region,
        role,
        f"Role with arn: {role}, could not be assumed because it does not exist or the trusted entity is not correct",
        "eks.amazonaws.com",
        "Role could not be assumed because the trusted entity is not correct",
    )
    config = record["resourcesVpcConfig"] = _VPC_DEFAULTS | request["resourcesVpcConfig"]
    config["publicAccessCidrs"] = access_list(config)
    network.check_endpoint_access(config)
    config["vpcId"] = network.control_plane_vpc(region, config)
    group = config["clusterSecurityGroupId"] = network.create_cluster_group(region, name, config["vpcId"])

    arn = region.arn(f"cluster/{name}")
    cluster = region.add("cluster", name, arn, record | {"arn": arn, "platformVersion": "eks.1"})
    cluster.cleanups.append(lambda: network.delete_cluster_group(region, group))
    hold_network(cluster)
    lifecycle.begin_creating(cluster, _endpoint(region.name))
    return {"cluster": cluster.record}


@operations.on("DescribeCluster")
def describe_cluster(request: Request) -> Json:
    return {"cluster": cluster_of(request).record}


@operations.on("ListClusters")
def list_clusters(request: Request) -> Json:
    return listing(request, "clusters", {name: name for name in region_of(request.account, request.region).clusters})


@operations.on("DeleteCluster")
def delete_cluster(request: Request) -> Json:
    cluster = cluster_of(request)
    if cluster.record["deletionProtection"]:
        raise invalid_request(f"Cluster {cluster.name} has deletion protection enabled and cannot be deleted")
    if cluster.children["node group"]:
        raise in_use("Cluster has nodegroups attached")
    if cluster.children["Fargate profile"]:
        raise in_use("Cluster has Fargate profiles attached")
    if cluster.status == "CREATING":
        raise in_use(f"Cannot delete because cluster {cluster.name} is in CREATING state")
    lifecycle.begin_deleting(cluster)
    return {"cluster": cluster.record}


def hold_network(cluster: Resource) -> None:
    config = cluster.record["resourcesVpcConfig"]
    network.hold(cluster, config["subnetIds"], [*config["securityGroupIds"], config["clusterSecurityGroupId"]])


def access_list(config: Json) -> list[str]:
    """A cluster that was never public has none: Cloud Custodian's recordings, and aws/containers-roadmap#2002."""
    return config.get("publicAccessCidrs") or (OPEN_TO_ALL if config["endpointPublicAccess"] else [])


def regrouped_logging(current: Json, change: Json) -> Json:
    """EKS reports one entry of enabled types and one of disabled types, however they were given."""
    enabled = dict.fromkeys(LOG_TYPES, False)
    for setup in (*current.get("clusterLogging", []), *change.get("clusterLogging", [])):
        enabled |= dict.fromkeys(setup.get("types", []), setup.get("enabled", False))
    groups = [{"types": [name for name in LOG_TYPES if enabled[name] is on], "enabled": on} for on in (True, False)]
    return {"clusterLogging": [group for group in groups if group["types"]]}


def checked_encryption(entries: list[Json]) -> list[Json]:
    for entry in entries:
        if not entry.get("provider", {}).get("keyArn", "").startswith("arn:aws:kms:"):
            raise invalid("The keyArn for encryption must be the ARN of a KMS key")
        if entry.get("resources", ["secrets"]) not in ([], ["secrets"]):
            raise invalid("Invalid k8s resource for encryption: only secrets is supported")
    return [
        {"provider": {"keyArn": _key_arn(entry["provider"]["keyArn"])}, "resources": ["secrets"]} for entry in entries
    ]


def auto_mode_flags(values: Json) -> list[bool | None]:
    return [
        values.get("computeConfig", {}).get("enabled"),
        values.get("storageConfig", {}).get("blockStorage", {}).get("enabled"),
        values.get("kubernetesNetworkConfig", {}).get("elasticLoadBalancing", {}).get("enabled"),
    ]


def check_auto_mode(request: Request, record: Json) -> None:
    """For a request that turns any part of Auto Mode on. `record` is the cluster as it would be afterwards."""
    if not all(auto_mode_flags(request.input)):
        raise invalid(
            "For EKS Auto Mode, please ensure that all required configs, including computeConfig, "
            "kubernetesNetworkConfig, and blockStorage are all either fully enabled or fully disabled."
        )
    if record["accessConfig"]["authenticationMode"] == "CONFIG_MAP":
        raise invalid("EKS Auto Mode is only supported on API_AND_CONFIG_MAP or API authentication mode")
    compute = request["computeConfig"]
    if compute.get("nodePools") and not record["computeConfig"].get("nodeRoleArn"):
        raise invalid("When Compute Config nodePools is not empty, nodeRoleArn cannot be null or empty")
    if role := compute.get("nodeRoleArn"):
        # EKS takes the role only beside node pools: terraform-aws-modules/terraform-aws-eks#3483.
        if not compute.get("nodePools"):
            raise invalid("A nodeRoleArn can only be given together with nodePools")
        require_role(region_of(request.account, request.region), role, f"The node role {role} does not exist")


def _key_arn(arn: str) -> str:
    """EKS shows the key that an alias stands for: kubernetes-sigs/cluster-api-provider-aws#3096."""
    place, _, alias = arn.partition(":alias/")
    return f"{place}:key/{uuid.uuid5(uuid.NAMESPACE_URL, alias)}" if alias else arn


def _service_network(config: Json) -> Json:
    cidr = config.get("serviceIpv4Cidr")
    if config["ipFamily"] == "ipv6":
        if cidr:
            raise invalid("serviceIpv4Cidr cannot be specified when ipFamily is ipv6")
        return config | {"serviceIpv6Cidr": "fd30:1c53:5f8a::/108"}
    if cidr:
        block = network.parse_cidr(cidr, "serviceIpv4Cidr")
        if not block.is_private or not 12 <= block.prefixlen <= 24:
            raise invalid("serviceIpv4Cidr must be a private block between /12 and /24")
    return config | {"serviceIpv4Cidr": cidr or "172.20.0.0/16"}


def _endpoint(region: str) -> Json:
    identifier = uuid.uuid4().hex.upper()
    return {
        "endpoint": f"https://{identifier}.gr7.{region}.eks.amazonaws.com",
        "identity": {"oidc": {"issuer": f"https://oidc.eks.{region}.amazonaws.com/id/{identifier}"}},
        "certificateAuthority": {"data": base64.b64encode(f"not a certificate: {identifier}".encode()).decode()},
    }
