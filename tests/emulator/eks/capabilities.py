"""Capabilities: one of each type for a cluster."""

import uuid

from emulator.calls import Json
from emulator.eks import lifecycle, updates
from emulator.eks.roles import require_role
from emulator.eks.state import Region, child_of, cluster_of, given, in_use, invalid, listing, running_cluster_of
from emulator.service import Operations, Request

operations = Operations()

KIND = "capability"
_SECTIONS = {"ARGOCD": "argoCd", "ACK": "ack"}
_SERVICE = "capabilities.eks.amazonaws.com"


@operations.on("CreateCapability")
def create_capability(request: Request) -> Json:
    cluster, name, kind = running_cluster_of(request), request["capabilityName"], request["type"]
    region = cluster.region
    lifecycle.refuse_duplicate(cluster, KIND, name)
    if any(other.record["type"] == kind for other in cluster.children[KIND].values()):
        raise in_use(f"Cluster {cluster.name} already has a capability of type {kind}")
    configuration = _configuration(request, kind)
    if kind == "ARGOCD":
        if "argoCd" not in configuration:
            raise invalid("A capability of type ARGOCD needs configuration.argoCd")
        configuration = {"argoCd": _argo_cd(region, configuration["argoCd"])}
    _check_role(region, request["roleArn"])
    arn = region.arn(f"capability/{cluster.name}/{kind.lower()}/{name}/{uuid.uuid4()}")
    record = request.input | {"arn": arn, "version": "1.0.0-eks-1", "configuration": configuration}
    capability = region.add(KIND, name, arn, record, cluster)
    lifecycle.begin_creating(capability)
    return {"capability": capability.record}


@operations.on("DescribeCapability")
def describe_capability(request: Request) -> Json:
    return {"capability": child_of(request, KIND, request["capabilityName"]).record}


@operations.on("ListCapabilities")
def list_capabilities(request: Request) -> Json:
    records = {name: capability.record for name, capability in cluster_of(request).children[KIND].items()}
    return listing(request, "capabilities", records)


@operations.on("UpdateCapability")
def update_capability(request: Request) -> Json:
    capability = child_of(request, KIND, request["capabilityName"])
    updates.require_idle(capability, "CapabilityUpdate")
    if "roleArn" in request.input:
        _check_role(capability.region, request["roleArn"])
    configuration = dict(capability.record["configuration"])
    for section, change in _configuration(request, capability.record["type"]).items():
        current = configuration.get(section, {})
        configuration[section] = current | change
        if "rbacRoleMappings" in change:
            mappings = _remapped(current.get("rbacRoleMappings", []), change["rbacRoleMappings"])
            configuration[section]["rbacRoleMappings"] = mappings
    changes = given(request, "roleArn", "deletePropagationPolicy") | {"configuration": configuration}
    return updates.begin_change(capability, "CapabilityUpdate", {"RoleArn": request.get("roleArn")}, changes)


@operations.on("DeleteCapability")
def delete_capability(request: Request) -> Json:
    capability = child_of(request, KIND, request["capabilityName"])
    lifecycle.begin_deleting(capability)
    return {"capability": capability.record}


def _check_role(region: Region, arn: str) -> None:
    distrusted = f"The trust policy for the provided role is invalid. It must allow {_SERVICE}"
    require_role(region, arn, f"The provided role {arn} does not exist", _SERVICE, distrusted)


def _configuration(request: Request, kind: str) -> Json:
    configuration: Json = request.get("configuration", {})
    for section in configuration.keys() - {_SECTIONS.get(kind)}:
        raise invalid(f"configuration.{section} does not apply to a capability of type {kind}")
    return configuration


def _argo_cd(region: Region, config: Json) -> Json:
    application = f"arn:aws:sso::{region.account}:application/apl-{uuid.uuid4().hex[:16]}"
    host = config.get("endpointPrefix", uuid.uuid4().hex)
    assigned = {
        "awsIdc": {"idcRegion": region.name, "idcManagedApplicationArn": application} | config["awsIdc"],
        "serverUrl": f"https://{host}.eks-capabilities.{region.name}.amazonaws.com",
    }
    return {"namespace": "argocd"} | config | assigned


def _remapped(current: list[Json], payload: Json) -> list[Json]:
    """An update replaces a role's identities, and a removal takes away only those that it names."""
    roles = {
        mapping["role"]: mapping["identities"] for mapping in (*current, *payload.get("addOrUpdateRoleMappings", []))
    }
    for removal in payload.get("removeRoleMappings", []):
        remaining = roles.get(removal["role"], [])
        roles[removal["role"]] = [identity for identity in remaining if identity not in removal["identities"]]
    return [{"role": role, "identities": identities} for role, identities in roles.items() if identities]
