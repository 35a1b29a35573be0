"""How a member of a create or a modify shows in the description of an instance or a cluster."""

from typing import Any

from botocore import xform_name
from moto.rds.models import MasterUserSecret

from emulator import kms
from emulator.calls import Json
from emulator.rds.kinds import INSTANCE, SUBNET_GROUP, Kind, shown
from emulator.service import Request

_RENAMED = {
    "DBClusterParameterGroupName": "DBClusterParameterGroup",
    "DBSubnetGroupName": "DBSubnetGroup",
    "EnableCloudwatchLogsExports": "EnabledCloudwatchLogsExports",
    "EnableCustomerOwnedIp": "CustomerOwnedIpEnabled",
    "EnableGlobalWriteForwarding": "GlobalWriteForwardingRequested",
    "EnableHttpEndpoint": "HttpEndpointEnabled",
    "EnableIAMDatabaseAuthentication": "IAMDatabaseAuthenticationEnabled",
    "EnablePerformanceInsights": "PerformanceInsightsEnabled",
    "ScalingConfiguration": "ScalingConfigurationInfo",
}
# moto passes these on to snapshots and to a cluster's members, so they are kept where it looks.
_MOTOS = (
    *("AllocatedStorage", "BackupRetentionPeriod", "CopyTagsToSnapshot", "DeletionProtection", "EngineVersion"),
    *("KmsKeyId", "Port", "PreferredBackupWindow", "PromotionTier", "VpcSecurityGroupIds"),
)


def apply(request: Request, kind: Kind, database: Any, values: Json) -> None:
    """Members that a description lacks, such as the password, do no harm: a reply leaves them out."""
    members = shown(database)
    for name, value in values.items():
        if name.lower().endswith("kmskeyid") and value:
            value = kms.key_arn(request, value)
        match name:
            case _ if name in _MOTOS:
                setattr(database, xform_name(name), value)
            case "StorageType" if kind is not INSTANCE and value == "aurora":
                members[name] = None  # AWS's model says that a cluster does not show this type.
            case "DBPortNumber":
                database.port = value
            case "DBSubnetGroupName" if kind is INSTANCE:
                database.db_subnet_group = SUBNET_GROUP.find(request, value)
            case "DBParameterGroupName":
                # AWS's model: another group's parameters apply only after a reboot.
                status = "pending-reboot" if "DBParameterGroups" in members else "in-sync"
                members["DBParameterGroups"] = [{name: value, "ParameterApplyStatus": status}]
            case "OptionGroupName":
                members["OptionGroupMemberships"] = [{name: value, "Status": "in-sync"}]
                members["DBClusterOptionGroupMemberships"] = [{"DBClusterOptionGroupName": value, "Status": "in-sync"}]
            case "Domain" | "DomainIAMRoleName":
                [joined] = members.get("DomainMemberships") or [{"Status": "joined"}]
                members["DomainMemberships"] = [joined | {"Domain" if name == "Domain" else "IAMRoleName": value}]
            case "CloudwatchLogsExportConfiguration":
                logs = {*members.get("EnabledCloudwatchLogsExports", []), *value.get("EnableLogTypes", [])}
                members["EnabledCloudwatchLogsExports"] = sorted(logs - {*value.get("DisableLogTypes", [])})
            case "ScalingConfiguration" | "ServerlessV2ScalingConfiguration":
                members[_RENAMED.get(name, name)] = members.get(_RENAMED.get(name, name), {}) | value
            case "UseDefaultProcessorFeatures" if value:
                members["ProcessorFeatures"] = None
            case "ManageMasterUserPassword":
                manage_password(database, value)
            case "DBSecurityGroups" | "AssociatedRoles":
                pass  # A description has these names too, but with other shapes.
            case _:
                members[_RENAMED.get(name, name)] = value
    if values.get("DisableDomain") or values.get("Domain") == "none":
        members["DomainMemberships"] = []
    # The user guide: a limit equal to the storage turns autoscaling off.
    if kind is INSTANCE and (members.get("MaxAllocatedStorage") or 0) <= database.allocated_storage:
        members["MaxAllocatedStorage"] = None


def manage_password(database: Any, wanted: bool) -> None:
    if wanted and not hasattr(database, "master_user_secret"):
        database.master_user_secret = MasterUserSecret(database, None)
    elif not wanted and hasattr(database, "master_user_secret"):
        vars(database).pop("master_user_secret").delete_secret()
