"""What is special to EKS's kinds."""

import pytest

from e2e.plugin import Plugin
from harness import condition, eventually, is_ready, manifest, ref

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


def addon(name, version, **tie):
    return manifest("Addon", name, {"name": name, "addonVersion": f"v{version}-eksbuild.1", **tie})


@pytest.mark.parametrize("tie", [{"clusterName": "apps"}, {"clusterRef": ref("apps")}], ids=["name", "reference"])
def test_one_commit_raises_a_cluster_its_nodes_and_its_addons_by_three_versions(
    prepare, stage, kube, aws, tmp_path, tie
):
    group = prepare("eks-Nodegroup")
    [cluster] = [each for each in group.needs if each["kind"] == "Cluster"]
    nodes = {key: value for key, value in group.case.example["spec"].items() if key != "clusterRef"} | tie

    def commit(version, proxy, dns, cni):
        release = {"version": version, "releaseVersion": f"{version}.5-20261101"}
        addons = [addon("kube-proxy", proxy, **tie), addon("coredns", dns, **tie), addon("vpc-cni", cni, **tie)]
        control_plane = cluster | {"spec": cluster["spec"] | {"version": version}}
        return [manifest("Nodegroup", "general", nodes | release), *addons, control_plane]

    stage.create(*commit("1.32", "1.32.0", "1.11.4", "1.17.1"))
    mark, objects = stage.mark(), commit("1.35", "1.35.0", "1.13.1", "1.20.4")
    objects.append(manifest("Nodegroup", "new", nodes | {"name": "new", "version": "1.35"}))
    plan = Plugin(kube, aws.url, tmp_path).plan(*objects).objects
    assert [len(plan[name]["calls"]) for name in ("Cluster/apps", "Nodegroup/general", "Nodegroup/new")] == [3, 3, 1]
    kube.apply(*objects)

    def done():
        found = [kube.get(obj) for obj in objects]
        assert [condition(live, "ACK.Terminal") for live in found if condition(live, "ACK.Terminal")] == []
        return all(map(is_ready, found))

    eventually(done, "every object to be Ready", 240)
    assert [call for call in stage.writes(mark) if call.error_code] == []

    def steps(*names):
        inputs = [call.parameters for call in stage.writes(mark)]
        named = [(it.get("addonName") or it.get("nodegroupName") or it["name"], it) for it in inputs]
        return [f"{name} {it.get('version') or it['addonVersion'][1:5]}" for name, it in named if name in names]

    assert steps("apps", "general") == [f"{name} 1.{minor}" for minor in (33, 34, 35) for name in ("apps", "general")]
    assert steps("apps", "coredns") == ["apps 1.33", "coredns 1.12", "apps 1.34", "apps 1.35", "coredns 1.13"]
    assert steps("kube-proxy", "new") in (["kube-proxy 1.35", "new 1.35"], ["new 1.35", "kube-proxy 1.35"])
    assert steps("vpc-cni") == ["vpc-cni 1.18", "vpc-cni 1.19", "vpc-cni 1.20"]
    assert kube.get(objects[0])["status"]["releaseVersion"] == "1.35.5-20261101"


def test_an_upgrade_names_what_does_not_follow_and_goes_on_when_it_does(prepare, stage, kube):
    group = prepare("eks-Nodegroup")
    group.create()
    dns = {"clusterName": "apps", "addonName": "coredns"}
    group.interfere([{"call": "create_addon", "with": dns}])
    [cluster] = [each for each in group.needs if each["kind"] == "Cluster"]
    mark = stage.mark()
    kube.patch(cluster, {"spec": {"version": "1.34"}})
    kube.reports(cluster, "upgrade to 1.34", "node group general to go from 1.32 to 1.33", "add-on coredns")

    group.patch({"version": "1.34"})
    group.reports("waiting for cluster apps to reach version 1.34")
    assert [each["version"] for each in sent(stage, "UpdateClusterVersion")] == ["1.33"]
    group.interfere([{"call": "update_addon", "with": dns | {"addonVersion": "v1.12.3-eksbuild.1"}}])
    group.settle({"group.version": "1.34"})
    assert [call for call in stage.writes(mark) if call.error_code] == []


def test_a_custom_image_is_rolled_out_once_the_cluster_has_its_version(prepare, stage, kube, aws):
    template = {"name": "images", "version": "1"}
    spec = {"amiType": "CUSTOM", "version": "1.32", "launchTemplate": template}
    group, ec2 = prepare("eks-Nodegroup", spec, created={}), aws.client("ec2")
    ec2.create_launch_template(LaunchTemplateName="images", LaunchTemplateData={"ImageId": "ami-00000000000000132"})
    ec2.create_launch_template_version(
        LaunchTemplateName="images", LaunchTemplateData={"ImageId": "ami-00000000000000134"}
    )
    group.create()
    assert group.edit({"version": "1.34"}) == []
    group.patch({"launchTemplate": {"version": "2"}})
    group.reports("waiting for cluster apps to reach version 1.34")

    mark = stage.mark()
    kube.patch(manifest("eks/Cluster", "apps", {}), {"spec": {"version": "1.34"}})
    group.settle({"group.releaseVersion": "ami-00000000000000134"})
    assert stage.operations(mark) == ["UpdateClusterVersion", "UpdateClusterVersion", "UpdateNodegroupVersion"]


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
