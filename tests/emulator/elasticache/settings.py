"""Subnet groups, over the emulator's own subnets, and parameter groups. The rules are from the text of AWS's model."""

from emulator import ec2
from emulator.calls import AwsError, Json
from emulator.elasticache.kinds import CLUSTER, PARAMETERS, SUBNETS, bad_value, picked
from emulator.service import Operations, Request

operations = Operations()

# A sample of Redis OSS's parameters. Every family is given the same.
_DEFAULTS = {"databases": "16", "maxmemory-policy": "volatile-lru", "tcp-keepalive": "300", "timeout": "0"}
_MOST_IN_A_CALL = 20


def ask_ec2(request: Request, operation: str, values: Json, code: str) -> Json:
    try:
        return ec2.call(operation, values, request.account, request.region)
    except ec2.Ec2Error as error:
        raise AwsError(code, str(error)) from error


def security_groups(request: Request) -> list[str]:
    if group_ids := list(request.get("SecurityGroupIds", [])):
        ask_ec2(request, "DescribeSecurityGroups", {"GroupIds": group_ids}, "InvalidParameterValue")
    return group_ids


@operations.on("CreateCacheSubnetGroup", "ModifyCacheSubnetGroup")
def _write_subnets(request: Request) -> Json:
    values = picked(request.input, SUBNETS.identifier, "CacheSubnetGroupDescription")
    if subnet_ids := request.get("SubnetIds"):
        subnets = ask_ec2(request, "DescribeSubnets", {"SubnetIds": subnet_ids}, "InvalidSubnet")["Subnets"]
        if len({subnet["VpcId"] for subnet in subnets}) != 1:
            raise AwsError("InvalidSubnet", "The subnets must all be in one VPC.")
        values["VpcId"] = subnets[0]["VpcId"]
        values["Subnets"] = [
            {"SubnetIdentifier": each["SubnetId"], "SubnetAvailabilityZone": {"Name": each["AvailabilityZone"]}}
            for each in subnets
        ]
    group = SUBNETS.add(request, values) if request.operation.startswith("Create") else SUBNETS.find(request)
    group.update(values)
    return {SUBNETS.name: group}


@operations.on("DeleteCacheSubnetGroup")
def _delete_subnets(request: Request) -> Json:
    name = SUBNETS.find(request)[SUBNETS.identifier]
    if CLUSTER.where(request, SUBNETS.identifier, name):
        raise AwsError("CacheSubnetGroupInUse", f"Cache subnet group {name} is currently in use by a cache cluster.")
    return SUBNETS.held(request).pop(name)


@operations.on("CreateCacheParameterGroup")
def _create_parameters(request: Request) -> Json:
    values = picked(request.input, PARAMETERS.identifier, "CacheParameterGroupFamily", "Description")
    return {PARAMETERS.name: PARAMETERS.add(request, values | {"IsGlobal": False, "set": {}})}


@operations.on("DescribeCacheParameters")
def _describe_parameters(request: Request) -> Json:
    own = PARAMETERS.find(request)["set"]
    listed = [
        {"ParameterName": name, "ParameterValue": value, "Source": "user" if name in own else "system"}
        for name, value in (_DEFAULTS | own).items()
    ]
    return {"Parameters": [each for each in listed if request.get("Source", each["Source"]) == each["Source"]]}


@operations.on("ModifyCacheParameterGroup", "ResetCacheParameterGroup")
def _change_parameters(request: Request) -> Json:
    group = PARAMETERS.find(request)
    values = {each["ParameterName"]: each.get("ParameterValue") for each in request.get("ParameterNameValues", [])}
    if len(values) > _MOST_IN_A_CALL:
        raise bad_value(f"At most {_MOST_IN_A_CALL} parameters can be changed in one request.")
    if unknown := values.keys() - _DEFAULTS.keys():
        raise bad_value(f"Could not find parameter with name: {min(unknown)}")
    if request.operation.startswith("Reset"):
        values = dict.fromkeys(_DEFAULTS if request.get("ResetAllParameters") else values)
    # A value that equals the default does not count as the user's. That is our guess at the harder case.
    group["set"] = {name: it for name, it in (group["set"] | values).items() if it not in (None, _DEFAULTS[name])}
    return group


@operations.on("DeleteCacheParameterGroup")
def _delete_parameters(request: Request) -> Json:
    name = PARAMETERS.find(request)[PARAMETERS.identifier]
    if any(each[PARAMETERS.name][PARAMETERS.identifier] == name for each in CLUSTER.held(request).values()):
        raise PARAMETERS.wrong_state(f"One or more cache clusters are still members of {name}.")
    return PARAMETERS.held(request).pop(name)
