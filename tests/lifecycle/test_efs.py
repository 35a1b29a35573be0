"""What is special to EFS: data, replication, and mount targets, which have no tags."""

from moto.efs.models import efs_backends

from e2e.test_takeover import leave_as_ack
from emulator.accounts import DEFAULT_ACCOUNT, DEFAULT_REGION
from harness import is_ready
from lifecycle.subject import Subject


def id_of(system: Subject) -> str:
    return str(system.live["status"]["fileSystemID"])


def test_a_file_system_with_files_goes_only_when_told(prepare, stage, kube, aws):
    system = prepare("efs-FileSystem")
    system.create()
    efs_backends[DEFAULT_ACCOUNT][DEFAULT_REGION].file_systems_by_id[id_of(system)]._size_value += 6144
    mark = stage.mark()
    kube.delete(system.case.example)
    system.reports("holds files", "delete-data")
    assert stage.writes(mark) == []
    system.annotate({"services.k8s.aws/delete-data": "true"})
    kube.gone(system.case.example)
    assert aws.inventory() == []


def test_settings_that_the_spec_lacks_are_left_alone(prepare, stage, aws):
    system, efs = prepare("efs-FileSystem"), aws.client("efs")
    system.apply({"backupPolicy": None, "lifecyclePolicies": None, "encrypted": False})
    system.settle({})
    it, mark = {"FileSystemId": id_of(system)}, stage.mark()
    efs.put_backup_policy(**it, BackupPolicy={"Status": "ENABLED"})
    efs.put_lifecycle_configuration(**it, LifecyclePolicies=[{"TransitionToIA": "AFTER_7_DAYS"}])
    efs.put_file_system_policy(**it, Policy='{"Statement": []}')
    efs.update_file_system_protection(**it, ReplicationOverwriteProtection="DISABLED")
    efs.create_replication_configuration(SourceFileSystemId=id_of(system), Destinations=[{"Region": "eu-west-1"}])
    aws.advance(10)
    system.one_reconcile()
    system.settle({"replicas": [{"Region": "eu-west-1"}]})
    assert stage.writes(mark) == []


def test_a_replica_is_not_deleted_nor_overwritten_again_after_a_failover(prepare, stage, kube, aws):
    source = prepare("efs-FileSystem")
    spec = {"fileSystemProtection": {"replicationOverwriteProtection": "DISABLED"}}
    replica = source.case.example | {"metadata": {"name": "standby"}, "spec": spec}
    stage.create(replica)
    name = kube.ready(replica)["status"]["fileSystemID"]
    source.apply({"replicationConfiguration": [{"fileSystemID": name}]})
    source.settle({"replicas": [{"FileSystemId": name}]})

    aws.client("efs").delete_replication_configuration(SourceFileSystemId=id_of(source))
    aws.advance(10)
    mark = stage.mark()
    kube.annotate(replica, {"example.com/touched": "1"})
    source.one_reconcile()
    source.reports("overwrite protection")
    assert set(stage.operations(mark)) == {"CreateReplicationConfiguration"}

    for setting in ("ENABLED", "DISABLED"):
        kube.apply(replica | {"spec": {"fileSystemProtection": {"replicationOverwriteProtection": setting}}})
        kube.ready(replica)
    source.one_reconcile()
    source.settle({"replicas": [{"FileSystemId": name}]})
    kube.delete(replica)
    kube.wait(replica, lambda live: f"replication from {id_of(source)}" in str(live["status"]), "to name its source")
    source.delete()
    kube.gone(replica)


def test_a_strangers_mount_target_is_left_alone_and_holds_the_file_system(prepare, stage, kube, aws):
    target, efs = prepare("efs-MountTarget"), aws.client("efs")
    system, subnet = target.other("FileSystem", "shared-media"), target.other("Subnet", "private-a")
    theirs = efs.create_mount_target(
        FileSystemId=system["status"]["fileSystemID"], SubnetId=subnet["status"]["subnetID"]
    )
    mark = stage.mark()
    target.apply()
    target.reports("already exists")
    target.delete()
    kube.delete(system)
    kube.wait(system, lambda live: theirs["MountTargetId"] in str(live["status"]), "to name the mount target")
    assert stage.writes(mark) == []
    efs.delete_mount_target(MountTargetId=theirs["MountTargetId"])
    kube.gone(system)


def test_a_spec_that_ack_filled_in_changes_only_tags(stage, kube, aws):
    efs = aws.client("efs")
    made = efs.create_file_system(Backup=True)
    aws.advance(10)
    it = {"FileSystemId": made["FileSystemId"]}
    efs.put_lifecycle_configuration(**it, LifecyclePolicies=[{"TransitionToIA": "AFTER_7_DAYS"}])
    efs.create_replication_configuration(SourceFileSystemId=it["FileSystemId"], Destinations=[{"Region": "eu-west-1"}])
    aws.advance(10)
    spec = {
        "backup": True,
        "encrypted": True,
        "kmsKeyID": made["KmsKeyId"],
        "performanceMode": "generalPurpose",
        "throughputMode": "bursting",
        "backupPolicy": {"status": "ENABLED"},
        "fileSystemProtection": {"replicationOverwriteProtection": "ENABLED"},
        "lifecyclePolicies": [{"transitionToIA": "AFTER_7_DAYS", "transitionToArchive": ""}],
        "replicationConfiguration": [{"region": "eu-west-1", "kmsKeyID": "alias/copies"}],
    }
    system = {"apiVersion": "efs.services.k8s.aws/v1alpha1", "kind": "FileSystem", "metadata": {"name": "old"}}
    leave_as_ack(kube, system | {"spec": spec}, made["FileSystemArn"], fileSystemID=made["FileSystemId"])
    stage.run_controllers([system])
    kube.wait(system, lambda live: "sizeInBytes" in live["status"] and is_ready(live), "to be taken over")
    assert stage.operations() == ["TagResource"]


def test_an_edit_of_a_destinations_zone_is_refused_until_it_is_undone(prepare, stage):
    def copied_to(zone):
        return {"replicationConfiguration": [{"region": "us-east-1", "availabilityZoneName": zone}]}

    system = prepare("efs-FileSystem", copied_to("us-east-1a"))
    system.create()
    mark = stage.mark()
    system.patch(copied_to("us-east-1b"))
    system.reports("ACK.Terminal=True", "availabilityZoneName cannot be changed")
    system.edit(copied_to("us-east-1a"), {})
    assert stage.writes(mark) == []
