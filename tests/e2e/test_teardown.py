"""Deleting many things at once."""

from e2e.probes import writes
from e2e.samples import READ_OBJECTS, policy, role, security_group, stack, vpc
from harness import aws_id, ref


def test_deleting_the_namespace_removes_dependants_first_across_services(kube, aws, start):
    for service in ("iam", "ec2", "eks"):
        start(service)
    objects = list(stack().values())
    kube.apply(*reversed(objects))
    for obj in objects:
        kube.ready(obj)

    mark = len(aws.calls)
    namespace = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": kube.namespace}}
    with kube.namespace_controller():
        kube.delete(namespace)
        kube.gone(*objects, seconds=120)
    assert aws.inventory() == []
    assert [call for call in aws.calls[mark:] if call.is_write and call.error_code] == []
    order = writes(aws, mark)
    assert order[0] == "DeleteNodegroup"
    for later in ("DeleteSubnet", "DeleteSecurityGroup", "DeleteRouteTable", "DeleteInternetGateway", "DeleteVpc"):
        assert order.index("DeleteCluster") < order.index(later)


def test_target_waits_intact_for_a_live_dependant(kube, aws, start):
    start("iam")
    user = role("reader", policyRefs=[ref("app")])
    kube.apply(policy(), user)
    kube.ready(user)
    mark = len(aws.calls)
    kube.delete(policy())
    kube.reports(policy(), "Role", "reader")
    assert writes(aws, mark) == []

    kube.apply(role("reader"))
    kube.gone(policy())
    assert aws.inventory() == [aws_id(kube.ready(user))]


def test_security_groups_that_name_each_other_come_and_go(kube, aws, start):
    def allowing(name, peer):
        rule = {"ipProtocol": "tcp", "fromPort": 80, "toPort": 80, "userIDGroupPairs": [{"groupRef": ref(peer)}]}
        return security_group(name, ingressRules=[rule])

    start("ec2")
    objects = [vpc(), allowing("web", "db"), allowing("db", "web")]
    kube.apply(*objects)
    _, web, db = (aws_id(kube.ready(obj)) for obj in objects)
    for group, peer in ((web, db), (db, web)):
        [found] = aws.client("ec2").describe_security_groups(GroupIds=[group])["SecurityGroups"]
        assert [pair["GroupId"] for rule in found["IpPermissions"] for pair in rule["UserIdGroupPairs"]] == [peer]

    kube.delete(*objects)
    kube.gone(*objects)
    assert aws.inventory() == []


def test_role_in_a_foreign_instance_profile_keeps_its_policies(kube, aws, start):
    start("iam")
    iam = aws.client("iam")
    kube.apply(role(inlinePolicies={"read": READ_OBJECTS}))
    kube.ready(role())
    iam.create_instance_profile(InstanceProfileName="made-by-hand")
    iam.add_role_to_instance_profile(InstanceProfileName="made-by-hand", RoleName="app")

    kube.delete(role())
    kube.reports(role(), "made-by-hand")
    assert iam.list_role_policies(RoleName="app")["PolicyNames"] == ["read"]
    iam.remove_role_from_instance_profile(InstanceProfileName="made-by-hand", RoleName="app")
    kube.gone(role())


def test_security_group_in_a_foreign_rule_keeps_its_own_rules(kube, aws, start):
    start("ec2")
    ec2 = aws.client("ec2")
    https = {"ipProtocol": "tcp", "fromPort": 443, "toPort": 443, "ipRanges": [{"cidrIP": "10.0.0.0/16"}]}
    ours = security_group("web", ingressRules=[https])
    kube.apply(vpc(), ours)
    group = aws_id(kube.ready(ours))
    foreign = ec2.create_security_group(GroupName="foreign", Description="x", VpcId=aws_id(kube.get(vpc())))["GroupId"]
    from_ours = {"IpProtocol": "-1", "UserIdGroupPairs": [{"GroupId": group}]}
    ec2.authorize_security_group_ingress(GroupId=foreign, IpPermissions=[from_ours])

    kube.delete(vpc(), ours)
    kube.reports(ours, foreign)
    assert len(ec2.describe_security_groups(GroupIds=[group])["SecurityGroups"][0]["IpPermissions"]) == 1
    ec2.delete_security_group(GroupId=foreign)
    kube.gone(vpc(), ours)
    assert aws.inventory() == []
