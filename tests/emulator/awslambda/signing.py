"""Code signing configurations, which moto lacks. All is from AWS's model, and no signature is checked."""

from uuid import uuid4

from emulator import clock
from emulator.awslambda.store import backend_of, conflict, extras, invalid, latest, not_found
from emulator.calls import Json
from emulator.service import Operations, Request

operations = Operations()


def find(request: Request, member: str = "CodeSigningConfigArn") -> Json:
    if (config := extras(request).signing_configs.get(request[member])) is None:
        raise not_found(f"The Lambda code signing configuration {request[member]} can not be found.")
    return config


@operations.on("CreateCodeSigningConfig")
def _create(request: Request) -> Json:
    name = f"csc-{uuid4().hex[:17]}"
    arn = f"arn:aws:lambda:{request.region}:{request.account}:code-signing-config:{name}"
    config = {"Description": "", "CodeSigningPolicies": {"UntrustedArtifactOnDeployment": "Warn"}, "Tags": {}}
    extras(request).signing_configs[arn] = config
    config.update(CodeSigningConfigId=name, CodeSigningConfigArn=arn)
    return _write(request, config)


@operations.on("UpdateCodeSigningConfig")
def _update(request: Request) -> Json:
    return _write(request, find(request))


@operations.on("GetCodeSigningConfig")
def _get(request: Request) -> Json:
    return {"CodeSigningConfig": find(request)}


@operations.on("ListCodeSigningConfigs")
def _list(request: Request) -> Json:
    return {"CodeSigningConfigs": list(extras(request).signing_configs.values())}


@operations.on("DeleteCodeSigningConfig")
def _delete(request: Request) -> Json:
    arn = find(request)["CodeSigningConfigArn"]
    if any(function.code_signing_config_arn == arn for function in backend_of(request).list_functions()):
        raise conflict("The code signing configuration is in use by a function.")
    del extras(request).signing_configs[arn]
    return {}


@operations.on("GetFunctionCodeSigningConfig", "PutFunctionCodeSigningConfig", "DeleteFunctionCodeSigningConfig")
def _of_function(request: Request) -> Json:
    # The developer guide: "Functions defined as container images do not support code signing."
    if (function := latest(request)).package_type == "Image":
        raise invalid("Code signing is not supported for functions created with container images.")
    if not request.operation.startswith("Get"):
        puts = request.operation.startswith("Put")
        function.code_signing_config_arn = find(request)["CodeSigningConfigArn"] if puts else None
    return dict(function.get_function_code_signing_config())


def _write(request: Request, config: Json) -> Json:
    config.update(request.input, LastModified=clock.timestamp(request.account).isoformat())
    return {"CodeSigningConfig": config}
