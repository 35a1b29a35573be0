"""What ordinary clusters do to objects: a replace, a cycle, a huge object, and a failure that repeats."""

from e2e.probes import aws_role, role_names, writes
from e2e.samples import policy, role
from harness import eventually


def replace(kube, obj):
    """As `kubectl replace` does: the annotations and the finalizer go, and the status stays."""
    metadata = obj["metadata"] | {"resourceVersion": kube.get(obj)["metadata"]["resourceVersion"]}
    kube.request("PUT", kube.path(obj), obj | {"metadata": metadata})


def conditions(live):
    return {condition["type"]: condition for condition in live["status"].get("conditions", [])}


def test_replace_while_no_controller_runs_clears_what_it_removed(kube, aws, start):
    controller = start("iam")
    kube.apply(role(description="first"))
    kube.ready(role())
    controller.stop()
    replace(kube, role())
    start("iam")
    assert kube.ready(role())["metadata"]["finalizers"]
    assert not aws_role(aws).get("Description")


def test_delete_right_after_a_replace_still_deletes_the_resource(kube, aws, start):
    controller = start("iam")
    kube.apply(role())
    kube.ready(role())
    with controller.frozen():
        replace(kube, role())
        kube.delete(role())
        assert kube.get(role()) is None
    eventually(lambda: role_names(aws) == [], "the role to be deleted")


def test_cycle_is_named_on_each_member_and_an_edit_breaks_it(kube, start):
    def network(kind, name, **spec):
        return {"apiVersion": "ec2.services.k8s.aws/v1alpha1", "kind": kind, "metadata": {"name": name}, "spec": spec}

    def to(name):
        return {"from": {"name": name}}

    route = {"destinationCIDRBlock": "10.8.0.0/16", "natGatewayRef": to("nat")}
    subnet = network("Subnet", "inner", vpcRef=to("net"), cidrBlock="10.0.1.0/24", routeTableRefs=[to("routes")])
    table = network("RouteTable", "routes", vpcRef=to("net"), routes=[route])
    gateway = network("NATGateway", "nat", connectivityType="private", subnetRef=to("inner"))
    start("ec2")
    kube.apply(network("VPC", "net", cidrBlocks=["10.0.0.0/16"]), subnet, table, gateway)
    for member in (subnet, table, gateway):
        stalled = conditions(kube.reports(member, "Stalled=True", "cycle"))["Stalled"]
        assert all(f"/{name}" in stalled["message"] for name in ("inner", "routes", "nat"))
    kube.patch(table, {"spec": {"routes": None}})
    assert all("Stalled" not in conditions(kube.ready(member)) for member in (table, subnet, gateway))


def test_oversized_field_is_refused_by_name_and_leaves_the_resource_as_it_is(kube, aws, start):
    start("iam")
    kube.apply(role(description="kept"))
    kube.ready(role())
    mark = len(aws.calls)
    kube.patch(
        role(), {"spec": {"policyRefs": [{"from": {"name": f"p{n}"}} for n in range(2001)], "description": "new"}}
    )
    kube.reports(role(), "ACK.Terminal=True", "spec.policyRefs passes the limit of 2000 entries")
    assert writes(aws, mark) == []
    kube.delete(role())
    kube.gone(role())
    assert role_names(aws) == []


def test_repeated_failure_is_one_event_with_a_count(kube, aws, start):
    aws.reject("CreatePolicy", "AccessDenied", 403)
    start("iam")
    kube.apply(policy())
    eventually(lambda: any(event["count"] >= 3 for event in kube.events(policy())), "the Event to be counted")
    assert len(kube.events(policy())) == 1


def test_controller_is_ready_only_once_its_kinds_are_listed(kube, start):
    kube.stop_api_server()
    controller = start("iam")
    assert not controller.probe("readyz")
    kube.start_api_server()
    eventually(lambda: controller.probe("readyz"), "/readyz")


def test_the_kinds_that_acks_chart_names_are_all_served(start):
    controller = start("sns", reconcile_resources="PlatformApplication,PlatformEndpoint,Subscription,Topic")
    eventually(lambda: controller.probe("readyz"), "/readyz")
    assert [line for line in controller.log_records() if line["level"] != "INFO"] == []
