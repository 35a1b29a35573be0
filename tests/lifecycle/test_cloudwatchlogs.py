"""What is special to a log group."""

import time

from e2e.plugin import Plugin
from lifecycle.cases import merged

SHOP = {"logGroupName": "/apps/shop"}
ARCHIVE = "arn:aws:lambda:us-west-2:123456789012:function:archive"


def test_uncounted_events_and_then_deletion_protection_hold_the_delete(prepare, stage, kube, aws):
    group, logs = prepare("cloudwatchlogs-LogGroup"), aws.client("logs")
    logs.create_log_group(logGroupName="/apps/shop-audit")
    group.create()
    logs.create_log_stream(**SHOP, logStreamName="web")
    logs.put_log_events(
        **SHOP, logStreamName="web", logEvents=[{"timestamp": int(time.time() * 1000), "message": "up"}]
    )
    logs.put_log_group_deletion_protection(logGroupIdentifier="/apps/shop", deletionProtectionEnabled=True)
    mark = stage.mark()
    kube.delete(group.case.example)
    group.reports("holds log events")
    group.annotate({"services.k8s.aws/delete-data": "true"})
    group.reports("deletion protection")
    assert stage.operations(mark) == []

    logs.put_log_group_deletion_protection(logGroupIdentifier="/apps/shop", deletionProtectionEnabled=False)
    kube.gone(group.case.example)
    assert [each["logGroupName"] for each in logs.describe_log_groups()["logGroups"]] == ["/apps/shop-audit"]


def test_plan_marks_only_a_shorter_retention_as_data_loss(prepare, kube, aws, tmp_path):
    group, plugin = prepare("cloudwatchlogs-LogGroup"), Plugin(kube, aws.url, tmp_path)

    def is_marked(days):
        planned = plugin.plan(merged(group.case.example, {"spec": {"retentionDays": days}}), flags=()).out
        assert "PutRetentionPolicy" in planned
        return "[data loss]" in planned

    assert not is_marked(7)
    group.create()
    assert (is_marked(7), is_marked(90)) == (True, False)


def test_the_filters_of_others_and_their_settings_on_ours_stay(prepare, aws):
    ours = {"filterName": "ours", "destinationARN": ARCHIVE}
    group, logs = prepare("cloudwatchlogs-LogGroup", {"subscriptionFilters": [ours]}), aws.client("logs")
    group.create()
    for name in ("ours", "theirs"):
        logs.put_subscription_filter(
            **SHOP, filterName=name, filterPattern="", destinationArn=ARCHIVE, emitSystemFields=["@aws.region"]
        )
    edited = {"filterName": "ours", "filterPattern": "ERROR", "emitSystemFields": ["@aws.region"]}
    theirs = {"filterName": "theirs"}
    group.edit({"subscriptionFilters": [ours | {"filterPattern": "ERROR"}]}, {"filters": [edited, theirs]})
    group.edit({"subscriptionFilters": None}, {"filters": [theirs]})
