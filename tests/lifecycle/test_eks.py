"""What is special to EKS's kinds."""

from harness import eventually

AUTOSCALED = {"eks.services.k8s.aws/desired-size-managed-by": "external-autoscaler"}


def sent(stage, operation):
    return [call.parameters for call in stage.writes() if call.operation == operation]


def test_a_cluster_moves_one_step_at_a_time(prepare, stage):
    cluster = prepare("eks-Cluster", {"accessConfig": {"authenticationMode": "CONFIG_MAP"}})
    cluster.create()
    cluster.annotate({"eks.services.k8s.aws/force-upgrade": "true"})
    mark = stage.mark()
    wanted = {"version": "1.35", "accessConfig": {"authenticationMode": "API"}}
    cluster.edit(wanted, {"cluster": wanted})

    upgrades = sent(stage, "UpdateClusterVersion")
    assert [(each["version"], each["force"]) for each in upgrades] == [("1.33", True), ("1.34", True), ("1.35", True)]
    modes = [each["accessConfig"]["authenticationMode"] for each in sent(stage, "UpdateClusterConfig")]
    assert modes == ["API_AND_CONFIG_MAP", "API"]
    assert [call for call in stage.writes(mark) if call.error_code] == []


def test_a_failed_cluster_update_is_shown_and_tried_again(prepare, stage, aws):
    cluster = prepare("eks-Cluster")
    cluster.create()
    aws.fail_next_update("InsufficientFreeAddresses", "The subnets are full")
    assert cluster.edit({"version": "1.33"}, {"cluster.version": "1.33"}) == ["UpdateClusterVersion"] * 2
    eventually(lambda: "The subnets are full" in str(stage.kube.events(cluster.live)), "an Event with EKS's reason")


def test_a_failed_rollout_is_shown_and_waits_for_an_edit(prepare, stage, aws):
    group = prepare("eks-Nodegroup")
    group.create()
    group.interfere([{"call": "update_cluster_version", "with": {"name": "apps", "version": "1.33"}}])
    aws.fail_next_update("PodEvictionFailure", "A budget allows no eviction")
    group.patch({"version": "1.33"})
    group.reports("PodEvictionFailure", "A budget allows no eviction")

    # A restart makes a reconcile that, unlike a touched annotation, could not be taken for an edit.
    controller = stage.controllers["eks"]
    controller.restart()
    eventually(lambda: controller.metric("controller_runtime_reconcile_total", controller="nodegroup"), "a reconcile")
    stage.wait_idle()
    group.reports("PodEvictionFailure")
    assert len(sent(stage, "UpdateNodegroupVersion")) == 1

    group.edit({"labels": {"retry": "1"}}, {"group.version": "1.33"})


def test_one_edit_can_lift_a_clusters_protection_while_it_is_being_deleted(prepare, kube, aws):
    cluster = prepare("eks-Cluster", {"deletionProtection": True})
    cluster.create()
    kube.delete(cluster.case.example)
    cluster.reports("rotection")
    cluster.patch({"deletionProtection": False})
    kube.gone(cluster.case.example)
    assert aws.client("eks").list_clusters()["clusters"] == []


def test_a_node_group_upgrade_is_one_rollout(prepare, stage):
    group = prepare("eks-Nodegroup-template")
    group.create()
    new_template = {"LaunchTemplateName": "workers", "LaunchTemplateData": {"InstanceType": "m5.large"}}
    group.interfere(
        [
            {"call": "update_cluster_version", "with": {"name": "apps", "version": "1.33"}},
            {"service": "ec2", "call": "create_launch_template_version", "with": new_template},
        ]
    )
    group.annotate({"eks.services.k8s.aws/force-update-version": "true"})
    wanted = {"version": "1.33", "releaseVersion": "1.33.5-20261101", "launchTemplate": {"version": "2"}}
    assert group.edit(wanted, {"group": wanted}) == ["UpdateNodegroupVersion"]
    assert sent(stage, "UpdateNodegroupVersion")[0]["force"] is True


def test_a_new_template_version_does_not_upgrade_kubernetes(prepare):
    group = prepare("eks-Nodegroup-template")
    group.create()
    new_template = {"LaunchTemplateName": "workers", "LaunchTemplateData": {"InstanceType": "m5.large"}}
    group.interfere(
        [
            {"call": "update_cluster_version", "with": {"name": "apps", "version": "1.33"}},
            {"service": "ec2", "call": "create_launch_template_version", "with": new_template},
        ]
    )
    group.edit({"launchTemplate": {"version": "2"}}, {"group": {"version": "1.32", "launchTemplate": {"version": "2"}}})


def test_an_autoscaler_can_own_the_desired_size(prepare, stage):
    group = prepare("eks-Nodegroup")
    group.create()
    group.annotate(AUTOSCALED)
    group.one_reconcile()
    scale = {"clusterName": "apps", "nodegroupName": "general", "scalingConfig": {"desiredSize": 4}}
    group.interfere([{"call": "update_nodegroup_config", "with": scale}])
    group.one_reconcile()
    group.kube.wait(group.case.example, lambda live: live["status"]["desiredSize"] == 4, "to show the new size")
    assert sent(stage, "UpdateNodegroupConfig") == []

    group.edit({"scalingConfig": {"maxSize": 9}}, {"group.scalingConfig": {"desiredSize": 4, "maxSize": 9}})
    # The size moves only as far as the new bounds demand.
    group.edit({"scalingConfig": {"minSize": 6}}, {"group.scalingConfig": {"minSize": 6, "desiredSize": 6}})
    group.edit({"scalingConfig": {"minSize": 1, "maxSize": 3}}, {"group.scalingConfig.desiredSize": 3})

    group.annotate(dict.fromkeys(AUTOSCALED, "ack-eks-controller"))
    group.one_reconcile()
    group.settle({"group.scalingConfig.desiredSize": 2})


def test_a_node_group_that_fails_to_create_says_why_and_can_be_deleted(prepare, aws):
    group = prepare("eks-Nodegroup")
    aws.fail_next_create("NodeCreationFailure", "Instances failed to join the cluster")
    group.apply()
    group.reports("ACK.Terminal=True", "Instances failed to join the cluster")
    group.delete()
    assert aws.client("eks").list_nodegroups(clusterName="apps")["nodegroups"] == []


def test_a_corrected_spec_reaches_an_addon_whose_update_failed(prepare, aws):
    addon = prepare("eks-Addon")
    addon.create()
    aws.fail_next_update("ConfigurationConflict", "Conflicts found when trying to apply")
    addon.patch({"addonVersion": "v1.19.2-eksbuild.1"})
    addon.reports("ConfigurationConflict")
    addon.edit(
        {"addonVersion": "v1.19.3-eksbuild.1"}, {"addon": {"status": "ACTIVE", "addonVersion": "v1.19.3-eksbuild.1"}}
    )


def test_an_addon_whose_creation_failed_recovers_when_told_how_to_resolve_conflicts(prepare, stage, aws):
    addon = prepare("eks-Addon", {"resolveConflicts": None})
    aws.fail_next_create("ConfigurationConflict", "Conflicts found when trying to apply")
    addon.apply()
    addon.reports("Conflicts found")
    assert addon.edit({"resolveConflicts": "OVERWRITE"}, {"addon.status": "ACTIVE"}) == ["UpdateAddon"]
    assert addon.edit({"resolveConflicts": "PRESERVE"}) == []


def test_dropping_a_line_neither_decrypts_a_cluster_nor_opens_its_endpoint_and_is_refused(prepare, stage):
    secrets = {"resources": ["secrets"], "provider": {"keyARN": "arn:aws:kms:us-west-2:123456789012:alias/secrets"}}
    private = {"endpointPublicAccess": False, "endpointPrivateAccess": True}
    cluster = prepare("eks-Cluster", {"encryptionConfig": [secrets], "resourcesVPCConfig": private}, created={})
    cluster.create()
    mark = stage.mark()
    cluster.patch({"encryptionConfig": None, "resourcesVPCConfig": {"endpointPublicAccess": None}})
    cluster.reports("ACK.Terminal=True", "encryptionConfig cannot be cleared", "endpointPublicAccess cannot be cleared")
    assert stage.writes(mark) == []
