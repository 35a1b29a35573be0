import pytest

from emulator_tests.support import SLOW, EksSite, refused, role_for

INVALID, IN_USE = "InvalidParameterException", "ResourceInUseException"
AUDIT = {"clusterLogging": [{"types": ["audit"], "enabled": True}]}


@pytest.fixture
def site(aws):
    return EksSite(aws)


def auto_mode(enabled):
    return {
        "computeConfig": {"enabled": enabled},
        "storageConfig": {"blockStorage": {"enabled": enabled}},
        "kubernetesNetworkConfig": {"elasticLoadBalancing": {"enabled": enabled}},
    }


def test_a_cluster_is_slow_and_holds_its_subnets_until_it_is_gone(aws, site):
    assert site.cluster()["resourcesVpcConfig"]["vpcId"] == site.vpc
    assert site.eks.delete_cluster(name="main")["cluster"]["status"] == "DELETING"
    with refused("DependencyViolation"):
        site.ec2.delete_subnet(SubnetId=site.subnets[0])
    site.finish()
    for subnet in site.subnets:
        site.ec2.delete_subnet(SubnetId=subnet)
    site.ec2.delete_vpc(VpcId=site.vpc)
    with refused("ResourceNotFoundException"):
        site.cluster()
    assert aws.inventory() == [site.role]


def test_a_token_replays_the_first_create(site):
    first = site.create_cluster("other", clientRequestToken="t")
    assert (first["status"], "endpoint" in first) == ("CREATING", False)
    assert site.create_cluster("other", clientRequestToken="t") == first
    with refused(INVALID, "different parameters"):
        site.create_cluster("other", clientRequestToken="t", version="1.33")
    with refused(IN_USE):
        site.create_cluster("other")
    pages = site.eks.get_paginator("list_clusters").paginate(PaginationConfig={"PageSize": 1})
    assert [page["clusters"] for page in pages] == [["main"], ["other"]]


def test_create_checks_the_role_and_the_subnets(aws, site):
    wrong_role, same_zone = role_for(aws, "ec2"), site.subnet(2, "a")
    before = aws.inventory()
    for options, text in [
        ({"roleArn": site.role + "x"}, "does not exist"),
        ({"roleArn": wrong_role}, "trusted entity is not correct"),
        ({"resourcesVpcConfig": {"subnetIds": ["subnet-0123456789abcdef0"]}}, "InvalidSubnetID.NotFound"),
        ({"resourcesVpcConfig": {"subnetIds": [site.subnets[0], same_zone]}}, "two different AZs"),
        ({"version": "1.3"}, "unsupported"),
    ]:
        with refused(INVALID, text):
            site.create_cluster("other", **options)
    assert aws.inventory() == before


def test_updates_come_one_at_a_time_and_apply_when_they_end(aws, site):
    update = site.eks.update_cluster_config(name="main", logging=AUDIT)["update"]
    assert site.cluster()["status"] == "ACTIVE"
    with refused(IN_USE, update["id"]):
        site.eks.update_cluster_version(name="main", version="1.33")
    with refused(IN_USE):
        site.eks.delete_cluster(name="main")
    aws.advance(SLOW / 2)
    assert (site.cluster()["status"], len(site.cluster()["logging"]["clusterLogging"])) == ("UPDATING", 1)
    site.finish()
    assert site.eks.describe_update(name="main", updateId=update["id"])["update"]["status"] == "Successful"
    assert site.eks.list_updates(name="main")["updateIds"] == [update["id"]]
    assert site.cluster()["logging"]["clusterLogging"] == [
        {"types": ["audit"], "enabled": True},
        {"types": ["api", "authenticator", "controllerManager", "scheduler"], "enabled": False},
    ]


def test_a_failed_update_changes_nothing(aws, site):
    before = site.cluster()
    aws.fail_next_update("AccessDenied", "no")
    identifier = site.eks.update_cluster_version(name="main", version="1.33")["update"]["id"]
    site.finish()
    update = site.eks.describe_update(name="main", updateId=identifier)["update"]
    assert (update["status"], update["errors"][0]["errorCode"]) == ("Failed", "AccessDenied")
    assert site.cluster() == before


@pytest.mark.parametrize(
    ("change", "code", "text"),
    [
        ({"logging": AUDIT, "deletionProtection": True}, INVALID, "Only one type"),
        ({"resourcesVpcConfig": {"securityGroupIds": [], "endpointPrivateAccess": True}}, INVALID, "Only one type"),
        ({"logging": {"clusterLogging": [{"types": ["api"], "enabled": False}]}}, INVALID, "No changes needed"),
        ({"resourcesVpcConfig": {"endpointPublicAccess": True}}, INVALID, "already at the desired"),
        ({"resourcesVpcConfig": {"endpointPublicAccess": False}}, INVALID, "both be false"),
        ({"computeConfig": {"enabled": True}}, INVALID, "was not provided"),
        (auto_mode(False), "InvalidRequestException", "Auto Mode is not enabled"),
    ],
)
def test_refused_updates(site, change, code, text):
    with refused(code, text):
        site.eks.update_cluster_config(name="main", **change)


def test_an_update_keeps_what_it_does_not_name(site):
    subnets = [site.subnets[0], site.subnet(2, "c")]
    for change in [
        {"resourcesVpcConfig": {"endpointPrivateAccess": True}},
        {"resourcesVpcConfig": {"subnetIds": subnets}},
        {"kubeApiServerConfig": {"eventTtl": "30m"}},
        auto_mode(True),
    ]:
        site.eks.update_cluster_config(name="main", **change)
        site.finish()
    cluster = site.cluster()
    vpc = cluster["resourcesVpcConfig"]
    assert (vpc["subnetIds"], vpc["endpointPrivateAccess"], vpc["endpointPublicAccess"]) == (subnets, True, True)
    assert cluster["kubeApiServerConfig"]["serviceNodePortRange"]["minPort"] == 30000
    assert (cluster["computeConfig"]["enabled"], cluster["kubernetesNetworkConfig"]["ipFamily"]) == (True, "ipv4")
    site.ec2.delete_subnet(SubnetId=site.subnets[1])


def test_versions_move_one_minor_at_a_time_behind_no_node_group(site):
    site.create_nodegroup()
    for version in ("1.31", "1.32", "1.34"):
        with refused(INVALID, "Unsupported Kubernetes minor version update"):
            site.eks.update_cluster_version(name="main", version=version)
    site.eks.update_cluster_version(name="main", version="1.33")
    site.finish()
    with refused(INVALID, "Nodegroups nodes must be updated"):
        site.eks.update_cluster_version(name="main", version="1.34")
    assert site.eks.update_cluster_version(name="main", version="1.32")["update"]["type"] == "VersionRollback"


def test_authentication_mode_moves_stepwise(site):
    site.create_cluster("old")
    site.finish()
    with refused("InvalidRequestException", "authentication mode"):
        site.eks.list_access_entries(clusterName="old")
    for skipped, mode in (("API", "API_AND_CONFIG_MAP"), ("CONFIG_MAP", "API")):
        with refused(INVALID, "Unsupported authentication mode update"):
            site.eks.update_cluster_config(name="old", accessConfig={"authenticationMode": skipped})
        site.eks.update_cluster_config(name="old", accessConfig={"authenticationMode": mode})
        site.finish()
    assert site.cluster("old")["accessConfig"] == {"authenticationMode": "API"}


def test_auto_mode_takes_a_node_role_only_with_node_pools(site):
    options = auto_mode(True) | {"computeConfig": {"enabled": True, "nodePools": [], "nodeRoleArn": site.role}}
    with refused(INVALID, "together with nodePools"):
        site.eks.update_cluster_config(name="main", **options)


def test_a_cluster_has_an_access_list_once_it_has_been_public(site):
    access = {"endpointPublicAccess": False, "endpointPrivateAccess": True}
    created = site.create_cluster("inner", resourcesVpcConfig=access | {"subnetIds": site.subnets})
    assert created["resourcesVpcConfig"]["publicAccessCidrs"] == []
    site.finish()
    for public in (True, False):
        site.eks.update_cluster_config(name="inner", resourcesVpcConfig={"endpointPublicAccess": public})
        site.finish()
        assert site.cluster("inner")["resourcesVpcConfig"]["publicAccessCidrs"] == ["0.0.0.0/0"]


def test_encryption_is_set_once(site):
    config = [{"resources": ["secrets"], "provider": {"keyArn": "arn:aws:kms:us-west-2:123456789012:key/k"}}]
    site.eks.associate_encryption_config(clusterName="main", encryptionConfig=config)
    site.finish()
    assert site.cluster()["encryptionConfig"] == config
    with refused(INVALID, "already enabled"):
        site.eks.associate_encryption_config(clusterName="main", encryptionConfig=config)


def test_an_alias_is_shown_as_its_key(site):
    place = "arn:aws:kms:us-west-2:123456789012"
    site.create_cluster("sealed", encryptionConfig=[{"provider": {"keyArn": f"{place}:alias/secrets"}}])
    assert site.cluster("sealed")["encryptionConfig"][0]["provider"]["keyArn"].startswith(f"{place}:key/")


def test_protection_and_node_groups_block_deletion(site):
    site.create_cluster("kept", deletionProtection=True)
    site.create_nodegroup()
    with refused("InvalidRequestException", "deletion protection"):
        site.eks.delete_cluster(name="kept")
    with refused(IN_USE, "Cluster has nodegroups attached"):
        site.eks.delete_cluster(name="main")
