"""Instance profiles."""

from emulator.calls import AwsError, Json
from emulator.iam import tags, views
from emulator.iam.backend import backend_of, entity_of, modifiable
from emulator.moto_bridge import moto
from emulator.service import Operations, Request

operations = Operations()


@operations.on("CreateInstanceProfile")
def create_profile(request: Request) -> Json:
    tag_values = tags.merged("InstanceProfile", {}, request)
    backend = backend_of(request.account)
    profile = backend.create_instance_profile(request["InstanceProfileName"], request.get("Path", "/"), [])
    profile.id, profile.tag_values = "AIPA" + profile.id[:17].upper(), tag_values
    return get_profile(request)


@operations.on("GetInstanceProfile")
def get_profile(request: Request) -> Json:
    profile = entity_of(request, "InstanceProfile")
    return {"InstanceProfile": views.listed_profile(profile) | {"Tags": views.tags(profile)}}


@operations.on("ListInstanceProfiles")
def list_profiles(request: Request) -> Json:
    profiles = backend_of(request.account).instance_profiles.values()
    return views.listing(request, "InstanceProfiles", profiles, views.listed_profile)


@operations.on("ListInstanceProfilesForRole")
def list_profiles_for_role(request: Request) -> Json:
    profiles = entity_of(request, "Role").instance_profile_list
    return views.listing(request, "InstanceProfiles", profiles, views.listed_profile)


@operations.on("AddRoleToInstanceProfile")
def add_role(request: Request) -> Json:
    modifiable(request, "Role")
    return moto(request)


@operations.on("RemoveRoleFromInstanceProfile")
def remove_role(request: Request) -> Json:
    profile, role = entity_of(request, "InstanceProfile"), entity_of(request, "Role")
    if role not in profile.roles:
        raise AwsError("NoSuchEntity", f"Role {role.name} in Instance Profile {profile.name} cannot be found.")
    return moto(request)
