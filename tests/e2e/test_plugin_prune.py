"""kubectl tack plan: deletions, indirect changes, notes and markdown."""

import json
import re

import pytest
import yaml

from e2e.plugin import Plugin, calls
from e2e.samples import annotated, config_map, grant, policy, role, security_group, stack, vpc, with_metadata
from harness import eventually, manifest, ref

PRUNE = ("--prune", "-o", "json")


@pytest.fixture
def tack(kube, aws, tmp_path):
    return Plugin(kube, aws.url, tmp_path)


def bring_up(kube, *objects):
    kube.apply(*objects)
    return [kube.ready(obj) for obj in objects]


def pruned(plan):
    return {name: row["action"] for name, row in plan.objects.items() if row.get("pruned")}


def names(keys):
    return [f"{key['kind']}/{key['name']}" for key in keys]


def test_the_scope_decides_what_is_pruned_and_empty_input_is_never_quiet(tack, kube, aws, start, tmp_path):
    start("iam")
    kept, web = (with_metadata(role(name), labels={"app": "web"}) for name in ("kept", "web"))
    far = with_metadata(role("far"), namespace=kube.create_namespace(f"{kube.namespace}-far"))
    bring_up(kube, kept, web, annotated(role("retained"), deletion_policy="retain"), policy(), far)
    made = len(aws.calls)

    assert tack.plan(kept).code == 0
    plan = tack.plan(kept, flags=PRUNE)
    near = {"Role/web": "delete", "Role/retained": "release", "Policy/app": "delete"}
    assert (plan.code, pruned(plan), plan.err) == (2, near, "")
    assert calls(plan.objects["Role/web"]) == ["DeleteRole"]
    assert pruned(tack.plan(kept, flags=(*PRUNE, "-l", "app=web"))) == {"Role/web": "delete"}
    assert set(pruned(tack.plan(kept, flags=(*PRUNE, "role")))) == {"Role/web", "Role/retained"}
    assert pruned(tack.plan(kept, flags=(*PRUNE, "-A"))) == near | {"Role/far": "delete"}
    assert tack.plan(far, flags=PRUNE).code == 0

    tack.plan(flags=PRUNE).fails_once("the files hold no objects", "--allow-empty")
    tack("plan", "--prune", "-f", "-", "--allow-empty", stdin="a: [").fails_once("STDIN:")
    tack("plan", "--prune").fails_once("--prune needs")
    tack.plan(kept, flags=("-l", "app=web")).fails_once("cannot be used with")
    for everything in (tack.plan(flags=(*PRUNE, "--allow-empty")), tack.plan(config_map("a", {}), flags=PRUNE)):
        assert len(pruned(everything)) == 4
        assert "--prune deletes all: 4 objects" in everything.err
    (tmp_path / "app/deeper").mkdir(parents=True)
    (tmp_path / "app/kept.yaml").write_text(yaml.safe_dump(kept))
    (tmp_path / "app/rendered.yaml").write_text("")
    comment = tack("plan", "-f", "app", "--prune", "-o", "markdown").out
    assert "no object in app/rendered.yaml" in comment
    assert "not read without -R" in comment

    account = f"system:serviceaccount:{kube.namespace}:reader"
    kube.apply(*grant("reader", kube.namespace, "roles", ("iam.services.k8s.aws", "roles", "get list watch")))
    eventually(lambda: tack("status", "role", "--as", account).code == 0, "the grant holds")
    tack.plan(kept, flags=(*PRUNE, "--as", account)).fails_once("--prune could miss a deletion")
    assert not [call.operation for call in aws.calls[made:] if call.is_write]


def test_a_deletion_waits_only_for_what_stays(tack, kube, start):
    start("iam")
    app = with_metadata(role(policyRefs=[ref("app")]), labels={"app": "web"})
    profile = manifest("InstanceProfile", "app", {"name": "app", "roleRef": ref("app")})
    bring_up(kube, policy(), app, profile)

    whole = tack.plan(role("other"), flags=PRUNE).objects
    assert [(name, calls(row)[-1], row["messages"]) for name, row in whole.items() if row.get("pruned")] == [
        ("InstanceProfile/app", "DeleteInstanceProfile", []),
        ("Role/app", "DeleteRole", []),
        ("Policy/app", "DeletePolicy", []),
    ]
    detached = tack.plan(role(policyRefs=[]), profile, flags=PRUNE).objects["Policy/app"]
    assert (calls(detached), detached["messages"]) == (["DeletePolicy"], [])

    from_files = tack.plan(app, profile, flags=("--prune", "--hide-unchanged")).out
    for text in (
        "[dangling] it refers to Policy/app",
        "- Policy/app: delete (not in the files)",
        f"deletion waits for objects that refer to this one: Role {kube.namespace}/app",
        "1 deletion would wait.\n1 reference would dangle.",
    ):
        assert text in from_files
    outside = tack.plan(role("other"), flags=(*PRUNE, "-l", "app=web")).objects
    assert names(outside["InstanceProfile/app"]["dangling"]) == names(outside["InstanceProfile/app"]["because"])
    assert (outside["Role/app"]["deletionWaits"], "Policy/app" in outside) == (True, False)

    # A retained profile keeps its role in AWS, and the role keeps its policy.
    kube.apply(annotated(profile, deletion_policy="retain"))
    held = tack.plan(role("other"), flags=PRUNE).objects
    assert held["Role/app"]["messages"] == ["deletion is blocked by instance profile app"]
    assert held["Policy/app"]["deletionWaits"]


def test_a_whole_stack_is_pruned_although_aws_keeps_things_for_it(tack, kube, start):
    for service in ("iam", "ec2", "eks"):
        start(service)
    bring_up(kube, *stack().values())
    rows = tack.plan(flags=(*PRUNE, "--allow-empty")).objects
    assert {name for name, row in rows.items() if calls(row)[-1].startswith("Delete")} == set(stack())
    assert "blocked by network interface" in rows["Subnet/public-a"]["messages"][0]
    assert "may go with Cluster/shop" in rows["Subnet/public-a"]["notes"][0]


def test_lost_data_and_deletes_that_wait_are_marked(tack, kube, aws, start):
    start("sqs")
    full, doomed, empty, guarded = (
        manifest("Queue", name, {"queueName": name}) for name in ("full", "doomed", "empty", "guarded")
    )
    told = [annotated(queue, delete_data="true") for queue in (doomed, empty)]
    for live in bring_up(kube, full, *told, annotated(guarded, deletion_protection="true"))[:2]:
        aws.client("sqs").send_message(QueueUrl=live["status"]["queueURL"], MessageBody="x")

    rows = tack.plan(flags=(*PRUNE, "--allow-empty")).objects
    assert [name for name, row in rows.items() if "dataLoss" in row] == ["Queue/doomed"]
    assert "holds messages" in rows["Queue/doomed"]["dataLoss"]
    assert [name for name, row in rows.items() if "deletionWaits" in row] == ["Queue/full", "Queue/guarded"]
    assert "2 objects would lose data." in tack.plan(flags=("--prune", "--allow-empty", "--delete-data")).out


def test_a_terminated_instance_loses_data(tack, kube, start):
    start("ec2")
    bring_up(kube, manifest("Instance", "web", {"imageID": "ami-12345678", "instanceType": "t3.micro"}))
    row = tack.plan(flags=(*PRUNE, "--allow-empty")).objects["Instance/web"]
    assert (calls(row), "dataLoss" in row) == (["TerminateInstances"], True)


def test_a_repository_with_images_would_wait(tack, kube, aws, start):
    start("ecr")
    bring_up(kube, *(manifest("Repository", name, {"name": name}) for name in ("full", "empty")))
    image = {"schemaVersion": 2, "mediaType": "application/vnd.docker.distribution.manifest.v2+json", "layers": []}
    aws.client("ecr").put_image(repositoryName="full", imageManifest=json.dumps(image), imageTag="a")
    rows = tack.plan(flags=(*PRUNE, "--allow-empty")).objects
    assert [name for name, row in rows.items() if "deletionWaits" in row] == ["Repository/full"]
    assert "blocked by image sha256:" in rows["Repository/full"]["messages"][0]


def test_live_objects_are_shown_if_the_planned_ones_change_them(tack, kube, aws, start):
    start("ec2")
    subnet = manifest("Subnet", "a", {"cidrBlock": "10.0.0.0/24", "vpcRef": ref("net")})
    gateway = manifest("NATGateway", "nat", {"connectivityType": "private", "subnetRef": ref("a")})
    kube.apply(subnet, gateway)
    rows = tack.plan(vpc()).objects
    assert [(name, row["action"], names(row.get("because", []))) for name, row in rows.items()] == [
        ("VPC/net", "create", []),
        ("Subnet/a", "create", ["VPC/net"]),
        ("NATGateway/nat", "create", ["Subnet/a"]),
    ]
    assert "+ NATGateway/nat: create (because of Subnet/a)" in tack.plan(vpc(), flags=()).out

    # A referrer's own drift is not of this plan's making.
    tagged = security_group("web", tags=[{"key": "team", "value": "a"}])
    *_, group = bring_up(kube, vpc(), subnet, gateway, tagged)
    aws.client("ec2").delete_tags(Resources=[group["status"]["id"]], Tags=[{"Key": "team"}])
    assert list(tack.plan(vpc(tags=[{"key": "team", "value": "b"}])).objects) == ["VPC/net"]


def variable(source, path):
    resource = {"group": source["apiVersion"].split("/")[0], "kind": source["kind"], "name": source["metadata"]["name"]}
    return {"variables": [{"name": "value", "from": {"resource": resource, "path": path}}]}


def test_changes_and_deletions_are_followed_through_variables(tack, kube, start):
    start("iam")
    start("ec2")
    first = with_metadata(role("first", description="old"), labels={"app": "web"})
    second = role("second", description="2 $(value)", **variable(first, ".spec.description"))
    third = role("third", description="3 $(value)", **variable(second, ".spec.description"))
    by_arn = role("by-arn", description="$(value)", **variable(first, ".status.ackResourceMetadata.arn"))
    template = manifest("LaunchTemplate", "nodes", {"name": "nodes", "data": {"instanceType": "m5.large"}})
    latest = role("latest", description="$(value)", **variable(template, ".status.latestVersion"))
    bring_up(kube, first, second, third, by_arn, template, latest)

    rows = tack.plan(role("first", description="new")).objects
    assert list(rows) == ["Role/first", "Role/second", "Role/third"]
    assert (rows["Role/third"]["changes"][0]["to"], names(rows["Role/third"]["because"])) == (
        "3 2 new",
        ["Role/second"],
    )

    template["spec"]["data"]["instanceType"] = "m5.xlarge"
    assert "its update may change" in tack.plan(template).objects["Role/latest"]["notes"][0]

    rows = tack.plan(policy(), flags=(*PRUNE, "-l", "app=web")).objects
    assert {name for name, row in rows.items() if "dangling" in row} == {"Role/second", "Role/by-arn"}
    assert rows["Role/first"]["deletionWaits"]


def test_a_database_loses_data_only_without_its_snapshot_and_no_secret_shows(tack, kube, start):
    start("rds")
    secret = {
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": "db"},
        "stringData": {"word": "hunter2hunter2"},
    }
    login = {"masterUsername": "admin1", "masterUserPassword": {"name": "db", "key": "word"}}
    skipping = {"rds.services.k8s.aws/skip-final-snapshot": "true"}

    def instance(name, spec, **metadata):
        return manifest(
            "DBInstance", name, {"dbInstanceIdentifier": name, "dbInstanceClass": "db.t3.medium"} | spec, **metadata
        )

    alone, aurora = {"engine": "postgres", "allocatedStorage": 20} | login, {"engine": "aurora-postgresql"}
    databases = [
        instance("copied", alone),
        instance("skipped", alone, annotations=skipping),
        manifest("DBCluster", "main", {"dbClusterIdentifier": "main"} | aurora | login, annotations=skipping),
        instance("member", {"dbClusterIdentifier": "main"} | aurora, annotations=skipping),
    ]
    kube.apply(secret)
    for form in ("json", "markdown"):
        plan = tack.plan(secret, *databases, flags=("-o", form, "--show-inputs"))
        assert (plan.code, "hunter2" in plan.out + plan.err) == (2, False)
    bring_up(kube, *databases)

    def losses(*flags):
        rows = tack.plan(secret, flags=(*PRUNE, *flags)).objects
        return {name for name, row in rows.items() if "dataLoss" in row}

    assert losses() == {"DBInstance/skipped", "DBCluster/main"}
    assert losses("--delete-data") == {"DBInstance/copied", "DBInstance/skipped", "DBCluster/main"}


def test_a_value_outside_an_enum_is_noted_and_not_refused(tack):
    disk = {"deviceName": "/dev/xvda", "ebs": {"volumeType": "gp4"}}
    data = {"instanceType": "m5.larg", "blockDeviceMappings": [disk]}
    plan = tack.plan(manifest("LaunchTemplate", "nodes", {"name": "nodes", "data": data}))
    row = plan.objects["LaunchTemplate/nodes"]
    volume, size = row["notes"]
    assert (plan.code, row["action"]) == (2, "create")
    assert re.match(r'spec.data.blockDeviceMappings\[0\].ebs.volumeType is "gp4".* gp3', volume)
    assert "the known values are m5.large, " in size


def outside_code(comment):
    """The lines that are not in a fenced block, by CommonMark's rules."""
    fence, lines = None, []
    for line in comment.splitlines():
        if fence is None and (opening := re.match(" {0,3}(`{3,}|~{3,})", line)):
            fence = opening[1]
        elif fence is None:
            lines.append(line)
        elif re.fullmatch(f" {{0,3}}{fence}{fence[0]}* *", line):
            fence = None
    assert fence is None
    return "\n".join(lines)


def test_markdown_is_bounded_and_users_text_stays_text(tack):
    text = "MARK `a` | <img src=x> @team\n```\n````\r# MARK\u2028</details>"
    objects = [role(description=text, inlinePolicies={text: json.dumps({"Statement": text})})]
    objects += [role("waits", policyRefs=[ref(text)]), role("odd", tags=[{"key": text, "value": text}])]
    plan = tack.plan(*objects, flags=("-o", "markdown", "--show-inputs"))
    assert plan.out.startswith("### Plan: ")
    assert "| create | `Role/app` |" in plan.out
    assert "<img src=x> @team" in plan.out
    assert not re.search("MARK|[<@]", outside_code(plan.out))

    many = [role(f"role-{number}", description="é" * 900) for number in range(80)]
    plan = tack.plan(*many, flags=("-o", "markdown"))
    assert (plan.code, plan.out.splitlines()[0]) == (2, "### Plan: 80 to create.")
    assert len(plan.out.encode()) <= 60_000
    assert re.search(r"There is no room for \d+ more objects", outside_code(plan.out))
    tack("status", "-o", "markdown").fails_once("only plan prints markdown")
