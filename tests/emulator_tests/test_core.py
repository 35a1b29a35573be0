import http.client
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from botocore.exceptions import ConnectionClosedError

from emulator_tests.support import SLOW, outside_client, refused


def exchange(connection, method, target):
    connection.request(method, target)
    reply = connection.getresponse()
    return reply.status, json.loads(reply.read())


def test_logs_outside_calls_but_not_its_own_clients(aws):
    aws.client("iam").create_group(GroupName="quiet")
    iam = outside_client(aws, "iam", "111122223333")
    iam.create_group(GroupName="loud")
    with refused("NoSuchEntity"):
        iam.get_group(GroupName="quiet")
    assert [(c.operation, c.parameters, c.account, c.is_write, c.status, c.error_code) for c in aws.calls] == [
        ("CreateGroup", {"GroupName": "loud"}, "111122223333", True, 200, None),
        ("GetGroup", {"GroupName": "quiet"}, "111122223333", False, 404, "NoSuchEntity"),
    ]


def test_assumed_credentials_stay_in_the_roles_account(aws):
    assumed = aws.client("sts").assume_role(RoleArn="arn:aws:iam::222222222222:role/x", RoleSessionName="test")
    aws.reset()
    outside_client(aws, "iam", assumed["Credentials"]["AccessKeyId"]).create_group(GroupName="g")
    assert aws.inventory("222222222222") == ["arn:aws:iam::222222222222:group/g"]
    assert aws.inventory() == []


@pytest.mark.parametrize(
    ("service", "method"),
    [
        ("ec2", "describe_vpcs"),
        ("ecr", "describe_repositories"),
        ("eks", "list_clusters"),
        ("iam", "list_roles"),
        ("sns", "list_topics"),
        ("sqs", "list_queues"),
    ],
)
def test_a_rejection_parses_in_every_protocol_and_runs_out(aws, service, method):
    call = getattr(outside_client(aws, service), method)
    fault = aws.reject(".*", "Nope", 503, "a <b> & é", times=1)
    with refused("Nope", "a <b> & é"):
        call()
    call()
    assert fault.hits == 1
    assert [(call.status, call.error_code) for call in aws.calls] == [(503, "Nope"), (200, None)]


def test_a_dropped_reply_still_takes_effect(aws):
    iam, seen = outside_client(aws, "iam"), []
    aws.drop_reply("CreateGroup", after=lambda: seen.extend(aws.inventory()), containing="lost")
    with pytest.raises(ConnectionClosedError):
        iam.create_group(GroupName="lost")
    iam.create_group(GroupName="other")
    assert seen == ["arn:aws:iam::123456789012:group/lost"]
    assert [call.status for call in aws.calls] == [None, 200]


def test_throttling_has_a_bucket_per_account_and_operation(aws):
    first, second = outside_client(aws, "iam"), outside_client(aws, "iam", "111122223333")
    fault = aws.throttle("List.*", burst=1, per_second=0)
    first.list_roles()
    with refused("Throttling"):
        first.list_roles()
    first.list_users()
    second.list_roles()
    fault.remove()
    first.list_roles()


def test_what_is_not_emulated_says_so(aws):
    with refused("EmulatorGap", "ListInsights"):
        aws.client("eks").list_insights(clusterName="any")


def test_input_is_checked_against_the_model(aws):
    iam = outside_client(aws, "iam")
    with refused("ValidationError", "'groupName'"):
        iam.create_group(GroupName="no spaces")
    with refused("ValidationError", "must not be null"):
        iam.create_role(RoleName="r")
    with refused("ValidationError", "tags.1.member.value"):
        iam.create_user(UserName="u", Tags=[{"Key": "k", "Value": "a,b"}])
    iam.create_user(UserName="u", Tags=[{"Key": "clé", "Value": "東京 a+b"}])


def test_control_routes_act_on_one_account_over_one_connection(aws):
    aws.transition_seconds = SLOW
    for account in ("111111111111", "222222222222"):
        iam = aws.client("iam", account=account)
        iam.create_service_linked_role(AWSServiceName="eks.amazonaws.com")
        iam.delete_service_linked_role(RoleName="AWSServiceRoleForAmazonEKS")
    connection = http.client.HTTPConnection(aws.url.removeprefix("http://"))
    assert exchange(connection, "POST", f"/_emulator/advance?account=111111111111&seconds={SLOW}")[0] == 200
    socket = connection.sock
    assert exchange(connection, "GET", "/_emulator/inventory?account=111111111111") == (200, [])
    exchange(connection, "POST", "/_emulator/reset?account=111111111111")
    assert len(exchange(connection, "GET", "/_emulator/inventory?account=222222222222")[1]) == 1
    assert exchange(connection, "POST", "/_emulator/advance?seconds=soon")[0] == 400
    assert connection.sock is socket
    connection.close()


@pytest.mark.parametrize("stop", [lambda process: process.stdin.close(), lambda process: process.terminate()])
def test_the_command_prints_its_url_and_stops(stop):
    command = [sys.executable, "-m", "emulator", "--until-eof"]
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment
    ) as process:
        connection = http.client.HTTPConnection(process.stdout.readline().strip().removeprefix("http://"))
        assert exchange(connection, "GET", "/_emulator/inventory") == (200, [])
        stop(process)
        assert process.wait(60) == 0
        connection.close()
