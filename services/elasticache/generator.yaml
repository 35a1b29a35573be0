# yaml-language-server: $schema=../../generator/hints.schema.json
format: 2
service: elasticache
sdk: "1.129.0"
rename:
  Authentication.Type: type_
  CacheUsageLimits.ECPUPerSecond: eCPUPerSecond
# ElastiCache uses these on the caller's behalf: for final snapshots, endpoints, keys, logs and files to restore.
permissions:
  - ec2:CreateTags
  - ec2:CreateVpcEndpoint
  - ec2:DeleteVpcEndpoints
  - ec2:DescribeSecurityGroups
  - ec2:DescribeSubnets
  - ec2:DescribeVpcEndpoints
  - ec2:DescribeVpcs
  - firehose:TagDeliveryStream
  - iam:CreateServiceLinkedRole
  - kms:CreateGrant
  - kms:DescribeKey
  - kms:GenerateDataKey
  - logs:CreateLogDelivery
  - logs:DeleteLogDelivery
  - logs:DescribeLogGroups
  - logs:DescribeResourcePolicies
  - logs:GetLogDelivery
  - logs:ListLogDeliveries
  - logs:PutResourcePolicy
  - logs:UpdateLogDelivery

errors:
  # For the tags of a busy resource, some kinds answer that it is "not present or not available".
  busy: ["Invalid*State", "Invalid*StateFault", "*NotFound*: not available", CacheSubnetGroupInUse, SubnetInUse]
  terminal:
    - DefaultUserRequired
    - DuplicateUserName
    - InvalidKMSKeyFault
    - InvalidParameter
    - InvalidParameterCombination
    - InvalidParameterValue
    - InvalidSubnet
    - SnapshotFeatureNotSupportedFault

shared:
  name: &name {compare: lowerCase}
  chosen: &chosen {lateInit: true}
  window: &window {lateInit: true, compare: lowerCase}
  fixed: &fixed {fixed: true, lateInit: true}
  once: &once {fixed: true, writeOnly: true}
  # Dropping a line from a manifest must not end backups, failover or encryption.
  kept: &kept {default: false, neverCleared: true, lateInit: true}
  # An adjusting hook makes a version a minimum, so that AWS's own upgrades stay.
  moving: &moving {autoscaled: true, lateInit: true}
  key: &key {fixed: true, locked: true, compare: kmsKey, ref: {to: kms/Key, value: arn}}
  securityGroup: &securityGroup {to: ec2/SecurityGroup, value: status.id}
  subnet: &subnet {to: ec2/Subnet, value: status.subnetID}
  topic: &topic {read: topic, default: "", ref: {to: sns/Topic, value: arn}}
  logs: &logs {read: logs, key: [logType], default: []}
  parameterGroup: &parameterGroup {to: CacheParameterGroup, value: spec.cacheParameterGroupName}
  subnetGroup: &subnetGroup {to: CacheSubnetGroup, value: spec.cacheSubnetGroupName}
  replicationGroup: &replicationGroup {to: ReplicationGroup, value: spec.replicationGroupID}
  userGroup: &userGroup {to: UserGroup, value: spec.userGroupID}
  snapshot: &snapshot {to: Snapshot, value: spec.snapshotName, source: true}
  readTags: &readTags {operation: ListTagsForResource, input: &arn {resourceName: observed.arn}}
  tags: &tags
    add: {operation: AddTagsToResource, input: *arn}
    remove: {operation: RemoveTagsFromResource, input: *arn}
  events: &events {volatile: true}
  status: &status [{name: STATUS, path: status.status}]
  access: &access {path: status, ready: [active], deleting: [deleting]}
  differences:
    - &files {in: ["s3:GetObject"], because: "Only `snapshotARNs` needs it, and it should be granted for that bucket alone."}
    - &writers
      in: ["logs:CreateLogStream"]
      because: AWS's log delivery writes the logs, and its guide asks the caller only to set that up.
  notes:
    - &editNote Edits apply at once, one call at a time. `kubectl tack plan` marks those that restart nodes or lose data. While AWS shows a value as pending, it is not sent again and the object is not Ready.
    - &versionNote "`engineVersion` is a minimum, so AWS's own upgrades stay. `6` and `6.x` are met by any `6.2.6` or the like, and from 6 on the third number does not count. An edit to less than AWS holds is refused. A major upgrade goes in one call with a change of parameter group."
    - &tokenNote "A new value in the Secret of `authToken` is sent once, as a rotation: AWS accepts the old token too, until the next rotation or until you set the new one with `--auth-token-update-strategy SET`. Adding a first token is refused, because AWS would go on accepting clients without one. Removing the field leaves the token in force."
    - &logNote An entry of `logDeliveryConfigurations` with `enabled` false counts as absent. While the list is set, other deliveries are turned off.
    - &deleteNote "A delete takes a final snapshot, named `<identifier>-final-<time and suffix>`. The annotation `services.k8s.aws/delete-data: \"true\"` skips it."
    - &busyNote AWS hides the tags while the resource is busy. Changes of tags, adoption and the delete wait for that to end.
    - &snapshotNote "A snapshot is data, so its delete waits for the annotation `services.k8s.aws/delete-data: \"true\"`. One that has gone is not taken again."
    - &sourceNote The source is needed only to take the snapshot. It can be deleted afterwards, and the snapshot stays Ready.
    - &motoNote The tests rest on our own extension of moto (`tests/emulator/elasticache`) for everything but the create.
    - &joinNote The emulator joins no cluster to a replication group, so only unit tests cover `replicationGroupID` of a cluster, and a group around a cluster that exists.
    - &ownNote The tests of this kind rest wholly on our own emulation (`tests/emulator/elasticache`).

kinds:
  CacheCluster:
    description: A Memcached cluster, a single Redis OSS node, or a replica that joins a replication group.
    notes:
      - *editNote
      - *versionNote
      - Memcached starts empty after a change of version or node type, and loses the keys of nodes that are removed.
      - "`azMode` and an edit of `preferredAvailabilityZones` say where new nodes go, or which nodes stay. Nodes are never moved."
      - A member of a replication group takes its engine, node type, groups, windows, backups, topic, token and logs from the group. Its own fields for them have no effect.
      - *tokenNote
      - *logNote
      - *deleteNote
      - AWS takes no snapshot of Memcached, so that delete waits for the annotation. A replica has no data of its own, and needs neither.
      - *busyNote
      - *motoNote
      - *joinNote
    identity: [{name: cacheClusterID}]
    uniqueID: cacheClusterCreateTime
    create: {operation: CreateCacheCluster}
    read: {operation: DescribeCacheClusters, input: {showCacheNodeInfo: true}}
    # A replication group makes, changes and deletes its members.
    awsManaged: [{replicationGroupID: "*"}]
    reads:
      tags: *readTags
    pollSeconds: 30
    lagSeconds: 120
    spec:
      cacheClusterID: *name
      authToken: {secret: true}
      autoMinorVersionUpgrade: *chosen
      azMode: {option: true}
      cacheNodeType: *chosen
      cacheParameterGroupName: {<<: *window, read: cacheParameterGroup.cacheParameterGroupName, ref: *parameterGroup}
      cacheSecurityGroupNames: {read: cacheSecurityGroups.cacheSecurityGroupName}
      cacheSubnetGroupName: {<<: [*fixed, *name], ref: *subnetGroup}
      engine: {<<: [*fixed, *name]}
      engineVersion: *moving
      ipDiscovery: *chosen
      logDeliveryConfigurations: *logs
      networkType: *fixed
      notificationTopicARN: *topic
      numCacheNodes: *chosen
      outpostMode: *once
      port: {<<: *fixed, read: port}
      preferredAvailabilityZone: *fixed
      preferredAvailabilityZones: {read: cacheNodes.customerAvailabilityZone, autoscaled: true, notImported: true}
      preferredMaintenanceWindow: *window
      preferredOutpostARN: {fixed: true}
      preferredOutpostARNs: *once
      replicationGroupID: {<<: *name, fixed: true, locked: true, ref: *replicationGroup}
      securityGroupIDs: {read: securityGroups.securityGroupID, except: [{status: removing}], ref: *securityGroup}
      snapshotARNs: *once
      snapshotName: {<<: *once, locked: true, ref: *snapshot}
      snapshotRetentionLimit: {<<: *kept, default: 0}
      snapshotWindow: *chosen
      transitEncryptionEnabled: {<<: *fixed, default: false}
    status:
      pendingModifiedValues: {omit: [logDeliveryConfigurations, scaleConfig]}
      <<: {atRestEncryptionEnabled, authTokenEnabled, authTokenLastModifiedDate, cacheClusterCreateTime,
        cacheClusterStatus, cacheNodes, cacheParameterGroup, cacheSecurityGroups, clientDownloadLandingPage,
        configurationEndpoint, notificationConfiguration, replicationGroupLogDeliveryEnabled, securityGroups,
        transitEncryptionMode}
    columns:
      - {name: VERSION, path: spec.engineVersion}
      - {name: STATUS, path: status.cacheClusterStatus}
      - {name: ENDPOINT, path: status.configurationEndpoint.address, wide: true}
    tags: *tags
    state:
      path: cacheClusterStatus
      ready: [available]
      impaired: [incompatible-network]
      failed: [restore-failed, create-failed]
      deleting: [deleting]
      gone: [deleted]
      pending: pendingModifiedValues
    oneAtATime: true
    update:
      - {fields: [authToken], set: &modifyCluster {operation: ModifyCacheCluster, input: {applyImmediately: true}}, hook: rotate_token}
      - fields: [autoMinorVersionUpgrade, cacheSecurityGroupNames, ipDiscovery, logDeliveryConfigurations,
          notificationTopicARN, preferredMaintenanceWindow, securityGroupIDs, snapshotRetentionLimit, snapshotWindow]
        set: *modifyCluster
        hook: change_settings
      - {fields: [engineVersion, cacheParameterGroupName], set: *modifyCluster, hook: upgrade}
      - {fields: [cacheNodeType], set: *modifyCluster, hook: resize}
      - fields: [numCacheNodes, preferredAvailabilityZones]
        set: {operation: ModifyCacheCluster, input: {applyImmediately: true, azMode: spec.azMode}}
        members: {preferredAvailabilityZones: newAvailabilityZones}
        hook: scale
    delete: {operation: DeleteCacheCluster, hook: delete}
    hooks:
      observe: observe
      adjust: adjust
      provides: {logs: list of LogDeliveryConfigurationRequest, port: integer, topic: string}
    errors: {notFound: [CacheClusterNotFound]}
    cloudFormation:
      differences:
        - *files
        - *writers
        - {in: [spec.cacheSecurityGroupNames], because: DescribeCacheClusters returns them.}
        - {in: [spec.preferredAvailabilityZone], because: "DescribeCacheClusters returns it, and ModifyCacheCluster does not take it."}
        - {in: [spec.transitEncryptionEnabled], because: ModifyCacheCluster does not take it.}

  CacheParameterGroup:
    description: Engine settings for clusters and replication groups.
    notes:
      - A parameter that is removed from `parameterNameValues`, or has no value, is reset. While the list is set, parameters that were changed by hand are reset too.
      - Parameters whose `changeType` is `requires-reboot` apply at the next reboot, which Tack never starts.
      - *ownNote
    identity: [{name: cacheParameterGroupName}]
    create: {operation: CreateCacheParameterGroup}
    read: {operation: DescribeCacheParameterGroups}
    reads:
      tags: *readTags
      parameters: {operation: DescribeCacheParameters, items: parameters}
      events:
        operation: DescribeEvents
        input: {sourceIdentifier: id, sourceType: {value: cache-parameter-group}, duration: 20160}
    awsManaged: [{cacheParameterGroupName: default.*}]
    spec:
      cacheParameterGroupName: *name
      cacheParameterGroupFamily: {fixed: true, compare: ignoreCase}
      description: {fixed: true}
      parameterNameValues:
        type: list of ParameterNameValue
        description: The parameters that differ from the family's defaults.
        read: overrides
        key: [parameterName]
        default: []
    status: {events: *events, isGlobal, parameters}
    tags: *tags
    update: [{fields: [parameterNameValues], hook: set_parameters}]
    delete: {operation: DeleteCacheParameterGroup}
    hooks:
      observe: observe
      adjust: adjust
      provides: {overrides: list of ParameterNameValue}
      operations: [ModifyCacheParameterGroup, ResetCacheParameterGroup]
    errors: {notFound: [CacheParameterGroupNotFound]}
    cloudFormation:
      type: AWS::ElastiCache::ParameterGroup
      differences:
        - {in: [spec.description], because: No call changes it.}
        - {in: ["iam:PutRolePolicy"], because: The service-linked role comes with its policy.}

  CacheSubnetGroup:
    description: The subnets in which ElastiCache may place nodes.
    notes: [The subnets must be in one VPC. A group that a cache uses is not deleted., *ownNote]
    identity: [{name: cacheSubnetGroupName}]
    create: {operation: CreateCacheSubnetGroup}
    read: {operation: DescribeCacheSubnetGroups}
    reads:
      tags: *readTags
      events:
        operation: DescribeEvents
        input: {sourceIdentifier: id, sourceType: {value: cache-subnet-group}, duration: 20160}
    awsManaged: [{cacheSubnetGroupName: default}]
    spec:
      cacheSubnetGroupName: *name
      cacheSubnetGroupDescription:
      subnetIDs: {read: subnets.subnetIdentifier, ref: *subnet}
    status: {events: *events, subnets: {omit: [supportedNetworkTypes]}, vpcID}
    tags: *tags
    update: [{fields: [cacheSubnetGroupDescription, subnetIDs], set: ModifyCacheSubnetGroup}]
    delete: {operation: DeleteCacheSubnetGroup}
    errors: {notFound: [CacheSubnetGroupNotFoundFault]}
    cloudFormation: {type: "AWS::ElastiCache::SubnetGroup"}

  ReplicationGroup:
    description: A Valkey or Redis OSS cache of one or more shards, each with a primary and its replicas.
    notes:
      - *editNote
      - *versionNote
      - Shards are added first, then the node type changes, then shards are removed, and then replicas change. Failover is turned off before all that, and on after it.
      - "`numNodeGroups`, `replicasPerNodeGroup`, `nodeGroupConfiguration` and `primaryClusterID` are sent at creation and when they are edited, so autoscaling and failovers are never undone."
      - In `nodeGroupConfiguration`, slots and outposts count only at creation, and zones only for nodes that are added or kept. An entry without `nodeGroupID` stands for the next shard that no other entry names.
      - *tokenNote
      - To move from a token to users, remove `authToken` and set `userGroupIDs` in one edit.
      - Turning `transitEncryptionEnabled` on later gives AWS's mode `preferred`, in which clients without TLS still work. Tack does not go on to `required`.
      - *logNote
      - *deleteNote
      - A primary that was made as a cluster of its own, as for `primaryClusterID`, stays with its data when the group is deleted.
      - *busyNote
      - *motoNote
      - *joinNote
    identity: [{name: replicationGroupID}]
    uniqueID: replicationGroupCreateTime
    create: {operation: CreateReplicationGroup}
    read: {operation: DescribeReplicationGroups}
    reads:
      tags: *readTags
    pollSeconds: 30
    lagSeconds: 120
    spec:
      replicationGroupID: *name
      atRestEncryptionEnabled: *fixed
      authToken: {secret: true}
      automaticFailoverEnabled: {<<: *kept, read: automaticFailover, trueIf: [enabled, enabling]}
      cacheNodeType: *chosen
      cacheParameterGroupName: {<<: *window, read: member.cacheParameterGroup.cacheParameterGroupName, ref: *parameterGroup}
      cacheSecurityGroupNames: {read: member.cacheSecurityGroups.cacheSecurityGroupName}
      cacheSubnetGroupName: {<<: [*fixed, *name], read: member.cacheSubnetGroupName, ref: *subnetGroup}
      dataTieringEnabled: {<<: *fixed, default: false, read: dataTiering, trueIf: [enabled]}
      description: {create: replicationGroupDescription, read: description}
      durability: *chosen
      engine: *window
      engineVersion: {<<: *moving, read: member.engineVersion}
      ipDiscovery: *chosen
      kmsKeyID: *key
      logDeliveryConfigurations: *logs
      multiAZEnabled: {<<: *kept, read: multiAZ, trueIf: [enabled]}
      networkType: {<<: *fixed, locked: true}
      nodeGroupConfiguration: {read: shards, key: [nodeGroupID], autoscaled: true, notImported: true}
      notificationTopicARN: *topic
      numNodeGroups: {read: shardCount, autoscaled: true}
      port: {<<: *fixed, read: port}
      preferredCacheClusterAZs: *once
      preferredMaintenanceWindow: {<<: *window, read: member.preferredMaintenanceWindow}
      primaryClusterID: {<<: *name, read: primary, autoscaled: true, notImported: true}
      replicasPerNodeGroup: {read: replicaCount, autoscaled: true}
      securityGroupIDs: {read: member.securityGroups.securityGroupID, except: [{status: removing}], ref: *securityGroup}
      snapshotARNs: *once
      snapshotName: {<<: *once, locked: true, ref: *snapshot}
      snapshotRetentionLimit: {<<: *kept, default: 0}
      snapshotWindow: *chosen
      transitEncryptionEnabled: *kept
      userGroupIDs: {<<: *name, default: [], ref: *userGroup}
    status:
      events: *events
      pendingModifiedValues: {omit: [clusterMode, transitEncryptionEnabled, transitEncryptionMode]}
      <<: {allowedScaleDownModifications, allowedScaleUpModifications, authTokenEnabled, authTokenLastModifiedDate,
        autoMinorVersionUpgrade, automaticFailover, clusterEnabled, configurationEndpoint, dataTiering,
        effectiveDurability, globalReplicationGroupInfo, logDeliveryConfigurations, memberClusters,
        memberClustersOutpostARNs, multiAZ, nodeGroups, replicationGroupCreateTime, snapshottingClusterID, status,
        storageEncryptionType}
    columns: *status
    tags: *tags
    state:
      path: state
      ready: [available]
      failed: [create-failed]
      deleting: [deleting]
      pending: member.pendingModifiedValues
    oneAtATime: true
    update:
      - {fields: [authToken], set: &modifyGroup {operation: ModifyReplicationGroup, input: {applyImmediately: true}}, hook: rotate_token}
      - fields: [cacheSecurityGroupNames, description, ipDiscovery, logDeliveryConfigurations, notificationTopicARN,
          preferredMaintenanceWindow, securityGroupIDs, snapshotRetentionLimit, snapshotWindow]
        set: *modifyGroup
        hook: change_settings
      - {fields: &failover [automaticFailoverEnabled, multiAZEnabled], direction: down, set: *modifyGroup, hook: switch_failover}
      - {fields: [primaryClusterID], set: *modifyGroup, hook: promote}
      - {fields: [engine, engineVersion, cacheParameterGroupName], set: *modifyGroup, hook: upgrade}
      # In this order, the memory is never less than both before and after the edit.
      - {fields: &shards [numNodeGroups, nodeGroupConfiguration], direction: up, hook: reshard}
      - {fields: [cacheNodeType], set: *modifyGroup, hook: resize, after: *shards}
      - {fields: *shards, direction: down, hook: reshard, after: [cacheNodeType]}
      - {fields: [replicasPerNodeGroup], hook: set_replicas}
      - {fields: *failover, direction: up, set: *modifyGroup, hook: switch_failover, after: [replicasPerNodeGroup]}
      - {fields: [transitEncryptionEnabled], set: *modifyGroup, hook: switch_encryption}
      - fields: [userGroupIDs]
        set: *modifyGroup
        members: {userGroupIDs: {add: userGroupIDsToAdd, remove: userGroupIDsToRemove}}
        hook: set_user_groups
      - {fields: [durability], set: *modifyGroup}
    delete: {operation: DeleteReplicationGroup, hook: delete}
    hooks:
      observe: observe
      adjust: adjust
      provides:
        allowedScaleDownModifications: list of string
        allowedScaleUpModifications: list of string
        events: list of Event
        logs: list of LogDeliveryConfigurationRequest
        member: CacheCluster
        port: integer
        primary: string
        replicaCount: integer
        shardCount: integer
        shards: list of NodeGroupConfiguration
        state: string
        topic: string
      operations: [DescribeCacheClusters, DescribeEvents, ListAllowedNodeTypeModifications, DecreaseReplicaCount,
        IncreaseReplicaCount, ModifyReplicationGroupShardConfiguration]
    errors: {notFound: [ReplicationGroupNotFoundFault]}
    cloudFormation:
      differences:
        - *files
        - <<: *writers
          in: ["logs:CreateLogStream", "logs:PutLogEvents", "firehose:PutRecord", "firehose:PutRecordBatch"]
        - {in: ["kms:Decrypt", "kms:Encrypt"], because: ElastiCache uses the key under the grant that it is given.}
        - in: [spec.cacheParameterGroupName, spec.cacheSecurityGroupNames, spec.cacheSubnetGroupName, spec.engineVersion,
            spec.notificationTopicARN, spec.preferredMaintenanceWindow, spec.securityGroupIDs]
          because: They are read from a member cluster.
        - in: [spec.kmsKeyID, spec.nodeGroupConfiguration, spec.numNodeGroups, spec.primaryClusterID]
          because: DescribeReplicationGroups shows the key, the shards and the roles.

  ServerlessCache:
    description: A Valkey, Redis OSS or Memcached cache whose capacity AWS manages.
    notes:
      - AWS takes one change in a call, so an edit of several fields is applied in turns.
      - "`majorEngineVersion` is a minimum, so AWS's own upgrades stay. A change of `engine` needs it."
      - To lift a limit in `cacheUsageLimits`, set it to 0.
      - *deleteNote
      - *busyNote
      - *ownNote
    identity: [{name: serverlessCacheName}]
    create: {operation: CreateServerlessCache}
    read: {operation: DescribeServerlessCaches}
    reads:
      tags: *readTags
    lagSeconds: 120
    spec:
      serverlessCacheName: *name
      cacheUsageLimits:
      dailySnapshotTime: *chosen
      description: *chosen
      engine: *name
      kmsKeyID: *key
      majorEngineVersion: *moving
      securityGroupIDs: {lateInit: true, ref: *securityGroup}
      snapshotARNsToRestore: *once
      snapshotRetentionLimit: {<<: *kept, default: 0}
      subnetIDs: {<<: *fixed, ref: *subnet}
      userGroupID: {<<: *name, default: "", ref: *userGroup}
    status: {createTime, endpoint, fullEngineVersion, readerEndpoint, status, storageEncryptionType}
    columns: [{name: STATUS, path: status.status}, {name: ENDPOINT, path: status.endpoint.address}]
    tags: *tags
    state: {path: status, ready: [available], failed: [create-failed, create_failed], deleting: [deleting]}
    oneAtATime: true
    update:
      - {fields: [description], set: ModifyServerlessCache}
      - {fields: [dailySnapshotTime], set: ModifyServerlessCache}
      - {fields: [snapshotRetentionLimit], set: ModifyServerlessCache}
      - {fields: [securityGroupIDs], set: ModifyServerlessCache}
      - {fields: [cacheUsageLimits], set: ModifyServerlessCache}
      - {fields: [engine, majorEngineVersion], set: ModifyServerlessCache, hook: upgrade}
      - {fields: [userGroupID], set: ModifyServerlessCache, hook: set_user_group}
    delete: {operation: DeleteServerlessCache, hook: delete}
    hooks: {adjust: adjust}
    errors: {notFound: [ServerlessCacheNotFoundFault]}

  ServerlessCacheSnapshot:
    description: A manual snapshot of a serverless cache.
    notes: [*snapshotNote, *sourceNote, *ownNote]
    identity: [{name: serverlessCacheSnapshotName}]
    neverRecreate: true
    create: {operation: CreateServerlessCacheSnapshot}
    read: {operation: DescribeServerlessCacheSnapshots}
    reads:
      tags: *readTags
    awsManaged: [{snapshotType: [automated, system]}]
    pollSeconds: 30
    spec:
      serverlessCacheSnapshotName: {<<: *name, locked: true}
      serverlessCacheName:
        <<: *name
        fixed: true
        locked: true
        read: serverlessCacheConfiguration.serverlessCacheName
        ref: {to: ServerlessCache, value: spec.serverlessCacheName, source: true}
      kmsKeyID: *key
    status: {bytesUsedForCache, createTime, expiryTime, serverlessCacheConfiguration, snapshotType, status}
    columns: *status
    tags: *tags
    state: {path: status, ready: [available], failed: ["*failed"], deleting: [deleting]}
    delete: {operation: DeleteServerlessCacheSnapshot, data: {a copy of a cache: [serverlessCacheSnapshotName]}}
    errors: {notFound: [ServerlessCacheSnapshotNotFoundFault]}

  Snapshot:
    description: A manual snapshot of a cluster or a replication group, or a copy of another snapshot.
    notes: [*snapshotNote, *sourceNote, *ownNote]
    identity: [{name: snapshotName}]
    neverRecreate: true
    create: {operation: CreateSnapshot, hook: create, alternatives: [CopySnapshot]}
    read: {operation: DescribeSnapshots}
    reads:
      tags: *readTags
    awsManaged: [{snapshotSource: automated}]
    pollSeconds: 30
    spec:
      snapshotName: *name
      cacheClusterID: {<<: *name, fixed: true, ref: {to: CacheCluster, value: spec.cacheClusterID, source: true}}
      kmsKeyID: *key
      replicationGroupID: {<<: *name, fixed: true, ref: {<<: *replicationGroup, source: true}}
      sourceSnapshotName: {<<: *once, type: string, description: The snapshot to copy., ref: *snapshot}
    status: {autoMinorVersionUpgrade, automaticFailover, cacheClusterCreateTime, cacheNodeType, cacheParameterGroupName,
      cacheSubnetGroupName, dataTiering, engine, engineVersion, nodeSnapshots, numCacheNodes, numNodeGroups, port,
      preferredAvailabilityZone, preferredMaintenanceWindow, preferredOutpostARN, replicationGroupDescription,
      snapshotRetentionLimit, snapshotSource, snapshotStatus, snapshotWindow, topicARN, vpcID}
    columns: [{name: STATUS, path: status.snapshotStatus}]
    tags: *tags
    state: {path: snapshotStatus, ready: [available, restoring, copying, exporting], failed: [failed], deleting: [deleting]}
    delete: {operation: DeleteSnapshot, data: {a copy of a cache: [snapshotName]}}
    errors: {notFound: [SnapshotNotFoundFault]}

  User:
    description: A user of Valkey or Redis OSS caches, with its permissions and passwords.
    notes:
      - New values in the Secrets of `passwords` or `authenticationMode.passwords` are sent once, and replace the old ones. To rotate without a gap, list the old and the new password, and remove the old one later.
      - AWS rewrites `accessString`, as by adding `-@all`. Tack allows for the known rewrites and repairs any other difference. If the object reports that the field still differs, copy `status.expandedAccessString` into it.
      - *motoNote
    identity: [{name: userID}]
    create: {operation: CreateUser}
    read: {operation: DescribeUsers}
    reads:
      tags: *readTags
    awsManaged: [{userID: default}]
    spec:
      userID: *name
      accessString:
      authenticationMode:
      authenticationMode.passwords: {secret: true}
      authenticationMode.type: {read: mode, lateInit: true}
      engine: *name
      noPasswordRequired: {read: mode, trueIf: [no-password-required], notImported: true}
      passwords: {secret: true}
      userName: {fixed: true}
    status:
      expandedAccessString: accessString
      lastRequestedAccessString: {type: string, unused: true, description: Not set. Tack compares `spec.accessString` with what AWS holds.}
      <<: {authentication, minimumEngineVersion, status, userGroupIDs}
    columns: *status
    tags: *tags
    state: *access
    oneAtATime: true
    update:
      - fields: [passwords, noPasswordRequired, authenticationMode.type, authenticationMode.passwords]
        hook: authenticate
      - {fields: [accessString, engine], set: ModifyUser}
    delete: {operation: DeleteUser}
    hooks: {observe: observe, adjust: adjust, provides: {mode: string}}
    errors: {notFound: [UserNotFound]}
    cloudFormation:
      differences:
        - in: [spec.accessString, spec.authenticationMode.type, spec.noPasswordRequired]
          because: DescribeUsers shows them in another spelling, which the hooks allow for.

  UserGroup:
    description: The users that may connect to a replication group or a serverless cache.
    notes:
      - Users are added and removed in one call, so the user named `default`, which Redis OSS needs, can be exchanged.
      - *ownNote
    identity: [{name: userGroupID}]
    create: {operation: CreateUserGroup}
    read: {operation: DescribeUserGroups}
    reads:
      tags: *readTags
    spec:
      userGroupID: *name
      engine: *name
      userIDs: {<<: *name, default: [], ref: {to: User, value: spec.userID}}
    status: {minimumEngineVersion, pendingChanges, replicationGroups, status}
    columns: *status
    tags: *tags
    state: *access
    update:
      - fields: [engine, userIDs]
        set: ModifyUserGroup
        members: {userIDs: {add: userIDsToAdd, remove: userIDsToRemove}}
    delete: {operation: DeleteUserGroup}
    errors: {notFound: [UserGroupNotFound]}
