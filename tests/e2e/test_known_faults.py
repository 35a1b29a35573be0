"""Faults reported against ACK that Tack rules out for every kind."""

from e2e.probes import await_reads, aws_role, crd_of, writes
from e2e.samples import ack_rules, grant, role, stack
from harness import aws_id, condition, crds, eventually, explain, manifest, ref


def test_missing_crd_affects_only_its_kind(kube, aws, start):
    crd = crd_of("iam", "InstanceProfile")
    kube.uninstall(crd)
    controller = start("iam")
    kube.apply(role())
    kube.ready(role())

    def warnings():
        records = [record for record in controller.log_records() if record["level"].lower() != "info"]
        return [record for record in records if "instanceprofile" in str(record).lower()]

    eventually(warnings, "a warning about the missing CRD")
    eventually(lambda: controller.probe("readyz"), "/readyz")

    kube.install(crd)
    profile = manifest("InstanceProfile", "app", {"name": "app", "roleRef": ref("app")})
    kube.apply(profile)
    assert aws_id(kube.ready(profile)) in aws.inventory()
    assert len(warnings()) == 1


def test_crd_can_be_removed_and_come_back(kube, aws, start):
    start("iam")
    group, crd = manifest("Group", "ops", {"name": "ops"}), crd_of("iam", "Group")
    kube.apply(group)
    arn = aws_id(kube.ready(group))

    kube.uninstall(crd)
    assert aws.inventory() == [arn]
    kube.apply(role())
    kube.ready(role())

    kube.install(crd)
    # A group has no owner tag, so it has to be adopted.
    group["metadata"]["annotations"] = {"services.k8s.aws/adoption-policy": "adopt-or-create"}
    kube.apply(group)
    assert aws_id(kube.ready(group)) == arn


def test_role_without_description_is_ready_and_then_silent(kube, aws, start):
    start("iam", reconcile_default_resync_seconds=1)
    kube.apply(role())
    live = kube.ready(role())
    assert condition(live, "ACK.ResourceSynced")["message"] == "Resource synced successfully"
    assert condition(live, "ACK.LateInitialized")["status"] == "True"
    assert live["status"]["lateInitialized"] == {"maxSessionDuration": 3600, "path": "/"}
    assert live["spec"] == role()["spec"]
    assert live["metadata"]["finalizers"] == ["finalizers.iam.services.k8s.aws/Role"]

    await_reads(aws, "GetRole", 2)
    aws_mark, kube_mark = len(aws.calls), kube.audit_mark()
    await_reads(aws, "GetRole")
    assert writes(aws, aws_mark) == []
    assert kube.writes(kube_mark) == []


def test_late_init_reaches_the_spec_only_on_request(kube, aws, start):
    start("iam", late_init="spec")
    kube.apply(role())
    kube.wait(role(), lambda live: "path" in live["spec"], "to gain a path")
    assert kube.ready(role())["spec"] == role(path="/", maxSessionDuration=3600)["spec"]
    assert "Description" not in aws_role(aws) or aws_role(aws)["Description"] == ""


def test_resolved_ids_stay_out_of_the_spec_and_equal_ones_are_tolerated(kube, aws, start):
    for service in ("iam", "ec2", "eks"):
        start(service)
    objects = stack()
    cluster = objects["Cluster/shop"]
    kube.apply(*objects.values())
    kube.ready(objects["Nodegroup/workers"])
    for _ in range(3):
        kube.apply(*objects.values())
        for obj in objects.values():
            live = kube.ready(obj)
            assert (live["spec"], live["metadata"]["generation"]) == (obj["spec"], 1)

    mark = len(aws.calls)
    subnets = [aws_id(kube.get(objects[f"Subnet/public-{zone}"])) for zone in "ba"]
    kube.patch(cluster, {"spec": {"resourcesVPCConfig": {"subnetIDs": subnets}}})
    kube.ready(cluster)

    kube.patch(cluster, {"spec": {"resourcesVPCConfig": {"subnetIDs": ["subnet-0123456789abcdef0"]}}})
    kube.reports(cluster, "Ready=False", "subnetIDs")
    kube.patch(cluster, {"spec": {"resourcesVPCConfig": {"subnetIDs": None}}})
    kube.ready(cluster)
    assert writes(aws, mark) == []


def test_blocked_references_are_all_named_and_wake_the_object(kube, aws, start):
    """Resync is ten hours away, so only a watch can wake the node group."""
    objects = stack()
    nodegroup = objects["Nodegroup/workers"]
    kube.uninstall(crd_of("iam", "Role"))
    start("ec2")
    start("eks")
    kube.apply(nodegroup, objects["Subnet/public-a"])
    live = kube.reports(nodegroup, "nodeRoleRef", "CRD", "clusterRef", "subnetRefs", "public-a", "public-b", "vpcRef")
    assert condition(live, "Ready")["status"] != "True"
    assert condition(live, "ACK.ReferencesResolved")["message"] == "Reference resolution failed"
    assert "missing the target field" not in explain(live)
    assert writes(aws) == []

    kube.install(*crds("iam"))
    start("iam")
    kube.apply(*objects.values())
    assert condition(kube.ready(nodegroup), "ACK.ReferencesResolved")["status"] == "True"


def test_forbidden_reference_is_named_and_heals_without_watch_permission(kube, aws, start):
    objects = stack()
    cluster = objects["Cluster/shop"]
    kube.apply(*grant("eks", kube.namespace, "own", *ack_rules("eks")))
    start("iam")
    start("ec2")
    start("eks", kubeconfig=kube.service_account_kubeconfig("eks"))
    kube.apply(*objects.values())
    kube.wait(cluster, lambda live: "forbidden" in explain(live).lower(), "to say that access is forbidden")
    kube.reports(cluster, "roleRef", "subnetRefs")

    targets = [("iam.services.k8s.aws", "roles", "get list"), ("ec2.services.k8s.aws", "*", "get list")]
    kube.apply(*grant("eks", kube.namespace, "targets", *targets))
    assert aws_id(kube.ready(cluster)) in aws.inventory()
