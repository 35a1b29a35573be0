"""Instances, launch templates, capacity reservations and flow logs."""

import pytest

from emulator_tests.ec2_account import REGION, fresh_account, refused, tagged, where


@pytest.fixture
def aws(monkeypatch):
    return fresh_account(monkeypatch)


LAUNCH = {"ImageId": "ami-12345678", "InstanceType": "t3.micro", "MinCount": 1, "MaxCount": 1}


def launch(aws, **options):
    instance = aws.run_instances(**LAUNCH, **options)["Instances"][0]["InstanceId"]
    aws.settle()
    return instance


def described(aws, instance):
    return aws.describe_instances(InstanceIds=[instance])["Reservations"][0]["Instances"][0]


def test_stop_protection_also_keeps_an_instance_from_being_terminated(aws):
    instance = launch(aws, DisableApiStop=True)
    with refused("OperationNotPermitted"):
        aws.terminate_instances(InstanceIds=[instance])
    aws.modify_instance_attribute(InstanceId=instance, DisableApiStop={"Value": False})
    aws.terminate_instances(InstanceIds=[instance])


def test_a_terminated_instance_stays_listed_and_spends_its_token(aws):
    subnet = aws.subnet(aws.vpc())
    request = {"SubnetId": subnet, "ClientToken": "t", "DisableApiTermination": True}
    instance = launch(aws, **request)
    assert launch(aws, **request) == instance
    with refused("OperationNotPermitted"):
        aws.terminate_instances(InstanceIds=[instance])
    aws.modify_instance_attribute(InstanceId=instance, DisableApiTermination={"Value": False})
    aws.terminate_instances(InstanceIds=[instance])
    with refused("DependencyViolation"):
        aws.delete_subnet(SubnetId=subnet)
    aws.settle()
    aws.delete_subnet(SubnetId=subnet)
    assert (
        len(
            aws.describe_instances(Filters=where("client-token", "t") + where("instance-state-name", "terminated"))[
                "Reservations"
            ]
        )
        == 1
    )
    with refused("IdempotentInstanceTerminated"):
        launch(aws, **request)


@pytest.mark.parametrize(
    ("method", "change", "member", "expected"),
    [
        ("modify_instance_attribute", {"InstanceType": {"Value": "t3.large"}}, "InstanceType", "t3.large"),
        (
            "modify_instance_cpu_options",
            {"CoreCount": 1, "ThreadsPerCore": 1},
            "CpuOptions",
            {"CoreCount": 1, "ThreadsPerCore": 1},
        ),
        (
            "modify_instance_placement",
            {"Tenancy": "dedicated"},
            "Placement",
            {
                "GroupName": "",
                "Tenancy": "dedicated",
                "AvailabilityZone": "us-west-2a",
                "AvailabilityZoneId": "usw2-az1",
            },
        ),
        (
            "modify_instance_capacity_reservation_attributes",
            {"CapacityReservationSpecification": {"CapacityReservationPreference": "none"}},
            "CapacityReservationSpecification",
            {"CapacityReservationPreference": "none"},
        ),
    ],
)
def test_some_changes_need_a_stopped_instance(aws, method, change, member, expected):
    instance = launch(aws)
    with refused("IncorrectInstanceState"):
        getattr(aws, method)(InstanceId=instance, **change)
    aws.stop_instances(InstanceIds=[instance])
    aws.settle()
    getattr(aws, method)(InstanceId=instance, **change)
    assert described(aws, instance)[member] == expected


@pytest.mark.parametrize("member", ["CoreCount", "ThreadsPerCore"])
def test_cores_and_threads_change_together(aws, member):
    instance = launch(aws)
    aws.stop_instances(InstanceIds=[instance])
    aws.settle()
    with refused("MissingParameter"):
        aws.modify_instance_cpu_options(InstanceId=instance, **{member: 1})


def test_a_running_instance_takes_the_other_changes(aws):
    instance = launch(aws, UserData="hello", IamInstanceProfile={"Name": "one"})
    key = {"InstanceId": instance}
    with refused("InvalidParameterCombination"):
        aws.modify_instance_attribute(**key, SourceDestCheck={"Value": False}, DisableApiStop={"Value": True})
    aws.modify_instance_attribute(**key, SourceDestCheck={"Value": False})
    aws.modify_instance_metadata_options(**key, HttpTokens="required")
    aws.modify_instance_maintenance_options(**key, AutoRecovery="disabled")
    aws.modify_private_dns_name_options(**key, EnableResourceNameDnsARecord=True)
    aws.modify_instance_credit_specification(InstanceCreditSpecifications=[key | {"CpuCredits": "standard"}])
    aws.monitor_instances(InstanceIds=[instance])
    with refused("IncorrectState"):
        aws.associate_iam_instance_profile(**key, IamInstanceProfile={"Name": "two"})
    [association] = aws.describe_iam_instance_profile_associations(Filters=where("instance-id", instance))[
        "IamInstanceProfileAssociations"
    ]
    aws.replace_iam_instance_profile_association(
        AssociationId=association["AssociationId"], IamInstanceProfile={"Name": "two"}
    )
    now = described(aws, instance)
    assert (now["SourceDestCheck"], now["Monitoring"]["State"], now["MetadataOptions"]["HttpTokens"]) == (
        False,
        "pending",
        "required",
    )
    assert now["MaintenanceOptions"]["AutoRecovery"] == "disabled"
    assert now["PrivateDnsNameOptions"]["EnableResourceNameDnsARecord"]
    assert now["IamInstanceProfile"]["Arn"].endswith("/two")
    assert aws.describe_instance_attribute(**key, Attribute="userData")["UserData"] == {"Value": "aGVsbG8="}
    assert (
        aws.describe_instance_credit_specifications(InstanceIds=[instance])["InstanceCreditSpecifications"][0][
            "CpuCredits"
        ]
        == "standard"
    )


def test_a_launch_takes_the_accounts_metadata_defaults_unless_it_has_its_own(aws):
    def tokens(**options):
        return described(aws, launch(aws, **options))["MetadataOptions"]["HttpTokens"]

    aws.modify_instance_metadata_defaults(HttpTokens="required")
    assert (tokens(), tokens(MetadataOptions={"HttpTokens": "optional"})) == ("required", "optional")
    aws.modify_instance_metadata_defaults(HttpTokens="no-preference")
    assert tokens() == "optional"


def test_template_versions_merge_only_when_asked_and_leave_the_default(aws):
    key = {"LaunchTemplateName": "web"}
    data = {"KeyName": "k", "TagSpecifications": tagged("instance", a="1")}
    aws.create_launch_template(**key, LaunchTemplateData=data)
    with refused("InvalidLaunchTemplateName.AlreadyExistsException"):
        aws.create_launch_template(**key, LaunchTemplateData=data)
    aws.create_launch_template_version(**key, LaunchTemplateData={"EbsOptimized": True}, SourceVersion="1")
    aws.create_launch_template_version(**key, LaunchTemplateData={"EbsOptimized": True})
    versions = aws.describe_launch_template_versions(**key, Versions=["$Default", "2", "$Latest"])[
        "LaunchTemplateVersions"
    ]
    assert [each["LaunchTemplateData"] for each in versions] == [
        data,
        data | {"EbsOptimized": True},
        {"EbsOptimized": True},
    ]
    with refused("InvalidLaunchTemplateId.VersionNotFound"):
        aws.modify_launch_template(**key, DefaultVersion="4")
    instance = described(aws, launch(aws, LaunchTemplate=key))
    assert instance["KeyName"] == "k"
    assert [tag["Key"] for tag in instance["Tags"]] == [
        "a",
        "aws:ec2launchtemplate:id",
        "aws:ec2launchtemplate:version",
    ]


@pytest.mark.parametrize("key", ["example.com/owner", "Patch Group", "_index"])
def test_tags_that_the_metadata_shows_need_plain_keys(aws, key):
    shown = {"InstanceMetadataTags": "enabled"}
    awkward = tagged("instance", **{key: "a"})
    with refused("InvalidParameterValue"):
        launch(aws, MetadataOptions=shown, TagSpecifications=awkward)
    assert aws.inventory() == []

    instance = launch(aws, TagSpecifications=awkward)
    with refused("InvalidParameterValue"):
        aws.modify_instance_metadata_options(InstanceId=instance, **shown)
    aws.delete_tags(Resources=[instance], Tags=[{"Key": key}])
    aws.modify_instance_metadata_options(InstanceId=instance, **shown)
    with refused("InvalidParameterValue"):
        aws.create_tags(Resources=[instance], Tags=awkward[0]["Tags"])
    aws.create_tags(Resources=[instance], Tags=[{"Key": "example.com:owner", "Value": "a/b"}])

    aws.modify_instance_metadata_defaults(**shown)
    with refused("InvalidParameterValue"):
        launch(aws, TagSpecifications=awkward)
    launch(aws, TagSpecifications=tagged("volume", **{key: "a"}))


def test_a_cancelled_reservation_stays_listed(aws):
    created = aws.create_capacity_reservation(
        InstanceType="m5.large", InstancePlatform="Linux/UNIX", AvailabilityZone=REGION + "a", InstanceCount=1
    )
    key = {"CapacityReservationId": created["CapacityReservation"]["CapacityReservationId"]}
    aws.settle()
    for change in ({"EndDateType": "limited"}, {"InstanceCount": 2, "AdditionalInfo": "x"}):
        with refused("InvalidParameterCombination"):
            aws.modify_capacity_reservation(**key, **change)
    aws.modify_capacity_reservation(**key, InstanceCount=2, EndDateType="limited", EndDate="2999-01-01T00:00:00Z")
    aws.cancel_capacity_reservation(**key)
    with refused("IncorrectCapacityReservationState"):
        aws.cancel_capacity_reservation(**key)
    [listed] = aws.describe_capacity_reservations()["CapacityReservations"]
    assert (listed["State"], listed["TotalInstanceCount"], listed["EndDate"].year) == ("cancelled", 2, 2999)
    assert aws.inventory() == []


def spot_market(**options):
    return {"InstanceMarketOptions": {"MarketType": "spot", "SpotOptions": options}}


def terminate(aws, instance):
    aws.terminate_instances(InstanceIds=[instance])
    aws.settle()


def test_a_one_time_spot_request_ends_with_its_instance(aws):
    terminate(aws, launch(aws, **spot_market()))
    assert aws.inventory() == []


def test_a_persistent_spot_request_replaces_its_instance_until_it_is_cancelled(aws):
    with refused("InvalidParameterCombination"):
        launch(aws, **spot_market(SpotInstanceType="persistent"))
    market = spot_market(SpotInstanceType="persistent", InstanceInterruptionBehavior="stop")
    first = launch(aws, TagSpecifications=tagged("instance", Name="worker"), **market)
    requests = {"SpotInstanceRequestIds": [described(aws, first)["SpotInstanceRequestId"]]}
    terminate(aws, first)
    second = aws.describe_spot_instance_requests(**requests)["SpotInstanceRequests"][0]["InstanceId"]
    assert (second != first, described(aws, second)["Tags"]) == (True, [])
    aws.cancel_spot_instance_requests(**requests)
    assert aws.inventory() == [second]
    terminate(aws, second)
    assert aws.inventory() == []


def test_flow_logs_fail_inside_a_200(aws):
    request = {
        "ResourceType": "VPC",
        "TrafficType": "ALL",
        "LogDestinationType": "s3",
        "LogDestination": "arn:aws:s3:::logs",
    }
    failed = aws.create_flow_logs(ResourceIds=["vpc-12345678"], **request)
    assert (failed["FlowLogIds"], failed["Unsuccessful"][0]["Error"]["Code"]) == ([], "InvalidVpcID.NotFound")
    vpc = aws.vpc()
    ids = aws.create_flow_logs(ResourceIds=[vpc], **request)["FlowLogIds"]
    with refused("FlowLogAlreadyExists"):
        aws.create_flow_logs(ResourceIds=[vpc], **request)
    assert aws.delete_flow_logs(FlowLogIds=ids)["Unsuccessful"] == []
    assert aws.delete_flow_logs(FlowLogIds=ids)["Unsuccessful"][0]["Error"]["Code"] == "InvalidFlowLogId.NotFound"
    assert aws.describe_flow_logs(FlowLogIds=ids)["FlowLogs"] == []
