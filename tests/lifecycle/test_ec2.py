"""What is special to EC2's kinds."""

import pytest

from harness import manifest, ref


def tcp(port, **sources):
    return {"ipProtocol": "tcp", "fromPort": port, "toPort": port, **sources}


def test_groups_that_refer_to_each_other_are_created_and_deleted(prepare, stage, aws):
    network = prepare("ec2-VPC")
    network.create()
    without = aws.inventory()

    def group(name, other):
        rules = [tcp(80, userIDGroupPairs=[{"groupRef": ref(other)}])]
        spec = {"name": name, "description": name, "vpcRef": ref("main"), "ingressRules": rules, "egressRules": rules}
        return manifest("SecurityGroup", name, spec)

    groups = group("left", "right"), group("right", "left")
    stage.create(*groups)
    left, right = (stage.kube.get(each)["status"]["id"] for each in groups)
    for own, other in ((left, right), (right, left)):
        [found] = aws.client("ec2").describe_security_groups(GroupIds=[own])["SecurityGroups"]
        for direction in ("IpPermissions", "IpPermissionsEgress"):
            assert [pair["GroupId"] for rule in found[direction] for pair in rule["UserIdGroupPairs"]] == [other]
    stage.delete(*groups)
    assert aws.inventory() == without


ALL_IPV6 = {"ipProtocol": "-1", "ipv6Ranges": [{"cidrIPv6": "::/0"}]}


@pytest.mark.parametrize(
    ("egress", "destinations"),
    [([], set()), ([ALL_IPV6, tcp(443, ipRanges=[{"cidrIP": "10.0.0.0/8"}])], {"::/0", "10.0.0.0/8"})],
    ids=["none", "one-that-aws-adds"],
)
def test_a_new_group_in_an_ipv6_vpc_is_ready_with_only_its_own_outbound_rules(
    prepare, stage, aws, egress, destinations
):
    prepare("ec2-VPC", {"amazonProvidedIPv6CIDRBlock": True}).create()
    spec = {"name": "app", "description": "app", "vpcRef": ref("main"), "egressRules": egress}
    group = manifest("SecurityGroup", "app", spec)
    stage.create(group)
    of_group = [{"Name": "group-id", "Values": [stage.kube.get(group)["status"]["id"]]}]
    rules = aws.client("ec2").describe_security_group_rules(Filters=of_group)["SecurityGroupRules"]
    assert {rule.get("CidrIpv4") or rule["CidrIpv6"] for rule in rules} == destinations


def test_a_rule_that_stays_wanted_is_never_revoked(prepare):
    def allowing(*ranges):
        return {"ingressRules": [tcp(443, ipRanges=list(ranges))]}

    def rule_ids():
        return {rule["CidrIpv4"]: rule["SecurityGroupRuleId"] for rule in group.read()["ingress"]}

    group = prepare("ec2-SecurityGroup", allowing({"cidrIP": "10.1.0.0/16"}, {"cidrIP": "10.2.0.0/16"}))
    group.create()
    before = rule_ids()
    writes = group.edit(allowing({"cidrIP": "10.1.0.0/16", "description": "Kept"}, {"cidrIP": "10.3.0.0/16"}))
    assert writes.index("AuthorizeSecurityGroupIngress") < writes.index("RevokeSecurityGroupIngress")
    assert rule_ids().keys() == {"10.1.0.0/16", "10.3.0.0/16"}
    assert rule_ids()["10.1.0.0/16"] == before["10.1.0.0/16"]


def test_a_routes_target_is_replaced_in_one_step(prepare):
    table = prepare("ec2-RouteTable")
    table.create()
    route = {"destinationCIDRBlock": "0.0.0.0/0", "vpcPeeringConnectionRef": ref("peering")}
    assert table.edit({"routes": [route]}) == ["ReplaceRoute"]


def test_a_subnet_changes_route_tables_in_one_step(prepare):
    subnet = prepare("ec2-Subnet")
    subnet.create()
    assert subnet.edit({"routeTableRefs": [ref("isolated-routes")]}) == ["ReplaceRouteTableAssociation"]


def test_an_acl_gets_its_entries_before_its_subnets_and_replaces_them_in_one_step(prepare, stage):
    acl = prepare("ec2-NetworkACL")
    mark = stage.mark()
    acl.create()
    assert stage.operations(mark)[-1] == "ReplaceNetworkAclAssociation"
    inbound, outbound = acl.spec["entries"]
    assert acl.edit({"entries": [inbound | {"ruleAction": "deny"}, outbound]}) == ["ReplaceNetworkAclEntry"]


def test_a_gateway_endpoints_route_is_left_alone(prepare, aws):
    table = prepare("ec2-RouteTable")
    table.create()
    endpoint = {
        "VpcId": "$VPC/main.status.vpcID",
        "ServiceName": "com.amazonaws.us-west-2.s3",
        "RouteTableIds": ["$status.routeTableID"],
    }
    table.interfere([{"call": "create_vpc_endpoint", "with": endpoint}])
    table.edit({"routes": None}, {"table.Routes[?DestinationPrefixListId].starts_with(GatewayId, 'vpce-')": [True]})


def test_a_prefix_list_takes_more_entries_than_one_call_does(prepare):
    def entries(second_octet):
        return [{"cidr": f"10.{second_octet}.{number}.0/24"} for number in range(150)]

    prefixes = prepare("ec2-ManagedPrefixList", {"maxEntries": 150, "entries": entries(1)})
    prefixes.create()

    def cidrs():
        pages = prefixes.aws.client("ec2").get_paginator("get_managed_prefix_list_entries")
        found = pages.paginate(PrefixListId=prefixes.live["status"]["id"]).search("Entries[].Cidr")
        return sorted(found)

    assert cidrs() == sorted(each["cidr"] for each in entries(1))
    prefixes.edit({"entries": entries(2)})
    assert cidrs() == sorted(each["cidr"] for each in entries(2))


def test_a_nat_gateway_that_fails_says_why_and_is_made_again_once_it_can_work(prepare, stage):
    # Its VPC has no internet gateway.
    gateway = prepare("ec2-NATGateway", {"subnetRef": ref("private-a")})
    gateway.apply()
    gateway.reports("no Internet gateway", "the next waits")
    stage.create(manifest("InternetGateway", "late", {"vpcRef": ref("main")}))
    gateway.settle({})


def test_a_local_route_is_redirected_and_restored(prepare):
    table = prepare("ec2-RouteTable")
    table.create()
    subnet = table.call(
        {"call": "create_subnet", "with": {"VpcId": "$VPC/main.status.vpcID", "CidrBlock": "10.0.9.0/24"}}
    )
    made = table.aws.client("ec2").create_network_interface(SubnetId=subnet["Subnet"]["SubnetId"])
    appliance, routes = made["NetworkInterface"]["NetworkInterfaceId"], table.spec["routes"]
    local = "table.Routes[?DestinationCidrBlock=='10.0.0.0/16']"
    redirected = [*routes, {"destinationCIDRBlock": "10.0.0.0/16", "networkInterfaceID": appliance}]
    assert table.edit({"routes": redirected}, {local: [{"NetworkInterfaceId": appliance}]}) == ["ReplaceRoute"]
    assert table.edit({"routes": routes}, {local: [{"GatewayId": "local"}]}) == ["ReplaceRoute"]


def test_an_instance_with_two_interfaces_is_changed_at_its_first(prepare):
    instance = prepare("ec2-Instance")
    interfaces = [{"deviceIndex": index, "subnetID": "$Subnet/private-a.status.subnetID"} for index in (0, 1)]
    instance.apply({"subnetRef": None, "networkInterfaces": interfaces})
    instance.settle({})
    writes = instance.edit({"sourceDestCheckEnabled": False}, {"instance.SourceDestCheck": False})
    assert writes == ["ModifyNetworkInterfaceAttribute"]


def test_stop_protection_can_be_lifted_during_a_delete(prepare):
    instance = prepare("ec2-Instance", {"disableAPIStop": True})
    instance.create()
    instance.kube.delete(instance.case.example)
    instance.kube.reports(instance.case.example, "disableApiStop")
    instance.kube.patch(instance.case.example, {"spec": {"disableAPIStop": False}})
    instance.kube.gone(instance.case.example)


def test_a_running_instance_waits_to_be_stopped_for_a_new_type(prepare, stage):
    instance = prepare("ec2-Instance")
    instance.create()
    instance.patch({"instanceType": "t3.xlarge"})
    instance.reports("IncorrectInstanceState")
    instance.interfere([{"call": "stop_instances", "with": {"InstanceIds": ["$status.instanceID"]}}])
    instance.one_reconcile()
    instance.settle({"instance.InstanceType": "t3.xlarge"})
    assert "StopInstances" not in stage.operations()


def test_a_peering_connection_says_that_it_waits_and_is_accepted_on_request(prepare):
    peering = prepare("ec2-VPCPeeringConnection", {"acceptRequest": None})
    peering.apply()
    peering.reports("pending-acceptance")
    writes = peering.edit({"acceptRequest": True}, {"peering.Status.Code": "active"})
    assert writes == ["AcceptVpcPeeringConnection", "ModifyVpcPeeringConnectionOptions"]


def test_a_principal_that_aws_shows_in_another_spelling_is_not_removed(prepare, stage, aws):
    root = "arn:aws:iam::444455556666:root"

    def respell(call, proceed):
        call.parameters.update({name: root for name, value in call.parameters.items() if value == "444455556666"})
        return proceed()

    service = prepare("ec2-VPCEndpointServiceConfiguration")
    service.create()
    aws.on("ModifyVpcEndpointServicePermissions", respell)
    mark = stage.mark()
    service.patch({"allowedPrincipals": ["444455556666"]})
    service.reports(root, "write its members as AWS does")
    assert (stage.operations(mark), service.read()["principals"]) == (["ModifyVpcEndpointServicePermissions"], [root])
