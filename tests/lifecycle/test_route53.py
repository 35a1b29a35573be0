"""What is special to Route 53's kinds."""

import json
from dataclasses import replace

import pytest

from e2e.plugin import Plugin
from emulator.faults import TokenBuckets
from harness import explain
from lifecycle.cases import case, merged

ADOPT = {"services.k8s.aws/adoption-policy": "adopt-or-create"}
WWW = "www.shop.example.org."


def zone_id(aws):
    [zone] = aws.client("route53").list_hosted_zones()["HostedZones"]
    return zone["Id"]


def put(aws, name, value="192.0.2.99", action="UPSERT", **members):
    record = {"Name": name, "Type": "A", "TTL": 300, "ResourceRecords": [{"Value": value}]} | members
    batch = {"Changes": [{"Action": action, "ResourceRecordSet": record}]}
    aws.client("route53").change_resource_record_sets(HostedZoneId=zone_id(aws), ChangeBatch=batch)


def answers(aws):
    """The values of each record set but the zone's own, by its set identifier or else its name."""
    found = aws.client("route53").list_resource_record_sets(HostedZoneId=zone_id(aws))["ResourceRecordSets"]
    added = (each for each in found if each["Type"] not in ("NS", "SOA"))
    return {it.get("SetIdentifier", it["Name"]): [each["Value"] for each in it["ResourceRecords"]] for it in added}


def record(object_name, annotations=None, **spec):
    patch = {
        "metadata": {"name": object_name, "annotations": annotations},
        "spec": {"setIdentifier": None, "weight": None} | spec,
    }
    return merged(case("route53-RecordSet").example, patch)


@pytest.mark.parametrize("kind", ["HostedZone", "HealthCheck"])
def test_a_lost_reply_or_a_lost_state_leaves_one_beside_a_strangers_twin(prepare, stage, kube, aws, kind):
    subject = prepare(f"route53-{kind}")
    aws.client("route53").create_hosted_zone(
        Name=subject.case.example["spec"].get("name", "a.org"), CallerReference="x"
    )
    aws.client("route53").create_health_check(CallerReference="x", HealthCheckConfig={"Type": "HTTPS_STR_MATCH"})
    theirs = aws.inventory()
    aws.drop_reply(f"Create{kind}", times=1)
    subject.create()
    made = subject.live["status"]["id"]

    stage.controllers.pop("route53").stop()
    kube.patch(subject.case.example, {"metadata": {"finalizers": None}})
    subject.delete()
    stage.create(subject.case.example)
    assert subject.live["status"]["id"] == made
    subject.delete()
    assert (aws.inventory(), stage.operations().count(f"Create{kind}")) == (theirs, 1)


def test_a_zone_names_the_records_that_block_its_delete(prepare, stage, kube, aws):
    zone = prepare("route53-HostedZone")
    zone.create()
    put(aws, "eu.shop.example.org", "ns.example.net", Type="NS")
    mark = stage.mark()
    kube.delete(zone.case.example)
    zone.reports("eu.shop.example.org. (NS)")
    assert stage.operations(mark) == []
    put(aws, "eu.shop.example.org", "ns.example.net", "DELETE", Type="NS")
    kube.gone(zone.case.example)


@pytest.mark.parametrize("is_answered", [True, False], ids=["refused", "unanswered"])
def test_a_record_that_appears_just_before_the_create_and_its_siblings_are_left_alone(prepare, aws, is_answered):
    def overtaken(_, proceed):
        for identifier in ("amber", "blue", "green"):
            put(aws, WWW, SetIdentifier=identifier, Weight=1)
        reply = proceed()
        return reply if is_answered else None

    ours = prepare("route53-RecordSet")
    aws.on("ChangeResourceRecordSets", overtaken, times=1)
    ours.apply()
    ours.reports("Resource already exists")
    ours.delete()
    assert answers(aws) == {name: ["192.0.2.99"] for name in ("amber", "blue", "green")}

    put(aws, WWW, action="DELETE", SetIdentifier="blue", Weight=1)
    ours.apply()
    ours.settle({})
    ours.delete()
    assert answers(aws) == {"amber": ["192.0.2.99"], "green": ["192.0.2.99"]}


def test_every_spelling_names_one_record_set_which_has_one_owner(prepare, stage, kube, aws):
    star = prepare(
        "route53-RecordSet", {"name": "*.Apps", "recordType": "CNAME", "setIdentifier": None, "weight": None}
    )
    star.apply({"resourceRecords": [{"value": "Web.example.net"}]})
    star.settle({"set.Name": r"\052.apps.shop.example.org."})
    assert star.edit({"name": r"\052.apps.SHOP.example.org.", "resourceRecords": [{"value": "web.example.net."}]}) == []
    assert star.edit({"ttl": 60}, {"set.TTL": 60}) == ["ChangeResourceRecordSets"]

    rival = record("rival", ADOPT, name="*.apps", recordType="CNAME", resourceRecords=[{"value": "other.example.net"}])
    kube.apply(rival)
    kube.wait(rival, lambda live: "is owned by RecordSet" in explain(live), "to name the owner")
    stage.delete(rival)
    assert answers(aws) == {r"\052.apps.shop.example.org.": ["Web.example.net"]}


def test_a_record_set_is_not_ready_while_its_change_is_pending(prepare, kube, aws):
    www = prepare("route53-RecordSet")
    aws.transition_seconds = 600
    www.apply()
    assert www.reports("/change/")["status"]["status"] == "PENDING"
    aws.advance(600)
    assert kube.ready(www.case.example)["status"]["status"] == "INSYNC"


def test_the_zones_own_name_servers_can_be_adopted_and_let_go(prepare, stage, aws):
    zone = prepare("route53-HostedZone")
    zone.create()
    servers = record("servers", ADOPT, name=None, recordType="NS", ttl=60, resourceRecords=None)
    stage.create(servers)
    listed = aws.client("route53").list_resource_record_sets(HostedZoneId=zone_id(aws))["ResourceRecordSets"]
    assert (listed[0]["TTL"], len(listed[0]["ResourceRecords"])) == (60, 4)
    stage.delete(servers, zone.case.example)
    assert aws.inventory() == []


def test_a_record_set_from_ack_is_taken_over_without_a_write(stage, kube, aws):
    stage.create(case("route53-HostedZone").example)
    stage.controllers.pop("route53").stop()
    put(aws, WWW)
    www = record("www", resourceRecords=[{"value": "192.0.2.99"}])
    kube.apply(merged(www, {"metadata": {"finalizers": ["finalizers.route53.services.k8s.aws/RecordSet"]}}))
    kube.patch(www, {"status": {"id": "/change/C1", "status": "INSYNC"}}, "status")
    mark = stage.mark()
    stage.run_controllers([www])
    kube.ready(www)
    assert stage.operations(mark) == []
    stage.delete(www)
    assert answers(aws) == {}


def test_import_pages_through_a_zone_and_leaves_out_its_own_records(kube, aws, tmp_path):
    aws.client("route53").create_hosted_zone(Name="shop.example.org", CallerReference="theirs")
    # The first page ends among the siblings of the third name.
    for name in "abc":
        values = {
            "Name": f"{name}.{WWW}",
            "Type": "A",
            "TTL": 1,
            "ResourceRecords": [{"Value": "192.0.2.1"}],
            "Weight": 1,
        }
        changes = [{"Action": "CREATE", "ResourceRecordSet": values | {"SetIdentifier": str(at)}} for at in range(100)]
        aws.client("route53").change_resource_record_sets(HostedZoneId=zone_id(aws), ChangeBatch={"Changes": changes})
    found = Plugin(kube, aws.url, tmp_path)("import", "--service", "route53").manifests
    specs = [each["spec"] for each in found.values() if each["kind"] == "RecordSet"]
    assert len({(spec["name"], spec["setIdentifier"]) for spec in specs}) == len(specs) == 300
    assert all("hostedZoneRef" in spec for spec in specs)


def test_a_name_that_only_the_spec_has_is_adopted_in_place_of_the_zones_own(stage, kube, aws):
    stage.create(case("route53-HostedZone").example)
    put(aws, "shop.example.org", "192.0.2.1")
    put(aws, WWW)
    fields = json.dumps({"hostedZoneID": zone_id(aws), "recordType": "A"})
    www = record("www", {"services.k8s.aws/adoption-policy": "adopt", "services.k8s.aws/adoption-fields": fields})
    stage.create(www)
    stage.delete(www)
    assert answers(aws) == {"shop.example.org.": ["192.0.2.1"]}


def test_records_converge_under_one_rate_limit_for_all_operations(stage, aws):
    bucket = TokenBuckets(burst=5, per_second=5)
    aws.on(".*(Zone|Record|Change).*", lambda call, proceed: bucket(replace(call, operation="any"), proceed))
    stage.create(case("route53-HostedZone").example, *(record(f"host-{at}", name=f"host-{at}") for at in range(6)))
    assert len(answers(aws)) == 6
    assert any(call.error_code == "Throttling" for call in aws.calls)
