"""DB subnet groups. The rules are from the text of each operation in AWS's model."""

from emulator.calls import AwsError, Json
from emulator.moto_bridge import moto
from emulator.rds import network
from emulator.rds.kinds import CLUSTER, INSTANCE, SUBNET_GROUP, shown
from emulator.service import Operations, Request

operations = Operations()


@operations.on("CreateDBSubnetGroup", "ModifyDBSubnetGroup")
def _write(request: Request) -> Json:
    subnets = network.subnets(request, request["SubnetIds"])
    if request.operation.startswith("Create"):
        SUBNET_GROUP.require_free(request)
    elif SUBNET_GROUP.find(request).vpc_id != subnets[0].vpc_id:
        raise AwsError("InvalidSubnet", "The new subnets are not in the same VPC as the existing subnet group.")
    if len({subnet.availability_zone for subnet in subnets}) < 2:
        raise AwsError("DBSubnetGroupDoesNotCoverEnoughAZs", "The subnets must cover at least two zones.")
    return moto(request)


@operations.on("DeleteDBSubnetGroup")
def _delete(request: Request) -> Json:
    group = SUBNET_GROUP.find(request)
    users = [each for each in INSTANCE.held(request).values() if getattr(each, "db_subnet_group", None) is group]
    users += [each for each in CLUSTER.held(request).values() if shown(each).get("DBSubnetGroup") == group.name]
    if users:
        raise SUBNET_GROUP.wrong_state(f"Cannot delete {group.name}, because {users[0].resource_id} is still using it.")
    return moto(request)
