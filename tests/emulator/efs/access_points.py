"""Access points, with client tokens and pages."""

from emulator import schedule
from emulator.calls import AwsError, Json
from emulator.efs.file_systems import available, backend
from emulator.service import Operations, Request, page

operations = Operations()


@operations.on("CreateAccessPoint")
def _create(request: Request) -> Json:
    own, token, system = backend(request), request["ClientToken"], available(request)
    # AWS's model: a repeated token is an error, and not answered with the first access point.
    if any(point.client_token == token for point in own.access_points.values()):
        raise AwsError("AccessPointAlreadyExists", "An access point with this client token exists already.")
    root = {"Path": "/"} | request.get("RootDirectory", {})
    point = own.create_access_point(
        token, request.get("Tags", []), system.file_system_id, request.get("PosixUser"), root
    )
    point.state = "creating"
    schedule.later(request.account, lambda: setattr(point, "state", "available"))
    return dict(point.info_json(), LifeCycleState=point.state)


@operations.on("DescribeAccessPoints")
def _describe(request: Request) -> Json:
    points = backend(request).describe_access_points(request.get("AccessPointId"), request.get("FileSystemId"))
    views = {point.access_point_id: dict(point.info_json(), LifeCycleState=point.state) for point in points}
    found, token = page(views, request.get("NextToken"), request.get("MaxResults", 100), "BadRequest")
    return {"AccessPoints": found, "NextToken": token}


@operations.on("DeleteAccessPoint")
def _delete(request: Request) -> Json:
    [point] = backend(request).describe_access_points(request["AccessPointId"], None)
    backend(request).delete_access_point(point.access_point_id)
    return {}
