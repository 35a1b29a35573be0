"""Users and their groups. The rules are from the text of AWS's model, where no other source is named."""

from dataclasses import replace

from emulator.calls import AwsError, Json
from emulator.elasticache.kinds import GROUP, SERVERLESS, USER, USER_GROUP, bad_value, picked
from emulator.service import Operations, Request

operations = Operations()


@operations.on("CreateUser")
def _create(request: Request) -> Json:
    user = USER.made_by_moto(request) | _values(request)
    return USER.add(request, user)


@operations.on("ModifyUser")
def _modify(request: Request) -> Json:
    user, values = USER.find_ready(request), _values(request)
    if signing_in := picked(request.input, "Passwords", "NoPasswordRequired", "AuthenticationMode"):
        # moto checks these only for a new user.
        trial = picked(user, "AccessString", "Engine", "UserName") | signing_in | {USER.identifier: "-trial"}
        values["Authentication"] = USER.made_by_moto(replace(request, operation="CreateUser", input=trial))[
            "Authentication"
        ]
    # The reply has the new values: ACK's controller takes the expanded access string from it.
    return USER.begin(request, user, "modifying", lambda: user.update(values)) | values


@operations.on("DeleteUser")
def _delete(request: Request) -> Json:
    user = USER.find_ready(request)
    groups = [group for group in USER_GROUP.held(request).values() if user[USER.identifier] in group["UserIds"]]
    if user["UserName"] == "default" and any(group["Engine"] == "redis" for group in groups):
        raise AwsError("DefaultUserAssociatedToUserGroupFault", "The default user is associated to a user group.")
    for group in groups:
        group["UserIds"].remove(user[USER.identifier])
    return USER.delete(request, user)


@operations.on("CreateUserGroup")
def _create_group(request: Request) -> Json:
    group = picked(request.input, USER_GROUP.identifier, "Engine") | {"UserIds": request.get("UserIds", [])}
    _check(request, group)
    return USER_GROUP.begin(request, USER_GROUP.add(request, group), "creating")


@operations.on("ModifyUserGroup")
def _modify_group(request: Request) -> Json:
    group = USER_GROUP.find_ready(request)
    added, removed = request.get("UserIdsToAdd", []), request.get("UserIdsToRemove", [])
    if {*added} & {*group["UserIds"]} or {*removed} - {*group["UserIds"]}:
        raise bad_value("A user to add is a member already, or a user to remove is none.")
    values = picked(request.input, "Engine") | {
        "UserIds": [*(it for it in group["UserIds"] if it not in removed), *added]
    }
    _check(request, group | values)
    return USER_GROUP.begin(request, group, "modifying", lambda: group.update(values))


@operations.on("DeleteUserGroup")
def _delete_group(request: Request) -> Json:
    group, name = USER_GROUP.find_ready(request), request[USER_GROUP.identifier]
    in_groups = any(name in each.get("UserGroupIds", []) for each in GROUP.held(request).values())
    if in_groups or SERVERLESS.where(request, USER_GROUP.identifier, name):
        raise USER_GROUP.wrong_state(f"{name} is associated with a cache.")
    return USER_GROUP.delete(request, group)


def _values(request: Request) -> Json:
    """AWS shows that every other command is denied, as the examples in its guide to access control do."""
    values = picked(request.input, "AccessString", "Engine")
    rules = values.get("AccessString", "+@all").split()
    if not {"+@all", "-@all"} & {*rules}:
        rules.insert(next((at for at, rule in enumerate(rules) if rule[0] in "+-"), len(rules)), "-@all")
        values["AccessString"] = " ".join(rules)
    return values


def _check(request: Request, group: Json) -> None:
    """Every account has a user whose ID and name are `default`."""
    names = [it if it == "default" else USER.find(request, it)["UserName"] for it in group["UserIds"]]
    if len({*names}) != len(names):
        raise AwsError("DuplicateUserNameFault", "Two users of the group have the same name.")
    if group["Engine"] == "redis" and "default" not in names:
        raise AwsError("DefaultUserRequired", "User group needs to contain a user with the user name default.")
