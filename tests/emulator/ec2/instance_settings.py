"""The calls that change an instance, most of which need it running or stopped."""

import base64

from . import instance_types, interfaces, launch_templates, listing, tags
from .errors import GAP, Ec2Error, bad_combination, exactly_one, invalid, invalid_value, missing
from .instances import capacity_preference, check_credits, check_metadata_options, in_state, refreshed
from .kinds import INSTANCE
from .model import Record, pick
from .registry import Request, operation
from .store import Region

_ALIVE = ("pending", "running", "stopping", "stopped")
_STEADY = ("running", "stopped")
# Attributes that DescribeInstances omits.
_HIDDEN = ("DisableApiTermination", "DisableApiStop", "InstanceInitiatedShutdownBehavior", "UserData")
_OF_INTERFACE = ("Groups", "SourceDestCheck")
_WHEN_STOPPED = (
    "InstanceType",
    "UserData",
    "EbsOptimized",
    "Kernel",
    "Ramdisk",
    "EnaSupport",
    "SriovNetSupport",
    "EnclaveOptions",
)
_FLAGS = ("DisableApiTermination", "DisableApiStop", "SourceDestCheck", "EbsOptimized", "EnaSupport")
_MEMBERS = {"Kernel": "KernelId", "Ramdisk": "RamdiskId"}


def _capitalised(name: str) -> str:
    return name[0].upper() + name[1:]


@operation
def describe_instance_attribute(region: Region, request: Request) -> Record:
    instance = refreshed(region.get(INSTANCE, request["InstanceId"]))
    name = _capitalised(request["Attribute"])
    name = _MEMBERS.get(name, name)
    lists = {
        "GroupSet": ("Groups", "SecurityGroups"),
        "BlockDeviceMapping": ("BlockDeviceMappings",) * 2,
        "ProductCodes": ("ProductCodes",) * 2,
    }
    if name in lists:
        return {"InstanceId": instance["InstanceId"], lists[name][0]: instance[lists[name][1]]}
    value = (instance["_attributes"] if name in _HIDDEN else instance).get(name)
    return {"InstanceId": instance["InstanceId"], name: value if name == "EnclaveOptions" else {"Value": value}}


def _requested_attribute(request: Request) -> tuple[str, object]:
    name = exactly_one(
        request, dict.fromkeys([*_HIDDEN, *_OF_INTERFACE, *_WHEN_STOPPED, "BlockDeviceMappings", "Value"])
    )
    if name == "Value":
        name = _capitalised(request.get("Attribute") or "Attribute")
        if name not in (*_HIDDEN, *_WHEN_STOPPED, "SourceDestCheck") or name == "EnclaveOptions":
            raise invalid_value("attribute", request.get("Attribute"))
        return name, request["Value"].lower() == "true" if name in _FLAGS else request["Value"]
    if name in ("Groups", "BlockDeviceMappings", "EnclaveOptions"):
        return name, request[name]
    if "Value" not in request[name]:
        raise missing(name + ".Value")
    value = request[name]["Value"]
    return name, base64.b64encode(value).decode() if name == "UserData" else value


def _set_on_interface(region: Region, instance: Record, name: str, value: object) -> None:
    if len(instance["NetworkInterfaces"]) > 1:
        raise Ec2Error(
            "InvalidInstanceID",
            f"There are multiple interfaces attached to instance '{instance['InstanceId']}'. Please "
            "specify an interface ID for the operation instead.",
        )
    if isinstance(value, list):
        if not value:
            raise bad_combination("No attributes specified.")
        value = interfaces.group_identifiers(region, instance["VpcId"], value)
    instance["NetworkInterfaces"][0][name] = value


def _set_volume_retention(instance: Record, mappings: list[Record]) -> None:
    volumes = {each["DeviceName"]: each["Ebs"] for each in instance["BlockDeviceMappings"]}
    for mapping in mappings:
        if mapping.get("DeviceName") not in volumes:
            raise Ec2Error(
                "InvalidInstanceAttributeValue", f"No device is currently mapped at {mapping.get('DeviceName')}"
            )
        volumes[mapping["DeviceName"]].update(pick(mapping.get("Ebs", {}), "DeleteOnTermination"))


@operation
def modify_instance_attribute(region: Region, request: Request) -> None:
    name, value = _requested_attribute(request)
    instance = in_state(region, request["InstanceId"], *(("stopped",) if name in _WHEN_STOPPED else _ALIVE))
    if name == "InstanceInitiatedShutdownBehavior" and value not in ("stop", "terminate"):
        raise invalid_value(name, value)
    if name == "UserData":
        launch_templates.check_user_data(str(value))
    if name == "InstanceType":
        instance_types.check(str(value))
        if instance_types.default_cpu_options(instance["InstanceType"]) == instance["CpuOptions"]:
            instance["CpuOptions"] = instance_types.default_cpu_options(str(value))
    if name in _OF_INTERFACE:
        _set_on_interface(region, instance, name, value)
    elif name == "BlockDeviceMappings":
        _set_volume_retention(instance, request[name])
    elif name in _HIDDEN:
        instance["_attributes"][name] = None if value == "" else value
    else:
        instance[_MEMBERS.get(name, name)] = value


def _changes(request: Request) -> Record:
    changes = {name: value for name, value in request.items() if name not in ("InstanceId", "DryRun")}
    if not changes:
        raise Ec2Error("MissingParameter", "The request must contain at least one setting to change")
    return changes


@operation
def modify_instance_metadata_options(region: Region, request: Request) -> Record:
    instance = in_state(region, request["InstanceId"], *_STEADY)
    options = instance["MetadataOptions"]
    check_metadata_options(options | _changes(request))
    tags.check_fit_for_metadata(options | _changes(request), instance["_tags"])
    options.update(_changes(request))
    region.pass_through(options, "pending", "applied")
    return {"InstanceId": instance["InstanceId"], "InstanceMetadataOptions": options}


@operation
def modify_instance_metadata_defaults(region: Region, request: Request) -> Record:
    if "HttpTokensEnforced" in request:
        raise Ec2Error(GAP, "The emulator lacks the enforcement of IMDSv2")
    defaults = region.metadata_defaults | _changes(request)
    region.metadata_defaults = {name: value for name, value in defaults.items() if value not in ("no-preference", -1)}
    return {"Return": True}


def _monitor(region: Region, request: Request, busy: str, final: str) -> Record:
    instances = [in_state(region, instance_id, *_ALIVE) for instance_id in request["InstanceIds"]]
    for instance in instances:
        if instance["Monitoring"]["State"] not in (busy, final):
            region.pass_through(instance["Monitoring"], busy, final)
    return {"InstanceMonitorings": instances}


@operation
def monitor_instances(region: Region, request: Request) -> Record:
    return _monitor(region, request, "pending", "enabled")


@operation
def unmonitor_instances(region: Region, request: Request) -> Record:
    return _monitor(region, request, "disabling", "disabled")


@operation
def describe_instance_credit_specifications(region: Region, request: Request) -> Record:
    rows = [
        {
            "InstanceId": each["InstanceId"],
            "CpuCredits": each["_credits"] or instance_types.default_credits(each["InstanceType"]),
        }
        for each in listing.select(region, request, INSTANCE, "InstanceIds")
    ]
    # Without IDs, only instances with unlimited credits are listed.
    return listing.reply(
        request, [row for row in rows if request.get("InstanceIds") or row["CpuCredits"] == "unlimited"]
    )


@operation
def modify_instance_credit_specification(region: Region, request: Request) -> Record:
    changed, refused = [], []
    for item in request["InstanceCreditSpecifications"]:
        try:
            instance = in_state(region, item["InstanceId"], *_STEADY)
            check_credits(instance["InstanceType"], item.get("CpuCredits", ""))
        except Ec2Error as error:
            refused.append(item | error.unsuccessful(item["InstanceId"]))
        else:
            instance["_credits"] = item["CpuCredits"]
            changed.append(item)
    return {"SuccessfulInstanceCreditSpecifications": changed, "UnsuccessfulInstanceCreditSpecifications": refused}


@operation
def modify_instance_maintenance_options(region: Region, request: Request) -> Record:
    options: Record = in_state(region, request["InstanceId"], *_STEADY)["MaintenanceOptions"]
    options.update(_changes(request))
    return options | pick(request, "InstanceId")


@operation
def modify_private_dns_name_options(region: Region, request: Request) -> Record:
    instance = in_state(region, request["InstanceId"], *_STEADY)
    changes = {name.removeprefix("PrivateDns"): value for name, value in _changes(request).items()}
    if changes.get("HostnameType") not in (None, instance["PrivateDnsNameOptions"]["HostnameType"]):
        in_state(region, request["InstanceId"], "stopped")
    instance["PrivateDnsNameOptions"].update(changes)
    return {"Return": True}


@operation
def modify_instance_capacity_reservation_attributes(region: Region, request: Request) -> Record:
    instance = in_state(region, request["InstanceId"], "stopped")
    instance["CapacityReservationSpecification"] = capacity_preference(
        region, request["CapacityReservationSpecification"]
    )
    return {"Return": True}


@operation
def modify_instance_cpu_options(region: Region, request: Request) -> Record:
    instance = in_state(region, request["InstanceId"], "stopped")
    # One of the two alone is refused (terraform-provider-aws#46821).
    if ("CoreCount" in request) != ("ThreadsPerCore" in request):
        raise missing("ThreadsPerCore" if "CoreCount" in request else "CoreCount")
    options: Record = instance["CpuOptions"] | _changes(request)
    if options["CoreCount"] < 1 or options["ThreadsPerCore"] not in (1, 2):
        raise invalid("CoreCount must be positive, and ThreadsPerCore 1 or 2")
    instance["CpuOptions"] = options
    return options | pick(request, "InstanceId")


@operation
def modify_instance_placement(region: Region, request: Request) -> Record:
    in_state(region, request["InstanceId"], "stopped")["Placement"].update(_changes(request))
    return {"Return": True}
