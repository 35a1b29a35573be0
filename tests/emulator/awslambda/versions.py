"""Versions. moto would give a deleted version's number out again, which the developer guide says Lambda never does."""

from emulator.awslambda.functions import require_idle, view
from emulator.awslambda.store import backend_of, extras, invalid, latest
from emulator.calls import AwsError, Json
from emulator.service import Operations, Request

operations = Operations()


@operations.on("PublishVersion")
def _publish(request: Request) -> Json:
    require_idle(function := latest(request))
    backend, name = backend_of(request), function.function_name
    if request.get("CodeSha256", function.code_sha_256) != function.code_sha_256:
        raise invalid(f"CodeSHA256 ({request['CodeSha256']}) is different from current CodeSHA256 in $LATEST.")
    if request.get("RevisionId", function.kept["RevisionId"]) != function.kept["RevisionId"]:
        raise AwsError("PreconditionFailedException", "The Revision Id provided does not match the latest Revision Id.")
    # AWS's model: nothing is published unless the function has changed. LocalStack's recordings show the reply.
    last = backend.list_versions_by_function(name)[1:][-1:]
    if last and last[0].kept["RevisionId"] == function.kept["RevisionId"]:
        return view(last[0])
    function.code_or_config_updated = True
    version, numbers = backend.publish_version(name, request.get("Description")), extras(request).last_versions
    numbers[name] = max(version.version, numbers.get(name, 0) + 1)
    version.set_version(numbers[name])
    backend._lambdas._arns.update({each.function_arn: each for each in backend._lambdas._functions[name]["versions"]})
    return view(version)


@operations.on("ListVersionsByFunction")
def _list(request: Request) -> Json:
    versions = backend_of(request).list_versions_by_function(latest(request).function_name)
    return {"Versions": [view(version) for version in versions]}
