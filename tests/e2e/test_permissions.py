"""The emulator holds each controller to its generated IAM policy."""

import json

import boto3
import pytest
from botocore.config import Config
from botocore.exceptions import ClientError

from e2e.plugin import CALLER, Plugin
from e2e.samples import role
from harness import ACCOUNT, REGION, ROOT

ROLE = f"arn:aws:iam::{ACCOUNT}:role/app"
TAGS = [{"Key": "team", "Value": "web"}]


@pytest.fixture
def without(tmp_path):
    """A copy of a service's policy that lacks one action."""

    def without(service, action):
        policy = json.loads((ROOT / "services" / service / "iam-policy.json").read_text())
        policy["Statement"][0]["Action"].remove(action)
        (tmp_path / "policy.json").write_text(json.dumps(policy))
        return tmp_path / "policy.json"

    return without


@pytest.mark.parametrize("action", ["iam:CreateRole", "iam:TagRole"])
def test_a_controller_fails_without_an_action_and_succeeds_with_it(kube, aws, start, without, action):
    policy = without("iam", action)
    limited = start("iam", policy=policy)
    kube.apply(role())
    kube.reports(role(), "Ready=False", "AccessDenied", f"not authorized to perform: {action}")
    limited.kill()
    assert aws.inventory() == []
    assert aws.permissions.denied == {f"{policy} lacks {action}, which CreateRole needs"}

    aws.permissions.denied.clear()
    start("iam")
    kube.ready(role())


@pytest.mark.parametrize(
    ("service", "call", "parameters", "action", "code"),
    [
        ("ec2", "describe_vpcs", {}, "ec2:DescribeVpcs", "UnauthorizedOperation"),
        (
            "ec2",
            "create_internet_gateway",
            {"TagSpecifications": [{"ResourceType": "internet-gateway", "Tags": TAGS}]},
            "ec2:CreateTags",
            "UnauthorizedOperation",
        ),
        (
            "ecr",
            "create_repository",
            {"repositoryName": "app", "tags": TAGS},
            "ecr:TagResource",
            "AccessDeniedException",
        ),
        (
            "eks",
            "create_cluster",
            {"name": "app", "roleArn": ROLE, "resourcesVpcConfig": {}},
            "iam:PassRole",
            "AccessDeniedException",
        ),
        (
            "iam",
            "add_role_to_instance_profile",
            {"InstanceProfileName": "app", "RoleName": "app"},
            "iam:PassRole",
            "AccessDenied",
        ),
        (
            "sns",
            "create_topic",
            {"Name": "app", "Attributes": {"SQSFailureFeedbackRoleArn": ROLE}},
            "iam:PassRole",
            "AuthorizationError",
        ),
        ("sqs", "create_queue", {"QueueName": "app", "tags": {"team": "web"}}, "sqs:TagQueue", "AccessDenied"),
    ],
)
def test_each_service_denies_in_its_own_way(aws, without, service, call, parameters, action, code):
    aws.permissions.grant("limited", service, without(service, action))
    config = Config(user_agent="exec-env/limited", proxies={})
    keys = {"aws_access_key_id": ACCOUNT, "aws_secret_access_key": "unused"}
    client = boto3.client(service, REGION, endpoint_url=aws.url, config=config, **keys)
    with pytest.raises(ClientError, match=rf"\({code}\).* perform: {action} "):
        getattr(client, call)(**parameters)
    assert aws.inventory() == []
    aws.permissions.denied.clear()


def test_the_plugin_is_held_to_a_policy_too(kube, aws, tmp_path, without):
    aws.permissions.grant(CALLER, "iam", without("iam", "iam:GetRole"))
    result = Plugin(kube, aws.url, tmp_path).plan(role())
    assert "not authorized to perform: iam:GetRole" in result.out + result.err
    aws.permissions.denied.clear()


def test_a_policy_that_cannot_be_evaluated_is_refused(aws, tmp_path):
    policy = tmp_path / "policy.json"
    policy.write_text(json.dumps({"Statement": [{"Effect": "Deny", "Action": "iam:*", "Resource": "*"}]}))
    with pytest.raises(ValueError, match="only evaluates statements that allow"):
        aws.permissions.grant("limited", "iam", policy)
