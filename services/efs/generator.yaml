# yaml-language-server: $schema=../../generator/hints.schema.json
format: 2
service: efs
sdk: "1.123.0"
# EFS uses these on the caller's behalf: for a mount target's interface, for backups and replication, and for a key.
permissions:
  - ec2:CreateNetworkInterface
  - ec2:DeleteNetworkInterface
  - ec2:DescribeNetworkInterfaceAttribute
  - ec2:DescribeNetworkInterfaces
  - ec2:DescribeSubnets
  - ec2:ModifyNetworkInterfaceAttribute
  - elasticfilesystem:ReplicationRead
  - elasticfilesystem:ReplicationWrite
  - iam:CreateServiceLinkedRole
  - iam:PassRole
  - kms:CreateGrant
  - kms:DescribeKey
  - kms:GenerateDataKeyWithoutPlaintext
rename:
  CreationInfo.OwnerGid: ownerGID
  CreationInfo.OwnerUid: ownerUID
  PosixUser.SecondaryGids: secondaryGIDs

errors:
  busy: [FileSystemInUse, IncorrectFileSystemLifeCycleState, IncorrectMountTargetState]
  terminal: [AvailabilityZonesMismatch, BadRequest, InvalidPolicyException, UnsupportedAvailabilityZone, ValidationException]

kinds:
  AccessPoint:
    description: An entry into a file system, with its own root directory and user.
    notes:
      - Only its tags can be changed. Deleting it leaves its directory and files.
      - Repeated creates and states are tested on Tack's own extensions of moto.
    identity: [{name: accessPointID, created: accessPointID}]
    arn: accessPointARN
    create: {operation: CreateAccessPoint}
    read: {operation: DescribeAccessPoints, input: {accessPointID: id}, items: accessPoints}
    list: {operation: DescribeAccessPoints, items: accessPoints, key: accessPointID}
    bulk: [{read: {operation: DescribeAccessPoints, items: accessPoints}}]
    findByOwnerTag: scan
    delete: {operation: DeleteAccessPoint, input: {accessPointID: id}}
    tags:
      add: {operation: TagResource, input: {resourceID: id}}
      remove: {operation: UntagResource, input: {resourceID: id}}
      read: tags
    spec:
      fileSystemID: {fixed: true, ref: {to: FileSystem, value: status.fileSystemID}, locked: true, normalise: without_arn}
      posixUser: {fixed: true, locked: true}
      rootDirectory: {fixed: true, locked: true, default: {path: /}}
    status: {name: {}, accessPointID: {}, ownerID: {}, lifeCycleState: {}}
    state: {path: lifeCycleState, ready: [available], failed: [error], deleting: [deleting], gone: [deleted]}
    errors: {notFound: [AccessPointNotFound, FileSystemNotFound]}
    columns:
      - {name: FILESYSTEMID, path: spec.fileSystemID}
      - {name: ROOTDIRECTORY, path: spec.rootDirectory.path}
      - {name: POSIXUSERUID, path: spec.posixUser.uid}
      - {name: POSIXUSERGID, path: spec.posixUser.gid}
      - {name: STATE, path: status.lifeCycleState}
    cloudFormation: {type: "AWS::EFS::AccessPoint"}

  FileSystem:
    description: An elastic NFS file system.
    notes:
      - "One that holds files is deleted only with the annotation `services.k8s.aws/delete-data: \"true\"`. EFS measures the size about hourly, so without it even an empty one waits for a measurement from after the object's deletion."
      - A delete waits for the mount targets, and while the file system is a replica. It ends the file system's own replication, whose destination stays. Access points go with it.
      - Replicating to a `fileSystemID` overwrites that file system, and `plan` warns of it. EFS allows it only while the destination's `replicationOverwriteProtection` is `DISABLED`.
      - "`DISABLED` is sent when it is written into the spec, and its drift is not repaired. EFS protects a replica again when its replication ends, and lifting that again could overwrite what was written after a failover. To lift it again, set `ENABLED` first."
      - Without a `fileSystemID`, EFS makes a destination, which Tack neither manages nor deletes. Its `kmsKeyID` and `availabilityZoneName` count only then, and EFS does not show them to the source. An edit of either is refused. To change them, remove the replication and add it again.
      - Another destination or role ends the replication before the new one begins.
      - Removing `backupPolicy` is refused while backups are on. Set its `status` to `DISABLED`.
      - "EFS encrypts every new file system, even with `encrypted: false`."
      - Updates, backup policies, protection, replication, states and sizes are tested on Tack's own extensions of moto.
    identity: [{name: fileSystemID, created: fileSystemID}]
    arn: fileSystemARN
    create: {operation: CreateFileSystem}
    read: {operation: DescribeFileSystems, input: {fileSystemID: id}, items: fileSystems}
    reads:
      access: {operation: DescribeFileSystemPolicy, emptyOn: [PolicyNotFound], whenUsed: true}
      backups: {operation: DescribeBackupPolicy, emptyOn: [PolicyNotFound], whenUsed: true}
      lifecycle: {operation: DescribeLifecycleConfiguration, whenUsed: true}
      # It is listed for the destination too.
      replications: {operation: DescribeReplicationConfigurations, emptyOn: [ReplicationNotFound]}
    list: {operation: DescribeFileSystems, items: fileSystems, key: fileSystemID}
    findByOwnerTag: scan
    delete:
      operation: DeleteFileSystem
      input: {fileSystemID: id}
      data: {files: [storedBytes]}
      blockers:
        mount target: {read: {operation: DescribeMountTargets, items: mountTargets}, names: [mountTargetID]}
      drain: [replicationConfiguration]
      hook: wait_until_safe
    tags:
      add: {operation: TagResource, input: {resourceID: id}}
      remove: {operation: UntagResource, input: {resourceID: id}}
      read: tags
    spec:
      performanceMode: {fixed: true, default: generalPurpose, lateInit: true}
      encrypted: {fixed: true, default: true, lateInit: true}
      kmsKeyID: {fixed: true, ref: {to: kms/Key, value: arn}, compare: kmsKey, lateInit: true}
      throughputMode: {default: bursting}
      provisionedThroughputInMiBps: {create: provisionedThroughputInMibps, read: provisionedThroughputInMibps}
      availabilityZoneName: {fixed: true}
      backup: {writeOnly: true, fixed: true}
      backupPolicy: {read: backups}
      backupPolicy.status: {default: DISABLED, neverCleared: true, normalise: as_settled, required: false}
      fileSystemProtection: {}
      fileSystemProtection.replicationOverwriteProtection: {default: ENABLED, autoscaled: true}
      lifecyclePolicies: {read: lifecycle, compare: exact, default: [], description: When files move between storage classes. Each item holds one transition.}
      policy: {read: access.policy, compare: policy}
      replicationConfiguration:
        type: list of DestinationToCreate
        description: The one file system that this one is replicated to.
        read: destinations
        key: [region]
        normalise: with_region
      replicationConfiguration.availabilityZoneName: {fixed: true, compare: unchecked}
      replicationConfiguration.kmsKeyID: {fixed: true, compare: unchecked, ref: {to: kms/Key, value: arn}}
      replicationConfiguration.fileSystemID: {ref: FileSystem}
      replicationConfiguration.roleARN: {ref: iam/Role}
    status:
      ownerID: {}
      fileSystemID: {}
      creationTime: {}
      lifeCycleState: {}
      name: {}
      availabilityZoneID: {}
      numberOfMountTargets: {}
      sizeInBytes: {volatile: true}
      replicationConfigurationStatus: {read: replications.destinations, volatile: true}
    update:
      - {fields: [policy], set: PutFileSystemPolicy, clear: DeleteFileSystemPolicy}
      - {fields: [backupPolicy.status], set: PutBackupPolicy}
      - {fields: [fileSystemProtection.replicationOverwriteProtection], set: UpdateFileSystemProtection}
      - {fields: [lifecyclePolicies], set: PutLifecycleConfiguration}
      - fields: [throughputMode, provisionedThroughputInMiBps]
        set: {operation: UpdateFileSystem, input: {fileSystemID: id}}
        carry: [throughputMode]
        hook: carry_throughput
      - {fields: [replicationConfiguration], omitToClear: [replicationConfiguration], hook: replicate}
    state:
      path: lifeCycleState
      ready: [available]
      impairedIf:
        - replicas.status: [ENABLING, DELETING, ERROR, PAUSING, PAUSED]
        - backups.status: [ENABLING, DISABLING]
      failed: [error]
      deleting: [deleting]
      gone: [deleted]
      reason: [replicas.statusMessage]
    errors:
      notFound: [FileSystemNotFound]
      missing: [PolicyNotFound, ReplicationNotFound]
    hooks:
      observe: observe
      provides: {storedBytes: integer, replicas: list of Destination, destinations: list of DestinationToCreate}
      adjust: keep_protected
      operations: [CreateReplicationConfiguration, DeleteReplicationConfiguration]
    columns:
      - {name: ENCRYPTED, path: spec.encrypted}
      - {name: PERFORMANCEMODE, path: spec.performanceMode, wide: true}
      - {name: THROUGHPUTMODE, path: spec.throughputMode, wide: true}
      - {name: PROVISIONEDTHROUGHPUT, path: spec.provisionedThroughputInMiBps, wide: true}
      - {name: SIZE, path: status.sizeInBytes.value}
      - {name: MOUNTTARGETS, path: status.numberOfMountTargets}
      - {name: STATE, path: status.lifeCycleState}
    cloudFormation:
      type: "AWS::EFS::FileSystem"

  MountTarget:
    description: A file system's network address in one Availability Zone.
    notes:
      - It has no tags, and is known by its file system and subnet. One that exists already is left alone, unless it is adopted. One that appears there while a create is unanswered counts as the object's.
      - Without `securityGroups`, EFS gives it the VPC's default group. Once set, the field cannot be removed or emptied.
      - It is tested wholly on Tack's own extension of moto.
    identity: [{name: mountTargetID, created: mountTargetID}]
    # A file system has one in each zone at most.
    create: {operation: CreateMountTarget, unique: true}
    read: {operation: DescribeMountTargets, items: mountTargets}
    list: {operation: DescribeMountTargets, input: &parent {fileSystemID: spec.fileSystemID}, items: mountTargets}
    find:
      - {operation: DescribeMountTargets, input: *parent, items: mountTargets, match: [{path: subnetID, is: spec.subnetID}]}
    delete: {operation: DeleteMountTarget}
    reads:
      securityGroups: {operation: DescribeMountTargetSecurityGroups, emptyOn: [IncorrectMountTargetState], whenUsed: true}
    spec:
      fileSystemID: {fixed: true, ref: FileSystem, normalise: without_arn}
      subnetID: {fixed: true, ref: {to: ec2/Subnet, value: status.subnetID}}
      ipAddress: {fixed: true, lateInit: true}
      securityGroups: {ref: {to: ec2/SecurityGroup, value: status.id}}
    status:
      mountTargetID: {}
      ownerID: {}
      lifeCycleState: {}
      networkInterfaceID: {}
      availabilityZoneID: {}
      availabilityZoneName: {}
      vpcID: {}
    update:
      - {fields: [securityGroups], set: ModifyMountTargetSecurityGroups}
    state: {path: lifeCycleState, ready: [available], failed: [error], deleting: [deleting], gone: [deleted]}
    errors: {notFound: [MountTargetNotFound, FileSystemNotFound]}
    columns:
      - {name: FILESYSTEMID, path: spec.fileSystemID}
      - {name: IPADDRESS, path: spec.ipAddress}
      - {name: MOUNTTARGETID, path: status.mountTargetID}
      - {name: SUBNETID, path: spec.subnetID}
      - {name: VPCID, path: status.vpcID, wide: true}
      - {name: AVAILABILITYZONEID, path: status.availabilityZoneID, wide: true}
      - {name: AVAILABILITYZONENAME, path: status.availabilityZoneName, wide: true}
      - {name: STATE, path: status.lifeCycleState}
