"""The example alerts: judged by promtool on made-up series, and checked against a controller's metrics."""

import json
import re
import subprocess
from dataclasses import dataclass

import pytest

from e2e.samples import role
from harness import ROOT, eventually, load_yaml
from harness.promtool import promtool

RULE_FILE = ROOT / "packaging/prometheus-alerts.yaml"
RULES = {rule["alert"]: rule for group in load_yaml(RULE_FILE)[0]["groups"] for rule in group["rules"]}

SHARD = {"namespace": "ack-system"}
JOB = SHARD | {"job": "pods"}
ROLES = SHARD | {"service": "iam", "kind": "Role"}
RECONCILES = JOB | {"controller": "role"}
PLACE = {"service": "iam", "account": "1", "region": "us-west-2"}


def series(metric, values, /, **labels):
    """One sample a minute, in promtool's notation: `1x9` is ten ones, `0+2x9` rises by two, and `_` is a gap."""
    return {"series": selector(metric, JOB | {"instance": "a"} | labels), "values": values}


def selector(metric, labels):
    return metric + "{" + ",".join(f'{name}="{value}"' for name, value in labels.items()) + "}"


def objects(state, values, **labels):
    return series("tack_objects", values, **{"service": "iam", "kind": "Role", "state": state} | labels)


def watch(values="1x120", **labels):
    return series("tack_watch_up", values, resource="roles", **labels)


def leader(values, **labels):
    return series("leader_election_master_status", values, **{"name": "ack-iam"} | labels)


def throttles(values):
    return series("tack_aws_throttles_total", values, **PLACE)


def errors(values, **labels):
    return series("controller_runtime_reconcile_errors_total", values, controller="role", **labels)


def panics(values, **labels):
    return series("controller_runtime_reconcile_panics_total", values, controller="role", **labels)


@dataclass
class Case:
    """The alert fires with exactly `labels` at the minutes of `firing`, and not at all at those of `quiet`."""

    name: str
    inputs: list
    labels: dict | None = None
    firing: tuple = ()
    quiet: tuple = ()


def an_hour_in(state):
    restarted = [objects(state, "1x29 stale"), objects(state, "_x32 0 1x60", instance="b")]
    return [
        Case("an hour", [objects(state, "1x70 0x9")], ROLES, firing=(60,), quiet=(59, 72)),
        Case("an hour with a restart", restarted, ROLES, firing=(60,)),
        Case("forty minutes", [objects(state, "1x40 0x40"), objects("ready", "1x80")], quiet=(40, 60, 80)),
    ]


CASES = {
    "TackObjectsNeedAnEdit": [
        Case("two replicas", [objects("terminal", "2x9", instance=it) for it in "ab"], ROLES, firing=(5,), quiet=(4,)),
        Case("a rejection that heals", [objects("terminal", "1x3 0x9")], quiet=(3, 5, 9)),
    ],
    "TackObjectsNotReady": an_hour_in("not_ready"),
    "TackDeletionBlocked": an_hour_in("deleting"),
    "TackControllerDown": [
        *(
            Case(
                f"beside another {label}",
                [objects("ready", "0x9 stale"), objects("ready", "0x120", instance="b", **{label: "other"})],
                SHARD | {"service": "iam"},
                firing=(15, 120),
                quiet=(9, 14),
            )
            for label in ("service", "namespace", "cluster")
        ),
        Case("a new pod", [objects("ready", "1x9 stale"), objects("ready", "_x12 1x30", instance="b")], quiet=(15, 30)),
        Case("a standby", [objects("ready", "1x9 stale"), objects("ready", "1x30", instance="b")], quiet=(15, 30)),
        Case("uninstalled a day ago", [objects("ready", "1x9 stale")], quiet=(24 * 60 + 10,)),
    ],
    "TackReplicaDown": [
        Case(
            "one of two",
            [series("up", "1x9 0x60"), watch("1x9 stale"), series("up", "1x70", instance="b"), watch(instance="b")],
            JOB | {"instance": "a"},
            firing=(20, 70),
            quiet=(19,),
        ),
        Case(
            "never started",
            [series("up", "0x20", job="iam-controller-metrics")],
            SHARD | {"job": "iam-controller-metrics", "instance": "a"},
            firing=(10,),
        ),
        Case("another program", [series("up", "1x9 0x30"), watch(instance="b")], quiet=(30,)),
    ],
    "TackNoMetrics": [Case("all gone", [watch("1x19 stale")], {}, firing=(30,), quiet=(19, 29))],
    "TackNoLeader": [
        Case(
            "beside a shard that has one",
            [leader("0x9"), leader("1x9", instance="b", namespace="other")],
            SHARD | {"name": "ack-iam"},
            firing=(5,),
            quiet=(4,),
        ),
        Case("a failover", [leader("1x4 stale"), leader("0x5 1x20", instance="b")], quiet=(4, 5, 10, 20)),
        Case("another program", [leader("0x20", name="cert-manager")], quiet=(20,)),
    ],
    "TackWatchDown": [
        Case("one of two", [watch("0x20"), watch(instance="b")], JOB | {"resource": "roles"}, (15,), quiet=(14,)),
        Case("an outage that heals", [watch("0x9 1x20")], quiet=(9, 15, 25)),
    ],
    "TackThrottled": [
        Case("from before the first scrape", [throttles("500+60x60")], SHARD | PLACE, firing=(35,), quiet=(29,)),
        Case("a burst", [throttles("0+600x5 3000x60")], quiet=(5, 35, 60)),
        Case("a trickle", [throttles("0+1x60")], quiet=(60,)),
    ],
    "TackReconcilesFailing": [
        Case(
            "every five minutes, from before the first scrape",
            [watch(), errors(" ".join(f"{count}x4" for count in range(3, 15)))],
            RECONCILES,
            firing=(35, 59),
            quiet=(29,),
        ),
        Case("a failure that heals", [watch(), errors("0+1x9 9x60")], quiet=(9, 31, 60)),
        Case("another operator", [watch(), errors("0+1x60", instance="b")], quiet=(60,)),
    ],
    "TackPassPanicked": [
        Case("the first", [watch(), panics("0x29 1x60")], RECONCILES, firing=(30, 40), quiet=(29, 46)),
        Case("the second", [watch(), panics("1x29 2x60")], RECONCILES, firing=(30,), quiet=(29, 46)),
        Case("before the first scrape", [watch(), panics("_x30 1x60")], RECONCILES, firing=(30, 40), quiet=(29, 46)),
        Case(
            "just before the pod went", [watch("1 stale"), panics("1 stale")], RECONCILES, firing=(0, 10), quiet=(16,)
        ),
        Case("after a restart", [watch(), panics("1x29 0x4 1x30")], RECONCILES, firing=(35,), quiet=(34,)),
        Case("during a gap in scraping", [watch(), panics("0x9 _x30 1x30")], RECONCILES, firing=(40,), quiet=(56,)),
        Case("long before a gap in scraping", [watch(), panics("1x29 _x30 1x30")], quiet=(60, 70, 80)),
        Case("another operator", [watch(), panics("0x9 1x9", instance="b")], quiet=(10, 15)),
    ],
}


@pytest.mark.parametrize("alert", RULES)
def test_every_rule_has_cases_and_its_text_names_only_labels_that_it_keeps(alert):
    assert any(case.firing for case in CASES[alert])
    assert any(case.quiet for case in CASES[alert])
    named = set(re.findall(r"\$labels\.(\w+)", str(RULES[alert]["annotations"])))
    assert all(named <= set(case.labels) for case in CASES[alert] if case.firing)


@pytest.mark.parametrize(
    ("alert", "case"),
    [pytest.param(alert, case, id=f"{alert}: {case.name}") for alert, cases in CASES.items() for case in cases],
)
def test_alert_fires_when_it_should(alert, case, tmp_path):
    program = promtool() or pytest.skip("promtool is neither on PATH nor to be had from apt: install Prometheus")
    identity = {"alertname": alert, "alertstate": "firing"}
    sample = {"labels": selector("ALERTS", identity | RULES[alert]["labels"] | (case.labels or {})), "value": 1}
    expected = {minute: [sample] for minute in case.firing} | {minute: [] for minute in case.quiet}
    checks = [
        {"expr": selector("ALERTS", identity), "eval_time": f"{minute}m", "exp_samples": samples}
        for minute, samples in expected.items()
    ]
    test = {"interval": "1m", "input_series": case.inputs, "promql_expr_test": checks}
    file = tmp_path / "test.json"
    file.write_text(json.dumps({"rule_files": [str(RULE_FILE)], "evaluation_interval": "1m", "tests": [test]}))
    done = subprocess.run([program, "test", "rules", file], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_controller_has_every_series_and_label_that_the_rules_name(kube, aws, start):
    controller = start("iam", enable_leader_election=True, leader_election_namespace=kube.namespace)
    throttled = aws.reject("CreateRole", "Throttling", 400)
    kube.apply(role())
    eventually(lambda: throttled.hits, "a call to be throttled")

    from_prometheus = {"up", "cluster", "namespace", "job", "instance", "pod"}
    grouping = r"\b(?:by|on) \(([^)]*)\)"

    def lacks(expression):
        metrics = controller.metrics()
        found, missing = "", []
        for name, matcher in re.findall(r"\b([a-z]+(?:_[a-z]+)+)\b(?!\()(?:\{(.*?)\})?", expression):
            wanted = matcher.replace("=~", "=")
            samples = re.findall(rf"^{name}\{{.*{wanted}.*", metrics, re.MULTILINE)
            found += "".join(samples)
            missing += [] if samples else [f"{name}{{{matcher}}}"]
        labels = {label for group in re.findall(grouping, expression) for label in group.split(", ")}
        return missing + sorted(labels - from_prometheus - set(re.findall(r'(\w+)="', found)))

    def missing():
        return [name for rule in RULES.values() for name in lacks(rule["expr"])]

    eventually(lambda: not missing(), "every series to be exposed", detail=lambda: str(missing()))
    assert controller.metric("controller_runtime_reconcile_panics_total") == 0
