"""What is special to load balancers, target groups, listeners and rules."""

import json

import pytest

from e2e.plugin import Plugin
from harness import eventually, ref

PROTECTION = "deletion_protection.enabled"


@pytest.fixture
def tack(kube, aws, tmp_path):
    return Plugin(kube, aws.url, tmp_path)


def arn(obj):
    return obj["status"]["ackResourceMetadata"]["arn"]


@pytest.mark.parametrize("kind", ["TargetGroup", "Listener"])
def test_a_strangers_resource_that_answers_the_create_is_left_alone(prepare, stage, start, aws, kind):
    stage.controllers["elbv2"] = start("elbv2", create_settle_seconds=2)
    subject, elb, theirs = prepare(f"elbv2-{kind}"), aws.client("elbv2"), []

    def get_in_first(call, proceed):
        if kind == "TargetGroup":
            settings = {name: call.parameters[name] for name in ("Name", "Protocol", "VpcId", "TargetType")}
            theirs.append(elb.create_target_group(**settings, Port=8080)["TargetGroups"][0]["TargetGroupArn"])
        else:
            settings = {name: call.parameters[name] for name in ("LoadBalancerArn", "Protocol")}
            forward = {"Type": "forward", "TargetGroupArn": arn(subject.other("TargetGroup", "storefront-blue"))}
            made = elb.create_listener(**settings, Port=80, DefaultActions=[forward])
            theirs.append(made["Listeners"][0]["ListenerArn"])
        return proceed()

    aws.on(f"Create{kind}", get_in_first, times=1)
    mark = stage.mark()
    subject.apply()
    subject.reports("already exists")
    assert [(call.operation, call.status) for call in stage.writes(mark)] == [(f"Create{kind}", 200)]

    subject.edit({"name": "another"} if kind == "TargetGroup" else {"port": 81})
    subject.delete()
    assert theirs[0] in aws.inventory()
    assert not elb.describe_tags(ResourceArns=theirs)["TagDescriptions"][0].get("Tags")


@pytest.mark.parametrize(("kind", "patch"), [("Listener", {"port": 81}), ("Rule", {"priority": 11})])
def test_a_lost_reply_leaves_one_though_the_spec_is_edited_meanwhile(prepare, stage, aws, kind, patch):
    subject = prepare(f"elbv2-{kind}")
    before, mark = set(aws.inventory()), stage.mark()
    lost = aws.drop_reply(
        f"Create{kind}", after=lambda: stage.kube.patch(subject.case.example, {"spec": patch}), times=1
    )
    subject.apply()
    eventually(lambda: lost.spent, "the create")
    subject.spec |= patch
    subject.settle({})
    assert set(aws.inventory()) - before == {arn(subject.live)}
    assert stage.operations(mark).count(f"Create{kind}") == 1


def test_the_targets_and_attributes_of_others_outlive_edits_and_adoption(prepare, aws):
    group, elb = prepare("elbv2-TargetGroup"), aws.client("elbv2")
    group.create()
    which, theirs = {"TargetGroupArn": arn(group.live)}, {"Id": "10.0.16.99", "Port": 8080}
    sticky = {"attributes[?Key=='stickiness.enabled'].Value": ["true"]}
    elb.register_targets(**which, Targets=[theirs])
    elb.modify_target_group_attributes(**which, Attributes=[{"Key": "stickiness.enabled", "Value": "true"}])

    slow_start = {"key": "slow_start.duration_seconds", "value": "30"}
    edit = {"targets": [{"id": "10.0.16.11"}], "attributes": [slow_start]}
    writes = group.edit(edit, sticky | {"targets": [theirs, {"Id": "10.0.16.11"}]})
    assert writes == ["ModifyTargetGroupAttributes", "RegisterTargets", "DeregisterTargets"]
    group.edit({"targets": [], "attributes": []}, sticky | {"targets": [theirs]})

    # An attribute that was given back its default is no longer Tack's.
    elb.modify_target_group_attributes(**which, Attributes=[{"Key": slow_start["key"], "Value": "60"}])
    group.settle({f"attributes[?Key=='{slow_start['key']}'].Value": ["60"]})

    group.annotate({"services.k8s.aws/deletion-policy": "retain"})
    group.delete()
    group.adopt({"name": "storefront-blue"})
    assert "targets" not in group.spec
    assert {each["key"] for each in group.spec["attributes"]} == {"stickiness.enabled", slow_start["key"]}


def test_a_rule_written_as_aws_shows_it_causes_no_write(prepare):
    rule = prepare("elbv2-Rule")
    rule.create()
    green = {"targetGroupARN": arn(rule.other("TargetGroup", "storefront-green"))}
    config = {"targetGroups": [green | {"weight": 1}], "targetGroupStickinessConfig": {"enabled": False}}
    paths = {"values": ["/api/*"]}
    spelt = {
        "actions": [{"type": "forward", "forwardConfig": config} | green],
        "conditions": [{"field": "path-pattern", "pathPatternConfig": paths} | paths],
    }
    assert rule.edit(spelt) == []


def test_a_client_secret_is_sent_once_for_each_value_and_shows_nowhere(prepare, stage, kube, aws, tack):
    listener = prepare("elbv2-Listener")
    secure = json.dumps(listener.case.edits[0]["spec"])
    first, second = (json.loads(secure.replace("first-client-secret", it)) for it in ("s3cret-one", "s3cret-two"))
    listener.apply(first)
    listener.settle({})

    plan = tack.plan(listener.case.example | {"spec": listener.spec | second})
    assert "ModifyListener" in plan.out
    refusal = aws.reject("ModifyListener", "ValidationError", message="s3cret-two is too short")
    listener.patch(second)
    status = listener.reports("is too short")["status"]
    refusal.remove()
    listener.settle({})
    sent = [call for call in stage.writes() if call.status == 200 and "s3cret" in str(call.parameters)]
    assert [call.operation for call in sent] == ["CreateListener", "ModifyListener"]
    assert "s3cret-two" in sent[1].parameters.values()

    config = second["defaultActions"][0]["authenticateOIDCConfig"]
    del config["clientSecret"]
    assert listener.edit(second) == []
    config["scope"] = "email"
    assert listener.edit(second) == ["ModifyListener"]

    events = kube.request("GET", f"/api/v1/namespaces/{kube.namespace}/events")
    assert "s3cret" not in f"{plan.out} {plan.err} {status} {events} {stage.controllers['elbv2'].log_path.read_text()}"


def test_deletion_protection_holds_the_delete_until_the_spec_lifts_it(prepare, stage, kube, aws):
    balancer = prepare("elbv2-LoadBalancer")
    balancer.create()
    protection = [{"Key": PROTECTION, "Value": "true"}]
    aws.client("elbv2").modify_load_balancer_attributes(LoadBalancerArn=arn(balancer.live), Attributes=protection)
    mark = stage.mark()
    kube.delete(balancer.case.example)
    balancer.reports(PROTECTION)
    assert stage.operations(mark) == []
    balancer.patch({"attributes": [{"key": PROTECTION, "value": "false"}]})
    kube.gone(balancer.case.example)
    assert stage.operations(mark) == ["ModifyLoadBalancerAttributes", "DeleteLoadBalancer"]


def test_a_group_that_a_strangers_listener_uses_waits_and_names_the_load_balancer(prepare, kube, aws):
    needs, elb = prepare("elbv2-Listener"), aws.client("elbv2")
    group, balancer = needs.other("TargetGroup", "storefront-blue"), arn(needs.other("LoadBalancer", "storefront"))
    forward = {"Type": "forward", "TargetGroupArn": arn(group)}
    made = elb.create_listener(LoadBalancerArn=balancer, Protocol="HTTP", Port=80, DefaultActions=[forward])
    kube.delete(group)
    kube.wait(group, lambda live: f"blocked by load balancer {balancer}" in str(live["status"]), "to name its user")
    elb.delete_listener(ListenerArn=made["Listeners"][0]["ListenerArn"])
    kube.gone(group)
    assert arn(group) not in aws.inventory()


def by_hand(aws, name, **tags):
    """A load balancer with a listener, a rule and a group. Only the first and the last get the tags."""
    ec2, elb = aws.client("ec2"), aws.client("elbv2")
    tagged = {"Tags": [{"Key": key, "Value": value} for key, value in tags.items()]} if tags else {}
    vpc = ec2.create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]
    zones = {"10.0.0.0/24": "us-west-2a", "10.0.1.0/24": "us-west-2b"}
    subnets = [ec2.create_subnet(VpcId=vpc, CidrBlock=block, AvailabilityZone=zone) for block, zone in zones.items()]
    made = elb.create_load_balancer(Name=name, Subnets=[each["Subnet"]["SubnetId"] for each in subnets], **tagged)
    [balancer] = made["LoadBalancers"]
    [group] = elb.create_target_group(Name=name, Protocol="HTTP", Port=80, VpcId=vpc, **tagged)["TargetGroups"]
    forward = [{"Type": "forward", "TargetGroupArn": group["TargetGroupArn"]}]
    port = {"LoadBalancerArn": balancer["LoadBalancerArn"], "Protocol": "HTTP", "Port": 80}
    [listener] = elb.create_listener(**port, DefaultActions=forward)["Listeners"]
    paths = [{"Field": "path-pattern", "Values": ["/api/*"]}]
    elb.create_rule(ListenerArn=listener["ListenerArn"], Priority=1, Conditions=paths, Actions=forward)
    aws.advance(60)
    return balancer, group, listener


def test_import_skips_what_the_load_balancer_controller_runs_and_the_rest_is_adopted_as_it_is(stage, aws, tack):
    by_hand(aws, "k8s-ingress", **{"elbv2.k8s.aws/cluster": "main"})
    by_hand(aws, "ours")
    imported = tack("import", "--service=elbv2")
    found = {obj["kind"]: obj for obj in imported.manifests.values()}
    assert (len(imported.manifests), len(found)) == (4, 4), imported.out
    assert "k8s-ingress" not in imported.out
    assert found["Rule"]["spec"]["actions"] == [{"type": "forward", "targetGroupRef": ref("ours")}]
    assert found["Rule"]["spec"]["listenerRef"] == ref(found["Listener"]["metadata"]["name"])
    mark = stage.mark()
    stage.create(*found.values())
    assert set(stage.operations(mark)) == {"AddTags"}


def test_objects_that_ack_filled_in_are_taken_over_without_a_change(stage, kube, aws):
    balancer, group, listener = by_hand(aws, "ours")
    elb, which = aws.client("elbv2"), {"TargetGroupArn": group["TargetGroupArn"]}
    elb.register_targets(**which, Targets=[{"Id": "10.0.0.9"}])

    def as_spec(value, *left_out):
        if isinstance(value, list):
            return [as_spec(item) for item in value]
        if not isinstance(value, dict):
            return value
        names = {name: (name[0].lower() + name[1:]).replace("Arn", "ARN").replace("Id", "ID") for name in value}
        return {names[name]: as_spec(item) for name, item in value.items() if name not in left_out}

    def attributes(reply):
        return {"name": "ours", "attributes": as_spec(reply["Attributes"])}

    specs = {
        "LoadBalancer": attributes(elb.describe_load_balancer_attributes(LoadBalancerArn=balancer["LoadBalancerArn"]))
        | as_spec({name: balancer[name] for name in ("Scheme", "Type", "SecurityGroups", "IpAddressType")})
        | {
            "subnets": [zone["SubnetId"] for zone in balancer["AvailabilityZones"]],
            "enablePrefixForIPv6SourceNAT": "off",
        },
        "TargetGroup": attributes(elb.describe_target_group_attributes(**which))
        | as_spec(group, "TargetGroupArn", "TargetGroupName", "LoadBalancerArns"),
        "Listener": as_spec(listener, "ListenerArn"),
    }
    objects, mark = [], stage.mark()
    for (kind, spec), made in zip(specs.items(), (balancer, group, listener), strict=True):
        metadata = {"name": "ours", "finalizers": [f"finalizers.elbv2.services.k8s.aws/{kind}"]}
        objects.append(
            {"apiVersion": "elbv2.services.k8s.aws/v1alpha1", "kind": kind, "metadata": metadata, "spec": spec}
        )
        kube.apply(objects[-1])
        known = {"arn": made[f"{kind}Arn"], "ownerAccountID": "123456789012", "region": "us-west-2"}
        kube.patch(objects[-1], {"status": {"ackResourceMetadata": known}}, "status")
    stage.create(*objects)
    assert set(stage.operations(mark)) == {"AddTags"}
