"""DB proxies are moto's, with slow states and ModifyDBProxy."""

from dataclasses import replace

from emulator.calls import Json
from emulator.moto_bridge import moto
from emulator.rds import network
from emulator.rds.kinds import PROXY, shown
from emulator.service import Operations, Request

operations = Operations()


@operations.on("CreateDBProxy")
def _create(request: Request) -> Json:
    vpc_id = network.subnets(request, request["VpcSubnetIds"])[0].vpc_id
    groups = network.security_groups(request, request.get("VpcSecurityGroupIds", []), vpc_id)
    values: Json = {"Auth": []} | request.input | {"VpcSecurityGroupIds": groups}
    moto(replace(request, input=values))
    shown(PROXY.find(request)).update({"RequireTLS": False} | values)
    return PROXY.begin(request, PROXY.find(request), "creating")


@operations.on("ModifyDBProxy")
def _modify(request: Request) -> Json:
    proxy = PROXY.find(request)
    PROXY.require_available(proxy)
    if groups := request.get("SecurityGroups"):
        shown(proxy)["VpcSecurityGroupIds"] = network.security_groups(request, groups, proxy.vpc_id)
    shown(proxy).update(request.input)
    return PROXY.begin(request, proxy, "modifying")


@operations.on("DeleteDBProxy")
def _delete(request: Request) -> Json:
    return PROXY.delete(request, PROXY.find(request))
