"""RunInstances: what a new instance gets from the request, its template and its subnet."""

import re

from . import (
    addresses,
    instance_profiles,
    instance_types,
    instances,
    interfaces,
    launch_templates,
    model,
    permissions,
    spot_requests,
    tags,
    zones,
)
from .errors import Ec2Error, bad_combination, invalid, missing
from .kinds import INSTANCE, INTERFACE, SPOT_REQUEST, SUBNET
from .model import Record, pick
from .registry import Request, creates
from .store import Region, new_id, requested_tags, set_tags

_ROOT_DEVICE = "/dev/xvda"
_DEFAULT_OPTIONS: dict[str, Record] = {
    "MetadataOptions": {
        "State": "applied",
        "HttpTokens": "optional",
        "HttpPutResponseHopLimit": 1,
        "HttpEndpoint": "enabled",
        "HttpProtocolIpv6": "disabled",
        "InstanceMetadataTags": "disabled",
    },
    "MaintenanceOptions": {"AutoRecovery": "default", "RebootMigration": "default"},
    "HibernationOptions": {"Configured": False},
    "EnclaveOptions": {"Enabled": False},
    "NetworkPerformanceOptions": {"BandwidthWeighting": "default"},
}
_FROM_IMAGE = {
    "Architecture": "x86_64",
    "EnaSupport": True,
    "Hypervisor": "xen",
    "PlatformDetails": "Linux/UNIX",
    "RootDeviceName": _ROOT_DEVICE,
    "RootDeviceType": "ebs",
    "UsageOperation": "RunInstances",
    "VirtualizationType": "hvm",
}


def _with_template(region: Region, request: Request) -> Record:
    if "LaunchTemplate" not in request:
        return dict(request)
    template = launch_templates.requested_template(region, request["LaunchTemplate"])
    version = launch_templates.version_of(template, request["LaunchTemplate"].get("Version", "$Default"))
    data: Record = model.project("ResponseLaunchTemplateData", version["LaunchTemplateData"])
    if "RamDiskId" in data:
        data["RamdiskId"] = data["RamDiskId"]
    origin = {
        "aws:ec2launchtemplate:id": template["LaunchTemplateId"],
        "aws:ec2launchtemplate:version": str(version["VersionNumber"]),
    }
    specifications = data.get("TagSpecifications", []) + request.get("TagSpecifications", [])
    return data | request | {"TagSpecifications": specifications, "_origin": origin}


def _image_id(launch: Record) -> str:
    if "ImageId" not in launch:
        raise missing("ImageId")
    image_id: str = launch["ImageId"]
    if image_id.startswith("resolve:ssm:"):
        return new_id("ami")
    if not re.fullmatch(r"ami-([0-9a-f]{8}|[0-9a-f]{17})", image_id):
        raise Ec2Error("InvalidAMIID.Malformed", f'Invalid id: "{image_id}" (expecting "ami-...")')
    return image_id


def _interface_specifications(region: Region, launch: Record) -> list[Record]:
    own = pick(launch, "SubnetId", "PrivateIpAddress", "Ipv6Addresses")
    if launch.get("SecurityGroups") and ("SubnetId" in launch or launch.get("NetworkInterfaces")):
        raise bad_combination("The parameter groupName cannot be used with the parameter subnet")
    group_ids = launch.get("SecurityGroupIds", []) + [
        permissions.group_named(region, name)["GroupId"] for name in launch.get("SecurityGroups", ())
    ]
    if not launch.get("NetworkInterfaces"):
        return [own | {"DeviceIndex": 0, "Groups": group_ids}]
    if own or group_ids:
        raise bad_combination(
            "Network interfaces and an instance-level subnet, address or security groups may not be "
            "specified on the same request"
        )
    if any("DeviceIndex" not in each for each in launch["NetworkInterfaces"]):
        raise invalid("Each network interface requires a device index.")
    return sorted(launch["NetworkInterfaces"], key=lambda each: each["DeviceIndex"])


def _subnet(region: Region, launch: Record, specification: Record) -> Record:
    placement = launch.get("Placement", {})
    if "SubnetId" not in specification:
        zone = zones.chosen(region, placement)
        found = region.live(SUBNET, VpcId=permissions.default_vpc(region)["VpcId"], DefaultForAz=True, **zone)
        if not found:
            raise Ec2Error("MissingInput", f"No default subnet for availability zone: '{zone['AvailabilityZone']}'.")
        return found[0]
    subnet = region.get(SUBNET, specification["SubnetId"])
    for member, zone_name in pick(placement, "AvailabilityZone", "AvailabilityZoneId").items():
        if zone_name != subnet[member]:
            raise invalid(f"The subnet {subnet['SubnetId']} is not in the availability zone {zone_name}")
    return subnet


def _plan_interface(region: Region, launch: Record, specification: Record) -> Record:
    """Check one interface without making it."""
    if "NetworkInterfaceId" in specification:
        existing = region.get(INTERFACE, specification["NetworkInterfaceId"])
        if existing["Status"] != "available":
            raise Ec2Error("InvalidNetworkInterface.InUse", f"Interface: [{existing['NetworkInterfaceId']}] in use.")
        return specification | {"_existing": existing, "_subnet": region.get(SUBNET, existing["SubnetId"])}
    subnet = _subnet(region, launch, specification)
    interfaces.free_address(subnet, specification.get("PrivateIpAddress"))
    return specification | {
        "_subnet": subnet,
        "_groups": interfaces.groups_or_default(region, subnet["VpcId"], specification.get("Groups")),
    }


def _attach(region: Region, instance_id: str, plan: Record) -> Record:
    interface = plan.get("_existing")
    if interface is None:
        interface = interfaces.add_interface(region, plan["_subnet"], plan["_groups"], plan)
        interface["_implicit"] = plan.get("DeleteOnTermination", True)
        if plan.get("AssociatePublicIpAddress", plan["_subnet"]["MapPublicIpOnLaunch"] and plan["DeviceIndex"] == 0):
            interface["Association"] = {"IpOwnerId": "amazon", "PublicIp": addresses.new_public_ip()}
    interface["Status"] = "in-use"
    interface["Attachment"] = {
        "AttachmentId": new_id("eni-attach"),
        "AttachTime": region.now(),
        "DeleteOnTermination": interface.get("_implicit", False),
        "DeviceIndex": plan["DeviceIndex"],
        "InstanceId": instance_id,
        "InstanceOwnerId": region.account,
        "Status": "attached",
    }
    attached: Record = interface
    return attached


def _volumes(region: Region, launch: Record) -> list[Record]:
    devices: Record = {_ROOT_DEVICE: {}} | {
        each.get("DeviceName"): each["Ebs"] for each in launch.get("BlockDeviceMappings", ()) if "Ebs" in each
    }
    return [
        {
            "DeviceName": name,
            "Ebs": {
                "VolumeId": new_id("vol"),
                "Status": "attached",
                "AttachTime": region.now(),
                "DeleteOnTermination": ebs.get("DeleteOnTermination", True),
            },
        }
        for name, ebs in devices.items()
    ]


def _settings(region: Region, launch: Record, subnet: Record) -> Record:
    instance_type = launch.get("InstanceType", "m1.small")
    instance_types.check(instance_type)
    launch_templates.check_user_data(launch.get("UserData", ""))
    if "CreditSpecification" in launch:
        instances.check_credits(instance_type, launch["CreditSpecification"]["CpuCredits"])
    # The launch wins over the account's defaults (AWS's model, ModifyInstanceMetadataDefaults).
    asked = launch | {"MetadataOptions": region.metadata_defaults | launch.get("MetadataOptions", {})}
    settings = {name: defaults | asked.get(name, {}) for name, defaults in _DEFAULT_OPTIONS.items()}
    instances.check_metadata_options(settings["MetadataOptions"])
    tags.check_fit_for_metadata(settings["MetadataOptions"], requested_tags(INSTANCE, launch))
    return {
        **_FROM_IMAGE,
        **settings,
        **pick(subnet, "SubnetId", "VpcId"),
        **pick(launch, "KeyName", "KernelId", "RamdiskId", "ClientToken"),
        "ImageId": _image_id(launch),
        "InstanceType": instance_type,
        "EbsOptimized": launch.get("EbsOptimized", False),
        "CpuOptions": instance_types.default_cpu_options(instance_type) | launch.get("CpuOptions", {}),
        "PrivateDnsNameOptions": subnet["PrivateDnsNameOptionsOnLaunch"] | launch.get("PrivateDnsNameOptions", {}),
        "Placement": {"GroupName": "", "Tenancy": "default"}
        | launch.get("Placement", {})
        | pick(subnet, "AvailabilityZone", "AvailabilityZoneId"),
        "Monitoring": {"State": "enabled" if launch.get("Monitoring", {}).get("Enabled") else "disabled"},
        "CapacityReservationSpecification": instances.capacity_preference(
            region, launch.get("CapacityReservationSpecification", {})
        ),
        "InstanceLifecycle": launch.get("InstanceMarketOptions", {}).get("MarketType"),
        "Licenses": launch.get("LicenseSpecifications"),
        "BlockDeviceMappings": _volumes(region, launch),
        "LaunchTime": region.now(),
        "ProductCodes": [],
        "PublicDnsName": "",
        "StateTransitionReason": "",
        "_credits": launch.get("CreditSpecification", {}).get("CpuCredits"),
        "_attributes": {
            "DisableApiTermination": False,
            "DisableApiStop": False,
            "InstanceInitiatedShutdownBehavior": "stop",
        }
        | pick(launch, "DisableApiTermination", "DisableApiStop", "InstanceInitiatedShutdownBehavior", "UserData"),
    }


def _launch(region: Region, launch: Record, reservation_id: str, index: int) -> Record:
    plans = [_plan_interface(region, launch, each) for each in _interface_specifications(region, launch)]
    instance = _settings(region, launch, plans[0]["_subnet"])
    profile = (
        instance_profiles.resolve(region, launch["IamInstanceProfile"]) if launch.get("IamInstanceProfile") else None
    )
    region.add(INSTANCE, instance, launch)
    set_tags(INSTANCE, instance, instance["_tags"] | launch.get("_origin", {}))
    attached = [_attach(region, instance["InstanceId"], plan) for plan in plans]
    instance.update(
        pick(attached[0], "PrivateIpAddress", "PrivateDnsName"),
        NetworkInterfaces=attached,
        AmiLaunchIndex=index,
        _reservation=reservation_id,
    )
    if profile:
        instance_profiles.attach(region, instance, profile)
    instances.move(region, instance, "pending", "running")
    return instance


def _launch_in_market(region: Region, launch: Record, reservation_id: str, index: int) -> Record:
    spot = spot_requests.requested(launch)
    instance = _launch(region, launch, reservation_id, index)
    if spot:
        # The next instance comes without tags (fastai/fastec2#14).
        again = {name: value for name, value in launch.items() if name not in ("TagSpecifications", "ClientToken")}
        region.add(SPOT_REQUEST, spot, launch)
        spot_requests.fulfil(spot, instance, lambda: _launch(region, again, new_id("r"), 0))
    return instance


@creates(INSTANCE, "volume", "network-interface", "spot-instances-request")
def run_instances(region: Region, request: Request) -> Record:
    if not 1 <= request["MinCount"] <= request["MaxCount"]:
        raise invalid("MinCount must be at least 1 and at most MaxCount")
    launch = _with_template(region, request)
    reservation_id = new_id("r")
    launched = [_launch_in_market(region, launch, reservation_id, index) for index in range(request["MaxCount"])]
    return {
        "ReservationId": reservation_id,
        "OwnerId": region.account,
        "Groups": [],
        "Instances": [instances.refreshed(each) for each in launched],
    }
