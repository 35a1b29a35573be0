"""Add-ons, and the pod identity associations that they own."""

import uuid

import yaml

from emulator.calls import Json
from emulator.eks import catalogue, lifecycle, pod_identities, updates, versions
from emulator.eks.roles import require_role
from emulator.eks.state import Resource, child_names, child_of, given, in_use, invalid, running_cluster_of
from emulator.service import Operations, Request

operations = Operations()

KIND = "addon"


@operations.on("CreateAddon")
def create_addon(request: Request) -> Json:
    cluster, name = running_cluster_of(request), request["addonName"]
    lifecycle.refuse_duplicate(cluster, KIND, name)
    namespace = request.get("namespaceConfig", {}).get("namespace", "kube-system")
    _check(request, cluster, namespace, None)
    arn = cluster.region.arn(f"addon/{cluster.name}/{name}/{uuid.uuid4()}")
    default = catalogue.default_version(name, versions.minor(cluster.record["version"]))
    record = {"addonVersion": default} | request.input
    record |= {"addonArn": arn, "namespaceConfig": {"namespace": namespace}}
    addon = cluster.region.add(KIND, name, arn, record, cluster)
    _associate(cluster, addon, request.get("podIdentityAssociations", []))
    addon.cleanups.append(lambda: _associate(cluster, addon, []))
    lifecycle.begin_creating(addon)
    return {"addon": addon.record}


@operations.on("DescribeAddon")
def describe_addon(request: Request) -> Json:
    return {"addon": child_of(request, KIND, request["addonName"]).record}


@operations.on("ListAddons")
def list_addons(request: Request) -> Json:
    return child_names(request, "addons", KIND)


@operations.on("UpdateAddon")
def update_addon(request: Request) -> Json:
    addon, cluster = child_of(request, KIND, request["addonName"]), running_cluster_of(request)
    updates.require_idle(addon, "AddonUpdate")
    _check(request, cluster, addon.record["namespaceConfig"]["namespace"], addon)

    def apply() -> None:
        # Unlike the other members, a role that is left out is removed.
        addon.record["serviceAccountRoleArn"] = request.get("serviceAccountRoleArn")
        addon.record |= given(request, "addonVersion", "configurationValues") | {"health": {"issues": []}}
        if "podIdentityAssociations" in request.input:
            _associate(cluster, addon, request["podIdentityAssociations"])

    members = ("addonVersion", "serviceAccountRoleArn", "resolveConflicts", "configurationValues")
    asked = given(request, *members, "podIdentityAssociations")
    params = {member[0].upper() + member[1:]: value for member, value in asked.items()}
    return updates.begin(addon, "AddonUpdate", params, apply)


@operations.on("DeleteAddon")
def delete_addon(request: Request) -> Json:
    addon = child_of(request, KIND, request["addonName"])
    lifecycle.begin_deleting(addon)
    return {"addon": addon.record}


def _check(request: Request, cluster: Resource, namespace: str, addon: Resource | None) -> None:
    if "addonVersion" in request.input:
        minor, held = versions.minor(cluster.record["version"]), addon.record["addonVersion"] if addon else None
        catalogue.check(request["addonName"], request["addonVersion"], minor, held)
    try:
        values = yaml.safe_load(request.get("configurationValues", "").expandtabs())
    except yaml.YAMLError as error:
        raise invalid("ConfigurationValue provided in request is not valid JSON or YAML") from error
    if not isinstance(values, dict | None):
        raise invalid("ConfigurationValue provided in request is not supported: it must be an object")
    if role := request.get("serviceAccountRoleArn"):
        require_role(cluster.region, role, f"The service account role {role} does not exist")
    for wanted in request.get("podIdentityAssociations", []):
        pod_identities.check_role(cluster.region, wanted["roleArn"])
        other = pod_identities.find(cluster, namespace, wanted["serviceAccount"])
        if other and (addon is None or other.record.get("ownerArn") != addon.arn):
            raise in_use(f"Association already exists: {other.name}")


def _associate(cluster: Resource, addon: Resource, wanted: list[Json]) -> None:
    roles = {association["serviceAccount"]: association["roleArn"] for association in wanted}
    owned = {
        association.record["serviceAccount"]: association
        for association in cluster.children[pod_identities.KIND].values()
        if association.record.get("ownerArn") == addon.arn
    }
    for service_account in owned.keys() - roles.keys():
        owned.pop(service_account).remove()
    for service_account, role in roles.items():
        if service_account not in owned:
            values = addon.record["namespaceConfig"] | {"serviceAccount": service_account, "ownerArn": addon.arn}
            owned[service_account] = pod_identities.add(cluster, values)
        owned[service_account].record["roleArn"] = role
    addon.record["podIdentityAssociations"] = [association.arn for association in owned.values()] or None
