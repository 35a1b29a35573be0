import json
from urllib.parse import quote

import pytest

from emulator_tests.support import POLICY, SLOW, outside_client, refused, role_for, trusting

READ_ONLY = "arn:aws:iam::aws:policy/ReadOnlyAccess"


@pytest.fixture
def iam(aws):
    return aws.client("iam")


def trust_of(iam, name):
    return iam.get_role(RoleName=name)["Role"]["AssumeRolePolicyDocument"]["Statement"][0]


def test_a_policy_is_found_by_its_arn_in_any_case(aws, iam):
    role_for(aws, "ec2", "r")
    for arn in (iam.create_policy(PolicyName="MixedCase", PolicyDocument=POLICY)["Policy"]["Arn"], READ_ONLY):
        iam.attach_role_policy(RoleName="r", PolicyArn=arn.lower())
        assert [item["PolicyArn"] for item in iam.list_attached_role_policies(RoleName="r")["AttachedPolicies"]] == [
            arn
        ]
        iam.detach_role_policy(RoleName="r", PolicyArn=arn.lower())
        assert iam.list_attached_role_policies(RoleName="r")["AttachedPolicies"] == []


def test_documents_are_percent_encoded_on_the_wire(aws, iam):
    document = POLICY.replace('"*"', '"arn:aws:s3:::a+b/%20é"')
    arn = iam.create_policy(PolicyName="p", PolicyDocument=document)["Policy"]["Arn"]
    role_for(aws, "ec2", "r")
    iam.put_role_policy(RoleName="r", PolicyName="inline", PolicyDocument=document)
    bodies = []
    aws.on(".*", lambda call, proceed: bodies.append(reply := proceed()) or reply)
    outside = outside_client(aws, "iam")
    outside.get_policy_version(PolicyArn=arn, VersionId="v1")
    outside.get_role_policy(RoleName="r", PolicyName="inline")
    outside.get_account_authorization_details()
    outside.list_roles()
    assert [reply.body.decode().count(quote(document, safe="")) for reply in bodies] == [1, 1, 2, 0]
    assert b"<AssumeRolePolicyDocument>%7B%22Version" in bodies[3].body


def test_trust_policies_come_back_restructured(iam):
    statement = {
        "Action": ["sts:AssumeRole"],
        "Effect": "Allow",
        "Principal": {"AWS": ["111122223333"]},
        "Condition": {"Bool": {"aws:MultiFactorAuthPresent": [True]}},
    }
    iam.create_role(RoleName="r", AssumeRolePolicyDocument=json.dumps({"Statement": statement}))
    assert trust_of(iam, "r") == {
        "Effect": "Allow",
        "Principal": {"AWS": "arn:aws:iam::111122223333:root"},
        "Action": "sts:AssumeRole",
        "Condition": {"Bool": {"aws:MultiFactorAuthPresent": "true"}},
    }


@pytest.mark.parametrize(
    ("document", "text"),
    [
        ("not json", "Syntax"),
        (POLICY, "Resource"),
        (trusting({"AWS": "arn:aws:iam::123456789012:role/absent"}), "Invalid principal in policy"),
    ],
)
def test_bad_trust_policies_are_refused(aws, iam, document, text):
    with refused("MalformedPolicyDocument", text):
        iam.create_role(RoleName="r", AssumeRolePolicyDocument=document)
    assert aws.inventory() == []


def test_a_recreated_principal_is_no_longer_trusted(iam):
    user = iam.create_user(UserName="u")["User"]
    iam.create_role(RoleName="r", AssumeRolePolicyDocument=trusting({"AWS": user["Arn"]}))
    iam.delete_user(UserName="u")
    iam.create_user(UserName="u")
    assert trust_of(iam, "r")["Principal"] == {"AWS": user["UserId"]}


def test_names_ignore_case(aws, iam):
    creators = [
        lambda name: role_for(aws, "ec2", name),
        lambda name: iam.create_user(UserName=name),
        lambda name: iam.create_group(GroupName=name),
        lambda name: iam.create_instance_profile(InstanceProfileName=name),
        lambda name: iam.create_policy(PolicyName=name, Path=f"/{name}/", PolicyDocument=POLICY),
    ]
    for create in creators:
        create("Name")
        with refused("EntityAlreadyExists"):
            create("nAME")
    assert iam.get_role(RoleName="NAME")["Role"]["RoleName"] == "Name"
    iam.delete_role(RoleName="name")
    iam.delete_user(UserName="name")
    iam.delete_group(GroupName="name")
    iam.delete_instance_profile(InstanceProfileName="name")
    assert aws.inventory() == ["arn:aws:iam::123456789012:policy/Name/Name"]


def test_role_replies_leave_out_what_aws_leaves_out(iam):
    options = {"Description": "text", "PermissionsBoundary": READ_ONLY, "Tags": [{"Key": "k", "Value": ""}]}
    created = iam.create_role(RoleName="r", AssumeRolePolicyDocument=trusting({"AWS": "*"}), **options)["Role"]
    assert "Description" not in created
    assert not {"Tags", "PermissionsBoundary", "RoleLastUsed"} & iam.list_roles()["Roles"][0].keys()
    iam.update_role(RoleName="r", MaxSessionDuration=7200)
    role = iam.get_role(RoleName="r")["Role"]
    assert (role["Description"], role["MaxSessionDuration"], role["Tags"]) == ("text", 7200, options["Tags"])
    iam.update_role(RoleName="r", Description="")
    role = iam.get_role(RoleName="r")["Role"]
    assert (role["Description"], role["MaxSessionDuration"]) == ("", 3600)


def test_a_path_change_keeps_everything_else(iam):
    iam.create_user(UserName="u", Tags=[{"Key": "k", "Value": "v"}], PermissionsBoundary=READ_ONLY)
    iam.create_group(GroupName="g")
    iam.update_user(UserName="u", NewPath="/new/")
    iam.update_group(GroupName="g", NewPath="/new/")
    user = iam.get_user(UserName="u")["User"]
    assert (user["Arn"], user["Tags"]) == ("arn:aws:iam::123456789012:user/new/u", [{"Key": "k", "Value": "v"}])
    assert user["PermissionsBoundary"]["PermissionsBoundaryArn"] == READ_ONLY
    assert iam.get_group(GroupName="g")["Group"]["Arn"] == "arn:aws:iam::123456789012:group/new/g"


def test_a_boundary_counts_as_a_use_of_its_policy(iam):
    arn = iam.create_policy(PolicyName="p", PolicyDocument=POLICY)["Policy"]["Arn"]
    iam.create_user(UserName="u")
    iam.put_user_permissions_boundary(UserName="u", PermissionsBoundary=arn)
    assert iam.get_policy(PolicyArn=arn)["Policy"]["PermissionsBoundaryUsageCount"] == 1
    assert [user["UserName"] for user in iam.list_entities_for_policy(PolicyArn=arn)["PolicyUsers"]] == ["u"]
    assert iam.list_entities_for_policy(PolicyArn=arn, PolicyUsageFilter="PermissionsPolicy")["PolicyUsers"] == []
    with refused("DeleteConflict"):
        iam.delete_policy(PolicyArn=arn)
    iam.delete_user_permissions_boundary(UserName="u")
    iam.create_user(UserName="brief", PermissionsBoundary=arn)
    iam.delete_user(UserName="brief")
    iam.create_role(RoleName="brief", AssumeRolePolicyDocument=trusting({"AWS": "*"}), PermissionsBoundary=arn)
    iam.delete_role(RoleName="brief")
    iam.delete_policy(PolicyArn=arn)
    iam.create_policy(PolicyName="p", Path="/again/", PolicyDocument=POLICY)
    with refused("NoSuchEntity"):
        iam.put_user_permissions_boundary(UserName="u", PermissionsBoundary=arn)


@pytest.mark.parametrize(
    ("create", "options", "read", "member"),
    [
        ("create_access_key", {}, "list_access_keys", "AccessKeyMetadata"),
        ("create_login_profile", {"Password": "unused"}, "get_login_profile", "LoginProfile"),
        ("add_user_to_group", {"GroupName": "g"}, "list_groups_for_user", "Groups"),
        ("upload_ssh_public_key", {"SSHPublicKeyBody": "key"}, "list_ssh_public_keys", "SSHPublicKeys"),
        (
            "enable_mfa_device",
            {"SerialNumber": "123456789", "AuthenticationCode1": "111111", "AuthenticationCode2": "222222"},
            "list_mfa_devices",
            "MFADevices",
        ),
        (
            "create_service_specific_credential",
            {"ServiceName": "codecommit.amazonaws.com"},
            "list_service_specific_credentials",
            "ServiceSpecificCredentials",
        ),
    ],
)
def test_what_blocks_deleting_a_user_can_be_listed(iam, create, options, read, member):
    iam.create_user(UserName="u")
    iam.create_group(GroupName="g")
    getattr(iam, create)(UserName="u", **options)
    assert getattr(iam, read)(UserName="u")[member]
    with refused("DeleteConflict"):
        iam.delete_user(UserName="u")


def test_attachments_have_a_quota_and_block_deletion(iam):
    iam.create_group(GroupName="g")
    for number in range(10):
        arn = iam.create_policy(PolicyName=f"p{number}", PolicyDocument=POLICY)["Policy"]["Arn"]
        iam.attach_group_policy(GroupName="g", PolicyArn=arn)
    iam.attach_group_policy(GroupName="g", PolicyArn=arn)
    with refused("LimitExceeded", "PoliciesPerGroup"):
        iam.attach_group_policy(GroupName="g", PolicyArn=READ_ONLY)
    with refused("DeleteConflict"):
        iam.delete_group(GroupName="g")
    pages = iam.get_paginator("list_attached_group_policies").paginate(GroupName="g", PaginationConfig={"PageSize": 4})
    assert [len(page["AttachedPolicies"]) for page in pages] == [4, 4, 2]


def test_versions_are_listed_newest_first_without_documents(iam):
    arn = iam.create_policy(PolicyName="p", PolicyDocument=POLICY)["Policy"]["Arn"]
    for _ in range(4):
        iam.create_policy_version(PolicyArn=arn, PolicyDocument=POLICY, SetAsDefault=True)
    with refused("LimitExceeded"):
        iam.create_policy_version(PolicyArn=arn, PolicyDocument=POLICY)
    versions = iam.list_policy_versions(PolicyArn=arn)["Versions"]
    assert [version["VersionId"] for version in versions] == ["v5", "v4", "v3", "v2", "v1"]
    assert [version["IsDefaultVersion"] for version in versions] == [True, False, False, False, False]
    assert "Document" not in versions[0]


def test_tag_keys_ignore_case_on_roles_only(aws, iam):
    role_for(aws, "ec2", "r")
    iam.create_instance_profile(InstanceProfileName="p")
    for key in ("team", "Team"):
        iam.tag_role(RoleName="r", Tags=[{"Key": key, "Value": key}])
        iam.tag_instance_profile(InstanceProfileName="p", Tags=[{"Key": key, "Value": key}])
    assert iam.list_role_tags(RoleName="r")["Tags"] == [{"Key": "Team", "Value": "Team"}]
    assert len(iam.list_instance_profile_tags(InstanceProfileName="p")["Tags"]) == 2
    with refused("LimitExceeded"):
        iam.tag_role(RoleName="r", Tags=[{"Key": str(number), "Value": ""} for number in range(50)])


def test_account_details_page_across_kinds(aws, iam):
    role_for(aws, "ec2", "r")
    iam.attach_role_policy(RoleName="r", PolicyArn=READ_ONLY)
    iam.create_user(UserName="u", Tags=[{"Key": "k", "Value": "v"}])
    iam.create_group(GroupName="g")
    iam.create_policy(PolicyName="p", PolicyDocument=POLICY)
    paginator = iam.get_paginator("get_account_authorization_details")
    assert len(list(paginator.paginate(PaginationConfig={"PageSize": 2}))) == 3
    details = paginator.paginate(PaginationConfig={"PageSize": 2}).build_full_result()
    assert [policy["PolicyName"] for policy in details["Policies"]] == ["ReadOnlyAccess", "p"]
    assert details["UserDetailList"][0]["Tags"] == [{"Key": "k", "Value": "v"}]
    assert details["RoleDetailList"][0]["AttachedManagedPolicies"][0]["PolicyArn"] == READ_ONLY
    assert iam.get_account_authorization_details(Filter=["Role"])["GroupDetailList"] == []


def test_a_deletion_between_pages_skips_nothing(iam):
    for name in "abc":
        iam.create_group(GroupName=name)
    marker = iam.list_groups(MaxItems=1)["Marker"]
    iam.delete_group(GroupName="a")
    assert [group["GroupName"] for group in iam.list_groups(Marker=marker)["Groups"]] == ["b", "c"]


def test_oidc_providers(iam):
    created = iam.create_open_id_connect_provider(Url="https://example.com/id", ClientIDList=["a"])
    key = {"OpenIDConnectProviderArn": created["OpenIDConnectProviderArn"]}
    for _ in range(2):
        iam.add_client_id_to_open_id_connect_provider(**key, ClientID="b")
        iam.remove_client_id_from_open_id_connect_provider(**key, ClientID="a")
    provider = iam.get_open_id_connect_provider(**key)
    assert (provider["Url"], provider["ClientIDList"], len(provider["ThumbprintList"])) == ("example.com/id", ["b"], 1)
    with refused("EntityAlreadyExists"):
        iam.create_open_id_connect_provider(Url="https://example.com/id")
    with refused("InvalidInput"):
        iam.create_open_id_connect_provider(Url="example.org")


def test_a_boundary_has_a_type_that_the_model_lacks(iam):
    user = iam.create_user(UserName="u", PermissionsBoundary=READ_ONLY)["User"]
    assert user["PermissionsBoundary"]["PermissionsBoundaryType"] == "Policy"


def test_a_trust_policy_is_rewritten_only_after_the_reply_to_its_create(iam):
    document = trusting({"Service": ["ec2.amazonaws.com"]})
    created = iam.create_role(RoleName="r", AssumeRolePolicyDocument=document)["Role"]
    assert created["AssumeRolePolicyDocument"] == json.loads(document)
    assert trust_of(iam, "r")["Principal"] == {"Service": "ec2.amazonaws.com"}


@pytest.mark.parametrize(
    ("service", "name"),
    [("opsinsights.ssm", "AWSServiceRoleForAmazonSSM_OpsInsights"), ("made.up", "AWSServiceRoleForMadeUp")],
)
def test_only_some_service_linked_roles_have_an_underscore_of_their_own(iam, service, name):
    assert iam.create_service_linked_role(AWSServiceName=f"{service}.amazonaws.com")["Role"]["RoleName"] == name


def test_service_linked_roles_are_protected_and_deleted_in_a_task(aws, iam):
    aws.transition_seconds = SLOW
    options = {"AWSServiceName": "autoscaling.amazonaws.com", "CustomSuffix": "x"}
    name = iam.create_service_linked_role(**options)["Role"]["RoleName"]
    assert name == "AWSServiceRoleForAutoScaling_x"
    with refused("InvalidInput", "has been taken in this account"):
        iam.create_service_linked_role(**options)
    with refused("UnmodifiableEntity"):
        iam.delete_role(RoleName=name)
    aws.fail_next_role_deletion("still in use")
    for outcome, left in (("FAILED", 1), ("SUCCEEDED", 0)):
        task = iam.delete_service_linked_role(RoleName=name)["DeletionTaskId"]
        assert iam.delete_service_linked_role(RoleName=name)["DeletionTaskId"] == task
        assert iam.get_service_linked_role_deletion_status(DeletionTaskId=task)["Status"] == "IN_PROGRESS"
        aws.advance(SLOW)
        assert iam.get_service_linked_role_deletion_status(DeletionTaskId=task)["Status"] == outcome
        assert len(aws.inventory()) == left


def test_few_services_take_a_suffix(iam):
    iam.create_service_linked_role(AWSServiceName="connect.amazonaws.com", CustomSuffix="x")
    with refused("InvalidInput", "suffix is not allowed"):
        iam.create_service_linked_role(AWSServiceName="backup.amazonaws.com", CustomSuffix="x")
