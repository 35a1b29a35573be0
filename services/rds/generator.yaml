# yaml-language-server: $schema=../../generator/hints.schema.json
format: 2
service: rds
sdk: 1.159.0
rename: {CertificateDetails.CAIdentifier: cAIdentifier, DomainMembership.FQDN: fQDN}
# RDS uses these on the caller's behalf, when it is handed subnets, groups, roles and keys, or manages a password.
permissions:
  - ec2:DescribeAccountAttributes
  - ec2:DescribeAvailabilityZones
  - ec2:DescribeInternetGateways
  - ec2:DescribeSecurityGroups
  - ec2:DescribeSubnets
  - ec2:DescribeVpcAttribute
  - ec2:DescribeVpcs
  - iam:CreateServiceLinkedRole
  - iam:GetRole
  - iam:PassRole
  - kms:CreateGrant
  - kms:DescribeKey
  - rds:CrossRegionCommunication
  - secretsmanager:CreateSecret
  - secretsmanager:TagResource

errors:
  busy: ["Invalid*State", "Invalid*StateFault"]
  retry:
    # A role that was just created takes a while to be known to RDS.
    - "InvalidParameterValue: IAM role ARN value is invalid"
    - InvalidVPCNetworkStateFault
  terminal:
    - DBSubnetGroupDoesNotCoverEnoughAZs
    - InvalidParameter
    - InvalidParameterCombination
    - InvalidParameterValue
    - InvalidSubnet
    - StorageTypeNotSupported

shared:
  name: &name {compare: lowerCase}
  chosen: &chosen {lateInit: true}
  window: &window {lateInit: true, compare: lowerCase}
  fixed: &fixed {fixed: true, lateInit: true}
  switch: &switch {default: false, lateInit: true}
  # Dropping a line from a manifest must not end backups, a standby or clients' access.
  kept: &kept {default: false, neverCleared: true, lateInit: true}
  # An adjusting hook makes these minimums, so that what AWS has raised by itself stays.
  minimum: &minimum {autoscaled: true, lateInit: true}
  volatile: &volatile {volatile: true}
  source: &source {type: string, fixed: true, writeOnly: true}
  key: &key {compare: kmsKey, lateInit: true, ref: {to: kms/Key, value: arn}}
  group: &group {to: ec2/SecurityGroup, value: status.id}
  subnet: &subnet {to: ec2/Subnet, value: status.subnetID}
  cluster: &cluster {to: DBCluster, value: spec.dbClusterIdentifier}
  database: &database
    allocatedStorage: *minimum
    autoMinorVersionUpgrade: {default: true, lateInit: true}
    backupRetentionPeriod: {<<: *kept, default: 1}
    characterSetName: *fixed
    copyTagsToSnapshot: *switch
    databaseInsightsMode: {<<: *kept, default: standard}
    deletionProtection: *switch
    destinationRegion: {type: string, option: true, description: Has no effect. The database is made in the object's own region.}
    domain: {read: domainMemberships.domain, default: ""}
    domainIAMRoleName: {read: domainMemberships.iamRoleName}
    enableCloudwatchLogsExports: {read: enabledCloudwatchLogsExports}
    enableIAMDatabaseAuthentication: {read: iamDatabaseAuthenticationEnabled, default: false}
    engine: {fixed: true, compare: lowerCase}
    engineVersion: *minimum
    iops: &derived {lateInit: true, notImported: true}
    kmsKeyID: {<<: *key, fixed: true}
    manageMasterUserPassword: {read: masterUserSecret.secretARN, trueIf: ["arn:*"], default: false}
    masterUserPassword: {secret: true}
    masterUserSecretKMSKeyID: {<<: *key, read: masterUserSecret.kmsKeyID}
    masterUsername: *fixed
    monitoringInterval: {default: 0, lateInit: true}
    monitoringRoleARN: {lateInit: true, ref: iam/Role}
    networkType: {<<: *kept, default: IPV4}
    performanceInsightsKMSKeyID: *key
    performanceInsightsRetentionPeriod: *chosen
    preSignedURL: {type: string, option: true, description: "A signed request to the source's region, for a replica in GovCloud or China."}
    preferredBackupWindow: *window
    preferredMaintenanceWindow: *window
    sourceRegion: {type: string, option: true, description: Has no effect. A source in another region is named by its ARN.}
    storageEncrypted: {<<: *fixed, default: false}
    vpcSecurityGroupIDs: {read: vpcSecurityGroups.vpcSecurityGroupID, except: [{status: removing}], ref: *group}
  password: &password [masterUserPassword, manageMasterUserPassword, masterUserSecretKMSKeyID]
  logs: &logs {add: cloudwatchLogsExportConfiguration.enableLogTypes, remove: cloudwatchLogsExportConfiguration.disableLogTypes}
  state: &state
    pending: pendingModifiedValues
    # A database serves while it is backed up, and through the hours that follow a change of storage.
    ready: [available, backing-up, storage-optimization, storage-initialization]
    impaired: [incompatible-option-group, incompatible-parameters, incompatible-network, storage-full]
    failed: [failed, cloning-failed, migration-failed, incompatible-create, incompatible-restore, restore-error, inaccessible-encryption-credentials]
    deleting: [deleting, delete-precheck]
  snapshotState: &snapshotState {path: status, ready: [available], failed: [failed, incompatible-*], deleting: [deleting], gone: [deleted]}
  notes:
    - &passwordNote A new value in the Secret of `masterUserPassword` is sent once, whatever becomes of other edits. With `manageMasterUserPassword`, RDS keeps the password in Secrets Manager instead.
    - &editNote Edits apply at once, and so does whatever else was waiting for the maintenance window. `kubectl tack plan` marks those that restart the database. While AWS shows a value as pending, it is not sent again and the object is not Ready.
    - &minimumNote "`engineVersion` and `allocatedStorage` are minimums, so AWS's own upgrades and growth stay. `16` stands for any `16.x`. An edit to less than AWS holds is refused. A major upgrade goes in one call with a change of parameter group."
    - &deleteNote "A delete takes a final snapshot, named `<identifier>-final-<time and suffix>`, or by the annotation `rds.services.k8s.aws/final-db-snapshot-identifier`. `rds.services.k8s.aws/skip-final-snapshot: \"true\"` skips it, and so does `delete-data` if neither annotation asks for one. `rds.services.k8s.aws/delete-automated-backups: \"false\"` keeps the automated backups."
    - &protectionNote Deletion protection is never lifted for a delete. Set `deletionProtection` to false, which is applied even after the object is deleted.
    - &idleNote The key, role and retention of a feature that is off, such as `monitoringRoleARN` with an interval of 0, wait until it is on.
    - &timeNote "`status.latestRestorableTime` is not kept current. Ask AWS before a restore."
    - &parameterNote Dynamic parameters apply at once. Static ones apply at the next reboot, which Tack never starts. Removing an override resets the parameter. While `parameterOverrides` is set, parameters that were changed by hand are reset too.
    - &sampleNote The tests rest on our own extension of moto (`tests/emulator/rds`), which knows only a sample of parameters.
    - &snapshotNote "A snapshot is data, so its delete waits for the annotation `services.k8s.aws/delete-data: \"true\"`. One that has gone is not taken again."
    - &sourceNote The source is needed only to take the snapshot. It can be deleted afterwards, and the snapshot stays Ready.
    - &motoNote The tests rest on our own extension of moto (`tests/emulator/rds`) for states, modifications and AWS's refusals.

kinds:
  DBInstance:
    description: An RDS database instance, a read replica, or a member of an Aurora cluster.
    notes:
      - *passwordNote
      - *editNote
      - *minimumNote
      - RDS would round growth of less than a tenth up to a tenth, so such an edit is refused with the least size that is possible.
      - "`dbSnapshotIdentifier` or `dbClusterSnapshotIdentifier` restores a snapshot, and `sourceDBInstanceIdentifier` makes a read replica. The user's name and the database's come from the source. What those calls do not take, such as a restored database's password, is applied afterwards. A replica has its source's password, and removing the source from the spec does not promote it."
      - A cluster's member takes its version, storage, encryption, backups, port, security groups, log exports, IAM authentication and user name from the cluster, and its own fields for them have no effect, except that an edit of `engineVersion` waits for the cluster to reach it. With `dbClusterRef`, it waits for the cluster, and the cluster's delete waits for it.
      - Another parameter group takes effect at the next reboot, which Tack never starts. `status.dbParameterGroups` shows when one is due.
      - *idleNote
      - *timeNote
      - *deleteNote
      - AWS takes no final snapshot of a cluster's member or a read replica.
      - *protectionNote
      - *motoNote
    identity: [{name: dbInstanceIdentifier}]
    uniqueID: dbiResourceID
    create:
      operation: CreateDBInstance
      hook: create
      alternatives: [RestoreDBInstanceFromDBSnapshot, CreateDBInstanceReadReplica]
    read: {operation: DescribeDBInstances}
    bulk: [{read: {operation: DescribeDBInstances}}]
    pollSeconds: 30
    lagSeconds: 120
    spec:
      <<: *database
      # A failover moves the instance, so only an edit counts.
      availabilityZone: {fixed: true, writeOnly: true, locked: true}
      backupTarget: {<<: *fixed, default: region}
      caCertificateIdentifier: *chosen
      customIAMInstanceProfile: *fixed
      dbClusterIdentifier: {<<: *name, fixed: true, ref: {<<: *cluster, name: dbClusterRef}}
      dbClusterSnapshotIdentifier: {<<: *source, description: The snapshot of a Multi-AZ cluster to restore.}
      dbInstanceClass:
      dbInstanceIdentifier: *name
      dbName: {<<: *fixed, compare: ignoreCase}
      dbParameterGroupName: {<<: *name, read: dbParameterGroups.dbParameterGroupName, ref: {to: DBParameterGroup, value: spec.name}}
      dbSnapshotIdentifier: {<<: *source, description: The name or ARN of the snapshot to restore.}
      dbSubnetGroupName: {<<: *name, read: dbSubnetGroup.dbSubnetGroupName, ref: &subnetGroup {to: DBSubnetGroup, value: spec.name}}
      enableCustomerOwnedIP: {read: customerOwnedIPEnabled, default: false}
      licenseModel: *chosen
      maxAllocatedStorage: {default: 0, omitDefault: true}
      multiAZ: *kept
      ncharCharacterSetName: *fixed
      optionGroupName: {<<: *name, read: optionGroupMemberships.optionGroupName, except: [{status: "*remov*"}]}
      performanceInsightsEnabled: {<<: *switch, create: enablePerformanceInsights}
      port: {read: endpoint.port, lateInit: true}
      processorFeatures: {key: [name], default: []}
      promotionTier: {default: 1, lateInit: true}
      publiclyAccessible: *kept
      replicaMode: *chosen
      sourceDBInstanceIdentifier: {<<: *source, description: "The instance to replicate: its name, or in another region its ARN."}
      storageThroughput: *derived
      storageType: *chosen
      tdeCredentialARN:
      tdeCredentialPassword: {writeOnly: true, compare: hidden}
      timezone: *fixed
      useDefaultProcessorFeatures: {type: boolean, option: true, description: Stands for an empty `processorFeatures`.}
    status:
      latestRestorableTime: *volatile
      <<: {activityStreamEngineNativeAuditFieldsIncluded, activityStreamKMSKeyID, activityStreamKinesisStreamName,
        activityStreamMode, activityStreamPolicyStatus, activityStreamStatus, associatedRoles, automaticRestartTime,
        automationMode, availabilityZone, awsBackupRecoveryPointARN, certificateDetails, customerOwnedIPEnabled,
        dbInstanceAutomatedBackupsReplications, dbInstancePort, dbInstanceStatus, dbParameterGroups, dbSubnetGroup,
        dbSystemID, dbiResourceID, domainMemberships, enabledCloudwatchLogsExports, endpoint, engineVersion,
        enhancedMonitoringResourceARN, iamDatabaseAuthenticationEnabled, instanceCreateTime, listenerEndpoint,
        masterUserSecret, optionGroupMemberships, pendingModifiedValues, readReplicaDBClusterIdentifiers,
        readReplicaDBInstanceIdentifiers, readReplicaSourceDBClusterIdentifier, readReplicaSourceDBInstanceIdentifier,
        resumeFullAutomationModeTime, secondaryAvailabilityZone, statusInfos, vpcSecurityGroups, allocatedStorage}
    columns: [{name: STATUS, path: status.dbInstanceStatus}]
    tags:
      read: tagList
      create: tags
      add: {operation: AddTagsToResource, input: &instanceARN {resourceName: observed.dbInstanceARN}}
      remove: {operation: RemoveTagsFromResource, input: *instanceARN}
    state: {<<: *state, path: dbInstanceStatus}
    oneAtATime: true
    update:
      - {fields: [deletionProtection], set: &modifyInstance {operation: ModifyDBInstance, input: {applyImmediately: true}}}
      - {fields: *password, set: *modifyInstance, hook: set_password}
      - fields: [allocatedStorage, maxAllocatedStorage, storageType, iops, storageThroughput]
        set: *modifyInstance
        hook: change_storage
      # A new version may need another class and other groups in the same call.
      - fields: [engineVersion, dbInstanceClass, dbParameterGroupName, optionGroupName, licenseModel, processorFeatures]
        set: *modifyInstance
        hook: change_server
      - fields: [autoMinorVersionUpgrade, backupRetentionPeriod, caCertificateIdentifier, copyTagsToSnapshot,
          databaseInsightsMode, dbSubnetGroupName, domain, domainIAMRoleName, enableCloudwatchLogsExports,
          enableCustomerOwnedIP, enableIAMDatabaseAuthentication, monitoringInterval, monitoringRoleARN, multiAZ,
          networkType, performanceInsightsEnabled, performanceInsightsKMSKeyID, performanceInsightsRetentionPeriod, port,
          preferredBackupWindow, preferredMaintenanceWindow, promotionTier, publiclyAccessible, replicaMode,
          tdeCredentialARN, tdeCredentialPassword, vpcSecurityGroupIDs]
        set: *modifyInstance
        members: {enableCloudwatchLogsExports: *logs, port: dbPortNumber}
        hook: change_settings
    delete: {operation: DeleteDBInstance, applyFirst: [deletionProtection], hook: delete}
    hooks: {adjust: adjust}
    errors: {notFound: [DBInstanceNotFound]}
    cloudFormation:
      differences:
        - {in: [spec.availabilityZone], because: "A failover changes what AWS shows, so that is in the status and is not compared."}
        - {in: [spec.dbClusterSnapshotIdentifier], because: "DescribeDBInstances does not return it."}
        - {in: [spec.dbSubnetGroupName], because: "ModifyDBInstance takes it, to move an instance to another VPC."}
        - {in: ["iam:ListRoles"], because: "Tack looks no role up, and AWS does not ask for it to pass one."}

  DBCluster:
    description: An Aurora cluster, or a Multi-AZ DB cluster.
    notes:
      - *passwordNote
      - *editNote
      - *minimumNote
      - "`snapshotIdentifier` restores a snapshot, and `sourceDBClusterIdentifier` restores or clones a cluster at a point in time. The user's name and the database's come from the source. What those calls do not take, such as the password, is applied afterwards."
      - AWS adds to `availabilityZones` until there are three.
      - *idleNote
      - *timeNote
      - *deleteNote
      - An Aurora cluster's delete waits for its instances to be deleted. Then it leaves its global cluster, if it has one.
      - *protectionNote
      - *motoNote
    identity: [{name: dbClusterIdentifier}]
    uniqueID: dbClusterResourceID
    create:
      operation: CreateDBCluster
      hook: create
      alternatives: [RestoreDBClusterFromSnapshot, RestoreDBClusterToPointInTime]
    read: {operation: DescribeDBClusters}
    bulk: [{read: {operation: DescribeDBClusters}}]
    pollSeconds: 30
    lagSeconds: 120
    spec:
      <<: *database
      availabilityZones: *fixed
      backtrackWindow: {<<: *kept, default: 0}
      databaseName: *fixed
      dbClusterIdentifier: *name
      dbClusterInstanceClass: *chosen
      dbClusterParameterGroupName: {<<: *name, read: dbClusterParameterGroup, ref: {to: DBClusterParameterGroup, value: spec.name}}
      dbSubnetGroupName: {<<: *name, fixed: true, read: dbSubnetGroup, ref: *subnetGroup}
      dbSystemID: *fixed
      enableGlobalWriteForwarding: {read: globalWriteForwardingRequested, default: false}
      enableHTTPEndpoint: {read: httpEndpointEnabled, default: false}
      enablePerformanceInsights: {read: performanceInsightsEnabled, default: false}
      engineMode: {<<: *fixed, default: provisioned}
      globalClusterIdentifier: {<<: *name, fixed: true}
      optionGroupName: {<<: *name, read: dbClusterOptionGroupMemberships.dbClusterOptionGroupName}
      port: *chosen
      publiclyAccessible: *fixed
      replicationSourceIdentifier: {fixed: true, writeOnly: true}
      restoreToTime: {<<: *source, type: timestamp, description: The time to restore `sourceDBClusterIdentifier` to.}
      restoreType: {<<: *source, description: "`full-copy`, or `copy-on-write` for a clone."}
      scalingConfiguration: {read: scalingConfigurationInfo, lateInit: true}
      serverlessV2ScalingConfiguration: *chosen
      snapshotIdentifier: {<<: *source, description: The name or ARN of the snapshot to restore.}
      sourceDBClusterIdentifier: {<<: *source, description: The cluster to restore to a point in time.}
      # AWS does not show Aurora's standard type.
      storageType: {<<: *kept, default: aurora}
      useLatestRestorableTime: {<<: *source, type: boolean, description: Restores `sourceDBClusterIdentifier` to the latest time possible.}
    status:
      backtrackConsumedChangeRecords: *volatile
      capacity: *volatile
      earliestBacktrackTime: *volatile
      earliestRestorableTime: *volatile
      latestRestorableTime: *volatile
      <<: {activityStreamKMSKeyID, activityStreamKinesisStreamName, activityStreamMode, activityStreamStatus,
        associatedRoles, automaticRestartTime, cloneGroupID, clusterCreateTime, crossAccountClone, customEndpoints,
        dbClusterMembers, dbClusterOptionGroupMemberships, dbClusterParameterGroup, dbClusterResourceID, dbSubnetGroup,
        domainMemberships, enabledCloudwatchLogsExports, endpoint, engineVersion, globalWriteForwardingRequested,
        globalWriteForwardingStatus, hostedZoneID, httpEndpointEnabled, iamDatabaseAuthenticationEnabled,
        masterUserSecret, multiAZ, pendingModifiedValues, percentProgress, performanceInsightsEnabled,
        readReplicaIdentifiers, readerEndpoint, status, tagList, vpcSecurityGroups}
    columns: &status [{name: STATUS, path: status.status}]
    tags:
      read: tagList
      create: tags
      add: {operation: AddTagsToResource, input: &clusterARN {resourceName: observed.dbClusterARN}}
      remove: {operation: RemoveTagsFromResource, input: *clusterARN}
    state: {<<: *state, path: status}
    oneAtATime: true
    update:
      - {fields: [deletionProtection], set: &modifyCluster {operation: ModifyDBCluster, input: {applyImmediately: true}}}
      - {fields: *password, set: *modifyCluster, hook: set_password}
      - {fields: [allocatedStorage, storageType, iops], set: *modifyCluster, hook: change_storage}
      - fields: [engineVersion, dbClusterInstanceClass, dbClusterParameterGroupName, optionGroupName]
        set: *modifyCluster
        hook: change_server
      - fields: [autoMinorVersionUpgrade, backtrackWindow, backupRetentionPeriod, copyTagsToSnapshot, databaseInsightsMode,
          domain, domainIAMRoleName, enableCloudwatchLogsExports, enableGlobalWriteForwarding,
          enableIAMDatabaseAuthentication, enablePerformanceInsights, monitoringInterval, monitoringRoleARN, networkType,
          performanceInsightsKMSKeyID, performanceInsightsRetentionPeriod, port, preferredBackupWindow,
          preferredMaintenanceWindow, scalingConfiguration, serverlessV2ScalingConfiguration, vpcSecurityGroupIDs]
        set: *modifyCluster
        members: {enableCloudwatchLogsExports: *logs}
        hook: change_settings
      - {fields: [enableHTTPEndpoint], set: *modifyCluster, hook: switch_data_api}
    delete: {operation: DeleteDBCluster, applyFirst: [deletionProtection], hook: delete}
    hooks: {adjust: adjust, operations: [EnableHttpEndpoint, DisableHttpEndpoint, RemoveFromGlobalCluster]}
    errors: {notFound: [DBClusterNotFoundFault]}
    cloudFormation:
      differences:
        - {in: [spec.replicationSourceIdentifier], because: "Its only change is a promotion, which cannot be undone and which Tack leaves to the user. AWS then stops showing it."}

  DBSubnetGroup:
    description: The subnets in which RDS may place a database.
    notes: [The subnets must be in one VPC and cover two zones. A group that a database uses is not deleted.]
    identity: [{name: name}]
    create: {operation: CreateDBSubnetGroup}
    read: {operation: DescribeDBSubnetGroups}
    reads:
      tags: {operation: ListTagsForResource, input: &subnetGroupARN {resourceName: observed.dbSubnetGroupARN}}
    awsManaged: [{dbSubnetGroupName: default}]
    spec:
      name: {<<: *name, create: dbSubnetGroupName}
      description: {create: dbSubnetGroupDescription}
      subnetIDs: {read: subnets.subnetIdentifier, ref: *subnet}
    status: {subnetGroupStatus, subnets, supportedNetworkTypes, vpcID}
    tags:
      add: {operation: AddTagsToResource, input: *subnetGroupARN}
      remove: {operation: RemoveTagsFromResource, input: *subnetGroupARN}
    update: [{fields: [description, subnetIDs], set: ModifyDBSubnetGroup, carry: [description, subnetIDs]}]
    delete: {operation: DeleteDBSubnetGroup}
    errors: {notFound: [DBSubnetGroupNotFoundFault]}

  DBParameterGroup:
    description: Engine settings for database instances.
    notes: [*parameterNote, *sampleNote]
    identity: [{name: name}]
    create: {operation: CreateDBParameterGroup}
    read: {operation: DescribeDBParameterGroups}
    reads:
      tags: {operation: ListTagsForResource, input: &parametersARN {resourceName: observed.dbParameterGroupARN}}
      overrides: {operation: DescribeDBParameters, input: {source: {value: user}}}
      all: {operation: DescribeDBParameters}
    awsManaged: [{dbParameterGroupName: default.*}]
    spec:
      <<: &parameterGroup
        description: {fixed: true}
        family: {fixed: true, compare: ignoreCase, create: dbParameterGroupFamily}
        parameterOverrides:
          type: map of string
          description: The parameters that differ from the family's defaults, by name.
          read: overrides
          entries: {key: parameterName, value: parameterValue}
          default: {}
      name: {<<: *name, create: dbParameterGroupName}
    status: &overrides {parameterOverrideStatuses: overrides}
    tags:
      add: {operation: AddTagsToResource, input: *parametersARN}
      remove: {operation: RemoveTagsFromResource, input: *parametersARN}
    update: [{fields: [parameterOverrides], hook: set_parameters, needs: [all]}]
    delete: {operation: DeleteDBParameterGroup}
    hooks: {operations: [ModifyDBParameterGroup, ResetDBParameterGroup]}
    errors: {notFound: [DBParameterGroupNotFound]}

  DBClusterParameterGroup:
    description: Engine settings for DB clusters.
    notes:
      - *parameterNote
      - The names and values in the older list `parameters` count as overrides. Where both name a parameter, `parameterOverrides` wins.
      - *sampleNote
    identity: [{name: name}]
    create: {operation: CreateDBClusterParameterGroup}
    read: {operation: DescribeDBClusterParameterGroups}
    reads:
      tags: {operation: ListTagsForResource, input: &clusterParametersARN {resourceName: observed.dbClusterParameterGroupARN}}
      overrides: {operation: DescribeDBClusterParameters, input: {source: {value: user}}}
      all: {operation: DescribeDBClusterParameters}
    awsManaged: [{dbClusterParameterGroupName: default.*}]
    spec:
      <<: *parameterGroup
      name: {<<: *name, create: dbClusterParameterGroupName}
      parameters:
        type: list of Parameter
        description: An older form of `parameterOverrides`. Only `parameterName`, `parameterValue` and `applyMethod` count.
        writeOnly: true
    status: *overrides
    tags:
      add: {operation: AddTagsToResource, input: *clusterParametersARN}
      remove: {operation: RemoveTagsFromResource, input: *clusterParametersARN}
    # ACK ignores `parameters`. With `after`, what an inherited object lists there waits for consent.
    update: [{fields: [parameterOverrides, parameters], hook: set_parameters, needs: [all], after: [parameters]}]
    delete: {operation: DeleteDBClusterParameterGroup}
    hooks: {adjust: fold_in_list, operations: [ModifyDBClusterParameterGroup, ResetDBClusterParameterGroup]}
    errors: {notFound: [DBParameterGroupNotFound, DBClusterParameterGroupNotFound]}
    cloudFormation:
      differences:
        - {in: [spec.parameters], because: "Its values are read and repaired as part of parameterOverrides."}

  DBSnapshot:
    description: A manual snapshot of a database instance.
    notes: [*snapshotNote, *sourceNote, *motoNote]
    identity: [{name: dbSnapshotIdentifier}]
    uniqueID: snapshotCreateTime
    neverRecreate: true
    create: {operation: CreateDBSnapshot}
    read: {operation: DescribeDBSnapshots}
    awsManaged: &automated [{snapshotType: [automated, awsbackup]}]
    pollSeconds: 30
    spec:
      dbSnapshotIdentifier: *name
      dbInstanceIdentifier: {<<: *name, fixed: true, ref: {to: DBInstance, value: spec.dbInstanceIdentifier, source: true}}
    status: {allocatedStorage, availabilityZone, dbiResourceID, encrypted, engine, iamDatabaseAuthenticationEnabled,
      instanceCreateTime, iops, kmsKeyID, licenseModel, masterUsername, originalSnapshotCreateTime, percentProgress, port,
      processorFeatures, snapshotCreateTime, snapshotDatabaseTime, snapshotTarget, snapshotType,
      sourceDBSnapshotIdentifier, sourceRegion, status, storageThroughput, storageType, tagList, tdeCredentialARN,
      timezone, vpcID}
    columns: *status
    tags:
      read: tagList
      add: {operation: AddTagsToResource, input: &snapshotARN {resourceName: observed.dbSnapshotARN}}
      remove: {operation: RemoveTagsFromResource, input: *snapshotARN}
    state: *snapshotState
    delete: {operation: DeleteDBSnapshot, data: {a copy of a database: [dbInstanceIdentifier]}}
    errors: {notFound: [DBSnapshotNotFound]}

  DBClusterSnapshot:
    description: A manual snapshot of a DB cluster.
    notes: [*snapshotNote, *sourceNote, *motoNote]
    identity: [{name: dbClusterSnapshotIdentifier}]
    uniqueID: snapshotCreateTime
    neverRecreate: true
    create: {operation: CreateDBClusterSnapshot}
    read: {operation: DescribeDBClusterSnapshots}
    awsManaged: *automated
    pollSeconds: 30
    spec:
      dbClusterSnapshotIdentifier: *name
      dbClusterIdentifier: {<<: *name, fixed: true, ref: {<<: *cluster, source: true}}
    status: {allocatedStorage, availabilityZones, clusterCreateTime, dbSystemID, engine, engineMode, engineVersion,
      iamDatabaseAuthenticationEnabled, kmsKeyID, licenseModel, masterUsername, percentProgress, port, snapshotCreateTime,
      snapshotType, sourceDBClusterSnapshotARN, status, storageEncrypted, tagList, vpcID}
    columns: *status
    tags:
      read: tagList
      add: {operation: AddTagsToResource, input: &clusterSnapshotARN {resourceName: observed.dbClusterSnapshotARN}}
      remove: {operation: RemoveTagsFromResource, input: *clusterSnapshotARN}
    state: *snapshotState
    delete: {operation: DeleteDBClusterSnapshot, data: {a copy of a database: [dbClusterIdentifier]}}
    errors: {notFound: [DBClusterSnapshotNotFoundFault]}

  DBClusterEndpoint:
    description: A custom endpoint for some of an Aurora cluster's instances.
    notes:
      - An endpoint has either `staticMembers` or `excludedMembers`.
      - moto lacks this kind, so the tests rest wholly on our own emulation (`tests/emulator/rds`).
    identity: [{name: dbClusterEndpointIdentifier}]
    uniqueID: dbClusterEndpointResourceIdentifier
    create: {operation: CreateDBClusterEndpoint}
    read: {operation: DescribeDBClusterEndpoints}
    reads:
      tags: {operation: ListTagsForResource, input: &endpointARN {resourceName: observed.dbClusterEndpointARN}}
    awsManaged: [{endpointType: [READER, WRITER]}]
    spec:
      dbClusterEndpointIdentifier: *name
      dbClusterIdentifier: {<<: *name, fixed: true, ref: *cluster}
      endpointType: {read: customEndpointType, compare: ignoreCase, required: false}
      excludedMembers: {<<: *name, default: []}
      staticMembers: {<<: *name, default: []}
    status: {dbClusterEndpointResourceIdentifier, endpoint, status}
    columns: *status
    tags:
      add: {operation: AddTagsToResource, input: *endpointARN}
      remove: {operation: RemoveTagsFromResource, input: *endpointARN}
    state: {path: status, ready: [available], impaired: [inactive], deleting: [deleting]}
    update: [{fields: [endpointType, excludedMembers, staticMembers], set: ModifyDBClusterEndpoint, carry: [endpointType]}]
    delete: {operation: DeleteDBClusterEndpoint}
    errors: {notFound: [DBClusterEndpointNotFoundFault]}

  GlobalCluster:
    description: An Aurora global database, which joins clusters in several regions.
    notes:
      - A cluster joins with its own `globalClusterIdentifier`. With `sourceDBClusterIdentifier`, an ARN, that cluster becomes the primary, and gives the engine, the database's name and the encryption.
      - "`engineVersion` is a minimum, as a cluster's is. Raising it upgrades every member."
      - The delete waits until the members have left.
      - *protectionNote
      - *motoNote
    identity: [{name: globalClusterIdentifier}]
    uniqueID: globalClusterResourceID
    create: {operation: CreateGlobalCluster}
    read: {operation: DescribeGlobalClusters}
    pollSeconds: 30
    lagSeconds: 120
    spec:
      globalClusterIdentifier: {<<: *name, required: false}
      databaseName: &inherited {<<: *fixed, yieldsTo: sourceDBClusterIdentifier}
      deletionProtection: *switch
      engine: *inherited
      engineVersion: {<<: *minimum, yieldsTo: sourceDBClusterIdentifier}
      sourceDBClusterIdentifier: {fixed: true, writeOnly: true}
      storageEncrypted: {<<: *inherited, default: false}
    status: {engineLifecycleSupport, failoverState, globalClusterMembers, globalClusterResourceID, status}
    columns: *status
    tags:
      read: tagList
      add: {operation: AddTagsToResource, input: &globalARN {resourceName: observed.globalClusterARN}}
      remove: {operation: RemoveTagsFromResource, input: *globalARN}
    state: {path: status, ready: [available], deleting: [deleting]}
    oneAtATime: true
    update:
      - {fields: [deletionProtection], set: ModifyGlobalCluster}
      - {fields: [engineVersion], set: ModifyGlobalCluster, hook: upgrade}
    delete:
      operation: DeleteGlobalCluster
      applyFirst: [deletionProtection]
      blockers:
        cluster: {read: {operation: DescribeGlobalClusters, input: {globalClusterIdentifier: id}}, names: [globalClusterMembers.dbClusterARN]}
    hooks: {adjust: adjust}
    errors: {notFound: [GlobalClusterNotFoundFault]}
    cloudFormation:
      differences:
        - {in: [spec.sourceDBClusterIdentifier], because: "AWS shows only the present writer, which a failover changes."}

  DBProxy:
    description: An RDS Proxy, which pools connections to a database.
    notes:
      - As with ACK, the database behind the proxy is registered by other means, such as `aws rds register-db-proxy-targets`.
      - *motoNote
    identity: [{name: name}]
    create: {operation: CreateDBProxy}
    read: {operation: DescribeDBProxies}
    reads:
      tags: {operation: ListTagsForResource, input: &proxyARN {resourceName: observed.dbProxyARN}}
    pollSeconds: 30
    spec:
      name: {create: dbProxyName, compare: ignoreCase}
      auth: {required: true}
      debugLogging: *switch
      engineFamily: {fixed: true}
      idleClientTimeout: {default: 1800, lateInit: true}
      requireTLS: *kept
      roleARN: {ref: iam/Role}
      vpcSecurityGroupIDs: {lateInit: true, ref: *group}
      vpcSubnetIDs: {fixed: true, ref: *subnet}
    status: {createdDate, endpoint, status, updatedDate, vpcID}
    columns: *status
    tags:
      add: {operation: AddTagsToResource, input: *proxyARN}
      remove: {operation: RemoveTagsFromResource, input: *proxyARN}
    state:
      path: status
      ready: [available]
      impaired: [incompatible-network, insufficient-resource-limits, suspended]
      deleting: [deleting]
    update:
      - fields: [auth, debugLogging, idleClientTimeout, requireTLS, roleARN, vpcSecurityGroupIDs]
        set: ModifyDBProxy
        members: {vpcSecurityGroupIDs: securityGroups}
    delete: {operation: DeleteDBProxy}
    errors: {notFound: [DBProxyNotFoundFault]}
