"""Choosing the account, role and endpoint of an object."""

import re
from datetime import UTC, datetime, timedelta

from e2e.probes import count, role_names, writes
from e2e.samples import config_map, controls, role, with_metadata
from emulator import error_reply
from harness import ACCOUNT, SYSTEM_NAMESPACE, condition, eventually, manifest

BLUE, GREEN = "111111111111", "222222222222"


def deployer(account):
    return f"arn:aws:iam::{account}:role/deployer"


def role_map(kind, entries):
    return config_map(f"ack-role-{kind}-map", entries, namespace=SYSTEM_NAMESPACE)


def account_of(live):
    return live["status"]["ackResourceMetadata"]["ownerAccountID"]


def use_blue(kube):
    kube.create_namespace(kube.namespace, annotations=controls(owner_account_id=BLUE))
    kube.apply(role_map("account", {BLUE: deployer(BLUE)}))


def test_mapping_is_known_before_the_first_call_and_credentials_are_shared(kube, aws, start):
    use_blue(kube)
    roles = [role(f"app-{number}") for number in range(5)]
    kube.apply(*roles)
    start("iam")
    for obj in roles:
        assert account_of(kube.ready(obj)) == BLUE
    assert deployer(BLUE) in str(kube.get(roles[0])["status"])
    assert {call.account for call in aws.calls if call.service == "iam"} == {BLUE}
    assert count(aws, "AssumeRole") == 1

    kube.delete(*roles)
    kube.gone(*roles)
    assert aws.inventory(BLUE) == []


def test_failed_lookup_never_falls_back_to_the_controllers_role(kube, aws, start):
    kube.create_namespace(kube.namespace, annotations=controls(owner_account_id=BLUE))
    start("iam")
    kube.apply(role())
    kube.reports(role(), "IAM Role is not available", "CARM configmap not found", BLUE)
    kube.apply(role_map("account", {GREEN: deployer(GREEN)}))
    kube.reports(role(), "key not found in CARM configmap")

    denied = aws.reject("AssumeRole", "AccessDenied", 403)
    kube.apply(role_map("account", {BLUE: deployer(BLUE)}))
    kube.reports(role(), "AccessDenied")
    assert [call for call in aws.calls if call.service == "iam"] == []
    denied.remove()
    assert account_of(kube.ready(role())) == BLUE


def test_changed_account_stops_the_object_even_in_deletion(kube, aws, start):
    use_blue(kube)
    start("iam")
    kube.apply(role())
    kube.ready(role())
    mark = len(aws.calls)
    kube.apply(role_map("account", {BLUE: deployer(GREEN)}))
    kube.reports(role(), "Ready=False", BLUE, GREEN)
    kube.delete(role())
    kube.wait(role(), lambda live: live["status"]["observedGeneration"] == 2, "to report on its deletion")
    assert writes(aws, mark) == []

    kube.apply(role_map("account", {BLUE: deployer(BLUE)}))
    kube.gone(role())
    assert aws.inventory(BLUE) == []


def test_team_beats_account_and_a_service_key_beats_a_plain_one(kube, aws, start):
    kube.create_namespace(kube.namespace, annotations=controls(owner_account_id=BLUE, team_id="web"))
    kube.apply(role_map("account", {BLUE: deployer(BLUE)}))
    kube.apply(role_map("team", {"web": deployer(BLUE), "iam.web": deployer(GREEN)}))
    start("iam", feature_gates="TeamLevelCARM=true,ServiceLevelCARM=true")
    kube.apply(role())
    assert account_of(kube.ready(role())) == GREEN
    assert (role_names(aws, GREEN), role_names(aws, BLUE), role_names(aws)) == (["app"], [], [])


def test_role_selectors(kube, aws, start):
    def selector(name, account, label):
        spec = {"arn": deployer(account), "resourceLabelSelector": {"matchLabels": {label: "yes"}}}
        return manifest("IAMRoleSelector", name, spec | {"namespaceSelector": {"names": [kube.namespace]}})

    kube.apply(selector("blue", BLUE, "blue"), selector("green", GREEN, "green"))
    one = with_metadata(role("one"), labels={"blue": "yes"})
    both = with_metadata(role("both"), labels={"blue": "yes", "green": "yes"})
    kube.apply(one, both, role("none"))
    start("iam", feature_gates="IAMRoleSelector=true", enable_carm=False)

    selected = condition(kube.ready(one), "ACK.IAMRoleSelected")
    assert selected["message"] == "Selected"
    assert selected["reason"].startswith(f"roleARN: {deployer(BLUE)}, selectorName: blue, ")
    assert account_of(kube.ready(role("none"))) == ACCOUNT
    kube.reports(both, "multiple (2) matching IAMRoleSelectors found")
    assert (role_names(aws, BLUE), role_names(aws, GREEN), role_names(aws)) == (["one"], [], ["none"])

    kube.delete(selector("blue", BLUE, "blue"))
    assert account_of(kube.ready(both)) == GREEN


def test_namespace_endpoint_obeys_the_https_rule(kube, aws, start):
    kube.create_namespace(kube.namespace, annotations=controls(endpoint_url=aws.url))
    plain = with_metadata(role("plain"), namespace=kube.create_namespace(f"{kube.namespace}-b"))
    only_the_sdk_variable = dict.fromkeys(["aws_endpoint_url", "aws_identity_endpoint_url"])
    strict = start("iam", allow_unsafe_aws_endpoint_urls=False, **only_the_sdk_variable)
    kube.apply(role(), plain)
    kube.ready(plain)
    kube.reports(role(), "endpoint-url", "https")
    assert role_names(aws) == ["plain"]

    strict.kill()
    start("iam", aws_endpoint_url="http://127.0.0.1:1")
    kube.ready(role())


def test_credentials_are_renewed_before_they_end(kube, aws, start):
    first_key = []

    def short_lived(call, proceed):
        reply = proceed()
        first_key.extend(re.findall("(?<=<AccessKeyId>)[^<]+", reply.body.decode()))
        soon = (datetime.now(UTC) + timedelta(seconds=3)).strftime("%Y-%m-%dT%H:%M:%SZ")
        reply.body = re.sub(rb"(?<=<Expiration>)[^<]+", soon.encode(), reply.body)
        return reply

    use_blue(kube)
    aws.on("AssumeRole", short_lived, times=1)
    start("iam", reconcile_default_resync_seconds=1)
    kube.apply(role())
    eventually(lambda: {call.access_key for call in aws.calls if call.service == "iam"} - set(first_key), "a new key")
    assert (len(first_key), count(aws, "AssumeRole")) == (1, 2)
    assert account_of(kube.ready(role())) == BLUE


def test_credentials_that_aws_calls_expired_are_replaced(kube, aws, start):
    use_blue(kube)
    start("iam")
    kube.apply(role())
    kube.ready(role())
    old_key = aws.calls[-1].access_key

    def expire(call, proceed):
        return (
            error_reply(call, "ExpiredToken", 403, "The token has expired") if call.access_key == old_key else proceed()
        )

    aws.on(".*", expire)
    kube.apply(role("later"))
    kube.ready(role("later"))
    assert role_names(aws, BLUE) == ["app", "later"]
