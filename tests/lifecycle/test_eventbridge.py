"""What is special to EventBridge's kinds."""

import json

from emulator.calls import Reply

PATTERN = '{"source": ["theirs"]}'
RULE = {"Rule": "paid-orders", "EventBusName": "shop"}


def queues(*names):
    return [{"id": name, "arn": f"arn:aws:sqs:us-west-2:123456789012:{name}"} for name in names]


def targets(*names):
    return {"targets": [{"Id": name} for name in names]}


def failed_entry(call, _):
    entry = {"TargetId": "billing", "ErrorCode": "InternalException", "ErrorMessage": f"{call.operation} broke"}
    body = json.dumps({"FailedEntryCount": 1, "FailedEntries": [entry]}).encode()
    return Reply(200, {"content-type": "application/x-amz-json-1.1"}, body)


def test_a_rule_without_a_bus_is_on_the_default_one_and_spares_its_namesakes(prepare, stage, aws):
    read = {"rule": {"call": "describe_rule", "with": {"Name": "paid-orders"}}}
    rule, events = prepare("eventbridge-Rule", {"eventBusRef": None}, read=read, tags=""), aws.client("events")
    events.create_event_bus(Name="shop")
    for bus in ("default", "shop"):
        events.put_rule(Name="paid-orders", EventBusName=bus, EventPattern=PATTERN)
    rule.apply()
    rule.reports("already exists")
    rule.delete()
    assert stage.writes() == []

    events.delete_rule(Name="paid-orders")
    rule.apply({"scheduleExpression": "rate(1 hour)"})
    rule.settle({"rule.EventBusName": "default"})
    assert rule.edit({"eventBusName": "arn:aws:events:us-west-2:123456789012:event-bus/default"}) == []
    rule.edit({"scheduleExpression": None}, {"rule.ScheduleExpression": None})
    rule.edit({"scheduleExpression": "rate(1 day)", "eventPattern": None}, {"rule.EventPattern": None})
    rule.delete()
    assert events.describe_rule(Name="paid-orders", EventBusName="shop")["EventPattern"] == PATTERN


def test_a_rule_that_appears_just_before_the_create_is_not_taken(prepare, stage, aws):
    def overtaken(_, proceed):
        events.put_rule(Name="paid-orders", EventBusName="shop", EventPattern=PATTERN)
        return proceed()

    rule, events = prepare("eventbridge-Rule"), aws.client("events")
    aws.on("PutRule", overtaken, times=1)
    mark = stage.mark()
    rule.apply()
    rule.reports("does not show as this object's")
    rule.one_reconcile()
    assert stage.operations(mark) == ["PutRule"]


def test_targets_are_exchanged_at_the_quota_and_those_of_others_stay_in_a_shared_field(prepare, aws):
    rule = prepare("eventbridge-Rule")
    rule.create()
    rule.annotate({"services.k8s.aws/shared-fields": "spec.targets"})
    rule.one_reconcile()
    aws.client("events").put_targets(**RULE, Targets=[{"Id": "theirs", "Arn": queues("theirs")[0]["arn"]}])
    rule.edit({"targets": queues(*"abcd")}, targets(*"abcd", "theirs"))
    rule.edit({"targets": queues(*"abef")}, targets(*"abef", "theirs"))
    rule.delete()
    assert aws.client("events").list_rules(EventBusName="shop")["Rules"] == []


def test_a_target_that_fails_inside_a_200_reply_is_named(prepare, stage, kube, aws):
    rule = prepare("eventbridge-Rule")
    failure = aws.on("PutTargets", failed_entry)
    rule.apply()
    rule.reports("billing", "PutTargets broke")
    failure.remove()
    rule.settle(targets("billing"))

    failure = aws.on("RemoveTargets", failed_entry)
    kube.delete(rule.case.example)
    rule.reports("billing", "RemoveTargets broke")
    assert "DeleteRule" not in stage.operations()
    failure.remove()
    kube.gone(rule.case.example)


def test_the_default_bus_outlives_its_object_and_loses_its_owner(prepare, stage, aws):
    bus = prepare("eventbridge-EventBus")
    bus.adopt({"name": "default"})
    arn, events = bus.read()["bus"]["Arn"], aws.client("events")

    def is_owned():
        return "services.k8s.aws/owner" in [
            tag["Key"] for tag in events.list_tags_for_resource(ResourceARN=arn)["Tags"]
        ]

    assert is_owned()
    bus.delete()
    assert "DeleteEventBus" not in stage.operations()
    assert not is_owned()


def test_an_archive_keeps_its_key_through_an_edit_and_its_events_through_a_delete(prepare, stage, kube, aws):
    archive, events = prepare("eventbridge-Archive"), aws.client("events")
    archive.create()
    events.update_archive(ArchiveName="shop-history", KmsKeyIdentifier="alias/events")
    archive.edit({"retentionDays": 60}, {"archive.KmsKeyIdentifier": "alias/events"})
    events.put_events(Entries=[{"EventBusName": "shop", "Source": "shop", "DetailType": "order", "Detail": "{}"}])
    archive.annotate({"services.k8s.aws/delete-data": None})
    kube.delete(archive.case.example)
    archive.reports("holds events")
    assert "DeleteArchive" not in stage.operations()
    archive.annotate({"services.k8s.aws/delete-data": "true"})
    kube.gone(archive.case.example)
    assert events.list_archives()["Archives"] == []


def test_an_archive_that_shows_no_events_waits_for_them_to_be_counted(prepare, stage, kube):
    archive = prepare("eventbridge-Archive")
    archive.create()
    archive.annotate({"services.k8s.aws/delete-data": None})
    kube.delete(archive.case.example)
    archive.reports("a day to count events", "delete-data")
    assert "DeleteArchive" not in stage.operations()
    archive.annotate({"services.k8s.aws/delete-data": "true"})
    kube.gone(archive.case.example)
