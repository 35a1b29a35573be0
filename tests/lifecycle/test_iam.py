"""What is special to IAM's kinds."""

import json

from lifecycle.cases import case


def allowing(action):
    return json.dumps({"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": action, "Resource": "*"}]})


def test_a_policy_drops_its_oldest_version_to_make_room(prepare, aws):
    policy = prepare("iam-Policy")
    policy.create()
    arn = policy.live["status"]["ackResourceMetadata"]["arn"]
    # Past v10, which as text sorts before v2.
    for version in range(2, 13):
        action = f"s3:Action{version}"
        policy.edit({"policyDocument": allowing(action)}, {"document.Statement": [{"Action": action}]})
        kept = {each["VersionId"] for each in aws.client("iam").list_policy_versions(PolicyArn=arn)["Versions"]}
        assert kept == {f"v{number}" for number in range(max(1, version - 4), version + 1)}
    policy.delete()
    assert aws.inventory() == []


def test_an_attached_policy_keeps_its_history_until_it_can_be_deleted(prepare, stage, kube, aws):
    policy, iam = prepare("iam-Policy"), aws.client("iam")
    policy.create()
    policy.edit({"policyDocument": allowing("s3:*")})
    arn = policy.live["status"]["ackResourceMetadata"]["arn"]
    iam.create_user(UserName="stranger")
    iam.attach_user_policy(UserName="stranger", PolicyArn=arn)

    kube.delete(policy.case.example)
    policy.reports("stranger")
    assert len(iam.list_policy_versions(PolicyArn=arn)["Versions"]) == 2

    iam.detach_user_policy(UserName="stranger", PolicyArn=arn)
    kube.gone(policy.case.example)
    assert iam.list_policies(Scope="Local")["Policies"] == []


def test_a_role_gains_its_new_policy_before_it_loses_the_old(prepare):
    role = prepare("iam-Role")
    role.create()
    writes = role.edit({"policyRefs": None, "policies": ["arn:aws:iam::aws:policy/ReadOnlyAccess"]})
    assert writes == ["AttachRolePolicy", "DetachRolePolicy"]


def test_changing_a_tags_value_never_removes_the_tag(prepare):
    role = prepare("iam-Role")
    role.create()
    tags = [tag | {"value": "other"} for tag in case("iam-Role").example["spec"]["tags"]]
    assert role.edit({"tags": tags}) == ["TagRole"]


def test_a_service_linked_role_is_held_while_its_deletion_task_fails(prepare, kube, aws):
    role = prepare("iam-ServiceLinkedRole")
    role.create()
    aws.fail_next_role_deletion("Still in use by a group")
    role.delete()
    assert [call.operation for call in aws.calls].count("DeleteServiceLinkedRole") >= 2
    assert aws.inventory() == []
