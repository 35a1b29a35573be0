"""examples/platform and examples/application, each step from one commit."""

import json
import random
import re

from e2e.plugin import Plugin
from harness import ROOT, eventually, load_yaml
from harness.objects import explain, title

FILES = sorted(ROOT.glob("examples/*/*.yaml"))
PATIENCE = 120


def test_the_examples_hold_no_pasted_id_or_arn():
    pasted = re.compile(r"arn:aws|\b\d{12}\b|\b[a-z]+-[0-9a-f]{8,}\b|\b[a-z]{2}-[a-z]+-\d")
    assert FILES and [file for file in FILES if pasted.search(file.read_text())] == []


def test_both_come_up_in_any_order_upgrade_and_go_at_once(kube, aws, start, tmp_path):
    objects = {title(obj): obj for file in FILES for obj in load_yaml(file)}
    seed = random.randrange(2**32)
    print(f"shuffled with seed {seed}")
    shuffled = random.Random(seed).sample(list(objects.values()), len(objects))
    tack = Plugin(kube, aws.url, tmp_path)
    plan = tack.plan(*shuffled)
    assert plan.json["summary"] == {"create": len(objects)}, plan.out

    for service in {obj["apiVersion"].partition(".")[0] for obj in shuffled}:
        start(service)
    kube.apply(*shuffled)
    live = {name: kube.ready(obj, PATIENCE) for name, obj in objects.items()}
    assert all(live[name]["spec"] == obj["spec"] for name, obj in objects.items())
    policy = aws.client("iam").get_role_policy(RoleName="shop", PolicyName="shop")["PolicyDocument"]
    for name in ("Bucket/shop-invoices", "Queue/shop-orders", "Topic/shop-orders"):
        assert live[name]["status"]["ackResourceMetadata"]["arn"] in json.dumps(policy)
    assert tack.plan(*shuffled).code == 0

    for name in ("Cluster/platform", "Nodegroup/general"):
        objects[name]["spec"]["version"] = "1.34"
    objects["Addon/kube-proxy"]["spec"]["addonVersion"] = "v1.34.0-eksbuild.2"
    objects["Addon/coredns"]["spec"]["addonVersion"] = "v1.12.3-eksbuild.1"
    objects["LaunchTemplate/nodes"]["spec"]["data"]["instanceType"] = "m7i.large"
    objects["DBInstance/shop"]["spec"]["dbInstanceClass"] = "db.m7g.large"
    kube.apply(*shuffled)

    def has_rolled():
        nodes = aws.client("eks").describe_nodegroup(clusterName="platform", nodegroupName="general")["nodegroup"]
        return (nodes["version"], nodes["launchTemplate"]["version"]) == ("1.34", "2")

    def conditions():
        return "\n".join(explain(kube.get(objects[name])) for name in ("Cluster/platform", "Nodegroup/general"))

    eventually(has_rolled, "the nodes to run the new version and template", PATIENCE, conditions)
    for obj in shuffled:
        kube.ready(obj, PATIENCE)

    kube.delete(*shuffled)
    kube.gone(*shuffled, seconds=PATIENCE)
    assert [call for call in aws.calls if call.is_write and call.error_code] == []
    assert [left for left in aws.inventory() if ":snapshot:" not in left] == []
