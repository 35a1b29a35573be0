"""VPCs and what routes and guards their traffic."""

import pytest

from emulator_tests.ec2_account import Account, fresh_account, refused, where


@pytest.fixture
def aws(monkeypatch):
    return fresh_account(monkeypatch)


def routes(aws, table):
    return aws.describe_route_tables(RouteTableIds=[table])["RouteTables"][0]["Routes"]


def https(*blocks, protocol="tcp", **more):
    return [
        {
            "IpProtocol": protocol,
            "FromPort": 443,
            "ToPort": 443,
            "IpRanges": [{"CidrIp": block, **more} for block in blocks],
        }
    ]


def ingress(aws, group):
    return aws.describe_security_groups(GroupIds=[group])["SecurityGroups"][0]["IpPermissions"]


def test_vpc_attributes_change_one_at_a_time_and_in_order(aws):
    vpc, on, off = aws.vpc(), {"Value": True}, {"Value": False}
    with refused("InvalidParameterCombination"):
        aws.modify_vpc_attribute(VpcId=vpc, EnableDnsHostnames=on, EnableDnsSupport=on)
    aws.modify_vpc_attribute(VpcId=vpc, EnableDnsHostnames=on)
    with refused("InvalidParameterValue"):
        aws.modify_vpc_attribute(VpcId=vpc, EnableDnsSupport=off)
    assert aws.describe_vpc_attribute(VpcId=vpc, Attribute="enableDnsHostnames")["EnableDnsHostnames"] == on


def test_a_secondary_block_is_slow_and_stays_listed(aws):
    vpc = aws.vpc()
    table = aws.table(vpc)
    association = aws.associate_vpc_cidr_block(VpcId=vpc, CidrBlock="10.1.2.3/16")["CidrBlockAssociation"][
        "AssociationId"
    ]
    with refused("InvalidSubnet.Range"):
        aws.subnet(vpc, "10.1.0.0/24")
    aws.settle()
    subnet = aws.subnet(vpc, "10.1.0.0/24")
    assert [route["DestinationCidrBlock"] for route in routes(aws, table)] == ["10.0.0.0/16", "10.1.0.0/16"]
    with refused("InvalidSubnet.Conflict"):
        aws.subnet(vpc, "10.1.0.0/25")
    with refused("InvalidCidrBlock.InUse"):
        aws.disassociate_vpc_cidr_block(AssociationId=association)
    aws.delete_subnet(SubnetId=subnet)
    aws.disassociate_vpc_cidr_block(AssociationId=association)
    aws.settle()
    assert len(aws.describe_vpcs(Filters=where("cidr-block-association.state", "disassociated"))["Vpcs"]) == 1


def test_a_subnet_assigns_ipv6_only_while_it_has_a_block(aws):
    vpc = aws.create_vpc(CidrBlock="10.0.0.0/16", AmazonProvidedIpv6CidrBlock=True)["Vpc"]
    subnet = aws.subnet(vpc["VpcId"])
    block = vpc["Ipv6CidrBlockAssociationSet"][0]["Ipv6CidrBlock"].replace("/56", "/64")
    with refused("InvalidParameterValue"):
        aws.modify_subnet_attribute(SubnetId=subnet, AssignIpv6AddressOnCreation={"Value": True})
    association = aws.associate_subnet_cidr_block(SubnetId=subnet, Ipv6CidrBlock=block)["Ipv6CidrBlockAssociation"]
    aws.settle()
    aws.modify_subnet_attribute(SubnetId=subnet, AssignIpv6AddressOnCreation={"Value": True})
    with refused("InvalidCidrBlock.InUse"):
        aws.disassociate_subnet_cidr_block(AssociationId=association["AssociationId"])


@pytest.mark.parametrize("dependant", [Account.subnet, Account.group, Account.table, Account.gateway])
def test_anything_in_a_vpc_blocks_its_delete(aws, dependant):
    vpc = aws.vpc()
    dependant(aws, vpc)
    with refused("DependencyViolation"):
        aws.delete_vpc(VpcId=vpc)


def test_a_subnet_has_one_route_table(aws):
    vpc = aws.vpc()
    subnet, first, second = aws.subnet(vpc), aws.table(vpc), aws.table(vpc)
    association = aws.associate_route_table(RouteTableId=first, SubnetId=subnet)["AssociationId"]
    with refused("Resource.AlreadyAssociated"):
        aws.associate_route_table(RouteTableId=second, SubnetId=subnet)
    with refused("DependencyViolation"):
        aws.delete_route_table(RouteTableId=first)
    aws.replace_route_table_association(AssociationId=association, RouteTableId=second)
    with refused("InvalidAssociationID.NotFound"):
        aws.disassociate_route_table(AssociationId=association)
    tables = aws.describe_route_tables(Filters=where("association.subnet-id", subnet))["RouteTables"]
    assert [table["RouteTableId"] for table in tables] == [second]


def test_routes_are_normalised_and_outlive_their_target(aws):
    vpc = aws.vpc()
    table, gateway = aws.table(vpc), aws.gateway(vpc)
    egress = aws.create_egress_only_internet_gateway(VpcId=vpc)["EgressOnlyInternetGateway"][
        "EgressOnlyInternetGatewayId"
    ]
    aws.create_route(RouteTableId=table, DestinationIpv6CidrBlock="2001:DB8::1/32", GatewayId=gateway)
    with refused("RouteAlreadyExists"):
        aws.create_route(RouteTableId=table, DestinationIpv6CidrBlock="2001:db8::/32", GatewayId=gateway)
    with refused("InvalidParameterValue"):
        aws.delete_route(RouteTableId=table, DestinationCidrBlock="10.0.0.0/16")
    aws.replace_route(RouteTableId=table, DestinationIpv6CidrBlock="2001:db8::/32", EgressOnlyInternetGatewayId=egress)
    aws.delete_egress_only_internet_gateway(EgressOnlyInternetGatewayId=egress)
    assert routes(aws, table)[1] == {
        "DestinationIpv6CidrBlock": "2001:db8::/32",
        "EgressOnlyInternetGatewayId": egress,
        "Origin": "CreateRoute",
        "State": "blackhole",
    }


def test_a_nat_gateway_fails_late_and_holds_its_address_until_deleted(aws):
    vpc = aws.vpc()
    subnet, address = aws.subnet(vpc), aws.allocate_address(Domain="vpc")["AllocationId"]
    aws.create_nat_gateway(SubnetId=subnet, AllocationId=address)
    aws.settle()
    assert aws.describe_nat_gateways()["NatGateways"][0]["FailureCode"] == "Gateway.NotAttached"
    gateway = aws.gateway(vpc)
    nat = aws.create_nat_gateway(SubnetId=subnet, AllocationId=address)["NatGateway"]["NatGatewayId"]
    aws.settle()
    extra = aws.allocate_address(Domain="vpc")["AllocationId"]
    added = aws.associate_nat_gateway_address(NatGatewayId=nat, AllocationIds=[extra])["NatGatewayAddresses"]
    aws.disassociate_nat_gateway_address(NatGatewayId=nat, AssociationIds=[added[0]["AssociationId"]])
    aws.delete_nat_gateway(NatGatewayId=nat)
    with refused("AuthFailure"):
        aws.release_address(AllocationId=address)
    with refused("DependencyViolation"):
        aws.detach_internet_gateway(InternetGatewayId=gateway, VpcId=vpc)
    aws.settle()
    aws.release_address(AllocationId=address)
    aws.detach_internet_gateway(InternetGatewayId=gateway, VpcId=vpc)
    assert [each["State"] for each in aws.describe_nat_gateways()["NatGateways"]] == ["failed", "deleted"]
    assert aws.inventory() == sorted([vpc, subnet, gateway, extra])


def test_dhcp_options_in_use_cannot_be_deleted(aws):
    vpc = aws.vpc()
    options = aws.create_dhcp_options(DhcpConfigurations=[{"Key": "ntp-servers", "Values": ["10.0.0.1,10.0.0.2"]}])[
        "DhcpOptions"
    ]
    assert options["DhcpConfigurations"][0]["Values"] == [{"Value": "10.0.0.1"}, {"Value": "10.0.0.2"}]
    aws.associate_dhcp_options(VpcId=vpc, DhcpOptionsId=options["DhcpOptionsId"])
    with refused("DependencyViolation"):
        aws.delete_dhcp_options(DhcpOptionsId=options["DhcpOptionsId"])
    aws.associate_dhcp_options(VpcId=vpc, DhcpOptionsId="default")
    aws.delete_dhcp_options(DhcpOptionsId=options["DhcpOptionsId"])


def test_rules_are_normalised_merged_and_changed_whole_or_not_at_all(aws):
    group = aws.group(aws.vpc())
    aws.authorize_security_group_ingress(
        GroupId=group, IpPermissions=https("10.1.2.3/16", protocol="6") + https("10.2.0.0/16")
    )
    with refused("InvalidPermission.Duplicate"):
        aws.authorize_security_group_ingress(GroupId=group, IpPermissions=https("10.3.0.0/16", "10.1.0.0/16"))
    with refused("InvalidPermission.NotFound"):
        aws.revoke_security_group_ingress(GroupId=group, IpPermissions=https("10.1.0.0/16", "10.3.0.0/16"))
    aws.update_security_group_rule_descriptions_ingress(
        GroupId=group, IpPermissions=https("10.2.0.0/16", Description="two")
    )
    [permission] = ingress(aws, group)
    assert permission["IpProtocol"] == "tcp"
    assert permission["IpRanges"] == [{"CidrIp": "10.1.0.0/16"}, {"CidrIp": "10.2.0.0/16", "Description": "two"}]
    rules = aws.describe_security_group_rules(Filters=where("group-id", group))["SecurityGroupRules"]
    assert [(rule["IsEgress"], rule["FromPort"]) for rule in rules] == [(True, -1), (False, 443), (False, 443)]
    update = {
        "SecurityGroupRuleId": rules[1]["SecurityGroupRuleId"],
        "SecurityGroupRule": {"IpProtocol": "-1", "CidrIpv4": "10.9.0.0/16"},
    }
    aws.modify_security_group_rules(GroupId=group, SecurityGroupRules=[update])
    assert "FromPort" not in ingress(aws, group)[1]


def test_a_group_named_by_another_cannot_be_deleted(aws):
    vpc = aws.vpc()
    web, db = aws.group(vpc), aws.group(vpc, "db")
    with refused("InvalidGroup.Duplicate"):
        aws.group(vpc, "WEB")
    aws.authorize_security_group_ingress(
        GroupId=db, IpPermissions=[{"IpProtocol": "-1", "UserIdGroupPairs": [{"GroupId": web}, {"GroupId": db}]}]
    )
    assert len(aws.describe_security_groups(Filters=where("ip-permission.group-id", web))["SecurityGroups"]) == 1
    with refused("DependencyViolation"):
        aws.delete_security_group(GroupId=web)
    aws.delete_security_group(GroupId=db)
    aws.delete_security_group(GroupId=web)


def test_acl_entries_and_associations(aws):
    vpc = aws.vpc(AmazonProvidedIpv6CidrBlock=True)
    subnet = aws.subnet(vpc)
    acl = aws.create_network_acl(VpcId=vpc)["NetworkAcl"]
    assert {entry["RuleNumber"] for entry in acl["Entries"]} == {32767, 32768}
    key = {"NetworkAclId": acl["NetworkAclId"], "RuleNumber": 10, "Egress": False}
    entry = key | {"Protocol": "-1", "RuleAction": "allow", "CidrBlock": "10.0.0.0/8"}
    with refused("InvalidNetworkAclEntry.NotFound"):
        aws.replace_network_acl_entry(**entry)
    aws.create_network_acl_entry(**entry)
    with refused("NetworkAclEntryAlreadyExists"):
        aws.create_network_acl_entry(**entry)
    with refused("InvalidParameterValue"):
        aws.delete_network_acl_entry(**key | {"RuleNumber": 32768})
    [default] = aws.describe_network_acls(Filters=where("association.subnet-id", subnet) + where("default", "true"))[
        "NetworkAcls"
    ]
    aws.replace_network_acl_association(
        AssociationId=default["Associations"][0]["NetworkAclAssociationId"], NetworkAclId=acl["NetworkAclId"]
    )
    with refused("DependencyViolation"):
        aws.delete_network_acl(NetworkAclId=acl["NetworkAclId"])


def test_prefix_lists_are_versioned_limited_and_busy(aws):
    entries = [{"Cidr": f"10.0.{n}.0/24"} for n in range(101)]
    with refused("InvalidParameterValue"):
        aws.create_managed_prefix_list(PrefixListName="l", AddressFamily="IPv4", MaxEntries=200, Entries=entries)
    created = aws.create_managed_prefix_list(
        PrefixListName="l", AddressFamily="IPv4", MaxEntries=101, Entries=entries[:100]
    )
    key = {"PrefixListId": created["PrefixList"]["PrefixListId"]}
    change = key | {"CurrentVersion": 1, "AddEntries": entries[100:]}
    with refused("IncorrectState"):
        aws.modify_managed_prefix_list(**change)
    aws.settle()
    with refused("InvalidParameterCombination"):
        aws.modify_managed_prefix_list(**change, MaxEntries=102)
    aws.modify_managed_prefix_list(**change)
    aws.settle()
    with refused("PrefixListVersionMismatch"):
        aws.modify_managed_prefix_list(**change)
    with refused("PrefixListMaxEntriesExceeded"):
        aws.modify_managed_prefix_list(**key, MaxEntries=100)
    assert "NextToken" in aws.get_managed_prefix_list_entries(**key)
    vpc = aws.vpc()
    table = aws.table(vpc)
    aws.create_route(RouteTableId=table, DestinationPrefixListId=key["PrefixListId"], GatewayId=aws.gateway(vpc))
    assert aws.get_managed_prefix_list_associations(**key)["PrefixListAssociations"][0]["ResourceId"] == table
    with refused("DependencyViolation"):
        aws.delete_managed_prefix_list(**key)
