"""kubectl tack import."""

import io
import json
import re
import zipfile
from collections import Counter

import pytest

from e2e.plugin import Plugin
from e2e.samples import OWNER_TAG, PREFIX, TRUST, annotated, document
from harness import ROOT, kinds, load_yaml, ref, services, title

TAGGING = re.compile("Tag[A-Z].*|CreateTags|AddTags(To[A-Z].*)?|ChangeTagsForResource|PutBucketTagging")


@pytest.fixture
def tack(kube, aws, tmp_path):
    return Plugin(kube, aws.url, tmp_path)


def tagged(resource_type, **tags):
    pairs = [{"Key": key, "Value": value} for key, value in tags.items()]
    return {"TagSpecifications": [{"ResourceType": resource_type, "Tags": pairs}]}


def network(ec2, name, **tags):
    vpc = ec2.create_vpc(CidrBlock="10.0.0.0/16", **tagged("vpc", Name=name, **tags))["Vpc"]["VpcId"]
    subnet = ec2.create_subnet(VpcId=vpc, CidrBlock="10.0.0.0/24", **tagged("subnet", Name=name))["Subnet"]
    return vpc, subnet["SubnetId"]


def test_every_kind_survives_the_round_trip(tack, kube, aws, start, tmp_path):
    before = set(tack("import").manifests)
    examples = [obj for file in ROOT.glob("services/*/examples/*.yaml") for obj in load_yaml(file)]
    for service in services():
        start(service)
    kube.apply(*(annotated(obj, deletion_policy="retain") for obj in examples))
    made = tack("status", "--wait", "--timeout=150s")
    assert made.code == 0, made.out
    assert "it is owned by v1/" in tack("import", "--kind", "vpc").err
    kube.delete(*examples)
    kube.gone(*examples)
    estate, mark = aws.inventory(), len(aws.calls)

    assert tack("import", "--output-dir", "estate").code == 0
    imported = {title(obj): obj for file in (tmp_path / "estate").iterdir() for obj in load_yaml(file)}
    new = Counter(obj["kind"] for name, obj in imported.items() if name not in before)
    # EKS adds an access entry for the node group and for the Fargate profile.
    assert new == Counter(obj["kind"] for obj in examples if obj["apiVersion"] != "v1") + Counter(AccessEntry=2)
    assert set(new) == {kind for service in services() for kind in kinds(service)}
    nodes = imported["Nodegroup/apps-general"]["spec"]
    assert (nodes["clusterRef"], nodes["nodeRoleRef"], len(nodes["subnetRefs"])) == (ref("apps"), ref("apps-node"), 2)
    assert not {"clusterName", "nodeRole", "subnets"} & set(nodes)
    assert not {"path", "maxSessionDuration"} & set(imported["Role/reporter"]["spec"])
    in_vpc = tack("import", "--service=eks,iam", "--vpc", vpc_of_cluster(aws)).manifests
    assert {obj["kind"] for obj in in_vpc.values()} == set(kinds("eks"))

    plan = tack("plan", "-f", "estate", "--hide-unchanged")
    assert (plan.code, plan.out) == (0, f"No changes: {len(imported)} to adopt.\n"), plan.out
    tack.kubectl("create", "-f", "estate")
    adopted = tack("status", "-f", "estate", "--wait", "--timeout=150s")
    assert adopted.code == 0, adopted.out
    assert {
        call.operation for call in aws.calls[mark:] if call.is_write and not TAGGING.fullmatch(call.operation)
    } == set()
    assert aws.inventory() == estate
    plan = tack("plan", "-f", "estate", "--hide-unchanged")
    assert (plan.code, plan.out) == (0, f"No changes: {len(imported)} unchanged.\n"), plan.out


def vpc_of_cluster(aws):
    return aws.client("eks").describe_cluster(name="apps")["cluster"]["resourcesVpcConfig"]["vpcId"]


def test_filters_select_and_what_is_left_out_stays_an_id(tack, aws):
    ec2 = aws.client("ec2")
    vpc, subnet = network(ec2, "Shop", team="a")
    network(ec2, "Other", team="b")
    nat = ec2.create_nat_gateway(SubnetId=subnet, ConnectivityType="private")["NatGateway"]["NatGatewayId"]

    whole = tack("import", "--vpc", vpc, "-n", "shop", env={"KUBECONFIG": None})
    assert list(whole.manifests) == ["VPC/shop", "Subnet/shop", f"NATGateway/{nat}"]
    assert re.search("Skipped SecurityGroup sg-.*: AWS manages it", whole.err)
    assert not [call for call in aws.calls if call.service == "iam" or call.operation == "DescribeDBSnapshots"]
    assert whole.manifests["Subnet/shop"]["spec"]["vpcRef"] == ref("shop")
    assert whole.manifests["VPC/shop"]["metadata"] == {
        "name": "shop",
        "namespace": "shop",
        "annotations": {
            PREFIX + "adoption-policy": "adopt-or-create",
            PREFIX + "adoption-fields": f'{{"vpcID":"{vpc}"}}',
            PREFIX + "deletion-policy": "retain",
            PREFIX + "region": "us-west-2",
        },
    }
    [alone] = tack("import", "--vpc", vpc, "--kind", "subnets", "-o", "json").json["items"]
    assert (alone["spec"]["vpcID"], "vpcRef" in alone["spec"]) == (vpc, False)
    assert list(tack("import", "--service", "ec2", "--tag", "team=b").manifests) == ["VPC/other"]
    assert list(tack("import", "--kind", "VPC", "--tag", "team", "--tag", "Name=Shop").manifests) == ["VPC/shop"]

    tack("import", "--vpc", "vpc-0").fails_once('no VPC "vpc-0"')
    tack("import", "--service", "nothing").fails_once("tack-nothing-controller")
    tack("import", "--service", "iam", "--kind", "VPC").fails_once("is not in --service iam")
    tack("import", "--tag", "=a").fails_once("has no key")


def test_names_are_valid_unique_and_stable_and_text_stays_text(tack, aws, tmp_path):
    ec2 = aws.client("ec2")
    texts = ["no", "y", "0644", "1_000", "1e3", "0x1F", "~", "2012-10-17", "a: b", "# c", " d ", "e\nf", "<<", "=", ""]
    tags = {f"t{number}": text for number, text in enumerate(texts)}
    for name in ("My App", "my_app", "../../etc", "日本語", "x" * 200, "123"):
        ec2.create_vpc(CidrBlock="10.0.0.0/16", **tagged("vpc", Name=name, selected="on", **tags))

    imported = tack("import", "--kind", "vpc", "--tag", "selected")
    assert len(imported.manifests) == 6
    assert len([name for name in imported.manifests if re.fullmatch("VPC/my-app-[0-9a-f]{8}", name)]) == 2
    assert tack("import", "--kind", "vpc", "--tag", "selected").out == imported.out
    tack.kubectl("create", "-f", "-", stdin=imported.out)
    for stored in json.loads(tack.kubectl("get", "vpcs", "-o", "json").out)["items"]:
        assert {tag["key"]: tag.get("value", "") for tag in stored["spec"]["tags"]}.items() >= tags.items()


def test_it_pages_through_everything_and_says_what_it_skips(tack, aws):
    iam = aws.client("iam")
    for number in range(120):
        iam.create_group(GroupName=f"group-{number}")
    iam.create_role(RoleName="taken", AssumeRolePolicyDocument=TRUST, Tags=[{"Key": OWNER_TAG, "Value": "another"}])

    imported = tack("import", "--kind", "group,role")
    assert set(imported.manifests) == {f"Group/group-{number}" for number in range(120)}
    assert len([call for call in aws.calls if call.operation == "ListGroups"]) > 1
    assert "Skipped Role taken: it is owned by another" in imported.err
    assert "Wrote 120 manifests for account 123456789012 in us-west-2; skipped 1." in imported.err


def test_a_partial_import_writes_nothing_and_no_file_is_replaced(tack, aws, tmp_path):
    for name in ("a", "b"):
        aws.client("iam").create_group(GroupName=name)
    denial = aws.reject("ListUsers", "AccessDenied", 403)
    tack("import", "--service", "iam").fails_once("nothing was written", "User: ", "AccessDenied")
    tack("import", "--service", "iam", "--output-dir", "out").fails_once("nothing was written")
    assert not (tmp_path / "out").exists()

    denial.remove()
    edited = tmp_path / "iam-group-b.yaml"
    edited.write_text("edited")
    tack("import", "--kind", "group", "--output-dir", ".").fails_once("iam-group-b.yaml", "File exists")
    assert (list(tmp_path.glob("*.yaml")), edited.read_text()) == ([edited], "edited")


def test_a_cluster_that_cannot_have_access_entries_is_imported(tack, aws):
    role = aws.client("iam").create_role(RoleName="eks", AssumeRolePolicyDocument=TRUST)["Role"]["Arn"]
    subnets = [subnet["SubnetId"] for subnet in aws.client("ec2").describe_subnets()["Subnets"]]
    aws.client("eks").create_cluster(name="old", roleArn=role, resourcesVpcConfig={"subnetIds": subnets})
    assert list(tack("import", "--service", "eks").manifests) == ["Cluster/old"]
    aws.advance(60)
    assert list(tack("import", "--service", "eks").manifests) == ["Cluster/old"]


def test_what_other_controllers_run_is_skipped_and_all_that_is_left_out_is_named(tack, aws):
    ec2 = aws.client("ec2")
    vpc, subnet = network(ec2, "Shop", **{"karpenter.sh/discovery": "main", "kubernetes.io/cluster/main": "owned"})
    other, _ = network(ec2, "Other")

    def group(name, key):
        tags = tagged("security-group", **{key: "owned"})
        return ec2.create_security_group(GroupName=name, Description=name, VpcId=vpc, **tags)["GroupId"]

    theirs = {
        group("remote-access", "eks:nodegroup-name"): "an EKS managed node group",
        group("k8s-traffic", "elbv2.k8s.aws/cluster"): "the AWS Load Balancer Controller",
        group("k8s-elb-a1", "kubernetes.io/cluster/main"): "Kubernetes' own load balancer controller",
    }
    ours = group("nodes", "karpenter.sh/discovery")
    marked = [{"CidrIp": "10.0.0.0/24", "Description": "elbv2.k8s.aws/targetGroupBinding=shared"}]
    rule = {"IpProtocol": "tcp", "FromPort": 80, "ToPort": 80, "IpRanges": marked}
    ec2.authorize_security_group_ingress(GroupId=ours, IpPermissions=[rule])
    ec2.attach_internet_gateway(
        VpcId=vpc, InternetGatewayId=ec2.create_internet_gateway()["InternetGateway"]["InternetGatewayId"]
    )
    address = ec2.allocate_address()["AllocationId"]
    nat = ec2.create_nat_gateway(SubnetId=subnet, AllocationId=address)["NatGateway"]["NatGatewayId"]

    imported = tack("import", "--vpc", vpc)
    assert set(imported.manifests) > {"VPC/shop", "Subnet/shop", "SecurityGroup/nodes", f"NATGateway/{nat}"}
    for group_id, manager in theirs.items():
        assert f"Skipped SecurityGroup {group_id}: {manager} manages it" in imported.err
        assert group_id not in imported.out
    assert re.search(f"Left out of SecurityGroup {ours}: .*spec.ingressRules.*10.0.0.0/24", imported.err)
    assert re.search(f"Left out ElasticIPAddress {address}: .* NATGateway {nat}", imported.err)
    assert re.search(f"Left out VPC .*{other}.*: not selected", imported.err)
    assert re.search("Left out every .*Role.* of iam", imported.err)

    forced = tack("import", "--vpc", vpc, "--kind", "securitygroup", "--include-managed")
    assert (len(forced.manifests), forced.err.count("is imported although")) == (4, 3)
    assert "Left out every Group of iam: --tag cannot" in tack("import", "--kind", "group,role", "--tag", "a").err

    topic = aws.client("sns").create_topic(Name="news")["TopicArn"]
    aws.client("sns").subscribe(TopicArn=topic, Protocol="email", Endpoint="ops@example.com")
    assert re.search(f"Skipped Subscription PendingConfirmation: .*{topic}", tack("import", "--service", "sns").err)


def test_every_version_of_a_layer_and_the_url_of_an_alias_are_found(tack, aws):
    trust = document(Action="sts:AssumeRole", Principal={"Service": "lambda.amazonaws.com"})
    role = aws.client("iam").create_role(RoleName="resize", AssumeRolePolicyDocument=trust)["Role"]["Arn"]
    aws.advance(60)
    client, package = aws.client("lambda"), io.BytesIO()
    with zipfile.ZipFile(package, "w") as archive:
        archive.writestr("main.py", "")
    code = {"ZipFile": package.getvalue()}
    for layer in ("fonts", "fonts", "icons"):
        client.publish_layer_version(LayerName=layer, Content=code)
    client.create_function(FunctionName="resize", Role=role, Runtime="python3.13", Handler="main.run", Code=code)
    aws.advance(60)
    client.create_alias(FunctionName="resize", Name="live", FunctionVersion="$LATEST")
    for target in ({}, {"Qualifier": "live"}):
        client.create_function_url_config(FunctionName="resize", AuthType="AWS_IAM", **target)

    imported = tack("import", "--kind", "layerversion,functionurlconfig").manifests.values()
    names = [obj["spec"].get("layerName") or obj["spec"].get("qualifier", "") for obj in imported]
    assert sorted(names) == ["", "fonts", "fonts", "icons", "live"]
    assert tack.plan(*imported, flags=("--hide-unchanged",)).out == "No changes: 5 to adopt.\n"
