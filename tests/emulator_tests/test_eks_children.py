import pytest

from emulator_tests.support import POLICY, EksSite, refused, role_for

INVALID, IN_USE = "InvalidParameterException", "ResourceInUseException"
MAIN = {"clusterName": "main"}
NODES = {**MAIN, "nodegroupName": "nodes"}


@pytest.fixture
def site(aws):
    return EksSite(aws)


def test_a_node_group_holds_its_role_until_it_is_gone(aws, site):
    role = role_for(aws, "ec2")
    before = aws.inventory()
    site.create_nodegroup(nodeRole=role)
    with refused(IN_USE, "already in use"):
        site.eks.create_access_entry(**MAIN, principalArn=role)
    aws.fail_next_delete("AccessDenied", "no")
    site.eks.delete_nodegroup(**NODES)
    site.finish()
    assert site.nodegroup()["status"] == "DELETE_FAILED"
    site.eks.delete_nodegroup(**NODES)
    with refused("DeleteConflict"):
        aws.client("iam").delete_role(RoleName="ec2")
    site.finish()
    assert aws.inventory() == before


def test_a_failed_create_names_its_cause(aws, site):
    aws.fail_next_create("NodeCreationFailure", "did not join")
    nodegroup = site.create_nodegroup()
    assert (nodegroup["status"], nodegroup["health"]["issues"][0]["message"]) == ("CREATE_FAILED", "did not join")
    with refused(IN_USE, "CREATE_FAILED"):
        site.eks.update_nodegroup_version(**NODES)


def test_an_update_recovers_an_addon_whose_create_failed(aws, site):
    key = {**MAIN, "addonName": "coredns"}
    aws.fail_next_create("ConfigurationConflict", "clash")
    site.eks.create_addon(**key)
    site.finish()
    assert site.eks.describe_addon(**key)["addon"]["status"] == "CREATE_FAILED"
    site.eks.update_addon(**key, resolveConflicts="OVERWRITE")
    site.finish()
    addon = site.eks.describe_addon(**key)["addon"]
    assert (addon["status"], addon["health"]["issues"]) == ("ACTIVE", [])


def test_node_group_settings(site):
    old, new = ({"key": "k", "effect": effect} for effect in ("NO_SCHEDULE", "NO_EXECUTE"))
    arn = site.create_nodegroup(labels={"a": "1", "b": "2"}, taints=[old])["nodegroupArn"]
    for change, text in [
        ({"scalingConfig": {"minSize": 3}}, "Minimum capacity 3 can't be greater than desired size 2"),
        ({"updateConfig": {"maxUnavailable": 1, "maxUnavailablePercentage": 5}}, "exactly one"),
        ({"labels": {}}, "at least one label"),
    ]:
        with refused(INVALID, text):
            site.eks.update_nodegroup_config(**NODES, **change)
    change = {"labels": {"removeLabels": ["a"]}, "taints": {"addOrUpdateTaints": [new]}}
    update = site.eks.update_nodegroup_config(**NODES, **change)["update"]
    site.eks.tag_resource(resourceArn=arn, tags={"x": "1", "y/z": ""})
    site.eks.untag_resource(resourceArn=arn, tagKeys=["x", "absent"])
    with refused("ResourceNotFoundException"):
        site.eks.describe_update(name="main", updateId=update["id"])
    site.finish()
    nodegroup = site.nodegroup()
    assert (nodegroup["labels"], nodegroup["taints"], nodegroup["tags"]) == ({"b": "2"}, [old, new], {"y/z": ""})


def test_a_rollout_without_a_version_goes_to_the_clusters(site):
    site.ec2.create_launch_template(LaunchTemplateName="nodes", LaunchTemplateData={"InstanceType": "t3.large"})
    template = site.create_nodegroup(launchTemplate={"name": "nodes", "version": "$Latest"})["launchTemplate"]
    assert (template["version"], template["id"][:3]) == ("1", "lt-")
    site.eks.update_cluster_version(name="main", version="1.33")
    site.finish()
    with refused(INVALID, "not both"):
        site.eks.update_nodegroup_version(**NODES, launchTemplate=template)
    with refused(INVALID, "not valid for kubernetes version 1.33"):
        site.eks.update_nodegroup_version(**NODES, releaseVersion="1.32.1-20250101")
    site.eks.update_nodegroup_version(**NODES, launchTemplate={"id": template["id"], "version": "1"})
    site.finish()
    assert site.nodegroup()["version"] == "1.33"


def test_a_rollout_of_a_custom_image_names_the_template(site):
    site.ec2.create_launch_template(LaunchTemplateName="nodes", LaunchTemplateData={"ImageId": "ami-0123456789abcdef0"})
    site.create_nodegroup(launchTemplate={"name": "nodes"})
    with refused(INVALID, "custom image"):
        site.eks.update_nodegroup_version(**NODES)
    site.eks.update_nodegroup_version(**NODES, launchTemplate={"name": "nodes"})


def test_an_addon_owns_its_pod_identities(aws, site):
    role, key = role_for(aws, "pods.eks"), {**MAIN, "addonName": "vpc-cni"}
    options = {"configurationValues": "a: 1", "podIdentityAssociations": [{"serviceAccount": "s", "roleArn": role}]}
    arn = site.eks.create_addon(**key, serviceAccountRoleArn=role, **options)["addon"]["addonArn"]
    with refused(IN_USE, "CREATING"):
        site.eks.update_addon(**key)
    site.finish()
    assert [item["ownerArn"] for item in site.eks.list_pod_identity_associations(**MAIN)["associations"]] == [arn]
    aws.fail_next_update("ConfigurationConflict", "clash")
    for status in ("UPDATE_FAILED", "ACTIVE"):
        site.eks.update_addon(**key, podIdentityAssociations=[])
        site.finish()
        addon = site.eks.describe_addon(**key)["addon"]
        assert addon["status"] == status
    assert (addon["configurationValues"], "serviceAccountRoleArn" in addon) == ("a: 1", False)
    assert site.eks.list_pod_identity_associations(**MAIN)["associations"] == []


def test_kube_proxy_waits_for_the_control_plane(site):
    key = {**MAIN, "addonName": "kube-proxy"}
    site.eks.create_addon(**key, addonVersion="v1.32.0-eksbuild.1")
    site.finish()
    site.eks.update_cluster_version(name="main", version="1.33")
    with refused(INVALID, "not supported"):
        site.eks.update_addon(**key, addonVersion="v1.33.0-eksbuild.1")
    site.finish()
    site.eks.update_addon(**key, addonVersion="v1.33.0-eksbuild.1")


def test_an_addon_takes_only_versions_that_suit_and_the_cni_only_the_next(site):
    [dns] = site.eks.describe_addon_versions(addonName="coredns", kubernetesVersion="1.32")["addons"]
    assert [offer["addonVersion"] for offer in dns["addonVersions"]] == ["v1.11.4-eksbuild.1"]
    with refused(INVALID, "not supported"):
        site.eks.create_addon(**MAIN, addonName="coredns", addonVersion="v1.12.3-eksbuild.1")
    site.eks.create_addon(**MAIN, addonName="vpc-cni", addonVersion="v1.18.6-eksbuild.1")
    site.finish()
    with refused(INVALID, "1 minor version at a time"):
        site.eks.update_addon(**MAIN, addonName="vpc-cni", addonVersion="v1.20.4-eksbuild.1")


def test_fargate_profiles_change_one_at_a_time_in_private_subnets(aws, site):
    options = {**MAIN, "podExecutionRoleArn": role_for(aws, "eks-fargate-pods"), "selectors": [{"namespace": "n"}]}
    assert (
        site.eks.create_fargate_profile(fargateProfileName="a", **options)["fargateProfile"]["subnets"] == site.subnets
    )
    with refused(IN_USE, "CREATING"):
        site.eks.create_fargate_profile(fargateProfileName="b", **options)
    site.finish()
    site.eks.create_fargate_profile(fargateProfileName="b", **options)
    site.finish()
    gateway = site.ec2.create_internet_gateway()["InternetGateway"]["InternetGatewayId"]
    site.ec2.attach_internet_gateway(InternetGatewayId=gateway, VpcId=site.vpc)
    table = site.ec2.create_route_table(VpcId=site.vpc)["RouteTable"]["RouteTableId"]
    site.ec2.create_route(RouteTableId=table, DestinationCidrBlock="0.0.0.0/0", GatewayId=gateway)
    site.ec2.associate_route_table(RouteTableId=table, SubnetId=site.subnets[0])
    with refused(INVALID, "not a private subnet"):
        site.eks.create_fargate_profile(fargateProfileName="c", subnets=site.subnets, **options)
    site.eks.delete_fargate_profile(**MAIN, fargateProfileName="a")
    with refused(IN_USE, "DELETING"):
        site.eks.delete_fargate_profile(**MAIN, fargateProfileName="b")


def test_access_entries(site):
    key, policy = {**MAIN, "principalArn": site.role}, "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy"
    with refused(INVALID, "The specified principalArn is invalid"):
        site.eks.create_access_entry(**MAIN, principalArn=site.role + "x")
    default = site.eks.create_access_entry(**key, kubernetesGroups=["g"])["accessEntry"]["username"]
    for change in ({"username": "u"}, {"kubernetesGroups": ["h"]}):
        entry = site.eks.update_access_entry(**key, **change)["accessEntry"]
        assert ({"username": default, "kubernetesGroups": []} | change).items() <= entry.items()
    for scope in ({"type": "cluster"}, {"type": "namespace", "namespaces": ["n"]}):
        site.eks.associate_access_policy(**key, policyArn=policy, accessScope=scope)
    associated = site.eks.list_associated_access_policies(**key)["associatedAccessPolicies"]
    assert [association["accessScope"] for association in associated] == [scope]
    site.eks.disassociate_access_policy(**key, policyArn=policy)
    site.eks.delete_access_entry(**key)
    assert site.eks.list_access_entries(**MAIN)["accessEntries"] == []


def test_pod_identity_associations(aws, site):
    options = {**MAIN, "namespace": "n", "serviceAccount": "s", "roleArn": role_for(aws, "pods.eks")}
    with refused(INVALID, "Trust policy of the role provided is invalid"):
        site.eks.create_pod_identity_association(**options | {"roleArn": site.role})
    created = site.eks.create_pod_identity_association(**options, targetRoleArn=site.role)["association"]
    key = {**MAIN, "associationId": created["associationId"]}
    with refused(IN_USE, "Association already exists"):
        site.eks.create_pod_identity_association(**options)
    with refused(INVALID, "disableSessionTags"):
        site.eks.update_pod_identity_association(**key, policy=POLICY)
    update = site.eks.update_pod_identity_association
    assert update(**key, policy=POLICY, disableSessionTags=True)["association"]["targetRoleArn"] == site.role
    assert not {"policy", "targetRoleArn"} & update(**key, policy="", targetRoleArn="")["association"].keys()
    assert site.eks.list_pod_identity_associations(**MAIN, namespace="other")["associations"] == []


def test_an_identity_provider_is_an_update_of_the_cluster(site):
    oidc = {"identityProviderConfigName": "idp", "issuerUrl": "https://example.com", "clientId": "c"}
    key = {**MAIN, "identityProviderConfig": {"type": "oidc", "name": "idp"}}
    site.eks.associate_identity_provider_config(**MAIN, oidc=oidc, tags={"k": "v"})
    with refused(IN_USE, "in progress"):
        site.eks.update_cluster_config(name="main", deletionProtection=True)
    site.finish()
    config = site.eks.describe_identity_provider_config(**key)["identityProviderConfig"]["oidc"]
    assert (config["status"], config["tags"]) == ("ACTIVE", {"k": "v"})
    site.eks.disassociate_identity_provider_config(**key)
    site.finish()
    assert site.eks.list_identity_provider_configs(**MAIN)["identityProviderConfigs"] == []


def test_capabilities(aws, site):
    first, second = ({"id": name, "type": "SSO_USER"} for name in "ab")
    mappings = [{"role": "ADMIN", "identities": [first, second]}]
    argo_cd = {"awsIdc": {"idcInstanceArn": "arn:aws:sso:::instance/i"}, "rbacRoleMappings": mappings}
    options = {"type": "ARGOCD", "deletePropagationPolicy": "RETAIN", "roleArn": role_for(aws, "capabilities.eks")}
    key = {**MAIN, "capabilityName": "argo"}
    site.eks.create_capability(**key, configuration={"argoCd": argo_cd}, **options)
    with refused(IN_USE, "of type ARGOCD"):
        site.eks.create_capability(**MAIN, capabilityName="again", **options)
    site.finish()
    removal = {"removeRoleMappings": [{"role": "ADMIN", "identities": [first]}]}
    site.eks.update_capability(**key, configuration={"argoCd": {"rbacRoleMappings": removal}})
    site.finish()
    config = site.eks.describe_capability(**key)["capability"]["configuration"]["argoCd"]
    assert config["rbacRoleMappings"] == [{"role": "ADMIN", "identities": [second]}]
    site.eks.delete_cluster(name="main")
    site.finish()
    assert [item for item in aws.inventory() if ":eks:" in item] == []
