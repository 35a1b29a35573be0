"""What all EC2 kinds share: the wire format, filters, pages, tags and tokens."""

import pytest

from emulator import ec2
from emulator_tests.ec2_account import REGION, Account, fresh_account, refused, tagged, where


@pytest.fixture
def aws(monkeypatch):
    return fresh_account(monkeypatch)


def names(aws, **request):
    return [group["GroupName"] for group in aws.describe_security_groups(**request)["SecurityGroups"]]


def test_accounts_start_empty_and_apart(aws):
    other = Account()
    vpc = aws.vpc()
    assert (aws.inventory(), other.inventory()) == ([vpc], [])
    assert len(other.describe_vpcs(Filters=where("is-default", "true"))["Vpcs"]) == 1
    ec2.reset(aws.id)
    assert aws.inventory() == []


@pytest.mark.parametrize(
    ("operation", "parameters", "code"),
    [
        ("CreateVolume", {}, "EmulatorGap"),
        ("CreateVpc", {"Colour": "red"}, "UnknownParameter"),
        ("CreateVpc", {"CidrBlock": "10.0.0.0"}, "InvalidParameterValue"),
        ("CreateVpc", {"CidrBlock": "10.0.0.0/8"}, "InvalidVpc.Range"),
        ("CreateVpc", {"CidrBlock": "10.0.0.0/16", "InstanceTenancy": "mine"}, "InvalidParameterValue"),
        ("DeleteVpc", {}, "MissingParameter"),
        ("DescribeVpcs", {"MaxResults": "many"}, "InvalidParameterValue"),
        ("DescribeVpcs", {"MaxResults": "4"}, "InvalidParameterValue"),
        ("DescribeVpcs", {"NextToken": "?"}, "InvalidPaginationToken"),
        ("DescribeVpcs", {"VpcId.1": "<nonsense>"}, "InvalidVpcId.Malformed"),
        ("DescribeVpcs", {"VpcId.1": "vpc-12345678"}, "InvalidVpcID.NotFound"),
        ("DescribeVpcs", {"VpcId.1": "vpc-12345678", "MaxResults": "5"}, "InvalidParameterCombination"),
        ("DescribeVpcs", {"Filter.1.Name": "colour", "Filter.1.Value.1": "red"}, "InvalidParameterValue"),
        ("DescribeManagedPrefixLists", {"Filter.1.Name": "tag:a", "Filter.1.Value.1": "b"}, "InvalidParameterValue"),
    ],
)
def test_bad_requests_are_refused(aws, operation, parameters, code):
    status, _, body = ec2.handle(operation, parameters, aws.id, REGION)
    assert status == 400
    assert f"<Code>{code}</Code>" in body.decode()


def test_filters_take_wildcards_escapes_and_at_most_200_values(aws):
    vpc = aws.vpc()
    for name in ("a*", "ab", "b"):
        aws.group(vpc, name, TagSpecifications=tagged("security-group", owner=name))
    assert names(aws, Filters=where("tag:owner", "a*")) == ["a*", "ab"]
    assert names(aws, Filters=where("tag:owner", r"a\*", "b")) == ["a*", "b"]
    assert names(aws, Filters=where("tag-key", "owner") + where("group-name", "b")) == ["b"]
    assert names(aws, Filters=where("group-id", *(f"sg-{n:08x}" for n in range(200)))) == []
    with refused("FilterLimitExceeded"):
        names(aws, Filters=where("group-id", *(f"sg-{n:08x}" for n in range(201))))


def test_a_delete_between_pages_skips_nothing(aws):
    vpc = aws.vpc()
    groups = [aws.group(vpc, f"g{n}") for n in range(7)]
    request = {"Filters": where("group-name", "g*"), "MaxResults": 5}
    token = aws.describe_security_groups(**request)["NextToken"]
    aws.delete_security_group(GroupId=groups[0])
    assert names(aws, NextToken=token, **request) == ["g5", "g6"]


def test_tags_keep_their_text_and_obey_the_rules(aws):
    text = '<é> & "q"\r\n'
    vpc = aws.vpc(TagSpecifications=tagged("vpc", a=text, b="2"))
    aws.delete_tags(Resources=[vpc], Tags=[{"Key": "a", "Value": "other"}, {"Key": "b"}])
    assert aws.describe_vpcs(VpcIds=[vpc])["Vpcs"][0]["Tags"] == [{"Key": "a", "Value": text}]
    with refused("InvalidParameterValue"):
        aws.create_tags(Resources=[vpc], Tags=[{"Key": "aws:x", "Value": ""}])
    with refused("TagLimitExceeded"):
        aws.create_tags(Resources=[vpc], Tags=[{"Key": f"k{n}"} for n in range(50)])
    with refused("InvalidParameterValue"):
        aws.vpc(TagSpecifications=tagged("subnet", a="1"))
    aws.delete_tags(Resources=[vpc])
    assert aws.describe_tags(Filters=where("resource-id", vpc))["Tags"] == []


def test_a_token_gives_the_first_result_even_after_a_delete(aws):
    vpc = aws.vpc()
    table = aws.create_route_table(VpcId=vpc, ClientToken="t")["RouteTable"]["RouteTableId"]
    with refused("IdempotentParameterMismatch"):
        aws.create_route_table(VpcId=vpc, ClientToken="t", TagSpecifications=tagged("route-table", a="1"))
    aws.delete_route_table(RouteTableId=table)
    assert aws.create_route_table(VpcId=vpc, ClientToken="t")["RouteTable"]["RouteTableId"] == table
    assert aws.inventory() == [vpc]


def test_another_service_can_hold_subnets_and_groups(aws):
    vpc = aws.vpc()
    subnet = aws.subnet(vpc)
    request = {"VpcId": vpc, "GroupName": "eks", "Description": "eks"}
    group = ec2.call("CreateSecurityGroup", request, aws.id, REGION)["GroupId"]
    ec2.hold_subnets("cluster", [subnet], [group], aws.id, REGION)
    with refused("DependencyViolation"):
        aws.delete_subnet(SubnetId=subnet)
    with pytest.raises(ec2.Ec2Error, match="DependencyViolation"):
        ec2.call("DeleteSecurityGroup", {"GroupId": group}, aws.id, REGION)
    ec2.release("cluster", aws.id, REGION)
    aws.delete_subnet(SubnetId=subnet)
    aws.delete_security_group(GroupId=group)
    aws.delete_vpc(VpcId=vpc)
    assert aws.inventory() == []
